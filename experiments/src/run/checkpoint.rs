//! What a run needs to go on from between two generations.

use super::appended::Extent;
use super::folder::HISTORY;
use super::format_1::OldCheckpoint;
use super::history::{self, Births, History, HistoryFile};
use super::record::{News, individuals_table};
use crate::study::{Evolution, Experiment, Member, Summary};
use crate::{Config, Error, Result, files};
use morphevo_engine::evolution::Id;
use morphevo_engine::snapshot::{FORMAT_VERSION, Kind, Snapshot, SnapshotError};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// A run between two generations. Its file does not grow with them, and all but `state` can be read
/// without knowing the study.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Checkpoint {
    /// [`Study::MODEL_VERSION`](crate::Study::MODEL_VERSION), which the snapshot's header holds.
    #[serde(skip)]
    pub model_version: u32,
    /// The layout of `state`, which the header holds too.
    #[serde(skip)]
    pub format_version: u16,
    /// One row for each generation done, from the `history.snap` beside the checkpoint. Without that
    /// file it has the latest row alone.
    #[serde(skip)]
    pub history: History,
    /// The resolved settings, as TOML.
    pub config: String,
    /// The number of generations at which the run ends.
    pub generations: u32,
    /// The names of each outcome's measures.
    pub measures: Vec<String>,
    /// The number of generations done.
    generation: u32,
    /// The latest row of the history.
    latest: History,
    /// How much of `history.snap` and of `individuals.csv` those generations wrote.
    pub(super) extents: [Extent; 2],
    /// The latest survivors, best score first.
    pub survivors: Vec<Member>,
    /// The first one's robot as JSON.
    champion_robot: String,
    /// For [`Experiment::resume`].
    pub state: Vec<u8>,
}

/// The best scorer among a generation's survivors.
#[derive(Clone, Copy, Debug)]
pub struct Champion<'a> {
    /// Who it is, and its outcome.
    pub member: &'a Member,
    /// Its robot as JSON.
    pub robot: &'a str,
}

impl Checkpoint {
    pub(super) fn new(config: &Config, experiment: &dyn Experiment) -> Self {
        Self {
            model_version: experiment.model_version(),
            format_version: FORMAT_VERSION,
            config: config.to_toml(),
            generations: config.generations(),
            measures: experiment.measure_names(),
            ..Self::default()
        }
    }

    /// The same run at its start, as far as [`Self::add_generation`] can tell.
    pub(super) fn before_its_founders(&self) -> Self {
        Self {
            model_version: self.model_version,
            measures: self.measures.clone(),
            ..Self::default()
        }
    }

    /// Takes in a generation, all but its `state`, and gives what it adds to the run's files.
    pub(super) fn add_generation(
        &mut self,
        summary: Summary,
        evolution: &dyn Evolution,
        experiment: &dyn Experiment,
    ) -> Result<News> {
        let (columns, row): (Vec<String>, Vec<f64>) = summary.into_iter().unzip();
        let before = std::mem::replace(&mut self.survivors, evolution.members());
        let (champion, is_first) = (&self.survivors[0], self.generation == 0);
        let is_new = before.first().is_none_or(|reigning| reigning.id != champion.id);
        if is_new {
            self.champion_robot = evolution.robot(champion.id).expect("the champion is a survivor");
        }
        let (robot, newborns) =
            (is_new.then_some(self.champion_robot.as_str()), evolution.newborns());
        let history = history::entry(self.model_version, &row, (champion, robot), newborns)?;
        let individuals = match experiment.settings().individuals {
            true => individuals_table(newborns, &self.measures).to_csv_part(is_first),
            false => String::new(),
        };
        self.extents[0].extend(&history);
        self.extents[1].extend(individuals.as_bytes());
        self.generation += 1;
        self.history.columns.clone_from(&columns);
        self.history.rows.push(row.clone());
        self.latest = History { columns, rows: vec![row] };
        Ok(News { history, individuals, row: self.latest.to_table().to_csv_part(is_first) })
    }

    /// The number of generations done.
    pub fn generation(&self) -> u32 {
        self.generation
    }

    /// Whether the run is over.
    pub fn is_finished(&self) -> bool {
        self.generation == self.generations
    }

    /// Whether `history` has every generation.
    pub fn has_history(&self) -> bool {
        self.history.rows.len() == self.generation as usize
    }

    /// The champion of the latest generation.
    pub fn latest_champion(&self) -> Option<Champion<'_>> {
        Some(Champion { member: self.survivors.first()?, robot: &self.champion_robot })
    }

    /// The champions of some generations, counted from 1, with their robots as JSON. `path` is where
    /// this checkpoint was read from.
    pub fn champions(&self, path: &Path, generations: &[u32]) -> Result<Vec<(Member, String)>> {
        let found: Option<Vec<_>> = if generations.iter().all(|&it| it == self.generation) {
            let latest = self.latest_champion().map(|it| (it.member.clone(), it.robot.to_owned()));
            generations.iter().map(|_| latest.clone()).collect()
        } else if self.format_version == 1 {
            let old = OldCheckpoint::from_snapshot(path, &files::read_snapshot(path)?)?;
            generations.iter().map(|&generation| old.champion(generation)).collect()
        } else {
            return self.in_history(path, |file| file.champions(generations));
        };
        found.ok_or_else(|| Error::in_file(path, "it lacks a generation's champion"))
    }

    pub(super) fn births(&self, path: &Path) -> Result<Births> {
        self.in_history(path, |file| file.births())
    }

    fn in_history<T>(&self, path: &Path, read: impl FnOnce(HistoryFile) -> Result<T>) -> Result<T> {
        let file = HistoryFile { path: &path.with_file_name(HISTORY), extent: self.extents[0] };
        if !file.extent.is_start_of(file.path)? {
            let message = format!(
                "earlier generations are in its run's {HISTORY}, which is not beside it or has been \
                 changed. `morphevo run` on a folder with the checkpoint makes that file again"
            );
            return Err(Error::in_file(path, message));
        }
        read(file)
    }

    /// The robots of some of the `survivors`, as JSON. `experiment` has the run's own settings, and
    /// may be of a later model version.
    pub fn survivor_robots(
        &self,
        experiment: &dyn Experiment,
        ids: &[Id],
    ) -> Result<Vec<String>, SnapshotError> {
        experiment.stored_robots((self.format_version, &self.state), &self.survivors, ids)
    }

    /// The run itself, ready to go on. A fault is blamed on `path`.
    pub(super) fn resume(
        &self,
        path: &Path,
        experiment: &dyn Experiment,
    ) -> Result<Box<dyn Evolution>> {
        let evolution =
            experiment.resume(&self.state).map_err(|cause| Error::in_file(path, cause))?;
        if evolution.generation() != self.generation || self.measures != experiment.measure_names()
        {
            return Err(Error::in_file(path, "the snapshot is damaged: its parts disagree"));
        }
        Ok(evolution)
    }

    /// Reads a `checkpoint.snap`.
    pub fn read(path: &Path) -> Result<Self> {
        Self::from_snapshot(path, &files::read_snapshot(path)?)
    }

    /// Decodes a snapshot that was read from `path`.
    pub fn from_snapshot(path: &Path, snapshot: &Snapshot) -> Result<Self> {
        let Snapshot { model_version, format_version, .. } = *snapshot;
        let content = match format_version {
            1 => Self::from(OldCheckpoint::from_snapshot(path, snapshot)?),
            _ => {
                let content = snapshot.content::<Self>(Kind::Checkpoint);
                let mut content = content.map_err(|cause| Error::in_file(path, cause))?;
                content.history = content.latest.clone();
                if let Ok(rows) = content.in_history(path, |file| file.rows()) {
                    content.history.rows = rows;
                }
                content
            }
        };
        if content.survivors.iter().any(|it| it.outcome.measures.len() != content.measures.len()) {
            return Err(Error::in_file(path, "the snapshot is damaged: an outcome lacks measures"));
        }
        Ok(Self { model_version, format_version, ..content })
    }

    /// Replaces the file at `path` atomically. One of format 1 cannot be written again.
    pub fn write(&self, path: &Path) -> Result<()> {
        if self.format_version != FORMAT_VERSION {
            return Err(Error::writing(path, "its state is of an earlier format"));
        }
        let snapshot = Snapshot::new(Kind::Checkpoint, self.model_version, self);
        files::write_atomically(
            path,
            snapshot.map_err(|cause| Error::writing(path, cause))?.to_bytes(),
        )
    }
}

impl From<OldCheckpoint> for Checkpoint {
    fn from(old: OldCheckpoint) -> Self {
        let generation = old.history.rows.len() as u32;
        let champion_robot = old.champion(generation).map(|(_, robot)| robot).unwrap_or_default();
        let OldCheckpoint { config, generations, measures, history, survivors, state, .. } = old;
        let rest = Self { generation, champion_robot, ..Self::default() };
        Self { config, generations, measures, history, survivors, state, ..rest }
    }
}
