//! Edges of boxes against the ground's creases, one edge in each lane.

use super::touching::{Sunken, Touching};
use super::{Suspects, corner_place};
use crate::articulated::collision::box_pair::LEAST_DEPTH;
use crate::articulated::height_map::{CREASES, EDGES, Surface};
use crate::lanes::{Lanes, MAX_WIDTH, Vec3, gather, round};

/// One contact for each edge that is deeper at some crease than at both its ends: at the deepest.
#[inline(always)]
pub(super) fn touch_edges<L: Lanes>(
    surface: &Surface,
    suspects: &mut Suspects,
    touching: &mut Touching<L>,
) {
    while !suspects.edges.is_empty() {
        // Lanes past the last edge get one of no length, which crosses nothing.
        let (mut boxes, mut places) = ([0; MAX_WIDTH], [[0; MAX_WIDTH]; 2]);
        for (lane, (near_box, edge)) in (0..L::WIDTH).zip(&mut suspects.edges) {
            boxes[lane] = near_box;
            for (places, corner) in places.iter_mut().zip(EDGES[edge]) {
                places[lane] = 4 * corner_place::<L>(near_box, corner) as u32;
            }
        }
        let [x, y, z, at_start] = gather::<L>(suspects.corners.as_flattened(), &places[0]);
        let start = Vec3::new(x, y, z);
        let [x, y, z, at_end] = gather::<L>(suspects.corners.as_flattened(), &places[1]);
        let least = at_start.greater(at_end).greater(L::zero()) + LEAST_DEPTH;
        let sunken = deepest_crossing(surface, start, Vec3::new(x, y, z), least);
        for lane in sunken.height.above(least).set_lanes() {
            touching.add_of_box(boxes[lane], sunken.lane(lane), false);
        }
    }
}

/// The deepest place at which an edge crosses a crease, if the ground is over `least` above it
/// there. The normal is square to both.
#[inline(always)]
fn deepest_crossing<L: Lanes>(
    surface: &Surface,
    start: Vec3<L>,
    end: Vec3<L>,
    least: L,
) -> Sunken<L> {
    let edge = end - start;
    let (mut height, mut share, mut along) = (least, L::zero(), [L::zero(); 2]);
    for creases in &CREASES {
        let (from, to, [first, last]) =
            (creases.number(start), creases.number(end), creases.range(surface));
        let mut number = round((from.lesser(to) + 0.5).greater(L::splat(first)));
        let bound = from.greater(to).lesser(L::splat(last + 0.5));
        let slowness = from.equals(to).select(L::splat(1.0), to - from).inverse();
        let has_length = (to - from).magnitude().above(L::zero());
        loop {
            let crosses = number.below(bound) & has_length;
            if !crosses.any() {
                break;
            }
            let here = (number - from) * slowness;
            let point = start.add_scaled(edge, here);
            let above = surface.under(point).height - point.z;
            let is_deeper = above.above(height) & crosses;
            (height, share) = (is_deeper.select(above, height), is_deeper.select(here, share));
            for (along, &own) in along.iter_mut().zip(&creases.along) {
                *along = is_deeper.select(L::splat(own), *along);
            }
            number = number + 1.0;
        }
    }
    let point = start.add_scaled(edge, share);
    let slope = surface.under(point).slope;
    let crease = Vec3::new(along[0], along[1], along[0] * slope[0] + along[1] * slope[1]);
    let normal = edge.cross(crease);
    Sunken { point, normal: Vec3::select(normal.z.below(L::zero()), -normal, normal), height }
}
