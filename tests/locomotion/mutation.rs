//! Each operator makes its own kind of change, and every child is a valid robot that survives
//! being saved.

use crate::parse;
use morphevo::engine::Random;
use morphevo::engine::neural::recurrent::Neuron;
use morphevo::locomotion::{
    Body, BodySettings, BrainEncoding, Design, Genome, Motors, PartKind, Robot, Settings,
};
use std::collections::BTreeSet;

/// 200 children of the seed robot, with only the operator that `choose` picks.
fn mutants(choose: fn(&mut BodySettings) -> &mut f64) -> Vec<Body> {
    let mut settings = Settings::default();
    let body = &mut settings.body;
    (body.remove_subtree, body.duplicate_subtree, body.swap_subtrees) = (0.0, 0.0, 0.0);
    (body.insert_part, body.remove_part, body.modify_part) = (0.0, 0.0, 0.0);
    *choose(body) = 1.0;
    let (parent, mut random) = (Genome::Direct(Design::seed()), Random::stream(1, "test", 0, 0));
    let mut child = || parent.child(&parent, &settings, &mut random).0.design(&settings);
    (0..200).map(|_| child().body().clone()).collect()
}

fn names(body: &Body) -> BTreeSet<&str> {
    body.parts().iter().map(|part| part.name.as_str()).collect()
}

fn sizes(bodies: &[Body]) -> Vec<usize> {
    Vec::from_iter(BTreeSet::from_iter(bodies.iter().map(|body| body.parts().len())))
}

#[test]
fn removing_takes_a_whole_limb_or_one_part() {
    assert_eq!(sizes(&mutants(|body| &mut body.remove_subtree)), [9, 10, 11, 12]);
    assert_eq!(sizes(&mutants(|body| &mut body.remove_part)), [12]);
}

#[test]
fn duplicating_copies_a_limb_with_its_neuron_types() {
    let bodies = mutants(|body| &mut body.duplicate_subtree);
    assert_eq!(sizes(&bodies), [14, 15, 16, 17]);
    let oscillators = |body: &Body| {
        let neurons = body.parts().iter().flat_map(|part| &part.neurons);
        neurons.filter(|neuron| matches!(neuron, Neuron::Oscillator { .. })).count()
    };
    assert_eq!(BTreeSet::from_iter(bodies.iter().map(oscillators)), [2, 3, 4].into());
}

#[test]
fn swapping_and_modifying_change_a_body_and_keep_its_parts() {
    let seed = Design::seed();
    let choices: [fn(&mut BodySettings) -> &mut f64; 2] =
        [|body| &mut body.swap_subtrees, |body| &mut body.modify_part];
    for body in choices.into_iter().flat_map(mutants) {
        assert!(body != *seed.body() && names(&body) == names(seed.body()));
    }
}

#[test]
fn inserting_adds_one_part_of_each_allowed_type() {
    let bodies = mutants(|body| &mut body.insert_part);
    assert_eq!(sizes(&bodies), [14]);
    let parts = bodies.iter().flat_map(Body::parts).filter(|part| part.name == "myid1000");
    let kinds = BTreeSet::from_iter(parts.map(|part| part.kind.name()));
    assert_eq!(kinds, ["ActiveHinge", "FixedBrick", "PassiveHinge"].into());
}

#[test]
fn founders_add_two_to_ten_parts() {
    let (settings, mut random) = (Settings::default(), Random::stream(1, "test", 0, 0));
    let found = |number| Genome::founder(&settings, number, &mut random).design(&settings);
    let bodies: Vec<Body> = (0..200).map(found).map(|design| design.body().clone()).collect();
    assert_eq!(sizes(&bodies), Vec::from_iter(15..=23));
}

#[test]
fn long_lineages_of_every_part_stay_valid_and_survive_saving() {
    for encoding in [BrainEncoding::Cppn, BrainEncoding::Direct] {
        let mut settings = Settings::default();
        settings.body.part_types = PartKind::ALL[2..].to_vec();
        (settings.body.insert_part, settings.body.remove_subtree) = (0.9, 0.1);
        settings.brain.encoding = encoding;
        (settings.brain.oscillator_probability, settings.brain.add_hidden_neuron) = (0.3, 0.05);
        settings.brain.period_range = [0.0, 0.1];
        let mut random = Random::stream(1, "lineage", 0, 0);
        let mut genome = Genome::founder(&settings, 0, &mut random);
        let (mut kinds, mut hidden) = (BTreeSet::new(), 0);
        for _ in 0..400 {
            genome = genome.child(&genome, &settings, &mut random).0;
            let design = genome.design(&settings);
            assert!(design.body().is_valid(&settings) && design.stalled_oscillator().is_none());
            assert_eq!(parse(&design.to_json()).as_ref(), Ok(&design));
            kinds.extend(design.body().parts().iter().map(|part| part.kind.name()));
            hidden = design.body().parts()[0].hidden_neurons();
            assert_eq!(Robot::new(design, &Motors::default()).model().check(), Ok(()));
        }
        assert!(kinds.len() == 11 && hidden > 5, "{kinds:?}, {hidden}");
    }
}

#[test]
fn weights_follow_their_parts_when_a_body_changes() {
    let parent =
        parse("0 E Core 0\n 0 I A 0\n 1 I B 0\nA 0 B 0 2\nCore 1 B 0 3\nB 0 B 0 4").unwrap();
    let body = "0 E Core 0\n 0 I B 0\n 1 IrSensor Eye 0\n 2 I New 0\n";
    let expected = parse(&format!("{body}Core 1 B 0 3\nB 0 B 0 4")).unwrap();
    assert_eq!(parent.with_body(parse(body).unwrap().body().clone()), expected);
}
