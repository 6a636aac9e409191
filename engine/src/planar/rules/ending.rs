//! When a trial ends.

use crate::planar::Arena;
use crate::planar::layout::{BodyColumns, Holders, TrialStatus};
use crate::planar::model::state;

/// The steps between two looks for a trial in which nothing can change any more.
const STANDSTILL_INTERVAL: u32 = 250;

/// Whether every block is gathered, or the time is up.
#[inline(always)]
pub fn is_over(arena: &Arena, status: &TrialStatus) -> bool {
    (status.blocks_left == 0 && !arena.blocks.is_empty()) || status.step >= arena.steps
}

/// Whether it is certain that nothing more will be gathered in a trial: no block can ever get all
/// its holders, or the whole scene is just as it was at the last look and so is in a cycle.
#[inline(always)]
pub fn is_at_standstill(arena: &Arena, columns: &mut BodyColumns, trial: usize) -> bool {
    columns.statuses[trial].step.is_multiple_of(STANDSTILL_INTERVAL)
        && (is_deadlocked(arena, columns, trial) || repeats(columns, trial))
}

fn is_deadlocked(arena: &Arena, columns: &BodyColumns, trial: usize) -> bool {
    let free = columns.free_robots(trial).count();
    let is_hopeless =
        |holders: Holders| holders.is_gathered || holders.count() + free < holders.needed.into();
    arena.patience().is_none()
        && !arena.blocks.is_empty()
        && columns.rows.blocks_of(trial).all(|block| is_hopeless(columns.holders[block]))
}

fn repeats(columns: &mut BodyColumns, trial: usize) -> bool {
    let seen = state::fingerprint(columns.robot_states(trial), columns.block_states(trial));
    columns.statuses[trial].last_seen.replace(seen) == Some(seen)
}
