//! A [`Batch`] as code that knows no study sees it.

use super::{Batch, Status};
use crate::Result;
use crate::study::{Controlled, Outcome, Trial};
use morphevo_engine::articulated::{Model, Observation};

impl Controlled for Batch {
    fn model(&self, robot: usize) -> &Model {
        self.robot(robot).model()
    }

    fn periods(&self) -> [f64; 2] {
        [self.step_seconds(), self.tick_seconds()]
    }

    fn reset(&mut self, trials: &[(usize, Trial)]) {
        Batch::reset(self, trials);
    }

    fn step(&mut self, commands: &[&[f32]]) -> Result<()> {
        Batch::step(self, commands)
    }

    fn observe(&self, robot: usize) -> &Observation {
        Batch::observe(self, robot)
    }

    fn score(&self, robot: usize) -> f64 {
        Batch::score(self, robot)
    }

    fn ending(&self, robot: usize) -> Option<(Outcome, bool)> {
        Some((self.outcome(robot)?, self.status(robot) == Status::Finished))
    }
}
