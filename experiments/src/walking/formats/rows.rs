//! What RoboGen's plain-text files share: rows of fields between blanks, with `#` comments.

use crate::{Error, Result};
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

/// A line that holds something.
pub(crate) struct Row<'a> {
    pub path: &'a Path,
    /// From 1.
    pub line: usize,
    pub indent: &'a str,
    pub fields: Vec<&'a str>,
}

/// The lines of `text` with their numbers, whether they end in LF, CRLF or CR.
pub(crate) fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split('\r')))
}

/// The rows of `text`, without comments and blank lines.
pub(crate) fn rows<'a>(path: &'a Path, text: &'a str) -> impl Iterator<Item = Row<'a>> {
    numbered_lines(text).filter_map(move |(line, text)| {
        // A name may hold a `#`.
        let starts_field = |before: &str| !before.ends_with(|it: char| !it.is_whitespace());
        let fields: Vec<&str> = without_comment(text, starts_field).split_whitespace().collect();
        let indent = &text[..text.len() - text.trim_start().len()];
        (!fields.is_empty()).then_some(Row { path, line, indent, fields })
    })
}

/// `line` up to the first `#` at which a comment `may_start`, given the text before it.
pub(crate) fn without_comment(line: &str, may_start: fn(&str) -> bool) -> &str {
    let mut splits = line.match_indices('#').map(|(place, _)| line.split_at(place));
    match splits.find(|(before, _)| may_start(before)) {
        Some((before, rest)) if !starts_with_error_cell(rest) => before,
        _ => line,
    }
}

/// A spreadsheet saves a failed formula as `#REF!`, `#N/A` or their like in its own language, and a
/// number that is too wide for its column as `####`. Taken as comments, they would lose their row.
fn starts_with_error_cell(text: &str) -> bool {
    const ENGLISH: [&str; 7] = ["#REF!", "#N/A", "#DIV/0!", "#VALUE!", "#NAME?", "#NUM!", "#NULL!"];
    let (cell, rest) = text.split_once([' ', '\t', ',', ';']).unwrap_or((text, ""));
    let cell = cell.trim_end_matches('"');
    let word = cell.trim_start_matches('#');
    let is_in_capitals = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    let is_foreign =
        is_in_capitals && (word.ends_with(['!', '?']) || word.contains('/') || word == "NV");
    let is_too_wide = word.is_empty() && cell.len() > 2 && rest.contains(char::is_numeric);
    let has_prose = rest.split_whitespace().any(|field| field.starts_with(char::is_alphabetic));
    ENGLISH.contains(&cell) || (is_foreign || is_too_wide) && !has_prose
}

impl Row<'_> {
    pub fn error(&self, message: impl Display) -> Error {
        Error::at_line(self.path, self.line, message)
    }

    /// The field at `index` as a finite number.
    pub fn number<T: FromStr + Into<f64> + Copy>(&self, index: usize) -> Result<T> {
        let field = self.fields[index];
        field
            .parse()
            .ok()
            .filter(|&number: &T| number.into().is_finite())
            .ok_or_else(|| self.error(not_a_number(field)))
    }

    /// The field at `index` as a whole number, which stands for `what`.
    pub fn whole<T: FromStr>(&self, index: usize, what: &str) -> Result<T> {
        let field = self.fields[index];
        field.parse().map_err(|_| self.error(format!("`{field}` is not {what}")))
    }
}

/// Why `field` is no number, as far as that can be told.
pub(crate) fn not_a_number(field: &str) -> String {
    let hint = if field.starts_with('#') {
        ", but a spreadsheet's error; mend the cell, or put a blank after the # of a comment"
    } else if field.contains([',', ';']) {
        "; put one kind of separator between numbers, and a point before decimals"
    } else {
        ""
    };
    format!("`{field}` is not a number{hint}")
}
