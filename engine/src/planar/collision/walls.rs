//! Where a body meets the walls.

use super::shapes::{self, ContactPoint, Square};
use crate::lanes::{Lanes, Mask, SetBits};
use crate::planar::Arena;
use crate::planar::layout::{Place, Room, Surface};
use crate::planar::plane::Vec2;

impl<L: Lanes> Room<L> {
    /// The box in which a robot's centre stays.
    #[inline(always)]
    pub fn of_robot(arena: &Arena) -> Self {
        let inset = Vec2::new(arena.chassis.radius, arena.chassis.radius);
        Self { low: Vec2::splat(inset), high: Vec2::splat(Vec2::from(arena.size) - inset) }
    }

    /// The part of a block's room in which its own corners are inside the walls too.
    #[inline(always)]
    pub fn for_square(self, arena: &Arena, half: L, facing: Vec2<L>) -> Self {
        let (extent, size) = (shapes::extent(half, facing), Vec2::splat(arena.size.into()));
        Self { low: self.nearest(extent), high: self.nearest(size - extent) }
    }

    #[inline(always)]
    pub fn nearest(self, point: Vec2<L>) -> Vec2<L> {
        point.within(self.low, self.high)
    }

    /// Where a point is within the contact margin of its edge.
    #[inline(always)]
    pub fn is_near_edge(self, arena: &Arena, point: Vec2<L>) -> Mask<L> {
        let (below, above) = (point - self.low, self.high - point);
        let least = below.x.lesser(below.y).lesser(above.x.lesser(above.y));
        least.below(L::splat(arena.contact_margin()))
    }
}

/// Gives `add` each point at which a robot may meet the walls.
#[inline(always)]
pub fn collide_disc(arena: &Arena, centre: Vec2<f32>, mut add: impl FnMut(ContactPoint<f32>)) {
    let radius = arena.chassis.radius;
    let friction = (arena.chassis.friction * arena.wall_friction).sqrt();
    for (normal, distance) in near_walls(arena, centre, radius + arena.contact_margin()) {
        let arms = [normal * radius, Vec2::zero()];
        add(ContactPoint { normal, gap: distance - radius, friction, arms });
    }
}

/// Gives `add` each point at which a block may meet the walls.
#[inline(always)]
pub fn collide_square(
    arena: &Arena,
    place: Place<f32>,
    surface: Surface<f32>,
    mut add: impl FnMut(ContactPoint<f32>),
) {
    let (half, margin) = (surface.half, arena.contact_margin());
    let friction = surface.roughness * arena.wall_friction.sqrt();
    let reach = shapes::extent(half, place.facing).x + margin;
    for (normal, distance) in near_walls(arena, place.centre, reach) {
        for arm in shapes::face_ends(Square { place, half }, normal) {
            let gap = distance - arm.dot(normal);
            if gap < margin {
                add(ContactPoint { normal, gap, friction, arms: [arm, Vec2::zero()] });
            }
        }
    }
}

/// The direction and distance to each wall that is within `reach` of a point.
#[inline(always)]
fn near_walls(
    arena: &Arena,
    point: Vec2<f32>,
    reach: f32,
) -> impl Iterator<Item = (Vec2<f32>, f32)> {
    const NORMALS: [[f32; 2]; 4] = [[-1.0, 0.0], [1.0, 0.0], [0.0, -1.0], [0.0, 1.0]];
    let distances = [point.x, arena.size[0] - point.x, point.y, arena.size[1] - point.y];
    let near = (0..4).fold(0, |bits, wall| bits | u32::from(distances[wall] < reach) << wall);
    SetBits(near).map(move |wall| (NORMALS[wall].into(), distances[wall]))
}
