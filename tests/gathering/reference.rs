//! morphevo tells the same story as the authors' program, and reads its own old snapshots.

use crate::setup::*;
use crate::support::{fixture, spearman};
use morphevo::engine::lanes::InstructionSet;
use morphevo::engine::neural::settling::Circuit;
use morphevo::engine::planar::{Arena, Controller, MODEL_VERSION, State, World};
use morphevo::engine::snapshot::Kind;
use morphevo::study::{Outcome, Trial};

#[test]
fn networks_give_the_authors_wheel_commands() {
    let rows = table("network_outputs.csv");
    assert_eq!(rows.len(), 72);
    for row in rows {
        let inputs: Vec<f32> =
            row["inputs"].split(' ').map(|input| input.parse().unwrap()).collect();
        let outputs =
            Circuit::new(&reference_controller(&row["controller"]).network).evaluate(&inputs);
        for (output, wheel) in outputs.into_iter().zip(["left", "right"]) {
            let expected: f32 = row[wheel].parse().unwrap();
            assert!((2.0 * output - 1.0 - expected).abs() < 1e-5, "{row:?}");
        }
    }
}

#[test]
fn scores_rank_as_on_the_authors_program_and_fall_with_difficulty() {
    let (rows, trials) = (table("summary.csv"), Vec::from_iter((0..8).map(Trial::fresh)));
    let (mut ours, mut theirs, mut means) = (Vec::new(), Vec::new(), Vec::new());
    for environment in ["simple", "medium", "difficult"] {
        let rows: Vec<_> = rows.iter().filter(|row| row["environment"] == environment).collect();
        let files: Vec<_> = rows.iter().map(|row| reference_file(&row["controller"])).collect();
        let experiment = config(&[&format!("environment = '{environment}'")]).experiment().unwrap();
        let outcomes = experiment.evaluate(&files, &trials).unwrap();
        let scores: Vec<f64> = outcomes.iter().map(|trials| Outcome::mean(trials).score).collect();
        means.push(mean(scores.clone()));
        ours.extend(scores);
        theirs.extend(rows.iter().map(|row| row["fitness_mean"].parse::<f64>().unwrap()));
    }
    let correlation = spearman(&ours, &theirs);
    println!(
        "pooled Spearman {correlation:.3}; mean scores {means:.1?}; authors' mean {:.1?}",
        theirs.chunks(12).map(|scores| mean(scores.to_vec())).collect::<Vec<_>>()
    );
    assert!(ours.len() == 36 && correlation >= 0.7);
    assert!(means[0] > means[1] && means[1] > means[2]);
}

#[test]
fn the_stored_world_still_opens_and_goes_on_to_its_golden_hash() {
    let snapshot = morphevo::files::read_snapshot(&fixture("gathering/world.snap")).unwrap();
    let (arena, controller, state): (Arena, Controller, State) =
        snapshot.content(Kind::PlanarWorld).unwrap();
    assert_eq!(controller, reference_controller("designed_hidden"));
    assert_eq!((&arena, state.step), (study().arena(), 1000));
    assert!(state.robots.iter().any(|robot| robot.grip.is_some()));

    // If this fails, the physics has changed: raise the model version.
    for set in InstructionSet::available() {
        assert_eq!(World::restore(&snapshot, set).is_ok(), snapshot.model_version == MODEL_VERSION);
        let mut world = World::new(&arena, &controller, state.clone(), set).unwrap();
        world.advance(1000);
        let hash = world.state().fingerprint();
        assert_eq!(hash, 0xe02a_3425_bcfa_175b, "{set}: {hash:#x}");
    }
}
