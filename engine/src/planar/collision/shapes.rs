//! Where two shapes touch, or are about to, with one pair in each lane.

use crate::lanes::{Lanes, Mask, lane_struct};
use crate::planar::layout::Place;
use crate::planar::plane::Vec2;

/// Below this distance, in metres, two points give no direction.
const COINCIDENT: f32 = 1e-6;
/// How much better the second square's face must be to be preferred, in metres. Without it,
/// parallel faces would swap roles from step to step.
const FACE_PREFERENCE: f32 = 1e-4;

lane_struct! {
    /// A point of contact between a first and a second shape.
    pub struct ContactPoint<L> {
        /// A unit vector from the first to the second.
        pub normal: Vec2<L>,
        /// Negative where they overlap.
        pub gap: L,
        pub friction: L,
        /// From each one's centre to the point.
        pub arms: [Vec2<L>; 2],
    }
}

lane_struct! {
    /// A square that reaches `half` from its centre along both of its axes.
    pub struct Square<L> { pub place: Place<L>, pub half: L }
}

/// Two discs, the second at `offset` from the first.
#[inline(always)]
pub fn discs<L: Lanes>(offset: Vec2<L>, radius: f32, friction: L) -> ContactPoint<L> {
    let distance = offset.square().sqrt();
    let normal = direction(offset, distance, Vec2::new(L::splat(1.0), L::zero()));
    let arm = normal * L::splat(radius);
    ContactPoint { normal, gap: distance - 2.0 * radius, friction, arms: [arm, -arm] }
}

/// A square and a disc, whose centre is at `local` in the square's frame.
#[inline(always)]
pub fn square_and_disc<L: Lanes>(
    Square { place, half }: Square<L>,
    local: Vec2<L>,
    radius: f32,
    friction: L,
) -> ContactPoint<L> {
    let corner = Vec2::new(half, half);
    let nearest = local.within(-corner, corner);
    let (distance, axis) = ((local - nearest).square().sqrt(), nearest_axis(local));
    let normal = direction(local - nearest, distance, axis).out_of(place.facing);
    let distance = distance.above(L::splat(COINCIDENT)).select(distance, local.dot(axis) - half);
    let arms = [nearest.out_of(place.facing), normal * L::splat(-radius)];
    ContactPoint { normal, gap: distance - radius, friction, arms }
}

/// Two squares: two points, each with the lanes in which its gap is below `margin`. It gives none
/// if all are far apart.
///
/// The face along which they are farthest apart gives the normal. The other square's opposing face
/// is cut to that one's width, and its ends are the points.
#[inline(always)]
pub fn squares<L: Lanes>(
    [first, second]: [Square<L>; 2],
    margin: f32,
    friction: L,
) -> Option<[(ContactPoint<L>, Mask<L>); 2]> {
    let (by_first, by_second) = (separation(first, second), separation(second, first));
    let is_near = by_first.greater(by_second).below(L::splat(margin));
    if !is_near.any() {
        return None;
    }
    let swaps = by_second.above(by_first + FACE_PREFERENCE);
    let (owner, other) = (choose(swaps, second, first), choose(swaps, first, second));
    let offset = other.place.centre - owner.place.centre;
    let normal = face_normal(owner, offset);
    // In this frame x is along the normal. The opposing face is within 45° of the y axis.
    let [left, right] = face_ends(other, -normal);
    let ends = [(offset + left).seen_from(normal), (offset + right).seen_from(normal)];
    let is_across = ends[0].y.lesser(ends[1].y).at_most(owner.half)
        & ends[0].y.greater(ends[1].y).at_least(-owner.half);
    let slope = (ends[1].x - ends[0].x) / (ends[1].y - ends[0].y);

    let mut points = [(bytemuck::Zeroable::zeroed(), is_near); 2];
    for (point, end) in points.iter_mut().zip(ends) {
        let y = end.y.within(-owner.half, owner.half);
        let x = end.x + slope * (y - end.y);
        let (arm, gap) = (Vec2::new(x, y).out_of(normal), x - owner.half);
        let arms = [Vec2::select(swaps, arm - offset, arm), Vec2::select(swaps, arm, arm - offset)];
        let found =
            ContactPoint { normal: Vec2::select(swaps, -normal, normal), gap, friction, arms };
        *point = (found, is_near & is_across & gap.below(L::splat(margin)));
    }
    Some(points)
}

/// How far a square reaches from its centre along either of the world's axes.
#[inline(always)]
pub fn extent<L: Lanes>(half: L, facing: Vec2<L>) -> Vec2<L> {
    let extent = half * (facing.x.magnitude() + facing.y.magnitude());
    Vec2::new(extent, extent)
}

/// From a square's centre to the two ends of the face that looks most along `direction`.
#[inline(always)]
pub fn face_ends<L: Lanes>(square: Square<L>, direction: Vec2<L>) -> [Vec2<L>; 2] {
    let middle = face_normal(square, direction) * square.half;
    [middle + middle.left(), middle - middle.left()]
}

#[inline(always)]
fn face_normal<L: Lanes>(square: Square<L>, direction: Vec2<L>) -> Vec2<L> {
    nearest_axis(direction.seen_from(square.place.facing)).out_of(square.place.facing)
}

#[inline(always)]
fn nearest_axis<L: Lanes>(direction: Vec2<L>) -> Vec2<L> {
    let (zero, one) = (L::zero(), L::splat(1.0));
    let is_x = direction.x.magnitude().at_least(direction.y.magnitude());
    let (x, y) = (direction.x.below(zero).negate(one), direction.y.below(zero).negate(one));
    Vec2::new(is_x.keep(x), (!is_x).keep(y))
}

/// The unit vector along an `offset` of this `length`, or `otherwise` if it has no direction.
#[inline(always)]
fn direction<L: Lanes>(offset: Vec2<L>, length: L, otherwise: Vec2<L>) -> Vec2<L> {
    let least = L::splat(COINCIDENT);
    Vec2::select(length.above(least), offset * length.greater(least).inverse(), otherwise)
}

/// The greatest gap between `other` and the line of one of `owner`'s faces.
#[inline(always)]
fn separation<L: Lanes>(owner: Square<L>, other: Square<L>) -> L {
    let offset = (other.place.centre - owner.place.centre).seen_from(owner.place.facing);
    let turn = other.place.facing.seen_from(owner.place.facing);
    offset.x.magnitude().greater(offset.y.magnitude()) - owner.half - extent(other.half, turn).x
}

#[inline(always)]
fn choose<L: Lanes>(mask: Mask<L>, chosen: Square<L>, otherwise: Square<L>) -> Square<L> {
    let centre = Vec2::select(mask, chosen.place.centre, otherwise.place.centre);
    let facing = Vec2::select(mask, chosen.place.facing, otherwise.place.facing);
    Square { place: Place { centre, facing }, half: mask.select(chosen.half, otherwise.half) }
}
