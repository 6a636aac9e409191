//! A walker's brain on its own.

use crate::experiment::{Assembled, Experiment};
use crate::tables::Array;
use crate::{InputError, raise};
use morphevo::engine::articulated;
use numpy::IntoPyArray;
use pyo3::prelude::*;

/// A brain that ticks when it is told to.
#[pyclass(module = "morphevo._native")]
pub struct Brain(articulated::Brain);

#[pymethods]
impl Brain {
    #[new]
    fn new(experiment: &Experiment, robot: &Assembled) -> PyResult<Self> {
        experiment.inner.brain(&robot.0).map(Self).map_err(raise)
    }

    fn inputs(&self) -> usize {
        self.0.inputs()
    }

    fn tick_seconds(&self) -> f64 {
        self.0.tick_seconds()
    }

    fn delay_seconds(&self) -> f64 {
        self.0.delay_seconds()
    }

    fn tick<'py>(&mut self, py: Python<'py>, sensors: Vec<f32>) -> PyResult<Array<'py, f64>> {
        let inputs = self.0.inputs();
        if sensors.len() != inputs || !sensors.iter().all(|reading| reading.is_finite()) {
            return Err(InputError::new_err(format!("the brain needs {inputs} finite readings")));
        }
        Ok(self.0.tick(&sensors).into_pyarray(py))
    }
}
