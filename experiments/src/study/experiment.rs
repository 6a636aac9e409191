//! A configured study with its types hidden, as commands, sweeps and reports use it.

use super::evolution::{Evolution, Run};
use super::scoring::{MapAxis, Scoring};
use super::searches::Choice;
use super::{Encoding, EvolutionSettings, Finding, InMemory, Measure, Member, Outcome};
use super::{RobotFile, RobotOf, Study, Task, Trial, Upbringing, ancestry, state};
use crate::Result;
use crate::paper::Paper;
use crate::recording::{Recording, SignalSink};
use morphevo_engine::evolution::Id;
use morphevo_engine::snapshot::SnapshotError;
use rayon::prelude::*;
use std::sync::Arc;

/// A [`Study`] with its settings, from [`Config::experiment`](crate::Config::experiment).
/// Its outcomes have the score that the `fitness` setting gives them.
pub trait Experiment: InMemory + Send + Sync {
    /// [`Study::MODEL_VERSION`].
    fn model_version(&self) -> u32;
    /// The settings that every study has.
    fn settings(&self) -> &EvolutionSettings;
    /// [`Task::score_label`], or the `fitness` formula.
    fn score_label(&self) -> &str;
    /// [`Task::measures`], and `task_score` under a `fitness` formula.
    fn measures(&self) -> &[Measure];
    /// The names of the measures.
    fn measure_names(&self) -> Vec<String> {
        self.measures().iter().map(|measure| measure.name.to_owned()).collect()
    }
    /// The axes of the grid of MAP-Elites.
    fn map(&self) -> &[MapAxis];
    /// [`Task::trials`].
    fn trials(&self) -> u32;
    /// An evaluation's outcome from those of its trials. It has failed if any of them has.
    fn combine(&self, trials: &[Outcome]) -> Outcome;
    /// A run that has yet to breed its founders.
    fn start(&self) -> Box<dyn Evolution>;
    /// A run as [`Evolution::save`] left it.
    fn resume(&self, state: &[u8]) -> Result<Box<dyn Evolution>, SnapshotError>;
    /// The robots, as JSON, of the `wanted` among the `survivors` in a state of some format version.
    fn stored_robots(
        &self,
        state: (u16, &[u8]),
        survivors: &[Member],
        wanted: &[Id],
    ) -> Result<Vec<String>, SnapshotError>;
    /// The robots, as JSON, of the `wanted` among `everyone` in a run, bred again with no simulation.
    fn regrow(&self, everyone: &[Upbringing], wanted: &[Id]) -> Result<Vec<String>, SnapshotError>;
    /// Reads a robot, and gives its warnings.
    fn check(&self, robot: &RobotFile) -> Result<Vec<String>>;
    /// For each robot, the outcome of each trial.
    fn evaluate(&self, robots: &[RobotFile], trials: &[Trial]) -> Result<Vec<Vec<Outcome>>>;
    /// [`Task::record`].
    fn record(&self, robot: &RobotFile, trial: Trial) -> Result<(Outcome, Option<Recording>)>;
    /// [`Task::signals`].
    fn signals(&self, robot: &RobotFile, trial: Trial, sink: &mut dyn SignalSink) -> Result<bool>;
    /// [`Study::warnings`], and those on the search.
    fn warnings(&self) -> Vec<String>;
    /// [`Study::paper`].
    fn paper(&self) -> Option<Paper>;
    /// [`Task::audit`].
    fn audit(&self, robot: &RobotFile) -> Result<Vec<Finding>>;
    /// [`Task::charge`].
    fn charge(&self, trial: Trial) -> Option<String>;
    /// [`Task::export`].
    fn export(&self, robot: &RobotFile, format: &str) -> Result<String>;
}

/// The fixed part of a run.
pub(super) struct Setup<S> {
    pub study: S,
    pub settings: EvolutionSettings,
    pub choice: Choice,
    pub scoring: Scoring,
}

impl<S: Study> Setup<S> {
    /// For each robot, the outcome of each trial, from one batch.
    pub fn simulate<'a>(
        &self,
        robots: impl ExactSizeIterator<Item = &'a RobotOf<S>>,
        trials: &[Trial],
    ) -> Vec<Vec<Outcome>> {
        let count = robots.len();
        let jobs: Vec<_> =
            robots.flat_map(|it| trials.iter().map(move |&trial| (it, trial))).collect();
        let outcomes = self.study.task().simulate(&jobs).into_iter();
        let mut outcomes = outcomes.map(|outcome| self.scoring.rescore(outcome));
        (0..count).map(|_| outcomes.by_ref().take(trials.len()).collect()).collect()
    }

    pub fn combine(&self, trials: &[Outcome]) -> Outcome {
        let failed = trials.iter().find(|trial| trial.failed());
        failed.cloned().unwrap_or_else(|| self.study.task().combine(trials))
    }

    pub fn read_with_warnings(&self, file: &RobotFile) -> Result<(RobotOf<S>, Vec<String>)> {
        let mut warnings = Vec::new();
        let robot = self.study.encoding().read_robot(file, &mut warnings)?;
        warnings.extend(self.study.task().warnings_on(&robot, &file.path));
        Ok((robot, warnings))
    }

    fn read(&self, robot: &RobotFile) -> Result<RobotOf<S>> {
        self.study.encoding().read_robot(robot, &mut Vec::new())
    }

    fn write(&self, robots: &[RobotOf<S>]) -> Vec<String> {
        robots.iter().map(|robot| self.study.encoding().write_robot(robot)).collect()
    }
}

impl<S: Study> Experiment for Arc<Setup<S>> {
    fn model_version(&self) -> u32 {
        S::MODEL_VERSION
    }

    fn settings(&self) -> &EvolutionSettings {
        &self.settings
    }

    fn score_label(&self) -> &str {
        match self.settings.fitness.trim() {
            "" => self.study.task().score_label(),
            formula => formula,
        }
    }

    fn measures(&self) -> &[Measure] {
        &self.scoring.measures
    }

    fn map(&self) -> &[MapAxis] {
        &self.scoring.map
    }

    fn trials(&self) -> u32 {
        self.study.task().trials()
    }

    fn combine(&self, trials: &[Outcome]) -> Outcome {
        Setup::combine(self, trials)
    }

    fn start(&self) -> Box<dyn Evolution> {
        Box::new(Run::new(self.clone()))
    }

    fn resume(&self, state: &[u8]) -> Result<Box<dyn Evolution>, SnapshotError> {
        Ok(Box::new(Run::decode(self.clone(), state)?))
    }

    fn stored_robots(
        &self,
        state: (u16, &[u8]),
        survivors: &[Member],
        wanted: &[Id],
    ) -> Result<Vec<String>, SnapshotError> {
        Ok(self.write(&state::robots(self.study.encoding(), state, survivors, wanted)?))
    }

    fn regrow(&self, everyone: &[Upbringing], wanted: &[Id]) -> Result<Vec<String>, SnapshotError> {
        let robots = ancestry::regrow(self.study.encoding(), &self.settings, everyone, wanted);
        let damaged = || SnapshotError::Damaged("its births are not valid".to_owned());
        Ok(self.write(&robots.ok_or_else(damaged)?))
    }

    fn check(&self, robot: &RobotFile) -> Result<Vec<String>> {
        Ok(self.read_with_warnings(robot)?.1)
    }

    fn evaluate(&self, robots: &[RobotFile], trials: &[Trial]) -> Result<Vec<Vec<Outcome>>> {
        // Collected in two steps, so that the error is always the first file's.
        let robots: Vec<Result<_>> = robots.par_iter().map(|robot| self.read(robot)).collect();
        let robots = robots.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(self.simulate(robots.iter(), trials))
    }

    fn record(&self, robot: &RobotFile, trial: Trial) -> Result<(Outcome, Option<Recording>)> {
        let (outcome, recording) = self.study.task().record(&self.read(robot)?, trial);
        Ok((self.scoring.rescore(outcome), recording))
    }

    fn signals(&self, robot: &RobotFile, trial: Trial, sink: &mut dyn SignalSink) -> Result<bool> {
        Ok(self.study.task().signals(&self.read(robot)?, trial, sink))
    }

    fn warnings(&self) -> Vec<String> {
        [self.study.warnings(), self.choice.warnings.clone()].concat()
    }

    fn paper(&self) -> Option<Paper> {
        self.study.paper()
    }

    fn audit(&self, robot: &RobotFile) -> Result<Vec<Finding>> {
        Ok(self.study.task().audit(&self.read(robot)?))
    }

    fn charge(&self, trial: Trial) -> Option<String> {
        self.study.task().charge(trial)
    }

    fn export(&self, robot: &RobotFile, format: &str) -> Result<String> {
        self.study.task().export(&self.read(robot)?, format)
    }
}
