//! How far bodies have sunk into each other. It shares no geometry with the solver, so it can check it.

use crate::planar::{Arena, Placement, State};
use glam::DVec2;

/// All points within `rounding` of a square. A robot has no sides, and a block no rounding.
struct RoundedSquare {
    centre: DVec2,
    facing: DVec2,
    half_side: f64,
    rounding: f64,
}

impl RoundedSquare {
    fn new(placement: Placement, side: f32, rounding: f32) -> Self {
        let (sine, cosine) = libm::sincos(placement.angle.into());
        Self {
            centre: DVec2::new(placement.x.into(), placement.y.into()),
            facing: DVec2::new(cosine, sine),
            half_side: f64::from(side) / 2.0,
            rounding: rounding.into(),
        }
    }

    /// How far it reaches from its centre along a unit vector.
    fn extent(&self, axis: DVec2) -> f64 {
        let spread = self.facing.dot(axis).abs() + self.facing.perp_dot(axis).abs();
        self.half_side * spread + self.rounding
    }

    /// The distance from its surface to a point, which is negative inside.
    fn distance(&self, point: DVec2) -> f64 {
        let offset = point - self.centre;
        let local = DVec2::new(self.facing.dot(offset), self.facing.perp_dot(offset));
        let beyond = local.abs() - self.half_side;
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - self.rounding
    }

    /// The shortest move that parts the two, or something negative if they are apart.
    fn depth_in(&self, other: &Self) -> f64 {
        if self.half_side == 0.0 {
            return self.rounding - other.distance(self.centre);
        } else if other.half_side == 0.0 {
            return other.depth_in(self);
        }
        let offset = other.centre - self.centre;
        let along = |axis| self.extent(axis) + other.extent(axis) - offset.dot(axis).abs();
        let axes = [self.facing, self.facing.perp(), other.facing, other.facing.perp()];
        axes.into_iter().map(along).fold(f64::INFINITY, f64::min)
    }

    /// The least and greatest corner of the box around it.
    fn bounds(&self) -> [DVec2; 2] {
        let extent = self.extent(DVec2::X);
        [self.centre - extent, self.centre + extent]
    }
}

impl State {
    /// The deepest that any robot or block is in another or in a wall, in metres.
    pub fn deepest_overlap(&self, arena: &Arena) -> f64 {
        let robots = self
            .robots
            .iter()
            .map(|robot| RoundedSquare::new(robot.placement, 0.0, arena.chassis.radius));
        let blocks = self.blocks.iter().zip(&arena.blocks);
        let blocks =
            blocks.map(|(block, build)| RoundedSquare::new(block.placement, build.side, 0.0));
        let mut shapes: Vec<_> = robots.chain(blocks).map(|one| (one.bounds(), one)).collect();
        shapes.sort_by(|([a, _], _), ([b, _], _)| a.x.total_cmp(&b.x));

        let size = DVec2::from(arena.size.map(f64::from));
        let mut deepest = 0.0_f64;
        for (index, ([low, high], shape)) in shapes.iter().enumerate() {
            deepest = deepest.max((*high - size).max(-*low).max_element());
            let later = shapes[index + 1..].iter().take_while(|([start, _], _)| start.x < high.x);
            deepest = later.map(|(_, other)| shape.depth_in(other)).fold(deepest, f64::max);
        }
        deepest
    }
}
