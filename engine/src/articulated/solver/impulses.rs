//! Filling rows, by passing a unit impulse from its body to the root.
//!
//! Each hinge on the way takes the entry y = (S / √D) · f from the wrench f, and passes on
//! f - (U / √D) y.

use super::paths::{Paths, Slots};
use super::rows::Rows;
use crate::articulated::collision::Contact;
use crate::articulated::components::Pivot;
use crate::articulated::spatial::Spatial;
use crate::lanes::{Lanes, Vec3};
use bytemuck::Zeroable;

#[allow(clippy::needless_range_loop, reason = "these loops must unroll")]
impl<L: Lanes, const N: usize> Rows<L, N> {
    /// Fills a block with the rows of a unit impulse along each of the `directions`, each at its
    /// own contact. A contact between two bodies of one robot also pushes the other back.
    #[inline(always)]
    pub fn fill_for_contacts(
        &mut self,
        index: usize,
        pivots: &[Pivot<L>],
        paths: &Paths,
        contacts: [&Contact<L>; N],
        directions: [&Vec3<L>; N],
    ) {
        let (block, entries) = self.block_mut(index);
        let (mut wrenches, mut bodies) = ([Spatial::zeroed(); N], [&contacts[0].body; N]);
        for row in 0..N {
            wrenches[row] = Spatial::force_at(contacts[row].point, *directions[row]);
            bodies[row] = &contacts[row].body;
        }
        block.root = carry_inwards(entries, &block.hinges, pivots, wrenches, bodies);

        // A block is of one contact or two.
        let (first, last) = (contacts[0], contacts[N - 1]);
        if !(first.is_internal() | last.is_internal()).any() {
            return;
        }
        system!({
            let mut wrenches = [Spatial::zeroed(); N];
            for row in 0..N {
                let back = *directions[row] * contacts[row].is_internal().keep(L::splat(-1.0));
                wrenches[row] = Spatial::force_at(contacts[row].point, back);
            }
            (paths.to(first.other) | paths.to(last.other)).inwards(
                pivots.len(),
                #[inline(always)]
                |slot| {
                    let entry = &mut entries[block.hinges.rank(slot)];
                    for row in 0..N {
                        entry[row] += pivots[slot].take(&mut wrenches[row], &contacts[row].other);
                    }
                },
            );
            for row in 0..N {
                block.root[row] = block.root[row] + wrenches[row];
            }
        });
    }
}

impl<L: Lanes> Rows<L> {
    /// Fills a block with the rows of a unit impulse at each of the hinges in slots `first` and
    /// `first + 1`. The second row is zero if the pack has no such slot. `inner` are the block's
    /// other hinges.
    #[inline(always)]
    pub fn fill_for_hinges(
        &mut self,
        index: usize,
        pivots: &[Pivot<L>],
        first: usize,
        inner: &Slots,
    ) {
        let (block, entries) = self.block_mut(index);
        let count = 2.min(pivots.len() - first);
        let (own, next) = (&pivots[first], &pivots[first + count - 1]);
        let scale = if count == 2 { next.scale } else { L::zero() };
        let (entries, own_entries) = entries.split_at_mut(entries.len() - count);

        // The second hinge may hang on the first, whose own entry comes straight from its impulse.
        let mut wrenches = [own.reaction * own.scale, next.reaction * scale];
        own_entries[count - 1] = [L::zero(), scale];
        own_entries[0] = [own.scale, own.take(&mut wrenches[1], &next.carries[0])];
        block.root =
            carry_inwards(entries, inner, pivots, wrenches, [&own.carries[0], &next.carries[0]]);
    }
}

/// Passes wrenches from their `bodies` through `hinges`, and gives what reaches the root.
#[inline(always)]
fn carry_inwards<L: Lanes, const N: usize>(
    entries: &mut [[L; N]],
    hinges: &Slots,
    pivots: &[Pivot<L>],
    mut wrenches: [Spatial<L>; N],
    bodies: [&L; N],
) -> [Spatial<L>; N] {
    let mut entries = entries.iter_mut();
    hinges.inwards(
        pivots.len(),
        #[inline(always)]
        |slot| {
            let entry = entries.next_back().expect("a hinge has its entry");
            for row in 0..N {
                entry[row] = pivots[slot].take(&mut wrenches[row], bodies[row]);
            }
        },
    );
    wrenches
}

impl<L: Lanes> Pivot<L> {
    /// Takes this hinge's entry from a wrench on `body`, in the lanes where it carries that body.
    #[inline(always)]
    fn take(&self, wrench: &mut Spatial<L>, body: &L) -> L {
        let along = self.axis.dot(*wrench);
        let taken = (self.carries[0].at_most(*body) & body.below(self.carries[1])).keep(along);
        *wrench = wrench.add_scaled(self.reaction, taken);
        taken
    }
}
