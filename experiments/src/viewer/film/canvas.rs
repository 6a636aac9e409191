//! Smooth flat shapes on a picture.
//!
//! An arena holds hundreds of shapes a few pixels wide, for which a path renderer spends its time
//! setting up. Here a pixel is covered by how far its centre is inside the shape.

use super::pixel::{Pixel, mix, opaque, pixels, pixels_mut};
use super::scan::covered;
use crate::recording::Colour;
use glam::Vec2;
use std::ops::Range;
use tiny_skia::{FillRule, Paint, PathBuilder, Pixmap, Transform};

/// No coordinate strays further from the picture than this, however wild a recording is.
const COORDINATE_LIMIT: f32 = 1e6;

pub fn blank(width: u32, height: u32, colour: Colour) -> Pixmap {
    let mut picture = Pixmap::new(width.max(1), height.max(1)).expect("sizes are limited");
    pixels_mut(&mut picture).fill(opaque(colour));
    picture
}

/// `other` must fit.
pub fn paste(picture: &mut Pixmap, other: &Pixmap, left: u32, top: u32) {
    let width = picture.width() as usize;
    let rows = pixels_mut(picture).chunks_exact_mut(width).skip(top as usize);
    for (row, source) in rows.zip(pixels(other).chunks_exact(other.width() as usize)) {
        row[left as usize..][..source.len()].copy_from_slice(source);
    }
}

/// The columns and rows of a picture that a box touches.
#[inline]
fn touched(picture: &Pixmap, low: Vec2, high: Vec2) -> [Range<usize>; 2] {
    let range = |low: f32, high: f32, count: u32| {
        let cells = covered(f64::from(low) - 0.5, f64::from(high) + 0.5, &(0..count as usize));
        cells.start..cells.end.max(cells.start)
    };
    [range(low.x, high.x, picture.width()), range(low.y, high.y, picture.height())]
}

#[inline]
fn middle(column: usize, row: usize) -> Vec2 {
    Vec2::new(column as i32 as f32, row as i32 as f32) + 0.5
}

/// The share of a pixel whose centre is `depth` inside a shape's edge.
#[inline]
fn cover(depth: f32) -> f32 {
    (depth + 0.5).clamp(0.0, 1.0)
}

/// Visits the pixels within `reach` of `centre` along each axis, with their offsets from it.
#[inline]
fn around(picture: &mut Pixmap, centre: Vec2, reach: f32, paint: impl Fn(&mut Pixel, Vec2)) {
    let [columns, rows] = touched(picture, centre - reach, centre + reach);
    let (width, pixels) = (picture.width() as usize, pixels_mut(picture));
    for row in rows {
        for (column, pixel) in columns.clone().zip(&mut pixels[row * width + columns.start..]) {
            paint(pixel, middle(column, row) - centre);
        }
    }
}

#[inline]
fn tint(pixel: &mut Pixel, colour: Colour, share: f32) {
    if share > 0.0 {
        *pixel = mix(*pixel, opaque(colour), share);
    }
}

pub fn disc(picture: &mut Pixmap, centre: Vec2, radius: f32, colour: Colour) {
    around(picture, centre, radius, |pixel, offset| {
        tint(pixel, colour, cover(radius - offset.length()))
    });
}

pub fn ring(picture: &mut Pixmap, centre: Vec2, radius: f32, width: f32, colour: Colour) {
    around(picture, centre, radius + width / 2.0, |pixel, offset| {
        tint(pixel, colour, cover(width / 2.0 - (offset.length() - radius).abs()));
    });
}

/// A square whose side runs along the unit vector `axis`, with an outline of the second colour.
pub fn square(
    picture: &mut Pixmap,
    centre: Vec2,
    axis: Vec2,
    side: f32,
    colours: [Colour; 2],
    outline: f32,
) {
    let half = (side + outline) / 2.0;
    around(picture, centre, half * axis.abs().element_sum(), |pixel, offset| {
        let depth = half - offset.dot(axis).abs().max(offset.perp_dot(axis).abs());
        tint(pixel, colours[1], cover(depth));
        tint(pixel, colours[0], cover(depth - outline));
    });
}

/// A rectangle between two opposite corners, with its sides along the picture's.
pub fn rectangle(picture: &mut Pixmap, corners: [Vec2; 2], colour: Colour, opacity: f32) {
    let (low, high) = (corners[0].min(corners[1]), corners[0].max(corners[1]));
    let [columns, rows] = touched(picture, low, high);
    let overlap = |cell: usize, axis: usize| {
        high[axis].min(cell as i32 as f32 + 1.0) - low[axis].max(cell as i32 as f32)
    };
    let (width, pixels) = (picture.width() as usize, pixels_mut(picture));
    for row in rows {
        let share = opacity * overlap(row, 1);
        match &mut pixels[row * width..][columns.clone()] {
            [] => {}
            [only] => tint(only, colour, share * overlap(columns.start, 0)),
            [first, between @ .., last] => {
                tint(first, colour, share * overlap(columns.start, 0));
                tint(last, colour, share * overlap(columns.end - 1, 0));
                match share >= 1.0 {
                    true => between.fill(opaque(colour)),
                    false => between.iter_mut().for_each(|pixel| tint(pixel, colour, share)),
                }
            }
        }
    }
}

/// Draws lines through points, with round ends and joins.
#[derive(Default)]
pub struct Pen {
    /// How much of each pixel the present line covers, out of 255, so that none is tinted twice.
    covers: Vec<u8>,
    /// The pixels that it covers at all.
    wet: Vec<usize>,
}

impl Pen {
    pub fn line(
        &mut self,
        picture: &mut Pixmap,
        points: impl IntoIterator<Item = Vec2>,
        colour: Colour,
        opacity: f32,
        width: f32,
    ) {
        self.covers.resize(pixels(picture).len(), 0);
        let mut points = points.into_iter().peekable();
        let Some(mut from) = points.next() else { return };
        while let Some(to) = points.next() {
            // A bend within a pixel or two cannot be seen.
            if from.distance_squared(to) > 4.0 || points.peek().is_none() {
                self.segment(picture, from, to, width);
                from = to;
            }
        }
        let pixels = pixels_mut(picture);
        for index in self.wet.drain(..) {
            let cover = f32::from(std::mem::take(&mut self.covers[index])) / 255.0;
            tint(&mut pixels[index], colour, opacity * cover);
        }
    }

    fn segment(&mut self, picture: &Pixmap, from: Vec2, to: Vec2, width: f32) {
        // A line thinner than a pixel is drawn a pixel wide, and paler.
        let (half, strength) = (width.max(1.0) / 2.0, 255.0 * width.min(1.0));
        let [columns, rows] = touched(picture, from.min(to) - half, from.max(to) + half);
        let (step, stride) = (to - from, picture.width() as usize);
        let per_step = step / step.length_squared().max(1e-6);
        // In each row, the line is within `spread` columns of its middle.
        let (slope, spread) = (step.x / step.y, (half + 0.5) * step.length() / step.y.abs());
        for row in rows {
            let crossing = from.x + slope * (middle(0, row).y - from.y);
            let near = match step.y.abs() > 4.0 {
                true => covered((crossing - spread).into(), (crossing + spread).into(), &columns),
                false => columns.clone(),
            };
            for column in near {
                let offset = middle(column, row) - from;
                let aside = offset - step * offset.dot(per_step).clamp(0.0, 1.0);
                let (index, new) =
                    (row * stride + column, (cover(half - aside.length()) * strength) as u8);
                let old = self.covers[index];
                self.covers[index] = old.max(new);
                if old == 0 && new > 0 {
                    self.wet.push(index);
                }
            }
        }
    }
}

/// Fills any polygon, however large.
pub fn polygon(picture: &mut Pixmap, points: &[Vec2], [red, green, blue]: Colour, opacity: f32) {
    let mut path = PathBuilder::new();
    for Vec2 { x, y } in
        points.iter().map(|point| point.map(|at| at.clamp(-COORDINATE_LIMIT, COORDINATE_LIMIT)))
    {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.close();
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (opacity * 255.0) as u8);
    // Its outline hides the steps of its edge.
    paint.anti_alias = false;
    if let Some(path) = path.finish() {
        picture.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
    }
}
