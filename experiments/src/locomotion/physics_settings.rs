//! The settings of the walkers' world and solver.

use super::formats::scene::Friction;
use morphevo_engine::articulated::Physics;

crate::settings! {
    /// The world, besides its obstacles and lights.
    pub struct WorldSettings {
        /// The coefficient of friction at every contact, from 0 to 100, or "terrain" for that of
        /// `environment`.
        friction: Friction = Friction::default();
        /// In m/s², with z up.
        gravity: [f64; 3] = [0.0, 0.0, -9.81], in -1000.0..=1000.0;
        /// Whether there is an endless floor at z = 0.
        floor: bool = true;
        /// The gap under a robot at its start, in m.
        clearance: f64 = 0.002, in 0.0..=10.0;
    }

    /// The solver's parameters.
    pub struct PhysicsSettings {
        /// In seconds. Smaller is slower and more exact.
        time_step: f64 = Physics::default().time_step, in 0.0001..=0.05;
        /// Brain ticks per second. A tick must last a whole number of steps.
        control_rate: f64 = 25.0, in 0.1..=10_000.0;
        /// The limit on friction: "cone" is the same in every direction, and "box", as in RoboGen,
        /// is 1.41 times as high along the diagonals.
        friction_model: FrictionShape = FrictionShape::Cone;
        /// Whether a robot's limbs collide with each other.
        self_collision: bool = Physics::default().self_collision;
        /// The share of a contact's depth that one step aims to undo. More is bouncier, and over 1
        /// creates energy.
        contact_recovery: f64 = Physics::default().contact_recovery, in 0.0..=4.0;
        /// The speed at which a contact yields to force, in (m/s)/N. More is softer.
        contact_compliance: f64 = Physics::default().contact_compliance, in 0.00001..=100.0;
        /// The speed at which a sticking contact creeps under force, in (m/s)/N.
        contact_slip: f64 = Physics::default().contact_slip, in 0.0..=100.0;
        /// The share of a servo's error that one step aims to undo.
        servo_gain: f64 = Physics::default().servo_gain, in 0.001..=1.0;
        /// Sweeps without friction in each step, which set the friction limits.
        normal_sweeps: u32 = Physics::default().normal_sweeps, in 1..=100;
        /// Sweeps with friction in each step. More is slower and more exact.
        friction_sweeps: u32 = Physics::default().friction_sweeps, in 1..=100;
        /// Each input is multiplied by 1 + this times a standard normal variate.
        sensor_noise: f64 = Physics::default().sensor_noise, in 0.0..=10.0;
        /// Each motor command is multiplied by 1 + a uniform variate within plus and minus this.
        motor_noise: f64 = Physics::default().motor_noise, in 0.0..=10.0;
    }
}

crate::choice! {
    /// The shape of the limit on friction.
    pub enum FrictionShape {
        /// The same in every direction.
        Cone = "cone",
        /// A limit for each tangent.
        Box = "box",
    }
}
