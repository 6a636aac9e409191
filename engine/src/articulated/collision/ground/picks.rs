//! Some corners or edges of the near boxes.

use crate::lanes::Lanes;
use bytemuck::cast_slice;

/// Which are picked is too random to predict, so neither adding nor taking them has a branch on that.
pub(super) struct Picks {
    /// Each box's place among the near ones.
    boxes: Vec<u32>,
    /// For each of those, a bit for each that is picked.
    bits: Vec<u32>,
    added: usize,
    taken: usize,
}

impl Picks {
    pub fn with_room(boxes: usize) -> Self {
        Self { boxes: vec![0; boxes], bits: vec![0; boxes], added: 0, taken: 0 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.added, self.taken) = (0, 0);
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.taken == self.added
    }

    /// Adds the `bits` of the boxes whose places are the bit patterns of `places`.
    #[inline(always)]
    pub fn add<L: Lanes>(&mut self, places: L, bits: L) {
        let (has_any, room) = (bits.above_signed(L::zero()), self.added..self.added + L::WIDTH);
        self.boxes[room.clone()].copy_from_slice(cast_slice(&[has_any.compress(places)]));
        self.bits[room].copy_from_slice(cast_slice(&[has_any.compress(bits)]));
        self.added += has_any.to_bits().count_ones() as usize;
    }
}

impl Iterator for Picks {
    /// A box's place, and the number of its corner or edge.
    type Item = (usize, usize);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_empty() {
            return None;
        }
        let (near_box, left) = (self.boxes[self.taken], &mut self.bits[self.taken]);
        let number = left.trailing_zeros();
        *left &= *left - 1;
        self.taken += usize::from(*left == 0);
        Some((near_box as usize, number as usize))
    }
}
