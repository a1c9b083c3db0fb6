//! Parallel work that other threads may be waiting for.

/// Runs `work` on threads of its own, as many as the caller's pool has.
///
/// A pool's thread that waits for its subtasks takes up other tasks. If it held a lock meanwhile, and one of
/// those asked for the same lock, it would wait for itself.
pub(crate) fn apart<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let threads = rayon::current_num_threads();
    if threads == 1 {
        return work();
    }
    let in_own_pool = || {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        pool.expect("the system can start a few threads").install(work)
    };
    std::thread::scope(|scope| scope.spawn(in_own_pool).join())
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
