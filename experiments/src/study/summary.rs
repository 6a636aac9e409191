//! What a run says of its survivors: a row of `generations.csv`, and the tables of its search.

use super::evolution::Run;
use super::scoring::column_name;
use super::searches::Method;
use super::{Evolution, Outcome, Study};
use crate::Table;
use morphevo_engine::evolution::{GridPoint, Id, Novelty, grid, pareto};

/// A generation's row of `generations.csv`: each column's name and value.
pub type Summary = Vec<(String, f64)>;

impl<S: Study> Run<S> {
    pub(super) fn summarise(&self, evaluated: usize, failed: usize) -> Summary {
        let outcomes: Vec<Outcome> = self.members().into_iter().map(|it| it.outcome).collect();
        let (best, mean) = (&outcomes[0], Outcome::mean(&outcomes));
        let novelties = self.population.query::<&Novelty, _>(|novelty| novelty.distance);
        let crosses = self.newborns.iter().filter(|it| it.member.lineage.parents.len() > 1);
        let common = [
            ("generation", self.progress.generation.into()),
            ("best_score", best.score),
            ("mean_score", mean.score),
            ("mean_complexity", mean.complexity),
            ("max_complexity", outcomes.iter().map(|it| it.complexity).fold(f64::MIN, f64::max)),
            ("best_complexity", best.complexity),
            ("evaluated", evaluated as f64),
            ("diverged", failed as f64),
            ("mean_novelty", novelties.iter().sum::<f64>() / novelties.len() as f64),
            ("archive_size", self.progress.archive.len() as f64),
            ("map_cells", grid::elites(&self.population).len() as f64),
            ("crossover_share", crosses.count() as f64 / self.newborns.len().max(1) as f64),
        ];
        let mut summary: Summary = (common.into_iter())
            .chain(self.search.statistics())
            .chain(self.learning_statistics())
            .chain(self.setup.study.statistics(&self.population))
            .map(|(name, value)| (name.to_owned(), value))
            .collect();
        for (index, measure) in self.setup.scoring.measures.iter().enumerate() {
            summary.push((format!("best_{}", measure.name), best.measures[index]));
            summary.push((format!("mean_{}", measure.name), mean.measures[index]));
        }
        summary
    }

    /// Means over the newborns who have a score both before and after learning.
    fn learning_statistics(&self) -> Vec<(&'static str, f64)> {
        if !self.setup.settings.learning.is_on() {
            return Vec::new();
        }
        let pairs =
            self.newborns.iter().filter_map(|it| Some([it.innate_score?, it.member.outcome.score]));
        let pairs: Vec<[f64; 2]> =
            pairs.filter(|pair| pair.iter().all(|it| it.is_finite())).collect();
        let [before, after] =
            [0, 1].map(|k| pairs.iter().map(|it| it[k]).sum::<f64>() / pairs.len() as f64);
        vec![
            ("score_before_learning", before),
            ("score_after_learning", after),
            ("learning_gain", after - before),
        ]
    }

    pub(super) fn search_tables(&self) -> Option<(&'static str, Table)> {
        match self.setup.choice.method {
            Method::MapElites => Some(("map.csv", self.map())),
            Method::Nsga2 => Some(("front.csv", self.front())),
            Method::Neat | Method::Own(_) if !self.setup.settings.objectives.is_empty() => {
                Some(("front.csv", self.front()))
            }
            _ => None,
        }
    }

    /// Each cell's bins, and its elite's place, score and id.
    fn map(&self) -> Table {
        let axes = self.setup.scoring.map.iter().enumerate();
        let bins = axes.clone().map(|(_, axis)| format!("{}_bin", axis.label));
        let values = axes.map(|(index, axis)| column_name(&axis.formula, "descriptor", index));
        let mut table = Table::new(bins.chain(values));
        let lacks_score = table.columns.iter().all(|column| column != "score");
        table
            .columns
            .extend(lacks_score.then(|| "score".to_owned()).into_iter().chain(["id".into()]));
        for (cell, id) in grid::elites(&self.population) {
            let score = lacks_score.then(|| self.population.get::<Outcome>(id).score);
            let (bins, point) =
                (cell.0.into_iter().map(f64::from), self.population.get::<GridPoint>(id));
            table.push(bins.chain(point.0.iter().copied()).chain(score).chain([id.0 as f64]));
        }
        table
    }

    /// The survivors whom no other dominates, by falling first objective.
    fn front(&self) -> Table {
        let numbers = 1..=self.setup.choice.objectives.len();
        let mut table = Table::new(["id", "score", "complexity"]);
        table.columns.extend(numbers.map(|number| format!("objective_{number}")));
        let rows = self.population.query::<(&Id, &Outcome, &Novelty), _>(|(id, it, novelty)| {
            let objectives = self.setup.scoring.objectives_of(it, novelty);
            [vec![id.0 as f64, it.score, it.complexity], objectives].concat()
        });
        let points: Vec<&[f64]> = rows.iter().map(|row| &row[3..]).collect();
        for place in pareto::fronts(&points).into_iter().next().unwrap_or_default() {
            table.push(rows[place].iter().copied());
        }
        table
    }
}
