//! The articulated-body factorisation M + εE = L Lᵀ, and the motion that no constraint hinders.
//!
//! M is the mass matrix, E marks the motors and ε is their armature. The solver works on
//! u = Lᵀ v, in which the mass matrix is the identity. With h the time step and c the Coriolis
//! forces, free motion is u = L⁻¹ (M v + h (gravity - c) + the motors' starting impulses).

use super::components::{Columns, Load, Outward};
use super::solver::Speeds;
use super::spatial::{Cholesky, Inertia, Spatial};
use super::step::Constants;
use crate::lanes::{Lanes, Vec3};

/// Gives each body its own inertia, and the momentum that it would have after a free step.
#[inline(always)]
pub(super) fn load_bodies<L: Lanes>(columns: &mut Columns<L>, constants: &Constants) {
    let step = L::splat(constants.time_step);
    let Columns { turns, parents, placements, placed, outward, loads, root, .. } = columns;
    let upwards = Spatial { angular: Vec3::zero(), linear: -Vec3::splat(constants.gravity) };
    outward[0] = Outward { twist: upwards };
    for slot in 1..placed.len() {
        let twist = root.twist + placements[slot].twist;
        let gained = twist.carry_twist(placed[slot].axis * turns[slot].speed);
        outward[slot] = Outward { twist: parents[slot].get(outward).twist + gained };
    }
    let bodies = placed.iter().zip(&**placements).zip(&**outward);
    for (load, ((placed, placement), acceleration)) in loads.iter_mut().zip(bodies) {
        let twist = root.twist + placement.twist;
        let gyroscopic = twist.carry_wrench(placed.inertia.momentum(twist));
        let momentum = placed
            .inertia
            .momentum(twist.add_scaled(acceleration.twist, -step))
            .add_scaled(gyroscopic, -step);
        *load = Load { inertia: Inertia::rigid(&placed.inertia), momentum };
    }
}

/// Eliminates the hinges from the leaves inwards, and leaves the free motion in `speeds`.
/// `targets` are the motors' target speeds.
#[inline(always)]
pub(super) fn factorise_inertia<L: Lanes>(
    columns: &mut Columns<L>,
    targets: &[L],
    speeds: &mut Speeds<L>,
) {
    for slot in (1..columns.links.len()).rev() {
        let (load, axis) = (&columns.loads[slot], columns.placed[slot].axis);
        let armature = columns.hinges[slot].armature;
        let reaction = load.inertia.momentum(axis);
        // The next body waits for the quotient alone, not for the root as well.
        let softness = (axis.dot(reaction) + armature).inverse();
        let scale = softness.sqrt();
        let pivot = &mut columns.pivots[slot];
        (pivot.axis, pivot.reaction, pivot.scale) = (axis * scale, reaction * -scale, scale);

        let impulse = armature * targets[slot] + columns.turns[slot].impulse;
        let speed = (axis.dot(load.momentum) + impulse) * scale;
        speeds.hinges[slot] = speed;
        let (momentum, yielded) =
            (load.momentum.add_scaled(pivot.reaction, speed), reaction * -softness);

        // The parent feels Iᴬ - U Uᵀ / D. Each block of it fits in the registers.
        let (parents, (inner, own)) = (&columns.parents[slot], columns.loads.split_at_mut(slot));
        let Inertia { angular, coupling, linear } = &own[0].inertia;
        parents.add(
            inner,
            #[inline(always)]
            |it| &mut it.momentum,
            momentum,
        );
        let angular = angular.add_outer(reaction.angular, yielded.angular);
        parents.add(
            inner,
            #[inline(always)]
            |it| &mut it.inertia.angular,
            angular,
        );
        let coupling = coupling.add_outer(reaction.angular, yielded.linear);
        parents.add(
            inner,
            #[inline(always)]
            |it| &mut it.inertia.coupling,
            coupling,
        );
        let linear = linear.add_outer(reaction.linear, yielded.linear);
        parents.add(
            inner,
            #[inline(always)]
            |it| &mut it.inertia.linear,
            linear,
        );
    }
    columns.root.factor = Cholesky::new(&columns.loads[0].inertia);
    speeds.root = columns.root.factor.whiten(columns.loads[0].momentum);
}
