//! A run that its caller takes on a generation at a time, with the task's scores or its own.

use super::keeper::Keeper;
use super::{Checkpoint, Opening, RunFolder, open};
use crate::study::{Evolution, Experiment, Outcome, Summary};
use crate::{Catalog, Config, Error, Result, files};
use morphevo_engine::evolution::Id;
use std::ops::ControlFlow;

const NOTE: &str = "The scores of this run were given by a program, through `ask` and `tell`.\n\
                    Only that program can go on with it. A replay shows the task's own score.\n";

/// A run that is saved after every generation, as [`run`](super::run) saves it, or kept in memory.
///
/// Either [`advance`](Self::advance) it, or [`ask`](Self::ask) and [`tell`](Self::tell). Survivors
/// keep their scores, so a run that has begun in one way is refused the other.
pub struct DrivenRun {
    experiment: Box<dyn Experiment>,
    checkpoint: Checkpoint,
    /// Whether its scores come from outside, once that is settled.
    is_told: Option<bool>,
    /// Gone once the run is finished or closed, or a generation could not be completed.
    live: Option<Live>,
}

struct Live {
    evolution: Box<dyn Evolution>,
    keeper: Option<Keeper>,
    /// The task's outcomes in the generation in progress.
    outcomes: Option<Vec<Outcome>>,
}

impl DrivenRun {
    /// Starts the run that `config` describes, or goes on from the checkpoint in `folder`, whose
    /// lock it holds until it is finished or closed.
    pub fn open(catalog: &Catalog, config: &Config, folder: Option<&RunFolder>) -> Result<Self> {
        let experiment = config.experiment_to_run()?;
        let go_on = &mut |_: &Checkpoint, _| ControlFlow::Continue(());
        let opening = folder.map(|folder| open(catalog, config, &*experiment, folder, go_on));
        let (checkpoint, live) = match opening.transpose()? {
            None => (Checkpoint::new(config, &*experiment), Some((experiment.start(), None))),
            Some(Opening::Over(_, checkpoint)) => (checkpoint, None),
            Some(Opening::Ready(keeper, checkpoint, run)) => {
                (checkpoint, Some((run, Some(keeper))))
            }
        };
        let is_marked = folder.is_some_and(|folder| folder.outside_scores().exists());
        let is_told = (is_marked || checkpoint.generation() > 0).then_some(is_marked);
        let live = match live {
            // Its checkpoint had planned more generations, and has as many as are now asked for.
            Some((evolution, Some(keeper))) if checkpoint.is_finished() => {
                keeper.finish(None, &checkpoint, &*experiment, &*evolution).map(|()| None)?
            }
            live => live.map(|(evolution, keeper)| Live { evolution, keeper, outcomes: None }),
        };
        Ok(Self { experiment, checkpoint, is_told, live })
    }

    /// Its study and settings.
    pub fn experiment(&self) -> &dyn Experiment {
        &*self.experiment
    }

    /// The run after its latest generation.
    pub fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// The robots of that generation's survivors, as JSON.
    pub fn survivor_robots(&self) -> Result<Vec<String>> {
        let ids: Vec<Id> = self.checkpoint.survivors.iter().map(|member| member.id).collect();
        match ids.is_empty() {
            true => Ok(Vec::new()),
            false => self.checkpoint.survivor_robots(self.experiment(), &ids).map_err(Error::input),
        }
    }

    /// Runs a generation on the task's scores.
    pub fn advance(&mut self) -> Result<Summary> {
        self.require_scores(false)?;
        let outcomes = self.evaluate()?.to_vec();
        self.end_generation(outcomes, false)
    }

    /// Those who need a score in the next generation, each with its robot as JSON. They stay the
    /// same until that generation ends, even if the run is opened again.
    pub fn ask(&mut self) -> Result<Vec<(Id, String)>> {
        let evolution = &mut self.live()?.evolution;
        let ids = evolution.ask().into_iter();
        Ok(ids.map(|id| (id, evolution.robot(id).expect("it is alive"))).collect())
    }

    /// The task's outcomes for them, which are simulated once.
    pub fn evaluate(&mut self) -> Result<&[Outcome]> {
        let Live { evolution, outcomes, .. } = self.live()?;
        evolution.ask();
        Ok(outcomes.get_or_insert_with(|| evolution.simulate()))
    }

    /// Ends the generation with these scores in place of the task's, whose measures stay. One whose
    /// score is not finite, or whose trial failed, is dropped.
    pub fn tell(&mut self, scores: &[f64]) -> Result<Summary> {
        self.require_scores(true)?;
        let (asked, told) = (self.live()?.evolution.ask().len(), scores.len());
        if asked != told {
            return Err(Error::input(format!("`ask` gave {asked} robots, and got {told} scores")));
        }
        let rescore = |(outcome, &score): (&Outcome, &f64)| {
            let score = if outcome.failed() || !score.is_finite() { f64::NAN } else { score };
            Outcome { score, ..outcome.clone() }
        };
        let outcomes = self.evaluate()?.iter().zip(scores).map(rescore).collect();
        self.end_generation(outcomes, true)
    }

    /// Gives up the folder's lock. A generation in progress is lost.
    pub fn close(&mut self) {
        self.live = None;
    }

    fn live(&mut self) -> Result<&mut Live> {
        self.live.as_mut().ok_or_else(|| match self.checkpoint.is_finished() {
            true => Error::input("the run is finished; open it with more `generations` to go on"),
            false => Error::input("the run is closed; open it again to go on from its folder"),
        })
    }

    fn require_scores(&self, are_told: bool) -> Result<()> {
        match self.is_told {
            Some(true) if !are_told => Err(Error::input(super::SCORED_OUTSIDE)),
            Some(false) if are_told => Err(Error::input(
                "this run began on the task's own scores, and cannot be told others",
            )),
            _ => Ok(()),
        }
    }

    /// An error or an interruption leaves the run closed, and its folder fit to go on from.
    fn end_generation(&mut self, outcomes: Vec<Outcome>, is_told: bool) -> Result<Summary> {
        let Live { mut evolution, mut keeper, .. } = self.live.take().expect("it has outcomes");
        let summary = evolution.tell(outcomes)?;
        if let Some(keeper) = keeper.as_ref().filter(|_| is_told && self.is_told.is_none()) {
            files::write_atomically(&keeper.folder.outside_scores(), NOTE)?;
        }
        self.is_told = Some(is_told);
        let (checkpoint, experiment) = (&mut self.checkpoint, &*self.experiment);
        let news = checkpoint.add_generation(summary.clone(), &*evolution, experiment)?;
        checkpoint.state = evolution.save()?;
        if !checkpoint.is_finished() {
            keeper.as_mut().map_or(Ok(()), |keeper| keeper.save(&news, checkpoint))?;
            self.live = Some(Live { evolution, keeper, outcomes: None });
        } else if let Some(keeper) = keeper {
            keeper.finish(Some(&news), checkpoint, experiment, &*evolution)?;
        }
        Ok(summary)
    }
}
