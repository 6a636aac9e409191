//! `morphevo status`.

use super::terminal;
use crate::sweep::{Plan, Run, State, SweepFolder};
use crate::{Catalog, Cell, Result, Table};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A sweep's or a run's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Print CSV, with one row for each run
    #[arg(long)]
    csv: bool,
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    let plan = SweepFolder::read(catalog, &arguments.folder)?;
    let runs: Vec<(Run, State)> = plan.runs.iter().copied().zip(plan.states(catalog)?).collect();
    if arguments.csv {
        return terminal::print(by_run(&plan, runs.iter()).to_csv());
    }
    let under_way = runs.iter().filter(|(_, state)| !matches!(state, State::Done | State::Missing));
    let tables = [by_condition(&plan, &runs), by_run(&plan, under_way)];
    for table in tables.iter().filter(|table| !table.rows.is_empty()) {
        terminal::print(format_args!("{}\n", table.to_text()))?;
    }
    let totals = State::NAMES.map(|name| format!("{} {name}", count(&runs, name)));
    let plural = if runs.len() == 1 { "" } else { "s" };
    terminal::print(format_args!("{} run{plural}: {}\n", runs.len(), totals.join(", ")))
}

fn count(runs: &[(Run, State)], name: &str) -> u32 {
    runs.iter().filter(|(_, state)| state.name() == name).count() as u32
}

fn by_condition(plan: &Plan, runs: &[(Run, State)]) -> Table {
    let factors = plan.design.factors.iter().map(|factor| factor.key.as_str());
    let mut table = Table::new(factors.chain(State::NAMES));
    for runs in runs.chunk_by(|(a, _), (b, _)| a.condition == b.condition) {
        let levels = plan.design.level_names(runs[0].0.condition).into_iter().map(Cell::from);
        table.push(levels.chain(State::NAMES.map(|name| count(runs, name).into())));
    }
    table
}

fn by_run<'a>(plan: &Plan, runs: impl Iterator<Item = &'a (Run, State)>) -> Table {
    let mut table = Table::new(plan.columns().into_iter().chain(["state", "detail"]));
    for (run, state) in runs {
        table
            .push(plan.cells(*run).into_iter().chain([state.name().into(), state.detail().into()]));
    }
    table
}
