//! Files that extend a preset or each other, for runs and for sweeps.

use super::{Assignment, Origin, suggest};
use crate::Result;
use std::path::PathBuf;

/// How long a chain of files that extend each other may be.
const EXTENDS_LIMIT: usize = 16;

/// Whether it names what the other assignments of its file are laid over.
pub(crate) fn names_base(assignment: &Assignment) -> bool {
    assignment.key == "study" || assignment.key == "extends"
}

/// The file that `source` names, which is none of the `presets`, at some `depth` in such a chain.
pub(crate) fn extended_file(
    source: &str,
    origin: &Origin,
    depth: usize,
    presets: Vec<&str>,
) -> Result<PathBuf> {
    let path = origin.folder().join(source);
    Err(origin.error(if path.is_dir() {
        format!(
            "`{source}` is a folder; name a settings file, such as its config.toml or design.toml"
        )
    } else if !path.exists() {
        format!("`{source}` is neither a preset nor a file{}", suggest(source, presets))
    } else if depth > EXTENDS_LIMIT {
        format!("more than {EXTENDS_LIMIT} files extend each other; is there a loop?")
    } else {
        return Ok(path);
    }))
}
