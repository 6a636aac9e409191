//! Learning during a life: an optimiser tunes the numbers of one body's brain.
//!
//! Each number is scaled so that its usual range is 0..1. A [`Life`] only proposes points and hears
//! their scores, so that many lives can share each batch of trials.

mod cma_es;
mod rev_de;

pub use cma_es::{CmaEs, PARAMETER_LIMIT};

use crate::Random;

/// An optimiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// [`CmaEs`].
    CmaEs,
    /// Reversible differential evolution.
    RevDe,
}

/// How individuals learn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Schooling {
    /// The optimiser.
    pub method: Method,
    /// The evaluations in one life, of which the first is of the inherited brain.
    pub evaluations: usize,
    /// The number of CMA-ES's samples in a round, or of RevDE's members, if not the usual.
    pub population: Option<usize>,
    /// The standard deviation of the first points about the inherited one.
    pub step: f64,
    /// Whether CMA-ES keeps its points within 0..1. RevDE never does.
    pub is_bounded: bool,
}

/// The number of RevDE's members in Luo et al. (2023).
const USUAL_MEMBERS: usize = 10;

/// One individual's learning.
#[derive(Clone, Debug)]
pub struct Life {
    schooling: Schooling,
    cma_es: Option<CmaEs>,
    random: Random,
    evaluations_left: usize,
    innate_score: f64,
    /// The best points so far with their scores, best first. The inherited one wins ties.
    best: Vec<(Vec<f64>, f64)>,
    asked: Vec<Vec<f64>>,
}

impl Life {
    /// A life whose `inherited` brain has been evaluated. A score of NaN is the worst.
    pub fn new(schooling: Schooling, inherited: Vec<f64>, score: f64, random: Random) -> Self {
        let is_cma_es = schooling.method == Method::CmaEs;
        Self {
            schooling,
            cma_es: is_cma_es.then(|| CmaEs::new(inherited.clone(), schooling.step)),
            random,
            evaluations_left: if inherited.is_empty() { 0 } else { schooling.evaluations - 1 },
            innate_score: score,
            best: vec![(inherited, score.max(f64::NEG_INFINITY))],
            asked: Vec::new(),
        }
    }

    /// The evaluations that it has yet to [`tell`](Self::tell).
    pub fn evaluations_left(&self) -> usize {
        self.evaluations_left
    }

    /// The next round's points, of which there are none once the budget is spent.
    pub fn ask(&mut self) -> &[Vec<f64>] {
        let (members, random) = (self.members(), &mut self.random);
        self.asked = match &mut self.cma_es {
            _ if self.evaluations_left == 0 => Vec::new(),
            Some(it) => {
                let samples = self.schooling.population.unwrap_or(it.default_samples());
                it.ask(samples, self.schooling.is_bounded, random)
            }
            None if self.best.len() < members => {
                let mut vary = |x: &f64| x + self.schooling.step * random.normal();
                (1..members).map(|_| self.best[0].0.iter().map(&mut vary).collect()).collect()
            }
            None => {
                rev_de::offspring(&Vec::from_iter(self.best.iter().map(|it| &it.0[..])), random)
            }
        };
        self.asked.truncate(self.evaluations_left);
        &self.asked
    }

    /// Takes the scores of the round's points.
    pub fn tell(&mut self, scores: &[f64]) {
        assert_eq!(scores.len(), self.asked.len(), "each point has a score");
        self.evaluations_left -= scores.len();
        if let Some(optimiser) = &mut self.cma_es {
            let mut order: Vec<usize> =
                (0..scores.len()).filter(|&it| !scores[it].is_nan()).collect();
            order.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
            optimiser.tell(order);
        }
        self.best
            .extend(self.asked.drain(..).zip(scores.iter().map(|it| it.max(f64::NEG_INFINITY))));
        self.best.sort_by(|a, b| b.1.total_cmp(&a.1));
        self.best.truncate(self.members());
    }

    /// The score of the inherited brain.
    pub fn innate_score(&self) -> f64 {
        self.innate_score
    }

    /// The best point so far, if it is better than the inherited one.
    pub fn learnt(&self) -> Option<&[f64]> {
        let (point, score) = &self.best[0];
        (*score > self.innate_score.max(f64::NEG_INFINITY)).then_some(point)
    }

    fn members(&self) -> usize {
        if self.cma_es.is_some() {
            1
        } else {
            self.schooling.population.unwrap_or(USUAL_MEMBERS).max(2)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The size of each round, and the best score.
    fn live(method: Method, score: impl Fn(&[f64]) -> f64) -> (Vec<usize>, Option<f64>) {
        let schooling =
            Schooling { method, evaluations: 280, population: None, step: 0.25, is_bounded: true };
        let random = Random::stream(1, "life", 0, 0);
        let (mut life, mut rounds) =
            (Life::new(schooling, vec![0.5; 6], score(&[0.5; 6]), random), vec![]);
        while life.evaluations_left() > 0 {
            let scores: Vec<f64> = life.ask().iter().map(|point| score(point)).collect();
            rounds.push(scores.len());
            life.tell(&scores);
        }
        assert!(life.ask().is_empty());
        (rounds, life.learnt().map(score))
    }

    #[test]
    fn both_methods_spend_their_budget_exactly_and_climb_past_points_that_fail() {
        let peak = |x: &[f64]| match x[0] > 0.6 {
            true => f64::NAN,
            false => -x.iter().map(|x| (x - 0.2) * (x - 0.2)).sum::<f64>(),
        };
        let (rounds, best) = live(Method::RevDe, peak);
        assert_eq!(rounds, [9, 30, 30, 30, 30, 30, 30, 30, 30, 30]);
        // RevDE is a weak optimiser on so small a budget: its median is a quarter of the first loss.
        assert!(best.unwrap() > 0.5 * peak(&[0.5; 6]), "{best:?}");
        let (rounds, best) = live(Method::CmaEs, peak);
        assert_eq!(rounds, [9; 31]);
        assert!(best.unwrap() > 0.01 * peak(&[0.5; 6]), "{best:?}");
    }

    #[test]
    fn nothing_is_learnt_unless_it_beats_the_inherited_brain() {
        for method in [Method::CmaEs, Method::RevDe] {
            assert_eq!([live(method, |_| 1.0).1, live(method, |_| f64::NAN).1], [None; 2]);
        }
    }
}
