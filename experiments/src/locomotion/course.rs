//! The course that robots run: its world, starts and clock, and how a run on it is scored.

use super::complexity::Complexity;
use super::physics_settings::{FrictionShape, PhysicsSettings};
use super::robot::{PartKind, Robot};
use super::settings::{CostPaidIn, Settings, Task};
use super::terrain::terrain;
use crate::settings::Invalid;
use crate::study::{Outcome, Trial};
use morphevo_engine::articulated::{
    self, Ending, Environment, FrictionModel, Moment, Physics, Start,
};
use morphevo_engine::lanes::InstructionSet;
use morphevo_engine::{Fingerprint, Random};
use rayon::prelude::*;

pub(super) const MEASURES: [&str; 10] = [
    "full_distance",
    "end_x",
    "end_y",
    "morphological",
    "neural",
    "integration",
    "specialisation",
    "parts",
    "motors",
    "at_motor_cap",
];
const FULL_DISTANCE: usize = 0;

/// The most that a start is perturbed: along x and y in m, in azimuth in degrees, and upwards in m.
const PERTURBATION: [f64; 3] = [1e-4, 0.01, 1e-5];

/// Where a robot was when it was scored, from its start.
pub(super) fn end_position(outcome: &Outcome) -> [f64; 2] {
    [outcome.measures[1], outcome.measures[2]]
}

/// The worst of some trials, whatever their order. None is worse than one that diverged.
pub(super) fn worst(trials: &[Outcome]) -> Outcome {
    if let Some(failed) = trials.iter().find(|trial| trial.failed()) {
        return failed.clone();
    }
    let rank = |trial: &Outcome| (trial.score, end_position(trial));
    let worst = trials.iter().reduce(|a, b| if rank(b) < rank(a) { b } else { a });
    let mut worst = worst.expect("there is at least one start").clone();
    let full_distances = trials.iter().map(|trial| trial.measures[FULL_DISTANCE]);
    worst.measures[FULL_DISTANCE] = full_distances.fold(f64::INFINITY, f64::min);
    worst
}

/// All that the trials of a run share.
#[derive(Clone, Debug)]
pub(super) struct Course {
    pub settings: Settings,
    pub environment: Environment,
    pub physics: Physics,
    pub steps: u32,
    /// Each with a key for its random numbers that does not depend on its place in the list.
    starts: Vec<(Start, u64)>,
}

/// A robot entered for one trial.
pub(super) struct Entry<'a> {
    pub robot: &'a Robot,
    pub trial: articulated::Trial<'a>,
    complexity: Complexity,
}

impl Course {
    pub fn new(settings: Settings) -> Result<Self, Invalid> {
        let ground = terrain(settings.environment);
        let environment = Environment {
            gravity: settings.world.gravity.into(),
            floor: settings.world.floor,
            friction: settings.world.friction.0.unwrap_or(ground.friction),
            obstacles: settings.obstacles.boxes().unwrap_or(ground.obstacles),
            lights: settings.lights.lamps(),
        };
        let physics = physics(&settings.physics)?;
        let steps = (settings.trial_seconds / physics.time_step).round().max(1.0) as u32;
        let starts = keyed(&settings.starts.at(settings.world.clearance));
        Ok(Self { settings, environment, physics, steps, starts })
    }

    pub fn starts(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Trials beyond the starts go round them again, each time minutely perturbed.
    pub fn enter<'a>(&self, robot: &'a Robot, trial: Trial) -> Entry<'a> {
        let (start, key) = self.starts[(trial.index % self.starts()) as usize];
        let round = trial.index / self.starts();
        let occasion = u64::from(trial.generation) << 32 | u64::from(round);
        let mut random = Random::stream(self.settings.seed, "trial", occasion, key);
        let noise_seed = random.bits();
        let start = if round == 0 { start } else { perturb(start, &mut random) };

        let complexity = Complexity::of(robot.design(), &self.settings.complexity);
        let is_due =
            self.settings.cost_paid_in == CostPaidIn::EveryGeneration || trial.generation == 1;
        let share = if self.settings.cost && is_due { 1.0 - complexity.overall } else { 1.0 };
        let mark = (f64::from(self.steps) * share).round().max(1.0) as u32;
        let trial =
            articulated::Trial { model: robot.model(), start, mark, clock: 0.0, noise_seed };
        Entry { robot, trial, complexity }
    }

    pub fn run(&self, jobs: &[(&Robot, Trial)]) -> Vec<Outcome> {
        let entries: Vec<Entry> =
            jobs.par_iter().map(|&(robot, trial)| self.enter(robot, trial)).collect();
        let trials: Vec<articulated::Trial> = entries.iter().map(|entry| entry.trial).collect();
        let (environment, set) = (&self.environment, InstructionSet::default());
        let endings = articulated::simulate(&trials, environment, &self.physics, self.steps, set);
        let outcome = |(entry, ending): (&Entry, &Result<Ending, _>)| {
            self.outcome(entry, ending.as_ref().ok())
        };
        entries.iter().zip(&endings).map(outcome).collect()
    }

    /// The score that an entry would get at some moment.
    pub fn score(&self, entry: &Entry, moment: &Moment) -> f64 {
        match self.settings.task {
            Task::Racing => entry.offset(moment).length(),
            Task::Chasing => -moment.mean_light_distance,
        }
    }

    /// A trial that diverged has no ending, and so no score or position.
    pub fn outcome(&self, entry: &Entry, ending: Option<&Ending>) -> Outcome {
        let (body, complexity) = (entry.robot.design().body(), entry.complexity);
        let end = ending.map_or(glam::DVec2::NAN, |ending| entry.offset(&ending.marked));
        let motors = body.count(PartKind::has_motor);
        let measures: [f64; MEASURES.len()] = [
            ending.map_or(f64::NAN, |ending| entry.offset(&ending.last).length()),
            end.x,
            end.y,
            complexity.morphological,
            complexity.neural,
            complexity.integration,
            complexity.specialisation,
            body.parts().len() as f64,
            motors as f64,
            f64::from(motors >= self.settings.body.max_motors),
        ];
        let score = ending.map_or(f64::NAN, |ending| self.score(entry, &ending.marked));
        Outcome { score, complexity: complexity.overall, measures: measures.into() }
    }
}

impl Entry<'_> {
    fn offset(&self, moment: &Moment) -> glam::DVec2 {
        self.robot.nearest_part(&moment.poses, self.trial.start.x, self.trial.start.y)
    }
}

fn physics(settings: &PhysicsSettings) -> Result<Physics, Invalid> {
    let steps_per_tick = 1.0 / (settings.control_rate * settings.time_step);
    let control_period = steps_per_tick.round().max(1.0);
    if (steps_per_tick / control_period - 1.0).abs() > 1e-3 {
        let nearest = 1.0 / (control_period * settings.time_step);
        let message = format!(
            "a brain tick must last a whole number of steps, not {steps_per_tick:.3}; with this \
             time step, the nearest `physics.control_rate` is {nearest:.4}"
        );
        return Err(Invalid::new(&["physics.control_rate", "physics.time_step"], message));
    }
    Ok(Physics {
        time_step: settings.time_step,
        control_period: control_period as u32,
        friction_model: match settings.friction_model {
            FrictionShape::Cone => FrictionModel::Cone,
            FrictionShape::Box => FrictionModel::Box,
        },
        self_collision: settings.self_collision,
        contact_recovery: settings.contact_recovery,
        contact_compliance: settings.contact_compliance,
        contact_slip: settings.contact_slip,
        servo_gain: settings.servo_gain,
        normal_sweeps: settings.normal_sweeps,
        friction_sweeps: settings.friction_sweeps,
        sensor_noise: settings.sensor_noise,
        motor_noise: settings.motor_noise,
    })
}

/// A start that is listed again gets another key, and so other noise.
fn keyed(starts: &[Start]) -> Vec<(Start, u64)> {
    let with_key = |(index, start): (usize, &Start)| {
        let mut key = Fingerprint::default();
        [start.x, start.y, start.azimuth].into_iter().for_each(|it| key.add_number(it + 0.0));
        key.add(starts[..index].iter().filter(|&earlier| earlier == start).count() as u64);
        (*start, key.value())
    };
    starts.iter().enumerate().map(with_key).collect()
}

fn perturb(start: Start, random: &mut Random) -> Start {
    let [shift, degrees, lift] = PERTURBATION;
    Start {
        x: start.x + random.between(-shift, shift),
        y: start.y + random.between(-shift, shift),
        azimuth: start.azimuth + random.between(-degrees, degrees).to_radians(),
        clearance: start.clearance + random.between(0.0, lift),
    }
}
