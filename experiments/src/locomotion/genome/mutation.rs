//! How bodies of RoboGen's parts are founded and mutated, and the limits that make one valid.

use super::{SHORTEST_PERIOD, within};
use crate::locomotion::Settings;
use crate::locomotion::robot::{Body, JOINT_LIMIT, NEURON_LIMIT, PLAIN_NEURON, Part, PartKind};
use crate::walking::tree::{Bounds, Kit, Mutant};
use morphevo_engine::Random;
use morphevo_engine::neural::recurrent::Neuron;
use std::collections::HashSet;

/// New parts are named as RoboGen names them: this, and a number from 1000.
const NAME_PREFIX: &str = "myid";
const FIRST_NUMBER: u64 = 1000;

/// The first setting whose limit a body is over, and what the body would need it to be.
pub(in crate::locomotion) fn broken_limit(
    body: &Body,
    settings: &Settings,
) -> Option<(&'static str, usize)> {
    let (limits, parts) = (&settings.body, body.parts());
    let counts = [
        ("body.max_parts", parts.len(), limits.max_parts),
        ("body.max_motors", body.count(PartKind::has_motor), limits.max_motors),
        ("body.max_spinning_motors", body.count(PartKind::spins), limits.max_spinning_motors),
        ("body.max_sensors", body.count(|kind| kind.inputs() == 1), limits.max_sensors),
        ("body.max_inputs", parts.iter().map(|part| part.kind.inputs()).sum(), limits.max_inputs),
        ("brain.max_hidden_neurons", hidden_neurons(parts), settings.brain.max_hidden_neurons),
    ];
    counts.into_iter().find(|(_, count, limit)| count > limit).map(|(key, count, _)| (key, count))
}

fn hidden_neurons(parts: &[Part]) -> usize {
    parts.iter().map(Part::hidden_neurons).sum()
}

impl Body {
    /// Whether it is within the limits of `settings`, and no parts intersect.
    pub fn is_valid(&self, settings: &Settings) -> bool {
        broken_limit(self, settings).is_none()
            && self.count(PartKind::has_joint) <= JOINT_LIMIT
            && self.intersection().is_none()
    }
}

/// The seed with a random number of parts inserted.
pub(super) fn found(seed: &Body, settings: &Settings, random: &mut Random) -> Body {
    let taken = numbers_in_names(seed);
    let mut mutant = mutant(seed, &taken, settings, random);
    if settings.body.evolves {
        mutant.grow(settings.body.founder_parts);
    }
    Body::from_tree(mutant.parts)
}

/// A child's body: each operator in turn has its chance, and then a hidden neuron may be added.
/// Hidden neurons sit on the core, as in RoboGen.
pub(super) fn mutate(parent: &Body, settings: &Settings, random: &mut Random) -> Body {
    let (body, taken) = (&settings.body, numbers_in_names(parent));
    let mut mutant = mutant(parent, &taken, settings, random);
    if body.evolves {
        mutant.mutate(body.operator_chances());
    }
    let Mutant { mut parts, kit, random, .. } = mutant;
    let neurons: usize = parts.iter().map(|part| part.neurons.len()).sum();
    let has_room =
        hidden_neurons(&parts) < settings.brain.max_hidden_neurons && neurons < NEURON_LIMIT;
    if random.chance(settings.brain.add_hidden_neuron) && has_room {
        parts[0].neurons.push(kit.new_neuron(random));
    }
    Body::from_tree(parts)
}

fn numbers_in_names(body: &Body) -> HashSet<u64> {
    let number = |part: &Part| part.name.strip_prefix(NAME_PREFIX)?.parse().ok();
    body.parts().iter().filter_map(number).collect()
}

fn mutant<'a>(
    body: &Body,
    taken: &'a HashSet<u64>,
    settings: &'a Settings,
    random: &'a mut Random,
) -> Mutant<'a, Parts<'a>> {
    let bounds = Bounds { max_parts: settings.body.max_parts, attempts: settings.body.attempts };
    let kit = Parts { settings, taken, next_number: FIRST_NUMBER };
    Mutant { parts: body.parts().to_vec(), kit, bounds, random }
}

/// The source of one mutant's new parts.
#[derive(Clone)]
struct Parts<'a> {
    settings: &'a Settings,
    /// The numbers in the parent's names. None is given out again, even if its part is gone: a new
    /// part must not inherit an old one's weights.
    taken: &'a HashSet<u64>,
    next_number: u64,
}

impl Kit for Parts<'_> {
    type Part = Part;

    fn new_part(&mut self, random: &mut Random) -> Option<Part> {
        let kind = *random.choose(&self.settings.body.part_types)?;
        let mut part = Part::new(self.new_name(), kind);
        part.orientation = random.index(4) as u8;
        for (value, range) in part.parameters.iter_mut().zip(kind.parameters()) {
            *value = within([range.low.into(), range.high.into()], random.unit());
        }
        part.neurons.fill_with(|| self.new_neuron(random));
        Some(part)
    }

    fn modify(&self, part: &mut Part, random: &mut Random) {
        let ranges = part.kind.parameters().iter().zip(&mut part.parameters);
        let mut adjustable: Vec<_> = ranges.filter(|(range, _)| range.low < range.high).collect();
        let choice = random.index(adjustable.len() + 1);
        if let Some((range, value)) = adjustable.get_mut(choice) {
            let share = self.settings.body.parameter_step * random.normal();
            **value =
                (**value + share as f32 * (range.high - range.low)).clamp(range.low, range.high);
        } else {
            part.orientation = random.index(4) as u8;
        }
    }

    fn adopt(&mut self, copy: &mut Part) {
        copy.name = self.new_name();
    }

    fn valid(&self, parts: Vec<Part>) -> Option<Vec<Part>> {
        let body = Body::from_tree(parts);
        body.is_valid(self.settings).then(|| body.into_parts())
    }
}

impl Parts<'_> {
    fn new_name(&mut self) -> String {
        while self.taken.contains(&self.next_number) {
            self.next_number += 1;
        }
        self.next_number += 1;
        format!("{NAME_PREFIX}{}", self.next_number - 1)
    }

    fn new_neuron(&self, random: &mut Random) -> Neuron {
        let brain = &self.settings.brain;
        if !random.chance(brain.oscillator_probability) {
            return PLAIN_NEURON;
        }
        Neuron::Oscillator {
            period: within(brain.period_range, random.unit()).max(SHORTEST_PERIOD),
            phase: within(brain.phase_range, random.unit()),
            gain: within(brain.amplitude_range, random.unit()),
        }
    }
}
