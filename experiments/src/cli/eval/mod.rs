//! `morphevo eval`. Robots are read, scored and printed in batches, so there can be any number.

mod charge;
mod output;

use super::options::{Conditions, Threads, require_study};
use super::robots::{self, Named};
use super::terminal;
use crate::study::{AnyRobot, Candidate, Experiment, RobotFile, Trial};
use crate::{Catalog, Config, Error, Result};
use output::Output;
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::rc::Rc;

/// A batch ends at this many robots or trials for each thread, which is enough to fill its lanes,
/// or at this many bytes in all.
const ROBOTS_PER_THREAD: usize = 512;
const TRIALS_PER_THREAD: usize = 16_384;
const BATCH_BYTES: usize = 64 << 20;

#[derive(clap::Args)]
pub struct Arguments {
    /// RoboGen robots (.json or .txt), gathering controllers, runs' folders, or JSON lines with a
    /// robot on each; - is standard input
    #[arg(value_name = "ROBOT|RUN_DIR", required = true)]
    robots: Vec<PathBuf>,
    #[command(flatten)]
    conditions: Conditions,
    /// Trials for each robot [default: as many as in one evaluation of a run]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    trials: Option<u32>,
    /// Test whether each score is real, or lives off the solver
    #[arg(long, conflicts_with = "trials")]
    audit: bool,
    /// Print CSV, with one row for each robot and trial
    #[arg(long)]
    csv: bool,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    arguments.threads.install(|| {
        let mut evaluation = Evaluation {
            arguments: &arguments,
            catalog,
            by_study: BTreeMap::new(),
            leader: None,
            batch: None,
            output: Output::new(arguments.csv),
            noted: BTreeSet::new(),
            faults: Vec::new(),
            seen: 0,
            refused: 0,
        };
        let mut robots = arguments.robots.iter().flat_map(|path| robots::read(catalog, path));
        let result = robots.try_for_each(|robot| evaluation.add(robot));
        let result = result.and_then(|()| evaluation.score_batch());
        evaluation.finish(result)
    })
}

/// Settings to score under.
struct Judge {
    config: Config,
    experiment: Box<dyn Experiment>,
    /// The run that they started from.
    run: Option<Config>,
}

impl Judge {
    fn new(config: Config, run: Option<Config>) -> Result<Rc<Self>> {
        Ok(Rc::new(Self { experiment: config.experiment()?, config, run }))
    }

    /// Whether its rows can stand in one table with `other`'s.
    fn is_like(&self, other: &Self) -> bool {
        let (one, other) = (&self.experiment, &other.experiment);
        one.score_label() == other.score_label() && one.measure_names() == other.measure_names()
    }
}

/// Robots that wait to be scored together.
struct Batch {
    judge: Rc<Judge>,
    robots: Vec<RobotFile>,
    bytes: usize,
}

struct Evaluation<'a> {
    arguments: &'a Arguments,
    catalog: &'a Catalog,
    /// The judges of robots that bring no settings, by the study that recognises them.
    by_study: BTreeMap<Option<&'static str>, Rc<Judge>>,
    /// The judge of the first robot that was scored, which sets the table's columns.
    leader: Option<Rc<Judge>>,
    batch: Option<Batch>,
    output: Output,
    /// The folders and remarks that have had their say.
    noted: BTreeSet<String>,
    /// Those that are yet to be shown.
    faults: Vec<Error>,
    seen: usize,
    refused: usize,
}

impl Evaluation<'_> {
    /// Fails only if no other robot could do better, as when a setting is wrong.
    fn add(&mut self, named: Result<Named>) -> Result<()> {
        self.seen += 1;
        let judged = match named {
            Ok(Named { robot, run }) => self.judge(&robot, run)?.map(|judge| (judge, robot)),
            Err(fault) => Err(fault),
        };
        let Ok((judge, robot)) = judged.map_err(|fault| self.refuse(fault)) else { return Ok(()) };
        if self.batch.as_ref().is_some_and(|batch| !Rc::ptr_eq(&batch.judge, &judge)) {
            self.score_batch()?;
        }
        let trials = self.trials(&judge) as usize;
        let batch = self.batch.get_or_insert(Batch { judge, robots: Vec::new(), bytes: 0 });
        batch.bytes += robot.text.len();
        batch.robots.push(robot);
        let each = batch.robots.len() / rayon::current_num_threads();
        match each >= ROBOTS_PER_THREAD
            || each * trials >= TRIALS_PER_THREAD
            || batch.bytes >= BATCH_BYTES
        {
            true => self.score_batch(),
            false => Ok(()),
        }
    }

    /// The inner error is the robot's own fault, and the outer one that of the options.
    fn judge(&mut self, robot: &RobotFile, run: Option<Config>) -> Result<Result<Rc<Judge>>> {
        let (catalog, conditions) = (self.catalog, &self.arguments.conditions);
        if let Some(run) = run {
            return Ok(conditions
                .over(catalog, run.clone())
                .and_then(|it| Judge::new(it, Some(run))));
        }
        let study = catalog.recognise(robot);
        let key = study.as_ref().ok().copied();
        if let Some(judge) = self.by_study.get(&key) {
            return Ok(Ok(judge.clone()));
        }
        match conditions.for_study(catalog, study.clone()).and_then(|it| Judge::new(it, None)) {
            Ok(judge) => Ok(Ok(self.by_study.entry(key).or_insert(judge).clone())),
            Err(error) if study.err().as_ref() == Some(&error) => Ok(Err(error)),
            Err(error) => match self.by_study.values().next() {
                // The options suit another study, whose judge will say what is wrong with this robot.
                Some(judge) => Ok(Ok(judge.clone())),
                None => Err(error),
            },
        }
    }

    fn trials(&self, judge: &Judge) -> u32 {
        self.arguments.trials.unwrap_or(judge.experiment.trials())
    }

    fn score_batch(&mut self) -> Result<()> {
        let Some(Batch { judge, robots, .. }) = self.batch.take() else { return Ok(()) };
        let experiment = &*judge.experiment;
        let (robots, assembled): (Vec<_>, Vec<_>) = self.usable(&judge, robots).into_iter().unzip();
        if robots.is_empty() {
            return Ok(());
        } else if self.arguments.audit {
            let audits = robots.par_iter().map(|robot| experiment.audit(robot));
            let audits = audits.collect::<Result<Vec<_>>>()?;
            if audits[0].is_empty() {
                let study = judge.config.study();
                return Err(Error::input(format!(
                    "the {study} study has no audit for these settings"
                )));
            }
            return self.output.add_audits(&robots, &audits);
        }
        let trials: Vec<Trial> = (0..self.trials(&judge)).map(Trial::fresh).collect();
        let candidates =
            Vec::from_iter(assembled.iter().map(|robot| Candidate { robot, parameters: None }));
        let outcomes = experiment.try_out(&candidates, &trials)?;
        for (robot, outcomes) in robots.iter().zip(&outcomes) {
            let failed = outcomes.iter().filter(|outcome| outcome.failed()).count();
            terminal::warn((failed > 0).then(|| {
                format!(
                    "{}: {failed} of {} trials have no score, because they diverged or broke a limit",
                    robot.path.display(),
                    trials.len()
                )
            }));
        }
        self.output.add_scores(experiment, &robots, &outcomes)
    }

    /// The robots that can be scored. The others are refused.
    fn usable(&mut self, judge: &Rc<Judge>, robots: Vec<RobotFile>) -> Vec<(RobotFile, AnyRobot)> {
        let experiment = &*judge.experiment;
        let checks: Vec<Result<_>> = robots
            .par_iter()
            .map(|robot| Ok(experiment.assemble(std::slice::from_ref(robot))?.remove(0)))
            .collect();
        let mut usable = Vec::new();
        for (robot, check) in robots.into_iter().zip(checks) {
            let check = check.or_else(|fault| {
                require_study(self.catalog, &judge.config, &robot).and(Err(fault))
            });
            match check.and_then(|read| self.join_table(judge, &robot).map(|()| read)) {
                Ok((assembled, warnings)) => {
                    terminal::warn(warnings);
                    self.compare_with_run(judge, &robot);
                    usable.push((robot, assembled));
                }
                Err(fault) => self.refuse(without_second_line(fault, &robot)),
            }
        }
        usable
    }

    fn join_table(&mut self, judge: &Rc<Judge>, robot: &RobotFile) -> Result<()> {
        let leader = self.leader.get_or_insert_with(|| judge.clone()).clone();
        if Rc::ptr_eq(&leader, judge) {
            return Ok(());
        }
        require_study(self.catalog, &leader.config, robot)?;
        let advice = "to try all under one run's settings, add `--env RUN_DIR`";
        let has_spread = |judge| self.trials(judge) > 1;
        if !judge.is_like(&leader)
            || !self.arguments.csv && has_spread(judge) != has_spread(&leader)
        {
            let message =
                format!("its score, measures or trials are not the first robot's; {advice}");
            return Err(Error::in_file(&robot.path, message));
        }
        let differences = judge.config.differences(&leader.config);
        let keys = differences.iter().map(|(entry, _)| &entry.key).filter(|key| *key != "seed");
        let keys = Vec::from_iter(keys.map(|key| format!("`{key}`"))).join(", ");
        if !keys.is_empty() {
            self.note(format!("these robots are tried under their own runs' {keys}; {advice}"));
        }
        Ok(())
    }

    /// Says where a score differs in kind from those of the robot's run, or else of a run with the
    /// judge's settings.
    fn compare_with_run(&mut self, judge: &Judge, robot: &RobotFile) {
        let folder = if judge.run.is_some() { Some(&*robot.path) } else { robot.path.parent() };
        if !self.noted.insert(folder.unwrap_or(&robot.path).display().to_string()) {
            return;
        } else if judge.run.is_none() {
            terminal::warn(self.arguments.conditions.overlooked_run(robot));
        }
        let run = judge.run.clone().or_else(|| robots::run_beside(self.catalog, robot));
        let run = run.filter(|run| run.study() == judge.config.study());
        let run = run.and_then(|run| run.experiment().ok());
        let here = &*judge.experiment;
        for difference in charge::differences(here, run.as_deref().unwrap_or(here)) {
            self.note(format!("{}: {difference}", robot.path.display()));
        }
    }

    fn note(&mut self, remark: String) {
        if self.noted.insert(remark.clone()) {
            terminal::note(format_args!("note: {remark}"));
        }
    }

    /// The fault of a robot that may be the only one waits, to be the command's own error.
    fn refuse(&mut self, fault: Error) {
        self.refused += 1;
        self.faults.push(fault);
        if self.seen > 1 {
            self.faults.drain(..).for_each(|fault| terminal::report_error(&fault));
        }
    }

    fn finish(mut self, result: Result<()>) -> Result<()> {
        let only = self.faults.pop_if(|_| self.seen == 1);
        self.faults.iter().for_each(terminal::report_error);
        result.and(self.output.finish())?;
        match (only, self.refused) {
            (Some(fault), _) => Err(fault),
            (None, 0) => Ok(()),
            (None, refused) => {
                Err(Error::input(format!("{refused} of {} robots could not be scored", self.seen)))
            }
        }
    }
}

/// A robot on one of a file's lines bears that line in its name, and has no lines of its own.
fn without_second_line(fault: Error, robot: &RobotFile) -> Error {
    let name = robot.path.display().to_string();
    let has_line = name.rsplit_once(':').is_some_and(|(_, line)| line.parse::<usize>().is_ok());
    match fault.to_string().strip_prefix(&format!("{name}:1: ")).filter(|_| has_line) {
        Some(message) => Error::in_file(&robot.path, message),
        None => fault,
    }
}
