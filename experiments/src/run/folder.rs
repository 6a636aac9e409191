//! The files of a run folder, and the lock that keeps a second process out.

use super::Checkpoint;
use crate::files::{self, PARTIAL_PREFIX};
use crate::{Error, Result};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

const LOCK: &str = ".lock";
pub(super) const HISTORY: &str = "history.snap";

/// The folder of one run. It need not exist yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RunFolder(PathBuf);

/// The right to write to a run folder. The system takes it back when the process ends, however it ends.
#[derive(Debug)]
pub struct Lock {
    file: File,
}

impl Drop for Lock {
    /// Closing the file would not do while a forked child still has it open.
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

impl RunFolder {
    /// Names a folder.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The folder itself.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The resolved settings.
    pub fn config(&self) -> PathBuf {
        self.0.join("config.toml")
    }

    /// One row for each generation.
    pub fn generations(&self) -> PathBuf {
        self.0.join("generations.csv")
    }

    /// One row for everyone ever born.
    pub fn individuals(&self) -> PathBuf {
        self.0.join("individuals.csv")
    }

    /// Each generation's statistics, champion and births.
    pub fn history(&self) -> PathBuf {
        self.0.join(HISTORY)
    }

    /// One row for each final survivor.
    pub fn population(&self) -> PathBuf {
        self.0.join("population.csv")
    }

    /// The final champion's robot.
    pub fn best_robot(&self) -> PathBuf {
        self.0.join("best.json")
    }

    /// The final champion's recorded trial.
    pub fn best_trial(&self) -> PathBuf {
        self.0.join("best.snap")
    }

    /// The page that shows the champion and the run's progress.
    pub fn page(&self) -> PathBuf {
        self.0.join("index.html")
    }

    /// The note that marks a run whose scores were [told](super::DrivenRun::tell) to it.
    pub fn outside_scores(&self) -> PathBuf {
        self.0.join("scored-outside.txt")
    }

    /// The latest checkpoint.
    pub fn checkpoint(&self) -> PathBuf {
        self.0.join("checkpoint.snap")
    }

    /// Reads the checkpoint, if the run has started.
    pub fn read_checkpoint(&self) -> Result<Option<Checkpoint>> {
        self.checkpoint().exists().then(|| Checkpoint::read(&self.checkpoint())).transpose()
    }

    /// Whether some process is running here now.
    pub fn is_locked(&self) -> bool {
        let lock = File::open(self.0.join(LOCK));
        lock.is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
    }

    /// Makes the folder if need be, takes its lock, and clears away half-written files. A folder
    /// that holds files but no checkpoint is somebody else's, and is refused.
    pub fn lock(&self) -> Result<Lock> {
        let cannot_write = |cause| Error::writing(&self.0, cause);
        fs::create_dir_all(&self.0).map_err(cannot_write)?;
        let is_partial = |name: &str| name.starts_with(PARTIAL_PREFIX);
        let stranger = self.names()?.into_iter().find(|name| name != LOCK && !is_partial(name));
        if let Some(name) = stranger.filter(|_| !self.checkpoint().exists()) {
            let message = format!(
                "it holds `{name}` but no checkpoint, so nothing was changed. Choose a new or empty folder with --out"
            );
            return Err(Error::in_file(&self.0, message));
        }

        let file = files::open_lock(&self.0.join(LOCK)).map_err(cannot_write)?;
        self.acquire(&file)?;
        for name in self.names()?.into_iter().filter(|name| is_partial(name)) {
            fs::remove_file(self.0.join(name)).map_err(cannot_write)?;
        }
        Ok(Lock { file })
    }

    /// Tries for a moment, because [`Self::is_locked`] in another process holds the lock briefly.
    fn acquire(&self, file: &File) -> Result<()> {
        for _ in 0..10 {
            match file.try_lock() {
                Ok(()) => return Ok(()),
                Err(TryLockError::WouldBlock) => {
                    std::thread::sleep(std::time::Duration::from_millis(20))
                }
                Err(TryLockError::Error(cause)) => {
                    return Err(Error::failure(format!(
                        "cannot lock {}: {cause}",
                        self.0.display()
                    )));
                }
            }
        }
        Err(Error::failure(format!(
            "{}: another process is running in this folder",
            self.0.display()
        )))
    }

    fn names(&self) -> Result<Vec<String>> {
        let names = fs::read_dir(&self.0).and_then(|entries| {
            entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
        });
        names.map_err(|cause| Error::writing(&self.0, cause))
    }
}
