//! The contact solver: projected Gauss-Seidel on one step's displacements, one contact in each lane.
//!
//! With Δx and Δθ a body's shift and turn in this step, r the arm to the contact and n its normal,
//! a contact between bodies a and b asks that
//!
//! ```text
//! gap + n·(Δx_b - Δx_a) + (r_b × n) Δθ_b - (r_a × n) Δθ_a ≥ 0
//! ```
//!
//! and that the slip along the tangent be zero, within Coulomb's limit. Contacts are made before
//! the gap closes, so nothing tunnels; nothing bounces.

use super::ConstraintGraph;
use crate::lanes::{Lanes, lane_struct};
use crate::planar::collision::ContactPoints;
use crate::planar::collision::shapes::ContactPoint;
use crate::planar::layout::{BodyColumns, Displacement, Mobility, Record, Records};
use crate::planar::plane::Vec2;

/// The sweeps in the first phase.
const SWEEPS: usize = 4;
/// The most in the second, which only a squeeze needs.
const SEPARATING_SWEEPS: usize = 24;
/// The overlap, in metres, past which right of way no longer holds.
const SLOP: f32 = 0.005;
/// An overlap this little past [`SLOP`], in metres, is left alone.
const TOLERANCE: f32 = 1e-4;
/// Less than any body gives to a unit impulse. It keeps the masses of empty lanes finite.
const LEAST_GIVE: f32 = 1e-12;

lane_struct! {
    /// One body's part in a contact.
    struct ContactSide<L> {
        /// Its arm crossed with the normal, and with the tangent.
        moments: [L; 2],
        /// One over its mass and moment of inertia, or zero if it has right of way.
        linear: L,
        angular: L,
    }
}

impl<L: Lanes> ContactSide<L> {
    #[inline(always)]
    fn new(arm: Vec2<L>, normal: Vec2<L>, own: Mobility<L>, other: Mobility<L>) -> Self {
        let yields = own.rank.at_most(other.rank);
        let (linear, angular) = (yields.keep(own.linear), yields.keep(own.angular));
        Self { moments: [arm.cross(normal), arm.dot(normal)], linear, angular }
    }

    /// The angular impulse of these `impulses` along the normal and the tangent.
    #[inline(always)]
    fn torque(self, impulses: Vec2<L>) -> L {
        Vec2::new(self.moments[0], self.moments[1]).dot(impulses)
    }

    /// How far a unit impulse along one row turns its point along another.
    #[inline(always)]
    fn turning(self, pushed: usize, moved: usize) -> L {
        self.angular * self.moments[pushed] * self.moments[moved]
    }
}

lane_struct! {
    /// The normal and tangent rows of contacts that share no body.
    struct ContactBatch<L> {
        /// The bits of the indices of each lane's first and second rigid body.
        bodies: [L; 2],
        normal: Vec2<L>,
        gap: L,
        friction: L,
        sides: [ContactSide<L>; 2],
        /// The impulse that causes a unit of travel along each row.
        effective_masses: [L; 2],
        /// The slip that a unit impulse along the normal causes.
        coupling: L,
        impulses: [L; 2],
    }
}

impl<L: Lanes> ContactBatch<L> {
    #[inline(always)]
    fn new(bodies: [L; 2], point: ContactPoint<L>, mobilities: &[Mobility<f32>]) -> Self {
        let ContactPoint { normal, gap, friction, arms } = point;
        let [first, second] = gather_pair(mobilities, &bodies);
        let a = ContactSide::new(arms[0], normal, first, second);
        let b = ContactSide::new(arms[1], normal, second, first);
        let linear = (a.linear + b.linear).greater(L::splat(LEAST_GIVE));
        let effective_masses = [
            (linear + (a.turning(0, 0) + b.turning(0, 0))).inverse(),
            (linear + (a.turning(1, 1) + b.turning(1, 1))).inverse(),
        ];
        let coupling = a.turning(0, 1) + b.turning(0, 1);
        let (sides, impulses) = ([a, b], [L::zero(); 2]);
        Self { bodies, normal, gap, friction, sides, effective_masses, coupling, impulses }
    }

    /// How far the second body's point moves relative to the first's: along the normal, and across.
    #[inline(always)]
    fn travel(&self, [a, b]: &[Displacement<L>; 2]) -> [L; 2] {
        let (shift, [first, second]) = ((b.shift - a.shift).seen_from(self.normal), &self.sides);
        [
            second.moments[0].mul_add(b.turn, first.moments[0].mul_add(-a.turn, shift.x)),
            second.moments[1].mul_add(b.turn, first.moments[1].mul_add(-a.turn, shift.y)),
        ]
    }

    /// Meets the contacts, with friction and right of way.
    #[inline(always)]
    fn relax(&mut self, pair: &mut [Displacement<L>; 2]) {
        let ([opening, slip], [old_pressure, old_drag]) = (self.travel(pair), self.impulses);
        let [normal_mass, tangent_mass] = self.effective_masses;
        let pressure = (self.gap + opening).mul_add(-normal_mass, old_pressure).greater(L::zero());
        let (push, limit) = (pressure - old_pressure, self.friction * pressure);
        let drag = push
            .mul_add(self.coupling, slip)
            .mul_add(-tangent_mass, old_drag)
            .within(-limit, limit);
        self.impulses = [pressure, drag];

        let rub = drag - old_drag;
        let impulse = Vec2::new(push, rub).out_of(self.normal);
        let ([a, b], [first, second]) = (pair, &self.sides);
        let impulses = Vec2::new(push, rub);
        a.shift = impulse.mul_add(-first.linear, a.shift);
        a.turn = first.torque(impulses).mul_add(-first.angular, a.turn);
        b.shift = impulse.mul_add(second.linear, b.shift);
        b.turn = second.torque(impulses).mul_add(second.angular, b.turn);
    }

    /// Undoes overlap past [`SLOP`], moving both bodies by their masses. Gives whether there was any.
    #[inline(always)]
    fn separate(
        &self,
        displacements: &mut [Displacement<f32>],
        mobilities: &[Mobility<f32>],
    ) -> bool {
        let mut pair = gather_pair(displacements, &self.bodies);
        let excess = -(self.gap + SLOP) - self.travel(&pair)[0];
        let is_sunk = excess.above(L::splat(TOLERANCE));
        if !is_sunk.any() {
            return false;
        }
        let ([a, b], [first, second]) = (&mut pair, gather_pair(mobilities, &self.bodies));
        let moments = [self.sides[0].moments[0], self.sides[1].moments[0]];
        let spins = [first.angular * moments[0], second.angular * moments[1]];
        let give = (first.linear + second.linear) + (spins[0] * moments[0] + spins[1] * moments[1]);
        let push = is_sunk.keep(excess) / give.greater(L::splat(LEAST_GIVE));
        a.shift -= self.normal * (push * first.linear);
        a.turn -= push * spins[0];
        b.shift += self.normal * (push * second.linear);
        b.turn += push * spins[1];
        scatter_pair(displacements, &self.bodies, pair);
        true
    }
}

/// Scratch space for one step's batches.
pub struct ContactSolver<L: Lanes> {
    batches: Vec<ContactBatch<L>>,
}

impl<L: Lanes> ContactSolver<L> {
    pub fn with_capacity(contacts: usize) -> Self {
        Self { batches: Vec::with_capacity(contacts.div_ceil(L::WIDTH)) }
    }

    /// Changes the bodies' shifts and turns so that they meet the contacts.
    ///
    /// Right of way alone would crush a body between two that outrank it. So a second phase makes
    /// everything yield to what overlap is left. It does nothing to a trial that has none.
    #[inline(always)]
    pub fn solve(
        &mut self,
        columns: &mut BodyColumns,
        graph: &mut ConstraintGraph,
        points: &ContactPoints,
    ) {
        let (displacements, mobilities) = (&mut *columns.displacements, &*columns.mobilities);
        self.batches.clear();
        graph.for_each_batch(
            #[inline(always)]
            |[firsts, seconds, indices]: [L; 3]| {
                let point = points.gather(&indices);
                self.batches.push(ContactBatch::new([firsts, seconds], point, mobilities));
            },
        );
        for _ in 0..SWEEPS {
            for batch in &mut self.batches {
                let mut pair = gather_pair(displacements, &batch.bodies);
                batch.relax(&mut pair);
                scatter_pair(displacements, &batch.bodies, pair);
            }
        }
        for _ in 0..SEPARATING_SWEEPS {
            let mut has_moved = false;
            for batch in &self.batches {
                has_moved |= batch.separate(displacements, mobilities);
            }
            if !has_moved {
                return;
            }
        }
    }
}

#[inline(always)]
fn gather_pair<L: Lanes, T: Record>(column: &[T], [firsts, seconds]: &[L; 2]) -> [T::Wide<L>; 2] {
    [column.gather(firsts), column.gather(seconds)]
}

#[inline(always)]
fn scatter_pair<L: Lanes>(
    column: &mut [Displacement<f32>],
    [firsts, seconds]: &[L; 2],
    [a, b]: [Displacement<L>; 2],
) {
    column.scatter(firsts, a);
    column.scatter(seconds, b);
}
