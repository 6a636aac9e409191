//! Trials that are kept to be watched and checked again: the content of `best.snap`.

mod caption;
mod output;
mod samples;
mod signals;
mod verify;

pub use output::{Format, Programme};
pub use samples::Samples;
pub use signals::signals_csv;
pub use verify::{Loaded, Verdict};

use crate::recording::Recording;
use crate::study::{Experiment, Outcome, RobotFile, Trial};
use crate::viewer::Clip;
use crate::{Error, Result, files};
use morphevo_engine::snapshot::{Kind, Snapshot, SnapshotError};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// One robot's trial. It holds its motion, so it plays with no physics and no knowledge of its
/// study; and its robot and settings, so it can be simulated again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    /// [`Study::MODEL_VERSION`](crate::Study::MODEL_VERSION), which the snapshot's header holds.
    #[serde(skip)]
    pub model_version: u32,
    /// Who the robot is, such as "Champion of generation 100".
    pub title: String,
    /// The resolved settings, as TOML. They name the study, the environment and the seed.
    pub config: String,
    /// The robot, in its study's file format.
    pub robot: String,
    /// The trial that was recorded.
    pub trial: Trial,
    /// Why that one.
    pub role: Role,
    /// The number of trials in an evaluation.
    pub trials: u32,
    /// What the score is, with its unit.
    pub score_label: String,
    /// The names of the outcomes' measures.
    pub measures: Vec<String>,
    /// Of the recorded trial.
    pub outcome: Outcome,
    /// Of the evaluation's trials together.
    pub evaluation: Outcome,
    /// What happened, if the study records that.
    pub recording: Option<Recording>,
}

/// Why a trial was chosen from those of its evaluation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// The user asked for it.
    Asked,
    /// It is the worst, or it diverged, and the evaluation has its score.
    Deciding,
    /// Its score is nearest the evaluation's.
    Typical,
}

/// A robot and the evaluation of it that is to be replayed.
pub struct Subject<'a> {
    /// [`Replay::title`].
    pub title: String,
    /// [`Replay::config`].
    pub config: String,
    /// The study with those settings.
    pub experiment: &'a dyn Experiment,
    /// The robot.
    pub robot: &'a RobotFile,
    /// The generation whose trials it meets, or 0 for fresh ones.
    pub generation: u32,
}

impl Subject<'_> {
    /// Records the trial with this `index`, or else the one whose score is nearest the
    /// evaluation's: the deciding one where the worst counts, and a typical one where the mean does.
    pub fn record(self, index: Option<u32>) -> Result<Replay> {
        let Self { title, config, experiment, robot, generation } = self;
        let trials: Vec<Trial> =
            (0..experiment.trials()).map(|index| Trial { generation, index }).collect();
        // With one trial there is none to choose, and recording it gives its outcome too.
        let only = match (&trials[..], index) {
            (&[trial], None | Some(0)) => Some(experiment.record(robot, trial)?),
            _ => None,
        };
        let outcomes = match &only {
            Some((outcome, _)) => vec![outcome.clone()],
            None => experiment.evaluate(std::slice::from_ref(robot), &trials)?.remove(0),
        };
        let evaluation = experiment.combine(&outcomes);
        let (index, role) =
            index.map_or_else(|| choose(&outcomes, &evaluation), |index| (index, Role::Asked));
        let trial = trials.get(index as usize).copied().unwrap_or(Trial::fresh(index));
        let (outcome, recording) = only.map_or_else(|| experiment.record(robot, trial), Ok)?;
        Ok(Replay {
            model_version: experiment.model_version(),
            title,
            config,
            robot: robot.text.clone(),
            trial,
            role,
            trials: experiment.trials(),
            score_label: experiment.score_label().to_owned(),
            measures: experiment.measure_names(),
            outcome,
            evaluation,
            recording,
        })
    }
}

fn choose(outcomes: &[Outcome], evaluation: &Outcome) -> (u32, Role) {
    let gap = |index: &usize| (outcomes[*index].score - evaluation.score).abs();
    let nearest = (0..outcomes.len()).min_by(|first, second| gap(first).total_cmp(&gap(second)));
    let index = outcomes.iter().position(Outcome::failed).or(nearest).unwrap_or_default();
    let worst_counts = outcomes.iter().all(|outcome| outcome.score >= evaluation.score)
        && outcomes.iter().any(|outcome| outcome.score > evaluation.score);
    (index as u32, if worst_counts || evaluation.failed() { Role::Deciding } else { Role::Typical })
}

impl Replay {
    /// Reads a trial snapshot, such as `best.snap`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_snapshot(path, &files::read_snapshot(path)?)
    }

    /// Decodes a snapshot that was read from `path`.
    pub fn from_snapshot(path: &Path, snapshot: &Snapshot) -> Result<Self> {
        let content = snapshot.content(Kind::Trial).map_err(|cause| Error::in_file(path, cause))?;
        Ok(Self { model_version: snapshot.model_version, ..content })
    }

    /// The bytes of its snapshot.
    pub fn to_bytes(&self) -> Result<Vec<u8>, SnapshotError> {
        Ok(Snapshot::new(Kind::Trial, self.model_version, self)?.to_bytes())
    }

    /// Its motion, ready to draw, if it has any. A fault is blamed on `path`.
    pub fn clip(&self, path: &Path) -> Result<Option<Clip<'_>>> {
        let clip = self.recording.as_ref().map(Clip::new).transpose();
        clip.map_err(|fault| {
            Error::in_file(path, format!("the recording cannot be shown: {fault}"))
        })
    }
}
