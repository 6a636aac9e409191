//! Measuring what runs will cost, on short trial runs in a temporary folder.

use super::{Design, Run};
use crate::run::{self, Checkpoint, RunFolder};
use crate::settings::{Assignment, Origin};
use crate::{Catalog, Config, Error, EvolutionSettings, Result};
use cpu_time::ThreadTime;
use morphevo_engine::Random;
use rayon::prelude::*;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::Path;

/// The most conditions that are tried. The others are taken to cost the mean of these.
const PROBE_LIMIT: usize = 24;
/// Enough individuals to fill the lanes of a few packs.
const PROBE_POPULATION: usize = 32;
/// Enough evaluations of a life to outweigh breeding.
const PROBE_EVALUATIONS: usize = 10;
/// The CPU seconds after which the trial runs, together, start no more generations.
const BUDGET: f64 = 12.0;

/// What one run will cost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// CPU seconds for the mean generation.
    pub generation_seconds: f64,
    /// The number of generations.
    pub generations: u32,
    /// The size of its finished folder.
    pub bytes: f64,
}

/// The cost of one run of each of `conditions`. Evolved robots may cost more or less than the
/// early ones that are timed here.
pub fn estimate(
    catalog: &Catalog,
    design: &Design,
    conditions: &[usize],
) -> Result<BTreeMap<usize, Estimate>> {
    let mut tried = conditions.to_vec();
    Random::stream(0, "estimate", 0, 0).shuffle(&mut tried);
    tried.truncate(PROBE_LIMIT);
    let config = |condition: usize| design.config(Run { condition, replicate: 0 });
    let budget = BUDGET / tried.len() as f64;
    let rates: BTreeMap<usize, Rates> = (tried.par_iter().with_max_len(1))
        .map(|&condition| Ok((condition, probe(catalog, config(condition)?, budget)?)))
        .collect::<Result<_>>()?;

    let mean = |rate: fn(&Rates) -> f64| rates.values().map(rate).sum::<f64>() / rates.len() as f64;
    let typical = Rates {
        seconds_per_evaluation: mean(|rates| rates.seconds_per_evaluation),
        fixed_bytes: mean(|rates| rates.fixed_bytes),
        bytes_per_survivor: mean(|rates| rates.bytes_per_survivor),
        bytes_per_birth: mean(|rates| rates.bytes_per_birth),
        bytes_per_generation: mean(|rates| rates.bytes_per_generation),
    };
    let scale = |&condition: &usize| {
        let experiment = config(condition)?.experiment()?;
        Ok((condition, rates.get(&condition).unwrap_or(&typical).at(experiment.settings())))
    };
    conditions.iter().map(scale).collect()
}

struct Rates {
    seconds_per_evaluation: f64,
    fixed_bytes: f64,
    bytes_per_survivor: f64,
    bytes_per_birth: f64,
    bytes_per_generation: f64,
}

impl Rates {
    fn at(&self, settings: &EvolutionSettings) -> Estimate {
        let (population, generations) = (settings.population as f64, settings.generations);
        let births = settings.births(generations) as f64;
        let seconds = self.seconds_per_evaluation * evaluations_per_birth(settings) * births;
        Estimate {
            generation_seconds: seconds / f64::from(generations),
            generations,
            bytes: self.fixed_bytes
                + self.bytes_per_survivor * population
                + self.bytes_per_birth * births
                + self.bytes_per_generation * f64::from(generations),
        }
    }
}

fn count(config: &Config, key: &str) -> usize {
    config.get(key).and_then(toml::Value::as_integer).unwrap_or_default() as usize
}

fn evaluations_per_birth(settings: &EvolutionSettings) -> f64 {
    let learning = &settings.learning;
    1.0 + if learning.is_on() { learning.evaluations as f64 } else { 0.0 }
}

fn probe(catalog: &Catalog, config: Config, budget: f64) -> Result<Rates> {
    let set = |config: &Config, key: &str, value: usize| {
        config.clone().with([&Assignment::new(key, value as i64, Origin::Default)])
    };
    let limits = [
        ("population", PROBE_POPULATION),
        ("children", PROBE_POPULATION),
        ("learning.evaluations", PROBE_EVALUATIONS),
    ];
    let config = limits.into_iter().fold(config, |config, (key, limit)| {
        let small = set(&config, key, count(&config, key).min(limit));
        small.ok().filter(|small| small.experiment().is_ok()).unwrap_or(config)
    });
    let scratch =
        tempfile::tempdir().map_err(|cause| Error::writing(&std::env::temp_dir(), cause))?;
    let folder = RunFolder::new(scratch.path());

    let (times, checkpoint) = on_one_thread(|| {
        let (start, mut times) = (ThreadTime::now(), Vec::new());
        let (_, stopped) = run::run(catalog, &config, &folder, &mut |checkpoint| {
            times.push(start.elapsed().as_secs_f64());
            // The founders are unlike later generations, so there is always a second.
            match checkpoint.generation() >= 2 && start.elapsed().as_secs_f64() > budget {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        })?;
        let ended = set(&config, "generations", stopped.generation() as usize)?;
        let (_, checkpoint) =
            run::run(catalog, &ended, &folder, &mut |_| ControlFlow::Continue(()))?;
        Ok((times, checkpoint))
    })?;

    let (last, middle) = (times.len() - 1, (times.len() - 1) / 2);
    let seconds = (times[last] - times[middle]) / (last - middle).max(1) as f64;
    Ok(rates(&folder, &checkpoint, seconds, config.experiment()?.settings()))
}

/// `seconds` are those of a generation after the first.
fn rates(
    folder: &RunFolder,
    checkpoint: &Checkpoint,
    seconds: f64,
    settings: &EvolutionSettings,
) -> Rates {
    let brood = settings.brood() as f64;
    let size = |path: &Path| path.metadata().map_or(0.0, |metadata| metadata.len() as f64);
    let files = std::fs::read_dir(folder.path()).into_iter().flatten().flatten();
    let total: f64 = files.map(|file| size(&file.path())).sum();
    let of_survivors = checkpoint.state.len() as f64 + 2.0 * size(&folder.population());
    let of_births = size(&folder.history()) + size(&folder.individuals());
    let of_generations = size(&folder.generations());
    Rates {
        seconds_per_evaluation: seconds / (brood * evaluations_per_birth(settings)),
        fixed_bytes: total - of_survivors - of_births - of_generations,
        bytes_per_birth: of_births / settings.births(checkpoint.generation()) as f64,
        bytes_per_survivor: of_survivors / settings.population as f64,
        bytes_per_generation: of_generations / f64::from(checkpoint.generation().max(1)),
    }
}

/// Runs `work` and all its packs on a single new thread, whose CPU time is then the work's own.
fn on_one_thread<R: Send>(work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
    let pool = crate::threads::pool(1)?;
    // A rayon thread that waited in `install` itself would start the next probe meanwhile.
    let result = std::thread::scope(|scope| scope.spawn(|| pool.install(work)).join());
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
