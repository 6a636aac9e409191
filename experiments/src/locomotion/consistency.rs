//! The checks of settings against each other.

use super::genome;
use super::robot::Robot;
use super::settings::{BrainEncoding, Settings};
use crate::settings::Invalid;
use crate::walking::Course;
use morphevo_engine::neural::recurrent::Neuron;
use std::path::Path;

fn require(holds: bool, keys: &[&'static str], message: impl Into<String>) -> Result<(), Invalid> {
    if holds { Ok(()) } else { Err(Invalid::new(keys, message)) }
}

pub(super) fn check(settings: &Settings) -> Result<(), Invalid> {
    check_ranges(settings)?;
    check_body(settings)?;
    check_brain(settings)
}

/// What is odd but usable in the settings.
pub(super) fn warnings(settings: &Settings, course: &Course) -> Vec<String> {
    let (seed, name) = (settings.body.seed_robot.design(), Path::new("body.seed_robot"));
    let warnings = [
        seed.stall_warning(name).filter(|_| settings.direct.keep_seed_brain),
        seed.intersection_warning(name),
        course.misfit_warning(&Robot::new(seed.clone(), &settings.motors), name),
        oscillator_warning(settings),
    ];
    warnings.into_iter().flatten().chain(course.warnings()).collect()
}

/// Neurons keep their types, so an oscillator must come from the seed robot or with a new neuron.
fn oscillator_warning(settings: &Settings) -> Option<String> {
    let (body, brain) = (&settings.body, &settings.brain);
    if body.seed_robot.design().neurons().any(|it| matches!(it, Neuron::Oscillator { .. })) {
        return None;
    }
    let gains_parts = body.evolves && (body.founder_parts[1] > 0 || body.insert_part > 0.0);
    let gains_motors =
        gains_parts && body.max_motors > 0 && body.part_types.iter().any(|kind| kind.has_motor());
    let gains_hidden_neurons = brain.add_hidden_neuron > 0.0 && brain.max_hidden_neurons > 0;
    let (cause, remedy) = if !gains_motors && !gains_hidden_neurons {
        ("robots gain no neurons", "`brain.add_hidden_neuron` and `brain.oscillator_probability`")
    } else if brain.oscillator_probability == 0.0 {
        ("new neurons are all sigmoids", "`brain.oscillator_probability`")
    } else {
        return None;
    };
    Some(format!(
        "no oscillator can ever appear, since the seed robot has none and {cause}, so any rhythm \
         must come from feedback; to allow one, give the seed robot one, or set {remedy} above 0"
    ))
}

fn check_ranges(settings: &Settings) -> Result<(), Invalid> {
    let brain = &settings.brain;
    let ranges = [
        ("body.founder_parts", settings.body.founder_parts.map(|count| count as f64)),
        ("brain.weight_range", brain.weight_range),
        ("brain.bias_range", brain.bias_range),
        ("brain.period_range", brain.period_range),
        ("brain.phase_range", brain.phase_range),
        ("brain.amplitude_range", brain.amplitude_range),
    ];
    for (key, [low, high]) in ranges {
        require(low <= high, &[key], format!("`{key}` must give its least value first"))?;
    }
    let ([low, high], key) = (settings.complexity.part_sum_range, "complexity.part_sum_range");
    require(low < high, &[key], format!("`{key}` must rise"))
}

fn check_body(settings: &Settings) -> Result<(), Invalid> {
    let body = &settings.body;
    if !body.evolves {
        return Ok(());
    }
    require(
        !body.part_types.is_empty() && !body.part_types.iter().any(|kind| kind.is_core()),
        &["body.part_types"],
        "`body.part_types` must list at least one type, and no core",
    )?;
    let seed = body.seed_robot.design().body();
    if let Some((key, count)) = genome::broken_limit(seed, settings) {
        let message = format!(
            "the seed robot is over the limit `{key}`; raise that to {count} or more, or set \
             `body.evolves = false`"
        );
        return Err(Invalid::new(&[key, "body.seed_robot"], message));
    }
    seed.intersection().map_or(Ok(()), |(first, second)| {
        let (first, second) = (&seed.parts()[first].name, &seed.parts()[second].name);
        let message = format!(
            "the seed robot's parts `{first}` and `{second}` intersect, so its children would not \
             be valid; move one, or set `body.evolves = false`"
        );
        Err(Invalid::new(&["body.seed_robot"], message))
    })
}

fn check_brain(settings: &Settings) -> Result<(), Invalid> {
    let (direct, is_direct) = (&settings.direct, settings.brain.encoding == BrainEncoding::Direct);
    require(
        is_direct || !direct.keep_seed_brain,
        &["direct.keep_seed_brain"],
        "a CPPN paints over the seed robot's brain; to keep it, set `brain.encoding = \"direct\"`",
    )?;
    let changes_shape = settings.body.evolves || settings.brain.add_hidden_neuron > 0.0;
    require(
        !is_direct || direct.crossover == 0.0 || !changes_shape,
        &["direct.crossover"],
        "only brains of one shape can be crossed; set `direct.crossover = 0`, or else \
         `body.evolves = false` and `brain.add_hidden_neuron = 0`",
    )?;
    settings.cppn.check_shares()
}
