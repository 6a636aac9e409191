//! Vectors in the plane, one per lane. A unit vector also stands for the rotation from the x axis.

use crate::lanes::{Lanes, Mask, fused_sin_cos, lane_struct};
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

lane_struct! {
    /// A vector in each lane.
    pub struct Vec2<L> { pub x: L, pub y: L }
}

impl From<[f32; 2]> for Vec2<f32> {
    #[inline(always)]
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl<L: Lanes> Vec2<L> {
    #[inline(always)]
    pub fn new(x: L, y: L) -> Self {
        Self { x, y }
    }

    #[inline(always)]
    pub fn zero() -> Self {
        Self::new(L::zero(), L::zero())
    }

    #[inline(always)]
    pub fn splat(point: Vec2<f32>) -> Self {
        Self::new(L::splat(point.x), L::splat(point.y))
    }

    /// `chosen` where `mask` is set, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(mask: Mask<L>, chosen: Self, otherwise: Self) -> Self {
        Self::new(mask.select(chosen.x, otherwise.x), mask.select(chosen.y, otherwise.y))
    }

    /// The unit vector at an angle in -π..π.
    #[inline(always)]
    pub fn from_angle(angle: L) -> Self {
        let (sine, cosine) = fused_sin_cos(angle);
        Self::new(cosine, sine)
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> L {
        self.x.mul_add(other.x, self.y * other.y)
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> L {
        self.x.mul_add(other.y, -(self.y * other.x))
    }

    /// The square of the length.
    #[inline(always)]
    pub fn square(self) -> L {
        self.dot(self)
    }

    /// The square of the length, and an `addend`.
    #[inline(always)]
    pub fn square_plus(self, addend: L) -> L {
        self.x.mul_add(self.x, self.y.mul_add(self.y, addend))
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub fn mul_add(self, factor: L, addend: Self) -> Self {
        Self::new(self.x.mul_add(factor, addend.x), self.y.mul_add(factor, addend.y))
    }

    /// Turned a quarter anticlockwise.
    #[inline(always)]
    pub fn left(self) -> Self {
        Self::new(-self.y, self.x)
    }

    /// From the frame of a body that has this `facing` into the world's.
    #[inline(always)]
    pub fn out_of(self, facing: Self) -> Self {
        Self::new(
            facing.x.mul_add(self.x, -(facing.y * self.y)),
            facing.y.mul_add(self.x, facing.x * self.y),
        )
    }

    /// From the world's frame into that of a body that has this `facing`.
    #[inline(always)]
    pub fn seen_from(self, facing: Self) -> Self {
        Self::new(facing.dot(self), facing.cross(self))
    }

    /// The nearest point of the box from `low` to `high`.
    #[inline(always)]
    pub fn within(self, low: Self, high: Self) -> Self {
        Self::new(self.x.within(low.x, high.x), self.y.within(low.y, high.y))
    }

    /// How far it lies beyond the square that reaches `half` from the origin, along each axis.
    #[inline(always)]
    pub fn beyond_square(self, half: L) -> Self {
        let x = (self.x.magnitude() - half).greater_signed(L::zero());
        Self::new(x, (self.y.magnitude() - half).greater_signed(L::zero()))
    }

    /// This vector, cut to a length of `limit` if it is longer.
    #[inline(always)]
    pub fn at_most(self, limit: f32) -> Self {
        let is_long = self.square().above(L::splat(limit * limit));
        if !is_long.any() {
            return self;
        }
        let length = self.square().sqrt().greater(L::splat(limit));
        Self::select(is_long, self * (L::splat(limit) / length), self)
    }

    /// This vector where `mask` is set, and zero elsewhere.
    #[inline(always)]
    pub fn only(self, mask: Mask<L>) -> Self {
        Self::new(mask.keep(self.x), mask.keep(self.y))
    }
}

impl<L: Lanes> Add for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl<L: Lanes> Sub for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl<L: Lanes> Mul<L> for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: L) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl<L: Lanes> Neg for Vec2<L> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl<L: Lanes> AddAssign for Vec2<L> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl<L: Lanes> SubAssign for Vec2<L> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}
