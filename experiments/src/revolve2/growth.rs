//! Growing a body from a CPPN, breadth first on a grid that is centred on the core.

use super::body::{Body, Module, ModuleKind, Version};
use super::geometry::{slot_axes, turned};
use super::settings::Settings;
use crate::walking::tree;
use glam::{DMat3, IVec3};
use morphevo_engine::neural::cppn::Cppn;

/// 1, a cell's x, y and z, and the depth in the tree of a module there.
pub(super) const INPUTS: usize = 5;
/// What a cell can get.
const CHOICES: [Option<ModuleKind>; 3] = [None, Some(ModuleKind::Brick), Some(ModuleKind::Hinge)];

pub(super) fn outputs(version: Version) -> usize {
    match version {
        Version::V1 => 5,
        Version::V2 => 2,
    }
}

/// A module that would intersect another is left out.
pub(super) fn grow(cppn: &Cppn, settings: &Settings) -> Body {
    let (version, cell) = (settings.body.version, settings.body.face_cell as u8);
    let mut modules = vec![Module::CORE];
    // Each module's cell, axes and depth.
    let mut places = vec![(IVec3::ZERO, DMat3::IDENTITY, 0.0)];
    let (mut spent, mut scratch) = (vec![IVec3::ZERO], Vec::new());
    let mut parent = 0;
    while let Some(&(origin, axes, depth)) = places.get(parent) {
        for &slot in slot_order(modules[parent].kind, version) {
            let axes = slot_axes(axes, modules[parent].kind, slot);
            let (place, depth) = (origin + axes.x_axis.as_ivec3(), depth + 1.0);
            if modules.len() >= settings.body.max_modules || spent.contains(&place) {
                continue;
            }
            let [x, y, z] = place.as_dvec3().to_array();
            let sums =
                cppn.query_sums(&[1.0, x, y, z, depth], settings.cppn.steepness, &mut scratch);
            let (kind, rotation) = choose(&sums, version);
            let module =
                kind.map(|kind| Module { cell, rotation, ..Module::on(kind, parent, slot) });
            let fits = |module: &Module| {
                let body = Body::new(version, [&modules[..], &[*module]].concat());
                body.is_ok_and(|body| body.intersection().is_none())
            };
            let module = module.filter(fits);
            if module.is_some() || version == Version::V1 {
                spent.push(place);
            }
            if let Some(module) = module {
                places.push((place, turned(axes, &module), depth));
                modules.push(module);
            }
        }
        parent += 1;
    }
    Body::new(version, tree::in_order(modules)).expect("each module was checked as it grew")
}

fn slot_order(kind: ModuleKind, version: Version) -> &'static [usize] {
    match (kind, version) {
        (ModuleKind::Core, Version::V1) => &[0, 2, 3, 1],
        (ModuleKind::Core, Version::V2) => &[0, 2, 1, 3],
        (ModuleKind::Brick, _) => &[0, 2, 1],
        (ModuleKind::Hinge, _) => &[0],
    }
}

/// An output of Revolve2's CPPNs, in -1..1, from its weighted sum.
pub(super) fn sine(sum: f64) -> f64 {
    libm::sin(3.025 * sum)
}

/// In v1 the least of three outputs picks the type, and the lesser of two more the rotation. In v2
/// one sine's share of its range picks each.
fn choose(outputs: &[f64], version: Version) -> (Option<ModuleKind>, u8) {
    let least = |outputs: &[f64]| {
        (0..outputs.len()).min_by(|&a, &b| outputs[a].total_cmp(&outputs[b])).unwrap_or(0)
    };
    let share =
        |sum: f64, count: usize| (((sine(sum) + 1.0) / 2.0 * count as f64) as usize).min(count - 1);
    let (kind, rotation) = match version {
        Version::V1 => (least(&outputs[..3]), least(&outputs[3..])),
        Version::V2 => (share(outputs[0], CHOICES.len()), share(outputs[1], 4)),
    };
    (CHOICES[kind], rotation as u8)
}
