//! Robots of RoboGen's parts, from the tree of parts to the model that the solver takes.

mod anatomy;
mod body;
mod design;
mod geometry;
mod intersection;
mod kind;
mod layout;
mod shape;

pub use body::{Body, BodyError, JOINT_LIMIT, NEURON_LIMIT, PART_LIMIT, PLAIN_NEURON, Part};
pub use design::{Design, Port};
pub use kind::{Parameter, PartKind};
pub use layout::{Layout, Placement};

use crate::walking::{Anatomy, BodyShape, Walker, rigid_body};
use glam::{DVec2, DVec3};
use morphevo_engine::articulated::{Control, Joint, Model, Motor, Mount, Pose, Sensor};
use morphevo_engine::neural::recurrent::Neuron;

crate::settings! {
    /// What the motors can do.
    pub struct Motors {
        /// The torque cap of an active hinge's servo, in N m.
        servo_torque: f64 = 0.17658, in 0.001..=10.0;
        /// A servo's top speed, in degrees per second.
        servo_speed: f64 = 300.0, in 1.0..=3600.0;
        /// The farthest that a servo is told to turn either way, in degrees.
        servo_reach: f64 = 45.0, in 1.0..=170.0;
        /// The torque cap of a wheel, wheg or rotator, in N m.
        wheel_torque: f64 = 0.3924, in 0.001..=10.0;
        /// The top speed of a wheel, wheg or rotator, in degrees per second.
        wheel_speed: f64 = 360.0, in 1.0..=3600.0;
    }
}

impl Motors {
    fn of(&self, kind: PartKind, neuron: usize, is_locked: bool) -> Motor {
        let servo = Control::Angle { reach: self.servo_reach.to_radians() };
        let (control, max_torque, speed) = match kind.spins() {
            true => (Control::Speed, self.wheel_torque, self.wheel_speed),
            false => (servo, self.servo_torque, self.servo_speed),
        };
        let max_speed = if is_locked { 0.0 } else { speed.to_radians() };
        Motor { control, neuron, max_torque, max_speed }
    }
}

/// A design, assembled and ready for trials.
#[derive(Clone, Debug, PartialEq)]
pub struct Robot {
    design: Design,
    model: Model,
    /// Each part's rigid body and origin.
    origins: Vec<(usize, DVec3)>,
    shape: BodyShape,
}

impl Robot {
    /// Assembles a design. Pieces that no joint separates become one rigid body.
    pub fn new(design: Design, motors: &Motors) -> Self {
        let layout = Layout::new(design.body());
        let joints = std::iter::once(None).chain(joints(&design, &layout, motors).map(Some));
        let mut pieces = vec![Vec::new(); 1 + design.body().count(PartKind::has_joint)];
        for (part, placement) in layout.placements().iter().enumerate() {
            for piece in layout.pieces(part) {
                pieces[placement.body_of(piece)].push((part, piece));
            }
        }
        let bodies =
            pieces.iter().zip(joints).map(|(pieces, joint)| rigid_body(pieces, joint)).collect();
        let model = Model { bodies, sensors: sensors(&design, &layout), brain: design.brain() };
        let origins = layout.placements().iter().map(|it| (it.near_body, it.origin)).collect();
        let shape = shape::of(design.body(), &layout);
        Self { design, model, origins, shape }
    }

    /// The same body with the brain of `design`, which spares assembling it again.
    pub(in crate::locomotion) fn with_brain_of(&self, design: Design, motors: &Motors) -> Self {
        // A stalled oscillator locks motors, which belong to the body.
        if [&design, &self.design].iter().any(|it| it.stalled_oscillator().is_some()) {
            return Self::new(design, motors);
        }
        let (bodies, sensors) = (self.model.bodies.clone(), self.model.sensors.clone());
        let model = Model { bodies, sensors, brain: design.brain() };
        Self { design, model, origins: self.origins.clone(), shape: self.shape }
    }

    /// What it was assembled from.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// What the solver takes.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The horizontal offset from (`x`, `y`) to the nearest part's origin, with the rigid bodies at
    /// `poses`. Its length is the distance that RoboGen scores, which no robot can gain by
    /// stretching or toppling.
    pub fn nearest_part(&self, poses: &[Pose], x: f64, y: f64) -> DVec2 {
        let offsets = (self.origins.iter())
            .map(|&(body, origin)| poses[body].transform(origin).truncate() - glam::dvec2(x, y));
        // A driven robot is scored at every tick, so each length is worked out once.
        let measured = offsets.map(|offset| (offset.length_squared(), offset));
        measured.min_by(|a, b| a.0.total_cmp(&b.0)).expect("a body has a core").1
    }
}

impl Walker for Robot {
    fn model(&self) -> &Model {
        &self.model
    }

    fn shape(&self) -> BodyShape {
        self.shape
    }

    fn offset(&self, poses: &[Pose], start: DVec2) -> DVec2 {
        self.nearest_part(poses, start.x, start.y)
    }

    fn anatomy(&self) -> Anatomy {
        anatomy::of(&self.design)
    }

    fn to_json(&self) -> String {
        self.design.to_json()
    }
}

fn joints(design: &Design, layout: &Layout, motors: &Motors) -> impl Iterator<Item = Joint> {
    let locks_sigmoids = design.stalled_oscillator().is_some();
    let is_locked = move |neuron: &Neuron| {
        design::is_stalled(neuron) || locks_sigmoids && matches!(neuron, Neuron::Sigmoid { .. })
    };
    let mut neurons_so_far = 0;
    design.body().parts().iter().zip(layout.placements()).filter_map(move |(part, placed)| {
        let neuron = neurons_so_far;
        neurons_so_far += part.neurons.len();
        let (anchor, axis) = geometry::joint(part.kind)?;
        Some(Joint {
            parent: placed.near_body,
            anchor: placed.origin + placed.axes * anchor,
            axis: placed.axes * axis,
            motor: (part.kind.has_motor())
                .then(|| motors.of(part.kind, neuron, is_locked(&part.neurons[0]))),
        })
    })
}

fn sensors(design: &Design, layout: &Layout) -> Vec<Sensor> {
    let parts = design.body().parts().iter().zip(layout.placements());
    let sensor = |(part, placed): (&Part, &Placement)| {
        let mount = Mount {
            body: placed.near_body,
            position: placed.origin + placed.axes * geometry::SENSOR_EYE,
            direction: placed.axes.x_axis,
        };
        match part.kind {
            PartKind::CoreComponent => Some(Sensor::Imu),
            PartKind::IrSensor => Some(Sensor::Infrared(mount)),
            PartKind::LightSensor => Some(Sensor::Light(mount)),
            _ => None,
        }
    };
    parts.filter_map(sensor).collect()
}
