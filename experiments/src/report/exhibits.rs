//! Draws what a study's paper asks for.

use super::compare::Effects;
use super::document::{Item, Section};
use super::labels::Measure;
use super::results::Results;
use super::{figures, fronts, interactions, positions, tables, trend};
use crate::paper::{self, Exhibit};

pub fn sections(results: &Results, sections: &[paper::Section]) -> Vec<Section> {
    let section = |paper::Section(title, exhibits): &paper::Section| Section {
        title,
        items: exhibits.iter().flat_map(|exhibit| items(results, exhibit)).collect(),
    };
    sections.iter().map(section).collect()
}

fn items(results: &Results, exhibit: &Exhibit) -> Vec<Item> {
    let on = |columns: &[&str]| Effects::on(results, &results.present(columns));
    match exhibit {
        Exhibit::Outcomes(caption, columns) => {
            Vec::from_iter(figures::outcomes(results, caption, &results.present(columns)))
        }
        Exhibit::Curves(curves) => figures::curves(results, curves),
        Exhibit::Overlay(caption, column, alike) => {
            figures::overlay(results, caption, column, *alike)
        }
        Exhibit::Relations(caption, columns) => {
            Vec::from_iter(tables::relations(results, caption, &on(columns)))
        }
        Exhibit::PValues(caption, columns) => {
            Vec::from_iter(tables::p_values(results, caption, &on(columns)))
        }
        Exhibit::Effects(main, more) => {
            let (main, more) = (results.present(main), results.present(more));
            let mut items = effects(results, &main, &more);
            items.push(tables::summary(results, &[main, more].concat()));
            items
        }
        Exhibit::Pairs(caption, column, pairs) => {
            Vec::from_iter(tables::pairs(results, caption, &results.measure(column), pairs))
        }
        Exhibit::Trend => Vec::from_iter(trend::table(results)),
        Exhibit::Positions(caption, labels) => positions::scatter(results, caption, *labels),
        Exhibit::Fronts(caption) => fronts::figures(results, caption),
    }
}

/// The plot of the effects on `main` and their interactions, and every size and test on `more` too.
pub fn effects(results: &Results, main: &[Measure], more: &[Measure]) -> Vec<Item> {
    let mut effects = Effects::on(results, main);
    let mut items = Vec::from_iter(figures::effects(results, &effects));
    items.extend(interactions::table(results, main));
    effects.extend(Effects::on(results, more));
    items.extend(tables::details(results, &effects));
    items
}
