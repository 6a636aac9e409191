//! The report of a sweep that follows no paper, from what all studies have.

use super::compare::Effects;
use super::document::Section;
use super::record::{CURVES, trend_columns};
use super::results::Results;
use super::{exhibits, figures, tables, trend};
use crate::paper::{Caption, Window};

const MAIN: [&str; 6] = [
    "fresh_score",
    "best_score",
    "mean_score",
    "best_complexity",
    "mean_complexity",
    "max_complexity",
];
/// Columns of `runs.csv` that tell how a run went or was checked, and are no outcomes to compare.
const ACCOUNTS: [&str; 6] = [
    "evaluated",
    "diverged",
    "fresh_score_deviation",
    "fresh_diverged",
    "audit_flags",
    "model_version",
];

pub fn sections(results: &Results) -> Vec<Section> {
    let plain = |name, title| Caption::new(name, title, "");
    let (main, more) = (results.present(&MAIN), results.present(&other_columns(results)));
    let shown = [
        (plain("score", "Scores"), ["best_score", "mean_score"]),
        (plain("complexity", "Complexity"), ["best_complexity", "mean_complexity"]),
    ];
    let figure = |(caption, columns): &(Caption, [&str; 2])| {
        figures::outcomes(results, caption, &results.present(columns))
    };
    let mut outcomes: Vec<_> = shown.iter().filter_map(figure).collect();
    outcomes.push(tables::summary(results, &[&main[..], &more].concat()));

    let caption = plain("comparisons", "Comparisons");
    let mut comparisons =
        Vec::from_iter(tables::relations(results, &caption, &Effects::on(results, &main)));
    comparisons.extend(exhibits::effects(results, &main, &more));

    let captions = [
        plain("best-score", "The best score by generation"),
        plain("mean-score", "The mean score by generation"),
        plain("best-complexity", "The champion's complexity by generation"),
        plain("mean-complexity", "The mean complexity by generation"),
        plain("max-complexity", "The greatest complexity by generation"),
    ];
    let mut progress = figures::curves(results, &Vec::from_iter(captions.into_iter().zip(CURVES)));
    progress.extend(trend::table(results));
    vec![
        Section { title: "Outcomes", items: outcomes },
        Section { title: "Comparisons", items: comparisons },
        Section { title: "Progress", items: progress },
    ]
}

/// The champion's measures, and whatever the search and the study have added.
fn other_columns<'a>(results: &'a Results) -> Vec<&'a str> {
    let trends = Window::ALL.map(trend_columns);
    let mut columns = results.columns();
    columns.retain(|column| {
        let is_mean = column.strip_prefix("mean_").is_some_and(|name| results.labels.knows(name));
        let is_unrelated = results.paper.unrelated.iter().any(|name| column.ends_with(name));
        let is_listed =
            [&MAIN, &ACCOUNTS, trends.as_flattened()].iter().any(|list| list.contains(column));
        !(is_mean || is_unrelated || is_listed)
    });
    columns
}
