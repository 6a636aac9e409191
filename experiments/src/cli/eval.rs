//! `morphevo eval`.

use super::options::{Conditions, Threads, read_robot, require_study};
use super::terminal;
use crate::study::{Experiment, Finding, Outcome, RobotFile, Trial};
use crate::{Catalog, Cell, Error, Result, Table};
use rayon::prelude::*;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// RoboGen robots (.json or .txt), or gathering controllers
    #[arg(value_name = "ROBOT", required = true)]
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
    let robots =
        arguments.robots.iter().map(|path| read_robot(path)).collect::<Result<Vec<_>>>()?;
    let config = arguments.conditions.config(catalog, &robots[0])?;
    let experiment = &*config.experiment()?;
    for robot in &robots {
        require_study(catalog, &config, robot)?;
        terminal::warn(experiment.check(robot)?);
    }

    terminal::warn(arguments.conditions.overlooked_run(&robots[0]));

    if arguments.audit {
        let audits = arguments.threads.install(|| {
            robots.par_iter().map(|robot| experiment.audit(robot)).collect::<Result<Vec<_>>>()
        })?;
        if audits[0].is_empty() {
            return Err(Error::input(format!(
                "the {} study has no audit for these settings",
                config.study()
            )));
        }
        return terminal::print(match arguments.csv {
            true => audit_table(&robots, &audits).to_csv(),
            false => audit_text(&robots, &audits),
        });
    }

    let trials: Vec<Trial> =
        (0..arguments.trials.unwrap_or(experiment.trials())).map(Trial::fresh).collect();
    let outcomes = arguments.threads.install(|| experiment.evaluate(&robots, &trials))?;
    for (robot, outcomes) in robots.iter().zip(&outcomes) {
        let diverged = outcomes.iter().filter(|outcome| outcome.failed()).count();
        terminal::warn((diverged > 0).then(|| {
            format!(
                "{}: {diverged} of {} trials have no score, because they diverged or broke a limit",
                name(robot),
                trials.len()
            )
        }));
    }
    terminal::print(match arguments.csv {
        true => trial_table(experiment, &robots, &outcomes).to_csv(),
        false => format!(
            "Score: {}\n{}",
            experiment.score_label(),
            summary_table(experiment, &robots, &outcomes).to_text()
        ),
    })
}

fn name(robot: &RobotFile) -> String {
    robot.path.display().to_string()
}

fn trial_table(
    experiment: &dyn Experiment,
    robots: &[RobotFile],
    outcomes: &[Vec<Outcome>],
) -> Table {
    let mut table = Table::new(
        ["robot", "trial", "score", "complexity"]
            .into_iter()
            .chain(experiment.measures().iter().map(|it| it.name)),
    );
    for (robot, outcomes) in robots.iter().zip(outcomes) {
        for (trial, outcome) in (1u32..).zip(outcomes) {
            let numbers = [trial.into(), outcome.score, outcome.complexity]
                .into_iter()
                .chain(outcome.measures.clone());
            table.push([Cell::from(name(robot))].into_iter().chain(numbers.map(Cell::from)));
        }
    }
    table
}

fn summary_table(
    experiment: &dyn Experiment,
    robots: &[RobotFile],
    outcomes: &[Vec<Outcome>],
) -> Table {
    let has_spread = outcomes[0].len() > 1;
    let spread_columns = ["trials", "mean", "least", "greatest"].into_iter().filter(|_| has_spread);
    let mut table = Table::new(["robot", "score", "complexity"].into_iter().chain(spread_columns));
    for (robot, outcomes) in robots.iter().zip(outcomes) {
        let combined = experiment.combine(outcomes);
        let scores = outcomes.iter().map(|outcome| outcome.score);
        let spread = [
            outcomes.len() as f64,
            Outcome::mean(outcomes).score,
            scores.clone().fold(f64::NAN, f64::min),
            scores.fold(f64::NAN, f64::max),
        ];
        let numbers = [combined.score, combined.complexity]
            .into_iter()
            .chain(spread.into_iter().filter(|_| has_spread));
        table.push([Cell::from(name(robot))].into_iter().chain(numbers.map(Cell::from)));
    }
    table
}

fn flags(findings: &[Finding]) -> Vec<&str> {
    findings.iter().filter_map(|finding| finding.flag.as_deref()).collect()
}

fn verdict(findings: &[Finding]) -> &'static str {
    if flags(findings).is_empty() { "pass" } else { "flagged" }
}

fn audit_table(robots: &[RobotFile], audits: &[Vec<Finding>]) -> Table {
    let names = audits[0].iter().map(|finding| finding.name);
    let mut table = Table::new(["robot", "verdict"].into_iter().chain(names).chain(["flags"]));
    for (robot, findings) in robots.iter().zip(audits) {
        let values = findings.iter().map(|finding| Cell::from(finding.value));
        let start = [Cell::from(name(robot)), verdict(findings).into()];
        table.push(start.into_iter().chain(values).chain([flags(findings).join("; ").into()]));
    }
    table
}

fn audit_text(robots: &[RobotFile], audits: &[Vec<Finding>]) -> String {
    let describe = |(robot, findings): (&RobotFile, &Vec<Finding>)| {
        let mut table = Table::new(["measure", "value", "flag"]);
        for Finding { name, value, flag } in findings {
            table.push([
                Cell::from(*name),
                (*value).into(),
                flag.clone().unwrap_or_default().into(),
            ]);
        }
        format!("{}: {}\n{}", name(robot), verdict(findings), table.to_text())
    };
    robots.iter().zip(audits).map(describe).collect::<Vec<_>>().join("\n")
}
