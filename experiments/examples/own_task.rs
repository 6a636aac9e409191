//! The whole `morphevo` command with one more study, in which a robot must stand as tall as it can:
//! `cargo run --release --example own_task -- run standing --set search=map-elites`.
use morphevo::engine::articulated::Moment;
use morphevo::locomotion::{self, Locomotion, Robot, WalkerEncoding};
use morphevo::{Catalog, Invalid, Outcome, Study, Task, Trial, recording::Recording};

morphevo::settings! {
    /// Those of evolution are added to these.
    pub struct Settings {
        /// The length of a trial, in seconds.
        seconds: f64 = 2.0, in 0.1..=60.0;
    }
}

/// It borrows the walkers' world and their encoding.
pub struct Standing(Locomotion);

fn height(moment: &Moment) -> f64 {
    moment.poses[0].translation.z
}

impl Task for Standing {
    type Robot = Robot;
    fn score_label(&self) -> &str {
        "Height of the core (m)"
    }
    fn simulate(&self, jobs: &[(&Robot, Trial)]) -> Vec<Outcome> {
        let outcomes = jobs.iter().zip(self.0.endings(jobs)).map(|((robot, _), ending)| {
            let score = ending.map_or(f64::NAN, |ending| height(&ending.last));
            Outcome { score, complexity: robot.model().bodies.len() as f64, measures: vec![] }
        });
        outcomes.collect()
    }
    fn record(&self, robot: &Robot, trial: Trial) -> (Outcome, Option<Recording>) {
        (self.simulate(&[(robot, trial)]).remove(0), self.0.recording(robot, trial, height))
    }
}

impl Study for Standing {
    const NAME: &'static str = "standing";
    const MODEL_VERSION: u32 = Locomotion::MODEL_VERSION;
    type Settings = Settings;
    type Task = Self;
    type Encoding = WalkerEncoding;
    fn new(Settings { seconds: trial_seconds }: Settings) -> Result<Self, Invalid> {
        Locomotion::new(locomotion::Settings { trial_seconds, ..Default::default() }).map(Self)
    }
    fn task(&self) -> &Self {
        self
    }
    fn encoding(&self) -> &WalkerEncoding {
        self.0.encoding()
    }
}

fn main() -> std::process::ExitCode {
    morphevo::cli::main(&Catalog::builtin().with::<Standing>())
}
