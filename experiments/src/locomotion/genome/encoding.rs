//! Walkers' genomes as an [`Encoding`], for the locomotion task or any other.

use super::{CPPN_INPUTS, CPPN_OUTPUTS, Genome, direct, distance};
use crate::Result;
use crate::locomotion::{Body, Design, Robot, Settings, formats};
use crate::study::{Child, Encoding, Parents, RobotFile};
use morphevo_engine::Random;

/// How robots of RoboGen's parts are inherited. The default is that of the locomotion study.
#[derive(Clone, Debug, Default)]
pub struct WalkerEncoding {
    pub(in crate::locomotion) settings: Settings,
}

impl Encoding for WalkerEncoding {
    type Genome = Genome;
    type Robot = Robot;

    fn founder(&self, number: usize, random: &mut Random) -> Genome {
        Genome::founder(&self.settings, number, random)
    }

    fn vary(
        &self,
        Parents { parent, mate, .. }: Parents<Genome>,
        random: &mut Random,
    ) -> Child<Genome> {
        match parent.child(mate.unwrap_or(parent), &self.settings, random) {
            (genome, true) => Child::Cross(genome),
            (genome, false) => Child::Mutant(genome),
        }
    }

    fn develop(&self, genome: &Genome) -> Robot {
        Robot::new(genome.design(&self.settings), &self.settings.motors)
    }

    fn read_robot(&self, file: &RobotFile, warnings: &mut Vec<String>) -> Result<Robot> {
        let design = Design::parse(&file.path, &file.text, warnings)?;
        warnings.extend(design.intersection_warning(&file.path));
        Ok(Robot::new(design, &self.settings.motors))
    }

    fn write_robot(&self, robot: &Robot) -> String {
        robot.design().to_json()
    }

    fn recognises(text: &str) -> bool {
        formats::is_robot(text)
    }

    fn is_valid(&self, genome: &Genome) -> bool {
        Body::new(genome.body().parts().to_vec()).is_ok_and(|ordered| ordered == *genome.body())
            && match genome {
                Genome::Painted(_, cppn) => cppn.is_valid(CPPN_INPUTS, CPPN_OUTPUTS),
                Genome::Direct(design) => {
                    design.brain().weights.len() == design.neurons().count() * design.ports().len()
                }
            }
    }

    fn distance(&self, first: &Genome, second: &Genome) -> Option<f64> {
        Some(distance::between(first, second, &self.settings))
    }

    /// The genes that a direct brain would have, whatever made this one.
    fn parameters(&self, robot: &Robot) -> Option<Vec<f64>> {
        Some(direct::shares(robot.design(), &self.settings))
    }

    fn with_parameters(&self, robot: &Robot, parameters: &[f64]) -> Option<Robot> {
        let mut design = robot.design().clone();
        let shares = parameters.iter().map(|share| share.clamp(0.0, 1.0));
        direct::set_shares(&mut design, shares, &self.settings);
        Some(robot.with_brain_of(design, &self.settings.motors))
    }

    fn inherit(&self, genome: &mut Genome, learnt: &Robot) -> bool {
        let Genome::Direct(design) = genome else { return false };
        design.clone_from(learnt.design());
        true
    }
}
