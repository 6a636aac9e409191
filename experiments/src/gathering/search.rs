//! NEAT-M and NEAT-M-MODS as systems over the population world.

use super::morphology::Morphology;
use super::settings::Settings;
use crate::Table;
use crate::study::{Offspring, Outcome};
use hecs::Entity;
use morphevo_engine::evolution::neat::{
    self, Child, Neat, Operator, Speciation, Standing, Variation,
};
use morphevo_engine::evolution::pareto::{self, Point};
use morphevo_engine::evolution::{Id, Population};
use morphevo_engine::planar::Sensor;

/// The number of knee points that a front has.
pub(super) const KNEES: usize = 3;

/// A controller's genes.
pub type Genome = neat::Genome<Sensor>;
/// A run's innovation numbers and species.
pub type History = neat::History<Sensor>;

pub(super) fn configure(settings: &Settings, body: Morphology) -> Neat<Morphology> {
    let (rates, species) = (&settings.variation, &settings.species);
    let treatment = usize::from(settings.cost);
    Neat {
        body,
        outputs: 2,
        population: settings.population,
        seed: settings.seed,
        variation: Variation {
            link_density: settings.network.link_density,
            weight_limit: settings.network.weight_limit,
            weight_step: rates.weight_step,
            crossover: rates.crossover,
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
        },
        speciation: Speciation {
            threshold: species.threshold,
            threshold_step: species.threshold_step,
            wanted: [species.fewest, species.most[treatment]],
            weight_factor: species.weight_factor,
            stall_limit: species.stall_limit[treatment],
        },
        parent_share: species.parent_share,
        // With a cost, parents compete with their children, so none needs copying.
        elite_species_size: (!settings.cost).then_some(species.elite_size),
    }
}

/// Runs `system` on the genomes of `entities`, each with a `tag` of its own.
fn with_genomes<Tag, R>(
    population: &Population,
    entities: &[Entity],
    tag: impl Fn(Entity) -> Tag,
    system: impl FnOnce(&[(&Genome, Tag)]) -> R,
) -> R {
    let genomes: Vec<_> = entities.iter().map(|&entity| population.get::<Genome>(entity)).collect();
    let tagged = genomes.iter().zip(entities).map(|(genome, &entity)| (&**genome, tag(entity)));
    system(&tagged.collect::<Vec<_>>())
}

pub(super) fn breed(
    neat: &Neat<Morphology>,
    population: &Population,
    history: &mut History,
    generation: u32,
) -> Vec<Offspring<Genome>> {
    let members = population.members();
    if members.is_empty() {
        let founder = |genome| Offspring { genome, parents: Vec::new() };
        return neat.founders(history).into_iter().map(founder).collect();
    }
    let standing = |entity| *population.get::<Standing>(entity);
    let children = with_genomes(population, members, standing, |parents| {
        neat.breed(parents, history, generation)
    });
    let offspring = |Child { genome, parents }| Offspring {
        genome,
        parents: parents
            .into_iter()
            .map(|place: usize| *population.get::<Id>(members[place]))
            .collect(),
    };
    children.into_iter().map(offspring).collect()
}

/// NEAT-M: the children, among whom are copies of the elite, replace their parents.
pub(super) fn select_on_score(
    neat: &Neat<Morphology>,
    population: &mut Population,
    history: &mut History,
) {
    let children = population.lacking::<Standing>();
    let score = |entity| population.get::<Outcome>(entity).score;
    let standings =
        with_genomes(population, &children, score, |scored| neat.select(scored, history));
    population.keep(&children);
    children
        .into_iter()
        .zip(standings)
        .for_each(|(entity, standing)| population.set(entity, standing));
}

/// NEAT-M-MODS: children and parents compete on score and simplicity.
pub(super) fn select_with_cost(
    neat: &Neat<Morphology>,
    population: &mut Population,
    history: &mut History,
) {
    let members = population.members().to_vec();
    let point = |entity| objectives(&population.get(entity), 1.0);
    let survivors =
        with_genomes(population, &members, point, |scored| neat.select_on_two(scored, history));
    population.keep(&survivors.iter().map(|&(place, _)| members[place]).collect::<Vec<_>>());
    survivors.into_iter().for_each(|(place, standing)| population.set(members[place], standing));
}

/// The score as a share of `full_score`, and the simplicity.
fn objectives(outcome: &Outcome, full_score: f64) -> Point {
    [outcome.score / full_score, 1.0 - outcome.complexity]
}

/// The survivors' objectives, each from 0 to 1.
pub(super) struct Front<'a> {
    population: &'a Population,
    points: Vec<Point>,
}

impl<'a> Front<'a> {
    pub fn new(population: &'a Population, full_score: f64) -> Self {
        let point = |&entity: &Entity| objectives(&population.get(entity), full_score);
        Self { population, points: population.members().iter().map(point).collect() }
    }

    fn outcome(&self, place: usize) -> Outcome {
        Outcome::clone(&self.population.get(self.population.members()[place]))
    }

    fn knees(&self) -> Vec<usize> {
        pareto::knees(&self.points, [1.0, 1.0], KNEES)
    }

    /// The columns that it adds to `generations.csv`.
    pub fn statistics(&self) -> [(&'static str, f64); 3] {
        let knee = self.knees().first().map(|&place| self.outcome(place));
        [
            ("hypervolume", pareto::hypervolume(&self.points, [0.0, 0.0])),
            ("knee_score", knee.as_ref().map_or(f64::NAN, |knee| knee.score)),
            ("knee_complexity", knee.as_ref().map_or(f64::NAN, |knee| knee.complexity)),
        ]
    }

    /// The first front, best score first, with its knee points numbered from the nearest to utopia.
    pub fn table(&self) -> Table {
        let mut table = Table::new(["id", "score", "complexity", "simplicity", "sensors", "knee"]);
        let knees = self.knees();
        for place in pareto::fronts(&self.points).into_iter().next().unwrap_or_default() {
            let (entity, outcome) = (self.population.members()[place], self.outcome(place));
            table.push([
                self.population.get::<Id>(entity).0 as f64,
                outcome.score,
                outcome.complexity,
                self.points[place][1],
                self.population.get::<Genome>(entity).inputs.len() as f64,
                knees.iter().position(|&knee| knee == place).map_or(0.0, |rank| rank as f64 + 1.0),
            ]);
        }
        table
    }
}
