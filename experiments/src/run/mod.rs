//! One run of evolution in a folder of its own, checkpointed after every generation.

mod appended;
mod checkpoint;
mod driven;
mod folder;
mod format_1;
mod history;
mod keeper;
mod pick;
mod record;
mod results;
mod source;

pub use checkpoint::{Champion, Checkpoint};
pub use driven::DrivenRun;
pub use folder::{Lock, RunFolder};
pub use history::History;

pub use pick::{Change, Pick, REPLAY_LIMIT, Span, too_many_robots};
pub(crate) use results::are_whole;
pub use results::population_table;
pub(crate) use source::is_snapshot;
pub use source::{Source, StoredRun};

use crate::study::{Evolution, Experiment};
use crate::{Catalog, Config, Error, Result};
use keeper::Keeper;
use record::News;
use std::ops::ControlFlow;
use std::thread;

const SCORED_OUTSIDE: &str = "a program gave this run its scores through `ask` and `tell`, so it \
                              cannot go on with the task's own";

/// How a call to [`run`] ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The last generation was done in this call.
    Finished,
    /// The folder already held the finished run, and is untouched.
    AlreadyFinished,
    /// The folder held the finished run, and the result files that it lacked were made again.
    Restored,
    /// The observer asked to stop. The same call goes on from here.
    Stopped,
}

/// Sees a run's latest checkpoint, with the share of the next generation's learning that is done while
/// that goes on, and can stop the run.
pub type Observer<'a> = &'a mut dyn FnMut(&Checkpoint, Option<f64>) -> ControlFlow<()>;

/// Starts the run that `config` describes in `folder`, or goes on from the folder's checkpoint.
///
/// `observe` sees the latest checkpoint before the first generation of this call and after each
/// one, while it is being written. A folder that holds anything else, a run with other settings, or
/// a run in another process is refused and left as it is.
pub fn run(
    catalog: &Catalog,
    config: &Config,
    folder: &RunFolder,
    observe: &mut dyn FnMut(&Checkpoint) -> ControlFlow<()>,
) -> Result<(Ending, Checkpoint)> {
    run_watched(catalog, config, folder, &mut |checkpoint, learnt| match learnt {
        None => observe(checkpoint),
        Some(_) => ControlFlow::Continue(()),
    })
}

/// As [`run`], but `observe` also sees learning every few seconds, and can stop it. The generation in
/// progress is then lost.
pub fn run_watched(
    catalog: &Catalog,
    config: &Config,
    folder: &RunFolder,
    observe: Observer,
) -> Result<(Ending, Checkpoint)> {
    let experiment = &*config.experiment_to_run()?;
    if folder.outside_scores().exists() {
        return Err(Error::in_file(folder.path(), SCORED_OUTSIDE));
    }
    match open(catalog, config, experiment, folder, observe)? {
        Opening::Over(ending, checkpoint) => Ok((ending, checkpoint)),
        Opening::Ready(keeper, checkpoint, run) => {
            evolve(keeper, checkpoint, experiment, run, observe)
        }
    }
}

/// A folder's run, before any new generation.
enum Opening {
    /// There is none to do.
    Over(Ending, Checkpoint),
    Ready(Keeper, Checkpoint, Box<dyn Evolution>),
}

fn open(
    catalog: &Catalog,
    config: &Config,
    experiment: &dyn Experiment,
    folder: &RunFolder,
    observe: Observer,
) -> Result<Opening> {
    // Looked at before locking too, so that a finished run can sit in a read-only folder.
    if let Some(checkpoint) = own_checkpoint(catalog, config, experiment, folder)?
        && is_over(&checkpoint, config)
        && results::are_whole(folder, &checkpoint, experiment)?
    {
        return Ok(Opening::Over(Ending::AlreadyFinished, checkpoint));
    }
    let lock = folder.lock()?;
    let ready = |lock, mut checkpoint, evolution: Box<dyn Evolution>| {
        let keeper = Keeper::begin((folder, lock), &mut checkpoint, &*evolution)?;
        Ok(Opening::Ready(keeper, checkpoint, evolution))
    };
    let fresh = Checkpoint::new(config, experiment);
    let Some(mut stored) = own_checkpoint(catalog, config, experiment, folder)? else {
        return ready(lock, fresh, experiment.start());
    };
    let evolution = stored.resume(&folder.checkpoint(), experiment)?;
    let was_over = is_over(&stored, config);
    if record::restore(folder, &mut stored, experiment, was_over, observe)?.is_break() {
        return Ok(Opening::Over(Ending::Stopped, stored));
    } else if was_over {
        results::write(folder, &stored, experiment, &*evolution)?;
        return Ok(Opening::Over(Ending::Restored, stored));
    }
    record::require_unedited(folder, &stored)?;
    (stored.config, stored.generations) = (fresh.config, fresh.generations);
    ready(lock, stored, evolution)
}

fn is_over(checkpoint: &Checkpoint, config: &Config) -> bool {
    checkpoint.is_finished() && checkpoint.generations == config.generations()
}

fn evolve(
    mut keeper: Keeper,
    mut checkpoint: Checkpoint,
    experiment: &dyn Experiment,
    mut evolution: Box<dyn Evolution>,
    observe: Observer,
) -> Result<(Ending, Checkpoint)> {
    let mut news = None::<News>;
    while !checkpoint.is_finished() {
        let save = || news.as_ref().map_or(Ok(()), |news| keeper.save(news, &checkpoint));
        let work = || {
            observe(&checkpoint, None).continue_value()?;
            evolution.learn(&mut |share| observe(&checkpoint, Some(share))).continue_value()?;
            Some(evolution.advance())
        };
        let Some(summary) = while_saving(save, work)? else {
            return Ok((Ending::Stopped, checkpoint));
        };
        news = Some(checkpoint.add_generation(summary?, &*evolution, experiment)?);
        checkpoint.state = evolution.save()?;
    }
    keeper.finish(news.as_ref(), &checkpoint, experiment, &*evolution)?;
    let _ = observe(&checkpoint, None);
    Ok((Ending::Finished, checkpoint))
}

/// Does `work` while another thread waits for the disk, and returns once both are done.
fn while_saving<T>(
    save: impl FnOnce() -> Result<()> + Send,
    work: impl FnOnce() -> T,
) -> Result<T> {
    thread::scope(|scope| {
        let saver = thread::Builder::new().name("checkpoint".to_owned()).spawn_scoped(scope, save);
        let saver =
            saver.map_err(|cause| Error::failure(format!("cannot start a thread: {cause}")))?;
        let result = work();
        saver.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(|()| result)
    })
}

/// The folder's checkpoint, if it has one, or an error if that is another run's.
fn own_checkpoint(
    catalog: &Catalog,
    config: &Config,
    experiment: &dyn Experiment,
    folder: &RunFolder,
) -> Result<Option<Checkpoint>> {
    let Some(checkpoint) = folder.read_checkpoint()? else {
        return Ok(None);
    };
    let refuse = |reason: String| {
        Err(Error::in_file(
            folder.path(),
            format!("{reason}; nothing was changed. Choose another folder with --out"),
        ))
    };
    let stored = catalog.parse(&folder.checkpoint(), &checkpoint.config);
    if let Some(stored) = stored.as_ref().ok().filter(|stored| stored.study() != config.study()) {
        return refuse(format!("it holds a {} run, not a {} one", stored.study(), config.study()));
    } else if checkpoint.model_version != experiment.model_version() {
        // Before its settings, which another model may spell differently.
        return refuse(format!(
            "its run was made with model version {}, and this morphevo has version {}",
            checkpoint.model_version,
            experiment.model_version()
        ));
    }
    let stored = stored?;
    let differences: Vec<String> = (stored.differences(config).into_iter())
        .filter(|(entry, _)| entry.key != "generations")
        .map(|(was, asked)| {
            format!("`{}` is {} there and {} here", was.key, brief(&was.value), brief(&asked.value))
        })
        .collect();
    if !differences.is_empty() {
        return refuse(format!("it holds a run with other settings: {}", differences.join(", ")));
    } else if checkpoint.generation() > config.generations() {
        return refuse(format!(
            "its run has done {} generations, and `generations` is {} here",
            checkpoint.generation(),
            config.generations()
        ));
    }
    if checkpoint.format_version == 1 && !is_over(&checkpoint, config) {
        return refuse("its run is of format 1, whose searches this morphevo does not have".into());
    }
    Ok(Some(checkpoint))
}

fn brief(value: &toml::Value) -> String {
    let text = value.to_string();
    text.char_indices().nth(60).map_or(text.clone(), |(end, _)| format!("{}...", &text[..end]))
}
