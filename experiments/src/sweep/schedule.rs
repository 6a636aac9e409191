//! Running many runs, and their packs, on one pool of threads.
//!
//! A rayon thread that waits inside one task steals another. If runs were tasks, a waiting run
//! would start a second on top of itself and lie buried until that ended, with no bound on depth or
//! memory. So runs are not tasks. Each thread takes them, one at a time, from a queue that rayon
//! cannot see, and only packs can be stolen:
//!
//! - While runs are waiting, every thread has a run of its own, and none ever waits for another.
//! - Once the queue is empty, threads that have no run steal the packs of those that still do.
//!
//! There are never more runs in memory than threads.

use super::state::failure_note;
use super::{Plan, Run};
use crate::run::{self, Checkpoint, Ending};
use crate::{Catalog, Error, Result, files};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Barrier, Mutex};

/// News of one run.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// It has saved one more generation.
    Advanced,
    /// It has saved its last generation and written its results.
    Finished(&'a Checkpoint),
    /// It ended with an error. The others go on.
    Failed(&'a Error),
}

/// What became of the runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Finished by this call.
    pub finished: usize,
    /// Found finished.
    pub skipped: usize,
    /// Ended with an error, which the sweep's folder keeps.
    pub failed: usize,
    /// Left to another process that was at work on them.
    pub busy: usize,
    /// Stopped, or never started, because of the flag.
    pub stopped: usize,
    /// The most runs that were in progress at once.
    pub most_at_once: usize,
}

/// Carries out `plan` on a new pool of `threads`. Once `stop` is set, each run in progress saves
/// its present generation and no other starts.
pub fn execute(
    catalog: &Catalog,
    plan: &Plan,
    threads: usize,
    stop: &AtomicBool,
    observe: &(dyn Fn(Run, Event) + Sync),
) -> Result<Tally> {
    // Seed by seed, so that a sweep that is cut short is still balanced.
    let mut queue = plan.runs.clone();
    queue.sort_by_key(|run| run.replicate);
    let (next, in_progress) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let tally = Mutex::new(Tally::default());
    let count =
        |change: &dyn Fn(&mut Tally)| change(&mut tally.lock().expect("counting cannot panic"));

    let pool = crate::threads::pool(threads)?;
    // Without it, a late thread could steal a pack first, and then bury that run under its whole loop.
    let all_started = Barrier::new(pool.current_num_threads());
    pool.broadcast(|_| {
        all_started.wait();
        while let Some(&run) = queue.get(next.fetch_add(1, Relaxed)) {
            let at_once = in_progress.fetch_add(1, Relaxed) + 1;
            count(&|tally| tally.most_at_once = tally.most_at_once.max(at_once));
            match attempt(catalog, plan, run, stop, observe) {
                Ok(Some(Ending::Finished)) => count(&|tally| tally.finished += 1),
                Ok(Some(Ending::AlreadyFinished | Ending::Restored)) => {
                    count(&|tally| tally.skipped += 1)
                }
                Ok(Some(Ending::Stopped)) => count(&|tally| tally.stopped += 1),
                Ok(None) => count(&|tally| tally.busy += 1),
                Err(error) => {
                    record_failure(plan, run, &error);
                    observe(run, Event::Failed(&error));
                    count(&|tally| tally.failed += 1);
                }
            }
            in_progress.fetch_sub(1, Relaxed);
        }
    });
    Ok(tally.into_inner().expect("counting cannot panic"))
}

/// Gives no ending if another process has the run.
fn attempt(
    catalog: &Catalog,
    plan: &Plan,
    run: Run,
    stop: &AtomicBool,
    observe: &(dyn Fn(Run, Event) + Sync),
) -> Result<Option<Ending>> {
    if stop.load(Relaxed) {
        return Ok(Some(Ending::Stopped));
    }
    let (config, folder) = (plan.design.config(run)?, plan.run_folder(run));
    if folder.is_locked() {
        return Ok(None);
    }
    let mut seen = None;
    let mut watch = |checkpoint: &Checkpoint, _| {
        // A run that is learning, or making a lost file again, shows the same checkpoint many times.
        let before = seen.replace(checkpoint.generation());
        if before.is_none() {
            let _ = std::fs::remove_file(failure_note(&folder));
        } else if before != seen {
            observe(run, Event::Advanced);
        }
        if checkpoint.is_finished() && before != seen {
            observe(run, Event::Finished(checkpoint));
        }
        if stop.load(Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    };
    match catch_unwind(AssertUnwindSafe(|| run::run_watched(catalog, &config, &folder, &mut watch)))
    {
        Ok(Ok((ending, _))) => Ok(Some(ending)),
        Ok(Err(_)) if folder.is_locked() => Ok(None),
        Ok(Err(error)) => Err(error),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no message");
            Err(Error::failure(format!("the study's code crashed: {text}")))
        }
    }
}

/// If even this cannot be written, as on a full disk, the observer still hears of the error.
fn record_failure(plan: &Plan, run: Run, error: &Error) {
    let message = plan.without_folder(run, &error.to_string());
    let _ = files::write_atomically(&failure_note(&plan.run_folder(run)), message + "\n");
}
