//! A robot against fixed boxes.
//!
//! Each lane keeps a short list of the obstacles near its robot. A body that is over the middle of
//! one face meets that face as it would meet the floor. Near an edge, its boxes are tested one by one.

use super::Contacts;
use super::planes::{Plane, Planes};
use super::queue::{Queue, Side};
use crate::articulated::Obstacle;
use crate::articulated::components::{Columns, Cuboid};
use crate::lanes::{Lanes, Mask, Mat3, Vec3, lane_struct, write_lane};
use bytemuck::Zeroable;

/// How far a robot may move before its list of near obstacles is made again, in m.
const MARGIN: f32 = 0.02;

lane_struct! {
    struct Fixed<L> { cuboid: Cuboid<L>, axes: Mat3<L>, exists: Mask<L> }
}

lane_struct! {
    /// A box along the world's axes.
    struct Bounds<L> { centre: Vec3<L>, half: Vec3<L> }
}

pub(super) struct Obstacles<L: Lanes> {
    /// Each obstacle, and its half sides along the world's axes.
    all: Vec<(Fixed<f32>, Vec3<f32>)>,
    /// The region for which each lane's list holds.
    watched: Bounds<L>,
    /// Slot `k` holds each lane's `k`th near obstacle, in the order of `all`.
    near: Vec<Fixed<L>>,
}

impl<L: Lanes> Obstacles<L> {
    pub fn new(obstacles: &[Obstacle]) -> Self {
        let fix = |obstacle: &Obstacle| {
            let cuboid = Cuboid::from(obstacle);
            let axes = cuboid.frame.rotation.to_matrix();
            (Fixed { cuboid, axes, exists: Mask::splat(true) }, axes.magnitudes() * cuboid.half)
        };
        let expected = obstacles.len().min(16);
        Self {
            all: obstacles.iter().map(fix).collect(),
            watched: Bounds::zeroed(),
            near: Vec::with_capacity(expected),
        }
    }

    /// Queues the boxes that are near an edge, and hands the bodies that are over a face to `planes`.
    #[inline(always)]
    pub fn collide(
        &mut self,
        columns: &Columns<L>,
        planes: &mut Planes<L>,
        queue: &mut Queue<L>,
        contacts: &mut Contacts<L>,
    ) {
        self.watch(columns);
        for index in 0..self.near.len() {
            let mut obstacle = self.near[index];
            obstacle.cuboid.frame.position -= columns.root.origin;
            obstacle.exists &= columns.root.is_live;
            for slot in 0..columns.links.len() {
                let at_edge = Self::sort_body(columns, slot, &obstacle, planes);
                if at_edge.any() {
                    queue_boxes(columns, slot, &obstacle, at_edge, queue, contacts);
                }
            }
        }
    }

    /// Makes the list again for each robot that has left its watched region.
    #[inline(always)]
    fn watch(&mut self, columns: &Columns<L>) {
        let (mut low, mut high) =
            (columns.placed[0].sphere_centre, columns.placed[0].sphere_centre);
        for (placed, link) in columns.placed.iter().zip(columns.links) {
            let radius = Vec3::new(link.radius, link.radius, link.radius);
            low = (placed.sphere_centre - radius).lesser(low);
            high = (placed.sphere_centre + radius).greater(high);
        }
        let (centre, half) =
            (columns.root.origin + (high + low) * L::splat(0.5), (high - low) * L::splat(0.5));
        let has_left = ((centre - self.watched.centre).magnitudes() + half - self.watched.half)
            .largest()
            .above(L::zero());
        for lane in (has_left & columns.root.is_live).set_lanes() {
            let margin = Vec3::new(MARGIN, MARGIN, MARGIN);
            self.watched.centre.set_lane(lane, centre.lane(lane));
            self.watched.half.set_lane(lane, half.lane(lane) + margin);
            // A little wider than the watched region, to cover rounding.
            self.list_near(
                lane,
                Bounds { centre: centre.lane(lane), half: half.lane(lane) + margin * 1.1 },
            );
        }
    }

    fn list_near(&mut self, lane: usize, region: Bounds<f32>) {
        let mut count = 0;
        for (obstacle, extent) in &self.all {
            let offset = region.centre - obstacle.cuboid.frame.position;
            if (offset.magnitudes() - region.half - *extent).largest() > 0.0 {
                continue;
            }
            let shadow = obstacle.axes.magnitudes().to_local(region.half);
            if (obstacle.axes.to_local(offset).magnitudes() - shadow - obstacle.cuboid.half)
                .largest()
                <= 0.0
            {
                if count == self.near.len() {
                    self.near.push(Fixed::zeroed());
                }
                write_lane::<L, _, _>(&mut self.near[count], lane, obstacle);
                count += 1;
            }
        }
        self.near[count..].iter_mut().for_each(|slot| slot.exists.set_lane(lane, false));
        while self.near.pop_if(|slot| (0..L::WIDTH).all(|lane| !slot.exists.lane(lane))).is_some() {
        }
    }

    /// Notes the lanes whose body is over one face, and gives those in which it is near an edge.
    #[inline(always)]
    fn sort_body(
        columns: &Columns<L>,
        slot: usize,
        obstacle: &Fixed<L>,
        planes: &mut Planes<L>,
    ) -> Mask<L> {
        let (radius, Cuboid { frame, half }) = (columns.links[slot].radius, &obstacle.cuboid);
        let centre = obstacle.axes.to_local(columns.placed[slot].sphere_centre - frame.position);
        let outside = centre.magnitudes() - *half;
        let is_near = obstacle.exists & outside.largest().below(radius);
        let second_largest =
            outside.x.lesser(outside.y).greater(outside.x.greater(outside.y).lesser(outside.z));
        let over_face = is_near & second_largest.below(-radius);
        if over_face.any() {
            let axis = outside.largest_axis();
            let normal =
                obstacle.axes * Vec3::select(axis.dot(centre).below(L::zero()), -axis, axis);
            let height = -(normal.dot(frame.position) + axis.dot(*half));
            planes.meet(columns, slot, &Plane { normal, height }, over_face);
        }
        is_near & !over_face
    }
}

/// Queues the boxes of a body whose bounds overlap the obstacle along the obstacle's axes.
#[inline(always)]
fn queue_boxes<L: Lanes>(
    columns: &Columns<L>,
    slot: usize,
    obstacle: &Fixed<L>,
    mask: Mask<L>,
    queue: &mut Queue<L>,
    contacts: &mut Contacts<L>,
) {
    let turned = obstacle.axes.to_local_axes(&columns.placed[slot].rotation);
    let origin = obstacle
        .axes
        .to_local(columns.placements[slot].frame.position - obstacle.cuboid.frame.position);
    let spread = turned.magnitudes();
    for (index, collider) in columns.outlines[slot].colliders.iter().enumerate() {
        let centre = origin + turned * collider.cuboid.frame.position;
        let gap = (centre.magnitudes() - spread * collider.bounds - obstacle.cuboid.half).largest();
        for lane in (mask & gap.below(L::zero())).set_lanes() {
            queue.push(
                lane,
                &Side::of_terrain(&obstacle.cuboid, lane),
                &Side::of_body(columns, lane, slot, index),
                contacts,
            );
        }
    }
}
