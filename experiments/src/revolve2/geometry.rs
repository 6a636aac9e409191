//! Where the boxes and joints of a body lie when it is assembled, with the core at the origin.
//!
//! The figures are those of Revolve2 1.2.4, in mm and g. A module's frame sits on its parent's slot,
//! with x outwards.

use super::body::{Body, Module, ModuleKind, Version};
use crate::walking::Piece;
use glam::{DMat3, DVec3, dvec3};

const MILLI: f64 = 1e-3;
/// How far apart the cells of a v2 core's face are, across and upwards.
const CELL_SPACING: [f64; 2] = [29.0, 32.0];
/// Overlaps below this are rounding, in m.
const TOUCHING: f64 = 1e-6;

/// One generation's modules. A box is the x of its centre, its size and its mass.
struct Sizes {
    core: (f64, [f64; 3], f64),
    brick: (f64, [f64; 3], f64),
    /// A hinge's frame, servo and plate. The last two turn.
    hinge: [(f64, [f64; 3], f64); 3],
    /// The x of a hinge's axis, which lies along y.
    anchor: f64,
    /// The x of a hinge's slot.
    hinge_length: f64,
}

const V1: Sizes = Sizes {
    core: (0.0, [89.0, 89.0, 60.3], 250.0),
    brick: (31.443125, [62.88625, 62.88625, 60.3], 30.0),
    hinge: [
        (9.0, [18.0, 53.0, 16.5891], 11.0),
        (52.525, [58.3, 51.2, 20.0], 58.0),
        (82.675, [2.0, 53.0, 53.0], 20.0),
    ],
    anchor: 34.525,
    hinge_length: 83.675,
};

const V2: Sizes = Sizes {
    core: (0.0, [150.0; 3], 1370.31),
    brick: (37.5, [75.0; 3], 58.64),
    hinge: [
        (9.0, [18.0, 52.0, 16.5891], 11.44),
        (46.375, [51.25, 51.2, 20.0], 58.0),
        (73.0, [2.0, 52.0, 52.0], 25.0),
    ],
    anchor: 34.375,
    hinge_length: 84.0,
};

/// Where one module lies, in m.
pub(super) struct Placement {
    pub axes: DMat3,
    origin: DVec3,
    pub pieces: Vec<Piece>,
    /// For a hinge, a point on its axis, which is its y.
    pub anchor: DVec3,
    /// The hinge module that carries its fixed pieces, and that which carries what hangs on it; 0 for
    /// the core.
    carriers: [usize; 2],
}

/// The axes of a slot of a module that has these `axes`.
pub(super) fn slot_axes(mut axes: DMat3, kind: ModuleKind, slot: usize) -> DMat3 {
    for _ in 0..kind.slot_turns()[slot] {
        axes = DMat3::from_cols(axes.y_axis, -axes.x_axis, axes.z_axis);
    }
    axes
}

/// The axes of a module that is mounted on a slot with these `axes`.
pub(super) fn turned(mut axes: DMat3, module: &Module) -> DMat3 {
    for _ in 0..module.rotation {
        axes = DMat3::from_cols(axes.x_axis, axes.z_axis, -axes.y_axis);
    }
    axes
}

/// One for each module.
pub(super) fn place(body: &Body) -> Vec<Placement> {
    let sizes = if body.version() == Version::V1 { &V1 } else { &V2 };
    let mut placements: Vec<Placement> = Vec::with_capacity(body.modules().len());
    for module in body.modules() {
        let (axes, origin) = module.parent.map_or((DMat3::IDENTITY, DVec3::ZERO), |parent| {
            let (placed, kind) = (&placements[parent], body.modules()[parent].kind);
            let slot = slot_axes(placed.axes, kind, module.slot);
            let (middle, outwards) = match kind {
                ModuleKind::Core => (0.0, sizes.core.1[0] / 2.0),
                ModuleKind::Brick => (sizes.brick.0, sizes.brick.1[0] / 2.0),
                ModuleKind::Hinge => (0.0, sizes.hinge_length),
            };
            let [across, up] = match body.is_on_a_face(module) {
                true => [f64::from(module.cell % 3) - 1.0, 1.0 - f64::from(module.cell / 3)],
                false => [0.0; 2],
            };
            let on_slot = dvec3(outwards, across * CELL_SPACING[0], up * CELL_SPACING[1]);
            let offset = placed.axes.x_axis * middle + slot * on_slot;
            (turned(slot, module), placed.origin + offset * MILLI)
        });
        let boxes = match module.kind {
            ModuleKind::Core => std::slice::from_ref(&sizes.core),
            ModuleKind::Brick => std::slice::from_ref(&sizes.brick),
            ModuleKind::Hinge => &sizes.hinge,
        };
        let piece = |(index, &(x, size, grams)): (usize, &(f64, [f64; 3], f64))| {
            Piece { turns: index > 0, ..Piece::block(x, size, grams) }.placed(axes, origin)
        };
        let pieces = boxes.iter().enumerate().map(piece).collect();
        let anchor = origin + axes.x_axis * sizes.anchor * MILLI;
        let near = module.parent.map_or(0, |parent| placements[parent].carriers[1]);
        let far = if module.kind == ModuleKind::Hinge { placements.len() } else { near };
        placements.push(Placement { axes, origin, pieces, anchor, carriers: [near, far] });
    }
    placements
}

impl Body {
    /// The indices of two modules that collide as assembled, if any do. Boxes of one rigid body never
    /// collide, and nor do those on the two sides of a hinge.
    pub fn intersection(&self) -> Option<[usize; 2]> {
        let placements = place(self);
        let mut boxes: Vec<(usize, usize, DVec3, DVec3)> = Vec::new();
        for (module, placed) in placements.iter().enumerate() {
            for piece in &placed.pieces {
                // Every box lies along the robot's axes.
                let half = (piece.axes * piece.half_extents()).abs();
                let carrier = placed.carriers[usize::from(piece.turns)];
                let meets = |&&(_, other, centre, other_half): &&(usize, usize, DVec3, DVec3)| {
                    ((centre - piece.centre).abs() - half - other_half).max_element() < -TOUCHING
                        && other != carrier
                        && placements[other.max(carrier)].carriers[0] != other.min(carrier)
                };
                if let Some(&(other, ..)) = boxes.iter().find(meets) {
                    return Some([other, module]);
                }
                boxes.push((module, carrier, piece.centre, half));
            }
        }
        None
    }
}
