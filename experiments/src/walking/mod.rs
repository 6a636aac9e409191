//! What both kits of walking robots share: the world, the tasks, the measures and the audit.
//!
//! [`Locomotion`](crate::locomotion::Locomotion) has RoboGen's parts, and
//! [`Revolve2`](crate::revolve2::Revolve2) has Revolve2's. Each is a [`Walking`] study, and so a
//! [`Task`].

mod aims;
mod audit;
mod batch;
mod controlled;
mod course;
pub(crate) mod formats;
pub(crate) mod genome_settings;
mod goals;
mod height_map;
mod limits;
mod measures;
mod physics_settings;
mod piece;
mod record;
pub(crate) mod settings;
pub(crate) mod shape;
mod signals;
mod terrain;
pub(crate) mod tree;
mod walker;

pub use batch::{Batch, Status};
pub use course::Course;
pub use formats::mjcf::to_mjcf;
pub use formats::scene::{Friction, Lights, OBSTACLE_LIMIT, Obstacles, Starts};
pub use goals::{DirectedSettings, Scenario, TurningSettings, WaypointSettings};
pub use height_map::{HeightSource, Spacing};
pub use limits::LimitSettings;
pub use physics_settings::{
    ContactModel, FrictionShape, PhysicsSettings, ServoModel, WorldSettings,
};
pub use piece::Piece;
pub(crate) use piece::rigid_body;
pub use settings::{CostPaidIn, MapSettings, NoveltySettings, Space};
pub use shape::BodyShape;
pub use terrain::terrain;
pub use walker::{Anatomy, Appraisal, PartLabel, PortLabel, Walker};

use crate::recording::{Recording, SignalSink};
use crate::study::{Controlled, Finding, Measure, Outcome, Task, Trial};
use crate::{Error, Result};
use morphevo_engine::articulated::{Brain, Ending, Moment};
use rayon::prelude::*;
use std::path::Path;
use walker::Entrant;

/// A study of walkers: one kit's robots on a [`Course`].
pub trait Walking: Send + Sync {
    /// A body with its brain.
    type Design: Clone + Sync;
    /// A design that is ready for trials.
    type Walker: Walker + Clone;

    /// The name of the format of its robot files, for `export`.
    const FORMAT: &'static str;

    /// The world and the task that its settings describe.
    fn course(&self) -> &Course;

    /// Assembles a design with the motors of the settings.
    fn assemble(&self, design: Self::Design) -> Self::Walker;

    /// What is known of a robot before any trial.
    fn appraise(&self, robot: &Self::Walker) -> Appraisal;

    /// Scores a batch of designs from every start, in lanes and on all threads. The score of one
    /// that diverges, or that the `limits` void, is NaN.
    fn evaluate(&self, designs: &[Self::Design]) -> Vec<Outcome> {
        let robots: Vec<_> = designs.par_iter().map(|it| self.assemble(it.clone())).collect();
        let course = self.course();
        let trials = |robot| (0..course.starts()).map(move |index| (robot, Trial::fresh(index)));
        let jobs: Vec<_> = robots.iter().flat_map(trials).collect();
        let outcomes = course.outcomes(&entrants(self, &jobs));
        outcomes.chunks(course.starts() as usize).map(|it| course.worst(it)).collect()
    }

    /// How each trial ended, unless it failed: for a [`Task`] that scores this world in its own way.
    fn endings(&self, jobs: &[(&Self::Walker, Trial)]) -> Vec<Option<Ending>> {
        self.course().run(&entrants(self, jobs), |_, ending| ending)
    }

    /// One of those trials for replay, showing the `score` of each moment.
    fn recording(
        &self,
        robot: &Self::Walker,
        trial: Trial,
        score: impl Fn(&Moment) -> f64,
    ) -> Option<Recording> {
        record::record(self.course(), &entrant(self, robot), trial, |_, moment| score(moment)).1
    }
}

fn entrant<'a, W: Walking + ?Sized>(study: &W, robot: &'a W::Walker) -> Entrant<'a> {
    Entrant { robot, appraisal: study.appraise(robot) }
}

fn entrants<'a, W: Walking + ?Sized>(
    study: &W,
    jobs: &[(&'a W::Walker, Trial)],
) -> Vec<(Entrant<'a>, Trial)> {
    jobs.par_iter().map(|&(robot, trial)| (entrant(study, robot), trial)).collect()
}

impl<W: Walking> Task for W {
    type Robot = W::Walker;

    fn score_label(&self) -> &str {
        self.course().rules.task.score_label()
    }

    fn measures(&self) -> &[Measure] {
        &self.course().measures
    }

    fn simulate(&self, jobs: &[(&W::Walker, Trial)]) -> Vec<Outcome> {
        self.course().outcomes(&entrants(self, jobs))
    }

    fn trials(&self) -> u32 {
        self.course().starts()
    }

    fn combine(&self, trials: &[Outcome]) -> Outcome {
        self.course().worst(trials)
    }

    fn record(&self, robot: &W::Walker, trial: Trial) -> (Outcome, Option<Recording>) {
        let entrant = entrant(self, robot);
        record::record(self.course(), &entrant, trial, |scoring, moment| scoring.score(moment))
    }

    fn signals(&self, robot: &W::Walker, trial: Trial, sink: &mut dyn SignalSink) -> bool {
        signals::emit(self.course(), &entrant(self, robot), trial, sink)
    }

    fn unsimulated(&self, robot: &W::Walker) -> Option<Outcome> {
        Some(self.course().enter(&entrant(self, robot), Trial::fresh(0)).scoring.outcome(None))
    }

    fn control(&self, robots: &[&W::Walker]) -> Option<Box<dyn Controlled>> {
        Some(Box::new(Batch::of_robots(self, robots.iter().copied().cloned().collect())))
    }

    fn brain(&self, robot: &W::Walker) -> Option<Brain> {
        Some(Brain::new(robot.model(), &self.course().physics))
    }

    fn warnings_on(&self, robot: &W::Walker, path: &Path) -> Vec<String> {
        Vec::from_iter(self.course().misfit_warning(robot, path))
    }

    fn audit(&self, robot: &W::Walker) -> Vec<Finding> {
        audit::audit(self.course(), &entrant(self, robot))
    }

    fn charge(&self, trial: Trial) -> Option<String> {
        let strength = self.course().rules.cost_strength;
        (self.course().charges(trial) && strength > 0.0)
            .then(|| format!("taken after 1 - {strength} × complexity of the trial"))
    }

    fn export(&self, robot: &W::Walker, format: &str) -> Result<String> {
        let course = self.course();
        let start = course.enter(&entrant(self, robot), Trial::fresh(0)).trial.start;
        match format {
            "mjcf" => Ok(to_mjcf(robot, &course.environment, &course.physics, start)),
            _ if format == W::FORMAT => Ok(robot.to_json()),
            _ => Err(Error::input(format!(
                "unknown format `{format}`; choose mjcf or {}",
                W::FORMAT
            ))),
        }
    }
}
