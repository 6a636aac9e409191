//! Teams that gather blocks. A peer plays the whole task, from morphevo's starts and with the same
//! sensors, networks and rules, but only its physics is timed.

mod box2d;
mod driver;
mod physics;
mod rapier2d;
mod scene;
mod task;

use crate::race::{Race, Setup, Timing, timed};
use driver::Driver;
use morphevo::gathering::settings::Environment;
use morphevo::gathering::{Gathering, Settings};
use morphevo::settings::Assignment;
use morphevo::study::{Experiment, Trial, Workload};
use morphevo::{Catalog, Encoding, Study};
use morphevo_engine::planar::{Arena, Controller, State};
use physics::Physics;
use scene::Scene;

/// The most trials of one controller that a peer runs. They differ only in their layouts.
const PEER_TRIALS: u32 = 20;
/// The steps between two comparisons of the peers' wheel commands with morphevo's.
const COMPARISON_INTERVAL: u32 = 100;
/// Rounding may put a body on the other side of a cone's edge, so a few commands may differ.
const LEAST_AGREEMENT: f64 = 0.999;

pub fn race(workload: &Workload, timing: &Timing) {
    let (robots, experiment) = (&workload.robots, experiment(workload));
    let trials: Vec<Trial> = (0..workload.trials).map(Trial::fresh).collect();
    let count = robots.len() * trials.len();
    println!("\nGathering, {}: {count} trials of 10,000 steps", workload.name);
    let ours = || {
        let (outcomes, seconds) = timed(|| experiment.evaluate(robots, &trials));
        let hash = outcomes.and_then(|outcomes| workload.fingerprint(&*experiment, &outcomes));
        let hash = hash.expect("the robots are valid");
        assert!(workload.golden_hash.is_none_or(|golden| hash == golden), "not the golden hash");
        seconds / count as f64
    };

    let study = study(workload);
    let references = references(&study, workload);
    let (arena, figures) = (study.arena(), |trial: &Reference| trial.achievements.clone());
    let race = Race {
        timing,
        ours: &ours,
        figure_names: task::FIGURES,
        our_figures: references.iter().map(figures).collect(),
        sample_size: 5,
    };
    race.run(rapier2d::NAME, &setups::<rapier2d::Rapier>(arena, &references, rapier2d::SETUPS));
    race.run(box2d::NAME, &setups::<box2d::Box2d>(arena, &references, box2d::SETUPS));
}

fn experiment(workload: &Workload) -> Box<dyn Experiment> {
    let parse = |setting: &&str| setting.parse().expect("an assignment");
    let settings: Vec<Assignment> = workload.settings.iter().map(parse).collect();
    let config = Catalog::builtin().load("gathering").and_then(|preset| preset.with(&settings));
    config.and_then(|config| config.experiment()).expect("the settings are valid")
}

/// The same with its types, which shows the arena and the worlds.
fn study(workload: &Workload) -> Gathering {
    let mut settings = Settings::default();
    for &setting in &workload.settings {
        match setting {
            "environment=medium" => settings.environment = Environment::Medium,
            "grip.enabled=false" => settings.grip.enabled = false,
            _ => panic!("the peers would not get `{setting}`"),
        }
    }
    Gathering::new(settings).expect("the settings are valid")
}

/// A trial that the peers run, and what morphevo's team did in it.
struct Reference {
    controller: Controller,
    start: State,
    achievements: Vec<f64>,
}

/// Runs those trials in morphevo, and checks on the way that the peers' robots would drive alike.
fn references(study: &Gathering, workload: &Workload) -> Vec<Reference> {
    let (mut references, mut agreements) = (Vec::new(), Vec::new());
    for file in &workload.robots {
        let controller = study.encoding().read_robot(file, &mut Vec::new()).expect("it is valid");
        let driver = Driver::new(study.arena(), &controller);
        for index in 0..workload.trials.min(PEER_TRIALS) {
            let mut world = study.world(&controller, Trial::fresh(index)).expect("it is valid");
            let start = world.state();
            while world.ending().is_none() {
                let scene = Scene::new(&world.state());
                world.advance(1);
                agreements.extend(world.wheels().iter().enumerate().map(|(robot, ours)| {
                    let theirs = driver.wheels(&scene, robot);
                    f64::from(glam::Vec2::from(*ours).abs_diff_eq(theirs.into(), 0.01))
                }));
                world.advance(COMPARISON_INTERVAL - 1);
            }
            let achievements = task::achievements(study.arena(), &Scene::new(&world.state()));
            references.push(Reference { controller: controller.clone(), start, achievements });
        }
    }
    let (share, count) = (morphevo::stats::mean(&agreements), agreements.len());
    println!(
        "  The peers' robots give morphevo's commands in {:.2}% of {count} cases.",
        100.0 * share
    );
    assert!(share >= LEAST_AGREEMENT, "the peers would not play the same task");
    references
}

fn setups<'a, P: Physics>(
    arena: &'a Arena,
    references: &'a [Reference],
    choices: &'a [(&str, P::Options)],
) -> Vec<Setup<'a>> {
    let setup = |&(name, options): &(&str, P::Options)| {
        Setup::new(name, move |number| {
            let Reference { controller, start, .. } = &references[number];
            task::run_trial::<P>(arena, controller, start, options)
        })
    };
    choices.iter().map(setup).collect()
}
