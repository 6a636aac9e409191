//! The population world, the systems that describe and rank its individuals, and the searches that
//! choose among them.
//!
//! Nothing here knows a genome or a task. A search sees individuals through [their
//! components](Population), and names the parents of each child.

mod components;
pub mod grid;
pub mod learning;
pub mod neat;
pub mod novelty;
pub mod pareto;
mod population;
pub mod search;

pub use components::{
    Cell, Descriptor, Fitness, GridPoint, Id, Lineage, Novelty, Objectives, Rank, Retired, Species,
};
pub use population::Population;
pub use search::{Birth, Generation, Genetics, Search};
