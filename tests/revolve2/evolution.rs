//! Every encoding gives valid and varied robots, and learning passes on what it should.

use crate::study;
use morphevo::engine::Random;
use morphevo::revolve2::{
    BodyEncoding, BrainEncoding, Design, Genome, SeedRobot, Settings, Version,
};
use morphevo::{Encoding, Parents, Study};
use std::collections::BTreeSet;

fn child(
    parent: &Genome,
    mate: &Genome,
    mate_is_fitter: bool,
    settings: &Settings,
    number: u64,
) -> Genome {
    let parents = Parents { parent, mate: Some(mate), mate_is_fitter, lot: 0.0 };
    Genome::child(parents, settings, &mut Random::stream(1, "child", 0, number)).0
}

fn founder(settings: &Settings, number: u64) -> Genome {
    Genome::founder(settings, &mut Random::stream(1, "founder", 0, number))
}

#[test]
fn founders_and_their_descendants_are_valid_and_of_several_sizes() {
    for version in [Version::V1, Version::V2] {
        for encoding in [BodyEncoding::Cppn, BodyEncoding::Tree] {
            let study = study(|it| {
                (it.body.version, it.body.encoding, it.body.max_modules) = (version, encoding, 12)
            });
            let (settings, mut sizes) = (study.settings(), BTreeSet::new());
            let mut pool = Vec::from_iter((0..30).map(|number| founder(settings, number)));
            for number in 0..150 {
                pool.push(child(&pool[number], &pool[number + 1], false, settings, number as u64));
            }
            for genome in &pool {
                let design = genome.design(settings);
                assert!(
                    study.encoding().is_valid(genome) && design.body().intersection().is_none()
                );
                assert!(design.weights().all(|weight| weight.abs() <= 1.0));
                sizes.insert(design.body().modules().len());
            }
            assert!(
                sizes.len() >= 4 && sizes.last() == Some(&12),
                "{version:?} {encoding:?}: {sizes:?}"
            );
        }
    }
}

#[test]
fn what_is_learnt_goes_into_the_grid_and_a_child_has_its_fitter_parents_genes() {
    let study = study(|it| {
        (it.brain.encoding, it.brain.pair_siblings, it.brain.mutation) =
            (BrainEncoding::Grid, true, 0.0);
        it.body.seed_robot = SeedRobot(Some(Design::named("spider_v1").unwrap().body().clone()));
        it.body.evolves = false;
    });
    let (settings, encoding) = (study.settings(), study.encoding());
    let (mut pupil, other) = (founder(settings, 0), founder(settings, 1));
    // Eight hinges and ten pairs, each with a gene of its own.
    let lesson = Vec::from_iter((0..18).map(|index| f64::from(index) / 32.0));
    let learnt = encoding.with_parameters(&encoding.develop(&pupil), &lesson).unwrap();
    assert!(encoding.inherit(&mut pupil, &learnt));
    assert_eq!(encoding.parameters(&encoding.develop(&pupil)), Some(lesson));
    assert_eq!(child(&other, &pupil, true, settings, 0), pupil);
    assert_eq!(child(&other, &pupil, false, settings, 0), other);
}
