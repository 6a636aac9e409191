//! A study is a [`Task`] and an [`Encoding`]. It gets every [`Search`], and the rest of morphevo
//! sees it as an [`Experiment`].

mod ancestry;
pub(crate) mod audit;
mod blueprint;
mod catalog;
mod config;
mod encoding;
mod episodes;
mod evolution;
mod experiment;
mod in_memory;
mod learning;
mod outcome;
mod robot_file;
mod scoring;
mod searches;
mod settings;
mod state;
mod summary;
mod task;

pub use ancestry::Upbringing;
pub use audit::Finding;
pub use catalog::Catalog;
pub use config::Config;
pub use encoding::{Child, Encoding, Parents};
pub use episodes::{Controlled, Episodes, Padding, Transition};
pub use evolution::{Evolution, Member, Newborn};
pub use experiment::Experiment;
pub use in_memory::{AnyGenome, AnyRobot, Candidate, InMemory};
pub use learning::Watcher;
pub use morphevo_engine::evolution::Search;
pub use outcome::{Outcome, Trial, Workload};
pub use robot_file::RobotFile;
pub use scoring::{Aims, MapAxis};
use searches::OwnSearches;
pub use settings::EvolutionSettings;
pub use summary::Summary;
pub use task::{Measure, Task};

use crate::paper::Paper;
use crate::settings::{Assignment, Invalid, Setting};
use crate::{Result, Table};
use morphevo_engine::evolution::Population;
use std::path::Path;

/// What a study's encoding inherits.
type GenomeOf<S> = <<S as Study>::Encoding as Encoding>::Genome;
/// What its task simulates.
type RobotOf<S> = <<S as Study>::Encoding as Encoding>::Robot;

/// A task and an encoding under one name, with their settings. Runs, resuming, sweeps, reports and
/// replays all work through this trait, with any search.
///
/// Results must follow from the settings alone: take random numbers from the stream that a method
/// is given, or from [`Random::stream`](morphevo_engine::Random::stream).
pub trait Study: Sized + Send + Sync + 'static {
    /// Its name in settings files and snapshots, and the name of its default preset.
    const NAME: &'static str;
    /// Raise it whenever the same settings would give other results. Older checkpoints then still
    /// replay, but are not resumed.
    const MODEL_VERSION: u32;
    /// Presets: each a name, and TOML to lay over the defaults.
    const PRESETS: &'static [(&'static str, &'static str)] = &[];

    /// Its own settings, declared with [`settings!`](crate::settings!). Those of
    /// [`EvolutionSettings`] are added to them; to read one, such as `seed`, declare it too.
    type Settings: Setting + Default;
    /// How robots are scored.
    type Task: Task<Robot = <Self::Encoding as Encoding>::Robot>;
    /// How they are inherited.
    type Encoding: Encoding;

    /// Checks the settings against each other, and prepares what all trials share.
    fn new(settings: Self::Settings) -> Result<Self, Invalid>;

    /// Its task.
    fn task(&self) -> &Self::Task;

    /// Its encoding.
    fn encoding(&self) -> &Self::Encoding;

    /// Its defaults for the settings that all studies share.
    fn evolution_defaults() -> EvolutionSettings {
        EvolutionSettings::default()
    }

    /// What searches tell its robots apart by, unless the user's settings say.
    fn aims(&self) -> Aims {
        Aims::default()
    }

    /// More columns for `generations.csv`, on the survivors, each of which has its genome, its robot
    /// and an [`Outcome`]. The names must be the same each time.
    fn statistics(&self, _: &Population) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// More CSV files for the run folder, by file name, on the final survivors.
    fn tables(&self, _: &Population) -> Vec<(&'static str, Table)> {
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
