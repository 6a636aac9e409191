//! Simulates a replay again, and compares.

use super::Replay;
use crate::recording::Recording;
use crate::study::{Experiment, Outcome, RobotFile};
use crate::{Catalog, Error, Result};
use std::path::{Path, PathBuf};

/// A replay, and what its source says about it.
pub struct Loaded {
    /// Its source.
    pub path: PathBuf,
    /// The trial.
    pub replay: Replay,
    /// The model version of its source, which the replay lacks if it was simulated anew.
    pub model_version: u32,
    /// The outcome that its run stored, unless it was tried under other conditions.
    pub in_run: Option<Outcome>,
}

/// Whether a trial went the same way again.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// Bit for bit, in each of this many recorded steps and in the outcome.
    Match(usize),
    /// How it differs.
    Differs(String),
}

/// Bit for bit, with all NaNs alike. Measures that are newer than the `stored` outcome do not count.
pub(super) fn are_identical(stored: &Outcome, now: &Outcome) -> bool {
    let mut now = now.clone();
    now.measures.truncate(stored.measures.len());
    Outcome::fingerprint([stored]) == Outcome::fingerprint([&now])
}

fn step_hashes(recording: Option<&Recording>) -> &[u32] {
    recording.map_or(&[], |recording| &recording.step_hashes)
}

fn change(was: &Outcome, is: &Outcome) -> String {
    format!("the score was {} and is now {}", was.score, is.score)
}

impl Loaded {
    /// The outcome that its run stored, if this evaluation has another.
    pub fn departs_from(&self) -> Option<&Outcome> {
        self.in_run.as_ref().filter(|stored| !are_identical(stored, &self.replay.evaluation))
    }

    /// A replay that was simulated just now, or read as it is.
    pub fn new(path: &Path, replay: Replay) -> Self {
        Self { path: path.to_owned(), model_version: replay.model_version, replay, in_run: None }
    }

    /// The study with the trial's stored settings.
    pub(super) fn experiment(&self, catalog: &Catalog) -> Result<Box<dyn Experiment>> {
        (catalog.parse(&self.path, &self.replay.config))
            .and_then(|config| config.experiment())
            .map_err(|cause| Error::input(format!("cannot simulate it again: {cause}")))
    }

    /// Simulates the trial again from its stored robot and settings.
    pub fn verify(&self, catalog: &Catalog) -> Result<Verdict> {
        let (replay, experiment) = (&self.replay, self.experiment(catalog)?);
        let robot = RobotFile::new(&self.path, replay.robot.as_str());
        let (outcome, recording) = experiment.record(&robot, replay.trial)?;

        let (was, is) = (step_hashes(replay.recording.as_ref()), step_hashes(recording.as_ref()));
        let departure = (0..was.len().max(is.len())).find(|&step| was.get(step) != is.get(step));
        let difference = if let Some(step) = departure {
            let scores = change(&replay.outcome, &outcome);
            format!("first at step {} of {}; {scores}", step + 1, was.len())
        } else if !are_identical(&replay.outcome, &outcome) {
            format!("only in its outcome; {}", change(&replay.outcome, &outcome))
        } else if let Some(stored) = self.departs_from() {
            format!("from its outcome in the run; {}", change(stored, &replay.evaluation))
        } else {
            // A run stores no steps, so those of its robots were both simulated just now.
            return Ok(Verdict::Match(if self.in_run.is_some() { 0 } else { was.len() }));
        };
        let (made, now) = (self.model_version, experiment.model_version());
        Ok(Verdict::Differs(match made == now {
            true => difference,
            false => {
                format!("{difference}. It was made with model version {made}, and this is {now}")
            }
        }))
    }
}
