//! A yes or no for each lane.

use super::{Lanes, lane_struct};
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Not};

const ALL_ONES: f32 = f32::from_bits(u32::MAX);

lane_struct! {
    /// A yes or no for each lane. Zeroed memory is no in every lane.
    pub struct Mask<L> {
        pub(super) bits: L,
    }
}

impl<L: Lanes> Mask<L> {
    /// The same answer in every lane.
    #[inline(always)]
    pub fn splat(value: bool) -> Self {
        Self { bits: L::splat(if value { ALL_ONES } else { 0.0 }) }
    }

    /// `chosen` where the mask is set, and `otherwise` elsewhere.
    #[inline(always)]
    pub fn select(self, chosen: L, otherwise: L) -> L {
        L::blend(self.bits, chosen, otherwise)
    }

    /// `value` where the mask is set, and zero elsewhere, even if `value` is NaN there.
    #[inline(always)]
    pub fn keep(self, value: L) -> L {
        self.bits.bit_and(value)
    }

    /// `-value` where the mask is set, and `value` elsewhere.
    #[inline(always)]
    pub fn negate(self, value: L) -> L {
        value.bit_xor(self.keep(L::splat(-0.0)))
    }

    /// The set lanes of `value` in order, with their bits unchanged, and then zeros.
    #[inline(always)]
    pub fn compress(self, value: L) -> L {
        L::compress(self.bits, value)
    }

    /// Bit `i` is lane `i`'s answer.
    #[inline(always)]
    pub fn to_bits(self) -> u32 {
        L::mask_bits(self.bits)
    }

    /// Whether any lane is set.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.to_bits() != 0
    }

    /// The indices of the set lanes, ascending.
    #[inline(always)]
    pub fn set_lanes(self) -> SetBits {
        SetBits(self.to_bits())
    }

    /// One lane's answer.
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> bool {
        self.bits.lane(lane).to_bits() != 0
    }

    /// Sets one lane's answer.
    #[inline(always)]
    pub fn set_lane(&mut self, lane: usize, value: bool) {
        self.bits.set_lane(lane, if value { ALL_ONES } else { 0.0 });
    }
}

impl<L: Lanes> BitAnd for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self { bits: self.bits.bit_and(other.bits) }
    }
}

impl<L: Lanes> BitOr for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self { bits: self.bits.bit_or(other.bits) }
    }
}

impl<L: Lanes> Not for Mask<L> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self { bits: self.bits.bit_xor(L::splat(ALL_ONES)) }
    }
}

impl<L: Lanes> BitAndAssign for Mask<L> {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<L: Lanes> BitOrAssign for Mask<L> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

macro_rules! set_bits {
    ($name:ident, $word:ty) => {
        /// The positions of a word's one bits, ascending.
        #[derive(Clone, Copy, Debug)]
        pub struct $name(pub $word);

        impl Iterator for $name {
            type Item = usize;

            #[inline(always)]
            fn next(&mut self) -> Option<usize> {
                if self.0 == 0 {
                    return None;
                }
                let lowest = self.0.trailing_zeros();
                self.0 &= self.0 - 1;
                Some(lowest as usize)
            }
        }
    };
}

set_bits!(SetBits, u32);
set_bits!(SetBits64, u64);
