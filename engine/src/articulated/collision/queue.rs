//! Pairs of boxes that wait for the exact test. They are few and scattered over the robots, so they
//! are gathered here to fill whole vectors.

use super::box_pair::{BoxPair, LEAST_DEPTH};
use super::{Contact, Contacts};
use crate::articulated::components::{Columns, Cuboid, Frame};
use crate::lanes::{Lanes, MAX_WIDTH, lane_struct, read_lane, write_lane};
use bytemuck::Zeroable;

lane_struct! {
    /// A box, the placed frame in which it is given, and its slot or -1 for the terrain.
    pub(super) struct Side<L> { frame: Frame<L>, cuboid: Cuboid<L>, slot: L }
}

impl Side<f32> {
    #[inline(always)]
    pub fn of_body<L: Lanes>(
        columns: &Columns<L>,
        lane: usize,
        slot: usize,
        collider: usize,
    ) -> Self {
        Self {
            frame: read_lane::<L, _, _>(&columns.placements[slot].frame, lane),
            cuboid: read_lane::<L, _, _>(&columns.outlines[slot].colliders[collider].cuboid, lane),
            slot: slot as f32,
        }
    }

    #[inline(always)]
    pub fn of_terrain<L: Lanes>(placed: &Cuboid<L>, lane: usize) -> Self {
        Self { frame: Frame::IDENTITY, cuboid: read_lane::<L, _, _>(placed, lane), slot: -1.0 }
    }
}

impl<L: Lanes> Side<L> {
    #[inline(always)]
    fn placed(&self) -> Cuboid<L> {
        Cuboid { frame: self.frame.then(&self.cuboid.frame), half: self.cuboid.half }
    }
}

pub(super) struct Queue<L: Lanes> {
    other: Side<L>,
    body: Side<L>,
    /// The lane of the pack that each lane here belongs to.
    owners: [usize; MAX_WIDTH],
    count: usize,
}

impl<L: Lanes> Queue<L> {
    pub fn new() -> Self {
        Self { other: Side::zeroed(), body: Side::zeroed(), owners: [0; MAX_WIDTH], count: 0 }
    }

    #[inline(always)]
    pub fn push(
        &mut self,
        lane: usize,
        other: &Side<f32>,
        body: &Side<f32>,
        contacts: &mut Contacts<L>,
    ) {
        write_lane::<L, _, _>(&mut self.other, self.count, other);
        write_lane::<L, _, _>(&mut self.body, self.count, body);
        self.owners[self.count] = lane;
        self.count += 1;
        if self.count == L::WIDTH {
            self.flush(contacts);
        }
    }

    /// Tests the pairs that wait, and adds their contacts in order.
    pub fn flush(&mut self, contacts: &mut Contacts<L>) {
        let count = std::mem::take(&mut self.count);
        if count == 0 {
            return;
        }
        system!({
            let (a, b) = (self.other.placed(), self.body.placed());
            let overlap = BoxPair::new(&a, &b).overlap();
            let contact = Contact {
                point: a.frame.position + a.frame.rotation.rotate(overlap.point),
                normal: a.frame.rotation.rotate(overlap.normal),
                depth: overlap.depth,
                body: self.body.slot,
                other: self.other.slot,
            };
            for index in overlap
                .depth
                .above(L::splat(LEAST_DEPTH))
                .set_lanes()
                .take_while(|&index| index < count)
            {
                contacts.push(self.owners[index], &read_lane::<L, _, _>(&contact, index));
            }
        });
    }
}
