//! NEAT-M's genomes: a robot's sensors and network, which evolve together.

use super::controller_file;
use super::morphology::Morphology;
use super::settings::Settings;
use crate::Result;
use crate::settings::Invalid;
use crate::study::{Child, Encoding, Parents, RobotFile};
use morphevo_engine::Random;
use morphevo_engine::evolution::neat::{self, Body, Operator, Variation};
use morphevo_engine::neural::settling::Activation;
use morphevo_engine::planar::{Controller, Sensor};

/// A controller's outputs: the left wheel and the right.
const WHEELS: u32 = 2;

/// A controller's genes.
pub type Genome = neat::Genome<Sensor>;

/// How controllers are inherited.
#[derive(Clone, Debug)]
pub struct ControllerEncoding {
    /// The sensors that can evolve.
    pub morphology: Morphology,
    /// How genomes begin and mutate.
    pub variation: Variation,
    crossover: f64,
    /// What a mean difference in weight of 1 adds to the distance between two genomes.
    weight_factor: f64,
    activation: Activation,
}

impl ControllerEncoding {
    pub(super) fn new(settings: &Settings) -> Result<Self, Invalid> {
        let (rates, network) = (&settings.variation, &settings.network);
        let variation = Variation {
            link_density: network.link_density,
            weight_limit: network.weight_limit,
            weight_step: rates.weight_step,
            // Removal comes before addition, so that no mutation undoes another.
            rates: vec![
                (Operator::RemoveInput, rates.remove_sensor),
                (Operator::RemoveNeuron, rates.remove_neuron),
                (Operator::RemoveLink, rates.remove_link),
                (Operator::AddInput, rates.add_sensor),
                (Operator::AddNeuron, rates.add_neuron),
                (Operator::AddLink, rates.add_link),
                (Operator::MoveInputs, rates.move_sensors),
                (Operator::ResizeInputs, rates.resize_sensors),
                (Operator::InputWeights, rates.sensor_weights),
                (Operator::Weights, rates.weights),
            ],
        };
        Ok(Self {
            morphology: Morphology::new(settings)?,
            variation,
            crossover: rates.crossover,
            weight_factor: settings.species.weight_factor / network.weight_limit,
            activation: Activation { passes: network.passes, steepness: network.steepness },
        })
    }
}

impl Encoding for ControllerEncoding {
    type Genome = Genome;
    type Robot = Controller;

    fn founder(&self, _: usize, random: &mut Random) -> Genome {
        self.variation.founder(&self.morphology, WHEELS, random)
    }

    /// A cross has the fitter parent's sensors and structure, and is not mutated.
    fn vary(&self, parents: Parents<Genome>, random: &mut Random) -> Child<Genome> {
        let parent = parents.parent;
        match parents.mate.filter(|_| parents.lot < self.crossover) {
            Some(mate) if parents.mate_is_fitter => {
                Child::CrossOntoMate(mate.cross(parent, random))
            }
            Some(mate) => Child::Cross(parent.cross(mate, random)),
            None => Child::Mutant(self.variation.mutant(&self.morphology, parent, random)),
        }
    }

    fn develop(&self, genome: &Genome) -> Controller {
        let sensors = genome.inputs.iter().map(|input| input.description).collect();
        Controller { sensors, network: genome.network(self.activation) }
    }

    fn read_robot(&self, file: &RobotFile, warnings: &mut Vec<String>) -> Result<Controller> {
        let controller = controller_file::read(file, self.activation, warnings)?;
        let excesses = self.morphology.excesses(&controller.sensors);
        warnings.extend(excesses.iter().map(|excess| format!("{}: {excess}", file.path.display())));
        Ok(controller)
    }

    fn write_robot(&self, controller: &Controller) -> String {
        controller_file::write(controller)
    }

    fn recognises(text: &str) -> bool {
        controller_file::recognises(text)
    }

    fn is_valid(&self, genome: &Genome) -> bool {
        let sensors: Vec<Sensor> = genome.inputs.iter().map(|input| input.description).collect();
        genome.outputs == WHEELS
            && genome.is_valid()
            && genome.links.iter().all(|link| link.weight.abs() <= self.variation.weight_limit)
            && self.morphology.could_evolve(&sensors)
    }

    fn distance(&self, first: &Genome, second: &Genome) -> Option<f64> {
        let of_sensors = self.morphology.distance(&first.inputs, &second.inputs);
        Some(first.link_distance(second, self.weight_factor) + of_sensors)
    }

    /// The links' weights.
    fn parameters(&self, controller: &Controller) -> Option<Vec<f64>> {
        let (links, limit) = (&controller.network.links, self.variation.weight_limit);
        Some(links.iter().map(|link| (link.weight / limit + 1.0) / 2.0).collect())
    }

    fn with_parameters(&self, controller: &Controller, parameters: &[f64]) -> Option<Controller> {
        let mut tuned = controller.clone();
        for (link, share) in tuned.network.links.iter_mut().zip(parameters) {
            link.weight = (2.0 * share.clamp(0.0, 1.0) - 1.0) * self.variation.weight_limit;
        }
        Some(tuned)
    }

    fn inherit(&self, genome: &mut Genome, learnt: &Controller) -> bool {
        let genes = genome.links.iter_mut().filter(|gene| gene.is_enabled);
        genes.zip(&learnt.network.links).for_each(|(gene, link)| gene.weight = link.weight);
        true
    }
}
