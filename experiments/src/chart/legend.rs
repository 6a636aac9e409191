//! The keys and the colour bar above a figure's panels.

use super::axis::{Axis, Scale};
use super::mark::{Mark, Point, shade};
use super::style::{Canvas, Drawn, LINE, Style, TYPE_SIZE, at, font, label, printable, width_of};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

/// An entry of the legend.
#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    /// Explains [`Mark::Line`]s.
    Line(String, Style),
    /// Explains [`Mark::Trace`]s.
    Trace(String, Style),
    /// Explains [`Mark::Band`]s.
    Band(String, Style),
    /// Explains [`Mark::Dots`].
    Dots(String, Style),
    /// Explains [`Mark::Markers`].
    Marker(String, Style),
    /// Explains [`Mark::Interval`]s.
    Interval(String, Style),
}

/// The quantity that the colour of [`Mark::Tile`]s stands for, with its unit.
#[derive(Clone, Debug, PartialEq)]
pub struct ColourScale(pub String);

impl Key {
    fn text(&self) -> &str {
        let (Self::Line(text, _)
        | Self::Trace(text, _)
        | Self::Band(text, _)
        | Self::Dots(text, _)
        | Self::Marker(text, _)
        | Self::Interval(text, _)) = self;
        text
    }

    /// A specimen 24 pixels wide.
    fn sample(&self) -> Mark {
        match *self {
            Self::Line(_, style) => Mark::Line(vec![(0.0, 0.0), (24.0, 0.0)], style),
            Self::Trace(_, style) => Mark::Trace(vec![(0.0, 0.0), (24.0, 0.0)], style),
            Self::Band(_, style) => {
                Mark::Band(vec![(4.0, -5.0), (24.0, -5.0), (24.0, 5.0), (4.0, 5.0)], style)
            }
            Self::Dots(_, style) => Mark::Dots(vec![(14.0, 2.0), (21.0, -2.0)], style),
            Self::Marker(_, style) => Mark::Markers(vec![(19.0, 0.0)], style),
            Self::Interval(_, style) => Mark::Interval([(6.0, 0.0), (24.0, 0.0)], style),
        }
    }
}

/// For each key, its left edge in pixels and its line. Keys that need several lines form columns.
pub(super) fn places(keys: &[Key], figure_width: f64) -> Vec<(f64, f64)> {
    let mut widths: Vec<f64> = keys.iter().map(|key| 44.0 + width_of(&label(key.text()))).collect();
    let mut per_line = widths.len().max(1);
    if widths.iter().sum::<f64>() > figure_width {
        let widest = widths.iter().copied().fold(0.0, f64::max);
        let lines = widths.len().div_ceil(((figure_width / widest) as usize).max(1));
        per_line = widths.len().div_ceil(lines);
        widths.fill(widest);
    }
    let start = 8.0 + (figure_width - widths.iter().take(per_line).sum::<f64>()) / 2.0;
    let place = |index: usize| {
        (start + widths[..index % per_line].iter().sum::<f64>(), (index / per_line) as f64)
    };
    (0..widths.len()).map(place).collect()
}

pub(super) fn draw_keys(canvas: &Canvas, keys: &[Key], figure_width: f64) -> Drawn {
    let no_colours = Axis::numbers("").scale(std::iter::empty(), 1.0);
    for (key, (left, line)) in keys.iter().zip(places(keys, figure_width)) {
        let middle = 2.0 + LINE * (line + 0.5);
        let sample = key.sample();
        let spots = sample.points().iter().map(|&(x, y)| at((left + x, middle + y))).collect();
        sample.draw(canvas, spots, &no_colours)?;
        let place = at((left + 29.0, middle));
        canvas.draw_text(&label(key.text()), &font(TYPE_SIZE, HPos::Left), place)?;
    }
    Ok(())
}

pub(super) fn draw_colour_bar(
    canvas: &Canvas,
    quantity: &str,
    colours: &Scale,
    (left, top): Point,
) -> Drawn {
    const STEPS: u32 = 48;
    let place = |share: f64, down: f64| at((left + 240.0 * share, top + down));
    for step in 0..STEPS {
        // Each step reaches the bar's end, so that no seams show between them.
        let corners = [place(f64::from(step) / f64::from(STEPS), 4.0), place(1.0, 16.0)];
        canvas.draw(&Rectangle::new(
            corners,
            shade(f64::from(step) / f64::from(STEPS - 1)).filled(),
        ))?;
    }
    for (value, text) in &colours.ticks {
        let small = font(TYPE_SIZE - 1.0, HPos::Center);
        canvas.draw_text(text, &small, place(colours.share(*value), 26.0))?;
    }
    canvas.draw_text(&printable(quantity), &font(TYPE_SIZE, HPos::Right), place(-0.05, 10.0))
}
