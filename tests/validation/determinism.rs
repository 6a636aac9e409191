//! A trial's bits depend on nothing but the trial: not on threads, instruction set, lane-mates, or
//! being saved and restored on the way.

use crate::robots::*;
use crate::support::fixture;
use morphevo::engine::articulated::{
    Diverged, Ending, Environment, Light, Model, Physics, Probes, Simulation, Start, Trial,
    simulate,
};
use morphevo::engine::glam::DVec3;
use morphevo::engine::lanes::InstructionSet;
use morphevo::engine::snapshot::Snapshot;
use morphevo::engine::{Fingerprint, Random};
use morphevo::locomotion::{Design, Genome, Settings, terrain};

/// A change to this needs a new `articulated::MODEL_VERSION`.
const GOLDEN_HASH: u64 = 0x7e1d_6a25_ec3e_609e;
const STEPS: u32 = 300;

/// Evolved robots and random ones of every part, astride kerbs and ramps, with lamps and noise.
struct Scene {
    models: Vec<Model>,
    environment: Environment,
    physics: Physics,
}

impl Scene {
    fn new() -> Self {
        let mut models: Vec<Model> = reference_models().into_iter().step_by(4).collect();
        models.extend(random_models(16, &ALL_PARTS));
        let mut environment = terrain(7);
        environment.obstacles.extend(terrain(10).obstacles);
        environment.lights.push(Light { position: DVec3::new(0.3, 0.2, 0.1), intensity: 1.0 });
        Self {
            models,
            environment,
            physics: Physics { sensor_noise: 0.05, motor_noise: 0.05, ..Physics::default() },
        }
    }

    fn trials(&self) -> Vec<Trial<'_>> {
        let mut trials = Vec::new();
        for (number, model) in (0u32..).zip(&self.models) {
            let start = Start {
                x: 0.03 * f64::from(number),
                y: 0.4,
                azimuth: number.into(),
                ..Start::default()
            };
            trials.push(Trial {
                start,
                mark: 7 * number,
                clock: 0.1 * f64::from(number),
                noise_seed: number.into(),
                probes: Probes {
                    distance_to: Some(self.environment.lights[0].position.truncate()),
                    work: number % 2 == 0,
                    path_length: number % 3 == 0,
                    turn: number % 5 != 0,
                    ..Probes::default()
                },
                ..Trial::new(model)
            });
        }
        trials
    }

    fn run(&self, trials: &[Trial], set: InstructionSet) -> Vec<Result<Ending, Diverged>> {
        simulate(trials, &self.environment, &self.physics, STEPS, set)
    }
}

fn hash(endings: &[Result<Ending, Diverged>]) -> u64 {
    let mut hash = Fingerprint::default();
    for moment in endings.iter().flatten().flat_map(|ending| [&ending.marked, &ending.last]) {
        let numbers = moment.poses.iter().flat_map(|pose| {
            pose.translation.to_array().into_iter().chain(pose.rotation.to_array())
        });
        numbers.chain([moment.readings.mean_distance]).for_each(|number| hash.add_number(number));
    }
    hash.value()
}

#[test]
fn every_instruction_set_and_thread_count_gives_the_golden_hash() {
    let scene = Scene::new();
    for set in InstructionSet::available() {
        for threads in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let hash = hash(&pool.install(|| scene.run(&scene.trials(), set)));
            println!("{set}, {threads} threads: {hash:#018x}");
            assert_eq!(hash, GOLDEN_HASH, "{set}, {threads} threads");
        }
    }
}

#[test]
fn a_robot_ends_the_same_alone_and_in_any_batch() {
    let scene = Scene::new();
    let (trials, set) = (scene.trials(), InstructionSet::default());
    let alone: Vec<_> = trials.iter().map(|&trial| scene.run(&[trial], set).remove(0)).collect();
    for seed in 0..12 {
        let mut random = Random::stream(seed, "batch", 0, 0);
        let chosen: Vec<usize> = (0..2 + seed).map(|_| random.index(trials.len())).collect();
        let batch: Vec<Trial> = chosen.iter().map(|&index| trials[index]).collect();
        for (&index, ending) in chosen.iter().zip(scene.run(&batch, set)) {
            assert!(ending == alone[index], "robot {index} among {chosen:?}");
        }
    }
}

/// Only large robots pass over groups of bodies, leave free hinges without rows, and have more
/// hinges than a word has bits. What they pass over depends on their lane-mates.
#[test]
fn large_robots_stay_on_the_floor_and_end_the_same_alone_and_together() {
    let mut settings = Settings::default();
    settings.body.seed_robot = Design::bare_core().into();
    (settings.body.founder_parts, settings.body.max_parts) = ([120, 200], 201);
    settings.brain.oscillator_probability = 1.0;
    let draw = |number: usize| {
        let mut random = Random::stream(1, "large robots", 0, number as u64);
        model(Genome::founder(&settings, number, &mut random).design(&settings))
    };
    let models: Vec<Model> = (0..4).map(draw).collect();
    assert!(models.iter().all(|model| model.bodies.len() > 64));
    let trials: Vec<Trial> = models.iter().map(Trial::new).collect();
    let run = |set| simulate(&trials, &terrain(1), &Physics::default(), STEPS, set);
    let together = run(InstructionSet::default());
    assert!(together == run(InstructionSet::SCALAR));
    for (model, ending) in models.iter().zip(together) {
        for (body, pose) in model.bodies.iter().zip(ending.unwrap().last.poses) {
            assert!(pose.transform(body.centre).z > 0.0);
        }
    }
}

/// Restoring forgets which collision tests could wait, so this also shows that none was skipped wrongly.
#[test]
fn a_world_saved_in_mid_trial_goes_on_identically() {
    let scene = Scene::new();
    for (trial, ending) in
        scene.trials().iter().zip(scene.run(&scene.trials(), InstructionSet::default()))
    {
        let mut simulation = Simulation::new(trial, &scene.environment, &scene.physics);
        for step in 0..STEPS {
            if step % 7 == 0 {
                let bytes = simulation.save().unwrap().to_bytes();
                simulation = Simulation::restore(&Snapshot::read(&bytes[..]).unwrap()).unwrap();
            }
            simulation.step().unwrap();
        }
        assert!(simulation.moment() == ending.unwrap().last);
    }
}

/// The file holds reference robot 36 after 1,000 steps in environment 4. It must never be replaced.
#[test]
fn a_stored_world_still_opens_and_steps_on() {
    let file = std::fs::File::open(fixture("worlds/articulated-format-1.snap")).unwrap();
    let mut simulation = Simulation::restore(&Snapshot::read(file).unwrap()).unwrap();
    assert_eq!(simulation.steps(), 1000);
    let stored = position(&simulation);
    assert!(stored.distance(DVec3::new(0.2646, 0.5879, 0.0360)) < 1e-3, "{stored}");
    advance(&mut simulation, 1000);
    assert!(position(&simulation).distance(stored) > 0.1);
}
