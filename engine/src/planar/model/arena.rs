//! The constant part of a trial, in metres, kilograms and seconds.

use serde::{Deserialize, Serialize};
use std::f32::consts::{FRAC_1_SQRT_2, SQRT_2};

/// The most robots in a trial.
pub const ROBOT_LIMIT: usize = 1000;
/// The most blocks in a trial.
pub const BLOCK_LIMIT: usize = 1000;
/// The most robots that one block may need.
pub const TEAM_LIMIT: usize = 8;
/// The longest side of an arena, at which `f32` still resolves 0.06 mm.
const SIDE_LIMIT: f32 = 1000.0;
/// The most that a robot may turn in a step, in radians. The series for its arc holds up to here.
const TURN_LIMIT: f32 = 1.5;

/// A walled rectangle with its origin in a corner, what is in it, and the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Arena {
    /// Width and height.
    pub size: [f32; 2],
    /// The gathering zone: least x, least y, greatest x, greatest y.
    pub zone: [f32; 4],
    /// The walls' coefficient of friction. A contact has the geometric mean of its two sides'.
    pub wall_friction: f32,
    /// The number of robots.
    pub robots: u32,
    /// The body that they share.
    pub chassis: Chassis,
    /// The blocks.
    pub blocks: Vec<Block>,
    /// How robots take hold of blocks, if they do.
    pub gripping: Option<Gripping>,
    /// The length of a step.
    pub time_step: f32,
    /// The most steps in a trial.
    pub steps: u32,
}

/// A uniform disc on two wheels.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chassis {
    /// Its radius.
    pub radius: f32,
    /// Its mass.
    pub mass: f32,
    /// Its rim's coefficient of friction.
    pub friction: f32,
    /// The distance between its wheels.
    pub track: f32,
    /// A wheel's speed at a command of 1.
    pub top_speed: f32,
}

/// A uniform square to be gathered.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The length of a side.
    pub side: f32,
    /// Its mass.
    pub mass: f32,
    /// Its sides' coefficient of friction.
    pub friction: f32,
    /// What gathering it is worth.
    pub value: f32,
    /// The number of robots that it takes to carry it, and the most that can hold it.
    pub team: u32,
}

/// When robots take hold of a block, and let go.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gripping {
    /// The greatest gap between a robot's rim and a block that it grips.
    pub reach: f32,
    /// The steps that a robot waits in a short team before it lets go, if it ever does.
    pub patience: Option<u32>,
}

/// Why something cannot be simulated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs)]
pub enum Unsound {
    #[error("an arena holds 1 to {ROBOT_LIMIT} robots and up to {BLOCK_LIMIT} blocks")]
    Count,
    #[error("a size, mass, speed or friction is out of range")]
    Quantity,
    #[error("the zone must lie inside the arena, with room for every block at any angle")]
    Zone,
    #[error(
        "in one step a robot may move at most its radius and half a block's side, and turn \
         {TURN_LIMIT} rad; lower the speed or shorten the time step"
    )]
    Stride,
    #[error("the robots and blocks do not fit in the arena outside the zone")]
    Crowded,
    #[error("the controller's sensors or network are out of range, or do not match")]
    Controller,
    #[error("the robots and blocks do not match the arena")]
    State,
}

impl Block {
    /// The radius of the circle through its corners.
    pub fn bounding_radius(&self) -> f32 {
        self.side * FRAC_1_SQRT_2
    }
}

impl Arena {
    /// The farthest that a robot drives in one step.
    pub fn stride(&self) -> f32 {
        self.chassis.top_speed * self.time_step
    }

    /// Whether the solver can step it.
    pub fn check(&self) -> Result<(), Unsound> {
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        let has_robots = (1..=ROBOT_LIMIT).contains(&(self.robots as usize));
        require(has_robots && self.blocks.len() <= BLOCK_LIMIT, Unsound::Count)?;
        require(self.has_sound_quantities(), Unsound::Quantity)?;

        let sides = || self.blocks.iter().map(|block| block.side);
        let widest =
            sides().fold(2.0 * self.chassis.radius, |widest, side| widest.max(side * SQRT_2));
        let zone_fits = |axis: usize| {
            let (low, high) = (self.zone[axis], self.zone[axis + 2]);
            low >= 0.0 && high <= self.size[axis] && high - low >= widest
        };
        require(zone_fits(0) && zone_fits(1), Unsound::Zone)?;

        let thinnest = sides().fold(self.chassis.radius, |thinnest, side| thinnest.min(side / 2.0));
        let turn = 2.0 * self.stride() / self.chassis.track;
        require(self.stride() <= thinnest && turn <= TURN_LIMIT, Unsound::Stride)
    }

    fn has_sound_quantities(&self) -> bool {
        let is_positive = |value: f32| (1e-4..=1e6).contains(&value);
        let is_finite = |value: f32| (0.0..=1e6).contains(&value);
        let is_sound = |block: &Block| {
            [block.side, block.mass, block.value].into_iter().all(is_positive)
                && is_finite(block.friction)
                && (1..=TEAM_LIMIT).contains(&(block.team as usize))
        };
        let Chassis { radius, mass, friction, track, top_speed } = self.chassis;
        [radius, mass, track, self.time_step].into_iter().all(is_positive)
            && [friction, top_speed, self.wall_friction, self.reach()].into_iter().all(is_finite)
            && self.size.iter().all(|&side| is_positive(side) && side <= SIDE_LIMIT)
            && self.blocks.iter().all(is_sound)
    }

    pub(crate) fn reach(&self) -> f32 {
        self.gripping.map_or(0.0, |gripping| gripping.reach)
    }

    pub(crate) fn patience(&self) -> Option<u32> {
        self.gripping.and_then(|gripping| gripping.patience)
    }

    /// The gap below which two bodies may meet in the next step.
    pub(crate) fn contact_margin(&self) -> f32 {
        2.0 * self.stride()
    }

    /// The farthest that anything moves in one step, however it is squeezed.
    pub(crate) fn shift_limit(&self) -> f32 {
        2.0 * self.stride() + 0.1 * self.chassis.radius
    }
}
