//! The tables that every study's report has.

use super::compare::{self, Comparison, Contrast, Effects, Verdict};
use super::document::{Entry, Item, Sheet, percent};
use super::labels::Measure;
use super::results::Results;
use crate::paper::{Caption, Pair};
use crate::stats::{self, finite};
use crate::sweep::Level;

pub fn p(results: &Results, p: f64) -> Entry {
    Entry::P(p, p < results.analysis().alpha)
}

pub fn runs(comparison: &Comparison) -> Entry {
    Entry::text(format!("{} : {}", comparison.runs[0], comparison.runs[1]))
}

pub fn change(comparison: &Comparison) -> Entry {
    Entry::Estimate(comparison.shift.change, comparison.shift.change_interval)
}

/// The margin of equivalence, in words.
pub fn margin(results: &Results) -> String {
    let share = results.analysis().equivalence_margin;
    let points = |scale: f64| format!(" (for scores, ±{})", Entry::Number(share * scale).display());
    let scores = results.labels.score_scale.map(points).unwrap_or_default();
    format!("±{} of the baseline's mean{scores}", percent(share))
}

/// Each condition's mean and spread.
pub fn summary(results: &Results, measures: &[Measure]) -> Item {
    let row = |(name, condition): (String, usize)| {
        let mut row = vec![
            ("Condition".to_owned(), Entry::Text(name)),
            ("Runs done".to_owned(), Entry::Count(results.done(condition).count())),
        ];
        row.extend(measures.iter().map(|measure| {
            let sample = finite(results.sample(condition, &measure.column));
            (
                measure.label(),
                Entry::Spread(stats::mean(&sample), stats::standard_deviation(&sample)),
            )
        }));
        row
    };
    let text = match results.plan.design.runs {
        1 => "Each run's final values.".to_owned(),
        runs => format!(
            "Mean ± standard deviation of the final values, over the runs that are done of {runs}."
        ),
    };
    let sheet = Sheet::from_rows(results.conditions().into_iter().map(row));
    let sheet = if sheet.rows.len() < measures.len() { sheet.transposed("Measure") } else { sheet };
    Item::Table(Caption::new("outcomes", "Outcomes", text), sheet)
}

/// Sizes and verdicts of comparisons, each under a heading. `columns` names the heading, the
/// comparison, and its two sides.
pub fn effects(results: &Results, columns: [&str; 4], rows: &[(String, Comparison)]) -> Sheet {
    Sheet::from_rows(rows.iter().map(|(heading, one)| {
        let verdict = one.verdict.name().to_owned();
        vec![
            (columns[0], Entry::text(heading)),
            (columns[1], Entry::text(&one.name)),
            ("Runs", runs(one)),
            (columns[2], Entry::Number(one.means[0])),
            (columns[3], Entry::Number(one.means[1])),
            ("Difference", Entry::Estimate(one.shift.difference, one.shift.interval)),
            ("Change (%)", change(one)),
            ("Cliff's δ", Entry::Effect(one.cliffs_delta)),
            ("Hedges' g", Entry::Effect(one.hedges_g)),
            ("p", p(results, one.p)),
            ("p, Holm", p(results, one.p_holm)),
            ("p, equivalence, Holm", p(results, one.equivalence_holm)),
            (
                "Finding",
                if one.verdict.differs() { Entry::Strong(verdict) } else { Entry::Text(verdict) },
            ),
        ]
    }))
}

/// Every effect size and every test behind `effects`.
pub fn details(results: &Results, effects: &[Effects]) -> Vec<Item> {
    let of_measure = |effects: &Effects| -> Vec<(String, Comparison)> {
        effects.comparisons.iter().map(|one| (effects.measure.label(), one.clone())).collect()
    };
    let rows: Vec<(String, Comparison)> = effects.iter().flat_map(of_measure).collect();
    if rows.is_empty() {
        return Vec::new();
    }
    let label = results.comparison_label.as_str();
    let sizes = format!(
        "Treated runs less the baseline's, with {} intervals. p is from {}, and Holm's correction \
         is over the rows of one measure.{}",
        percent(results.confidence()),
        results.paper.deciding.name(),
        pooling(results)
    );
    let tests = "Statistics and uncorrected two-sided p-values. Shapiro-Wilk tests each side's normality, and \
        Levene their equal spread. Wilcoxon's test and the equivalence test pair the runs by seed.";
    let sheet = self::effects(results, ["Measure", label, "Baseline", "Treated"], &rows);
    vec![
        Item::Table(Caption::new("effects", "Effect sizes", sizes), sheet.folded()),
        Item::Table(
            Caption::new("tests", "All tests", tests),
            all_tests(results, label, &rows).folded(),
        ),
    ]
}

/// Explains the pooled rows of [`Effects`], if there are any.
fn pooling(results: &Results) -> &'static str {
    match results.groups.len() {
        1 => "",
        _ => {
            " “All” takes each seed's mean over the other rows, and uses Wilcoxon's signed-rank test."
        }
    }
}

fn all_tests(results: &Results, label: &str, rows: &[(String, Comparison)]) -> Sheet {
    Sheet::from_rows(rows.iter().map(|(measure, one)| {
        vec![
            ("Measure", Entry::text(measure)),
            (label, Entry::text(&one.name)),
            ("Shapiro-Wilk p, baseline", p(results, one.shapiro_wilk[0].p)),
            ("Shapiro-Wilk p, treated", p(results, one.shapiro_wilk[1].p)),
            ("Levene p", p(results, one.levene.p)),
            ("Mann-Whitney U", Entry::Number(one.mann_whitney.statistic)),
            ("Mann-Whitney p", p(results, one.mann_whitney.p)),
            ("Student t", Entry::Number(one.student_t.statistic)),
            ("Student p", p(results, one.student_t.p)),
            ("Welch p", p(results, one.welch_t.p)),
            ("Pairs", Entry::Count(one.pairs)),
            ("Wilcoxon W", Entry::Number(one.wilcoxon.statistic)),
            ("Wilcoxon p", p(results, one.wilcoxon.p)),
            ("Margin", Entry::Number(one.margin)),
            ("Equivalence p", p(results, one.equivalence.p)),
        ]
    }))
}

/// A row for each comparison and a column for each measure. `cell` also gets the treated arm.
fn grid(
    results: &Results,
    effects: &[Effects],
    cell: impl Fn(&Comparison, usize) -> Entry,
) -> Sheet {
    let names =
        effects.iter().take(1).flat_map(|effects| &effects.comparisons).map(|one| &one.name);
    Sheet::from_rows(names.enumerate().map(|(index, name)| {
        let arm = 1 + index % (results.arms.len() - 1);
        let cells = effects
            .iter()
            .map(|one| (one.measure.name.as_str(), cell(&one.comparisons[index], arm)));
        [(results.comparison_label.as_str(), Entry::text(name))].into_iter().chain(cells).collect()
    }))
}

/// A comparison in the papers' notation, such as `CC < B by 20%`.
fn relation(results: &Results, one: &Comparison, treated: &str, baseline: &str) -> Entry {
    let sign = if one.rises { ">" } else { "<" };
    match one.verdict {
        _ if one.runs.contains(&0) => Entry::text("no runs"),
        Verdict::Higher | Verdict::Lower => {
            // Ranks and means can point different ways, and a baseline of zero has no percentage.
            let size = if one.rises { one.shift.change } else { -one.shift.change };
            let size = if size >= 0.5 { format!(" by {size:.0}%") } else { String::new() };
            Entry::Strong(format!("{treated} {sign} {baseline}{size}"))
        }
        Verdict::Equivalent => Entry::Text(format!("{treated} ≈ {baseline}")),
        _ if one.p < results.analysis().alpha => {
            Entry::Text(format!("({treated} {sign} {baseline})"))
        }
        Verdict::Undecided => Entry::Text(format!("{treated} ? {baseline}")),
    }
}

/// The legend of [`relation`].
fn notation(results: &Results) -> String {
    format!(
        "< and >: different by {} at α = {}, after Holm's correction (in brackets: only before it). \
         ≈: equivalent within {}. ?: neither is shown.",
        results.paper.deciding.name(),
        results.analysis().alpha,
        margin(results)
    )
}

/// The [`relation`] of each later arm to the baseline, on each measure.
pub fn relations(results: &Results, caption: &Caption, effects: &[Effects]) -> Option<Item> {
    let arms = &results.arms;
    let sheet = grid(results, effects, |one, arm| {
        relation(results, one, &arms[arm].symbol, &arms[0].symbol)
    });
    let symbols = arms.iter().filter(|arm| arm.symbol != arm.level);
    let symbols: String = symbols.map(|arm| format!("{}: {}. ", arm.symbol, arm.name)).collect();
    let caption = caption.and(symbols + &notation(results) + pooling(results));
    (!effects.is_empty()).then_some(Item::Table(caption, sheet))
}

/// The deciding test's p for each comparison, on each measure.
pub fn p_values(results: &Results, caption: &Caption, effects: &[Effects]) -> Option<Item> {
    let text = format!(
        "These are from {}, two-sided and uncorrected; those below α are bold.{}",
        results.paper.deciding.name(),
        pooling(results)
    );
    let sheet = grid(results, effects, |one, _| p(results, one.p));
    (!effects.is_empty()).then(|| Item::Table(caption.and(text), sheet))
}

/// Those of `pairs` that the sweep has, compared as one family.
pub fn pairs(
    results: &Results,
    caption: &Caption,
    measure: &Measure,
    pairs: &[(String, Pair)],
) -> Option<Item> {
    let (mut headings, mut names, mut contrasts) = (Vec::new(), Vec::new(), Vec::new());
    for (heading, pair) in pairs {
        let Some(found) = results.find_pair(pair) else { continue };
        let [first, second] = [0, 1].map(|side| {
            let own = pair[side].iter().filter(|setting| !pair[1 - side].contains(setting));
            Vec::from_iter(own.map(|(_, value)| Level::new(value.clone()).name)).join(" ")
        });
        contrasts.push(Contrast::between(
            results,
            &format!("{first}, {second}"),
            measure,
            &[found],
        ));
        headings.push(heading.clone());
        names.push([first, second]);
    }
    let family = compare::family(contrasts, results.paper.deciding, results.analysis());
    let rows: Vec<(String, Comparison)> = headings.into_iter().zip(family).collect();
    let mut sheet = effects(results, ["Both have", "Pair", "First", "Second"], &rows);
    for ((row, (_, one)), [first, second]) in sheet.rows.iter_mut().zip(&rows).zip(names) {
        *row.last_mut()? = relation(results, one, &second, &first);
    }
    let text = format!("Differences are the second less the first. {}", notation(results));
    (!rows.is_empty()).then(|| Item::Table(caption.and(text), sheet))
}
