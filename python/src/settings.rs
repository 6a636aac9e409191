//! Settings' values, between Python and TOML.

use crate::InputError;
use morphevo::settings::toml::Value as Toml;
use morphevo::settings::{Assignment, Origin};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyString};

/// `morphevo._arguments` has already made the value plain, and limited its depth.
pub fn assignment(key: &str, value: &Bound<PyAny>) -> PyResult<Assignment> {
    let unusable =
        |_| InputError::new_err(format!("`{key}`: no setting takes a value like {value}"));
    Ok(Assignment::new(key, to_toml(value).map_err(unusable)?, Origin::Default))
}

fn to_toml(value: &Bound<PyAny>) -> PyResult<Toml> {
    Ok(if value.is_instance_of::<PyBool>() {
        Toml::Boolean(value.extract()?)
    } else if value.is_instance_of::<PyInt>() {
        Toml::Integer(value.extract()?)
    } else if value.is_instance_of::<PyFloat>() {
        Toml::Float(value.extract()?)
    } else if value.is_instance_of::<PyString>() {
        Toml::String(value.extract()?)
    } else {
        let items = value.cast::<PyList>()?.iter();
        Toml::Array(items.map(|item| to_toml(&item)).collect::<PyResult<_>>()?)
    })
}

pub fn to_python<'py>(py: Python<'py>, value: &Toml) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Toml::Boolean(flag) => flag.into_bound_py_any(py),
        Toml::Integer(number) => number.into_bound_py_any(py),
        Toml::Float(number) => number.into_bound_py_any(py),
        Toml::String(text) => text.into_bound_py_any(py),
        Toml::Array(items) => {
            let items = items.iter().map(|item| to_python(py, item));
            items.collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
        Toml::Table(table) => {
            let items = table.iter().map(|(key, item)| Ok((key, to_python(py, item)?)));
            let items = items.collect::<PyResult<std::collections::BTreeMap<_, _>>>()?;
            items.into_bound_py_any(py)
        }
        Toml::Datetime(time) => time.to_string().into_bound_py_any(py),
    }
}
