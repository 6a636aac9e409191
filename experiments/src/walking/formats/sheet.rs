//! Files of rows of numbers, as RoboGen reads them and as spreadsheets save them.

use super::rows::{not_a_number, numbered_lines, without_comment};
use crate::{Error, Result, files};
use std::path::Path;

/// The columns of each form that a row can take. A grid of any width has none.
pub(in crate::walking) type Forms = &'static [&'static [&'static str]];

/// Gives each row of the file at `path` to `add`, with its line.
pub(in crate::walking) fn read(
    path: &Path,
    forms: Forms,
    mut add: impl FnMut(usize, &[f64]) -> Result<(), String>,
) -> Result<()> {
    let text = files::read_text(path)?;
    let lines = || {
        let lines =
            numbered_lines(&text).map(|(line, text)| (line, without_comment(text, |_| true)));
        lines
            .filter(|(_, text)| text.contains(|it: char| !it.is_whitespace() && !",;".contains(it)))
    };
    // Among a grid's rows, one of empty cells may be a blank line, or a row of missing numbers.
    let among_rows = lines().next().zip(lines().last()).map(|(first, last)| first.0..last.0);
    let is_gap = |(line, text): &(usize, &str)| {
        among_rows.as_ref().is_some_and(|rows| rows.contains(line))
            && text.contains([',', ';'])
            && cells(text).all(str::is_empty)
    };
    if let Some((line, _)) = numbered_lines(&text).find(is_gap).filter(|_| forms.is_empty()) {
        return Err(Error::at_line(
            path,
            line,
            "this row's cells are all empty; fill them, or take it out",
        ));
    }
    let empty_cells_before = |text| cells(text).take_while(|cell| cell.is_empty()).count();
    // What all of several rows have before them is a margin. In one row it may be a missing number.
    let margin = lines().nth(1).and(lines().map(|(_, text)| empty_cells_before(text)).min());
    let has_decimal_commas = lines().any(|(_, text)| text.contains(';') && text.contains(','));
    let mut sheet = Sheet { forms, has_decimal_commas, places: None };
    for (index, (line, text)) in lines().enumerate() {
        let mut cells: Vec<&str> = cells(text).skip(margin.unwrap_or(0)).collect();
        cells.truncate(cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1));
        let is_words =
            !cells.iter().any(|cell| cell.starts_with('#') || sheet.number(cell).is_ok());
        let read = match index == 0 && is_words && text.contains(char::is_alphabetic) {
            true => sheet.read_header(&cells),
            false => sheet.numbers(&cells, text).and_then(|numbers| add(line, &numbers)),
        };
        read.map_err(|message| Error::at_line(path, line, message))?;
    }
    Ok(())
}

/// The cells of a line, the empty ones too. RoboGen's users mix tabs and blanks in one line.
fn cells(line: &str) -> impl Iterator<Item = &str> {
    // `0,5 1,5` and `0,5, 1,5` have decimal commas, and stay whole so as to be refused.
    let is_csv = line.contains(',')
        && line.split(',').all(|cell| cell.split_whitespace().count() < 2)
        && [0, line.matches(',').count()].contains(&blanks_after_commas(line));
    let separator = match line {
        _ if line.contains(';') => ';',
        _ if is_csv => ',',
        _ if line.trim().contains('\t') => '\t',
        _ => ' ',
    };
    let line = if separator == ' ' { line.trim() } else { line };
    let cells = line.split(separator).filter(move |cell| separator != ' ' || !cell.is_empty());
    let words = cells.flat_map(move |cell| {
        let is_whole = separator == ';' || cell.trim().is_empty();
        let whole = is_whole.then_some(cell.trim());
        whole.into_iter().chain(cell.split_whitespace().filter(move |_| !is_whole))
    });
    words.map(|word| word.strip_prefix('"').and_then(|it| it.strip_suffix('"')).unwrap_or(word))
}

fn blanks_after_commas(line: &str) -> usize {
    line.split(',').skip(1).filter(|cell| cell.starts_with(char::is_whitespace)).count()
}

struct Sheet {
    /// A header leaves one.
    forms: Forms,
    /// Under a header, the place in a row of each column of its form.
    places: Option<Vec<usize>>,
    /// Only between semicolons, where spreadsheets put them and they can mean nothing else.
    has_decimal_commas: bool,
}

impl Sheet {
    /// Any other header could mean other quantities or units.
    fn read_header(&mut self, cells: &[&str]) -> Result<(), String> {
        if self.forms.is_empty() {
            return Err(
                "this is a title or a header, and only numbers are read; put # before it".into()
            );
        }
        let place = |name: &&str| cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        let form = self.forms.iter().find(|form| form.len() == cells.len());
        self.places = form.and_then(|form| form.iter().map(place).collect());
        self.forms = form.filter(|_| self.places.is_some()).map(std::slice::from_ref).ok_or_else(|| {
            let forms: Vec<String> = self.forms.iter().map(|form| form.join(" ")).collect();
            format!(
                "this is a title, or a header with other columns than `{}`; see that the columns \
                 are those, in m and degrees, and put # before this line",
                forms.join("` or `")
            )
        })?;
        Ok(())
    }

    fn numbers(&self, cells: &[&str], line: &str) -> Result<Vec<f64>, String> {
        let filled = cells.iter().filter(|cell| !cell.is_empty());
        let numbers = filled.map(|cell| self.number(cell)).collect::<Result<Vec<_>, _>>()?;
        let is_form = |count: usize| self.forms.iter().any(|form| form.len() == count);
        // Several tabs may only line the columns up, unless they leave room for a longer form.
        let is_spaced_evenly = cells.windows(2).all(|pair| pair.contains(&""));
        let is_aligned = !line.contains([',', ';'])
            && is_form(numbers.len())
            && (is_spaced_evenly || !is_form(cells.len()));
        match (cells.iter().position(|cell| cell.is_empty()), &self.places) {
            (Some(0), _) if self.forms.is_empty() => Err("cell 1 is empty; fill it, or if it is the corner \
                of a table's labels, save the numbers alone, in pandas with `header=False, index=False`".into()),
            (Some(index), _) if !is_aligned => {
                Err(format!("cell {} is empty; fill it, or take out its separator", index + 1))
            }
            (_, Some(places)) if places.len() != numbers.len() => Err(format!(
                "this row has {} numbers, and the header {} columns",
                numbers.len(),
                places.len()
            )),
            (_, Some(places)) => Ok(places.iter().map(|&place| numbers[place]).collect()),
            (_, None) => Ok(numbers),
        }
    }

    fn number(&self, cell: &str) -> Result<f64, String> {
        let number = match self.has_decimal_commas {
            true if cell.contains('.') => {
                return Err(format!("`{cell}` has a point, in a file with decimal commas"));
            }
            true => cell.replace(',', ".").parse(),
            false => cell.parse(),
        };
        number.ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| not_a_number(cell))
    }
}
