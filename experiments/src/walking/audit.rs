//! The audit: whether a gait would survive a more exact simulation, or lives off this one.

use super::course::Course;
use super::walker::Entrant;
use crate::study::audit::{KEPT_WHEN_REFINED, REFINEMENT, Sample};
use crate::study::{Finding, Trial};
use morphevo_engine::articulated::{Geometry, Model, Physics, Simulation, Strain};
use rayon::prelude::*;

/// How many times each start is perturbed. With the plain trial, these fill whole packs.
const ROUNDS: u32 = 31;
/// The share of its score that a gait must keep under perturbed starts.
const KEPT_WHEN_PERTURBED: f64 = 0.5;
/// Sweeps in each phase of the solver, at which the order of its rows hardly matters any more.
const MANY_SWEEPS: u32 = 32;
/// A loss of score below this is of no interest, in m: about the length of one part.
const NEGLIGIBLE_LOSS: f64 = 0.05;
/// The share of motor steps that may be over 110% of the torque cap, in %.
const OVER_CAP_LIMIT: f64 = 2.0;
/// The energy that may appear from nowhere, as a share of the motors' work.
const ENERGY_LIMIT: f64 = 0.1;
/// A gain below this is of no interest, in J: enough to lift a typical robot by 2 cm.
const NEGLIGIBLE_ENERGY: f64 = 0.05;

pub(super) fn audit(course: &Course, robot: &Entrant) -> Vec<Finding> {
    let mut findings = audit_scores(course, robot);
    findings.extend(audit_strain(&strain(course, robot), robot.robot.model()));
    findings
}

fn audit_scores(course: &Course, robot: &Entrant) -> Vec<Finding> {
    let (coarse, fine) = (scores(course, robot), scores(&refine(course), robot));
    let (score, perturbed, refined) = (coarse[0], Sample::of(&coarse[1..]), Sample::of(&fine[1..]));
    let swept = scores(&with_many_sweeps(course), robot);
    let converged = Sample::of(&swept[1..]);
    let diverged = coarse.iter().chain(&fine).chain(&swept).filter(|score| score.is_nan()).count();
    let is_lucky =
        perturbed.falls_short_of(&Sample::exactly(score), KEPT_WHEN_PERTURBED, NEGLIGIBLE_LOSS);
    let needs_step = refined.falls_short_of(&perturbed, KEPT_WHEN_REFINED, NEGLIGIBLE_LOSS);
    let needs_few_sweeps = converged.falls_short_of(&perturbed, KEPT_WHEN_REFINED, NEGLIGIBLE_LOSS);
    vec![
        Finding::new("score_m", score, None),
        Finding::new(
            "perturbed_score_m",
            perturbed.mean,
            is_lucky.then_some("the score is luck: moving the start by 0.1 mm loses over half"),
        ),
        Finding::new("perturbed_deviation_m", perturbed.deviation, None),
        Finding::new(
            "fine_step_score_m",
            refined.mean,
            needs_step.then_some("the gait needs the coarse step: a finer one loses over a fifth"),
        ),
        Finding::new(
            "many_sweeps_score_m",
            converged.mean,
            needs_few_sweeps
                .then_some("the gait needs an unconverged solver: more sweeps lose over a fifth"),
        ),
        Finding::new(
            "diverged_trials",
            diverged as f64,
            (diverged > 0)
                .then_some("trials failed: the solver diverged, or the robot broke a limit"),
        ),
    ]
}

fn audit_strain(strain: &Strain, model: &Model) -> [Finding; 5] {
    let half_core = match model.bodies[0].shapes[0].geometry {
        Geometry::Box { half } => half.min_element(),
        Geometry::Cylinder { radius, half_length } => radius.min(half_length),
    };
    let penetration = strain.worst_penetration * 1000.0;
    let over_cap = 100.0 * strain.motor_steps_over_cap as f64 / strain.motor_steps.max(1) as f64;
    let gains_energy =
        strain.energy_gained > NEGLIGIBLE_ENERGY.max(ENERGY_LIMIT * strain.motor_work);
    [
        Finding::new(
            "worst_penetration_mm",
            penetration,
            (strain.worst_penetration > half_core)
                .then_some("a part sinks in by over half the core's height"),
        ),
        Finding::new(
            "torque_over_cap_percent",
            over_cap,
            (over_cap > OVER_CAP_LIMIT).then_some("motors are often stronger than their cap"),
        ),
        Finding::new("worst_torque_of_cap", strain.worst_torque, None),
        Finding::new("motor_work_j", strain.motor_work, None),
        Finding::new(
            "energy_gained_j",
            strain.energy_gained,
            gains_energy.then_some("the robot gains energy that its motors did not give"),
        ),
    ]
}

/// The worst score over the starts as they are, and then for each round of perturbed ones.
/// A round in which a trial diverged has NaN.
fn scores(course: &Course, robot: &Entrant) -> Vec<f64> {
    let trials = 0..(1 + ROUNDS) * course.starts();
    let jobs: Vec<_> = trials.map(|index| (robot.clone(), Trial::fresh(index))).collect();
    course
        .outcomes(&jobs)
        .chunks(course.starts() as usize)
        .map(|round| course.worst(round).score)
        .collect()
}

/// The same world in shorter steps.
///
/// With step h, a contact's recovery r and compliance c stand for a spring k and a damper d:
///
/// ```text
/// r = h k / (h k + d)        c = 1 / (h k + d)
/// ```
///
/// Both are kept, as are the servos' speed for each radian of error (gain / h) and the brain's
/// rate. Slip does not depend on the step. A recovery over 1 stands for no real damper, so the
/// finer world has none. Damped contacts and position servos are given in seconds, and stay as they are.
fn refine(course: &Course) -> Course {
    let (coarse, factor) = (course.physics, f64::from(REFINEMENT));
    let spring_term = coarse.contact_recovery / coarse.contact_compliance / factor;
    let damper = (1.0 - coarse.contact_recovery).max(0.0) / coarse.contact_compliance;
    let mut fine = course.clone();
    fine.steps *= REFINEMENT;
    fine.physics = Physics {
        time_step: coarse.time_step / factor,
        control_period: coarse.control_period * REFINEMENT,
        first_tick: if coarse.first_tick > 1 { coarse.first_tick * REFINEMENT } else { 1 },
        contact_recovery: spring_term / (spring_term + damper),
        contact_compliance: 1.0 / (spring_term + damper),
        servo_gain: coarse.servo_gain / factor,
        ..coarse
    };
    fine
}

/// The same world with its constraints solved more fully: at least twice the sweeps that it has.
fn with_many_sweeps(course: &Course) -> Course {
    let mut converged = course.clone();
    let physics = &mut converged.physics;
    let damped = physics.damped_contacts.as_mut().map(|contacts| &mut contacts.sweeps);
    for sweeps in
        [&mut physics.normal_sweeps, &mut physics.friction_sweeps].into_iter().chain(damped)
    {
        *sweeps = MANY_SWEEPS.max(2 * *sweeps);
    }
    converged
}

/// The strain over all starts: the worst of each extreme, the total of each count, and the work of
/// the trial that gained the most energy.
fn strain(course: &Course, robot: &Entrant) -> Strain {
    let run = |index: u32| {
        let trial = course.enter(robot, Trial::fresh(index)).trial;
        let mut simulation = Simulation::new(&trial, &course.environment, &course.physics);
        // A divergence is reported with the scores; here it only ends the trial.
        let _ = (0..course.steps).try_for_each(|_| simulation.step());
        simulation.strain()
    };
    let strains: Vec<Strain> = (0..course.starts()).into_par_iter().map(run).collect();
    let merge = |a: Strain, b: Strain| Strain {
        worst_penetration: a.worst_penetration.max(b.worst_penetration),
        motor_steps: a.motor_steps + b.motor_steps,
        motor_steps_over_cap: a.motor_steps_over_cap + b.motor_steps_over_cap,
        worst_torque: a.worst_torque.max(b.worst_torque),
        ..if (b.energy_gained, b.motor_work) > (a.energy_gained, a.motor_work) { b } else { a }
    };
    strains.into_iter().reduce(merge).unwrap_or_default()
}
