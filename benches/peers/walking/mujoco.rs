//! MuJoCo, from PyPI, on the same robots through morphevo's MJCF export.

use super::walkers::{Script, Walkers};
use crate::race::{PeerTrial, Setup, Unstable};
use morphevo::locomotion::to_mjcf;
use morphevo_engine::articulated::Start;
use serde_json::{Value, json};
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

pub const NAME: &str = "MuJoCo 4.2";
const VERSION: &str = "4.2.0";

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

/// A running `mujoco_peer.py`.
pub struct Mujoco(RefCell<(Child, BufReader<ChildStdout>)>);

impl Mujoco {
    pub fn start() -> Self {
        let mut child = Command::new(python())
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers/walking/mujoco_peer.py"))
            .env("OPENBLAS_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Python starts");
        let answers = BufReader::new(child.stdout.take().expect("piped"));
        Self(RefCell::new((child, answers)))
    }

    pub fn setups<'a>(&'a self, walkers: &'a Walkers, scripts: &'a [Script]) -> Vec<Setup<'a>> {
        let setup = |options: &'static str| {
            Setup::new(options, move |number| {
                self.run(&request(walkers, &scripts[number], options))
            })
        };
        SETUPS.iter().copied().map(setup).collect()
    }

    fn run(&self, request: &Value) -> Result<PeerTrial, Unstable> {
        let (child, answers) = &mut *self.0.borrow_mut();
        let line = format!("{request}\n");
        child.stdin.as_mut().expect("piped").write_all(line.as_bytes()).expect("the peer listens");
        let line = answers.lines().next().expect("the peer answers").expect("text");
        let answer: Result<(f64, f64), String> = serde_json::from_str(&line).expect("JSON");
        let (seconds, distance) = answer.map_err(Unstable)?;
        Ok(PeerTrial { seconds, figures: vec![distance] })
    }
}

impl Drop for Mujoco {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.0.get_mut().0.wait().expect("the peer ends");
    }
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

/// The interpreter of a virtual environment that has MuJoCo, made on first use.
fn python() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("mujoco-venv");
    let python = folder.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
    let run = |command: &mut Command| {
        assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
    };
    if !folder.join("pyvenv.cfg").exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&folder));
    }
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    run(Command::new(&python).args(install).arg(format!("mujoco=={VERSION}")));
    python
}
