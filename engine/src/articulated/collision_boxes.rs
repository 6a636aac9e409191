//! The boxes that the solver collides, so that another engine can be given the same ones.

use super::components::Collider;
use super::rig::{Rig, RiggedBody};
use super::{Model, Obstacle, Physics};
use glam::{DQuat, DVec3};

/// For each body, its shapes merged into few boxes, in the robot's frame.
///
/// # Panics
/// If the model breaks the rules that [`Model::check`] tests.
pub fn collision_boxes(model: &Model, physics: &Physics) -> Vec<Vec<Obstacle>> {
    let boxes = |body: &RiggedBody| {
        let place = |Collider { cuboid, .. }: &Collider<f32>| Obstacle {
            position: body.axes.origin + body.axes.rotation * DVec3::from(cuboid.frame.position),
            rotation: (body.axes.rotation * DQuat::from(cuboid.frame.rotation)).normalize(),
            half: cuboid.half.into(),
        };
        body.outline.colliders.iter().map(place).collect()
    };
    Rig::new(model, physics).bodies.iter().map(boxes).collect()
}
