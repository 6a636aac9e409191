//! The boxes that may touch the ground, packed into whole vectors.

use super::touching::Owner;
use crate::articulated::components::{Columns, Outline};
use crate::articulated::height_map::{GridBox, Surface};
use crate::articulated::rig::Rig;
use crate::lanes::{
    Lanes, MAX_WIDTH, Mat3, Vec3, fields, fields_mut, lane_struct, splat, write_lane,
};
use bytemuck::{Zeroable, cast_slice, cast_slice_mut};

/// A box's corner that is nearer than this to one of the hull's is that corner, in m.
const SAME_CORNER: f32 = 1e-6;

lane_struct! {
    /// A box in its body's frame. It is NaN in a lane that has no such box.
    struct BodyBox<L> {
        shape: GridBox<L>,
        /// A bit for each of its corners that is a corner of the body's convex hull.
        hull_corners: L,
    }
}

lane_struct! {
    pub(super) struct NearBox<L> {
        pub shape: GridBox<L>,
        pub hull_corners: L,
        /// Those of its roof.
        pub slope: [L; 2],
        pub bend: L,
        /// The bits of its slot times [`MAX_WIDTH`] plus its lane.
        owner: L,
    }
}

const FIELDS: usize = size_of::<NearBox<f32>>() / size_of::<f32>();

pub(super) struct NearBoxes<L: Lanes> {
    /// Every box, by slot.
    all: Vec<Vec<BodyBox<L>>>,
    /// One run of numbers for each field of [`NearBox`].
    runs: Vec<L>,
    count: usize,
}

impl<L: Lanes> NearBoxes<L> {
    pub fn new(rigs: &[Rig], slots: usize) -> Self {
        let mut all = vec![Vec::new(); slots];
        let absent: BodyBox<L> = splat::<L, _, _>(&[f32::NAN; 13]);
        for (lane, rig) in rigs.iter().enumerate() {
            for (wide, body) in all.iter_mut().zip(&rig.bodies) {
                let boxes = boxes_of(&body.outline);
                wide.resize(wide.len().max(boxes.len()), absent);
                for (wide, narrow) in wide.iter_mut().zip(&boxes) {
                    write_lane::<L, _, _>(wide, lane, narrow);
                }
            }
        }
        let vectors: usize = all.iter().map(Vec::len).sum();
        Self { all, runs: vec![L::zero(); FIELDS * vectors], count: 0 }
    }

    #[inline(always)]
    pub fn capacity(&self) -> usize {
        self.runs.len() / FIELDS * L::WIDTH
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count
    }

    /// Lists the boxes that reach below their roofs.
    #[inline(always)]
    pub fn find(&mut self, surface: &Surface, columns: &Columns<L>) {
        let (capacity, mut count) = (self.capacity(), 0);
        let runs: &mut [f32] = cast_slice_mut(&mut self.runs);
        let lanes = L::from_fn(|lane| f32::from_bits(lane as u32));
        for (slot, boxes) in self.all.iter().enumerate() {
            let (root, placed) = (&columns.root, &columns.placed[slot]);
            let bottom = root.origin.z + placed.sphere_centre.z - columns.links[slot].radius;
            let is_low = bottom.below(L::splat(surface.range[1])) & root.is_live;
            if !is_low.any() {
                continue;
            }
            let origin = surface.to_grid(root.origin + columns.placements[slot].frame.position);
            let Mat3 { x, y, z } = placed.rotation;
            let axes = Mat3 { x: surface.stretch(x), y: surface.stretch(y), z: surface.stretch(z) };
            let owner = lanes.bit_or(L::splat(f32::from_bits((slot * MAX_WIDTH) as u32)));
            for &BodyBox { shape: GridBox { centre, sides: [a, b, c] }, hull_corners } in boxes {
                let centre = origin.add_product(&axes, centre);
                let shape = GridBox { centre, sides: [axes * a, axes * b, axes * c] };
                let (roof, gap) = shape.roof(surface);
                let is_near = gap.below(L::zero()) & is_low;
                let near =
                    NearBox { shape, hull_corners, slope: roof.slope, bend: roof.bend, owner };
                for (field, &value) in fields::<L, _>(&near).iter().enumerate() {
                    runs[field * capacity + count..][..L::WIDTH]
                        .copy_from_slice(is_near.compress(value).lanes());
                }
                count += is_near.to_bits().count_ones() as usize;
            }
        }
        self.count = count;
    }

    /// The boxes from `first` on, which is a multiple of the width. Lanes past the last mean nothing.
    #[inline(always)]
    pub fn vector(&self, first: usize) -> NearBox<L> {
        let mut boxes = NearBox::zeroed();
        for (field, value) in fields_mut::<L, _>(&mut boxes).iter_mut().enumerate() {
            *value = self.runs[field * (self.runs.len() / FIELDS) + first / L::WIDTH];
        }
        boxes
    }

    #[inline(always)]
    fn number(&self, index: usize, field: usize) -> f32 {
        cast_slice::<L, f32>(&self.runs)[field * self.capacity() + index]
    }

    #[inline(always)]
    pub fn shape(&self, index: usize) -> GridBox<f32> {
        let mut shape = GridBox::zeroed();
        for (field, value) in fields_mut::<f32, _>(&mut shape).iter_mut().enumerate() {
            *value = self.number(index, field);
        }
        shape
    }

    #[inline(always)]
    pub fn owner(&self, index: usize) -> Owner {
        let bits = self.number(index, FIELDS - 1).to_bits() as usize;
        Owner { slot: bits / MAX_WIDTH, lane: bits % MAX_WIDTH }
    }
}

/// A body's boxes. A corner of its hull that none of them has, such as those on which a cylinder
/// stands, becomes a box of no size.
fn boxes_of(outline: &Outline<f32>) -> Vec<BodyBox<f32>> {
    let mut loose = outline.corners.clone();
    let mut boxes = Vec::with_capacity(outline.colliders.len());
    for cuboid in outline.colliders.iter().map(|collider| collider.cuboid) {
        let (axes, half) = (cuboid.frame.rotation.to_matrix(), cuboid.half);
        let sides = [axes.x * half.x, axes.y * half.y, axes.z * half.z];
        let (shape, mut bits) = (GridBox { centre: cuboid.frame.position, sides }, 0);
        for index in 0..8 {
            let corner = shape.corner(index);
            let is_same =
                |other: &Vec3<f32>| (*other - corner).magnitudes().largest() < SAME_CORNER;
            if let Some(place) = loose.iter().position(is_same) {
                loose.remove(place);
                bits |= 1 << index;
            }
        }
        boxes.push(BodyBox { shape, hull_corners: f32::from_bits(bits) });
    }
    boxes.extend(loose.into_iter().map(|centre| BodyBox {
        shape: GridBox { centre, ..Zeroable::zeroed() },
        hull_corners: f32::from_bits(1),
    }));
    boxes
}
