//! MuJoCo, from PyPI, on the same robots through morphevo's MJCF export.

use super::walkers::{Script, Walkers};
use crate::python_peer::{MUJOCO, PythonPeer};
use crate::race::Setup;
use morphevo::locomotion::to_mjcf;
use morphevo_engine::articulated::Start;
use serde_json::{Value, json};

pub const NAME: &str = "MuJoCo 4.2";

/// Each is laid over the export's `option` element, and `flag.` names the flags within it.
const SETUPS: &[&str] = &[
    "solver=Newton",
    "solver=Newton flag.island=disable",
    "solver=Newton flag.island=disable flag.midphase=disable",
    "solver=Newton flag.island=disable tolerance=1e-3",
    "solver=Newton flag.island=disable iterations=3",
    "solver=Newton flag.island=disable cone=elliptic",
    "solver=CG flag.island=disable iterations=8",
    "solver=CG flag.island=disable tolerance=1e-3",
    "solver=PGS flag.island=disable iterations=8",
];

pub fn start() -> PythonPeer {
    PythonPeer::start("walking/mujoco_peer.py", MUJOCO)
}

pub fn setups<'a>(
    peer: &'a PythonPeer,
    walkers: &'a Walkers,
    scripts: &'a [Script],
) -> Vec<Setup<'a>> {
    let setup = |options: &'static str| {
        Setup::new(options, move |number| peer.run(&request(walkers, &scripts[number], options)))
    };
    SETUPS.iter().copied().map(setup).collect()
}

fn request(walkers: &Walkers, Script { robot, boxes, targets }: &Script, options: &str) -> Value {
    let (environment, physics) = (walkers.study.environment(), walkers.study.physics());
    let motors = robot.model().bodies.iter().filter_map(|body| body.joint?.motor);
    json!({
        "options": options,
        "mjcf": to_mjcf(robot, environment, physics, Start::default()),
        "boxes": boxes,
        "targets": targets,
        "max_speeds": motors.map(|motor| motor.max_speed).collect::<Vec<_>>(),
        "servo_rate": physics.servo_gain / physics.time_step,
        "speed_limit": super::SPEED_LIMIT,
    })
}
