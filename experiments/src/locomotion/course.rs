//! The course that robots run: its world, starts and clock.

use super::complexity::Complexity;
use super::limits::breaks_cap;
use super::measures::{self, Scoring};
use super::physics_settings::{FrictionShape, PhysicsSettings};
use super::robot::Robot;
use super::settings::{CostPaidIn, Settings};
use super::terrain::terrain;
use crate::settings::Invalid;
use crate::study::{Outcome, Trial};
use morphevo_engine::articulated::{
    self, Diverged, Ending, Environment, FrictionModel, Lift, Physics, Start,
};
use morphevo_engine::lanes::InstructionSet;
use morphevo_engine::{Fingerprint, Random};
use rayon::prelude::*;
use std::path::Path;

/// The most that a start is perturbed: along x and y in m, in azimuth in degrees, and upwards in m.
const PERTURBATION: [f64; 3] = [1e-4, 0.01, 1e-5];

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
    pub trial: articulated::Trial<'a>,
    pub scoring: Scoring<'a>,
    /// The lift that it would need at its start, if that is more than it may get.
    pub misfit: Option<Lift>,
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

    /// Whether a robot pays the cost of complexity in `trial`.
    pub fn charges(&self, trial: Trial) -> bool {
        let always = self.settings.cost_paid_in == CostPaidIn::EveryGeneration;
        self.settings.cost && (always || trial.generation == 1)
    }

    /// Trials beyond the starts go round them again, each time minutely perturbed.
    pub fn enter<'a>(&'a self, robot: &'a Robot, trial: Trial) -> Entry<'a> {
        let (start, key) = self.starts[(trial.index % self.starts()) as usize];
        let round = trial.index / self.starts();
        let occasion = u64::from(trial.generation) << 32 | u64::from(round);
        let mut random = Random::stream(self.settings.seed, "trial", occasion, key);
        let noise_seed = random.bits();
        let start = if round == 0 { start } else { perturb(start, &mut random) };

        let (settings, model) = (&self.settings, robot.model());
        let complexity = Complexity::of(robot.design(), &settings.complexity);
        let pays = self.charges(trial);
        let share = if pays { measures::paid_share(settings, &complexity) } else { 1.0 };
        let scoring = self.scoring(robot, complexity, start);
        let trial = articulated::Trial {
            start,
            mark: (f64::from(self.steps) * share).round().max(1.0) as u32,
            noise_seed,
            probes: measures::probes(settings.task, scoring.light),
            tripwires: settings.limits.tripwires(&self.physics),
            ..articulated::Trial::new(model)
        };
        Entry { trial, scoring, misfit: self.misfit(robot, start) }
    }

    pub fn scoring<'a>(
        &'a self,
        robot: &'a Robot,
        complexity: Complexity,
        start: Start,
    ) -> Scoring<'a> {
        let (settings, time_step) = (&self.settings, self.physics.time_step);
        let light = self.environment.lights.first().map(|light| light.position.truncate());
        Scoring { settings, robot, complexity, start, light, time_step }
    }

    fn misfit(&self, robot: &Robot, start: Start) -> Option<Lift> {
        let lift = articulated::lift(robot.model(), start, &self.environment);
        lift.filter(|lift| !self.settings.limits.allows(lift))
    }

    /// What `read` makes of each trial and its ending, which one that failed lacks.
    pub fn run<T>(
        &self,
        jobs: &[(&Robot, Trial)],
        read: impl Fn(&Scoring, Option<Ending>) -> T,
    ) -> Vec<T> {
        let entries: Vec<Entry> =
            jobs.par_iter().map(|&(robot, trial)| self.enter(robot, trial)).collect();
        let fitting = entries.iter().filter(|entry| entry.misfit.is_none());
        let trials: Vec<articulated::Trial> = fitting.map(|entry| entry.trial).collect();
        let (environment, set) = (&self.environment, InstructionSet::default());
        let endings = articulated::simulate(&trials, environment, &self.physics, self.steps, set);
        let mut endings =
            endings.into_iter().map(|ending| ending.ok().filter(|it| !breaks_cap(it)));
        let finish = |entry: &Entry| match entry.misfit {
            Some(_) => read(&entry.scoring, None),
            None => read(&entry.scoring, endings.next().expect("each trial has an ending")),
        };
        entries.iter().map(finish).collect()
    }

    pub fn outcomes(&self, jobs: &[(&Robot, Trial)]) -> Vec<Outcome> {
        self.run(jobs, |scoring, ending| scoring.outcome(ending.as_ref()))
    }

    /// Names the first start at which the robot of the file at `path` does not fit.
    pub fn misfit_warning(&self, robot: &Robot, path: &Path) -> Option<String> {
        let most = self.settings.limits.max_lift;
        self.starts.iter().zip(1..).find_map(|(&(start, _), number)| {
            let lift = self.misfit(robot, start)?;
            let centre = self.environment.obstacles[lift.obstacle].position;
            Some(format!(
                "{}: the robot does not fit at start {number}, so it has no score: to clear \
                 obstacle {}, centred at x = {}, y = {}, it would have to be lifted {:.3} m, and \
                 `limits.max_lift` is {most}; move the start or the obstacle",
                path.display(),
                lift.obstacle + 1,
                centre.x + 0.0,
                centre.y + 0.0,
                lift.height,
            ))
        })
    }
}

/// A trial that diverged, or broke the cap on acceleration, has no score.
pub(super) fn outcome(scoring: &Scoring, ending: &Result<Ending, Diverged>) -> Outcome {
    scoring.outcome(ending.as_ref().ok().filter(|ending| !breaks_cap(ending)))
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
