//! The rows of friction: two tangents for each contact that bore a load in the first phase.
//!
//! Below its limit, a contact creeps at (slip / h) times its friction impulse. The limit is μ times
//! the first phase's normal impulse, on each tangent alone (a box) or on both together (a cone).

use super::cone::{SlidingMobility, tangents};
use super::normals::NormalRows;
use super::paths::Paths;
use super::rows::{Block, Constraint, Rows, Speeds};
use crate::articulated::FrictionModel;
use crate::articulated::collision::{Contact, Contacts};
use crate::articulated::components::Columns;
use crate::articulated::spatial::Spatial;
use crate::articulated::step::Constants;
use crate::lanes::{Lanes, SetBits64, Vec3, lane_struct, read_lane};
use bytemuck::Zeroable;

lane_struct! {
    struct Tangents<L> {
        limit: L,
        /// On a box, each tangent's own step. On a cone, [`SlidingMobility::cone_steps`].
        steps: [L; 2],
        impulses: [L; 2],
        directions: [Vec3<L>; 2],
    }
}

pub(super) struct FrictionRows<L: Lanes> {
    /// The loaded contacts, packed again. Their `depth` holds the friction limit.
    loaded: Contacts<L>,
    rows: Rows<L>,
    tangents: Vec<Tangents<L>>,
}

impl<L: Lanes> FrictionRows<L> {
    pub fn new(slots: usize, expected_contacts: usize) -> Self {
        Self {
            loaded: Contacts::with_capacity(expected_contacts),
            rows: Rows::with_capacity(expected_contacts, slots),
            tangents: Vec::with_capacity(expected_contacts),
        }
    }

    #[inline(always)]
    pub fn build(
        &mut self,
        columns: &Columns<L>,
        paths: &Paths,
        contacts: &Contacts<L>,
        normals: &NormalRows<L>,
        constants: &Constants,
    ) {
        self.loaded.clear();
        // One loop over the bits of many slots is easier to predict than a loop for each.
        let per_word = u64::BITS as usize / L::WIDTH;
        for (contacts, normals) in
            contacts.slots().chunks(per_word).zip(normals.all().chunks(per_word))
        {
            let mut loaded = 0;
            for (slot, normal) in normals.iter().enumerate() {
                let is_loaded = (normal.impulse * constants.friction).above(L::zero());
                loaded |= u64::from(is_loaded.to_bits()) << (slot * L::WIDTH);
            }
            for bit in SetBits64(loaded) {
                let (slot, lane) = (bit / L::WIDTH, bit % L::WIDTH);
                let limit = normals[slot].impulse.lane(lane) * constants.friction;
                let contact = read_lane::<L, _, _>(&contacts[slot], lane);
                self.loaded.push(lane, &Contact { depth: limit, ..contact });
            }
        }

        self.rows.clear();
        self.tangents.clear();
        for contact in self.loaded.slots() {
            self.rows.lay_out(paths.to_contact(contact));
            let [first, second] = tangents(contact.normal);
            let directions = [first.only(contact.exists()), second.only(contact.exists())];
            self.tangents.push(Tangents { limit: contact.depth, directions, ..Zeroable::zeroed() });
        }
        for (index, (contact, tangents)) in
            self.loaded.slots().iter().zip(&self.tangents).enumerate()
        {
            self.rows.fill_for_contacts(
                index,
                columns.pivots,
                paths,
                [contact; 2],
                tangents.directions.each_ref(),
            );
        }
        self.rows.finish(&columns.root.factor);
        for ((contact, tangents), rows) in
            self.loaded.slots().iter().zip(&mut self.tangents).zip(self.rows.blocks())
        {
            let [first, second] = step_sizes(rows, constants);
            tangents.steps = [contact.exists().keep(first), contact.exists().keep(second)];
        }
    }

    #[inline(always)]
    pub fn sweep(&mut self, speeds: &mut Speeds<L>, constants: &Constants) {
        self.rows.sweep(&mut self.tangents, speeds, constants);
    }

    #[inline(always)]
    pub fn terrain_impulse(&self) -> Spatial<L> {
        let mut sum = Spatial::zeroed();
        for (contact, Tangents { directions, impulses, .. }) in
            self.loaded.slots().iter().zip(&self.tangents)
        {
            sum = sum
                + contact.terrain_wrench(
                    (directions[0] * impulses[0]).add_scaled(directions[1], impulses[1]),
                );
        }
        sum
    }
}

impl<L: Lanes> Constraint<L> for Tangents<L> {
    #[inline(always)]
    fn targets(&self, constants: &Constants) -> [L; 2] {
        [self.impulses[0] * -constants.slip, self.impulses[1] * -constants.slip]
    }

    #[inline(always)]
    fn relax(&mut self, rows: &Block<L>, errors: [L; 2], constants: &Constants) -> [L; 2] {
        let old = self.impulses;
        self.impulses = match constants.friction_model {
            FrictionModel::Box => self.in_box(rows, errors),
            _ => SlidingMobility::of(rows, constants).on_cone(old, errors, self.steps, self.limit),
        };
        [self.impulses[0] - old[0], self.impulses[1] - old[1]]
    }
}

impl<L: Lanes> Tangents<L> {
    /// Gives the new impulses, from how much faster than its creep each tangent slides.
    #[inline(always)]
    fn in_box(&self, rows: &Block<L>, errors: [L; 2]) -> [L; 2] {
        let first = (self.impulses[0] - errors[0] * self.steps[0]).within(-self.limit, self.limit);
        let error = errors[1] + rows.coupling[0] * (first - self.impulses[0]);
        [first, (self.impulses[1] - error * self.steps[1]).within(-self.limit, self.limit)]
    }
}

#[inline(always)]
fn step_sizes<L: Lanes>(rows: &Block<L>, constants: &Constants) -> [L; 2] {
    let mobility = SlidingMobility::of(rows, constants);
    match constants.friction_model {
        FrictionModel::Box => [mobility.xx.inverse(), mobility.yy.inverse()],
        _ => mobility.cone_steps(),
    }
}

impl<L: Lanes> SlidingMobility<L> {
    #[inline(always)]
    fn of(rows: &Block<L>, constants: &Constants) -> Self {
        let [xx, yy] = [rows.mobility[0] + constants.slip, rows.mobility[1] + constants.slip];
        Self { xx, yy, xy: rows.coupling[0] }
    }
}
