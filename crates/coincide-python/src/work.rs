//! Running work without the GIL, in a way that Ctrl-C can stop and a fork can survive.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use coincide::Progress;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Up to this many cells, work without resampling is brief.
pub const BRIEF_CELLS: usize = 2000;
const SIGNAL_CHECKS: Duration = Duration::from_millis(50);

#[derive(Debug, Default)]
struct Stop(AtomicBool);

impl Progress for Stop {
    fn stopped(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Returns this process's pool. Rayon's global one would have no threads in a forked child.
pub fn pool(threads: Option<u16>) -> PyResult<Arc<ThreadPool>> {
    static POOL: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let build = |threads: u16| {
        let pool = ThreadPoolBuilder::new().num_threads(threads.min(1024).into()).build();
        pool.map(Arc::new).map_err(|error| {
            PyRuntimeError::new_err(format!("cannot start the threads that do the work: {error}"))
        })
    };
    if let Some(threads) = threads {
        return build(threads);
    }
    let mut cached = POOL.lock().unwrap_or_else(PoisonError::into_inner);
    let process = std::process::id();
    if let Some((_, pool)) = cached.as_ref().filter(|cached| cached.0 == process) {
        return Ok(pool.clone());
    }
    let pool = build(0)?;
    // A parent's pool cannot be shut down from here.
    std::mem::forget(cached.replace((process, pool.clone())));
    Ok(pool)
}

/// Runs work that is over sooner than another thread could be woken.
pub fn briefly<T>(work: impl FnOnce() -> T) -> T {
    thread_local! {
        // As the only member of a pool of its own, this thread does all parallel work itself.
        static ALONE: () = std::mem::forget(ThreadPoolBuilder::new().num_threads(1).use_current_thread().build());
    }
    ALONE.with(|()| work())
}

/// Runs work that reads so many cells of Python's memory, which must outlast it.
pub fn reading<T: Send>(
    py: Python<'_>,
    cells: usize,
    threads: Option<u16>,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    if cells <= BRIEF_CELLS {
        return Ok(briefly(work));
    }
    let pool = pool(threads)?;
    Ok(py.detach(|| pool.install(work)))
}

/// Runs work in the pool and waits for it. On Ctrl-C it returns at once, and tells the work to stop.
pub fn patiently<T: Send + 'static>(
    py: Python<'_>,
    pool: &ThreadPool,
    work: impl FnOnce(Arc<dyn Progress>) -> T + Send + 'static,
) -> PyResult<T> {
    let stop = Arc::new(Stop::default());
    let (sender, receiver) = mpsc::channel();
    let progress = stop.clone();
    pool.spawn(move || {
        drop(sender.send(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(progress)))))
    });
    py.detach(move || {
        loop {
            match receiver.recv_timeout(SIGNAL_CHECKS) {
                Ok(result) => return Ok(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
                Err(_) => Python::attach(|py| py.check_signals())
                    .inspect_err(|_| stop.0.store(true, Ordering::Relaxed))?,
            }
        }
    })
}
