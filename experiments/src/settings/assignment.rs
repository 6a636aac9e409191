//! `key = value` pairs as users give them, each with the place that it came from.

use super::spelling;
use crate::files::line_of;
use crate::{Error, Result};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use toml::Value as Toml;
use toml::de::{DeTable, DeValue};

/// Where a value came from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// The study's declaration.
    Default,
    /// A line of a file or preset.
    Line(PathBuf, usize),
    /// A command-line argument, as typed.
    Argument(String),
}

impl Origin {
    /// An error that points here.
    pub fn error(&self, message: impl Display) -> Error {
        match self {
            Self::Default => Error::input(message),
            Self::Line(path, line) => Error::at_line(path, *line, message),
            Self::Argument(argument) => Error::input(format!("{argument}: {message}")),
        }
    }

    /// The folder that relative paths start from: the file's own, or else the working folder.
    pub fn folder(&self) -> &Path {
        match self {
            Self::Line(path, _) => path.parent().unwrap_or(Path::new("")),
            _ => Path::new(""),
        }
    }
}

/// A value for one setting, not yet checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// The dotted name, in lower case and with `_` for `-`.
    pub key: String,
    /// The value.
    pub value: Toml,
    /// Where it was given.
    pub origin: Origin,
}

impl Assignment {
    /// An assignment with its key in plain form.
    pub fn new(key: &str, value: impl Into<Toml>, origin: Origin) -> Self {
        Self { key: key.trim().to_lowercase().replace('-', "_"), value: value.into(), origin }
    }

    /// An assignment made by the option `flag`. Its `text` is read as TOML if it is TOML, and as a
    /// bare word or path if not.
    pub fn from_option(flag: &str, key: &str, text: &str) -> Self {
        let value = spelling::argument(text).unwrap_or_else(|_| text.trim().into());
        Self::new(key, value, Origin::Argument(flag.to_owned()))
    }

    /// Like [`Self::from_option`], but a list that is malformed or ambiguous is refused.
    pub(crate) fn from_typed(flag: &str, key: &str, text: &str) -> Result<Self> {
        let value = spelling::argument(text).map_err(Error::input)?;
        Ok(Self::new(key, value, Origin::Argument(flag.to_owned())))
    }

    /// Every value of a TOML document, in the order of its lines, with tables flattened to dotted keys.
    pub fn parse_document(path: &Path, text: &str) -> Result<Vec<Self>> {
        let table = DeTable::parse(text).map_err(|error| {
            let line = line_of(text, error.span().map_or(0, |span| span.start));
            let hint = spelling::hint(text.lines().nth(line - 1).unwrap_or_default());
            Error::at_line(
                path,
                line,
                format!("this is not TOML ({}); {hint}", error.message().trim()),
            )
        })?;
        let mut leaves = Vec::new();
        flatten("", table.into_inner(), &mut leaves);
        leaves.sort_by_key(|(_, offset, _)| *offset);

        let mut assignments = Vec::new();
        let mut lines_by_key = std::collections::HashMap::new();
        let (mut line, mut counted) = (1, 0);
        for (key, offset, value) in leaves {
            line += line_of(&text[counted..], offset - counted) - 1;
            counted = offset;
            let value = spelling::read(value, text).map_err(|(offset, message)| {
                Error::at_line(path, line_of(text, offset), message)
            })?;
            let assignment = Self::new(&key, value, Origin::Line(path.to_owned(), line));
            if let Some(first) = lines_by_key.insert(assignment.key.clone(), line) {
                return Err(Error::at_line(
                    path,
                    line,
                    format!("`{key}` is already set on line {first}"),
                ));
            }
            assignments.push(assignment);
        }
        Ok(assignments)
    }
}

type Leaf<'a> = (String, usize, toml::Spanned<DeValue<'a>>);

/// The parser has already limited the depth of nesting.
fn flatten<'a>(prefix: &str, table: DeTable<'a>, leaves: &mut Vec<Leaf<'a>>) {
    for (name, value) in table {
        let key = format!("{prefix}{}", name.get_ref());
        let span = value.span();
        match value.into_inner() {
            DeValue::Table(inner) => flatten(&format!("{key}."), inner, leaves),
            leaf => leaves.push((key, name.span().start, toml::Spanned::new(span, leaf))),
        }
    }
}

impl FromStr for Assignment {
    type Err = Error;

    /// Reads the `KEY=VALUE` of `--set`.
    fn from_str(argument: &str) -> Result<Self> {
        let (key, text) = argument
            .split_once('=')
            .ok_or_else(|| Error::input("expected KEY=VALUE, as in `--set population=50`"))?;
        Self::from_typed(&format!("--set {argument}"), key, text)
    }
}
