//! NEAT's genomes and their variation (Stanley and Miikkulainen, 2002), with inputs that evolve too.
//!
//! Each input of a [`Genome`] carries a description, such as a sensor's place and range, and a
//! [`Body`] says how those vary. That is NEAT-M (Nagar, Furman and Nitschke, 2019). With
//! [`FixedInputs`] it is plain NEAT. Its selection is [`search::Neat`](super::search::Neat).

mod genome;
mod mutation;

pub use genome::{Genome, Input, LinkGene, Node};
pub use mutation::{Operator, Variation};

use crate::Random;

/// What a genome's inputs are, and how they vary. The defaults keep them fixed.
pub trait Body {
    /// The description of one input.
    type Input: Clone + PartialEq;

    /// A founder's inputs. Every call must give the same number, with the same roles.
    fn founding_inputs(&self, random: &mut Random) -> Vec<Self::Input>;

    /// One more input to go with `inputs`, if there is room for one.
    fn new_input(&self, _inputs: &[Input<Self::Input>], _: &mut Random) -> Option<Self::Input> {
        None
    }

    /// Whether one of `count` inputs may be removed.
    fn can_spare_input(&self, _count: usize) -> bool {
        false
    }

    /// Changes where some inputs are.
    fn move_inputs(&self, _: &mut [Input<Self::Input>], _: &mut Random) {}

    /// Changes how much some inputs take in.
    fn resize_inputs(&self, _: &mut [Input<Self::Input>], _: &mut Random) {}

    /// What two sets of inputs add to the distance between their genomes. Infinity keeps the two
    /// in different species.
    fn distance(&self, _: &[Input<Self::Input>], _: &[Input<Self::Input>]) -> f64 {
        0.0
    }
}

/// A number of inputs that never change.
#[derive(Clone, Copy, Debug)]
pub struct FixedInputs(pub usize);

impl Body for FixedInputs {
    type Input = ();

    fn founding_inputs(&self, _: &mut Random) -> Vec<()> {
        vec![(); self.0]
    }
}
