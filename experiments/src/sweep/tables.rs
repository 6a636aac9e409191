//! The CSV files of a sweep's runs, read back exactly.

use super::{Plan, Run, State};
use crate::{Cell, Error, Result, Table, files};
use morphevo_engine::interruption;
use std::collections::BTreeSet;
use std::io::Read;
use std::path::Path;

/// The column that lists ids, and so is text even where it has only one.
const LIST_COLUMN: &str = "parents";
/// The largest table that is read, in bytes.
const SIZE_LIMIT: u64 = 4 << 30;

impl Plan {
    /// The names, without `.csv`, of the tables that any run has.
    pub fn table_names(&self) -> BTreeSet<String> {
        let folders = self.runs.iter().map(|&run| std::fs::read_dir(self.run_folder(run).path()));
        let names = folders.flatten().flatten().flatten().map(|entry| entry.file_name());
        names.filter_map(|name| Some(name.to_str()?.strip_suffix(".csv")?.to_owned())).collect()
    }

    /// A run's table, if it has one of that name. A run that is not done may be in the middle of a
    /// row, which is left out.
    pub fn table(&self, run: Run, state: &State, name: &str) -> Result<Option<Table>> {
        let path = self.run_folder(run).path().join(format!("{name}.csv"));
        path.is_file().then(|| read_table(&path, *state != State::Done)).transpose()
    }
}

/// Reads a CSV file of results. A column has numbers, unless any of its cells is other text.
pub fn read_table(path: &Path, may_be_cut_short: bool) -> Result<Table> {
    let (file, mut bytes) = (files::open(path)?, Vec::new());
    if file.metadata().is_ok_and(|it| it.len() > SIZE_LIMIT) {
        return Err(Error::in_file(path, format!("it is over {} GiB", SIZE_LIMIT >> 30)));
    }
    file.take(SIZE_LIMIT).read_to_end(&mut bytes).map_err(|it| files::unreadable(path, it))?;
    if may_be_cut_short {
        bytes.truncate(bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1));
    }
    let fault = |cause: csv::Error| Error::in_file(path, cause);
    let mut reader = csv::Reader::from_reader(&bytes[..]);
    let mut table = Table::new(reader.headers().map_err(fault)?);
    if table.columns.len() == 1 {
        return Err(Error::at_line(path, 1, "expected commas between its columns"));
    }
    let records = reader.records().inspect(|_| interruption::point());
    let mut records = records.collect::<Result<Vec<_>, _>>().map_err(fault)?;
    records.retain(|record| record.iter().any(|cell| !cell.is_empty()));

    let number = |cell: &str| if cell.is_empty() { Some(f64::NAN) } else { cell.parse().ok() };
    table.rows = vec![Vec::with_capacity(table.columns.len()); records.len()];
    for (column, name) in table.columns.iter().enumerate() {
        interruption::point();
        let numbers: Option<Vec<f64>> = records.iter().map(|it| number(&it[column])).collect();
        let numbers = numbers.filter(|_| name != LIST_COLUMN);
        for (place, (row, record)) in table.rows.iter_mut().zip(&records).enumerate() {
            row.push(
                numbers.as_ref().map_or_else(|| Cell::from(&record[column]), |it| it[place].into()),
            );
        }
    }
    Ok(table)
}
