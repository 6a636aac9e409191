//! Threads whose work can be abandoned in mid-trial, as an interactive caller needs.
//!
//! Long loops call [`point`]. On an interrupted thread of some [`Workers`] it unwinds to
//! [`Workers::run`], so that no solver needs a result for "not finished". Elsewhere it does nothing.

use rayon::{ThreadPool, ThreadPoolBuildError, ThreadPoolBuilder};
use std::cell::OnceCell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// How long a caller waits between two looks at whether to stop.
const PATIENCE: Duration = Duration::from_millis(50);

thread_local! {
    static IS_INTERRUPTED: OnceCell<Arc<AtomicBool>> = const { OnceCell::new() };
}

/// What an interrupted thread unwinds with.
struct Interrupted;

/// A place at which work may be abandoned. Whatever the caller has borrowed mutably must then be
/// either sound or thrown away.
#[inline(never)]
pub fn point() {
    if IS_INTERRUPTED.with(|flag| flag.get().is_some_and(|flag| flag.load(Relaxed))) {
        resume_unwind(Box::new(Interrupted));
    }
}

/// A rayon pool that does one caller's work at a time.
pub struct Workers {
    pool: ThreadPool,
    is_interrupted: Arc<AtomicBool>,
}

impl Workers {
    /// Starts this many threads.
    pub fn new(threads: usize) -> Result<Self, ThreadPoolBuildError> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        let shared = Arc::clone(&is_interrupted);
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .start_handler(move |_| IS_INTERRUPTED.with(|it| drop(it.set(Arc::clone(&shared)))))
            .build()?;
        Ok(Self { pool, is_interrupted })
    }

    /// The number of threads.
    pub fn threads(&self) -> usize {
        self.pool.current_num_threads()
    }

    /// Does `work` on the pool, while the calling thread calls `watch` 20 times a second. If that
    /// fails, the work stops at its next [`point`], and the error is returned once it has.
    pub fn run<T: Send, E>(
        &mut self,
        work: impl FnOnce() -> T + Send,
        mut watch: impl FnMut() -> Result<(), E>,
    ) -> Result<T, E> {
        self.is_interrupted.store(false, Relaxed);
        let (sender, receiver) = mpsc::sync_channel(1);
        self.pool.in_place_scope(|scope| {
            scope.spawn(move |_| drop(sender.send(catch_unwind(AssertUnwindSafe(work)))));
            loop {
                if let Ok(result) = receiver.recv_timeout(PATIENCE) {
                    return Ok(result.unwrap_or_else(|panic| resume_unwind(panic)));
                }
                watch().inspect_err(|_| self.is_interrupted.store(true, Relaxed))?;
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn endless_work_on_every_thread_is_abandoned_and_the_pool_works_on() {
        let mut workers = Workers::new(2).unwrap();
        let endless = || loop {
            point();
        };
        let stopped = workers.run(|| rayon::join::<_, _, (), ()>(endless, endless), || Err("stop"));
        assert_eq!(stopped, Err("stop"));
        assert_eq!(workers.run(point, || Ok::<(), ()>(())), Ok(()));
    }
}
