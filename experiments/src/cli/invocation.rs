//! How the program was started, which an interpreter that hosts it must say for itself.

use crate::{Error, Result};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::OnceLock;

static HOSTED: OnceLock<Vec<OsString>> = OnceLock::new();

/// Makes [`main`](super::main) take these words for its command line. The first is the path of a
/// script that starts it again. Only the first call counts.
pub fn set_arguments(words: Vec<OsString>) {
    HOSTED.get_or_init(|| words);
}

/// The command line, from the program's name on.
pub fn arguments() -> Vec<OsString> {
    HOSTED.get().cloned().unwrap_or_else(|| std::env::args_os().collect())
}

/// The file that starts this program from any folder.
pub fn executable() -> Result<PathBuf> {
    let script = HOSTED.get().and_then(|words| words.first());
    (script.map_or_else(std::env::current_exe, std::path::absolute))
        .map_err(|cause| Error::failure(format!("cannot find this program's path: {cause}")))
}

/// What users type to start this program, which has another name if it holds their own study.
pub fn program() -> String {
    let path = PathBuf::from(arguments().into_iter().next().unwrap_or_default());
    path.file_stem().map_or("morphevo".into(), |name| name.to_string_lossy().into_owned())
}
