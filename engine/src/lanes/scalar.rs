//! `f32` as the one-lane type.

use super::{Lanes, Mask};

impl super::sealed::Sealed for f32 {}

impl Lanes for f32 {
    const WIDTH: usize = 1;

    #[inline(always)]
    fn splat(value: f32) -> Self {
        value
    }
    #[inline(always)]
    #[allow(clippy::disallowed_methods, reason = "every width fuses here")]
    fn mul_add(self, factor: Self, term: Self) -> Self {
        f32::mul_add(self, factor, term)
    }
    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }
    #[inline(always)]
    fn lesser(self, other: Self) -> Self {
        if self < other { self } else { other }
    }
    #[inline(always)]
    fn greater(self, other: Self) -> Self {
        if self > other { self } else { other }
    }
    #[inline(always)]
    fn below(self, other: Self) -> Mask<Self> {
        Mask::splat(self < other)
    }
    #[inline(always)]
    fn at_most(self, other: Self) -> Mask<Self> {
        Mask::splat(self <= other)
    }
    #[inline(always)]
    fn equals(self, other: Self) -> Mask<Self> {
        Mask::splat(self == other)
    }
    #[inline(always)]
    fn lesser_unsigned(self, other: Self) -> Self {
        f32::from_bits(self.to_bits().min(other.to_bits()))
    }
    #[inline(always)]
    fn greater_signed(self, other: Self) -> Self {
        self.above_signed(other).select(self, other)
    }
    #[inline(always)]
    fn above_signed(self, other: Self) -> Mask<Self> {
        Mask::splat(self.to_bits().cast_signed() > other.to_bits().cast_signed())
    }
    #[inline(never)]
    fn vectorize<R>(body: impl FnOnce() -> R) -> R {
        body()
    }
    #[cfg(target_arch = "x86_64")]
    #[inline(never)]
    fn vectorize_fused<R>(body: impl FnOnce() -> R) -> R {
        match fearless_simd::Level::new().as_avx2() {
            Some(token) => fearless_simd::Simd::vectorize(token, body),
            None => body(),
        }
    }
    #[inline(always)]
    fn bit_and(self, other: Self) -> Self {
        f32::from_bits(self.to_bits() & other.to_bits())
    }
    #[inline(always)]
    fn bit_or(self, other: Self) -> Self {
        f32::from_bits(self.to_bits() | other.to_bits())
    }
    #[inline(always)]
    fn bit_xor(self, other: Self) -> Self {
        f32::from_bits(self.to_bits() ^ other.to_bits())
    }
    #[inline(always)]
    fn low_bits_to_exponent(self) -> Self {
        f32::from_bits(self.to_bits() << 23)
    }
    #[inline(always)]
    fn blend(mask: Self, chosen: Self, otherwise: Self) -> Self {
        if mask.to_bits() != 0 { chosen } else { otherwise }
    }
    #[inline(always)]
    fn mask_bits(mask: Self) -> u32 {
        mask.to_bits() & 1
    }
    #[inline(always)]
    fn compress(mask: Self, value: Self) -> Self {
        mask.bit_and(value)
    }
    #[inline(always)]
    fn zip_quads(self, other: Self) -> [Self; 2] {
        [self, other]
    }
    #[inline(always)]
    fn from_quads(quad: impl Fn(usize) -> super::Quad) -> Self {
        quad(0)[0]
    }
    #[inline(always)]
    fn are_below(indices: &[u32], limit: u32) -> bool {
        indices[0] < limit
    }
}
