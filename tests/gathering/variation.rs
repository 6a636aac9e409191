//! Every operator gives a valid robot, and crossing a genome with itself changes nothing.

use crate::setup::*;
use morphevo::engine::Random;
use morphevo::engine::evolution::neat::Operator;
use morphevo::engine::planar::Sensor;
use morphevo::gathering::{Gathering, Genome};
use morphevo::study::{RobotFile, Trial};
use morphevo::{Encoding, Study};
use proptest::prelude::*;
use std::f64::consts::{FRAC_PI_2, PI, TAU};

fn operators(study: &Gathering) -> Vec<Operator> {
    study.encoding().variation.rates.iter().map(|&(operator, _)| operator).collect()
}

/// A founder, and what becomes of it after each operator in turn.
fn lineage(study: &Gathering, seed: u64, steps: &[Operator]) -> Vec<Genome> {
    let (encoding, random) = (study.encoding(), &mut Random::stream(seed, "test", 0, 0));
    let mut genomes = vec![encoding.variation.founder(&encoding.morphology, 2, random)];
    for &operator in steps {
        let mut genome = genomes[genomes.len() - 1].clone();
        encoding.variation.apply(operator, &encoding.morphology, &mut genome, random);
        genomes.push(genome);
    }
    genomes
}

#[track_caller]
fn assert_valid(study: &Gathering, genome: &Genome) {
    assert!(
        study.encoding().is_valid(genome) && (1..=10).contains(&genome.inputs.len()),
        "{genome:?}"
    );
    assert!(genome.links.iter().all(|link| link.weight.abs() <= 1.0));
    let controller = study.encoding().develop(genome);
    controller.check().unwrap();

    let as_cone =
        |sensor: &Sensor| if let Sensor::Cone(cone) = sensor { Some(*cone) } else { None };
    let cones: Vec<_> = controller.sensors.iter().filter_map(as_cone).collect();
    assert!(controller.sensors.len() <= cones.len() + 1, "there is one ground sensor at most");
    for (index, cone) in cones.iter().enumerate() {
        assert!(cone.bearing.abs() <= PI && cone.orientation.abs() <= FRAC_PI_2);
        for other in &cones[..index] {
            let apart = (cone.bearing - other.bearing).abs();
            assert!(apart.min(TAU - apart) >= 0.01 * TAU - 1e-12);
        }
    }
    // The reader warns of any range or field of view outside its interval.
    let (file, mut warnings) =
        (RobotFile::new("child.json", study.encoding().write_robot(&controller)), Vec::new());
    assert_eq!(study.encoding().read_robot(&file, &mut warnings).unwrap(), controller);
    assert!(warnings.is_empty(), "{warnings:?}");
}

/// Long runs of a few operators, which drive a genome to its limits.
fn operator_runs() -> impl Strategy<Value = Vec<Operator>> {
    let run = (prop::sample::select(operators(&study())), 1..12usize);
    let flatten = |runs: Vec<(Operator, usize)>| {
        runs.into_iter().flat_map(|(operator, count)| vec![operator; count]).collect()
    };
    prop::collection::vec(run, 1..15).prop_map(flatten)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100,
        failure_persistence: None,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn operators_and_crossover_give_valid_robots(seed: u64, steps in operator_runs()) {
        let (study, random) = (study(), &mut Random::stream(seed, "cross", 0, 0));
        let genomes = lineage(&study, seed, &steps);
        for genome in &genomes {
            assert_valid(&study, genome);
            assert_valid(&study, &genome.cross(random.choose(&genomes).unwrap(), random));
        }
    }

    #[test]
    fn a_genome_crossed_with_itself_behaves_the_same(seed: u64, steps in operator_runs()) {
        let study = study();
        let parent = lineage(&study, seed, &steps).pop().unwrap();
        let child = parent.cross(&parent, &mut Random::stream(seed, "cross", 0, 0));
        let behaviour = |genome| {
            let mut world = study.world(&study.encoding().develop(genome), Trial::fresh(0)).unwrap();
            world.advance(50);
            world.state()
        };
        prop_assert_eq!(behaviour(&child), behaviour(&parent));
        prop_assert_eq!(study.encoding().distance(&child, &parent), Some(0.0));
    }
}

#[test]
fn each_operator_changes_what_it_names() {
    let study = study();
    for operator in operators(&study) {
        let genomes = lineage(&study, 1, &[Operator::AddNeuron, operator]);
        let (before, after) = (&genomes[1], &genomes[2]);
        let growth = |count: fn(&Genome) -> usize| count(after) as i32 - count(before) as i32;
        let inputs = growth(|genome| genome.inputs.len());
        let hidden = growth(|genome| genome.hidden.len());
        let links = growth(|genome| genome.links.len());
        let has_done_so = match operator {
            Operator::Weights | Operator::InputWeights => {
                links == 0 && before.inputs == after.inputs
            }
            Operator::MoveInputs | Operator::ResizeInputs => {
                inputs == 0 && before.links == after.links
            }
            Operator::AddLink => {
                growth(|genome| genome.links.iter().filter(|link| link.is_enabled).count()) == 1
            }
            Operator::RemoveLink => links == -1,
            Operator::AddNeuron => (hidden, links) == (1, 2),
            Operator::RemoveNeuron => (hidden, links) == (-1, -2),
            Operator::AddInput => inputs == 1 && links >= 1,
            Operator::RemoveInput => inputs == -1,
        };
        assert!(has_done_so && before != after, "{operator:?}");
    }
}

#[test]
fn founders_have_one_sensor_of_each_kind_and_half_their_links_and_mutants_differ() {
    let study = study();
    let (encoding, random) = (study.encoding(), &mut Random::stream(1, "test", 0, 0));
    let founders = Vec::from_iter((0..150).map(|number| encoding.founder(number, random)));
    assert!((mean(founders.iter().map(|genome| genome.links.len() as f64)) - 6.0).abs() < 0.4);
    for founder in &founders {
        let text = study.encoding().write_robot(&study.encoding().develop(founder));
        assert!(
            ["ground", "infrared", "ultrasonic", "camera", "colour"]
                .iter()
                .all(|kind| text.matches(kind).count() == 1)
        );
        assert_ne!(&encoding.variation.mutant(&encoding.morphology, founder, random), founder);
    }
}
