//! A robot as users store and pass it.

use crate::{Result, files};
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
        Ok(Self::new(path, files::read_robot(path)?))
    }
}
