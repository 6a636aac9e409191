//! What a search can read of an individual. Each component is written by one system.

use serde::{Deserialize, Serialize};

/// An individual's number in order of birth, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Id(pub u64);

/// Where an individual came from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineage {
    /// The generation of its birth; the founders' is 1.
    pub born: u32,
    /// Its parents, of which the first gave it its body. A founder has none.
    pub parents: Vec<Id>,
}

/// Its score, which is finite. Higher is better.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Fitness(pub f64);

/// What it is ranked on: one or more numbers, all maximised.
#[derive(Clone, Debug, PartialEq)]
pub struct Objectives(pub Vec<f64>);

/// Its place in the space in which novelty is measured. The numbers are finite.
#[derive(Clone, Debug, PartialEq)]
pub struct Descriptor(pub Vec<f64>);

/// Its place along each axis of the [grid](super::grid). The numbers are finite.
#[derive(Clone, Debug, PartialEq)]
pub struct GridPoint(pub Vec<f64>);

/// Its bin along each axis of the [grid](super::grid), from 0.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(pub Vec<u32>);

/// How it stands among the nearest others in the space of [`Descriptor`]s.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Novelty {
    /// The mean distance to them.
    pub distance: f64,
    /// The share of them whose fitness is lower.
    pub outscored: f64,
}

/// Its place in the order of [`Objectives`], from 0 for the best. See [`rank`](super::search::rank).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank(pub usize);

/// The number of its species, under [`Neat`](super::search::Neat).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Species(pub u64);

/// Marks a parent that makes way for this generation's children. It is not evaluated again or
/// ranked, and is gone when the generation ends, unless everyone else has failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Retired;
