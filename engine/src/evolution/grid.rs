//! A grid over individuals' [`GridPoint`]s, and the system that finds each one's [`Cell`].

use super::{Cell, Fitness, GridPoint, Id, Population};
use std::collections::BTreeMap;

/// One axis of a grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Axis {
    /// The number of bins, 1 or more.
    pub bins: u32,
    /// What they span; the outer bins also take all that lies beyond. With `None`, they span all
    /// values met so far, and so widen as the run goes on.
    pub range: Option<[f64; 2]>,
}

/// Gives everyone a [`Cell`]. `extents` holds the least and greatest value met along each axis.
pub fn place(population: &mut Population, axes: &[Axis], extents: &mut Vec<[f64; 2]>) {
    extents.resize(axes.len(), [f64::INFINITY, f64::NEG_INFINITY]);
    population.query::<&GridPoint, _>(|point| {
        for ([low, high], &value) in extents.iter_mut().zip(&point.0) {
            (*low, *high) = (low.min(value), high.max(value));
        }
    });
    let bin = |((axis, extent), value): ((&Axis, &[f64; 2]), &f64)| {
        let [low, high] = axis.range.unwrap_or(*extent);
        // The cast takes what is below the range, and the NaN of a range of one value, to 0.
        (((value - low) / (high - low) * f64::from(axis.bins)) as u32).min(axis.bins - 1)
    };
    population.derive::<&GridPoint, _>(|point| {
        Cell(axes.iter().zip(&*extents).zip(&point.0).map(bin).collect())
    });
}

/// The fittest in each cell that has any. A newcomer must beat an elite, not equal it.
pub fn elites(population: &Population) -> BTreeMap<Cell, Id> {
    let mut elites: BTreeMap<Cell, (Id, f64)> = BTreeMap::new();
    population.query::<(&Id, &Cell, &Fitness), _>(|(&id, cell, &Fitness(fitness))| {
        let elite = elites.entry(cell.clone()).or_insert((id, fitness));
        if fitness > elite.1 {
            *elite = (id, fitness);
        }
    });
    elites.into_iter().map(|(cell, (id, _))| (cell, id)).collect()
}

#[cfg(test)]
mod tests {
    use super::super::Lineage;
    use super::*;

    #[test]
    fn a_fixed_axis_clamps_and_an_open_one_spans_all_that_it_has_met() {
        let axes = [Axis { bins: 4, range: Some([0.0, 1.0]) }, Axis { bins: 4, range: None }];
        let (mut population, mut extents) = (Population::default(), Vec::new());
        let mut add = |id: u64, point: [f64; 2]| {
            let lineage = Lineage { born: 1, parents: Vec::new() };
            population.spawn(Id(id), lineage, (GridPoint(point.into()),));
            place(&mut population, &axes, &mut extents);
            population.query::<&Cell, _>(|cell| cell.0.clone())
        };
        assert_eq!(add(1, [-5.0, 10.0]), [[0, 0]]);
        assert_eq!(add(2, [0.5, 20.0]), [[0, 0], [2, 3]]);
        assert_eq!(add(3, [7.0, 50.0]), [[0, 0], [2, 1], [3, 3]]);
    }
}
