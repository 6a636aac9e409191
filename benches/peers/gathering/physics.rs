//! All that the task asks of a 2D engine.

use glam::Vec2;
use morphevo_engine::planar::{Arena, Placement};

/// Half the thickness of a wall, in metres.
const WALL: f32 = 1.0;

/// Where a body is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub centre: Vec2,
    /// The unit vector along its own x axis.
    pub ahead: Vec2,
}

impl Pose {
    pub fn to_local(self, point: Vec2) -> Vec2 {
        let offset = point - self.centre;
        Vec2::new(self.ahead.dot(offset), self.ahead.perp_dot(offset))
    }

    pub fn to_world(self, point: Vec2) -> Vec2 {
        self.centre + self.ahead.rotate(point)
    }

    /// From a point to a square with this pose. It is 0 inside.
    pub fn distance_to_square(self, side: f32, point: Vec2) -> f32 {
        (self.to_local(point).abs() - side / 2.0).max(Vec2::ZERO).length()
    }
}

impl From<Placement> for Pose {
    fn from(Placement { x, y, angle }: Placement) -> Self {
        Self { centre: Vec2::new(x, y), ahead: Vec2::from_angle(angle) }
    }
}

/// A body, by its index in the arena.
#[derive(Clone, Copy)]
pub enum Body {
    Robot(usize),
    Block(usize),
}

/// A change to an engine's world. A trial's calls are recorded, and timed when they are made again.
#[derive(Clone, Copy)]
pub enum Call {
    /// Makes a free robot, in place of its disc on a block if it has one.
    Free {
        robot: usize,
        pose: Pose,
    },
    /// Replaces a free robot with a disc on a block, which costs an engine less than a joint does.
    Weld {
        robot: usize,
        block: usize,
        offset: Vec2,
    },
    /// Gives a block its mass. An inertia of 0 keeps it from turning. The damping is per second.
    Weigh {
        block: usize,
        mass: f32,
        inertia: f32,
        damping: f32,
    },
    /// Sets a body's velocity, and its spin in rad/s.
    Drive {
        body: Body,
        velocity: Vec2,
        spin: f32,
    },
    Step,
}

/// A 2D engine's world.
pub trait Physics {
    /// Its solver's settings.
    type Options: Copy;

    /// The walls, and blocks that have yet to be weighed.
    fn new(arena: &Arena, blocks: &[Placement], options: Self::Options) -> Self;
    fn apply(&mut self, call: Call);
    /// Of a block or a free robot.
    fn pose(&self, body: Body) -> Pose;
}

/// The centre and half sides of each wall.
pub fn walls(arena: &Arena) -> [(Vec2, Vec2); 4] {
    let half = Vec2::from(arena.size) / 2.0;
    [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y]
        .map(|side| (half + side * (half + WALL), half * (1.0 - side.abs()) + WALL))
}
