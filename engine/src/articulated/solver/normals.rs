//! The rows that keep shapes apart.
//!
//! A contact of depth d that pushes with an impulse λ ≥ 0 parts at the speed
//! (recovery / h) d - (compliance / h) λ, as in ODE. That is a spring with a damper. Impulses start
//! from zero in every step: contacts here chatter, and a warm start shortens gaits.

use super::paths::Paths;
use super::rows::{Block, Constraint, Rows, Speeds};
use crate::articulated::collision::{Contact, Contacts};
use crate::articulated::components::Columns;
use crate::articulated::spatial::Spatial;
use crate::articulated::step::Constants;
use crate::lanes::{Lanes, lane_struct};
use bytemuck::Zeroable;

lane_struct! {
    /// `step` is the impulse that undoes an error of 1 m/s, and so negative.
    pub(super) struct Normal<L> { target: L, step: L, pub impulse: L }
}

/// Pair `k` is contact slots 2k and 2k + 1.
pub(super) struct NormalRows<L: Lanes> {
    rows: Rows<L>,
    normals: Vec<[Normal<L>; 2]>,
}

impl<L: Lanes> NormalRows<L> {
    pub fn new(slots: usize, expected_contacts: usize) -> Self {
        let pairs = expected_contacts.div_ceil(2);
        Self { rows: Rows::with_capacity(pairs, slots), normals: Vec::with_capacity(pairs) }
    }

    #[inline(always)]
    pub fn build(
        &mut self,
        columns: &Columns<L>,
        paths: &Paths,
        contacts: &Contacts<L>,
        constants: &Constants,
    ) {
        self.rows.clear();
        self.normals.clear();
        for [first, second] in contacts.pairs() {
            self.rows.lay_out(paths.to_contact(first) | paths.to_contact(second));
        }
        for (index, [first, second]) in contacts.pairs().iter().enumerate() {
            self.rows.fill_for_contacts(
                index,
                columns.pivots,
                paths,
                [first, second],
                [&first.normal, &second.normal],
            );
        }
        self.rows.finish(&columns.root.factor);
        for ([first, second], rows) in contacts.pairs().iter().zip(self.rows.blocks()) {
            self.normals.push([
                Normal::new(first, rows.mobility[0], constants),
                Normal::new(second, rows.mobility[1], constants),
            ]);
        }
    }

    #[inline(always)]
    pub fn sweep(&mut self, speeds: &mut Speeds<L>, constants: &Constants) {
        self.rows.sweep(&mut self.normals, speeds, constants);
    }

    /// One for each slot of the contacts.
    #[inline(always)]
    pub fn all(&self) -> &[Normal<L>] {
        self.normals.as_flattened()
    }

    #[inline(always)]
    pub fn terrain_impulse(&self, contacts: &Contacts<L>) -> Spatial<L> {
        let mut sum = Spatial::zeroed();
        for (contact, normal) in contacts.slots().iter().zip(self.all()) {
            sum = sum + contact.terrain_wrench(contact.normal * normal.impulse);
        }
        sum
    }
}

impl<L: Lanes> Normal<L> {
    #[inline(always)]
    fn new(contact: &Contact<L>, mobility: L, constants: &Constants) -> Self {
        let step = contact.exists().keep(L::splat(-1.0) / (mobility + constants.compliance));
        Self { target: contact.depth * constants.recovery_rate, step, impulse: L::zero() }
    }

    /// Gives the change in the impulse, from the one that it `wants`.
    #[inline(always)]
    fn push(&mut self, wants: L) -> L {
        let change = wants.greater(-self.impulse);
        self.impulse += change;
        change
    }
}

impl<L: Lanes> Constraint<L> for [Normal<L>; 2] {
    #[inline(always)]
    fn targets(&self, constants: &Constants) -> [L; 2] {
        let ([first, second], give) = (self, L::splat(-constants.compliance));
        [first.impulse.mul_add(give, first.target), second.impulse.mul_add(give, second.target)]
    }

    #[inline(always)]
    fn relax(&mut self, rows: &Block<L>, errors: [L; 2], _: &Constants) -> [L; 2] {
        let [first, second] = self;
        let change = first.push(errors[0] * first.step);
        [
            change,
            second.push((rows.coupling[0] * second.step).mul_add(change, errors[1] * second.step)),
        ]
    }
}
