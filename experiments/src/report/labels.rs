//! What a report calls the columns of `runs.csv`.

use crate::paper::Paper;
use crate::study::Experiment;
use std::collections::BTreeMap;

/// A longer `fitness` formula would crowd the rest out of a label.
const FORMULA_LIMIT: usize = 32;

/// One number that each run has.
#[derive(Clone)]
pub struct Measure {
    /// Its column in `runs.csv`.
    pub column: String,
    pub name: String,
    /// Its unit in brackets, or nothing.
    pub unit: String,
    /// What its margin of equivalence is a share of, if not the baseline's mean.
    pub scale: Option<f64>,
}

impl Measure {
    /// Its name, and then its unit.
    pub fn label(&self) -> String {
        format!("{} {}", self.name, self.unit).trim_end().to_owned()
    }
}

/// The name and unit of the score, the complexity and each of a study's measures.
pub struct Labels {
    quantities: BTreeMap<String, (String, String)>,
    pub score_scale: Option<f64>,
}

impl Labels {
    /// Where conditions are scored in different ways, the score has no name of its own.
    pub fn new(experiment: &dyn Experiment, paper: &Paper, has_one_score: bool) -> Self {
        let split = |label: &str| {
            let (name, unit) = label.split_at(label.rfind(" (").unwrap_or(label.len()));
            (name.to_owned(), unit.trim().to_owned())
        };
        let formula = experiment.settings().fitness.trim();
        let score = match formula.chars().count() {
            _ if !has_one_score => split("Score"),
            0 => split(experiment.score_label()),
            1..=FORMULA_LIMIT => (formula.to_owned(), String::new()),
            _ => split("Fitness"),
        };
        let mut quantities =
            BTreeMap::from([("score".into(), score), ("complexity".into(), split("Complexity"))]);
        for measure in experiment.measures() {
            let unit =
                if measure.unit.is_empty() { String::new() } else { format!("({})", measure.unit) };
            quantities.insert(measure.name.to_owned(), (measure.name.to_owned(), unit));
        }
        quantities
            .extend(paper.labels.iter().map(|&(name, label)| (name.to_owned(), split(label))));
        let score_scale = paper.score_scale.filter(|_| has_one_score && formula.is_empty());
        Self { quantities, score_scale }
    }

    pub fn knows(&self, quantity: &str) -> bool {
        self.quantities.contains_key(quantity)
    }

    /// A formula is given as it was typed, unless it is one quantity.
    pub fn formula(&self, text: &str) -> Measure {
        let (name, unit) =
            self.quantities.get(text).cloned().unwrap_or((text.into(), String::new()));
        Measure { column: text.to_owned(), name, unit, scale: None }
    }

    /// Labels a column by its parts: `knee_fresh_score` is the knee's score on fresh trials.
    pub fn measure(&self, column: &str) -> Measure {
        let (whose, rest) = match column.starts_with("fresh_") {
            true => ("champion", column),
            false => column.split_once('_').unwrap_or_default(),
        };
        let (quantity, trials) =
            rest.strip_prefix("fresh_").map_or((rest, ""), |rest| (rest, ", fresh trials"));
        let whose = match whose {
            "best" if quantity != "score" => "champion",
            "max" => "greatest",
            other => other,
        };
        let (name, unit, scale) = match (self.quantities.get(column), self.quantities.get(quantity))
        {
            (Some((name, unit)), _) => (name.clone(), unit.clone(), None),
            (None, Some((name, unit))) => {
                let scale = self.score_scale.filter(|_| quantity == "score");
                (format!("{name}, {whose}{trials}"), unit.clone(), scale)
            }
            (None, None) => (column.to_owned(), String::new(), None),
        };
        Measure { column: column.to_owned(), name, unit, scale }
    }
}
