//! Which robots of a run to replay, and the way from each to its trial.

use super::results::champion_title;
use super::{RunFolder, StoredRun};
use crate::replay::{Loaded, Replay, Subject};
use crate::study::{Experiment, Member, Outcome, RobotFile};
use crate::{Catalog, Config, Error, Result};
use morphevo_engine::evolution::Id;
use rayon::prelude::*;
use std::path::Path;
use std::str::FromStr;

/// The most robots side by side.
pub const REPLAY_LIMIT: usize = 256;

/// Some whole numbers from 1, as users write them: `7`, `3-9`, or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Span {
    /// The first and the last.
    Between(u64, u64),
    /// As many as there are.
    All,
}

impl FromStr for Span {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let number = |text: &str| text.trim().parse().ok().filter(|&number: &u64| number > 0);
        let (first, last) =
            text.split_once(['-', '–']).or(text.split_once("..")).unwrap_or((text, text));
        match (number(first), number(last)) {
            (Some(first), Some(last)) if first <= last => Ok(Self::Between(first, last)),
            _ if text.trim().eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err("expected a number from 1, a rising range such as 1-10, or `all`"),
        }
    }
}

/// The numbers that `spans` name among the `count` things of some `kind` that the run at `path` has.
fn expand(spans: &[Span], count: u64, kind: &str, path: &Path) -> Result<Vec<u64>> {
    let mut numbers = Vec::new();
    for &span in spans {
        let (first, last) =
            if let Span::Between(first, last) = span { (first, last) } else { (1, count) };
        if last > count {
            let message = format!("it has no {kind} {last}; choose from 1 to {count}");
            return Err(Error::in_file(path, message));
        } else if numbers.len() as u64 + (last + 1 - first) > REPLAY_LIMIT as u64 {
            return Err(too_many_robots());
        }
        numbers.extend(first..=last);
    }
    Ok(numbers)
}

/// The error for more than [`REPLAY_LIMIT`].
pub fn too_many_robots() -> Error {
    Error::input(format!("at most {REPLAY_LIMIT} robots can be replayed at once"))
}

/// Which trials of a source to replay. Of a run, it is the latest champion's unless others are named.
#[derive(Clone, Debug, Default)]
pub struct Pick {
    /// The champions of these generations.
    pub generations: Vec<Span>,
    /// The latest survivors with these ranks.
    pub ranks: Vec<Span>,
    /// Those with these ids, alive or not.
    pub ids: Vec<Span>,
    /// Whether each comes after its ancestors, from the founder on, by way of the parents who gave
    /// the bodies.
    pub with_lineage: bool,
    /// The trial's index. By default, the one that stands best for its evaluation.
    pub trial: Option<u32>,
}

/// Lays other conditions over a source's stored settings.
pub type Change<'a> = &'a (dyn Fn(Config) -> Result<Config> + Sync);

/// A robot of a run.
struct Entry {
    id: Id,
    title: String,
    robot: String,
    /// The generation whose trials it meets.
    generation: u32,
    /// What the run stored of those trials.
    outcome: Option<Outcome>,
}

impl Entry {
    fn new(title: String, member: &Member, robot: String) -> Self {
        let outcome = Some(member.outcome.clone());
        Self { id: member.id, title, robot, generation: member.scored_in, outcome }
    }
}

/// Stored settings, with any change on top, ready to simulate.
fn prepare(
    catalog: &Catalog,
    path: &Path,
    stored: &str,
    change: Option<Change>,
) -> Result<(String, Box<dyn Experiment>)> {
    let config = catalog.parse(path, stored)?;
    let config = if let Some(change) = change { change(config)? } else { config };
    Ok((config.to_toml(), config.experiment()?))
}

impl Pick {
    /// A stored trial as it is, or simulated anew if a trial or other conditions are asked for.
    pub fn of_trial(
        &self,
        catalog: &Catalog,
        path: &Path,
        replay: Replay,
        change: Option<Change>,
    ) -> Result<Loaded> {
        if change.is_none() && self.trial.is_none() {
            return Ok(Loaded::new(path, replay));
        }
        let (config, experiment) = prepare(catalog, path, &replay.config, change)?;
        let subject = Subject {
            title: replay.title,
            config,
            experiment: &*experiment,
            robot: &RobotFile::new(path, replay.robot),
            generation: replay.trial.generation,
        };
        let in_run = change.is_none().then_some(replay.evaluation);
        let loaded = Loaded::new(path, subject.record(self.trial)?);
        Ok(Loaded { model_version: replay.model_version, in_run, ..loaded })
    }

    /// Whether it names anything that only a run has.
    pub fn needs_a_run(&self) -> bool {
        self.with_lineage || !self.names_nobody()
    }

    fn names_nobody(&self) -> bool {
        self.generations.is_empty() && self.ranks.is_empty() && self.ids.is_empty()
    }

    /// Robots of a run, in the trials that gave them their scores. The recorded champion is used
    /// where it will do, since it plays as it was even after the physics has changed.
    pub fn of_run(
        &self,
        catalog: &Catalog,
        run: &StoredRun,
        change: Option<Change>,
    ) -> Result<Vec<Loaded>> {
        let StoredRun { checkpoint, path, best } = run;
        if let Some(best) = best.as_ref().filter(|_| !self.needs_a_run()) {
            return Ok(vec![self.of_trial(catalog, best, Replay::read(best)?, change)?]);
        } else if checkpoint.generation() == 0 {
            return Err(Error::in_file(path, "its run has not finished a generation yet"));
        }
        // Genomes grow under the run's own settings, whatever conditions the robots then meet.
        let (_, own) = prepare(catalog, path, &checkpoint.config, None)?;
        let mut entries = self.champions(run)?;
        entries.extend(self.survivors(run, &*own)?);
        if self.with_lineage || !self.ids.is_empty() {
            entries = self.with_regrown(entries, run, &*own)?;
        }

        let (config, experiment) = prepare(catalog, path, &checkpoint.config, change)?;
        let is_told = path.parent().is_some_and(|it| RunFolder::new(it).outside_scores().exists());
        let record = |Entry { title, robot, generation, outcome, .. }| {
            let robot = &RobotFile::new(path, robot);
            let subject = Subject {
                title,
                config: config.clone(),
                experiment: &*experiment,
                robot,
                generation,
            };
            let in_run = outcome.filter(|_| change.is_none() && !is_told);
            let loaded = Loaded::new(path, subject.record(self.trial)?);
            Ok(Loaded { model_version: checkpoint.model_version, in_run, ..loaded })
        };
        entries.into_par_iter().map(record).collect()
    }

    fn champions(&self, StoredRun { checkpoint, path, .. }: &StoredRun) -> Result<Vec<Entry>> {
        let done = checkpoint.generation();
        let named = expand(&self.generations, done.into(), "generation", path)?.into_iter();
        let generations: Vec<u32> =
            named.map(|number| number as u32).chain(self.names_nobody().then_some(done)).collect();
        let champions = checkpoint.champions(path, &generations)?;
        let entry =
            |(&generation, (member, robot))| Entry::new(champion_title(generation), &member, robot);
        Ok(generations.iter().zip(champions).map(entry).collect())
    }

    fn survivors(&self, run: &StoredRun, experiment: &dyn Experiment) -> Result<Vec<Entry>> {
        let StoredRun { checkpoint, path, .. } = run;
        let ranks = expand(&self.ranks, checkpoint.survivors.len() as u64, "member", path)?;
        if ranks.is_empty() {
            return Ok(Vec::new());
        }
        let member = |rank: &u64| &checkpoint.survivors[*rank as usize - 1];
        let ids: Vec<Id> = ranks.iter().map(|rank| member(rank).id).collect();
        let robots = checkpoint.survivor_robots(experiment, &ids);
        let entry = |(rank, robot)| {
            let title = format!("Rank {rank} of generation {}", checkpoint.generation());
            Entry::new(title, member(rank), robot)
        };
        Ok(ranks
            .iter()
            .zip(robots.map_err(|cause| Error::in_file(path, cause))?)
            .map(entry)
            .collect())
    }

    /// Adds those who are named by id, and any ancestors. They meet the trials of their birth.
    fn with_regrown(
        &self,
        entries: Vec<Entry>,
        StoredRun { checkpoint, path, .. }: &StoredRun,
        experiment: &dyn Experiment,
    ) -> Result<Vec<Entry>> {
        let (made, now) = (checkpoint.model_version, experiment.model_version());
        if made != now || checkpoint.format_version == 1 {
            let message = format!(
                "only its champions (--generation) and survivors (--member) can be shown: others are \
                 bred again, which needs a run of format 2 and of this morphevo's model version {now}, \
                 and it has format {} and model version {made}",
                checkpoint.format_version
            );
            return Err(Error::in_file(path, message));
        }
        let all = checkpoint.births(path)?;
        let origin = |id: Id| all.origins.get((id.0 as usize).wrapping_sub(1));
        let ids = expand(&self.ids, all.births.len() as u64, "individual", path)?;
        let named = entries.into_iter().map(|entry| (entry.id, Some(entry)));
        let named: Vec<_> = named.chain(ids.into_iter().map(|id| (Id(id), None))).collect();

        // A line that is too long to show is thinned evenly, and keeps its founder.
        let room = if self.with_lineage { (REPLAY_LIMIT / named.len()).max(1) - 1 } else { 0 };
        let mut places: Vec<(Id, Option<Entry>)> = Vec::new();
        for (id, entry) in named {
            let parent = |&child: &Id| origin(child)?.1.filter(|&parent| parent < child);
            let line: Vec<Id> = std::iter::successors(parent(&id), parent).collect();
            let shown = line.len().min(room);
            places.extend(
                (0..shown).map(|step| (line[line.len() - 1 - step * line.len() / shown], None)),
            );
            places.push((id, entry));
        }

        let wanted: Vec<Id> = places.iter().map(|&(id, _)| id).collect();
        let robots =
            experiment.regrow(&all.births, &wanted).map_err(|cause| Error::in_file(path, cause))?;
        let entry = |((id, entry), robot): ((Id, Option<Entry>), String)| {
            let generation = origin(id).map_or(0, |&(born, _)| born);
            let title = format!("Individual {}, born in generation {generation}", id.0);
            entry.unwrap_or(Entry { id, title, robot, generation, outcome: None })
        };
        Ok(places.into_iter().zip(robots).map(entry).collect())
    }
}
