//! Finds what a projected polygon or line covers. Places are in pixels, with y down.

use super::band::{BAND_ROWS, SAMPLE_Y, Span};
use super::pixel::Pixel;
use glam::{DVec2, DVec3, Vec4};
use std::ops::Range;

/// The least whole number that is at least `value`, kept within `limits`. `f64::ceil` is a call to
/// the C library on x86-64 processors without SSE4.1, which a plain build must suit.
#[inline]
fn ceiling(value: f64, limits: &Range<usize>) -> usize {
    let whole = value as i32;
    let ceiling = i64::from(whole) + i64::from(f64::from(whole) < value);
    ceiling.max(limits.start as i64).min(limits.end as i64) as usize
}

/// Of the cells in `limits`, each 1 long, those whose centres lie in `from..to`.
#[inline]
pub fn covered(from: f64, to: f64, limits: &Range<usize>) -> Range<usize> {
    ceiling(from - 0.5, limits)..ceiling(to - 0.5, limits)
}

pub fn edges<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> {
    let mut last = polygon.last().copied();
    polygon.iter().filter_map(move |&corner| Some((last.replace(corner)?, corner)))
}

/// Visits the polygon's span in each of a band's `rows` that it covers. The polygon is convex, and
/// anticlockwise on the screen. Each edge is walked from its top, so that two polygons that share it
/// leave no gap and no overlap.
#[inline]
pub fn spans(polygon: &[DVec2], rows: Range<usize>, mut visit: impl FnMut(usize, Span)) {
    let sample_rows = 4 * rows.start..4 * rows.end;
    let mut sides = [[f32::INFINITY; 4 * BAND_ROWS], [f32::NEG_INFINITY; 4 * BAND_ROWS]];
    let (mut first, mut end) = (sample_rows.end, 0);
    for (from, to) in edges(polygon) {
        let (side, top, bottom) = if from.y < to.y { (0, from, to) } else { (1, to, from) };
        let crossed = covered(4.0 * top.y, 4.0 * bottom.y, &sample_rows);
        if crossed.is_empty() {
            continue;
        }
        let step = (bottom.x - top.x) / (bottom.y - top.y) / 4.0;
        let mut x = top.x + step * (f64::from(crossed.start as i32) + 0.5 - 4.0 * top.y);
        for crossing in &mut sides[side][crossed.start - sample_rows.start..][..crossed.len()] {
            *crossing = x as f32;
            x += step;
        }
        (first, end) = (first.min(crossed.start), end.max(crossed.end));
    }
    for row in first / 4..end.div_ceil(4) {
        let side = |side: usize| Vec4::from_slice(&sides[side][4 * (row - rows.start)..]);
        visit(row, Span { left: side(0), right: side(1) });
    }
}

/// The part of a polygon within its rim, in the rows of one band.
#[derive(Default)]
pub struct Interior {
    top: usize,
    /// The bounds on the left and on the right: each one's x at the top of the band, and its slope.
    sides: [Vec<(f32, f32)>; 2],
}

impl Interior {
    /// The rim is measured along a row or column, so that one of whole quarters of a pixel is even
    /// and does not look twisted.
    pub fn set(&mut self, polygon: &[DVec2], rim: f32, top: usize) {
        self.top = top;
        self.sides.iter_mut().for_each(Vec::clear);
        for (from, to) in edges(polygon).filter(|(from, to)| rim > 0.0 && from != to) {
            let (side, inward) = if from.y <= to.y { (0, 1.0) } else { (1, -1.0) };
            let slope = ((to.x - from.x) / (to.y - from.y)).clamp(-1e12, 1e12);
            let shift = inward * f64::from(rim) * slope.abs().max(1.0);
            let x = from.x + slope * (f64::from(top as i32) - from.y) + shift;
            self.sides[side].push((x as f32, slope as f32));
        }
    }

    #[inline]
    pub fn span(&self, row: usize) -> Span {
        let y = (row - self.top) as i32 as f32 + SAMPLE_Y;
        let bounds = |side: usize| self.sides[side].iter().map(move |&(x, slope)| x + slope * y);
        Span {
            left: bounds(0).fold(Span::ALL.left, Vec4::max),
            right: bounds(1).fold(Span::ALL.right, Vec4::min),
        }
    }
}

/// A thin, smooth line.
pub struct Line {
    /// Column, row and nearness.
    pub ends: [DVec3; 2],
    /// At each end.
    pub opacity: [f32; 2],
    pub colour: Pixel,
    /// In pixels.
    pub width: f64,
    /// The distance beyond which it fades.
    pub fade_from: f32,
}

impl Line {
    /// Visits its pixels within these columns and rows, with its nearness and its share of each.
    #[inline]
    pub fn walk(&self, area: [Range<usize>; 2], mut visit: impl FnMut(usize, usize, f32, f32)) {
        let [from, to] = self.ends;
        let step = to - from;
        let (along, across) = if step.x.abs() >= step.y.abs() { (0, 1) } else { (1, 0) };
        let slope = step[across] / step[along];
        let half = self.width / 2.0 * (1.0 + slope * slope).sqrt();
        // Where it enters and leaves the area sideways. `max` and `min` ignore a level line's NaN.
        let sides = [area[across].start as f64 - half, area[across].end as f64 + half];
        let [enters, leaves] = sides.map(|side| from[along] + (side - from[across]) / slope);
        let start = from[along].min(to[along]).max(enters.min(leaves));
        let end = from[along].max(to[along]).min(enters.max(leaves));
        let per_pixel = 1.0 / step[along];
        for major in covered(start, end, &area[along]) {
            let share = (f64::from(major as i32) + 0.5 - from[along]) * per_pixel;
            let (middle, nearness) = (from[across] + step[across] * share, from.z + step.z * share);
            let [first, last] = self.opacity;
            let fade = (nearness as f32 * self.fade_from).min(1.0);
            let opacity = (first + (last - first) * (share * to.z / nearness) as f32) * fade * fade;
            let (low, high) = (middle - half, middle + half);
            for minor in covered(low - 0.5, high + 0.5, &area[across]) {
                let edge = f64::from(minor as i32);
                let cover = (high.min(edge + 1.0) - low.max(edge)) as f32;
                let (column, row) = if along == 0 { (major, minor) } else { (minor, major) };
                visit(column, row, nearness as f32, cover * opacity);
            }
        }
    }
}
