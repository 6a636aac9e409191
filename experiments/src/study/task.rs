//! Robots in, named measures out.

use super::{Controlled, Finding, Outcome, Trial};
use crate::recording::{Recording, SignalSink};
use crate::{Error, Result};
use morphevo_engine::articulated::Brain;
use std::path::Path;

/// One number that a task reports of each trial: a column of `eval --csv`, and a name in formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// Letters, digits and underscores.
    pub name: &'static str,
    /// Such as `m`; empty for a count or a share.
    pub unit: &'static str,
    /// What it is, in one line.
    pub help: &'static str,
}

impl Measure {
    /// A measure, by its name, unit and help.
    pub const fn new(name: &'static str, unit: &'static str, help: &'static str) -> Self {
        Self { name, unit, help }
    }
}

/// What robots are scored on. It knows nothing of genomes or selection.
pub trait Task: Send + Sync {
    /// What is simulated.
    type Robot;

    /// What the score is, with its unit, for the axes of figures.
    fn score_label(&self) -> &str;

    /// Runs each robot's trial, on rayon's pool. No outcome may depend on the other jobs.
    fn simulate(&self, jobs: &[(&Self::Robot, Trial)]) -> Vec<Outcome>;

    /// What [`Outcome::measures`] holds.
    fn measures(&self) -> &[Measure] {
        &[]
    }

    /// The number of trials in one evaluation.
    fn trials(&self) -> u32 {
        1
    }

    /// An evaluation's outcome from those of its trials, none of which failed. Under a `fitness`
    /// formula each has that as its score, and one more measure at the end.
    fn combine(&self, trials: &[Outcome]) -> Outcome {
        Outcome::mean(trials)
    }

    /// Whether survivors are evaluated again in every generation, so that luck does not last.
    fn rescores_survivors(&self) -> bool {
        false
    }

    /// Runs one trial to the same outcome as [`Task::simulate`], and records it for replay.
    /// A task with nothing to show records nothing.
    fn record(&self, robot: &Self::Robot, trial: Trial) -> (Outcome, Option<Recording>) {
        (self.simulate(&[(robot, trial)]).remove(0), None)
    }

    /// Runs one trial, gives its signals to `sink`, and says whether the task has any.
    fn signals(&self, _: &Self::Robot, _: Trial, _sink: &mut dyn SignalSink) -> bool {
        false
    }

    /// The outcome that a robot has before any trial, with NaN for all that takes one.
    fn unsimulated(&self, _: &Self::Robot) -> Option<Outcome> {
        None
    }

    /// These robots at their first start, for a caller to drive in place of their brains.
    fn control(&self, _: &[&Self::Robot]) -> Option<Box<dyn Controlled>> {
        None
    }

    /// A robot's brain on its own, for a caller to drive its body with.
    fn brain(&self, _: &Self::Robot) -> Option<Brain> {
        None
    }

    /// What is odd about a robot in this task's world. `path` is its name in messages.
    fn warnings_on(&self, _: &Self::Robot, _path: &Path) -> Vec<String> {
        Vec::new()
    }

    /// How a trial's score pays for the robot's complexity, if it does, in words that follow "this
    /// score is".
    fn charge(&self, _: Trial) -> Option<String> {
        None
    }

    /// Tests whether a robot's score lives off the solver's approximations.
    fn audit(&self, _: &Self::Robot) -> Vec<Finding> {
        Vec::new()
    }

    /// The robot, in this task's world, in another program's `format`.
    fn export(&self, _: &Self::Robot, format: &str) -> Result<String> {
        Err(Error::input(format!("this study's robots cannot be exported to {format}")))
    }
}
