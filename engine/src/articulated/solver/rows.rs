//! Rows y = L⁻¹ Jᵀ, stored and swept in blocks of two or three.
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

/// What a block's rows ask of their speeds, and the impulses that they have had so far.
pub(super) trait Constraint<L: Lanes, const N: usize = 2> {
    /// The speeds at which the rows are content.
    fn targets(&self, constants: &Constants) -> [L; N];
    /// Takes how far each speed is above its target, and gives the impulses to apply.
    fn relax(&mut self, rows: &Block<L, N>, errors: [L; N], constants: &Constants) -> [L; N];
}

/// `N` rows.
#[derive(Clone)]
pub(super) struct Block<L: Lanes, const N: usize = 2> {
    /// Their entries on the root. Until [`Rows::finish`], the wrenches that reach it.
    pub root: [Spatial<L>; N],
    /// y · y: the speed that a unit impulse gives each row.
    pub mobility: [L; N],
    /// y₀ · y₁; and of three rows, also y₁ · y₂ and y₂ · y₀.
    pub coupling: [L; N],
    /// The hinges on which they have entries.
    pub hinges: Slots,
    /// Where those entries start and end.
    span: [usize; 2],
}

/// A list of blocks. Its memory is kept from step to step.
pub(super) struct Rows<L: Lanes, const N: usize = 2> {
    blocks: Vec<Block<L, N>>,
    count: usize,
    /// Each block's entries on its hinges, from the root outwards.
    entries: Vec<[L; N]>,
    used: usize,
    /// The number of slots in the pack.
    slots: usize,
}

#[allow(clippy::needless_range_loop, reason = "these loops must unroll")]
impl<L: Lanes, const N: usize> Rows<L, N> {
    pub fn with_capacity(blocks: usize, slots: usize) -> Self {
        let entries = Vec::with_capacity(blocks * slots);
        Self { blocks: Vec::with_capacity(blocks), count: 0, entries, used: 0, slots }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.count, self.used) = (0, 0);
    }

    #[inline(always)]
    pub fn blocks(&self) -> &[Block<L, N>] {
        &self.blocks[..self.count]
    }

    /// Adds a block with room on `hinges`, to be filled later.
    #[inline(always)]
    pub fn lay_out(&mut self, hinges: Slots) {
        let span = [self.used, self.used + hinges.len()];
        self.used = span[1];
        if self.count == self.blocks.len() || self.entries.len() < self.used {
            self.grow();
        }
        let block = &mut self.blocks[self.count];
        (block.hinges, block.span) = (hinges, span);
        self.count += 1;
    }

    #[cold]
    fn grow(&mut self) {
        let (root, mobility, coupling, span) = Zeroable::zeroed();
        let block = Block { root, mobility, coupling, hinges: Slots::default(), span };
        self.blocks.resize(self.blocks.len().max(self.count + 1), block);
        self.entries.resize(self.entries.len().max(self.used), Zeroable::zeroed());
    }

    /// A block and its entries, to fill.
    #[inline(always)]
    pub fn block_mut(&mut self, index: usize) -> (&mut Block<L, N>, &mut [[L; N]]) {
        let block = &mut self.blocks[index];
        let [start, end] = block.span;
        (block, &mut self.entries[start..end])
    }

    /// Once all blocks are filled, passes their wrenches through the root's `factor`, and works out
    /// their products.
    #[inline(always)]
    pub fn finish(&mut self, factor: &Cholesky<L>) {
        let blocks = &mut self.blocks[..self.count];
        for block in &mut *blocks {
            for wrench in &mut block.root {
                *wrench = bytemuck::cast(factor.whiten(*wrench));
            }
        }
        for block in &mut *blocks {
            let (root, [mut squares, mut products]) = (&block.root, [[L::zero(); N]; 2]);
            for row in 0..N {
                squares[row] = root[row].dot(root[row]);
            }
            for row in 0..N * (N - 1) / 2 {
                products[row] = root[row].dot(root[(row + 1) % N]);
            }
            for entry in &self.entries[block.span[0]..block.span[1]] {
                for row in 0..N {
                    squares[row] += entry[row] * entry[row];
                }
                for row in 0..N * (N - 1) / 2 {
                    products[row] += entry[row] * entry[(row + 1) % N];
                }
            }
            (block.mobility, block.coupling) = (squares, products);
        }
    }

    /// Applies the `impulses` that each block has, given its index.
    #[inline(always)]
    pub fn apply(&self, speeds: &mut Speeds<L>, impulses: impl Fn(usize) -> [L; N]) {
        let (mut root, mut entries) = (bytemuck::cast(speeds.root), self.entries.iter());
        for (index, block) in self.blocks().iter().enumerate() {
            self.push(block, &mut entries, impulses(index), &mut root, &mut speeds.hinges);
        }
        speeds.root = bytemuck::cast(root);
    }

    /// Adds a block's rows times `impulses` to u. Its entries are the next of `entries`.
    #[inline(always)]
    fn push(
        &self,
        block: &Block<L, N>,
        entries: &mut std::slice::Iter<[L; N]>,
        impulses: [L; N],
        root: &mut Spatial<L>,
        hinges: &mut [L; Model::BODY_LIMIT],
    ) {
        block.hinges.outwards(
            self.slots,
            #[inline(always)]
            |slot| {
                let (entry, mut speed) =
                    (entries.next().expect("a hinge has its entry"), hinges[slot]);
                for row in 0..N {
                    speed = entry[row].mul_add(impulses[row], speed);
                }
                hinges[slot] = speed;
            },
        );
        for row in 0..N {
            *root = root.add_scaled(block.root[row], impulses[row]);
        }
    }

    /// One Gauss-Seidel sweep, with one of the `constraints` for each block.
    #[inline(always)]
    pub fn sweep(
        &self,
        constraints: &mut [impl Constraint<L, N>],
        speeds: &mut Speeds<L>,
        constants: &Constants,
    ) {
        let (mut root, hinges): (Spatial<L>, _) =
            (bytemuck::cast(speeds.root), &mut *speeds.hinges);
        let (mut to_read, mut to_apply) = (self.entries.iter(), self.entries.iter());
        for (block, constraint) in self.blocks().iter().zip(constraints) {
            let mut errors = constraint.targets(constants);
            for error in &mut errors {
                *error = -*error;
            }
            block.hinges.outwards(
                self.slots,
                #[inline(always)]
                |slot| {
                    let (entry, speed) =
                        (to_read.next().expect("a hinge has its entry"), hinges[slot]);
                    // Not fused, as an addition alone makes a shorter chain.
                    for row in 0..N {
                        errors[row] += entry[row] * speed;
                    }
                },
            );
            for row in 0..N {
                errors[row] += block.root[row].dot(root);
            }
            let changes = constraint.relax(block, errors, constants);
            self.push(block, &mut to_apply, changes, &mut root, hinges);
        }
        speeds.root = bytemuck::cast(root);
    }
}
