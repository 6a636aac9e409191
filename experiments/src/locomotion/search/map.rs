//! The map of MAP-Elites (Mouret and Clune 2015): the best robot for each cell of a grid over
//! complexity and end position.

use crate::Table;
use crate::locomotion::measures::end_position;
use crate::locomotion::settings::MapSettings;
use crate::study::Outcome;
use hecs::Entity;
use morphevo_engine::evolution::{Id, Population};
use std::collections::BTreeMap;

/// The bins of complexity, x and y, each from 0.
type Cell = [u32; 3];

fn cell(outcome: &Outcome, map: &MapSettings) -> Cell {
    let bin = |share: f64, bins: u32| ((share * f64::from(bins)) as u32).min(bins - 1);
    let [x, y] =
        end_position(outcome).map(|it| bin((it / map.reach + 1.0) / 2.0, map.position_bins));
    [bin(outcome.complexity, map.complexity_bins), x, y]
}

/// The best scorer in each cell that has any. A newcomer must beat an elite, not equal it.
pub(super) fn elites(population: &Population, map: &MapSettings) -> BTreeMap<Cell, Entity> {
    let mut elites = BTreeMap::new();
    for &entity in population.members() {
        let outcome = population.get::<Outcome>(entity);
        let elite = elites.entry(cell(&outcome, map)).or_insert(entity);
        if outcome.score > population.get::<Outcome>(*elite).score {
            *elite = entity;
        }
    }
    elites
}

/// `map.csv`.
pub(in crate::locomotion) fn table(population: &Population, map: &MapSettings) -> Table {
    let mut table = Table::new([
        "complexity_bin",
        "x_bin",
        "y_bin",
        "complexity",
        "end_x",
        "end_y",
        "score",
        "id",
    ]);
    for (cell, entity) in elites(population, map) {
        let (outcome, id) = (population.get::<Outcome>(entity), population.get::<Id>(entity).0);
        let [x, y] = end_position(&outcome);
        let values = [outcome.complexity, x, y, outcome.score, id as f64];
        table.push(cell.map(f64::from).into_iter().chain(values));
    }
    table
}
