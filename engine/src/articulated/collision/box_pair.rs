//! Two boxes in each lane: the separating-axis test, and one contact point where they overlap.
//!
//! Two boxes are apart exactly if their shadows are apart on one of 15 axes: the three of each box,
//! and the nine cross products of those (Gottschalk, Lin and Manocha, 1996). Any axis's gap is a
//! lower bound on their distance; the greatest, if negative, is the depth.

use crate::articulated::components::Cuboid;
use crate::lanes::{Lanes, Mask, Mat3, Vec3};

/// Overlaps below this are rounding, as between faces that were built to touch, in m.
pub(super) const LEAST_DEPTH: f32 = 1e-6;
/// An edge must be this much shallower than the best face to be preferred; faces are steadier.
const EDGE_HANDICAP: f32 = 1.05;
/// The squared sine below which two edges are parallel, and the faces' axes cover them.
const PARALLEL: f32 = 1e-4;

/// Box B in the frame of box A.
pub(super) struct BoxPair<L: Lanes> {
    pub half_a: Vec3<L>,
    pub half_b: Vec3<L>,
    pub centre: Vec3<L>,
    pub axes: Mat3<L>,
}

/// In A's frame. The normal points from A to B.
pub(super) struct Overlap<L: Lanes> {
    pub point: Vec3<L>,
    pub normal: Vec3<L>,
    pub depth: L,
}

impl<L: Lanes> BoxPair<L> {
    #[inline(always)]
    pub fn new(a: &Cuboid<L>, b: &Cuboid<L>) -> Self {
        let into_a = a.frame.rotation.conjugate();
        Self {
            half_a: a.half,
            half_b: b.half,
            centre: into_a.rotate(b.frame.position - a.frame.position),
            axes: (into_a * b.frame.rotation).to_matrix(),
        }
    }

    /// The gaps along A's axes, and along B's.
    #[inline(always)]
    fn face_gaps(&self) -> [Vec3<L>; 2] {
        let spread = self.axes.magnitudes();
        [
            self.centre.magnitudes() - self.half_a.add_product(&spread, self.half_b),
            self.axes.to_local(self.centre).magnitudes()
                - self.half_b.add_product(&spread.transpose(), self.half_a),
        ]
    }

    /// A lower bound on the boxes' distance, from their faces alone.
    #[inline(always)]
    pub fn face_gap(&self) -> L {
        let [along_a, along_b] = self.face_gaps();
        along_a.largest().greater(along_b.largest())
    }

    /// The shallowest way out. Its depth is negative where the boxes are apart.
    #[inline(always)]
    pub fn overlap(&self) -> Overlap<L> {
        let [along_a, along_b] = self.face_gaps();
        let is_face_of_b = along_b.largest().above(along_a.largest());
        let face_gap = along_a.largest().greater(along_b.largest());
        let face_axis =
            Vec3::select(is_face_of_b, self.axes * along_b.largest_axis(), along_a.largest_axis());

        let (edge_gap, edge_a, edge_b) = self.best_edges();
        let is_edge = (edge_gap * EDGE_HANDICAP).above(face_gap);
        let across = edge_a.cross(edge_b);
        let axis = Vec3::select(is_edge, across * across.length().inverse(), face_axis);
        let normal = Vec3::select(axis.dot(self.centre).below(L::zero()), -axis, axis);

        // The part of each box that reaches furthest into the other.
        let tip_a = support(normal, self.half_a);
        let tip_b = self.centre - self.axes * support(self.axes.to_local(normal), self.half_b);
        let on_face = self.nearest_in_both(Vec3::select(is_face_of_b, tip_a, tip_b), is_face_of_b);
        let on_edges = crossing(tip_a, edge_a, tip_b, edge_b).within(self.half_a);
        Overlap {
            point: Vec3::select(is_edge, on_edges, on_face),
            normal,
            depth: -is_edge.select(edge_gap, face_gap),
        }
    }

    /// The greatest gap across two edges, and their directions.
    #[inline(always)]
    fn best_edges(&self) -> (L, Vec3<L>, Vec3<L>) {
        let (centre, half_a, half_b) =
            (self.centre.to_array(), self.half_a.to_array(), self.half_b.to_array());
        let b = [self.axes.x.to_array(), self.axes.y.to_array(), self.axes.z.to_array()];
        let (mut best, mut best_i, mut best_j) =
            (L::splat(f32::NEG_INFINITY), L::zero(), L::zero());
        for i in 0..3 {
            let (i1, i2) = ((i + 1) % 3, (i + 2) % 3);
            for j in 0..3 {
                let (j1, j2) = ((j + 1) % 3, (j + 2) % 3);
                let distance = (centre[i2] * b[j][i1] - centre[i1] * b[j][i2]).magnitude();
                let shadow_a =
                    half_a[i1] * b[j][i2].magnitude() + half_a[i2] * b[j][i1].magnitude();
                let shadow_b =
                    half_b[j1] * b[j2][i].magnitude() + half_b[j2] * b[j1][i].magnitude();
                let sine_squared = b[j][i1] * b[j][i1] + b[j][i2] * b[j][i2];
                let gap = (distance - shadow_a - shadow_b) / sine_squared.sqrt();
                let is_best = gap.above(best) & sine_squared.above(L::splat(PARALLEL));
                best = is_best.select(gap, best);
                best_i = is_best.select(L::splat(i as f32), best_i);
                best_j = is_best.select(L::splat(j as f32), best_j);
            }
        }
        (best, unit(best_i), self.axes * unit(best_j))
    }

    /// Draws a tip into the face that it meets, in case that face is the smaller of the two.
    #[inline(always)]
    fn nearest_in_both(&self, tip: Vec3<L>, is_face_of_b: Mask<L>) -> Vec3<L> {
        let in_a = tip.within(self.half_a);
        let in_b =
            self.centre + self.axes * self.axes.to_local(in_a - self.centre).within(self.half_b);
        Vec3::select(is_face_of_b, in_b, in_b.within(self.half_a))
    }
}

#[inline(always)]
fn unit<L: Lanes>(axis: L) -> Vec3<L> {
    let one = L::splat(1.0);
    Vec3::new(
        axis.equals(L::zero()).keep(one),
        axis.equals(one).keep(one),
        axis.equals(one + one).keep(one),
    )
}

/// A box's furthest corner along `direction`. An edge or face within about 1° of square to it gives
/// a point towards its middle, since all of it then bears the load.
#[inline(always)]
fn support<L: Lanes>(direction: Vec3<L>, half: Vec3<L>) -> Vec3<L> {
    let one = L::splat(1.0);
    let side = (direction * L::splat(50.0)).within(Vec3::new(one, one, one));
    Vec3::new(side.x * half.x, side.y * half.y, side.z * half.z)
}

/// The point of the first line that is nearest to the second. Both directions are unit vectors.
#[inline(always)]
fn crossing<L: Lanes>(on_a: Vec3<L>, along_a: Vec3<L>, on_b: Vec3<L>, along_b: Vec3<L>) -> Vec3<L> {
    let (offset, cosine) = (on_b - on_a, along_a.dot(along_b));
    on_a + along_a
        * ((offset.dot(along_a) - cosine * offset.dot(along_b)) / (L::splat(1.0) - cosine * cosine))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::articulated::components::Frame;
    use glam::{DQuat, DVec3};
    use std::f64::consts::{FRAC_PI_4, SQRT_2};

    fn cube(position: [f64; 3], rotation: DQuat) -> Cuboid<f32> {
        let frame = Frame { rotation: rotation.into(), position: DVec3::from(position).into() };
        Cuboid { frame, half: DVec3::ONE.into() }
    }

    fn assert_overlap(a: Cuboid<f32>, b: Cuboid<f32>, point: [f64; 3], depth: f32) {
        let overlap = BoxPair::new(&a, &b).overlap();
        let in_world = |vector| DVec3::from(a.frame.rotation.rotate(vector));
        assert!((overlap.depth - depth).abs() < 1e-5, "{}", overlap.depth);
        assert!(in_world(overlap.normal).distance(DVec3::Z) < 1e-5);
        assert!(
            in_world(overlap.point).distance(point.into()) < 0.011,
            "{}",
            in_world(overlap.point)
        );
    }

    #[test]
    fn an_edge_on_a_face_touches_at_the_middle_of_the_edge() {
        let tilted = cube([0.3, 0.0, 0.99 + SQRT_2], DQuat::from_rotation_y(FRAC_PI_4));
        assert_overlap(cube([0.0; 3], DQuat::IDENTITY), tilted, [0.3, 0.0, 1.0], 0.01);
    }

    #[test]
    fn a_face_on_an_edge_touches_on_the_edge() {
        let tilted = cube([0.0; 3], DQuat::from_rotation_y(FRAC_PI_4));
        assert_overlap(
            tilted,
            cube([0.3, 0.0, 0.99 + SQRT_2], DQuat::IDENTITY),
            [0.0, 0.0, SQRT_2],
            0.01,
        );
    }

    #[test]
    fn crossed_edges_touch_where_they_cross() {
        let below = cube([0.0; 3], DQuat::from_rotation_y(FRAC_PI_4));
        let above = |gap| cube([0.2, 0.4, 2.0 * SQRT_2 + gap], DQuat::from_rotation_x(FRAC_PI_4));
        assert_overlap(below, above(-0.01), [0.0, 0.4, SQRT_2], 0.01);
        assert!(BoxPair::new(&below, &above(0.01)).face_gap() < 0.0);
        assert!(BoxPair::new(&below, &above(0.01)).overlap().depth < 0.0);
    }
}
