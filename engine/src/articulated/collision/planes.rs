//! A body against a flat surface: the sunken corners of its convex hull, and the lowest point of
//! each rim.

use super::{Contact, Contacts};
use crate::articulated::components::{CORNER_GROUP, Columns, Outline, Rim};
use crate::lanes::{Lanes, MAX_WIDTH, Mask, Mat3, Vec3, lane_struct, read_lane};
use bytemuck::cast_slice;

/// The floats whose bit patterns are 1, 2, 4 and so on.
const BITS: [f32; 28] = {
    let (mut bits, mut index) = ([0.0; 28], 0);
    while index < bits.len() {
        bits[index] = f32::from_bits(1 << index);
        index += 1;
    }
    bits
};

lane_struct! {
    /// A placed point p lies `normal` · p + `height` above it.
    pub(super) struct Plane<L> { pub normal: Vec3<L>, pub height: L }
}

impl<L: Lanes> Plane<L> {
    #[inline(always)]
    pub fn floor(columns: &Columns<L>) -> Self {
        Self {
            normal: Vec3::new(L::zero(), L::zero(), L::splat(1.0)),
            height: columns.root.origin.z,
        }
    }
}

/// Some points of one slot's bodies against a plane.
struct Meeting<L: Lanes> {
    slot: u8,
    /// The first of the points, among the outline's corners and then its rims.
    first: u32,
    normal: Vec3<L>,
    /// The normal in the body's frame. A point p of the body is sunk if `up` · p < `level`.
    up: Vec3<L>,
    level: L,
    /// In each lane, a bit for each of the points that is sunk.
    sunken: L,
}

/// Sunken points that wait to become contacts.
///
/// Which points are sunk is too random to predict, so neither finding them nor going through them
/// has a branch on that.
pub(super) struct Planes<L: Lanes> {
    meetings: Vec<Meeting<L>>,
    /// For each body that is sunk, its meeting times [`MAX_WIDTH`] plus its lane.
    bodies: Vec<u32>,
    /// For each of those, a bit for each sunken point.
    points: Vec<u32>,
}

impl<L: Lanes> Planes<L> {
    pub fn with_capacity(meetings: usize) -> Self {
        let list = || Vec::with_capacity(meetings * L::WIDTH);
        Self { meetings: Vec::with_capacity(meetings), bodies: list(), points: list() }
    }

    /// Notes which points of one slot's bodies are under `plane`, in the lanes of `mask`.
    #[inline(always)]
    pub fn meet(&mut self, columns: &Columns<L>, slot: usize, plane: &Plane<L>, mask: Mask<L>) {
        let (outline, position) =
            (&columns.outlines[slot], columns.placements[slot].frame.position);
        let up = columns.placed[slot].rotation.to_local(plane.normal);
        let level =
            mask.select(-(plane.normal.dot(position) + plane.height), L::splat(f32::NEG_INFINITY));
        let meeting = Meeting {
            slot: slot as u8,
            first: 0,
            normal: plane.normal,
            up,
            level,
            sunken: L::zero(),
        };
        for (index, corners) in outline.corners.chunks(BITS.len()).enumerate() {
            let mut sunken = L::zero();
            let groups = corners
                .as_chunks::<CORNER_GROUP>()
                .0
                .iter()
                .zip(BITS.as_chunks::<CORNER_GROUP>().0);
            for (corners, bits) in groups {
                for (&corner, &bit) in corners.iter().zip(bits) {
                    sunken = sunken.bit_or(up.dot(corner).below(level).keep(L::splat(bit)));
                }
            }
            self.meetings.push(Meeting { first: (index * BITS.len()) as u32, sunken, ..meeting });
        }
        for (first, rim) in (outline.corners.len() as u32..).zip(&outline.rims) {
            let sunken = up.dot(lowest_point(rim, up)).below(level).keep(L::splat(BITS[0]));
            self.meetings.push(Meeting { first, sunken, ..meeting });
        }
    }

    /// Fills the front of `bodies` and `points`, and gives how much of them.
    #[inline(always)]
    fn list_bodies(&mut self) -> usize {
        let (room, mut count) = (self.bodies.len().max(self.meetings.len() * L::WIDTH), 0);
        self.bodies.resize(room, 0);
        self.points.resize(room, 0);
        let (bodies, points) = (&mut self.bodies[..room], &mut self.points[..room]);
        let lanes = L::from_fn(|lane| f32::from_bits(lane as u32));
        for (index, meeting) in self.meetings.iter().enumerate() {
            let numbers = lanes.bit_or(L::splat(f32::from_bits((index * MAX_WIDTH) as u32)));
            let (is_sunk, room) = (meeting.sunken.above_signed(L::zero()), count..count + L::WIDTH);
            bodies[room.clone()].copy_from_slice(cast_slice(&[is_sunk.compress(numbers)]));
            points[room].copy_from_slice(cast_slice(&[is_sunk.compress(meeting.sunken)]));
            count += is_sunk.to_bits().count_ones() as usize;
        }
        count
    }

    /// Adds the contacts of the points that wait, in order.
    #[inline(always)]
    pub fn flush(&mut self, columns: &Columns<L>, contacts: &mut Contacts<L>) {
        let count = self.list_bodies();
        let (bodies, points) = (&self.bodies[..count], &mut self.points[..count]);
        let Columns { outlines, placements, placed, .. } = columns;
        let (meetings, placements, placed) =
            (&self.meetings[..], &placements[..outlines.len()], &placed[..outlines.len()]);
        let mut next = 0;
        while next < bodies.len() {
            let (body, left) = (bodies[next] as usize, &mut points[next]);
            let (meeting, lane) = (&meetings[body / MAX_WIDTH], body % L::WIDTH);
            let index = (meeting.first + left.trailing_zeros()) as usize;
            *left &= *left - 1;
            next += usize::from(*left == 0);

            let (slot, up) = (usize::from(meeting.slot), meeting.up.lane(lane));
            let Outline { corners, rims, .. } = &outlines[slot];
            let point = match corners.get(index) {
                Some(corner) => corner.lane(lane),
                None => lowest_point(&read_lane::<L, _, _>(&rims[index - corners.len()], lane), up),
            };
            let rotation: Mat3<f32> = read_lane::<L, _, _>(&placed[slot].rotation, lane);
            let contact = Contact {
                point: placements[slot].frame.position.lane(lane).add_product(&rotation, point),
                normal: meeting.normal.lane(lane),
                depth: meeting.level.lane(lane) - up.dot(point),
                body: meeting.slot.into(),
                other: -1.0,
            };
            contacts.push(lane, &contact);
        }
        self.meetings.clear();
    }
}

/// A rim that lies flat has no lowest point; the hull has corners just inside it for that.
#[inline(always)]
pub(super) fn lowest_point<L: Lanes>(rim: &Rim<L>, up: Vec3<L>) -> Vec3<L> {
    let uphill = up - rim.axis * up.dot(rim.axis);
    rim.centre - uphill * (rim.radius / uphill.length().greater(L::splat(1e-3)))
}
