//! The components of a pack's world. Each body is an entity, and so is each trial.
//!
//! A struct that is generic over lanes is stored as its `f32` form, one for each body.

use super::records::{BodyIndex, Record};
use crate::lanes::{Lanes, Mask, lane_struct};
use crate::planar::plane::Vec2;
use crate::planar::{Ending, Grip, TEAM_LIMIT};
use bytemuck::{Pod, Zeroable};

lane_struct! {
    /// Where a body is. `facing` is the unit vector at its [`Angle`].
    pub struct Place<L> { pub centre: Vec2<L>, pub facing: Vec2<L> }
}
lane_struct! {
    /// How a body is about to move in this step.
    pub struct Displacement<L> {
        pub shift: Vec2<L>,
        pub turn: L,
        /// Set for a free robot, and for a block that is carried, has just moved or has just had its
        /// holders changed. Two bodies that are not awake cannot collide.
        pub is_awake: Mask<L>,
    }
}
lane_struct! {
    /// How a free robot, or a block together with its holders, yields to a push.
    pub struct Mobility<L> {
        /// One over the mass, and one over the moment of inertia.
        pub linear: L,
        pub angular: L,
        /// Its [`RightOfWay`].
        pub rank: L,
        pub unused: L,
    }
}
lane_struct! {
    /// A block as others see and touch it.
    pub struct Surface<L> {
        /// Half its side.
        pub half: L,
        /// The number of robots that it needs.
        pub needed: L,
        /// The root of its coefficient of friction.
        pub roughness: L,
        /// Whether a robot may grip it.
        pub is_open: Mask<L>,
    }
}
lane_struct! {
    /// A box in which a centre must stay. A block's is that which keeps its holders inside the walls.
    pub struct Room<L> { pub low: Vec2<L>, pub high: Vec2<L> }
}
lane_struct! {
    /// Where a body was when the sensors' neighbour lists, and the broad phase's pairs, were made.
    pub struct Anchors<L> { pub neighbours: Vec2<L>, pub pairs: Vec2<L> }
}

macro_rules! records {
    ($($name:ident),*) => {
        $(impl Record for $name<f32> { type Wide<L: Lanes> = $name<L>; })*
    };
}
records!(Place, Displacement, Mobility, Surface, Room, Anchors);

/// A body's angle, in -π..π.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Angle(pub f32);

/// The square of a body's distance from its anchor in the neighbour lists.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct Drift(pub f32);

/// The rigid body that a body is part of: itself, or the block that it holds.
#[derive(Clone, Copy)]
pub struct RigidBody(pub BodyIndex);

/// A body is not moved by one that comes earlier here.
#[derive(Clone, Copy)]
pub enum RightOfWay {
    /// A free robot, or a block that nobody holds.
    Loose,
    /// A block with too few holders.
    Waiting,
    /// A block with all the holders that it needs.
    Carried,
    Wall,
}

impl RightOfWay {
    #[inline(always)]
    pub fn rank(self) -> f32 {
        f32::from(self as u8)
    }
}

impl Mobility<f32> {
    pub fn new(linear: f32, angular: f32, right_of_way: RightOfWay) -> Self {
        Self { linear, angular, rank: right_of_way.rank(), unused: 0.0 }
    }
}

impl<L: Lanes> Displacement<L> {
    #[inline(always)]
    pub fn still(is_awake: Mask<L>) -> Self {
        Self { shift: Vec2::zero(), turn: L::zero(), is_awake }
    }
}

/// A robot's ties to the blocks of its trial.
#[derive(Clone, Copy, Default)]
pub struct Hold {
    pub grip: Option<Grip>,
    pub shuns: Option<u32>,
}

/// Who holds a block, and what has become of it.
#[derive(Clone, Copy, Default)]
pub struct Holders {
    /// Their indices. Ascending, so that nothing depends on who came first.
    members: [u16; TEAM_LIMIT],
    count: u8,
    pub needed: u8,
    pub is_gathered: bool,
}

impl Holders {
    pub fn members(&self) -> impl Iterator<Item = BodyIndex> + use<> {
        self.members.into_iter().take(self.count()).map(|member| BodyIndex(member.into()))
    }

    pub fn count(&self) -> usize {
        self.count.into()
    }

    pub fn is_full(&self) -> bool {
        self.count == self.needed
    }

    pub fn join(&mut self, robot: BodyIndex) {
        self.members[self.count()] = robot.0 as u16;
        self.count += 1;
        self.members[..self.count.into()].sort_unstable();
    }

    pub fn leave(&mut self, robot: BodyIndex) {
        if let Some(position) = self.members().position(|member| member == robot) {
            self.members.copy_within(position + 1.., position);
            self.count -= 1;
        }
    }
}

/// How far a trial has come.
#[derive(Clone, Copy)]
pub struct TrialStatus {
    pub step: u32,
    pub blocks_left: u32,
    /// The state's hash at the last look for a standstill.
    pub last_seen: Option<u64>,
    pub ending: Option<Ending>,
}
