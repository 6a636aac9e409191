//! Walkers under a caller's controller, in the terms of reinforcement learning: rows of observations
//! and actions that are as wide for every body, rewards, and the ends of episodes.

use super::{Outcome, Trial};
use crate::{Error, Result};
use morphevo_engine::articulated::{Model, Observation, Pose};
use rayon::prelude::*;
use std::ops::Range;

/// The most columns that padding can give to each kind.
const PADDING_LIMIT: usize = 4096;
/// The fewest robots whose rewards are worth handing to another thread.
const ROBOTS_PER_TASK: usize = 64;

/// Robots that step together while the caller takes the place of their brains, as in
/// [`locomotion::Batch`](crate::locomotion::Batch), which describes each method.
pub trait Controlled: Send + Sync {
    /// A robot's bodies, joints and sensors.
    fn model(&self, robot: usize) -> &Model;
    /// The time of a solver's step and of a [`step`](Self::step), in seconds.
    fn periods(&self) -> [f64; 2];
    /// Starts some robots again, each in a trial.
    fn reset(&mut self, trials: &[(usize, Trial)]);
    /// Gives each motor of each robot a command in 0..1, and steps to the next tick.
    fn step(&mut self, commands: &[&[f32]]) -> Result<()>;
    /// What a robot senses and does.
    fn observe(&self, robot: usize) -> &Observation;
    /// Its finite score so far.
    fn score(&self, robot: usize) -> f64;
    /// Its outcome once its trial is over, and whether that is because its time is up.
    fn ending(&self, robot: usize) -> Option<(Outcome, bool)>;
}

/// The room that every robot has in a row.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Padding {
    /// For actions.
    pub motors: usize,
    /// For angles, and again for speeds.
    pub joints: usize,
    /// For its brain's inputs.
    pub sensors: usize,
}

impl Padding {
    fn to_array(self) -> [usize; 3] {
        [self.motors, self.joints, self.sensors]
    }

    /// The least that has room for both.
    fn union(self, other: Self) -> Self {
        let [motors, joints, sensors] =
            std::array::from_fn(|kind| self.to_array()[kind].max(other.to_array()[kind]));
        Self { motors, joints, sensors }
    }

    /// The fields of a row of observations, each with its columns.
    pub fn fields(self) -> [(&'static str, Range<usize>); 8] {
        let mut end = 0;
        let widths = [
            ("time", 1),
            ("position", 3),
            ("orientation", 4),
            ("velocity", 3),
            ("spin", 3),
            ("joint_angles", self.joints),
            ("joint_speeds", self.joints),
            ("sensors", self.sensors),
        ];
        widths.map(|(name, width)| {
            end += width;
            (name, end - width..end)
        })
    }

    /// The length of a row of observations.
    pub fn width(self) -> usize {
        self.fields().iter().map(|(_, columns)| columns.len()).sum()
    }
}

/// What a step did to one robot.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Transition {
    /// The change in its score. An episode's rewards add up to its score, unless it fails.
    pub reward: f64,
    /// Their sum so far.
    pub score: f64,
    /// Whether its trial has failed, or was cut short by a rule of the task.
    pub terminated: bool,
    /// Whether its time is up.
    pub truncated: bool,
    /// Whether its trial has failed.
    pub failed: bool,
}

struct Episode {
    /// What the robot itself needs.
    size: Padding,
    /// Its joints: those with motors, in the order of the actions, and then the rest.
    joints: Vec<usize>,
    latest: Transition,
}

type Rescore = Box<dyn Fn(Outcome) -> Outcome + Send + Sync>;

/// One episode for each of some robots, of any bodies.
pub struct Episodes {
    batch: Box<dyn Controlled>,
    rescore: Rescore,
    padding: Padding,
    episodes: Vec<Episode>,
}

impl Episodes {
    pub(super) fn new(
        batch: Box<dyn Controlled>,
        robots: usize,
        padding: Option<Padding>,
        rescore: Rescore,
    ) -> Result<Self> {
        let episode = |robot| {
            let model = batch.model(robot);
            let has_motor = |joint: &usize| {
                model.bodies[joint + 1].joint.is_some_and(|joint| joint.motor.is_some())
            };
            let (driven, loose): (Vec<_>, Vec<_>) =
                (0..model.bodies.len() - 1).partition(has_motor);
            let (motors, sensors) = (driven.len(), batch.observe(robot).sensors.len());
            let joints = [driven, loose].concat();
            let size = Padding { motors, joints: joints.len(), sensors };
            Episode { size, joints, latest: Transition::default() }
        };
        let episodes: Vec<Episode> = (0..robots).map(episode).collect();
        let needed = episodes.iter().map(|it| it.size).fold(Padding::default(), Padding::union);
        let padding = padding.unwrap_or(needed);
        if padding.union(needed) != padding || padding.to_array().iter().any(|&n| n > PADDING_LIMIT)
        {
            let Padding { motors, joints, sensors } = needed;
            return Err(Error::input(format!(
                "the padding needs room for {motors} motors, {joints} joints and {sensors} sensors, \
                 and can have up to {PADDING_LIMIT} of each"
            )));
        }
        Ok(Self { batch, rescore, padding, episodes })
    }

    /// The room in each row.
    pub fn padding(&self) -> Padding {
        self.padding
    }

    /// How much of it each robot uses.
    pub fn sizes(&self) -> impl ExactSizeIterator<Item = Padding> {
        self.episodes.iter().map(|episode| episode.size)
    }

    /// The time that a step takes the robots on, in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.batch.periods()[1]
    }

    /// Starts some robots again, each given by its index and its trial.
    pub fn reset(&mut self, trials: &[(usize, Trial)]) -> Result<()> {
        if let Some((robot, _)) = trials.iter().find(|(robot, _)| *robot >= self.episodes.len()) {
            return Err(Error::input(format!("there is no robot {robot}")));
        }
        self.batch.reset(trials);
        trials.iter().for_each(|&(robot, _)| self.episodes[robot].latest = Transition::default());
        Ok(())
    }

    /// Steps under a row of actions for each robot, in which -1 to 1 spans a motor's range. What
    /// stands in the padding, or in the row of a robot whose episode is over, is ignored.
    pub fn step(&mut self, actions: &[f64]) -> Result<()> {
        let (robots, width) = (self.episodes.len(), self.padding.motors);
        if actions.len() != robots * width {
            let given = actions.len();
            return Err(Error::input(format!("expected {robots} x {width} actions, got {given}")));
        }
        let command = |action: &f64| ((action.clamp(-1.0, 1.0) + 1.0) / 2.0) as f32;
        let mut commands: Vec<f32> = actions.iter().map(command).collect();
        for (robot, _) in self.episodes.iter().enumerate().filter(|(_, it)| it.is_over()) {
            commands[robot * width..][..width].fill(0.5);
        }
        let row = |(robot, it): (usize, &Episode)| &commands[robot * width..][..it.size.motors];
        self.batch.step(&Vec::from_iter(self.episodes.iter().enumerate().map(row)))?;
        let each = (0..robots).into_par_iter().with_min_len(ROBOTS_PER_TASK);
        let transitions: Vec<Transition> = each.map(|robot| self.transition(robot)).collect();
        self.episodes.iter_mut().zip(transitions).for_each(|(episode, it)| episode.latest = it);
        Ok(())
    }

    /// A `fitness` formula has a value only at the end, so the last reward makes up the difference.
    fn transition(&self, robot: usize) -> Transition {
        let before = self.episodes[robot].latest;
        if self.episodes[robot].is_over() {
            return Transition { reward: 0.0, ..before };
        }
        let ending = self.batch.ending(robot).map(|(it, timed)| ((self.rescore)(it), timed));
        let (score, terminated, truncated, failed) = match ending {
            None => (self.batch.score(robot), false, false, false),
            Some((outcome, _)) if outcome.failed() => (before.score, true, false, true),
            Some((outcome, is_time_up)) => (outcome.score, !is_time_up, is_time_up, false),
        };
        Transition { reward: score - before.score, score, terminated, truncated, failed }
    }

    /// What the latest step did to each robot.
    pub fn transitions(&self) -> impl Iterator<Item = Transition> {
        self.episodes.iter().map(|episode| episode.latest)
    }

    /// A row for each robot, laid out as [`Padding::fields`] says, with 0 in the padding.
    pub fn observations(&self) -> Vec<f32> {
        let (fields, width) = (self.padding.fields(), self.padding.width());
        let [time, position, orientation, velocity, spin, angles, speeds, sensors] =
            fields.map(|(_, columns)| columns.start);
        let [time_step, _] = self.batch.periods();
        let mut rows = vec![0.0; self.episodes.len() * width];
        for ((robot, episode), row) in self.episodes.iter().enumerate().zip(rows.chunks_mut(width))
        {
            let seen = self.batch.observe(robot);
            let Pose { translation, rotation } = seen.moment.poses[0];
            let mut put = |start: usize, values: &[f64]| {
                // Adding 0 clears the sign of a zero, which lane-mates can flip.
                row[start..].iter_mut().zip(values).for_each(|(cell, &it)| *cell = it as f32 + 0.0);
            };
            put(time, &[f64::from(seen.moment.steps) * time_step]);
            put(position, &translation.to_array());
            put(orientation, &rotation.to_array());
            put(velocity, &seen.velocity.to_array());
            put(spin, &seen.spin.to_array());
            for (place, &joint) in episode.joints.iter().enumerate() {
                row[angles + place] = seen.joint_angles[joint];
                row[speeds + place] = seen.joint_speeds[joint];
            }
            row[sensors..][..seen.sensors.len()].copy_from_slice(&seen.sensors);
        }
        rows
    }

    /// For each number of [`Self::observations`], whether it is a robot's own and not padding.
    pub fn observation_mask(&self) -> Vec<bool> {
        let row = |size: Padding| {
            let fields = self.padding.fields().into_iter().zip(size.fields());
            fields.flat_map(|((_, room), (_, own))| (0..room.len()).map(move |at| at < own.len()))
        };
        self.sizes().flat_map(row).collect()
    }
}

impl Episode {
    fn is_over(&self) -> bool {
        self.latest.terminated || self.latest.truncated
    }
}
