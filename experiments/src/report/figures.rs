//! The figures that every study's report has.

use super::compare::{Comparison, Effects};
use super::document::{Item, percent};
use super::labels::Measure;
use super::results::{Results, Slice};
use crate::chart::{Axis, Figure, Key, Mark, Panel, Point, Style};
use crate::paper::Caption;
use crate::stats::{self, finite};

/// A grid with more panels is split into several figures.
const PANEL_LIMIT: usize = 18;
/// With more arms, intervals around their lines would hide each other.
const BAND_LIMIT: usize = 4;
/// The most characters that fit along the side of a panel.
const AXIS_LABEL_LIMIT: usize = 34;
/// Longer curves are thinned to about this many points, which is finer than print.
const POINT_LIMIT: usize = 250;
/// The interval of a change is drawn this many points to each side at most. Where a baseline is
/// barely above zero it is vast, and would flatten all the others.
const REACH_LIMIT: f64 = 200.0;

/// A key for each arm; a lone arm's is `otherwise`.
pub fn arm_keys(results: &Results, key: fn(String, Style) -> Key, otherwise: &str) -> Vec<Key> {
    let name = |name: &str| if name.is_empty() { otherwise.to_owned() } else { name.to_owned() };
    results
        .arms
        .iter()
        .enumerate()
        .map(|(index, arm)| key(name(&arm.name), Style::nth(index)))
        .collect()
}

/// The black of a key that applies to every arm.
pub fn shared_style(results: &Results) -> Style {
    if results.arms.len() == 1 { Style::nth(0) } else { Style::PLAIN }
}

/// An empty panel of a measure. A label that would not fit along its axis stands above it.
fn panel_of(measure: &Measure, x: Axis) -> Panel {
    let (title, label) = match measure.label().chars().count() > AXIS_LABEL_LIMIT {
        true => (measure.name.clone(), measure.unit.clone()),
        false => (String::new(), measure.label()),
    };
    Panel::new(title, x, Axis::including(label, &[0.0]))
}

/// Every run's value and each condition's mean, in one panel for each measure.
pub fn outcomes(results: &Results, caption: &Caption, measures: &[Measure]) -> Option<Item> {
    if results.records.len() < 2 || measures.is_empty() {
        return None;
    }
    let is_by_arm = results.groups.len() == 1;
    let (label, names): (&str, Vec<String>) = match is_by_arm {
        true => (&results.arm_label, results.arms.iter().map(|arm| arm.level.clone()).collect()),
        false => {
            (&results.group_label, results.groups.iter().map(|group| group.name.clone()).collect())
        }
    };
    let axis = Axis::categories(label, &names);
    let (conditions, needed) =
        (results.plan.design.conditions(), (axis.widest_name() + 6.0) * names.len() as f64);
    let columns = if conditions <= 8 && needed <= 280.0 { 2 } else { 1 };
    let is_upright = needed <= 640.0 && conditions <= 48;

    let panel = |measure: &Measure| {
        let mut panel = panel_of(measure, axis.clone());
        for (place, group) in (0..).map(f64::from).zip(&results.groups) {
            for (arm, &condition) in group.conditions.iter().enumerate() {
                let width = if is_by_arm { 0.5 } else { 0.84 / results.arms.len() as f64 };
                let place =
                    if is_by_arm { arm as f64 } else { place - 0.42 + (arm as f64 + 0.5) * width };
                let sample = finite(results.sample(condition, &measure.column));
                panel.marks.extend(estimate(results, &sample, place, width, Style::nth(arm)));
            }
        }
        if is_upright { panel } else { panel.transposed() }
    };
    let confidence = percent(results.confidence());
    let mut keys = arm_keys(results, Key::Marker, "Mean");
    if results.plan.design.runs > 1 {
        keys.push(Key::Interval(format!("{confidence} interval"), shared_style(results)));
        keys.push(Key::Dots("Single runs".into(), shared_style(results)));
    }
    let figure = Figure {
        panels: measures.iter().map(panel).collect(),
        columns,
        height: Some(if is_upright { 210.0 } else { 20.0 + 14.0 * conditions as f64 }.max(120.0)),
        keys,
        ..Figure::default()
    };
    let text =
        format!("Markers are means of the runs' final values, with {confidence} t intervals.");
    Some(Item::Figure(caption.and(text), figure))
}

/// The runs on one side of `place`, and their mean and its interval on the other.
fn estimate(results: &Results, sample: &[f64], place: f64, width: f64, style: Style) -> Vec<Mark> {
    let interval = stats::mean_interval(sample, results.confidence());
    let scatter = |index: usize| place - width * (0.08 + 0.26 * (index as f64 * 0.618).fract());
    let dots = sample.iter().enumerate().map(|(index, &value)| (scatter(index), value));
    let place = if sample.len() > 1 { place + 0.2 * width } else { place };
    vec![
        Mark::Dots(dots.filter(|_| sample.len() > 1).collect(), style),
        Mark::Interval(interval.map(|end| (place, end)), style),
        Mark::Markers(vec![(place, stats::mean(sample))], style),
    ]
}

/// The mean of a column over a condition's runs, by generation, and a band of its t interval.
fn curve(results: &Results, condition: usize, column: &str, style: Style) -> [Mark; 2] {
    let runs: Vec<&[f64]> = results.done(condition).map(|data| data.curve(column)).collect();
    let length = runs.iter().map(|run| run.len()).min().unwrap_or(0);
    let stride = length.div_ceil(POINT_LIMIT).max(1);
    let (mut line, mut lower, mut upper): (Vec<Point>, Vec<Point>, Vec<Point>) = Default::default();
    for index in (0..length).filter(|index| index % stride == 0 || index + 1 == length) {
        let (generation, sample) = (index as f64 + 1.0, finite(runs.iter().map(|run| run[index])));
        let [low, high] = stats::mean_interval(&sample, results.confidence());
        line.push((generation, stats::mean(&sample)));
        if low.is_finite() {
            lower.push((generation, low));
            upper.push((generation, high));
        }
    }
    lower.extend(upper.into_iter().rev());
    [Mark::Band(lower, style), Mark::Line(line, style)]
}

/// For each column a figure with a panel for each group. With one group, they all share a figure.
pub fn curves(results: &Results, figures: &[(Caption, &str)]) -> Vec<Item> {
    let figures = Vec::from_iter(figures.iter().filter(|(_, one)| has_curve(results, one)));
    let ([group], [_, ..]) = (&results.groups[..], &figures[..]) else {
        return figures.iter().flat_map(|(caption, one)| by_group(results, caption, one)).collect();
    };
    let (keys, text) = curve_legend(results);
    let panels = figures.iter().map(|(_, column)| curve_panel(results, group, column)).collect();
    let figure = Figure { panels, columns: 2, height: Some(180.0), keys, ..Figure::default() };
    vec![Item::Figure(Caption::new("progress", "Progress by generation", text), figure)]
}

fn by_group(results: &Results, caption: &Caption, column: &str) -> Vec<Item> {
    let (keys, text) = curve_legend(results);
    let panels = results.groups.iter().map(|group| curve_panel(results, group, column));
    let height = if results.groups.len() > 6 { 120.0 } else { 190.0 };
    let like = Figure { height: Some(height), keys, ..Figure::default() };
    grid(&caption.and(text), panels.collect(), &like)
}

/// A panel for each arm, with a line for each group. In the order of the paper's levels, `alike`
/// lines share a colour.
pub fn overlay(results: &Results, caption: &Caption, column: &str, alike: usize) -> Vec<Item> {
    let style = |group: &Slice| {
        let place = results.paper.levels.iter().position(|level| level.name == group.title)?;
        Some(Style { colour: place.checked_div(alike)?, pattern: place % alike })
    };
    let styles: Vec<Style> = match results.groups.iter().map(style).collect() {
        _ if !has_curve(results, column) => return Vec::new(),
        None => return by_group(results, caption, column),
        Some(styles) => styles,
    };
    let groups = || results.groups.iter().zip(styles.iter().copied());
    let panel = |arm: usize| {
        let line = |(group, style): (&Slice, Style)| {
            let [_, line] = curve(results, group.conditions[arm], column, style);
            line
        };
        let (x, y) = (Axis::counts("Generation"), Axis::numbers(results.measure(column).label()));
        Panel { marks: groups().map(line).collect(), ..Panel::new(&results.arms[arm].name, x, y) }
    };
    let keys = groups().map(|(group, style)| Key::Line(group.title.clone(), style)).collect();
    let like = Figure { height: Some(260.0), keys, ..Figure::default() };
    let caption = caption.and("Lines are means over the runs.");
    grid(&caption, (0..results.arms.len()).map(panel).collect(), &like)
}

fn has_curve(results: &Results, column: &str) -> bool {
    results.records.iter().any(|record| !record.data.curve(column).is_empty())
}

/// With two runs, an interval would dwarf its line.
fn has_bands(results: &Results) -> bool {
    results.arms.len() <= BAND_LIMIT && results.plan.design.runs > 2
}

fn curve_panel(results: &Results, group: &Slice, column: &str) -> Panel {
    let arms = group.conditions.iter().enumerate();
    let (bands, lines): (Vec<Mark>, Vec<Mark>) =
        arms.map(|(arm, &one)| curve(results, one, column, Style::nth(arm)).into()).unzip();
    let marks = bands.into_iter().filter(|_| has_bands(results)).chain(lines).collect();
    let (measure, x) = (results.measure(column), Axis::counts("Generation"));
    let panel = match group.title.is_empty() {
        true => panel_of(&measure, x),
        false => Panel::new(&group.title, x, Axis::including(measure.label(), &[0.0])),
    };
    Panel { marks, ..panel }
}

/// The keys of a figure of curves, and its caption's text.
fn curve_legend(results: &Results) -> (Vec<Key>, String) {
    if results.plan.design.runs == 1 {
        return (arm_keys(results, Key::Line, "The run"), "Each line is one run.".to_owned());
    }
    let mut keys = arm_keys(results, Key::Line, "Mean of the runs");
    let mut text = "Lines are means over the runs.".to_owned();
    if has_bands(results) {
        let confidence = percent(results.confidence());
        keys.push(Key::Band(format!("{confidence} interval"), shared_style(results)));
        text += &format!(" Bands are {confidence} t intervals.");
    }
    (keys, text)
}

/// Figures `like` this one, which hold `panels` on shared axes.
pub fn grid(caption: &Caption, panels: Vec<Panel>, like: &Figure) -> Vec<Item> {
    let columns = if matches!(panels.len(), 1 | 2 | 4) { 2 } else { 3 };
    let figure = |(index, part): (usize, &[Panel])| {
        let figure = Figure { panels: part.to_vec(), columns, shares_axes: true, ..like.clone() };
        Item::Figure(caption.part(index, panels.len().div_ceil(PANEL_LIMIT)), figure)
    };
    panels.chunks(PANEL_LIMIT).enumerate().map(figure).collect()
}

/// A forest plot of the treatment's relative effect on each measure.
pub fn effects(results: &Results, effects: &[Effects]) -> Option<Item> {
    let has_change = |one: &Comparison| one.shift.change.is_finite();
    let (effects, left_out): (Vec<&Effects>, Vec<&Effects>) =
        effects.iter().partition(|effects| effects.comparisons.iter().any(has_change));
    let first = effects.first()?;
    let names: Vec<String> = first.comparisons.iter().map(|one| one.name.clone()).collect();
    let rows = Axis::categories(&results.comparison_label, &names);
    let ends = [-0.5, names.len() as f64 - 0.5];
    let (shown, open, neutral) = (Style::nth(1), Style::nth(0), Style { colour: 2, pattern: 0 });

    let panel = |effects: &Effects| {
        let label = format!("Change in % of the mean of {}", results.arms[0].name);
        let mut panel = Panel::new(&effects.measure.name, Axis::numbers(label), rows.clone());
        let edge = |(row, one): (f64, &Comparison)| {
            [-0.5, 0.5].map(|half| (100.0 * one.margin / one.means[0].abs(), row + half))
        };
        let mut outline: Vec<Point> =
            (0..).map(f64::from).zip(&effects.comparisons).flat_map(edge).collect();
        outline.extend(Vec::from_iter(outline.iter().rev().map(|&(x, y)| (-x, y))));
        panel.marks = vec![Mark::Band(outline, neutral), Mark::Rule(ends.map(|end| (0.0, end)))];
        for (row, one) in (0..).map(f64::from).zip(&effects.comparisons) {
            let style = if one.verdict.differs() { shown } else { open };
            let change = one.shift.change;
            let drawn = |end: f64| (change + (end - change).clamp(-REACH_LIMIT, REACH_LIMIT), row);
            panel.marks.push(Mark::Interval(one.shift.change_interval.map(drawn), style));
            panel.marks.push(Mark::Markers(vec![(change, row)], style));
        }
        panel
    };
    let figure = Figure {
        panels: effects.into_iter().map(panel).collect(),
        columns: 2,
        height: Some(16.0 + 15.0 * names.len() as f64),
        shares_axes: true,
        keys: vec![
            Key::Marker("Different, after Holm's correction".into(), shown),
            Key::Marker("Not shown to differ".into(), open),
            Key::Band("Margin of equivalence".into(), neutral),
        ],
        colours: None,
    };
    let treated = if results.arms.len() == 2 { &results.arms[1].name } else { "Each treatment" };
    let mut text = format!(
        "{treated} against {}, with {} intervals, which are not corrected for their number. They are cut \
         {REACH_LIMIT} points from the change, and there is none if the baseline's own holds zero.",
        results.arms[0].name,
        percent(results.confidence())
    );
    for Effects { measure, .. } in left_out {
        text +=
            &format!(" “{}” has no change in percent, and is in the tables alone.", measure.name);
    }
    Some(Item::Figure(Caption::new("effects", "Effects of the treatment", text), figure))
}
