//! Vectors of indices that are checked once, and then gathered from in many steps.
#![allow(unsafe_code, reason = "checking the indices in every step is a sixth of a gather")]

use super::quads::read;
use super::{Lanes, Quad};
use std::marker::PhantomData;
use std::ops::Range;

/// For each of some vectors, the record that each lane reads. Indices count numbers, as those of
/// [`gather`](super::gather) do.
pub struct Sources<L> {
    /// Indices, each below `bound`. They are loaded four at a time, since loads hold a gather up.
    words: Vec<[u16; 4]>,
    bound: usize,
    lanes: PhantomData<L>,
}

impl<L: Lanes> Sources<L> {
    const WORDS: usize = L::WIDTH.div_ceil(4);

    /// It allocates nothing more until it has over this many `vectors`.
    pub fn with_capacity(vectors: usize) -> Self {
        Self { words: Vec::with_capacity(vectors * Self::WORDS), bound: 1, lanes: PhantomData }
    }

    /// Starts again with this many `vectors`, which all read the first record.
    pub fn reset(&mut self, vectors: usize) {
        self.words.clear();
        self.words.resize(vectors * Self::WORDS, [0; 4]);
        self.bound = 1;
    }

    /// Makes a vector read at these `indices`, whose bits are those of numbers below 2¹⁶.
    #[inline(always)]
    pub fn set(&mut self, vector: usize, indices: L) {
        let shorts = self.words[vector * Self::WORDS..][..Self::WORDS].as_flattened_mut();
        let mut greatest = 0;
        for (short, index) in shorts.iter_mut().zip(indices.lanes()) {
            *short = index.to_bits() as u16;
            greatest = greatest.max(*short);
        }
        self.bound = self.bound.max(usize::from(greatest) + 1);
    }

    /// Gives `put` each target in a `range`, with the four `numbers` from each of its lanes' indices on.
    #[inline(always)]
    pub fn gather<T>(
        &self,
        range: Range<usize>,
        numbers: &[f32],
        targets: &mut [T],
        put: impl Fn(&mut T, [L; 4]),
    ) {
        assert!(self.bound + 3 <= numbers.len());
        let words = &self.words[range.start * Self::WORDS..range.end * Self::WORDS];
        for (target, words) in targets[range].iter_mut().zip(words.chunks_exact(Self::WORDS)) {
            let fields = read(
                #[inline(always)]
                |lane| {
                    let word: u64 = bytemuck::cast(words[lane / 4]);
                    let index = (word >> (16 * (lane % 4))) as u16 as usize;
                    // SAFETY: it is below `bound`, so four numbers follow, and a `Quad` is aligned as one is.
                    unsafe { *numbers.as_ptr().add(index).cast::<Quad>() }
                },
            );
            put(target, fields);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::{InstructionSet, Kernel, dispatch};

    struct Gathers;

    impl Kernel for Gathers {
        type Output = ();
        fn run<L: Lanes>(self) {
            let index = |lane: usize| 65_535 - 1000 * lane as u32;
            let mut sources = Sources::with_capacity(3);
            sources.reset(3);
            sources.set(2, L::from_fn(|lane| f32::from_bits(index(lane))));
            let last_fields = |count: u32| {
                let numbers: Vec<f32> = (0..count).map(|number| number as f32).collect();
                let mut found = [L::splat(-1.0); 3];
                sources.gather(1..3, &numbers, &mut found, |it, fields| *it = fields[3]);
                found
            };
            let found = last_fields(65_539);
            for lane in 0..L::WIDTH {
                assert_eq!(found.map(|it| it.lane(lane)), [-1.0, 3.0, index(lane) as f32 + 3.0]);
            }
            let too_few = std::panic::AssertUnwindSafe(|| last_fields(65_538));
            assert!(std::panic::catch_unwind(too_few).is_err());
        }
    }

    #[test]
    fn each_lane_reads_its_own_record_and_none_past_the_end() {
        InstructionSet::available().into_iter().for_each(|set| dispatch(set, Gathers));
    }
}
