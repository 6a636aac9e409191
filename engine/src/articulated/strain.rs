//! Measures of how far a trial leans on the solver's approximations.

use super::Strain;
use super::components::Columns;
use super::probes::{motor_impulse, motor_work};
use super::step::Systems;
use crate::lanes::Lanes;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// The running totals behind a [`Strain`].
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Gauge {
    pub strain: Strain,
    /// The starting energy plus the motors' net work so far, in J.
    allowance: f64,
}

impl Gauge {
    pub fn new(columns: &Columns<f32>, systems: &Systems<f32>) -> Self {
        Self { strain: Strain::default(), allowance: energy(columns, systems) }
    }

    /// Takes in the step just done. `speeds` are the hinges' speeds before it.
    pub fn observe(&mut self, columns: &Columns<f32>, systems: &Systems<f32>, speeds: &[f32]) {
        let (strain, contacts) = (&mut self.strain, &systems.collisions.contacts);
        let deepest = contacts.slots().iter().map(|contact| contact.depth).fold(0.0, f32::max);
        strain.worst_penetration = strain.worst_penetration.max(deepest.into());

        for (slot, (hinge, turn)) in columns.hinges.iter().zip(columns.turns.iter()).enumerate() {
            if hinge.max_torque > 0.0 {
                let target = systems.controllers.targets[slot];
                let impulse = motor_impulse(hinge, turn, target);
                let torque =
                    f64::from(impulse.abs() / (hinge.max_torque * systems.constants.time_step));
                strain.motor_steps += 1;
                strain.motor_steps_over_cap += u64::from(torque > 1.1);
                strain.worst_torque = strain.worst_torque.max(torque);
                let work = f64::from(motor_work(hinge, turn, target, speeds[slot]));
                strain.motor_work += work.max(0.0);
                self.allowance += work;
            }
        }
        strain.energy_gained = strain.energy_gained.max(energy(columns, systems) - self.allowance);
    }
}

/// Kinetic plus potential energy, in J.
fn energy(columns: &Columns<f32>, systems: &Systems<f32>) -> f64 {
    let kinetic = f32::vectorize_fused(
        #[inline(always)]
        || {
            let mut sum = 0.0;
            for (placed, placement) in columns.placed.iter().zip(&*columns.placements) {
                let twist = columns.root.twist + placement.twist;
                sum += f64::from(placed.inertia.momentum(twist).dot(twist)) / 2.0;
            }
            for (hinge, turn) in columns.hinges.iter().zip(&*columns.turns) {
                sum += f64::from(hinge.rotor * turn.speed * turn.speed) / 2.0;
            }
            sum
        },
    );
    let fall = DVec3::from(systems.constants.gravity).dot(columns.whole.centre.into());
    kinetic - f64::from(columns.root.mass) * fall
}
