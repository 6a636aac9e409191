//! How holders steer, and how they and their blocks move together.

use crate::lanes::{Lanes, Mask, read_lane};
use crate::planar::Arena;
use crate::planar::layout::{BodyColumns, BodyIndex, Displacement, Place, Records, WorkList};
use crate::planar::plane::Vec2;
use crate::planar::solver::drive::{DifferentialDrive, Wheels};
use std::f32::consts::FRAC_2_PI;

/// The grips of a pack's running trials, in order of robot.
pub struct Carrying<L: Lanes> {
    /// Each one's robot and block, and its offset's x and y.
    grips: WorkList<L, 4>,
    /// For each grip on a carried block: the robot, the block, and one over the number of holders.
    pulls: Vec<(BodyIndex, BodyIndex, f32)>,
    /// The holders' commands in the last step.
    commands: Vec<Wheels<L>>,
}

impl<L: Lanes> Carrying<L> {
    pub fn new(robots: usize) -> Self {
        Self {
            grips: WorkList::with_capacity(robots),
            pulls: Vec::with_capacity(robots),
            commands: Vec::with_capacity(robots.div_ceil(L::WIDTH)),
        }
    }

    /// Lists the grips of these trials afresh.
    #[inline(always)]
    pub fn rebuild(&mut self, columns: &BodyColumns, trials: &[usize]) {
        self.grips.clear();
        self.pulls.clear();
        for &trial in trials {
            for robot in columns.rows.robots_of(trial) {
                let Some(grip) = columns.holds[robot].grip else { continue };
                let (block, [x, y]) = (columns.rigid_bodies[robot].0, grip.offset);
                self.grips.push([robot.splat(), block.splat(), x, y]);
                if columns.holders[block].is_full() {
                    self.pulls.push((robot, block, 1.0 / columns.holders[block].count() as f32));
                }
            }
        }
    }

    /// Steers the holders. By the cooperation rule, a block that has all its holders moves at the
    /// mean of their velocities. Every other block stays where it is, unless a contact pushes it.
    #[inline(always)]
    pub fn drive(&mut self, arena: &Arena, columns: &mut BodyColumns) {
        let (places, displacements) = (&*columns.places, &mut *columns.displacements);
        let (drive, [west, south, east, north]) = (DifferentialDrive::new(arena), arena.zone);
        let goal = Vec2::splat(Vec2::new(west + east, south + north) * 0.5);
        self.commands.clear();
        for robots in self.grips.field_vectors(0) {
            let Place { centre, facing } = places.gather(robots);
            let wheels = steer_to_zone((goal - centre).seen_from(facing));
            let rolling = drive.roll(wheels, facing);
            displacements.scatter(robots, Displacement { is_awake: Mask::splat(false), ..rolling });
            self.commands.push(wheels);
        }
        for &(robot, block, share) in &self.pulls {
            let pull = displacements[robot].shift * share;
            displacements[block].shift += pull;
        }
    }

    /// Puts each holder at its offset from its block.
    #[inline(always)]
    pub fn follow_blocks(&self, columns: &mut BodyColumns) {
        let places = &mut *columns.places;
        for ([robots, blocks, &x, &y], _) in self.grips.vectors() {
            let centre = places.gather(blocks).centre + Vec2::new(x, y);
            let facing = places.gather(robots).facing;
            places.scatter(robots, Place { centre, facing });
        }
    }

    /// Each holder's commands in the last step.
    pub fn commands(&self) -> impl Iterator<Item = (BodyIndex, Wheels<f32>)> {
        self.grips.field(0).iter().enumerate().map(|(position, &robot)| {
            (BodyIndex(robot), read_lane::<L, _, _>(&self.commands[position / L::WIDTH], position))
        })
    }
}

/// The carrying rule: make for the zone's centre, which is at `target` in the robot's frame, in
/// reverse if it lies behind. The wheel on the far
/// side runs flat out. The near one slows with the angle φ between the target and the robot's axis,
/// to a stop at a right angle. φ comes from atan z ≈ z / (1 + 0.28 z²), for z up to 1.
#[inline(always)]
fn steer_to_zone<L: Lanes>(target: Vec2<L>) -> Wheels<L> {
    let (along, aside) = (target.x.magnitude(), target.y.magnitude());
    let (less, more) = (along.lesser(aside), along.greater(aside));
    let quarters = less * more * FRAC_2_PI / (more * more + less * less * 0.28 + 1e-12);
    let one = L::splat(1.0);
    let near_wheel = aside.below(along).select(one - quarters, quarters);
    let (is_behind, is_right) = (target.x.below(L::zero()), target.y.below(L::zero()));
    Wheels {
        left: is_behind.negate(is_right.select(one, near_wheel)),
        right: is_behind.negate(is_right.select(near_wheel, one)),
    }
}
