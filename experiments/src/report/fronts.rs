//! The figure of Pareto fronts of task score and simplicity.

use super::document::Item;
use super::figures;
use super::results::{Results, Slice};
use crate::chart::{Axis, Figure, Key, Mark, Panel, Point, Style};
use crate::paper::Caption;
use crate::stats;

pub fn figures(results: &Results, caption: &Caption) -> Vec<Item> {
    if results.records.iter().all(|record| record.data.front.is_empty()) {
        return Vec::new();
    }
    let mut keys = figures::arm_keys(results, Key::Line, "Median front");
    keys.push(Key::Dots("Knees, or champions".into(), figures::shared_style(results)));
    keys.push(Key::Marker("Mean of the chosen".into(), figures::shared_style(results)));
    if results.records.iter().any(|record| record.data.candidates.len() > 1) {
        keys.push(Key::Trace("One run's front".into(), figures::shared_style(results)));
    }
    let caption = caption.and(
        "Thick lines are median fronts: at least half of the runs have a survivor on or beyond each point. \
         Thin lines are the fronts of the single runs whose knees are shown.",
    );
    let like = Figure { height: Some(230.0), keys, ..Figure::default() };
    let panels = results.groups.iter().map(|group| panel(results, group));
    figures::grid(&caption, panels.collect(), &like)
}

fn panel(results: &Results, group: &Slice) -> Panel {
    let mut layers: [Vec<Mark>; 3] = Default::default();
    for (arm, &condition) in group.conditions.iter().enumerate() {
        let (runs, style) = (results.done(condition), Style::nth(arm));
        let fronts: Vec<&[Point]> = runs.clone().map(|data| &data.front[..]).collect();
        let with_knees = runs.clone().filter(|data| data.candidates.len() > 1);
        layers[0].extend(with_knees.map(|data| Mark::Trace(staircase(&data.front), style)));
        let candidates = runs.clone().flat_map(|data| &data.candidates).copied();
        layers[1].push(Mark::Dots(candidates.collect(), style));
        layers[1].push(Mark::Line(staircase(&median_front(&fronts)), style));
        let (x, y): (Vec<f64>, Vec<f64>) =
            runs.filter_map(|data| data.candidates.first()).copied().unzip();
        layers[2].push(Mark::Markers(vec![(stats::mean(&x), stats::mean(&y))], style));
    }
    let (x, y) = (
        Axis::including("Simplicity (0 to 1)", &[1.0]),
        Axis::including(results.measure("score").label(), &[0.0]),
    );
    Panel { marks: layers.concat(), ..Panel::new(&group.title, x, y) }
}

/// The edge of the area that a front dominates. Its points are in order of rising simplicity.
fn staircase(front: &[Point]) -> Vec<Point> {
    let mut steps: Vec<Point> =
        front.windows(2).flat_map(|pair| [pair[0], (pair[0].0, pair[1].1)]).collect();
    steps.extend(front.last());
    steps.dedup();
    steps
}

/// The 50% attainment surface (Fonseca and Fleming, 1996): at each simplicity, the score that half
/// of the fronts reach with at least that simplicity.
fn median_front(fronts: &[&[Point]]) -> Vec<Point> {
    let mut places: Vec<f64> =
        fronts.iter().flat_map(|front| front.iter().map(|point| point.0)).collect();
    places.sort_by(f64::total_cmp);
    let attained = |&place: &f64| {
        let reach = |front: &&[Point]| {
            front.get(front.partition_point(|point| point.0 < place)).map(|point| point.1)
        };
        let mut scores: Vec<f64> = fronts.iter().filter_map(reach).collect();
        scores.sort_by(|a, b| b.total_cmp(a));
        Some((place, *scores.get(fronts.len().div_ceil(2) - 1)?))
    };
    let surface: Vec<Point> = places.iter().filter_map(attained).collect();
    surface.chunk_by(|a, b| a.1 == b.1).filter_map(|level| level.last().copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_median_front_is_what_half_of_the_fronts_reach() {
        let fronts: [&[Point]; 3] =
            [&[(0.2, 90.0), (0.9, 10.0)], &[(0.5, 60.0)], &[(0.4, 70.0), (0.7, 30.0)]];
        assert_eq!(median_front(&fronts), [(0.2, 70.0), (0.4, 60.0), (0.5, 30.0), (0.7, 10.0)]);
    }
}
