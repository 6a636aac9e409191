//! Tables and outcomes as NumPy's arrays.

use morphevo::{Cell, Outcome, Table};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

pub type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// Each column by name: an array of numbers, or a list of text.
pub fn columns<'py>(py: Python<'py>, table: &Table) -> PyResult<Bound<'py, PyDict>> {
    let columns = PyDict::new(py);
    for (index, name) in table.columns.iter().enumerate() {
        let cells = || table.rows.iter().filter_map(|row| row.get(index));
        let number = |cell: &Cell| if let Cell::Number(it) = *cell { Some(it) } else { None };
        match cells().map(number).collect::<Option<Vec<f64>>>() {
            Some(numbers) => columns.set_item(name, numbers.into_pyarray(py))?,
            None => columns.set_item(name, Vec::from_iter(cells().map(Cell::to_string)))?,
        }
    }
    Ok(columns)
}

/// Some outcomes: their finite rows end to end, and which of them failed.
#[derive(Default)]
pub struct Rows(Vec<f64>, Vec<bool>);

impl Rows {
    pub fn new<'a>(outcomes: impl IntoIterator<Item = &'a Outcome>, failed_score: f64) -> Self {
        let mut rows = Self::default();
        for outcome in outcomes {
            rows.0.extend(outcome.finite_row(failed_score));
            rows.1.push(outcome.failed());
        }
        rows
    }
}

impl<'py> IntoPyObject<'py> for Rows {
    type Target = pyo3::types::PyTuple;
    type Output = Bound<'py, Self::Target>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        (self.0.into_pyarray(py), self.1.into_pyarray(py)).into_pyobject(py)
    }
}
