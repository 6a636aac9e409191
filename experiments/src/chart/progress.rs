//! The figures of one run's progress.

use super::style::WIDTH;
use super::{Axis, Figure, Key, Mark, Panel, Style};

/// A line: its column in `generations.csv`, its name in the legend, and its place in the palette.
type Line = (&'static str, &'static str, usize);

const SCORES: [Line; 2] = [("best_score", "Best scorer", 0), ("mean_score", "Survivors' mean", 1)];
const COMPLEXITIES: [Line; 3] = [
    ("best_complexity", "Best scorer", 0),
    ("mean_complexity", "Mean", 1),
    ("max_complexity", "Greatest", 2),
];

/// Two SVG elements, with a run's score and its complexity by generation. `series` gives a column
/// of `generations.csv`. Each is 360 pixels wide, so that a phone shows it at about its own size.
pub fn progress(series: impl Fn(&str) -> Option<Vec<f64>>, score_label: &str) -> String {
    let figure = |label: &str, lines: &[Line]| {
        let mut panel = Panel::new("", Axis::counts("Generation"), Axis::including(label, &[0.0]));
        // The first line is drawn last, on top.
        for &(column, _, style) in lines.iter().rev() {
            let points = (1..).map(f64::from).zip(series(column).unwrap_or_default());
            panel.marks.push(Mark::Line(points.collect(), Style::nth(style)));
        }
        let key = |&(_, name, style): &Line| Key::Line(name.into(), Style::nth(style));
        let keys = lines.iter().map(key).collect();
        Figure { panels: vec![panel], height: Some(200.0), keys, ..Figure::default() }
            .to_svg_of_width(WIDTH / 2.0)
    };
    figure(score_label, &SCORES) + &figure("Complexity", &COMPLEXITIES)
}
