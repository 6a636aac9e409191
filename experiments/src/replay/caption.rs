//! A replay in words.

use super::{Replay, Role};
use crate::study::Measure;
use crate::viewer::Caption;

/// The settings that tell trials apart at a glance.
const HEADLINE_SETTINGS: [&str; 5] = ["study", "environment", HEIGHT_MAP, "cost", "seed"];
const HEIGHT_MAP: &str = "height map";

fn spell(number: f64) -> String {
    match number {
        _ if !number.is_finite() => "none".to_owned(),
        _ if number.fract() == 0.0 => format!("{}", number + 0.0),
        _ => format!("{number:.3}"),
    }
}

fn sentence_case(name: &str) -> String {
    let mut name = name.replace('_', " ");
    name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    name
}

/// Read as plain TOML, since this program may not know the study.
fn settings(config: &str) -> toml::Table {
    config.parse().unwrap_or_default()
}

fn headline_settings(config: &str) -> impl Iterator<Item = (&'static str, String)> {
    let settings = settings(config);
    HEADLINE_SETTINGS.into_iter().filter_map(move |key| {
        if key == HEIGHT_MAP {
            // A map of the user's own is stored as its heights.
            let name = settings.get("world")?.get("height_map")?.as_str();
            return (name != Some("none")).then(|| (key, name.unwrap_or("of your own").to_owned()));
        }
        let value = settings.get(key)?;
        Some((key, value.as_str().map_or_else(|| value.to_string(), str::to_owned)))
    })
}

fn headline(config: &str) -> String {
    let phrase = |(key, value): (&str, String)| match (key, value.as_str()) {
        ("study", _) => sentence_case(&value),
        (_, "true") => format!("with {key}"),
        (_, "false") => format!("no {key}"),
        _ => format!("{key} {value}"),
    };
    headline_settings(config).map(phrase).collect::<Vec<_>>().join(", ")
}

/// The dotted names of the settings in `before` that have another value in `after`. One that only
/// `after` has is newer than the run, and at its default.
fn changed_settings(before: &toml::Table, after: &toml::Table) -> Vec<String> {
    let changes = |(key, value): (&String, &toml::Value)| match (value, after.get(key)) {
        (toml::Value::Table(before), Some(toml::Value::Table(after))) => {
            changed_settings(before, after).iter().map(|name| format!("{key}.{name}")).collect()
        }
        (before, Some(after)) if before != after => vec![key.clone()],
        _ => Vec::new(),
    };
    before.iter().flat_map(changes).collect()
}

impl Replay {
    /// Which trial this is, unless there is only the one.
    pub fn trial_note(&self) -> Option<String> {
        let (number, trials) = (u64::from(self.trial.index) + 1, self.trials);
        if self.trial.index >= trials {
            return Some(format!("{number}, under conditions that no run has met"));
        }
        let role = match self.role {
            Role::Asked => "",
            Role::Deciding => ", the deciding one",
            Role::Typical => ", the most typical",
        };
        let overall = spell(self.evaluation.score);
        (trials > 1).then(|| format!("{number} of {trials}{role}; together they score {overall}"))
    }

    fn score_text(&self) -> String {
        match self.outcome.failed() {
            true => "none: the simulation diverged or broke a limit".to_owned(),
            false => format!("{:.3}", self.outcome.score),
        }
    }

    /// Its result on one line.
    pub fn summary(&self) -> String {
        let trial = self.trial_note().map(|note| format!(" (trial {note})")).unwrap_or_default();
        format!("score {}, complexity {:.3}{trial}", self.score_text(), self.outcome.complexity)
    }

    /// Its conditions as a heading, such as "Locomotion, environment 4, with cost, seed 1".
    pub fn headline(&self) -> String {
        headline(&self.config)
    }

    /// The heading over the progress of its run, which had these settings. If the replay has
    /// others, the heading says that the curves are not theirs.
    pub fn progress_heading(&self, run_config: &str) -> String {
        let changed = changed_settings(&settings(run_config), &settings(&self.config));
        if changed.is_empty() {
            return "Progress".to_owned();
        }
        format!(
            "Progress under the run's own settings ({}). The replay above changes {}",
            headline(run_config),
            changed.join(", ")
        )
    }

    /// Its words for a page or a picture. A snapshot holds only the names of its measures, so their
    /// units come from those of its study, if that is `known`.
    pub fn caption(&self, title: String, known: &[Measure]) -> Caption {
        // Under a formula, the score so far that a recording holds is still the task's own.
        let has_formula = self.measures.iter().any(|name| name == "task_score");
        let (score_label, running_label) = match has_formula {
            true => (self.score_label.clone(), "Task score".to_owned()),
            false => (sentence_case(&self.score_label), sentence_case(&self.score_label)),
        };
        let label = |name: &str| match known.iter().find(|measure| measure.name == name) {
            Some(Measure { unit, .. }) if !unit.is_empty() => {
                format!("{} ({unit})", sentence_case(name))
            }
            _ => sentence_case(name),
        };
        let mut facts = vec![
            (score_label, self.score_text()),
            ("Complexity".to_owned(), spell(self.outcome.complexity)),
        ];
        facts.extend(self.trial_note().map(|note| ("Trial".to_owned(), note)));
        facts.extend(
            headline_settings(&self.config).map(|(key, value)| (sentence_case(key), value)),
        );
        let measures = self.measures.iter().zip(&self.outcome.measures);
        facts.extend(measures.map(|(name, &value)| (label(name), spell(value))));
        // Its last frame shows a score so far, which must not pass for a result.
        let title = if self.outcome.failed() { title + " (no score)" } else { title };
        Caption { title, score_label: running_label, facts }
    }
}
