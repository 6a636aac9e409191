//! The state of one run of a sweep, as its folder shows it.

use crate::run::{self, Checkpoint, RunFolder};
use crate::{Catalog, Config, Error, Result, files};
use std::path::PathBuf;

/// How far a run has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// All its results are written.
    Done,
    /// A process is at work on it, and has saved this many generations.
    Running(u32),
    /// It has saved this many generations, and no process is at work on it.
    Stopped(u32),
    /// Its latest attempt ended with this error, or its files cannot be used.
    Failed(String),
    /// It has not started.
    Missing,
}

impl State {
    /// The names of all states.
    pub const NAMES: [&str; 5] = ["done", "running", "stopped", "failed", "missing"];

    /// One of [`State::NAMES`].
    pub fn name(&self) -> &'static str {
        Self::NAMES[match self {
            Self::Done => 0,
            Self::Running(_) => 1,
            Self::Stopped(_) => 2,
            Self::Failed(_) => 3,
            Self::Missing => 4,
        }]
    }

    /// The generation reached, or the error.
    pub fn detail(&self) -> String {
        match self {
            Self::Running(done) | Self::Stopped(done) => format!("{done} generations saved"),
            Self::Failed(error) => error.clone(),
            Self::Done | Self::Missing => String::new(),
        }
    }

    /// The state of the run that should have `config` in `folder`, with its checkpoint if it is done.
    pub fn read(
        catalog: &Catalog,
        config: &Config,
        folder: &RunFolder,
    ) -> (Self, Option<Checkpoint>) {
        let checkpoint = match read_own_checkpoint(catalog, config, folder) {
            Ok(checkpoint) => checkpoint,
            Err(error) => return (Self::Failed(error.to_string()), None),
        };
        let saved = checkpoint.as_ref().map(Checkpoint::generation);
        let is_over = checkpoint.as_ref().is_some_and(|it| it.is_finished() && it.has_history());
        let state = if saved == Some(config.generations()) && is_over {
            return (Self::Done, checkpoint);
        } else if folder.is_locked() {
            Self::Running(saved.unwrap_or(0))
        } else if let Ok(error) = files::read_text(&failure_note(folder)) {
            Self::Failed(error.trim_end().to_owned())
        } else {
            saved.map_or(Self::Missing, Self::Stopped)
        };
        (state, None)
    }

    /// The same, but a finished run that has lost a file is not done until that is made again.
    pub(super) fn of_work(catalog: &Catalog, config: &Config, folder: &RunFolder) -> Self {
        let (state, checkpoint) = Self::read(catalog, config, folder);
        let is_whole = |it: &Checkpoint| run::are_whole(folder, it, &*config.experiment()?);
        match checkpoint {
            Some(it) if is_whole(&it) == Ok(false) => Self::Stopped(it.generation()),
            _ => state,
        }
    }
}

fn read_own_checkpoint(
    catalog: &Catalog,
    config: &Config,
    folder: &RunFolder,
) -> Result<Option<Checkpoint>> {
    let Some(checkpoint) = folder.read_checkpoint()? else { return Ok(None) };
    // Writing settings is several times faster than reading them, and this version writes them alike.
    if checkpoint.config == config.to_toml() {
        return Ok(Some(checkpoint));
    }
    let stored = catalog.parse(&folder.checkpoint(), &checkpoint.config)?;
    let differences = stored.differences(config);
    let differs = differences.iter().find(|(entry, _)| match entry.key.as_str() {
        "generations" => checkpoint.generation() > config.generations(),
        _ => true,
    });
    match differs {
        None if stored.study() == config.study() => Ok(Some(checkpoint)),
        _ => Err(Error::input(format!(
            "its folder holds a run with another `{}` than the sweep's",
            differs.map_or("study", |(entry, _)| &entry.key)
        ))),
    }
}

/// The file, beside a run's folder, that holds the error of its latest attempt.
pub(super) fn failure_note(folder: &RunFolder) -> PathBuf {
    folder.path().with_extension("failed")
}
