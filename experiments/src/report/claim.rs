//! A paper's claims, each set beside the evidence and given a verdict by a fixed rule.

use super::compare::{self, Comparison, Contrast, POOLED, Verdict};
use super::document::{Entry, Item, Sheet, percent};
use super::results::Results;
use super::{tables, trend};
use crate::paper::{Caption, Claim, Deciding, Evidence, Expected, Pair};
use crate::stats::Shift;
use std::collections::BTreeMap;

/// "About x%" holds if the whole interval lies within this many points of x.
const NEAR: f64 = 15.0;
/// Papers round such figures to fives, so a size differs only if the interval misses it by more.
const ROUNDING: f64 = 5.0;

/// The comparison that a claim rests on.
struct Judged {
    overall: Comparison,
    /// The same comparison in each pair or condition that `overall` pools.
    parts: Vec<Comparison>,
}

impl Judged {
    /// A claim's evidence on `column`, unless the sweep lacks its conditions.
    fn new(results: &Results, claim: &Claim, column: &str) -> Option<Self> {
        let (measure, analysis) = (results.measure(column), results.analysis());
        let deciding = results.paper.deciding;
        let found =
            |pairs: &[Pair]| Vec::from_iter(pairs.iter().filter_map(|one| results.find_pair(one)));
        let contrast = |pairs: &[[usize; 2]]| Contrast::between(results, "", &measure, pairs);
        let each = |pairs: &[[usize; 2]]| {
            compare::family(pairs.chunks(1).map(contrast).collect(), deciding, analysis)
        };
        let (overall, parts) = match &claim.evidence {
            Evidence::Pooled(pairs) => {
                let pairs = found(pairs);
                let deciding = if pairs.len() > 1 { POOLED } else { deciding };
                (compare::alone(contrast(&pairs), deciding, analysis), each(&pairs))
            }
            Evidence::OneOf(index, pairs) => {
                results.find_pair(pairs.get(*index)?)?;
                let one = each(&found(pairs)).swap_remove(found(&pairs[..*index]).len());
                (one.clone(), vec![one])
            }
            Evidence::Trend(window, conditions) => {
                let found = Vec::from_iter(conditions.iter().filter_map(|one| results.find(one)));
                let contrast = |some: &[usize]| trend::contrast(results, *window, "", some);
                let each = found.chunks(1).map(contrast).collect();
                (
                    compare::alone(contrast(&found), Deciding::Wilcoxon, analysis),
                    compare::family(each, Deciding::Wilcoxon, analysis),
                )
            }
        };
        // One pair cannot show whether an effect is steady.
        let fewest = if claim.expected == Expected::Unsteady { 2 } else { 1 };
        (parts.len() >= fewest).then_some(Self { overall, parts })
    }

    fn verdict(&self, expected: Expected) -> &'static str {
        let overall = self.overall.verdict;
        let in_a_part = |verdict: Verdict| self.parts.iter().any(|part| part.verdict == verdict);
        let anywhere = |verdict: Verdict| overall == verdict || in_a_part(verdict);
        let is_decided = overall != Verdict::Undecided;
        let (is_refuted, is_shown) = match expected {
            Expected::Unstated => return "",
            _ if self.overall.runs.contains(&0) => return "not measured",
            Expected::About(size) => return self.verdict_on_size(size),
            Expected::Higher => (is_decided && overall != Verdict::Higher, is_decided),
            Expected::Lower => (is_decided && overall != Verdict::Lower, is_decided),
            Expected::Same => (anywhere(Verdict::Higher) || anywhere(Verdict::Lower), is_decided),
            Expected::NotHigher => (anywhere(Verdict::Higher), is_decided),
            Expected::Unsteady => (
                overall.differs() && self.parts.iter().all(|part| part.rises == self.overall.rises),
                overall == Verdict::Equivalent
                    || (in_a_part(Verdict::Higher) && in_a_part(Verdict::Lower)),
            ),
        };
        match (is_refuted, is_shown) {
            (true, _) => "does not hold",
            (false, true) => "holds",
            (false, false) => "undecided at this scale",
        }
    }

    fn verdict_on_size(&self, size: f64) -> &'static str {
        let ([low, high], verdict) = (self.overall.shift.change_interval, self.overall.verdict);
        let is_near = size - NEAR <= low && high <= size + NEAR;
        let is_excluded = size + ROUNDING < low || size - ROUNDING > high;
        let direction = if size > 0.0 { Verdict::Higher } else { Verdict::Lower };
        match (verdict == direction, verdict == Verdict::Undecided) {
            (true, _) if is_near => "holds",
            (true, _) if is_excluded => "the direction holds; the size differs",
            (true, _) => "the direction holds; the size is undecided",
            (_, true) if is_excluded => "the direction is undecided; the size differs",
            (_, true) => "undecided at this scale",
            _ => "does not hold",
        }
    }
}

/// The column of the values that robots were picked on, for one of their fresh trials.
fn picked_on(column: &str) -> Option<String> {
    match column.split_once("fresh_")? {
        ("", quantity) => Some(format!("best_{quantity}")),
        (robot, quantity) => Some(format!("{robot}{quantity}")),
    }
}

/// A shift in percent, or as a difference where a share of the baseline would say nothing.
fn in_words(shift: &Shift) -> Option<String> {
    let Shift { difference, interval: [low, high], change, change_interval } = *shift;
    Some(match change.round() {
        _ if difference.is_nan() => return None,
        _ if change.is_nan() || (change_interval[0].is_nan() && !low.is_nan()) => {
            let (way, ends) =
                if difference < 0.0 { ("lower", [-high, -low]) } else { ("higher", [low, high]) };
            format!("{way} by {}", Entry::Estimate(difference.abs(), ends).display())
        }
        0.0 => "within 1%".to_owned(),
        change @ ..0.0 => format!("{}% lower", -change),
        change => format!("{change}% higher"),
    })
}

fn row(results: &Results, claim: &Claim) -> Option<Vec<(&'static str, Entry)>> {
    let judged = Judged::new(results, claim, claim.column)?;
    let picked = picked_on(claim.column).and_then(|column| Judged::new(results, claim, &column));
    let mut measure = results.measure(claim.column).label();
    if let Evidence::Trend(window, _) = claim.evidence {
        measure += &format!(", {}", window.name().to_lowercase());
    }
    let one = &judged.overall;
    let observed = [(Some(&judged), ""), (picked.as_ref(), ", as picked")].into_iter().find_map(
        |(judged, when)| {
            Some(format!("{} {}{when}", in_words(&judged?.overall.shift)?, claim.treated))
        },
    );
    let mut tally: BTreeMap<Verdict, usize> = BTreeMap::new();
    for part in judged.parts.iter().filter(|_| judged.parts.len() > 1 && one.pairs > 0) {
        *tally.entry(part.verdict).or_default() += 1;
    }
    let tally = tally.iter().map(|(verdict, count)| format!("{count} {}", verdict.name()));
    Some(vec![
        ("Claim", Entry::text(&claim.text)),
        ("Measure", Entry::Text(measure)),
        ("Verdict", Entry::Strong(judged.verdict(claim.expected).into())),
        ("Observed", Entry::Text(observed.unwrap_or_default())),
        ("Change (%)", tables::change(one)),
        (
            "Change as picked (%)",
            picked.map_or(Entry::Number(f64::NAN), |it| tables::change(&it.overall)),
        ),
        ("Baseline", Entry::Number(one.means[0])),
        ("Treated", Entry::Number(one.means[1])),
        ("Runs", tables::runs(one)),
        ("Cliff's δ", Entry::Effect(one.cliffs_delta)),
        ("p", tables::p(results, one.p_holm)),
        ("p, equivalence", tables::p(results, one.equivalence_holm)),
        ("One by one", Entry::Text(tally.collect::<Vec<_>>().join(", "))),
    ])
}

/// The table of the paper's claims, as far as the sweep's conditions can test them.
pub fn table(results: &Results) -> Option<Item> {
    let text = format!(
        "{} Performance is judged on fresh trials; “as picked” is the same change in the values that the robots \
         were picked on. Changes are in percent of the baseline's mean, with {} intervals. p is from {}; a row \
         over several conditions takes each seed's mean over them, and uses Wilcoxon's signed-rank test. A \
         claim of no effect holds only if equivalence within {} is shown, and falls if there is a difference \
         overall or in any single comparison. “About x%” holds only if the interval lies within {NEAR} points of x.",
        results.paper.method,
        percent(results.confidence()),
        results.paper.deciding.name(),
        tables::margin(results),
    );
    let claims = results.paper.claims.iter().filter(|_| results.plan.design.runs > 1);
    let mut rows = Vec::from_iter(claims.filter_map(|claim| row(results, claim)));
    if rows.iter().flat_map(|row| row.last()).all(|(_, parts)| parts.display().is_empty()) {
        rows.iter_mut().for_each(|row| row.truncate(row.len() - 1));
    }
    let sheet = Sheet::from_rows(rows);
    let title = format!("The claims of {}", results.paper.citation);
    (!sheet.rows.is_empty())
        .then(|| Item::Table(Caption::new("claims", &title, text.trim()), sheet))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats;
    use crate::sweep::Analysis;

    /// Ten runs near 100, and the same seeds moved by `shift`, give or take `noise`.
    fn comparison(shift: f64, noise: f64) -> Comparison {
        let baseline: Vec<f64> = (0..10).map(|seed| 99.55 + 0.1 * f64::from(seed)).collect();
        let moved = |(value, sign): (&f64, &f64)| value + shift + sign * noise;
        let treated = baseline.iter().zip([1.0, -1.0].iter().cycle()).map(moved).collect();
        let contrast = Contrast { name: String::new(), baseline, treated, scale: None };
        compare::alone(contrast, Deciding::MannWhitney, &Analysis::default())
    }

    fn verdict(expected: Expected, overall: &Comparison, parts: &[&Comparison]) -> &'static str {
        let parts = parts.iter().copied().cloned().collect();
        Judged { overall: overall.clone(), parts }.verdict(expected)
    }

    #[test]
    fn a_baseline_that_may_be_zero_gives_a_difference_with_its_interval_and_no_percentage() {
        let shift = |baseline: [f64; 3], treated: [f64; 3]| stats::shift(&baseline, &treated, 0.95);
        // The differences are 0.9, 1 and 1.1, so the interval reaches 4.303 × 0.1 / √3 to each side.
        let rise = shift([-0.2, -0.1, 0.0], [0.7, 0.9, 1.1]);
        assert!(rise.change.is_nan());
        assert_eq!(in_words(&rise).unwrap(), "higher by 1.00 [0.75, 1.25]");
        let fall = shift([-0.2, -0.1, 0.0], [-1.1, -1.1, -1.1]);
        assert_eq!(in_words(&fall).unwrap(), "lower by 1.00 [0.75, 1.25]");
        let far_from_zero = shift([-10.1, -10.0, -9.9], [-8.1, -8.0, -7.9]);
        assert_eq!(in_words(&far_from_zero).unwrap(), "20% higher");
    }

    #[test]
    fn a_claim_needs_evidence_to_hold_and_evidence_to_fall() {
        let [up, down, slight, noisy, absent] =
            [(25.0, 1.0), (-25.0, 1.0), (3.0, 0.1), (0.0, 50.0), (f64::NAN, 0.0)]
                .map(|(shift, noise)| comparison(shift, noise));
        let (holds, falls, open) = ("holds", "does not hold", "undecided at this scale");
        let cases = [
            (Expected::Same, &slight, vec![], holds),
            (Expected::Same, &noisy, vec![], open),
            (Expected::Same, &slight, vec![&up, &down], falls),
            (Expected::Same, &absent, vec![], "not measured"),
            (Expected::Higher, &up, vec![], holds),
            (Expected::Higher, &slight, vec![], falls),
            (Expected::Higher, &noisy, vec![], open),
            (Expected::Lower, &up, vec![], falls),
            (Expected::NotHigher, &down, vec![], holds),
            (Expected::NotHigher, &noisy, vec![&up], falls),
            (Expected::Unsteady, &noisy, vec![&up, &down], holds),
            (Expected::Unsteady, &up, vec![&up, &up], falls),
        ];
        for (index, (expected, overall, parts, right)) in cases.into_iter().enumerate() {
            assert_eq!(verdict(expected, overall, &parts), right, "case {index}");
        }
    }

    #[test]
    fn a_size_holds_only_if_its_whole_interval_is_near() {
        // An interval reaches about three quarters of the noise to each side.
        let cases = [
            (60.0, (55.0, 10.0), "holds"),
            (-60.0, (-55.0, 10.0), "holds"),
            (60.0, (35.0, 28.0), "the direction holds; the size is undecided"),
            (60.0, (60.0, 25.0), "the direction holds; the size is undecided"),
            (60.0, (25.0, 1.0), "the direction holds; the size differs"),
            (60.0, (0.0, 50.0), "the direction is undecided; the size differs"),
            (15.0, (0.0, 50.0), "undecided at this scale"),
            (15.0, (-25.0, 1.0), "does not hold"),
            (15.0, (3.0, 0.1), "does not hold"),
        ];
        for (size, (shift, noise), right) in cases {
            let found = verdict(Expected::About(size), &comparison(shift, noise), &[]);
            assert_eq!(found, right, "{size} against {shift}, give or take {noise}");
        }
    }
}
