//! A list of positions in a slice that is checked once, and not at every use.
#![allow(unsafe_code, reason = "checking and scaling each position is a sixth of a cone's test")]

use std::marker::PhantomData;
use std::ops::Range;

/// [`Targets`] visits items this many at a time, which spares most of a loop's own work.
pub const CHUNK: usize = 4;

/// For each of some items, which `T` of a slice it changes.
pub struct Targets<T> {
    /// In bytes. Each is that of a position below `bound`.
    offsets: Vec<u32>,
    bound: usize,
    kind: PhantomData<T>,
}

impl<T> Targets<T> {
    /// It allocates nothing more until it has over this many `items`.
    pub fn with_capacity(items: usize) -> Self {
        Self { offsets: Vec::with_capacity(items), bound: 1, kind: PhantomData }
    }

    /// Starts again with this many `items`, which all change the first `T`.
    pub fn reset(&mut self, items: usize) {
        self.offsets.clear();
        self.offsets.resize(items, 0);
        self.bound = 1;
    }

    /// Makes an item change the `T` at `position`.
    #[inline(always)]
    pub fn set(&mut self, item: usize, position: u16) {
        const { assert!(size_of::<T>() <= 1 << 16) };
        self.offsets[item] = u32::from(position) * size_of::<T>() as u32;
        self.bound = self.bound.max(usize::from(position) + 1);
    }

    /// Gives `visit` each of the `items` in a `range` of whole chunks, with its target.
    #[inline(always)]
    pub fn for_each<U>(
        &self,
        range: Range<usize>,
        items: &[U],
        targets: &mut [T],
        visit: impl Fn(&U, &mut T),
    ) {
        let (offsets, rest) = self.offsets[range.clone()].as_chunks::<CHUNK>();
        assert!(rest.is_empty() && (offsets.is_empty() || self.bound <= targets.len()));
        let first = targets.as_mut_ptr();
        for (offsets, items) in offsets.iter().zip(items[range].as_chunks::<CHUNK>().0) {
            for (&offset, item) in offsets.iter().zip(items) {
                // SAFETY: it is the offset of a position below `bound`, and so within `targets`.
                visit(item, unsafe { &mut *first.byte_add(offset as usize) });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_item_changes_its_own_target_and_none_past_the_end() {
        let mut targets = Targets::with_capacity(8);
        targets.reset(8);
        targets.set(5, 2);
        let add = |totals: &mut [u64]| {
            targets.for_each(4..8, &[1, 2, 3, 4, 5, 6, 7, 8], totals, |item, total| *total += item);
        };
        let mut totals = [0; 3];
        add(&mut totals);
        assert_eq!(totals, [20, 0, 6]);
        assert!(std::panic::catch_unwind(|| add(&mut [0; 2])).is_err());
    }
}
