//! A peer that runs in Python, with one line of JSON each way for each trial.

use crate::race::{PeerTrial, Unstable};
use serde_json::Value;
use std::cell::RefCell;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

/// What pip installs for today's MuJoCo, and for the one that Revolve2 1.2.4 runs on.
pub const MUJOCO: &[&str] = &["mujoco==4.2.0"];
pub const REVOLVE2S_MUJOCO: &[&str] = &["mujoco==2.3.7", "numpy<2"];

/// A running script.
pub struct PythonPeer(RefCell<(Child, BufReader<ChildStdout>)>);

impl PythonPeer {
    /// `script` is a path under `peers/`.
    pub fn start(script: &str, packages: &[&str]) -> Self {
        let mut child = Command::new(python(packages))
            .arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script))
            .env("OPENBLAS_NUM_THREADS", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("Python starts");
        let answers = BufReader::new(child.stdout.take().expect("piped"));
        Self(RefCell::new((child, answers)))
    }

    /// The script answers with its CPU seconds and the robot's distance.
    pub fn run(&self, request: &Value) -> Result<PeerTrial, Unstable> {
        let (child, answers) = &mut *self.0.borrow_mut();
        let line = format!("{request}\n");
        child.stdin.as_mut().expect("piped").write_all(line.as_bytes()).expect("the peer listens");
        let line = answers.lines().next().expect("the peer answers").expect("text");
        let answer: Result<(f64, f64), String> = serde_json::from_str(&line).expect("JSON");
        let (seconds, distance) = answer.map_err(Unstable)?;
        Ok(PeerTrial { seconds, figures: vec![distance] })
    }
}

impl Drop for PythonPeer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.0.get_mut().0.wait().expect("the peer ends");
    }
}

/// The interpreter of a virtual environment that has some `packages`, made on first use.
fn python(packages: &[&str]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(packages[0].replace("==", "-"));
    let python = folder.join(if cfg!(windows) { "Scripts/python" } else { "bin/python" });
    let run = |command: &mut Command| {
        assert!(command.status().is_ok_and(|status| status.success()), "{command:?} failed");
    };
    if !folder.join("pyvenv.cfg").exists() {
        run(Command::new("python3").args(["-m", "venv"]).arg(&folder));
    }
    let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    run(Command::new(&python).args(install).args(packages));
    python
}
