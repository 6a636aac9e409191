//! Whether a body's parts run into each other as assembled.

use super::{Body, Layout};
use crate::walking::Piece;
use glam::{DMat3, DVec3};
use morphevo_engine::articulated::Geometry;

/// Solids that overlap by less than this only touch, in m.
const TOUCH: f64 = 1e-6;
/// What is added to the radii of two discs that must clear each other, in m.
const DISC_MARGIN: f64 = 0.005;

impl Body {
    /// The indices of the first two parts that intersect, other than a parent and its child.
    /// Faces may touch.
    pub fn intersection(&self) -> Option<(usize, usize)> {
        let (parts, layout) = (self.parts(), Layout::new(self));
        let bounds: Vec<Bounds> =
            (0..parts.len()).map(|part| Bounds::around(layout.pieces(part))).collect();
        let pairs = (1..parts.len()).flat_map(|later| (0..later).map(move |first| (first, later)));
        pairs.into_iter().find(|&(first, later)| {
            parts[later].parent != Some(first)
                && bounds[first].overlaps(&bounds[later])
                && (layout.pieces(first).iter())
                    .any(|piece| layout.pieces(later).iter().any(|other| overlap(piece, other)))
        })
    }
}

/// A box along the robot's axes.
struct Bounds {
    low: DVec3,
    high: DVec3,
}

impl Bounds {
    fn around(pieces: &[Piece]) -> Self {
        let empty = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };
        pieces.iter().fold(empty, |Self { low, high }, piece| {
            let reach = piece.axes.abs() * half_extents(piece, is_disc(piece));
            Self { low: low.min(piece.centre - reach), high: high.max(piece.centre + reach) }
        })
    }

    fn overlaps(&self, other: &Self) -> bool {
        (self.high.min(other.high) - self.low.max(other.low)).min_element() > TOUCH
    }
}

fn is_disc(piece: &Piece) -> bool {
    piece.turns && matches!(piece.geometry, Geometry::Cylinder { .. })
}

fn half_extents(piece: &Piece, with_margin: bool) -> DVec3 {
    piece.half_extents() + DVec3::new(1.0, 1.0, 0.0) * DISC_MARGIN * f64::from(with_margin)
}

/// The separating-axis test. A cylinder stands in as the box around it: robots are assembled flat,
/// so solids meet first in the plane z = 0, where the two have the same section.
fn overlap(first: &Piece, second: &Piece) -> bool {
    let are_discs = is_disc(first) && is_disc(second);
    let (half, other_half) = (half_extents(first, are_discs), half_extents(second, are_discs));
    let to_first = first.axes.transpose();
    let (offset, other_axes) = (to_first * (second.centre - first.centre), to_first * second.axes);
    let to_second = other_axes.transpose();
    let separates = |axis: DVec3| {
        let reach = axis.abs().dot(half) + (to_second * axis).abs().dot(other_half);
        reach - axis.dot(offset).abs() <= TOUCH
    };
    let columns = |matrix: DMat3| [matrix.x_axis, matrix.y_axis, matrix.z_axis];
    let edge_normals = DVec3::AXES
        .into_iter()
        .flat_map(|edge| columns(other_axes).map(|other| edge.cross(other)))
        .filter(|normal| normal.length_squared() > 1e-12)
        .map(DVec3::normalize);
    !DVec3::AXES.into_iter().chain(columns(other_axes)).chain(edge_normals).any(separates)
}
