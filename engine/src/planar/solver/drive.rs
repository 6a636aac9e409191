//! From the commands on a robot's wheels to its displacement.

use crate::lanes::{Lanes, Mask, fused_polynomial, lane_struct};
use crate::planar::Arena;
use crate::planar::layout::{Displacement, Place, Room};
use crate::planar::plane::Vec2;

lane_struct! {
    /// The commands to a robot's wheels, in -1..1.
    pub struct Wheels<L> { pub left: L, pub right: L }
}

/// The constants of a robot's motion in one step.
#[derive(Clone, Copy)]
pub struct DifferentialDrive<L: Lanes> {
    /// How far one wheel at full speed moves the centre, and turns the robot.
    length_per_wheel: f32,
    turn_per_wheel: f32,
    radius: f32,
    /// The coefficient of friction between its rim and a wall.
    friction: f32,
    room: Room<L>,
}

impl<L: Lanes> DifferentialDrive<L> {
    #[inline(always)]
    pub fn new(arena: &Arena) -> Self {
        Self {
            length_per_wheel: arena.stride() / 2.0,
            turn_per_wheel: arena.stride() / arena.chassis.track,
            radius: arena.chassis.radius,
            friction: (arena.chassis.friction * arena.wall_friction).sqrt(),
            room: Room::of_robot(arena),
        }
    }

    /// How a free robot moves if it meets nothing but the walls.
    #[inline(always)]
    pub fn among_walls(self, wheels: Wheels<L>, place: Place<L>) -> Displacement<L> {
        let (motion, Room { low, high }) = (self.roll(wheels, place.facing), self.room);
        let push = motion.shift.within(low - place.centre, high - place.centre) - motion.shift;
        if (push.x.magnitude() + push.y.magnitude()).above(L::zero()).any() {
            self.slide_along_walls(motion, push)
        } else {
            motion
        }
    }

    /// It follows an arc. For a length s and a turn θ, the chord in the robot's frame is
    /// s (sin θ / θ, (1 - cos θ) / θ), here as series.
    #[inline(always)]
    pub fn roll(self, wheels: Wheels<L>, facing: Vec2<L>) -> Displacement<L> {
        let length = (wheels.left + wheels.right) * self.length_per_wheel;
        let turn = (wheels.right - wheels.left) * self.turn_per_wheel;
        let square = turn * turn;
        let along = fused_polynomial(square, [-1.0 / 5040.0, 1.0 / 120.0, -1.0 / 6.0, 1.0]);
        let aside = fused_polynomial(square, [-1.0 / 40_320.0, 1.0 / 720.0, -1.0 / 24.0, 0.5]);
        let shift = (Vec2::new(along, aside * turn) * length).out_of(facing);
        Displacement { shift, turn, is_awake: Mask::splat(true) }
    }

    /// The contact of a lone disc with the walls, which needs no sweeps. It is by far the commonest.
    #[inline(always)]
    fn slide_along_walls(self, motion: Displacement<L>, push: Vec2<L>) -> Displacement<L> {
        let (shift, turn) = (motion.shift + push, motion.turn);
        let (rub_y, spin) = self.rub(push.x, shift.y, turn);
        // Swapping the axes mirrors the plane, and so the sense of a turn.
        let (rub_x, mirrored_spin) = self.rub(push.y, shift.x, -(turn + spin));
        Displacement {
            shift: shift + Vec2::new(rub_x, rub_y),
            turn: turn + spin - mirrored_spin,
            ..motion
        }
    }

    /// What friction adds to a disc's `slide` in y and to its turn, when a wall pushes it in x.
    ///
    /// Friction at the rim that shifts a uniform disc by j also turns its rim by 2j, so j = -slip / 3
    /// stops the slip. Coulomb's law caps j at μ times the push.
    #[inline(always)]
    fn rub(self, push: L, slide: L, turn: L) -> (L, L) {
        let limit = push.magnitude() * self.friction;
        let arm = push.above(L::zero()).negate(L::splat(self.radius));
        let shift = (turn.mul_add(arm, slide) * (-1.0 / 3.0)).within(-limit, limit);
        (shift, shift * arm * (2.0 / (self.radius * self.radius)))
    }
}
