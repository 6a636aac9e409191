//! The list of contacts of each lane, packed from the front.

use crate::articulated::spatial::Spatial;
use crate::lanes::{Lanes, MAX_WIDTH, Mask, Vec3, lane_struct, write_lane};
use bytemuck::Zeroable;

lane_struct! {
    /// A point at which two shapes overlap.
    pub(in crate::articulated) struct Contact<L> {
        /// Placed.
        pub point: Vec3<L>,
        /// The way that `body` is pushed.
        pub normal: Vec3<L>,
        pub depth: L,
        /// A slot; -1 where there is no contact.
        pub body: L,
        /// An earlier slot that is pushed the other way; -1 for the terrain.
        pub other: L,
    }
}

impl<L: Lanes> Contact<L> {
    #[inline(always)]
    fn none() -> Self {
        Self { body: L::splat(-1.0), other: L::splat(-1.0), ..Self::zeroed() }
    }

    #[inline(always)]
    pub fn exists(&self) -> Mask<L> {
        self.body.at_least(L::zero())
    }

    #[inline(always)]
    pub fn is_internal(&self) -> Mask<L> {
        self.other.at_least(L::zero())
    }

    /// The wrench that `force` here puts on the robot as a whole.
    #[inline(always)]
    pub fn terrain_wrench(&self, force: Vec3<L>) -> Spatial<L> {
        Spatial::force_at(self.point, force.only(!self.is_internal()))
    }
}

/// Slot `k` holds each lane's contact number `k`. The list grows as needed and drops nothing.
pub(in crate::articulated) struct Contacts<L: Lanes> {
    /// Kept from step to step. Those past the longest lane's list are all empty.
    pairs: Vec<[Contact<L>; 2]>,
    counts: [u32; MAX_WIDTH],
}

impl<L: Lanes> Contacts<L> {
    pub fn with_capacity(slots: usize) -> Self {
        Self { pairs: Vec::with_capacity(slots.div_ceil(2)), counts: [0; MAX_WIDTH] }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        let longest = self.longest();
        self.pairs.as_flattened_mut()[..longest].fill(Contact::none());
        self.counts = [0; MAX_WIDTH];
    }

    #[inline(always)]
    fn longest(&self) -> usize {
        self.counts[..L::WIDTH].iter().fold(0, |longest, &count| count.max(longest)) as usize
    }

    /// The slots in which some lane has a contact.
    #[inline(always)]
    pub fn slots(&self) -> &[Contact<L>] {
        &self.pairs.as_flattened()[..self.longest()]
    }

    /// The same two by two, with an empty slot at the end if need be.
    #[inline(always)]
    pub fn pairs(&self) -> &[[Contact<L>; 2]] {
        &self.pairs[..self.longest().div_ceil(2)]
    }

    /// The number of contacts in all lanes together.
    pub fn total(&self) -> u32 {
        self.counts.iter().sum()
    }

    /// Appends `contact` to the list of `lane`.
    #[inline(always)]
    pub fn push(&mut self, lane: usize, contact: &Contact<f32>) {
        let count = self.counts[lane % L::WIDTH] as usize;
        if count >= 2 * self.pairs.len() {
            self.grow();
        }
        self.counts[lane % L::WIDTH] += 1;
        write_lane::<L, _, _>(&mut self.pairs.as_flattened_mut()[count], lane, contact);
    }

    #[cold]
    fn grow(&mut self) {
        self.pairs.push([Contact::none(); 2]);
    }
}
