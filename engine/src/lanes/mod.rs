//! Arithmetic on one number per trial, for any vector width.
//!
//! A kernel is generic over [`Lanes`] and reads as plain maths. [`dispatch`] runs it with the
//! widest type that the CPU has; `f32` itself is the one-lane type, so the scalar path is the same
//! kernel.
//!
//! Every operation is one that IEEE 754 rounds exactly, or a bit operation, so all widths give the
//! same bits. The one freedom is the sign of a zero, which adding an idle lane-mate's `0.0` may
//! flip: kernels never divide by zero or read its sign, and [`Lanes::lane`] callers who store a
//! result add `0.0` to it.
//!
//! Everything that a kernel calls must be `#[inline(always)]`, closures included, or be wrapped in
//! [`Lanes::vectorize`]. Other code is compiled without the wide instructions and runs far slower.

mod dispatch;
mod functions;
mod mask;
mod quads;
mod scalar;
mod sources;
mod space;
mod targets;
mod wide;

use bytemuck::Pod;
use std::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

pub use dispatch::{InstructionSet, Kernel, UnknownInstructionSet, dispatch};
pub use functions::{
    exp, fused_exp, fused_polynomial, fused_sigmoid, fused_sin_cos, round, sigmoid, sin_cos,
    wrap_angle,
};
pub use mask::{Mask, SetBits, SetBits64};
pub use quads::{Quad, gather, load_quads, scatter, store_quads};
pub(crate) use sources::Sources;
pub use space::{Mat3, Quat, Symmetric3, Vec3};
pub(crate) use targets::{CHUNK, Targets};

/// The most lanes that any [`Lanes`] type has.
pub const MAX_WIDTH: usize = 16;

mod sealed {
    /// Only this module's parent can name it, and so implement [`Lanes`](super::Lanes).
    pub trait Sealed {}
}

/// One `f32` for each trial of a pack.
///
/// It is sealed: [`gather`] and [`scatter`] touch memory on the word of its width and comparisons.
pub trait Lanes:
    sealed::Sealed
    + Pod
    + Send
    + Sync
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
{
    /// The number of lanes.
    const WIDTH: usize;

    /// The same value in every lane.
    fn splat(value: f32) -> Self;
    /// `self * factor + term`, rounded once. SSE2 has no such instruction, and takes many to give
    /// the same bits.
    fn mul_add(self, factor: Self, term: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// `if self < other { self } else { other }`, so a NaN on either side gives `other`.
    fn lesser(self, other: Self) -> Self;
    /// `if self > other { self } else { other }`, so a NaN on either side gives `other`.
    fn greater(self, other: Self) -> Self;
    /// Where `self < other`.
    fn below(self, other: Self) -> Mask<Self>;
    /// Where `self <= other`.
    fn at_most(self, other: Self) -> Mask<Self>;
    /// Where `self == other`.
    fn equals(self, other: Self) -> Mask<Self>;
    /// The lesser, with the bits read as unsigned integers. That is the order of numbers that are
    /// not negative, and it runs on more of a CPU's ports than [`Self::lesser`].
    fn lesser_unsigned(self, other: Self) -> Self;
    /// The greater, with the bits read as signed integers. That is the order of numbers, except
    /// between two negative ones.
    fn greater_signed(self, other: Self) -> Self;
    /// Where `self > other`, in the order of [`Self::greater_signed`].
    fn above_signed(self, other: Self) -> Mask<Self>;
    /// Runs `body` in a function of its own that may use this type's instructions. Mark the
    /// closure `#[inline(always)]`.
    fn vectorize<R>(body: impl FnOnce() -> R) -> R;
    /// The same for a `body` that is heavy in [`Self::mul_add`], for which even one lane needs more
    /// than x86's basic instructions to be quick.
    #[inline(always)]
    fn vectorize_fused<R>(body: impl FnOnce() -> R) -> R {
        Self::vectorize(body)
    }

    #[doc(hidden)]
    fn bit_and(self, other: Self) -> Self;
    #[doc(hidden)]
    fn bit_or(self, other: Self) -> Self;
    #[doc(hidden)]
    fn bit_xor(self, other: Self) -> Self;
    #[doc(hidden)]
    fn low_bits_to_exponent(self) -> Self;
    #[doc(hidden)]
    fn blend(mask: Self, chosen: Self, otherwise: Self) -> Self;
    #[doc(hidden)]
    fn mask_bits(mask: Self) -> u32;
    #[doc(hidden)]
    fn compress(mask: Self, value: Self) -> Self;
    /// In each group of four lanes, the first two of both in turn, and then the last two.
    #[doc(hidden)]
    fn zip_quads(self, other: Self) -> [Self; 2];
    /// Fills each group of four lanes from its index.
    #[doc(hidden)]
    fn from_quads(quad: impl Fn(usize) -> Quad) -> Self;
    /// Whether each lane's index is below `limit`.
    #[doc(hidden)]
    fn are_below(indices: &[u32], limit: u32) -> bool;

    /// Zero in every lane.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// Where `self > other`.
    #[inline(always)]
    fn above(self, other: Self) -> Mask<Self> {
        other.below(self)
    }

    /// Where `self >= other`.
    #[inline(always)]
    fn at_least(self, other: Self) -> Mask<Self> {
        other.at_most(self)
    }

    /// `self * factor - term`, rounded once.
    #[inline(always)]
    fn mul_sub(self, factor: Self, term: Self) -> Self {
        self.mul_add(factor, -term)
    }

    /// The absolute value.
    #[inline(always)]
    fn magnitude(self) -> Self {
        self.bit_and(Self::splat(f32::from_bits(0x7fff_ffff)))
    }

    /// The nearest value in `low..=high`.
    #[inline(always)]
    fn within(self, low: Self, high: Self) -> Self {
        self.greater(low).lesser(high)
    }

    /// One over the value, by a true division.
    #[inline(always)]
    fn inverse(self) -> Self {
        Self::splat(1.0) / self
    }

    /// The lanes as plain numbers.
    #[inline(always)]
    fn lanes(&self) -> &[f32] {
        fields(self)
    }

    /// The lanes as plain numbers, to change.
    #[inline(always)]
    fn lanes_mut(&mut self) -> &mut [f32] {
        fields_mut(self)
    }

    /// One lane's value. The index wraps at [`Self::WIDTH`], which spares a bounds check.
    #[inline(always)]
    fn lane(&self, lane: usize) -> f32 {
        self.lanes()[lane % Self::WIDTH]
    }

    /// Sets one lane's value. The index wraps at [`Self::WIDTH`].
    #[inline(always)]
    fn set_lane(&mut self, lane: usize, value: f32) {
        self.lanes_mut()[lane % Self::WIDTH] = value;
    }

    /// Fills each lane from its index.
    #[inline(always)]
    fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut result = Self::zero();
        for lane in 0..Self::WIDTH {
            result.set_lane(lane, value(lane));
        }
        result
    }
}

/// A component such as `Vec3<L>` as the list of its numbers.
#[inline(always)]
pub fn fields<L: Lanes, T: Pod>(component: &T) -> &[L] {
    bytemuck::cast_slice(std::slice::from_ref(component))
}

/// A component such as `Vec3<L>` as the list of its numbers, to change.
#[inline(always)]
pub fn fields_mut<L: Lanes, T: Pod>(component: &mut T) -> &mut [L] {
    bytemuck::cast_slice_mut(std::slice::from_mut(component))
}

/// Copies a one-lane component such as `Vec3<f32>` into one lane of its wide twin, `Vec3<L>`.
#[inline(always)]
pub fn write_lane<L: Lanes, Wide: Pod, Narrow: Pod>(wide: &mut Wide, lane: usize, value: &Narrow) {
    const { assert!(size_of::<Wide>() == size_of::<Narrow>() * L::WIDTH) };
    for (field, &value) in fields_mut::<L, _>(wide).iter_mut().zip(fields::<f32, _>(value)) {
        field.set_lane(lane, value);
    }
}

/// A one-lane component in every lane of its wide twin.
#[inline(always)]
pub fn splat<L: Lanes, Wide: Pod, Narrow: Pod>(value: &Narrow) -> Wide {
    const { assert!(size_of::<Wide>() == size_of::<Narrow>() * L::WIDTH) };
    let mut wide = Wide::zeroed();
    for (field, &value) in fields_mut::<L, _>(&mut wide).iter_mut().zip(fields::<f32, _>(value)) {
        *field = L::splat(value);
    }
    wide
}

/// Copies lane `from` of a component into lane `to` of another.
#[inline(always)]
pub fn copy_lane<L: Lanes, T: Pod>(target: &mut T, to: usize, source: &T, from: usize) {
    for (field, value) in fields_mut::<L, _>(target).iter_mut().zip(fields::<L, _>(source)) {
        field.set_lane(to, value.lane(from));
    }
}

/// Copies one lane of a component such as `Vec3<L>` out into its one-lane twin, `Vec3<f32>`.
#[inline(always)]
pub fn read_lane<L: Lanes, Wide: Pod, Narrow: Pod>(wide: &Wide, lane: usize) -> Narrow {
    const { assert!(size_of::<Wide>() == size_of::<Narrow>() * L::WIDTH) };
    let mut narrow = Narrow::zeroed();
    for (value, field) in fields_mut::<f32, _>(&mut narrow).iter_mut().zip(fields::<L, _>(wide)) {
        *value = field.lane(lane);
    }
    narrow
}

/// Declares a struct whose fields are all made of lanes, and makes it [`Pod`].
///
/// bytemuck's derive cannot see that a generic struct has no padding. Here every field must be
/// `L`, another such struct or an array of either, so all have one alignment and there is none.
macro_rules! lane_struct {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident<L> {
        $($(#[$field_meta:meta])* $field_visibility:vis $field:ident: $type:ty),* $(,)?
    }) => {
        $(#[$meta])*
        #[derive(Clone, Copy)]
        #[repr(C)]
        $visibility struct $name<L: $crate::lanes::Lanes> {
            $($(#[$field_meta])* $field_visibility $field: $type),*
        }
        #[allow(unsafe_code)]
        // SAFETY: every field is `Pod`, which the constant below checks.
        unsafe impl<L: $crate::lanes::Lanes> bytemuck::Zeroable for $name<L> {}
        #[allow(unsafe_code)]
        // SAFETY: the struct is `repr(C)` and every field is `Pod` and made of `L` alone (checked
        // below), so all share one alignment and there is no padding.
        unsafe impl<L: $crate::lanes::Lanes> bytemuck::Pod for $name<L> {}
        const _: () = {
            type L = $crate::lanes::LayoutProbe;
            const fn is_pod<T: bytemuck::Pod>() {}
            $(is_pod::<$type>(); assert!(align_of::<$type>() == align_of::<L>());)*
        };
    };
}
pub(crate) use lane_struct;

/// A type wider than any plain number, with which [`lane_struct`] checks its fields.
pub(crate) type LayoutProbe = wide::Portable;
