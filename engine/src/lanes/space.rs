//! Vectors, rotations and inertia tensors in three dimensions, one per lane.

use super::{Lanes, Mask, lane_struct};
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

lane_struct! {
    /// A vector in each lane.
    #[allow(missing_docs)]
    pub struct Vec3<L> { pub x: L, pub y: L, pub z: L }
}

impl<L: Lanes> Vec3<L> {
    /// A vector from its components.
    #[inline(always)]
    pub fn new(x: L, y: L, z: L) -> Self {
        Self { x, y, z }
    }

    /// The zero vector.
    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(L::zero(), L::zero(), L::zero())
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat(vector: Vec3<f32>) -> Self {
        Self::new(L::splat(vector.x), L::splat(vector.y), L::splat(vector.z))
    }

    /// The components in order.
    #[inline(always)]
    pub fn to_array(self) -> [L; 3] {
        [self.x, self.y, self.z]
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.z.mul_add(other.z, self.y.mul_add(other.y, self.x * other.x))
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y.mul_sub(other.z, self.z * other.y),
            self.z.mul_sub(other.x, self.x * other.z),
            self.x.mul_sub(other.y, self.y * other.x),
        )
    }

    /// This vector plus `vector` times `scale`.
    #[inline(always)]
    pub fn add_scaled(self, vector: Self, scale: L) -> Self {
        Self::new(
            vector.x.mul_add(scale, self.x),
            vector.y.mul_add(scale, self.y),
            vector.z.mul_add(scale, self.z),
        )
    }

    /// This vector plus a × b.
    #[inline(always)]
    pub fn add_cross(self, a: Self, b: Self) -> Self {
        Self::new(
            a.y.mul_add(b.z, a.z.mul_add(-b.y, self.x)),
            a.z.mul_add(b.x, a.x.mul_add(-b.z, self.y)),
            a.x.mul_add(b.y, a.y.mul_add(-b.x, self.z)),
        )
    }

    /// This vector plus `matrix` times `vector`.
    #[inline(always)]
    pub fn add_product(self, matrix: &Mat3<L>, vector: Self) -> Self {
        self.add_scaled(matrix.x, vector.x)
            .add_scaled(matrix.y, vector.y)
            .add_scaled(matrix.z, vector.z)
    }

    /// The length.
    #[inline(always)]
    pub fn length(self) -> L {
        self.dot(self).sqrt()
    }

    /// The absolute value of each component.
    #[inline(always)]
    pub fn magnitudes(self) -> Self {
        Self::new(self.x.magnitude(), self.y.magnitude(), self.z.magnitude())
    }

    /// The greatest component.
    #[inline(always)]
    pub fn largest(self) -> L {
        self.x.greater(self.y).greater(self.z)
    }

    /// The unit vector along the greatest component; the first of equals.
    #[inline(always)]
    pub fn largest_axis(self) -> Self {
        let is_x = self.x.at_least(self.y.greater(self.z));
        let is_y = !is_x & self.y.at_least(self.z);
        let one = L::splat(1.0);
        Self::new(is_x.keep(one), is_y.keep(one), (!(is_x | is_y)).keep(one))
    }

    /// [`Lanes::lesser`] of each component.
    #[inline(always)]
    pub fn lesser(self, other: Self) -> Self {
        Self::new(self.x.lesser(other.x), self.y.lesser(other.y), self.z.lesser(other.z))
    }

    /// [`Lanes::greater`] of each component.
    #[inline(always)]
    pub fn greater(self, other: Self) -> Self {
        Self::new(self.x.greater(other.x), self.y.greater(other.y), self.z.greater(other.z))
    }

    /// The nearest point of the box from `-half` to `half`.
    #[inline(always)]
    pub fn within(self, half: Self) -> Self {
        Self::new(
            self.x.within(-half.x, half.x),
            self.y.within(-half.y, half.y),
            self.z.within(-half.z, half.z),
        )
    }

    /// This vector where `mask` is set, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: Mask<L>) -> Self {
        Self::new(mask.keep(self.x), mask.keep(self.y), mask.keep(self.z))
    }

    /// `chosen` where `mask` is set, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(mask: Mask<L>, chosen: Self, otherwise: Self) -> Self {
        Self::new(
            mask.select(chosen.x, otherwise.x),
            mask.select(chosen.y, otherwise.y),
            mask.select(chosen.z, otherwise.z),
        )
    }

    /// One lane's vector.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Vec3<f32> {
        Vec3::new(self.x.lane(lane), self.y.lane(lane), self.z.lane(lane))
    }

    /// Sets one lane's vector.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, vector: Vec3<f32>) {
        self.x.set_lane(lane, vector.x);
        self.y.set_lane(lane, vector.y);
        self.z.set_lane(lane, vector.z);
    }
}

impl From<glam::DVec3> for Vec3<f32> {
    fn from(vector: glam::DVec3) -> Self {
        Self::new(vector.x as f32, vector.y as f32, vector.z as f32)
    }
}

impl From<Vec3<f32>> for glam::DVec3 {
    fn from(vector: Vec3<f32>) -> Self {
        // Adding zero turns -0 into 0, the one thing that may depend on lane-mates.
        Self::from_array(vector.to_array().map(|value| f64::from(value) + 0.0))
    }
}

impl<L: Lanes> Add for Vec3<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<L: Lanes> Sub for Vec3<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<L: Lanes> Mul<L> for Vec3<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: L) -> Self {
        Self::new(self.x * scale, self.y * scale, self.z * scale)
    }
}

impl<L: Lanes> Neg for Vec3<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<L: Lanes> AddAssign for Vec3<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Lanes> SubAssign for Vec3<L> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

lane_struct! {
    /// A matrix in each lane, as its three columns.
    #[allow(missing_docs)]
    pub struct Mat3<L> { pub x: Vec3<L>, pub y: Vec3<L>, pub z: Vec3<L> }
}

impl<L: Lanes> Mat3<L> {
    /// The transpose times a vector: for a rotation, the vector in the rotated frame.
    #[inline(always)]
    pub fn to_local(&self, vector: Vec3<L>) -> Vec3<L> {
        Vec3::new(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))
    }

    /// The transpose times a matrix: for rotations, the other's axes in this one's frame.
    #[inline(always)]
    pub fn to_local_axes(&self, other: &Self) -> Self {
        Self { x: self.to_local(other.x), y: self.to_local(other.y), z: self.to_local(other.z) }
    }

    /// The absolute value of each entry. For a rotation, it maps a box's half sides to its bounds'.
    #[inline(always)]
    pub fn magnitudes(&self) -> Self {
        Self { x: self.x.magnitudes(), y: self.y.magnitudes(), z: self.z.magnitudes() }
    }

    /// This matrix plus a bᵀ.
    #[inline(always)]
    pub fn add_outer(&self, a: Vec3<L>, b: Vec3<L>) -> Self {
        Self {
            x: self.x.add_scaled(a, b.x),
            y: self.y.add_scaled(a, b.y),
            z: self.z.add_scaled(a, b.z),
        }
    }

    /// The transpose.
    #[inline(always)]
    pub fn transpose(&self) -> Self {
        Self {
            x: Vec3::new(self.x.x, self.y.x, self.z.x),
            y: Vec3::new(self.x.y, self.y.y, self.z.y),
            z: Vec3::new(self.x.z, self.y.z, self.z.z),
        }
    }
}

impl<L: Lanes> Mul<Vec3<L>> for Mat3<L> {
    type Output = Vec3<L>;
    #[inline(always)]
    fn mul(self, vector: Vec3<L>) -> Vec3<L> {
        (self.x * vector.x).add_scaled(self.y, vector.y).add_scaled(self.z, vector.z)
    }
}

lane_struct! {
    /// A unit quaternion in each lane.
    pub struct Quat<L> {
        /// The axis times the sine of half the angle.
        pub vector: Vec3<L>,
        /// The cosine of half the angle.
        pub scalar: L,
    }
}

impl<L: Lanes> Quat<L> {
    /// The opposite rotation.
    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { vector: -self.vector, scalar: self.scalar }
    }

    /// Scaled back to unit length.
    #[inline(always)]
    pub fn normalised(self) -> Self {
        let scale = (self.vector.dot(self.vector) + self.scalar * self.scalar).sqrt().inverse();
        Self { vector: self.vector * scale, scalar: self.scalar * scale }
    }

    /// The rotated vector.
    #[inline(always)]
    pub fn rotate(self, vector: Vec3<L>) -> Vec3<L> {
        let cross = self.vector.cross(vector);
        let twice = cross + cross;
        vector.add_scaled(twice, self.scalar).add_cross(self.vector, twice)
    }

    /// The same rotation as a matrix.
    #[inline(always)]
    pub fn to_matrix(self) -> Mat3<L> {
        let (Vec3 { x, y, z }, w, one) = (self.vector, self.scalar, L::splat(1.0));
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let (less_xx, less_yy) = (x.mul_add(-x2, one), y.mul_add(-y2, one));
        Mat3 {
            x: Vec3::new(z.mul_add(-z2, less_yy), x.mul_add(y2, wz), x.mul_sub(z2, wy)),
            y: Vec3::new(x.mul_sub(y2, wz), z.mul_add(-z2, less_xx), y.mul_add(z2, wx)),
            z: Vec3::new(x.mul_add(z2, wy), y.mul_sub(z2, wx), y.mul_add(-y2, less_xx)),
        }
    }
}

impl<L: Lanes> Mul for Quat<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            vector: (other.vector * self.scalar)
                .add_scaled(self.vector, other.scalar)
                .add_cross(self.vector, other.vector),
            scalar: self.scalar.mul_sub(other.scalar, self.vector.dot(other.vector)),
        }
    }
}

impl From<glam::DQuat> for Quat<f32> {
    fn from(rotation: glam::DQuat) -> Self {
        Self { vector: rotation.xyz().into(), scalar: rotation.w as f32 }
    }
}

impl From<Quat<f32>> for glam::DQuat {
    fn from(rotation: Quat<f32>) -> Self {
        let vector = glam::DVec3::from(rotation.vector);
        Self::from_xyzw(vector.x, vector.y, vector.z, f64::from(rotation.scalar) + 0.0)
    }
}

lane_struct! {
    /// A symmetric matrix in each lane.
    #[allow(missing_docs)]
    pub struct Symmetric3<L> { pub xx: L, pub yy: L, pub zz: L, pub xy: L, pub xz: L, pub yz: L }
}

impl<L: Lanes> Symmetric3<L> {
    /// The symmetric part of a product known to be symmetric, such as a aᵀ or (m a) aᵀ.
    #[inline(always)]
    pub fn outer(a: Vec3<L>, b: Vec3<L>) -> Self {
        let (xy, xz, yz) = (a.x * b.y, a.x * b.z, a.y * b.z);
        Self { xx: a.x * b.x, yy: a.y * b.y, zz: a.z * b.z, xy, xz, yz }
    }

    /// This matrix plus [`Self::outer`].
    #[inline(always)]
    pub fn add_outer(self, a: Vec3<L>, b: Vec3<L>) -> Self {
        let Vec3 { x: xx, y: xy, z: xz } = Vec3::new(self.xx, self.xy, self.xz).add_scaled(b, a.x);
        let (yy, yz) = (a.y.mul_add(b.y, self.yy), a.y.mul_add(b.z, self.yz));
        Self { xx, yy, zz: a.z.mul_add(b.z, self.zz), xy, xz, yz }
    }

    /// The inertia m (|c|² 1 - c cᵀ) of a point mass at `centre`, given its `moment` m c.
    #[inline(always)]
    pub fn point_mass(moment: Vec3<L>, centre: Vec3<L>) -> Self {
        let Self { xx, yy, zz, xy, xz, yz } = Self::outer(moment, centre);
        Self { xx: yy + zz, yy: xx + zz, zz: xx + yy, xy: -xy, xz: -xz, yz: -yz }
    }

    /// R S Rᵀ: the tensor of a body turned by `rotation`.
    #[inline(always)]
    pub fn rotated(self, rotation: &Mat3<L>) -> Self {
        let rows = rotation.transpose();
        let (x, y, z) = (self * rows.x, self * rows.y, self * rows.z);
        let (xy, xz, yz) = (x.dot(rows.y), x.dot(rows.z), y.dot(rows.z));
        Self { xx: x.dot(rows.x), yy: y.dot(rows.y), zz: z.dot(rows.z), xy, xz, yz }
    }

    /// The vector that this matrix maps to `image`, by Cramer's rule.
    #[inline(always)]
    pub fn solve(self, image: Vec3<L>) -> Vec3<L> {
        let Self { xx, yy, zz, xy, xz, yz } = self;
        let adjugate = Self {
            xx: yy * zz - yz * yz,
            yy: xx * zz - xz * xz,
            zz: xx * yy - xy * xy,
            xy: xz * yz - xy * zz,
            xz: xy * yz - xz * yy,
            yz: xy * xz - xx * yz,
        };
        adjugate * image * (xx * adjugate.xx + xy * adjugate.xy + xz * adjugate.xz).inverse()
    }
}

impl<L: Lanes> Mul<Vec3<L>> for Symmetric3<L> {
    type Output = Vec3<L>;
    #[inline(always)]
    fn mul(self, v: Vec3<L>) -> Vec3<L> {
        Vec3::new(
            Vec3::new(self.xx, self.xy, self.xz).dot(v),
            Vec3::new(self.xy, self.yy, self.yz).dot(v),
            Vec3::new(self.xz, self.yz, self.zz).dot(v),
        )
    }
}

impl<L: Lanes> Add for Symmetric3<L> {
    type Output = Self;
    #[inline(always)]
    fn add(mut self, other: Self) -> Self {
        for (sum, &term) in
            super::fields_mut::<L, _>(&mut self).iter_mut().zip(super::fields(&other))
        {
            *sum += term;
        }
        self
    }
}

impl<L: Lanes> Sub for Symmetric3<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(mut self, other: Self) -> Self {
        for (sum, &term) in
            super::fields_mut::<L, _>(&mut self).iter_mut().zip(super::fields(&other))
        {
            *sum -= term;
        }
        self
    }
}
