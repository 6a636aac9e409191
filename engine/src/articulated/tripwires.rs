//! Conditions on which a task has a trial end early. What that means for the score is the task's
//! to say.

use super::components::{Root, Turn, Whole};
use super::view::View;
use super::{Body, Control, Simulation, Trial};
use crate::lanes::{Lanes, Quat, read_lane};
use glam::{DQuat, DVec3};
use std::collections::VecDeque;

/// When to end a trial early. By default, never.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tripwires {
    /// The most that the velocity of the root's centre of mass may change in one step, in m/s.
    pub velocity_change: Option<f64>,
    /// The most that the root's angular velocity may change in one step, in rad/s.
    pub spin_change: Option<f64>,
    /// How often any one motor may be told to reverse.
    pub reversals: Option<Reversals>,
}

/// A limit on a motor's changes of direction. A servo's direction is the way that its target moves,
/// and a wheel's is the sign of its target speed. Standing still keeps the last direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reversals {
    /// The most that are allowed.
    pub most: u32,
    /// The number of latest commands among which they are counted.
    pub commands: u32,
}

/// Which of the [`Tripwires`] ended a trial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trip {
    /// The change of the root's velocity or spin.
    Jolt,
    /// The reversals of a motor.
    Reversals,
}

/// Follows one trial, and says when it trips a wire. [`simulate`](super::simulate) keeps its own.
#[derive(Clone, Debug)]
pub struct TripwireMonitor {
    wires: Tripwires,
    root_centre: DVec3,
    /// The root's velocity and spin after the last step.
    motion: [DVec3; 2],
    motors: Vec<MotorHistory>,
    ticks: u32,
}

#[derive(Clone, Debug)]
struct MotorHistory {
    slot: usize,
    is_servo: bool,
    command: Option<f32>,
    rises: Option<bool>,
    /// The ticks of its latest reversals.
    reversals: VecDeque<u32>,
}

impl TripwireMonitor {
    /// For a trial at its start; `None` if it has no wires.
    pub fn new(trial: &Trial) -> Option<Self> {
        let history = |(slot, body): (usize, &Body)| {
            let motor = body.joint?.motor.filter(|motor| motor.max_speed > 0.0)?;
            let is_servo = motor.control != Control::Speed;
            let reversals = VecDeque::new();
            Some(MotorHistory { slot, is_servo, command: None, rises: None, reversals })
        };
        (trial.tripwires != Tripwires::default()).then(|| Self {
            wires: trial.tripwires,
            root_centre: trial.model.bodies[0].centre,
            motion: [DVec3::ZERO; 2],
            motors: trial.model.bodies.iter().enumerate().filter_map(history).collect(),
            ticks: 0,
        })
    }

    /// Call it once after each step of the trial's simulation.
    pub fn check(&mut self, simulation: &Simulation) -> Option<Trip> {
        let (pack, step) = (simulation.pack(), simulation.steps().wrapping_sub(1));
        let View { whole, root, turns, .. } = &View::new(pack);
        let has_ticked = pack.systems.constants.ticks_after(step);
        let jolt = self.after_step(&whole[0], &root[0], 0);
        jolt.or_else(|| has_ticked.then(|| self.after_commands(turns, 0))?)
    }

    pub(super) fn after_step<L: Lanes>(
        &mut self,
        whole: &Whole<L>,
        root: &Root<L>,
        lane: usize,
    ) -> Option<Trip> {
        let limits = [self.wires.velocity_change, self.wires.spin_change];
        if limits == [None; 2] {
            return None;
        }
        let (twist, rotation): (_, Quat<f32>) =
            (&root.twist, read_lane::<L, _, _>(&whole.rotation, lane));
        let [velocity, spin] = [&twist.linear, &twist.angular].map(|it| DVec3::from(it.lane(lane)));
        let motion = [velocity + spin.cross(DQuat::from(rotation) * self.root_centre), spin];
        let before = std::mem::replace(&mut self.motion, motion);
        let is_over = |index: usize| {
            let change = motion[index].distance_squared(before[index]);
            limits[index].is_some_and(|limit| change > limit * limit)
        };
        (is_over(0) || is_over(1)).then_some(Trip::Jolt)
    }

    /// Call it once for each tick of the brain.
    pub(super) fn after_commands<L: Lanes>(
        &mut self,
        turns: &[Turn<L>],
        lane: usize,
    ) -> Option<Trip> {
        let limit = self.wires.reversals?;
        self.ticks += 1;
        let counts = (self.motors.iter_mut())
            .map(|motor| motor.count(turns[motor.slot].command.lane(lane), self.ticks, limit));
        (counts.max()? > limit.most as usize).then_some(Trip::Reversals)
    }
}

impl MotorHistory {
    /// Takes in a command, and gives the number of reversals among the latest.
    fn count(&mut self, command: f32, tick: u32, limit: Reversals) -> usize {
        let last = self.command.replace(command).unwrap_or(command);
        let movement = if self.is_servo { command - last } else { command };
        if movement != 0.0 && self.rises.replace(movement > 0.0) == Some(movement < 0.0) {
            self.reversals.push_back(tick);
        }
        // It takes three commands to show a servo's reversal, and two to show a wheel's.
        let span = limit.commands.saturating_sub(if self.is_servo { 2 } else { 1 });
        while self.reversals.front().is_some_and(|&reversal| tick - reversal >= span) {
            self.reversals.pop_front();
        }
        self.reversals.len()
    }
}
