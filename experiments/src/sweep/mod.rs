//! Sweeps: every combination of some settings, run many times each, on one machine or many.
//!
//! A [`Design`] says what to run. [`SweepFolder::open`] records it and gives the [`Plan`] that
//! [`execute`] carries out, whole or one [`Shard`] at a time.

mod analysis;
mod design;
mod estimate;
mod factor;
mod file;
mod folder;
mod growth;
mod naming;
mod schedule;
mod shard;
pub mod slurm;
mod state;
mod tables;

pub use analysis::Analysis;
pub use design::{Design, Run};
pub use estimate::{Estimate, estimate};
pub use factor::{Factor, Level};
pub use file::{PRESETS, is_preset};
pub(crate) use file::{changes, names_sweep, nearest_preset};
pub use folder::{Plan, SweepFolder};
pub use schedule::{Event, Tally, execute};
pub use shard::Shard;
pub use state::State;
pub use tables::read_table;
