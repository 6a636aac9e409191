//! The recurrent networks of articulated robots: sigmoid neurons, and oscillators that run
//! alone or coupled.

use super::pattern_generator::PatternGenerators;
use crate::lanes::{Lanes, Mask, lane_struct, round, sigmoid, sin_cos};
use bytemuck::Zeroable;
use serde::{Deserialize, Serialize};
use std::f32::consts::TAU;

/// How a neuron computes its output at each tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Neuron {
    /// 1 / (1 + exp(-gain (Σ w x - bias))), over the present inputs and all neurons' last outputs.
    Sigmoid {
        /// Subtracted from the weighted sum.
        bias: f32,
        /// The steepness.
        gain: f32,
    },
    /// 0.5 + 0.5 gain sin(2π (t / period - phase)), whatever its inputs.
    Oscillator {
        /// In seconds. A period of 0 gives a steady 0.5.
        period: f32,
        /// In whole cycles.
        phase: f32,
        /// The amplitude.
        gain: f32,
    },
    /// One oscillator of a central pattern generator, with states x and y:
    /// x' = rate y + Σ w x, over the other neurons of this kind, and y' = -rate x.
    /// Its output is (1 + x) / 2, within 0..1.
    Coupled {
        /// In rad/s.
        rate: f32,
        /// x and y before the first tick.
        start: [f32; 2],
        /// After each tick, both are clipped to plus and minus this.
        bound: f32,
    },
}

/// A fully connected recurrent network. Outputs start at 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// The number of inputs.
    pub inputs: usize,
    /// The motor and hidden neurons.
    pub neurons: Vec<Neuron>,
    /// One row for each neuron, of the weights from every input and then from every neuron.
    pub weights: Vec<f32>,
}

impl Network {
    /// A network whose weights are all zero.
    pub fn unconnected(inputs: usize, neurons: Vec<Neuron>) -> Self {
        let weights = vec![0.0; neurons.len() * (inputs + neurons.len())];
        Self { inputs, neurons, weights }
    }

    /// The number of inputs and neurons. Source `inputs + n` is neuron `n`.
    pub fn sources(&self) -> usize {
        self.inputs + self.neurons.len()
    }

    /// The weight from a source to a neuron.
    pub fn weight(&self, source: usize, neuron: usize) -> f32 {
        self.weights[neuron * self.sources() + source]
    }

    /// The non-zero weights, each with its source and its target, which is numbered as a source.
    pub fn links(&self) -> impl Iterator<Item = (usize, usize, f32)> {
        let pairs = (0..self.sources())
            .flat_map(|source| (0..self.neurons.len()).map(move |neuron| (source, neuron)));
        pairs
            .map(|(source, neuron)| (source, self.inputs + neuron, self.weight(source, neuron)))
            .filter(|&(_, _, weight)| weight != 0.0)
    }

    /// Sets the weight from a source to a neuron.
    pub fn set_weight(&mut self, source: usize, neuron: usize, weight: f32) {
        let sources = self.sources();
        self.weights[neuron * sources + source] = weight;
    }
}

lane_struct! {
    struct NeuronSlot<L> { oscillates: Mask<L>, gain: L, bias: L, frequency: L, phase: L }
}

/// One network in each lane. Missing inputs and neurons have zero weights, which change no sum.
pub(crate) struct Networks<L: Lanes> {
    neurons: Vec<NeuronSlot<L>>,
    weights: Vec<L>,
    /// The inputs, then the neurons' outputs.
    signals: Vec<L>,
    next_outputs: Vec<L>,
    generators: Option<PatternGenerators<L>>,
    /// Whether no lane has any other neurons than those of its generator.
    are_all_coupled: bool,
}

impl<L: Lanes> Networks<L> {
    pub(crate) fn new(networks: &[&Network]) -> Self {
        let inputs = networks.iter().map(|network| network.inputs).max().unwrap_or(0);
        let count = networks.iter().map(|network| network.neurons.len()).max().unwrap_or(0);
        let mut neurons = vec![NeuronSlot::<L>::zeroed(); count];
        let mut weights = vec![L::zero(); count * (inputs + count)];
        for (lane, network) in networks.iter().enumerate() {
            for (index, (&neuron, slot)) in network.neurons.iter().zip(&mut neurons).enumerate() {
                match neuron {
                    Neuron::Sigmoid { bias, gain } => {
                        slot.bias.set_lane(lane, bias);
                        slot.gain.set_lane(lane, gain);
                    }
                    Neuron::Oscillator { period, phase, gain } => {
                        slot.oscillates.set_lane(lane, true);
                        slot.frequency
                            .set_lane(lane, if period == 0.0 { 0.0 } else { 1.0 / period });
                        slot.phase.set_lane(lane, phase);
                        slot.gain.set_lane(lane, if period == 0.0 { 0.0 } else { gain });
                    }
                    Neuron::Coupled { .. } => {}
                }
                for source in 0..network.sources() {
                    let padding = if source < network.inputs { 0 } else { inputs - network.inputs };
                    weights[index * (inputs + count) + source + padding]
                        .set_lane(lane, network.weight(source, index));
                }
            }
        }
        let signals = vec![L::zero(); inputs + count];
        let is_coupled = |neuron: &Neuron| matches!(neuron, Neuron::Coupled { .. });
        let all_neurons = || networks.iter().flat_map(|network| &network.neurons);
        Self {
            neurons,
            weights,
            signals,
            next_outputs: vec![L::zero(); count],
            generators: all_neurons()
                .any(is_coupled)
                .then(|| PatternGenerators::new(networks, count)),
            are_all_coupled: all_neurons().all(is_coupled),
        }
    }

    #[inline(always)]
    pub(crate) fn inputs_mut(&mut self) -> &mut [L] {
        let inputs = self.signals.len() - self.neurons.len();
        &mut self.signals[..inputs]
    }

    pub(crate) fn inputs(&self) -> &[L] {
        &self.signals[..self.signals.len() - self.neurons.len()]
    }

    /// The inputs, the outputs, and the states of any coupled oscillators.
    pub(crate) fn state(&self) -> impl Iterator<Item = &L> {
        self.signals.iter().chain(self.generators.iter().flat_map(|it| it.states.as_flattened()))
    }

    pub(crate) fn state_mut(&mut self) -> impl Iterator<Item = &mut L> {
        let states = self.generators.iter_mut().flat_map(|it| it.states.as_flattened_mut());
        self.signals.iter_mut().chain(states)
    }

    #[inline(always)]
    pub(crate) fn outputs(&self) -> &[L] {
        &self.signals[self.signals.len() - self.neurons.len()..]
    }

    /// Updates every neuron once, at `time` seconds, and `elapsed` seconds after the last tick.
    #[inline(always)]
    pub(crate) fn tick(&mut self, time: L, elapsed: f32) {
        if !self.are_all_coupled {
            self.fire(time);
        }
        if let Some(generators) = &mut self.generators {
            generators.tick(elapsed, &mut self.next_outputs);
        }
        let inputs = self.signals.len() - self.neurons.len();
        self.signals[inputs..].copy_from_slice(&self.next_outputs);
    }

    #[inline(always)]
    fn fire(&mut self, time: L) {
        for (index, neuron) in self.neurons.iter().enumerate() {
            let mut sum = L::zero();
            for (&weight, &signal) in
                self.weights[index * self.signals.len()..].iter().zip(&self.signals)
            {
                sum += weight * signal;
            }
            let cycles = time * neuron.frequency - neuron.phase;
            let wave = sin_cos((cycles - round(cycles)) * TAU).0 * neuron.gain * 0.5 + 0.5;
            let squashed = sigmoid((sum - neuron.bias) * neuron.gain);
            self.next_outputs[index] = neuron.oscillates.select(wave, squashed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sigmoids_see_present_inputs_and_the_last_tick() {
        let oscillator = Neuron::Oscillator { period: 2.0, phase: 0.25, gain: 0.5 };
        let mut network =
            Network::unconnected(1, vec![oscillator, Neuron::Sigmoid { bias: 1.0, gain: 2.0 }]);
        network.set_weight(0, 1, 0.5);
        network.set_weight(1, 1, 4.0);
        let mut networks = Networks::<f32>::new(&[&network]);
        networks.inputs_mut()[0] = 2.0;

        networks.tick(1.0, 1.0);
        assert!((networks.outputs()[0] - 0.75).abs() < 1e-6);
        assert!((networks.outputs()[1] - 0.5).abs() < 1e-6);
        networks.tick(2.0, 1.0);
        assert!((networks.outputs()[0] - 0.25).abs() < 1e-6);
        assert!((networks.outputs()[1] - 1.0 / (1.0 + libm::expf(-6.0))).abs() < 1e-6);
    }
}
