//! A run that Python takes on a generation at a time.

use crate::experiment::Experiment;
use crate::raise;
use crate::tables::{Rows, columns};
use crate::workers::Threads;
use morphevo::run::{DrivenRun, RunFolder, population_table};
use morphevo::{Catalog, Error, Result, Summary};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::path::PathBuf;

/// A run, in a folder or in memory.
#[pyclass(module = "morphevo._native")]
pub struct Run {
    /// Only ever taken to be dropped. The lock is never contended: it makes the run `Sync`.
    inner: Option<std::sync::Mutex<DrivenRun>>,
    threads: Threads,
    /// The process that holds its folder, if it has one.
    process: Option<u32>,
}

impl Run {
    /// Whether this is a copy in a forked child, which must leave the folder and its lock alone.
    fn is_a_copy(&self) -> bool {
        self.process.is_some_and(|process| process != std::process::id())
    }

    fn inner(&mut self) -> &mut DrivenRun {
        let inner = self.inner.as_mut().expect("it has not been dropped");
        inner.get_mut().unwrap_or_else(std::sync::PoisonError::into_inner)
    }

    fn work<T: Send>(
        &mut self,
        py: Python,
        job: impl FnOnce(&mut DrivenRun) -> Result<T> + Send,
    ) -> PyResult<T> {
        if self.is_a_copy() {
            let message = "this run was opened before `fork`, and its folder is the parent's";
            return Err(raise(Error::failure(message)));
        }
        let (threads, run) = (self.threads, self.inner());
        threads.work(py, || job(run))
    }
}

impl Drop for Run {
    fn drop(&mut self) {
        if self.is_a_copy() {
            std::mem::forget(self.inner.take());
        }
    }
}

#[pymethods]
impl Run {
    #[new]
    fn new(py: Python, experiment: &Experiment, folder: Option<PathBuf>) -> PyResult<Self> {
        let (folder, threads) = (folder.map(RunFolder::new), experiment.threads);
        let open = || DrivenRun::open(&Catalog::builtin(), &experiment.config, folder.as_ref());
        let inner = Some(threads.work(py, open)?.into());
        Ok(Self { inner, threads, process: folder.map(|_| std::process::id()) })
    }

    fn generation(&mut self) -> u32 {
        self.inner().checkpoint().generation()
    }

    fn is_finished(&mut self) -> bool {
        self.inner().checkpoint().is_finished()
    }

    fn history<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        columns(py, &self.inner().checkpoint().history.to_table())
    }

    fn population<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        columns(py, &population_table(self.inner().checkpoint()))
    }

    fn champion(&mut self) -> Option<(u64, String)> {
        let champion = self.inner().checkpoint().latest_champion()?;
        Some((champion.member.id.0, champion.robot.to_owned()))
    }

    fn survivors(&mut self, py: Python) -> PyResult<Vec<(u64, String)>> {
        self.work(py, |run| {
            let ids = run.checkpoint().survivors.iter().map(|member| member.id.0);
            Ok(ids.zip(run.survivor_robots()?).collect())
        })
    }

    fn advance(&mut self, py: Python) -> PyResult<Summary> {
        self.work(py, DrivenRun::advance)
    }

    fn ask(&mut self, py: Python) -> PyResult<Vec<(u64, String)>> {
        Ok(self.work(py, DrivenRun::ask)?.into_iter().map(|(id, robot)| (id.0, robot)).collect())
    }

    fn evaluate(&mut self, py: Python, failed_score: f64) -> PyResult<Rows> {
        self.work(py, |run| Ok(Rows::new(run.evaluate()?, failed_score)))
    }

    fn tell(&mut self, py: Python, scores: Vec<f64>) -> PyResult<Summary> {
        self.work(py, |run| run.tell(&scores))
    }

    fn close(&mut self) {
        if !self.is_a_copy() {
            self.inner().close();
        }
    }
}
