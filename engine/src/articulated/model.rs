//! A robot as the solver takes it: a tree of rigid bodies in their assembled pose, and a brain.
//!
//! All positions and directions are in the robot's frame with every joint at angle 0, in SI units.

use crate::neural::recurrent::Network;
use glam::{DMat3, DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// A robot: its bodies, sensors and brain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Model {
    /// The bodies, depth first. Only the first, the root, has no joint.
    pub bodies: Vec<Body>,
    /// The sensors, in the order in which they fill the brain's inputs.
    pub sensors: Vec<Sensor>,
    /// The controller.
    pub brain: Network,
}

impl Model {
    /// The most bodies that a robot may have.
    pub const BODY_LIMIT: usize = 256;

    /// In kg.
    pub fn mass(&self) -> f64 {
        self.bodies.iter().map(|body| body.mass).sum()
    }

    /// The distance from its origin to the centre of the farthest shape, in m.
    pub fn reach(&self) -> f64 {
        let shapes = self.bodies.iter().flat_map(|body| &body.shapes);
        shapes.map(|shape| shape.position.length()).fold(0.0, f64::max)
    }

    /// The number of its motors.
    pub fn motors(&self) -> usize {
        self.bodies.iter().filter_map(|body| body.joint?.motor).count()
    }

    /// Says what, if anything, keeps the solver from taking this robot.
    pub fn check(&self) -> Result<(), &'static str> {
        let require = |holds: bool, fault| if holds { Ok(()) } else { Err(fault) };
        require(
            (1..=Self::BODY_LIMIT).contains(&self.bodies.len()),
            "it must have 1 to 256 bodies",
        )?;
        let mut ancestors = Vec::new();
        for (index, body) in self.bodies.iter().enumerate() {
            require(!body.shapes.is_empty() && body.mass > 0.0, "a body has no shape or no mass")?;
            require(body.joint.is_some() == (index > 0), "all bodies but the first need a joint")?;
            if let Some(joint) = body.joint {
                while ancestors.pop_if(|last| *last != joint.parent).is_some() {}
                require(!ancestors.is_empty(), "its bodies are not in depth-first order")?;
                let has_neuron = |motor: Motor| motor.neuron < self.brain.neurons.len();
                require(joint.motor.is_none_or(has_neuron), "a motor has no neuron")?;
            }
            ancestors.push(index);
        }
        let mut mounts = self.sensors.iter().filter_map(Sensor::mount);
        require(mounts.all(|mount| mount.body < self.bodies.len()), "a sensor has no body")?;
        let inputs: usize = self.sensors.iter().map(Sensor::inputs).sum();
        require(inputs == self.brain.inputs, "its sensors do not match its brain's inputs")?;
        let weights = self.brain.neurons.len() * self.brain.sources();
        require(weights == self.brain.weights.len(), "its brain has the wrong number of weights")
    }
}

/// Shapes that move as one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    /// What it collides with.
    pub shapes: Vec<Shape>,
    /// In kg.
    pub mass: f64,
    /// The centre of mass.
    pub centre: DVec3,
    /// About the centre of mass, in kg m².
    pub inertia: DMat3,
    /// The hinge to its parent.
    pub joint: Option<Joint>,
}

/// A solid piece of a body.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// Its form and size.
    pub geometry: Geometry,
    /// Its centre.
    pub position: DVec3,
    /// From its own axes to the robot's.
    pub rotation: DQuat,
    /// Shapes of one part never collide with each other, like the two halves of a hinge.
    pub part: usize,
}

/// The form of a shape, in its own axes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Geometry {
    /// A box.
    Box {
        /// Half of each side.
        half: DVec3,
    },
    /// A cylinder along z.
    Cylinder {
        /// Its radius.
        radius: f64,
        /// Half of its length.
        half_length: f64,
    },
}

/// A hinge. Its angle is the child's right-handed turn about `axis`, relative to the parent.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// The parent's index.
    pub parent: usize,
    /// A point on the axis.
    pub anchor: DVec3,
    /// A unit vector.
    pub axis: DVec3,
    /// What turns it; `None` swings freely.
    pub motor: Option<Motor>,
}

impl Joint {
    /// The angle of its end stops, if its motor has them.
    pub fn limit(&self) -> Option<f64> {
        match self.motor?.control {
            Control::LimitedAngle { limit, .. } => Some(limit),
            _ => None,
        }
    }
}

/// A motor: a constraint on a joint's speed with a cap on its torque, unless it is one of
/// [`PositionServos`](super::PositionServos).
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motor {
    /// What a neuron's output u, in 0..1, commands.
    pub control: Control,
    /// The neuron that drives it.
    pub neuron: usize,
    /// In N m. A position servo's may be infinite.
    pub max_torque: f64,
    /// In rad/s. At 0 the motor only holds its joint still.
    pub max_speed: f64,
}

/// How a motor reads its neuron.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Control {
    /// A servo, whose target angle is (2u - 1) `reach`.
    Angle {
        /// In rad.
        reach: f64,
    },
    /// A wheel, whose target speed is (2u - 1) `max_speed`.
    Speed,
    /// A servo as for `Angle`, with end stops. Its body never collides with its parent.
    LimitedAngle {
        /// In rad.
        reach: f64,
        /// The stops are at plus and minus this, in rad.
        limit: f64,
    },
}

impl Control {
    /// A servo's greatest target angle, in rad.
    pub fn reach(self) -> Option<f64> {
        match self {
            Self::Angle { reach } | Self::LimitedAngle { reach, .. } => Some(reach),
            Self::Speed => None,
        }
    }
}

/// A source of inputs to the brain.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sensor {
    /// Six inputs, at the robot's origin on the root and in its axes: the acceleration less gravity
    /// in m/s², then the rate of turn in rad/s.
    Imu,
    /// One input: 1 - d / 0.255 m for the nearest surface d along the ray, or else 0.
    Infrared(Mount),
    /// One input in 0.04..1: the light from lamps in plain view within 42° of the ray.
    Light(Mount),
}

impl Sensor {
    /// The number of inputs that it fills.
    pub fn inputs(&self) -> usize {
        match self {
            Self::Imu => 6,
            Self::Infrared(_) | Self::Light(_) => 1,
        }
    }

    fn mount(&self) -> Option<Mount> {
        match *self {
            Self::Imu => None,
            Self::Infrared(mount) | Self::Light(mount) => Some(mount),
        }
    }
}

/// Where a sensor sits and looks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mount {
    /// The body that carries it.
    pub body: usize,
    /// Where its ray starts.
    pub position: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}
