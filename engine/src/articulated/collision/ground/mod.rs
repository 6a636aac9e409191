//! A robot against a height map.
//!
//! The ground reaches furthest into a box at one of the box's corners, where one of its edges
//! crosses a crease, or at a peak under one of its faces. Each of the three makes contacts.
//!
//! Most boxes are clear of the roof over the ground beneath them. The rest are few and scattered
//! over the robots, so they are packed into whole vectors, and so are their suspect edges. Every
//! list keeps each robot's own order, which makes its contacts independent of its lane-mates.

mod edges;
mod near_boxes;
mod picks;
mod touching;

use super::Contacts;
use super::planes::lowest_point;
use crate::articulated::HeightMap;
use crate::articulated::components::{Columns, Rim};
use crate::articulated::height_map::{EDGES, GridBox, Spot, Surface};
use crate::articulated::rig::Rig;
use crate::lanes::{Lanes, Mask, Quad, Vec3, round, store_quads};
use bytemuck::Zeroable;
use near_boxes::{NearBox, NearBoxes};
use picks::Picks;
use touching::{Owner, Sunken, Touching};

pub(super) struct Ground<L: Lanes> {
    map: HeightMap,
    near: NearBoxes<L>,
    suspects: Suspects,
    /// For each slot, the depth of each lane's deepest point of the hull.
    hull_depths: Vec<L>,
}

/// What the near boxes' corners say of them. A box is named by its place among the near ones.
struct Suspects {
    /// Each corner's x, y and z, and the height of the ground above it. See [`corner_place`].
    corners: Vec<Quad>,
    /// The sunken corners of hulls.
    hull_corners: Picks,
    /// The other sunken corners.
    inner_corners: Picks,
    /// The edges that may be deeper than both their ends.
    edges: Picks,
    /// The boxes with a face that may be deeper than all its edges.
    faces: Picks,
}

/// Where [`Suspects::corners`] holds a corner of a near box.
#[inline(always)]
fn corner_place<L: Lanes>(near_box: usize, corner: usize) -> usize {
    (near_box / L::WIDTH * 8 + corner) * L::WIDTH + near_box % L::WIDTH
}

/// The float whose bit pattern has bit `index` alone, where `mask` is set.
#[inline(always)]
fn bit<L: Lanes>(mask: Mask<L>, index: usize) -> L {
    mask.keep(L::splat(f32::from_bits(1 << index)))
}

impl<L: Lanes> Ground<L> {
    pub fn new(map: &HeightMap, rigs: &[Rig], slots: usize) -> Self {
        let near = NearBoxes::new(rigs, slots);
        let [hull_corners, inner_corners, edges, faces] =
            [(); 4].map(|()| Picks::with_room(near.limit()));
        let corners = vec![[0.0; 4]; 8 * near.limit()];
        let suspects = Suspects { corners, hull_corners, inner_corners, edges, faces };
        Self { map: map.clone(), near, suspects, hull_depths: vec![L::zero(); slots] }
    }

    #[inline(always)]
    pub fn collide(&mut self, columns: &Columns<L>, contacts: &mut Contacts<L>) {
        let Self { map, near, suspects, hull_depths } = self;
        let surface = map.surface();
        near.find(surface, columns);
        system!(suspects.find(surface, near));
        let touching = &mut Touching::new(surface, columns, near, hull_depths, contacts);
        system!({
            touch_rims(surface, columns, touching);
            suspects.touch_corners(surface, touching);
        });
        system!(edges::touch_edges(surface, suspects, touching));
        system!(for (near_box, _) in &mut suspects.faces {
            touch_peaks(surface, near, near_box, touching);
        });
    }
}

impl Suspects {
    #[inline(always)]
    fn find<L: Lanes>(&mut self, surface: &Surface, near: &NearBoxes<L>) {
        self.hull_corners.clear();
        self.inner_corners.clear();
        self.edges.clear();
        self.faces.clear();
        let lanes = L::from_fn(|lane| f32::from_bits(lane as u32));
        for (first, boxes) in (0..).step_by(L::WIDTH).zip(&near.vectors) {
            let (corners, mut spots) = (boxes.shape.corners(), [Spot::zeroed(); 8]);
            let (mut triangles, mut depths, mut sunken) =
                ([L::zero(); 8], [L::zero(); 8], L::zero());
            for (index, &corner) in corners.iter().enumerate() {
                spots[index] = surface.spot(corner);
                triangles[index] = spots[index].triangle();
            }
            for (index, corner) in corners.iter().enumerate() {
                let depth = surface.facet(&spots[index]).height - corner.z;
                let records = &mut self.corners[corner_place::<L>(first, index)..];
                store_quads(records, [corner.x, corner.y, corner.z, depth]);
                sunken = sunken.bit_or(bit(depth.above(L::zero()), index));
                depths[index] = depth;
            }
            let (edges, has_face) = suspect_edges_and_faces(boxes, &depths, &triangles);
            let places = lanes.bit_or(L::splat(f32::from_bits(first as u32)));
            let on_hull = sunken.bit_and(boxes.hull_corners);
            self.hull_corners.add(places, on_hull);
            self.inner_corners.add(places, sunken.bit_xor(on_hull));
            self.edges.add(places, edges);
            self.faces.add(places, bit(has_face, 0));
        }
    }

    #[inline(always)]
    fn touch_corners<L: Lanes>(&mut self, surface: &Surface, touching: &mut Touching<L>) {
        for (picks, is_on_hull) in
            [(&mut self.hull_corners, true), (&mut self.inner_corners, false)]
        {
            for (near_box, corner) in picks {
                let [x, y, z, height] = self.corners[corner_place::<L>(near_box, corner)];
                let point = Vec3::new(x, y, z);
                let sunken = Sunken { point, normal: surface.under(point).normal(), height };
                touching.add_of_box(near_box, sunken, is_on_hull);
            }
        }
    }
}

/// A bit for each edge whose middle may be sunk, and deeper than both its ends; and whether the same
/// may hold of a face. `depths` and `triangles` are the corners'.
///
/// From one end of an edge to the other, the depth grows by at most `rise` and shrinks by at most
/// `fall`, at any point's rate. It has a maximum on the way only if both are positive, and that is
/// at most where those two bounds meet.
#[inline(always)]
fn suspect_edges_and_faces<L: Lanes>(
    boxes: &NearBox<L>,
    depths: &[L; 8],
    triangles: &[L; 8],
) -> (L, Mask<L>) {
    let climbs = boxes.shape.climbs(boxes.slope);
    let (mut edges, mut is_level) = (L::zero(), [Mask::splat(false); 3]);
    for (axis, side) in boxes.shape.sides.iter().enumerate() {
        let play = boxes.bend * side.x.mul_add(side.x, side.y * side.y).sqrt();
        let (rise, fall) = ((play - climbs[axis]) * 2.0, (play + climbs[axis]) * 2.0);
        is_level[axis] = rise.lesser(fall).above(L::zero());
        for (index, &[from, to]) in (4 * axis..).zip(&EDGES[4 * axis..][..4]) {
            let apex = depths[from].mul_add(fall, (depths[to] + fall) * rise);
            let meets_crease = !triangles[from].equals(triangles[to]);
            edges = edges.bit_or(bit(is_level[axis] & meets_crease & apex.above(L::zero()), index));
        }
    }
    let [a, b, c] = is_level;
    let (centre, extent) = (boxes.shape.centre, boxes.shape.extent());
    let covers_point = (centre.x - round(centre.x)).magnitude().at_most(extent.x)
        & (centre.y - round(centre.y)).magnitude().at_most(extent.y);
    (edges, (a & (b | c) | b & c) & covers_point)
}

/// The lowest point of each rim, towards the ground's plane beneath it.
#[inline(always)]
fn touch_rims<L: Lanes>(surface: &Surface, columns: &Columns<L>, touching: &mut Touching<L>) {
    for (slot, outline) in columns.outlines.iter().enumerate() {
        for rim in &outline.rims {
            let rotation = &columns.placed[slot].rotation;
            let origin = columns.root.origin + columns.placements[slot].frame.position;
            let centre = origin.add_product(rotation, rim.centre);
            let rim = Rim { centre, axis: *rotation * rim.axis, radius: rim.radius };
            let mut point = surface.to_grid(centre);
            // The second round finds the plane under the first round's point.
            for _ in 0..2 {
                let up = surface.unit_normal(surface.under(point).normal());
                point = surface.to_grid(lowest_point(&rim, up));
            }
            let facet = surface.under(point);
            let sunken = Sunken { point, normal: facet.normal(), height: facet.height - point.z };
            for lane in (sunken.height.above(L::zero()) & columns.root.is_live).set_lanes() {
                let shape = GridBox { centre: point.lane(lane), ..Zeroable::zeroed() };
                touching.add(Owner { slot, lane }, sunken.lane(lane), true, || shape);
            }
        }
    }
}

/// The deepest peak in each quarter of a box, as seen from above. Four are enough to carry it.
#[inline(always)]
fn touch_peaks<L: Lanes>(
    surface: &Surface,
    near: &NearBoxes<L>,
    near_box: usize,
    touching: &mut Touching<L>,
) {
    let (shape, mut deepest) = (near.shape(near_box), [Sunken::<f32>::zeroed(); 4]);
    shape.visit_peaks(
        surface,
        #[inline(always)]
        |point, normal, height| {
            let [is_east, is_north] = [point.x > shape.centre.x, point.y > shape.centre.y];
            let quarter = &mut deepest[usize::from(is_east) + 2 * usize::from(is_north)];
            if height > quarter.height {
                *quarter = Sunken { point, normal, height };
            }
        },
    );
    for sunken in deepest {
        if sunken.height > 0.0 {
            touching.add_of_box(near_box, sunken, false);
        }
    }
}
