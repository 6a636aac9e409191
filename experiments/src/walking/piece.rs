//! The solid pieces of parts, and the rigid bodies that they make.

use glam::{DMat3, DQuat, DVec3};
use morphevo_engine::articulated::{self, Geometry, Joint, Shape};

const MILLI: f64 = 1e-3;

/// A uniform solid piece of a part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    /// Its form and size.
    pub geometry: Geometry,
    /// Its centre.
    pub centre: DVec3,
    /// Its own axes.
    pub axes: DMat3,
    /// In kg.
    pub mass: f64,
    /// Whether it is on the far side of its part's joint.
    pub turns: bool,
}

impl Piece {
    /// A box on the x axis, in mm and g.
    pub(crate) fn block(x: f64, size: [f64; 3], grams: f64) -> Self {
        Self {
            geometry: Geometry::Box { half: DVec3::from(size) * MILLI / 2.0 },
            centre: DVec3::X * x * MILLI,
            axes: DMat3::IDENTITY,
            mass: grams * MILLI,
            turns: false,
        }
    }

    pub(crate) fn turning(self) -> Self {
        Self { turns: true, ..self }
    }

    pub(crate) fn placed(self, axes: DMat3, origin: DVec3) -> Self {
        Self { centre: axes * self.centre + origin, axes: axes * self.axes, ..self }
    }

    /// Half of each side of the box that just holds it, along its own axes.
    pub fn half_extents(&self) -> DVec3 {
        match self.geometry {
            Geometry::Box { half } => half,
            Geometry::Cylinder { radius, half_length } => DVec3::new(radius, radius, half_length),
        }
    }

    /// Its inertia tensor about `point`, by the parallel-axis theorem.
    pub(crate) fn inertia_about(&self, point: DVec3) -> DMat3 {
        let squares = self.half_extents() * self.half_extents();
        // The mean of x², y² and z² over the solid.
        let moments = match self.geometry {
            Geometry::Box { .. } => squares / 3.0,
            Geometry::Cylinder { .. } => squares / DVec3::new(4.0, 4.0, 3.0),
        };
        let own = DMat3::from_diagonal(DVec3::splat(moments.element_sum()) - moments);
        let arm = self.centre - point;
        let shift = DMat3::IDENTITY * arm.length_squared()
            - DMat3::from_cols(arm * arm.x, arm * arm.y, arm * arm.z);
        (self.axes * own * self.axes.transpose() + shift) * self.mass
    }
}

/// One rigid body from pieces, each with its part's index. Where they overlap, mass counts twice.
pub(crate) fn rigid_body(pieces: &[(usize, &Piece)], joint: Option<Joint>) -> articulated::Body {
    let mass: f64 = pieces.iter().map(|(_, piece)| piece.mass).sum();
    let centre = pieces.iter().map(|(_, piece)| piece.centre * piece.mass).sum::<DVec3>() / mass;
    let inertia: DMat3 = pieces.iter().map(|(_, piece)| piece.inertia_about(centre)).sum();
    let shape = |&(part, piece): &(usize, &Piece)| Shape {
        geometry: piece.geometry,
        position: piece.centre,
        rotation: DQuat::from_mat3(&piece.axes).normalize(),
        part,
    };
    articulated::Body { shapes: pieces.iter().map(shape).collect(), mass, centre, inertia, joint }
}
