//! A batch that is fed its robots' own brains' commands gives the bits of `evaluate`, whatever the
//! threads and whenever other robots are reset.

use crate::trials::value;
use crate::{BUGGY, evolved, parse, study};
use morphevo::engine::articulated::{self, Simulation};
use morphevo::engine::lanes::InstructionSet;
use morphevo::locomotion::{Batch, Design, Locomotion, Robot, Status};
use morphevo::study::{Outcome, Trial};

fn designs() -> Vec<Design> {
    let evolved = (1..=18).map(|number| evolved(&format!("r{:03}", 5 * number)));
    evolved.chain([Design::bare_core(), parse(BUGGY).unwrap()]).collect()
}

/// What a robot's brain senses and outputs at one tick.
struct Tick {
    sensors: Vec<f32>,
    outputs: Vec<f32>,
}

fn own_ticks(simulation: &mut Simulation, robot: &Robot, steps: u32) -> Vec<Tick> {
    let motors = || robot.model().bodies.iter().filter_map(|body| body.joint?.motor);
    let mut tick = |step: u32| {
        simulation.step().unwrap();
        let outputs = motors().map(|motor| simulation.outputs()[motor.neuron]).collect();
        step.is_multiple_of(8).then(|| Tick { sensors: simulation.inputs().to_vec(), outputs })
    };
    (0..steps).filter_map(&mut tick).collect()
}

fn hash(outcome: &Outcome) -> u64 {
    Outcome::fingerprint([outcome])
}

#[test]
fn own_commands_give_the_bits_of_evaluate_though_robots_are_reset_out_of_step() {
    let study = study(|it| {
        (it.trial_seconds, it.cost, it.environment) = (1.5, true, 7);
        (it.starts, it.limits.burn_out) = (value("[[0.5, 0, 0]]"), true);
    });
    let (designs, start) = (designs(), articulated::Start { x: 0.5, ..Default::default() });
    let expected = study.evaluate(&designs);
    let ticks_of = |robot: &Robot| {
        let trial = articulated::Trial { start, ..articulated::Trial::new(robot.model()) };
        own_ticks(&mut Simulation::new(&trial, study.environment(), study.physics()), robot, 300)
    };
    let ticks: Vec<Vec<Tick>> =
        designs.iter().map(|design| ticks_of(&study.assemble(design.clone()))).collect();

    for threads in [1, 3] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut batch = pool.install(|| Batch::new(&study, &designs));
        let (mut ages, mut statuses) = (vec![0; designs.len()], Vec::new());
        for round in 0..100 {
            let tick = |robot: usize| &ticks[robot][ages[robot]];
            for robot in 0..designs.len() {
                assert_eq!(batch.observe(robot).sensors, tick(robot).sensors, "{robot} {round}");
            }
            let actions: Vec<_> = (0..designs.len()).map(|robot| &tick(robot).outputs).collect();
            pool.install(|| batch.step(&actions)).unwrap();
            let mut resets = Vec::new();
            for (robot, age) in ages.iter_mut().enumerate() {
                *age += 1;
                if let Some(outcome) = batch.outcome(robot) {
                    assert_eq!(hash(&outcome), hash(&expected[robot]), "{robot} {round}");
                    assert_eq!(batch.score(robot), outcome.score);
                    statuses.push(batch.status(robot));
                }
                if batch.status(robot) != Status::Running || round == robot {
                    resets.push((robot, Trial::fresh(0)));
                    *age = 0;
                }
            }
            pool.install(|| batch.reset(&resets));
        }
        assert!(statuses.len() >= 2 * designs.len());
        assert!(statuses.contains(&Status::Finished) && statuses.contains(&Status::Stopped));
    }
}

#[test]
fn noise_follows_each_trial_through_the_resets_of_its_lane_mates_at_every_width() {
    let study = study(|it| (it.physics.sensor_noise, it.physics.motor_noise) = (0.1, 0.1));
    let robots = ["r015", "r050", "r036"].map(|name| study.assemble(evolved(name)));
    let trials = [0, 1, 2].map(|index: usize| articulated::Trial {
        noise_seed: 7 + index as u64,
        ..articulated::Trial::new(robots[index].model())
    });
    let (environment, physics) = (study.environment(), study.physics());
    let ticks = [0, 1, 2].map(|index| {
        own_ticks(&mut Simulation::new(&trials[index], environment, physics), &robots[index], 80)
    });
    for set in InstructionSet::available() {
        let mut batch = articulated::Batch::new(&trials, environment, physics, 80, set);
        for (first, last) in ticks[0].iter().zip(&ticks[2]) {
            batch.reset(&[(1, trials[1])]);
            batch.step(&[&first.outputs, &ticks[1][0].outputs, &last.outputs]);
        }
        let expected = articulated::simulate(&trials, environment, physics, 80, set);
        let endings = [0, 1, 2].map(|robot| batch.ending(robot));
        assert!(endings == [Some(&expected[0]), None, Some(&expected[2])], "{set}");
    }
}

fn rest(batch: &Batch) -> Vec<Vec<f32>> {
    (0..batch.robots()).map(|robot| vec![0.5; batch.motors(robot)]).collect()
}

fn pair(study: &Locomotion) -> Batch {
    Batch::new(study, &[parse(BUGGY).unwrap(), Design::seed()])
}

#[test]
fn actions_drive_the_motors_and_faulty_ones_move_nothing() {
    let mut batch = pair(&study(|_| {}));
    let before = batch.observe(0).clone();
    let mut refusal = |actions: &[&[f32]]| batch.step(actions).unwrap_err().to_string();
    assert_eq!(refusal(&[&[0.5; 2]]), "2 robots got 1 lists of actions");
    assert_eq!(refusal(&[&[0.5; 2], &[0.5; 4]]), "robot 1 has 5 motors, and got 4 actions");
    assert_eq!(refusal(&[&[0.5, f32::NAN], &[0.5; 5]]), "action 1 of robot 0 is NaN");
    assert_eq!(*batch.observe(0), before);

    (0..25).for_each(|_| batch.step(&[&[7.0, 0.0][..], &[0.75; 5]]).unwrap());
    assert!((batch.position(0).x - std::f64::consts::TAU * 0.04).abs() < 0.02);
    assert!((batch.observe(1).joint_angles[0].to_degrees() - 22.5).abs() < 1.0);
}

#[test]
fn a_robot_that_does_not_fit_waits_for_a_start_at_which_it_does() {
    let mut batch = pair(&study(|it| {
        it.obstacles = value("[[0.1, 0, 0.02, 2, 0.3, 0]]");
        it.starts = value("[[0, 0, 0], [-1, 0, 0]]");
    }));
    let stuck = batch.observe(1).clone();
    batch.step(&rest(&batch)).unwrap();
    assert_eq!([batch.status(0), batch.status(1)], [Status::Running, Status::DoesNotFit]);
    assert!(*batch.observe(1) == stuck && batch.outcome(1).unwrap().failed());
    batch.reset(&[(1, Trial::fresh(1))]);
    assert!(batch.status(1) == Status::Running && (batch.position(1).x + 1.0).abs() < 1e-3);
    batch.reset(&[(1, Trial::fresh(0))]);
    assert_eq!(batch.status(1), Status::DoesNotFit);
}

#[test]
fn a_robot_that_diverges_keeps_finite_numbers_and_can_be_reset() {
    let mut batch = pair(&study(|it| {
        (it.physics.contact_recovery, it.physics.contact_compliance) = (4.0, 0.00001);
    }));
    let first = batch.observe(1).clone();
    while batch.status(1) == Status::Running {
        batch.step(&rest(&batch)).unwrap();
    }
    assert_eq!(batch.status(1), Status::Diverged);
    assert!(batch.score(1).is_finite() && batch.outcome(1).unwrap().failed());
    assert!(batch.observe(1).sensors.iter().all(|input| input.is_finite()));
    batch.reset(&[(1, Trial::fresh(0))]);
    assert!(batch.status(1) == Status::Running && *batch.observe(1) == first);
}
