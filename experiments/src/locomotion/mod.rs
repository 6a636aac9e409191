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

mod complexity;
mod consistency;
mod formats;
mod genome;
mod measures;
mod paper;
mod robot;
mod settings;
mod workloads;

pub use crate::walking::{
    Batch, BodyShape, ContactModel, CostPaidIn, Friction, FrictionShape, Lights, LimitSettings,
    MapSettings, NoveltySettings, OBSTACLE_LIMIT, Obstacles, PhysicsSettings, Piece, Scenario,
    ServoModel, Space, Starts, Status, WorldSettings, terrain, to_mjcf,
};
pub use complexity::Complexity;
pub use genome::{CPPN_INPUTS, CPPN_OUTPUTS, Genome, SeedRobot, WalkerEncoding, paint};
pub use robot::{
    Body, BodyError, Design, JOINT_LIMIT, Layout, Motors, NEURON_LIMIT, PART_LIMIT, Parameter,
    Part, PartKind, Placement, Port, Robot,
};
pub use settings::*;

use crate::paper::Paper;
use crate::recording::Recording;
use crate::settings::{Assignment, Invalid, Setting};
use crate::study::{Aims, EvolutionSettings, Outcome, Trial, Workload};
use crate::walking::{Appraisal, Course, Walking};
use crate::{Result, Study};
use morphevo_engine::articulated::{self, Ending, Environment, Moment, Physics};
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
        &self.encoding.settings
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
        Walking::evaluate(self, designs)
    }

    /// How each trial ended, unless it failed: for a [`Task`](crate::Task) that scores this world in its own way.
    pub fn endings(&self, jobs: &[(&Robot, Trial)]) -> Vec<Option<Ending>> {
        Walking::endings(self, jobs)
    }

    /// One of those trials for replay, showing the `score` of each moment.
    pub fn recording(
        &self,
        robot: &Robot,
        trial: Trial,
        score: impl Fn(&Moment) -> f64,
    ) -> Option<Recording> {
        Walking::recording(self, robot, trial, score)
    }
}

impl Walking for Locomotion {
    type Design = Design;
    type Walker = Robot;

    const FORMAT: &'static str = "robogen";

    fn course(&self) -> &Course {
        &self.course
    }

    fn assemble(&self, design: Design) -> Robot {
        self.assemble(design)
    }

    fn appraise(&self, robot: &Robot) -> Appraisal {
        measures::appraise(robot, self.settings())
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
        let course = Course::new((&settings).into(), &measures::OWN)?;
        Ok(Self { course, encoding: WalkerEncoding { settings } })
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
        self.course.aims()
    }

    fn warnings(&self) -> Vec<String> {
        consistency::warnings(self.settings(), &self.course)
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
