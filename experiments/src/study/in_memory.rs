//! Robots and genomes that a caller keeps between calls, without knowing their types.

use super::ancestry::founder;
use super::experiment::Setup;
use super::settings::POPULATION_LIMIT;
use super::{Child, Encoding, Episodes, GenomeOf, Outcome, Padding, Parents};
use super::{RobotFile, RobotOf, Study, Task, Trial};
use crate::{Error, Result};
use morphevo_engine::articulated::Brain;
use morphevo_engine::{Random, interruption, snapshot};
use rayon::prelude::*;
use std::any::Any;
use std::sync::Arc;

/// The most trials whose robots are in memory at once: enough that sorting them into packs loses
/// nothing.
const TRIALS_AT_ONCE: usize = 16_384;

/// A robot of any study, assembled under the settings of the experiment that gave it.
#[derive(Clone)]
pub struct AnyRobot(Arc<dyn Any + Send + Sync>);

/// A genome of any study, as bytes. They are checked whenever they are used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AnyGenome(pub Vec<u8>);

/// A robot to evaluate.
#[derive(Clone, Copy)]
pub struct Candidate<'a> {
    /// Its body, and its own brain.
    pub robot: &'a AnyRobot,
    /// [`Encoding::parameters`] to take the place of its own.
    pub parameters: Option<&'a [f64]>,
}

/// The part of an [`Experiment`](super::Experiment) that works on robots and genomes in memory, for
/// a search of the caller's own. Batches run on rayon's pool, and a fault is always the first one's.
pub trait InMemory {
    /// Reads robots, each with its warnings.
    fn assemble(&self, files: &[RobotFile]) -> Result<Vec<(AnyRobot, Vec<String>)>>;
    /// [`Encoding::write_robot`].
    fn write_robot(&self, robot: &AnyRobot) -> Result<String>;
    /// The complexity and the measures that a robot has without any trial, by name.
    fn own_measures(&self, robot: &AnyRobot) -> Result<Vec<(&'static str, f64)>>;
    /// [`Encoding::parameters`].
    fn parameters(&self, robot: &AnyRobot) -> Result<Vec<f64>>;
    /// [`Encoding::with_parameters`], which must be finite and as many as the robot has.
    fn with_parameters(&self, robot: &AnyRobot, parameters: &[f64]) -> Result<AnyRobot>;
    /// For each candidate, the outcome of each trial.
    fn try_out(&self, candidates: &[Candidate], trials: &[Trial]) -> Result<Vec<Vec<Outcome>>>;
    /// The first founders of a run with this `seed`.
    fn founders(&self, count: usize, seed: u64) -> Result<Vec<AnyGenome>>;
    /// A child of each parent, which may be a cross with the mate in the same place. Where a cross
    /// favours the fitter of the two, it favours the parent.
    fn vary(
        &self,
        parents: &[AnyGenome],
        mates: Option<&[AnyGenome]>,
        seed: u64,
    ) -> Result<Vec<AnyGenome>>;
    /// [`Encoding::develop`].
    fn develop(&self, genomes: &[AnyGenome]) -> Result<Vec<AnyRobot>>;
    /// A genome whose robot has these parameters: [`Encoding::inherit`].
    fn inherit(&self, genome: &AnyGenome, parameters: &[f64]) -> Result<AnyGenome>;
    /// [`Task::brain`].
    fn brain(&self, robot: &AnyRobot) -> Result<Brain>;
    /// [`Task::control`], as episodes. The padding is by default the least that fits all robots.
    fn episodes(&self, robots: &[&AnyRobot], padding: Option<Padding>) -> Result<Episodes>;
}

fn check_population(count: usize, kind: &str) -> Result<()> {
    match count {
        ..=POPULATION_LIMIT => Ok(()),
        _ => Err(Error::input(format!("{count} {kind} are over the limit of {POPULATION_LIMIT}"))),
    }
}

/// Maps in parallel, and fails as the first item to fail does.
fn each<T: Sync, R: Send>(
    items: &[T],
    map: impl Fn(usize, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let results = items.par_iter().enumerate().map(|(index, item)| {
        interruption::point();
        map(index, item)
    });
    results.collect::<Vec<_>>().into_iter().collect()
}

impl<S: Study> Setup<S> {
    fn typed<'a>(&self, robot: &'a AnyRobot) -> Result<&'a RobotOf<S>> {
        robot.0.downcast_ref().ok_or_else(|| Error::input(format!("not a {} robot", S::NAME)))
    }

    fn numbers(&self, robot: &RobotOf<S>) -> Result<Vec<f64>> {
        let lacking = || Error::input(format!("the brains of {} have no parameters", S::NAME));
        self.study.encoding().parameters(robot).ok_or_else(lacking)
    }

    fn check_numbers(&self, robot: &RobotOf<S>, parameters: &[f64]) -> Result<()> {
        let (own, given) = (self.numbers(robot)?.len(), parameters.len());
        if own != given {
            return Err(Error::input(format!("the robot has {own} parameters, and got {given}")));
        }
        match parameters.iter().position(|number| !number.is_finite()) {
            Some(at) => Err(Error::input(format!("parameter {at} is {}", parameters[at]))),
            None => Ok(()),
        }
    }

    fn tuned(&self, robot: &RobotOf<S>, parameters: &[f64]) -> RobotOf<S> {
        let tuned = self.study.encoding().with_parameters(robot, parameters);
        tuned.expect("an encoding that reads parameters also writes them")
    }

    fn pack(genome: &GenomeOf<S>) -> Result<AnyGenome> {
        snapshot::encode(&(S::NAME, genome)).map(AnyGenome).map_err(Error::failure)
    }

    fn unpack(&self, AnyGenome(bytes): &AnyGenome) -> Result<GenomeOf<S>> {
        let damaged = |_| Error::input("a genome is damaged");
        let (study, rest) = snapshot::decode_start::<String>(bytes).map_err(damaged)?;
        if study != S::NAME {
            return Err(Error::input(format!("a {study} genome is not one of {}", S::NAME)));
        }
        let genome = snapshot::decode(rest).map_err(damaged)?;
        match self.study.encoding().is_valid(&genome) {
            true => Ok(genome),
            false => Err(Error::input("a genome could not have evolved under these settings")),
        }
    }
}

impl<S: Study> InMemory for Arc<Setup<S>> {
    fn assemble(&self, files: &[RobotFile]) -> Result<Vec<(AnyRobot, Vec<String>)>> {
        each(files, |_, file| {
            let (robot, warnings) = self.read_with_warnings(file)?;
            Ok((AnyRobot(Arc::new(robot)), warnings))
        })
    }

    fn write_robot(&self, robot: &AnyRobot) -> Result<String> {
        Ok(self.study.encoding().write_robot(self.typed(robot)?))
    }

    fn own_measures(&self, robot: &AnyRobot) -> Result<Vec<(&'static str, f64)>> {
        let task = self.study.task();
        let Some(outcome) = task.unsimulated(self.typed(robot)?) else { return Ok(Vec::new()) };
        let measures = task.measures().iter().map(|it| it.name).zip(outcome.measures);
        let all = [("complexity", outcome.complexity)].into_iter().chain(measures);
        Ok(all.filter(|(_, value)| !value.is_nan()).collect())
    }

    fn parameters(&self, robot: &AnyRobot) -> Result<Vec<f64>> {
        self.numbers(self.typed(robot)?)
    }

    fn with_parameters(&self, robot: &AnyRobot, parameters: &[f64]) -> Result<AnyRobot> {
        let robot = self.typed(robot)?;
        self.check_numbers(robot, parameters)?;
        Ok(AnyRobot(Arc::new(self.tuned(robot, parameters))))
    }

    fn try_out(&self, candidates: &[Candidate], trials: &[Trial]) -> Result<Vec<Vec<Outcome>>> {
        Trial::check_count(candidates.len(), trials.len())?;
        let checked = each(candidates, |row, &Candidate { robot, parameters }| {
            let robot = self.typed(robot)?;
            let fault = parameters.and_then(|numbers| self.check_numbers(robot, numbers).err());
            fault
                .map_or(Ok((robot, parameters)), |it| Err(Error::input(format!("row {row}: {it}"))))
        })?;
        // Of even sizes, so that no batch is a few packs alone.
        let batches = (checked.len() * trials.len()).div_ceil(TRIALS_AT_ONCE).max(1);
        let mut outcomes = Vec::with_capacity(checked.len());
        for batch in checked.chunks(checked.len().div_ceil(batches).max(1)) {
            let tuned = each(batch, |_, (robot, it)| Ok(it.map(|it| self.tuned(robot, it))))?;
            let robots = batch.iter().zip(&tuned).map(|(own, it)| it.as_ref().unwrap_or(own.0));
            outcomes.extend(self.simulate(robots, trials));
        }
        Ok(outcomes)
    }

    fn founders(&self, count: usize, seed: u64) -> Result<Vec<AnyGenome>> {
        check_population(count, "founders")?;
        let encoding = self.study.encoding();
        each(&vec![(); count], |number, ()| Setup::<S>::pack(&founder(encoding, seed, number)))
    }

    fn vary(
        &self,
        parents: &[AnyGenome],
        mates: Option<&[AnyGenome]>,
        seed: u64,
    ) -> Result<Vec<AnyGenome>> {
        if let Some(mates) = mates.map(<[_]>::len).filter(|&mates| mates != parents.len()) {
            return Err(Error::input(format!("{} parents got {mates} mates", parents.len())));
        }
        each(parents, |place, parent| {
            let parent = &self.unpack(parent)?;
            let mate = mates.map(|mates| self.unpack(&mates[place])).transpose()?;
            let random = &mut Random::stream(seed, "vary", 0, place as u64);
            let parents =
                Parents { parent, mate: mate.as_ref(), mate_is_fitter: false, lot: random.unit() };
            let (Child::Mutant(child) | Child::Cross(child) | Child::CrossOntoMate(child)) =
                self.study.encoding().vary(parents, random);
            Setup::<S>::pack(&child)
        })
    }

    fn develop(&self, genomes: &[AnyGenome]) -> Result<Vec<AnyRobot>> {
        let encoding = self.study.encoding();
        each(genomes, |_, genome| Ok(AnyRobot(Arc::new(encoding.develop(&self.unpack(genome)?)))))
    }

    fn inherit(&self, genome: &AnyGenome, parameters: &[f64]) -> Result<AnyGenome> {
        let (encoding, mut genome) = (self.study.encoding(), self.unpack(genome)?);
        let robot = encoding.develop(&genome);
        self.check_numbers(&robot, parameters)?;
        match encoding.inherit(&mut genome, &self.tuned(&robot, parameters)) {
            true => Setup::<S>::pack(&genome),
            false => Err(Error::input(
                "this genome only describes how to make a brain, so it cannot take parameters; \
                 choose a direct encoding of brains",
            )),
        }
    }

    fn brain(&self, robot: &AnyRobot) -> Result<Brain> {
        let lacking = || Error::input(format!("the brains of {} cannot run alone", S::NAME));
        self.study.task().brain(self.typed(robot)?).ok_or_else(lacking)
    }

    fn episodes(&self, robots: &[&AnyRobot], padding: Option<Padding>) -> Result<Episodes> {
        check_population(robots.len(), "robots")?;
        let robots = robots.iter().map(|robot| self.typed(robot)).collect::<Result<Vec<_>>>()?;
        let batch = self.study.task().control(&robots).ok_or_else(|| {
            Error::input(format!("the robots of {} cannot be driven from outside", S::NAME))
        })?;
        let setup = Arc::clone(self);
        Episodes::new(batch, robots.len(), padding, Box::new(move |it| setup.scoring.rescore(it)))
    }
}
