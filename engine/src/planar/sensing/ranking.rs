//! Making the [neighbour lists](super::neighbours): which robots share a robot group, and the
//! bodies around each in order of distance. Neither changes any result, only the speed.
//!
//! A sort key is the bits of a distance, with a body's index in place of the lowest. That rounds the
//! distance down, which keeps it a bound.

use super::neighbours::{NeighbourList, NeighbourLists, TICKS_PER_METRE, UnsortedEntry};
use super::sorting::Sorter;
use crate::lanes::{self, Lanes, Mask};
use crate::planar::Arena;
use crate::planar::layout::{
    BODIES_PER_WRITER, BodyColumns, BodyIndex, CellGrid, CellGrids, ListWriter, WorkList,
};
use crate::planar::plane::Vec2;
use bytemuck::cast_slice;

use std::ops::Range;

const INDEX_MASK: u32 = (1 << BodyIndex::BITS) - 1;
/// Above any true key. Its index is that of the walls, which no cone sees as a body.
const LAST_KEY: f32 = f32::from_bits(1e9_f32.to_bits() & !INDEX_MASK);

/// The bodies of one kind around one robot.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    /// Where its keys are.
    first: u32,
    count: u32,
    /// About how many tests its cones will make in a step.
    tests: u32,
}

#[derive(Clone, Copy)]
struct Viewer {
    robot: BodyIndex,
    /// The robots, and the blocks.
    around: [Surroundings; 2],
}

/// Scratch space for one controller group at a time.
pub struct Ranker<L: Lanes> {
    viewers: Vec<Viewer>,
    /// Their positions in the low half of each, in the order of their lanes.
    order: Vec<u32>,
    /// All viewers' keys, in no order.
    keys: WorkList<L, 1>,
    /// One robot group's keys.
    sorted: Vec<L>,
    sorter: Sorter,
    entries: Vec<UnsortedEntry<L>>,
}

impl<L: Lanes> Ranker<L> {
    /// For controller groups of up to this many `robots`.
    pub fn new(arena: &Arena, robots: usize) -> Self {
        let most = arena.blocks.len().max(arena.robots as usize);
        Self {
            viewers: Vec::with_capacity(robots),
            order: Vec::with_capacity(robots),
            keys: WorkList::with_capacity((robots + 1) * (2 * most + 4) + L::WIDTH),
            sorted: vec![L::zero(); most.next_multiple_of(4)],
            sorter: Sorter::new(most),
            entries: Vec::with_capacity(robots.div_ceil(L::WIDTH) * most),
        }
    }

    /// Makes the `lists` afresh for the free robots of some trials, and puts those `robots` in the
    /// order of their groups.
    #[inline(always)]
    pub fn rank(
        &mut self,
        columns: &BodyColumns,
        grids: &mut CellGrids<L>,
        trials: Range<usize>,
        robots: &mut WorkList<L, 1>,
        lists: &mut NeighbourLists<L>,
    ) {
        let reaches = (lists.reach(), lists.typical_reaches);
        self.viewers.clear();
        self.keys.clear();
        for trial in trials.filter(|&trial| columns.statuses[trial].ending.is_none()) {
            grids.fill(columns, trial);
            let first = self.viewers.len();
            self.viewers.extend(
                columns
                    .free_robots(trial)
                    .map(|robot| Viewer { robot, around: Default::default() }),
            );
            for (kind, grid) in [&grids.robots, &grids.blocks].into_iter().enumerate() {
                for viewers in self.viewers[first..].chunks_mut(BODIES_PER_WRITER) {
                    let mut keys = self.keys.writer(viewers.len() * grid.len());
                    for viewer in viewers {
                        viewer.around[kind] =
                            survey(&mut keys, columns, viewer.robot, grid, reaches);
                    }
                    keys.finish::<L>();
                }
            }
        }
        self.order_by_tests();
        let mut writer = robots.writer(self.order.len());
        for &key in &self.order {
            writer.append(
                [self.viewers[key as u16 as usize].robot.splat::<f32>()],
                Mask::splat(true),
            );
        }
        writer.finish::<L>();
        // A group reads as many keys of each robot as its most crowded one has.
        let mut keys = self.keys.writer(self.sorted.len() + L::WIDTH);
        for _ in 0..self.sorted.len().div_ceil(L::WIDTH) {
            keys.append([L::zero()], Mask::splat(true));
        }
        keys.finish::<L>();
        self.fill(0, &mut lists.robots);
        self.fill(1, &mut lists.blocks);
        lists.restart(columns);
    }

    /// A group has as many entries as its most crowded lane, so like goes with like: runs by the
    /// number of tests of blocks, and within each run by that of robots.
    fn order_by_tests(&mut self) {
        let key = |position: u16, kind: usize| {
            let tests = self.viewers[usize::from(position)].around[kind].tests;
            !tests.min(u16::MAX.into()) << 16 | u32::from(position)
        };
        self.order.clear();
        self.order.extend((0..self.viewers.len() as u16).map(|position| key(position, 1)));
        self.order.sort_unstable();
        let groups_per_run = self.order.len().div_ceil(L::WIDTH).isqrt() + 1;
        for run in self.order.chunks_mut(groups_per_run * L::WIDTH) {
            run.iter_mut().for_each(|old| *old = key(*old as u16, 0));
            run.sort_unstable();
        }
    }

    /// Fills the list of one `kind` of body.
    #[inline(always)]
    fn fill(&mut self, kind: usize, list: &mut NeighbourList<L>) {
        let (keys, last) = (cast_slice(self.keys.field(0)), L::splat(LAST_KEY));
        self.entries.clear();
        for (group, order) in (0..).zip(self.order.chunks(L::WIDTH)) {
            let (mut firsts, mut counts, mut most) = (L::zero(), L::zero(), 0);
            for lane in 0..L::WIDTH {
                // A lane with no robot of its own repeats the last.
                let around =
                    self.viewers[order[lane.min(order.len() - 1)] as u16 as usize].around[kind];
                firsts.set_lane(lane, f32::from_bits(around.first));
                counts.set_lane(lane, f32::from_bits(around.count));
                most = around.count.max(most);
            }
            for start in (0..most as usize).step_by(4) {
                let four = lanes::gather::<L>(&keys[start..], cast_slice(firsts.lanes()));
                for (position, key) in (start..).zip(four) {
                    let is_own = counts.above_signed(L::splat(f32::from_bits(position as u32)));
                    self.sorted[position] = is_own.select(key, last);
                }
            }
            self.sorter.sort(&mut self.sorted, most as usize, last);
            for keys in &self.sorted[..most as usize] {
                let least =
                    keys.lanes().iter().fold(u32::MAX, |least, key| least.min(key.to_bits()));
                let ticks = (f32::from_bits(least & !INDEX_MASK) * TICKS_PER_METRE) as u32;
                let bodies = keys.bit_and(L::splat(f32::from_bits(INDEX_MASK)));
                self.entries.push(UnsortedEntry { bodies, ticks, group });
            }
        }
        list.fill(&self.entries);
    }
}

/// Adds the keys of the bodies in a grid that are within `reach` of a robot.
#[inline(always)]
fn survey<L: Lanes>(
    keys: &mut ListWriter<1>,
    columns: &BodyColumns,
    robot: BodyIndex,
    grid: &CellGrid<L>,
    (reach, typical_reaches): (f32, [f32; 4]),
) -> Surroundings {
    let centre = columns.places[robot].centre;
    let (first, mut tests) = (keys.len() as u32, 0);
    grid.search(
        centre,
        reach,
        0,
        #[inline(always)]
        |others| {
            let to_centre = (others.centre - Vec2::splat(centre)).square().sqrt();
            let distance = (to_centre - others.radius).greater_signed(L::zero());
            let key = distance.bit_and(L::splat(f32::from_bits(!INDEX_MASK))).bit_or(others.body);
            let is_other = others.body.bit_xor(robot.splat()).above_signed(L::zero());
            keys.append([key], distance.at_most(L::splat(reach)) & is_other);
            for &distance_limit in &typical_reaches {
                tests += distance.below(L::splat(distance_limit)).to_bits().count_ones();
            }
        },
    );
    Surroundings { first, count: keys.len() as u32 - first, tests }
}
