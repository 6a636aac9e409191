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

impl<L: Lanes> Rows<L> {
    /// Fills a pair with the rows of a unit impulse along each of two `directions`, at each of two
    /// contacts. A contact between two bodies of one robot also pushes the other back.
    #[inline(always)]
    pub fn fill_for_contacts(
        &mut self,
        index: usize,
        pivots: &[Pivot<L>],
        paths: &Paths,
        [first, second]: [&Contact<L>; 2],
        directions: [&Vec3<L>; 2],
    ) {
        let (pair, entries) = self.pair_mut(index);
        let wrenches = [
            Spatial::force_at(first.point, *directions[0]),
            Spatial::force_at(second.point, *directions[1]),
        ];
        pair.root =
            carry_inwards(entries, &pair.hinges, pivots, wrenches, [&first.body, &second.body]);

        let is_internal = [first.is_internal(), second.is_internal()];
        if !(is_internal[0] | is_internal[1]).any() {
            return;
        }
        system!({
            let minus_one = L::splat(-1.0);
            let mut wrenches = [
                Spatial::force_at(first.point, *directions[0] * is_internal[0].keep(minus_one)),
                Spatial::force_at(second.point, *directions[1] * is_internal[1].keep(minus_one)),
            ];
            (paths.to(first.other) | paths.to(second.other)).inwards(
                pivots.len(),
                #[inline(always)]
                |slot| {
                    let entry = &mut entries[pair.hinges.rank(slot)];
                    entry[0] += pivots[slot].take(&mut wrenches[0], &first.other);
                    entry[1] += pivots[slot].take(&mut wrenches[1], &second.other);
                },
            );
            pair.root = [pair.root[0] + wrenches[0], pair.root[1] + wrenches[1]];
        });
    }

    /// Fills a pair with the rows of a unit impulse at each of the hinges in slots `first` and
    /// `first + 1`. The second row is zero if the pack has no such slot. `inner` are the pair's
    /// other hinges.
    #[inline(always)]
    pub fn fill_for_hinges(
        &mut self,
        index: usize,
        pivots: &[Pivot<L>],
        first: usize,
        inner: &Slots,
    ) {
        let (pair, entries) = self.pair_mut(index);
        let count = 2.min(pivots.len() - first);
        let (own, next) = (&pivots[first], &pivots[first + count - 1]);
        let scale = if count == 2 { next.scale } else { L::zero() };
        let (entries, own_entries) = entries.split_at_mut(entries.len() - count);

        // The second hinge may hang on the first, whose own entry comes straight from its impulse.
        let mut wrenches = [own.reaction * own.scale, next.reaction * scale];
        own_entries[count - 1] = [L::zero(), scale];
        own_entries[0] = [own.scale, own.take(&mut wrenches[1], &next.carries[0])];
        pair.root =
            carry_inwards(entries, inner, pivots, wrenches, [&own.carries[0], &next.carries[0]]);
    }
}

/// Passes two wrenches from their `bodies` through `hinges`, and gives what reaches the root.
#[inline(always)]
fn carry_inwards<L: Lanes>(
    entries: &mut [[L; 2]],
    hinges: &Slots,
    pivots: &[Pivot<L>],
    mut wrenches: [Spatial<L>; 2],
    bodies: [&L; 2],
) -> [Spatial<L>; 2] {
    let mut entries = entries.iter_mut();
    hinges.inwards(
        pivots.len(),
        #[inline(always)]
        |slot| {
            let entry = entries.next_back().expect("a hinge has its entry");
            entry[0] = pivots[slot].take(&mut wrenches[0], bodies[0]);
            entry[1] = pivots[slot].take(&mut wrenches[1], bodies[1]);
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
