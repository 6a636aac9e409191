//! Writing a document to the report's folder.

mod html;
mod latex;

use super::document::{Document, Entry, Item, Sheet};
use crate::{Cell, Error, Result, Table, files};
use std::collections::BTreeMap;
use std::fs::{self, DirEntry};
use std::path::{Component, Path, PathBuf};

/// Lists the files of the last report, so that the next can remove those, and only those, that it
/// does not replace.
const MANIFEST: &str = ".files";

/// A folder that is new, empty, or a former report's.
pub struct Folder {
    path: PathBuf,
    former: String,
}

impl Folder {
    pub fn claim(path: PathBuf) -> Result<Self> {
        let has_files = entries(&path).any(|entry| !is_partial(&entry));
        let former = match has_files {
            true => files::read_text(&path.join(MANIFEST)).map_err(|_| {
                Error::in_file(
                    &path,
                    "it holds files that are not a report's, so nothing was changed; move them",
                )
            })?,
            false => String::new(),
        };
        Ok(Self { path, former })
    }

    /// Gives the page's path.
    pub fn write(&self, document: &Document, runs: &Table) -> Result<PathBuf> {
        let mut contents = BTreeMap::from([("runs.csv".to_owned(), runs.to_csv())]);
        for item in document.sections.iter().flat_map(|section| &section.items) {
            match item {
                Item::Figure(caption, figure) => {
                    contents.insert(format!("figures/{}.svg", caption.name), figure.to_svg());
                }
                Item::Table(caption, sheet) => {
                    contents
                        .insert(format!("tables/{}.csv", caption.name), to_table(sheet).to_csv());
                    contents.insert(
                        format!("tables/{}.tex", caption.name),
                        latex::table(caption, sheet),
                    );
                }
                Item::Paragraph(_) | Item::Command(_) => {}
            }
        }
        contents.insert("index.html".to_owned(), html::page(document, &contents));

        let is_inside = |name: &&str| {
            Path::new(name).components().all(|part| matches!(part, Component::Normal(_)))
        };
        for name in
            self.former.lines().filter(is_inside).filter(|name| !contents.contains_key(*name))
        {
            let _ = fs::remove_file(self.path.join(name));
        }
        let folders = ["", "figures", "tables"].map(|name| self.path.join(name));
        for entry in folders.iter().flat_map(|folder| entries(folder)).filter(is_partial) {
            let _ = fs::remove_file(entry.path());
        }
        self.put(MANIFEST, &contents.keys().map(|name| format!("{name}\n")).collect::<String>())?;
        contents.iter().try_for_each(|(name, content)| self.put(name, content))?;
        Ok(self.path.join("index.html"))
    }

    fn put(&self, name: &str, content: &str) -> Result<()> {
        let path = self.path.join(name);
        let parent = path.parent().unwrap_or(&self.path);
        fs::create_dir_all(parent).map_err(|cause| Error::writing(parent, cause))?;
        files::write_unsynced(&path, content)
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// Whether a file was being written when an earlier report was killed.
fn is_partial(entry: &DirEntry) -> bool {
    entry.file_name().to_string_lossy().starts_with(files::PARTIAL_PREFIX)
}

/// A sheet with one plain value in each cell.
fn to_table(sheet: &Sheet) -> Table {
    let suffixes = |column: usize| -> Vec<&str> {
        let widest = sheet.rows.iter().map(|row| parts(&row[column])).max_by_key(Vec::len);
        widest.into_iter().flatten().map(|(suffix, _)| suffix).collect()
    };
    let suffixes: Vec<Vec<&str>> = (0..sheet.columns.len()).map(suffixes).collect();
    let names = sheet.columns.iter().zip(&suffixes);
    let mut table = Table::new(
        names.flat_map(|(name, ends)| ends.iter().map(move |end| format!("{name}{end}"))),
    );
    for row in &sheet.rows {
        table.push(row.iter().zip(&suffixes).flat_map(|(entry, suffixes)| {
            let cells = parts(entry).into_iter().map(|(_, cell)| cell);
            cells.chain(std::iter::repeat(Cell::Number(f64::NAN))).take(suffixes.len())
        }));
    }
    table
}

fn parts(entry: &Entry) -> Vec<(&'static str, Cell)> {
    // statrs uses the platform's logarithm, whose last bits vary; ten digits hide that.
    let number = |value: f64| Cell::Number(format!("{value:.9e}").parse().unwrap_or(value));
    match *entry {
        Entry::Text(ref text) | Entry::Strong(ref text) | Entry::Link(_, ref text) => {
            vec![("", text.clone().into())]
        }
        Entry::Count(count) => vec![("", number(count as f64))],
        Entry::Number(value) | Entry::Effect(value) | Entry::P(value, _) => {
            vec![("", number(value))]
        }
        Entry::Estimate(value, [low, high]) => {
            vec![("", number(value)), (", low", number(low)), (", high", number(high))]
        }
        Entry::Spread(mean, deviation) => {
            vec![("", number(mean)), (", deviation", number(deviation))]
        }
    }
}
