//! The numbers that a report has of one run, to which a study can add.

use std::collections::BTreeMap;

/// Adds a study's own results to a run's data.
pub type Digest = Box<dyn Fn(&mut RunData) + Send + Sync>;

/// The numbers of one finished run.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RunData {
    /// Its columns of `runs.csv`, in order. They begin as the last row of `generations.csv`.
    pub outcomes: Vec<(String, f64)>,
    /// The columns of `generations.csv`.
    pub curves: BTreeMap<String, Vec<f64>>,
    /// The `score`, the `complexity` and each measure of the last survivors, best score first.
    pub survivors: BTreeMap<String, Vec<f64>>,
    /// Survivors to try afresh besides the champion, each with a name and its place. The name
    /// `knee` gives the column `knee_fresh_score`.
    pub retried: Vec<(&'static str, usize)>,
    /// A point for each survivor, the champion first.
    pub positions: Vec<(f64, f64)>,
    /// The Pareto front of simplicity and score, by rising simplicity.
    pub front: Vec<(f64, f64)>,
    /// The simplicity and score of the robots that stand for the run, the chosen one first.
    pub candidates: Vec<(f64, f64)>,
}

impl RunData {
    /// An outcome, or NaN.
    pub fn get(&self, column: &str) -> f64 {
        let found = self.outcomes.iter().find(|(name, _)| name == column);
        found.map_or(f64::NAN, |&(_, value)| value)
    }

    /// Adds or replaces an outcome.
    pub fn set(&mut self, column: &str, value: f64) {
        match self.outcomes.iter_mut().find(|(name, _)| name == column) {
            Some(outcome) => outcome.1 = value,
            None => self.outcomes.push((column.to_owned(), value)),
        }
    }

    /// One of `curves`, or no values.
    pub fn curve(&self, column: &str) -> &[f64] {
        self.curves.get(column).map_or(&[], Vec::as_slice)
    }

    /// One of `survivors`, or no values.
    pub fn of_survivors(&self, measure: &str) -> &[f64] {
        self.survivors.get(measure).map_or(&[], Vec::as_slice)
    }
}
