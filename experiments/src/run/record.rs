//! The files of a run folder that grow with the generations.

use super::appended::Appended;
use super::{Checkpoint, Observer, RunFolder};
use crate::files::{self, PARTIAL_PREFIX};
use crate::study::{Experiment, Newborn};
use crate::{Error, Result, Table};
use std::ops::ControlFlow;
use std::path::PathBuf;

const EDITED: &str = "it is not as the run wrote it, so it was not changed. Move it out of the \
                      folder, and the same command makes it again";

/// What one generation adds to each file.
pub(super) struct News {
    pub history: Vec<u8>,
    /// Empty if the settings turn `individuals.csv` off.
    pub individuals: String,
    pub row: String,
}

/// The open files.
pub(super) struct Record {
    history: Appended,
    individuals: Option<Appended>,
    individuals_path: PathBuf,
    generations: Appended,
}

impl Record {
    /// Brings the files back to what they were at `checkpoint`.
    pub fn open(folder: &RunFolder, checkpoint: &Checkpoint) -> Result<Self> {
        files::write_atomically(&folder.config(), &checkpoint.config)?;
        let rows = generation_rows(checkpoint);
        files::write_unsynced(&folder.generations(), &rows)?;
        let [history, individuals] = checkpoint.extents.map(|extent| extent.length);
        let resumed = (individuals > 0).then(|| Appended::open(folder.individuals(), individuals));
        Ok(Self {
            history: Appended::open(folder.history(), history)?,
            individuals: resumed.transpose()?,
            individuals_path: folder.individuals(),
            generations: Appended::open(folder.generations(), rows.len() as u64)?,
        })
    }

    /// Returns once a checkpoint can vouch for the news. `generations.csv` follows from the history,
    /// so it need not wait for the disk.
    pub fn add(&mut self, news: &News) -> Result<()> {
        if self.individuals.is_none() && !news.individuals.is_empty() {
            self.individuals = Some(Appended::open(self.individuals_path.clone(), 0)?);
        }
        if let Some(individuals) = &mut self.individuals {
            individuals.append(news.individuals.as_bytes())?;
            individuals.sync()?;
        }
        self.history.append(&news.history)?;
        self.history.sync()?;
        self.generations.append(news.row.as_bytes())
    }

    pub fn close(mut self, last: Option<&News>) -> Result<()> {
        last.map_or(Ok(()), |news| self.add(news))?;
        self.generations.sync()
    }
}

fn generation_rows(checkpoint: &Checkpoint) -> String {
    checkpoint.history.to_table().to_csv_part(checkpoint.generation() > 0)
}

/// The rows of `individuals.csv` for some newborns.
pub(super) fn individuals_table(newborns: &[Newborn], measures: &[String]) -> Table {
    let mut table = Table::new(["id", "born", "parent_1", "parent_2", "score", "complexity"]);
    table.columns.extend_from_slice(measures);
    if newborns.iter().any(|newborn| newborn.innate_score.is_some()) {
        table.columns.push("score_before_learning".to_owned());
    }
    for Newborn { member, innate_score, .. } in newborns {
        let parent =
            |place: usize| member.lineage.parents.get(place).map_or(f64::NAN, |id| id.0 as f64);
        let origin = [member.id.0 as f64, member.lineage.born.into(), parent(0), parent(1)];
        table.push(origin.into_iter().chain(member.outcome.row()).chain(*innate_score));
    }
    table
}

impl RunFolder {
    /// The files that `checkpoint` vouches for, in the order of its extents.
    fn vouched_for(&self) -> [PathBuf; 2] {
        [self.history(), self.individuals()]
    }

    /// The growing files that the run of `checkpoint` wrote, and that are gone. Only running its
    /// generations again brings them back.
    pub fn lost_files(&self, checkpoint: &Checkpoint) -> Vec<PathBuf> {
        let files = self.vouched_for().into_iter().zip(checkpoint.extents);
        files.filter(|(path, it)| it.length > 0 && !path.exists()).map(|(path, _)| path).collect()
    }
}

/// Refuses to go on from `checkpoint` if [`Record::open`] would erase a user's edits. A kill may
/// leave `generations.csv` short, and either table too long, but not once the run is finished.
pub(super) fn require_unedited(folder: &RunFolder, checkpoint: &Checkpoint) -> Result<()> {
    let (rows, may_be_longer) = (generation_rows(checkpoint), !checkpoint.is_finished());
    let found = std::fs::read(folder.generations()).unwrap_or_default();
    let births = folder.individuals().metadata().map_or(0, |file| file.len());
    if !(rows.as_bytes().starts_with(&found) || may_be_longer && found.starts_with(rows.as_bytes()))
    {
        Err(Error::in_file(&folder.generations(), EDITED))
    } else if !may_be_longer && (1..births).contains(&checkpoint.extents[1].length) {
        Err(Error::in_file(&folder.individuals(), EDITED))
    } else {
        Ok(())
    }
}

/// Makes any [lost files](RunFolder::lost_files) again. One that has been changed may hold a user's
/// work, so it is refused, unless it is the `individuals.csv` of a run that `is_over`.
pub(super) fn restore(
    folder: &RunFolder,
    checkpoint: &mut Checkpoint,
    experiment: &dyn Experiment,
    is_over: bool,
    observe: Observer,
) -> Result<ControlFlow<()>> {
    let (paths, lost) = (folder.vouched_for(), folder.lost_files(checkpoint));
    for (path, extent) in paths.iter().zip(checkpoint.extents).take(if is_over { 1 } else { 2 }) {
        if !lost.contains(path) && !extent.is_start_of(path)? {
            return Err(Error::in_file(path, EDITED));
        }
    }
    if lost.is_empty() {
        return Ok(ControlFlow::Continue(()));
    }

    let partial = |name: &str| folder.path().join(format!("{PARTIAL_PREFIX}{name}"));
    let partials = [partial("history"), partial("individuals")];
    let mut files =
        [Appended::open(partials[0].clone(), 0)?, Appended::open(partials[1].clone(), 0)?];
    let (mut again, mut evolution) = (checkpoint.before_its_founders(), experiment.start());
    while again.generation() < checkpoint.generation()
        && observe(checkpoint, None).is_continue()
        && evolution.learn(&mut |_| observe(checkpoint, None)).is_continue()
    {
        let news = again.add_generation(evolution.advance()?, &*evolution, experiment)?;
        files[0].append(&news.history)?;
        files[1].append(news.individuals.as_bytes())?;
    }
    files.into_iter().try_for_each(|file| file.sync())?;
    let is_restored = again.extents == checkpoint.extents;
    for (partial, path) in partials.iter().zip(&paths) {
        let moved = match is_restored && lost.contains(path) {
            true => files::rename(partial, path),
            false => std::fs::remove_file(partial),
        };
        moved.map_err(|cause| Error::writing(path, cause))?;
    }
    if again.generation() < checkpoint.generation() {
        return Ok(ControlFlow::Break(()));
    } else if !is_restored {
        let message = "it is missing, and the run's settings do not give it again";
        return Err(Error::in_file(&lost[0], message));
    }
    checkpoint.history = again.history;
    Ok(ControlFlow::Continue(()))
}
