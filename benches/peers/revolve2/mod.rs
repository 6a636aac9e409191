//! Revolve2's robots, against MuJoCo at Revolve2's own settings. morphevo's time includes assembly and
//! brains, and MuJoCo's is that of its physics alone.

use crate::python_peer::{MUJOCO, PythonPeer, REVOLVE2S_MUJOCO};
use crate::race::{Race, Setup, Timing, timed};
use morphevo::revolve2::{Design, Revolve2, Settings};
use morphevo::stats::median;
use morphevo::walking::{Walker, Walking};
use morphevo::{Catalog, RobotFile, Study, Task};
use morphevo_engine::articulated::{Simulation, Trial};
use serde_json::{Value, json};

const ROBOTS: &str = include_str!("../../../fixtures/revolve2/robots.jsonl");
const SCRIPT: &str = "revolve2/revolve2_peer.py";

fn design(json: &str) -> Design {
    Design::parse(&RobotFile::new("a robot", json), false, &mut Vec::new()).expect("it is sound")
}

fn default_study() -> Revolve2 {
    Revolve2::new(Settings::default()).expect("the defaults are sound")
}

/// The exported robot, and the targets that its brain holds during each tick.
fn request(study: &Revolve2, design: &Design) -> Value {
    let (course, robot) = (study.course(), study.assemble(design.clone()));
    let physics = &course.physics;
    let mut simulation = Simulation::new(&Trial::new(robot.model()), &course.environment, physics);
    let tick = |_| {
        let targets = Vec::from_iter(simulation.joints().iter().map(|joint| joint.target));
        (0..physics.control_period).for_each(|_| simulation.step().expect("it does not diverge"));
        targets
    };
    json!({
        "mjcf": study.export(&robot, "mjcf").expect("walkers export"),
        "tick_seconds": physics.time_step * f64::from(physics.control_period),
        "targets": Vec::from_iter((0..course.steps / physics.control_period).map(tick)),
    })
}

pub fn race_reference_robots(timing: &Timing) {
    println!("\nRevolve2's 80 reference robots walk for 30 s on the plane");
    let (study, designs) = (default_study(), Vec::from_iter(ROBOTS.lines().map(design)));
    let race = Race {
        timing,
        ours: &|| {
            timed(|| [(); 4].map(|()| study.evaluate(&designs))).1 / (4 * designs.len()) as f64
        },
        figure_names: &["distance in m"],
        our_figures: study.evaluate(&designs).iter().map(|outcome| vec![outcome.score]).collect(),
        sample_size: 2,
    };
    for packages in [REVOLVE2S_MUJOCO, MUJOCO] {
        let peer = PythonPeer::start(SCRIPT, packages);
        let trial = |number: usize| peer.run(&request(&study, &designs[number]));
        race.run(
            &packages[0].replace("==", " "),
            &[Setup::new("Runge-Kutta steps of 1 ms", trial)],
        );
    }
}

/// Learns a gait for each named body, and tries it in the MuJoCo that Revolve2 runs on.
pub fn transfer_gaits() {
    println!("\nGaits that CMA-ES learns in 800 trials of 30 s, and their distance in MuJoCo");
    let (catalog, study) = (Catalog::builtin(), default_study());
    let peer = PythonPeer::start(SCRIPT, REVOLVE2S_MUJOCO);
    let mut shares = Vec::new();
    for RobotFile { path, .. } in catalog.named_robots() {
        let settings = format!(
            "extends = 'revolve2'\nsearch = 'cma-es'\npopulation = 16\n\
             body.evolves = false\nbody.seed_robot = '{}'",
            path.display()
        );
        let config = catalog.parse(&path, &settings).expect("these settings are sound");
        let mut run = config.experiment().expect("these settings are sound").start();
        (0..50).for_each(|_| drop(run.advance().expect("it does not diverge")));
        let champion = &run.members()[0];
        let learnt = design(&run.robot(champion.id).expect("the champion lives"));
        let theirs = peer.run(&request(&study, &learnt)).map_or(0.0, |trial| trial.figures[0]);
        let ours = champion.outcome.score;
        println!("  {ours:5.2} m here, {theirs:5.2} m there  {}", path.display());
        shares.push(100.0 * theirs / ours);
    }
    let kept = shares.iter().filter(|&&share| share >= 90.0).count();
    println!(
        "  The median keeps {:.1}%; {kept} of {} keep 90% or more",
        median(&shares),
        shares.len()
    );
}
