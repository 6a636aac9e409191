//! Lists that kernels fill and read a vector at a time, with no branch for each lane.

use super::records::store;
use crate::lanes::{Lanes, Mask};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use std::ops::Range;

/// For how many bodies' neighbours to make room at a time. Room for those of all would touch memory
/// that grows with the square of the team.
pub const BODIES_PER_WRITER: usize = 20;

/// Items of `N` fields, each a number or the bits of an index. Copies of the last item fill the
/// last vector.
pub struct WorkList<L: Lanes, const N: usize> {
    /// Longer than the list, so that a whole vector can be written past its end.
    fields: [Vec<L>; N],
    len: usize,
}

/// Adds to a [`WorkList`], which has the new items only after [`ListWriter::finish`].
pub struct ListWriter<'a, const N: usize> {
    fields: [&'a mut [f32]; N],
    len: usize,
    list_len: &'a mut usize,
}

impl<L: Lanes, const N: usize> WorkList<L, N> {
    /// It allocates nothing more until it has over `items`. Memory past its longest length so far
    /// is never touched.
    pub fn with_capacity(items: usize) -> Self {
        Self { fields: [(); N].map(|()| Vec::with_capacity(items / L::WIDTH + 3)), len: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The bits of one field of every item.
    #[inline(always)]
    pub fn field(&self, field: usize) -> &[u32] {
        &cast_slice(&self.fields[field])[..self.len]
    }

    /// The same in vectors.
    #[inline(always)]
    pub fn field_vectors(&self, field: usize) -> &[L] {
        &self.fields[field][..self.len.div_ceil(L::WIDTH)]
    }

    /// Makes room for up to `items` more.
    #[inline(always)]
    pub fn writer(&mut self, items: usize) -> ListWriter<'_, N> {
        let vectors = (self.len + items) / L::WIDTH + 2;
        let fields = self.fields.each_mut().map(
            #[inline(always)]
            |field| {
                lengthen(field, vectors);
                cast_slice_mut(&mut field[..vectors])
            },
        );
        ListWriter { fields, len: self.len, list_len: &mut self.len }
    }

    #[inline(always)]
    pub fn push(&mut self, item: [f32; N]) {
        let mut writer = self.writer(1);
        writer.append(item, Mask::splat(true));
        writer.finish::<L>();
    }

    /// Each vector of items, with the lanes that are not copies.
    #[inline(always)]
    pub fn vectors(&self) -> ListVectors<'_, L, N> {
        let count = self.len.div_ceil(L::WIDTH);
        let fields = self.fields.each_ref().map(|field| &field[..count]);
        ListVectors { fields, positions: 0..count, len: self.len }
    }
}

/// See [`WorkList::vectors`]. The standard adaptors might not be compiled for `L`'s instructions.
pub struct ListVectors<'a, L, const N: usize> {
    fields: [&'a [L]; N],
    positions: Range<usize>,
    len: usize,
}

impl<'a, L: Lanes, const N: usize> Iterator for ListVectors<'a, L, N> {
    type Item = ([&'a L; N], Mask<L>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let position = self.positions.next()?;
        let left = L::splat(f32::from_bits((self.len - position * L::WIDTH) as u32));
        let live = left.above_signed(L::from_fn(|lane| f32::from_bits(lane as u32)));
        Some((self.fields.map(|field| &field[position]), live))
    }
}

impl<const N: usize> ListWriter<'_, N> {
    /// The length of the list so far.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Adds the items in the lanes that are set.
    #[inline(always)]
    pub fn append<L: Lanes>(&mut self, items: [L; N], lanes: Mask<L>) {
        for (field, numbers) in self.fields.iter_mut().zip(items) {
            store(field, self.len, lanes.compress(numbers));
        }
        self.len += lanes.to_bits().count_ones() as usize;
    }

    /// Puts the items from `first` on in the order of one field. They are few, so it inserts.
    #[inline(always)]
    pub fn sort_from(&mut self, first: usize, key: usize) {
        for unsorted in first + 1..self.len {
            let keys: &[u32] = cast_slice(self.fields[key]);
            let position = first + keys[first..unsorted].partition_point(|&k| k < keys[unsorted]);
            self.fields.iter_mut().for_each(|field| field[position..=unsorted].rotate_right(1));
        }
    }

    #[inline(always)]
    pub fn finish<L: Lanes>(self) {
        *self.list_len = self.len;
        for field in self.fields {
            let copies = L::splat(field[self.len.saturating_sub(1)]);
            store(field, self.len, copies);
        }
    }
}

/// Makes scratch space at least `len` long. It never shrinks, so it is zeroed only once.
#[inline(always)]
pub fn lengthen<T: Zeroable + Clone>(scratch: &mut Vec<T>, len: usize) {
    #[cold]
    #[inline(never)]
    fn grow<T: Zeroable + Clone>(scratch: &mut Vec<T>, len: usize) {
        scratch.resize(len, T::zeroed());
    }
    if scratch.len() < len {
        grow(scratch, len);
    }
}
