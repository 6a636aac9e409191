//! The files of a sweep folder, and the state of each run in it.

use super::{Design, Run};
use crate::files::{self, PARTIAL_PREFIX};
use crate::run::{Checkpoint, RunFolder};
use crate::settings::Config;
use crate::{Catalog, Cell, Error, Result};
use rayon::prelude::*;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const LOCK: &str = ".lock";
/// Tells a stored design from a user's own file of the same name, which must not be rewritten.
const HEADER: &str = "# The design of the sweep in this folder, as `morphevo sweep` keeps it.";

/// The folder of a sweep. It need not exist yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SweepFolder(PathBuf);

/// The runs that a command asks for, within all that their folder holds.
#[derive(Clone)]
pub struct Plan {
    /// The sweep's folder.
    pub folder: SweepFolder,
    /// All that was ever asked of this folder.
    pub design: Design,
    /// The runs of `design` that are asked for now, condition by condition.
    pub runs: Vec<Run>,
}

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
        let state = if saved == Some(config.generations()) {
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
}

fn read_own_checkpoint(
    catalog: &Catalog,
    config: &Config,
    folder: &RunFolder,
) -> Result<Option<Checkpoint>> {
    let Some(checkpoint) = folder.read_checkpoint()? else { return Ok(None) };
    let stored = catalog.parse(&folder.checkpoint(), &checkpoint.config)?;
    let differences = stored.differences(config);
    let differs = differences.iter().find(|(entry, _)| match entry.key.as_str() {
        "generations" => checkpoint.generations > config.generations(),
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

impl SweepFolder {
    /// Names a folder.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The stored design.
    pub fn design_file(&self) -> PathBuf {
        self.0.join("design.toml")
    }

    /// The folder of the Slurm script and its tasks' logs.
    pub fn slurm(&self) -> PathBuf {
        self.0.join("slurm")
    }

    /// The plan of all that `path` holds. A single run's folder counts as a sweep of one.
    pub fn read(catalog: &Catalog, path: &Path) -> Result<Plan> {
        let folder = Self::new(path);
        let design = match (folder.stored(catalog)?, RunFolder::new(path).read_checkpoint()?) {
            (Some(design), _) => design,
            (None, Some(checkpoint)) => {
                let config =
                    catalog.parse(&RunFolder::new(path).checkpoint(), &checkpoint.config)?;
                Design { runs: 1, ..Design::new(config) }
            }
            (None, None) => {
                let fault = if path.exists() {
                    "it holds no sweep or run"
                } else {
                    "there is no such folder"
                };
                let message = format!("{fault}; give the --out folder of `sweep` or `run`");
                return Err(Error::in_file(path, message));
            }
        };
        Ok(Plan { folder, runs: design.all_runs(), design })
    }

    /// What [`SweepFolder::open`] would give, without writing anything.
    pub fn plan(&self, catalog: &Catalog, asked: &Design) -> Result<Plan> {
        self.plan_over(self.stored_if_usable(catalog)?.as_ref(), asked)
    }

    /// Records that the folder is to hold the runs of `asked`, besides any that it holds already.
    /// A folder with other settings or other files is refused, and left as it is.
    pub fn open(&self, catalog: &Catalog, asked: &Design) -> Result<Plan> {
        let stored = self.stored_if_usable(catalog)?;
        let plan = self.plan_over(stored.as_ref(), asked)?;
        if stored.is_some_and(|stored| stored.to_toml() == plan.design.to_toml()) {
            return Ok(plan);
        }
        // Shards that start together take turns, and each looks again at what the others wrote.
        let _lock = self.lock().map_err(|cause| Error::writing(&self.0, cause))?;
        let stored = self.stored(catalog)?;
        let plan = self.plan_over(stored.as_ref(), asked)?;
        if let Some(stored) = stored.filter(|old| old.factors.len() < plan.design.factors.len()) {
            self.move_runs(&stored, &plan.design)?;
        }
        files::write_atomically(
            &self.design_file(),
            format!("{HEADER}\n{}", plan.design.to_toml()),
        )?;
        Ok(plan)
    }

    fn plan_over(&self, stored: Option<&Design>, asked: &Design) -> Result<Plan> {
        let asked = asked.clone().checked()?;
        let joined = stored.map_or(Ok(asked.clone()), |stored| stored.joined(&asked));
        let design = joined.map_err(|reason| self.refusal(reason))?;
        Ok(Plan { folder: self.clone(), runs: design.runs_of(&asked), design })
    }

    fn refusal(&self, reason: impl std::fmt::Display) -> Error {
        Error::in_file(
            &self.0,
            format!("{reason}; nothing was changed. Choose another folder with --out"),
        )
    }

    fn stored(&self, catalog: &Catalog) -> Result<Option<Design>> {
        let path = self.design_file();
        let text = path.exists().then(|| files::read_text(&path)).transpose()?;
        let text = text.filter(|text| text.starts_with(HEADER));
        text.map(|text| Design::parse(catalog, &path, &text)).transpose()
    }

    fn stored_if_usable(&self, catalog: &Catalog) -> Result<Option<Design>> {
        // Listed first: another shard writes the design before anything else.
        let names = fs::read_dir(&self.0).into_iter().flatten().flatten();
        let names = names.map(|entry| entry.file_name().to_string_lossy().into_owned());
        let stranger = names.filter(|name| name != LOCK && !name.starts_with(PARTIAL_PREFIX)).min();
        match (self.stored(catalog)?, stranger) {
            (None, Some(name)) => Err(self.refusal(format!("it holds `{name}` but no sweep"))),
            (stored, _) => Ok(stored),
        }
    }

    fn lock(&self) -> std::io::Result<File> {
        fs::create_dir_all(&self.0)?;
        let file = files::open_lock(&self.0.join(LOCK))?;
        file.lock().map(|()| file)
    }

    /// Moves each run under the level that it has of each new factor. If this is cut short, the
    /// same command finishes it.
    fn move_runs(&self, old: &Design, new: &Design) -> Result<()> {
        let moves: Vec<[RunFolder; 2]> = (old.all_runs().into_iter().zip(new.runs_of(old)))
            .map(|(was, is)| {
                [old.path(was), new.path(is)].map(|path| RunFolder::new(self.0.join(path)))
            })
            .filter(|[from, _]| from.path().exists())
            .collect();
        if moves.iter().any(|[from, _]| from.is_locked()) {
            return Err(Error::in_file(
                &self.0,
                "a factor cannot be added while runs are in progress",
            ));
        }
        for [from, to] in moves {
            let parent = to.path().parent().expect("a run is inside its sweep");
            let moved =
                fs::create_dir_all(parent).and_then(|()| fs::rename(from.path(), to.path()));
            moved.map_err(|cause| Error::writing(to.path(), cause))?;
            let _ = fs::rename(failure_note(&from), failure_note(&to));
        }
        Ok(())
    }
}

impl Plan {
    /// Whether the folder is a single run's, and not a sweep's.
    pub fn is_single_run(&self) -> bool {
        self.design.factors.is_empty() && RunFolder::new(self.folder.path()).checkpoint().exists()
    }

    /// A run's folder, from the sweep's.
    pub fn relative_path(&self, run: Run) -> PathBuf {
        if self.is_single_run() { PathBuf::from(".") } else { self.design.path(run) }
    }

    /// A run's folder.
    pub fn run_folder(&self, run: Run) -> RunFolder {
        RunFolder::new(self.folder.path().join(self.relative_path(run)))
    }

    /// An error about a run, with its paths made relative to the sweep, wherever that is kept.
    pub(crate) fn without_folder(&self, run: Run, error: &str) -> String {
        let (full, relative) = (self.run_folder(run), self.relative_path(run));
        error.replace(&*full.path().to_string_lossy(), &relative.to_string_lossy())
    }

    /// The state of each of `runs`, read on rayon's pool.
    pub fn states(&self, catalog: &Catalog) -> Result<Vec<State>> {
        let state = |&run: &Run| {
            Ok(State::read(catalog, &self.design.config(run)?, &self.run_folder(run)).0)
        };
        self.runs.par_iter().map(state).collect()
    }

    /// Each factor's level and the seed of a run, under [`Plan::columns`].
    pub fn cells(&self, run: Run) -> Vec<Cell> {
        let names = self.design.level_names(run.condition).into_iter().map(str::to_owned);
        names.chain([self.design.seed(run).to_string()]).map(Into::into).collect()
    }

    /// The names of the factors, and `seed`.
    pub fn columns(&self) -> Vec<&str> {
        self.design.factors.iter().map(|factor| factor.key.as_str()).chain(["seed"]).collect()
    }
}
