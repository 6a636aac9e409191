//! The report of a sweep or a single run: one offline page, and its figures and tables as files.
//!
//! `record` reads each run, or `rows` its row of a former report, and `results` holds them all.
//! `compare` and `claim` judge differences, and `figures` and `tables` show them. `exhibits` draws
//! what a study's [`Paper`](crate::paper::Paper) asks for, and `general` what any other sweep gets.
//! `frame` adds what surrounds either, and `output` writes the document.

mod claim;
mod compare;
mod document;
mod exhibits;
mod figures;
mod frame;
mod fronts;
mod general;
mod interactions;
mod labels;
mod maps;
mod output;
mod positions;
mod record;
mod results;
mod rows;
mod tables;
mod trend;

use crate::sweep::Plan;
use crate::{Catalog, Result};
use std::path::PathBuf;

/// A report that has been written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Report {
    /// Its `index.html`.
    pub page: PathBuf,
    /// The number of runs that are done, and so in its figures and tests.
    pub done: usize,
    /// What a reader must know before trusting it. The page says the same.
    pub warnings: Vec<String>,
}

/// Writes the report of `plan`, from [`SweepFolder::read`](crate::sweep::SweepFolder::read), into
/// the `report` folder within it. Champions are scored again and audited on rayon's pool, and
/// `on_run` is called after each run. Commands in the report begin with `program`.
///
/// A folder that has a `runs.csv` in place of its runs is reported from those rows.
pub fn write(
    catalog: &Catalog,
    plan: &Plan,
    program: &str,
    on_run: &(dyn Fn() + Sync),
) -> Result<Report> {
    let folder = output::Folder::claim(plan.folder.path().join("report"))?;
    plan.design.treatment()?;
    let records = match rows::stand_in(plan) {
        Some(path) => rows::read(plan, &path)?,
        None => record::read_all(catalog, plan, program, on_run)?,
    };
    let results = results::Results::new(catalog, plan, records)?;
    let document = frame::document(catalog, &results)?;
    let page = folder.write(&document, &frame::runs_table(&results))?;
    Ok(Report { page, done: results.done_count(), warnings: document.warnings })
}

pub(crate) fn is_from_rows(plan: &Plan) -> bool {
    rows::stand_in(plan).is_some()
}
