//! Joining a design to the one that a folder already holds.

use super::{Design, Factor, Level, Run};
use crate::settings::{Assignment, Origin};
use crate::{Error, Result};
use toml::Value as Toml;

impl Design {
    /// The least design that has all runs of this one and of `asked`. They may differ in runs,
    /// factors and levels, and `asked` sets the number of generations.
    pub(super) fn joined(&self, asked: &Self) -> Result<Self> {
        self.check_fixed_settings(asked)?;
        let mut joined = self.clone();
        joined.runs = self.runs.max(asked.runs);
        if asked.states_analysis || asked.analysis != Default::default() {
            joined.analysis = asked.analysis.clone();
        }
        let generations = i64::from(asked.base.generations());
        joined.base =
            joined.base.with([&Assignment::new("generations", generations, Origin::Default)])?;
        for key in self.factors.iter().chain(&asked.factors).map(|factor| &factor.key) {
            joined.set_factor(join(self.as_factor(key), asked.as_factor(key))?)?;
        }
        joined.checked()
    }

    fn check_fixed_settings(&self, asked: &Self) -> Result<()> {
        let (study, other) = (self.base.study(), asked.base.study());
        if study != other {
            return Err(Error::input(format!("it holds a {study} sweep, not a {other} one")));
        } else if self.model_version != asked.model_version {
            let [old, new] = [self, asked].map(|design| design.model_version.unwrap_or_default());
            return Err(Error::input(format!(
                "its runs were made with model version {old}, and this morphevo has version {new}"
            )));
        }
        let name = |value: &Toml| Level::new(value.clone()).name;
        let conflicts: Vec<String> = (self.base.differences(&asked.base).into_iter())
            .filter(|(old, _)| self.factor(&old.key).or(asked.factor(&old.key)).is_none())
            .filter(|(old, _)| old.key != "generations")
            .map(|(old, new)| {
                format!("`{}` is {} there and {} here", old.key, name(&old.value), name(&new.value))
            })
            .collect();
        match conflicts.is_empty() {
            true => Ok(()),
            false => Err(Error::input(format!(
                "it holds a sweep with other settings: {}",
                conflicts.join(", ")
            ))),
        }
    }

    /// A setting as a factor, which has one level if the design does not vary it.
    fn as_factor(&self, key: &str) -> Factor {
        self.factor(key).map(|index| self.factors[index].clone()).unwrap_or_else(|| {
            let value = self.base.get(key).expect("both designs are of one study").clone();
            Factor { key: key.to_owned(), levels: vec![Level::new(value)], origin: Origin::Default }
        })
    }

    /// The runs of `part`, in its order, as runs of this design, which was joined from it.
    pub(super) fn runs_of(&self, part: &Self) -> Vec<Run> {
        let find = |condition: usize| {
            let levels = part.levels(condition);
            self.factors.iter().fold(0, |found, factor| {
                let value = match part.factor(&factor.key) {
                    Some(index) => Some(&part.factors[index].levels[levels[index]].value),
                    None => part.base.get(&factor.key),
                };
                let level = value.and_then(|value| factor.position(value));
                found * factor.levels.len() + level.expect("a joined design has every level")
            })
        };
        let conditions: Vec<usize> = (0..part.conditions()).map(find).collect();
        let runs = part.all_runs().into_iter();
        runs.map(|run| Run { condition: conditions[run.condition], ..run }).collect()
    }
}

/// Old levels keep their names, which their folders bear. The order is `new`'s if it has them all.
fn join(old: Factor, new: Factor) -> Result<Factor> {
    let has_all = old.levels.iter().all(|level| new.position(&level.value).is_some());
    let mut joined =
        if has_all { Factor { levels: Vec::new(), ..new.clone() } } else { old.clone() };
    for level in new.levels {
        match old.position(&level.value) {
            Some(index) if level.is_renamed() && level.name != old.levels[index].name => {
                let (key, name) = (&old.key, &old.levels[index].name);
                return Err(Error::input(format!(
                    "a level of `{key}` is named `{name}` there, as its folders are, and `{}` here",
                    level.name
                )));
            }
            Some(index) if has_all => joined.levels.push(old.levels[index].clone()),
            Some(_) => {}
            None => joined.levels.push(level),
        }
    }
    match joined.repeated(|level| level.name.clone()) {
        Some(Level { name, .. }) => Err(Error::input(format!(
            "`{name}` stands for another value of `{}` there than here",
            joined.key
        ))),
        None => Ok(joined),
    }
}
