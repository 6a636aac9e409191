//! Infrared and light sensors, one ray in each lane. The response curves are RoboGen's.

use super::components::{Columns, Cuboid, Frame};
use super::{Environment, HeightMap};
use crate::lanes::{Lanes, Mask, Vec3, exp};

/// In m.
const INFRARED_RANGE: f32 = 0.255;
const AMBIENT_LIGHT: f32 = 0.04;
/// The squared distance inside which a standard lamp saturates a light sensor, in m².
const SATURATION: f32 = 0.156_340_27;
/// A light sensor's response falls off with the angle a, in degrees, as 1 / (1 + exp(p a - q)).
const FALL_OFF: [f32; 2] = [0.265_300_16, 4.805_990_7];
const HALF_APERTURE_DEGREES: f32 = 42.0;

/// What rays can meet, besides the robot itself.
pub(super) struct Scenery {
    has_floor: bool,
    height_map: Option<HeightMap>,
    obstacles: Vec<Cuboid<f32>>,
    pub lamps: Vec<(Vec3<f32>, f32)>,
}

/// A placed starting point, and a unit direction.
#[derive(Clone, Copy)]
pub(super) struct Ray<L: Lanes> {
    pub start: Vec3<L>,
    pub direction: Vec3<L>,
}

impl Scenery {
    pub fn new(environment: &Environment) -> Self {
        Self {
            has_floor: environment.has_flat_floor(),
            height_map: environment.height_map.clone(),
            obstacles: environment.obstacles.iter().map(Cuboid::from).collect(),
            lamps: environment
                .lights
                .iter()
                .map(|light| (light.position.into(), light.intensity as f32))
                .collect(),
        }
    }

    #[inline(always)]
    pub fn infrared<L: Lanes>(&self, columns: &Columns<L>, ray: Ray<L>) -> L {
        let length = self.free_length(columns, ray, L::splat(INFRARED_RANGE));
        (L::splat(1.0) - length * (1.0 / INFRARED_RANGE)).greater(L::zero())
    }

    #[inline(always)]
    pub fn light<L: Lanes>(&self, columns: &Columns<L>, ray: Ray<L>) -> L {
        let mut sum = L::splat(AMBIENT_LIGHT);
        for &(position, intensity) in &self.lamps {
            let offset = Vec3::splat(position) - columns.root.origin - ray.start;
            let distance = offset.length();
            let direction = offset * distance.inverse();
            let cosine = direction.dot(ray.direction);
            let degrees =
                L::from_fn(|lane| libm::acosf(cosine.lane(lane).clamp(-1.0, 1.0)).to_degrees());
            let is_in_view = degrees.below(L::splat(HALF_APERTURE_DEGREES));
            if is_in_view.any() {
                // The slack keeps a lamp that stands on a surface from being hidden by it.
                let (to_lamp, range) = (Ray { direction, ..ray }, is_in_view.keep(distance));
                let is_clear = self.free_length(columns, to_lamp, range).above(distance - 1e-4);
                let brightness = (L::splat(SATURATION) / (distance * distance))
                    .lesser(L::splat(1.0))
                    * intensity;
                sum += (is_in_view & is_clear)
                    .keep(brightness / (exp(degrees * FALL_OFF[0] - FALL_OFF[1]) + 1.0));
            }
        }
        sum.lesser(L::splat(1.0))
    }

    /// The distance to the first surface that the ray enters. It starts inside its own sensor's
    /// shapes, so it does not enter those. A height map is only followed as far as `range`.
    #[inline(always)]
    fn free_length<L: Lanes>(&self, columns: &Columns<L>, ray: Ray<L>, range: L) -> L {
        system!({
            let in_world = Ray { start: ray.start + columns.root.origin, ..ray };
            let meets_floor = Mask::splat(self.has_floor) & ray.direction.z.below(L::zero());
            let to_floor = (-in_world.start.z / ray.direction.z).greater(L::zero());
            let mut nearest = meets_floor.select(to_floor, L::splat(f32::INFINITY));
            if let Some(map) = &self.height_map {
                for lane in (range.above(L::zero()) & columns.root.is_live).set_lanes() {
                    let (start, direction) = (in_world.start.lane(lane), ray.direction.lane(lane));
                    nearest.set_lane(lane, map.surface().cast(start, direction, range.lane(lane)));
                }
            }
            for obstacle in &self.obstacles {
                nearest = in_world.entry(&crate::lanes::splat::<L, _, _>(obstacle)).lesser(nearest);
            }
            for (outline, placement) in columns.outlines.iter().zip(columns.placements.iter()) {
                let in_body = ray.in_frame(&placement.frame);
                for collider in &outline.colliders {
                    nearest = in_body.entry(&collider.cuboid).lesser(nearest);
                }
            }
            nearest
        })
    }
}

impl<L: Lanes> Ray<L> {
    #[inline(always)]
    fn in_frame(self, frame: &Frame<L>) -> Self {
        let inwards = frame.rotation.conjugate();
        Self {
            start: inwards.rotate(self.start - frame.position),
            direction: inwards.rotate(self.direction),
        }
    }

    /// Where the ray enters a box, or ∞: it is inside once it is between all three pairs of faces.
    #[inline(always)]
    fn entry(self, cuboid: &Cuboid<L>) -> L {
        let local = self.in_frame(&cuboid.frame);
        let (start, direction, half) =
            (local.start.to_array(), local.direction.to_array(), cuboid.half.to_array());
        let (mut enters, mut leaves) = (L::splat(f32::NEG_INFINITY), L::splat(f32::INFINITY));
        for axis in 0..3 {
            let ahead = direction[axis].below(L::zero()).negate(-start[axis]);
            let slowness = direction[axis].magnitude().greater(L::splat(1e-12)).inverse();
            enters = enters.greater((ahead - half[axis]) * slowness);
            leaves = leaves.lesser((ahead + half[axis]) * slowness);
        }
        (enters.above(L::zero()) & enters.below(leaves)).select(enters, L::splat(f32::INFINITY))
    }
}
