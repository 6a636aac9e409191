//! Networks with no memory, which settle from rest in a few passes at every call.
//!
//! All neurons start at 0. In each pass, all at once become 1 / (1 + e^(-k s)), where k is the
//! steepness and s the weighted sum of the values of the pass before. Loops, self-links and twin
//! links all count, and a signal travels at most one link per pass.

use crate::lanes::{Lanes, fused_sigmoid};
use serde::{Deserialize, Serialize};

/// The most slots that a network may have.
pub const SLOT_LIMIT: usize = 1000;
/// The most links that a network may have.
pub const LINK_LIMIT: usize = 20_000;
/// The most passes that a network may take.
pub const PASS_LIMIT: u32 = 32;
/// The largest size of a weight or steepness. Sums then stay finite in `f32`.
pub const WEIGHT_LIMIT: f64 = 1e12;

/// A weighted connection between two slots.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Link {
    /// Any slot.
    pub from: u32,
    /// An output or hidden slot.
    pub to: u32,
    /// The factor on the signal.
    pub weight: f64,
}

/// How a network's neurons respond.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activation {
    /// The number of passes in one call.
    pub passes: u32,
    /// The sigmoid's k.
    pub steepness: f64,
}

impl Default for Activation {
    fn default() -> Self {
        Self { passes: 4, steepness: 4.9 }
    }
}

/// A network. Slot 0 is a bias of 1; the inputs follow, then the outputs, then the hidden neurons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// The number of inputs.
    pub inputs: u32,
    /// The number of outputs.
    pub outputs: u32,
    /// The number of hidden neurons.
    pub hidden: u32,
    /// The connections.
    pub links: Vec<Link>,
    /// How the neurons respond.
    pub activation: Activation,
}

impl Network {
    /// The number of slots, the bias included.
    pub fn slots(&self) -> usize {
        [self.inputs, self.outputs, self.hidden].iter().fold(1, |sum, &count| sum + count as usize)
    }

    /// Whether it is within the limits, and every link joins two slots that it may.
    pub fn is_sound(&self) -> bool {
        let is_sound = |link: &Link| {
            (link.from.max(link.to) as usize) < self.slots()
                && link.to > self.inputs
                && link.weight.abs() <= WEIGHT_LIMIT
        };
        self.slots() <= SLOT_LIMIT
            && self.links.len() <= LINK_LIMIT
            && self.links.iter().all(is_sound)
            && (1..=PASS_LIMIT).contains(&self.activation.passes)
            && self.activation.steepness.abs() <= WEIGHT_LIMIT
    }
}

/// A sound [`Network`] unrolled into a list of sums, without the work that cannot reach an output
/// or that repeats the pass before. A network with no hidden neurons or loops takes one pass.
///
/// It works on rows of signals: first one for each input, then one for each sum.
#[derive(Clone, Debug)]
pub struct Circuit {
    inputs: usize,
    sums: Vec<Sum>,
    output_rows: Vec<usize>,
}

/// One neuron in one pass, with the steepness folded into its numbers.
#[derive(Clone, Debug, Default, PartialEq)]
struct Sum {
    bias: f32,
    /// Each a row and its weight.
    terms: Vec<(usize, f32)>,
}

impl Circuit {
    /// Unrolls a network.
    ///
    /// # Panics
    /// If it is not [sound](Network::is_sound).
    pub fn new(network: &Network) -> Self {
        assert!(network.is_sound(), "the network is not sound");
        let inputs = network.inputs as usize;
        let mut sums: Vec<Sum> = Vec::new();
        // The row with each slot's latest value. The bias has none, nor has a neuron still at rest.
        let mut rows: Vec<Option<usize>> = (0..network.slots())
            .map(|slot| slot.checked_sub(1).filter(|&row| row < inputs))
            .collect();
        for _ in 0..network.activation.passes {
            for (slot, sum) in one_pass(network, &rows).into_iter().enumerate().skip(1 + inputs) {
                if rows[slot].is_none_or(|row| sums[row - inputs] != sum) {
                    rows[slot] = Some(inputs + sums.len());
                    sums.push(sum);
                }
            }
        }
        let outputs = &rows[1 + inputs..][..network.outputs as usize];
        Self { inputs, sums, output_rows: outputs.iter().flatten().copied().collect() }.pruned()
    }

    /// Without the sums that no output depends on.
    fn pruned(mut self) -> Self {
        let mut is_needed = vec![false; self.rows()];
        is_needed[..self.inputs].fill(true);
        self.output_rows.iter().for_each(|&row| is_needed[row] = true);
        for (index, sum) in self.sums.iter().enumerate().rev() {
            if is_needed[self.inputs + index] {
                sum.terms.iter().for_each(|&(row, _)| is_needed[row] = true);
            }
        }
        let mut kept = 0;
        let number = |&is_needed: &bool| {
            kept += usize::from(is_needed);
            kept - usize::from(is_needed)
        };
        let new_rows: Vec<usize> = is_needed.iter().map(number).collect();
        let mut flags = is_needed[self.inputs..].iter();
        self.sums.retain(|_| flags.next() == Some(&true));
        let term_rows = self.sums.iter_mut().flat_map(|sum| &mut sum.terms).map(|(row, _)| row);
        term_rows.chain(&mut self.output_rows).for_each(|row| *row = new_rows[*row]);
        self
    }

    /// Whether an input can affect an output.
    pub fn reads(&self, input: usize) -> bool {
        self.sums.iter().flat_map(|sum| &sum.terms).any(|&(row, _)| row == input)
    }

    /// The circuit without the inputs that it never reads, and those that are left.
    pub fn without_idle_inputs(mut self) -> (Self, Vec<usize>) {
        let read: Vec<usize> = (0..self.inputs).filter(|&input| self.reads(input)).collect();
        let term_rows = self.sums.iter_mut().flat_map(|sum| &mut sum.terms).map(|(row, _)| row);
        for row in term_rows.chain(&mut self.output_rows) {
            *row = read.partition_point(|input| input < row) + row.saturating_sub(self.inputs);
        }
        self.inputs = read.len();
        (self, read)
    }

    /// The outputs, each in 0..1, for one set of inputs.
    pub fn evaluate(&self, inputs: &[f32]) -> Vec<f32> {
        let mut signals = vec![0.0; self.rows()];
        signals[..self.inputs].copy_from_slice(inputs);
        self.run(&mut signals, 1);
        self.output_rows.iter().map(|&row| signals[row]).collect()
    }

    pub(crate) fn rows(&self) -> usize {
        self.inputs + self.sums.len()
    }

    pub(crate) fn output_row(&self, output: usize) -> usize {
        self.output_rows[output]
    }

    /// Fills the later rows of `signals`, each `length` vectors long, from those of the inputs.
    #[inline(always)]
    pub(crate) fn run<L: Lanes>(&self, signals: &mut [L], length: usize) {
        for (index, sum) in self.sums.iter().enumerate() {
            let (earlier, rest) = signals.split_at_mut((self.inputs + index) * length);
            let totals = &mut rest[..length];
            totals.fill(L::splat(sum.bias));
            // Terms go several at a time, which spares most loads and stores of the totals.
            let (fours, rest) = sum.terms.as_chunks::<4>();
            for &terms in fours {
                add_terms::<L, 4>(totals, earlier, terms);
            }
            match *rest {
                [a, b, c] => add_terms::<L, 3>(totals, earlier, [a, b, c]),
                [a, b] => add_terms::<L, 2>(totals, earlier, [a, b]),
                [a] => add_terms::<L, 1>(totals, earlier, [a]),
                _ => {}
            }
            for total in totals {
                *total = fused_sigmoid(*total);
            }
        }
    }
}

#[inline(always)]
fn add_terms<L: Lanes, const N: usize>(totals: &mut [L], signals: &[L], terms: [(usize, f32); N]) {
    let length = totals.len();
    let rows = terms.map(|(row, weight)| (&signals[row * length..][..length], weight));
    for (place, total) in totals.iter_mut().enumerate() {
        let mut sum = *total;
        for (row, weight) in rows {
            sum = row[place].mul_add(L::splat(weight), sum);
        }
        *total = sum;
    }
}

/// Each slot's sum, given the `rows` that hold the values of the pass before.
fn one_pass(network: &Network, rows: &[Option<usize>]) -> Vec<Sum> {
    let mut sums = vec![Sum::default(); rows.len()];
    for link in network.links.iter().filter(|link| link.weight != 0.0) {
        let weight = (link.weight * network.activation.steepness) as f32;
        let sum = &mut sums[link.to as usize];
        match rows[link.from as usize] {
            Some(row) => sum.terms.push((row, weight)),
            None if link.from == 0 => sum.bias += weight,
            None => {}
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    fn plain_passes(network: &Network, inputs: &[f32]) -> Vec<f64> {
        let first_neuron = 1 + inputs.len();
        let mut values: Vec<f64> = [1.0].iter().chain(inputs).map(|&x| f64::from(x)).collect();
        values.resize(network.slots(), 0.0);
        for _ in 0..network.activation.passes {
            let mut sums = vec![0.0; values.len()];
            for link in &network.links {
                sums[link.to as usize] += link.weight * values[link.from as usize];
            }
            for slot in first_neuron..values.len() {
                values[slot] = 1.0 / (1.0 + libm::exp(-network.activation.steepness * sums[slot]));
            }
        }
        values[first_neuron..][..network.outputs as usize].to_vec()
    }

    #[test]
    fn a_circuit_gives_what_plain_passes_give() {
        for case in 0..500 {
            let mut random = Random::stream(1, "network", 0, case);
            let (hidden, count) = (random.index(6), random.index(20));
            let link = |_| Link {
                from: random.index(6 + hidden) as u32,
                to: 4 + random.index(2 + hidden) as u32,
                weight: random.between(-1.0, 1.0),
            };
            let links = (0..count).map(link).collect();
            let activation = Activation::default();
            let network =
                Network { inputs: 3, outputs: 2, hidden: hidden as u32, links, activation };
            let inputs = [(); 3].map(|()| random.unit() as f32);
            let outputs = Circuit::new(&network).evaluate(&inputs);
            for (fast, plain) in outputs.into_iter().zip(plain_passes(&network, &inputs)) {
                assert!((f64::from(fast) - plain).abs() < 1e-5, "case {case}");
            }
        }
    }

    #[test]
    fn an_input_more_than_four_links_from_an_output_is_not_read() {
        // Input 0 is five links from the output, and input 1 is four.
        let chain = [(1, 4), (4, 5), (2, 5), (5, 6), (6, 7), (7, 3)];
        let links = chain.map(|(from, to)| Link { from, to, weight: 1.0 }).to_vec();
        let activation = Activation::default();
        let circuit =
            Circuit::new(&Network { inputs: 2, outputs: 1, hidden: 4, links, activation });
        assert!(!circuit.reads(0) && circuit.reads(1));
    }
}
