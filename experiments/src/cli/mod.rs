//! The command line. Results go to standard output, and progress and warnings to standard error.

mod bench;
mod completions;
mod config;
mod eval;
mod export;
mod invocation;
mod options;
mod replay;
mod report;
mod robots;
mod run;
mod status;
mod sweep;
mod terminal;
mod tips;

// For a front end in another language, whose arguments should mean what the command's do.
pub use invocation::set_arguments;
pub use options::{granted_threads, require_study, settings_source};
pub use robots::{Named, read as read_robots};

use crate::{Catalog, Error, Result};
use clap::Parser;
use morphevo_engine::lanes::InstructionSet;
use std::process::ExitCode;

/// Evolves robot bodies and brains together, fast and bit for bit repeatably.
#[derive(Parser)]
#[command(name = "morphevo", version, after_help = "Start with: morphevo run locomotion")]
struct CommandLine {
    #[command(subcommand)]
    command: Command,
    /// Show only results, warnings and errors
    #[arg(long, short, global = true, display_order = 100)]
    quiet: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Evolve robots, or go on with a run that was stopped
    Run(run::Arguments),
    /// Score robots
    Eval(eval::Arguments),
    /// Measure evaluations per second on this machine
    Bench(bench::Arguments),
    /// Show or verify a snapshot, a run's champion or a robot
    Replay(replay::Arguments),
    /// Run every combination of some settings, many times each
    Sweep(sweep::Arguments),
    /// Show which runs of a sweep are done
    Status(status::Arguments),
    /// Make the figures, tables and tests of a sweep or a run
    Report(report::Arguments),
    /// Print a robot in another program's format
    Export(export::Arguments),
    /// Print the resolved, commented settings
    Config(config::Arguments),
    /// Print a script that lets a shell complete commands and options
    Completions(completions::Arguments),
}

/// Runs the command on the process's command line, with the studies of `catalog`.
pub fn main(catalog: &Catalog) -> ExitCode {
    ExitCode::from(exit_code(catalog))
}

/// As [`main`], for a caller that needs the code as a number.
pub fn exit_code(catalog: &Catalog) -> u8 {
    let CommandLine { command, quiet } = CommandLine::try_parse_from(invocation::arguments())
        .unwrap_or_else(|error| tips::point_to_set(error, catalog).exit());
    if quiet {
        terminal::be_quiet();
    }
    match choose_instruction_set().and_then(|()| execute(command, catalog)) {
        Ok(()) => 0,
        Err(error) => {
            terminal::report_error(&error);
            error.exit_code()
        }
    }
}

fn execute(command: Command, catalog: &Catalog) -> Result<()> {
    match command {
        Command::Run(arguments) => run::execute(arguments, catalog),
        Command::Eval(arguments) => eval::execute(arguments, catalog),
        Command::Bench(arguments) => bench::execute(arguments, catalog),
        Command::Replay(arguments) => replay::execute(arguments, catalog),
        Command::Sweep(arguments) => sweep::execute(arguments, catalog),
        Command::Status(arguments) => status::execute(arguments, catalog),
        Command::Report(arguments) => report::execute(arguments, catalog),
        Command::Export(arguments) => export::execute(arguments, catalog),
        Command::Config(arguments) => config::execute(arguments, catalog),
        Command::Completions(arguments) => completions::execute(arguments),
    }
}

/// Obeys the environment variable `MORPHEVO_SIMD`.
pub fn choose_instruction_set() -> Result<()> {
    if let Some(name) = std::env::var_os("MORPHEVO_SIMD").filter(|name| !name.is_empty()) {
        let set = name.to_string_lossy().parse::<InstructionSet>();
        set.map_err(|cause| Error::input(format!("MORPHEVO_SIMD: {cause}")))?.make_default();
    }
    Ok(())
}
