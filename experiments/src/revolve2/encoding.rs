//! The genomes of Revolve2's robots as an [`Encoding`].

use super::{Design, Genome, Robot, Settings, file};
use crate::Result;
use crate::study::{Child, Encoding, Parents, RobotFile};
use morphevo_engine::Random;

/// How robots of Revolve2's modules are inherited. The default is that of the Revolve2 study.
#[derive(Clone, Debug, Default)]
pub struct ModularEncoding {
    pub(super) settings: Settings,
}

impl Encoding for ModularEncoding {
    type Genome = Genome;
    type Robot = Robot;

    fn founder(&self, _: usize, random: &mut Random) -> Genome {
        Genome::founder(&self.settings, random)
    }

    fn vary(&self, parents: Parents<Genome>, random: &mut Random) -> Child<Genome> {
        match Genome::child(parents, &self.settings, random) {
            (genome, true) => Child::Cross(genome),
            (genome, false) => Child::Mutant(genome),
        }
    }

    fn develop(&self, genome: &Genome) -> Robot {
        Robot::new(genome.design(&self.settings), &self.settings)
    }

    fn read_robot(&self, file: &RobotFile, warnings: &mut Vec<String>) -> Result<Robot> {
        let design = Design::parse(file, self.settings.brain.pair_siblings, warnings)?;
        Ok(Robot::new(design, &self.settings))
    }

    fn write_robot(&self, robot: &Robot) -> String {
        robot.design().to_json()
    }

    fn recognises(text: &str) -> bool {
        file::recognises(text)
    }

    fn named_robots() -> Vec<RobotFile> {
        file::named()
    }

    fn is_valid(&self, genome: &Genome) -> bool {
        genome.is_valid(&self.settings)
    }

    fn distance(&self, first: &Genome, second: &Genome) -> Option<f64> {
        Some(first.distance(second))
    }

    /// The [`Design::weights`], with minus `brain.weight_limit` as 0 and plus it as 1.
    fn parameters(&self, robot: &Robot) -> Option<Vec<f64>> {
        let limit = self.settings.brain.weight_limit;
        Some(robot.design().weights().map(|it| (f64::from(it) / limit + 1.0) / 2.0).collect())
    }

    fn has_bounded_parameters(&self) -> bool {
        self.settings.brain.clip_weights
    }

    fn with_parameters(&self, robot: &Robot, parameters: &[f64]) -> Option<Robot> {
        let limit = self.settings.brain.weight_limit;
        let weights = parameters.iter().map(|it| self.settings.bounded((2.0 * it - 1.0) * limit));
        Some(robot.with_weights(weights, &self.settings))
    }

    fn inherit(&self, genome: &mut Genome, learnt: &Robot) -> bool {
        genome.inherit(learnt.design(), &self.settings)
    }
}
