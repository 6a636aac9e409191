//! Central pattern generators: linear oscillators that are coupled through their x.

use super::recurrent::{Network, Neuron};
use crate::lanes::{Lanes, Mask, lane_struct};
use bytemuck::Zeroable;

lane_struct! {
    struct Oscillator<L> { exists: Mask<L>, rate: L, bound: L }
}

/// The coupled neurons of one network in each lane. The slots of other neurons stay at rest.
pub(super) struct PatternGenerators<L: Lanes> {
    oscillators: Vec<Oscillator<L>>,
    /// For each slot, the slots that feed it in some lane, in order, and their weights.
    couplings: Vec<Vec<(usize, L)>>,
    /// Each slot's x and y.
    pub states: Vec<[L; 2]>,
    /// Scratch: the last stage of a tick, and the next.
    stages: [Vec<[L; 2]>; 2],
}

impl<L: Lanes> PatternGenerators<L> {
    pub fn new(networks: &[&Network], slots: usize) -> Self {
        let mut oscillators = vec![Oscillator::<L>::zeroed(); slots];
        let mut states = vec![[L::zero(); 2]; slots];
        let mut weights = vec![vec![L::zero(); slots]; slots];
        for (lane, network) in networks.iter().enumerate() {
            for (slot, neuron) in network.neurons.iter().enumerate() {
                let Neuron::Coupled { rate, start, bound } = *neuron else { continue };
                let oscillator = &mut oscillators[slot];
                oscillator.exists.set_lane(lane, true);
                oscillator.rate.set_lane(lane, rate);
                oscillator.bound.set_lane(lane, bound);
                states[slot].iter_mut().zip(start).for_each(|(it, at)| it.set_lane(lane, at));
                for (source, weight) in
                    weights[slot][..network.neurons.len()].iter_mut().enumerate()
                {
                    weight.set_lane(lane, network.weight(network.inputs + source, slot));
                }
            }
        }
        let is_used = |(_, weight): &(usize, L)| weight.lanes().iter().any(|&it| it != 0.0);
        let sparse = |row: Vec<L>| row.into_iter().enumerate().filter(is_used).collect();
        let couplings = weights.into_iter().map(sparse).collect();
        Self { oscillators, couplings, stages: [states.clone(), states.clone()], states }
    }

    /// Takes one classical Runge-Kutta step of h = `elapsed` seconds, and writes the coupled neurons'
    /// `outputs`. For a linear system s' = A s, that step is
    /// s + h A (s + h/2 A (s + h/3 A (s + h/4 A s))).
    #[inline(always)]
    pub fn tick(&mut self, elapsed: f32, outputs: &mut [L]) {
        let [last, next] = &mut self.stages;
        last.copy_from_slice(&self.states);
        for order in [4.0, 3.0, 2.0, 1.0] {
            let step = L::splat(elapsed / order);
            for (slot, next) in next.iter_mut().enumerate() {
                let (rate, [x, y]) = (self.oscillators[slot].rate, self.states[slot]);
                let mut slope = rate * last[slot][1];
                for &(source, weight) in &self.couplings[slot] {
                    slope = weight.mul_add(last[source][0], slope);
                }
                *next = [slope.mul_add(step, x), (rate * last[slot][0]).mul_add(-step, y)];
            }
            std::mem::swap(last, next);
        }
        let one = L::splat(1.0);
        for (slot, &Oscillator { exists, bound, .. }) in self.oscillators.iter().enumerate() {
            // Adding 0 clears the sign of a zero, which lane-mates can flip.
            let [x, y] = [last[slot][0].within(-bound, bound), last[slot][1].within(-bound, bound)];
            self.states[slot] = [x + 0.0, y + 0.0];
            outputs[slot] = exists.select(x.within(-one, one) * 0.5 + 0.5, outputs[slot]);
        }
    }
}
