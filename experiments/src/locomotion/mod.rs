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
mod search;
mod settings;
mod terrain;
mod workloads;

pub use batch::{Batch, Status};
pub use complexity::Complexity;
pub use formats::mjcf::to_mjcf;
pub use formats::scene::{Friction, Lights, OBSTACLE_LIMIT, Obstacles, Starts};
pub use genome::{CPPN_INPUTS, CPPN_OUTPUTS, Genome, SeedRobot, paint};
pub use limits::LimitSettings;
pub use physics_settings::{FrictionShape, PhysicsSettings, WorldSettings};
pub use robot::{
    Body, BodyError, BodyShape, Design, JOINT_LIMIT, Layout, Motors, NEURON_LIMIT, PART_LIMIT,
    Parameter, Part, PartKind, Piece, Placement, Port, Robot,
};
pub use search::{Archived, Memory, Novelty};
pub use settings::*;
pub use terrain::terrain;

use crate::paper::Paper;
use crate::recording::Recording;
use crate::settings::{Assignment, Invalid};
use crate::study::{Finding, Offspring, Outcome, RobotFile, Trial, Workload};
use crate::{Error, Result, Study, Table};
use course::Course;
use morphevo_engine::articulated::{self, Environment, Physics};
use morphevo_engine::evolution::Population;
use rayon::prelude::*;
use std::path::Path;

/// How often a change outside the solver has made the same settings give other results.
const REVISIONS: u32 = 0;

/// The locomotion study, with its settings.
#[derive(Clone, Debug)]
pub struct Locomotion {
    course: Course,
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
}

impl Study for Locomotion {
    const NAME: &'static str = "locomotion";
    const MODEL_VERSION: u32 = articulated::MODEL_VERSION + REVISIONS;
    const SCORE_LABEL: &'static str = Task::Racing.score_label();
    const MEASURES: &'static [&'static str] = &measures::NAMES;
    const PRESETS: &'static [(&'static str, &'static str)] = &[
        ("locomotion", include_str!("presets/locomotion.toml")),
        ("locomotion-as-published", include_str!("presets/locomotion-as-published.toml")),
    ];

    type Settings = Settings;
    type Genome = Genome;
    type Robot = Robot;
    type Standing = Novelty;
    type Memory = Memory;

    fn new(settings: Settings) -> Result<Self, Invalid> {
        consistency::check(&settings)?;
        Ok(Self { course: Course::new(settings)? })
    }

    fn breed(
        &self,
        population: &Population,
        _: &mut Memory,
        generation: u32,
    ) -> Vec<Offspring<Genome>> {
        search::breed(population, self.settings(), generation)
    }

    fn develop(&self, genome: &Genome) -> Robot {
        self.assemble(genome.design(self.settings()))
    }

    fn simulate(&self, jobs: &[(&Robot, Trial)]) -> Vec<Outcome> {
        self.course.run(jobs)
    }

    fn select(&self, population: &mut Population, memory: &mut Memory, generation: u32) {
        search::select(population, memory, self.settings(), generation);
    }

    fn read_robot(&self, file: &RobotFile, warnings: &mut Vec<String>) -> Result<Robot> {
        let design = Design::parse(&file.path, &file.text, warnings)?;
        warnings.extend(design.intersection_warning(&file.path));
        let robot = self.assemble(design);
        warnings.extend(self.course.misfit_warning(&robot, &file.path));
        Ok(robot)
    }

    fn warnings(&self) -> Vec<String> {
        consistency::warnings(&self.course)
    }

    fn write_robot(&self, robot: &Robot) -> String {
        robot.design().to_json()
    }

    fn record(&self, robot: &Robot, trial: Trial) -> (Outcome, Option<Recording>) {
        record::record(&self.course, robot, trial)
    }

    fn score_label(&self) -> &'static str {
        self.settings().task.score_label()
    }

    fn trials(&self) -> u32 {
        self.course.starts()
    }

    fn combine(&self, trials: &[Outcome]) -> Outcome {
        measures::worst(trials)
    }

    fn statistics(&self, population: &Population, memory: &Memory) -> Vec<(&'static str, f64)> {
        search::statistics(population, memory, self.settings())
    }

    fn tables(&self, population: &Population, _: &Memory) -> Vec<(&'static str, Table)> {
        let map = || ("map.csv", search::map::table(population, &self.settings().map));
        Vec::from_iter((self.settings().search == Search::MapElites).then(map))
    }

    fn paper(&self) -> Option<Paper> {
        Some(paper::paper(self.settings()))
    }

    fn audit(&self, robot: &Robot) -> Vec<Finding> {
        audit::audit(&self.course, robot)
    }

    fn export(&self, robot: &Robot, format: &str) -> Result<String> {
        let start = self.course.enter(robot, Trial::fresh(0)).trial.start;
        match format {
            "robogen" => Ok(self.write_robot(robot)),
            "mjcf" => Ok(to_mjcf(robot, self.environment(), self.physics(), start)),
            _ => Err(Error::input(format!("unknown format `{format}`; choose mjcf or robogen"))),
        }
    }

    fn recognises(text: &str) -> bool {
        formats::is_robot(text)
    }

    fn import_settings(
        path: &Path,
        text: &str,
        warnings: &mut Vec<String>,
    ) -> Option<Result<Vec<Assignment>>> {
        formats::conf::import(path, text, warnings)
    }

    fn workloads() -> Vec<Workload> {
        workloads::all()
    }
}
