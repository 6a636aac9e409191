//! A robot as users store and pass it.

use crate::settings::suggest;
use crate::{Error, Result, files};
use serde::de::DeserializeOwned;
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

    /// The one of `robots` that has this `name`, for which no file was found.
    pub(crate) fn by_name(robots: Vec<Self>, name: &Path) -> Result<Option<Self>> {
        if let Some(robot) = robots.iter().find(|it| it.path.as_os_str().eq_ignore_ascii_case(name))
        {
            return Ok(Some(robot.clone()));
        }
        let advice =
            suggest(&name.to_string_lossy(), robots.iter().filter_map(|it| it.path.to_str()));
        match name.extension().is_none() && advice.ends_with('?') {
            true => Err(Error::in_file(name, format!("no file or robot has this name{advice}"))),
            false => Ok(None),
        }
    }

    pub(crate) fn parse_json<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(self.text.trim_start_matches('\u{feff}')).map_err(|error| {
            let place = format!(" at line {} column {}", error.line(), error.column());
            Error::at_line(&self.path, error.line(), error.to_string().trim_end_matches(&place))
        })
    }

    /// The line of a JSON key's use number `index`, since serde keeps no positions once it has parsed.
    pub(crate) fn line_of_key(&self, key: &str, index: usize) -> Option<usize> {
        let (offset, _) = self.text.match_indices(&format!("\"{key}\"")).nth(index)?;
        Some(files::line_of(&self.text, offset))
    }

    pub(crate) fn error_at_key(&self, key: &str, index: usize, message: String) -> Error {
        match self.line_of_key(key, index) {
            Some(line) => Error::at_line(&self.path, line, message),
            None => Error::in_file(&self.path, message),
        }
    }
}
