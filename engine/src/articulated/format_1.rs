//! A world in mid-trial, as snapshots of format 1 hold it.

use super::simulation::{Setting, Stored};
use super::strain::Gauge;
use super::{Environment, FrictionModel, Light, Model, Obstacle, Physics};
use crate::snapshot::{Kind, Snapshot, SnapshotError};
use glam::DVec3;
use serde::Deserialize;

#[derive(Deserialize)]
struct World {
    model: Model,
    gravity: DVec3,
    floor: bool,
    friction: f64,
    obstacles: Vec<Obstacle>,
    lights: Vec<Light>,
    time_step: f64,
    control_period: u32,
    friction_model: FrictionModel,
    self_collision: bool,
    contact_recovery: f64,
    contact_compliance: f64,
    contact_slip: f64,
    servo_gain: f64,
    normal_sweeps: u32,
    friction_sweeps: u32,
    sensor_noise: f64,
    motor_noise: f64,
    noise_seed: u64,
    steps: u32,
    gauge: Gauge,
    state: Vec<f32>,
}

pub(super) fn read(snapshot: &Snapshot) -> Result<Stored, SnapshotError> {
    let old: World = snapshot.content(Kind::ArticulatedWorld)?;
    let World { gravity, floor, friction, obstacles, lights, .. } = old;
    let environment = Environment { gravity, floor, friction, obstacles, lights, height_map: None };
    let physics = Physics {
        time_step: old.time_step,
        control_period: old.control_period,
        friction_model: old.friction_model,
        self_collision: old.self_collision,
        contact_recovery: old.contact_recovery,
        contact_compliance: old.contact_compliance,
        contact_slip: old.contact_slip,
        servo_gain: old.servo_gain,
        normal_sweeps: old.normal_sweeps,
        friction_sweeps: old.friction_sweeps,
        sensor_noise: old.sensor_noise,
        motor_noise: old.motor_noise,
        ..Physics::default()
    };
    let setting = Setting { model: old.model, environment, physics, noise_seed: old.noise_seed };
    Ok((setting, old.steps, old.gauge, old.state, Default::default(), Vec::new()))
}
