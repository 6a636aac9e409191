//! The rows of friction: two tangents for each contact that bore a load in the first phase.
//!
//! Below its limit, a contact creeps at (slip / h) times its friction impulse. The limit is μ times
//! the first phase's normal impulse, on each tangent alone (a box) or on both together (a cone).

use super::normals::NormalRows;
use super::paths::Paths;
use super::rows::{Constraint, RowPair, Rows, Speeds};
use crate::articulated::FrictionModel;
use crate::articulated::collision::{Contact, Contacts};
use crate::articulated::components::Columns;
use crate::articulated::spatial::Spatial;
use crate::articulated::step::Constants;
use crate::lanes::{Lanes, SetBits64, Vec3, lane_struct, read_lane};
use bytemuck::Zeroable;
use std::f32::consts::FRAC_1_SQRT_2;

lane_struct! {
    struct Tangents<L> {
        limit: L,
        /// On a box, each tangent's own step. On a cone, the shared step and 1 / det W, where W is
        /// the tangents' mobility plus slip.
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
            self.loaded.slots().iter().zip(&mut self.tangents).zip(self.rows.pairs())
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
    fn relax(&mut self, rows: &RowPair<L>, errors: [L; 2], constants: &Constants) -> [L; 2] {
        let old = self.impulses;
        self.impulses = match constants.friction_model {
            FrictionModel::Cone => self.on_cone(rows, errors, constants),
            FrictionModel::Box => self.in_box(rows, errors),
        };
        [self.impulses[0] - old[0], self.impulses[1] - old[1]]
    }
}

/// Each method gives the new impulses, from how much faster than its creep each tangent slides.
impl<L: Lanes> Tangents<L> {
    #[inline(always)]
    fn in_box(&self, rows: &RowPair<L>, errors: [L; 2]) -> [L; 2] {
        let first = (self.impulses[0] - errors[0] * self.steps[0]).within(-self.limit, self.limit);
        let error = errors[1] + rows.coupling * (first - self.impulses[0]);
        [first, (self.impulses[1] - error * self.steps[1]).within(-self.limit, self.limit)]
    }

    /// The impulse that stops the slide outright, if the cone allows it. Otherwise both tangents
    /// take one shared step, so that friction opposes the slide, and are scaled back onto the cone.
    #[inline(always)]
    fn on_cone(&self, rows: &RowPair<L>, errors: [L; 2], constants: &Constants) -> [L; 2] {
        let ([x, y], [step, per_determinant]) = (self.impulses, self.steps);
        let (slid_x, slid_y) = (errors[0].mul_add(-step, x), errors[1].mul_add(-step, y));
        // The root and the quotient do not wait for each other. At 0 they give NaN, and `lesser` 1.
        let square = slid_x.mul_add(slid_x, slid_y * slid_y);
        let (length, share) = (square.sqrt(), self.limit / square);

        let [xx, yy] = [rows.mobility[0] + constants.slip, rows.mobility[1] + constants.slip];
        let stuck_x = rows.coupling.mul_sub(errors[1], yy * errors[0]).mul_add(per_determinant, x);
        let stuck_y = rows.coupling.mul_sub(errors[0], xx * errors[1]).mul_add(per_determinant, y);
        let sticks = stuck_x.mul_add(stuck_x, stuck_y * stuck_y).at_most(self.limit * self.limit);
        let scale = (length * share).lesser(L::splat(1.0));
        [sticks.select(stuck_x, slid_x * scale), sticks.select(stuck_y, slid_y * scale)]
    }
}

/// The cone's shared step is one over W's largest eigenvalue, which is stable, and the same for any
/// choice of tangents.
#[inline(always)]
fn step_sizes<L: Lanes>(rows: &RowPair<L>, constants: &Constants) -> [L; 2] {
    let [xx, yy] = [rows.mobility[0] + constants.slip, rows.mobility[1] + constants.slip];
    match constants.friction_model {
        FrictionModel::Box => [xx.inverse(), yy.inverse()],
        FrictionModel::Cone => {
            let (half_gap, cross) = ((xx - yy) * 0.5, rows.coupling * rows.coupling);
            let largest = (xx + yy) * 0.5 + (half_gap * half_gap + cross).sqrt();
            [largest.inverse(), (xx * yy - cross).inverse()]
        }
    }
}

/// Two unit vectors across a normal, chosen as ODE does: on level ground, the world's y and x axes.
#[inline(always)]
fn tangents<L: Lanes>(normal: Vec3<L>) -> [Vec3<L>; 2] {
    let is_level = normal.z.magnitude().above(L::splat(FRAC_1_SQRT_2));
    let across = Vec3::select(
        is_level,
        Vec3::new(L::zero(), -normal.z, normal.y),
        Vec3::new(-normal.y, normal.x, L::zero()),
    );
    let first = across * across.length().inverse();
    [first, normal.cross(first)]
}
