//! The components of a pack world.
//!
//! An entity is a *slot*: body number `i` of every robot in the pack, each in its own lane, with the
//! hinge to its parent. A lane whose robot has fewer bodies holds a massless one there, which adds
//! exact zeros to every sum. One more entity holds the [`Whole`] of each robot.
//!
//! A body's own frame has its origin on its hinge and z along the hinge's axis. "Placed" values are
//! in world axes, measured from the root's origin.

use super::spatial::{Cholesky, Inertia, RigidInertia, Spatial, accumulate_where, copy_where};
use crate::lanes::{Lanes, Mask, Mat3, Quat, Symmetric3, Vec3, lane_struct};
use bytemuck::Pod;

lane_struct! {
    /// A rotation and a position.
    pub(super) struct Frame<L> { pub rotation: Quat<L>, pub position: Vec3<L> }
}

impl Frame<f32> {
    pub const IDENTITY: Self = {
        let zero = Vec3 { x: 0.0, y: 0.0, z: 0.0 };
        Self { rotation: Quat { vector: zero, scalar: 1.0 }, position: zero }
    };
}

impl<L: Lanes> Frame<L> {
    /// A frame that is given in this one, in this one's surroundings.
    #[inline(always)]
    pub fn then(&self, inner: &Self) -> Self {
        Self {
            rotation: self.rotation * inner.rotation,
            position: self.position + self.rotation.rotate(inner.position),
        }
    }
}

lane_struct! {
    /// What never changes of a body.
    pub(super) struct Link<L> {
        /// Its frame in its parent's, at angle 0.
        pub rest: Frame<L>,
        pub mass: L,
        pub centre: Vec3<L>,
        /// About `centre`.
        pub inertia: Symmetric3<L>,
        /// A sphere around its shapes. The radius is -∞ in a lane that has no such body.
        pub sphere_centre: Vec3<L>,
        pub radius: L,
    }
}

lane_struct! {
    /// What never changes of a hinge.
    pub(super) struct Hinge<L> {
        /// The inertia ε that the factorisation adds to it, in kg m².
        pub armature: L,
        /// The share of that which is real, in kg m².
        pub rotor: L,
        /// Whether its motor is a constraint on its speed, with a row.
        pub holds_speed: Mask<L>,
        /// Whether its motor is a position servo, which needs no row.
        pub is_sprung: Mask<L>,
        /// Zero on a free hinge.
        pub max_torque: L,
        pub max_speed: L,
        /// A servo's greatest target angle; negative for other motors.
        pub reach: L,
        /// Where the body meets its parent, below and above angle 0; ∓∞ if it never does.
        pub limits: [L; 2],
        /// The lever arm of the contact at each limit, in m.
        pub levers: [L; 2],
    }
}

impl<L: Lanes> Hinge<L> {
    pub fn has_motor(&self) -> Mask<L> {
        self.holds_speed | self.is_sprung
    }
}

lane_struct! {
    /// The state of a hinge.
    pub(super) struct Turn<L> {
        pub angle: L,
        pub speed: L,
        /// The motor's latest command, in -1..1.
        pub command: L,
        /// The motor row's impulse λ in the last step, from which the next step starts. For
        /// a position servo, the impulse of its torque at the start of the step.
        pub impulse: L,
    }
}

lane_struct! {
    /// Where a body is, and how it would move if the root stood still.
    pub(super) struct Placement<L> { pub frame: Frame<L>, pub twist: Spatial<L> }
}

lane_struct! {
    /// What follows from a body's placement.
    pub(super) struct Placed<L> {
        pub rotation: Mat3<L>,
        /// The twist S of its hinge at 1 rad/s.
        pub axis: Spatial<L>,
        pub inertia: RigidInertia<L>,
        pub sphere_centre: Vec3<L>,
    }
}

lane_struct! {
    /// A body's acceleration at zero joint accelerations while forces are summed, and then its twist
    /// once they are solved. Both are built from the root outwards.
    pub(super) struct Outward<L> { pub twist: Spatial<L> }
}

lane_struct! {
    /// A subtree as its parent feels it: the articulated inertia, and the momentum of free motion.
    pub(super) struct Load<L> { pub inertia: Inertia<L>, pub momentum: Spatial<L> }
}

lane_struct! {
    /// A hinge's column of the factor L in M + εE = L Lᵀ, with U = Iᴬ S and D = Sᵀ U + ε.
    pub(super) struct Pivot<L> {
        /// S / √D.
        pub axis: Spatial<L>,
        /// -U / √D.
        pub reaction: Spatial<L>,
        /// 1 / √D.
        pub scale: L,
        /// This slot, and one past the last of its subtree: the bodies that the hinge carries.
        pub carries: [L; 2],
    }
}

lane_struct! {
    /// The state of a robot as a whole.
    ///
    /// Carrying its momentum, rather than the root's velocity, conserves it exactly: reduced
    /// coordinates would otherwise let a robot swim across a frictionless floor.
    pub(super) struct Whole<L> {
        /// Its centre of mass, in the world.
        pub centre: Vec3<L>,
        pub velocity: Vec3<L>,
        /// About `centre`.
        pub angular_momentum: Vec3<L>,
        /// The root's.
        pub rotation: Quat<L>,
        /// How far the root's origin moved in the last step, for the IMU.
        pub displacement: Vec3<L>,
        /// The oscillators' time at the start.
        pub clock: L,
    }
}

lane_struct! {
    /// What follows from the state of a robot as a whole.
    pub(super) struct Root<L> {
        /// The root's origin, in the world.
        pub origin: Vec3<L>,
        /// The centre of mass, placed.
        pub centre: Vec3<L>,
        pub mass: L,
        pub twist: Spatial<L>,
        /// The root's block of the factor L.
        pub factor: Cholesky<L>,
        /// The lanes that hold a trial that has not diverged.
        pub is_live: Mask<L>,
    }
}

/// A slot's parent slots, each with the lanes in which it is the parent. Trees differ between
/// lanes, but numbered depth first they share most parents, so this beats a gather.
pub(super) struct Parents<L: Lanes>(pub Vec<(usize, Mask<L>)>);

impl<L: Lanes> Parents<L> {
    /// Each lane's parent's component.
    #[inline(always)]
    pub fn get<T: Pod>(&self, column: &[T]) -> T {
        self.get_part(
            column,
            #[inline(always)]
            |whole| whole,
        )
    }

    /// A part of each lane's parent's component.
    #[inline(always)]
    pub fn get_part<T, Part: Pod>(&self, column: &[T], part: impl Fn(&T) -> &Part) -> Part {
        let mut value = *part(&column[self.0[0].0]);
        for &(parent, mask) in &self.0[1..] {
            copy_where(mask, &mut value, part(&column[parent]));
        }
        value
    }

    /// Adds to a part of each lane's parent's component.
    #[inline(always)]
    pub fn add<T, Part: Pod>(
        &self,
        column: &mut [T],
        part: impl Fn(&mut T) -> &mut Part,
        term: Part,
    ) {
        for &(parent, mask) in &self.0 {
            accumulate_where(mask, part(&mut column[parent]), &term);
        }
    }
}

lane_struct! {
    /// A box, in some frame.
    pub(super) struct Cuboid<L> { pub frame: Frame<L>, pub half: Vec3<L> }
}

impl From<&super::Obstacle> for Cuboid<f32> {
    fn from(obstacle: &super::Obstacle) -> Self {
        let frame =
            Frame { rotation: obstacle.rotation.into(), position: obstacle.position.into() };
        Self { frame, half: obstacle.half.into() }
    }
}

lane_struct! {
    /// The edge of one end of a cylinder.
    pub(super) struct Rim<L> { pub centre: Vec3<L>, pub axis: Vec3<L>, pub radius: L }
}

lane_struct! {
    /// A box of a body, and the half sides of its bounds along the body's axes.
    pub(super) struct Collider<L> { pub cuboid: Cuboid<L>, pub bounds: Vec3<L> }
}

/// A slot has a multiple of this many corners, so that they can be tested in groups.
pub(super) const CORNER_GROUP: usize = 4;

/// A body's shapes in its own frame. Lanes with fewer than the longest list are filled with NaN,
/// which compares as touching nothing.
pub(super) struct Outline<L: Lanes> {
    /// The corners of its convex hull. With the rims, they are all that can touch a plane.
    pub corners: Vec<Vec3<L>>,
    pub rims: Vec<Rim<L>>,
    /// What touches other boxes.
    pub colliders: Vec<Collider<L>>,
}

/// The columns of a pack world, borrowed for some steps. They are the solver's only arrays of bodies.
pub(super) struct Columns<'a, L: Lanes> {
    pub links: &'a [Link<L>],
    pub hinges: &'a [Hinge<L>],
    pub parents: &'a [Parents<L>],
    pub outlines: &'a [Outline<L>],
    pub turns: &'a mut [Turn<L>],
    pub placements: &'a mut [Placement<L>],
    pub placed: &'a mut [Placed<L>],
    pub outward: &'a mut [Outward<L>],
    pub loads: &'a mut [Load<L>],
    pub pivots: &'a mut [Pivot<L>],
    pub whole: &'a mut Whole<L>,
    pub root: &'a mut Root<L>,
}
