//! The robots and blocks that a controller group's cones may reach, nearest first.
//!
//! An *entry* is every lane's k-th nearest body, for one robot group and one k. Its *bound* is a
//! distance that none of those bodies was within, from the robot's centre to the body's bounding
//! circle. There is one list of entries for robots and one for blocks, each in order of bound.
//!
//! A cone reads a list up to where the bound, less the distance that bodies have drifted since,
//! passes its range: one long loop, with no branch in it. What it skips is out of range, and what it
//! reads is tested where it now is, so the lists change no reading.

use super::cones::AimedCone;
use crate::lanes::{CHUNK, Lanes, Sources, Targets, lane_struct};
use crate::planar::layout::{BodyColumns, Place, Records, Surface, greatest, lengthen};
use crate::planar::plane::Vec2;
use bytemuck::cast_slice;
use std::f32::consts::SQRT_2;
use std::ops::Range;

/// How far past the longest cone the lists reach, in metres. They last until two bodies may have
/// closed by this much.
pub const SKIN: f32 = 3.2;
/// The resolution of bounds.
pub const TICKS_PER_METRE: f32 = 8.0;
/// More than the diagonal of any arena, in metres.
const LONGEST: f32 = 1500.0;
/// More than rounding takes from a distance in the largest arena, in metres.
const ROUNDING: f32 = 0.005;
lane_struct! {
    /// A block as one robot in each lane knows it.
    pub struct NeighbourBlock<L> { pub place: Place<L>, pub half: L, pub radius: L, pub needed: L }
}

/// An entry before it has its position in a list.
pub struct UnsortedEntry<L> {
    /// The bits of each lane's index.
    pub bodies: L,
    /// Its bound, rounded down.
    pub ticks: u32,
    pub group: u16,
}

/// Entries for one kind of body.
pub struct NeighbourList<L: Lanes> {
    /// Each entry's robot group, as the position of its cone.
    pub groups: Targets<AimedCone<L>>,
    /// Each entry's bodies. Those that fill the last chunk are the walls.
    bodies: Sources<L>,
    /// For each number of ticks, the entries whose bound is no greater, up to a whole chunk.
    counts: Vec<u32>,
    /// How much nearer than its bound a body may have come.
    closing: f32,
}

impl<L: Lanes> NeighbourList<L> {
    fn new(capacity: usize, reach: f32) -> Self {
        Self {
            groups: Targets::with_capacity(capacity),
            bodies: Sources::with_capacity(capacity),
            counts: vec![0; ticks(reach) + 1],
            closing: 0.0,
        }
    }

    /// Replaces the entries, by a counting sort.
    #[inline(always)]
    pub fn fill(&mut self, entries: &[UnsortedEntry<L>]) {
        let padded = entries.len().next_multiple_of(CHUNK);
        self.groups.reset(padded);
        self.bodies.reset(padded);
        self.counts.fill(0);
        entries.iter().for_each(|entry| self.counts[entry.ticks as usize] += 1);
        let mut total = 0;
        for count in &mut self.counts {
            total += std::mem::replace(count, total);
        }
        for entry in entries {
            let next = &mut self.counts[entry.ticks as usize];
            let position = std::mem::replace(next, *next + 1) as usize;
            self.groups.set(position, entry.group);
            self.bodies.set(position, entry.bodies);
        }
        for count in &mut self.counts {
            *count = count.next_multiple_of(CHUNK as u32);
        }
    }

    /// The number of entries that may be within `distance` of their robots' centres.
    #[inline(always)]
    pub fn count_within(&self, distance: f32) -> usize {
        self.counts[ticks(distance + self.closing).min(self.counts.len() - 1)] as usize
    }
}

/// A distance in whole ticks, with a little to spare.
#[inline(always)]
fn ticks(distance: f32) -> usize {
    ((distance + ROUNDING) * TICKS_PER_METRE) as u32 as usize
}

/// One controller group's lists.
pub struct NeighbourLists<L: Lanes> {
    pub robots: NeighbourList<L>,
    pub blocks: NeighbourList<L>,
    /// The blocks of each entry. They are kept between steps, since often none moves.
    pub fetched_blocks: Vec<NeighbourBlock<L>>,
    /// How many of those have their place since any block moved.
    fresh_blocks: usize,
    /// How far a sample of the cones will read the lists, halfway through their life.
    pub typical_reaches: [f32; 4],
    /// How far from a robot's centre the longest cone sees.
    horizon: f32,
}

impl<L: Lanes> NeighbourLists<L> {
    /// For one or more cones with these `horizons`, and up to these numbers of `entries`.
    pub fn new(mut horizons: Vec<f32>, entries: [usize; 2]) -> Self {
        horizons.sort_by(f32::total_cmp);
        let [robots, blocks] = entries.map(|count| count.next_multiple_of(CHUNK));
        let horizon = horizons.iter().copied().fold(0.0, f32::max).min(LONGEST);
        Self {
            robots: NeighbourList::new(robots, horizon + SKIN + ROUNDING),
            blocks: NeighbourList::new(blocks, horizon + SKIN + ROUNDING),
            fetched_blocks: Vec::with_capacity(blocks),
            fresh_blocks: 0,
            typical_reaches: [1, 3, 5, 7]
                .map(|eighths| horizons[horizons.len() * eighths / 8] + SKIN / 2.0),
            horizon,
        }
    }

    /// The distance within which the lists must hold every body when they are made.
    pub fn reach(&self) -> f32 {
        self.horizon + SKIN + ROUNDING
    }

    /// Notes how far the bodies of these trials have drifted, and gives whether the lists still hold
    /// all that is in range.
    #[inline(always)]
    pub fn allow_for_drift(&mut self, columns: &BodyColumns, trials: Range<usize>) -> bool {
        let robots =
            greatest(cast_slice(&columns.drifts[columns.rows.robots(trials.clone())])).sqrt();
        let blocks = greatest(cast_slice(&columns.drifts[columns.rows.blocks(trials)])).sqrt();
        (self.robots.closing, self.blocks.closing) = (2.0 * robots, robots + blocks);
        self.robots.closing.max(self.blocks.closing) <= SKIN
    }

    /// Starts to use lists that have just been filled.
    #[inline(always)]
    pub fn restart(&mut self, columns: &BodyColumns) {
        (self.robots.closing, self.blocks.closing, self.fresh_blocks) = (0.0, 0.0, 0);
        let count = self.blocks.count_within(self.reach());
        lengthen(&mut self.fetched_blocks, count);
        let (bodies, blocks) = (&self.blocks.bodies, &mut self.fetched_blocks);
        columns.surfaces.gather_each(
            bodies,
            0..count,
            blocks,
            |block, Surface { half, needed, .. }| {
                (block.half, block.radius, block.needed) = (half, half * SQRT_2, needed);
            },
        );
    }

    /// Gets the bodies that may be in range into lanes, where they now are.
    #[inline(always)]
    pub fn fetch(
        &mut self,
        places: &[Place<f32>],
        have_blocks_moved: bool,
        centres: &mut Vec<Vec2<L>>,
    ) {
        let count = self.robots.count_within(self.horizon);
        lengthen(centres, count);
        places.gather_each(&self.robots.bodies, 0..count, centres, |centre, place| {
            *centre = place.centre
        });
        let first = if have_blocks_moved { 0 } else { self.fresh_blocks };
        self.fresh_blocks = self.blocks.count_within(self.horizon).max(first);
        let (bodies, blocks) = (&self.blocks.bodies, &mut self.fetched_blocks);
        places.gather_each(bodies, first..self.fresh_blocks, blocks, |block, place| {
            block.place = place
        });
    }
}
