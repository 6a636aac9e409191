//! The contacts between bodies in the next step, and the grips within reach.
//!
//! Each list of the [broad phase](super::broad_phase) is first cut down to the pairs whose bounding
//! circles are near, so that the exact tests run on full vectors. Contacts are listed by kind and
//! then in the order of the pairs, so the order within a trial owes nothing to its pack.

use super::broad_phase::{BroadPhase, PairList};
use super::points::ContactPoints;
use super::shapes::{self, Square};
use crate::lanes::Lanes;
use crate::planar::Arena;
use crate::planar::layout::{BodyColumns, BodyIndex, Records, WorkList};

/// A robot within reach of a block that is open to it.
#[derive(Clone, Copy)]
pub struct GripCandidate {
    pub robot: BodyIndex,
    pub block: BodyIndex,
    /// The square of the distance from the robot's centre to the block.
    pub square: f32,
}

pub struct NarrowPhase<L: Lanes> {
    /// Each contact's two bodies and the index of its point. Two squares may meet at two points,
    /// and their second ones have the second list.
    pub contacts: [WorkList<L, 3>; 2],
    pub points: ContactPoints,
    /// In order of robot, and then of block.
    pub grip_candidates: Vec<GripCandidate>,
    near: WorkList<L, 2>,
}

impl<L: Lanes> NarrowPhase<L> {
    /// More points than a body in a dense pile has. Past it the lists grow; they are never cut short.
    pub const POINTS_PER_BODY: usize = 16;

    pub fn with_capacity(points: usize) -> Self {
        Self {
            contacts: [(); 2].map(|()| WorkList::with_capacity(points)),
            points: ContactPoints::with_capacity(points),
            grip_candidates: Vec::with_capacity(points),
            near: WorkList::with_capacity(points),
        }
    }

    /// Starts the next step's contacts with those between robots and blocks. They come before the
    /// rules, which need the grips that the same tests find.
    #[inline(always)]
    pub fn start(&mut self, arena: &Arena, columns: &BodyColumns, pairs: &BroadPhase<L>) {
        self.contacts.iter_mut().for_each(WorkList::clear);
        self.points.clear();
        self.grip_candidates.clear();
        self.find_near::<false>(columns, &pairs.robots_and_blocks);
        self.collide_robots_with_blocks(arena, columns);
    }

    /// Adds the other contacts between bodies, once it is known which blocks are awake.
    #[inline(always)]
    pub fn finish(&mut self, arena: &Arena, columns: &BodyColumns, pairs: &BroadPhase<L>) {
        self.find_near::<true>(columns, &pairs.blocks);
        self.collide_blocks(arena, columns);
        self.find_near::<false>(columns, &pairs.robots);
        self.collide_robots(arena, columns);
    }

    #[inline(always)]
    fn find_near<const MAY_SLEEP: bool>(&mut self, columns: &BodyColumns, pairs: &PairList<L>) {
        let (places, displacements) = (&*columns.places, &*columns.displacements);
        self.near.clear();
        let mut near = self.near.writer(pairs.len());
        for ([firsts, seconds, &limit], live) in pairs.vectors() {
            let offset = places.gather(seconds).centre - places.gather(firsts).centre;
            let mut is_near = offset.square().below(limit * limit) & live;
            if MAY_SLEEP {
                is_near &=
                    displacements.gather(firsts).is_awake | displacements.gather(seconds).is_awake;
            }
            near.append([*firsts, *seconds], is_near);
        }
        near.finish::<L>();
    }

    #[inline(always)]
    fn collide_robots_with_blocks(&mut self, arena: &Arena, columns: &BodyColumns) {
        let (radius, roughness) = (arena.chassis.radius, arena.chassis.friction.sqrt());
        let (places, surfaces) = (&*columns.places, &*columns.surfaces);
        let [touching, reaching] =
            [arena.contact_margin(), arena.reach()].map(|gap| (radius + gap) * (radius + gap));
        let mut contacts = self.contacts[0].writer(self.near.len());
        for ([robots, blocks], live) in self.near.vectors() {
            let (place, surface) = (places.gather(blocks), surfaces.gather(blocks));
            let local = (places.gather(robots).centre - place.centre).seen_from(place.facing);
            let square = local.beyond_square(surface.half).square();

            let (block, friction) = (Square { place, half: surface.half }, surface.roughness);
            let point = shapes::square_and_disc(block, local, radius, friction * roughness);
            let is_near = square.below(L::splat(touching)) & live;
            contacts.append([*blocks, *robots, self.points.keep(point)], is_near);

            for lane in (square.at_most(L::splat(reaching)) & surface.is_open & live).set_lanes() {
                let [robot, block] =
                    [robots, blocks].map(|bodies| BodyIndex::in_lane(bodies, lane));
                self.grip_candidates.push(GripCandidate {
                    robot,
                    block,
                    square: square.lane(lane),
                });
            }
        }
        contacts.finish::<L>();
    }

    #[inline(always)]
    fn collide_blocks(&mut self, arena: &Arena, columns: &BodyColumns) {
        let (places, surfaces) = (&*columns.places, &*columns.surfaces);
        let [lefts, rights] = &mut self.contacts;
        let (mut lefts, mut rights) =
            (lefts.writer(self.near.len()), rights.writer(self.near.len()));
        for ([firsts, seconds], live) in self.near.vectors() {
            let (first, second) = (surfaces.gather(firsts), surfaces.gather(seconds));
            let squares = [
                Square { place: places.gather(firsts), half: first.half },
                Square { place: places.gather(seconds), half: second.half },
            ];
            let friction = first.roughness * second.roughness;
            if let Some([left, right]) = shapes::squares(squares, arena.contact_margin(), friction)
            {
                lefts.append([*firsts, *seconds, self.points.keep(left.0)], left.1 & live);
                rights.append([*firsts, *seconds, self.points.keep(right.0)], right.1 & live);
            }
        }
        lefts.finish::<L>();
        rights.finish::<L>();
    }

    #[inline(always)]
    fn collide_robots(&mut self, arena: &Arena, columns: &BodyColumns) {
        let (radius, friction) = (arena.chassis.radius, L::splat(arena.chassis.friction));
        let (places, margin) = (&*columns.places, L::splat(arena.contact_margin()));
        let mut contacts = self.contacts[0].writer(self.near.len());
        for ([firsts, seconds], live) in self.near.vectors() {
            let offset = places.gather(seconds).centre - places.gather(firsts).centre;
            let point = shapes::discs(offset, radius, friction);
            contacts.append(
                [*firsts, *seconds, self.points.keep(point)],
                point.gap.below(margin) & live,
            );
        }
        contacts.finish::<L>();
    }
}
