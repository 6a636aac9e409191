//! The writing of a run's folder, in the order that survives a crash at any point.

use super::record::{News, Record};
use super::{Checkpoint, Lock, RunFolder, results};
use crate::Result;
use crate::study::{Evolution, Experiment};

/// The folder of a run that is going on.
pub(super) struct Keeper {
    pub folder: RunFolder,
    record: Record,
    _lock: Lock,
}

impl Keeper {
    /// Brings the folder back to what it was at `checkpoint`.
    pub fn begin(
        (folder, lock): (&RunFolder, Lock),
        checkpoint: &mut Checkpoint,
        evolution: &dyn Evolution,
    ) -> Result<Self> {
        checkpoint.state = evolution.save()?;
        if !checkpoint.is_finished() {
            // Before any other file: it is what marks the folder as this run's.
            checkpoint.write(&folder.checkpoint())?;
        }
        results::remove(folder, evolution)?;
        Ok(Self { folder: folder.clone(), record: Record::open(folder, checkpoint)?, _lock: lock })
    }

    /// Saves a generation that is not the last.
    pub fn save(&mut self, news: &News, checkpoint: &Checkpoint) -> Result<()> {
        self.record.add(news)?;
        checkpoint.write(&self.folder.checkpoint())
    }

    /// Saves the last generation, if it is `news`, and the run's results.
    pub fn finish(
        self,
        news: Option<&News>,
        checkpoint: &Checkpoint,
        experiment: &dyn Experiment,
        evolution: &dyn Evolution,
    ) -> Result<()> {
        // The final checkpoint comes last: it is what marks the results as complete.
        self.record.close(news)?;
        results::write(&self.folder, checkpoint, experiment, evolution)?;
        checkpoint.write(&self.folder.checkpoint())
    }
}
