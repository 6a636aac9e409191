//! A sweep's runs as the `runs.csv` of a former report has them, for when their folders are gone.

use super::record::Record;
use crate::sweep::{Plan, Run, State};
use crate::{Error, Result, files};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The `runs.csv` that stands in for a sweep's runs, if it has no folder of them.
pub fn stand_in(plan: &Plan) -> Option<PathBuf> {
    let (folder, rows) = (plan.folder.path(), plan.folder.path().join("runs.csv"));
    (rows.is_file() && !folder.join("runs").exists() && !plan.is_single_run()).then_some(rows)
}

/// A run's folder from the sweep's, as `runs.csv` and links spell it.
pub fn folder(plan: &Plan, run: Run) -> String {
    let path = plan.relative_path(run);
    path.iter().map(|name| name.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Every run of the design, condition by condition. One with no row is missing.
pub fn read(plan: &Plan, path: &Path) -> Result<Vec<Record>> {
    let text = files::read_text(path)?;
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let header = reader.headers().map_err(|cause| Error::in_file(path, cause))?.clone();
    let [state, place, command] = ["state", "folder", "command"].map(|name| {
        header.iter().position(|column| column == name).ok_or_else(|| {
            let advice = "a report's runs.csv has one, and commas between its columns";
            Error::at_line(path, 1, format!("there is no column `{name}`; {advice}"))
        })
    });
    let (state, place, command) = (state?, place?, command?);

    let runs = plan.design.all_runs();
    let mut unseen: BTreeMap<String, usize> =
        runs.iter().enumerate().map(|(index, &run)| (folder(plan, run), index)).collect();
    let mut records: Vec<Record> =
        runs.into_iter().map(|run| Record::new(run, State::Missing, String::new())).collect();
    for row in reader.records() {
        let row = row.map_err(|cause| Error::in_file(path, cause))?;
        let line = row.position().map_or(0, |position| position.line() as usize);
        if row.iter().all(str::is_empty) {
            continue;
        }
        let index = unseen.remove(&row[place]).ok_or_else(|| {
            let fault = "is not a run of design.toml, or has a row already";
            Error::at_line(path, line, format!("`{}` {fault}", &row[place]))
        })?;
        let record = &mut records[index];
        record.command = row[command].to_owned();
        if !row[state].eq_ignore_ascii_case(State::Done.name()) {
            continue;
        }
        record.state = State::Done;
        for (column, cell) in header.iter().zip(&row).take(place).skip(state + 1) {
            let value = if cell.is_empty() { Ok(f64::NAN) } else { cell.parse() };
            let fault =
                |_| Error::at_line(path, line, format!("`{column}`: `{cell}` is not a number"));
            record.data.set(column, value.map_err(fault)?);
        }
        plan.design
            .model_version
            .iter()
            .for_each(|&one| record.data.set("model_version", one.into()));
    }
    Ok(records)
}
