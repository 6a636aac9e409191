//! What a finished run leaves to be watched.

use super::Subject;
use crate::files::write_atomically;
use crate::run::{Checkpoint, RunFolder};
use crate::study::{Experiment, RobotFile};
use crate::viewer::{Page, Panel};
use crate::{Error, Result, chart};

pub(super) fn champion_title(generation: u32) -> String {
    format!("Champion of generation {generation}")
}

/// Writes a finished run's `best.snap` and its page.
pub(crate) fn write_champion(
    folder: &RunFolder,
    checkpoint: &Checkpoint,
    experiment: &dyn Experiment,
) -> Result<()> {
    let Some(champion) = checkpoint.latest_champion() else {
        return Ok(());
    };
    let subject = Subject {
        title: champion_title(checkpoint.generation()),
        config: checkpoint.config.clone(),
        experiment,
        robot: &RobotFile::new(folder.best_robot(), champion.robot),
        generation: champion.member.scored_in,
    };
    let (replay, path) = (subject.record(None)?, folder.best_trial());
    write_atomically(&path, replay.to_bytes().map_err(|cause| Error::writing(&path, cause))?)?;

    let (caption, clip) = (replay.caption(replay.title.clone()), replay.clip(&path)?);
    let progress = chart::progress(|name| checkpoint.history.series(name), &replay.score_label);
    let page = Page {
        title: replay.headline(),
        panels: vec![Panel { caption: &caption, clip: clip.as_ref() }],
        figures: vec![("Progress".to_owned(), progress)],
        ..Page::default()
    };
    write_atomically(&folder.page(), page.to_html())
}
