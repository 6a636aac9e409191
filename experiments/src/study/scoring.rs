//! The formulas of a run, and the systems that turn each [`Outcome`] into what searches read.

use super::searches::Choice;
use super::{EvolutionSettings, Measure, Outcome};
use crate::settings::{Formula, Invalid};
use morphevo_engine::Random;
use morphevo_engine::evolution::grid::Axis;
use morphevo_engine::evolution::{Descriptor, Fitness, GridPoint, Novelty, Objectives, Population};

/// The most objectives, and the most descriptors.
const FORMULA_LIMIT: usize = 32;
const DEFAULT_BINS: u32 = 10;
/// The column that keeps the task's score where a formula replaces it.
const TASK_SCORE: Measure = Measure::new("task_score", "", "The task's own score");

/// What a study's searches go by, where the user's settings are silent.
#[derive(Clone, Debug, PartialEq)]
pub struct Aims {
    /// Formulas that span the space of novelty.
    pub descriptors: Vec<String>,
    /// The grid of MAP-Elites. If empty, it is over the descriptors.
    pub map: Vec<MapAxis>,
    /// The chance that simplicity is one more objective in a generation, if the study charges for
    /// complexity in that way.
    pub simplicity: Option<f64>,
}

impl Default for Aims {
    fn default() -> Self {
        let descriptors = vec!["score".to_owned(), "complexity".to_owned()];
        Self { descriptors, map: Vec::new(), simplicity: None }
    }
}

/// One axis of the grid of MAP-Elites.
#[derive(Clone, Debug, PartialEq)]
pub struct MapAxis {
    /// `map.csv` calls its bins `LABEL_bin`.
    pub label: String,
    /// What is measured along it.
    pub formula: String,
    /// Its bins.
    pub axis: Axis,
}

pub(super) struct Scoring {
    /// The task's, and [`TASK_SCORE`] under a `fitness` formula.
    pub measures: Vec<Measure>,
    pub map: Vec<MapAxis>,
    fitness: Option<Formula>,
    descriptors: Vec<Formula>,
    grid_point: Vec<Formula>,
    objectives: Vec<Formula>,
    /// The chance that simplicity counts in a generation, and its place among the objectives.
    cost: Option<(f64, usize)>,
}

impl Scoring {
    pub fn new(
        settings: &EvolutionSettings,
        task_measures: &[Measure],
        aims: Aims,
        choice: &Choice,
    ) -> Result<Self, Invalid> {
        let fitness = Some(&settings.fitness).filter(|text| !text.trim().is_empty());
        let measures = [task_measures, fitness.map(|_| TASK_SCORE).as_slice()].concat();
        let mut columns = vec!["score", "complexity"];
        columns.extend(measures.iter().map(|measure| measure.name));
        let (descriptors, own_map) = match settings.descriptors.is_empty() {
            true => (&aims.descriptors, aims.map),
            false => (&settings.descriptors, Vec::new()),
        };
        let map = map(settings, descriptors, own_map)?;
        let with_novelty = [&columns[..], &["novelty", "outscored"]].concat();
        Ok(Self {
            fitness: parse("fitness", fitness, &columns)?.pop(),
            descriptors: parse("descriptors", descriptors, &columns)?,
            grid_point: parse("descriptors", map.iter().map(|axis| &axis.formula), &columns)?,
            objectives: parse("objectives", &choice.objectives, &with_novelty)?,
            cost: aims.simplicity.zip(choice.cost),
            measures,
            map,
        })
    }

    /// A trial's outcome with the score that `fitness` gives it. One that failed stays failed.
    pub fn rescore(&self, mut outcome: Outcome) -> Outcome {
        if let Some(fitness) = &self.fitness {
            outcome.measures.push(outcome.score);
            let score = fitness.value(&outcome.row());
            outcome.score = if outcome.failed() || !score.is_finite() { f64::NAN } else { score };
        }
        outcome
    }

    pub fn descriptor_count(&self) -> usize {
        self.descriptors.len()
    }

    /// Whether an outcome has a score, and a place in the space of novelty and in the grid.
    pub fn is_sound(&self, outcome: &Outcome) -> bool {
        let (row, mut places) = (outcome.row(), self.descriptors.iter().chain(&self.grid_point));
        !outcome.failed() && places.all(|formula| formula.value(&row).is_finite())
    }

    /// Gives everyone [`Fitness`], a [`Descriptor`] and a [`GridPoint`].
    pub fn describe(&self, population: &mut Population) {
        population.derive::<&Outcome, _>(|it| Fitness(it.score));
        population.derive::<&Outcome, _>(|it| Descriptor(values(&self.descriptors, &it.row())));
        population.derive::<&Outcome, _>(|it| GridPoint(values(&self.grid_point, &it.row())));
    }

    /// Gives everyone [`Objectives`]. In a generation that does not charge for complexity, all are
    /// equally simple.
    pub fn set_objectives(&self, population: &mut Population, random: &mut Random) {
        let waived = self.cost.filter(|&(chance, _)| !random.chance(chance));
        population.derive::<(&Outcome, &Novelty), _>(|(outcome, novelty)| {
            let mut objectives = self.objectives_of(outcome, novelty);
            if let Some((_, simplicity)) = waived {
                objectives[simplicity] = 0.0;
            }
            Objectives(objectives)
        });
    }

    pub fn objectives_of(&self, outcome: &Outcome, novelty: &Novelty) -> Vec<f64> {
        values(
            &self.objectives,
            &[outcome.row(), vec![novelty.distance, novelty.outscored]].concat(),
        )
    }
}

fn values(formulas: &[Formula], row: &[f64]) -> Vec<f64> {
    formulas.iter().map(|formula| formula.value(row)).collect()
}

fn parse<'a>(
    key: &'static str,
    texts: impl IntoIterator<Item = &'a String>,
    columns: &[&str],
) -> Result<Vec<Formula>, Invalid> {
    let parse = |(index, text): (usize, &String)| match index < FORMULA_LIMIT {
        true => Formula::parse(text, columns),
        false => Err(format!("it can have up to {FORMULA_LIMIT} formulas")),
    };
    let formulas: Result<_, String> = texts.into_iter().enumerate().map(parse).collect();
    formulas.map_err(|fault| Invalid::new(&[key], format!("`{key}`: {fault}")))
}

/// The study's `own` grid if it has one, or else that of the `map` settings over `descriptors`.
fn map(
    settings: &EvolutionSettings,
    descriptors: &[String],
    own: Vec<MapAxis>,
) -> Result<Vec<MapAxis>, Invalid> {
    let (bins, ranges, count) = (&settings.map.bins, &settings.map.ranges, descriptors.len());
    let refuse = |key, fault: &str| Err(Invalid::new(&[key], format!("`{key}` {fault}")));
    if !own.is_empty() {
        let given = [("map.bins", bins.len()), ("map.ranges", ranges.len())];
        return match given.into_iter().find(|(_, length)| *length > 0) {
            Some((key, _)) => refuse(key, "divides `descriptors`, so give those too"),
            None => Ok(own),
        };
    } else if bins.len() > 1 && bins.len() != count {
        return refuse(
            "map.bins",
            &format!("needs one number, or one for each of {count} descriptors"),
        );
    } else if !ranges.is_empty()
        && (ranges.len() != count || ranges.iter().any(|it| it[0] >= it[1]))
    {
        return refuse(
            "map.ranges",
            &format!("needs a rising [least, greatest] for each of {count} descriptors"),
        );
    }
    let axis = |(index, formula): (usize, &String)| MapAxis {
        label: column_name(formula, "descriptor", index),
        formula: formula.clone(),
        axis: Axis {
            bins: bins.get(index).or(bins.first()).copied().unwrap_or(DEFAULT_BINS),
            range: ranges.get(index).copied(),
        },
    };
    Ok(descriptors.iter().enumerate().map(axis).collect())
}

/// A formula that is one measure is called by its name, and any other `KIND_NUMBER`.
pub(super) fn column_name(formula: &str, kind: &str, index: usize) -> String {
    match formula.trim().chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        true => formula.trim().to_lowercase(),
        false => format!("{kind}_{}", index + 1),
    }
}
