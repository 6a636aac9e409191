//! A body on a grid of modules, for its genes and the measures of its shape.

use super::body::{Body, ModuleKind, Version};
use super::geometry::{slot_axes, turned};
use crate::walking::BodyShape;
use crate::walking::shape::{Node, Role, symmetry};
use glam::{DMat3, IVec3};

/// How limbs leave a v2 core.
#[derive(Clone, Copy, PartialEq)]
enum Faces {
    /// Outwards, as they really do.
    Outwards,
    /// As on Revolve2's own grid: after a step to their face, all along +x.
    AlongX,
}

/// Each module's cell: the core's is 0, and every other is one step from its parent's, along its slot.
pub(super) fn cells(body: &Body) -> Vec<IVec3> {
    lay_out(body, Faces::Outwards)
}

fn lay_out(body: &Body, faces: Faces) -> Vec<IVec3> {
    let mut placed: Vec<(IVec3, DMat3)> = Vec::with_capacity(body.modules().len());
    for module in body.modules() {
        placed.push(module.parent.map_or((IVec3::ZERO, DMat3::IDENTITY), |parent| {
            let (cell, axes) = placed[parent];
            let slot = slot_axes(axes, body.modules()[parent].kind, module.slot);
            let cell = cell + slot.x_axis.as_ivec3();
            match faces == Faces::AlongX && body.is_on_a_face(module) {
                true => (cell + IVec3::X, turned(DMat3::IDENTITY, module)),
                false => (cell, turned(slot, module)),
            }
        }));
    }
    placed.into_iter().map(|(cell, _)| cell).collect()
}

/// All but the symmetry are Revolve2's own values, so they count a v2 core's faces, and use its grid.
pub(super) fn shape(body: &Body) -> BodyShape {
    let (mut counted, true_to_life) = (nodes(body, Faces::AlongX), nodes(body, Faces::Outwards));
    if body.version() == Version::V2 {
        let first_face = counted.len();
        for (node, module) in counted.iter_mut().zip(body.modules()) {
            if body.is_on_a_face(module) {
                node.parent = Some(first_face + module.slot);
            }
        }
        counted.extend((0..ModuleKind::Core.slot_turns().len()).map(|slot| Node {
            parent: Some(0),
            kind: u8::MAX,
            role: Role::Face,
            cell: slot_axes(DMat3::IDENTITY, ModuleKind::Core, slot).x_axis.as_ivec3(),
        }));
    }
    BodyShape { symmetry: symmetry(&true_to_life), ..BodyShape::new(&counted) }
}

fn nodes(body: &Body, faces: Faces) -> Vec<Node> {
    let node = |(module, cell): (&super::Module, IVec3)| {
        let slots = module.kind.slot_turns().len();
        let role = if slots > 1 { Role::Hub { slots } } else { Role::Link };
        Node { parent: module.parent, kind: module.kind as u8, role, cell }
    };
    body.modules().iter().zip(lay_out(body, faces)).map(node).collect()
}
