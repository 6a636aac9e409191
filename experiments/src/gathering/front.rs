//! The survivors' Pareto front of score and simplicity, as the paper reports it.

use super::{Genome, MEASURES};
use crate::Table;
use crate::study::Outcome;
use morphevo_engine::evolution::{Id, Population, pareto};

/// The number of knee points that a front has.
pub(super) const KNEES: usize = 3;

/// Score and simplicity, from 0 to 1. The score is the task's own, since a formula's has no known scale.
pub(super) fn point(task_score: f64, complexity: f64, full_score: f64) -> [f64; 2] {
    [task_score / full_score, 1.0 - complexity]
}

struct Survivor {
    id: Id,
    score: f64,
    complexity: f64,
    sensors: usize,
}

pub(super) struct Front {
    survivors: Vec<Survivor>,
    /// Each one's [`point`].
    points: Vec<[f64; 2]>,
}

impl Front {
    pub fn new(population: &Population, full_score: f64) -> Self {
        let survivors =
            population.query::<(&Id, &Outcome, &Genome), _>(|(&id, outcome, genome)| {
                let Outcome { score, complexity, .. } = *outcome;
                Survivor { id, score, complexity, sensors: genome.inputs.len() }
            });
        let points = population.query::<&Outcome, _>(|it| {
            // A `fitness` formula puts the task's own score after the task's measures.
            point(*it.measures.get(MEASURES.len()).unwrap_or(&it.score), it.complexity, full_score)
        });
        Self { survivors, points }
    }

    fn knees(&self) -> Vec<usize> {
        pareto::knees(&self.points, [1.0, 1.0], KNEES)
    }

    /// The columns that it adds to `generations.csv`.
    pub fn statistics(&self) -> Vec<(&'static str, f64)> {
        let knee = self.knees().first().map(|&place| &self.survivors[place]);
        vec![
            ("hypervolume", pareto::hypervolume(&self.points, [0.0, 0.0])),
            ("knee_score", knee.map_or(f64::NAN, |knee| knee.score)),
            ("knee_complexity", knee.map_or(f64::NAN, |knee| knee.complexity)),
        ]
    }

    /// The first front, best score first, with its knee points numbered from the nearest to utopia.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["id", "score", "complexity", "simplicity", "sensors", "knee"]);
        let knees = self.knees();
        for place in pareto::fronts(&self.points).into_iter().next().unwrap_or_default() {
            let Survivor { id, score, complexity, sensors } = self.survivors[place];
            let knee = knees.iter().position(|&knee| knee == place).map_or(0, |rank| rank + 1);
            table.push([
                id.0 as f64,
                score,
                complexity,
                1.0 - complexity,
                sensors as f64,
                knee as f64,
            ]);
        }
        table
    }
}
