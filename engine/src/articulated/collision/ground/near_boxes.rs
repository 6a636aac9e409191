//! The boxes that may touch the ground, packed into whole vectors.

use super::touching::Owner;
use crate::articulated::components::{Columns, Outline};
use crate::articulated::height_map::{Footprint, GridBox, Surface, Window};
use crate::articulated::rig::Rig;
use crate::lanes::{
    Lanes, Mask, Mat3, Quad, Vec3, gather, lane_struct, read_lane, splat, store_quads, write_lane,
};
use bytemuck::{Zeroable, cast, cast_slice, cast_slice_mut};

/// A box's corner that is nearer than this to one of the hull's is that corner, in m.
const SAME_CORNER: f32 = 1e-6;

lane_struct! {
    /// A box in its body's frame, as four records to gather.
    struct BodyBox<L> {
        shape: GridBox<L>,
        /// A bit for each of its corners that is a corner of the body's convex hull.
        hull_corners: L,
        /// The bits of its body's place among the numbers of [`NearBoxes::frames`].
        frame: L,
        padding: [L; 2],
    }
}

lane_struct! {
    /// A box's bounds along its body's axes. They are NaN in a lane that has no such box.
    struct Bounds<L> {
        centre: Vec3<L>,
        half: Vec3<L>,
        /// The bits of its place among the numbers of [`NearBoxes::boxes`].
        place: L,
    }
}

lane_struct! {
    /// The bounds of a box of a low body, on their way to their roof.
    struct Candidate<L> {
        shape: GridBox<L>,
        footprint: Footprint<L>,
        window: Window<L>,
        place: L,
        is_low: Mask<L>,
    }
}

lane_struct! {
    /// A box that reaches below its roof. It is NaN in the lanes past the last.
    pub(super) struct NearBox<L> {
        pub shape: GridBox<L>,
        pub hull_corners: L,
        /// Those of its roof.
        pub slope: [L; 2],
        pub bend: L,
        frame: L,
    }
}

pub(super) struct NearBoxes<L: Lanes> {
    /// By slot.
    bounds: Vec<Vec<Bounds<L>>>,
    /// A box of NaN, and then those of every robot.
    boxes: Vec<BodyBox<f32>>,
    /// The three rows of each body's matrix into grid coordinates, by slot and then lane.
    frames: [Vec<Quad>; 3],
    candidates: Vec<Candidate<L>>,
    /// The near boxes' places, and their roofs' slopes and bends.
    found: [Vec<L>; 4],
    pub vectors: Vec<NearBox<L>>,
}

fn bits(number: usize) -> f32 {
    f32::from_bits(number as u32)
}

impl<L: Lanes> NearBoxes<L> {
    pub fn new(rigs: &[Rig], slots: usize) -> Self {
        let mut bounds = vec![Vec::new(); slots];
        let mut boxes = vec![BodyBox { shape: cast([f32::NAN; 12]), ..Zeroable::zeroed() }];
        let absent: Bounds<L> = splat::<L, _, _>(&[f32::NAN; 7]);
        for (lane, rig) in rigs.iter().enumerate() {
            for (slot, (bounds, body)) in bounds.iter_mut().zip(&rig.bodies).enumerate() {
                let own = boxes_of(&body.outline);
                bounds.resize(bounds.len().max(own.len()), absent);
                for (bounds, own) in bounds.iter_mut().zip(own) {
                    let (centre, half) = (own.shape.centre, own.shape.extent());
                    let place = bits(boxes.len() * size_of::<BodyBox<f32>>() / size_of::<f32>());
                    write_lane::<L, _, _>(bounds, lane, &Bounds { centre, half, place });
                    boxes.push(BodyBox { frame: bits(4 * (slot * L::WIDTH + lane)), ..own });
                }
            }
        }
        let most = boxes.len().div_ceil(L::WIDTH);
        Self {
            candidates: vec![Candidate::zeroed(); bounds.iter().map(Vec::len).sum()],
            bounds,
            boxes,
            frames: [(); 3].map(|()| vec![[0.0; 4]; slots * L::WIDTH]),
            found: [(); 4].map(|()| vec![L::zero(); most + 1]),
            vectors: Vec::with_capacity(most),
        }
    }

    /// The most boxes that can be near, in whole vectors.
    pub fn limit(&self) -> usize {
        self.boxes.len().next_multiple_of(L::WIDTH)
    }

    #[inline(always)]
    pub fn find(&mut self, surface: &Surface, columns: &Columns<L>) {
        let candidates = system!(self.place_bounds(surface, columns));
        let count = system!(self.list_near(surface, candidates));
        system!(self.place_boxes(count));
    }

    /// Fills `frames` and the front of `candidates`, and gives how many of those there are.
    #[inline(always)]
    fn place_bounds(&mut self, surface: &Surface, columns: &Columns<L>) -> usize {
        let mut count = 0;
        for (slot, bounds) in self.bounds.iter().enumerate() {
            let (root, placed) = (&columns.root, &columns.placed[slot]);
            let bottom = root.origin.z + placed.sphere_centre.z - columns.links[slot].radius;
            let is_low = bottom.below(L::splat(surface.range[1])) & root.is_live;
            if !is_low.any() {
                continue;
            }
            let origin = surface.to_grid(root.origin + columns.placements[slot].frame.position);
            let Mat3 { x, y, z } = placed.rotation;
            let (x, y, z) = (surface.stretch(x), surface.stretch(y), surface.stretch(z));
            let first = slot * L::WIDTH;
            store_quads(&mut self.frames[0][first..], [x.x, y.x, z.x, origin.x]);
            store_quads(&mut self.frames[1][first..], [x.y, y.y, z.y, origin.y]);
            store_quads(&mut self.frames[2][first..], [x.z, y.z, z.z, origin.z]);
            for (&Bounds { centre, half, place }, candidate) in
                bounds.iter().zip(&mut self.candidates[count..])
            {
                let centre = origin.add_product(&Mat3 { x, y, z }, centre);
                let shape = GridBox { centre, sides: [x * half.x, y * half.y, z * half.z] };
                (candidate.shape, candidate.place, candidate.is_low) = (shape, place, is_low);
                candidate.footprint = surface.footprint(shape.bounds());
            }
            count += bounds.len();
        }
        count
    }

    /// Fills the front of `found` from the first `candidates`, and gives the number of near boxes.
    #[inline(always)]
    fn list_near(&mut self, surface: &Surface, candidates: usize) -> usize {
        let (mut found, mut count): ([&mut [f32]; 4], _) =
            (self.found.each_mut().map(|it| cast_slice_mut(it)), 0);
        for candidate in &mut self.candidates[..candidates] {
            candidate.window = surface.window(&candidate.footprint);
        }
        for candidate in &self.candidates[..candidates] {
            let roof = surface.roof(&candidate.window);
            let is_near = candidate.shape.gap(&roof).below(L::zero()) & candidate.is_low;
            let values = [candidate.place, roof.slope[0], roof.slope[1], roof.bend];
            for (list, value) in found.iter_mut().zip(values) {
                list[count..][..L::WIDTH].copy_from_slice(is_near.compress(value).lanes());
            }
            count += is_near.to_bits().count_ones() as usize;
        }
        found[0][count..][..L::WIDTH].fill(0.0);
        count
    }

    /// Takes the first `count` of `found` into grid coordinates.
    #[inline(always)]
    fn place_boxes(&mut self, count: usize) {
        let ([places, along_x, along_y, bends], numbers) = (&self.found, cast_slice(&self.boxes));
        self.vectors.clear();
        for index in 0..count.div_ceil(L::WIDTH) {
            let (places, mut records) = (cast_slice(places[index].lanes()), [[L::zero(); 4]; 4]);
            for (record, fields) in records.iter_mut().enumerate() {
                *fields = gather(&numbers[4 * record..], places);
            }
            let BodyBox::<L> { shape, hull_corners, frame, .. } = cast(records);
            let body = cast_slice(frame.lanes());
            let x = gather::<L>(self.frames[0].as_flattened(), body);
            let y = gather::<L>(self.frames[1].as_flattened(), body);
            let z = gather::<L>(self.frames[2].as_flattened(), body);
            let axes = Mat3 {
                x: Vec3::new(x[0], y[0], z[0]),
                y: Vec3::new(x[1], y[1], z[1]),
                z: Vec3::new(x[2], y[2], z[2]),
            };
            let centre = Vec3::new(x[3], y[3], z[3]).add_product(&axes, shape.centre);
            let [a, b, c] = shape.sides;
            let shape = GridBox { centre, sides: [axes * a, axes * b, axes * c] };
            let (slope, bend) = ([along_x[index], along_y[index]], bends[index]);
            self.vectors.push(NearBox { shape, hull_corners, slope, bend, frame });
        }
    }

    #[inline(always)]
    pub fn shape(&self, index: usize) -> GridBox<f32> {
        read_lane::<L, _, _>(&self.vectors[index / L::WIDTH].shape, index)
    }

    #[inline(always)]
    pub fn owner(&self, index: usize) -> Owner {
        let body = self.vectors[index / L::WIDTH].frame.lane(index).to_bits() as usize / 4;
        Owner { slot: body / L::WIDTH, lane: body % L::WIDTH }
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
        let (shape, mut on_hull) = (GridBox { centre: cuboid.frame.position, sides }, 0);
        for (index, corner) in shape.corners().into_iter().enumerate() {
            let is_same =
                |other: &Vec3<f32>| (*other - corner).magnitudes().largest() < SAME_CORNER;
            if let Some(place) = loose.iter().position(is_same) {
                loose.remove(place);
                on_hull |= 1 << index;
            }
        }
        boxes.push(BodyBox { shape, hull_corners: bits(on_hull), ..Zeroable::zeroed() });
    }
    boxes.extend(loose.into_iter().map(|centre| BodyBox {
        shape: GridBox { centre, ..Zeroable::zeroed() },
        hull_corners: bits(1),
        ..Zeroable::zeroed()
    }));
    boxes
}
