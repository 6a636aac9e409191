//! What is inherited, how it varies, and how it grows into a robot.

use super::RobotFile;
use crate::Result;
use hecs::Component;
use morphevo_engine::Random;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The genomes from which a child is bred.
#[derive(Debug)]
pub struct Parents<'a, Genome> {
    /// The one that the child is a mutant of, unless it is a cross.
    pub parent: &'a Genome,
    /// One to cross with, if the search has chosen one.
    pub mate: Option<&'a Genome>,
    /// Whether the search ranks `mate` above `parent`.
    pub mate_is_fitter: bool,
    /// A number in 0..1, spread evenly over each generation's children. Crossing where it is below
    /// some rate gives that share of crosses with hardly any chance error.
    pub lot: f64,
}

/// A newborn genome, and whose it is.
#[derive(Clone, Debug, PartialEq)]
pub enum Child<Genome> {
    /// The parent's alone.
    Mutant(Genome),
    /// Both parents', with the body of the parent.
    Cross(Genome),
    /// Both parents', with the body of the mate.
    CrossOntoMate(Genome),
}

/// A kind of genome. It knows nothing of scores or selection, and keeps no state: a child follows
/// from its parents and its random numbers, so any individual of a run can be grown again.
pub trait Encoding: Send + Sync {
    /// What is inherited.
    type Genome: Component + Clone + Serialize + DeserializeOwned;
    /// What it grows into. It must be another type than the genome.
    type Robot: Component;

    /// One of the first generation, numbered from 0.
    fn founder(&self, number: usize, random: &mut Random) -> Self::Genome;

    /// A mutant or a cross.
    fn vary(&self, parents: Parents<Self::Genome>, random: &mut Random) -> Child<Self::Genome>;

    /// Grows a genome into a robot.
    fn develop(&self, genome: &Self::Genome) -> Self::Robot;

    /// Reads a robot file, and adds to `warnings` whatever is odd but usable.
    fn read_robot(&self, file: &RobotFile, warnings: &mut Vec<String>) -> Result<Self::Robot>;

    /// The JSON from which [`Encoding::read_robot`] gives the same robot back.
    fn write_robot(&self, robot: &Self::Robot) -> String;

    /// Whether a robot file's `text` is meant for this encoding, even if it has faults.
    fn recognises(_text: &str) -> bool {
        false
    }

    /// Robots that go by a name, which commands take in place of a file.
    fn named_robots() -> Vec<RobotFile> {
        Vec::new()
    }

    /// Whether a genome that was read from a checkpoint can safely be varied and developed.
    fn is_valid(&self, _: &Self::Genome) -> bool {
        true
    }

    /// How unlike two genomes are, from 0 to infinity. The search `neat` needs it.
    fn distance(&self, _: &Self::Genome, _: &Self::Genome) -> Option<f64> {
        None
    }

    /// A robot's brain as numbers, each scaled so that its usual range is 0..1. Learning and the
    /// search `cma-es` need them, and [`Encoding::with_parameters`].
    fn parameters(&self, _: &Self::Robot) -> Option<Vec<f64>> {
        None
    }

    /// Whether CMA-ES must keep the [`Encoding::parameters`] within 0..1.
    fn has_bounded_parameters(&self) -> bool {
        true
    }

    /// The same body with other [`Encoding::parameters`], which may lie outside 0..1. If there are
    /// too few, the rest stay as they are.
    fn with_parameters(&self, _: &Self::Robot, _parameters: &[f64]) -> Option<Self::Robot> {
        None
    }

    /// Writes the brain of a robot that has learnt into the genome that it grew from, and says
    /// whether genomes of this kind can take it.
    fn inherit(&self, _: &mut Self::Genome, _learnt: &Self::Robot) -> bool {
        false
    }
}
