//! The study's NEAT is NEAT: it names, speciates and selects as described, and solves XOR.

use crate::setup::study;
use morphevo::engine::Random;
use morphevo::engine::evolution::neat::*;
use morphevo::engine::evolution::search::{Neat, Register, Speciation};
use morphevo::engine::evolution::{Birth, Generation, Genetics, Id, Lineage};
use morphevo::engine::evolution::{Objectives, Population, Retired, Species};
use morphevo::engine::neural::settling::{Activation, Circuit, Network};
use morphevo::{Catalog, Child, Encoding, Invalid, Outcome, Parents, RobotFile};
use morphevo::{Search, Study, Task, Trial};

morphevo::settings! {
    pub struct NoSettings {
        /// Unused.
        seed: u64 = 1;
    }
}

/// The study's variation, with two fixed inputs, one output and wider weights.
struct Xor(Variation);

impl Study for Xor {
    const NAME: &'static str = "xor";
    const MODEL_VERSION: u32 = 1;
    type Settings = NoSettings;
    type Task = Self;
    type Encoding = Self;

    fn new(_: NoSettings) -> Result<Self, Invalid> {
        Ok(Self(Variation { weight_limit: 5.0, ..study().encoding().variation.clone() }))
    }

    fn task(&self) -> &Self {
        self
    }

    fn encoding(&self) -> &Self {
        self
    }
}

impl Encoding for Xor {
    type Genome = Genome<()>;
    type Robot = Network;

    fn founder(&self, _: usize, random: &mut Random) -> Genome<()> {
        self.0.founder(&FixedInputs(2), 1, random)
    }

    fn vary(&self, parents: Parents<Genome<()>>, random: &mut Random) -> Child<Genome<()>> {
        let Parents { parent, mate_is_fitter, .. } = parents;
        match parents.mate.filter(|_| parents.lot < 0.32) {
            Some(mate) if mate_is_fitter => Child::CrossOntoMate(mate.cross(parent, random)),
            Some(mate) => Child::Cross(parent.cross(mate, random)),
            None => Child::Mutant(self.0.mutant(&FixedInputs(2), parent, random)),
        }
    }

    fn develop(&self, genome: &Genome<()>) -> Network {
        genome.network(Activation::default())
    }

    fn read_robot(&self, file: &RobotFile, _: &mut Vec<String>) -> morphevo::Result<Network> {
        Ok(serde_json::from_str(&file.text).unwrap())
    }

    fn write_robot(&self, network: &Network) -> String {
        serde_json::to_string(network).unwrap()
    }

    fn distance(&self, first: &Genome<()>, second: &Genome<()>) -> Option<f64> {
        Some(first.link_distance(second, 0.4 / 5.0))
    }
}

impl Task for Xor {
    type Robot = Network;

    fn score_label(&self) -> &str {
        "Stanley and Miikkulainen's fitness"
    }

    /// The complexity stands for the worst error.
    fn simulate(&self, jobs: &[(&Network, Trial)]) -> Vec<Outcome> {
        let outcome = |(network, _): &(&Network, Trial)| {
            let circuit = Circuit::new(network);
            let errors = [[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]].map(|inputs| {
                (f64::from(circuit.evaluate(&inputs)[0]) - f64::from(inputs[0] != inputs[1])).abs()
            });
            let score = libm::pow(4.0 - errors.iter().sum::<f64>(), 2.0);
            Outcome { score, complexity: errors.into_iter().fold(0.0, f64::max), measures: vec![] }
        };
        jobs.iter().map(outcome).collect()
    }
}

fn generations_to_solve_xor(seed: u64) -> Option<u32> {
    let settings = format!("study = 'xor'\nsearch = 'neat'\npopulation = 150\nseed = {seed}");
    let config = Catalog::default().with::<Xor>().parse("xor.toml".as_ref(), &settings);
    let mut evolution = config.unwrap().experiment().unwrap().start();
    (1..=250).find(|_| {
        evolution.advance().unwrap();
        evolution.newborns().iter().any(|it| it.member.outcome.complexity < 0.4)
    })
}

#[test]
fn it_solves_xor_in_most_seeds() {
    let generations: Vec<Option<u32>> = (1..=10).map(generations_to_solve_xor).collect();
    println!("{generations:?}");
    assert!(generations.iter().flatten().count() > 5);
}

/// A genome with these links, each from one of the first slots to the output.
fn genome(links: &[(u32, f64)]) -> Genome<()> {
    let link =
        |&(from, weight)| LinkGene { from: Node(from), to: Node(1), weight, is_enabled: true };
    let inputs = [2, 3].map(|node| Input { node: Node(node), description: () }).to_vec();
    Genome { inputs, outputs: 1, hidden: Vec::new(), links: links.iter().map(link).collect() }
}

#[test]
fn the_same_split_gets_the_same_innovation_numbers() {
    let split = |from, weight| {
        let (mut genome, random) =
            (genome(&[(from, weight)]), &mut Random::stream(1, "test", 0, 0));
        study().encoding().variation.apply(
            Operator::AddNeuron,
            &FixedInputs(2),
            &mut genome,
            random,
        );
        (genome.hidden[0], Vec::from_iter(genome.links.iter().map(LinkGene::innovation)))
    };
    let (first, other, again) = (split(2, 1.0), split(3, 1.0), split(2, -1.0));
    assert!(first == again && first.0 != other.0);
}

#[test]
fn a_cross_has_the_fitter_parents_links_and_either_parents_shared_weights() {
    let (fitter, other) = (genome(&[(0, 1.0), (2, 1.0)]), genome(&[(2, -1.0), (3, -1.0)]));
    let children = Vec::from_iter(
        (0..200).map(|seed| fitter.cross(&other, &mut Random::stream(seed, "test", 0, 0))),
    );
    let count = |links| children.iter().filter(|&child| *child == genome(links)).count();
    let (own, mixed) = (count(&[(0, 1.0), (2, 1.0)]), count(&[(0, 1.0), (2, -1.0)]));
    assert!(own + mixed == 200 && own.abs_diff(mixed) < 50);
}

#[test]
fn distance_counts_unshared_links_and_weight_differences() {
    let distance = |a, b| genome(a).link_distance(&genome(b), 0.4 / 5.0);
    assert_eq!(distance(&[(0, 1.0), (2, 4.0)], &[(2, -1.0), (3, 0.0)]), 2.4);
    assert_eq!(distance(&[(0, 1.0)], &[(2, 1.0)]), f64::INFINITY);
}

/// A genome is a point on a line.
struct Line;

impl Genetics for Line {
    fn distance(&self, population: &Population, first: Id, second: Id) -> f64 {
        (*population.get::<f64>(first) - *population.get::<f64>(second)).abs()
    }

    fn parameters(&self, _: &Population, _: Id) -> Vec<f64> {
        Vec::new()
    }
}

const NEAT: Neat = Neat {
    speciation: Speciation {
        threshold: 3.0,
        threshold_step: 0.5,
        bounds: [1, 15],
        stall_limit: 15,
    },
    parent_share: 0.3,
    elite_species_size: 6,
};

fn generation(size: usize) -> Generation<'static> {
    Generation {
        seed: 1,
        number: 2,
        survivors: size,
        children: size,
        first_child: Id(99),
        genetics: &Line,
    }
}

/// The survivors among individuals numbered from 0, each a place on the line and its objectives.
fn select(
    neat: &Neat,
    size: usize,
    individuals: impl IntoIterator<Item = (f64, Vec<f64>)>,
) -> (Population, Register) {
    let (mut population, mut register) = <(Population, Register)>::default();
    for (id, (place, objectives)) in (0..).map(Id).zip(individuals) {
        population.spawn(id, Lineage { born: 1, parents: vec![] }, (place, Objectives(objectives)));
    }
    neat.tell(&mut population, &mut register, &generation(size));
    (population, register)
}

/// The places of three species with these numbers of members.
fn three_species(counts: [usize; 3]) -> impl Iterator<Item = f64> {
    [0.0, 100.0, 200.0].into_iter().zip(counts).flat_map(|(place, count)| vec![place; count])
}

fn parents(births: &[Birth]) -> Vec<Vec<u64>> {
    births.iter().map(|birth| birth.sources().map(|id| id.0).collect()).collect()
}

#[test]
fn species_breed_by_mean_score_from_their_best_and_keep_their_elite() {
    // The species' means are 25, 10 and 5, and within each the last is best.
    let scores =
        [20.5, 5.5].into_iter().flat_map(|least| (0..10).map(move |x| least + f64::from(x)));
    let scores = scores.chain([4.0, 6.0]).map(|score| vec![score]);
    let (mut population, mut register) = select(&NEAT, 42, three_species([10, 10, 2]).zip(scores));
    let children = parents(&NEAT.ask(&mut population, &mut register, &generation(42)));
    assert_eq!(population.ids::<hecs::Without<(), &Retired>>(), [Id(9), Id(19)]);
    let born_of = |first: &[u64], second: &[u64]| {
        children.iter().filter(|it| first.contains(&it[0]) && second.contains(&it[1])).count()
    };
    assert_eq!([born_of(&[7, 8, 9], &[7, 8, 9]), born_of(&[17, 18, 19], &[17, 18, 19])], [25, 10]);
    assert_eq!(born_of(&[21], &[9, 19]), 5, "a lone parent mates with another species' best");
}

#[test]
fn on_two_objectives_the_best_species_take_turns_and_the_best_of_all_are_paired() {
    // Each dominates all that come after it.
    let ranked = |counts| three_species(counts).zip((0..).map(|rank| vec![-f64::from(rank); 2]));
    let survivors = |size| select(&NEAT, size, ranked([4, 2, 2])).0.query::<&Id, _>(|id| id.0);
    assert_eq!(survivors(4), [0, 1, 4, 5], "phase 1 takes two species");
    assert_eq!(survivors(7), [0, 1, 2, 4, 5, 6, 7]);

    let (mut population, mut register) = select(&NEAT, 10, ranked([1, 1, 8]));
    let pairs = parents(&NEAT.ask(&mut population, &mut register, &generation(200)));
    let pairs = std::collections::BTreeSet::from_iter(pairs);
    assert!(pairs.iter().eq(&[[0, 1], [0, 2], [1, 0], [1, 2], [2, 0], [2, 1]]), "{pairs:?}");
}

#[test]
fn the_number_of_species_comes_within_its_bounds_at_once_however_genomes_are_spread() {
    // The last two need over a hundred falls, and a rise that merges all species.
    let cases =
        [[0.04, 3.0, 0.5], [0.7, 3.0, 0.5], [1e300, 3.0, 0.5], [0.7, 90.0, 0.5], [0.7, 1.0, 99.0]];
    for [spacing, threshold, threshold_step] in cases {
        let speciation =
            Speciation { threshold, threshold_step, bounds: [5, 8], ..NEAT.speciation };
        let neat = Neat { speciation, ..NEAT };
        let individuals = (0..100).map(|x| (f64::from(x) * spacing, vec![f64::from(x)]));
        let (population, register) = select(&neat, 100, individuals);
        let species =
            std::collections::BTreeSet::from_iter(population.query::<&Species, _>(|it| *it));
        assert!((5..=8).contains(&species.len()) && species.len() == register.count(), "{spacing}");
    }
}
