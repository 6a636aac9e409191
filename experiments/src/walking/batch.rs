//! Walkers that a caller's own controller drives, a tick at a time.

use super::Walking;
use super::course::{self, Course, Entry};
use super::limits::breaks_cap;
use super::measures::Scoring;
use super::walker::{Appraisal, Entrant, Walker};
use crate::study::{Outcome, Trial};
use crate::{Error, Result};
use glam::DVec3;
use morphevo_engine::articulated::{self, Observation, Start};
use morphevo_engine::lanes::InstructionSet;
use rayon::prelude::*;

/// Robots, of any bodies, that step together in lanes and on all threads while you take the place
/// of their brains. Each has its own copy of the world. Given its own brain's outputs, a robot gets
/// the outcome that [`Walking::evaluate`] gives it, to the bit.
///
/// ```
/// use morphevo::Study;
/// use morphevo::locomotion::{Batch, Design, Locomotion, Settings, Status};
///
/// let study = Locomotion::new(Settings { trial_seconds: 1.0, ..Settings::default() }).unwrap();
/// let mut batch = Batch::new(&study, &[Design::seed(), Design::bare_core()]);
/// while batch.status(0) == Status::Running {
///     let tilt = batch.observe(0).sensors[0];
///     batch.step(&[vec![0.5 + tilt / 20.0; batch.motors(0)], vec![]]).unwrap();
/// }
/// assert_eq!(batch.outcome(0).unwrap().score, batch.score(0));
/// ```
///
/// A method that takes the index of a robot panics if there is no such robot.
pub struct Batch {
    course: Course,
    robots: Vec<(Box<dyn Walker>, Appraisal)>,
    /// The number that each robot has.
    motors: Vec<usize>,
    episodes: Vec<Episode>,
    solver: articulated::Batch,
}

/// How a robot's trial stands. One that is not running stays as it is until it is reset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// It awaits the next actions.
    Running,
    /// Its time is up.
    Finished,
    /// It was cut short under `limits`, and is scored where it stands.
    Stopped,
    /// Its simulation diverged. It has no score.
    Diverged,
    /// It needs more than `limits.max_lift` at its start. It has no score.
    DoesNotFit,
    /// It broke `limits.cap_acceleration`. It has no score.
    OverCap,
}

/// What a robot's present trial is scored with.
struct Episode {
    start: Start,
    fits: bool,
}

impl Episode {
    fn of(entry: &Entry) -> Self {
        Self { start: entry.scoring.start, fits: entry.misfit.is_none() }
    }
}

impl Batch {
    /// Puts each design at the study's first start.
    pub fn new<W: Walking>(study: &W, designs: &[W::Design]) -> Self {
        Self::of_robots(study, designs.par_iter().map(|it| study.assemble(it.clone())).collect())
    }

    /// The same for robots that are already assembled.
    pub fn of_robots<W: Walking>(study: &W, robots: Vec<W::Walker>) -> Self {
        let course = study.course().clone();
        let appraise = |robot: W::Walker| {
            let appraisal = study.appraise(&robot);
            (Box::new(robot) as Box<dyn Walker>, appraisal)
        };
        let robots: Vec<_> = robots.into_par_iter().map(appraise).collect();
        let entries: Vec<Entry> =
            robots.par_iter().map(|robot| course.enter(&entrant(robot), Trial::fresh(0))).collect();
        let trials: Vec<articulated::Trial> = entries.iter().map(|entry| entry.trial).collect();
        let (Course { environment, physics, steps, .. }, set) =
            (&course, InstructionSet::default());
        let mut solver = articulated::Batch::new(&trials, environment, physics, *steps, set);
        let episodes: Vec<Episode> = entries.iter().map(Episode::of).collect();
        (0..robots.len()).filter(|&robot| !episodes[robot].fits).for_each(|it| solver.stop(it));
        let motors = robots.iter().map(|(robot, _)| robot.model().motors()).collect();
        Self { course, robots, motors, episodes, solver }
    }

    /// The number of its robots.
    pub fn robots(&self) -> usize {
        self.robots.len()
    }

    /// A robot, by its index.
    pub fn robot(&self, robot: usize) -> &dyn Walker {
        &*self.robots[robot].0
    }

    /// The number of a robot's motors, and so of its actions.
    pub fn motors(&self, robot: usize) -> usize {
        self.motors[robot]
    }

    /// The time of one of the solver's steps, in seconds.
    pub fn step_seconds(&self) -> f64 {
        self.course.physics.time_step
    }

    /// The time that a [`step`](Self::step) takes the robots on, in seconds.
    pub fn tick_seconds(&self) -> f64 {
        self.course.physics.time_step * f64::from(self.course.physics.control_period)
    }

    /// Starts some robots again, each given by its index and the trial that it is to meet:
    /// `Trial::fresh(k)` is start k, and a k beyond the starts goes round them with new noise and a
    /// minute perturbation. The other robots go on as if nothing had happened.
    pub fn reset(&mut self, trials: &[(usize, Trial)]) {
        let enter = |&(robot, trial): &(usize, Trial)| {
            (robot, self.course.enter(&entrant(&self.robots[robot]), trial))
        };
        let entries: Vec<(usize, Entry)> = trials.par_iter().map(enter).collect();
        self.solver.reset(&Vec::from_iter(entries.iter().map(|(robot, it)| (*robot, it.trial))));
        entries.iter().for_each(|(robot, entry)| self.episodes[*robot] = Episode::of(entry));
        for &(robot, _) in trials.iter().filter(|(robot, _)| !self.episodes[*robot].fits) {
            self.solver.stop(robot);
        }
    }

    /// Commands every robot's motors, and steps to the next tick.
    ///
    /// Each robot has one action for each motor, depth first from its core. An action stands for a
    /// neuron's output: 0 to 1 spans a servo's reach or a wheel's speed, 0.5 is the middle or rest,
    /// and more or less is clamped. Actions that are missing or NaN are refused, and nothing moves.
    pub fn step(&mut self, actions: &[impl AsRef<[f32]>]) -> Result<()> {
        let (actions, robots) =
            (Vec::from_iter(actions.iter().map(AsRef::as_ref)), self.robots.len());
        if actions.len() != robots {
            let lists = actions.len();
            return Err(Error::input(format!("{robots} robots got {lists} lists of actions")));
        }
        for (robot, actions) in actions.iter().enumerate() {
            let (motors, given) = (self.motors(robot), actions.len());
            if given != motors {
                let message = format!("robot {robot} has {motors} motors, and got {given} actions");
                return Err(Error::input(message));
            } else if let Some(motor) = actions.iter().position(|action| action.is_nan()) {
                return Err(Error::input(format!("action {motor} of robot {robot} is NaN")));
            }
        }
        self.solver.step(&actions);
        Ok(())
    }

    /// What a robot senses and does. Its numbers are finite, even once it has diverged.
    pub fn observe(&self, robot: usize) -> &Observation {
        self.solver.observe(robot)
    }

    /// Where a robot's core is, in m.
    pub fn position(&self, robot: usize) -> DVec3 {
        self.observe(robot).moment.poses[0].translation
    }

    /// The task's score for a robot so far, whose change makes a reward. It stops changing when a
    /// robot that pays the cost is scored, and is finite even if the trial has failed.
    pub fn score(&self, robot: usize) -> f64 {
        self.scoring(robot).score(self.solver.marked(robot).unwrap_or(&self.observe(robot).moment))
    }

    /// How a robot's trial stands.
    pub fn status(&self, robot: usize) -> Status {
        match self.solver.ending(robot) {
            _ if !self.episodes[robot].fits => Status::DoesNotFit,
            None => Status::Running,
            Some(Err(_)) => Status::Diverged,
            Some(Ok(ending)) if breaks_cap(ending) => Status::OverCap,
            Some(Ok(ending)) if ending.trip.is_some() => Status::Stopped,
            Some(Ok(_)) => Status::Finished,
        }
    }

    /// The score and measures of a robot's trial, once it is no longer running.
    pub fn outcome(&self, robot: usize) -> Option<Outcome> {
        let (scoring, ending) = (self.scoring(robot), self.solver.ending(robot)?);
        let fits = self.episodes[robot].fits;
        Some(if fits { course::outcome(&scoring, ending) } else { scoring.outcome(None) })
    }

    fn scoring(&self, robot: usize) -> Scoring<'_> {
        let (entrant, start) = (entrant(&self.robots[robot]), self.episodes[robot].start);
        Scoring { course: &self.course, entrant, start }
    }
}

fn entrant((robot, appraisal): &(Box<dyn Walker>, Appraisal)) -> Entrant<'_> {
    Entrant { robot: &**robot, appraisal: appraisal.clone() }
}
