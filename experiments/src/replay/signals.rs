//! Replays' signals as CSV, in long form. No snapshot holds them: they come of simulating again.

use super::verify::{Loaded, are_identical};
use crate::recording::{Channel, SignalSink};
use crate::study::RobotFile;
use crate::viewer::FilmOptions;
use crate::{Catalog, Cell, Error, Result, Table};
use std::fmt::Write;

/// The most rows in a file, which is then some 600 MB.
const ROW_LIMIT: u64 = 10_000_000;

/// One row for each signal after each step of some titled replays. Of the `options`, `from` and `to`
/// bound the times, and `rate` thins the steps to about that many a simulated second.
pub fn signals_csv(
    catalog: &Catalog,
    replays: &[(String, Loaded)],
    options: &FilmOptions,
) -> Result<String> {
    let header = Table::new(["replay", "time", "object", "signal", "unit", "value"]).to_csv();
    let mut writer = Writer { options, text: header, rows: 0, trial: Columns::default() };
    for (title, loaded) in replays {
        writer.trial = Columns { title: fields([title.as_str()]), ..Columns::default() };
        emit(catalog, loaded, &mut writer)?;
        if writer.rows > ROW_LIMIT {
            return Err(Error::input(format!(
                "the signals could take over {ROW_LIMIT} rows; choose fewer with --from, --to or \
                 --fps, or replay fewer robots at once"
            )));
        } else if writer.trial.first > writer.trial.last {
            return Err(Error::input("no step of the trial lies between --from and --to"));
        }
    }
    Ok(writer.text)
}

/// Gives `sink` the signals of a trial, if that still goes as it was recorded.
pub(super) fn emit(catalog: &Catalog, loaded: &Loaded, sink: &mut dyn SignalSink) -> Result<()> {
    let (replay, path) = (&loaded.replay, &loaded.path);
    let experiment = loaded.experiment(catalog)?;
    let robot = RobotFile::new(path, replay.robot.as_str());
    let outcome = experiment.record(&robot, replay.trial)?.0;
    if !are_identical(&replay.outcome, &outcome) {
        let message = format!(
            "signals need a new simulation, in which it scores {}, not {}; for the trial \
                 as it goes under this model, add `--trial {}`",
            outcome.score,
            replay.outcome.score,
            u64::from(replay.trial.index) + 1
        );
        return Err(Error::in_file(path, message));
    }
    match experiment.signals(&robot, replay.trial, sink)? {
        true => Ok(()),
        false => Err(Error::in_file(path, "its trial has no signals")),
    }
}

/// Some cells of text, as a piece of a CSV row.
fn fields<const N: usize>(texts: [&str; N]) -> String {
    let table = Table { columns: texts.map(str::to_owned).into(), rows: Vec::new() };
    let mut row = table.to_csv();
    row.pop();
    row
}

struct Writer<'a> {
    options: &'a FilmOptions,
    text: String,
    /// The most that the trials so far can have.
    rows: u64,
    trial: Columns,
}

/// What the rows of one trial share.
#[derive(Default)]
struct Columns {
    title: String,
    /// Each channel's object, signal and unit.
    labels: Vec<String>,
    time_step: f64,
    /// The steps that are written.
    first: u32,
    last: u32,
    stride: u32,
}

impl SignalSink for Writer<'_> {
    fn begin(&mut self, channels: &[Channel], steps: u32, time_step: f64) -> bool {
        // Keeps a time that is a whole number of steps from being rounded to the next.
        const SLACK: f64 = 1e-6;
        let (trial, FilmOptions { from, to, rate, .. }) = (&mut self.trial, self.options);
        trial.labels =
            channels.iter().map(|it| fields([&it.object, &it.signal, it.unit])).collect();
        trial.time_step = time_step;
        trial.first = from.map_or(1, |from| (from / time_step - SLACK).ceil() as u32).max(1);
        trial.last = to.map_or(steps, |to| (to / time_step + SLACK) as u32).min(steps);
        trial.stride = rate.map_or(1, |rate| (1.0 / (rate * time_step)).round() as u32).max(1);
        trial.first = trial.first.checked_next_multiple_of(trial.stride).unwrap_or(u32::MAX);
        let samples = trial.last.checked_sub(trial.first).map_or(0, |span| span / trial.stride + 1);
        self.rows += u64::from(samples) * channels.len() as u64;
        samples > 0 && self.rows <= ROW_LIMIT
    }

    fn wants(&self, step: u32) -> bool {
        let Columns { first, last, stride, .. } = self.trial;
        (first..=last).contains(&step) && step.is_multiple_of(stride)
    }

    fn sample(&mut self, step: u32, values: &[f32]) {
        let Columns { title, labels, time_step, .. } = &self.trial;
        let time = Cell::from((f64::from(step) * time_step * 1e9).round() / 1e9).to_string();
        for (label, value) in labels.iter().zip(values).filter(|(_, value)| !value.is_nan()) {
            writeln!(self.text, "{title},{time},{label},{:?}", value + 0.0)
                .expect("writing to memory cannot fail");
        }
    }
}
