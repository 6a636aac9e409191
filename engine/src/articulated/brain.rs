//! A robot's brain without its body, to drive that body in another simulator.

use super::{Model, Motor, Physics};
use crate::neural::recurrent::Networks;

/// The brain of a [`Model`], from its start. Given the inputs of a trial, it gives that trial's
/// commands, apart from any motor noise.
pub struct Brain {
    network: Networks<f32>,
    motors: Vec<Motor>,
    physics: Physics,
    ticks: u64,
}

impl Brain {
    /// For a model that passes [`Model::check`].
    pub fn new(model: &Model, physics: &Physics) -> Self {
        let motors = model.bodies.iter().filter_map(|body| body.joint?.motor).collect();
        Self { network: Networks::new(&[&model.brain]), motors, physics: *physics, ticks: 0 }
    }

    /// The number of its inputs.
    pub fn inputs(&self) -> usize {
        self.network.inputs().len()
    }

    /// The time between ticks, in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.physics.time_step * f64::from(self.physics.control_period)
    }

    /// The time of its first tick, in seconds. Until then every target is 0.
    pub fn delay_seconds(&self) -> f64 {
        self.physics.time_step * f64::from(self.physics.first_tick)
    }

    /// Ticks once, and gives each motor's target: a servo's angle in rad, or a wheel's speed in rad/s.
    ///
    /// # Panics
    /// If there are not as many `inputs` as it has.
    pub fn tick(&mut self, inputs: &[f32]) -> Vec<f64> {
        let (step, period) = (self.physics.time_step as f32, self.physics.control_period);
        self.network.inputs_mut().copy_from_slice(inputs);
        let steps_before = self.ticks * u64::from(period) + u64::from(self.physics.first_tick) - 1;
        self.network.tick(steps_before as f32 * step, period as f32 * step);
        self.ticks += 1;
        let target = |motor: &Motor| {
            let command = 2.0 * self.network.outputs()[motor.neuron].clamp(0.0, 1.0) - 1.0;
            f64::from(command) * motor.control.reach().unwrap_or(motor.max_speed)
        };
        self.motors.iter().map(target).collect()
    }
}
