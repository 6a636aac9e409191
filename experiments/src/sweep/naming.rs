//! The names of levels and of their folders.
//!
//! A folder's name is safe on every file system, even one that ignores case. It depends on its own
//! level alone, so it stays when others are added. Where it leaves anything out, it ends in a hash.

use super::{Design, Level, Run};
use morphevo_engine::Fingerprint;
use std::path::PathBuf;
use toml::Value as Toml;

/// A value with more characters, such as a list of obstacles, needs a name to stand for it.
const NAME_LIMIT: usize = 40;
/// The same for a line of text or a list of such, which is still readable when it is longer.
const TEXT_LIMIT: usize = 80;

/// How a sweep's folder names its levels. It keeps the way that it began with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Naming {
    /// Format 1, in which `["a / b", "-c"]` is `ab-c~HASH`.
    Hashed,
    /// Format 2, in which it is `a_over_b,-c~HASH`, and `[2, 10]` is `2,10`.
    Readable,
}

impl Naming {
    /// A run's folder within its sweep's.
    pub fn path(self, design: &Design, run: Run) -> PathBuf {
        let names =
            design.factors.iter().zip(design.levels(run.condition)).map(|(factor, level)| {
                let name = match self {
                    Self::Hashed => hashed_name(&factor.levels[level]),
                    Self::Readable => readable_name(&factor.levels[level]),
                };
                format!("{}={name}", factor.key)
            });
        let seed = format!("seed={}", design.seed(run));
        ["runs".to_owned()].into_iter().chain(names).chain([seed]).collect()
    }
}

/// What tables and figures call a value.
pub(super) fn name_of(value: &Toml) -> String {
    let is_line = |value: &Toml| value.as_str().is_some_and(|text| !text.contains('\n'));
    let is_text = is_line(value) || value.as_array().is_some_and(|list| list.iter().all(is_line));
    name_within(value, if is_text { TEXT_LIMIT } else { NAME_LIMIT })
}

fn name_within(value: &Toml, limit: usize) -> String {
    let text = text_of(value);
    if text.chars().nth(limit).is_some() { format!("value-{}", hash(&text)) } else { text }
}

fn text_of(value: &Toml) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

fn is_plain(letter: char) -> bool {
    matches!(letter, 'a'..='z' | '0'..='9' | '.' | '-' | '_')
}

/// Windows drops a point at the end of a name.
fn is_safe(name: &str, limit: usize) -> bool {
    name.chars().all(is_plain) && name.len() <= limit && !name.ends_with('.')
}

fn hashed_name(level: &Level) -> String {
    let name = match level.is_renamed() {
        true => level.name.clone(),
        false => name_within(&level.value, NAME_LIMIT),
    };
    let lower = name.to_lowercase();
    let plain: String = lower.chars().filter(|&it| is_plain(it)).take(NAME_LIMIT).collect();
    if is_safe(&name, NAME_LIMIT) { name } else { format!("{plain}~{}", hash(&name)) }
}

fn readable_name(level: &Level) -> String {
    if is_safe(&level.name, TEXT_LIMIT) {
        return level.name.clone();
    }
    let items: Vec<String> = match level.value.as_array().filter(|_| !level.is_renamed()) {
        Some(items) if items.is_empty() => return "none".to_owned(),
        Some(items) => items.iter().map(text_of).collect(),
        None => vec![level.name.clone()],
    };
    if items.iter().all(|item| !item.is_empty() && is_safe(item, TEXT_LIMIT)) {
        return items.join(",");
    }
    let mut name = items.iter().map(|item| in_words(item)).collect::<Vec<_>>().join(",");
    name.truncate(TEXT_LIMIT);
    format!("{name}~{}", hash(&level.name))
}

/// `text` in plain characters, with its arithmetic spelt out.
fn in_words(text: &str) -> String {
    let operators =
        [("/", " over "), ("*", " times "), ("+", " plus "), (" - ", " minus "), ("^", " to ")];
    let spelt =
        operators.iter().fold(text.to_lowercase(), |text, (sign, word)| text.replace(sign, word));
    let words = spelt.split(|letter| !is_plain(letter)).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}

fn hash(text: &str) -> String {
    let mut hash = Fingerprint::default();
    hash.add_bytes(text.as_bytes());
    format!("{:010x}", hash.value() >> 24)
}
