//! What is measured of a trial, and which of a robot's trials counts.

use super::complexity::Complexity;
use super::robot::{PartKind, Robot};
use super::settings::{Scenario, Settings};
use crate::study::{Measure, Outcome};
use glam::DVec2;
use morphevo_engine::articulated::{Ending, Moment, Probes, Start};

/// In the order of [`Outcome::measures`]. Those of the
/// motion are taken when the robot is scored, unless their names begin with `full`.
pub(super) const MEASURES: [Measure; 25] = [
    Measure::new("full_distance", "m", "The distance after the whole trial, whatever the cost"),
    Measure::new("end_x", "m", "The nearest part's offset from the start along x"),
    Measure::new("end_y", "m", "The nearest part's offset from the start along y"),
    Measure::new("morphological", "", "The body's complexity, from 0 to 1"),
    Measure::new("neural", "", "The brain's complexity, from 0 to 1"),
    Measure::new("integration", "", "The brain's components over the connections between them"),
    Measure::new("specialisation", "", "The density of cycles within the brain's components"),
    Measure::new("parts", "", "The number of parts, the core included"),
    Measure::new("motors", "", "The number of motors"),
    Measure::new("at_motor_cap", "", "1 for a robot with `body.max_motors` motors, and else 0"),
    Measure::new("work", "J", "The work that the motors have done; braking counts as none"),
    Measure::new("path_length", "m", "The length of the centre of mass's path, seen from above"),
    Measure::new(
        "final_heading",
        "degrees",
        "Where the core faces, anticlockwise from x, in -180..180",
    ),
    Measure::new(
        "total_turn",
        "degrees",
        "The core's net turn, anticlockwise, with whole turns counted",
    ),
    Measure::new("mass", "kg", "The robot's mass"),
    Measure::new("reach", "m", "The distance from the core to the farthest piece, as assembled"),
    Measure::new(
        "limbs",
        "",
        "The parts that end a limb, over the most that a body of its size can have",
    ),
    Measure::new("limb_length", "", "The parts with one child, over the most that it can have"),
    Measure::new(
        "branching",
        "",
        "The cores and bricks with every slot filled, over the most that it can have",
    ),
    Measure::new("coverage", "", "The parts over the cells of their bounding box, on a grid"),
    Measure::new("proportion", "", "That box's shorter side over its longer"),
    Measure::new(
        "symmetry",
        "",
        "The share of the parts off a plane through the core that have a mirror image",
    ),
    Measure::new(
        "scored_after",
        "s",
        "The time at which it is scored, which the cost or a burn-out brings on",
    ),
    Measure::new("full_score", "", "The task's score after the whole trial, whatever the cost"),
    Measure::new(
        "light_distance",
        "m",
        "The core's horizontal distance to the first light; 0 with no light",
    ),
];

fn index_of(name: &str) -> usize {
    MEASURES.iter().position(|measure| measure.name == name).expect("it is one of the measures")
}

impl Scenario {
    /// What its score is, with its unit.
    pub(super) const fn score_label(self) -> &'static str {
        match self {
            Self::Racing => "Distance (m)",
            Self::Chasing => "Minus the mean distance to the light (m)",
        }
    }
}

/// Where a robot was when it was scored, from its start.
fn end_position(outcome: &Outcome) -> [f64; 2] {
    ["end_x", "end_y"].map(|name| outcome.measures[index_of(name)])
}

/// The worst of some trials, whatever their order. None is worse than one that failed. A measure
/// of the whole trial is the least of any.
pub(super) fn worst(trials: &[Outcome]) -> Outcome {
    if let Some(failed) = trials.iter().find(|trial| trial.failed()) {
        return failed.clone();
    }
    let rank = |trial: &Outcome| (trial.score, end_position(trial));
    let is_worse = |a: &Outcome, b: &Outcome| (rank(a), &a.measures) < (rank(b), &b.measures);
    let worst = trials.iter().reduce(|a, b| if is_worse(b, a) { b } else { a });
    let mut worst = worst.expect("there is at least one start").clone();
    for index in ["full_distance", "full_score"].map(index_of) {
        let values = trials.iter().map(|trial| trial.measures[index]);
        worst.measures[index] = values.fold(f64::INFINITY, f64::min);
    }
    worst
}

/// The share of its trial after which a robot that pays the cost is scored.
pub(super) fn paid_share(settings: &Settings, complexity: &Complexity) -> f64 {
    1.0 - settings.cost_strength * complexity.overall
}

/// What the solver must measure on the way, given the x and y of the first light.
pub(super) fn probes(task: Scenario, light: Option<DVec2>) -> Probes {
    let distance_to = light.filter(|_| task == Scenario::Chasing);
    Probes { distance_to, work: true, path_length: true, turn: true }
}

/// All that it takes to score one robot's trial, besides its motion.
pub(super) struct Scoring<'a> {
    pub settings: &'a Settings,
    pub robot: &'a Robot,
    pub complexity: Complexity,
    pub start: Start,
    pub light: Option<DVec2>,
    /// In seconds.
    pub time_step: f64,
}

impl Scoring<'_> {
    /// The score that the robot would get at some moment.
    pub fn score(&self, moment: &Moment) -> f64 {
        match self.settings.task {
            Scenario::Racing => self.offset(moment).length(),
            Scenario::Chasing => -moment.readings.mean_distance,
        }
    }

    /// A trial that failed has no ending, and so no score and no measure of its motion.
    pub fn outcome(&self, ending: Option<&Ending>) -> Outcome {
        let marked = |of: &dyn Fn(&Moment) -> f64| ending.map_or(f64::NAN, |it| of(&it.marked));
        let last = |of: &dyn Fn(&Moment) -> f64| ending.map_or(f64::NAN, |it| of(&it.last));
        let (body, shape) = (self.robot.design().body(), self.robot.shape());
        let (motors, complexity) = (body.count(PartKind::has_motor), self.complexity);
        let end = ending.map_or(DVec2::NAN, |ending| self.offset(&ending.marked));
        let measures: [f64; MEASURES.len()] = [
            last(&|moment| self.offset(moment).length()),
            end.x,
            end.y,
            complexity.morphological,
            complexity.neural,
            complexity.integration,
            complexity.specialisation,
            body.parts().len() as f64,
            motors as f64,
            f64::from(motors >= self.settings.body.max_motors),
            marked(&|moment| moment.readings.work),
            marked(&|moment| moment.readings.path_length),
            marked(&heading),
            marked(&|moment| moment.readings.turn.to_degrees()),
            self.robot.mass(),
            self.robot.reach(),
            shape.limbs,
            shape.limb_length,
            shape.branching,
            shape.coverage,
            shape.proportion,
            shape.symmetry,
            marked(&|moment| f64::from(moment.steps) * self.time_step),
            last(&|moment| self.score(moment)),
            marked(&|moment| self.light_distance(moment)),
        ];
        let score = marked(&|moment| self.score(moment));
        Outcome { score, complexity: complexity.overall, measures: measures.into() }
    }

    fn offset(&self, moment: &Moment) -> DVec2 {
        self.robot.nearest_part(&moment.poses, self.start.x, self.start.y)
    }

    fn light_distance(&self, moment: &Moment) -> f64 {
        self.light.map_or(0.0, |light| light.distance(moment.poses[0].translation.truncate()))
    }
}

/// Of the core's x axis, in degrees. Adding 0 clears the sign of a zero, which lane-mates can flip.
fn heading(moment: &Moment) -> f64 {
    let ahead = moment.poses[0].rotation * glam::DVec3::X + 0.0;
    libm::atan2(ahead.y, ahead.x).to_degrees()
}
