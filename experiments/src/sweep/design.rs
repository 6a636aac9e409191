//! What a sweep runs: settings, factors, and a number of runs.

use super::{Analysis, Factor};
use crate::settings::{Assignment, Origin, Value, suggest};
use crate::{Config, Error, Result};
use std::collections::BTreeSet;
use std::path::Path;
use toml::Value as Toml;

const FACTOR_LIMIT: usize = 16;
const CONDITION_LIMIT: usize = 10_000;
const RUN_LIMIT: usize = 100_000;

/// Some factors, crossed, on top of common settings. Each combination is a *condition*.
#[derive(Clone)]
pub struct Design {
    /// The settings that all runs share. Its `seed` is the first run's.
    pub base: Config,
    /// The settings that vary. From one condition to the next, the last varies fastest.
    pub factors: Vec<Factor>,
    /// The number of runs of each condition.
    pub runs: u32,
    /// How the results are to be analysed.
    pub analysis: Analysis,
    /// Whether it was told so. If not, a folder that it joins keeps its own analysis.
    pub states_analysis: bool,
    /// The [`Study::MODEL_VERSION`](crate::Study::MODEL_VERSION) that it is bound to, if any.
    pub model_version: Option<u32>,
}

/// One run of a [`Design`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Run {
    /// Its condition, from 0.
    pub condition: usize,
    /// Its place among the runs of that condition, from 0.
    pub replicate: u32,
}

impl Design {
    /// Ten runs with these settings, and no factors yet.
    pub fn new(base: Config) -> Self {
        let analysis = Analysis::default();
        Self {
            base,
            factors: Vec::new(),
            runs: 10,
            analysis,
            states_analysis: false,
            model_version: None,
        }
    }

    /// This design with one more layer on top: settings, `runs`, `factors.KEY`, `names.KEY` and
    /// `report.KEY`. A single value for a factor becomes its only level, and a list of values for
    /// a setting that takes one makes it a factor.
    pub fn with(mut self, layer: &[Assignment]) -> Result<Self> {
        let mut layer: Vec<&Assignment> = layer.iter().collect();
        layer.sort_by_key(|one| ["factors.", "names."].iter().position(|t| one.key.starts_with(t)));
        for assignment in layer {
            self.assign(assignment)?;
            self.check_size().map_err(|error| assignment.origin.error(error))?;
        }
        Ok(self)
    }

    fn assign(&mut self, assignment: &Assignment) -> Result<()> {
        let Assignment { key, value, origin } = assignment;
        let whole_number = || {
            let number = u32::read(value, Path::new(""));
            number.map_err(|message| origin.error(format!("`{key}`: {message}")))
        };
        match key.split_once('.').unwrap_or((key, "")) {
            ("runs", "") => self.runs = whole_number()?,
            ("model_version", "") => self.model_version = Some(whole_number()?),
            // Every design of format 1 has this key. No interval resamples any more.
            ("report", "resamples") => {}
            ("report", _) => {
                self.analysis.set(assignment)?;
                self.states_analysis = true;
            }
            ("factors", setting) => {
                let values = value.as_array().filter(|_| !setting.is_empty()).ok_or_else(|| {
                    origin.error("a factor is a list of values under [factors], as in `cost = [false, true]`")
                })?;
                self.vary(setting, values, origin)?;
            }
            ("names", setting) => {
                let hint = suggest(setting, self.factors.iter().map(|factor| factor.key.as_str()));
                let factor = self.factors.iter_mut().find(|factor| factor.key == setting);
                let unknown = || origin.error(format!("`{setting}` is not a factor{hint}"));
                factor.ok_or_else(unknown)?.rename(assignment)?;
            }
            _ => self.fix(assignment)?,
        }
        Ok(())
    }

    fn fix(&mut self, assignment: &Assignment) -> Result<()> {
        let Assignment { key, value, origin } = assignment;
        let single = self.base.clone().with([assignment]);
        match (single, value.as_array()) {
            (Ok(_), _) if self.factor(key).is_some() => {
                self.vary(key, std::slice::from_ref(value), origin)
            }
            (Err(as_single), Some(values)) => {
                let takes_list = self.base.get(key).is_some_and(Toml::is_array);
                self.vary(key, values, origin)
                    .map_err(|as_levels| if takes_list { as_single } else { as_levels })
            }
            (single, _) => single.map(|base| self.base = base),
        }
    }

    fn vary(&mut self, key: &str, values: &[Toml], origin: &Origin) -> Result<()> {
        self.set_factor(Factor::new(&self.base, key, values, origin)?)
    }

    /// Adds or replaces a factor. `base` takes its first level, so that equal designs are stored alike.
    pub(super) fn set_factor(&mut self, factor: Factor) -> Result<()> {
        self.base = self.base.clone().with([&assignment_of(&factor, 0)])?;
        match self.factor(&factor.key) {
            Some(index) => self.factors[index] = factor,
            None => self.factors.push(factor),
        }
        Ok(())
    }

    pub(super) fn check_size(&self) -> Result<()> {
        let refuse = |limit: usize, things: &str| {
            Err(Error::input(format!("a sweep can have at most {limit} {things}")))
        };
        if self.runs == 0 {
            Err(Error::input("`runs` must be 1 or more"))
        } else if self.factors.len() > FACTOR_LIMIT {
            refuse(FACTOR_LIMIT, "factors")
        } else if self.conditions() > CONDITION_LIMIT {
            refuse(CONDITION_LIMIT, "conditions")
        } else if self.conditions().saturating_mul(self.runs as usize) > RUN_LIMIT {
            refuse(RUN_LIMIT, "runs in all")
        } else {
            Ok(())
        }
    }

    /// Checks that every condition can run, and binds the design to the study's model version.
    pub fn checked(mut self) -> Result<Self> {
        self.check_size()?;
        self.treatment()?;
        for condition in 0..self.conditions() {
            let config = self.config(Run { condition, replicate: self.runs - 1 })?;
            let experiment =
                config.experiment_to_run().map_err(|error| match self.factors.is_empty() {
                    true => error,
                    false => Error::input(format!("{error} (with {})", self.describe(condition))),
                })?;
            let version = experiment.model_version();
            if let Some(bound) = self.model_version.replace(version).filter(|&old| old != version) {
                return Err(Error::input(format!(
                    "this sweep is for model version {bound}, and this morphevo has version {version}; \
                     to run it afresh, remove `model_version` from a copy of its file, and choose a new --out"
                )));
            }
        }
        Ok(self)
    }

    /// The warnings of all conditions, each once. Those that cannot run are left to [`Self::checked`].
    pub fn warnings(&self) -> Result<BTreeSet<String>> {
        self.check_size()?;
        let experiment = |condition| self.config(Run { condition, replicate: 0 })?.experiment();
        Ok((0..self.conditions()).flat_map(experiment).flat_map(|one| one.warnings()).collect())
    }

    /// The place among the factors of the setting `key`.
    pub fn factor(&self, key: &str) -> Option<usize> {
        self.factors.iter().position(|factor| factor.key == key)
    }

    /// The factor whose levels a report compares, if any has two or more.
    pub fn treatment(&self) -> Result<Option<usize>> {
        let varies = |index: &usize| self.factors[*index].levels.len() > 1;
        let key = Assignment::new(&self.analysis.treatment, 0, Origin::Default).key;
        if key.is_empty() {
            let preference = |&index: &usize| match self.factors[index].key.as_str() {
                "cost" => 2,
                "environment" => 0,
                _ => 1,
            };
            return Ok((0..self.factors.len()).filter(varies).max_by_key(preference));
        }
        let index = self.factor(&key).ok_or_else(|| {
            let hint = suggest(&key, self.factors.iter().map(|factor| factor.key.as_str()));
            Error::input(format!("the report's `treatment`, `{key}`, is not a factor{hint}"))
        })?;
        Ok(Some(index).filter(varies))
    }

    /// The number of conditions.
    pub fn conditions(&self) -> usize {
        self.factors.iter().fold(1, |count, factor| count.saturating_mul(factor.levels.len()))
    }

    /// The level of each factor in a condition.
    pub fn levels(&self, mut condition: usize) -> Vec<usize> {
        let mut levels = vec![0; self.factors.len()];
        for (level, factor) in levels.iter_mut().zip(&self.factors).rev() {
            *level = condition % factor.levels.len();
            condition /= factor.levels.len();
        }
        levels
    }

    /// The name of each factor's level in a condition.
    pub fn level_names(&self, condition: usize) -> Vec<&str> {
        let pairs = self.factors.iter().zip(self.levels(condition));
        pairs.map(|(factor, level)| factor.levels[level].name.as_str()).collect()
    }

    fn describe(&self, condition: usize) -> String {
        let pairs = self.factors.iter().zip(self.level_names(condition));
        pairs
            .map(|(factor, name)| format!("{} = {name}", factor.key))
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Every run, condition by condition.
    pub fn all_runs(&self) -> Vec<Run> {
        let runs = |condition| (0..self.runs).map(move |replicate| Run { condition, replicate });
        (0..self.conditions()).flat_map(runs).collect()
    }

    /// A run's seed. It depends on nothing but the first seed and the run's place in its condition,
    /// so all conditions share their seeds, and none changes when runs or factors are added.
    pub fn seed(&self, run: Run) -> u64 {
        self.base.seed() + u64::from(run.replicate)
    }

    /// The number of generations of a condition's runs.
    pub fn generations(&self, condition: usize) -> u32 {
        let level = |factor: usize| &self.factors[factor].levels[self.levels(condition)[factor]];
        let varied = self.factor("generations").and_then(|factor| level(factor).value.as_integer());
        varied.map_or_else(|| self.base.generations(), |count| count as u32)
    }

    /// A run's settings.
    pub fn config(&self, run: Run) -> Result<Config> {
        let seed =
            i64::try_from(self.seed(run)).map_err(|_| Error::input("`seed` is too large"))?;
        let mut layer = vec![Assignment::new("seed", seed, Origin::Default)];
        let pairs = self.factors.iter().zip(self.levels(run.condition));
        layer.extend(pairs.map(|(factor, level)| assignment_of(factor, level)));
        self.base.clone().with(&layer)
    }
}

fn assignment_of(factor: &Factor, level: usize) -> Assignment {
    Assignment::new(&factor.key, factor.levels[level].value.clone(), factor.origin.clone())
}
