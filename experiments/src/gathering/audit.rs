//! The audit: whether a team would do as well in a more exact simulation, or lives off this one.

use super::Gathering;
use crate::study::audit::{KEPT_WHEN_REFINED, REFINEMENT, Sample};
use crate::study::{Finding, Trial};
use morphevo_engine::lanes::InstructionSet;
use morphevo_engine::planar::{self, Arena, Controller, Ending, Gripping, State, World};
use rayon::prelude::*;
use std::ops::Range;

/// How many fresh layouts are scored.
const LAYOUTS: u32 = 32;
/// The finer step is most of an audit's time, so a steady team takes fewer layouts at it, and at
/// least this many. Only all of them can flag a team.
const FEWEST_FINE_LAYOUTS: u32 = 8;
/// How many of them are watched step by step, which costs several times as much.
const WATCHED_LAYOUTS: u32 = 4;
/// A loss below this share of the full score is of no interest: about one small block.
const NEGLIGIBLE_LOSS: f64 = 0.04;
/// How deep bodies may sink into each other, in robots' radii.
const PENETRATION_LIMIT: f64 = 0.5;
/// The share of its top speed above which a robot is too fast. Only a shove can make it so.
const TOO_FAST: f64 = 1.1;

pub(super) fn audit(study: &Gathering, controller: &Controller) -> Vec<Finding> {
    let coarse = Sample::of(&scores(study, controller, 1, 0..LAYOUTS));
    let first = coarse.trials_needed().clamp(FEWEST_FINE_LAYOUTS, LAYOUTS);
    let mut fine_scores = scores(study, controller, REFINEMENT, 0..first);
    if !Sample::of(&fine_scores).clearly_keeps(&coarse, KEPT_WHEN_REFINED) {
        fine_scores.extend(scores(study, controller, REFINEMENT, first..LAYOUTS));
    }
    let fine = Sample::of(&fine_scores);
    let negligible = NEGLIGIBLE_LOSS * study.full_score();
    let needs_step = fine.falls_short_of(&coarse, KEPT_WHEN_REFINED, negligible);

    let worlds = (0..WATCHED_LAYOUTS).into_par_iter().map(Trial::fresh);
    let worlds = worlds.filter_map(|trial| study.world(controller, trial).ok());
    let strain = worlds.map(Strain::of).reduce(Strain::default, Strain::merge);
    let sinks = strain.penetration > PENETRATION_LIMIT * f64::from(study.arena.chassis.radius);
    let over_speed = 100.0 * strain.fast_steps as f64 / strain.robot_steps.max(1) as f64;
    vec![
        Finding::new("score", coarse.mean, None),
        Finding::new("deviation", coarse.deviation, None),
        Finding::new(
            "fine_step_score",
            fine.mean,
            needs_step.then_some("the team needs the coarse step: a finer one loses over a fifth"),
        ),
        Finding::new("fine_step_layouts", fine_scores.len() as f64, None),
        Finding::new(
            "worst_penetration_mm",
            strain.penetration * 1000.0,
            sinks.then_some("a body sinks in by over half a robot's radius"),
        ),
        Finding::new("over_speed_percent", over_speed, None),
    ]
}

/// The scores on fresh layouts, with each step cut into `factor` steps.
fn scores(
    study: &Gathering,
    controller: &Controller,
    factor: u32,
    layouts: Range<u32>,
) -> Vec<f64> {
    let trial = |index| planar::Trial { controller, layout: study.layout(Trial::fresh(index)) };
    let trials: Vec<planar::Trial> = layouts.map(trial).collect();
    let score = |end: Ending| study.score(Ending { steps: end.steps.div_ceil(factor), ..end });
    let endings =
        planar::simulate(&refine(&study.arena, factor), &trials, InstructionSet::default());
    endings.into_iter().flatten().map(score).collect()
}

/// The same world in shorter steps. Robots sense and decide in each, so they react sooner too.
fn refine(arena: &Arena, factor: u32) -> Arena {
    let wait_as_long = |gripping: Gripping| Gripping {
        patience: gripping.patience.map(|steps| steps * factor),
        ..gripping
    };
    Arena {
        time_step: arena.time_step / factor as f32,
        steps: arena.steps * factor,
        gripping: arena.gripping.map(wait_as_long),
        ..arena.clone()
    }
}

/// How hard trials pressed the solver.
#[derive(Default)]
struct Strain {
    /// The deepest overlap, in m.
    penetration: f64,
    robot_steps: u64,
    fast_steps: u64,
}

impl Strain {
    fn of(mut world: World) -> Self {
        let (mut strain, mut before) = (Self::default(), world.state());
        while world.ending().is_none() {
            world.advance(1);
            let after = world.state();
            strain = strain.merge(Self::of_step(world.arena(), &before, &after));
            before = after;
        }
        strain
    }

    fn of_step(arena: &Arena, before: &State, after: &State) -> Self {
        let moves = before.robots.iter().zip(&after.robots).map(|(from, to)| {
            let (from, to) = (from.placement, to.placement);
            libm::hypot((to.x - from.x).into(), (to.y - from.y).into())
        });
        let limit = TOO_FAST * f64::from(arena.stride());
        Self {
            penetration: after.deepest_overlap(arena),
            robot_steps: after.robots.len() as u64,
            fast_steps: moves.filter(|&length| length > limit).count() as u64,
        }
    }

    fn merge(self, other: Self) -> Self {
        Self {
            penetration: self.penetration.max(other.penetration),
            robot_steps: self.robot_steps + other.robot_steps,
            fast_steps: self.fast_steps + other.fast_steps,
        }
    }
}
