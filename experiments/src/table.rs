//! Tables of results, and their CSV form.

use std::fmt;

/// One value of a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Cell {
    /// A number. NaN stands for a missing one, and is written as an empty cell.
    Number(f64),
    /// Text, which may be a user's.
    Text(String),
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) if number.is_nan() => Ok(()),
            Self::Number(number) => write!(formatter, "{}", number + 0.0),
            Self::Text(text) => formatter.write_str(text),
        }
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<u32> for Cell {
    fn from(number: u32) -> Self {
        Self::Number(number.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}

/// Named columns, and rows with a cell for each.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    /// The header.
    pub columns: Vec<String>,
    /// The rows.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with no rows yet.
    pub fn new(columns: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row.
    pub fn push(&mut self, row: impl IntoIterator<Item = impl Into<Cell>>) {
        self.rows.push(row.into_iter().map(Into::into).collect());
    }

    /// The table as CSV, with numbers in the shortest form that reads back exactly. Text that a
    /// spreadsheet would run as a formula gets a leading apostrophe.
    pub fn to_csv(&self) -> String {
        self.to_csv_part(true)
    }

    /// The CSV of its rows, with its header only if they are the first of their file.
    pub(crate) fn to_csv_part(&self, is_first: bool) -> String {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
        let header: Vec<Cell> = self.columns.iter().cloned().map(Cell::Text).collect();
        for row in is_first.then_some(&header).into_iter().chain(&self.rows) {
            writer.write_record(row.iter().map(inert)).expect("writing to memory cannot fail");
        }
        let bytes = writer.into_inner().expect("writing to memory cannot fail");
        String::from_utf8(bytes).expect("the cells are text")
    }

    /// The table in aligned columns, with numbers rounded for reading.
    pub fn to_text(&self) -> String {
        let rounded = |cell: &Cell| match cell {
            Cell::Number(number) if number.is_nan() => "-".to_owned(),
            Cell::Number(number) if number.fract() != 0.0 => format!("{number:.3}"),
            _ => cell.to_string(),
        };
        let mut lines = vec![self.columns.clone()];
        lines.extend(self.rows.iter().map(|row| row.iter().map(rounded).collect()));
        let mut text = vec![String::new(); lines.len()];
        for column in 0..self.columns.len() {
            let cells = lines.iter().map(|line| line.get(column).map_or("", String::as_str));
            let width = cells.clone().map(|cell| cell.chars().count()).max().unwrap_or(0);
            let is_text =
                self.rows.iter().all(|row| matches!(row.get(column), Some(Cell::Text(_))));
            for (line, cell) in text.iter_mut().zip(cells) {
                *line +=
                    &if is_text { format!("{cell:width$}  ") } else { format!("{cell:>width$}  ") };
            }
        }
        text.iter().map(|line| format!("{}\n", line.trim_end())).collect()
    }
}

fn inert(cell: &Cell) -> String {
    match cell {
        Cell::Text(text)
            if text.starts_with(['=', '+', '-', '@', '\t', '\r'])
                && text.parse::<f64>().is_err() =>
        {
            format!("'{text}")
        }
        _ => cell.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_in_csv() {
        let mut table = Table::new(["robot", "score"]);
        table.push([Cell::from("=cmd(),\"x\""), Cell::from(-0.5)]);
        table.push([Cell::from("-9.81"), Cell::from(f64::NAN)]);
        assert_eq!(table.to_csv(), "robot,score\n\"'=cmd(),\"\"x\"\"\",-0.5\n-9.81,\n");
    }
}
