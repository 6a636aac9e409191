//! Options that several commands share.

use crate::run::RunFolder;
use crate::settings::{Assignment, Origin};
use crate::study::RobotFile;
use crate::sweep::{self, SweepFolder};
use crate::{Catalog, Config, Error, Result};
use std::path::{Path, PathBuf};

#[derive(Clone, clap::Args)]
pub struct Overrides {
    /// Change one setting; `morphevo config PRESET` lists them
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub assignments: Vec<Assignment>,
    /// The seed of all random numbers
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(i64).range(0..))]
    pub seed: Option<i64>,
}

impl Overrides {
    /// `--set` in the order given, then `--seed`.
    pub fn all(&self) -> Vec<Assignment> {
        let seed =
            self.seed.map(|seed| Assignment::new("seed", seed, Origin::Argument("--seed".into())));
        self.assignments.iter().cloned().chain(seed).collect()
    }
}

fn is_preset(catalog: &Catalog, name: &str) -> bool {
    catalog.presets().iter().any(|preset| preset.eq_ignore_ascii_case(name))
}

/// The run whose folder `name` is, unless a preset has that name.
pub fn named_run(catalog: &Catalog, name: &str) -> Option<RunFolder> {
    let is_preset = is_preset(catalog, name) || sweep::is_preset(name);
    Some(RunFolder::new(name))
        .filter(|folder| !is_preset && (folder.config().is_file() || folder.checkpoint().is_file()))
}

/// `name`, or the settings file of the run whose folder it is.
pub fn settings_source(catalog: &Catalog, name: &str) -> String {
    named_run(catalog, name).map_or(name.into(), |run| run.config().to_string_lossy().into_owned())
}

/// The preset or file of the sweep that `name` stands for, if it stands for one.
pub fn sweep_source(catalog: &Catalog, name: &str) -> Option<String> {
    let design = SweepFolder::new(name).design_file();
    let is_folder = !is_preset(catalog, name) && !sweep::is_preset(name) && design.is_file();
    let source = if is_folder { design.to_string_lossy().into_owned() } else { name.to_owned() };
    sweep::names_sweep(catalog, &source).then_some(source)
}

fn is_file_name(name: &str) -> bool {
    Path::new(name).is_file() || name.contains(['.', '/'])
}

#[derive(clap::Args)]
pub struct Threads {
    /// The number of threads [default: one for each CPU granted to this process]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    pub threads: Option<u16>,
}

/// The number of threads that the CPU affinity, the cgroup quota and Slurm allow. A cluster need not
/// enforce its grant, so Slurm's variable is read too.
pub fn granted_threads() -> usize {
    let available = std::thread::available_parallelism().map_or(1, usize::from);
    let granted = std::env::var("SLURM_CPUS_PER_TASK").ok().and_then(|count| count.parse().ok());
    available.min(granted.unwrap_or(available)).max(1)
}

impl Threads {
    /// The number asked for, or else that granted.
    pub fn count(&self) -> usize {
        self.threads.map_or_else(granted_threads, usize::from)
    }

    /// Runs `work` in a pool of that many threads.
    pub fn install<R: Send>(&self, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        in_pool(self.count(), work)
    }
}

pub fn in_pool<R: Send>(threads: usize, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    crate::threads::pool(threads)?.install(work)
}

/// The conditions under which a robot file is tried.
#[derive(Clone, clap::Args)]
pub struct Conditions {
    /// An environment's name, a preset, a settings file, or a run's folder
    #[arg(long, value_name = "NAME|FILE")]
    env: Option<String>,
    /// A RoboGen obstacle file
    #[arg(long, value_name = "FILE")]
    obstacles: Option<PathBuf>,
    /// A RoboGen file of start positions
    #[arg(long, value_name = "FILE")]
    starts: Option<PathBuf>,
    #[command(flatten)]
    overrides: Overrides,
}

impl Conditions {
    /// Whether the user gave any of these options.
    pub fn are_given(&self) -> bool {
        self.env.is_some() || !self.assignments().is_empty()
    }

    /// A warning if `robot` is in a run's folder and no conditions are given, since one would
    /// expect those of its run.
    pub fn overlooked_run(&self, robot: &RobotFile) -> Option<String> {
        let settings = RunFolder::new(robot.path.parent()?).config();
        (!self.are_given() && settings.is_file()).then(|| {
            let path = settings.display();
            format!("these are the default conditions; for those of its run, add `--env {path}`")
        })
    }

    /// The settings for `robot`: its study's defaults, with these options on top.
    pub fn config(&self, catalog: &Catalog, robot: &RobotFile) -> Result<Config> {
        let config = self.for_study(catalog, catalog.recognise(robot))?;
        require_study(catalog, &config, robot)?;
        Ok(config)
    }

    /// The same for any robot that `study` recognises, or that none does.
    pub fn for_study(&self, catalog: &Catalog, study: Result<&str>) -> Result<Config> {
        match (study, self.env.as_deref()) {
            (Ok(study), _) => self.over(catalog, catalog.load(study)?),
            // A study need not recognise its robots if the user names its settings.
            (Err(_), Some(source))
                if is_preset(catalog, source)
                    || Path::new(source).exists()
                    || is_file_name(source) =>
            {
                catalog.load(&settings_source(catalog, source))?.with(&self.assignments())
            }
            (Err(unknown), _) => Err(unknown),
        }
    }

    /// Each option as it was typed, with the conditions that the others give.
    pub fn without_each(&self) -> Vec<(String, Self)> {
        let without = |option: String, remove: &dyn Fn(&mut Self)| {
            let mut others = self.clone();
            remove(&mut others);
            (option, others)
        };
        let options: [(_, _, fn(&mut Self)); 4] = [
            ("--env", self.env.is_some(), |it| it.env = None),
            ("--obstacles", self.obstacles.is_some(), |it| it.obstacles = None),
            ("--starts", self.starts.is_some(), |it| it.starts = None),
            ("--seed", self.overrides.seed.is_some(), |it| it.overrides.seed = None),
        ];
        let given = options.into_iter().filter(|(_, is_given, _)| *is_given);
        let sets = self.overrides.assignments.iter().enumerate().map(|(index, assignment)| {
            without(format!("--set {}", assignment.key), &|it| {
                drop(it.overrides.assignments.remove(index))
            })
        });
        given.map(|(name, _, remove)| without(name.to_owned(), &remove)).chain(sets).collect()
    }

    /// `base` with these options on top. A preset, or a file that names one, replaces it.
    pub fn over(&self, catalog: &Catalog, base: Config) -> Result<Config> {
        let load_over =
            |base, name| catalog.load_over(base, Path::new(&settings_source(catalog, name)));
        let config = match self.env.as_deref() {
            None => Ok(base),
            Some(preset) if is_preset(catalog, preset) => catalog.load(preset),
            Some(file) if is_file_name(file) => load_over(base, file),
            // Runs are often named after their environments, so the environment comes first.
            Some(name) => {
                match base.clone().with(&[Assignment::from_option("--env", "environment", name)]) {
                    Err(_) if named_run(catalog, name).is_some() => load_over(base, name),
                    named => named,
                }
            }
        };
        config?.with(&self.assignments())
    }

    fn assignments(&self) -> Vec<Assignment> {
        let files = [("obstacles", &self.obstacles), ("starts", &self.starts)]
            .into_iter()
            .filter_map(|(key, path)| {
                let path = path.as_ref()?.to_string_lossy().into_owned();
                Some(Assignment::new(key, path, Origin::Argument(format!("--{key}"))))
            });
        files.chain(self.overrides.all()).collect()
    }
}

/// Refuses a robot that plainly belongs to another study than `config`'s.
pub fn require_study(catalog: &Catalog, config: &Config, robot: &RobotFile) -> Result<()> {
    match catalog.recognise(robot) {
        Ok(study) if study != config.study() && config.experiment()?.check(robot).is_err() => {
            Err(Error::in_file(
                &robot.path,
                format!(
                    "it is a {study} robot, and the other arguments are for {}",
                    config.study()
                ),
            ))
        }
        _ => Ok(()),
    }
}
