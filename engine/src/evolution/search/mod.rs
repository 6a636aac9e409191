//! Searches: who breeds, and who survives.

mod neat;
mod species;
mod tournament;
mod tuning;

pub use neat::Neat;
pub use species::{Register, Speciation};
pub use tournament::{Favour, MapElites, Tournament};
pub use tuning::Tuning;

use super::{Id, Objectives, Population, Rank, Retired, pareto};
use crate::Random;
use hecs::Without;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A way to choose parents and survivors, for any genome and task.
///
/// The first generation is founders, so a run begins with [`tell`](Self::tell). By then everyone has
/// [`Fitness`](super::Fitness), [`Objectives`], a [`Descriptor`](super::Descriptor),
/// [`Novelty`](super::Novelty) and a [`Cell`](super::Cell), and those who failed are gone.
///
/// A run goes on identically after an interruption if the search takes its random numbers from
/// [`Generation::random`] and keeps all else that it must remember in its `Memory`.
pub trait Search: Send + Sync + 'static {
    /// What it remembers between generations, which checkpoints hold.
    type Memory: Default + Send + Serialize + DeserializeOwned;

    /// Names the children of a generation. It may mark parents as [`Retired`].
    fn ask(
        &self,
        population: &mut Population,
        memory: &mut Self::Memory,
        generation: &Generation,
    ) -> Vec<Birth>;

    /// Chooses the survivors, with [`Population::keep`].
    fn tell(&self, population: &mut Population, memory: &mut Self::Memory, generation: &Generation);

    /// Numbers to report on the survivors. The names must be the same each time.
    fn statistics(&self, _: &Self::Memory) -> Vec<(&'static str, f64)> {
        Vec::new()
    }

    /// Whether a memory that was read from a file is one that the search can go on from.
    fn accepts(&self, _: &Self::Memory) -> bool {
        true
    }
}

/// The generation in progress.
#[derive(Clone, Copy)]
pub struct Generation<'a> {
    /// The run's seed.
    pub seed: u64,
    /// Its number; the founders' is 1.
    pub number: u32,
    /// The number of survivors that the settings ask for.
    pub survivors: usize,
    /// The number of children that they ask for.
    pub children: usize,
    /// The id of its first child. The others follow in the order in which they were asked for.
    pub first_child: Id,
    /// What a search may know of genomes.
    pub genetics: &'a dyn Genetics,
}

impl Generation<'_> {
    /// The random numbers for one `purpose` and child of this generation.
    pub fn random(&self, purpose: &str, child: usize) -> Random {
        Random::stream(self.seed, purpose, self.number.into(), child as u64)
    }
}

/// What a search may know of a population's genomes and brains.
pub trait Genetics: Sync {
    /// How unlike two genomes are, from 0 to infinity.
    fn distance(&self, population: &Population, first: Id, second: Id) -> f64;

    /// The numbers of an individual's brain, each scaled so that it evolves from 0 to 1.
    fn parameters(&self, population: &Population, id: Id) -> Vec<f64>;
}

/// All that decides a child's genome, besides its parents'.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Birth {
    /// A child by the encoding's own mutation and crossover.
    Bred {
        /// The one that it is a mutant of, unless it is a cross.
        parent: Id,
        /// The one to cross with, if the encoding chooses to cross.
        mate: Option<Id>,
        /// Whether the search ranks `mate` above `parent`.
        mate_is_fitter: bool,
        /// The random numbers that vary it.
        random: Random,
    },
    /// A copy with other [parameters](Genetics::parameters).
    Tuned {
        /// The one that it is a copy of.
        parent: Id,
        /// Each from 0 to 1.
        parameters: Vec<f64>,
    },
}

impl Birth {
    /// A child of one parent.
    pub fn mutant(parent: Id, random: Random) -> Self {
        Self::Bred { parent, mate: None, mate_is_fitter: false, random }
    }

    /// A child of two among `ranked`, which lists the best first.
    pub fn of_ranks(ranked: &[Id], [parent, mate]: [usize; 2], random: Random) -> Self {
        let (mate_is_fitter, mate) = (mate < parent, (mate != parent).then(|| ranked[mate]));
        Self::Bred { parent: ranked[parent], mate, mate_is_fitter, random }
    }

    /// Those whose genomes it needs.
    pub fn sources(&self) -> impl Iterator<Item = Id> + use<> {
        match *self {
            Self::Bred { parent, mate, .. } => std::iter::once(parent).chain(mate),
            Self::Tuned { parent, .. } => std::iter::once(parent).chain(None),
        }
    }
}

/// Gives a [`Rank`] to everyone who is not retired, and lists them from the best down. With several
/// [`Objectives`] the order is NSGA-II's. Among equals the older comes first.
pub fn rank(population: &mut Population) -> Vec<Id> {
    let (ids, points): (Vec<Id>, Vec<Vec<f64>>) = population
        .query::<Without<(&Id, &Objectives), &Retired>, _>(|(&id, point)| (id, point.0.clone()))
        .into_iter()
        .unzip();
    let ranked: Vec<Id> = pareto::best_first(&points).into_iter().map(|place| ids[place]).collect();
    ranked.iter().enumerate().for_each(|(rank, &id)| population.set(id, Rank(rank)));
    ranked
}

/// Marks everyone but `spared` as [`Retired`].
fn retire_all_but(population: &mut Population, spared: &[Id]) {
    for id in population.ids::<()>().into_iter().filter(|id| !spared.contains(id)) {
        population.set(id, Retired);
    }
}
