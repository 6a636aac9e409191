//! Laying out panels, axes and the legend.

use super::axis::{Axis, Scale};
use super::legend::{self, ColourScale, Key};
use super::mark::Mark;
use super::panel::{Layout, Panel, TICK};
use super::style::{Canvas, Drawn, LINE, UNITS_PER_PIXEL, WIDTH, at, units};
use plotters::prelude::*;

/// A lone square panel would otherwise fill a page. In pixels.
const SQUARE_LIMIT: f64 = 400.0;

/// A grid of panels under a legend.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Figure {
    /// The panels, row by row.
    pub panels: Vec<Panel>,
    /// The number of panels in a row.
    pub columns: usize,
    /// The height of each panel's plotting area, in pixels, or `None` for a square one.
    pub height: Option<f64>,
    /// Whether all panels have the same axes, which are then labelled once.
    pub shares_axes: bool,
    /// The legend.
    pub keys: Vec<Key>,
    /// The legend of the tiles, if there are any.
    pub colours: Option<ColourScale>,
}

impl Figure {
    /// The figure as an SVG element 720 pixels wide, which can stand alone in a file or inside HTML.
    pub fn to_svg(&self) -> String {
        self.to_svg_of_width(WIDTH)
    }

    /// The same, laid out for another width in pixels. Its type keeps its size.
    pub(super) fn to_svg_of_width(&self, width: f64) -> String {
        let scales = self.scales(width);
        let layout = self.layout(&scales, width);
        let rows = self.panels.len().div_ceil(self.columns()) as f64;
        let height = (layout.legend + rows * layout.cell.1 + layout.border).ceil();
        let size = (units(width) as u32, units(height) as u32);

        let mut svg = String::new();
        let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        self.draw(&canvas, &layout, &scales, height).expect("drawing in memory cannot fail");
        drop(canvas);
        let stated =
            |scale: u32| format!(r#"width="{}" height="{}""#, size.0 / scale, size.1 / scale);
        let svg = svg.replacen(&stated(1), &stated(UNITS_PER_PIXEL as u32), 1);
        svg.replace(r#" opacity="1""#, "")
    }

    fn columns(&self) -> usize {
        self.columns.clamp(1, self.panels.len().max(1))
    }

    /// The room for the names of rows that all panels share, which only the first column shows.
    fn gutter(&self) -> f64 {
        self.panels.first().filter(|_| self.shares_axes).map_or(0.0, |first| first.y.widest_name())
    }

    fn scales(&self, figure_width: f64) -> Vec<(Scale, Scale)> {
        let width = (figure_width - self.gutter()) / self.columns() as f64 - 50.0;
        let x_intervals = (width / 36.0).clamp(2.5, 8.0);
        let y_intervals = self.height.map_or(x_intervals, |height| (height / 28.0).clamp(4.0, 8.0));
        let scale = |panel: &Panel, sources: &[Panel]| {
            let points = || sources.iter().flat_map(|panel| &panel.marks).flat_map(Mark::points);
            let y = panel.y.scale(points().map(|point| point.1), y_intervals);
            let y = if panel.y.is_categorical() { y.reversed() } else { y };
            (panel.x.scale(points().map(|point| point.0), x_intervals), y)
        };
        match self.panels.first().filter(|_| self.shares_axes) {
            Some(first) => vec![scale(first, &self.panels); self.panels.len()],
            None => (self.panels.iter()).map(|one| scale(one, std::slice::from_ref(one))).collect(),
        }
    }

    fn layout(&self, scales: &[(Scale, Scale)], figure_width: f64) -> Layout {
        let (border, own_label) = if self.shares_axes { (LINE, 0.0) } else { (0.0, LINE) };
        let widest = scales.iter().map(|(_, y)| y.widest_label()).fold(0.0, f64::max);
        let has_titles = self.panels.iter().any(|panel| !panel.title.is_empty());
        let title = if has_titles { LINE + 4.0 } else { 8.0 };
        let left = widest - self.gutter() + 3.0 * TICK + own_label;
        let (below, right) = (LINE + 4.0 + own_label, 16.0);
        let width = (figure_width - border - self.gutter()) / self.columns() as f64;
        let width = if self.height.is_none() { width.min(SQUARE_LIMIT) } else { width };
        let height = title + self.height.unwrap_or(width - left - right) + below;
        let key_lines =
            legend::places(&self.keys, figure_width).last().map_or(0.0, |place| place.1 + 1.0);
        let legend = 4.0 + LINE * (key_lines + if self.colours.is_some() { 2.0 } else { 0.0 });
        Layout { figure_width, legend, border, cell: (width, height), title, left, below, right }
    }

    fn draw(
        &self,
        canvas: &Canvas,
        layout: &Layout,
        scales: &[(Scale, Scale)],
        height: f64,
    ) -> Drawn {
        canvas.fill(&WHITE)?;
        let marks = self.panels.iter().flat_map(|panel| &panel.marks);
        let colours = Axis::numbers("").scale(marks.filter_map(Mark::tile_value), 5.0);
        legend::draw_keys(canvas, &self.keys, layout.figure_width)?;
        if let Some(ColourScale(quantity)) = &self.colours {
            let corner = (layout.figure_width / 2.0, layout.legend - 2.0 * LINE);
            legend::draw_colour_bar(canvas, quantity, &colours, corner)?;
        }
        let width = layout.border + self.gutter() + self.columns() as f64 * layout.cell.0;
        let grid = canvas
            .clone()
            .shrink(at(((layout.figure_width - width) / 2.0, 0.0)), at((width, height)));
        for (index, (panel, (x, y))) in self.panels.iter().zip(scales).enumerate() {
            let (cell, layout) = self.cell(&grid, layout, index);
            let is_named = self.gutter() == 0.0 || index % self.columns() == 0;
            let y = if is_named { y.clone() } else { y.clone().unlabelled() };
            panel.draw(canvas, &cell, &layout, &(x.clone(), y), &colours)?;
            if !self.shares_axes {
                panel.label_axes(&cell, &layout, layout.cell, (0.0, layout.title))?;
            }
        }
        if let Some(first) = self.panels.first().filter(|_| self.shares_axes) {
            let start = (layout.border + self.gutter(), layout.legend + layout.title);
            first.label_axes(&grid, layout, (width, height), start)?;
        }
        canvas.present()
    }

    /// A panel's part of the grid, and its layout. Those of the first column take in the gutter.
    fn cell<'a>(&self, grid: &Canvas<'a>, layout: &Layout, index: usize) -> (Canvas<'a>, Layout) {
        let (column, row) = ((index % self.columns()) as f64, (index / self.columns()) as f64);
        let extra = if column == 0.0 { self.gutter() } else { 0.0 };
        let left = layout.border + self.gutter() - extra + column * layout.cell.0;
        let size = (layout.cell.0 + extra, layout.cell.1);
        let cell = grid.clone().shrink(at((left, layout.legend + row * layout.cell.1)), at(size));
        (cell, Layout { cell: size, left: layout.left + extra, ..*layout })
    }
}
