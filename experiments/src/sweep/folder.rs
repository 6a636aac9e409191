//! The files of a sweep folder.

use super::naming::Naming;
use super::state::failure_note;
use super::{Design, Run, State};
use crate::files::{self, PARTIAL_PREFIX};
use crate::run::RunFolder;
use crate::{Catalog, Cell, Error, Result};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const LOCK: &str = ".lock";
/// Holds the design with a new factor while runs move to their new places.
const NEXT_DESIGN: &str = ".next-design.toml";
/// A first line tells a stored design from a user's own file of the same name, which must not be
/// rewritten, and says how its runs' folders are named.
const HEADERS: [(Naming, &str); 2] = [
    (Naming::Hashed, "# The design of the sweep in this folder, as `morphevo sweep` keeps it."),
    (Naming::Readable, "# The design of the sweep in this folder, in format 2. Keep this line."),
];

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
    pub(super) naming: Naming,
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
        folder.finish_moving(catalog)?;
        let design = match (folder.stored(catalog)?, RunFolder::new(path).read_checkpoint()?) {
            (Some(stored), _) => return Ok(Plan { runs: stored.design.all_runs(), ..stored }),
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
        Ok(Plan { folder, runs: design.all_runs(), design, naming: Naming::Readable })
    }

    /// What [`SweepFolder::open`] would give, without recording it.
    pub fn plan(&self, catalog: &Catalog, asked: &Design) -> Result<Plan> {
        self.plan_over(catalog, self.stored_if_usable(catalog)?.as_ref(), asked)
    }

    /// Records that the folder is to hold the runs of `asked`, besides any that it holds already.
    /// A folder with other settings or other files is refused, and left as it is.
    pub fn open(&self, catalog: &Catalog, asked: &Design) -> Result<Plan> {
        let stored = self.stored_if_usable(catalog)?;
        let plan = self.plan_over(catalog, stored.as_ref(), asked)?;
        let is_recorded =
            stored.is_some_and(|stored| stored.design.to_toml() == plan.design.to_toml());
        if is_recorded && !self.names().any(|name| name.starts_with(PARTIAL_PREFIX)) {
            return Ok(plan);
        }
        // Shards that start together take turns, and each looks again at what the others wrote.
        let _lock = self.lock(catalog)?;
        let stored = self.stored(catalog)?;
        let plan = self.plan_over(catalog, stored.as_ref(), asked)?;
        match stored.filter(|old| old.design.factors.len() < plan.design.factors.len()) {
            None => files::write_atomically(&self.design_file(), plan.design_text())?,
            Some(old) if moves(&old, &plan).iter().any(|[from, _]| from.is_locked()) => {
                let message = "a factor cannot be added while runs are in progress";
                return Err(Error::in_file(&self.0, message));
            }
            Some(old) => {
                files::write_atomically(&self.0.join(NEXT_DESIGN), plan.design_text())?;
                self.move_runs(&old, &plan)?;
            }
        }
        Ok(plan)
    }

    fn plan_over(&self, catalog: &Catalog, stored: Option<&Plan>, asked: &Design) -> Result<Plan> {
        let asked = asked.clone().checked()?;
        let joined = stored.map_or(Ok(asked.clone()), |stored| stored.design.joined(&asked));
        let design = joined.map_err(|reason| self.refusal(reason))?;
        let naming = stored.map_or(Naming::Readable, |stored| stored.naming);
        let plan = Plan { folder: self.clone(), runs: design.runs_of(&asked), design, naming };
        if let Some(stored) = stored {
            stored.require_within(catalog, &plan.design).map_err(|reason| self.refusal(reason))?;
        }
        // It could be written, but never read again.
        if plan.design_text().len() as u64 > files::TEXT_LIMIT {
            return Err(Error::input(format!(
                "the sweep's settings would take over {} MiB; use fewer or smaller height maps and \
                 lists, or split it",
                files::TEXT_LIMIT >> 20
            )));
        }
        Ok(plan)
    }

    fn refusal(&self, reason: impl std::fmt::Display) -> Error {
        Error::in_file(
            &self.0,
            format!("{reason}; nothing was changed. Choose another folder with --out"),
        )
    }

    /// What the folder holds, as a plan of no runs.
    fn stored(&self, catalog: &Catalog) -> Result<Option<Plan>> {
        self.read_design(catalog, &self.design_file())
    }

    fn read_design(&self, catalog: &Catalog, path: &Path) -> Result<Option<Plan>> {
        let text = path.exists().then(|| files::read_text(path)).transpose()?.unwrap_or_default();
        let header = HEADERS.iter().find(|(_, header)| text.starts_with(header));
        let Some(&(naming, _)) = header else { return Ok(None) };
        let design = Design::parse(catalog, path, &text)?;
        Ok(Some(Plan { folder: self.clone(), design, runs: Vec::new(), naming }))
    }

    fn stored_if_usable(&self, catalog: &Catalog) -> Result<Option<Plan>> {
        self.finish_moving(catalog)?;
        // Listed first: another shard writes the design before anything else.
        let stranger =
            self.names().filter(|name| name != LOCK && !name.starts_with(PARTIAL_PREFIX)).min();
        match (self.stored(catalog)?, stranger) {
            (None, Some(name)) => Err(self.refusal(format!("it holds `{name}` but no sweep"))),
            (stored, _) => Ok(stored),
        }
    }

    fn names(&self) -> impl Iterator<Item = String> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.map(|entry| entry.file_name().to_string_lossy().into_owned())
    }

    /// Waits for the right to change the design, and finishes what a killed process left undone.
    fn lock(&self, catalog: &Catalog) -> Result<File> {
        let cannot_write = |cause| Error::writing(&self.0, cause);
        fs::create_dir_all(&self.0).map_err(cannot_write)?;
        let file = files::open_lock(&self.0.join(LOCK)).map_err(cannot_write)?;
        file.lock().map_err(cannot_write)?;
        for name in self.names().filter(|name| name.starts_with(PARTIAL_PREFIX)) {
            fs::remove_file(self.0.join(name)).map_err(cannot_write)?;
        }
        if let Some(new) = self.read_design(catalog, &self.0.join(NEXT_DESIGN))?
            && let Some(old) = self.stored(catalog)?
        {
            self.move_runs(&old, &new)?;
        }
        Ok(file)
    }

    fn finish_moving(&self, catalog: &Catalog) -> Result<()> {
        if self.0.join(NEXT_DESIGN).exists() { self.lock(catalog).map(drop) } else { Ok(()) }
    }

    /// Moves each run under the level that it has of each new factor, and then puts the next design
    /// in place. It can be repeated from any point.
    fn move_runs(&self, old: &Plan, new: &Plan) -> Result<()> {
        let mut changed = BTreeSet::new();
        for [from, to] in moves(old, new) {
            let folders = [&from, &to].map(|folder| folder.path().to_owned());
            for [from, to] in [folders, [&from, &to].map(failure_note)] {
                // A run that is in both places is the same run, and the new place's copy goes on.
                if from.exists() && !to.exists() {
                    let parent = to.parent().expect("a run is inside its sweep");
                    let moved = fs::create_dir_all(parent).and_then(|()| files::rename(&from, &to));
                    moved.map_err(|cause| Error::writing(&to, cause))?;
                    let inside = parent.ancestors().take_while(|folder| *folder != self.0);
                    changed.extend(inside.map(Path::to_owned));
                }
            }
        }
        // After a power cut, the design must not be further on than the folders.
        (changed.iter().try_for_each(|folder| files::sync_folder(folder)))
            .and_then(|()| files::rename(&self.0.join(NEXT_DESIGN), &self.design_file()))
            .and_then(|()| files::sync_folder(&self.0))
            .map_err(|cause| Error::writing(&self.design_file(), cause))
    }
}

/// Where each run of `old` is, and where it belongs in `new`.
fn moves(old: &Plan, new: &Plan) -> Vec<[RunFolder; 2]> {
    let pairs = old.design.all_runs().into_iter().zip(new.design.runs_of(&old.design));
    pairs.map(|(was, is)| [old.run_folder(was), new.run_folder(is)]).collect()
}

impl Plan {
    fn design_text(&self) -> String {
        let header = HEADERS.iter().find(|(naming, _)| *naming == self.naming);
        let (_, header) = header.expect("each naming has a header");
        format!("{header}\n{}", self.design.to_toml())
    }

    /// Whether the folder is a single run's, and not a sweep's.
    pub fn is_single_run(&self) -> bool {
        self.design.factors.is_empty() && RunFolder::new(self.folder.path()).checkpoint().exists()
    }

    /// A run's folder, from the sweep's.
    pub fn relative_path(&self, run: Run) -> PathBuf {
        if self.is_single_run() { PathBuf::from(".") } else { self.naming.path(&self.design, run) }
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
            let folder = self.run_folder(run);
            // Settings can be large, and most runs of a large sweep have yet to start.
            match folder.path().exists() || failure_note(&folder).exists() {
                true => Ok(State::of_work(catalog, &self.design.config(run)?, &folder)),
                false => Ok(State::Missing),
            }
        };
        self.runs.par_iter().map(state).collect()
    }

    /// Refuses a design with fewer generations if a run of this one has passed them, or may yet.
    fn require_within(&self, catalog: &Catalog, shorter: &Design) -> Result<()> {
        let (old, new) = (self.design.base.generations(), shorter.base.generations());
        if new >= old || shorter.factor("generations").is_some() {
            return Ok(());
        }
        let is_past = |state: &State| match *state {
            State::Done | State::Running(_) => true,
            State::Stopped(saved) => saved > new,
            State::Failed(_) | State::Missing => false,
        };
        let all = Self { runs: self.design.all_runs(), ..self.clone() };
        match all.states(catalog)?.iter().any(is_past) {
            false => Ok(()),
            true => Err(Error::input(format!(
                "`generations` is {old} there and {new} here, and a run is past that or in progress"
            ))),
        }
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
