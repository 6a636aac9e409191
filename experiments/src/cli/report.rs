//! `morphevo report`.

use super::invocation::program;
use super::options::Threads;
use super::terminal::{self, Progress};
use crate::settings::Assignment;
use crate::sweep::{Analysis, SweepFolder};
use crate::{Catalog, Error, Result, report};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

#[derive(clap::Args)]
pub struct Arguments {
    /// A sweep's or a run's folder; the report goes into DIR/report
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Change treatment, alpha, equivalence_margin, fresh_evaluations or audit
    #[arg(long = "set", value_name = "KEY=VALUE")]
    assignments: Vec<Assignment>,
    #[command(flatten)]
    threads: Threads,
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    let mut plan = SweepFolder::read(catalog, &arguments.folder)?;
    let stored = plan.design.analysis.clone();
    arguments.assignments.iter().try_for_each(|assignment| plan.design.analysis.set(assignment))?;
    let Analysis { fresh_evaluations, audit, .. } = plan.design.analysis;
    if report::is_from_rows(&plan)
        && (fresh_evaluations, audit) != (stored.fresh_evaluations, stored.audit)
    {
        let message =
            "it is reported from its runs.csv, so `fresh_evaluations` and `audit` cannot change";
        return Err(Error::in_file(&arguments.folder, message));
    }

    let total = plan.runs.len() as u64;
    let (progress, read) = (Progress::new("run", 0, total), AtomicU64::new(0));
    let on_run = || {
        let read = read.fetch_add(1, Ordering::Relaxed) + 1;
        if read % total.div_ceil(20) == 0 {
            progress.update(read, "trying champions again".to_owned());
        }
    };
    let report =
        arguments.threads.install(|| report::write(catalog, &plan, &program(), &on_run))?;
    drop(progress);
    terminal::warn(report.warnings);
    terminal::print(format_args!(
        "Report on {} of {total} runs: {}\n",
        report.done,
        report.page.display()
    ))
}
