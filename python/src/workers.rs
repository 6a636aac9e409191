//! The threads that do every call's work, with the GIL released and an ear for Ctrl-C.
//!
//! rayon's global pool is never used: its threads would be missing after a `fork`.

use crate::raise;
use morphevo::engine::interruption::Workers;
use morphevo::{Error, Result, cli};
use pyo3::prelude::*;
use std::sync::{Mutex, MutexGuard, PoisonError};

const THREAD_LIMIT: usize = 4096;
/// The most pools that wait for another call.
const IDLE_LIMIT: usize = 8;

/// Each with the process that started it.
static IDLE: Mutex<Vec<(u32, Workers)>> = Mutex::new(Vec::new());

/// Python forks with the GIL held, so a lock that is only taken under the GIL is free in the child.
fn idle(_: Python) -> MutexGuard<'static, Vec<(u32, Workers)>> {
    let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
    if idle.first().is_some_and(|(process, _)| *process != std::process::id()) {
        // Dropping them would wake threads that this process does not have.
        std::mem::forget(std::mem::take(&mut *idle));
    }
    idle
}

/// A number of threads.
#[derive(Clone, Copy)]
pub struct Threads(usize);

impl Threads {
    /// For a little work on one robot.
    pub const ONE: Self = Self(1);

    /// The number asked for, or else all that the process is granted.
    pub fn new(count: Option<usize>) -> PyResult<Self> {
        match count.unwrap_or_else(cli::granted_threads) {
            count @ 1..=THREAD_LIMIT => Ok(Self(count)),
            _ => Err(raise(Error::input(format!("`threads` must be from 1 to {THREAD_LIMIT}")))),
        }
    }

    /// Does `job` on a pool that no other call shares, so that Ctrl-C stops this one alone.
    pub fn work<T: Send>(self, py: Python, job: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
        self.run(py, job, || Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(())))
    }

    /// As [`Self::work`], for a short job that must not be left half done. Ctrl-C waits for it.
    pub fn finish<T: Send>(
        self,
        py: Python,
        job: impl FnOnce() -> Result<T> + Send,
    ) -> PyResult<T> {
        self.run(py, job, || Ok(()))
    }

    fn run<T: Send>(
        self,
        py: Python,
        job: impl FnOnce() -> Result<T> + Send,
        watch: fn() -> PyResult<()>,
    ) -> PyResult<T> {
        let mut workers = self.take(py).map_err(raise)?;
        let result = py.detach(|| workers.run(job, watch));
        let mut idle = idle(py);
        if idle.len() == IDLE_LIMIT {
            idle.remove(0);
        }
        idle.push((std::process::id(), workers));
        result?.map_err(raise)
    }

    fn take(self, py: Python) -> Result<Workers> {
        let mut idle = idle(py);
        match idle.iter().rposition(|(_, workers)| workers.threads() == self.0) {
            Some(place) => Ok(idle.remove(place).1),
            None => Workers::new(self.0).map_err(|cause| {
                Error::failure(format!("cannot start {} threads: {cause}", self.0))
            }),
        }
    }
}
