//! Judging whether two sets of runs differ, are equivalent, or leave it open.

use super::labels::Measure;
use super::results::{Results, join_names};
use crate::paper::Deciding;
use crate::stats::{self, Shift, Test, finite};
use crate::sweep::Analysis;
use rayon::prelude::*;

/// Two samples to compare. Each has a value for every seed, which is NaN if the run lacks one.
pub struct Contrast {
    pub name: String,
    pub baseline: Vec<f64>,
    pub treated: Vec<f64>,
    /// What the margin of equivalence is a share of, if not the baseline's mean.
    pub scale: Option<f64>,
}

impl Contrast {
    /// Each seed's mean over the baselines of some `pairs` of conditions, and over the treated ones.
    pub fn between(results: &Results, name: &str, measure: &Measure, pairs: &[[usize; 2]]) -> Self {
        let [baseline, treated] = [0, 1].map(|side| {
            results.pooled(&Vec::from_iter(pairs.iter().map(|pair| pair[side])), &measure.column)
        });
        Self { name: name.to_owned(), baseline, treated, scale: measure.scale }
    }
}

/// The test for means over several conditions. Averaging removes chance and leaves what a seed's
/// founders share, so these samples are far from independent, and the test must pair them.
pub const POOLED: Deciding = Deciding::Wilcoxon;

/// The fewest equal differences that show equivalence. With no spread a t test gives p = 0, but of
/// a measure with few values, fewer seeds agree by chance.
const CONSTANT_PAIRS: usize = 6;

/// How the treated runs stand to the baseline's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Higher,
    Lower,
    /// Shown to be within the margin, whether or not they differ at all.
    Equivalent,
    Undecided,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Higher => "higher",
            Self::Lower => "lower",
            Self::Equivalent => "equivalent",
            Self::Undecided => "undecided",
        }
    }

    pub fn differs(self) -> bool {
        matches!(self, Self::Higher | Self::Lower)
    }
}

/// All that is said of one [`Contrast`]. Arrays hold the baseline's value, then the treated runs'.
#[derive(Clone)]
pub struct Comparison {
    pub name: String,
    pub runs: [usize; 2],
    /// The number of seeds that both have.
    pub pairs: usize,
    pub means: [f64; 2],
    pub shift: Shift,
    pub cliffs_delta: f64,
    pub hedges_g: f64,
    pub shapiro_wilk: [Test; 2],
    pub levene: Test,
    pub mann_whitney: Test,
    pub student_t: Test,
    pub welch_t: Test,
    pub wilcoxon: Test,
    pub margin: f64,
    pub equivalence: Test,
    /// The deciding test's p.
    pub p: f64,
    /// Whether that test finds the treated runs the higher.
    pub rises: bool,
    pub p_holm: f64,
    pub equivalence_holm: f64,
    pub verdict: Verdict,
}

/// Compares each of a family of contrasts, with Holm's correction over them.
pub fn family(
    contrasts: Vec<Contrast>,
    deciding: Deciding,
    analysis: &Analysis,
) -> Vec<Comparison> {
    let mut family: Vec<Comparison> =
        contrasts.into_par_iter().map(|contrast| compare(contrast, deciding, analysis)).collect();
    let adjust = |p: fn(&Comparison) -> f64| stats::holm(&family.iter().map(p).collect::<Vec<_>>());
    let adjusted = adjust(|one| one.p).into_iter().zip(adjust(|one| one.equivalence.p));
    for (comparison, (p, equivalence)) in family.iter_mut().zip(adjusted) {
        (comparison.p_holm, comparison.equivalence_holm) = (p, equivalence);
        comparison.verdict = match (equivalence < analysis.alpha, p < analysis.alpha) {
            (true, _) => Verdict::Equivalent,
            (_, true) if comparison.rises => Verdict::Higher,
            (_, true) => Verdict::Lower,
            _ => Verdict::Undecided,
        };
    }
    family
}

/// Compares a contrast that is a family of its own.
pub fn alone(contrast: Contrast, deciding: Deciding, analysis: &Analysis) -> Comparison {
    family(vec![contrast], deciding, analysis).remove(0)
}

fn compare(contrast: Contrast, deciding: Deciding, analysis: &Analysis) -> Comparison {
    let shift = stats::shift(&contrast.baseline, &contrast.treated, 1.0 - analysis.alpha);
    let differences = finite(contrast.treated.iter().zip(&contrast.baseline).map(|(a, b)| a - b));
    let (baseline, treated) = (&finite(contrast.baseline)[..], &finite(contrast.treated)[..]);
    let fewest = baseline.len().min(treated.len());
    // SciPy computes these for any sample, but with fewer runs they measure nothing.
    let needing = |runs: usize, test: Test| if fewest >= runs { test } else { Test::UNDEFINED };

    let is_constant = differences.iter().all(|&difference| difference == differences[0]);

    let means = [baseline, treated].map(stats::mean);
    let margin = analysis.equivalence_margin * contrast.scale.unwrap_or(means[0].abs());
    let cliffs_delta = stats::cliffs_delta(treated, baseline);
    let mann_whitney = stats::mann_whitney(treated, baseline);
    let student_t = needing(2, stats::student_t(treated, baseline));
    let wilcoxon = stats::wilcoxon(&differences);
    let (p, direction) = match deciding {
        Deciding::MannWhitney => (mann_whitney.p, cliffs_delta),
        Deciding::StudentT => (student_t.p, student_t.statistic),
        Deciding::Wilcoxon => (wilcoxon.p, stats::signed_rank_balance(&differences)),
    };
    Comparison {
        name: contrast.name,
        runs: [baseline.len(), treated.len()],
        pairs: differences.len(),
        means,
        shift,
        cliffs_delta,
        hedges_g: stats::hedges_g(treated, baseline),
        shapiro_wilk: [baseline, treated].map(stats::shapiro_wilk),
        levene: needing(3, stats::levene(treated, baseline)),
        mann_whitney,
        student_t,
        welch_t: stats::welch_t(treated, baseline),
        wilcoxon,
        margin,
        equivalence: needing(
            if is_constant { CONSTANT_PAIRS } else { 0 },
            stats::equivalence(&differences, margin),
        ),
        p,
        rises: direction > 0.0,
        p_holm: f64::NAN,
        equivalence_holm: f64::NAN,
        verdict: Verdict::Undecided,
    }
}

/// Every later arm against the baseline on one measure.
pub struct Effects {
    pub measure: Measure,
    /// One for each group and later arm, group by group, and then, if there are several groups, one
    /// for each later arm over all of them.
    pub comparisons: Vec<Comparison>,
}

impl Effects {
    /// The effects on each of `measures`; none if there is only one arm.
    pub fn on(results: &Results, measures: &[Measure]) -> Vec<Self> {
        let measures = measures.iter().filter(|_| results.arms.len() > 1);
        measures.map(|measure| Self::new(results, measure)).collect()
    }

    fn new(results: &Results, measure: &Measure) -> Self {
        let contrasts = |name: &str, groups: &[&[usize]]| -> Vec<Contrast> {
            let contrast = |arm: usize| {
                let is_named = results.arms.len() > 2 || name.is_empty();
                let name =
                    join_names(&[name, if is_named { &results.arms[arm].level } else { "" }], "");
                let pairs = Vec::from_iter(groups.iter().map(|group| [group[0], group[arm]]));
                Contrast::between(results, &name, measure, &pairs)
            };
            (1..results.arms.len()).map(contrast).collect()
        };

        let each =
            results.groups.iter().flat_map(|group| contrasts(&group.name, &[&group.conditions]));
        let mut comparisons = family(each.collect(), results.paper.deciding, results.analysis());
        if results.groups.len() > 1 {
            let all: Vec<&[usize]> =
                results.groups.iter().map(|group| &group.conditions[..]).collect();
            comparisons.extend(family(contrasts("All", &all), POOLED, results.analysis()));
        }
        Self { measure: measure.clone(), comparisons }
    }
}
