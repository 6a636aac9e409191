//! `morphevo run`.

use super::invocation::program;
use super::options::{Overrides, Threads, named_run, settings_source, sweep_source};
use super::terminal::{self, Progress};
use crate::run::{self, Checkpoint, Ending, RunFolder};
use crate::{Catalog, Config, Error, Result};
use morphevo_engine::Fingerprint;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

#[derive(clap::Args)]
pub struct Arguments {
    /// locomotion, locomotion-as-published, gathering, revolve2, lamarckism, a settings file, or the folder of a run to go on with
    #[arg(value_name = "PRESET|FILE.toml|DIR")]
    source: String,
    #[command(flatten)]
    overrides: Overrides,
    /// The run folder [default: runs/NAME-seedN-HASH, where HASH stands for the settings]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    threads: Threads,
}

/// A run that has lost its `config.toml` has the same text in its checkpoint.
fn settings(catalog: &Catalog, source: &str) -> Result<Config> {
    if let Some(folder) = named_run(catalog, source).filter(|folder| !folder.config().exists())
        && let Some(checkpoint) = folder.read_checkpoint()?
    {
        return catalog.parse(&folder.checkpoint(), &checkpoint.config);
    }
    catalog.load(&settings_source(catalog, source))
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    let source = &arguments.source;
    if let Some(design) = sweep_source(catalog, source) {
        let out = if design == *source { "DIR" } else { source };
        let command = shlex::try_join([&program(), "sweep", &design, "--out", out]);
        let command = command.unwrap_or_default();
        return Err(Error::input(format!("`{source}` is a sweep of many runs; use `{command}`")));
    }
    let config = settings(catalog, source)?.with(&arguments.overrides.all())?;
    let experiment = config.experiment_to_run()?;
    let score_label = experiment.score_label();
    terminal::warn(experiment.warnings());
    let folder = (arguments.out.map(RunFolder::new).or_else(|| named_run(catalog, source)))
        .unwrap_or_else(|| RunFolder::new(default_folder(source, &config)));
    let stop = terminal::stop_flag()?;

    let stored = folder.read_checkpoint().ok().flatten();
    for path in stored.iter().flat_map(|checkpoint| folder.lost_files(checkpoint)) {
        let name = path.display();
        terminal::note(format_args!(
            "{name} is missing; making it again takes as long as the run did"
        ));
    }
    let mut progress: Option<Progress> = None;
    let mut observe = |checkpoint: &Checkpoint, learnt: Option<f64>| {
        let done = checkpoint.generation().into();
        if let Some(progress) = &progress {
            let learning = |share: f64| format!("the next is learning, {:.0}% done", 100.0 * share);
            progress.update(done, learnt.map_or_else(|| standing(checkpoint), learning));
        } else if !checkpoint.is_finished() {
            let verb = if done == 0 {
                "starting".to_owned()
            } else {
                format!("going on after generation {done}")
            };
            terminal::note(format_args!("{verb} in {}", folder.path().display()));
            progress = Some(Progress::new("generation", done, checkpoint.generations.into()));
        }
        if stop.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let result =
        arguments.threads.install(|| run::run_watched(catalog, &config, &folder, &mut observe));
    drop(progress);

    let (ending, checkpoint) = result?;
    let headline = match ending {
        Ending::Finished => "Finished",
        Ending::AlreadyFinished => "This run is already finished",
        Ending::Restored => "This run was already finished, and has its missing files again",
        Ending::Stopped => {
            return Err(Error::failure(format!(
                "stopped by a signal, with generation {} of {} saved; the same command goes on from there",
                checkpoint.generation(),
                checkpoint.generations
            )));
        }
    };
    let total = |column| checkpoint.history.series(column).unwrap_or_default().iter().sum::<f64>();
    terminal::print(format_args!(
        "{headline}: {} generation{}, {} evaluations, {} diverged\n{score_label}: {}\nRun folder: {}\n",
        checkpoint.generation(),
        if checkpoint.generation() == 1 { "" } else { "s" },
        total("evaluated"),
        total("diverged"),
        standing(&checkpoint),
        folder.path().display()
    ))?;
    if folder.page().exists() {
        terminal::print(format_args!("Champion and progress: {}\n", folder.page().display()))?;
    }
    Ok(())
}

fn standing(checkpoint: &Checkpoint) -> String {
    let latest = |column| checkpoint.history.latest(column).unwrap_or(f64::NAN);
    format!(
        "best {:.3}, mean {:.3}; mean complexity {:.3}",
        latest("best_score"),
        latest("mean_score"),
        latest("mean_complexity")
    )
}

/// The same command finds its folder again, even with more generations; other settings get another.
fn default_folder(source: &str, config: &Config) -> PathBuf {
    let mut hash = Fingerprint::default();
    for entry in config
        .entries()
        .iter()
        .filter(|entry| !["generations", "seed"].contains(&entry.key.as_str()))
    {
        hash.add_bytes(format!("{}={}", entry.key, entry.value).as_bytes());
    }
    let name = Path::new(source).file_stem().unwrap_or_default().to_string_lossy();
    Path::new("runs").join(format!("{name}-seed{}-{:06x}", config.seed(), hash.value() >> 40))
}
