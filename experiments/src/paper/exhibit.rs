//! The kinds of figure and table that a paper can ask for.

use super::Pair;

/// Some figures and tables under a heading.
#[derive(Clone, Debug, PartialEq)]
pub struct Section(pub &'static str, pub Vec<Exhibit>);

/// Columns of `runs.csv`. Those that no run has are left out.
type Columns = &'static [&'static str];

/// A figure or table, or a few that belong together.
#[derive(Clone, Debug, PartialEq)]
pub enum Exhibit {
    /// Every run's value and each condition's mean, in a panel for each column.
    Outcomes(Caption, Columns),
    /// For each column of `generations.csv`, a figure of its mean by generation.
    Curves(Vec<(Caption, &'static str)>),
    /// One such column with a panel for each level of the treatment, and a line for each level of
    /// the other factor. In the order of the paper's levels, this many lines share a colour.
    Overlay(Caption, &'static str, usize),
    /// A table of the treatment's effects, in the notation `CC < B by 20%`.
    Relations(Caption, Columns),
    /// A table of their uncorrected p-values.
    PValues(Caption, Columns),
    /// The plot of the effects on the first columns, and the test of whether they differ between
    /// levels. Then the tables of all sizes, tests and means, which have the second columns too.
    Effects(Columns, Columns),
    /// A table of one column in pairs of conditions, each under a heading, corrected together.
    Pairs(Caption, &'static str, Vec<(String, Pair)>),
    /// The table of the trend of the greatest complexity.
    Trend,
    /// Each run's [`positions`](super::RunData::positions), with the labels of x and y.
    Positions(Caption, [&'static str; 2]),
    /// Each run's [`front`](super::RunData::front) and [`candidates`](super::RunData::candidates).
    Fronts(Caption),
}

/// What a figure or table is called.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caption {
    /// The stem of its files.
    pub name: String,
    /// Its title, without a full stop.
    pub title: String,
    /// What a reader must know. The report adds how it was drawn or tested.
    pub text: String,
}

impl Caption {
    /// A caption from its three parts.
    pub fn new(name: &str, title: &str, text: impl Into<String>) -> Self {
        Self { name: name.to_owned(), title: title.to_owned(), text: text.into() }
    }

    /// The same with more text.
    pub(crate) fn and(&self, more: impl AsRef<str>) -> Self {
        Self::new(&self.name, &self.title, format!("{} {}", self.text, more.as_ref()).trim())
    }

    /// The caption of part `index` of `count`.
    pub(crate) fn part(&self, index: usize, count: usize) -> Self {
        match count {
            1 => self.clone(),
            _ => Self {
                name: format!("{}-{}", self.name, index + 1),
                title: format!("{} ({} of {count})", self.title, index + 1),
                text: self.text.clone(),
            },
        }
    }
}
