//! What a cone sees, and what it reads. Most of the solver's time is spent here.

use super::neighbours::{NeighbourBlock, NeighbourList, NeighbourLists};
use crate::lanes::{Lanes, Mask, fused_exp, lane_struct};
use crate::planar::layout::Place;
use crate::planar::plane::Vec2;
use crate::planar::{Arena, Cone, ConeKind};
use std::ops::Range;

/// The share of its range past which an infrared sensor reads 0.
const INFRARED_CUTOFF: f32 = 0.25;
/// Farther than any range, in metres. Its root is too.
const UNSEEN: f32 = 1e12;

/// A cone in its robot's frame.
#[derive(Clone, Copy)]
pub struct MountedCone {
    kind: ConeKind,
    pub input: usize,
    apex: Vec2<f32>,
    axis: Vec2<f32>,
    /// The cosine and sine of α, which is half the field of view.
    edge: Vec2<f32>,
    range: f32,
    /// The distance from the robot's centre past which nothing affects the reading.
    pub horizon: f32,
    /// The distance from the robot's centre past which a circle within reach of both edges' lines
    /// is ahead of the apex: for robots, and for blocks.
    vicinities: [f32; 2],
    robot_radius: f32,
    arena_size: [f32; 2],
}

lane_struct! {
    /// One cone of each robot of a robot group, in the world's frame, and what it has seen so far.
    pub struct AimedCone<L> {
        apex: Vec2<L>,
        /// The outward unit normals of its left and right edge.
        normals: [Vec2<L>; 2],
        /// For a camera, the robots seen. Else the square of the distance to the nearest one's centre.
        robots: L,
        /// For a camera, the robots that the blocks seen need. Else the square of the distance to
        /// the nearest.
        blocks: L,
    }
}

/// [`Targets::for_each`](crate::lanes::Targets::for_each), with a body that is compiled into its loop.
macro_rules! for_entries {
    (($bodies:pat, $view:ident) in $list:ident, $entries:ident, $fetched:ident, $views:ident, $body:block) => {
        $list.groups.for_each(
            $entries,
            $fetched,
            $views,
            #[inline(always)]
            |$bodies, $view| $body,
        )
    };
}

impl MountedCone {
    pub fn new(cone: &Cone, input: usize, arena: &Arena) -> Self {
        let radius = arena.chassis.radius;
        let widest =
            arena.blocks.iter().fold(radius, |widest, block| widest.max(block.bounding_radius()));
        let edge_angle = cone.field_of_view.min(std::f64::consts::PI) / 2.0;
        let direction = |angle: f64| Vec2::new(libm::cos(angle) as f32, libm::sin(angle) as f32);
        let range = cone.range as f32;
        let share = if cone.kind == ConeKind::Infrared { INFRARED_CUTOFF } else { 1.0 };
        Self {
            kind: cone.kind,
            input,
            apex: direction(cone.bearing) * radius,
            axis: direction(cone.bearing + cone.orientation),
            edge: direction(edge_angle),
            range,
            horizon: range * share + radius,
            vicinities: [radius, widest]
                .map(|other| 1.01 * other / direction(edge_angle).y - other + radius + 0.01),
            robot_radius: radius,
            arena_size: arena.size,
        }
    }

    /// Reads the cone of each robot that has one of these `places`.
    #[inline(always)]
    pub fn read<L: Lanes>(
        self,
        places: &[Place<L>],
        neighbours: (&NeighbourLists<L>, &[Vec2<L>]),
        views: &mut [AimedCone<L>],
        readings: &mut [L],
    ) {
        self.aim(views, places);
        self.look(views, neighbours.0, neighbours.1);
        self.respond(views, readings);
    }

    #[inline(always)]
    fn aim<L: Lanes>(self, views: &mut [AimedCone<L>], places: &[Place<L>]) {
        let nothing = L::splat(if self.kind == ConeKind::Camera { 0.0 } else { UNSEEN });
        let (back, aside) = (self.axis * -self.edge.y, self.axis.left() * self.edge.x);
        let (left, right) = (Vec2::splat(back + aside), Vec2::splat(back - aside));
        let apex = Vec2::<L>::splat(self.apex);
        for (view, place) in views.iter_mut().zip(places) {
            *view = AimedCone {
                apex: place
                    .facing
                    .mul_add(apex.x, place.facing.left().mul_add(apex.y, place.centre)),
                normals: [left.out_of(place.facing), right.out_of(place.facing)],
                robots: nothing,
                blocks: nothing,
            };
        }
    }

    /// Looks at the robots, which have these `centres`, and at the blocks.
    #[inline(always)]
    fn look<L: Lanes>(
        self,
        views: &mut [AimedCone<L>],
        lists: &NeighbourLists<L>,
        centres: &[Vec2<L>],
    ) {
        let [near_robots, near_blocks] = self.vicinities.map(|near| near.lesser(self.horizon));
        let [near_robots, all_robots] =
            [near_robots, self.horizon].map(|limit| lists.robots.count_within(limit));
        let [near_blocks, all_blocks] =
            [near_blocks, self.horizon].map(|limit| lists.blocks.count_within(limit));
        self.look_at_robots::<L, true>(views, &lists.robots, centres, 0..near_robots);
        self.look_at_robots::<L, false>(views, &lists.robots, centres, near_robots..all_robots);
        self.look_at_blocks::<L, true>(views, lists, 0..near_blocks);
        self.look_at_blocks::<L, false>(views, lists, near_blocks..all_blocks);
    }

    #[inline(always)]
    fn look_at_robots<L: Lanes, const IS_NEAR: bool>(
        self,
        views: &mut [AimedCone<L>],
        list: &NeighbourList<L>,
        centres: &[Vec2<L>],
        entries: Range<usize>,
    ) {
        let radius = L::splat(self.robot_radius);
        if self.kind == ConeKind::Camera {
            for_entries!((&centre, view) in list, entries, centres, views, {
                let offset = centre - view.apex;
                let is_missed = self.misses::<L, IS_NEAR>(view, offset, radius);
                view.robots += (!(is_missed | self.falls_short(offset, radius))).keep(L::splat(1.0));
            });
        } else {
            for_entries!((&centre, view) in list, entries, centres, views, {
                let offset = centre - view.apex;
                let is_missed = self.misses::<L, IS_NEAR>(view, offset, radius);
                view.robots = least_seen(view.robots, offset, is_missed);
            });
        }
    }

    #[inline(always)]
    fn look_at_blocks<L: Lanes, const IS_NEAR: bool>(
        self,
        views: &mut [AimedCone<L>],
        lists: &NeighbourLists<L>,
        entries: Range<usize>,
    ) {
        let (list, blocks) = (&lists.blocks, &lists.fetched_blocks);
        match self.kind {
            ConeKind::Camera => for_entries!((block, view) in list, entries, blocks, views, {
                let (offset, radius) = (block.place.centre - view.apex, block.radius);
                let is_missed = self.misses::<L, IS_NEAR>(view, offset, radius);
                view.blocks += (!(is_missed | self.falls_short(offset, radius))).keep(block.needed);
            }),
            ConeKind::Colour => for_entries!((block, view) in list, entries, blocks, views, {
                let (offset, radius) = (block.place.centre - view.apex, block.radius);
                let is_missed = self.misses::<L, IS_NEAR>(view, offset, radius);
                view.measure(block, offset, is_missed | self.falls_short(offset, radius));
            }),
            // These read 0 at the end of their range, so they need not ask what is within it.
            _ => for_entries!((block, view) in list, entries, blocks, views, {
                let (offset, radius) = (block.place.centre - view.apex, block.radius);
                view.measure(block, offset, self.misses::<L, IS_NEAR>(view, offset, radius));
            }),
        }
    }

    /// Whether a circle at `offset` from the apex stays out of the cone's angle.
    ///
    /// With x along the axis and y across it, the centre lies ±y cos α - x sin α outside the lines of
    /// the two edges. But behind x = -radius sin α the edges have ended, and the nearest point is
    /// the apex. Only a circle in the vicinity can be there and still within reach of both lines.
    ///
    /// Each comparison has a positive side, so it can be one of integers.
    #[inline(always)]
    fn misses<L: Lanes, const IS_NEAR: bool>(
        self,
        view: &AimedCone<L>,
        offset: Vec2<L>,
        radius: L,
    ) -> Mask<L> {
        let (left, right) = (offset.dot(view.normals[0]), offset.dot(view.normals[1]));
        let is_aside = left.greater_signed(right).above_signed(radius);
        if IS_NEAR {
            let is_behind = (left + right).above_signed(radius * (2.0 * self.edge.y * self.edge.y));
            is_aside | (is_behind & offset.square().above_signed(radius * radius))
        } else {
            is_aside
        }
    }

    /// Whether a circle at `offset` from the apex is out of range.
    #[inline(always)]
    fn falls_short<L: Lanes>(self, offset: Vec2<L>, radius: L) -> Mask<L> {
        let limit = radius + self.range;
        offset.square().above_signed(limit * limit)
    }

    /// The responses of [`ConeKind`], to the walls and to all that has been seen.
    #[inline(always)]
    fn respond<L: Lanes>(self, views: &[AimedCone<L>], readings: &mut [L]) {
        let (one, per_metre) = (L::splat(1.0), 1.0 / self.range);
        let pairs = views.iter().zip(readings);
        match self.kind {
            ConeKind::Camera => {
                for (view, reading) in pairs {
                    let robots = view.robots + 1.0;
                    *reading = robots.at_most(view.blocks).keep(robots / view.blocks.greater(one));
                }
            }
            ConeKind::Colour => {
                for (view, reading) in pairs {
                    *reading = self.shade(self.distances(view));
                }
            }
            ConeKind::Infrared => {
                for (view, reading) in pairs {
                    *reading = infrared(self.nearest(view) * per_metre);
                }
            }
            ConeKind::Ultrasonic => {
                let (peak, slope) = (L::splat(1.0 / 0.95), L::splat(-per_metre / 0.95));
                for (view, reading) in pairs {
                    *reading = self.nearest(view).mul_add(slope, peak).within(L::zero(), one);
                }
            }
        }
    }

    /// From the apex to the nearest robot, block and wall that a cone has seen.
    #[inline(always)]
    fn distances<L: Lanes>(self, view: &AimedCone<L>) -> [L; 3] {
        let robot = (view.robots.sqrt() - self.robot_radius).greater(L::zero());
        [robot, view.blocks.sqrt(), view.nearest_wall(self.arena_size)]
    }

    #[inline(always)]
    fn nearest<L: Lanes>(self, view: &AimedCone<L>) -> L {
        let [robot, block, wall] = self.distances(view);
        robot.lesser(block).lesser(wall)
    }

    /// A colour sensor's reading, from the distances to the nearest of each kind of thing. A block's
    /// surface may be past the range that its bounding circle is within.
    #[inline(always)]
    fn shade<L: Lanes>(self, [robot, block, wall]: [L; 3]) -> L {
        let (range, half, far) =
            (L::splat(self.range), L::splat(0.5), L::splat(0.5 * UNSEEN.sqrt()));
        let [robot, wall] =
            [robot.at_most(range).select(robot, far), wall.at_most(range).select(wall, far)];
        let nearest = block.lesser(wall);
        let shade = (nearest * (0.5 / self.range)).lesser(half) + block.at_most(wall).keep(half);
        nearest.below(robot).keep(shade)
    }
}

impl<L: Lanes> AimedCone<L> {
    #[inline(always)]
    fn measure(&mut self, block: &NeighbourBlock<L>, offset: Vec2<L>, is_missed: Mask<L>) {
        let gap = offset.seen_from(block.place.facing).beyond_square(block.half);
        self.blocks = least_seen(self.blocks, gap, is_missed);
    }

    /// A wall that is `gap` away is met after gap / c along a ray whose direction has the component
    /// c towards it. The best ray is the wall's normal if the cone holds that, else an edge.
    #[inline(always)]
    fn nearest_wall(&self, [width, height]: [f32; 2]) -> L {
        // The greatest c / gap is kept as a fraction, which leaves one division for all four walls.
        let [left, right] = self.normals;
        let x = closer_wall(self.apex.x, width, [left.x, right.x], [left.y, -right.y]);
        let y = closer_wall(self.apex.y, height, [left.y, right.y], [-left.x, right.x]);
        x.1 * y.1 / (x.0 * y.1).greater(y.0 * x.1).greater(L::splat(1e-24))
    }
}

/// The greater c / gap of the two walls across one axis, as a numerator and denominator, from the
/// components along that axis of a cone's apex, `normals` and `edges`.
#[inline(always)]
fn closer_wall<L: Lanes>(apex: L, size: f32, normals: [L; 2], edges: [L; 2]) -> (L, L) {
    let (zero, one, least_gap) = (L::zero(), L::splat(1.0), L::splat(1e-7));
    let to_low =
        normals[0].lesser(normals[1]).at_least(zero).select(one, -edges[0].lesser(edges[1]));
    let to_high =
        normals[0].greater(normals[1]).at_most(zero).select(one, edges[0].greater(edges[1]));
    let low_gap = apex.greater_signed(least_gap);
    let high_gap = (L::splat(size) - apex).greater_signed(least_gap);
    ((to_low * high_gap).greater(to_high * low_gap), low_gap * high_gap)
}

/// An infrared sensor's reading, from the `share` of its range at which the nearest thing lies.
#[inline(always)]
fn infrared<L: Lanes>(share: L) -> L {
    let is_near = share.below(L::splat(INFRARED_CUTOFF));
    if !is_near.any() {
        return L::zero();
    }
    let u = is_near.keep(share) * 200.0;
    (u * u.sqrt() * 0.88299 * fused_exp(u * -0.5)).lesser(L::splat(1.0))
}

/// The lesser of `least` and, where it is seen, the square of an `offset`. A set mask is a NaN,
/// whose bits are above any number's; adding it costs nothing.
#[inline(always)]
fn least_seen<L: Lanes>(least: L, offset: Vec2<L>, is_missed: Mask<L>) -> L {
    offset.square_plus(bytemuck::cast(is_missed)).lesser_unsigned(least)
}
