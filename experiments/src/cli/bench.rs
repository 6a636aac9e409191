//! `morphevo bench`.

use super::options::{Threads, in_pool};
use super::terminal;
use crate::settings::Assignment;
use crate::study::{Experiment, RobotFile, Trial, Workload};
use crate::{Catalog, Cell, Config, Error, Result, Table};
use cpu_time::ProcessTime;
use morphevo_engine::lanes::InstructionSet;
use serde::Serialize;
use std::time::Instant;

/// Each measurement runs about this long, in seconds.
const DURATION: f64 = 2.0;
/// The most trials in one batch, which bounds the memory.
const BATCH_LIMIT: usize = 200_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The study to time [default: all]
    #[arg(value_name = "locomotion|gathering|revolve2")]
    study: Option<String>,
    #[command(flatten)]
    threads: Threads,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Report {
    version: &'static str,
    instruction_set: &'static str,
    lanes: usize,
    workloads: Vec<Timed>,
}

#[derive(Serialize)]
struct Timed {
    study: String,
    workload: &'static str,
    robots: usize,
    hash: String,
    matches_golden_hash: Option<bool>,
    scaling: Vec<Rate>,
}

#[derive(Serialize)]
struct Rate {
    threads: usize,
    trials_per_second: f64,
    trials_per_cpu_second: f64,
    /// Over one thread, by the clock on the wall.
    speedup: f64,
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    let studies = arguments
        .study
        .map_or_else(|| catalog.names().map(String::from).collect(), |study| vec![study]);
    let set = InstructionSet::default();
    let mut report = Report {
        version: env!("CARGO_PKG_VERSION"),
        instruction_set: set.name(),
        lanes: set.width(),
        workloads: Vec::new(),
    };
    for study in studies {
        for workload in catalog.workloads(&study)? {
            terminal::note(format_args!("timing {study}: {}", workload.name));
            report.workloads.push(time(catalog, &study, workload, arguments.threads.count())?);
        }
    }
    terminal::print(match arguments.json {
        true => serde_json::to_string_pretty(&report).map_err(Error::failure)? + "\n",
        false => describe(&report),
    })?;
    match report.workloads.iter().find(|timed| timed.matches_golden_hash == Some(false)) {
        Some(timed) => Err(Error::failure(format!(
            "`{}` gave the hash {}, not the golden one: this build's results will not repeat elsewhere",
            timed.workload, timed.hash
        ))),
        None => Ok(()),
    }
}

fn time(catalog: &Catalog, study: &str, workload: Workload, threads: usize) -> Result<Timed> {
    let settings = workload
        .settings
        .iter()
        .map(|setting| setting.parse())
        .collect::<Result<Vec<Assignment>>>()?;
    let config = catalog.load(study)?.with(&settings)?;
    let experiment = &*config.experiment()?;
    let robots = match workload.robots.is_empty() {
        true => in_pool(threads, || evolve(&config, experiment))?,
        false => workload.robots.clone(),
    };
    let trials: Vec<Trial> = (0..workload.trials).map(Trial::fresh).collect();

    // The first pass gives the hash, and how many copies of the batch fill the time.
    let start = ProcessTime::now();
    let outcomes = in_pool(threads, || experiment.evaluate(&robots, &trials))?;
    let copies = (DURATION / start.elapsed().as_secs_f64()).ceil() as usize;
    let hash = workload.fingerprint(experiment, &outcomes)?;

    let mut scaling: Vec<Rate> = Vec::new();
    let doublings = std::iter::successors(Some(1), |count| Some(count * 2));
    for count in doublings.take_while(|&count| count < threads).chain([threads]) {
        let batches = (copies * count).min(BATCH_LIMIT / (robots.len() * trials.len())).max(1);
        let (wall, cpu) = in_pool(count, || time_batches(experiment, &robots, &trials, batches))?;
        let done = (batches * robots.len() * trials.len()) as f64;
        let speedup = scaling.first().map_or(1.0, |one| done / wall / one.trials_per_second);
        scaling.push(Rate {
            threads: count,
            trials_per_second: done / wall,
            trials_per_cpu_second: done / cpu,
            speedup,
        });
    }
    Ok(Timed {
        study: config.study().to_owned(),
        workload: workload.name,
        robots: robots.len(),
        hash: format!("{hash:016x}"),
        matches_golden_hash: workload.golden_hash.map(|golden| hash == golden),
        scaling,
    })
}

/// The wall and CPU seconds of some batches at once, as a sweep would run them. They stay separate
/// batches, since a pack of copies of one robot would be unfairly fast.
fn time_batches(
    experiment: &dyn Experiment,
    robots: &[RobotFile],
    trials: &[Trial],
    batches: usize,
) -> Result<(f64, f64)> {
    use rayon::prelude::*;
    let (wall, cpu) = (Instant::now(), ProcessTime::now());
    (0..batches).into_par_iter().try_for_each(|_| experiment.evaluate(robots, trials).map(drop))?;
    Ok((wall.elapsed().as_secs_f64(), cpu.elapsed().as_secs_f64()))
}

fn evolve(config: &Config, experiment: &dyn Experiment) -> Result<Vec<RobotFile>> {
    let mut run = experiment.start();
    while run.generation() < config.generations() {
        run.advance()?;
    }
    let robots = run.members().into_iter().filter_map(|member| run.robot(member.id));
    Ok(robots.map(|json| RobotFile::new("survivor.json", json)).collect())
}

fn describe(report: &Report) -> String {
    let mut text = format!(
        "morphevo {} with {}, {} lanes\n",
        report.version, report.instruction_set, report.lanes
    );
    for timed in &report.workloads {
        let check = match timed.matches_golden_hash {
            Some(true) => format!("hash {} matches the golden hash\n", timed.hash),
            Some(false) => format!("hash {} DOES NOT MATCH the golden hash\n", timed.hash),
            None => String::new(),
        };
        let mut table = Table::new(["threads", "trials/s", "trials/s per core", "speedup"]);
        for rate in &timed.scaling {
            let numbers = [
                rate.threads as f64,
                rate.trials_per_second.round(),
                rate.trials_per_cpu_second.round(),
            ];
            table.push(
                numbers.into_iter().map(Cell::from).chain([format!("{:.2}", rate.speedup).into()]),
            );
        }
        text += &format!("\n{}: {}\n{check}{}", timed.study, timed.workload, table.to_text());
    }
    text
}
