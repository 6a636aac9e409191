//! A study's settings with every layer applied.

use super::blueprint::{Blueprint, Purpose};
use super::{Experiment, OwnSearches};
use crate::Result;
use crate::settings::{Assignment, Entry, Invalid, Origin, suggest};
use std::fmt::Write;
use std::sync::Arc;
use toml::Value as Toml;

/// A study and a checked value for each of its settings. Get one from a [`Catalog`](crate::Catalog).
#[derive(Clone)]
pub struct Config {
    blueprint: Arc<dyn Blueprint>,
    searches: OwnSearches,
    entries: Vec<Entry>,
}

impl Config {
    pub(super) fn defaults(blueprint: &Arc<dyn Blueprint>, searches: &OwnSearches) -> Self {
        Self {
            entries: blueprint.defaults(),
            blueprint: blueprint.clone(),
            searches: searches.clone(),
        }
    }

    /// The study's name.
    pub fn study(&self) -> &'static str {
        self.blueprint.name()
    }

    /// Every setting, in the order of declaration.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// A setting's value.
    pub fn get(&self, key: &str) -> Option<&Toml> {
        self.entries.iter().find(|entry| entry.key == key).map(|entry| &entry.value)
    }

    /// The `seed` setting, which every study has.
    pub fn seed(&self) -> u64 {
        self.whole_number("seed")
    }

    /// The `generations` setting, which every study has.
    pub fn generations(&self) -> u32 {
        self.whole_number("generations") as u32
    }

    /// The `population` setting, which every study has.
    pub fn population(&self) -> usize {
        self.whole_number("population") as usize
    }

    fn whole_number(&self, key: &str) -> u64 {
        self.get(key).and_then(Toml::as_integer).expect("every study has this setting") as u64
    }

    /// These settings with more assignments on top; later ones win.
    pub fn with<'a>(
        mut self,
        assignments: impl IntoIterator<Item = &'a Assignment>,
    ) -> Result<Self> {
        for Assignment { key, value, origin } in assignments {
            let Some(index) = self.entries.iter().position(|entry| entry.key == *key) else {
                let mut hint = suggest(key, self.entries.iter().map(|entry| entry.key.as_str()));
                if hint.is_empty() {
                    hint = format!("; `morphevo config {}` lists them all", self.study());
                }
                return Err(origin.error(format!("unknown setting `{key}`{hint}")));
            };
            self.entries[index].value = (self.blueprint.normalise(key, value, origin.folder()))
                .map_err(|message| origin.error(format!("`{key}`: {message}")))?;
            self.entries[index].origin = origin.clone();
        }
        Ok(self)
    }

    /// Checks the settings against each other, and makes the study ready to run.
    pub fn experiment(&self) -> Result<Box<dyn Experiment>> {
        self.build(Purpose::Any)
    }

    /// As [`Self::experiment`], but refuses a run that a checkpoint could not hold.
    pub(crate) fn experiment_to_run(&self) -> Result<Box<dyn Experiment>> {
        self.build(Purpose::Run)
    }

    fn build(&self, purpose: Purpose) -> Result<Box<dyn Experiment>> {
        self.blueprint.build(&self.entries, &self.searches, purpose).map_err(
            |Invalid { keys, message }| {
                let entries = keys
                    .iter()
                    .filter_map(|&key| self.entries.iter().find(|entry| entry.key == key));
                let given =
                    entries.map(|entry| &entry.origin).find(|&origin| *origin != Origin::Default);
                given.unwrap_or(&Origin::Default).error(message)
            },
        )
    }

    /// The settings on which `other`, of the same study, differs: as here, and as there.
    pub fn differences<'a>(&'a self, other: &'a Self) -> Vec<(&'a Entry, &'a Entry)> {
        self.entries.iter().zip(&other.entries).filter(|(a, b)| a.value != b.value).collect()
    }

    /// A commented TOML file that gives these settings back, with no other file's help.
    pub fn to_toml(&self) -> String {
        fn table_of(entry: &Entry) -> &str {
            entry.key.rsplit_once('.').map_or("", |(table, _)| table)
        }
        let mut entries: Vec<&Entry> = self.entries.iter().collect();
        entries.sort_by_cached_key(|entry| {
            let table = table_of(entry);
            (!table.is_empty(), self.entries.iter().position(|other| table_of(other) == table))
        });

        let mut text = format!(
            "# Written by morphevo {}.\nstudy = {}\n",
            env!("CARGO_PKG_VERSION"),
            Toml::from(self.study())
        );
        let mut open_table = "";
        for entry in entries {
            if table_of(entry) != open_table {
                open_table = table_of(entry);
                let _ = writeln!(text, "\n[{open_table}]");
            } else {
                text.push('\n');
            }
            let range = entry.range.map(|(low, high)| format!(" ({low} to {high})"));
            text += &comment(&(entry.doc.clone() + &range.unwrap_or_default()));
            let name = entry.key.rsplit('.').next().unwrap_or_default();
            let _ = writeln!(text, "{name} = {}", spell(&entry.value));
        }
        text
    }
}

/// Wraps `text` into comment lines of about 100 characters.
fn comment(text: &str) -> String {
    let mut lines = vec!["#".to_owned()];
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < 100 => line.extend([" ", word]),
            _ => lines.push(format!("# {word}")),
        }
    }
    lines.join("\n") + "\n"
}

/// A list of lists gets a line for each.
fn spell(value: &Toml) -> String {
    match value.as_array() {
        Some(rows) if rows.len() > 1 && rows.iter().all(Toml::is_array) => {
            format!("[\n{}]", rows.iter().map(|row| format!("    {row},\n")).collect::<String>())
        }
        _ => value.to_string(),
    }
}
