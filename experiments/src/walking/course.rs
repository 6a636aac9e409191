//! The course that robots run: its world, starts and clock.

use super::goals::{Scenario, WAYPOINT_LIMIT};
use super::limits::breaks_cap;
use super::measures::{self, Scoring};
use super::settings::{CostPaidIn, Rules};
use super::terrain::terrain;
use super::walker::{Entrant, Walker};
use crate::settings::Invalid;
use crate::study::{Measure, Outcome, Trial};
use morphevo_engine::articulated::{
    self, Diverged, Ending, Environment, Lift, Physics, Route, Start,
};
use morphevo_engine::lanes::InstructionSet;
use morphevo_engine::{Fingerprint, Random};
use rayon::prelude::*;
use std::path::Path;

/// The most that a start is perturbed: along x and y in m, in azimuth in degrees, and upwards in m.
const PERTURBATION: [f64; 3] = [1e-4, 0.01, 1e-5];

/// All that the trials of a run share.
#[derive(Clone, Debug)]
pub struct Course {
    /// The world that the settings describe.
    pub environment: Environment,
    /// The solver's parameters that the settings describe.
    pub physics: Physics,
    /// The length of a trial.
    pub steps: u32,
    pub(super) rules: Rules,
    pub(super) route: Option<Route>,
    pub(super) measures: Vec<Measure>,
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
    /// The course for a kit that has some measures of its `own`.
    pub(crate) fn new(settings: Rules, own: &[Measure]) -> Result<Self, Invalid> {
        check_task(&settings)?;
        let ground = terrain(settings.environment);
        let environment = Environment {
            gravity: settings.world.gravity.into(),
            floor: settings.world.floor,
            friction: settings.world.friction.0.unwrap_or(ground.friction),
            obstacles: settings.obstacles.boxes().unwrap_or(ground.obstacles),
            lights: settings.lights.lamps(),
            height_map: settings.world.ground()?,
        };
        let physics = settings.physics.physics()?;
        let steps = (settings.trial_seconds / physics.time_step).round().max(1.0) as u32;
        let starts = keyed(&settings.starts.at(settings.world.clearance));
        let (route, measures) = (settings.route(), measures::with(own));
        Ok(Self { environment, physics, steps, rules: settings, route, measures, starts })
    }

    pub(super) fn starts(&self) -> u32 {
        self.starts.len() as u32
    }

    /// Whether a robot pays the cost of complexity in `trial`.
    pub(super) fn charges(&self, trial: Trial) -> bool {
        let always = self.rules.cost_paid_in == CostPaidIn::EveryGeneration;
        self.rules.cost && (always || trial.generation == 1)
    }

    /// Trials beyond the starts go round them again, each time minutely perturbed.
    pub(super) fn enter<'a>(&'a self, entrant: &Entrant<'a>, trial: Trial) -> Entry<'a> {
        let (start, key) = self.starts[(trial.index % self.starts()) as usize];
        let round = trial.index / self.starts();
        let occasion = u64::from(trial.generation) << 32 | u64::from(round);
        let mut random = Random::stream(self.rules.seed, "trial", occasion, key);
        let noise_seed = random.bits();
        let start = if round == 0 { start } else { perturb(start, &mut random) };

        let (settings, robot) = (&self.rules, entrant.robot);
        let cost = settings.cost_strength * entrant.appraisal.complexity;
        let share = if self.charges(trial) { 1.0 - cost } else { 1.0 };
        let scoring = Scoring { course: self, entrant: entrant.clone(), start };
        let trial = articulated::Trial {
            start,
            mark: (f64::from(self.steps) * share).round().max(1.0) as u32,
            noise_seed,
            probes: settings.probes(self.light()),
            route: self.route.as_ref(),
            tripwires: settings.limits.tripwires(&self.physics),
            ..articulated::Trial::new(robot.model())
        };
        Entry { trial, scoring, misfit: self.misfit(robot, start) }
    }

    /// The x and y of the first light.
    pub(super) fn light(&self) -> Option<glam::DVec2> {
        self.environment.lights.first().map(|light| light.position.truncate())
    }

    /// Has the brain first tick after a whole period, and not after one step.
    pub(crate) fn with_late_first_tick(mut self) -> Self {
        self.physics.first_tick = self.physics.control_period;
        self
    }

    /// What is odd but usable in its settings.
    pub(crate) fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.rules.physics.stiffness_warning())
    }

    fn misfit(&self, robot: &dyn Walker, start: Start) -> Option<Lift> {
        let lift = articulated::lift(robot.model(), start, &self.environment);
        lift.filter(|lift| !self.rules.limits.allows(lift))
    }

    /// What `read` makes of each trial and its ending, which one that failed lacks.
    pub(super) fn run<T>(
        &self,
        jobs: &[(Entrant, Trial)],
        read: impl Fn(&Scoring, Option<Ending>) -> T,
    ) -> Vec<T> {
        let entries: Vec<Entry> =
            jobs.par_iter().map(|(entrant, trial)| self.enter(entrant, *trial)).collect();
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

    pub(super) fn outcomes(&self, jobs: &[(Entrant, Trial)]) -> Vec<Outcome> {
        self.run(jobs, |scoring, ending| scoring.outcome(ending.as_ref()))
    }

    /// Names the first start at which the robot of the file at `path` does not fit.
    pub(crate) fn misfit_warning(&self, robot: &dyn Walker, path: &Path) -> Option<String> {
        let most = self.rules.limits.max_lift;
        self.starts.iter().zip(1..).find_map(|(&(start, _), number)| {
            let lift = self.misfit(robot, start)?;
            let (hindrance, remedy) = match lift.obstacle {
                Some(index) => {
                    let centre = self.environment.obstacles[index].position + 0.0;
                    let (number, x, y) = (index + 1, centre.x, centre.y);
                    (format!("obstacle {number}, centred at x = {x}, y = {y}"), "the obstacle")
                }
                None => ("the height map".to_owned(), "raise that limit"),
            };
            Some(format!(
                "{}: the robot does not fit at start {number}, so it has no score: to clear \
                 {hindrance}, it would have to be lifted {:.3} m, and `limits.max_lift` is {most}; \
                 move the start or {remedy}",
                path.display(),
                lift.height,
            ))
        })
    }
}

fn check_task(rules: &Rules) -> Result<(), Invalid> {
    if rules.task == Scenario::Chasing && rules.lights.is_empty() {
        let message = "chasing needs a light; add one, as in `lights = [[1.0, 0.0, 0.1]]`";
        Err(Invalid::new(&["task", "lights"], message))
    } else if rules.task == Scenario::Chasing && rules.limits.needs_motor {
        let message = "in chasing 0 is the best score, so `limits.needs_motor` must be false";
        Err(Invalid::new(&["limits.needs_motor", "task"], message))
    } else if !(1..=WAYPOINT_LIMIT).contains(&rules.waypoints.points.len()) {
        let message = format!("`waypoints.points` must list from 1 to {WAYPOINT_LIMIT} points");
        Err(Invalid::new(&["waypoints.points"], message))
    } else {
        Ok(())
    }
}

/// A trial that diverged, or broke the cap on acceleration, has no score.
pub(super) fn outcome(scoring: &Scoring, ending: &Result<Ending, Diverged>) -> Outcome {
    scoring.outcome(ending.as_ref().ok().filter(|ending| !breaks_cap(ending)))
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
