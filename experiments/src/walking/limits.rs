//! What keeps a trial from counting, or cuts it short.

use morphevo_engine::articulated::{Ending, Lift, Physics, Reversals, Trip, Tripwires};

/// A motor's reversals are counted over this time, in seconds, as in RoboGen.
const BURN_OUT_WINDOW: f64 = 0.5;
/// Lets rounding not decide whether a ledge of just `max_lift` is too high, in m.
const LIFT_SLACK: f64 = 1e-6;

crate::settings! {
    /// What keeps a trial from counting, or cuts it short.
    pub struct LimitSettings {
        /// A robot starts on the ground under its core, and may be lifted by this much more to
        /// clear what is under its limbs, in m. One that needs more does not fit, and has no score.
        max_lift: f64 = 0.05, in 0.0..=1000.0;
        /// Whether a robot with no motor scores 0, so that it gains nothing by falling over.
        needs_motor: bool = false;
        /// Whether a trial has no score if the core's motion changes by more than the next two
        /// settings allow: RoboGen's `capAcceleration`.
        cap_acceleration: bool = false;
        /// The most that the core's velocity may then change in one step, in m/s.
        max_velocity_change: f64 = 15.0, in 0.0..=1_000_000.0;
        /// The most that its angular velocity may then change in one step, in rad/s.
        max_spin_change: f64 = 25.0, in 0.0..=1_000_000.0;
        /// Whether a motor that reverses too often burns out, which ends the trial. The robot is
        /// scored where it stands.
        burn_out: bool = false;
        /// The most reversals a second that a motor then tolerates, over any half second: RoboGen's
        /// `maxDirectionShiftsPerSecond`.
        max_reversals: f64 = 16.0, in 0.0..=1_000_000.0;
    }
}

impl LimitSettings {
    pub(super) fn allows(&self, lift: &Lift) -> bool {
        lift.height <= self.max_lift + LIFT_SLACK
    }

    pub(super) fn tripwires(&self, physics: &Physics) -> Tripwires {
        let tick = physics.time_step * f64::from(physics.control_period);
        Tripwires {
            velocity_change: self.cap_acceleration.then_some(self.max_velocity_change),
            spin_change: self.cap_acceleration.then_some(self.max_spin_change),
            reversals: self.burn_out.then_some(Reversals {
                most: (self.max_reversals * BURN_OUT_WINDOW) as u32,
                commands: (BURN_OUT_WINDOW / tick + 1e-6) as u32,
            }),
        }
    }
}

/// Whether a robot broke the cap on acceleration before it was scored. What a paying robot does
/// after that only ends its walk.
pub(super) fn breaks_cap(ending: &Ending) -> bool {
    ending.trip == Some(Trip::Jolt) && ending.marked.steps == ending.last.steps
}
