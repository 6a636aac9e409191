//! The surroundings of a trial, and the solver's own parameters.

use super::HeightMap;
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// Everything that stands still. The z axis points up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Environment {
    /// In m/s².
    pub gravity: DVec3,
    /// Whether there is an endless floor at z = 0.
    pub floor: bool,
    /// Coulomb's coefficient, for every contact.
    pub friction: f64,
    /// Fixed boxes.
    pub obstacles: Vec<Obstacle>,
    /// Lamps, for light sensors.
    pub lights: Vec<Light>,
    /// Uneven ground, which takes the floor's place. Obstacles and lamps stay where they are.
    pub height_map: Option<HeightMap>,
}

impl Environment {
    /// Whether there is a floor, and no height map in its place.
    pub fn has_flat_floor(&self) -> bool {
        self.floor && self.height_map.is_none()
    }
}

impl Default for Environment {
    /// A bare floor of friction 1 on Earth.
    fn default() -> Self {
        let gravity = DVec3::new(0.0, 0.0, -9.81);
        let (obstacles, lights, height_map) = Default::default();
        Self { gravity, floor: true, friction: 1.0, obstacles, lights, height_map }
    }
}

/// A fixed box.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Obstacle {
    /// Its centre.
    pub position: DVec3,
    /// From its own axes to the world's.
    pub rotation: DQuat,
    /// Half of each side.
    pub half: DVec3,
}

/// A point lamp.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// Where it is.
    pub position: DVec3,
    /// 1 for a standard lamp.
    pub intensity: f64,
}

/// The shape of the limit on friction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrictionModel {
    /// The same in every direction.
    Cone,
    /// Each tangent has its own limit, so a diagonal slide meets √2 times the friction.
    Box,
    /// The two tangents share the limit, so a diagonal slide meets 1/√2 times the friction. It is
    /// MuJoCo's; contacts that are not [`DampedContacts`] take it for a cone.
    Pyramid,
}

/// MuJoCo's contacts and joint limits: critically damped springs, scaled to the masses that meet.
/// With them, box friction is taken for a cone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct DampedContacts {
    /// The time in which an overlap fades, in seconds.
    pub time_constant: f64,
    /// Sweeps in each step.
    pub sweeps: u32,
}

impl Default for DampedContacts {
    fn default() -> Self {
        Self { time_constant: 0.02, sweeps: 6 }
    }
}

/// Servos whose torque is `stiffness` (target - angle) - `damping` speed, up to their cap.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PositionServos {
    /// In N m / rad.
    pub stiffness: f64,
    /// In N m s / rad.
    pub damping: f64,
    /// The inertia of a rotor, which its joint alone feels, in kg m².
    pub armature: f64,
}

impl Default for PositionServos {
    /// Revolve2's.
    fn default() -> Self {
        Self { stiffness: 5.0, damping: 0.05, armature: 0.002 }
    }
}

/// The solver's parameters.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Physics {
    /// In seconds.
    pub time_step: f64,
    /// The brain ticks once in this many steps.
    pub control_period: u32,
    /// The shape of the limit on friction.
    pub friction_model: FrictionModel,
    /// Whether a robot's bodies collide with each other.
    pub self_collision: bool,
    /// The share of a contact's depth that one step aims to undo.
    pub contact_recovery: f64,
    /// The speed at which a contact yields to force, in (m/s)/N.
    pub contact_compliance: f64,
    /// The speed at which a sticking contact creeps under force, in (m/s)/N.
    pub contact_slip: f64,
    /// The share of a servo's error that one step aims to undo.
    pub servo_gain: f64,
    /// Sweeps without friction, which set the friction limits.
    pub normal_sweeps: u32,
    /// Sweeps with friction.
    pub friction_sweeps: u32,
    /// Each input is multiplied by 1 + this times a standard normal variate.
    pub sensor_noise: f64,
    /// Each motor command is multiplied by 1 + a uniform variate in ± this.
    pub motor_noise: f64,
    /// The number of steps before the brain's first tick, from 1 to `control_period`.
    pub first_tick: u32,
    /// In place of RoboGen's springy contacts, with their recovery, compliance, slip and sweeps.
    pub damped_contacts: Option<DampedContacts>,
    /// In place of RoboGen's servos, which hold a speed, with their gain and top speed.
    pub position_servos: Option<PositionServos>,
}

impl Default for Physics {
    fn default() -> Self {
        Self {
            time_step: 0.005,
            control_period: 8,
            friction_model: FrictionModel::Cone,
            self_collision: true,
            contact_recovery: 0.96,
            contact_compliance: 0.01,
            contact_slip: 0.01,
            servo_gain: 0.5,
            normal_sweeps: 4,
            friction_sweeps: 4,
            sensor_noise: 0.0,
            motor_noise: 0.0,
            first_tick: 1,
            damped_contacts: None,
            position_servos: None,
        }
    }
}
