//! What is measured of a trial, and which of a robot's trials counts.

use super::Course;
use super::walker::Entrant;
use crate::study::{Measure, Outcome};
use glam::DVec2;
use morphevo_engine::articulated::{Ending, Moment, Start};

/// Measures of the motion are taken when the robot is scored, unless their names begin with `full`.
const FIRST: [Measure; 3] = [
    Measure::new("full_distance", "m", "The distance after the whole trial, whatever the cost"),
    Measure::new("end_x", "m", "The robot's offset from the start along x"),
    Measure::new("end_y", "m", "The robot's offset from the start along y"),
];

/// These come after a kit's own.
const LAST: [Measure; 16] = [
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
    Measure::new("proportion", "", "That box's shorter level side over its longer"),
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
    Measure::new("waypoints_reached", "", "The points that it has visited; 0 in other tasks"),
];

/// All measures, in the order of [`Outcome::measures`], for a kit that has some of its `own`.
pub(super) fn with(own: &[Measure]) -> Vec<Measure> {
    [&FIRST, own, &LAST].concat()
}

impl Course {
    /// The worst of some trials, whatever their order. None is worse than one that failed. A measure
    /// of the whole trial is the least of any.
    pub(super) fn worst(&self, trials: &[Outcome]) -> Outcome {
        if let Some(failed) = trials.iter().find(|trial| trial.failed()) {
            return failed.clone();
        }
        let index_of = |name: &str| {
            self.measures.iter().position(|it| it.name == name).expect("it is one of the measures")
        };
        let end = ["end_x", "end_y"].map(index_of);
        let rank = |trial: &Outcome| (trial.score, end.map(|index| trial.measures[index]));
        let is_worse = |a: &Outcome, b: &Outcome| (rank(a), &a.measures) < (rank(b), &b.measures);
        let worst = trials.iter().reduce(|a, b| if is_worse(b, a) { b } else { a });
        let mut worst = worst.expect("there is at least one start").clone();
        for index in ["full_distance", "full_score"].map(index_of) {
            let values = trials.iter().map(|trial| trial.measures[index]);
            worst.measures[index] = values.fold(f64::INFINITY, f64::min);
        }
        worst
    }
}

/// All that it takes to score one robot's trial, besides its motion.
pub(super) struct Scoring<'a> {
    pub course: &'a Course,
    pub entrant: Entrant<'a>,
    pub start: Start,
}

impl Scoring<'_> {
    /// The score that the robot would get at some moment.
    pub fn score(&self, moment: &Moment) -> f64 {
        let (rules, model) = (&self.course.rules, self.entrant.robot.model());
        if rules.limits.needs_motor && model.motors() == 0 {
            return 0.0;
        }
        rules.score(self.offset(moment), &moment.readings)
    }

    /// A trial that failed has no ending, and so no score and no measure of its motion.
    pub fn outcome(&self, ending: Option<&Ending>) -> Outcome {
        let marked = |of: &dyn Fn(&Moment) -> f64| ending.map_or(f64::NAN, |it| of(&it.marked));
        let last = |of: &dyn Fn(&Moment) -> f64| ending.map_or(f64::NAN, |it| of(&it.last));
        let Entrant { robot, appraisal } = &self.entrant;
        let (model, shape) = (robot.model(), robot.shape());
        let end = ending.map_or(DVec2::NAN, |ending| self.offset(&ending.marked));
        let before: [f64; FIRST.len()] =
            [last(&|moment| self.offset(moment).length()), end.x, end.y];
        let after: [f64; LAST.len()] = [
            marked(&|moment| moment.readings.work),
            marked(&|moment| moment.readings.path_length),
            marked(&heading),
            marked(&|moment| moment.readings.turn.to_degrees()),
            model.mass(),
            model.reach(),
            shape.limbs,
            shape.limb_length,
            shape.branching,
            shape.coverage,
            shape.proportion,
            shape.symmetry,
            marked(&|moment| f64::from(moment.steps) * self.course.physics.time_step),
            last(&|moment| self.score(moment)),
            marked(&|moment| self.light_distance(moment)),
            marked(&|moment| moment.readings.route.reached.into()),
        ];
        Outcome {
            score: marked(&|moment| self.score(moment)),
            complexity: appraisal.complexity,
            measures: [&before, &appraisal.measures[..], &after].concat(),
        }
    }

    fn offset(&self, moment: &Moment) -> DVec2 {
        self.entrant.robot.offset(&moment.poses, DVec2::new(self.start.x, self.start.y))
    }

    fn light_distance(&self, moment: &Moment) -> f64 {
        let core = moment.poses[0].translation.truncate();
        self.course.light().map_or(0.0, |light| light.distance(core))
    }
}

/// Of the core's x axis, in degrees. Adding 0 clears the sign of a zero, which lane-mates can flip.
fn heading(moment: &Moment) -> f64 {
    let ahead = moment.poses[0].rotation * glam::DVec3::X + 0.0;
    libm::atan2(ahead.y, ahead.x).to_degrees()
}
