//! From a design to the model that the solver takes, with the masses that Revolve2 really simulates.

use super::design::Design;
use super::settings::{MotorSettings, Settings};
use super::{Body, geometry, grid};
use crate::recording::Layer;
use crate::walking::{Anatomy, BodyShape, PartLabel, Piece, PortLabel, Walker, rigid_body};
use glam::{DMat3, DVec2};
use morphevo_engine::articulated::{self, Control, Joint, Model, Motor, Pose};

/// What every box of the root's rigid body has in place of its stated mass, in kg/m³.
const ROOT_DENSITY: f64 = 1000.0;

/// A design, assembled and ready for trials.
#[derive(Clone, Debug, PartialEq)]
pub struct Robot {
    design: Design,
    model: Model,
    shape: BodyShape,
}

impl Robot {
    /// Assembles a design. Boxes that no joint separates become one rigid body.
    pub fn new(design: Design, settings: &Settings) -> Self {
        let bodies = rigid_bodies(design.body(), &settings.motors);
        let model = Model { bodies, sensors: Vec::new(), brain: design.network(&settings.brain) };
        Self { shape: grid::shape(design.body()), design, model }
    }

    /// The same body with other [`Design::weights`], which spares assembling it again.
    pub(super) fn with_weights(
        &self,
        weights: impl Iterator<Item = f32>,
        settings: &Settings,
    ) -> Self {
        let mut robot = self.clone();
        robot.design.set_weights(weights);
        robot.model.brain = robot.design.network(&settings.brain);
        robot
    }

    /// What it was assembled from.
    pub fn design(&self) -> &Design {
        &self.design
    }
}

impl Walker for Robot {
    fn model(&self) -> &Model {
        &self.model
    }

    fn shape(&self) -> BodyShape {
        self.shape
    }

    /// That of the core's centre.
    fn offset(&self, poses: &[Pose], start: DVec2) -> DVec2 {
        poses[0].translation.truncate() - start
    }

    fn anatomy(&self) -> Anatomy {
        let (modules, hinges) = (self.design.body().modules(), self.design.body().hinges());
        let name = |index: usize| match index {
            0 => "core".to_owned(),
            _ => format!("{} {index}", modules[index].kind.name()),
        };
        let label = |(index, module): (usize, &super::Module)| PartLabel {
            name: name(index),
            kind: module.kind.name(),
            colour: module.kind.colour(),
            parent: module.parent,
        };
        let port = |&part: &usize| PortLabel {
            part,
            layer: Layer::Output,
            label: name(part),
            signal: "neuron".into(),
            unit: "",
        };
        let motors = self.model.bodies.iter().filter_map(|body| body.joint?.motor);
        Anatomy {
            parts: modules.iter().enumerate().map(label).collect(),
            carriers: [0].into_iter().chain(motors.map(|motor| hinges[motor.neuron])).collect(),
            ports: hinges.iter().map(port).collect(),
        }
    }

    fn to_json(&self) -> String {
        self.design.to_json()
    }
}

fn rigid_bodies(body: &Body, motors: &MotorSettings) -> Vec<articulated::Body> {
    let (placements, hinges, modules) = (geometry::place(body), body.hinges(), body.modules());
    // For each module, the hinges that carry what hangs on it. Sorted, these are depth first.
    let mut paths: Vec<Vec<usize>> = Vec::with_capacity(modules.len());
    for (index, module) in modules.iter().enumerate() {
        let inner = module.parent.map_or(&[][..], |parent| &paths[parent]);
        paths.push(inner.iter().copied().chain(hinges.binary_search(&index)).collect());
    }
    let mut order: Vec<&Vec<usize>> = [0].iter().chain(&hinges).map(|&it| &paths[it]).collect();
    order.sort_unstable();
    let body_beyond = |module: usize| order.partition_point(|&path| *path < paths[module]);
    let body_before = |module: usize| modules[module].parent.map_or(0, body_beyond);

    let mut pieces: Vec<Vec<(usize, Piece)>> = vec![Vec::new(); order.len()];
    for (module, placed) in placements.iter().enumerate() {
        for &piece in &placed.pieces {
            let carrier = if piece.turns { body_beyond(module) } else { body_before(module) };
            let volume = 8.0 * piece.half_extents().element_product();
            let mass = if carrier == 0 { ROOT_DENSITY * volume } else { piece.mass };
            pieces[carrier].push((module, Piece { mass, ..piece }));
        }
    }
    let joint = |&hinge: &usize| Joint {
        parent: body_before(hinges[hinge]),
        anchor: placements[hinges[hinge]].anchor,
        axis: placements[hinges[hinge]].axes.y_axis,
        motor: Some(motors.of(hinge)),
    };
    let merge = |(pieces, path): (&Vec<(usize, Piece)>, &&Vec<usize>)| {
        let pieces: Vec<_> = pieces.iter().map(|(module, piece)| (*module, piece)).collect();
        let mut body = rigid_body(&pieces, path.last().map(joint));
        // Revolve2 drops the products of inertia of all but the root.
        if body.joint.is_some() {
            body.inertia = DMat3::from_diagonal(body.inertia.diagonal());
        }
        body
    };
    pieces.iter().zip(&order).map(merge).collect()
}

impl MotorSettings {
    fn of(&self, neuron: usize) -> Motor {
        let (reach, limit) = (self.servo_reach.to_radians(), self.joint_limit.to_radians());
        Motor {
            control: Control::LimitedAngle { reach, limit },
            neuron,
            max_torque: if self.cap_torque { self.servo_torque } else { f64::INFINITY },
            max_speed: self.servo_speed.to_radians(),
        }
    }
}
