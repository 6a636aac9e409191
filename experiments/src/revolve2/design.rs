//! A body with the weights of its central pattern generator.

use super::body::Body;
use super::settings::BrainSettings;
use morphevo_engine::neural::recurrent::{Network, Neuron};

/// States that are not clipped stay within this all the same, so that they never overflow.
const UNCLIPPED: f32 = 1e6;

/// A coupling of two oscillators. It adds `weight` times the second's x to the first's x', and
/// takes `weight` times the first's x from the second's x'.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    /// The numbers of their hinges, the lower first.
    pub hinges: [usize; 2],
    /// In rad/s.
    pub weight: f32,
}

/// A body, and an oscillator for each of its hinges.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    pub(super) body: Body,
    pub(super) internal: Vec<f32>,
    pub(super) pairs: Vec<Pair>,
}

impl Design {
    /// A body whose [`Body::neighbours`] are coupled, with every weight 0.
    pub fn new(body: Body, pair_siblings: bool) -> Self {
        let pair = |hinges| Pair { hinges, weight: 0.0 };
        let pairs = body.neighbours(pair_siblings).into_iter().map(pair).collect();
        Self { internal: vec![0.0; body.hinges().len()], pairs, body }
    }

    /// Its body.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// Each hinge's own weight, which is its oscillator's rate in rad/s.
    pub fn internal(&self) -> &[f32] {
        &self.internal
    }

    /// Its couplings.
    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The internal weights, and then those of the pairs.
    pub fn weights(&self) -> impl Iterator<Item = f32> {
        self.internal.iter().copied().chain(self.pairs.iter().map(|pair| pair.weight))
    }

    /// Sets as many of its [`weights`](Self::weights) as are given.
    pub fn set_weights(&mut self, weights: impl IntoIterator<Item = f32>) {
        let own = self.internal.iter_mut().chain(self.pairs.iter_mut().map(|it| &mut it.weight));
        own.zip(weights).for_each(|(own, weight)| *own = weight);
    }

    /// Neuron `i` drives hinge `i`.
    pub(super) fn network(&self, settings: &BrainSettings) -> Network {
        let start = settings.start.map(|state| state as f32);
        let bound = if settings.clip_states { 1.0 } else { UNCLIPPED };
        let neurons = self.internal.iter().map(|&rate| Neuron::Coupled { rate, start, bound });
        let mut network = Network::unconnected(0, neurons.collect());
        for &Pair { hinges: [first, second], weight } in &self.pairs {
            network.set_weight(second, first, weight);
            network.set_weight(first, second, -weight);
        }
        network
    }
}
