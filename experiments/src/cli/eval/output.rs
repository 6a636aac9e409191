//! What `eval` prints, batch by batch.

use crate::cli::terminal;
use crate::study::{Experiment, Finding, Outcome, RobotFile};
use crate::{Cell, Result, Table};

/// Prints CSV as it comes. A table to read waits for the end, when its columns' widths are known.
pub struct Output {
    is_csv: bool,
    has_begun: bool,
    /// The score's label, and the rows so far.
    summary: Option<(String, Table)>,
}

impl Output {
    pub fn new(is_csv: bool) -> Self {
        Self { is_csv, has_begun: false, summary: None }
    }

    pub fn add_scores(
        &mut self,
        experiment: &dyn Experiment,
        robots: &[RobotFile],
        outcomes: &[Vec<Outcome>],
    ) -> Result<()> {
        if self.is_csv {
            return self.print_csv(&trial_table(experiment, robots, outcomes));
        }
        let table = summary_table(experiment, robots, outcomes);
        match &mut self.summary {
            Some((_, summary)) => summary.rows.extend(table.rows),
            None => self.summary = Some((experiment.score_label().to_owned(), table)),
        }
        Ok(())
    }

    pub fn add_audits(&mut self, robots: &[RobotFile], audits: &[Vec<Finding>]) -> Result<()> {
        if self.is_csv {
            return self.print_csv(&audit_table(robots, audits));
        }
        let gap = if std::mem::replace(&mut self.has_begun, true) { "\n" } else { "" };
        terminal::print(format_args!("{gap}{}", audit_text(robots, audits)))
    }

    fn print_csv(&mut self, table: &Table) -> Result<()> {
        terminal::print(table.to_csv_part(!std::mem::replace(&mut self.has_begun, true)))
    }

    pub fn finish(self) -> Result<()> {
        let Some((label, table)) = self.summary else { return Ok(()) };
        terminal::print(format_args!("Score: {label}\n{}", table.to_text()))
    }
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
