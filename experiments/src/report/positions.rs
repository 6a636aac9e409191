//! The figure of where the last survivors are.

use super::document::Item;
use super::figures;
use super::results::{Results, Slice};
use crate::chart::{Axis, Figure, Key, Mark, Panel, Point, Style};
use crate::paper::Caption;

/// More dots for one condition would only blot each other out.
const DOT_LIMIT: usize = 150;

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
