//! A box in grid coordinates, and how deep the ground reaches into it.

use super::Surface;
use super::roofs::{Roof, climb};
use crate::lanes::{Lanes, Vec3, lane_struct};

lane_struct! {
    /// A box in grid coordinates, with its half sides as vectors.
    pub(in crate::articulated) struct GridBox<L> { pub centre: Vec3<L>, pub sides: [Vec3<L>; 3] }
}

/// The corners at the ends of each edge: four edges along each side in turn.
pub(in crate::articulated) const EDGES: [[usize; 2]; 12] = [
    [0, 1],
    [2, 3],
    [4, 5],
    [6, 7],
    [0, 2],
    [1, 3],
    [4, 6],
    [5, 7],
    [0, 4],
    [1, 5],
    [2, 6],
    [3, 7],
];

impl<L: Lanes> GridBox<L> {
    /// Bit k of a corner's number says at which end of side k it is.
    #[inline(always)]
    pub fn corners(&self) -> [Vec3<L>; 8] {
        let [a, b, c] = self.sides;
        let (low, high) = (self.centre - c, self.centre + c);
        let [p, q, r, s] = [low - b, low + b, high - b, high + b];
        [p - a, p + a, q - a, q + a, r - a, r + a, s - a, s + a]
    }

    /// Half of each side of its bounds.
    #[inline(always)]
    pub fn extent(&self) -> Vec3<L> {
        let [a, b, c] = self.sides;
        a.magnitudes() + b.magnitudes() + c.magnitudes()
    }

    /// Its least and greatest coordinates.
    #[inline(always)]
    pub fn bounds(&self) -> [Vec3<L>; 2] {
        [self.centre - self.extent(), self.centre + self.extent()]
    }

    /// How far it reaches from its centre along a `normal`.
    #[inline(always)]
    pub fn reach(&self, normal: Vec3<L>) -> L {
        let [a, b, c] = self.sides;
        normal.dot(a).magnitude() + normal.dot(b).magnitude() + normal.dot(c).magnitude()
    }

    /// How much further each half side rises than a plane of this `slope` does along it.
    #[inline(always)]
    pub fn climbs(&self, slope: [L; 2]) -> [L; 3] {
        let [a, b, c] = self.sides;
        [climb(a, slope), climb(b, slope), climb(c, slope)]
    }

    /// The roof over the ground under it.
    #[inline(always)]
    pub fn roof(&self, surface: &Surface) -> Roof<L> {
        surface.roof(&surface.window(&surface.footprint(self.bounds())))
    }

    /// Its least height above a roof.
    #[inline(always)]
    pub fn gap(&self, roof: &Roof<L>) -> L {
        let [a, b, c] = self.climbs(roof.slope);
        roof.climb(self.centre - roof.point) - (a.magnitude() + b.magnitude() + c.magnitude())
    }
}

impl GridBox<f32> {
    /// Visits each peak that stands above the box's underside: with the point of the underside
    /// that lies below it, the normal of that face, which points up, and the height between them.
    #[inline(always)]
    pub fn visit_peaks(&self, surface: &Surface, mut visit: impl FnMut(Vec3<f32>, Vec3<f32>, f32)) {
        let ([a, b, c], [low, high]) = (self.sides, self.bounds());
        surface.visit_peaks(
            low,
            high,
            #[inline(always)]
            |peak| {
                // A point p is between two faces if |normal · (p - centre)| < volume. The upright
                // line through the peak is in the box while it is between all three pairs.
                let normals = [b.cross(c), c.cross(a), a.cross(b)];
                let volume = normals[0].dot(a).abs();
                let (mut enters, mut leaves, mut face) = (f32::NEG_INFINITY, f32::INFINITY, c);
                for normal in normals {
                    let normal = Vec3::select(normal.z.below(0.0), -normal, normal);
                    let (offset, slowness) =
                        (normal.dot(peak - self.centre), normal.z.greater(1e-12).inverse());
                    let entry = (-volume - offset) * slowness;
                    face = Vec3::select(entry.above(enters), normal, face);
                    (enters, leaves) =
                        (entry.greater(enters), ((volume - offset) * slowness).lesser(leaves));
                }
                if enters < leaves && enters < 0.0 {
                    visit(Vec3::new(peak.x, peak.y, peak.z + enters), face, -enters);
                }
            },
        );
    }

    /// The least lift, from `least` up, that leaves it nowhere under the ground. The ground reaches
    /// furthest into a box at a corner, where an edge crosses a crease, or at a peak.
    pub fn lift(&self, surface: &Surface, least: f32) -> f32 {
        let mut lift = least;
        if -self.gap(&self.roof(surface)) > least {
            let corners = self.corners();
            for [from, to] in EDGES.map(|ends| ends.map(|end| corners[end])) {
                let depths = surface.profile(from, to - from, 1.0).map(|(_, depth)| depth);
                lift = depths.fold(lift, f32::max);
            }
            let raised = Self { centre: self.centre + Vec3::new(0.0, 0.0, lift), ..*self };
            let so_far = lift;
            raised.visit_peaks(surface, |_, _, depth| lift = lift.max(so_far + depth));
        }
        lift
    }
}
