//! From the solved speeds to the next state, by semi-implicit Euler.

use super::components::{Columns, Outward};
use super::solver::Speeds;
use super::spatial::Spatial;
use super::step::Constants;
use crate::lanes::{Lanes, Mask, Quat, Vec3, wrap_angle};
use std::f32::consts::PI;

/// The most that a hinge with limits turns in one step, in rad. A light chain that whips faster
/// lands so deep in its limits that each rebound gains energy. Slowing it takes no momentum from
/// the robot, whose root makes up the difference.
const LARGEST_SWING: f32 = 0.5;

/// Turns u back into joint speeds, v = L⁻ᵀ u, and moves everything by one step. `impulse` is what
/// the terrain gave the robot.
///
/// Gives the lanes whose speeds are still sound. At half a turn per step, a step can no longer tell
/// which way a body turns; only a diverging simulation comes near that.
#[inline(always)]
pub(super) fn integrate<L: Lanes>(
    columns: &mut Columns<L>,
    speeds: &Speeds<L>,
    impulse: Spatial<L>,
    constants: &Constants,
) -> Mask<L> {
    let step = L::splat(constants.time_step);
    let speed_limit = L::splat(PI / constants.time_step);
    let fastest_swing = L::splat(LARGEST_SWING / constants.time_step);
    let root_twist = columns.root.factor.twist(speeds.root);
    columns.outward[0] = Outward { twist: root_twist };
    let mut is_sound = root_twist.angular.length().below(speed_limit);

    for slot in 1..columns.links.len() {
        let (pivot, turn) = (&columns.pivots[slot], &mut columns.turns[slot]);
        let parent = columns.parents[slot].get(columns.outward).twist;
        let scaled = speeds.hinges[slot] + pivot.reaction.dot(parent);
        columns.outward[slot] = Outward { twist: parent.add_scaled(pivot.axis, scaled) };
        let speed = scaled * pivot.scale;
        is_sound &= speed.magnitude().below(speed_limit);

        let is_limited = columns.hinges[slot].limits[1].below(L::splat(f32::INFINITY));
        turn.speed = is_limited.select(speed.within(-fastest_swing, fastest_swing), speed);
        // A limit may lie beyond ±π, so only hinges that turn all the way round are wrapped.
        let angle = turn.angle + turn.speed * step;
        turn.angle = is_limited.select(angle, wrap_angle(angle));
    }

    let (whole, root) = (&mut *columns.whole, &*columns.root);
    whole.velocity += Vec3::splat(constants.gravity) * step + impulse.linear * root.mass.inverse();
    whole.angular_momentum += impulse.angular - root.centre.cross(impulse.linear);
    whole.centre += whole.velocity * step;
    let turn = Quat { vector: root_twist.angular * (step * 0.5), scalar: L::splat(1.0) };
    whole.rotation = (turn * whole.rotation).normalised();
    is_sound
}
