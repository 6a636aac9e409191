//! A robot's bodies against each other.
//!
//! Each body has an odometer: a bound on how far any of its points has moved relative to the root.
//! Two bodies that were a gap apart cannot touch until their odometers have together gained that
//! gap, so their test is not due before then. Nor is it while their spheres are apart.

use super::Contacts;
use super::queue::{Queue, Side};
use super::tiles::{Relative, Tiles};
use crate::articulated::components::Columns;
use crate::articulated::rig::{Rig, RiggedBody};
use crate::lanes::{Lanes, Quat, SetBits, Vec3, lane_struct, read_lane, splat};
use bytemuck::Zeroable;

/// Taken off every gap, to cover rounding, in m.
const SLACK: f32 = 1e-5;
/// How many neighbouring slots share a bounding box, by which distant bodies pass over them all.
const GROUP: usize = 8;

lane_struct! {
    /// A body's sphere as the root last saw it.
    struct Odometer<L> { centre: Vec3<L>, radius: L, reading: L, rotation: Quat<L> }
}

/// One body of one robot.
struct Solid<L: Lanes> {
    tiles: Tiles<L>,
    parent: usize,
    /// The only pairs of its parent's boxes and its own that count.
    pairs_with_parent: Vec<[u32; 2]>,
}

pub(super) struct OwnBodies<L: Lanes> {
    odometers: Vec<Odometer<L>>,
    /// For slots a < b, at b (b - 1) / 2 + a: the sum of readings at which they must be tested
    /// again; ∞ where they never collide.
    dues: Vec<L>,
    /// By lane and slot.
    solids: Vec<Vec<Solid<L>>>,
    /// Scratch: the lowest and highest corner of the box around each group's spheres.
    groups: Vec<[Vec3<L>; 2]>,
    /// Scratch: the slots that are due, and the lanes in which they are.
    due_now: Vec<(u8, u8, u16)>,
    /// Scratch: boxes of two bodies that may overlap.
    suspects: Vec<[u32; 2]>,
}

impl<L: Lanes> OwnBodies<L> {
    pub fn new(rigs: &[Rig], slots: usize) -> Self {
        let solid = |body: &RiggedBody| Solid {
            tiles: Tiles::new(&body.outline.colliders),
            parent: body.parent,
            pairs_with_parent: body.pairs_with_parent.clone(),
        };
        let solids: Vec<Vec<Solid<L>>> =
            rigs.iter().map(|rig| rig.bodies.iter().map(solid).collect()).collect();
        let first_due = |a: usize, b: usize| {
            L::from_fn(|lane| match solids.get(lane).and_then(|solids| solids.get(b)) {
                Some(solid) if solid.parent != a || !solid.pairs_with_parent.is_empty() => 0.0,
                _ => f32::INFINITY,
            })
        };
        let dues: Vec<L> = (1..slots).flat_map(|b| (0..b).map(move |a| first_due(a, b))).collect();
        Self {
            odometers: vec![Odometer::zeroed(); slots],
            due_now: vec![(0, 0, 0); dues.len()],
            dues,
            solids,
            groups: vec![Zeroable::zeroed(); distant_groups(slots - 1)],
            suspects: Vec::with_capacity(64),
        }
    }

    #[inline(always)]
    pub fn collide(
        &mut self,
        columns: &Columns<L>,
        queue: &mut Queue<L>,
        contacts: &mut Contacts<L>,
    ) {
        self.read_odometers(columns);
        self.bound_groups();
        for index in 0..self.find_due(columns) {
            let (a, b, lanes) = self.due_now[index];
            let (a, b) = (usize::from(a), usize::from(b));
            let (relative, reading) =
                (relative(columns, a, b), self.odometers[a].reading + self.odometers[b].reading);
            for lane in SetBits(lanes.into()) {
                let solids = &self.solids[lane];
                let relative = splat::<L, _, Relative<f32>>(&read_lane::<L, _, _>(&relative, lane));
                let gap = solids[a].tiles.gap(&solids[b].tiles, &relative, &mut self.suspects);
                self.dues[b * (b - 1) / 2 + a].set_lane(lane, reading.lane(lane) + (gap - SLACK));
                if !self.suspects.is_empty() {
                    self.queue_suspects(columns, lane, [a, b], queue, contacts);
                }
            }
        }
    }

    /// A turn between unit quaternions p and q moves a point at radius r by at most 2 |p - q| r.
    #[inline(always)]
    fn read_odometers(&mut self, columns: &Columns<L>) {
        let into_root = columns.whole.rotation.conjugate();
        (self.odometers[0].centre, self.odometers[0].radius) =
            (columns.links[0].sphere_centre, columns.links[0].radius);
        for slot in 1..self.odometers.len() {
            let centre = columns.placed[0].rotation.to_local(columns.placed[slot].sphere_centre);
            let rotation = into_root * columns.placements[slot].frame.rotation;
            let (last, radius) = (&mut self.odometers[slot], columns.links[slot].radius);
            let (vector, scalar) =
                (rotation.vector - last.rotation.vector, rotation.scalar - last.rotation.scalar);
            let turned = scalar.mul_add(scalar, vector.dot(vector)).sqrt() * radius;
            let moved = (centre - last.centre).length() + turned + turned;
            // Growing by two units in the last place, the reading is never rounded down.
            *last = Odometer {
                centre,
                radius,
                rotation,
                reading: last.reading * (1.0 + 2.0 * f32::EPSILON) + moved,
            };
        }
    }

    #[inline(always)]
    fn bound_groups(&mut self) {
        let far = L::splat(f32::INFINITY);
        for (bounds, group) in self.groups.iter_mut().zip(self.odometers.chunks(GROUP)) {
            *bounds = [Vec3::new(far, far, far), -Vec3::new(far, far, far)];
            for &Odometer { centre, radius, .. } in group {
                let half = Vec3::new(radius, radius, radius);
                *bounds = [(centre - half).lesser(bounds[0]), (centre + half).greater(bounds[1])];
            }
        }
    }

    /// Fills the front of `due_now`, and gives how much of it.
    #[inline(always)]
    fn find_due(&mut self, columns: &Columns<L>) -> usize {
        let (mut count, live) = (0, columns.root.is_live.to_bits());
        let (odometers, due_now) = (&self.odometers[..], &mut self.due_now[..]);
        for (b, &second) in odometers.iter().enumerate().skip(1) {
            let (dues, groups) =
                (&self.dues[b * (b - 1) / 2..][..b], &self.groups[..distant_groups(b)]);
            for group in 0..groups.len() + 1 {
                let mut slots = group * GROUP..b;
                if let Some(&[low, high]) = groups.get(group) {
                    let outside = (low - second.centre).greater(second.centre - high).largest();
                    let is_near = outside.below(second.radius + SLACK).to_bits() & live != 0;
                    slots.end = slots.start + if is_near { GROUP } else { 0 };
                }
                for a in slots {
                    let first = &odometers[a];
                    let (offset, reach) =
                        (second.centre - first.centre, second.radius + first.radius);
                    let is_due = offset.dot(offset).below(reach * reach)
                        & (second.reading + first.reading).at_least(dues[a]);
                    let lanes = is_due.to_bits() & live;
                    due_now[count] = (a as u8, b as u8, lanes as u16);
                    count += usize::from(lanes != 0);
                }
            }
        }
        count
    }

    fn queue_suspects(
        &mut self,
        columns: &Columns<L>,
        lane: usize,
        slots: [usize; 2],
        queue: &mut Queue<L>,
        contacts: &mut Contacts<L>,
    ) {
        let solid = &self.solids[lane][slots[1]];
        self.suspects.sort_unstable();
        for boxes in self.suspects.drain(..) {
            if solid.parent != slots[0] || solid.pairs_with_parent.contains(&boxes) {
                let other = Side::of_body(columns, lane, slots[0], boxes[0] as usize);
                let body = Side::of_body(columns, lane, slots[1], boxes[1] as usize);
                queue.push(lane, &other, &body, contacts);
            }
        }
    }
}

/// How many groups lie well before `slot`. Later ones are nearly always near it.
#[inline(always)]
fn distant_groups(slot: usize) -> usize {
    (slot / GROUP).saturating_sub(1)
}

#[inline(always)]
fn relative<L: Lanes>(columns: &Columns<L>, a: usize, b: usize) -> Relative<L> {
    let (first, second) = (&columns.placed[a].rotation, &columns.placed[b].rotation);
    Relative {
        axes: first.to_local_axes(second),
        origin: first
            .to_local(columns.placements[b].frame.position - columns.placements[a].frame.position),
    }
}
