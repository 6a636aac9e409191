//! Walking robots of RoboGen's parts, evolved by novelty search (Stewart 2020).
//!
//! A [`Genome`] gives a [`Design`], which is a [`Body`] of [`Part`]s and the weights of its brain.
//! A design is assembled into a [`Robot`], which [`Locomotion`] scores:
//!
//! ```
//! use morphevo::Study;
//! use morphevo::locomotion::{Design, Locomotion, Settings};
//!
//! let study = Locomotion::new(Settings { trial_seconds: 2.0, ..Settings::default() }).unwrap();
//! let outcomes = study.evaluate(&[Design::seed(), Design::bare_core()]);
//! assert!(outcomes[0].complexity > outcomes[1].complexity);
//! assert!(outcomes[1].score < 0.001);
//! ```

mod aims;
mod audit;
mod batch;
mod complexity;
mod consistency;
mod course;
mod formats;
mod genome;
mod limits;
mod measures;
mod paper;
mod physics_settings;
mod record;
mod robot;
mod settings;
mod signals;
mod terrain;
mod workloads;

pub use batch::{Batch, Status};
pub use complexity::Complexity;
pub use formats::mjcf::to_mjcf;
pub use formats::scene::{Friction, Lights, OBSTACLE_LIMIT, Obstacles, Starts};
pub use genome::{CPPN_INPUTS, CPPN_OUTPUTS, Genome, SeedRobot, WalkerEncoding, paint};
pub use limits::LimitSettings;
pub use physics_settings::{FrictionShape, PhysicsSettings, WorldSettings};
pub use robot::{
    Body, BodyError, BodyShape, Design, JOINT_LIMIT, Layout, Motors, NEURON_LIMIT, PART_LIMIT,
    Parameter, Part, PartKind, Piece, Placement, Port, Robot,
};
pub use settings::*;
pub use terrain::terrain;

use crate::paper::Paper;
use crate::recording::{Recording, SignalSink};
use crate::settings::{Assignment, Invalid, Setting};
use crate::study::{
    Aims, Encoding, EvolutionSettings, Finding, Measure, Outcome, Task, Trial, Workload,
};
use crate::{Error, Result, Study};
use course::Course;
use morphevo_engine::articulated::{self, Ending, Environment, Moment, Physics};
use rayon::prelude::*;
use std::path::Path;

/// How often a change outside the solver has made the same settings give other results.
const REVISIONS: u32 = 0;

/// The locomotion study, with its settings.
#[derive(Clone, Debug)]
pub struct Locomotion {
    course: Course,
    encoding: WalkerEncoding,
}

impl Locomotion {
    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.course.settings
    }

    /// The world that the settings describe.
    pub fn environment(&self) -> &Environment {
        &self.course.environment
    }

    /// The solver's parameters that the settings describe.
    pub fn physics(&self) -> &Physics {
        &self.course.physics
    }

    /// Assembles a design with the motors of the settings.
    pub fn assemble(&self, design: Design) -> Robot {
        Robot::new(design, &self.settings().motors)
    }

    /// Scores a batch of designs from every start, in lanes and on all threads. The score of one
    /// that diverges, or that the `limits` void, is NaN.
    pub fn evaluate(&self, designs: &[Design]) -> Vec<Outcome> {
        let robots: Vec<Robot> = designs.par_iter().map(|it| self.assemble(it.clone())).collect();
        let trials = |robot| (0..self.trials()).map(move |index| (robot, Trial::fresh(index)));
        let outcomes = self.simulate(&robots.iter().flat_map(trials).collect::<Vec<_>>());
        outcomes.chunks(self.trials() as usize).map(measures::worst).collect()
    }

    /// How each trial ended, unless it failed: for a [`Task`] that scores this world in its own way.
    pub fn endings(&self, jobs: &[(&Robot, Trial)]) -> Vec<Option<Ending>> {
        self.course.run(jobs, |_, ending| ending)
    }

    /// One of those trials for replay, showing the `score` of each moment.
    pub fn recording(
        &self,
        robot: &Robot,
        trial: Trial,
        score: impl Fn(&Moment) -> f64,
    ) -> Option<Recording> {
        record::record(&self.course, robot, trial, |_, moment| score(moment)).1
    }
}

impl Task for Locomotion {
    type Robot = Robot;

    fn score_label(&self) -> &str {
        self.settings().task.score_label()
    }

    fn measures(&self) -> &[Measure] {
        &measures::MEASURES
    }

    fn simulate(&self, jobs: &[(&Robot, Trial)]) -> Vec<Outcome> {
        self.course.outcomes(jobs)
    }

    fn trials(&self) -> u32 {
        self.course.starts()
    }

    fn combine(&self, trials: &[Outcome]) -> Outcome {
        measures::worst(trials)
    }

    fn record(&self, robot: &Robot, trial: Trial) -> (Outcome, Option<Recording>) {
        record::record(&self.course, robot, trial, |scoring, moment| scoring.score(moment))
    }

    fn signals(&self, robot: &Robot, trial: Trial, sink: &mut dyn SignalSink) -> bool {
        signals::emit(&self.course, robot, trial, sink)
    }

    fn warnings_on(&self, robot: &Robot, path: &Path) -> Vec<String> {
        Vec::from_iter(self.course.misfit_warning(robot, path))
    }

    fn audit(&self, robot: &Robot) -> Vec<Finding> {
        audit::audit(&self.course, robot)
    }

    fn charge(&self, trial: Trial) -> Option<String> {
        let strength = self.settings().cost_strength;
        (self.course.charges(trial) && strength > 0.0)
            .then(|| format!("taken after 1 - {strength} × complexity of the trial"))
    }

    fn export(&self, robot: &Robot, format: &str) -> Result<String> {
        let start = self.course.enter(robot, Trial::fresh(0)).trial.start;
        match format {
            "robogen" => Ok(self.encoding.write_robot(robot)),
            "mjcf" => Ok(to_mjcf(robot, self.environment(), self.physics(), start)),
            _ => Err(Error::input(format!("unknown format `{format}`; choose mjcf or robogen"))),
        }
    }
}

impl Study for Locomotion {
    const NAME: &'static str = "locomotion";
    const MODEL_VERSION: u32 = articulated::MODEL_VERSION + REVISIONS;
    const PRESETS: &'static [(&'static str, &'static str)] = &[
        ("locomotion", include_str!("presets/locomotion.toml")),
        ("locomotion-as-published", include_str!("presets/locomotion-as-published.toml")),
    ];

    type Settings = Settings;
    type Task = Self;
    type Encoding = WalkerEncoding;

    fn new(mut settings: Settings) -> Result<Self, Invalid> {
        settings.check_ranges()?;
        consistency::check(&settings)?;
        let encoding = WalkerEncoding { settings: settings.clone() };
        Ok(Self { course: Course::new(settings)?, encoding })
    }

    fn task(&self) -> &Self {
        self
    }

    fn encoding(&self) -> &WalkerEncoding {
        &self.encoding
    }

    /// The paper's: novelty search, with novelty set at birth.
    fn evolution_defaults() -> EvolutionSettings {
        let mut settings = EvolutionSettings { search: "novelty".into(), ..Default::default() };
        settings.novelty.rescore = false;
        settings
    }

    fn aims(&self) -> Aims {
        aims::aims(self.settings())
    }

    fn warnings(&self) -> Vec<String> {
        consistency::warnings(&self.course)
    }

    fn import_settings(
        path: &Path,
        text: &str,
        warnings: &mut Vec<String>,
    ) -> Option<Result<Vec<Assignment>>> {
        formats::conf::import(path, text, warnings)
    }

    fn paper(&self) -> Option<Paper> {
        Some(paper::paper(self.settings()))
    }

    fn workloads() -> Vec<Workload> {
        workloads::all()
    }
}
