//! Under MuJoCo's laws too, a trial's bits depend on nothing but the trial.

use crate::{reference_designs, study};
use morphevo::engine::articulated::{
    DampedContacts, FrictionModel, Model, Physics, Probes, Route, Simulation, Start, Trial,
    simulate,
};
use morphevo::engine::glam::DVec2;
use morphevo::engine::lanes::InstructionSet;
use morphevo::walking::{Batch, Scenario, Status, Walker, Walking, terrain};
use morphevo::{Outcome, Study, locomotion};

const STEPS: u32 = 200;

/// Both kits, so that lanes differ in their brains and limits too.
fn models() -> Vec<Model> {
    let study = study(|_| ());
    let own = reference_designs()
        .into_iter()
        .step_by(6)
        .map(|(_, it)| study.assemble(it).model().clone());
    let others = (1..=5).map(|number| {
        let design = locomotion::Design::load(crate::support::fixture(&format!(
            "locomotion/robots/r00{number}.json"
        )));
        locomotion::Robot::new(design.unwrap(), &Default::default()).model().clone()
    });
    own.chain(others).collect()
}

#[test]
fn every_law_gives_the_same_bits_on_any_lanes_and_after_a_restore() {
    let (models, environment, revolve2) = (models(), terrain(7), study(|_| ()).course().physics);
    let route =
        Route { waypoints: vec![DVec2::new(0.4, 0.1), DVec2::ONE], tolerance: 0.1, steering: 2.0 };
    let trials = Vec::from_iter(models.iter().zip(0..).map(|(model, number)| Trial {
        start: Start { x: 0.03 * f64::from(number), azimuth: number.into(), ..Start::default() },
        probes: Probes { work: true, upright_within: Some(0.5), ..Probes::default() },
        route: (number % 2 == 0).then_some(&route),
        ..Trial::new(model)
    }));
    let laws = [
        revolve2,
        Physics { friction_model: FrictionModel::Cone, ..revolve2 },
        Physics { position_servos: revolve2.position_servos, ..Physics::default() },
        Physics { damped_contacts: Some(DampedContacts::default()), ..Physics::default() },
    ];
    for physics in laws {
        let alone = |trial: &Trial| {
            let mut simulation = Simulation::new(trial, &environment, &physics);
            (0..STEPS / 2 + 3).for_each(|_| simulation.step().unwrap());
            let mut restored = Simulation::restore(&simulation.save().unwrap()).unwrap();
            (restored.steps()..STEPS).for_each(|_| restored.step().unwrap());
            restored.moment()
        };
        let expected = Vec::from_iter(trials.iter().map(alone));
        for set in InstructionSet::available() {
            let endings = simulate(&trials, &environment, &physics, STEPS, set);
            let moments = endings.into_iter().map(|ending| ending.unwrap().last);
            assert!(moments.eq(expected.iter().cloned()), "{set}: {physics:?}");
        }
    }
}

#[test]
fn a_batch_that_is_given_the_brains_outputs_ends_as_evaluate_does_despite_other_resets() {
    let study = study(|it| (it.trial_seconds, it.task) = (1.0, Scenario::Waypoints));
    let designs = Vec::from_iter(reference_designs().into_iter().take(3).map(|(_, design)| design));
    let (course, robot) = (study.course(), study.assemble(designs[1].clone()));
    let mut brain =
        Simulation::new(&Trial::new(robot.model()), &course.environment, &course.physics);
    let mut batch = Batch::new(&study, &designs);
    for tick in 0.. {
        (0..course.physics.control_period).for_each(|_| brain.step().unwrap());
        let motors = robot.model().bodies.iter().filter_map(|body| body.joint?.motor);
        let mut actions = Vec::from_iter((0..3).map(|robot| vec![0.7; batch.motors(robot)]));
        actions[1] = motors.map(|motor| brain.outputs()[motor.neuron]).collect();
        batch.step(&actions).unwrap();
        if tick % 7 == 3 {
            batch.reset(&[(0, morphevo::Trial::fresh(tick))]);
        }
        if batch.status(1) != Status::Running {
            break;
        }
    }
    assert_eq!(batch.outcome(1).unwrap(), study.evaluate(&designs)[1]);
}

#[test]
fn the_named_robots_give_the_golden_hash() {
    let workload = morphevo::revolve2::Revolve2::workloads().remove(0);
    let experiment = morphevo::Catalog::builtin().load("revolve2").unwrap().experiment().unwrap();
    let trials = Vec::from_iter((0..workload.trials).map(morphevo::Trial::fresh));
    let outcomes = experiment.evaluate(&workload.robots, &trials).unwrap();
    let hash = Outcome::fingerprint(outcomes.iter().flatten());
    assert_eq!(Some(hash), workload.golden_hash, "{hash:#x}");
}
