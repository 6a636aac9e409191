//! Which hinges lie between a body and the root. A row is zero on all others.

use crate::articulated::Model;
use crate::articulated::collision::Contact;
use crate::articulated::components::Pivot;
use crate::lanes::{Lanes, SetBits64};
use std::ops::{BitAnd, BitOr};

const WORD: usize = u64::BITS as usize;

/// A set of slots.
#[derive(Clone, Copy, Default)]
pub(super) struct Slots([u64; Model::BODY_LIMIT / WORD]);

impl Slots {
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// How many of them are before `slot`.
    #[inline(always)]
    pub fn rank(&self, slot: usize) -> usize {
        let whole: u32 = self.0[..slot / WORD].iter().map(|word| word.count_ones()).sum();
        (whole + (self.0[slot / WORD] & ((1 << (slot % WORD)) - 1)).count_ones()) as usize
    }

    pub fn without(mut self, slot: usize) -> Self {
        self.0[slot / WORD] &= !(1 << (slot % WORD));
        self
    }

    /// Visits them in ascending order. All are below `count`, which is seldom over one word's worth.
    #[inline(always)]
    pub fn outwards(&self, count: usize, mut visit: impl FnMut(usize)) {
        for slot in SetBits64(self.0[0]) {
            visit(slot);
        }
        if count > WORD {
            for word in 1..self.0.len() {
                for bit in SetBits64(self.0[word]) {
                    visit(word * WORD + bit);
                }
            }
        }
    }

    /// Visits them in descending order, and so each hinge before those that carry it.
    #[inline(always)]
    pub fn inwards(&self, count: usize, mut visit: impl FnMut(usize)) {
        for word in (0..count.div_ceil(WORD).min(self.0.len())).rev() {
            let mut bits = self.0[word];
            while let Some(bit) = bits.checked_ilog2() {
                bits ^= 1 << bit;
                visit(word * WORD + bit as usize);
            }
        }
    }
}

impl BitOr for Slots {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a | e, b | f, c | g, d | h])
    }
}

impl BitAnd for Slots {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        let ([a, b, c, d], [e, f, g, h]) = (self.0, other.0);
        Self([a & e, b & f, c & g, d & h])
    }
}

/// For each slot and then each lane, the hinges that carry that body.
pub(super) struct Paths(Vec<Slots>);

impl Paths {
    pub fn new<L: Lanes>(pivots: &[Pivot<L>]) -> Self {
        let mut paths = vec![Slots::default(); pivots.len() * L::WIDTH];
        for (slot, pivot) in pivots.iter().enumerate().skip(1) {
            for lane in 0..L::WIDTH {
                for body in slot..pivot.carries[1].lane(lane) as usize {
                    paths[body * L::WIDTH + lane].0[slot / WORD] |= 1 << (slot % WORD);
                }
            }
        }
        Self(paths)
    }

    /// The hinges that carry either body of `contact` in some lane.
    #[inline(always)]
    pub fn to_contact<L: Lanes>(&self, contact: &Contact<L>) -> Slots {
        let hinges = self.to(contact.body);
        if contact.is_internal().any() { hinges | self.to(contact.other) } else { hinges }
    }

    /// The hinges that carry `body` in some lane. None carries -1.
    #[inline(always)]
    pub fn to<L: Lanes>(&self, body: L) -> Slots {
        // Adding 2²³ leaves a whole number in the low bits.
        let indices = body.greater(L::zero()) * L::WIDTH as f32
            + L::from_fn(|lane| (lane + (1 << 23)) as f32);
        let mut hinges = Slots::default();
        for index in indices.lanes() {
            hinges = hinges | self.0[usize::from(index.to_bits() as u16)];
        }
        hinges
    }
}
