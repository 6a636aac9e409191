//! The height at which a robot starts.

use super::Axes;
use super::blocks::{Block, TOLERANCE};
use crate::articulated::height_map::GridBox;
use crate::articulated::{Environment, Geometry, HeightMap, Model, Obstacle, Shape, Start};
use glam::{DMat3, DQuat, DVec2, DVec3};

/// How far obstacles and uneven ground raise a robot at its start, beyond the ground that lies under
/// its origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lift {
    /// In m.
    pub height: f64,
    /// The index of the obstacle that it ends up above, or `None` for the height map.
    pub obstacle: Option<usize>,
}

/// The lift that a robot gets at a start, if any. A task can refuse a large one: a robot beside a
/// wall starts on top of it, with energy that it has not earned.
pub fn lift(model: &Model, start: Start, environment: &Environment) -> Option<Lift> {
    let (height, obstacle) = place(model, start, environment);
    if obstacle.is_none() && environment.height_map.is_none() {
        return None;
    }
    let height = height - resting_height(model, start) - ground(model, start, environment);
    (height > TOLERANCE).then_some(Lift { height, obstacle })
}

/// The least height of the robot's origin at which it has the start's clearance above the ground,
/// and above every obstacle that it would otherwise overlap.
pub(in crate::articulated) fn starting_height(
    model: &Model,
    start: Start,
    environment: &Environment,
) -> f64 {
    place(model, start, environment).0
}

fn shapes(model: &Model) -> impl Iterator<Item = &Shape> {
    model.bodies.iter().flat_map(|body| &body.shapes)
}

/// The height of the origin on a bare floor.
fn resting_height(model: &Model, start: Start) -> f64 {
    start.clearance - shapes(model).map(lowest_point).fold(f64::INFINITY, f64::min)
}

/// The starting height, and the obstacle that decides it.
fn place(model: &Model, start: Start, environment: &Environment) -> (f64, Option<usize>) {
    let height = resting_height(model, start);
    if environment.obstacles.is_empty() && environment.height_map.is_none() {
        return (height, None);
    }
    let rotation = DQuat::from_rotation_z(-start.azimuth);
    let world = Axes { rotation, origin: rotation * DVec3::new(-start.x, -start.y, 0.0) };
    let blocks: Vec<Block> =
        shapes(model).flat_map(|shape| Block::of_shape(&boxed(shape), world)).collect();
    let on_map = |map| height_on_map(&blocks, map) + start.clearance;
    let height = environment.height_map.as_ref().map_or(height, on_map);
    clear(&blocks, height, start.clearance, environment)
}

/// The least lift that leaves no part of some blocks under a height map.
fn height_on_map(blocks: &[Block], map: &HeightMap) -> f64 {
    let surface = map.surface();
    let lift = |least: f32, block: &Block| {
        let sides = block.sides().map(|side| surface.stretch(side.into()));
        GridBox { centre: surface.to_grid(block.centre.into()), sides }.lift(surface, least)
    };
    blocks.iter().fold(f32::NEG_INFINITY, lift).into()
}

/// The height of the ground under the origin: where a rod as tall as the root's first shape would
/// stand. So boxes stacked there count, and a roof does not.
fn ground(model: &Model, start: Start, environment: &Environment) -> f64 {
    let first = &model.bodies[0].shapes[0];
    let half = DVec3::new(TOLERANCE, TOLERANCE, first.position.z - lowest_point(first));
    let rod = Shape {
        geometry: Geometry::Box { half },
        position: DVec3::new(start.x, start.y, half.z),
        rotation: DQuat::IDENTITY,
        part: 0,
    };
    let world = Axes { rotation: DQuat::IDENTITY, origin: DVec3::ZERO };
    let rod: Vec<Block> = Block::of_shape(&rod, world).collect();
    let place = DVec2::new(start.x, start.y);
    let base = environment.height_map.as_ref().map_or(0.0, |map| map.height_at(place));
    clear(&rod, base + start.clearance, start.clearance, environment).0 - start.clearance
}

/// The least lift, from `height` up, that leaves some blocks clear of every obstacle; and the last
/// obstacle that they were lifted over.
fn clear(
    blocks: &[Block],
    height: f64,
    clearance: f64,
    environment: &Environment,
) -> (f64, Option<usize>) {
    let mut blocked: Vec<([f64; 2], usize)> = Vec::new();
    for (index, obstacle) in environment.obstacles.iter().enumerate() {
        let axes = DMat3::from_quat(obstacle.rotation);
        let sides = [0, 1, 2].map(|axis| axes.col(axis) * obstacle.half[axis]);
        let bounds = (sides[0].abs() + sides[1].abs() + sides[2].abs()).truncate();
        let is_near = |block: &&Block| {
            let gap = (block.centre - obstacle.position).truncate().abs() - bounds;
            gap.max_element() <= block.half.element_sum() + TOLERANCE
        };
        let heights = |block| Some((overlapping_heights(block, obstacle, sides)?, index));
        blocked.extend(blocks.iter().filter(is_near).filter_map(heights));
    }
    blocked.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
    let mut placed = (height, None);
    for ([low, high], obstacle) in blocked {
        if low < placed.0 && placed.0 < high + clearance {
            placed = (high + clearance, Some(obstacle));
        }
    }
    placed
}

fn lowest_point(shape: &Shape) -> f64 {
    let down = shape.rotation.inverse() * DVec3::Z;
    shape.position.z
        - match shape.geometry {
            Geometry::Box { half } => down.abs().dot(half),
            Geometry::Cylinder { radius, half_length } => {
                down.truncate().length() * radius + down.z.abs() * half_length
            }
        }
}

fn boxed(shape: &Shape) -> Shape {
    let Geometry::Cylinder { radius, half_length } = shape.geometry else { return *shape };
    Shape { geometry: Geometry::Box { half: DVec3::new(radius, radius, half_length) }, ..*shape }
}

/// The range of lifts over which two boxes overlap: that for which none of the 15 axes parts them.
fn overlapping_heights(
    block: &Block,
    obstacle: &Obstacle,
    obstacle_sides: [DVec3; 3],
) -> Option<[f64; 2]> {
    let sides = [obstacle_sides, block.sides()];
    let crossed = sides[0].into_iter().flat_map(|a| sides[1].map(|b| a.cross(b)));
    let [mut low, mut high] = [f64::NEG_INFINITY, f64::INFINITY];
    for axis in sides
        .as_flattened()
        .iter()
        .copied()
        .chain(crossed)
        .filter(|axis| axis.length_squared() > 1e-24)
    {
        let axis = axis.normalize();
        let shadows: f64 = sides.as_flattened().iter().map(|side| side.dot(axis).abs()).sum();
        let offset = (obstacle.position - block.centre).dot(axis);
        if axis.z.abs() > 1e-9 {
            let ends = [(offset - shadows) / axis.z, (offset + shadows) / axis.z];
            [low, high] = [low.max(ends[0].min(ends[1])), high.min(ends[0].max(ends[1]))];
        } else if offset.abs() >= shadows {
            return None;
        }
    }
    (low < high).then_some([low, high])
}
