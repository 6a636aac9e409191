//! Where the parts of a body lie when it is assembled, with the core at the origin.

use super::{Body, Part, PartKind, geometry};
use crate::walking::Piece;
use glam::{DMat3, DVec3};
use std::ops::Range;

/// Where one part lies.
#[derive(Clone, Debug, PartialEq)]
pub struct Placement {
    /// The centre of its first piece.
    pub origin: DVec3,
    /// Its own axes.
    pub axes: DMat3,
    /// The rigid body that holds its origin.
    pub near_body: usize,
    /// The rigid body beyond its joint; `near_body` again if it has no joint.
    pub far_body: usize,
    pieces: Range<usize>,
}

impl Placement {
    /// The rigid body that one of its pieces belongs to.
    pub fn body_of(&self, piece: &Piece) -> usize {
        if piece.turns { self.far_body } else { self.near_body }
    }
}

/// An assembled body, with every joint at angle 0. All origins lie in the plane z = 0.
#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    placements: Vec<Placement>,
    pieces: Vec<Piece>,
}

impl Layout {
    /// Assembles a body.
    pub fn new(body: &Body) -> Self {
        let parts = body.parts();
        let mut placements: Vec<Placement> = Vec::with_capacity(parts.len());
        let mut pieces = Vec::with_capacity(4 * parts.len());
        let mut joints = 0;
        for part in parts {
            let (origin, axes, near_body) = match part.parent {
                Some(parent) => mount(part, &parts[parent], &placements[parent]),
                None => (DVec3::ZERO, DMat3::IDENTITY, 0),
            };
            joints += usize::from(part.kind.has_joint());
            let far_body = if part.kind.has_joint() { joints } else { near_body };
            let first = pieces.len();
            geometry::add_pieces(part, &mut pieces);
            pieces[first..].iter_mut().for_each(|piece| *piece = piece.placed(axes, origin));
            let pieces = first..pieces.len();
            placements.push(Placement { origin, axes, near_body, far_body, pieces });
        }
        Self { placements, pieces }
    }

    /// One for each part.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }

    /// The pieces of the part at an index, in the robot's frame.
    pub fn pieces(&self, part: usize) -> &[Piece] {
        &self.pieces[self.placements[part].pieces.clone()]
    }
}

/// A child's origin, axes and rigid body.
fn mount(child: &Part, parent: &Part, placed: &Placement) -> (DVec3, DMat3, usize) {
    let slot = geometry::slot(parent, child.slot);
    let (normal, tangent) = (placed.axes * slot.normal, placed.axes * slot.tangent);
    let y_axis = match (child.kind, child.orientation) {
        (PartKind::FixedBrick, _) => DVec3::Z.cross(normal),
        (PartKind::ParametricJoint, _) => DVec3::NEG_Z,
        (_, 0) => tangent,
        (_, 1) => tangent.cross(normal),
        (_, 2) => -tangent,
        _ => normal.cross(tangent),
    };
    let standoff = geometry::standoff(parent.kind, child.kind);
    let origin = placed.origin + placed.axes * slot.point + normal * standoff;
    // A passive wheel's slot is on its plate, not on its disc.
    let body =
        if parent.kind == PartKind::PassiveWheel { placed.near_body } else { placed.far_body };
    (origin, DMat3::from_cols(normal, y_axis, normal.cross(y_axis)), body)
}
