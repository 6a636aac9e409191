//! The one trait that a study implements, and the types through which the rest sees it.

pub(crate) mod audit;
mod catalog;
mod evolution;
mod experiment;
mod outcome;

pub use audit::Finding;
pub(crate) use catalog::Blueprint;
pub use catalog::Catalog;
pub use evolution::{Evolution, Member, Summary};
pub use experiment::{Experiment, RobotFile};
pub use outcome::{Outcome, Trial, Workload};

use crate::paper::Paper;
use crate::recording::Recording;
use crate::settings::{Assignment, Invalid, Setting};
use crate::{Error, Result, Table};
use hecs::Component;
use morphevo_engine::evolution::{Id, Population};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::path::Path;

/// A genome about to be born.
#[derive(Clone, Debug)]
pub struct Offspring<Genome> {
    /// What it inherits.
    pub genome: Genome,
    /// Its parents; a founder has none.
    pub parents: Vec<Id>,
}

/// A task and the search that evolves robots for it. Runs, resuming, sweeps, reports and replays
/// all work through this trait.
///
/// A generation is: [`breed`](Self::breed), [`develop`](Self::develop),
/// [`simulate`](Self::simulate), drop those that failed, [`select`](Self::select). Each individual
/// of the [`Population`] carries a `Genome`, a `Robot`, an [`Outcome`] and, once `select` has given
/// it one, a `Standing`; these must be distinct types.
///
/// Results must follow from the settings alone: take random numbers from
/// [`Random::stream`](morphevo_engine::Random::stream), and keep all state in `Memory` and `Standing`.
pub trait Study: Sized + Send + Sync + 'static {
    /// Its name in settings files and snapshots, and the name of its default preset.
    const NAME: &'static str;
    /// Raise it whenever the same settings would give other results. Older checkpoints then still
    /// replay, but are not resumed.
    const MODEL_VERSION: u32;
    /// What the score is, with its unit, for the axes of figures.
    const SCORE_LABEL: &'static str;
    /// The names of [`Outcome::measures`].
    const MEASURES: &'static [&'static str] = &[];
    /// Presets: each a name, and TOML to lay over the defaults.
    const PRESETS: &'static [(&'static str, &'static str)] = &[];

    /// Declared with [`settings!`](crate::settings!). It must have the whole numbers `seed`,
    /// `generations` and `population`.
    type Settings: Setting + Default;
    /// What is inherited.
    type Genome: Component + Clone + Serialize + DeserializeOwned;
    /// What is simulated.
    type Robot: Component;
    /// What selection remembers of a survivor, such as its novelty or species.
    type Standing: Component + Clone + Serialize + DeserializeOwned;
    /// What the search remembers besides the survivors, such as an archive.
    type Memory: Default + Send + Serialize + DeserializeOwned;

    /// Checks the settings against each other, and prepares what all trials share.
    fn new(settings: Self::Settings) -> Result<Self, Invalid>;

    /// The newborns of a generation. In generation 1 the population is empty, and they are the founders.
    fn breed(
        &self,
        population: &Population,
        memory: &mut Self::Memory,
        generation: u32,
    ) -> Vec<Offspring<Self::Genome>>;

    /// Grows a genome into a robot.
    fn develop(&self, genome: &Self::Genome) -> Self::Robot;

    /// Runs each robot's trial, on rayon's pool. No outcome may depend on the other jobs.
    fn simulate(&self, jobs: &[(&Self::Robot, Trial)]) -> Vec<Outcome>;

    /// Chooses the survivors with [`Population::keep`]. Those that failed are already gone.
    fn select(&self, population: &mut Population, memory: &mut Self::Memory, generation: u32);

    /// Reads a robot file, and adds to `warnings` whatever is odd but usable.
    fn read_robot(&self, file: &RobotFile, warnings: &mut Vec<String>) -> Result<Self::Robot>;

    /// The JSON from which [`Study::read_robot`] gives the same robot back.
    fn write_robot(&self, robot: &Self::Robot) -> String;

    /// Runs one trial to the same outcome as [`Study::simulate`], and records it for replay.
    /// A study with nothing to show records nothing.
    fn record(&self, robot: &Self::Robot, trial: Trial) -> (Outcome, Option<Recording>) {
        (self.simulate(&[(robot, trial)]).remove(0), None)
    }

    /// [`Study::SCORE_LABEL`], unless the settings change what is scored.
    fn score_label(&self) -> &'static str {
        Self::SCORE_LABEL
    }

    /// The number of trials in one evaluation.
    fn trials(&self) -> u32 {
        1
    }

    /// An evaluation's outcome from those of its trials, none of which failed.
    fn combine(&self, trials: &[Outcome]) -> Outcome {
        Outcome::mean(trials)
    }

    /// Whether survivors are evaluated again in every generation.
    fn rescores_survivors(&self) -> bool {
        false
    }

    /// More columns for `generations.csv`, on the survivors. The names must be the same each time.
    fn statistics(&self, _: &Population, _: &Self::Memory) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// More CSV files for the run folder, by file name, on the final survivors.
    fn tables(&self, _: &Population, _: &Self::Memory) -> Vec<(&'static str, Table)> {
        Vec::new()
    }

    /// What is odd but usable in the settings. `run` and `sweep` print it before they start.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The claims and figures of the study's paper, for reports.
    fn paper(&self) -> Option<Paper> {
        None
    }

    /// Tests whether a robot's score lives off the solver's approximations.
    fn audit(&self, _: &Self::Robot) -> Vec<Finding> {
        Vec::new()
    }

    /// The robot in another program's `format`.
    fn export(&self, _: &Self::Robot, format: &str) -> Result<String> {
        Err(Error::input(format!("a {} robot cannot be exported to {format}", Self::NAME)))
    }

    /// Whether a robot file's `text` is meant for this study, even if it has faults.
    fn recognises(_text: &str) -> bool {
        false
    }

    /// Translates another program's settings file, if it is of a kind that this study knows.
    fn import_settings(
        _path: &Path,
        _text: &str,
        _warnings: &mut Vec<String>,
    ) -> Option<Result<Vec<Assignment>>> {
        None
    }

    /// What `morphevo bench` times.
    fn workloads() -> Vec<Workload> {
        Vec::new()
    }
}
