//! morphevo evolves robot bodies and brains together, fast and bit for bit repeatably.
//!
//! | You want to | Start at |
//! |---|---|
//! | Score walking robots or gathering teams | [`locomotion`], [`revolve2`], [`gathering`] |
//! | Add a task, a kind of genome or a search | [`Task`], [`Encoding`], [`Study`], [`Search`] |
//! | Drive a run from a program | [`Catalog`] gives a [`Config`], that an [`Experiment`], and that an [`Evolution`] |
//! | Do what the commands do | [`run`], [`sweep`], [`report`], [`replay`], [`cli`] |
//! | Use the physics itself | [`engine`] |

pub mod cli;
mod error;
pub mod gathering;
pub mod locomotion;
mod markup;
pub mod paper;
pub mod recording;
pub mod replay;
pub mod report;
pub mod revolve2;
pub mod run;
pub mod settings;
pub mod study;
pub mod sweep;
mod table;
mod threads;
pub mod viewer;
pub mod walking;

// Public for the project's tests and benchmarks alone.
#[doc(hidden)]
pub mod chart;
#[doc(hidden)]
pub mod files;
#[doc(hidden)]
pub mod stats;

pub use error::{Error, Result};
pub use morphevo_engine as engine;
pub use settings::Invalid;
#[doc(inline)]
pub use study::{
    Aims, Catalog, Child, Config, Encoding, Evolution, EvolutionSettings, Experiment, Finding,
    MapAxis, Measure, Member, Newborn, Outcome, Parents, RobotFile, Search, Study, Summary, Task,
    Trial, Upbringing, Watcher, Workload,
};
pub use table::{Cell, Table};

/// The manual's examples are tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/extending.md")]
struct Manual;

impl Catalog {
    /// The studies that come with morphevo.
    pub fn builtin() -> Self {
        let papers =
            Self::default().with::<locomotion::Locomotion>().with::<gathering::Gathering>();
        papers.with::<revolve2::Revolve2>()
    }
}
