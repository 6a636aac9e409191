//! `history.snap`, which gains a snapshot in each generation: its row of `generations.csv`, its
//! champion, and how each newborn was bred.

use super::appended::Extent;
use crate::study::{Member, Newborn, Upbringing};
use crate::{Error, Result, Table, files};
use miniz_oxide::{deflate, inflate};
use morphevo_engine::evolution::Id;
use morphevo_engine::snapshot::{Kind, SIZE_LIMIT, Snapshot, SnapshotError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

/// The fastest level of DEFLATE, which already shrinks a robot's JSON several times.
const COMPRESSION: u8 = 1;

/// The content of `generations.csv`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct History {
    /// The columns' names.
    pub columns: Vec<String>,
    /// One row for each generation, from the founders on.
    pub rows: Vec<Vec<f64>>,
}

impl History {
    /// One column, from the founders on.
    pub fn series(&self, column: &str) -> Option<Vec<f64>> {
        let index = self.columns.iter().position(|name| name == column)?;
        self.rows.iter().map(|row| row.get(index).copied()).collect()
    }

    /// One column's value in the latest generation.
    pub fn latest(&self, column: &str) -> Option<f64> {
        let index = self.columns.iter().position(|name| name == column)?;
        self.rows.last()?.get(index).copied()
    }

    /// The history as a table.
    pub fn to_table(&self) -> Table {
        let mut table = Table::new(&self.columns);
        self.rows.iter().for_each(|row| table.push(row.iter().copied()));
        table
    }
}

/// The fields are in order of how often they are wanted, since a reader can stop after any.
#[derive(Serialize, Deserialize)]
struct Entry {
    row: Vec<f64>,
    champion: Member,
    /// Its JSON under DEFLATE; empty if it was the champion of the generation before.
    robot: Vec<u8>,
    births: Vec<(Upbringing, Vec<Id>)>,
}

/// The bytes that a generation adds. `robot` is the champion's, if the champion is new.
pub(super) fn entry(
    model_version: u32,
    row: &[f64],
    (champion, robot): (&Member, Option<&str>),
    newborns: &[Newborn],
) -> Result<Vec<u8>> {
    let birth = |it: &Newborn| (it.upbringing.clone(), it.member.lineage.parents.clone());
    let entry = Entry {
        row: row.to_vec(),
        champion: champion.clone(),
        robot: robot.map_or(Vec::new(), |it| deflate::compress_to_vec(it.as_bytes(), COMPRESSION)),
        births: newborns.iter().map(birth).collect(),
    };
    let snapshot = Snapshot::new(Kind::Generation, model_version, &entry);
    Ok(snapshot
        .map_err(|cause| Error::failure(format!("cannot save the run: {cause}")))?
        .to_bytes())
}

/// The part of a history file that one checkpoint vouches for.
pub(super) struct HistoryFile<'a> {
    pub path: &'a Path,
    pub extent: Extent,
}

/// Everyone ever born in a run, in order of birth.
#[derive(Default)]
pub(super) struct Births {
    pub births: Vec<Upbringing>,
    /// The generation of each one's birth, and the parent who gave it its body.
    pub origins: Vec<(u32, Option<Id>)>,
}

impl HistoryFile<'_> {
    /// Shows `visit` each generation's number, and as many of its entry's fields as `T` has.
    fn read<T: DeserializeOwned>(&self, mut visit: impl FnMut(u32, T)) -> Result<()> {
        let mut file = BufReader::new(files::open(self.path)?.take(self.extent.length));
        let mut read = || -> Result<(), SnapshotError> {
            let mut generation = 0;
            while !file.fill_buf()?.is_empty() {
                generation += 1;
                visit(
                    generation,
                    Snapshot::read_next(&mut file)?.start_of_content(Kind::Generation)?,
                );
            }
            Ok(())
        };
        read().map_err(|cause| Error::in_file(self.path, cause))
    }

    pub fn rows(&self) -> Result<Vec<Vec<f64>>> {
        let mut rows = Vec::new();
        self.read(|_, row| rows.push(row)).map(|()| rows)
    }

    /// The champions of some generations, with their robots.
    pub fn champions(&self, generations: &[u32]) -> Result<Vec<(Member, String)>> {
        let (mut found, mut reigning) = (vec![None; generations.len()], Vec::new());
        self.read(|generation, (_, member, robot): (Vec<f64>, Member, Vec<u8>)| {
            if !robot.is_empty() {
                reigning = robot;
            }
            for (_, place) in generations.iter().zip(&mut found).filter(|it| *it.0 == generation) {
                let json = inflate::decompress_to_vec_with_limit(&reigning, SIZE_LIMIT).ok();
                *place = json.and_then(|it| Some((member.clone(), String::from_utf8(it).ok()?)));
            }
        })?;
        let damaged = || Error::in_file(self.path, "a champion's robot cannot be read");
        found.into_iter().collect::<Option<_>>().ok_or_else(damaged)
    }

    pub fn births(&self) -> Result<Births> {
        let mut all = Births::default();
        self.read(|generation, entry: Entry| {
            for (birth, parents) in entry.births {
                all.births.push(birth);
                all.origins.push((generation, parents.first().copied()));
            }
        })?;
        Ok(all)
    }
}
