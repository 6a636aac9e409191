//! A setting that a sweep varies, and its values.

use super::naming;
use crate::settings::{Assignment, Origin};
use crate::{Config, Result};
use std::collections::BTreeSet;
use toml::Value as Toml;

/// The most levels of one factor.
const LEVEL_LIMIT: usize = 1000;

/// A setting that a sweep varies.
#[derive(Clone, Debug, PartialEq)]
pub struct Factor {
    /// The setting's dotted name.
    pub key: String,
    /// Its values, all different. Reports take the first as the baseline.
    pub levels: Vec<Level>,
    /// Where the values were given.
    pub origin: Origin,
}

/// One value of a [`Factor`].
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The value, as its setting writes it.
    pub value: Toml,
    /// What folders, tables and figures call it: the value itself, if that is short.
    pub name: String,
}

impl Factor {
    /// Checks each of `values` as a value of the setting `key`.
    pub(super) fn new(base: &Config, key: &str, values: &[Toml], origin: &Origin) -> Result<Self> {
        if key == "seed" {
            return Err(origin.error("`seed` cannot be a factor: set the first seed, and `runs`"));
        } else if values.is_empty() || values.len() > LEVEL_LIMIT {
            return Err(origin.error(format!("a factor needs from 1 to {LEVEL_LIMIT} values")));
        }
        let level = |typed: &Toml| {
            let config =
                base.clone().with([&Assignment::new(key, typed.clone(), origin.clone())])?;
            let value = config.get(key).expect("the setting was just set").clone();
            // Text that became a list was the path of a file, whose name is the best label.
            let file = typed.as_str().filter(|_| value.is_array()).map(std::path::Path::new);
            Ok(match file.and_then(|path| path.file_name()) {
                Some(name) => Level { value, name: name.to_string_lossy().into_owned() },
                None => Level::new(value),
            })
        };
        let levels = values.iter().map(level).collect::<Result<_>>()?;
        let mut factor = Self { key: key.to_owned(), levels, origin: origin.clone() };
        if let Some(level) = factor.repeated(|level| level.value.to_string()) {
            return Err(origin.error(format!("`{key}` has the value {} twice", level.name)));
        } else if factor.repeated(|level| level.name.clone()).is_some() {
            factor.levels.iter_mut().for_each(|level| *level = Level::new(level.value.clone()));
        }
        Ok(factor)
    }

    /// Gives the levels the names in a `[names]` table's entry.
    pub(super) fn rename(&mut self, Assignment { key, value, origin }: &Assignment) -> Result<()> {
        let names = value.as_array().filter(|names| names.len() == self.levels.len());
        let names: Option<Vec<&str>> =
            names.and_then(|names| names.iter().map(Toml::as_str).collect());
        let names = names.ok_or_else(|| {
            origin
                .error(format!("`{key}`: expected a list of {} names in quotes", self.levels.len()))
        })?;
        self.levels.iter_mut().zip(names).for_each(|(level, name)| level.name = name.to_owned());
        match self.repeated(|level| level.name.clone()) {
            Some(level) => {
                Err(origin.error(format!("`{key}` has the name `{}` twice", level.name)))
            }
            None => Ok(()),
        }
    }

    /// The first level that is like an earlier one in some `respect`.
    pub(super) fn repeated(&self, respect: impl Fn(&Level) -> String) -> Option<&Level> {
        let mut seen = BTreeSet::new();
        self.levels.iter().find(|level| !seen.insert(respect(level)))
    }

    /// The place of the level that has `value`.
    pub fn position(&self, value: &Toml) -> Option<usize> {
        self.levels.iter().position(|level| level.value == *value)
    }
}

impl Level {
    /// A level that is named after its value.
    pub fn new(value: Toml) -> Self {
        Self { name: naming::name_of(&value), value }
    }

    /// Whether its name is not simply that of its value.
    pub fn is_renamed(&self) -> bool {
        self.name != Self::new(self.value.clone()).name
    }
}
