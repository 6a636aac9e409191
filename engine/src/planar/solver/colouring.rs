//! Colouring the constraint graph, so that contacts of one colour share no body.
//!
//! The solver takes the colours in order, and the contacts of one colour in any order, many at a
//! time. A contact's colour depends only on the earlier contacts of its own trial, so the bits are
//! those of solving each trial alone.

use super::ActiveBodies;
use crate::lanes::{Lanes, MAX_WIDTH, Mask};
use crate::planar::Arena;
use crate::planar::collision::shapes::ContactPoint;
use crate::planar::collision::{ContactPoints, NarrowPhase, walls};
use crate::planar::layout::{BodyColumns, BodyIndex, Record, Records, Room, load};
use bytemuck::{Pod, Zeroable};

/// The number of colours. A body with more contacts, such as a huge block in a crowd, has the rest
/// solved one by one after all others.
const COLOURS: usize = 31;

/// A contact between two rigid bodies. All zeros join the walls to themselves, and do nothing.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Constraint {
    bodies: [BodyIndex; 2],
    point: u32,
    unused: u32,
}

impl Record for Constraint {
    type Wide<L: Lanes> = [L; 4];
}

const IDLE: Constraint =
    Constraint { bodies: [BodyIndex::WALLS; 2], point: ContactPoints::IDLE, unused: 0 };

/// One step's contacts.
pub struct ConstraintGraph {
    /// Those of each colour, and then the overflow.
    colours: [Vec<Constraint>; COLOURS + 1],
    /// For each body, a bit for each colour among its contacts. The overflow sets the last.
    taken: Vec<u32>,
}

impl ConstraintGraph {
    pub fn new(bodies: usize) -> Self {
        let colours = std::array::from_fn(|_| Vec::with_capacity(bodies + MAX_WIDTH));
        Self { colours, taken: vec![0; bodies] }
    }

    /// Starts again with the contacts between bodies. Each takes the first colour that neither of
    /// its bodies has.
    #[inline(always)]
    pub fn colour_bodies<L: Lanes>(
        &mut self,
        columns: &BodyColumns,
        narrow_phase: &NarrowPhase<L>,
    ) {
        self.colours.iter_mut().for_each(Vec::clear);
        let taken = &mut self.taken[..];
        taken.fill(0);
        let rigid_bodies = &columns.rigid_bodies[..taken.len()];
        let displacements = &columns.displacements[..taken.len()];
        for contacts in &narrow_phase.contacts {
            let pairs = contacts.field(0).iter().zip(contacts.field(1));
            for ((&first, &second), &point) in pairs.zip(contacts.field(2)) {
                let [a, b] = [rigid_bodies[BodyIndex(first)].0, rigid_bodies[BodyIndex(second)].0];
                if a == b || !(displacements[a].is_awake | displacements[b].is_awake).any() {
                    continue;
                }
                let colour = (taken[a] | taken[b]).trailing_ones() as usize;
                let bit = 1 << colour.min(COLOURS - 1);
                taken[a] |= bit;
                taken[b] |= bit;
                self.colours[colour % 32].push(Constraint { bodies: [a, b], point, unused: 0 });
            }
        }
    }

    /// Which of the bodies from row `first` on have a contact.
    #[inline(always)]
    pub fn are_touched<L: Lanes>(&self, first: usize) -> Mask<L> {
        load::<L, _>(&self.taken, first).above_signed(L::zero())
    }

    /// Adds the contacts with the walls. A robot that touches nothing else has none, since it has
    /// already [slid along](super::drive) them.
    #[inline(always)]
    pub fn colour_walls<L: Lanes>(
        &mut self,
        arena: &Arena,
        columns: &BodyColumns,
        active: &ActiveBodies<L>,
        points: &mut ContactPoints,
    ) {
        let (room, places) = (Room::<L>::of_robot(arena), &*columns.places);
        for &start in &active.robot_starts {
            let is_touched = self.are_touched(start);
            if !is_touched.any() {
                continue;
            }
            let is_near = room.is_near_edge(arena, places.load::<L>(start).centre);
            for lane in (is_near & is_touched).set_lanes() {
                let robot = BodyIndex::of_row(start + lane);
                let centre = columns.places[robot].centre;
                walls::collide_disc(arena, centre, |point| self.add_wall(robot, point, points));
            }
        }
        for ([blocks], live) in active.blocks.vectors() {
            let (place, half) =
                (columns.places.gather(blocks), columns.surfaces.gather(blocks).half);
            let room = columns.rooms.gather(blocks).for_square(arena, half, place.facing);
            let is_near = room.is_near_edge(arena, place.centre) & live;
            for block in is_near.set_lanes().map(|lane| BodyIndex::in_lane(blocks, lane)) {
                let mut add = |point| self.add_wall(block, point, points);
                walls::collide_square(
                    arena,
                    columns.places[block],
                    columns.surfaces[block],
                    &mut add,
                );
                for holder in columns.holders[block].members() {
                    walls::collide_disc(arena, columns.places[holder].centre, &mut add);
                }
            }
        }
    }

    /// A wall's contact comes after all others of its body, so that a sweep leaves nothing in a wall.
    #[inline(always)]
    fn add_wall(&mut self, body: BodyIndex, point: ContactPoint<f32>, points: &mut ContactPoints) {
        let taken = &mut self.taken[body.row()];
        let colour = (u32::BITS - taken.leading_zeros()) as usize;
        *taken |= 1 << colour.min(COLOURS - 1);
        let (bodies, point) = ([body, BodyIndex::WALLS], points.keep(point).to_bits());
        self.colours[colour].push(Constraint { bodies, point, unused: 0 });
    }

    /// Shows `visit` the contacts in the order of solving, in vectors that hold no body twice: the
    /// bits of the first bodies' indices, of the second bodies', and of the points'.
    #[inline(always)]
    pub fn for_each_batch<L: Lanes>(&mut self, mut visit: impl FnMut([L; 3])) {
        for (colour, contacts) in self.colours.iter_mut().enumerate() {
            let count = contacts.len();
            if count == 0 {
                continue;
            }
            contacts.extend_from_slice(&[IDLE; MAX_WIDTH][..L::WIDTH]);
            let width = if colour == COLOURS { 1 } else { L::WIDTH };
            let is_kept = L::from_fn(|lane| lane as f32).below(L::splat(width as f32));
            let mut start = 0;
            while start < count {
                let [firsts, seconds, points, _] = contacts.load::<L>(start);
                visit([is_kept.keep(firsts), is_kept.keep(seconds), is_kept.keep(points)]);
                start += width;
            }
        }
    }
}
