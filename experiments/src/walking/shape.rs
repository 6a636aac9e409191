//! Measures of a body's shape. The definitions are Revolve2's, with its symmetry mended so that it
//! looks at every part and is at most 1.

use glam::IVec3;

/// The shape of a body in a few numbers. Each is 0 where its denominator is.
///
/// The last three lay the parts on a grid, with the core at the origin and every other part one cell
/// from its parent. Among the n parts, each face of Revolve2's larger core counts as one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyShape {
    /// The parts without a child, the core aside, over the most that a body of n parts can have:
    /// n - 1 - ⌊(n - 3) / 3⌋.
    pub limbs: f64,
    /// The parts with exactly one child, the core and its faces aside, over one less than their number.
    pub limb_length: f64,
    /// The cores and bricks with every slot filled, over ⌊(n - 2) / 3⌋ or the number of cores and
    /// bricks, whichever is less.
    pub branching: f64,
    /// n over the number of cells in the bounding box.
    pub coverage: f64,
    /// That box's shorter level side over its longer.
    pub proportion: f64,
    /// Of the parts off a plane through the core, the share that have one of their type in
    /// the mirrored cell; for the best of the three planes.
    pub symmetry: f64,
}

/// One part on the grid. The core comes first.
#[derive(Clone, Copy)]
pub(crate) struct Node {
    pub parent: Option<usize>,
    /// Mirror images must agree on it.
    pub kind: u8,
    pub role: Role,
    pub cell: IVec3,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A core or brick.
    Hub { slots: usize },
    /// A part with one slot, or none.
    Link,
    /// A side of a core, which takes several limbs.
    Face,
}

impl BodyShape {
    pub(crate) fn new(nodes: &[Node]) -> Self {
        let n = nodes.len();
        let mut children = vec![0; n];
        nodes.iter().filter_map(|node| node.parent).for_each(|parent| children[parent] += 1);
        let all = || nodes.iter().map(|node| node.role).zip(&children);
        let limb_parts = || all().skip(1).filter(|(role, _)| *role != Role::Face);
        let hubs = all().filter(|(role, _)| matches!(role, Role::Hub { .. })).count();
        let full_hubs = all().filter(|&(role, &slots)| role == Role::Hub { slots }).count();
        let ends = children[1..].iter().filter(|&&count| count == 0).count();
        let in_line = limb_parts().filter(|&(_, &count)| count == 1).count();

        let cells = nodes.iter().map(|node| node.cell);
        let size =
            cells.clone().fold(IVec3::ZERO, IVec3::max) - cells.fold(IVec3::ZERO, IVec3::min);
        let [length, width, height] = size.to_array().map(|side| side as usize + 1);
        Self {
            limbs: ratio(ends, n - 1 - n.saturating_sub(3) / 3),
            limb_length: ratio(in_line, limb_parts().count().saturating_sub(1)),
            branching: ratio(full_hubs, hubs.min(n.saturating_sub(2) / 3)),
            coverage: ratio(n, length * width * height),
            proportion: ratio(length.min(width), length.max(width)),
            symmetry: symmetry(nodes),
        }
    }
}

fn ratio(count: usize, of: usize) -> f64 {
    if of == 0 { 0.0 } else { count as f64 / of as f64 }
}

pub(crate) fn symmetry(nodes: &[Node]) -> f64 {
    let mut parts: Vec<([i32; 3], u8)> =
        nodes.iter().map(|node| (node.cell.to_array(), node.kind)).collect();
    parts.sort_unstable();
    let across = |axis: usize| {
        let off_plane = parts.iter().filter(|(cell, _)| cell[axis] != 0);
        let has_image = |&&(mut cell, kind): &&([i32; 3], u8)| {
            cell[axis] = -cell[axis];
            parts.binary_search(&(cell, kind)).is_ok()
        };
        ratio(off_plane.clone().filter(has_image).count(), off_plane.count())
    };
    across(0).max(across(1)).max(across(2))
}
