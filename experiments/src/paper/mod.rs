//! What a study tells reports about its paper: the claims to judge, and the figures to draw.
//!
//! A [`Paper`] is plain data. It names results by their columns in a report's `runs.csv`, such as
//! `best_score`, `mean_complexity` or `fresh_score`.

mod claim;
mod exhibit;
mod run_data;

pub use claim::{Claim, Condition, Evidence, Expected, Pair, Window};
pub use exhibit::{Caption, Exhibit, Section};
pub use run_data::{Digest, RunData};

use toml::Value as Toml;

/// A study's paper, and what any report of that study should know.
///
/// A sweep *follows* the paper if it varies some of `factors` and nothing else, and changes none of
/// `fixed`. Only then does its report have the paper's `claims`, `sections` and `levels`.
#[derive(Default)]
pub struct Paper {
    /// How it is cited, such as `Stewart (2020)`.
    pub citation: &'static str,
    /// The settings that its experiment varies.
    pub factors: &'static [&'static str],
    /// The settings that must be as in the study's preset.
    pub fixed: &'static [&'static str],
    /// Its names for values of its factors.
    pub levels: Vec<LevelName>,
    /// What it claims.
    pub claims: Vec<Claim>,
    /// How the claims are tested, for the caption of their table.
    pub method: &'static str,
    /// Its figures and tables.
    pub sections: Vec<Section>,

    /// What the report of any other sweep shows after the sections that every study gets.
    pub extras: Vec<Section>,
    /// The test that decides whether two conditions differ.
    pub deciding: Deciding,
    /// What a report's `equivalence_margin` is a share of for scores, if not the baseline's mean.
    pub score_scale: Option<f64>,
    /// Labels for measures, each with its unit in brackets: `("steps", "Steps used (count)")`.
    pub labels: &'static [(&'static str, &'static str)],
    /// The measures that say nothing of the task under these settings, and are not compared.
    pub unrelated: &'static [&'static str],
    /// The measures that are kept from fresh trials, besides the score.
    pub fresh_measures: &'static [&'static str],
    /// Adds the study's own results to those of a finished run.
    pub digest: Option<Digest>,
}

/// A paper's name for one value of a setting.
#[derive(Clone, Debug, PartialEq)]
pub struct LevelName {
    /// The setting.
    pub key: &'static str,
    /// The value.
    pub value: Toml,
    /// Its name in legends and titles.
    pub name: String,
    /// Its name in a table's cell.
    pub symbol: String,
}

impl LevelName {
    /// Names `value` of the setting `key`.
    pub fn new(key: &'static str, value: impl Into<Toml>, name: &str, symbol: &str) -> Self {
        Self { key, value: value.into(), name: name.to_owned(), symbol: symbol.to_owned() }
    }
}

/// A test of whether two sets of runs differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Deciding {
    /// On ranks, unpaired.
    #[default]
    MannWhitney,
    /// On means, unpaired.
    StudentT,
    /// On ranks, paired by seed.
    Wilcoxon,
}

impl Deciding {
    /// Its name in a sentence.
    pub fn name(self) -> &'static str {
        match self {
            Self::MannWhitney => "the Mann-Whitney U test",
            Self::StudentT => "Student's t test",
            Self::Wilcoxon => "Wilcoxon's signed-rank test",
        }
    }
}
