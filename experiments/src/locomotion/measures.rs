//! The measures that only robots of RoboGen's parts have.

use super::{Complexity, Robot, Settings};
use crate::study::Measure;
use crate::walking::Appraisal;

pub(super) const OWN: [Measure; 7] = [
    Measure::new("morphological", "", "The body's complexity, from 0 to 1"),
    Measure::new("neural", "", "The brain's complexity, from 0 to 1"),
    Measure::new("integration", "", "The brain's components over the connections between them"),
    Measure::new("specialisation", "", "The density of cycles within the brain's components"),
    Measure::new("parts", "", "The number of parts, the core included"),
    Measure::new("motors", "", "The number of motors"),
    Measure::new("at_motor_cap", "", "1 for a robot with `body.max_motors` motors, and else 0"),
];

pub(super) fn appraise(robot: &Robot, settings: &Settings) -> Appraisal {
    let complexity = Complexity::of(robot.design(), &settings.complexity);
    let motors = robot.model().motors();
    let measures: [f64; OWN.len()] = [
        complexity.morphological,
        complexity.neural,
        complexity.integration,
        complexity.specialisation,
        robot.design().body().parts().len() as f64,
        motors as f64,
        f64::from(motors >= settings.body.max_motors),
    ];
    Appraisal { complexity: complexity.overall, measures: measures.into() }
}
