//! The files that a finished run leaves, all of which follow from its checkpoint and history.

use super::{Checkpoint, RunFolder};
use crate::files::write_atomically;
use crate::replay::{Replay, Subject};
use crate::study::{Evolution, Experiment, Measure, RobotFile};
use crate::viewer::{Page, Panel};
use crate::{Cell, Error, Result, Table, chart};
use std::io::ErrorKind;
use std::path::PathBuf;

pub(super) fn champion_title(generation: u32) -> String {
    format!("Champion of generation {generation}")
}

/// Those that are on the last generation alone.
fn final_files(folder: &RunFolder, evolution: &dyn Evolution) -> Vec<PathBuf> {
    let tables = evolution.tables().into_iter().map(|(name, _)| folder.path().join(name));
    let common = [folder.population(), folder.best_robot(), folder.best_trial(), folder.page()];
    common.into_iter().chain(tables).collect()
}

/// Whether a finished run has all its files. Those of format 1 are left as they are.
pub(crate) fn are_whole(
    folder: &RunFolder,
    checkpoint: &Checkpoint,
    experiment: &dyn Experiment,
) -> Result<bool> {
    if checkpoint.format_version == 1 {
        return Ok(true);
    }
    let mut files = final_files(folder, &*checkpoint.resume(&folder.checkpoint(), experiment)?);
    files.extend([folder.config(), folder.generations()]);
    let is_recorded = checkpoint.has_history() && folder.lost_files(checkpoint).is_empty();
    Ok(is_recorded && files.iter().all(|path| path.exists()))
}

/// Takes away the results of an earlier end, which would pass for those of a run that has gone on.
pub(super) fn remove(folder: &RunFolder, evolution: &dyn Evolution) -> Result<()> {
    final_files(folder, evolution).iter().try_for_each(|path| match std::fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::writing(path, cause)),
        _ => Ok(()),
    })
}

/// Writes those that the folder lacks.
pub(super) fn write(
    folder: &RunFolder,
    checkpoint: &Checkpoint,
    experiment: &dyn Experiment,
    evolution: &dyn Evolution,
) -> Result<()> {
    let write = |path: PathBuf, content: &[u8]| match path.exists() {
        true => Ok(()),
        false => write_atomically(&path, content),
    };
    write(folder.config(), checkpoint.config.as_bytes())?;
    write(folder.generations(), checkpoint.history.to_table().to_csv().as_bytes())?;
    write(folder.population(), population_table(checkpoint).to_csv().as_bytes())?;
    for (name, table) in evolution.tables() {
        write(folder.path().join(name), table.to_csv().as_bytes())?;
    }
    let Some(champion) = checkpoint.latest_champion() else {
        return Ok(());
    };
    write(folder.best_robot(), champion.robot.as_bytes())?;
    let subject = Subject {
        title: champion_title(checkpoint.generation()),
        config: checkpoint.config.clone(),
        experiment,
        robot: &RobotFile::new(folder.best_robot(), champion.robot),
        generation: champion.member.scored_in,
    };
    let (replay, path) = (subject.record(None)?, folder.best_trial());
    write(path.clone(), &replay.to_bytes().map_err(|cause| Error::writing(&path, cause))?)?;
    write(folder.page(), page(folder, checkpoint, &replay, experiment.measures())?.as_bytes())
}

fn page(
    folder: &RunFolder,
    checkpoint: &Checkpoint,
    replay: &Replay,
    measures: &[Measure],
) -> Result<String> {
    let (caption, clip) =
        (replay.caption(replay.title.clone(), measures), replay.clip(&folder.best_trial())?);
    let progress = chart::progress(|name| checkpoint.history.series(name), &replay.score_label);
    let page = Page {
        title: replay.headline(),
        panels: vec![Panel { caption: &caption, clip: clip.as_ref() }],
        figures: vec![("Progress".to_owned(), progress)],
        ..Page::default()
    };
    Ok(page.to_html())
}

/// The rows of `population.csv`: the survivors, best score first.
pub fn population_table(checkpoint: &Checkpoint) -> Table {
    let mut table = Table::new(["rank", "id", "born", "parents", "score", "complexity"]);
    table.columns.extend_from_slice(&checkpoint.measures);
    for (rank, member) in (1u32..).zip(&checkpoint.survivors) {
        let parents: Vec<String> =
            member.lineage.parents.iter().map(|id| id.0.to_string()).collect();
        let origin: [Cell; 4] = [
            rank.into(),
            (member.id.0 as f64).into(),
            member.lineage.born.into(),
            parents.join(" ").into(),
        ];
        table.push(origin.into_iter().chain(member.outcome.row().into_iter().map(Cell::from)));
    }
    table
}
