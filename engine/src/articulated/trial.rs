//! What the solver is asked, and what it answers.

use super::{Model, Probes, Readings, Route, Trip, Tripwires};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};

/// Where a robot starts, at rest. It is lifted until it clears the ground and every obstacle;
/// [`lift`](super::lift) says how far.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Start {
    /// Of the robot's origin, in m.
    pub x: f64,
    /// Of the robot's origin, in m.
    pub y: f64,
    /// Anticlockwise from above, in rad.
    pub azimuth: f64,
    /// The gap under the robot, in m. With no ground, its lowest point is this far above z = 0.
    pub clearance: f64,
}

impl Default for Start {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, azimuth: 0.0, clearance: 0.002 }
    }
}

/// One robot's run from one start.
#[derive(Clone, Copy, Debug)]
pub struct Trial<'a> {
    /// The robot.
    pub model: &'a Model,
    /// Where it starts.
    pub start: Start,
    /// The number of steps after which [`Ending::marked`] is taken; at most the trial's length.
    pub mark: u32,
    /// The oscillators' clock at the start, in seconds.
    pub clock: f64,
    /// The key of its sensor and motor noise.
    pub noise_seed: u64,
    /// What to measure on the way.
    pub probes: Probes,
    /// When to end it early. A [`Simulation`](super::Simulation) leaves that to its caller.
    pub tripwires: Tripwires,
    /// Points to visit.
    pub route: Option<&'a Route>,
}

impl<'a> Trial<'a> {
    /// A trial from the origin, marked at its end, with no probes or tripwires.
    pub fn new(model: &'a Model) -> Self {
        let (start, probes, tripwires, route) = Default::default();
        Self { model, start, mark: u32::MAX, clock: 0.0, noise_seed: 0, probes, tripwires, route }
    }
}

/// The rigid motion that takes a body from its place in the [`Model`] to its place in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// Applied first.
    pub rotation: DQuat,
    /// Applied second.
    pub translation: DVec3,
}

impl Pose {
    /// Where a point of the model now is.
    #[inline]
    pub fn transform(&self, point: DVec3) -> DVec3 {
        self.rotation * point + self.translation
    }
}

/// A robot at one moment of its trial.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Moment {
    /// Each body's pose.
    pub poses: Vec<Pose>,
    /// The number of steps taken.
    pub steps: u32,
    /// What the trial's probes have measured so far.
    pub readings: Readings,
}

/// How a trial that kept its numbers finite ended.
#[derive(Clone, Debug, PartialEq)]
pub struct Ending {
    /// At [`Trial::mark`], or after the last step if that came first.
    pub marked: Moment,
    /// After the last step.
    pub last: Moment,
    /// The tripwire that ended it, if one did.
    pub trip: Option<Trip>,
}

/// A trial whose speeds left all physical bounds. Its lane-mates are unharmed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the simulation diverged at step {step}")]
pub struct Diverged {
    /// The step in which it happened, from 0.
    pub step: u32,
}

/// Measures of how far a trial has leaned on the solver's approximations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Strain {
    /// The deepest contact, in m.
    pub worst_penetration: f64,
    /// The number of steps times the number of motors.
    pub motor_steps: u64,
    /// How many of those had a torque over 110% of the cap.
    pub motor_steps_over_cap: u64,
    /// The greatest torque, as a share of the cap.
    pub worst_torque: f64,
    /// The work that motors did on the robot, counting only steps in which it was positive, in J.
    pub motor_work: f64,
    /// The greatest amount by which the robot's kinetic and potential energy has stood above its
    /// starting energy plus the motors' net work, in J. True contacts only take energy away.
    pub energy_gained: f64,
}
