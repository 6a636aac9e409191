//! RoboGen's simulator and evolution confs, translated to settings.
//!
//! Each key is taken out of the [`Conf`] as it is translated. Whatever is left is named in a
//! warning, so no key can be passed over in silence.

mod evolution;
mod simulator;

use crate::settings::{Assignment, Origin, suggest, toml::Value as Toml};
use crate::walking::formats::rows::numbered_lines;
use crate::{Error, Result};
use std::path::{Path, PathBuf};

/// The most `key=value` lines in a conf. Real ones have a `socket` line for each process.
const LINE_LIMIT: usize = 10_000;
const REPEATABLE: [&str; 2] = ["socket", "addBodyPart"];
/// Keys for which no value means none. For the others it is a fault.
const MAY_BE_EMPTY: [&str; 7] = [
    "addBodyPart",
    "lightSourcesConfigFile",
    "neatParamsFile",
    "obstaclesConfigFile",
    "referenceRobotFile",
    "startPositionConfigFile",
    "terrainHeightField",
];
/// Keys that every conf of a kind has, and that morphevo's own settings lack.
const EVOLUTION_MARKS: [&str; 4] = ["simulatorConfFile", "numGenerations", "evolutionMode", "mu"];
const SIMULATOR_MARKS: [&str; 4] = ["scenario", "timeStep", "terrainType", "terrainFriction"];

/// The settings in `text`, if it is a RoboGen conf.
pub(in crate::locomotion) fn import(
    path: &Path,
    text: &str,
    warnings: &mut Vec<String>,
) -> Option<Result<Vec<Assignment>>> {
    let has_any = |marks: [&str; 4]| {
        let mut keys = numbered_lines(text).filter_map(|(_, line)| line.split_once('='));
        keys.any(|(key, _)| marks.iter().any(|mark| mark.eq_ignore_ascii_case(key.trim())))
    };
    if has_any(EVOLUTION_MARKS) {
        Some(translate(path, text, evolution::translate, warnings))
    } else {
        has_any(SIMULATOR_MARKS).then(|| translate(path, text, simulator::translate, warnings))
    }
}

fn translate(
    path: &Path,
    text: &str,
    translator: fn(&mut Conf) -> Result<()>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Assignment>> {
    let lines = parse(path, text)?;
    let mut conf = Conf { lines, known: Vec::new(), assignments: Vec::new(), warnings };
    translator(&mut conf)?;
    for line in std::mem::take(&mut conf.lines) {
        let hint = suggest(&line.key, conf.known.iter().copied());
        conf.cannot_honour(&line, &format!("the key is unknown{hint}"));
    }
    Ok(conf.assignments)
}

/// One `key=value`.
struct Line {
    key: String,
    value: String,
    origin: Origin,
}

fn parse(path: &Path, text: &str) -> Result<Vec<Line>> {
    let (mut lines, mut seen) = (Vec::new(), std::collections::HashMap::new());
    for (number, text) in numbered_lines(text) {
        let text = text.split('#').next().unwrap_or_default().trim();
        if text.is_empty() {
            continue;
        }
        let blame = |message: String| Error::at_line(path, number, message);
        let (key, value) =
            text.split_once('=').ok_or_else(|| blame("expected key=value".into()))?;
        let (key, value) = (key.trim().to_owned(), value.trim().trim_matches('"').to_owned());
        let may_repeat = REPEATABLE.iter().any(|name| name.eq_ignore_ascii_case(&key));
        if let Some(first) = seen.insert(key.to_lowercase(), number).filter(|_| !may_repeat) {
            return Err(blame(format!("`{key}` is already set on line {first}")));
        } else if lines.len() == LINE_LIMIT {
            return Err(blame(format!("this is over the limit of {LINE_LIMIT} keys")));
        }
        lines.push(Line { key, value, origin: Origin::Line(path.to_owned(), number) });
    }
    Ok(lines)
}

impl Line {
    fn expected(&self, what: &str) -> Error {
        self.origin.error(format!("`{}` must be {what}, not `{}`", self.key, self.value))
    }

    /// The file that it names.
    fn path(&self) -> PathBuf {
        self.origin.folder().join(&self.value)
    }

    fn is(&self, word: &str) -> bool {
        self.value.eq_ignore_ascii_case(word)
    }

    /// Exactly `N` numbers, with `separator` between them.
    fn numbers<const N: usize>(&self, separator: char, what: &str) -> Result<[f64; N]> {
        let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
        let numbers: Option<Vec<f64>> = self.value.split(separator).map(number).collect();
        numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| self.expected(what))
    }

    fn number(&self) -> Result<f64> {
        self.numbers(',', "a number, with a point before any decimals").map(|[number]| number)
    }

    /// The number as it was typed, so that its setting can refuse a count such as 1.000.
    fn typed_number(&self) -> Result<&str> {
        self.number().map(|_| self.value.as_str())
    }

    fn range(&self) -> Result<Vec<&str>> {
        self.numbers::<2>(':', "least:greatest")
            .map(|_| self.value.split(':').map(str::trim).collect())
    }

    fn flag(&self) -> Result<bool> {
        match self.value.to_lowercase().as_str() {
            "true" | "yes" | "on" | "1" => Ok(true),
            "false" | "no" | "off" | "0" => Ok(false),
            _ => Err(self.expected("true or false")),
        }
    }
}

/// A conf on its way to being settings.
struct Conf<'a> {
    /// Those not yet translated.
    lines: Vec<Line>,
    known: Vec<&'static str>,
    assignments: Vec<Assignment>,
    warnings: &'a mut Vec<String>,
}

impl Conf<'_> {
    fn take_all(&mut self, key: &'static str) -> Vec<Line> {
        self.known.push(key);
        let lines = self.lines.extract_if(.., |line| line.key.eq_ignore_ascii_case(key));
        lines.filter(|line| !(line.value.is_empty() && MAY_BE_EMPTY.contains(&key))).collect()
    }

    fn take(&mut self, key: &'static str) -> Option<Line> {
        self.take_all(key).pop()
    }

    /// Drops keys that change nothing in RoboGen's results either.
    fn skip(&mut self, keys: &[&'static str]) {
        keys.iter().for_each(|key| drop(self.take_all(key)));
    }

    fn set(&mut self, line: &Line, setting: &str, value: impl Into<Toml>) {
        self.assignments.push(Assignment::new(setting, value, line.origin.clone()));
    }

    /// Sets what RoboGen assumes where a conf is silent. Later assignments win.
    fn assume(&mut self, setting: &str, value: impl Into<Toml>) {
        self.assignments.push(Assignment::new(setting, value, Origin::Default));
    }

    fn cannot_honour(&mut self, line: &Line, reason: &str) {
        let message = format!("cannot honour `{}={}`: {reason}", line.key, line.value);
        self.warnings.push(line.origin.error(message).to_string());
    }

    fn numbers(&mut self, keys_and_settings: &[(&'static str, &str)]) -> Result<()> {
        for &(key, setting) in keys_and_settings {
            if let Some(line) = self.take(key) {
                self.set(&line, setting, line.typed_number()?);
            }
        }
        Ok(())
    }

    fn ranges(&mut self, keys_and_settings: &[(&'static str, &str)]) -> Result<()> {
        for &(key, setting) in keys_and_settings {
            if let Some(line) = self.take(key) {
                self.set(&line, setting, line.range()?);
            }
        }
        Ok(())
    }

    /// The line that names a file, if the file exists. Its value is relative to the conf.
    fn file(&mut self, key: &'static str) -> Option<Line> {
        let line = self.take(key)?;
        let line = Line { value: line.value.replace('\\', "/"), ..line };
        let path = line.path();
        if path.is_file() {
            return Some(line);
        }
        self.cannot_honour(&line, &format!("there is no file {}", path.display()));
        None
    }
}
