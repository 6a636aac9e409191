//! A study before it has settings, and the checks that it passes on getting them.

use super::ancestry::founder;
use super::experiment::Setup;
use super::scoring::Scoring;
use super::searches::{Choice, Method};
use super::{
    Encoding, EvolutionSettings, Experiment, GenomeOf, OwnSearches, Study, Task, Workload,
};
use crate::Result;
use crate::settings::{Assignment, Entry, Field, Invalid, Setting};
use morphevo_engine::evolution::learning::{self, PARAMETER_LIMIT};
use morphevo_engine::snapshot::{self, SIZE_LIMIT};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;
use toml::Value as Toml;

/// The most trials that one generation can hold at once.
pub(super) const TRIAL_LIMIT: usize = 1_000_000;
/// The number of founders that stand for all in the checks before a run.
const SAMPLE: usize = 4;
/// A checkpoint must have room for genomes to grow to this many times the founders' size.
const ROOM_TO_GROW: usize = 8;

/// What an experiment is for. A stored run can be looked at even if it could not be started now.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Any,
    Run,
}

/// The part of a [`Study`] that needs no settings, with its types hidden.
pub(super) trait Blueprint: Send + Sync {
    fn name(&self) -> &'static str;
    fn presets(&self) -> &'static [(&'static str, &'static str)];
    /// Those that every study has, and then its own.
    fn defaults(&self) -> Vec<Entry>;
    /// Checks a value for the setting `key`, and gives it as its type writes it.
    fn normalise(&self, key: &str, value: &Toml, folder: &Path) -> Result<Toml, String>;
    fn build(
        &self,
        entries: &[Entry],
        own: &OwnSearches,
        purpose: Purpose,
    ) -> Result<Box<dyn Experiment>, Invalid>;
    fn recognises(&self, text: &str) -> bool;
    fn named_robots(&self) -> Vec<super::RobotFile>;
    fn import_settings(
        &self,
        path: &Path,
        text: &str,
        warnings: &mut Vec<String>,
    ) -> Option<Result<Vec<Assignment>>>;
    fn workloads(&self) -> Vec<Workload>;
}

pub(super) struct Typed<S>(pub PhantomData<S>);

/// Both tables of a study's settings. A setting that is in both has one value.
struct Tables<S: Study>(EvolutionSettings, S::Settings);

impl<S: Study> Tables<S> {
    fn new() -> Self {
        Self(S::evolution_defaults(), S::Settings::default())
    }

    fn fields(&mut self) -> impl Iterator<Item = Field<'_>> {
        self.0.fields().into_iter().chain(self.1.fields())
    }
}

impl<S: Study> Blueprint for Typed<S> {
    fn name(&self) -> &'static str {
        S::NAME
    }

    fn presets(&self) -> &'static [(&'static str, &'static str)] {
        S::PRESETS
    }

    fn defaults(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        for field in Tables::<S>::new().fields() {
            match entries.iter_mut().find(|entry| entry.key == field.key) {
                Some(shared) => shared.value = field.get(),
                None => entries.push(Entry::from(&field)),
            }
        }
        entries
    }

    fn normalise(&self, key: &str, value: &Toml, folder: &Path) -> Result<Toml, String> {
        let mut tables = Tables::<S>::new();
        let mut fields = tables.fields().filter(|field| field.key == key);
        fields.try_fold(value.clone(), |value, mut field| {
            field.set(&value, folder).map(|()| field.get())
        })
    }

    fn build(
        &self,
        entries: &[Entry],
        own: &OwnSearches,
        purpose: Purpose,
    ) -> Result<Box<dyn Experiment>, Invalid> {
        let mut tables = Tables::<S>::new();
        for mut field in tables.fields() {
            let entry = entries.iter().find(|entry| entry.key == field.key);
            let stored = field.set(&entry.expect("each field has an entry").value, Path::new(""));
            stored.map_err(|message| Invalid::new(&[], format!("`{}`: {message}", field.key)))?;
        }
        let (settings, study) = (tables.0, S::new(tables.1)?);
        let aims = study.aims();
        let is_bounded = study.encoding().has_bounded_parameters();
        let choice = Choice::new(&settings, aims.simplicity.is_some(), is_bounded, own)?;
        let scoring = Scoring::new(&settings, study.task().measures(), aims, &choice)?;
        let setup = Setup { study, settings, choice, scoring };
        setup.check_trials()?;
        setup.check_search()?;
        setup.check_learning()?;
        if purpose == Purpose::Run {
            setup.check_size()?;
        }
        Ok(Box::new(Arc::new(setup)))
    }

    fn recognises(&self, text: &str) -> bool {
        S::Encoding::recognises(text)
    }

    fn named_robots(&self) -> Vec<super::RobotFile> {
        S::Encoding::named_robots()
    }

    fn import_settings(
        &self,
        path: &Path,
        text: &str,
        warnings: &mut Vec<String>,
    ) -> Option<Result<Vec<Assignment>>> {
        S::import_settings(path, text, warnings)
    }

    fn workloads(&self) -> Vec<Workload> {
        S::workloads()
    }
}

impl<S: Study> Setup<S> {
    /// The number of individuals that the whole run bears.
    fn births(&self) -> usize {
        self.settings.births(self.settings.generations)
    }

    fn most_survivors(&self) -> usize {
        let bins = self.scoring.map.iter().map(|it| it.axis.bins as usize);
        match self.choice.method {
            Method::MapElites => bins.fold(1, usize::saturating_mul).min(self.births()),
            _ => self.settings.population,
        }
    }

    fn check_trials(&self) -> Result<(), Invalid> {
        let task = self.study.task();
        let keeps_parents = task.rescores_survivors() && !self.choice.replaces_parents;
        let rescored = if keeps_parents { self.most_survivors() } else { 0 };
        let robots = self.settings.population.max(self.settings.brood().saturating_add(rescored));
        match robots.saturating_mul(task.trials() as usize) {
            ..=TRIAL_LIMIT => Ok(()),
            trials => Err(Invalid::new(
                &["population", "children", "map.bins"],
                format!(
                    "{robots} robots with {} trials each make {trials} trials a generation; the limit \
                     is {TRIAL_LIMIT}",
                    task.trials()
                ),
            )),
        }
    }

    fn some_founders(&self) -> impl Iterator<Item = GenomeOf<S>> {
        let numbers = 0..SAMPLE.min(self.settings.population);
        numbers.map(|number| founder(self.study.encoding(), self.settings.seed, number))
    }

    /// Whether the search can work on these genomes.
    fn check_search(&self) -> Result<(), Invalid> {
        let lacks_distance = |it| self.study.encoding().distance(&it, &it).is_none();
        match self.choice.method {
            Method::Neat if self.some_founders().any(lacks_distance) => {
                let message =
                    format!("\"neat\" needs a distance between genomes, which {} lacks", S::NAME);
                Err(Invalid::new(&["search"], message))
            }
            Method::CmaEs => self.check_parameters("search", PARAMETER_LIMIT),
            _ => Ok(()),
        }
    }

    fn check_learning(&self) -> Result<(), Invalid> {
        let (encoding, settings) = (self.study.encoding(), &self.settings.learning);
        let Some(schooling) = settings.schooling(encoding.has_bounded_parameters()) else {
            return Ok(());
        };
        let is_limited = schooling.method == learning::Method::CmaEs;
        self.check_parameters(
            "learning.method",
            if is_limited { PARAMETER_LIMIT } else { usize::MAX },
        )?;
        let cannot_inherit = |mut genome| {
            let robot = encoding.develop(&genome);
            !encoding.inherit(&mut genome, &robot)
        };
        if settings.is_inherited(true) && self.some_founders().any(cannot_inherit) {
            let message = "what is learnt cannot be written back into these genomes, which only describe \
                           how to make a brain; choose a direct encoding of brains, or do not inherit";
            return Err(Invalid::new(&["learning.inherit", "learning.founders_inherit"], message));
        }
        Ok(())
    }

    /// Whether founders' brains are up to `limit` numbers, as the setting `key` needs.
    fn check_parameters(&self, key: &'static str, limit: usize) -> Result<(), Invalid> {
        let fault = match self.most_parameters() {
            None => format!("`{key}` needs brains as numbers, which {} lacks", S::NAME),
            Some(count) if count > limit => {
                format!("CMA-ES tunes up to {limit} numbers, not {count}")
            }
            Some(_) => return Ok(()),
        };
        Err(Invalid::new(&[key], fault))
    }

    fn most_parameters(&self) -> Option<usize> {
        let encoding = self.study.encoding();
        self.some_founders()
            .filter_map(|it| Some(encoding.parameters(&encoding.develop(&it))?.len()))
            .max()
    }

    /// Whether a checkpoint can hold the run.
    fn check_size(&self) -> Result<(), Invalid> {
        let size = |genome| snapshot::encode(&genome).map_or(SIZE_LIMIT, |bytes| bytes.len());
        let (genome, settings) =
            (self.some_founders().map(size).max().unwrap_or(0), &self.settings);
        let has_brains = self.choice.method == Method::CmaEs || settings.learning.is_on();
        let genome = genome + if has_brains { 8 * self.most_parameters().unwrap_or(0) } else { 0 };
        // A survivor's outcome is stored twice. Each number takes up to 9 bytes, and ids and the like
        // take fewer than ten numbers.
        let [outcome, archived] =
            [2 * (self.scoring.measures.len() + 10), self.scoring.descriptor_count() + 3]
                .map(|it| 9 * it);
        let survivors = self.most_survivors();
        let bytes = survivors
            .saturating_mul(ROOM_TO_GROW * genome + outcome)
            .saturating_add(archived * settings.novelty.archive_size.min(self.births()));
        if bytes > SIZE_LIMIT {
            let message = format!(
                "a checkpoint could not hold this run: {survivors} survivors with genomes of {genome} \
                 bytes, and room for those to grow {ROOM_TO_GROW}-fold, come to {} MiB, and the limit \
                 is {}. Use fewer or smaller robots",
                bytes >> 20,
                SIZE_LIMIT >> 20
            );
            return Err(Invalid::new(&["population", "map.bins"], message));
        }
        Ok(())
    }
}
