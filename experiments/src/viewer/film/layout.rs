//! Puts views together with their titles, clocks and legend.

use super::canvas::{self, Pen};
use super::{Camera, planar, spatial, text};
use crate::viewer::clip::{Key, Set, Symbol, distinct};
use crate::viewer::theme::THEME;
use crate::viewer::{Caption, Clip};
use glam::Vec2;
use rayon::prelude::*;
use tiny_skia::Pixmap;

/// One view of a picture.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    pub caption: &'a Caption,
    pub clip: &'a Clip<'a>,
    pub time: f64,
    pub shows_title: bool,
}

/// A grid of views, each under a line of text, and one legend below them all.
pub struct Layout {
    /// Of one view, in pixels.
    view: [u32; 2],
    columns: u32,
    rows: u32,
    camera: Option<Camera>,
    /// The height of the letters.
    text_size: f32,
    /// Each key, its left edge and its line.
    legend: Vec<(Key, f32, u32)>,
}

/// A picture, and the memory that it is drawn with. Drawing on it again allocates almost nothing.
pub struct Easel {
    pub picture: Pixmap,
    /// As many as draw at once.
    views: Vec<View>,
}

struct View {
    picture: Pixmap,
    scratch: spatial::Scratch,
    pen: Pen,
}

impl Layout {
    pub fn new(view: [u32; 2], grid: [u32; 2], camera: Option<Camera>, keys: Vec<Key>) -> Self {
        let text_size = (view[0].min(2 * view[1]) as f32 / 48.0).max(13.0).round();
        let [columns, rows] = grid;
        let mut layout = Self { view, columns, rows, camera, text_size, legend: Vec::new() };
        let (mut left, mut line) = (layout.margin(), 0);
        for key in distinct(keys) {
            let width = 1.1 * text_size + text::text_width(&key.label, text_size);
            if left + width + layout.margin() > layout.size()[0] as f32 && left > layout.margin() {
                (left, line) = (layout.margin(), line + 1);
            }
            layout.legend.push((key, left, line));
            left += width + text_size;
        }
        layout
    }

    fn margin(&self) -> f32 {
        (self.text_size / 2.0).round()
    }

    fn heading_height(&self) -> u32 {
        2 * self.text_size as u32
    }

    fn line_height(&self) -> u32 {
        (1.4 * self.text_size) as u32
    }

    fn corner(&self, column: u32, row: u32) -> [u32; 2] {
        [
            column * (self.view[0] + self.margin() as u32),
            row * (self.view[1] + self.heading_height()),
        ]
    }

    /// Of the whole picture. Both sides are even, as video codecs need.
    pub fn size(&self) -> [u32; 2] {
        let [right, bottom] = self.corner(self.columns, self.rows);
        let lines = self.legend.last().map_or(0, |(_, _, line)| line + 1);
        let height = bottom + lines * self.line_height() + self.text_size as u32;
        [right - self.margin() as u32, height].map(|side| side.next_multiple_of(2))
    }

    /// One with the legend on it, that draws up to `threads` views at once.
    pub fn easel(&self, threads: usize) -> Easel {
        let [width, height] = self.size();
        let mut picture = canvas::blank(width, height, THEME.paper);
        self.legend.iter().for_each(|(key, left, line)| self.key(&mut picture, key, *left, *line));
        let view = |_| View {
            picture: canvas::blank(self.view[0], self.view[1], THEME.paper),
            scratch: spatial::Scratch::default(),
            pen: Pen::default(),
        };
        let count = threads.clamp(1, (self.columns * self.rows) as usize);
        Easel { picture, views: (0..count).map(view).collect() }
    }

    /// Draws the cells, row by row.
    pub fn draw(&self, Easel { picture, views }: &mut Easel, cells: &[Cell]) {
        let width = picture.width() as f32;
        for top in (0..self.rows).map(|row| self.corner(0, row)[1] as f32) {
            let headings =
                [Vec2::new(0.0, top), Vec2::new(width, top + self.heading_height() as f32)];
            canvas::rectangle(picture, headings, THEME.paper, 1.0);
        }
        let mut indices = 0..;
        for cells in cells.chunks(views.len()) {
            views.par_iter_mut().zip(cells).for_each(|(view, cell)| self.view(view, cell));
            for ((cell, view), index) in cells.iter().zip(&*views).zip(&mut indices) {
                let [left, top] = self.corner(index % self.columns, index / self.columns);
                canvas::paste(picture, &view.picture, left, top + self.heading_height());
                self.heading(picture, cell, left as f32, top as f32 + self.text_size);
            }
        }
    }

    fn view(&self, View { picture, scratch, pen }: &mut View, &Cell { clip, time, .. }: &Cell) {
        match &clip.set {
            Set::Stage(stage) => spatial::draw(picture, scratch, clip, stage, time, self.camera),
            Set::Arena(arena) => planar::draw(picture, pen, clip, arena, time, self.camera),
        }
    }

    fn heading(&self, picture: &mut Pixmap, cell: &Cell, left: f32, middle: f32) {
        let (size, duration) = (self.text_size, cell.clip.duration());
        let label = Some(cell.caption.score_label.as_str())
            .filter(|label| text::text_width(label, size) < self.view[0] as f32 / 4.0)
            .unwrap_or("Score");
        let reading = |time: f64| {
            let score = cell.clip.at(time).last().copied().unwrap_or_default();
            format!("{time:.0$} s    {label}: {score:.2}", usize::from(duration < 100.0))
        };
        let room = text::text_width(&reading(duration), size) + size;
        let (reading, right) =
            (reading(cell.time.min(duration)), left + self.view[0] as f32 - self.margin());
        let start = right - text::text_width(&reading, size);
        text::write(picture, &reading, [start, middle], size, THEME.faint_ink);
        if cell.shows_title {
            let left = left + self.margin();
            let title = text::shortened(&cell.caption.title, size, right - left - room);
            text::write(picture, &title, [left, middle], size, THEME.ink);
        }
    }

    fn key(&self, picture: &mut Pixmap, key: &Key, left: f32, line: u32) {
        let size = self.text_size;
        let top = self.corner(0, self.rows)[1] + line * self.line_height();
        let middle = top as f32 + self.margin() + (self.line_height() / 2) as f32;
        let half = (0.38 * size).round();
        let centre = Vec2::new(left + half, middle);
        let bar =
            |thickness: f32| [-1.0, 1.0].map(|sign| centre + sign * Vec2::new(half, thickness));
        match key.symbol {
            Symbol::Square => canvas::rectangle(picture, bar(half), key.colour, 1.0),
            Symbol::Line => canvas::rectangle(picture, bar((half / 4.0).round()), key.colour, 1.0),
            Symbol::Disc => canvas::disc(picture, centre, half, key.colour),
            Symbol::Ring => canvas::ring(picture, centre, 0.8 * half, 0.4 * half, key.colour),
        }
        text::write(picture, &key.label, [left + 1.1 * size, middle], size, THEME.faint_ink);
    }
}
