//! Walkers under a controller in Python.

use crate::experiment::{Assembled, Experiment};
use crate::tables::Array;
use crate::workers::Threads;
use morphevo::Trial;
use morphevo::study::{self, Padding, Transition};
use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::prelude::*;

/// Motors, joints and sensors.
type Size = (usize, usize, usize);
/// The observations end to end, and the fields of each robot's [`Transition`].
type Step<'py> = (
    Array<'py, f32>,
    Array<'py, f64>,
    Array<'py, bool>,
    Array<'py, bool>,
    Array<'py, f64>,
    Array<'py, bool>,
);

fn size(Padding { motors, joints, sensors }: Padding) -> Size {
    (motors, joints, sensors)
}

/// One episode for each of some robots.
#[pyclass(module = "morphevo._native")]
pub struct Episodes {
    inner: study::Episodes,
    threads: Threads,
}

impl Episodes {
    fn field<'py, T: numpy::Element>(
        &self,
        py: Python<'py>,
        of: fn(Transition) -> T,
    ) -> Array<'py, T> {
        Vec::from_iter(self.inner.transitions().map(of)).into_pyarray(py)
    }
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(
        py: Python,
        experiment: &Experiment,
        robots: Vec<Py<Assembled>>,
        padding: Option<Size>,
    ) -> PyResult<Self> {
        let robots = Vec::from_iter(robots.iter().map(|robot| &robot.get().0));
        let padding = padding.map(|(motors, joints, sensors)| Padding { motors, joints, sensors });
        let threads = experiment.threads;
        Ok(Self {
            inner: threads.work(py, || experiment.inner.episodes(&robots, padding))?,
            threads,
        })
    }

    fn padding(&self) -> Size {
        size(self.inner.padding())
    }

    fn sizes(&self) -> Vec<Size> {
        self.inner.sizes().map(size).collect()
    }

    fn fields(&self) -> Vec<(&'static str, usize, usize)> {
        self.inner.padding().fields().map(|(name, it)| (name, it.start, it.end)).into()
    }

    fn observation_mask<'py>(&self, py: Python<'py>) -> Array<'py, bool> {
        self.inner.observation_mask().into_pyarray(py)
    }

    fn tick_seconds(&self) -> f64 {
        self.inner.tick_seconds()
    }

    /// Steps under any `actions`, and then starts some robots again, each in a trial.
    fn advance<'py>(
        &mut self,
        py: Python<'py>,
        actions: Option<PyReadonlyArray2<f64>>,
        restarts: Vec<(usize, u32)>,
    ) -> PyResult<Step<'py>> {
        let actions = actions.map(|it| Vec::from_iter(it.as_array().iter().copied()));
        let restarts =
            Vec::from_iter(restarts.iter().map(|&(robot, it)| (robot, Trial::fresh(it))));
        let inner = &mut self.inner;
        let observations = self.threads.finish(py, || {
            actions.map_or(Ok(()), |actions| inner.step(&actions))?;
            inner.reset(&restarts)?;
            Ok(inner.observations())
        })?;
        Ok((
            observations.into_pyarray(py),
            self.field(py, |it| it.reward),
            self.field(py, |it| it.terminated),
            self.field(py, |it| it.truncated),
            self.field(py, |it| it.score),
            self.field(py, |it| it.failed),
        ))
    }
}
