//! The table of whether the treatment's effect differs between the levels of each other factor.

use super::document::{Entry, Item, Sheet};
use super::labels::Measure;
use super::results::Results;
use super::tables;
use crate::paper::Caption;
use crate::stats::{self, Interaction};

pub fn table(results: &Results, measures: &[Measure]) -> Option<Item> {
    let design = &results.plan.design;
    let treatment = results.treatment.filter(|_| design.runs > 1)?;
    let others: Vec<usize> = (0..design.factors.len())
        .filter(|&factor| factor != treatment && design.factors[factor].levels.len() > 1)
        .collect();
    let mut rows = Vec::new();
    for measure in measures {
        let test = |&other: &usize| test(results, [treatment, other], &measure.column);
        let tests: Vec<(usize, Interaction)> = others.iter().map(test).collect();
        let holm = stats::holm(&Vec::from_iter(tests.iter().map(|(_, one)| one.corrected_p)));
        for ((&other, (seeds, one)), holm) in others.iter().zip(tests).zip(holm) {
            let finding = match holm < results.analysis().alpha {
                true => Entry::Strong("the effect differs".into()),
                false => Entry::text("not shown to differ"),
            };
            rows.push(vec![
                ("Measure", Entry::text(measure.label())),
                ("Between levels of", Entry::text(&design.factors[other].key)),
                ("Seeds", Entry::Count(seeds)),
                ("F", Entry::Number(one.f)),
                ("df", Entry::Number(one.freedom[0])),
                ("df, error", Entry::Number(one.freedom[1].max(0.0))),
                ("p", tables::p(results, one.p)),
                ("ε", Entry::Effect(one.epsilon)),
                ("p, with ε", tables::p(results, one.corrected_p)),
                ("p, with ε, Holm", tables::p(results, holm)),
                ("Finding", finding),
            ]);
        }
    }
    let text = format!(
        "The interaction of {} with each other factor, by an analysis of variance with the seed as the \
         repeated unit. It tests differences in the measure's own units, not in percent, on the seeds that \
         have every run. The finding follows the last p, which has Greenhouse and Geisser's correction ε \
         for unequal variances, and Holm's over the factors.",
        design.factors[treatment].key
    );
    let caption = Caption::new("interactions", "Whether the effect differs between levels", text);
    (!rows.is_empty()).then(|| Item::Table(caption, Sheet::from_rows(rows)))
}

/// The number of whole seeds, and the interaction of two factors, averaged over any others.
fn test(results: &Results, factors: [usize; 2], column: &str) -> (usize, Interaction) {
    let design = &results.plan.design;
    let [rows, columns] = factors.map(|factor| design.factors[factor].levels.len());
    let share = (rows * columns) as f64 / design.conditions() as f64;
    let mut seeds = vec![vec![vec![0.0; columns]; rows]; design.runs as usize];
    for condition in 0..design.conditions() {
        let levels = design.levels(condition);
        for (table, value) in seeds.iter_mut().zip(results.sample(condition, column)) {
            table[levels[factors[0]]][levels[factors[1]]] += share * value;
        }
    }
    seeds.retain(|table| table.iter().flatten().all(|value| value.is_finite()));
    (seeds.len(), stats::interaction(&seeds))
}
