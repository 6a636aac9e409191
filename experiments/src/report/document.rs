//! A report as plain data, apart from the formats that it is written in.

use crate::chart::Figure;
use crate::paper::Caption;

pub struct Document {
    pub title: String,
    pub summary: String,
    pub warnings: Vec<String>,
    pub sections: Vec<Section>,
}

pub struct Section {
    pub title: &'static str,
    pub items: Vec<Item>,
}

pub enum Item {
    Paragraph(String),
    Command(String),
    Figure(Caption, Figure),
    Table(Caption, Sheet),
}

/// A table whose entries know how they are to be shown.
#[derive(Default)]
pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Entry>>,
    /// Whether the page hides it until it is asked for.
    pub is_folded: bool,
}

impl Sheet {
    /// A table from rows in which each entry bears its column's name.
    pub fn from_rows<Name: Into<String>>(
        rows: impl IntoIterator<Item = Vec<(Name, Entry)>>,
    ) -> Self {
        let mut sheet = Self::default();
        for row in rows {
            let (names, entries): (Vec<Name>, Vec<Entry>) = row.into_iter().unzip();
            sheet.columns = names.into_iter().map(Into::into).collect();
            sheet.rows.push(entries);
        }
        sheet
    }

    /// The sheet with its first column as its headings, and its headings as its first column.
    pub fn transposed(self, corner: &str) -> Self {
        let row = |column: usize| {
            let entries = self.rows.iter().map(|row| (row[0].display(), row[column].clone()));
            [(corner.to_owned(), Entry::text(&self.columns[column]))]
                .into_iter()
                .chain(entries)
                .collect()
        };
        Self::from_rows((1..self.columns.len()).map(row))
    }

    pub fn folded(self) -> Self {
        Self { is_folded: true, ..self }
    }

    /// Whether a column holds words, which stand on the left.
    pub fn is_text(&self, column: usize) -> bool {
        let is_text = |row: &Vec<Entry>| {
            matches!(row[column], Entry::Text(_) | Entry::Strong(_) | Entry::Link(..))
        };
        self.rows.iter().all(is_text)
    }
}

/// One value of a table. NaN is a missing number.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Text(String),
    /// Text that stands out.
    Strong(String),
    /// Text, and a path from the report's folder.
    Link(String, String),
    Count(usize),
    Number(f64),
    /// A standardised effect size.
    Effect(f64),
    /// A p-value, and whether it is significant.
    P(f64, bool),
    /// An estimate and the ends of its interval.
    Estimate(f64, [f64; 2]),
    /// A mean and a standard deviation.
    Spread(f64, f64),
}

impl Entry {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    pub fn is_strong(&self) -> bool {
        matches!(self, Self::Strong(_) | Self::P(_, true))
    }

    /// The entry rounded for reading.
    pub fn display(&self) -> String {
        match *self {
            Self::Text(ref text) | Self::Strong(ref text) | Self::Link(ref text, _) => text.clone(),
            Self::Count(count) => count.to_string(),
            Self::P(p, _) if p < 0.001 => "< 0.001".to_owned(),
            Self::P(p, _) => round(p, 3),
            Self::Effect(size) => round(size, 2),
            Self::Number(value) if value.fract() == 0.0 => round(value, 0),
            Self::Number(value) => round(value, decimals(&[value])),
            Self::Estimate(value, [low, high]) if low.is_finite() => {
                let decimals = decimals(&[value, low, high]);
                let [value, low, high] = [value, low, high].map(|number| round(number, decimals));
                format!("{value} [{low}, {high}]")
            }
            Self::Spread(mean, deviation) if deviation.is_finite() => {
                let decimals = decimals(&[mean, deviation]);
                format!("{} ± {}", round(mean, decimals), round(deviation, decimals))
            }
            Self::Estimate(value, _) | Self::Spread(value, _) => round(value, decimals(&[value])),
        }
    }
}

/// The decimals that give the largest of some numbers three digits.
fn decimals(numbers: &[f64]) -> usize {
    match numbers.iter().fold(0.0, |largest: f64, number| largest.max(number.abs())) {
        0.0 => 0,
        largest => (2.0 - libm::log10(largest).floor()).clamp(0.0, 9.0) as usize,
    }
}

fn round(number: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", number.abs());
    let is_zero = digits.bytes().all(|digit| matches!(digit, b'0' | b'.'));
    match number {
        _ if !number.is_finite() => "–".to_owned(),
        ..0.0 if !is_zero => format!("−{digits}"),
        _ => digits,
    }
}

/// A share as a percentage for prose, such as `95%`.
pub fn percent(share: f64) -> String {
    format!("{}%", (share * 1e6).round() / 1e4)
}
