//! A configured study with its types hidden, as commands, sweeps and reports use it.

use super::evolution::{Evolution, Search};
use super::{Finding, Outcome, Study, Trial};
use crate::paper::Paper;
use crate::recording::Recording;
use crate::{Result, files};
use morphevo_engine::snapshot::SnapshotError;
use rayon::prelude::*;
use std::path::{Path, PathBuf};

/// A robot in its study's file format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RobotFile {
    /// Its name in messages and results.
    pub path: PathBuf,
    /// Its content.
    pub text: String,
}

impl RobotFile {
    /// A robot that is already in memory.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into() }
    }

    /// Reads a file.
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self::new(path, files::read_text(path)?))
    }
}

/// A [`Study`] with its settings, from [`Config::experiment`](crate::settings::Config::experiment).
pub trait Experiment: Send + Sync {
    /// [`Study::MODEL_VERSION`].
    fn model_version(&self) -> u32;
    /// [`Study::score_label`].
    fn score_label(&self) -> &'static str;
    /// [`Study::MEASURES`].
    fn measures(&self) -> &'static [&'static str];
    /// [`Study::trials`].
    fn trials(&self) -> u32;
    /// An evaluation's outcome from those of its trials. It has failed if any of them has.
    fn combine(&self, trials: &[Outcome]) -> Outcome;
    /// A run that has yet to breed its founders.
    fn start(&self) -> Box<dyn Evolution + '_>;
    /// A run as [`Evolution::save`] left it.
    fn resume(&self, state: &[u8]) -> Result<Box<dyn Evolution + '_>, SnapshotError>;
    /// Reads a robot, and gives its warnings.
    fn check(&self, robot: &RobotFile) -> Result<Vec<String>>;
    /// For each robot, the outcome of each trial.
    fn evaluate(&self, robots: &[RobotFile], trials: &[Trial]) -> Result<Vec<Vec<Outcome>>>;
    /// [`Study::record`].
    fn record(&self, robot: &RobotFile, trial: Trial) -> Result<(Outcome, Option<Recording>)>;
    /// [`Study::warnings`].
    fn warnings(&self) -> Vec<String>;
    /// [`Study::paper`].
    fn paper(&self) -> Option<Paper>;
    /// [`Study::audit`].
    fn audit(&self, robot: &RobotFile) -> Result<Vec<Finding>>;
    /// [`Study::export`].
    fn export(&self, robot: &RobotFile, format: &str) -> Result<String>;
}

/// Keeps [`Experiment`]'s methods off the studies themselves, whose own have the same names.
pub(super) struct Configured<S>(pub S);

impl<S: Study> Configured<S> {
    fn read(&self, robot: &RobotFile) -> Result<S::Robot> {
        self.0.read_robot(robot, &mut Vec::new())
    }
}

impl<S: Study> Experiment for Configured<S> {
    fn model_version(&self) -> u32 {
        S::MODEL_VERSION
    }

    fn score_label(&self) -> &'static str {
        self.0.score_label()
    }

    fn measures(&self) -> &'static [&'static str] {
        S::MEASURES
    }

    fn trials(&self) -> u32 {
        self.0.trials()
    }

    fn combine(&self, trials: &[Outcome]) -> Outcome {
        combine(&self.0, trials)
    }

    fn start(&self) -> Box<dyn Evolution + '_> {
        Box::new(Search::new(&self.0))
    }

    fn resume(&self, state: &[u8]) -> Result<Box<dyn Evolution + '_>, SnapshotError> {
        Ok(Box::new(Search::restore(&self.0, state)?))
    }

    fn check(&self, robot: &RobotFile) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        self.0.read_robot(robot, &mut warnings)?;
        Ok(warnings)
    }

    fn evaluate(&self, robots: &[RobotFile], trials: &[Trial]) -> Result<Vec<Vec<Outcome>>> {
        // Collected in two steps, so that the error is always the first file's.
        let robots: Vec<Result<S::Robot>> =
            robots.par_iter().map(|robot| self.read(robot)).collect();
        let robots = robots.into_iter().collect::<Result<Vec<_>>>()?;
        Ok(simulate_each(&self.0, &robots.iter().collect::<Vec<_>>(), trials))
    }

    fn record(&self, robot: &RobotFile, trial: Trial) -> Result<(Outcome, Option<Recording>)> {
        Ok(self.0.record(&self.read(robot)?, trial))
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings()
    }

    fn paper(&self) -> Option<Paper> {
        self.0.paper()
    }

    fn audit(&self, robot: &RobotFile) -> Result<Vec<Finding>> {
        Ok(self.0.audit(&self.read(robot)?))
    }

    fn export(&self, robot: &RobotFile, format: &str) -> Result<String> {
        self.0.export(&self.read(robot)?, format)
    }
}

/// For each robot, the outcome of each trial, from one batch.
pub(super) fn simulate_each<S: Study>(
    study: &S,
    robots: &[&S::Robot],
    trials: &[Trial],
) -> Vec<Vec<Outcome>> {
    let jobs: Vec<(&S::Robot, Trial)> =
        robots.iter().flat_map(|&robot| trials.iter().map(move |&trial| (robot, trial))).collect();
    let mut outcomes = study.simulate(&jobs).into_iter();
    robots.iter().map(|_| outcomes.by_ref().take(trials.len()).collect()).collect()
}

pub(super) fn combine<S: Study>(study: &S, trials: &[Outcome]) -> Outcome {
    trials.iter().find(|trial| trial.failed()).cloned().unwrap_or_else(|| study.combine(trials))
}
