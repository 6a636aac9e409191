//! The files that can be replayed.

use super::folder::HISTORY;
use super::{Checkpoint, RunFolder};
use crate::replay::Replay;
use crate::study::RobotFile;
use crate::{Error, Result, files};
use morphevo_engine::snapshot::{Kind, MAGIC};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// What a path holds.
pub enum Source {
    /// A trial snapshot.
    Trial(Box<Replay>),
    /// A run folder or a checkpoint.
    Run(Box<StoredRun>),
    /// A robot file.
    Robot(RobotFile),
}

/// A run to replay robots of.
pub struct StoredRun {
    /// Its checkpoint.
    pub checkpoint: Checkpoint,
    /// Where that is.
    pub path: PathBuf,
    /// Where its recorded champion is, if that is up to date.
    pub best: Option<PathBuf>,
}

impl Source {
    /// Reads a run folder, a snapshot or a robot file. The content says which.
    pub fn read(path: &Path) -> Result<Self> {
        if path.is_dir() {
            return Self::read_run(&RunFolder::new(path));
        } else if !is_snapshot(path) {
            return RobotFile::read(path).map(Self::Robot);
        }
        if path.ends_with(HISTORY) {
            return Err(Error::in_file(path, "it is one part of a run; name the run's folder"));
        }
        let snapshot = files::read_snapshot(path)?;
        match snapshot.kind {
            Kind::Trial => Ok(Self::Trial(Replay::from_snapshot(path, &snapshot)?.into())),
            Kind::Checkpoint => {
                let checkpoint = Checkpoint::from_snapshot(path, &snapshot)?;
                Ok(Self::Run(StoredRun { checkpoint, path: path.to_owned(), best: None }.into()))
            }
            kind => Err(Error::in_file(
                path,
                format!(
                    "it is {kind}, which holds no recorded motion; a program can restore it with \
                     the library and step on. Replay a trial snapshot, a run or a robot"
                ),
            )),
        }
    }

    fn read_run(folder: &RunFolder) -> Result<Self> {
        let best = Some(folder.best_trial()).filter(|path| path.exists());
        match (folder.read_checkpoint()?, best) {
            // An unfinished run of format 1 can still have an earlier champion's file.
            (Some(checkpoint), best) => {
                let best = best.filter(|_| checkpoint.is_finished());
                Ok(Self::Run(StoredRun { checkpoint, path: folder.checkpoint(), best }.into()))
            }
            (None, Some(best)) => Ok(Self::Trial(Replay::read(&best)?.into())),
            (None, None) => Err(Error::in_file(
                folder.path(),
                "it is not a run folder: it has no checkpoint.snap. Of a sweep, name one run's folder",
            )),
        }
    }
}

/// A file whose name says so counts too, so that a damaged one is not mistaken for a robot.
pub(crate) fn is_snapshot(path: &Path) -> bool {
    let mut start = [0; MAGIC.len()];
    // Only a plain file can be read twice; a pipe would lose its first bytes.
    let has_magic = path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
        && start == *MAGIC;
    has_magic || path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("snap"))
}
