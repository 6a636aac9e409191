//! A height map as coloured triangles, on a disc around the robot's path that fades into the sky.

use super::marks::Grid;
use super::theme::{THEME, blend};
use crate::recording::Colour;
use glam::{DVec2, DVec3};
use morphevo_engine::articulated::HeightMap;

/// The most evenly spaced lines of points along each axis. Further out they thin out fast.
const LINE_LIMIT: f64 = 160.0;
/// The fewest cells between the disc's centre and its rim, over which it can fade smoothly.
const LEAST_CELLS: f64 = 24.0;
/// The disc's radius over that of the grid.
const RIM: f64 = 1.3;
/// A map whose heights differ by less than this uses only some of the colours, in m.
const LEAST_RANGE: f64 = 0.1;
/// The slope that gets half of the full shading.
const GENTLE_SLOPE: f64 = 0.18;

pub struct Relief {
    /// The number of points in a row.
    pub columns: usize,
    /// In rows along +x, which follow each other along +y.
    pub points: Vec<DVec3>,
    /// One for each of [`Self::triangles`].
    pub colours: Vec<Colour>,
}

impl Relief {
    /// It has the map's own points between the `bounds` of the robot's path, unless they are too many.
    pub fn new(map: &HeightMap, bounds: [DVec2; 2], grid: &Grid, sun: DVec3) -> Self {
        let (centre, radius) = (grid.centre.truncate(), RIM * grid.radius());
        let needed = ((bounds[1] - bounds[0]) / map.spacing()).max_element() / LINE_LIMIT;
        let splits = (LEAST_CELLS * map.spacing().max_element() / radius).ceil();
        let cells =
            if needed > 1.0 { needed.ceil() } else { splits.min(1.0 / needed).floor().recip() };
        let (step, first) = (map.spacing() * cells, -map.size() / 2.0);
        let [xs, ys] = [0, 1].map(|axis| lines(first[axis], step[axis], centre[axis], radius));
        let places = ys.iter().flat_map(|&y| xs.iter().map(move |&x| DVec2::new(x, y)));
        let points = places.map(|place| place.extend(map.height_at(place))).collect();
        let mut relief = Self { columns: xs.len(), points, colours: Vec::new() };

        let (low, high) = super::stage::bounds(relief.points.iter().copied());
        let (middle, range) = (low.z.midpoint(high.z), (high.z - low.z).max(LEAST_RANGE));
        let colour = |corners: [usize; 3]| {
            let [a, b, c] = corners.map(|corner| relief.points[corner]);
            let (place, normal) = ((a + b + c) / 3.0, (b - a).cross(c - a).normalize_or(DVec3::Z));
            let by_height =
                blend(THEME.ground[0], THEME.ground[1], 0.5 + (place.z - middle) / range);
            let lit = by_height.map(|it| (f64::from(it) * brightness(normal, sun)) as u8);
            let outward = place.truncate().distance(centre) / radius;
            blend(lit, THEME.sky, (2.0 * outward - 1.0).clamp(0.0, 1.0))
        };
        relief.colours = relief.triangles().map(colour).collect();
        relief
    }

    /// The places in `points` of each triangle's corners, anticlockwise from above.
    pub fn triangles(&self) -> impl Iterator<Item = [usize; 3]> + use<> {
        let columns = self.columns;
        let cells = (0..self.points.len() - columns).filter(move |at| at % columns + 1 < columns);
        cells.flat_map(move |at| {
            [[at, at + 1, at + columns + 1], [at, at + columns + 1, at + columns]]
        })
    }
}

/// Places along one axis that reach `radius` either side of `centre`. Each is a whole number of
/// steps from `first`.
fn lines(first: f64, step: f64, centre: f64, radius: f64) -> Vec<f64> {
    let middle = first + ((centre - first) / step).round() * step;
    let further = |&steps: &f64| {
        let stride = 1.0 + ((steps - LINE_LIMIT / 2.0).max(0.0) / 3.0).floor();
        (steps * step < radius + step).then_some(steps + stride)
    };
    let offsets: Vec<f64> = std::iter::successors(Some(1.0), further).collect();
    let below = offsets.iter().rev().map(|steps| -steps);
    below.chain([0.0]).chain(offsets.iter().copied()).map(|steps| middle + steps * step).collect()
}

/// As on a map, gentle slopes are shaded more than true light would shade them.
fn brightness(normal: DVec3, sun: DVec3) -> f64 {
    let lean = normal.truncate();
    let towards_sun = lean.dot(sun.truncate().normalize()) / (lean.length() + GENTLE_SLOPE);
    0.93 + 0.22 * towards_sun - 0.12 * (1.0 - normal.z)
}
