//! The vector types: plain arrays in memory, `fearless_simd` vectors while they are computed on.
//!
//! `fearless_simd` proves that the CPU has an instruction set with a token inside every vector,
//! which rules out `Pod` components and token-free constants. Here the *type* is the proof instead:
//! these types are private, and only `dispatch` hands one to a kernel, after checking the CPU.
#![allow(unsafe_code)]

use super::{Lanes, Mask, Quad};
use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

macro_rules! operator {
    ($name:ident, $trait:ident, $method:ident, $symbol:tt $(, $assign:ident, $assign_method:ident)?) => {
        impl $trait for $name {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(*(self.floats() $symbol other.floats()))
            }
        }
        $(
            impl $trait<f32> for $name {
                type Output = Self;
                #[inline(always)]
                fn $method(self, other: f32) -> Self {
                    self $symbol Self::splat(other)
                }
            }
            impl $assign for $name {
                #[inline(always)]
                fn $assign_method(&mut self, other: Self) {
                    *self = *self $symbol other;
                }
            }
        )?
    };
}

/// `fearless_simd` zips whole vectors, which takes twice as long as x86's zip within each quad.
macro_rules! zip_quads {
    ($a:expr, $b:expr) => {
        [Self(*$a.zip_low($b)), Self(*$a.zip_high($b))]
    };
    ($a:expr, $b:expr, $token:expr, $floats:ident, $low:ident, $high:ident) => {{
        use std::arch::x86_64::{$high, $low};
        let (a, b) = ($a.into(), $b.into());
        // SAFETY: a value of this type proves that the CPU has these instructions.
        let (low, high) = unsafe { ($low(a, b), $high(a, b)) };
        [
            Self(*fearless_simd::$floats::simd_from($token, low)),
            Self(*fearless_simd::$floats::simd_from($token, high)),
        ]
    }};
}

macro_rules! join_quads {
    (f32x4, $token:expr, $quad:ident, $first:expr) => {
        fearless_simd::f32x4::simd_from($token, $quad($first))
    };
    (f32x8, $token:expr, $quad:ident, $first:expr) => {
        join_quads!(f32x4, $token, $quad, $first).combine(join_quads!(
            f32x4,
            $token,
            $quad,
            $first + 1
        ))
    };
    (f32x16, $token:expr, $quad:ident, $first:expr) => {
        join_quads!(f32x8, $token, $quad, $first).combine(join_quads!(
            f32x8,
            $token,
            $quad,
            $first + 2
        ))
    };
}

macro_rules! wide {
    ($name:ident, $level:ty, $token:expr, $width:literal, $bytes:literal,
     $floats:ident, $integers:ident, $naturals:ident, $mask:ident, native_min_max: $native:literal,
     inline_mul_add: $mul_add_inlining:ident
     $(, unpack: $low:ident, $high:ident)?) => {
        #[derive(Clone, Copy, Pod, Zeroable)]
        #[repr(C, align($bytes))]
        pub(crate) struct $name([f32; $width]);

        impl $name {
            #[inline(always)]
            fn floats(self) -> fearless_simd::$floats<$level> {
                SimdFrom::simd_from($token, self.0)
            }
            #[inline(always)]
            fn integers(self) -> fearless_simd::$integers<$level> {
                self.floats().bitcast()
            }
            #[inline(always)]
            fn from_integers(integers: fearless_simd::$integers<$level>) -> Self {
                Self(*integers.bitcast::<fearless_simd::$floats<$level>>())
            }
            #[inline(always)]
            fn from_mask(mask: fearless_simd::$mask<$level>) -> Mask<Self> {
                Mask { bits: Self::from_integers(mask.to_vector()) }
            }
            #[inline(always)]
            fn mask(self) -> fearless_simd::$mask<$level> {
                SimdMask::from_vector(self.integers())
            }
        }

        operator!($name, Add, add, +, AddAssign, add_assign);
        operator!($name, Sub, sub, -, SubAssign, sub_assign);
        operator!($name, Mul, mul, *, MulAssign, mul_assign);
        operator!($name, Div, div, /);

        impl Neg for $name {
            type Output = Self;
            #[inline(always)]
            fn neg(self) -> Self {
                Self(*(-self.floats()))
            }
        }

        impl super::sealed::Sealed for $name {}

        impl Lanes for $name {
            const WIDTH: usize = $width;

            #[inline(always)]
            fn splat(value: f32) -> Self {
                Self(*fearless_simd::$floats::<$level>::splat($token, value))
            }
            #[inline($mul_add_inlining)]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                Self(*self.floats().mul_add_precise(factor.floats(), term.floats()))
            }
            #[inline(always)]
            fn sqrt(self) -> Self {
                Self(*self.floats().sqrt())
            }
            #[inline(always)]
            fn lesser(self, other: Self) -> Self {
                if $native {
                    Self(*self.floats().min(other.floats()))
                } else {
                    self.below(other).select(self, other)
                }
            }
            #[inline(always)]
            fn greater(self, other: Self) -> Self {
                if $native {
                    Self(*self.floats().max(other.floats()))
                } else {
                    self.above(other).select(self, other)
                }
            }
            #[inline(always)]
            fn below(self, other: Self) -> Mask<Self> {
                Self::from_mask(self.floats().simd_lt(other.floats()))
            }
            #[inline(always)]
            fn at_most(self, other: Self) -> Mask<Self> {
                Self::from_mask(self.floats().simd_le(other.floats()))
            }
            #[inline(always)]
            fn equals(self, other: Self) -> Mask<Self> {
                Self::from_mask(self.floats().simd_eq(other.floats()))
            }
            #[inline(always)]
            fn lesser_unsigned(self, other: Self) -> Self {
                let naturals: fearless_simd::$naturals<$level> = self.floats().bitcast();
                let others: fearless_simd::$naturals<$level> = other.floats().bitcast();
                Self::from_integers(naturals.min(others).bitcast())
            }
            #[inline(always)]
            fn greater_signed(self, other: Self) -> Self {
                Self::from_integers(self.integers().max(other.integers()))
            }
            #[inline(always)]
            fn above_signed(self, other: Self) -> Mask<Self> {
                Self::from_mask(self.integers().simd_gt(other.integers()))
            }
            #[inline(always)]
            fn vectorize<R>(body: impl FnOnce() -> R) -> R {
                #[inline(never)]
                fn apart<R>(body: impl FnOnce() -> R) -> R {
                    $token.vectorize(
                        #[inline(always)]
                        || {
                            // One vector on the stack makes the compiler align all that it spills
                            // there. Otherwise half of them straddle cache lines in half of all runs.
                            std::hint::black_box(&mut std::mem::MaybeUninit::<$name>::uninit());
                            body()
                        },
                    )
                }
                apart(body)
            }
            #[inline(always)]
            fn bit_and(self, other: Self) -> Self {
                Self::from_integers(self.integers() & other.integers())
            }
            #[inline(always)]
            fn bit_or(self, other: Self) -> Self {
                Self::from_integers(self.integers() | other.integers())
            }
            #[inline(always)]
            fn bit_xor(self, other: Self) -> Self {
                Self::from_integers(self.integers() ^ other.integers())
            }
            #[inline(always)]
            fn low_bits_to_exponent(self) -> Self {
                Self::from_integers(self.integers() << 23)
            }
            #[inline(always)]
            fn blend(mask: Self, chosen: Self, otherwise: Self) -> Self {
                Self(*mask.mask().select(chosen.floats(), otherwise.floats()))
            }
            #[inline(always)]
            fn mask_bits(mask: Self) -> u32 {
                mask.mask().to_bitmask() as u32
            }
            #[inline(always)]
            fn compress(mask: Self, value: Self) -> Self {
                Self(*value.floats().compress(mask.mask()))
            }
            #[inline(always)]
            fn zip_quads(self, other: Self) -> [Self; 2] {
                zip_quads!(self.floats(), other.floats() $(, $token, $floats, $low, $high)?)
            }
            #[inline(always)]
            fn from_quads(quad: impl Fn(usize) -> Quad) -> Self {
                Self(*join_quads!($floats, $token, quad, 0))
            }
            #[inline(always)]
            fn are_below(indices: &[u32], limit: u32) -> bool {
                let indices = fearless_simd::$naturals::from_slice($token, indices);
                !indices.simd_ge(limit).any_true()
            }
        }
    };
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! detected {
    ($level:ty) => {
        // SAFETY: only `dispatch` names the type that uses this token, after it has checked the CPU.
        unsafe { <$level>::assume_supported() }
    };
}

// Without the instruction, `mul_add` is so long that inlining it slows the build by minutes.
wide!(Portable, fearless_simd::Fallback, fearless_simd::Fallback::new(), 4, 16,
    f32x4, i32x4, u32x4, mask32x4, native_min_max: false, inline_mul_add: never);

// x86's `minps` and `maxps` are defined as compare and select. NEON's treat NaN otherwise.
#[cfg(target_arch = "x86_64")]
wide!(Sse2, fearless_simd::Sse2, detected!(fearless_simd::Sse2), 4, 16,
    f32x4, i32x4, u32x4, mask32x4, native_min_max: true, inline_mul_add: never);
#[cfg(target_arch = "x86_64")]
wide!(Avx2, fearless_simd::Avx2, detected!(fearless_simd::Avx2), 8, 32,
    f32x8, i32x8, u32x8, mask32x8, native_min_max: true, inline_mul_add: always,
    unpack: _mm256_unpacklo_ps, _mm256_unpackhi_ps);
#[cfg(target_arch = "x86_64")]
wide!(Avx512, fearless_simd::Avx512, detected!(fearless_simd::Avx512), 16, 64,
    f32x16, i32x16, u32x16, mask32x16, native_min_max: true, inline_mul_add: always,
    unpack: _mm512_unpacklo_ps, _mm512_unpackhi_ps);
#[cfg(target_arch = "aarch64")]
wide!(Neon, fearless_simd::Neon, detected!(fearless_simd::Neon), 4, 16,
    f32x4, i32x4, u32x4, mask32x4, native_min_max: false, inline_mul_add: always);
