//! The system by which newborns learn. All their lives advance in lockstep, so that packs stay full.

use super::ancestry::Brain;
use super::evolution::Run;
use super::{Encoding, GenomeOf, Outcome, RobotOf, Study, Task};
use hecs::Without;
use morphevo_engine::Random;
use morphevo_engine::evolution::Id;
use morphevo_engine::evolution::learning::{Life, Schooling};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use std::ops::ControlFlow;

/// The trials for each thread between two looks at whether to stop: a second or two of work, and
/// enough packs that threads seldom wait for each other.
const TRIALS_PER_THREAD: usize = 256;

/// Sees the share of a generation's learning that is done, and can interrupt it.
pub type Watcher<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

/// The score of the brain that an individual was born with.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct InnateScore(pub f64);

impl<S: Study> Run<S> {
    /// Lets everyone who has no outcome yet learn. After a break, the next call starts again.
    pub(super) fn learn_in_lockstep(&mut self, watch: Watcher) -> ControlFlow<()> {
        let is_bounded = self.setup.study.encoding().has_bounded_parameters();
        let Some(schooling) = self.setup.settings.learning.schooling(is_bounded) else {
            return ControlFlow::Continue(());
        };
        let pupils = self.population.ids::<Without<Without<(), &Outcome>, &InnateScore>>();
        if pupils.is_empty() {
            return ControlFlow::Continue(());
        }
        let lives = self.live(&pupils, schooling, watch)?;
        let (encoding, born) = (self.setup.study.encoding(), self.progress.generation + 1);
        for (id, life) in pupils.into_iter().zip(lives) {
            self.population.set(id, InnateScore(life.innate_score()));
            let Some(learnt) = life.learnt() else { continue };
            let Some(robot) = encoding.with_parameters(&self.population.get(id), learnt) else {
                continue;
            };
            if self.setup.settings.learning.is_inherited(born == 1) {
                let mut genome = GenomeOf::<S>::clone(&self.population.get(id));
                encoding.inherit(&mut genome, &robot);
                self.population.set(id, genome);
            }
            self.population.set(id, Brain(learnt.to_vec()));
            self.population.set(id, robot);
        }
        ControlFlow::Continue(())
    }

    fn live(
        &self,
        pupils: &[Id],
        schooling: Schooling,
        watch: Watcher,
    ) -> ControlFlow<(), Vec<Life>> {
        let (encoding, trials) = (self.setup.study.encoding(), self.trials());
        let borrowed: Vec<_> =
            pupils.iter().map(|&id| self.population.get::<RobotOf<S>>(id)).collect();
        let robots: Vec<&RobotOf<S>> = borrowed.iter().map(|robot| &**robot).collect();
        let scores = |robots: &mut dyn ExactSizeIterator<Item = &RobotOf<S>>| -> Vec<f64> {
            let outcomes = self.setup.simulate(robots, &trials);
            let outcomes = outcomes.iter().map(|trials| self.setup.combine(trials));
            outcomes
                .map(|it| if self.setup.scoring.is_sound(&it) { it.score } else { f64::NAN })
                .collect()
        };
        let begin = |((id, robot), score): ((&Id, &&RobotOf<S>), f64)| {
            let random = Random::stream(self.setup.settings.seed, "learning", 0, id.0);
            Life::new(schooling, encoding.parameters(robot).unwrap_or_default(), score, random)
        };
        let innate = scores(&mut robots.iter().copied());
        let mut lives: Vec<Life> = pupils.iter().zip(&robots).zip(innate).map(begin).collect();

        let total: usize = lives.iter().map(Life::evaluations_left).sum();
        let batch = TRIALS_PER_THREAD * rayon::current_num_threads();
        let batch = batch.div_ceil(self.setup.study.task().trials() as usize);
        let mut done = 0;
        while done < total {
            let rounds: Vec<&[Vec<f64>]> = lives.par_iter_mut().map(Life::ask).collect();
            let sizes: Vec<usize> = rounds.iter().map(|points| points.len()).collect();
            let tries: Vec<_> = (robots.iter().zip(rounds))
                .flat_map(|(&robot, points)| points.iter().map(move |point| (robot, point)))
                .collect();
            let mut heard = Vec::with_capacity(tries.len());
            // Of even sizes, so that no batch is a few packs alone.
            for tries in tries.chunks(tries.len().div_ceil(tries.len().div_ceil(batch))) {
                watch((done + heard.len()) as f64 / total as f64)?;
                let tuned: Vec<RobotOf<S>> = (tries.par_iter())
                    .map(|(robot, point)| encoding.with_parameters(robot, point))
                    .map(|robot| robot.expect("an encoding that reads parameters also writes them"))
                    .collect();
                heard.extend(scores(&mut tuned.iter()));
            }
            done += heard.len();
            let mut rest = &heard[..];
            let told: Vec<&[f64]> =
                sizes.iter().filter_map(|&size| rest.split_off(..size)).collect();
            lives.par_iter_mut().zip(told).for_each(|(life, scores)| life.tell(scores));
        }
        ControlFlow::Continue(lives)
    }
}
