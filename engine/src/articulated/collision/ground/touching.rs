//! From sunken points to contacts.
//!
//! A body meets level ground at the corners of its hull alone, as it meets the floor. Any other
//! point counts by as much as it is deeper than the deepest of those. So its contact sets in
//! gently, and a map that is one plane gives just that plane's contacts.

use super::near_boxes::NearBoxes;
use crate::articulated::collision::{Contact, Contacts};
use crate::articulated::components::Columns;
use crate::articulated::height_map::{GridBox, Surface};
use crate::lanes::{Lanes, Vec3, lane_struct, read_lane};

/// A point that is deeper than the hull's by less than this is level with it, in m.
const LEVEL: f32 = 1e-5;
/// The slope from which ground is a wall, in m/m.
const WALL: f32 = 1.5;
/// A contact that is deeper than this may have passed through a wall, in m.
const DEEP: f32 = 0.002;

lane_struct! {
    /// A point of a body that is under the ground, in grid coordinates.
    pub(super) struct Sunken<L> {
        pub point: Vec3<L>,
        /// The way out, of any length.
        pub normal: Vec3<L>,
        /// Of the ground above it.
        pub height: L,
    }
}

impl<L: Lanes> Sunken<L> {
    #[inline(always)]
    pub fn lane(&self, lane: usize) -> Sunken<f32> {
        read_lane::<L, _, _>(self, lane)
    }
}

/// One robot's body.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub slot: usize,
    pub lane: usize,
}

/// Takes one step's sunken points, those of hulls first.
pub(super) struct Touching<'a, L: Lanes> {
    surface: &'a Surface,
    near: &'a NearBoxes<L>,
    /// The roots' origins, in grid coordinates.
    origin: Vec3<L>,
    /// Metres in a cell.
    spacing: [f32; 2],
    hull_depths: &'a mut [L],
    contacts: &'a mut Contacts<L>,
}

impl<'a, L: Lanes> Touching<'a, L> {
    #[inline(always)]
    pub fn new(
        surface: &'a Surface,
        columns: &Columns<L>,
        near: &'a NearBoxes<L>,
        hull_depths: &'a mut [L],
        contacts: &'a mut Contacts<L>,
    ) -> Self {
        hull_depths.fill(L::zero());
        let origin = surface.to_grid(columns.root.origin);
        let spacing = [1.0 / surface.scale[0], 1.0 / surface.scale[1]];
        Self { surface, near, origin, spacing, hull_depths, contacts }
    }

    #[inline(always)]
    pub fn add_of_box(&mut self, near_box: usize, sunken: Sunken<f32>, is_on_hull: bool) {
        let near = self.near;
        self.add(near.owner(near_box), sunken, is_on_hull, || near.shape(near_box));
    }

    /// Adds a point of the box `shape`.
    #[inline(always)]
    pub fn add(
        &mut self,
        Owner { slot, lane }: Owner,
        sunken: Sunken<f32>,
        is_on_hull: bool,
        shape: impl FnOnce() -> GridBox<f32>,
    ) {
        let mut normal = self.surface.unit_normal(sunken.normal);
        let mut depth = sunken.height * normal.z;
        if self.surface.steepness > WALL && depth > DEEP {
            (normal, depth) = through_wall(self.surface, &sunken, &shape(), (normal, depth));
        }
        let hull_depth = self.hull_depths[slot].lane(lane);
        if is_on_hull {
            self.hull_depths[slot].set_lane(lane, depth.greater(hull_depth));
        } else {
            depth -= hull_depth + LEVEL;
        }
        if depth > 0.0 {
            let Vec3 { x, y, z } = sunken.point - self.origin.lane(lane);
            let point = Vec3::new(x * self.spacing[0], y * self.spacing[1], z);
            let contact = Contact { point, normal, depth, body: slot as f32, other: -1.0 };
            self.contacts.push(lane, &contact);
        }
    }
}

/// The normal and depth of a box's way out through a wall beside a sunken point, if that is under half as
/// long as the way `upwards`.
///
/// On a fine map, a fast limb can pass all of a cliff's face in one step. It is then far under the
/// cliff's top, and to push it out there would throw the robot into the air.
#[cold]
fn through_wall(
    surface: &Surface,
    &Sunken { point, height, .. }: &Sunken<f32>,
    shape: &GridBox<f32>,
    upwards: (Vec3<f32>, f32),
) -> (Vec3<f32>, f32) {
    let (mut way_out, mut longest) = (upwards, upwards.1 / 2.0);
    for [x, y] in [[1.0, 0.0], [-1.0, 0.0], [0.0, 1.0], [0.0, -1.0]] {
        let (direction, mut inside) = (surface.stretch(Vec3::new(x, y, 0.0)), 0.0);
        for (distance, depth) in surface.profile(point, direction, upwards.1) {
            // The wall is where the ground has dropped half way, as the point may be under its foot too.
            if depth > height / 2.0 {
                inside = distance;
                continue;
            }
            let on_wall = point + direction * ((inside + distance) / 2.0);
            let wall = surface.under(on_wall);
            let (on_wall, outwards) = (Vec3 { z: wall.height, ..on_wall }, wall.normal());
            let normal = surface.unit_normal(outwards);
            let depth = (outwards.dot(on_wall - shape.centre) + shape.reach(outwards)) * normal.z;
            if depth < longest {
                (way_out, longest) = ((normal, depth), depth);
            }
            break;
        }
    }
    way_out
}
