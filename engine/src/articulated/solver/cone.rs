//! A contact's two tangents, and friction on them that is the same in every direction.

use crate::lanes::{Lanes, Vec3};
use std::f32::consts::FRAC_1_SQRT_2;

/// The matrix W of the speeds that unit impulses give two tangents, creep included.
#[derive(Clone, Copy)]
pub(super) struct SlidingMobility<L> {
    pub xx: L,
    pub yy: L,
    pub xy: L,
}

impl<L: Lanes> SlidingMobility<L> {
    /// The step that both tangents share, and 1 / det W. That step is one over W's largest
    /// eigenvalue, which is stable, and the same for any choice of tangents.
    #[inline(always)]
    pub fn cone_steps(&self) -> [L; 2] {
        let Self { xx, yy, xy } = *self;
        let (half_gap, cross) = ((xx - yy) * 0.5, xy * xy);
        let largest = (xx + yy) * 0.5 + (half_gap * half_gap + cross).sqrt();
        [largest.inverse(), (xx * yy - cross).inverse()]
    }

    /// The new impulses, from the old ones and how much faster than its creep each tangent slides.
    ///
    /// They stop the slide outright, if that is within `limit`. Otherwise both tangents take one
    /// shared step, so that friction opposes the slide, and are scaled back onto the cone.
    #[inline(always)]
    pub fn on_cone(&self, [x, y]: [L; 2], errors: [L; 2], steps: [L; 2], limit: L) -> [L; 2] {
        let (Self { xx, yy, xy }, [step, per_determinant]) = (*self, steps);
        let (slid_x, slid_y) = (errors[0].mul_add(-step, x), errors[1].mul_add(-step, y));
        // The root and the quotient do not wait for each other. At 0 they give NaN, and `lesser` 1.
        let square = slid_x.mul_add(slid_x, slid_y * slid_y);
        let (length, share) = (square.sqrt(), limit / square);

        let stuck_x = xy.mul_sub(errors[1], yy * errors[0]).mul_add(per_determinant, x);
        let stuck_y = xy.mul_sub(errors[0], xx * errors[1]).mul_add(per_determinant, y);
        let sticks = stuck_x.mul_add(stuck_x, stuck_y * stuck_y).at_most(limit * limit);
        let scale = (length * share).lesser(L::splat(1.0));
        [sticks.select(stuck_x, slid_x * scale), sticks.select(stuck_y, slid_y * scale)]
    }
}

/// Two unit vectors across a normal, chosen as ODE does: on level ground, the world's y and x axes.
#[inline(always)]
pub(super) fn tangents<L: Lanes>(normal: Vec3<L>) -> [Vec3<L>; 2] {
    let is_level = normal.z.magnitude().above(L::splat(FRAC_1_SQRT_2));
    let across = Vec3::select(
        is_level,
        Vec3::new(L::zero(), -normal.z, normal.y),
        Vec3::new(-normal.y, normal.x, L::zero()),
    );
    let first = across * across.length().inverse();
    [first, normal.cross(first)]
}
