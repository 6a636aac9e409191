//! The impulses of the last step's contacts, from which this step's start.
//!
//! From zero, a few sweeps would share a body's weight unevenly among its corners, and a robot at
//! rest would creep. Contacts have no names, so each takes the impulses of the nearest old one
//! between the same two bodies.

use crate::articulated::collision::Contact;
use crate::lanes::{Lanes, Vec3, lane_struct, read_lane, write_lane};
use bytemuck::Zeroable;

/// How far a contact can move in a step and still be known, in m.
const REACH: f32 = 0.01;
/// How many places it can move in its robot's list, as others come and go.
const SHIFT: usize = 3;

lane_struct! {
    /// A contact that bore a load. Its `bodies` name both of them, and are 0 if there is none.
    struct Loaded<L> { bodies: L, point: Vec3<L>, impulses: [L; 4] }
}

/// The numbers of one contact of one robot, as snapshots hold them.
pub(in crate::articulated) type Remembered = [f32; 8];

/// Slot `k` holds each lane's contact number `k`.
pub(super) struct WarmStart<L: Lanes>(Vec<Loaded<L>>);

impl<L: Lanes> WarmStart<L> {
    pub fn with_capacity(slots: usize) -> Self {
        Self(Vec::with_capacity(slots))
    }

    /// The impulses with which the `contact` in `slot` starts.
    #[inline(always)]
    pub fn recall(&self, slot: usize, contact: &Contact<L>) -> [L; 4] {
        let (mut nearest, mut impulses) = (L::splat(REACH * REACH), [L::zero(); 4]);
        let (bodies, end) = (bodies(contact), self.0.len().min(slot + SHIFT + 1));
        for old in &self.0[slot.saturating_sub(SHIFT).min(end)..end] {
            let offset = old.point - contact.point;
            let squared = offset.dot(offset);
            let is_nearest = squared.below(nearest) & old.bodies.equals(bodies);
            nearest = is_nearest.select(squared, nearest);
            for (impulse, &old) in impulses.iter_mut().zip(&old.impulses) {
                *impulse = is_nearest.select(old, *impulse);
            }
        }
        impulses
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, contact: &Contact<L>, impulses: [L; 4]) {
        self.0.push(Loaded { bodies: bodies(contact), point: contact.point, impulses });
    }

    pub fn of_lane(&self, lane: usize) -> Vec<Remembered> {
        let contacts = self.0.iter().map(|slot| read_lane::<L, _, Remembered>(slot, lane));
        contacts.take_while(|numbers| numbers[0] != 0.0).collect()
    }

    pub fn set_lane(&mut self, lane: usize, contacts: &[Remembered]) {
        self.0.resize(self.0.len().max(contacts.len()), Loaded::zeroed());
        for (index, slot) in self.0.iter_mut().enumerate() {
            write_lane::<L, _, _>(slot, lane, contacts.get(index).unwrap_or(&[0.0; 8]));
        }
    }
}

#[inline(always)]
fn bodies<L: Lanes>(contact: &Contact<L>) -> L {
    (contact.body + 1.0) + (contact.other + 1.0) * 512.0
}
