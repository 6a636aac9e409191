//! Lines on the ground: the grid that gives the scale, and the robot's trail.

use super::shape::{Shape, corners, placement, vector};
use super::stage::{bounds, direction};
use super::theme::THEME;
use crate::recording::{Colour, Spatial};
use glam::{DAffine3, DVec2, DVec3};
use morphevo_engine::articulated::HeightMap;

/// The most points in a trail.
const TRAIL_LIMIT: usize = 1000;
/// The most grid lines on each side of the centre.
const GRID_LIMIT: f64 = 120.0;
/// The most obstacles that carry the grid. More than these show the scale by themselves.
const RULED_LIMIT: usize = 200;
/// The most pieces of a grid line on a height map, on each side of the centre.
const DRAPE_LIMIT: f64 = 64.0;

/// A height above all terrain, in m.
const SKY: f64 = 1e4;

/// A straight line whose width on the screen is the same at any distance.
#[derive(Clone, Copy)]
pub struct Mark {
    pub ends: [[f32; 3]; 2],
    /// At each end, from 0 to 1.
    pub opacity: [f32; 2],
    pub colour: Colour,
    /// In pixels of a small picture.
    pub width: f32,
    /// For a piece of the trail, the time from which it shows.
    pub since: Option<f32>,
}

fn ends(from: DVec3, to: DVec3) -> [[f32; 3]; 2] {
    [from, to].map(|end| end.to_array().map(|coordinate| coordinate as f32))
}

/// Lines along x and y that fade out towards the rim of a disc.
pub struct Grid {
    pub centre: DVec3,
    pub radius: f64,
    pub spacing: f64,
}

impl Grid {
    pub fn radius(&self) -> f64 {
        self.radius.min(GRID_LIMIT * self.spacing)
    }

    /// Where the lines within the disc cross `axis`.
    fn crossings(&self, axis: usize) -> impl Iterator<Item = f64> {
        let (middle, count) = (self.centre[axis], (self.radius() / self.spacing) as i32);
        (-count..=count)
            .map(move |line| ((middle / self.spacing).round() + f64::from(line)) * self.spacing)
    }

    /// The line at `crossing`, in pieces that are short enough to fade linearly.
    fn pieces(&self, from: DVec3, to: DVec3, crossing: f64) -> impl Iterator<Item = Mark> {
        let strength = if (crossing - crossing.round()).abs() < 1e-6 { 0.5 } else { 0.24 };
        let opacity = move |point: DVec3| {
            let outward = (point - self.centre).truncate().length() / self.radius();
            (strength * (2.0 - 2.0 * outward).clamp(0.0, 1.0)) as f32
        };
        let count = (2.0 * from.distance(to) / self.radius()).ceil().clamp(1.0, 64.0) as u32;
        let point = move |piece: u32| from.lerp(to, f64::from(piece) / f64::from(count));
        let pieces = (0..count).map(move |piece| Mark {
            ends: ends(point(piece), point(piece + 1)),
            opacity: [opacity(point(piece)), opacity(point(piece + 1))],
            colour: THEME.grid,
            width: 1.0,
            since: None,
        });
        pieces.filter(|mark| mark.opacity != [0.0; 2])
    }

    pub fn on_floor(&self) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (axis, along) in [(0, DVec3::Y), (1, DVec3::X)] {
            for crossing in self.crossings(axis) {
                let mut middle = self.centre.with_z(0.0);
                middle[axis] = crossing;
                let half = along * self.radius();
                marks.extend(self.pieces(middle - half, middle + half, crossing));
            }
        }
        marks
    }

    /// The grid, bent where it crosses the map's own lines, or as many of those as it may.
    pub fn on_height_map(&self, map: &HeightMap) -> Vec<Mark> {
        let mut marks = Vec::new();
        for (axis, other) in [(0, 1), (1, 0)] {
            let (spacing, first) = (map.spacing()[other], -map.size()[other] / 2.0);
            let step = spacing * (self.radius() / DRAPE_LIMIT / spacing).ceil();
            let middle = first + ((self.centre[other] - first) / step).round() * step;
            let count = (self.radius() / step) as i32 + 1;
            for crossing in self.crossings(axis) {
                let point = |piece: i32| {
                    let mut place = DVec2::splat(crossing);
                    let offset = middle + f64::from(piece) * step - self.centre[other];
                    place[other] = self.centre[other] + offset.clamp(-self.radius(), self.radius());
                    place.extend(map.height_at(place))
                };
                for piece in -count..count {
                    marks.extend(self.pieces(point(piece), point(piece + 1), crossing));
                }
            }
        }
        marks
    }

    /// The grid, carried on over those tops of obstacles that are too wide to show motion without.
    pub fn on_obstacles(&self, scene: &Spatial) -> Vec<Mark> {
        let is_wide = |half: &[f32; 3]| {
            half.iter().filter(|&&half| f64::from(half) > self.spacing.max(0.3)).count() >= 2
        };
        let mut marks = Vec::new();
        for solid in scene.obstacles.iter().filter(|solid| is_wide(&solid.half)).take(RULED_LIMIT) {
            let corners = corners(solid, DAffine3::IDENTITY);
            for face in Shape::of(solid).faces.iter().filter(|face| face.normal(&corners).z > 0.5) {
                let polygon: Vec<DVec3> = face.corners.iter().map(|&at| corners[at]).collect();
                for axis in [0, 1] {
                    for crossing in self.crossings(axis) {
                        if let [from, to] = cut(&polygon, axis, crossing)[..] {
                            marks.extend(self.pieces(from, to, crossing));
                        }
                    }
                }
            }
        }
        marks
    }
}

/// Where a polygon's edges pass through `level` along `axis`.
fn cut(polygon: &[DVec3], axis: usize, level: f64) -> Vec<DVec3> {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges
        .filter(|(from, to)| (from[axis] < level) != (to[axis] < level))
        .map(|(from, to)| from.lerp(*to, (level - from[axis]) / (to[axis] - from[axis])))
        .collect()
}

/// The ground under `path`, with a ring at the start and another where the score was taken.
pub fn trail(scene: &Spatial, path: &[DVec3], frame_time: f64, ring_radius: f64) -> Vec<Mark> {
    let stride = path.len().div_ceil(TRAIL_LIMIT);
    let ground = Ground::near(scene, path);
    let points: Vec<(f32, DVec3)> = (path.iter().enumerate().step_by(stride))
        .map(|(frame, &point)| ((frame as f64 * frame_time) as f32, ground.under(point)))
        .collect();
    let piece = |from: DVec3, to: DVec3, since: f32| Mark {
        ends: ends(from, to),
        opacity: [1.0; 2],
        colour: if since <= scene.scored_at { THEME.trail } else { THEME.unscored_trail },
        width: 2.0,
        since: Some(since),
    };
    let mut marks: Vec<Mark> =
        points.windows(2).map(|pair| piece(pair[0].1, pair[1].1, pair[1].0)).collect();
    let scored = points.iter().rfind(|(time, _)| *time <= scene.scored_at);
    for &(time, centre) in points.first().into_iter().chain(scored) {
        let rim = |step: u32| {
            let point = centre + ring_radius * direction(f64::from(step * 15).to_radians(), 0.0);
            point.with_z(ground.on_map(point).map_or(point.z, |height| height.max(point.z)))
        };
        marks.extend((0..24).map(|step| piece(rim(step), rim(step + 1), time)));
    }
    marks
}

/// Each target's square on the ground with a pennant of this `height`, and a faint line along the
/// route to them from `start`.
pub fn targets(scene: &Spatial, start: DVec3, height: f64) -> Vec<Mark> {
    const PIECES: u32 = 12;
    let places = scene.targets.iter().map(|target| vector(target).with_z(SKY));
    let route: Vec<DVec3> = [start.with_z(SKY)].into_iter().chain(places).collect();
    let ground = Ground::near(scene, &route);
    let on_ground = |point| ground.top(point).unwrap_or(point.with_z(0.0));
    let mark = |from, to, opacity: f32, width| Mark {
        ends: ends(from, to),
        opacity: [opacity; 2],
        colour: THEME.target,
        width,
        since: None,
    };
    let draped = |from: DVec3, to: DVec3, opacity, width| {
        let point = move |piece| on_ground(from.lerp(to, f64::from(piece) / f64::from(PIECES)));
        (0..PIECES).map(move |piece| mark(point(piece), point(piece + 1), opacity, width))
    };
    let mut marks = Vec::new();
    for (leg, &[_, _, half]) in route.windows(2).zip(&scene.targets) {
        marks.extend(draped(leg[0], leg[1], 0.45, 1.2));
        let corner = |[x, y]: [f32; 2]| leg[1] + vector(&[x * half, y * half, 0.0]);
        let corners = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 1.0]].map(corner);
        marks.extend(corners.windows(2).flat_map(|side| draped(side[0], side[1], 1.0, 2.0)));
        let pennant = [[0.0, 0.0], [0.0, 1.0], [0.35, 0.85], [0.0, 0.7]]
            .map(|[out, up]| on_ground(leg[1]) + DVec3::new(out, 0.0, up) * height);
        marks.extend(pennant.windows(2).map(|side| mark(side[0], side[1], 1.0, 2.0)));
    }
    marks
}

/// Finds the surface beneath a point.
struct Ground {
    floor: bool,
    height_map: Option<HeightMap>,
    /// For each obstacle, what takes the world to the cube from -1 to 1.
    obstacles: Vec<DAffine3>,
}

impl Ground {
    fn near(scene: &Spatial, path: &[DVec3]) -> Self {
        let (low, high) = bounds(path.iter().copied());
        let near = scene.obstacles.iter().filter(|solid| {
            let (least, greatest) = bounds(corners(solid, DAffine3::IDENTITY));
            (least.cmple(high) & greatest.with_z(f64::INFINITY).cmpge(low)).all()
        });
        let inverses = near.map(|solid| placement(solid).inverse()).filter(DAffine3::is_finite);
        Self {
            floor: scene.floor,
            height_map: scene.height_map.clone(),
            obstacles: inverses.collect(),
        }
    }

    fn on_map(&self, point: DVec3) -> Option<f64> {
        self.height_map.as_ref().map(|map| map.height_at(point.truncate()))
    }

    /// The point itself, if nothing is beneath it.
    fn under(&self, point: DVec3) -> DVec3 {
        self.top(point).unwrap_or(point)
    }

    fn top(&self, point: DVec3) -> Option<DVec3> {
        let drops = self.obstacles.iter().filter_map(|inverse| {
            let origin = inverse.transform_point3(point);
            let down = inverse.transform_vector3(DVec3::NEG_Z);
            let (first, second) = ((-1.0 - origin) / down, (1.0 - origin) / down);
            let (enters, leaves) =
                (first.min(second).max_element(), first.max(second).min_element());
            (enters <= leaves && leaves >= 0.0).then_some(enters)
        });
        let level = self.on_map(point).or(self.floor.then_some(0.0));
        let drop = drops.chain(level.map(|level| point.z - level)).min_by(f64::total_cmp);
        drop.map(|drop| point - DVec3::Z * drop)
    }
}
