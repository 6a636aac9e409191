//! morphevo evolves robot bodies and brains together, fast and bit for bit repeatably.
//!
//! This crate holds the two built-in studies, [`locomotion`] and [`gathering`], and all that
//! studies share: [`settings`](mod@settings), the generation loop, [`run`] folders, [`sweep`]s, [`report`]s and
//! [`replay`]s. Implement [`Study`] to get the same for a task of your own. The physics and the
//! parts of evolution are in [`engine`].

pub mod chart;
pub mod cli;
mod error;
pub mod files;
pub mod gathering;
pub mod locomotion;
mod markup;
pub mod paper;
pub mod recording;
pub mod replay;
pub mod report;
pub mod run;
pub mod settings;
pub mod stats;
pub mod study;
pub mod sweep;
mod table;
pub mod viewer;

pub use error::{Error, Result};
pub use morphevo_engine as engine;
pub use settings::Invalid;
pub use study::{
    Aims, Catalog, Child, Encoding, Evolution, EvolutionSettings, Experiment, Finding, MapAxis,
    Measure, Member, Newborn, Outcome, Parents, RobotFile, Search, Study, Summary, Task, Trial,
    Workload,
};
pub use table::{Cell, Table};

/// The manual's examples are tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/extending.md")]
struct Manual;

impl Catalog {
    /// The studies that come with morphevo.
    pub fn builtin() -> Self {
        Self::default().with::<locomotion::Locomotion>().with::<gathering::Gathering>()
    }
}
