//! Rows y = L⁻¹ Jᵀ, stored and swept two at a time.
//!
//! A sweep is one long chain of dependent operations, so the CPU mostly waits. Taking two rows in
//! one pass over u halves the chain: the second row's speed is put right afterwards, by the first's
//! impulse times their coupling y₀ · y₁.
//!
//! A row is zero on every hinge that does not carry its body. Only hinges that do so in some lane
//! are stored and visited.

use super::paths::Slots;
use crate::articulated::Model;
use crate::articulated::spatial::{Cholesky, Spatial};
use crate::articulated::step::Constants;
use crate::lanes::Lanes;
use bytemuck::Zeroable;

/// u = Lᵀ v.
pub(in crate::articulated) struct Speeds<L: Lanes> {
    pub root: [L; 6],
    /// By slot. It is full-sized, so that a slot indexes it without a bounds check.
    pub hinges: Box<[L; Model::BODY_LIMIT]>,
}

impl<L: Lanes> Speeds<L> {
    pub(super) fn new() -> Self {
        Self { root: [L::zero(); 6], hinges: Box::new([L::zero(); Model::BODY_LIMIT]) }
    }
}

/// What two rows ask of their speeds, and the impulses that they have had so far.
pub(super) trait Constraint<L: Lanes> {
    /// The speeds at which both rows are content.
    fn targets(&self, constants: &Constants) -> [L; 2];
    /// Takes how far each speed is above its target, and gives the impulses to apply.
    fn relax(&mut self, rows: &RowPair<L>, errors: [L; 2], constants: &Constants) -> [L; 2];
}

/// Two rows.
#[derive(Clone)]
pub(super) struct RowPair<L: Lanes> {
    /// Their entries on the root. Until [`Rows::finish`], the wrenches that reach it.
    pub root: [Spatial<L>; 2],
    /// y₀ · y₀ and y₁ · y₁: the speed that a unit impulse gives each row.
    pub mobility: [L; 2],
    /// y₀ · y₁.
    pub coupling: L,
    /// The hinges on which they have entries.
    pub hinges: Slots,
    /// Where those entries start and end.
    span: [usize; 2],
}

/// A list of row pairs. Its memory is kept from step to step.
pub(super) struct Rows<L: Lanes> {
    pairs: Vec<RowPair<L>>,
    count: usize,
    /// Each pair's entries on its hinges, from the root outwards.
    entries: Vec<[L; 2]>,
    used: usize,
    /// The number of slots in the pack.
    slots: usize,
}

impl<L: Lanes> Rows<L> {
    pub fn with_capacity(pairs: usize, slots: usize) -> Self {
        let entries = Vec::with_capacity(pairs * slots);
        Self { pairs: Vec::with_capacity(pairs), count: 0, entries, used: 0, slots }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.count, self.used) = (0, 0);
    }

    #[inline(always)]
    pub fn pairs(&self) -> &[RowPair<L>] {
        &self.pairs[..self.count]
    }

    /// Adds a pair with room on `hinges`, to be filled later.
    #[inline(always)]
    pub fn lay_out(&mut self, hinges: Slots) {
        let span = [self.used, self.used + hinges.len()];
        self.used = span[1];
        if self.count == self.pairs.len() || self.entries.len() < self.used {
            self.grow();
        }
        let pair = &mut self.pairs[self.count];
        (pair.hinges, pair.span) = (hinges, span);
        self.count += 1;
    }

    #[cold]
    fn grow(&mut self) {
        let (root, mobility, coupling, span) = Zeroable::zeroed();
        let pair = RowPair { root, mobility, coupling, hinges: Slots::default(), span };
        self.pairs.resize(self.pairs.len().max(self.count + 1), pair);
        self.entries.resize(self.entries.len().max(self.used), Zeroable::zeroed());
    }

    /// A pair and its entries, to fill.
    #[inline(always)]
    pub fn pair_mut(&mut self, index: usize) -> (&mut RowPair<L>, &mut [[L; 2]]) {
        let pair = &mut self.pairs[index];
        let [start, end] = pair.span;
        (pair, &mut self.entries[start..end])
    }

    /// Once all pairs are filled, passes their wrenches through the root's `factor`, and works out
    /// their products.
    #[inline(always)]
    pub fn finish(&mut self, factor: &Cholesky<L>) {
        let pairs = &mut self.pairs[..self.count];
        for pair in &mut *pairs {
            for wrench in &mut pair.root {
                *wrench = bytemuck::cast(factor.whiten(*wrench));
            }
        }
        for pair in &mut *pairs {
            let [first, second] = pair.root;
            let mut sums = [first.dot(first), second.dot(second), first.dot(second)];
            for &[first, second] in &self.entries[pair.span[0]..pair.span[1]] {
                sums =
                    [sums[0] + first * first, sums[1] + second * second, sums[2] + first * second];
            }
            (pair.mobility, pair.coupling) = ([sums[0], sums[1]], sums[2]);
        }
    }

    /// One Gauss-Seidel sweep, with one of the `constraints` for each pair.
    #[inline(always)]
    pub fn sweep(
        &self,
        constraints: &mut [impl Constraint<L>],
        speeds: &mut Speeds<L>,
        constants: &Constants,
    ) {
        let (mut root, hinges): (Spatial<L>, _) =
            (bytemuck::cast(speeds.root), &mut *speeds.hinges);
        let (mut to_read, mut to_apply) = (self.entries.iter(), self.entries.iter());
        for (pair, constraint) in self.pairs().iter().zip(constraints) {
            let targets = constraint.targets(constants);
            let mut errors = [-targets[0], -targets[1]];
            pair.hinges.outwards(
                self.slots,
                #[inline(always)]
                |slot| {
                    let (entry, speed) =
                        (to_read.next().expect("a hinge has its entry"), hinges[slot]);
                    // Not fused, as an addition alone makes a shorter chain.
                    errors = [errors[0] + entry[0] * speed, errors[1] + entry[1] * speed];
                },
            );
            let errors = [errors[0] + pair.root[0].dot(root), errors[1] + pair.root[1].dot(root)];
            let [first, second] = constraint.relax(pair, errors, constants);
            pair.hinges.outwards(
                self.slots,
                #[inline(always)]
                |slot| {
                    let entry = to_apply.next().expect("a hinge has its entry");
                    hinges[slot] = entry[1].mul_add(second, entry[0].mul_add(first, hinges[slot]));
                },
            );
            root = root.add_scaled(pair.root[0], first).add_scaled(pair.root[1], second);
        }
        speeds.root = bytemuck::cast(root);
    }
}
