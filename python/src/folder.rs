//! The folder of a run or a sweep.

use crate::settings::to_python;
use crate::tables::columns;
use crate::workers::Threads;
use morphevo::Catalog;
use morphevo::settings::toml::Value as Toml;
use morphevo::sweep::{self, Plan, State, SweepFolder};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::collections::BTreeSet;
use std::path::PathBuf;

/// The columns of a CSV file of results.
#[pyfunction]
pub fn read_table(py: Python<'_>, path: PathBuf) -> PyResult<Bound<'_, PyDict>> {
    columns(py, &Threads::ONE.work(py, || sweep::read_table(&path, false))?)
}

/// The runs in a folder, as they stood when it was read.
#[pyclass(frozen, module = "morphevo._native")]
pub struct Folder {
    plan: Plan,
    states: Vec<State>,
}

#[pymethods]
impl Folder {
    #[new]
    fn new(py: Python, path: PathBuf) -> PyResult<Self> {
        Threads::new(None)?.work(py, || {
            let catalog = Catalog::builtin();
            let plan = SweepFolder::read(&catalog, &path)?;
            Ok(Self { states: plan.states(&catalog)?, plan })
        })
    }

    fn is_single_run(&self) -> bool {
        self.plan.is_single_run()
    }

    fn table_names(&self) -> BTreeSet<String> {
        self.plan.table_names()
    }

    /// Each run's levels, seed, state and folder. A level that is a list goes by its name.
    fn runs<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyDict>>> {
        let design = &self.plan.design;
        let describe = |(&run, state): (&sweep::Run, &State)| {
            let row = PyDict::new(py);
            for (factor, level) in design.factors.iter().zip(design.levels(run.condition)) {
                let is_named = |it: &sweep::Level| {
                    it.is_renamed() || matches!(it.value, Toml::Array(_) | Toml::String(_))
                };
                let level = &factor.levels[level];
                match factor.levels.iter().any(is_named) {
                    true => row.set_item(&factor.key, &level.name)?,
                    false => row.set_item(&factor.key, to_python(py, &level.value)?)?,
                }
            }
            row.set_item("seed", design.seed(run))?;
            row.set_item("state", state.name())?;
            row.set_item("folder", self.plan.run_folder(run).path().as_os_str())?;
            Ok(row)
        };
        self.plan.runs.iter().zip(&self.states).map(describe).collect()
    }

    /// Each run's table of this name, if it has one.
    fn tables<'py>(
        &self,
        py: Python<'py>,
        name: &str,
    ) -> PyResult<Vec<Option<Bound<'py, PyDict>>>> {
        let read = |(&run, state)| {
            let table = Threads::ONE.work(py, || self.plan.table(run, state, name))?;
            py.check_signals()?;
            table.map(|table| columns(py, &table)).transpose()
        };
        self.plan.runs.iter().zip(&self.states).map(read).collect()
    }
}
