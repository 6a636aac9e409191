//! One panel of a figure.

use super::axis::{Axis, Scale};
use super::mark::{Mark, Point};
use super::style::{
    Canvas, Drawn, INK, LINE, TYPE_SIZE, at, font, label, printable, units, width_of,
};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

/// The length of a tick, in pixels.
pub(super) const TICK: f64 = 3.0;

/// One pair of axes and what is drawn on them.
#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    /// The text above it, which may be empty.
    pub title: String,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// Its content.
    pub marks: Vec<Mark>,
}

/// The sizes that all cells of the grid share, in pixels.
pub(super) struct Layout {
    pub figure_width: f64,
    pub legend: f64,
    /// The room for labels of shared axes, to the left of the grid and below it.
    pub border: f64,
    pub cell: (f64, f64),
    pub title: f64,
    pub left: f64,
    pub below: f64,
    pub right: f64,
}

impl Panel {
    /// A panel with no marks yet.
    pub fn new(title: impl Into<String>, x: Axis, y: Axis) -> Self {
        Self { title: title.into(), x, y, marks: Vec::new() }
    }

    /// The same panel with its axes exchanged.
    pub fn transposed(mut self) -> Self {
        self.marks.iter_mut().for_each(Mark::transpose);
        Self { x: self.y, y: self.x, ..self }
    }

    pub(super) fn draw(
        &self,
        canvas: &Canvas,
        cell: &Canvas,
        layout: &Layout,
        (x, y): &(Scale, Scale),
        colours: &Scale,
    ) -> Drawn {
        let mut chart = ChartBuilder::on(cell)
            .margin_top(units(layout.title))
            .margin_right(units(layout.right))
            .x_label_area_size(units(layout.below))
            .y_label_area_size(units(layout.left))
            .build_cartesian_2d(x.clone(), y.clone())?;
        let mut mesh = chart.configure_mesh();
        if !self.y.is_categorical() {
            mesh.disable_x_mesh();
        } else {
            mesh.disable_y_mesh();
        }
        let faint = RGBColor(0xe6, 0xe6, 0xe6).stroke_width(units(0.7) as u32);
        mesh.bold_line_style(faint)
            .axis_style(INK.stroke_width(units(0.8) as u32))
            .set_all_tick_mark_size(units(TICK))
            .label_style(font(TYPE_SIZE - 1.0, HPos::Center))
            .draw()?;
        for (place, _) in x.ticks.iter().skip(1).filter(|_| self.x.is_categorical()) {
            let ends =
                [y.range.start, y.range.end].map(|end| chart.backend_coord(&(place - 0.5, end)));
            canvas.draw(&PathElement::new(ends, faint))?;
        }
        for (place, _) in y.ticks.iter().skip(1).filter(|_| self.y.is_categorical()) {
            let ends =
                [x.range.start, x.range.end].map(|end| chart.backend_coord(&(end, place - 0.5)));
            canvas.draw(&PathElement::new(ends, faint))?;
        }
        for mark in &self.marks {
            let finite = mark.points().iter().filter(|(x, y)| x.is_finite() && y.is_finite());
            mark.draw(canvas, finite.map(|point| chart.backend_coord(point)).collect(), colours)?;
        }

        let title = label(&self.title);
        if title.is_empty() {
            return Ok(());
        }
        let room = layout.cell.0 - (layout.left - 40.0).max(8.0);
        let size = TYPE_SIZE * (room / width_of(&title)).min(1.0);
        let half = width_of(&title) * size / TYPE_SIZE / 2.0;
        let middle = ((layout.left + layout.cell.0 - layout.right) / 2.0).min(layout.cell.0 - half);
        cell.draw_text(&title, &font(size, HPos::Center), at((middle, layout.title / 2.0)))
    }

    /// Writes the axes' labels along the edges of an `area` of this `size`, centred on the part
    /// from `start` on that is left for plotting.
    pub(super) fn label_axes(
        &self,
        area: &Canvas,
        layout: &Layout,
        size: Point,
        start: Point,
    ) -> Drawn {
        let across = (start.0 + layout.left + size.0 - layout.right) / 2.0;
        let down = (start.1 + size.1 - layout.below - layout.border) / 2.0;
        let fitted = |text: &str, room: f64| {
            font(TYPE_SIZE * (room / width_of(text)).clamp(0.6, 1.0), HPos::Center)
        };
        let (x, y) = (printable(&self.x.label), printable(&self.y.label));
        let x_font = fitted(&x, 2.0 * (size.0 - across));
        area.draw_text(&x, &x_font, at((across, size.1 - LINE * 0.6)))?;
        let y_font = fitted(&y, 2.0 * down.min(size.1 - down)).transform(FontTransform::Rotate270);
        area.draw_text(&y, &y_font, at((LINE * 0.45, down)))
    }
}
