//! The boxes that may touch the ground, packed into whole vectors.
//!
//! A box must pass two tests. The first is against the roof under its whole body, which costs next
//! to nothing for each box. Those that are left are packed, and tested against their own roofs.

use super::touching::Owner;
use crate::articulated::components::{Columns, Outline};
use crate::articulated::height_map::{Footprint, GridBox, Surface, Window};
use crate::articulated::rig::Rig;
use crate::lanes::{
    Lanes, Mat3, Quad, Vec3, fields, fields_mut, gather, lane_struct, read_lane, splat,
    store_quads, write_lane,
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
    /// Bounds along a body's axes. They are NaN in a lane that has nothing to bound.
    struct Bounds<L> { centre: Vec3<L>, half: Vec3<L> }
}

/// The bodies of one slot.
#[derive(Clone)]
struct Bodies<L: Lanes> {
    whole: Bounds<L>,
    /// Each box's bounds, and the bits of its place among the numbers of [`NearBoxes::boxes`].
    boxes: Vec<(Bounds<L>, L)>,
}

lane_struct! {
    /// A body in grid coordinates, on its way to its roof.
    struct Placing<L> { axes: Mat3<L>, origin: Vec3<L>, footprint: Footprint<L>, window: Window<L> }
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

const FIELDS: usize = size_of::<NearBox<f32>>() / size_of::<f32>();

lane_struct! {
    /// A box that has passed the first test, on its way to its own roof.
    struct Candidate<L> { near: NearBox<L>, footprint: Footprint<L>, window: Window<L> }
}

pub(super) struct NearBoxes<L: Lanes> {
    slots: Vec<Bodies<L>>,
    placings: Vec<Placing<L>>,
    /// A box of NaN, and then those of every robot.
    boxes: Vec<BodyBox<f32>>,
    /// The three rows of each body's matrix into grid coordinates, by slot and then lane.
    frames: [Vec<Quad>; 3],
    /// The places of the candidates.
    places: Vec<L>,
    candidates: Vec<Candidate<L>>,
    /// The near boxes while they are packed: for each field, a run as long as `places`.
    runs: Vec<L>,
    pub vectors: Vec<NearBox<L>>,
}

fn bits(number: usize) -> f32 {
    f32::from_bits(number as u32)
}

impl<L: Lanes> NearBoxes<L> {
    pub fn new(rigs: &[Rig], slots: usize) -> Self {
        let absent: Bounds<L> = splat::<L, _, _>(&[f32::NAN; 6]);
        let mut all = vec![Bodies { whole: absent, boxes: Vec::new() }; slots];
        let mut boxes = vec![BodyBox { shape: cast([f32::NAN; 12]), ..Zeroable::zeroed() }];
        for (lane, rig) in rigs.iter().enumerate() {
            for (slot, (bodies, body)) in all.iter_mut().zip(&rig.bodies).enumerate() {
                let own = boxes_of(&body.outline);
                write_lane::<L, _, _>(&mut bodies.whole, lane, &bounds_of(&own));
                bodies.boxes.resize(bodies.boxes.len().max(own.len()), (absent, L::zero()));
                for ((bounds, place), own) in bodies.boxes.iter_mut().zip(own) {
                    write_lane::<L, _, _>(bounds, lane, &bounds_of(&[own]));
                    place.set_lane(lane, bits(size_of_val(&boxes[..]) / size_of::<f32>()));
                    boxes.push(BodyBox { frame: bits(4 * (slot * L::WIDTH + lane)), ..own });
                }
            }
        }
        let most = boxes.len().div_ceil(L::WIDTH);
        Self {
            slots: all,
            placings: vec![Placing::zeroed(); slots],
            boxes,
            frames: [(); 3].map(|()| vec![[0.0; 4]; slots * L::WIDTH]),
            places: vec![L::zero(); most + 1],
            candidates: vec![Candidate::zeroed(); most],
            runs: vec![L::zero(); FIELDS * (most + 1)],
            vectors: Vec::with_capacity(most),
        }
    }

    /// The most boxes that can be near, in whole vectors.
    pub fn limit(&self) -> usize {
        self.candidates.len() * L::WIDTH
    }

    #[inline(always)]
    pub fn find(&mut self, surface: &Surface, columns: &Columns<L>) {
        system!(self.place_bodies(surface, columns));
        let vectors = system!(self.list_candidates(surface, columns)).div_ceil(L::WIDTH);
        system!(self.place_candidates(surface, vectors));
        system!(self.keep_near(surface, vectors));
    }

    /// Fills `frames` and `placings`.
    #[inline(always)]
    fn place_bodies(&mut self, surface: &Surface, columns: &Columns<L>) {
        for (slot, (Bodies { whole, .. }, placing)) in
            self.slots.iter().zip(&mut self.placings).enumerate()
        {
            let origin = columns.root.origin + columns.placements[slot].frame.position;
            let (origin, Mat3 { x, y, z }) =
                (surface.to_grid(origin), columns.placed[slot].rotation);
            let (x, y, z) = (surface.stretch(x), surface.stretch(y), surface.stretch(z));
            let first = slot * L::WIDTH;
            store_quads(&mut self.frames[0][first..], [x.x, y.x, z.x, origin.x]);
            store_quads(&mut self.frames[1][first..], [x.y, y.y, z.y, origin.y]);
            store_quads(&mut self.frames[2][first..], [x.z, y.z, z.z, origin.z]);

            (placing.axes, placing.origin) = (Mat3 { x, y, z }, origin);
            let centre = origin.add_product(&placing.axes, whole.centre);
            let sides = [x * whole.half.x, y * whole.half.y, z * whole.half.z];
            placing.footprint = surface.footprint(GridBox { centre, sides }.bounds());
        }
        for placing in &mut self.placings {
            placing.window = surface.window(&placing.footprint);
        }
    }

    /// Fills the front of `places`, and gives the number of candidates.
    #[inline(always)]
    fn list_candidates(&mut self, surface: &Surface, columns: &Columns<L>) -> usize {
        let (places, mut count): (&mut [f32], _) = (cast_slice_mut(&mut self.places), 0);
        for (Bodies { boxes, .. }, placing) in self.slots.iter().zip(&self.placings) {
            let Placing { axes: Mat3 { x, y, z }, origin, .. } = *placing;
            let roof = surface.roof(&placing.window);
            // A point p of the body is under the roof if `up` · p < `level`.
            let up = Vec3::new(roof.climb(x), roof.climb(y), roof.climb(z));
            let level = roof.climb(roof.point - origin);
            let level = columns.root.is_live.select(level, L::splat(f32::NEG_INFINITY));
            for &(Bounds { centre, half }, place) in boxes {
                let is_low = (up.dot(centre) - up.magnitudes().dot(half)).below(level);
                places[count..][..L::WIDTH].copy_from_slice(is_low.compress(place).lanes());
                count += is_low.to_bits().count_ones() as usize;
            }
        }
        places[count..][..L::WIDTH].fill(0.0);
        count
    }

    /// Takes the boxes of the first `vectors` of `places` into grid coordinates.
    #[inline(always)]
    fn place_candidates(&mut self, surface: &Surface, vectors: usize) {
        let numbers = cast_slice(&self.boxes);
        for (places, candidate) in self.places[..vectors].iter().zip(&mut self.candidates) {
            let (places, mut records) = (cast_slice(places.lanes()), [[L::zero(); 4]; 4]);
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
            let Candidate { near, footprint, .. } = candidate;
            (near.shape, near.hull_corners, near.frame) = (shape, hull_corners, frame);
            *footprint = surface.footprint(shape.bounds());
        }
    }

    /// Packs those of the first `vectors` of candidates that reach below their own roofs.
    #[inline(always)]
    fn keep_near(&mut self, surface: &Surface, vectors: usize) {
        let (run, mut count) = (self.places.len() * L::WIDTH, 0);
        let runs: &mut [f32] = cast_slice_mut(&mut self.runs);
        for candidate in &mut self.candidates[..vectors] {
            candidate.window = surface.window(&candidate.footprint);
        }
        for Candidate { near, window, .. } in &mut self.candidates[..vectors] {
            let roof = surface.roof(window);
            let is_near = near.shape.gap(&roof).below(L::zero());
            (near.slope, near.bend) = (roof.slope, roof.bend);
            for (run, &value) in runs.chunks_exact_mut(run).zip(fields::<L, _>(near)) {
                run[count..][..L::WIDTH].copy_from_slice(is_near.compress(value).lanes());
            }
            count += is_near.to_bits().count_ones() as usize;
        }
        for run in runs.chunks_exact_mut(run) {
            run[count..][..L::WIDTH].fill(f32::NAN);
        }
        self.vectors.resize(count.div_ceil(L::WIDTH), NearBox::zeroed());
        for (index, near) in self.vectors.iter_mut().enumerate() {
            for (field, value) in fields_mut::<L, _>(near).iter_mut().enumerate() {
                *value = self.runs[field * self.places.len() + index];
            }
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

fn bounds_of(boxes: &[BodyBox<f32>]) -> Bounds<f32> {
    let each = boxes.iter().map(|it| it.shape.bounds());
    let all = each.reduce(|[low, high], [from, to]| [low.lesser(from), high.greater(to)]);
    let [low, high] = all.expect("a body has a shape");
    Bounds { centre: (low + high) * 0.5, half: (high - low) * 0.5 }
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
