//! What a report keeps of one run, and how it is read from the run's folder.

use super::rows;
use crate::paper::{Exhibit, Paper, RunData, Window};
use crate::run::{Checkpoint, History, RunFolder};
use crate::settings::Assignment;
use crate::study::{Experiment, Finding, Member, Outcome, RobotFile, Trial};
use crate::sweep::{self, Analysis, Plan, Run, State};
use crate::{Catalog, Config, Error, Result, files, stats};
use rayon::prelude::*;
use std::path::Path;

/// A longer command, such as one that spells out a height map, gives way to the run's own settings
/// file. Windows's shell takes no more.
const COMMAND_LIMIT: usize = 8000;

/// The columns of `generations.csv` that every report can follow over time.
pub const CURVES: [&str; 5] =
    ["best_score", "mean_score", "best_complexity", "mean_complexity", "max_complexity"];

/// One run. Unless it is done, it has no results.
pub struct Record {
    pub run: Run,
    pub state: State,
    /// A command that repeats this run alone, unless it `is_told`.
    pub command: String,
    /// Whether a program gave it its scores.
    pub is_told: bool,
    pub data: RunData,
    /// The cells of a MAP-Elites map.
    pub elites: Vec<Elite>,
    pub audit: Vec<Finding>,
    /// The file in its folder that shows its champion, and what a link calls it.
    pub link: Option<(&'static str, &'static str)>,
}

/// A row of `map.csv`.
pub struct Elite {
    /// Its value along each axis.
    pub place: Vec<f64>,
    pub score: f64,
}

/// The paper of a study with some settings, or one that asks for nothing.
pub fn paper_of(experiment: &dyn Experiment) -> Paper {
    experiment.paper().unwrap_or_default()
}

/// The columns that hold the two ends of the line fitted to a run's greatest complexity.
pub fn trend_columns(window: Window) -> [&'static str; 2] {
    [["trend_start", "trend_end"], ["late_trend_start", "late_trend_end"]][window as usize]
}

/// Every run of a sweep, condition by condition.
pub fn read_all(
    catalog: &Catalog,
    plan: &Plan,
    program: &str,
    on_run: &(dyn Fn() + Sync),
) -> Result<Vec<Record>> {
    let read = |&run: &Run| Record::read(catalog, plan, run, program).inspect(|_| on_run());
    // A thread that waits for one run's trials starts on another run, so batches bound the memory.
    let mut records = Vec::new();
    for batch in plan.design.all_runs().chunks(8 * rayon::current_num_threads()) {
        records.extend(batch.par_iter().map(read).collect::<Result<Vec<_>>>()?);
    }
    Ok(records)
}

impl Record {
    pub fn new(run: Run, state: State, command: String) -> Self {
        let (data, elites, audit, link) = Default::default();
        Self { run, state, command, is_told: false, data, elites, audit, link }
    }

    pub fn flags(&self) -> Vec<&str> {
        self.audit.iter().filter_map(|finding| finding.flag.as_deref()).collect()
    }

    /// A run whose files cannot be used is recorded as failed.
    fn read(catalog: &Catalog, plan: &Plan, run: Run, program: &str) -> Result<Self> {
        let (config, folder) = (plan.design.config(run)?, plan.run_folder(run));
        let (state, checkpoint) = State::read(catalog, &config, &folder);
        let mut command = command(catalog, &config, program)?;
        if command.len() > COMMAND_LIMIT {
            let file = Path::new(&rows::folder(plan, run)).join("config.toml");
            command = format!("{} run {}", quote(program), quote(&file.to_string_lossy()));
        }
        let is_told = folder.outside_scores().exists();
        let command = if is_told { String::new() } else { command };
        let mut record = Self { is_told, ..Self::new(run, state, command) };
        if let Some(checkpoint) = &checkpoint {
            let experiment = &*config.experiment()?;
            let finished =
                Finished { experiment, paper: paper_of(experiment), checkpoint, folder: &folder };
            if let Err(error) = finished.measure(&plan.design.analysis, &mut record) {
                record = Self::new(run, State::Failed(error.to_string()), record.command);
            }
        }
        if let State::Failed(error) = &mut record.state {
            *error = plan.without_folder(run, error);
        }
        Ok(record)
    }
}

/// A run that is done, while it is being read.
struct Finished<'a> {
    experiment: &'a dyn Experiment,
    paper: Paper,
    checkpoint: &'a Checkpoint,
    folder: &'a RunFolder,
}

impl Finished<'_> {
    fn measure(&self, analysis: &Analysis, record: &mut Record) -> Result<()> {
        let champion = self.checkpoint.latest_champion();
        let champion = champion.filter(|_| !self.checkpoint.survivors.is_empty());
        let champion =
            champion.ok_or_else(|| Error::in_file(self.folder.path(), "it has no champion"))?;
        let champion = RobotFile::new("best.json", champion.robot);

        let data = &mut record.data;
        *data = self.stored_data();
        self.paper.digest.iter().for_each(|digest| digest(data));
        data.survivors.clear();
        data.curves.retain(|column, _| self.is_drawn(column));
        if analysis.fresh_evaluations > 0 && !record.is_told {
            self.try_afresh(&champion, analysis.fresh_evaluations, data)?;
        }
        if analysis.audit {
            record.audit = self.experiment.audit(&champion)?;
        }
        if !record.audit.is_empty() {
            record.data.set("audit_flags", record.flags().len() as f64);
        }
        record.elites = self.elites()?;
        let has_page = self.folder.page().exists();
        record.link =
            Some(if has_page { ("index.html", "replay") } else { ("best.json", "robot") });
        Ok(())
    }

    fn stored_data(&self) -> RunData {
        let Checkpoint { history, survivors, measures, .. } = self.checkpoint;
        let series = |name: &String| Some((name.clone(), history.series(name)?));
        let mut data = RunData {
            outcomes: final_values(history),
            curves: history.columns.iter().filter_map(series).collect(),
            ..RunData::default()
        };
        for name in ["score", "complexity"].into_iter().chain(measures.iter().map(String::as_str)) {
            let value = |one: &Member| value_of(&one.outcome, measures, name);
            data.survivors.insert(name.to_owned(), survivors.iter().map(value).collect());
        }
        for window in Window::ALL {
            let series = data.curve("max_complexity");
            let series = &series[series.len() / 2 * window as usize..];
            let line = stats::fit_line(series);
            let ends = [line.intercept, line.intercept + line.slope * (series.len() as f64 - 1.0)];
            trend_columns(window).into_iter().zip(ends).for_each(|(name, end)| data.set(name, end));
        }
        data.set("model_version", self.checkpoint.model_version.into());
        data
    }

    /// Whether a figure may need a column's whole curve. The rest would only take up memory.
    fn is_drawn(&self, column: &str) -> bool {
        let sections = self.paper.sections.iter().chain(&self.paper.extras);
        CURVES.contains(&column)
            || sections.flat_map(|section| &section.1).any(|exhibit| match exhibit {
                Exhibit::Curves(curves) => curves.iter().any(|(_, drawn)| *drawn == column),
                Exhibit::Overlay(_, drawn, _) => *drawn == column,
                _ => false,
            })
    }

    /// Evaluates the champion, and the survivors that the study names, on trials that no run has
    /// met. Evaluations that diverge are counted and left out.
    fn try_afresh(&self, champion: &RobotFile, evaluations: u32, data: &mut RunData) -> Result<()> {
        let robot = |place: usize| match place {
            0 => Some(champion.clone()),
            _ => {
                let id = self.checkpoint.survivors.get(place)?.id;
                let text = self.checkpoint.survivor_robots(self.experiment, &[id]).ok()?.pop()?;
                Some(RobotFile::new("a survivor", text))
            }
        };
        let named = data.retried.iter().map(|(name, place)| (format!("{name}_"), robot(*place)));
        let named: Vec<(String, Option<RobotFile>)> =
            [(String::new(), robot(0))].into_iter().chain(named).collect();
        let mut robots: Vec<RobotFile> = Vec::new();
        for robot in named.iter().filter_map(|(_, robot)| robot.as_ref()) {
            if !robots.contains(robot) {
                robots.push(robot.clone());
            }
        }

        let size = self.experiment.trials();
        let indices = size..size.saturating_mul(1 + evaluations);
        let outcomes =
            self.experiment.evaluate(&robots, &Vec::from_iter(indices.map(Trial::fresh)))?;
        let measures = &self.experiment.measure_names();
        for (prefix, robot) in &named {
            let place = robots.iter().position(|one| Some(one) == robot.as_ref());
            let trials = place.map_or(&[][..], |place| &outcomes[place]).chunks(size as usize);
            let combined = trials.map(|trials| self.experiment.combine(trials));
            let sound: Vec<Outcome> = combined.filter(|outcome| !outcome.failed()).collect();
            let values =
                |name| Vec::from_iter(sound.iter().map(|one| value_of(one, measures, name)));
            for name in ["score"].iter().chain(self.paper.fresh_measures) {
                data.set(&format!("{prefix}fresh_{name}"), stats::mean(&values(name)));
            }
            if prefix.is_empty() {
                data.set("fresh_score_deviation", stats::standard_deviation(&values("score")));
                data.set("fresh_diverged", f64::from(evaluations) - sound.len() as f64);
            }
        }
        Ok(())
    }

    fn elites(&self) -> Result<Vec<Elite>> {
        let path = self.folder.path().join("map.csv");
        let text = if path.exists() { files::read_text(&path)? } else { String::new() };
        let (mut reader, axes) =
            (csv::Reader::from_reader(text.as_bytes()), self.experiment.map().len());
        // A bin for each axis comes first, and then a value for each.
        let score =
            reader.headers().ok().and_then(|header| header.iter().position(|name| name == "score"));
        let elite = |row: Vec<f64>| {
            Some(Elite { place: row.get(axes..2 * axes)?.to_vec(), score: row[score?] })
        };
        let read = |row: csv::Result<Vec<f64>>| {
            let row = row.map_err(|cause| Error::in_file(&path, cause))?;
            elite(row)
                .ok_or_else(|| Error::in_file(&path, "its columns are not those of the run's map"))
        };
        reader.into_deserialize().map(read).collect()
    }
}

/// An outcome's score, complexity or one of its `measures`, or NaN.
fn value_of(outcome: &Outcome, measures: &[impl AsRef<str>], name: &str) -> f64 {
    let place = measures.iter().position(|measure| measure.as_ref() == name);
    match name {
        "score" => outcome.score,
        "complexity" => outcome.complexity,
        _ => place.and_then(|place| outcome.measures.get(place).copied()).unwrap_or(f64::NAN),
    }
}

/// Each column in the last generation, except the counts of evaluations, which are totals.
fn final_values(history: &History) -> Vec<(String, f64)> {
    let value = |column: &String| match column.as_str() {
        "generation" => None,
        "evaluated" | "diverged" => Some((column.clone(), history.series(column)?.iter().sum())),
        _ => Some((column.clone(), history.latest(column)?)),
    };
    history.columns.iter().filter_map(value).collect()
}

fn quote(word: &str) -> String {
    shlex::try_quote(word).unwrap_or_default().into_owned()
}

/// It needs no file, so it works from a copy of `runs.csv` alone.
fn command(catalog: &Catalog, config: &Config, program: &str) -> Result<String> {
    let mut command = format!("{} run {}", quote(program), quote(config.study()));
    for entry in sweep::changes(catalog, config)?.iter().filter(|entry| entry.key != "seed") {
        let reads_back = |word: &&str| {
            !word.contains(char::is_control)
                && Assignment::from_option("", "", word).value == entry.value
        };
        let bare = entry.value.as_str().filter(reads_back).map(str::to_owned);
        command +=
            &format!(" --set {}={}", entry.key, quote(&bare.unwrap_or(entry.value.to_string())));
    }
    Ok(format!("{command} --seed {}", config.seed()))
}
