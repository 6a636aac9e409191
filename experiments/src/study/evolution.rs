//! A run in memory: the population world, and the systems that make a generation.

use super::ancestry::{Brain, Genomes, Upbringing, conceive, grow};
use super::experiment::Setup;
use super::learning::{InnateScore, Watcher};
use super::searches::Searching;
use super::{Encoding, GenomeOf, Outcome, RobotOf, Study, Summary, Task, Trial};
use crate::{Error, Result, Table};
use hecs::Without;
use morphevo_engine::Random;
use morphevo_engine::evolution::novelty::{self, Archived};
use morphevo_engine::evolution::{Birth, Generation, Id, Lineage, Population, Retired, grid};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;
use std::sync::Arc;

/// An individual, in terms that all studies share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// Its number in order of birth.
    pub id: Id,
    /// Where it came from.
    pub lineage: Lineage,
    /// The generation whose trials gave `outcome`.
    pub scored_in: u32,
    /// Its latest evaluation.
    pub outcome: Outcome,
}

/// One who was born in the latest generation, whether it survived or not.
#[derive(Clone, Debug, PartialEq)]
pub struct Newborn {
    /// Who it is, and its first evaluation.
    pub member: Member,
    /// How it came to be as it is.
    pub upbringing: Upbringing,
    /// Its score with the brain that it was born with, in a run with learning.
    pub innate_score: Option<f64>,
}

/// A run in memory, which owns all that it needs. [`Experiment::start`](super::Experiment::start)
/// gives one.
///
/// [`advance`](Self::advance) runs a generation. To score robots yourself, [`ask`](Self::ask) who
/// needs an outcome and [`tell`](Self::tell) it.
pub trait Evolution: Send {
    /// The number of generations done.
    fn generation(&self) -> u32;

    /// Begins the next generation, unless it has begun, and lets its newborns learn if the settings
    /// say so. [`ask`](Self::ask) does this too, but cannot be watched or interrupted.
    fn learn(&mut self, watch: Watcher) -> ControlFlow<()>;

    /// Begins the next generation, unless it has begun, and lists those who need an outcome: any
    /// survivors that the task scores again, and then the newborns.
    fn ask(&mut self) -> Vec<Id>;

    /// The task's outcomes for those whom [`ask`](Self::ask) listed.
    fn simulate(&self) -> Vec<Outcome>;

    /// Ends the generation, with an outcome for each whom [`ask`](Self::ask) listed. One with a
    /// score of NaN is dropped. It fails if the outcomes do not fit, or no individual is left.
    fn tell(&mut self, outcomes: Vec<Outcome>) -> Result<Summary>;

    /// Runs one whole generation.
    fn advance(&mut self) -> Result<Summary> {
        self.ask();
        self.tell(self.simulate())
    }

    /// The living. Each has the study's genome and robot as components.
    fn population(&self) -> &Population;

    /// The survivors, best score first, and oldest first among equals.
    fn members(&self) -> Vec<Member>;

    /// Those who were born in the latest generation.
    fn newborns(&self) -> &[Newborn];

    /// A living individual's robot as JSON.
    fn robot(&self, id: Id) -> Option<String>;

    /// The tables of the search and of the study, by file name.
    fn tables(&self) -> Vec<(&'static str, Table)>;

    /// All that [`Experiment::resume`](super::Experiment::resume) needs to go on identically. It
    /// fails between `ask` and `tell`.
    fn save(&self) -> Result<Vec<u8>>;
}

/// The generation whose trials gave an individual its [`Outcome`].
pub(super) struct ScoredIn(pub u32);

/// What a run remembers besides its survivors and its search's own memory.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Progress {
    /// The number of generations done.
    pub generation: u32,
    /// The number of individuals born in them.
    pub births: u64,
    pub archive: Vec<Archived>,
    /// Of each axis of the grid.
    pub extents: Vec<[f64; 2]>,
}

/// A generation between `ask` and `tell`.
struct Asked {
    to_evaluate: Vec<Id>,
    births: Vec<Option<Birth>>,
}

pub(super) struct Run<S: Study> {
    pub setup: Arc<Setup<S>>,
    pub population: Population,
    pub progress: Progress,
    pub search: Box<dyn Searching>,
    pub newborns: Vec<Newborn>,
    asked: Option<Asked>,
}

impl<S: Study> Run<S> {
    pub fn new(setup: Arc<Setup<S>>) -> Self {
        let (search, population) = (setup.choice.search.clone().start(), Population::default());
        Self {
            setup,
            population,
            progress: Progress::default(),
            search,
            newborns: Vec::new(),
            asked: None,
        }
    }

    fn newborn_ids(&self) -> impl Iterator<Item = Id> + use<S> {
        (self.progress.births + 1..).map(Id)
    }

    /// Lets the search see the generation in progress.
    fn consult<T>(
        &mut self,
        question: impl FnOnce(&mut dyn Searching, &mut Population, &Generation) -> T,
    ) -> T {
        let settings = &self.setup.settings;
        let generation = Generation {
            seed: settings.seed,
            number: self.progress.generation + 1,
            survivors: settings.population,
            children: settings.brood(),
            first_child: Id(self.progress.births + 1),
            genetics: &Genomes(self.setup.study.encoding()),
        };
        question(&mut *self.search, &mut self.population, &generation)
    }

    /// Each child has its own random numbers, so they are bred in parallel.
    fn breed(&mut self) -> Vec<Option<Birth>> {
        let births: Vec<Option<Birth>> = match self.progress.generation {
            0 => vec![None; self.setup.settings.population],
            _ if self.population.is_empty() => Vec::new(),
            _ => {
                let births = self.consult(|search, all, now| search.ask(all, now)).into_iter();
                births.map(|birth| Some(self.compare_mates(birth))).collect()
            }
        };
        let (encoding, seed) = (self.setup.study.encoding(), self.setup.settings.seed);
        let numbered: Vec<_> = self.newborn_ids().zip(births.iter().map(Option::as_ref)).collect();
        let population = &self.population;
        let children: Vec<_> = (numbered.into_par_iter())
            .map(|birth| conceive(encoding, seed, birth, |id| population.get::<GenomeOf<S>>(id)))
            .collect();
        let born = self.progress.generation + 1;
        for ((id, (genome, parents)), birth) in self.newborn_ids().zip(children).zip(&births) {
            self.population.spawn(id, Lineage { born, parents }, (genome,));
            Brain::at(birth.as_ref()).into_iter().for_each(|brain| self.population.set(id, brain));
        }
        births
    }

    /// Where the settings say so, the fitter of two parents is the one that began life better.
    fn compare_mates(&self, mut birth: Birth) -> Birth {
        let innate =
            |id| self.population.find::<InnateScore>(id).map(|it| it.0.max(f64::NEG_INFINITY));
        if let Birth::Bred { parent, mate: Some(mate), mate_is_fitter, .. } = &mut birth
            && self.setup.settings.learning.compare_mates_at_birth
            && innate(*mate) != innate(*parent)
        {
            *mate_is_fitter = innate(*mate) > innate(*parent);
        }
        birth
    }

    /// Those of the generation in progress.
    pub fn trials(&self) -> Vec<Trial> {
        let trial = |index| Trial { generation: self.progress.generation + 1, index };
        (0..self.setup.study.task().trials()).map(trial).collect()
    }

    pub fn develop(&mut self) {
        let encoding = self.setup.study.encoding();
        self.population.derive_missing(|population, id| {
            grow(encoding, &population.get::<GenomeOf<S>>(id), population.find(id).as_deref())
        });
    }

    fn score(&mut self, Asked { to_evaluate, births }: Asked, outcomes: Vec<Outcome>) {
        for (id, outcome) in to_evaluate.into_iter().zip(outcomes) {
            self.population.set(id, outcome);
            self.population.set(id, ScoredIn(self.progress.generation + 1));
        }
        let newborn = |(id, birth): (Id, Option<Birth>)| {
            let innate_score = self.population.find::<InnateScore>(id).map(|score| score.0);
            let learnt = innate_score.and(self.population.find::<Brain>(id)).map(|it| it.0.clone());
            Newborn {
                member: self.member(id),
                upbringing: Upbringing { birth, learnt },
                innate_score,
            }
        };
        self.newborns = self.newborn_ids().zip(births).map(newborn).collect();
    }

    /// Gives the number dropped. If only the retired are left, they are called back.
    fn drop_failures(&mut self) -> usize {
        let (before, scoring) = (self.population.len(), &self.setup.scoring);
        let sound = |(&id, outcome): (&Id, &Outcome)| scoring.is_sound(outcome).then_some(id);
        let sound = self.population.query::<(&Id, &Outcome), _>(sound);
        self.population.keep(sound.into_iter().flatten());
        if self.population.ids::<Without<(), &Retired>>().is_empty() {
            self.population.clear::<Retired>();
        }
        before - self.population.len()
    }

    fn score_novelty(&mut self) {
        let settings = &self.setup.settings;
        let rules = novelty::Rules {
            neighbours: settings.novelty.neighbours,
            archive_probability: settings.novelty.archive_probability,
            archive_size: settings.novelty.archive_size,
            rescore: settings.novelty.rescore,
        };
        let random = &mut self.random("archive", self.progress.generation + 1);
        novelty::score(&mut self.population, &mut self.progress.archive, &rules, random);
    }

    pub fn place_in_grid(&mut self) {
        let axes: Vec<grid::Axis> = self.setup.scoring.map.iter().map(|it| it.axis).collect();
        grid::place(&mut self.population, &axes, &mut self.progress.extents);
    }

    pub fn set_objectives(&mut self, generation: u32) {
        let random = &mut self.random("cost", generation);
        self.setup.scoring.set_objectives(&mut self.population, random);
    }

    fn select(&mut self) {
        if !self.population.is_empty() {
            self.consult(|search, all, now| search.tell(all, now));
        }
        self.population.keep(self.population.ids::<Without<(), &Retired>>());
    }

    fn random(&self, purpose: &str, generation: u32) -> Random {
        Random::stream(self.setup.settings.seed, purpose, generation.into(), 0)
    }

    pub fn member(&self, id: Id) -> Member {
        Member {
            id,
            lineage: Lineage::clone(&self.population.get(id)),
            scored_in: self.population.get::<ScoredIn>(id).0,
            outcome: Outcome::clone(&self.population.get(id)),
        }
    }
}

impl<S: Study> Evolution for Run<S> {
    fn generation(&self) -> u32 {
        self.progress.generation
    }

    fn learn(&mut self, watch: Watcher) -> ControlFlow<()> {
        if self.asked.is_none() {
            let births = self.breed();
            self.develop();
            let to_evaluate = match self.setup.study.task().rescores_survivors() {
                true => self.population.ids::<Without<(), &Retired>>(),
                false => self.population.ids::<Without<(), &Outcome>>(),
            };
            self.asked = Some(Asked { to_evaluate, births });
        }
        self.learn_in_lockstep(watch)
    }

    fn ask(&mut self) -> Vec<Id> {
        let _ = self.learn(&mut |_| ControlFlow::Continue(()));
        self.asked.iter().flat_map(|asked| asked.to_evaluate.clone()).collect()
    }

    fn simulate(&self) -> Vec<Outcome> {
        let ids = self.asked.iter().flat_map(|asked| &asked.to_evaluate);
        let robots: Vec<_> = ids.map(|&id| self.population.get::<RobotOf<S>>(id)).collect();
        let outcomes = self.setup.simulate(robots.iter().map(|robot| &**robot), &self.trials());
        outcomes.iter().map(|trials| self.setup.combine(trials)).collect()
    }

    fn tell(&mut self, outcomes: Vec<Outcome>) -> Result<Summary> {
        let (evaluated, measures) = (outcomes.len(), self.setup.scoring.measures.len());
        let fits = |asked: &mut Asked| {
            asked.to_evaluate.len() == evaluated
                && outcomes.iter().all(|it| it.measures.len() == measures)
        };
        let asked = self.asked.take_if(fits).ok_or_else(|| {
            Error::input(format!(
                "`tell` needs an outcome with {measures} measures for each id from `ask`"
            ))
        })?;

        self.score(asked, outcomes);
        let failed = self.drop_failures();
        self.setup.scoring.describe(&mut self.population);
        self.score_novelty();
        self.place_in_grid();
        self.set_objectives(self.progress.generation + 1);
        self.select();
        self.progress.generation += 1;
        self.progress.births += self.newborns.len() as u64;

        if self.population.is_empty() {
            return Err(Error::failure(format!(
                "no individual survived generation {}, in which {failed} of {evaluated} diverged, \
                 did not fit at their start or had no finite score; check `limits`, the physics \
                 settings and any formulas",
                self.progress.generation
            )));
        }
        Ok(self.summarise(evaluated, failed))
    }

    fn population(&self) -> &Population {
        &self.population
    }

    fn members(&self) -> Vec<Member> {
        let ids = self.population.ids::<&Outcome>();
        let mut members: Vec<Member> = ids.into_iter().map(|id| self.member(id)).collect();
        members.sort_by(|a, b| b.outcome.score.total_cmp(&a.outcome.score));
        members
    }

    fn newborns(&self) -> &[Newborn] {
        &self.newborns
    }

    fn robot(&self, id: Id) -> Option<String> {
        Some(self.setup.study.encoding().write_robot(&*self.population.find(id)?))
    }

    fn tables(&self) -> Vec<(&'static str, Table)> {
        self.search_tables().into_iter().chain(self.setup.study.tables(&self.population)).collect()
    }

    fn save(&self) -> Result<Vec<u8>> {
        if self.asked.is_some() {
            return Err(Error::input("a run cannot be saved between `ask` and `tell`"));
        }
        self.encode().map_err(|cause| Error::failure(format!("cannot save the run: {cause}")))
    }
}
