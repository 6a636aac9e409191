//! A rasteriser of convex polygons, with a depth buffer and shadow volumes.
//!
//! Points come in the camera's frame: x right, y down, z forward. Depth is kept as *nearness*,
//! 1/z, which is linear across the screen. `page/player/raster.js` follows the same method.
//!
//! Polygons are projected and listed first, and then drawn one [`Band`] at a time. Projected points
//! are `f64`, since one that is cut at the near plane can lie millions of pixels off the screen.

use super::band::{BAND_ROWS, Backdrop, Band, Buffers, SAMPLE_Y};
use super::pixel::{Pixel, mix, opaque, pixels_mut};
use super::scan::{Interior, Line, covered, edges, spans};
use crate::recording::Colour;
use crate::viewer::theme::{THEME, filtered};
use glam::{DVec2, DVec3, Vec3A, Vec4};
use std::ops::Range;
use tiny_skia::Pixmap;

enum Item {
    /// Its places in `points`, its nearness as a plane, and what it does to the samples.
    Polygon(Range<u32>, Vec3A, Paint),
    /// Its place in `lines`.
    Line(u32),
}

#[derive(Clone, Copy)]
enum Paint {
    /// The colours within the rim and of it, and its width.
    Surface([Pixel; 2], f32),
    Decal(Pixel),
    /// 1 if it faces the camera, and -1 if not.
    Shadow(f32),
}

/// Memory that one frame hands on to the next.
#[derive(Default)]
pub struct Lists {
    points: Vec<DVec2>,
    lines: Vec<Line>,
    items: Vec<Item>,
    /// For each band, the items that reach it, in the order of drawing.
    bands: Vec<Vec<u32>>,
    floor: Vec<Vec4>,
    buffers: Buffers,
}

pub struct Raster<'a> {
    picture: &'a mut Pixmap,
    lists: &'a mut Lists,
    size: DVec2,
    /// In pixels.
    focal_length: f64,
    /// Whatever is closer than this is cut away.
    near: f32,
}

impl<'a> Raster<'a> {
    pub fn new(
        picture: &'a mut Pixmap,
        lists: &'a mut Lists,
        focal_length: f64,
        near: f32,
    ) -> Self {
        lists.points.clear();
        lists.lines.clear();
        lists.items.clear();
        lists.bands.iter_mut().for_each(Vec::clear);
        lists.bands.resize((picture.height() as usize).div_ceil(BAND_ROWS), Vec::new());
        let size = DVec2::new(picture.width().into(), picture.height().into());
        Self { picture, lists, size, focal_length, near }
    }

    fn columns(&self) -> Range<usize> {
        0..self.picture.width() as usize
    }

    fn rows(&self) -> Range<usize> {
        0..self.picture.height() as usize
    }

    /// Starts the picture with a plane that meets each row at one depth, or with none if `normal` is
    /// zero. `colour` gives a row's colour from its nearness.
    pub fn backdrop(&mut self, normal: Vec3A, point: Vec3A, colour: impl Fn(f32) -> Colour) {
        let (plane, width) = (self.plane(normal, point), self.columns().end);
        self.lists.floor.clear();
        for (row, pixels) in pixels_mut(self.picture).chunks_exact_mut(width).enumerate() {
            let nearness = (row as f32 + SAMPLE_Y) * plane.y + plane.z;
            let nearness = Vec4::select(nearness.cmpgt(Vec4::ZERO), nearness, Vec4::ZERO);
            pixels.fill(opaque(colour(nearness.element_sum() / 4.0)));
            self.lists.floor.push(nearness);
        }
    }

    /// Whether any of a sphere can be in view.
    pub fn may_show(&self, centre: Vec3A, radius: f32) -> bool {
        let spread = (self.size / (2.0 * self.focal_length)).as_vec2();
        let reach = spread * centre.z + radius * (1.0 + spread);
        centre.truncate().abs().cmple(reach).all()
    }

    /// Column, row and nearness.
    fn project(&self, point: Vec3A) -> DVec3 {
        let (point, nearness) = (point.as_dvec3(), 1.0 / f64::from(point.z));
        (self.size / 2.0 + point.truncate() * (self.focal_length * nearness)).extend(nearness)
    }

    /// The nearness of the plane through `point` is this · (column, row, 1).
    fn plane(&self, normal: Vec3A, point: Vec3A) -> Vec3A {
        let slope = normal.truncate() / self.focal_length as f32;
        let in_corner = normal.z - slope.dot(self.size.as_vec2()) / 2.0;
        Vec3A::from((slope, in_corner)) / normal.dot(point)
    }

    /// Where a line meets the near plane. Both faces on an edge get the very same point.
    fn cut(&self, first: Vec3A, second: Vec3A) -> Vec3A {
        let (inside, outside) =
            if first.z >= self.near { (first, second) } else { (second, first) };
        inside.lerp(outside, (inside.z - self.near) / (inside.z - outside.z)).with_z(self.near)
    }

    fn list(&mut self, item: Item, rows: Range<usize>) {
        let bands = &mut self.lists.bands[rows.start / BAND_ROWS..rows.end.div_ceil(BAND_ROWS)];
        bands.iter_mut().for_each(|band| band.push(self.lists.items.len() as u32));
        self.lists.items.push(item);
    }

    /// Lists the polygon whose corners are `points` from `start` on, if it is in view.
    fn list_polygon(&mut self, start: usize, plane: Vec3A, mut paint: Paint) {
        let rows = self.rows();
        let points = &mut self.lists.points[start..];
        let (mut low, mut high, mut area) = (DVec2::INFINITY, DVec2::NEG_INFINITY, 0.0);
        for (from, to) in edges(points) {
            (low, high) = (low.min(to), high.max(to));
            area += (from - points[0]).perp_dot(to - points[0]);
        }
        let rows = covered(low.y - 0.5, high.y + 0.5, &rows);
        if rows.is_empty() || high.x < 0.0 || low.x > self.size.x {
            return self.lists.points.truncate(start);
        }
        if area > 0.0 {
            points.reverse();
            if let Paint::Shadow(facing) = &mut paint {
                *facing = -1.0;
            }
        }
        self.list(Item::Polygon(start as u32..self.lists.points.len() as u32, plane, paint), rows);
    }

    fn polygon(&mut self, polygon: &[Vec3A], normal: Vec3A, paint: Paint) {
        let start = self.lists.points.len();
        for (from, to) in edges(polygon) {
            if (from.z >= self.near) != (to.z >= self.near) {
                self.lists.points.push(self.project(self.cut(from, to)).truncate());
            }
            if to.z >= self.near {
                self.lists.points.push(self.project(to).truncate());
            }
        }
        self.list_polygon(start, self.plane(normal, polygon[0]), paint);
    }

    /// Draws a face that looks at the camera, with a darker rim `outline` pixels wide.
    pub fn face(&mut self, polygon: &[Vec3A], normal: Vec3A, colour: Colour, outline: f32) {
        let colours = [colour, filtered(colour, THEME.outline)].map(opaque);
        self.polygon(polygon, normal, Paint::Surface(colours, outline));
    }

    /// Counts one wall of a shadow volume wherever it is in view: a line of sight that enters more
    /// volumes than it leaves ends in shadow (the depth-pass method). Walls come after all faces.
    pub fn shadow_wall(&mut self, polygon: &[Vec3A], normal: Vec3A) {
        self.polygon(polygon, normal, Paint::Shadow(1.0));
    }

    /// The ends of the part of a line that is in front of the camera. They are lifted towards it,
    /// for a line of this width to clear the ground that it lies on, even when seen at 14°.
    pub fn project_line(&self, ends: [Vec3A; 2], width: f64) -> Option<[DVec3; 2]> {
        let lift = DVec3::new(1.0, 1.0, 1.0 + (2.5 * width + 2.0) / self.focal_length);
        let visible = |end: Vec3A| if end.z < self.near { self.cut(ends[0], ends[1]) } else { end };
        let is_in_front = ends.iter().any(|end| end.z >= self.near);
        is_in_front.then(|| ends.map(|end| self.project(visible(end)) * lift))
    }

    /// Draws a line on the backdrop, where any polygon covers it.
    pub fn line_on_backdrop(&mut self, line: &Line) {
        let (columns, rows) = (self.columns(), self.rows());
        let (width, pixels) = (columns.end, pixels_mut(self.picture));
        line.walk([columns, rows], |column, row, _, share| {
            let pixel = &mut pixels[row * width + column];
            *pixel = mix(*pixel, line.colour, share);
        });
    }

    /// Draws a line on the faces so far.
    pub fn line(&mut self, line: Line) {
        let ([from, to], margin) = (line.ends, line.width + 1.0);
        let rows = covered(from.y.min(to.y) - margin, from.y.max(to.y) + margin, &self.rows());
        if !rows.is_empty() {
            self.list(Item::Line(self.lists.lines.len() as u32), rows);
            self.lists.lines.push(line);
        }
    }

    /// Draws an opaque line on the faces so far. It runs on a little past its ends, so that pieces
    /// shorter than a pixel join into a curve.
    pub fn stroke(&mut self, [from, to]: [DVec3; 2], colour: Colour, width: f64) {
        let (first, last) = (from.truncate(), to.truncate());
        let Some(along) = (last - first).try_normalize() else { return };
        let (beyond, aside) = (along * width / 4.0, along.perp() * width / 2.0);
        let start = self.lists.points.len();
        let (back, front) = (first - beyond, last + beyond);
        self.lists.points.extend([back + aside, front + aside, front - aside, back - aside]);
        // Over less than a pixel, the slope of the nearness would be noise.
        let slope = along * (to.z - from.z) / first.distance(last).max(1.0);
        let plane = slope.extend(from.z - slope.dot(first)).as_vec3a();
        self.list_polygon(start, plane, Paint::Decal(opaque(colour)));
    }

    /// Draws all that is listed. Lines of sight start inside `around_eye` shadow volumes.
    pub fn finish(self, around_eye: usize) {
        let width = self.columns().end;
        let Lists { points, lines, items, bands, floor, buffers } = self.lists;
        let (backdrop, mut interior) = (Backdrop { width, nearness: floor }, Interior::default());
        let pixels = pixels_mut(self.picture).chunks_mut(width * BAND_ROWS);
        for (index, (pixels, listed)) in pixels.zip(bands).enumerate() {
            let mut band = Band::new(pixels, index * BAND_ROWS, backdrop, buffers);
            for &item in listed.iter() {
                match &items[item as usize] {
                    Item::Polygon(Range { start, end }, plane, paint) => {
                        let polygon = &points[*start as usize..*end as usize];
                        draw_polygon(&mut band, polygon, *plane, *paint, &mut interior);
                    }
                    Item::Line(line) => {
                        let line = &lines[*line as usize];
                        line.walk([0..width, band.rows.clone()], |column, row, nearness, share| {
                            band.tint(column, row, nearness, line.colour, share);
                        });
                    }
                }
            }
            band.resolve(around_eye);
        }
    }
}

fn draw_polygon(
    band: &mut Band,
    polygon: &[DVec2],
    plane: Vec3A,
    paint: Paint,
    interior: &mut Interior,
) {
    let rows = band.rows.clone();
    match paint {
        Paint::Surface(colours, rim) => {
            interior.set(polygon, rim, rows.start);
            spans(polygon, rows, |row, span| {
                band.surface(row, span, interior.span(row), plane, colours)
            });
        }
        Paint::Decal(colour) => {
            spans(polygon, rows, |row, span| band.decal(row, span, plane, colour))
        }
        Paint::Shadow(facing) => {
            spans(polygon, rows, |row, span| band.shadow(row, span, plane, facing))
        }
    }
}
