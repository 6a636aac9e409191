//! One trial, step by step.

use super::components::{Hinge, Turn, Whole};
use super::format_1;
use super::pack::Pack;
use super::probes::{Meters, motor_impulse};
use super::sampling::Sampler;
use super::solver::Remembered;
use super::step::place;
use super::strain::Gauge;
use super::{Diverged, Environment, MODEL_VERSION, Model, Moment, Physics, Probes, Strain, Trial};
use crate::Fingerprint;
use crate::lanes::{fields, fields_mut};
use crate::snapshot::{Kind, Snapshot, SnapshotError};
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// One trial that can be watched, saved and restored. It gives the same bits as
/// [`simulate`](super::simulate), which is several times faster on a batch.
pub struct Simulation {
    setting: Setting,
    pack: Pack<f32>,
    gauge: Gauge,
}

/// A hinge, after a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointState {
    /// In rad.
    pub angle: f64,
    /// In rad/s.
    pub speed: f64,
    /// What its motor is told: a servo's angle in rad, or a wheel's speed in rad/s. 0 without one.
    pub target: f64,
    /// Its motor's mean torque over the step, in N m.
    pub torque: f64,
}

/// A contact, as the bodies that it is between.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Touch {
    /// The index of one.
    pub body: usize,
    /// That of the other; `None` for the ground or an obstacle.
    pub other: Option<usize>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Setting {
    pub model: Model,
    pub environment: Environment,
    pub physics: Physics,
    pub noise_seed: u64,
}

/// What a snapshot holds: the setting, the number of steps taken, the gauge, the numbers of
/// [`Simulation::state`] and of [`Meters`], the sampler, and the contacts to start from.
pub(super) type Stored = (Setting, u32, Gauge, Vec<f32>, Sampler, Vec<Remembered>);

impl Simulation {
    /// Puts a robot at its start.
    ///
    /// # Panics
    /// If the model breaks the rules that [`Model::check`] tests.
    pub fn new(trial: &Trial, environment: &Environment, physics: &Physics) -> Self {
        let mut pack = Pack::new(&[trial], environment, physics);
        let gauge = pack.with_columns(|columns, systems| Gauge::new(columns, systems));
        let setting = Setting {
            model: trial.model.clone(),
            environment: environment.clone(),
            physics: *physics,
            noise_seed: trial.noise_seed,
        };
        Self { setting, pack, gauge }
    }

    /// Takes one step. Once it has failed, it always does.
    pub fn step(&mut self) -> Result<(), Diverged> {
        let mut speeds = [0.0; Model::BODY_LIMIT];
        speeds
            .iter_mut()
            .zip(self.pack.column::<Turn<f32>>().iter())
            .for_each(|(speed, turn)| *speed = turn.speed);
        self.pack.advance_to(self.pack.steps + 1);
        self.pack.divergence(0).map_or(Ok(()), Err)?;
        self.pack.with_columns(|columns, systems| self.gauge.observe(columns, systems, &speeds));
        Ok(())
    }

    /// Shoves the whole robot, which adds `velocity` to that of each of its bodies, in m/s.
    pub fn push(&mut self, velocity: DVec3) {
        self.pack.with_columns(|columns, _| {
            columns.whole.velocity += velocity.into();
            place(columns);
        });
    }

    /// The number of steps taken.
    pub fn steps(&self) -> u32 {
        self.pack.steps
    }

    /// Where the robot is now.
    pub fn moment(&self) -> Moment {
        self.pack.moment(0)
    }

    /// The angle of each body's hinge, from the second body on, in rad.
    pub fn joint_angles(&self) -> Vec<f64> {
        self.pack.column::<Turn<f32>>()[1..].iter().map(|turn| turn.angle.into()).collect()
    }

    /// Each body's hinge, from the second body on.
    pub fn joints(&self) -> Vec<JointState> {
        let (hinges, turns) = (self.pack.column::<Hinge<f32>>(), self.pack.column::<Turn<f32>>());
        let systems = &self.pack.systems;
        let state = |slot: usize| {
            let (hinge, turn) = (&hinges[slot], &turns[slot]);
            let impulse = motor_impulse(hinge, turn, systems.controllers.targets[slot]);
            let range = if hinge.reach < 0.0 { hinge.max_speed } else { hinge.reach };
            JointState {
                angle: turn.angle.into(),
                speed: turn.speed.into(),
                target: (turn.command * range).into(),
                torque: (impulse / systems.constants.time_step).into(),
            }
        };
        (1..turns.len()).map(state).collect()
    }

    /// Each motor's present command u, in 0..1, in the order of the bodies.
    pub fn motor_commands(&self) -> Vec<f64> {
        let (hinges, turns) = (self.pack.column::<Hinge<f32>>(), self.pack.column::<Turn<f32>>());
        let motors = hinges.iter().zip(turns.iter()).filter(|(hinge, _)| hinge.has_motor().any());
        motors.map(|(_, turn)| (f64::from(turn.command) + 1.0) / 2.0).collect()
    }

    /// The brain's inputs at its latest tick.
    pub fn inputs(&self) -> &[f32] {
        self.pack.systems.controllers.networks.inputs()
    }

    /// Each neuron's output at the brain's latest tick.
    pub fn outputs(&self) -> &[f32] {
        self.pack.systems.controllers.networks.outputs()
    }

    /// The velocity of the robot's centre of mass, in m/s.
    pub fn velocity(&self) -> DVec3 {
        self.pack.column::<Whole<f32>>()[0].velocity.into()
    }

    /// The number of contacts in the latest step.
    pub fn contacts(&self) -> usize {
        self.pack.systems.collisions.contacts.slots().len()
    }

    /// The contacts of the latest step.
    pub fn touches(&self) -> Vec<Touch> {
        let contacts = self.pack.systems.collisions.contacts.slots().iter();
        let other = |slot: f32| (slot >= 0.0).then_some(slot as usize);
        contacts.map(|it| Touch { body: it.body as usize, other: other(it.other) }).collect()
    }

    /// How far the trial has leaned on the solver so far.
    pub fn strain(&self) -> Strain {
        self.gauge.strain
    }

    /// A hash of the robot's and the brain's state.
    pub fn fingerprint(&self) -> u64 {
        let mut fingerprint = Fingerprint::default();
        self.state().into_iter().for_each(|number| fingerprint.add_number(number));
        fingerprint.value()
    }

    /// A snapshot from which [`Simulation::restore`] goes on identically.
    pub fn save(&self) -> Result<Snapshot, SnapshotError> {
        let meters = fields::<f32, _>(&self.pack.systems.probing.meters);
        let (numbers, sampler) =
            ([&self.state(), meters].concat(), &self.pack.systems.sampling.0[0]);
        let contacts = self.pack.systems.solver.remembered(0);
        let stored = (&self.setting, self.pack.steps, self.gauge, numbers, sampler, contacts);
        Snapshot::new(Kind::ArticulatedWorld, MODEL_VERSION, &stored)
    }

    /// Goes on from a snapshot. One that another [`MODEL_VERSION`] saved opens too, and goes on
    /// under this version's physics; [`Snapshot::require_model`] refuses such.
    pub fn restore(snapshot: &Snapshot) -> Result<Self, SnapshotError> {
        let (setting, steps, gauge, state, sampler, contacts): Stored =
            match snapshot.format_version {
                1 => format_1::read(snapshot)?,
                _ => snapshot.content(Kind::ArticulatedWorld)?,
            };
        setting
            .model
            .check()
            .map_err(|fault| SnapshotError::Damaged(format!("its robot is unsound: {fault}")))?;
        // The first release stored no probes, and always took the distance to the first lamp.
        let distance_to = setting.environment.lights.first().map(|it| it.position.truncate());
        let probes = Probes { distance_to, ..Probes::default() };
        let trial = Trial { noise_seed: setting.noise_seed, probes, ..Trial::new(&setting.model) };
        let mut simulation =
            Self { gauge, ..Self::new(&trial, &setting.environment, &setting.physics) };
        let (length, meters) =
            (simulation.state().len(), size_of::<Meters<f32>>() / size_of::<f32>());
        if ![length, length + meters].contains(&state.len()) {
            return Err(SnapshotError::Damaged("its state does not fit its robot".to_owned()));
        }
        (simulation.pack.steps, simulation.pack.systems.sampling.0[0]) = (steps, sampler);
        simulation.pack.systems.solver.remember(0, &contacts);
        simulation.pack.with_columns(|columns, systems| {
            let turns = columns.turns[1..].iter_mut().flat_map(fields_mut::<f32, _>);
            let meters = &mut systems.probing.meters;
            (fields_mut::<f32, _>(columns.whole).iter_mut())
                .chain([&mut meters.distance])
                .chain(turns)
                .chain(systems.controllers.networks.state_mut())
                .zip(&state)
                .for_each(|(number, saved)| *number = *saved);
            fields_mut::<f32, _>(meters)[..state.len() - length].copy_from_slice(&state[length..]);
            place(columns);
            systems.probing.resume(columns);
        });
        Ok(simulation)
    }

    pub(super) fn pack(&self) -> &Pack<f32> {
        &self.pack
    }

    /// The fields of [`Whole`], the distance probe's sum, the fields of each hinge's [`Turn`], and
    /// the brain's state. The order is part of the snapshot format, in which [`Meters`] follow.
    fn state(&self) -> Vec<f32> {
        let (whole, turns) = (self.pack.column::<Whole<f32>>(), self.pack.column::<Turn<f32>>());
        let numbers = (fields::<f32, _>(&whole[0]).iter())
            .chain([&self.pack.systems.probing.meters.distance])
            .chain(turns[1..].iter().flat_map(fields::<f32, _>));
        numbers.chain(self.pack.systems.controllers.networks.state()).copied().collect()
    }
}
