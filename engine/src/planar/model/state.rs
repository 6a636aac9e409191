//! All that changes in a trial, in a form that knows nothing of lanes.
//!
//! There are no velocities: wheels reach their speed at once, and the floor stops a block as soon as
//! nothing pushes it.

use super::arena::{Arena, Unsound};
use crate::{Fingerprint, Random};
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// The least gap between the boxes around scattered bodies, in metres.
const CLEARANCE: f64 = 0.03;
/// How often a body's place is drawn before the arena counts as full.
const DRAW_LIMIT: usize = 100_000;

/// A body's centre in metres, and its angle in -π..π, anticlockwise from the x axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Placement {
    pub x: f32,
    pub y: f32,
    pub angle: f32,
}

/// A robot's hold on a block: a pivot at the robot's centre.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Grip {
    /// The block's index.
    pub block: u32,
    /// From the block's centre to the robot's. A held block does not rotate, so this is constant.
    pub offset: [f32; 2],
    /// The steps spent in a short team, counted only where patience is limited.
    pub waited: u32,
}

/// One robot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RobotState {
    /// Where it is.
    pub placement: Placement,
    /// What it holds.
    pub grip: Option<Grip>,
    /// A block that it gave up on, and will not grip again until it has been out of reach.
    pub shuns: Option<u32>,
}

/// One block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BlockState {
    /// Where it is.
    pub placement: Placement,
    /// Whether it has been delivered.
    pub is_gathered: bool,
    /// Whether it moved in the last step, and so may have been pushed into a resting block.
    pub is_stirred: bool,
}

/// A trial between two steps.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// The number of steps taken.
    pub step: u32,
    /// The robots.
    pub robots: Vec<RobotState>,
    /// The blocks, in the arena's order.
    pub blocks: Vec<BlockState>,
}

/// What a trial has achieved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ending {
    /// The number of blocks gathered.
    pub blocks: u32,
    /// Their share of the value of all blocks.
    pub share: f64,
    /// The steps that it took to gather all blocks, or else the whole length of a trial.
    pub steps: u32,
}

impl Ending {
    pub(crate) fn new(arena: &Arena, step: u32, gathered: impl Iterator<Item = bool>) -> Self {
        let (mut blocks, mut value, mut total) = (0, 0.0, 0.0);
        for (block, is_gathered) in arena.blocks.iter().zip(gathered) {
            total += f64::from(block.value);
            if is_gathered {
                (blocks, value) = (blocks + 1, value + f64::from(block.value));
            }
        }
        let is_complete = blocks > 0 && blocks as usize == arena.blocks.len();
        let share = if blocks == 0 { 0.0 } else { value / total };
        Self { blocks, share, steps: if is_complete { step } else { arena.steps } }
    }
}

impl State {
    /// A start with nothing held or gathered.
    pub fn start(robots: &[Placement], blocks: &[Placement]) -> Self {
        let robot = |&placement| RobotState { placement, ..RobotState::default() };
        let block = |&placement| BlockState { placement, is_gathered: false, is_stirred: true };
        Self {
            step: 0,
            robots: robots.iter().map(robot).collect(),
            blocks: blocks.iter().map(block).collect(),
        }
    }

    /// The start numbered `layout`: everything at a uniform place and angle, apart and outside the
    /// zone. Blocks start at least their own width from the walls, so robots can get round them.
    pub fn scatter(arena: &Arena, layout: u64) -> Result<Self, Unsound> {
        let mut floor = Scatterer {
            size: arena.size.map(f64::from),
            taken: vec![arena.zone.map(f64::from)],
            random: Random::stream(layout, "planar layout", 0, 0),
        };
        let blocks = arena.blocks.iter().map(|block| {
            let spread = |angle: f64| libm::sin(angle).abs() + libm::cos(angle).abs();
            floor.place(|angle| f64::from(block.side) * spread(angle), 1.0)
        });
        let blocks = blocks.collect::<Result<Vec<_>, _>>()?;
        let diameter = 2.0 * f64::from(arena.chassis.radius);
        let robots = (0..arena.robots).map(|_| floor.place(|_| diameter, 0.5));
        Ok(Self::start(&robots.collect::<Result<Vec<_>, _>>()?, &blocks))
    }

    /// Whether it can be a moment of a trial in `arena`.
    pub fn check(&self, arena: &Arena) -> Result<(), Unsound> {
        let is_inside = |placement: &Placement| {
            (0.0..=arena.size[0]).contains(&placement.x)
                && (0.0..=arena.size[1]).contains(&placement.y)
                && placement.angle.abs() <= 3.2
        };
        let mut holders = vec![0; arena.blocks.len()];
        let mut is_held_soundly = |grip: Grip, holder: Placement| {
            let index = grip.block as usize;
            self.blocks.get(index).is_some_and(|block| {
                holders[index] += 1;
                !block.is_gathered
                    && holders[index] <= arena.blocks[index].team
                    && (block.placement.x + grip.offset[0] - holder.x).abs() < 0.01
                    && (block.placement.y + grip.offset[1] - holder.y).abs() < 0.01
            })
        };
        let is_sound = (self.robots.len(), self.blocks.len())
            == (arena.robots as usize, arena.blocks.len())
            && self.step <= arena.steps
            && self.blocks.iter().all(|block| is_inside(&block.placement))
            && self.robots.iter().all(|robot| {
                is_inside(&robot.placement)
                    && robot.grip.is_none_or(|grip| is_held_soundly(grip, robot.placement))
                    && robot.shuns.is_none_or(|block| (block as usize) < self.blocks.len())
            });
        if is_sound { Ok(()) } else { Err(Unsound::State) }
    }

    /// What the trial would end with if nothing more were gathered.
    pub fn achieved(&self, arena: &Arena) -> Ending {
        Ending::new(arena, self.step, self.blocks.iter().map(|block| block.is_gathered))
    }

    /// A hash of everything but the step number.
    pub fn fingerprint(&self) -> u64 {
        fingerprint(self.robots.iter().copied(), self.blocks.iter().copied())
    }
}

pub(crate) fn fingerprint(
    robots: impl Iterator<Item = RobotState>,
    blocks: impl Iterator<Item = BlockState>,
) -> u64 {
    let mut hash = Fingerprint::default();
    let mut add = |Placement { x, y, angle }, flags: [u32; 3]| {
        [x, y, angle].into_iter().for_each(|number| hash.add_number(number));
        hash.add(u64::from(flags[0]) | u64::from(flags[1]) << 16 | u64::from(flags[2]) << 32);
    };
    for robot in robots {
        let (held, waited) = robot.grip.map_or((0, 0), |grip| (grip.block + 1, grip.waited));
        add(robot.placement, [held, robot.shuns.map_or(0, |block| block + 1), waited]);
    }
    for block in blocks {
        add(block.placement, [block.is_gathered.into(), block.is_stirred.into(), 0]);
    }
    hash.value()
}

/// Puts bodies on the floor one by one, each clear of those before it.
struct Scatterer {
    size: [f64; 2],
    /// Boxes as least x, least y, greatest x, greatest y.
    taken: Vec<[f64; 4]>,
    random: Random,
}

impl Scatterer {
    /// Places a body whose box has a `width` at each angle, `inset` widths or more from the walls.
    fn place(&mut self, width: impl Fn(f64) -> f64, inset: f64) -> Result<Placement, Unsound> {
        for _ in 0..DRAW_LIMIT {
            let angle = self.random.between(-PI, PI);
            let width = width(angle) + CLEARANCE;
            let [x, y] =
                self.size.map(|side| self.random.between(inset * width, side - inset * width));
            let own = [x - width / 2.0, y - width / 2.0, x + width / 2.0, y + width / 2.0];
            let meets = |other: &[f64; 4]| {
                own[0] < other[2] && other[0] < own[2] && own[1] < other[3] && other[1] < own[3]
            };
            let has_room = self.size.iter().all(|&side| side >= 2.0 * inset * width);
            if has_room && !self.taken.iter().any(meets) {
                self.taken.push(own);
                return Ok(Placement { x: x as f32, y: y as f32, angle: angle as f32 });
            }
        }
        Err(Unsound::Crowded)
    }
}
