//! Brains whose weights and neuron parameters are their genes, as in RoboGen's basic algorithm.

use super::{SHORTEST_PERIOD, within};
use crate::locomotion::Settings;
use crate::locomotion::robot::Design;
use morphevo_engine::Random;
use morphevo_engine::neural::recurrent::{Network, Neuron};

/// One number of a brain, with the range that it evolves in and the size of its steps.
struct Gene<'a> {
    value: &'a mut f32,
    range: [f64; 2],
    step: f64,
}

/// Neuron by neuron: a sigmoid's weights and bias, or an oscillator's period, phase and amplitude.
fn genes<'a>(brain: &'a mut Network, settings: &Settings) -> Vec<Gene<'a>> {
    let (ranges, steps) = (&settings.brain, &settings.direct);
    let periods = ranges.period_range.map(|period| period.max(SHORTEST_PERIOD.into()));
    let gene = |value, range, step| Gene { value, range, step };
    let sources = brain.sources().max(1);
    let mut genes = Vec::new();
    for (neuron, weights) in brain.neurons.iter_mut().zip(brain.weights.chunks_mut(sources)) {
        match neuron {
            Neuron::Sigmoid { bias, .. } => {
                let weight = |value| gene(value, ranges.weight_range, steps.weight_step);
                genes.extend(weights.iter_mut().map(weight));
                genes.push(gene(bias, ranges.bias_range, steps.bias_step));
            }
            Neuron::Oscillator { period, phase, gain } => genes.extend([
                gene(period, periods, steps.period_step),
                gene(phase, ranges.phase_range, steps.phase_step),
                gene(gain, ranges.amplitude_range, steps.amplitude_step),
            ]),
            Neuron::Coupled { .. } => unreachable!("no part carries one"),
        }
    }
    genes
}

/// How far through its range each gene is, from 0 to 1.
pub(super) fn shares(design: &Design, settings: &Settings) -> Vec<f64> {
    let share = |Gene { value, range: [low, high], .. }| match high > low {
        true => ((f64::from(*value) - low) / (high - low)).clamp(0.0, 1.0),
        false => 0.0,
    };
    genes(&mut design.brain(), settings).into_iter().map(share).collect()
}

/// Puts each gene at its share of the way through its range.
pub(super) fn set_shares(
    design: &mut Design,
    shares: impl Iterator<Item = f64>,
    settings: &Settings,
) {
    let mut brain = design.brain();
    for (gene, share) in genes(&mut brain, settings).into_iter().zip(shares) {
        *gene.value = within(gene.range, share);
    }
    design.set_brain(brain);
}

/// Moves some genes by Gaussian steps, and clips those to their ranges.
pub(super) fn mutate(design: &mut Design, settings: &Settings, random: &mut Random) {
    let mut brain = design.brain();
    for Gene { value, range: [low, high], step } in genes(&mut brain, settings) {
        if random.chance(settings.direct.mutation) {
            *value = (f64::from(*value) + step * random.normal()).clamp(low, high) as f32;
        }
    }
    design.set_brain(brain);
}

/// Takes the genes beyond a random point from `mate`, and says whether there were any to take.
pub(super) fn cross(
    design: &mut Design,
    mate: &Design,
    settings: &Settings,
    random: &mut Random,
) -> bool {
    let (mut brain, mut mates_brain) = (design.brain(), mate.brain());
    let (own, others) = (genes(&mut brain, settings), genes(&mut mates_brain, settings));
    if own.len() != others.len() || own.len() < 2 {
        return false;
    }
    let point = 1 + random.index(own.len() - 1);
    own.into_iter().zip(others).skip(point).for_each(|(own, other)| *own.value = *other.value);
    design.set_brain(brain);
    true
}
