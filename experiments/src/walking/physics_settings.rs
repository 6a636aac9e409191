//! The settings of the walkers' world and solver.

use super::formats::scene::Friction;
use super::height_map::{HeightSource, Spacing};
use crate::settings::Invalid;
use morphevo_engine::articulated::{
    DampedContacts, FrictionModel, HeightMap, Physics, PositionServos,
};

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
        /// Uneven ground in the floor's place, centred on the origin: "none"; "rough", "hills" or
        /// "steps", which are generated; a CSV of heights in m, whose lines follow each other along
        /// +y, or its rows as lists; or a grey PNG, in which black is 0, white 1 m and the top +y.
        height_map: HeightSource = HeightSource::default();
        /// The distance between the map's points in m: one number, or two for x and y.
        height_map_spacing: Spacing = Spacing([0.1; 2]), in HeightMap::LEAST_SPACING..=100.0;
        /// Every height of the map is multiplied by this.
        height_map_scale: f64 = 1.0, in -1000.0..=1000.0;
        /// The seed of a generated map. It is not the run's, so that all runs meet the same ground.
        height_map_seed: u64 = 1;
        /// The gap under a robot at its start, in m.
        clearance: f64 = 0.002, in 0.0..=10.0;
    }

    /// The solver's parameters.
    pub struct PhysicsSettings {
        /// In seconds. Smaller is slower and more exact.
        time_step: f64 = Physics::default().time_step, in 0.0001..=0.05;
        /// Brain ticks per second. A tick must last a whole number of steps.
        control_rate: f64 = 25.0, in 0.1..=10_000.0;
        /// The law of contacts and joint limits: "springy", as in RoboGen, or "damped", as in MuJoCo.
        contact_model: ContactModel = ContactModel::Springy;
        /// The limit on friction: "cone" is the same in every direction. Along the diagonals, RoboGen's
        /// "box" (for springy contacts) is 1.41 times as high, and MuJoCo's "pyramid" (for damped
        /// ones) 0.71 times.
        friction_model: FrictionShape = FrictionShape::Cone;
        /// Whether a robot's limbs collide with each other.
        self_collision: bool = Physics::default().self_collision;
        /// The share of a springy contact's depth that one step aims to undo. More is bouncier, and over 1
        /// creates energy.
        contact_recovery: f64 = Physics::default().contact_recovery, in 0.0..=4.0;
        /// The speed at which a springy contact yields to force, in (m/s)/N. More is softer.
        contact_compliance: f64 = Physics::default().contact_compliance, in 0.00001..=100.0;
        /// The speed at which a springy contact that sticks creeps under force, in (m/s)/N.
        contact_slip: f64 = Physics::default().contact_slip, in 0.0..=100.0;
        /// The time in which a damped contact's depth fades, in seconds.
        contact_time: f64 = DampedContacts::default().time_constant, in 0.002..=1.0;
        /// The law of servos: "speed" holds a speed towards the target, as in RoboGen, and "position"
        /// pulls with a damped spring, as in Revolve2.
        servo_model: ServoModel = ServoModel::Speed;
        /// The share of a speed servo's error that one step aims to undo.
        servo_gain: f64 = Physics::default().servo_gain, in 0.001..=1.0;
        /// A position servo's torque for its error, in N m/rad.
        servo_stiffness: f64 = PositionServos::default().stiffness, in 0.0..=10_000.0;
        /// Its torque against its speed, in N m s/rad.
        servo_damping: f64 = PositionServos::default().damping, in 0.0..=1000.0;
        /// The inertia of its rotor, in kg m².
        servo_armature: f64 = PositionServos::default().armature, in 0.0..=100.0;
        /// With springy contacts, the sweeps without friction in each step, which set the friction limits.
        normal_sweeps: u32 = Physics::default().normal_sweeps, in 1..=100;
        /// The sweeps with friction that follow. More is slower and more exact.
        friction_sweeps: u32 = Physics::default().friction_sweeps, in 1..=100;
        /// With damped contacts, the sweeps in each step. More is slower and more exact.
        damped_sweeps: u32 = DampedContacts::default().sweeps, in 1..=200;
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
        /// One limit on the sum of both.
        Pyramid = "pyramid",
    }

    /// The law of contacts and joint limits.
    pub enum ContactModel {
        /// RoboGen's, which bounce.
        Springy = "springy",
        /// MuJoCo's, which do not.
        Damped = "damped",
    }

    /// The law of servos.
    pub enum ServoModel {
        /// RoboGen's constraint on the speed.
        Speed = "speed",
        /// Revolve2's damped spring.
        Position = "position",
    }
}

impl PhysicsSettings {
    pub(super) fn physics(&self) -> Result<Physics, Invalid> {
        let steps_per_tick = 1.0 / (self.control_rate * self.time_step);
        let control_period = steps_per_tick.round().max(1.0);
        if (steps_per_tick / control_period - 1.0).abs() > 1e-3 {
            let nearest = 1.0 / (control_period * self.time_step);
            let message = format!(
                "a brain tick must last a whole number of steps, not {steps_per_tick:.3}; with this \
             time step, the nearest `physics.control_rate` is {nearest:.4}"
            );
            return Err(Invalid::new(&["physics.control_rate", "physics.time_step"], message));
        }
        let is_damped = self.contact_model == ContactModel::Damped;
        if self.friction_model
            == if is_damped { FrictionShape::Box } else { FrictionShape::Pyramid }
        {
            let (contacts, friction) = (self.contact_model.name(), self.friction_model.name());
            let message = format!(
                "{contacts} contacts have no {friction} of friction; set `physics.friction_model = \"cone\"`"
            );
            return Err(Invalid::new(
                &["physics.friction_model", "physics.contact_model"],
                message,
            ));
        }
        Ok(Physics {
            time_step: self.time_step,
            control_period: control_period as u32,
            friction_model: match self.friction_model {
                FrictionShape::Cone => FrictionModel::Cone,
                FrictionShape::Box => FrictionModel::Box,
                FrictionShape::Pyramid => FrictionModel::Pyramid,
            },
            self_collision: self.self_collision,
            contact_recovery: self.contact_recovery,
            contact_compliance: self.contact_compliance,
            contact_slip: self.contact_slip,
            servo_gain: self.servo_gain,
            normal_sweeps: self.normal_sweeps,
            friction_sweeps: self.friction_sweeps,
            sensor_noise: self.sensor_noise,
            motor_noise: self.motor_noise,
            first_tick: 1,
            damped_contacts: is_damped.then_some(DampedContacts {
                time_constant: self.contact_time,
                sweeps: self.damped_sweeps,
            }),
            position_servos: (self.servo_model == ServoModel::Position).then_some(PositionServos {
                stiffness: self.servo_stiffness,
                damping: self.servo_damping,
                armature: self.servo_armature,
            }),
        })
    }

    /// A spring k that is explicit and a damper d that is implicit are stable over a step h if
    /// k h² < 4 I + 2 h d, for the inertia I. A light limb adds little to the armature's.
    pub(super) fn stiffness_warning(&self) -> Option<String> {
        let step = self.time_step;
        let most = (4.0 * self.servo_armature + 2.0 * step * self.servo_damping) / (step * step);
        (self.servo_model == ServoModel::Position && self.servo_stiffness >= most).then(|| {
            format!(
                "at this time step, servos on light limbs can diverge with a \
                 `physics.servo_stiffness` over {most:.1}; shorten `physics.time_step`"
            )
        })
    }
}
