//! Moving numbers between columns and lanes.
//!
//! A component that kernels use is one number or a record of four. A record is loaded whole and
//! transposed, so a vector may hold any bodies, at little more cost than neighbouring ones.

use crate::lanes::{self, Lanes, Sources};
use bytemuck::{Pod, Zeroable, cast, cast_slice, cast_slice_mut};
use std::ops::{Index, IndexMut, Range};

/// A body's row in its pack, counted in numbers and not in records, as gathers want it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(transparent)]
pub struct BodyIndex(pub u32);

impl BodyIndex {
    /// The body that stands for all four walls. Nothing moves it, and it lies out of every cone's
    /// range, so it also fills lanes that have no other body.
    pub const WALLS: Self = Self(0);
    /// The bits that the index of any body of any pack fits in.
    pub const BITS: u32 = 14;

    #[inline(always)]
    pub fn of_row(row: usize) -> Self {
        Self(4 * row as u32)
    }

    #[inline(always)]
    pub fn row(self) -> usize {
        self.0 as usize / 4
    }

    /// Its bits in every lane.
    #[inline(always)]
    pub fn splat<L: Lanes>(self) -> L {
        L::splat(f32::from_bits(self.0))
    }

    /// The index whose bits are in one lane.
    #[inline(always)]
    pub fn in_lane<L: Lanes>(indices: &L, lane: usize) -> Self {
        Self(indices.lane(lane).to_bits())
    }
}

impl<T> Index<BodyIndex> for [T] {
    type Output = T;
    #[inline(always)]
    fn index(&self, body: BodyIndex) -> &T {
        &self[body.row()]
    }
}

impl<T> IndexMut<BodyIndex> for [T] {
    #[inline(always)]
    fn index_mut(&mut self, body: BodyIndex) -> &mut T {
        &mut self[body.row()]
    }
}

/// A struct of four numbers.
pub trait Record: Pod {
    /// The same struct with a record in each lane.
    type Wide<L: Lanes>: Pod;
}

/// A column of records.
pub trait Records<T: Record> {
    /// The records from row `first` on.
    fn load<L: Lanes>(&self, first: usize) -> T::Wide<L>;
    fn store<L: Lanes>(&mut self, first: usize, records: T::Wide<L>);
    /// The record at each lane's index: the bits of four times its row.
    fn gather<L: Lanes>(&self, indices: &L) -> T::Wide<L>;
    /// Gives `put` each target in a `range`, with the records that its vector of `sources` reads.
    fn gather_each<L: Lanes, U>(
        &self,
        sources: &Sources<L>,
        range: Range<usize>,
        targets: &mut [U],
        put: impl Fn(&mut U, T::Wide<L>),
    );
    fn scatter<L: Lanes>(&mut self, indices: &L, records: T::Wide<L>);
}

impl<T: Record> Records<T> for [T] {
    #[inline(always)]
    fn load<L: Lanes>(&self, first: usize) -> T::Wide<L> {
        cast(lanes::load_quads::<L>(cast_slice(&self[first..first + L::WIDTH])))
    }

    #[inline(always)]
    fn store<L: Lanes>(&mut self, first: usize, records: T::Wide<L>) {
        lanes::store_quads::<L>(cast_slice_mut(&mut self[first..first + L::WIDTH]), cast(records));
    }

    #[inline(always)]
    fn gather<L: Lanes>(&self, indices: &L) -> T::Wide<L> {
        cast(lanes::gather::<L>(cast_slice(self), cast_slice(indices.lanes())))
    }

    #[inline(always)]
    fn gather_each<L: Lanes, U>(
        &self,
        sources: &Sources<L>,
        range: Range<usize>,
        targets: &mut [U],
        put: impl Fn(&mut U, T::Wide<L>),
    ) {
        sources
            .gather(range, cast_slice(self), targets, |target, fields| put(target, cast(fields)));
    }

    #[inline(always)]
    fn scatter<L: Lanes>(&mut self, indices: &L, records: T::Wide<L>) {
        lanes::scatter::<L>(cast_slice_mut(self), cast_slice(indices.lanes()), cast(records));
    }
}

/// The bits of a column of single numbers, from row `first` on.
#[inline(always)]
pub fn load<L: Lanes, T: Pod>(column: &[T], first: usize) -> L {
    bytemuck::pod_read_unaligned(cast_slice(&column[first..first + L::WIDTH]))
}

/// The inverse of [`load`].
#[inline(always)]
pub fn store<L: Lanes, T: Pod>(column: &mut [T], first: usize, numbers: L) {
    column[first..first + L::WIDTH].copy_from_slice(cast_slice(numbers.lanes()));
}

/// The bits of the indices of the records from row `first` on.
#[inline(always)]
pub fn consecutive<L: Lanes>(first: usize) -> L {
    L::from_fn(|lane| f32::from_bits(4 * first as u32 + 4 * lane as u32))
}

/// The greatest of some numbers that are not negative, whose bits are then in the same order.
#[inline(always)]
pub fn greatest(numbers: &[f32]) -> f32 {
    f32::from_bits(numbers.iter().fold(0, |most, one| most.max(one.to_bits())))
}
