//! A body of RoboGen's parts on the grid that measures its shape.

use super::{Body, Layout};
use crate::walking::BodyShape;
use crate::walking::shape::{Node, Role};
use glam::IVec3;

/// Each part is one cell from its parent, in the direction nearest to that in which it is mounted.
pub(super) fn of(body: &Body, layout: &Layout) -> BodyShape {
    let mut nodes: Vec<Node> = Vec::with_capacity(body.parts().len());
    for (part, placed) in body.parts().iter().zip(layout.placements()) {
        let way = placed.axes.x_axis;
        // The margin sends a direction of 45° along x whichever way it is rounded.
        let step = match way.x.abs() + 1e-9 >= way.y.abs() {
            true => IVec3::X * way.x.signum() as i32,
            false => IVec3::Y * way.y.signum() as i32,
        };
        let slots = part.kind.child_slots().len();
        nodes.push(Node {
            parent: part.parent,
            kind: part.kind as u8,
            role: if slots > 1 { Role::Hub { slots } } else { Role::Link },
            cell: part.parent.map_or(IVec3::ZERO, |parent| nodes[parent].cell + step),
        });
    }
    BodyShape::new(&nodes)
}
