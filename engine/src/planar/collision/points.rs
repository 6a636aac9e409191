//! One step's points of contact, kept so that any lane can fetch any of them.

use super::shapes::ContactPoint;
use crate::lanes::{Lanes, Quad};
use crate::planar::layout::{Record, Records, consecutive, lengthen};
use bytemuck::cast;

impl Record for Quad {
    type Wide<L: Lanes> = [L; 4];
}

pub struct ContactPoints {
    /// The first and the last four numbers of each point.
    halves: [Vec<Quad>; 2],
    len: usize,
}

impl ContactPoints {
    /// The index of a point that pushes nothing.
    pub const IDLE: u32 = 0;

    pub fn with_capacity(points: usize) -> Self {
        let mut halves = [(); 2].map(|()| Vec::with_capacity(points));
        halves.iter_mut().for_each(|half| half.push([0.0; 4]));
        Self { halves, len: 1 }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 1;
    }

    /// Keeps the point in each lane, and gives the bits of its index.
    #[inline(always)]
    pub fn keep<L: Lanes>(&mut self, points: ContactPoint<L>) -> L {
        let first = self.len;
        for (half, fields) in self.halves.iter_mut().zip(cast::<_, [[L; 4]; 2]>(points)) {
            lengthen(half, first + L::WIDTH);
            half.store::<L>(first, fields);
        }
        self.len = first + L::WIDTH;
        consecutive(first)
    }

    /// The point at each lane's index.
    #[inline(always)]
    pub fn gather<L: Lanes>(&self, indices: &L) -> ContactPoint<L> {
        cast([self.halves[0].gather::<L>(indices), self.halves[1].gather::<L>(indices)])
    }
}
