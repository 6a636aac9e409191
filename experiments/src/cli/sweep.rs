//! `morphevo sweep`.

use super::invocation::program;
use super::options::{Overrides, Threads};
use super::terminal::{self, Progress};
use crate::settings::{Assignment, Origin};
use crate::sweep::slurm::{Job, Request};
use crate::sweep::{self, Design, Event, Plan, Run, Shard, State, SweepFolder, Tally};
use crate::{Catalog, Cell, Error, Result, Table};
use clap::builder::RangedU64ValueParser;
use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;
use toml::Value as Toml;

#[derive(clap::Args)]
pub struct Arguments {
    /// locomotion-study, gathering-study, lamarckism-study, a sweep file, or any run's preset or file
    #[arg(value_name = "PRESET|FILE.toml")]
    source: String,
    /// The sweep's folder; the same command goes on from what it holds
    #[arg(long, value_name = "DIR", required_unless_present = "dry_run")]
    out: Option<PathBuf>,
    /// The number of runs of each condition
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    runs: Option<u32>,
    /// Vary a setting, as in `--factor environment=1,4,7`
    #[arg(long = "factor", value_name = "KEY=VALUE,VALUE", value_parser = factor)]
    factors: Vec<Assignment>,
    #[command(flatten)]
    overrides: Overrides,
    /// Do only part I of N, counted from 1
    #[arg(long, value_name = "I/N", conflicts_with = "slurm")]
    shard: Option<Shard>,
    /// List the runs with a measured estimate of time and disk, or print the Slurm script
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    cluster: Cluster,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Slurm")]
struct Cluster {
    /// Submit the sweep as a job array
    #[arg(long, requires = "out")]
    slurm: bool,
    /// The partition
    #[arg(long, value_name = "NAME", requires = "slurm")]
    partition: Option<String>,
    /// Each task's time limit, such as 4:00:00; a task that nears it requeues itself
    #[arg(long, value_name = "TIME", requires = "slurm")]
    time: Option<String>,
    /// Each task's CPUs [default: 1]
    #[arg(long, alias = "cpus-per-task", value_name = "N", requires = "slurm", value_parser = count())]
    cpus: Option<usize>,
    /// Each task's runs [default: 4 for each CPU]
    #[arg(long, value_name = "N", requires = "slurm", value_parser = count())]
    runs_per_task: Option<usize>,
    /// The most tasks that may run at once
    #[arg(long, value_name = "N", requires = "slurm", value_parser = count())]
    tasks_at_once: Option<usize>,
    /// Any other option for sbatch, as in `--sbatch=--mem=4G`
    #[arg(long = "sbatch", value_name = "OPTION", requires = "slurm", allow_hyphen_values = true)]
    options: Vec<String>,
}

fn count() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=100_000)
}

/// Reads `KEY=A,B`, where the values may be bare words, or the same as a TOML list.
fn factor(argument: &str) -> Result<Assignment> {
    let malformed = || Error::input("expected KEY=VALUE,VALUE, as in `--factor cost=false,true`");
    let (key, list) = argument.split_once('=').ok_or_else(malformed)?;
    let flag = format!("--factor {argument}");
    let is_list = |text: &String| text.parse().is_ok_and(|value: Toml| value.is_array());
    let values = match [list.trim().to_owned(), format!("[{list}]")].into_iter().find(is_list) {
        Some(list) => Assignment::from_typed(&flag, key, &list)?.value,
        None => {
            let bare = list.trim().trim_start_matches('[').trim_end_matches(']');
            let words = bare.split(',').map(str::trim).filter(|word| !word.is_empty());
            let is_tail = |word: &&str| {
                word.len() > 1 && word.starts_with('0') && word.parse::<u64>().is_ok()
            };
            if let Some(word) = words.clone().skip(1).find(is_tail) {
                return Err(Error::input(format!(
                    "`,{word}` looks like the end of a number, and here commas part the values; put \
                     a point before decimals, and nothing between thousands"
                )));
            }
            Vec::from_iter(words.map(|word| Assignment::from_option(&flag, key, word).value)).into()
        }
    };
    Ok(Assignment::new(&format!("factors.{}", key.trim()), values, Origin::Argument(flag)))
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    let design = design(&arguments, catalog)?;
    terminal::warn(design.warnings()?);
    let empty;
    let folder = SweepFolder::new(match &arguments.out {
        Some(out) => out,
        None => {
            empty = tempfile::tempdir()
                .map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
            empty.path()
        }
    });
    if arguments.cluster.slurm {
        return arguments.threads.install(|| submit(&arguments, catalog, &design, &folder));
    }
    let mut plan = match arguments.dry_run {
        true => folder.plan(catalog, &design)?,
        false => folder.open(catalog, &design)?,
    };
    plan.runs = arguments.shard.unwrap_or(Shard::WHOLE).select(&plan.runs);
    let states = arguments.threads.install(|| plan.states(catalog))?;
    match arguments.dry_run {
        true => arguments.threads.install(|| list(catalog, &plan, &states)),
        false => carry_out(catalog, plan, &states, arguments.threads.count()),
    }
}

fn design(arguments: &Arguments, catalog: &Catalog) -> Result<Design> {
    let design = Design::load(catalog, &arguments.source);
    let runs =
        arguments.runs.map(|runs| Assignment::new("runs", runs, Origin::Argument("--runs".into())));
    design?.with(
        &[Vec::from_iter(runs), arguments.overrides.all(), arguments.factors.clone()].concat(),
    )
}

fn submit(
    arguments: &Arguments,
    catalog: &Catalog,
    design: &Design,
    folder: &SweepFolder,
) -> Result<()> {
    let cluster = &arguments.cluster;
    let request = Request {
        partition: cluster.partition.clone(),
        time: cluster.time.clone(),
        cpus: cluster.cpus.or(arguments.threads.threads.map(usize::from)),
        runs_per_task: cluster.runs_per_task,
        tasks_at_once: cluster.tasks_at_once,
        options: cluster.options.clone(),
    };
    let program = super::invocation::executable()?;
    let plan = folder.plan(catalog, design)?;
    let Some(job) = Job::new(catalog, &program, design, &plan, &request)? else {
        return terminal::print(format_args!(
            "# All {} runs are done: nothing to submit\n",
            plan.runs.len()
        ));
    };
    if arguments.dry_run {
        return terminal::print(job.script);
    }
    folder.open(catalog, design)?;
    let id = job.submit(folder)?;
    terminal::print(format_args!(
        "Submitted job {id}, an array of {} tasks\nScript and logs: {}\nFollow it with: {}\n",
        job.tasks,
        folder.slurm().display(),
        command("status", folder)
    ))
}

fn generations_left(plan: &Plan, run: Run, state: &State) -> u32 {
    let saved = match state {
        State::Done => return 0,
        State::Running(saved) | State::Stopped(saved) => *saved,
        State::Failed(_) | State::Missing => 0,
    };
    plan.design.generations(run.condition) - saved
}

fn list(catalog: &Catalog, plan: &Plan, states: &[State]) -> Result<()> {
    let waiting = || plan.runs.iter().zip(states).filter(|(_, state)| **state != State::Done);
    let mut conditions: Vec<usize> = waiting().map(|(run, _)| run.condition).collect();
    conditions.dedup();
    terminal::note("timing a few short trial runs");
    let estimates = sweep::estimate(catalog, &plan.design, &conditions)?;

    let mut table = Table::new(plan.columns().into_iter().chain(["state", "CPU time", "disk"]));
    let (mut all_seconds, mut all_bytes) = (0.0, 0.0);
    for (&run, state) in plan.runs.iter().zip(states) {
        let mut row = [plan.cells(run), vec![state.name().into()]].concat();
        if let Some(estimate) = estimates.get(&run.condition).filter(|_| *state != State::Done) {
            let seconds =
                estimate.generation_seconds * f64::from(generations_left(plan, run, state));
            (all_seconds, all_bytes) = (all_seconds + seconds, all_bytes + estimate.bytes);
            row.extend([duration(seconds), size(estimate.bytes)].map(Cell::from));
        }
        row.resize(table.columns.len(), "".into());
        table.push(row);
    }
    let threads = rayon::current_num_threads();
    terminal::print(format_args!(
        "{}\n{} runs, {} of them to do\nEstimate: {} of CPU time, or {} with --threads {threads}; {} of disk\n\
         This is scaled from the first generations of small populations; evolved robots may take longer.\n",
        table.to_text(),
        plan.runs.len(),
        waiting().count(),
        duration(all_seconds),
        duration(all_seconds / threads as f64),
        size(all_bytes)
    ))
}

fn carry_out(catalog: &Catalog, mut plan: Plan, states: &[State], threads: usize) -> Result<()> {
    let (total, mut generations, mut waiting) = (plan.runs.len(), 0, Vec::new());
    for (&run, state) in plan.runs.iter().zip(states).filter(|(_, state)| **state != State::Done) {
        generations += u64::from(generations_left(&plan, run, state));
        waiting.push(run);
    }
    plan.runs = waiting;
    let done_before = total - plan.runs.len();
    let folder = plan.folder.path().display();
    terminal::note(format_args!(
        "{} of {total} runs to do in {folder}; threads: {threads}",
        plan.runs.len()
    ));

    let (stop, clock) = (terminal::stop_flag()?, cpu_time::ProcessTime::now());
    let progress = Progress::new("generation", 0, generations);
    let (advanced, done) = (AtomicU64::new(0), AtomicUsize::new(done_before));
    let (has_bar, started, lines) =
        (std::io::stderr().is_terminal(), Instant::now(), AtomicU64::new(0));
    let observe = |run: Run, event: Event| match event {
        Event::Advanced => {
            let advanced = advanced.fetch_add(1, Relaxed) + 1;
            let minutes = started.elapsed().as_secs() / 60;
            if has_bar || lines.fetch_max(minutes, Relaxed) < minutes {
                progress.update(advanced, format!("{} of {total} runs done", done.load(Relaxed)));
            }
        }
        Event::Finished(checkpoint) => {
            let (done, path) = (done.fetch_add(1, Relaxed) + 1, plan.relative_path(run));
            let best = checkpoint.history.latest("best_score").unwrap_or(f64::NAN);
            let message =
                format!("{done} of {total} runs done; best {best:.3} in {}", path.display());
            progress.update(advanced.load(Relaxed), message);
        }
        Event::Failed(error) => {
            terminal::warn([format!("{} failed: {error}", plan.relative_path(run).display())]);
        }
    };
    let tally = sweep::execute(catalog, &plan, threads, &stop, &observe)?;
    drop(progress);

    terminal::print(format_args!(
        "{} of {total} runs are done: {} now, with up to {} at once, in {} of CPU time\n",
        done_before + tally.skipped + tally.finished,
        tally.finished,
        tally.most_at_once,
        duration(clock.elapsed().as_secs_f64())
    ))?;
    conclude(&tally, &plan.folder)
}

fn conclude(tally: &Tally, folder: &SweepFolder) -> Result<()> {
    let faults = [
        (tally.failed, format!("failed; `{}` says why", command("status", folder))),
        (tally.stopped, "stopped by a signal; the same command goes on from there".to_owned()),
        (tally.busy, "left to another process that is at work on them".to_owned()),
    ];
    let faults = faults.iter().filter(|(count, _)| *count > 0);
    let faults: Vec<String> = faults.map(|(count, what)| format!("{count} {what}")).collect();
    match faults.is_empty() {
        true => terminal::print(format_args!("Figures and tests: {}\n", command("report", folder))),
        false => Err(Error::failure(format!("not all runs are done: {}", faults.join(". ")))),
    }
}

fn command(name: &str, folder: &SweepFolder) -> String {
    shlex::try_join([&program(), name, &folder.path().to_string_lossy()]).unwrap_or_default()
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.1} s"),
        ..7200.0 => format!("{:.1} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}

fn size(bytes: f64) -> String {
    match bytes {
        ..1e6 => format!("{:.0} kB", bytes / 1e3),
        ..1e9 => format!("{:.1} MB", bytes / 1e6),
        _ => format!("{:.1} GB", bytes / 1e9),
    }
}
