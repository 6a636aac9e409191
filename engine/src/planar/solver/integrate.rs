//! Moving the bodies by their displacements.

use super::ActiveBodies;
use crate::lanes::{Lanes, Mask, wrap_angle};
use crate::planar::Arena;
use crate::planar::collision::shapes;
use crate::planar::layout::{
    Angle, BodyColumns, BodyIndex, Displacement, Drift, Place, Records, RightOfWay, Room, greatest,
    load, store,
};
use crate::planar::plane::Vec2;
use std::f32::consts::SQRT_2;

/// A block whose corners move less than this in a step, in metres, has come to rest.
const REST: f32 = 1e-4;
/// The most that a contact turns a block in one step, in radians.
const TURN_LIMIT: f32 = 0.5;

/// Moves the free robots and turns all. Gives the square of the farthest that any is from its
/// anchor in the broad phase.
#[inline(always)]
pub fn move_robots<L: Lanes>(
    arena: &Arena,
    columns: &mut BodyColumns,
    active: &ActiveBodies<L>,
) -> f32 {
    let (room, shift_limit) = (Room::<L>::of_robot(arena), arena.shift_limit());
    let mut farthest = L::zero();
    // Slices of one length share their bounds checks.
    let rows = columns.rows.count();
    let (displacements, anchors) = (&columns.displacements[..rows], &columns.anchors[..rows]);
    let (places, angles) = (&mut columns.places[..rows], &mut columns.angles[..rows]);
    let drifts = &mut columns.drifts[..rows];
    for &start in &active.robot_starts {
        let Displacement { shift, turn, is_awake } = displacements.load::<L>(start);
        let shift = shift.only(is_awake).at_most(shift_limit);
        let centre = room.nearest(places.load::<L>(start).centre + shift);
        let angle = wrap_angle(load::<L, _>(angles, start) + turn);
        let anchors = anchors.load::<L>(start);
        places.store::<L>(start, Place { centre, facing: Vec2::from_angle(angle) });
        store(angles, start, angle);
        store(drifts, start, (centre - anchors.neighbours).square());
        farthest = (centre - anchors.pairs).square().greater_signed(farthest);
    }
    greatest(farthest.lanes())
}

/// Moves the blocks, and lists the carried ones that are then wholly in the zone. Gives what
/// [`move_robots`] does.
#[inline(always)]
pub fn move_blocks<L: Lanes>(
    arena: &Arena,
    columns: &mut BodyColumns,
    active: &ActiveBodies<L>,
    arrivals: &mut Vec<BodyIndex>,
) -> f32 {
    let rows = columns.rows.count();
    let (places, displacements) = (&mut columns.places[..rows], &mut columns.displacements[..rows]);
    let (angles, drifts) = (&mut columns.angles[..rows], &mut columns.drifts[..rows]);
    let (surfaces, rooms) = (&columns.surfaces[..rows], &columns.rooms[..rows]);
    let (mobilities, anchors) = (&columns.mobilities[..rows], &columns.anchors[..rows]);
    let mut farthest = L::zero();
    for ([blocks], live) in active.blocks.vectors() {
        let Displacement { shift, turn, is_awake } = displacements.gather(blocks);
        let has_moved = is_awake
            | (shift.x.magnitude() + shift.y.magnitude() + turn.magnitude()).above(L::zero());

        let old_angle = L::from_fn(|lane| angles[BodyIndex::in_lane(blocks, lane)].0);
        let turned =
            wrap_angle(old_angle + turn.within(L::splat(-TURN_LIMIT), L::splat(TURN_LIMIT)));
        let angle = turn.equals(L::zero()).select(old_angle, turned);
        let (facing, half) = (Vec2::from_angle(angle), surfaces.gather(blocks).half);

        let room = rooms.gather(blocks).for_square(arena, half, facing);
        let old_centre = places.gather(blocks).centre;
        let moved = room.nearest(old_centre + shift.at_most(arena.shift_limit()));
        let centre = Vec2::select(has_moved, moved, old_centre);

        let travel = (centre - old_centre).square().sqrt() + turn.magnitude() * half * SQRT_2;
        let rank = mobilities.gather(blocks).rank;
        let is_carried = rank.equals(L::splat(RightOfWay::Carried.rank()));
        let next = Displacement::still(is_carried | travel.above(L::splat(REST)));

        let (place, anchors) = (Place { centre, facing }, anchors.gather(blocks));
        let drift = (centre - anchors.neighbours).square();
        farthest = (centre - anchors.pairs).square().greater_signed(farthest);
        places.scatter(blocks, place);
        displacements.scatter(blocks, next);
        for lane in 0..L::WIDTH {
            let block = BodyIndex::in_lane(blocks, lane);
            angles[block] = Angle(angle.lane(lane));
            drifts[block] = Drift(drift.lane(lane));
        }
        let has_arrived = is_carried & is_in_zone(arena, place, half) & live;
        for lane in has_arrived.set_lanes() {
            arrivals.push(BodyIndex::in_lane(blocks, lane));
        }
    }
    greatest(farthest.lanes())
}

#[inline(always)]
fn is_in_zone<L: Lanes>(arena: &Arena, place: Place<L>, half: L) -> Mask<L> {
    let ([west, south, east, north], extent) = (arena.zone, shapes::extent(half, place.facing));
    let (low, high) = (place.centre - extent, place.centre + extent);
    low.x.at_least(L::splat(west))
        & low.y.at_least(L::splat(south))
        & high.x.at_most(L::splat(east))
        & high.y.at_most(L::splat(north))
}
