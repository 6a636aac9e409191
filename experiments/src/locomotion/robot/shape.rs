//! Measures of a body's shape. The definitions are Revolve2's, with its symmetry mended so that it
//! looks at every part and is at most 1.

use super::{Body, Layout, PartKind};
use glam::DVec3;

/// The shape of a body in a few numbers. Each is 0 where its denominator is.
///
/// The last three lay the parts on a square grid, with the core at the origin and every other part
/// one cell from its parent, in the direction nearest to that in which it is mounted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyShape {
    /// The parts without a child, the core aside, over the most that a body of n parts can have:
    /// n - 1 - ⌊(n - 3) / 3⌋.
    pub limbs: f64,
    /// The parts with exactly one child, the core aside, over n - 2.
    pub limb_length: f64,
    /// The cores and bricks with every slot filled, over ⌊(n - 2) / 3⌋ or the number of cores and
    /// bricks, whichever is less.
    pub branching: f64,
    /// n over the number of cells in the bounding box.
    pub coverage: f64,
    /// That box's shorter side over its longer.
    pub proportion: f64,
    /// Of the parts off an upright plane through the core, the share that have one of their type in
    /// the mirrored cell; for the better of the two planes.
    pub symmetry: f64,
}

impl BodyShape {
    pub(super) fn new(body: &Body, layout: &Layout) -> Self {
        let (parts, n) = (body.parts(), body.parts().len());
        let mut children = vec![0; n];
        parts.iter().filter_map(|part| part.parent).for_each(|parent| children[parent] += 1);
        let with_children = |count| children[1..].iter().filter(|&&it| it == count).count();
        let is_hub = |kind: PartKind| kind.child_slots().len() > 1;
        let full_hubs = (parts.iter().zip(&children))
            .filter(|&(part, &count)| is_hub(part.kind) && count == part.kind.child_slots().len());

        let cells = cells(body, layout);
        let [length, width] = [0, 1].map(|axis| {
            let places = cells.iter().map(|cell| cell[axis]);
            (places.clone().fold(0, i32::max) - places.fold(0, i32::min)) as usize + 1
        });
        Self {
            limbs: ratio(with_children(0), n - 1 - n.saturating_sub(3) / 3),
            limb_length: ratio(with_children(1), n.saturating_sub(2)),
            branching: ratio(full_hubs.count(), body.count(is_hub).min(n.saturating_sub(2) / 3)),
            coverage: ratio(n, length * width),
            proportion: ratio(length.min(width), length.max(width)),
            symmetry: symmetry(body, &cells),
        }
    }
}

fn ratio(count: usize, of: usize) -> f64 {
    if of == 0 { 0.0 } else { count as f64 / of as f64 }
}

/// Each part's cell.
fn cells(body: &Body, layout: &Layout) -> Vec<[i32; 2]> {
    // The margin sends a direction of 45° along x whichever way it is rounded.
    let step = |[x, y]: [i32; 2], way: DVec3| match way.x.abs() + 1e-9 >= way.y.abs() {
        true => [x + way.x.signum() as i32, y],
        false => [x, y + way.y.signum() as i32],
    };
    let mut cells = Vec::with_capacity(body.parts().len());
    for (part, placed) in body.parts().iter().zip(layout.placements()) {
        cells.push(part.parent.map_or([0, 0], |it| step(cells[it], placed.axes.x_axis)));
    }
    cells
}

fn symmetry(body: &Body, cells: &[[i32; 2]]) -> f64 {
    let mut parts: Vec<([i32; 2], u8)> =
        cells.iter().zip(body.parts()).map(|(cell, it)| (*cell, it.kind as u8)).collect();
    parts.sort_unstable();
    let across = |axis: usize| {
        let off_plane = parts.iter().filter(|(cell, _)| cell[axis] != 0);
        let has_image = |&&(mut cell, kind): &&([i32; 2], u8)| {
            cell[axis] = -cell[axis];
            parts.binary_search(&(cell, kind)).is_ok()
        };
        ratio(off_plane.clone().filter(has_image).count(), off_plane.count())
    };
    across(0).max(across(1))
}
