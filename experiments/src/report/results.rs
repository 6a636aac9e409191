//! All runs of a sweep, arranged for comparison.
//!
//! The *treatment* is the factor under test, and its levels are the *arms*; the first arm is the
//! baseline. A *group* is a combination of the other factors, and has one condition for each arm.

use super::labels::{Labels, Measure};
use super::record::{Record, paper_of};
use crate::paper::{Condition, LevelName, Pair, Paper, RunData};
use crate::study::MapAxis;
use crate::sweep::{self, Analysis, Design, Factor, Level, Plan, Run, State};
use crate::{Catalog, Result};
use std::collections::{BTreeMap, BTreeSet};
use toml::Value as Toml;

/// If an arm's level has a longer name, tables call the arms T0, T1 and so on.
const SYMBOL_LIMIT: usize = 10;

pub struct Results<'a> {
    pub plan: &'a Plan,
    pub paper: Paper,
    /// Whether the sweep is that paper's experiment, or a part of it.
    pub follows_paper: bool,
    /// The settings that keep it from being so, though it varies a factor of the paper's.
    pub departures: Vec<String>,
    /// The name of the score in each condition, each once.
    pub score_labels: BTreeSet<String>,
    pub labels: Labels,
    /// The axes of each condition's grid.
    pub maps: Vec<Vec<MapAxis>>,
    /// The version of the study's model in this program.
    pub model_version: u32,
    /// The treatment's place among the factors.
    pub treatment: Option<usize>,
    /// One for each run, condition by condition.
    pub records: Vec<Record>,
    pub arms: Vec<Arm>,
    pub groups: Vec<Slice>,
    /// What the groups' names are values of.
    pub group_label: String,
    /// What the arms' levels are values of.
    pub arm_label: String,
    /// What the names of comparisons between arms are values of.
    pub comparison_label: String,
}

#[derive(Default)]
pub struct Arm {
    pub name: String,
    /// Its name where the factor goes without saying.
    pub level: String,
    /// Its name in a table's cell.
    pub symbol: String,
}

/// The conditions that agree on some factors.
pub struct Slice {
    /// Their levels of the factors that they agree on; empty if there are none.
    pub name: String,
    /// The same with the factors' names.
    pub title: String,
    pub conditions: Vec<usize>,
}

impl<'a> Results<'a> {
    pub fn new(catalog: &Catalog, plan: &'a Plan, records: Vec<Record>) -> Result<Self> {
        let design = &plan.design;
        let experiment = |condition| design.config(Run { condition, replicate: 0 })?.experiment();
        let (mut score_labels, mut maps) = (BTreeSet::new(), Vec::new());
        let first = experiment(0)?;
        let mut paper = paper_of(&*first);
        for condition in 0..design.conditions() {
            let experiment = experiment(condition)?;
            // One margin serves all conditions, so it is the strictest.
            let scales = [paper.score_scale, paper_of(&*experiment).score_scale];
            paper.score_scale = scales.into_iter().flatten().reduce(f64::min);
            score_labels.insert(experiment.score_label().to_owned());
            maps.push(experiment.map().to_vec());
        }
        let has_one_score = score_labels.len() == 1 && !records.iter().any(|one| one.is_told);

        let changes = sweep::changes(catalog, &design.base)?.into_iter().map(|entry| entry.key);
        let varied = design.factors.iter().filter(|factor| factor.levels.len() > 1);
        let (shared, mut departures): (Vec<String>, Vec<String>) = varied
            .map(|factor| factor.key.clone())
            .partition(|key| paper.factors.contains(&key.as_str()));
        let changes = changes.filter(|key| paper.fixed.contains(&key.as_str()));
        departures.extend(Vec::from_iter(changes.filter(|key| !departures.contains(key))));
        let follows_paper = !shared.is_empty() && departures.is_empty();
        departures.retain(|_| !shared.is_empty());
        paper.levels.retain(|_| follows_paper);

        let treatment = design.treatment()?;
        let others: Vec<usize> = (0..design.factors.len())
            .filter(|&index| Some(index) != treatment && design.factors[index].levels.len() > 1)
            .collect();
        let title = |&index: &usize| title_of(&design.factors[index].key);
        let group_label = others.iter().map(title).collect::<Vec<_>>().join(", ");
        let arms = arms(treatment.map(|index| &design.factors[index]), &paper);
        let arm_label = match treatment.as_ref().map_or("", title) {
            "cost" if follows_paper => "Treatment",
            title => title,
        };
        let names_arms = arms.len() > 2 || group_label.is_empty();
        Ok(Self {
            plan,
            follows_paper,
            departures,
            labels: Labels::new(&*first, &paper, has_one_score),
            score_labels,
            maps,
            model_version: first.model_version(),
            treatment,
            records,
            arms,
            groups: slices(design, &others, &paper),
            comparison_label: join_names(
                &[&group_label, if names_arms { arm_label } else { "" }],
                "",
            ),
            arm_label: arm_label.to_owned(),
            group_label,
            paper,
        })
    }

    pub fn done_count(&self) -> usize {
        self.records.iter().filter(|record| record.state == State::Done).count()
    }

    /// Whether its scores came from a program, as only a single run's can.
    pub fn is_told(&self) -> bool {
        self.records[0].is_told
    }

    pub fn analysis(&self) -> &Analysis {
        &self.plan.design.analysis
    }

    /// The level of confidence of all intervals.
    pub fn confidence(&self) -> f64 {
        1.0 - self.analysis().alpha
    }

    /// A setting's value in a condition.
    pub fn setting(&self, condition: usize, key: &str) -> Option<&Toml> {
        let design = &self.plan.design;
        match design.factor(key) {
            Some(index) => {
                Some(&design.factors[index].levels[design.levels(condition)[index]].value)
            }
            None => design.base.get(key),
        }
    }

    /// The condition that has these settings.
    pub fn find(&self, settings: &Condition) -> Option<usize> {
        (0..self.plan.design.conditions()).find(|&condition| {
            settings.iter().all(|(key, value)| self.setting(condition, key) == Some(value))
        })
    }

    pub fn find_pair(&self, [baseline, treated]: &Pair) -> Option<[usize; 2]> {
        Some([self.find(baseline)?, self.find(treated)?])
    }

    pub fn records_of(&self, condition: usize) -> &[Record] {
        let runs = self.plan.design.runs as usize;
        &self.records[condition * runs..][..runs]
    }

    /// The runs of a condition that are done.
    pub fn done(&self, condition: usize) -> impl Iterator<Item = &RunData> + Clone {
        let done = self.records_of(condition).iter().filter(|record| record.state == State::Done);
        done.map(|record| &record.data)
    }

    /// An outcome of each run of a condition, seed by seed, with NaN for a run that lacks it.
    pub fn sample(&self, condition: usize, column: &str) -> Vec<f64> {
        self.records_of(condition).iter().map(|record| record.data.get(column)).collect()
    }

    /// For each seed, the mean outcome over some conditions, or NaN if any lacks it. Conditions
    /// share their seeds, so the seed is the only unit that is independent across them.
    pub fn pooled(&self, conditions: &[usize], column: &str) -> Vec<f64> {
        let samples: Vec<Vec<f64>> =
            conditions.iter().map(|&one| self.sample(one, column)).collect();
        let mean = |seed: usize| {
            samples.iter().map(|sample| sample[seed]).sum::<f64>() / samples.len() as f64
        };
        (0..self.plan.design.runs as usize).map(mean).collect()
    }

    /// The outcomes that any run has, in the order of `runs.csv`.
    pub fn columns(&self) -> Vec<&str> {
        let mut seen = BTreeSet::new();
        let outcomes = self.records.iter().flat_map(|record| &record.data.outcomes);
        outcomes.map(|(name, _)| name.as_str()).filter(|name| seen.insert(*name)).collect()
    }

    /// Those of `columns` that some run has a value of.
    pub fn present(&self, columns: &[&str]) -> Vec<Measure> {
        let is_present =
            |column: &&&str| self.records.iter().any(|one| one.data.get(column).is_finite());
        columns.iter().filter(is_present).map(|column| self.measure(column)).collect()
    }

    pub fn measure(&self, column: &str) -> Measure {
        self.labels.measure(column)
    }

    /// Each condition, group by group, with its name.
    pub fn conditions(&self) -> Vec<(String, usize)> {
        let of_group = |group: &'_ Slice| -> Vec<(String, usize)> {
            let name = |arm: &Arm| join_names(&[&group.title, &arm.name], "All runs");
            self.arms.iter().map(name).zip(group.conditions.iter().copied()).collect()
        };
        self.groups.iter().flat_map(of_group).collect()
    }
}

/// The names that are not empty, or else `otherwise`.
pub fn join_names(names: &[&str], otherwise: &str) -> String {
    let names: Vec<&str> = names.iter().copied().filter(|name| !name.is_empty()).collect();
    if names.is_empty() { otherwise.to_owned() } else { names.join(", ") }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// Users' own factors keep their keys, as typed.
fn title_of(key: &str) -> &str {
    if key == "environment" { "Environment" } else { key }
}

/// The paper's name for a level, unless the user gave it one.
fn named<'a>(paper: &'a Paper, factor: &Factor, level: &Level) -> Option<&'a LevelName> {
    let is_its_name = |name: &&LevelName| name.key == factor.key && name.value == level.value;
    paper.levels.iter().find(is_its_name).filter(|_| !level.is_renamed())
}

fn arms(treatment: Option<&Factor>, paper: &Paper) -> Vec<Arm> {
    let Some(factor) = treatment else { return vec![Arm::default()] };
    let needs_symbols = factor.levels.iter().any(|level| level.name.chars().count() > SYMBOL_LIMIT);
    let arm = |(index, level): (usize, &Level)| match named(paper, factor, level).cloned() {
        Some(LevelName { name, symbol, .. }) => {
            let level = if factor.levels.len() > 2 { symbol.clone() } else { name.clone() };
            Arm { name, level, symbol }
        }
        None => {
            let name = match level.is_renamed() {
                true => level.name.clone(),
                false => format!("{} = {}", factor.key, level.name),
            };
            let symbol = match level.value {
                _ if needs_symbols => format!("T{index}"),
                Toml::Boolean(is_on) if !level.is_renamed() => {
                    ["without", "with"][usize::from(is_on)].into()
                }
                _ => level.name.clone(),
            };
            Arm { name, level: level.name.clone(), symbol }
        }
    };
    factor.levels.iter().enumerate().map(arm).collect()
}

/// The conditions, divided into those that agree on `factors`.
fn slices(design: &Design, factors: &[usize], paper: &Paper) -> Vec<Slice> {
    let mut slices: BTreeMap<Vec<usize>, Slice> = BTreeMap::new();
    for condition in 0..design.conditions() {
        let levels = design.levels(condition);
        let list = |word: &dyn Fn(&Factor, &Level) -> String| {
            let word =
                |&at: &usize| word(&design.factors[at], &design.factors[at].levels[levels[at]]);
            factors.iter().map(word).collect::<Vec<_>>().join(", ")
        };
        let new = || Slice {
            name: list(&|_, level| level.name.clone()),
            title: list(
                &|factor, level| match (named(paper, factor, level), factor.key.as_str()) {
                    (Some(named), _) => named.name.clone(),
                    (None, "environment") => format!("Environment {}", level.name),
                    (None, key) => format!("{key} = {}", level.name),
                },
            ),
            conditions: Vec::new(),
        };
        let key = factors.iter().map(|&index| levels[index]).collect();
        slices.entry(key).or_insert_with(new).conditions.push(condition);
    }
    slices.into_values().collect()
}
