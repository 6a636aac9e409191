//! Taking hold of blocks and letting go, and all that follows from who holds a block.

use crate::lanes::Mask;
use crate::planar::collision::GripCandidate;
use crate::planar::layout::{
    BodyColumns, BodyIndex, Mobility, RightOfWay, RigidBody, Room, Surface,
};
use crate::planar::plane::Vec2;
use crate::planar::{Arena, Grip};

/// Makes each free robot, in order, grip the nearest block in reach that still needs a holder. Gives
/// whether any did.
pub fn grip(arena: &Arena, columns: &mut BodyColumns, candidates: &[GripCandidate]) -> bool {
    let mut has_gripped = false;
    for candidates in candidates.chunk_by(|a, b| a.robot == b.robot) {
        let hold = columns.holds[candidates[0].robot];
        let is_open = |candidate: &&GripCandidate| {
            columns.surfaces[candidate.block].is_open.any()
                && hold.shuns != Some(columns.rows.trial_and_number(candidate.block).1)
        };
        let open = candidates.iter().take_while(|_| hold.grip.is_none()).filter(is_open);
        if let Some(nearest) = open.min_by(|a, b| a.square.total_cmp(&b.square)) {
            take_hold(arena, columns, nearest.robot, nearest.block);
            has_gripped = true;
        }
    }
    has_gripped
}

fn take_hold(arena: &Arena, columns: &mut BodyColumns, robot: BodyIndex, block: BodyIndex) {
    let Vec2 { x, y } = columns.places[robot].centre - columns.places[block].centre;
    let (_, number) = columns.rows.trial_and_number(block);
    columns.holds[robot].grip = Some(Grip { block: number, offset: [x, y], waited: 0 });
    columns.holders[block].join(robot);
    columns.rigid_bodies[robot] = RigidBody(block);
    note_change(arena, columns, block);
}

fn let_go(columns: &mut BodyColumns, robot: BodyIndex, block: BodyIndex) {
    columns.holds[robot].grip = None;
    columns.holders[block].leave(robot);
    columns.rigid_bodies[robot] = RigidBody(robot);
}

/// Counts a block that has reached the zone, and frees its holders. Gives its trial.
pub fn gather(arena: &Arena, columns: &mut BodyColumns, block: BodyIndex) -> usize {
    for holder in columns.holders[block].members() {
        let_go(columns, holder, block);
    }
    columns.holders[block].is_gathered = true;
    note_change(arena, columns, block);
    let (trial, _) = columns.rows.trial_and_number(block);
    columns.statuses[trial].blocks_left -= 1;
    trial
}

/// Frees a trial's robots that have waited `patience` steps for more holders. Gives whether there
/// were any.
pub fn lose_patience(
    arena: &Arena,
    columns: &mut BodyColumns,
    trial: usize,
    patience: u32,
) -> bool {
    let mut has_freed = false;
    for robot in columns.rows.robots_of(trial) {
        let shunned = columns.holds[robot].shuns.map(|number| columns.rows.block(trial, number));
        if shunned.is_some_and(|block| !is_in_reach(arena, columns, robot, block)) {
            columns.holds[robot].shuns = None;
        }
        let (hold, RigidBody(block)) = (&mut columns.holds[robot], columns.rigid_bodies[robot]);
        if let Some(grip) = &mut hold.grip
            && !columns.holders[block].is_full()
        {
            grip.waited = grip.waited.saturating_add(1);
            if grip.waited > patience {
                hold.shuns = Some(grip.block);
                let_go(columns, robot, block);
                note_change(arena, columns, block);
                has_freed = true;
            }
        }
    }
    has_freed
}

fn is_in_reach(arena: &Arena, columns: &BodyColumns, robot: BodyIndex, block: BodyIndex) -> bool {
    let (place, half) = (columns.places[block], columns.surfaces[block].half);
    let offset = columns.places[robot].centre - place.centre;
    let limit = arena.chassis.radius + arena.reach();
    offset.seen_from(place.facing).beyond_square(half).square() <= limit * limit
}

fn note_change(arena: &Arena, columns: &mut BodyColumns, block: BodyIndex) {
    columns.displacements[block].is_awake = Mask::splat(true);
    describe(arena, columns, block);
}

/// Writes all that follows from a block's holders. A held block does not rotate.
pub fn describe(arena: &Arena, columns: &mut BodyColumns, block: BodyIndex) {
    let holders = columns.holders[block];
    let build = arena.blocks[columns.rows.trial_and_number(block).1 as usize];
    let linear = 1.0 / (build.mass + holders.count() as f32 * arena.chassis.mass);
    columns.mobilities[block] = match holders.count() {
        0 => Mobility::new(linear, 6.0 * linear / (build.side * build.side), RightOfWay::Loose),
        _ if holders.is_full() => Mobility::new(linear, 0.0, RightOfWay::Carried),
        _ => Mobility::new(linear, 0.0, RightOfWay::Waiting),
    };
    columns.surfaces[block] = Surface {
        half: build.side / 2.0,
        needed: build.team as f32,
        roughness: build.friction.sqrt(),
        is_open: Mask::splat(
            arena.gripping.is_some() && !holders.is_gathered && !holders.is_full(),
        ),
    };
    let (mut room, robots) =
        (Room { low: Vec2::zero(), high: arena.size.into() }, Room::of_robot(arena));
    for grip in holders.members().filter_map(|holder| columns.holds[holder].grip) {
        let offset = Vec2::from(grip.offset);
        room = Room {
            low: room.nearest(robots.low - offset),
            high: room.nearest(robots.high - offset),
        };
    }
    columns.rooms[block] = room;
}
