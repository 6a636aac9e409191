//! The maps of MAP-Elites, over any descriptors.

use super::document::Item;
use super::record::Elite;
use super::results::Results;
use crate::chart::{Axis, ColourScale, Figure, Mark, Panel, Style};
use crate::paper::Caption;
use crate::study::MapAxis;
use std::collections::BTreeMap;

/// The most panels, and the most cells along a side of one. A finer grid is drawn coarser.
const PANEL_LIMIT: u32 = 12;
const CELL_LIMIT: u32 = 60;

/// A figure for each condition that has a map.
pub fn figures(results: &Results) -> Vec<Item> {
    let mut figures = Vec::new();
    for (name, condition) in results.conditions() {
        let records = results.records_of(condition);
        let elites: Vec<&Elite> = records.iter().flat_map(|record| &record.elites).collect();
        let (figure, text) = match &results.maps[condition][..] {
            _ if elites.is_empty() => continue,
            [axis] => (along(results, axis, &elites), "the score of every run's elites."),
            axes => (
                tiled(results, axes, &elites),
                "the best score that any run has in each cell. The outer cells take all that lie beyond \
                 them. Of three or more descriptors the first gives the panels, and only three are shown.",
            ),
        };
        figures.push((
            Caption::new("map-elites", "The map of MAP-Elites", format!("{name}: {text}")),
            figure,
        ));
    }
    let count = figures.len();
    let item = |(index, (caption, figure)): (usize, (Caption, _))| {
        Item::Figure(caption.part(index, count), figure)
    };
    figures.into_iter().enumerate().map(item).collect()
}

fn along(results: &Results, axis: &MapAxis, elites: &[&Elite]) -> Figure {
    let [x, y] =
        [&axis.formula, "score"].map(|name| Axis::numbers(results.labels.formula(name).label()));
    let dots = elites.iter().map(|elite| (elite.place[0], elite.score)).collect();
    let panel = Panel { marks: vec![Mark::Markers(dots, Style::nth(0))], ..Panel::new("", x, y) };
    Figure { panels: vec![panel], columns: 1, height: Some(240.0), ..Figure::default() }
}

/// One axis as it is drawn. Runs that found their own ranges share one that spans them all.
struct Bins {
    index: usize,
    count: u32,
    range: [f64; 2],
}

impl Bins {
    fn new(axes: &[MapAxis], index: usize, elites: &[&Elite], limit: u32) -> Self {
        let values = elites.iter().map(|elite| elite.place[index]);
        let span = [values.clone().fold(f64::NAN, f64::min), values.fold(f64::NAN, f64::max)];
        let [low, high] = axes[index].axis.range.unwrap_or(span);
        let range = if low < high { [low, high] } else { [low, low + 1.0] };
        Self { index, count: axes[index].axis.bins.min(limit), range }
    }

    fn of(&self, elite: &Elite) -> u32 {
        let share = (elite.place[self.index] - self.range[0]) / (self.range[1] - self.range[0]);
        ((share * f64::from(self.count)) as u32).min(self.count - 1)
    }

    fn edge(&self, bin: u32) -> f64 {
        self.range[0] + (self.range[1] - self.range[0]) * f64::from(bin) / f64::from(self.count)
    }
}

fn tiled(results: &Results, axes: &[MapAxis], elites: &[&Elite]) -> Figure {
    let layer = (axes.len() > 2).then(|| Bins::new(axes, 0, elites, PANEL_LIMIT));
    let first = usize::from(layer.is_some());
    let [x, y] = [first, first + 1].map(|index| Bins::new(axes, index, elites, CELL_LIMIT));
    let mut layers: BTreeMap<u32, BTreeMap<[u32; 2], f64>> = BTreeMap::new();
    for elite in elites {
        let cells = layers.entry(layer.as_ref().map_or(0, |layer| layer.of(elite))).or_default();
        let best = cells.entry([x.of(elite), y.of(elite)]).or_insert(elite.score);
        *best = best.max(elite.score);
    }
    let measure = |bins: &Bins| results.labels.formula(&axes[bins.index].formula);
    let panel = |(bin, cells): (u32, BTreeMap<[u32; 2], f64>)| {
        let title = layer.as_ref().map(|layer| {
            format!("{} {:.2} to {:.2}", measure(layer).name, layer.edge(bin), layer.edge(bin + 1))
        });
        let tile = |([column, row], score): ([u32; 2], f64)| {
            Mark::Tile([0, 1].map(|end| (x.edge(column + end), y.edge(row + end))), score)
        };
        let [across, up] = [&x, &y].map(|bins| Axis::including(measure(bins).label(), &bins.range));
        let marks = cells.into_iter().map(tile).collect();
        Panel { marks, ..Panel::new(title.unwrap_or_default(), across, up) }
    };
    Figure {
        columns: if layers.len() > 6 { 4 } else { 3 },
        panels: layers.into_iter().map(panel).collect(),
        shares_axes: true,
        colours: Some(ColourScale(results.measure("score").label())),
        ..Figure::default()
    }
}
