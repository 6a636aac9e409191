//! The arrow of complexity: whether the greatest complexity in a population tends to rise.
//!
//! Generations of one run are not independent, so no test is made on them. Each run gives the two
//! ends of its least-squares line, and the ends are compared over the runs.

use super::compare::{self, Contrast};
use super::document::Item;
use super::record::trend_columns;
use super::results::Results;
use super::tables;
use crate::paper::{Caption, Deciding, Window};

/// The ends of the lines, for each seed averaged over `conditions`.
pub fn contrast(results: &Results, window: Window, name: &str, conditions: &[usize]) -> Contrast {
    let [baseline, treated] = trend_columns(window).map(|end| results.pooled(conditions, end));
    Contrast { name: name.to_owned(), baseline, treated, scale: None }
}

pub fn table(results: &Results) -> Option<Item> {
    let mut rows = Vec::new();
    for window in Window::ALL {
        for arm in 0..results.arms.len() {
            let conditions = results.conditions().into_iter().skip(arm).step_by(results.arms.len());
            let contrasts = conditions.map(|(name, one)| contrast(results, window, &name, &[one]));
            let family =
                compare::family(contrasts.collect(), Deciding::Wilcoxon, results.analysis());
            rows.extend(family.into_iter().map(|one| (window.name().to_owned(), one)));
        }
    }
    let text = "A straight line is fitted to each run's greatest complexity by generation. Its end is compared \
        with its start by Wilcoxon's signed-rank test over the runs, with Holm's correction within each \
        stretch and treatment.";
    let sheet = tables::effects(results, ["Stretch", "Condition", "Start", "End"], &rows);
    let sheet = if rows.len() > 16 { sheet.folded() } else { sheet };
    let caption = Caption::new("arrow-of-complexity", "The trend of the greatest complexity", text);
    (results.plan.design.runs > 1).then_some(Item::Table(caption, sheet))
}
