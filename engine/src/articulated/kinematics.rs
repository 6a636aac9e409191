//! From joint angles and momentum to where each body is and how it moves.

use super::components::{Columns, Frame, Placement};
use super::spatial::{RigidInertia, Spatial, accumulate};
use crate::lanes::{Lanes, Quat, Symmetric3, Vec3, sin_cos};
use bytemuck::Zeroable;

/// Places every body, then gives the root the twist at which the robot has its momentum.
///
/// The work is cut into short loops. Their numbers fit in the registers, and the CPU overlaps
/// several bodies, where in one long loop it would wait for each in turn.
#[inline(always)]
pub(super) fn place_bodies<L: Lanes>(columns: &mut Columns<L>) {
    place_frames(columns);
    place_masses(columns);
    let momentum = add_up_twists(columns);
    let mut inertia = columns.placed[0].inertia;
    for placed in &columns.placed[1..] {
        accumulate::<L, _>(&mut inertia, &placed.inertia);
    }
    move_root(columns, &inertia, momentum);
}

#[inline(always)]
fn place_frames<L: Lanes>(columns: &mut Columns<L>) {
    let Columns { links, turns, parents, placements, whole, .. } = columns;
    for ((placement, link), turn) in placements.iter_mut().zip(*links).zip(&**turns).skip(1) {
        placement.frame.rotation = turn_about_z(link.rest.rotation, turn.angle);
    }
    let frame = Frame { rotation: whole.rotation, position: Vec3::zero() };
    placements[0] = Placement { frame, twist: Spatial::zeroed() };
    for slot in 1..links.len() {
        let parent = parents[slot].get_part(
            placements,
            #[inline(always)]
            |it| &it.frame,
        );
        let frame = &mut placements[slot].frame;
        *frame = parent.then(&Frame { rotation: frame.rotation, ..links[slot].rest });
    }
}

#[inline(always)]
fn place_masses<L: Lanes>(columns: &mut Columns<L>) {
    let Columns { links, placements, placed, .. } = columns;
    for ((placed, link), Placement { frame, .. }) in
        placed.iter_mut().zip(*links).zip(&**placements)
    {
        let rotation = frame.rotation.to_matrix();
        placed.rotation = rotation;
        placed.axis = Spatial { angular: rotation.z, linear: frame.position.cross(rotation.z) };
        placed.sphere_centre = frame.position.add_product(&rotation, link.sphere_centre);
        let centre = frame.position.add_product(&rotation, link.centre);
        let moment = centre * link.mass;
        let tensor = Symmetric3::point_mass(moment, centre);
        placed.inertia = RigidInertia { mass: link.mass, moment, tensor };
    }
    for (placed, link) in placed.iter_mut().zip(*links) {
        placed.inertia.tensor = link.inertia.rotated(&placed.rotation) + placed.inertia.tensor;
    }
}

/// Gives the momentum that the joints' speeds would cause if the root stood still.
#[inline(always)]
fn add_up_twists<L: Lanes>(columns: &mut Columns<L>) -> Spatial<L> {
    let Columns { turns, parents, placements, placed, .. } = columns;
    let mut momentum = Spatial::zeroed();
    for slot in 1..placed.len() {
        let parent = parents[slot].get_part(
            placements,
            #[inline(always)]
            |it| &it.twist,
        );
        let twist = parent.add_scaled(placed[slot].axis, turns[slot].speed);
        placements[slot].twist = twist;
        momentum = momentum + placed[slot].inertia.momentum(twist);
    }
    momentum
}

/// `rest` times a turn about z.
#[inline(always)]
fn turn_about_z<L: Lanes>(rest: Quat<L>, angle: L) -> Quat<L> {
    let (sine, cosine) = sin_cos(angle * 0.5);
    let (Vec3 { x, y, z }, w) = (rest.vector, rest.scalar);
    Quat {
        vector: (Vec3::new(y, -x, w) * sine).add_scaled(rest.vector, cosine),
        scalar: w.mul_sub(cosine, z * sine),
    }
}

/// The root's twist makes up what the joints' own `momentum` leaves of the whole:
/// ω = I⁻¹ (L - L_joints) about the centre of mass c, and v = V - P_joints / m - ω × c.
#[inline(always)]
fn move_root<L: Lanes>(columns: &mut Columns<L>, inertia: &RigidInertia<L>, momentum: Spatial<L>) {
    let (whole, root) = (&*columns.whole, &mut *columns.root);
    let per_mass = inertia.mass.inverse();
    let centre = inertia.moment * per_mass;
    let central = inertia.tensor - Symmetric3::point_mass(inertia.moment, centre);
    let spin =
        central.solve(whole.angular_momentum - momentum.angular + centre.cross(momentum.linear));
    let linear = whole.velocity - momentum.linear * per_mass - spin.cross(centre);
    root.twist = Spatial { angular: spin, linear };
    root.mass = inertia.mass;
    root.centre = centre;
    root.origin = whole.centre - centre;
}
