//! The rows of contacts under MuJoCo's law: a normal n and two tangents t, relaxed together.
//!
//! On a **pyramid**, each of the four edges n ± μ t is a row of that law, with
//! w = 2 μ² (1 + μ²) (w₁ + w₂). A body's w is a third of the trace of its centre's inverse mass in the
//! whole robot as assembled, and the terrain's is 0. On a **cone**, the normal has w = w₁ + w₂, and the
//! tangents have its softness and no depth.

use super::cone::{SlidingMobility, tangents};
use super::damping::Damping;
use super::paths::Paths;
use super::rows::{Block, Constraint, Rows, Speeds};
use super::warm_start::WarmStart;
use crate::articulated::FrictionModel;
use crate::articulated::collision::{Contact, Contacts};
use crate::articulated::components::Columns;
use crate::articulated::spatial::Spatial;
use crate::articulated::step::Constants;
use crate::lanes::{Lanes, Vec3, lane_struct};
use bytemuck::Zeroable;

lane_struct! {
    /// Edges 0 and 1 lean along and against the first tangent, and 2 and 3 the second.
    struct Pyramid<L> {
        target: L,
        /// R.
        softness: L,
        /// The impulse that undoes an error of 1 m/s on each edge, and so negative.
        steps: [L; 4],
        /// For edges b < a, at a (a - 1) / 2 + b: the impulse that a wants for a unit impulse on b.
        effects: [L; 6],
        impulses: [L; 4],
    }
}

lane_struct! {
    struct Cone<L> { target: L, softness: L, normal_step: L, sliding_steps: [L; 2], impulses: [L; 3] }
}

/// Block `k` is contact slot `k`. One of `pyramids` and `cones` stays empty.
pub(super) struct DampedRows<L: Lanes> {
    rows: Rows<L, 3>,
    /// Each slot's w, after a 0 for the terrain.
    inverse_masses: Vec<L>,
    tangents: Vec<[Vec3<L>; 2]>,
    pyramids: Vec<Pyramid<L>>,
    cones: Vec<Cone<L>>,
    pub warm_start: WarmStart<L>,
}

impl<L: Lanes> DampedRows<L> {
    pub fn new(slots: usize, expected_contacts: usize) -> Self {
        Self {
            rows: Rows::with_capacity(expected_contacts, slots),
            inverse_masses: vec![L::zero(); 1 + slots],
            tangents: Vec::with_capacity(expected_contacts),
            pyramids: Vec::with_capacity(expected_contacts),
            cones: Vec::with_capacity(expected_contacts),
            warm_start: WarmStart::with_capacity(expected_contacts),
        }
    }

    /// Finds each body's w, from robots that are factorised.
    #[inline(always)]
    pub fn weigh_bodies(&mut self, columns: &Columns<L>, paths: &Paths) {
        let axes = glam::DVec3::AXES.map(|axis| Vec3::<L>::splat(axis.into()));
        for (slot, link) in columns.links.iter().enumerate() {
            let (frame, body) = (&columns.placements[slot].frame, L::splat(slot as f32));
            let point = frame.position + frame.rotation.rotate(link.centre);
            let centre = Contact { point, body, other: L::splat(-1.0), ..Contact::zeroed() };
            self.rows.clear();
            self.rows.lay_out(paths.to(body));
            self.rows.fill_for_contacts(0, columns.pivots, paths, [&centre; 3], axes.each_ref());
            self.rows.finish(&columns.root.factor);
            let [x, y, z] = self.rows.blocks()[0].mobility;
            self.inverse_masses[1 + slot] = (x + y + z) * (1.0 / 3.0);
        }
    }

    #[inline(always)]
    pub fn build(
        &mut self,
        columns: &Columns<L>,
        paths: &Paths,
        contacts: &Contacts<L>,
        damping: &Damping,
        constants: &Constants,
    ) {
        self.rows.clear();
        self.tangents.clear();
        for contact in contacts.slots() {
            self.rows.lay_out(paths.to_contact(contact));
            let [first, second] = tangents(contact.normal);
            self.tangents.push([first.only(contact.exists()), second.only(contact.exists())]);
        }
        for (index, (contact, [first, second])) in
            contacts.slots().iter().zip(&self.tangents).enumerate()
        {
            let directions = [&contact.normal, first, second];
            self.rows.fill_for_contacts(index, columns.pivots, paths, [contact; 3], directions);
        }
        self.rows.finish(&columns.root.factor);

        self.pyramids.clear();
        self.cones.clear();
        for (slot, (contact, rows)) in contacts.slots().iter().zip(self.rows.blocks()).enumerate() {
            let (target, ratio) = damping.at_depth(contact.depth);
            let mut inverse_mass = pick(&self.inverse_masses, contact.body);
            if contact.is_internal().any() {
                inverse_mass += pick(&self.inverse_masses, contact.other);
            }
            let softness = ratio * inverse_mass;
            let impulses @ [normal, x, y, _] = self.warm_start.recall(slot, contact);
            if constants.friction_model == FrictionModel::Pyramid {
                let pyramid = Pyramid::new(contact, rows, target, softness, constants.friction);
                self.pyramids.push(Pyramid { impulses, ..pyramid });
            } else {
                let cone = Cone::new(contact, rows, target, softness);
                self.cones.push(Cone { impulses: [normal, x, y], ..cone });
            }
        }
    }

    /// Applies the impulses with which the contacts start.
    #[inline(always)]
    pub fn start(&self, speeds: &mut Speeds<L>, constants: &Constants) {
        self.rows.apply(
            speeds,
            #[inline(always)]
            |slot| self.impulses(slot, constants),
        );
    }

    /// Along the normal and the tangents.
    #[inline(always)]
    fn impulses(&self, slot: usize, constants: &Constants) -> [L; 3] {
        match self.pyramids.get(slot) {
            Some(pyramid) => from_edges(pyramid.impulses, constants.friction),
            None => self.cones[slot].impulses,
        }
    }

    #[inline(always)]
    pub fn sweep(&mut self, speeds: &mut Speeds<L>, constants: &Constants) {
        match constants.friction_model {
            FrictionModel::Pyramid => self.rows.sweep(&mut self.pyramids, speeds, constants),
            _ => self.rows.sweep(&mut self.cones, speeds, constants),
        }
    }

    /// Remembers the impulses for the next step, and gives that which the terrain applied.
    #[inline(always)]
    pub fn finish(&mut self, contacts: &Contacts<L>, constants: &Constants) -> Spatial<L> {
        let mut sum = Spatial::zeroed();
        self.warm_start.clear();
        for (slot, (contact, [first, second])) in
            contacts.slots().iter().zip(&self.tangents).enumerate()
        {
            let [normal, along, across] = self.impulses(slot, constants);
            match self.pyramids.get(slot) {
                Some(pyramid) => self.warm_start.push(contact, pyramid.impulses),
                None => self.warm_start.push(contact, [normal, along, across, L::zero()]),
            }
            let force = (contact.normal * normal).add_scaled(*first, along);
            sum = sum + contact.terrain_wrench(force.add_scaled(*second, across));
        }
        sum
    }
}

/// In each lane, the entry after that lane's `slot`, which may be -1.
#[inline(always)]
fn pick<L: Lanes>(entries: &[L], slot: L) -> L {
    let mut picked = L::zero();
    for (index, &entry) in entries.iter().enumerate().skip(1) {
        picked = slot.equals(L::splat(index as f32 - 1.0)).select(entry, picked);
    }
    picked
}

/// The speeds along the four edges, from those along the normal and the tangents.
#[inline(always)]
fn to_edges<L: Lanes>([normal, first, second]: [L; 3], friction: f32) -> [L; 4] {
    let (along, against) = (L::splat(friction), L::splat(-friction));
    [
        first.mul_add(along, normal),
        first.mul_add(against, normal),
        second.mul_add(along, normal),
        second.mul_add(against, normal),
    ]
}

/// The impulses along the normal and the tangents, from those along the four edges.
#[inline(always)]
fn from_edges<L: Lanes>([a, b, c, d]: [L; 4], friction: f32) -> [L; 3] {
    [(a + b) + (c + d), (a - b) * friction, (c - d) * friction]
}

#[allow(clippy::needless_range_loop, reason = "these loops must unroll")]
impl<L: Lanes> Pyramid<L> {
    #[inline(always)]
    fn new(contact: &Contact<L>, rows: &Block<L, 3>, target: L, softness: L, mu: f32) -> Self {
        let softness = softness * (2.0 * mu * mu * (1.0 + mu * mu));
        let ([nn, xx, yy], [nx, xy, ny]) = (rows.mobility, rows.coupling);
        let [n, x, y] =
            [to_edges([nn, nx, ny], mu), to_edges([nx, xx, xy], mu), to_edges([ny, xy, yy], mu)];
        let mut pyramid = Self { target, softness, ..Self::zeroed() };
        for edge in 0..4 {
            let mobility = to_edges([n[edge], x[edge], y[edge]], mu);
            let step = contact.exists().keep(L::splat(-1.0) / (mobility[edge] + softness));
            pyramid.steps[edge] = step;
            for other in 0..edge {
                pyramid.effects[edge * (edge - 1) / 2 + other] = mobility[other] * step;
            }
        }
        pyramid
    }
}

#[allow(clippy::needless_range_loop, reason = "these loops must unroll")]
impl<L: Lanes> Constraint<L, 3> for Pyramid<L> {
    #[inline(always)]
    fn targets(&self, _: &Constants) -> [L; 3] {
        [self.target, L::zero(), L::zero()]
    }

    #[inline(always)]
    fn relax(&mut self, _: &Block<L, 3>, errors: [L; 3], constants: &Constants) -> [L; 3] {
        let (errors, mut changes) = (to_edges(errors, constants.friction), [L::zero(); 4]);
        for edge in 0..4 {
            let impulse = self.impulses[edge];
            let mut wanted = impulse.mul_add(self.softness, errors[edge]) * self.steps[edge];
            for other in 0..edge {
                wanted =
                    self.effects[edge * (edge - 1) / 2 + other].mul_add(changes[other], wanted);
            }
            changes[edge] = wanted.greater(-impulse);
            self.impulses[edge] = impulse + changes[edge];
        }
        from_edges(changes, constants.friction)
    }
}

impl<L: Lanes> Cone<L> {
    #[inline(always)]
    fn new(contact: &Contact<L>, rows: &Block<L, 3>, target: L, softness: L) -> Self {
        let (exists, [step, per_determinant]) =
            (contact.exists(), sliding(rows, softness).cone_steps());
        Self {
            target,
            softness,
            normal_step: exists.keep(L::splat(-1.0) / (rows.mobility[0] + softness)),
            sliding_steps: [exists.keep(step), exists.keep(per_determinant)],
            impulses: [L::zero(); 3],
        }
    }
}

#[inline(always)]
fn sliding<L: Lanes>(rows: &Block<L, 3>, softness: L) -> SlidingMobility<L> {
    let ([_, xx, yy], [_, xy, _]) = (rows.mobility, rows.coupling);
    SlidingMobility { xx: xx + softness, yy: yy + softness, xy }
}

impl<L: Lanes> Constraint<L, 3> for Cone<L> {
    #[inline(always)]
    fn targets(&self, _: &Constants) -> [L; 3] {
        let ([normal, x, y], give) = (self.impulses, -self.softness);
        [normal.mul_add(give, self.target), x * give, y * give]
    }

    #[inline(always)]
    fn relax(&mut self, rows: &Block<L, 3>, errors: [L; 3], constants: &Constants) -> [L; 3] {
        let ([normal, x, y], [nx, _, ny]) = (self.impulses, rows.coupling);
        let push = (errors[0] * self.normal_step).greater(-normal);
        let errors = [nx.mul_add(push, errors[1]), ny.mul_add(push, errors[2])];
        let limit = (normal + push) * constants.friction;
        let [new_x, new_y] =
            sliding(rows, self.softness).on_cone([x, y], errors, self.sliding_steps, limit);
        self.impulses = [normal + push, new_x, new_y];
        [push, new_x - x, new_y - y]
    }
}
