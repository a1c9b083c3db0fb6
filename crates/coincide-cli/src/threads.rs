//! Starting the threads that do the work.

use anyhow::Result;
use rayon::ThreadPoolBuilder;

use crate::output::tell;

/// Starts rayon's threads, which would otherwise panic on first use where the system allows no more.
/// Without them this thread does all the work, to the same result.
pub fn start(threads: Option<u16>) -> Result<()> {
    const ONE_FOR_EACH_CORE: u16 = 0;
    let threads = threads.unwrap_or(ONE_FOR_EACH_CORE);
    if threads != 1 {
        match ThreadPoolBuilder::new().num_threads(threads.into()).build_global() {
            Ok(()) => return Ok(()),
            Err(error) => tell(&format!("note: running on one thread, since no more could start: {error}")),
        }
    }
    let alone = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build()?;
    // This thread belongs to the pool for as long as the pool lasts.
    std::mem::forget(alone);
    Ok(())
}
