//! Six-dimensional motions, forces and inertias (Featherstone, *Rigid Body Dynamics Algorithms*).
//!
//! All are in world axes about the root's origin, so passing one from a body to its parent needs no
//! change of frame.

use crate::lanes::{Lanes, Mask, Mat3, Symmetric3, Vec3, fields, fields_mut, lane_struct};
use bytemuck::Pod;
use std::ops::{Add, Mul, Sub};

lane_struct! {
    /// A twist (spin, and velocity at the origin) or a wrench (torque about the origin, and force).
    pub(super) struct Spatial<L> { pub angular: Vec3<L>, pub linear: Vec3<L> }
}

impl<L: Lanes> Spatial<L> {
    /// The wrench of a force along a line through `point`.
    #[inline(always)]
    pub fn force_at(point: Vec3<L>, force: Vec3<L>) -> Self {
        Self { angular: point.cross(force), linear: force }
    }

    /// This plus `other` times `scale`.
    #[inline(always)]
    pub fn add_scaled(self, other: Self, scale: L) -> Self {
        Self {
            angular: self.angular.add_scaled(other.angular, scale),
            linear: self.linear.add_scaled(other.linear, scale),
        }
    }

    /// The power of a wrench along a twist.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        // Three short chains, since most of its users wait for it.
        let (a, b) = (self, other);
        a.angular.x.mul_add(b.angular.x, a.linear.x * b.linear.x)
            + a.angular.y.mul_add(b.angular.y, a.linear.y * b.linear.y)
            + a.angular.z.mul_add(b.angular.z, a.linear.z * b.linear.z)
    }

    /// The rate of change of a twist that is carried along by this one.
    #[inline(always)]
    pub fn carry_twist(self, twist: Self) -> Self {
        Self {
            angular: self.angular.cross(twist.angular),
            linear: self.angular.cross(twist.linear).add_cross(self.linear, twist.angular),
        }
    }

    /// The rate of change of a wrench that is carried along by this twist.
    #[inline(always)]
    pub fn carry_wrench(self, wrench: Self) -> Self {
        Self {
            angular: self.angular.cross(wrench.angular).add_cross(self.linear, wrench.linear),
            linear: self.angular.cross(wrench.linear),
        }
    }
}

impl<L: Lanes> Add for Spatial<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { angular: self.angular + other.angular, linear: self.linear + other.linear }
    }
}

impl<L: Lanes> Sub for Spatial<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { angular: self.angular - other.angular, linear: self.linear - other.linear }
    }
}

impl<L: Lanes> Mul<L> for Spatial<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self { angular: self.angular * scale, linear: self.linear * scale }
    }
}

lane_struct! {
    /// The inertia of rigid matter: its mass, mass times centre, and tensor about the origin.
    pub(super) struct RigidInertia<L> { pub mass: L, pub moment: Vec3<L>, pub tensor: Symmetric3<L> }
}

impl<L: Lanes> RigidInertia<L> {
    /// The momentum at a twist.
    #[inline(always)]
    pub fn momentum(&self, twist: Spatial<L>) -> Spatial<L> {
        Spatial {
            angular: (self.tensor * twist.angular).add_cross(self.moment, twist.linear),
            linear: (twist.linear * self.mass).add_cross(twist.angular, self.moment),
        }
    }
}

lane_struct! {
    /// Any symmetric 6 x 6 inertia: torque = `angular` ω + `coupling` v, force = `coupling`ᵀ ω + `linear` v.
    pub(super) struct Inertia<L> { pub angular: Symmetric3<L>, pub coupling: Mat3<L>, pub linear: Symmetric3<L> }
}

impl<L: Lanes> Inertia<L> {
    #[inline(always)]
    pub fn rigid(&RigidInertia { mass, moment, tensor }: &RigidInertia<L>) -> Self {
        let zero = L::zero();
        Self {
            angular: tensor,
            coupling: Mat3 {
                x: Vec3::new(zero, moment.z, -moment.y),
                y: Vec3::new(-moment.z, zero, moment.x),
                z: Vec3::new(moment.y, -moment.x, zero),
            },
            linear: Symmetric3 { xx: mass, yy: mass, zz: mass, xy: zero, xz: zero, yz: zero },
        }
    }

    #[inline(always)]
    pub fn momentum(&self, twist: Spatial<L>) -> Spatial<L> {
        Spatial {
            angular: self.angular * twist.angular + self.coupling * twist.linear,
            linear: self.coupling.to_local(twist.angular) + self.linear * twist.linear,
        }
    }

    /// The rows of the lower triangle; entries above the diagonal are zero.
    #[inline(always)]
    fn lower_rows(&self) -> [[L; 6]; 6] {
        let (a, Mat3 { x, y, z }, m, o) = (self.angular, self.coupling, self.linear, L::zero());
        [
            [a.xx, o, o, o, o, o],
            [a.xy, a.yy, o, o, o, o],
            [a.xz, a.yz, a.zz, o, o, o],
            [x.x, x.y, x.z, m.xx, o, o],
            [y.x, y.y, y.z, m.xy, m.yy, o],
            [z.x, z.y, z.z, m.xz, m.yz, m.zz],
        ]
    }
}

lane_struct! {
    /// The factor L = K √D of an inertia L Lᵀ, where K has ones on its diagonal. It holds K below the
    /// diagonal, and 1 / √D on it.
    pub(super) struct Cholesky<L> { rows: [[L; 6]; 6] }
}

#[allow(clippy::needless_range_loop, reason = "the indices are those of the textbook formulas")]
impl<L: Lanes> Cholesky<L> {
    #[inline(always)]
    pub fn new(inertia: &Inertia<L>) -> Self {
        let mut rows = inertia.lower_rows();
        for pivot in 0..6 {
            let softness = rows[pivot][pivot].inverse();
            rows[pivot][pivot] = softness.sqrt();
            for row in (pivot + 1..6).rev() {
                let share = rows[row][pivot] * softness;
                for column in pivot + 1..row + 1 {
                    rows[row][column] = share.mul_add(-rows[column][pivot], rows[row][column]);
                }
                rows[row][pivot] = share;
            }
        }
        Self { rows }
    }

    /// L⁻¹ times a wrench.
    #[inline(always)]
    pub fn whiten(&self, wrench: Spatial<L>) -> [L; 6] {
        let mut values: [L; 6] = bytemuck::cast(wrench);
        for row in 0..6 {
            for column in 0..row {
                values[row] = self.rows[row][column].mul_add(-values[column], values[row]);
            }
        }
        for row in 0..6 {
            values[row] *= self.rows[row][row];
        }
        values
    }

    /// u = Lᵀ v, for a twist v.
    #[inline(always)]
    pub fn speeds(&self, twist: Spatial<L>) -> [L; 6] {
        let mut values: [L; 6] = bytemuck::cast(twist);
        for column in 0..6 {
            for row in column + 1..6 {
                values[column] = self.rows[row][column].mul_add(values[row], values[column]);
            }
            values[column] = values[column] / self.rows[column][column];
        }
        values
    }

    /// The twist L⁻ᵀ u.
    #[inline(always)]
    pub fn twist(&self, mut values: [L; 6]) -> Spatial<L> {
        for column in (0..6).rev() {
            values[column] *= self.rows[column][column];
            for row in (column + 1..6).rev() {
                values[column] = self.rows[row][column].mul_add(-values[row], values[column]);
            }
        }
        bytemuck::cast(values)
    }
}

/// Adds each number of `term` to its twin in `sum`.
#[inline(always)]
pub(super) fn accumulate<L: Lanes, T: Pod>(sum: &mut T, term: &T) {
    for (sum, &term) in fields_mut::<L, T>(sum).iter_mut().zip(fields(term)) {
        *sum += term;
    }
}

/// The same, in the lanes of `mask` only.
#[inline(always)]
pub(super) fn accumulate_where<L: Lanes, T: Pod>(mask: Mask<L>, sum: &mut T, term: &T) {
    for (sum, &term) in fields_mut::<L, T>(sum).iter_mut().zip(fields(term)) {
        *sum += mask.keep(term);
    }
}

/// Copies `source` to `target` in the lanes of `mask`.
#[inline(always)]
pub(super) fn copy_where<L: Lanes, T: Pod>(mask: Mask<L>, target: &mut T, source: &T) {
    for (target, &source) in fields_mut::<L, T>(target).iter_mut().zip(fields(source)) {
        *target = mask.select(source, *target);
    }
}
