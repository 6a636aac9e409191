//! RoboGen's six operators on a tree of parts, for any kit.

use morphevo_engine::{Fingerprint, Random};
use std::ops::Range;

/// A part's parent, and the slot of that parent which it is on.
pub(crate) type Mount = (usize, usize);

/// A part of a tree. In a list, the core comes first, and the others depth first.
pub(crate) trait Branch: Clone + PartialEq {
    /// `None` for the core, and for a part that has been cut off.
    fn parent(&self) -> Option<usize>;
    fn slot(&self) -> usize;
    fn set_mount(&mut self, mount: Option<Mount>);
    /// The slots that its children can have.
    fn slots(&self) -> Range<usize>;
}

/// What a kit does for the operators. A copy of it is put back when an attempt fails.
pub(crate) trait Kit: Clone {
    type Part: Branch;

    fn new_part(&mut self, random: &mut Random) -> Option<Self::Part>;
    /// Changes one thing about a part.
    fn modify(&self, part: &mut Self::Part, random: &mut Random);
    /// Makes a copy a part of its own.
    fn adopt(&mut self, _copy: &mut Self::Part) {}
    /// Gives back parts that are in order, if they make a valid body.
    fn valid(&self, parts: Vec<Self::Part>) -> Option<Vec<Self::Part>>;
}

/// The limits of a mutant's growth.
#[derive(Clone, Copy)]
pub(crate) struct Bounds {
    pub max_parts: usize,
    /// How often an operator may try for a valid body.
    pub attempts: u32,
}

/// A body on its way from parent to child.
pub(crate) struct Mutant<'a, K: Kit> {
    pub parts: Vec<K::Part>,
    pub kit: K,
    pub bounds: Bounds,
    pub random: &'a mut Random,
}

/// One attempt at a change: the parts after it, or `None` if its random choices do not fit.
/// A part that loses its parent is dropped, with all that hangs on it.
type Operator<'a, K> = fn(&mut Mutant<'a, K>) -> Option<Vec<<K as Kit>::Part>>;

impl<'a, K: Kit> Mutant<'a, K> {
    /// Inserts from `least` to `most` parts.
    pub fn grow(&mut self, [least, most]: [usize; 2]) {
        for _ in 0..least + self.random.index(most - least + 1) {
            self.apply(Self::insert_part);
        }
    }

    /// Gives each operator its chance: to remove, duplicate and swap subtrees, and then to insert,
    /// remove and modify a part.
    pub fn mutate(&mut self, chances: [f64; 6]) {
        let operators: [Operator<K>; 6] = [
            Self::remove_subtree,
            Self::duplicate_subtree,
            Self::swap_subtrees,
            Self::insert_part,
            Self::remove_part,
            Self::modify_part,
        ];
        for (chance, operator) in chances.into_iter().zip(operators) {
            if self.random.chance(chance) {
                self.apply(operator);
            }
        }
    }

    /// Keeps the first attempt that gives a valid body.
    fn apply(&mut self, operator: Operator<'a, K>) {
        let kit = self.kit.clone();
        for _ in 0..self.bounds.attempts {
            let attempt = operator(self).map(in_order);
            if let Some(parts) = attempt.and_then(|parts| self.kit.valid(parts)) {
                self.parts = parts;
                return;
            }
            self.kit = kit.clone();
        }
    }

    fn remove_subtree(&mut self) -> Option<Vec<K::Part>> {
        let (removed, _) = self.any_limb()?;
        let mut parts = self.parts.clone();
        parts[removed].set_mount(None);
        Some(parts)
    }

    fn duplicate_subtree(&mut self) -> Option<Vec<K::Part>> {
        let (source, _) = self.any_limb()?;
        let (limb, target) = (subtree(&self.parts, source), self.any_part());
        let slot = *self.random.choose(&free_slots(&self.parts, target))?;
        let end = self.parts.len();
        if end + limb.len() > self.bounds.max_parts {
            return None;
        }
        let mut parts = self.parts.clone();
        parts.extend_from_within(limb);
        for copy in &mut parts[end..] {
            self.kit.adopt(copy);
            copy.set_mount(mount(copy).map(|(parent, slot)| (parent + end - source, slot)));
        }
        parts[end].set_mount(Some((target, slot)));
        Some(parts)
    }

    fn swap_subtrees(&mut self) -> Option<Vec<K::Part>> {
        let (first, _) = self.any_limb()?;
        let (old, limb) = (&self.parts, subtree(&self.parts, first));
        let ancestors: Vec<usize> =
            std::iter::successors(Some(first), |&it| old[it].parent()).collect();
        let is_unrelated = |index: &usize| !limb.contains(index) && !ancestors.contains(index);
        let unrelated: Vec<usize> = (0..old.len()).filter(is_unrelated).collect();
        let second = *self.random.choose(&unrelated)?;
        let mut parts = old.clone();
        parts[first].set_mount(mount(&old[second]));
        parts[second].set_mount(mount(&old[first]));
        Some(parts)
    }

    fn insert_part(&mut self) -> Option<Vec<K::Part>> {
        let mut parts = self.parts.clone();
        if parts.len() >= self.bounds.max_parts {
            return None;
        }
        let can_carry = |&index: &usize| !parts[index].slots().is_empty();
        let parent = *self.random.choose(&Vec::from_iter((0..parts.len()).filter(can_carry)))?;
        let slot = self.any_slot(&parts[parent])?;
        let mut part = self.kit.new_part(self.random)?;
        part.set_mount(Some((parent, slot)));
        if let Some(displaced) = child_at(&parts, (parent, slot)) {
            let mount = (parts.len(), self.any_slot(&part)?);
            parts[displaced].set_mount(Some(mount));
        }
        parts.push(part);
        Some(parts)
    }

    fn remove_part(&mut self) -> Option<Vec<K::Part>> {
        let (removed, parent) = self.any_limb()?;
        let mut parts = self.parts.clone();
        parts[removed].set_mount(None);
        let mut slots = free_slots(&parts, parent).into_iter();
        for orphan in parts.iter_mut().filter(|part| part.parent() == Some(removed)) {
            orphan.set_mount(Some((parent, slots.next()?)));
        }
        Some(parts)
    }

    fn modify_part(&mut self) -> Option<Vec<K::Part>> {
        let index = self.any_part();
        let mut parts = self.parts.clone();
        self.kit.modify(&mut parts[index], self.random);
        (parts[index] != self.parts[index]).then_some(parts)
    }

    fn any_part(&mut self) -> usize {
        self.random.index(self.parts.len())
    }

    /// A uniform part and its parent, or `None` if the core is drawn.
    fn any_limb(&mut self) -> Option<(usize, usize)> {
        let index = self.any_part();
        Some((index, self.parts[index].parent()?))
    }

    fn any_slot(&mut self, part: &K::Part) -> Option<usize> {
        part.slots().nth(self.random.index(part.slots().len()))
    }
}

fn mount(part: &impl Branch) -> Option<Mount> {
    Some((part.parent()?, part.slot()))
}

fn child_at(parts: &[impl Branch], place: Mount) -> Option<usize> {
    parts.iter().position(|part| mount(part) == Some(place))
}

fn free_slots(parts: &[impl Branch], parent: usize) -> Vec<usize> {
    parts[parent].slots().filter(|&slot| child_at(parts, (parent, slot)).is_none()).collect()
}

/// The indices of a part and its descendants.
pub(crate) fn subtree(parts: &[impl Branch], root: usize) -> Range<usize> {
    let inside = |&index: &usize| parts[index].parent().is_some_and(|parent| parent >= root);
    root..root + 1 + (root + 1..parts.len()).take_while(inside).count()
}

/// The indices of the parts that hang on the one at `root`, depth first in the order of slots.
pub(crate) fn depth_first(parts: &[impl Branch], root: usize) -> Vec<usize> {
    let mounted = parts.iter().enumerate().filter_map(|(index, part)| Some((mount(part)?, index)));
    let mut children: Vec<(Mount, usize)> = mounted.collect();
    children.sort_unstable();
    let (mut order, mut pending) = (Vec::with_capacity(parts.len()), vec![root]);
    while let Some(index) = pending.pop() {
        order.push(index);
        let [first, end] =
            [index, index + 1].map(|it| children.partition_point(|child| child.0.0 < it));
        pending.extend(children[first..end].iter().rev().map(|child| child.1));
    }
    order
}

/// Orders parts whose first is the core, and drops those that do not hang on it.
pub(crate) fn in_order<Part: Branch>(parts: Vec<Part>) -> Vec<Part> {
    let order = depth_first(&parts, 0);
    reordered(parts, &order)
}

/// The parts at the indices of `order`, among which are all their parents.
pub(crate) fn reordered<Part: Branch>(parts: Vec<Part>, order: &[usize]) -> Vec<Part> {
    let mut places = vec![0; parts.len()];
    order.iter().enumerate().for_each(|(place, &index)| places[index] = place);
    let mut parts: Vec<Option<Part>> = parts.into_iter().map(Some).collect();
    let renumber = |mut part: Part| {
        part.set_mount(mount(&part).map(|(parent, slot)| (places[parent], slot)));
        part
    };
    order.iter().filter_map(|&index| parts[index].take()).map(renumber).collect()
}

/// The number of parts that only one of two bodies has: of the same `kind` in the same place.
pub(crate) fn unshared_parts<Part: Branch>(bodies: [&[Part]; 2], kind: fn(&Part) -> u64) -> usize {
    let [own, other] = bodies.map(|parts| places(parts, kind));
    let shared = own.iter().filter(|place| other.contains(place)).count();
    (own.len() + other.len()).saturating_sub(2 * shared)
}

/// For each part, a hash of its `kind` and of the slots that lead to it from the core.
fn places<Part: Branch>(parts: &[Part], kind: impl Fn(&Part) -> u64) -> Vec<u64> {
    let mut paths: Vec<Fingerprint> = Vec::with_capacity(parts.len());
    let place = |part: &Part| {
        let mut path = part.parent().map(|parent| paths[parent]).unwrap_or_default();
        path.add(part.slot() as u64);
        paths.push(path);
        path.add(kind(part));
        path.value()
    };
    parts.iter().map(place).collect()
}
