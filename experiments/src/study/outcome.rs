//! Trials and what comes of them, in terms that all studies share.

use super::blueprint::TRIAL_LIMIT;
use super::{Experiment, RobotFile};
use crate::{Error, Result};
use morphevo_engine::Fingerprint;
use serde::{Deserialize, Serialize};

/// Names one trial's conditions. With the settings, it decides the start, layout and noise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Trial {
    /// The generation that it belongs to, or 0 for a trial outside evolution.
    pub generation: u32,
    /// Its place among the trials of its evaluation, from 0. Outside evolution it may pass
    /// [`Task::trials`](super::Task::trials): those trials have conditions that no run has met.
    pub index: u32,
}

impl Trial {
    /// A trial outside evolution.
    pub fn fresh(index: u32) -> Self {
        Self { generation: 0, index }
    }

    /// Refuses a batch with no trial for each robot, or with more in all than a generation can have.
    pub fn check_count(robots: usize, trials: usize) -> Result<()> {
        match robots.max(1).saturating_mul(trials) {
            0 => Err(Error::input("each robot needs at least one trial")),
            1..=TRIAL_LIMIT => Ok(()),
            _ => Err(Error::input(format!(
                "{robots} robots with {trials} trials each are over the limit of {TRIAL_LIMIT} \
                 trials at once"
            ))),
        }
    }
}

/// The result of a trial, or of an evaluation of several.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Higher is better. NaN if the simulation diverged.
    pub score: f64,
    /// The robot's complexity.
    pub complexity: f64,
    /// The values of [`Task::measures`](super::Task::measures).
    pub measures: Vec<f64>,
}

impl Outcome {
    /// Whether the simulation diverged, so that there is no score.
    pub fn failed(&self) -> bool {
        !self.score.is_finite()
    }

    /// Its score, complexity and measures: a row of `eval --csv`.
    pub fn row(&self) -> Vec<f64> {
        [&[self.score, self.complexity], &self.measures[..]].concat()
    }

    /// Its [`row`](Self::row) for an optimiser that refuses NaN. If it has failed, its score is
    /// `failed_score`, and any measure that it lacks is 0.
    pub fn finite_row(&self, failed_score: f64) -> Vec<f64> {
        let mut row = self.row();
        if self.failed() {
            row.iter_mut().filter(|value| !value.is_finite()).for_each(|value| *value = 0.0);
            row[0] = failed_score;
        }
        row
    }

    /// The mean of each value over some trials, of which there is at least one.
    pub fn mean(trials: &[Self]) -> Self {
        // Summing differences keeps a value that all trials share exact.
        let mean = |value: &dyn Fn(&Self) -> f64| {
            let first = value(&trials[0]);
            first
                + trials.iter().map(|trial| value(trial) - first).sum::<f64>() / trials.len() as f64
        };
        Self {
            score: mean(&|trial| trial.score),
            complexity: mean(&|trial| trial.complexity),
            measures: (0..trials[0].measures.len())
                .map(|index| mean(&|trial| trial.measures[index]))
                .collect(),
        }
    }

    /// A hash of every value of some outcomes.
    pub fn fingerprint<'a>(outcomes: impl IntoIterator<Item = &'a Self>) -> u64 {
        let mut fingerprint = Fingerprint::default();
        outcomes.into_iter().flat_map(Self::row).for_each(|value| fingerprint.add_number(value));
        fingerprint.value()
    }
}

/// A fixed batch of trials for `morphevo bench`.
#[derive(Clone, Debug)]
pub struct Workload {
    /// What it is, in a few words.
    pub name: &'static str,
    /// `KEY=VALUE` pairs to lay over the study's defaults.
    pub settings: Vec<&'static str>,
    /// The robots. If there are none, the survivors of a run with these settings are used.
    pub robots: Vec<RobotFile>,
    /// The number of fresh trials for each robot.
    pub trials: u32,
    /// The [`Workload::fingerprint`] that every machine must give, if it is known.
    pub golden_hash: Option<u64>,
}

impl Workload {
    /// A hash of the `outcomes` that `experiment` gave for its robots. If all are the same they say
    /// nothing of the physics, so it is then a hash of every step of the first robot's first trial.
    pub fn fingerprint(
        &self,
        experiment: &dyn Experiment,
        outcomes: &[Vec<Outcome>],
    ) -> Result<u64> {
        let all: Vec<&Outcome> = outcomes.iter().flatten().collect();
        if let Some(robot) = self.robots.first()
            && all.windows(2).all(|pair| pair[0] == pair[1])
            && let (_, Some(recording)) = experiment.record(robot, Trial::fresh(0))?
        {
            let mut fingerprint = Fingerprint::default();
            recording.step_hashes.iter().for_each(|&hash| fingerprint.add(hash.into()));
            return Ok(fingerprint.value());
        }
        Ok(Outcome::fingerprint(all))
    }
}
