//! `morphevo._native`: the library's values as Python's. It holds no rule of its own, and the
//! classes that users see are in `morphevo/`.

mod brain;
mod episodes;
mod experiment;
mod folder;
mod replay;
mod run;
mod settings;
mod tables;
mod workers;

use morphevo::{Catalog, Error, cli, files};
use pyo3::prelude::*;
use std::ffi::OsString;
use std::path::PathBuf;

pyo3::import_exception!(morphevo.errors, InputError);
pyo3::import_exception!(morphevo.errors, WorkError);

/// The exception for an error, with the command line's message.
fn raise(error: Error) -> PyErr {
    match error {
        Error::Input(message) => InputError::new_err(message),
        Error::Failure(message) => WorkError::new_err(message),
    }
}

/// Runs the `morphevo` command, and gives its exit code.
#[pyfunction]
fn command(py: Python, arguments: Vec<OsString>) -> u8 {
    cli::set_arguments(arguments);
    py.detach(|| cli::exit_code(&Catalog::builtin()))
}

/// A write that fails leaves any older file whole.
#[pyfunction]
fn write_file(path: PathBuf, text: &str) -> PyResult<()> {
    files::write_atomically(&path, text).map_err(raise)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{command, write_file};
    #[pymodule_export]
    use crate::brain::Brain;
    #[pymodule_export]
    use crate::episodes::Episodes;
    #[pymodule_export]
    use crate::experiment::{Assembled, Experiment, named_robots, read_robots, recognise, suggest};
    #[pymodule_export]
    use crate::folder::{Folder, read_table};
    #[pymodule_export]
    use crate::replay::Replays;
    #[pymodule_export]
    use crate::run::Run;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
