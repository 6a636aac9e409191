//! Where the last survivors are: their positions under any search, and the map of MAP-Elites.

use super::document::Item;
use super::figures;
use super::results::{Results, Slice};
use crate::chart::{Axis, ColourScale, Figure, Key, Mark, Panel, Point, Style};
use crate::paper::Caption;
use crate::settings::Value;
use std::collections::BTreeMap;

/// More dots for one condition would only blot each other out.
const DOT_LIMIT: usize = 150;
const X: &str = "End position, x (m)";
const Y: &str = "End position, y (m)";

pub fn maps(results: &Results) -> Vec<Item> {
    let mut items = Vec::new();
    let mut mapped = results.conditions();
    mapped.retain(|&(_, condition)| {
        results.records_of(condition).iter().any(|one| !one.elites.is_empty())
    });
    for (index, (name, condition)) in mapped.iter().enumerate() {
        let text = format!(
            "{name}: the best score that any run has in each cell of end position, with a panel for each bin of \
             complexity that was reached. The outer cells take all that end beyond them."
        );
        let caption =
            Caption::new("map-elites", "The map of MAP-Elites", text).part(index, mapped.len());
        items.extend(map(results, *condition).map(|figure| Item::Figure(caption, figure)));
    }
    items
}

pub fn scatter(results: &Results, caption: &Caption, labels: [&str; 2]) -> Vec<Item> {
    if results.records.iter().all(|record| record.data.positions.is_empty()) {
        return Vec::new();
    }
    let all = results.records.iter().flat_map(|record| &record.data.positions);
    let reach = all.fold(0.0, |reach: f64, (x, y)| reach.max(x.abs()).max(y.abs()));
    let panel = |group: &Slice| {
        let [x, y] = labels.map(|label| Axis::including(label, &[-reach, reach]));
        let mut panel = Panel::new(&group.title, x, y);
        let mut champions = Vec::new();
        for (arm, &condition) in group.conditions.iter().enumerate() {
            let runs = results.done(condition).map(|data| &data.positions);
            let survivors: Vec<Point> = runs.clone().flatten().copied().collect();
            let shown =
                survivors.iter().copied().step_by(survivors.len().div_ceil(DOT_LIMIT).max(1));
            panel.marks.push(Mark::Dots(shown.collect(), Style::nth(arm)));
            champions.push(Mark::Markers(
                runs.filter_map(|ends| ends.first().copied()).collect(),
                Style::nth(arm),
            ));
        }
        panel.marks.extend(champions);
        panel
    };
    let mut keys = figures::arm_keys(results, Key::Marker, "Champion");
    keys.push(Key::Dots("Other survivors".into(), figures::shared_style(results)));
    let text = format!(
        "Large markers are each run's champion; small ones are an even sample of up to {DOT_LIMIT} survivors \
         of each condition."
    );
    let caption = caption.and(text);
    figures::grid(
        &caption,
        results.groups.iter().map(panel).collect(),
        &Figure { keys, ..Figure::default() },
    )
}

fn map(results: &Results, condition: usize) -> Option<Figure> {
    let number = |key| f64::read(results.setting(condition, key)?, "".as_ref()).ok();
    let (reach, complexity_bins) = (number("map.reach")?, number("map.complexity_bins")?);
    let side = 2.0 * reach / number("map.position_bins")?;
    let mut layers: BTreeMap<u32, BTreeMap<[u32; 2], f64>> = BTreeMap::new();
    for elite in results.records_of(condition).iter().flat_map(|record| &record.elites) {
        let layer = layers.entry(elite.complexity_bin).or_default();
        let best = layer.entry([elite.x_bin, elite.y_bin]).or_insert(elite.score);
        *best = best.max(elite.score);
    }
    let panel = |(layer, cells): (u32, BTreeMap<[u32; 2], f64>)| {
        let [low, high] = [0.0, 1.0].map(|end| (f64::from(layer) + end) / complexity_bins);
        let [x, y] = [X, Y].map(|label| Axis::including(label, &[-reach, reach]));
        let tile = |(cell, score): ([u32; 2], f64)| {
            let [x, y] = cell.map(|bin| f64::from(bin) * side - reach);
            Mark::Tile([(x, y), (x + side, y + side)], score)
        };
        let title = format!("Complexity {low:.2} to {high:.2}");
        Panel { marks: cells.into_iter().map(tile).collect(), ..Panel::new(title, x, y) }
    };
    Some(Figure {
        columns: if layers.len() > 6 { 4 } else { 3 },
        panels: layers.into_iter().map(panel).collect(),
        shares_axes: true,
        colours: Some(ColourScale(results.score_label().to_owned())),
        ..Figure::default()
    })
}
