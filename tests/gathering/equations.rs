//! Complexity is the paper's equation 1, and the task score its equation 2.

use crate::setup::*;
use morphevo::Study;
use morphevo::engine::planar::{Cone, ConeKind, Ending, Sensor};
use morphevo::study::Trial;
use std::f64::consts::PI;

fn cone(kind: ConeKind, range: f64, field_of_view: f64) -> Sensor {
    Sensor::Cone(Cone { kind, bearing: 0.0, orientation: 0.0, range, field_of_view })
}

#[test]
fn complexity_charges_five_points_each_for_range_and_field_of_view() {
    let points = |sensors: &[Sensor]| 100.0 * study().encoding().morphology.complexity(sensors);
    let cases = [
        (Sensor::Ground, 10.0),
        (cone(ConeKind::Infrared, 0.01, PI / 6.0), 0.0),
        (cone(ConeKind::Infrared, 10.0, PI / 6.0), 5.0),
        (cone(ConeKind::Ultrasonic, 0.01, PI), 5.0),
        (cone(ConeKind::Ultrasonic, 25.0, 0.1), 5.0),
        (cone(ConeKind::Camera, 10.005, PI / 2.0), 5.0),
        (cone(ConeKind::Colour, 10.0, PI / 3.0), 6.25),
    ];
    for (sensor, expected) in cases {
        assert!((points(&[sensor]) - expected).abs() < 1e-9, "{sensor:?}");
    }
    assert!((points(&cases.map(|(sensor, _)| sensor)) - 36.25).abs() < 1e-9);
    assert_eq!(points(&[cone(ConeKind::Camera, 20.0, 8.0 * PI / 9.0); 10]), 100.0);
}

#[test]
fn the_score_is_100_for_the_value_and_20_for_the_time_left() {
    let score = |share, steps| study().score(Ending { blocks: 0, share, steps });
    assert_eq!([score(0.0, 10_000), score(0.35, 10_000), score(1.0, 7500)], [0.0, 35.0, 105.0]);
}

#[test]
fn a_team_that_gathers_all_fifteen_blocks_ends_early_and_is_paid_for_it() {
    let experiment = config(&[]).experiment().unwrap();
    let trials = Vec::from_iter((0..8).map(Trial::fresh));
    let outcomes =
        experiment.evaluate(&[reference_file("designed_far_camera")], &trials).unwrap().remove(0);
    assert_eq!(experiment.measure_names()[..3], ["gathered_share", "blocks", "steps"]);
    for outcome in &outcomes {
        let [share, blocks, steps] = outcome.measures[..3] else { unreachable!() };
        assert_eq!(blocks == 15.0, steps < 10_000.0);
        assert!((outcome.score - 100.0 * share - 20.0 * (1.0 - steps / 10_000.0)).abs() < 1e-9);
    }
    assert!(outcomes.iter().any(|outcome| outcome.score > 100.0));
}

#[test]
fn a_recording_ends_on_the_trials_score_and_stays_small() {
    let experiment = config(&[]).experiment().unwrap();
    for name in ["designed_far_camera", "random_a"] {
        let (outcome, recording) =
            experiment.record(&reference_file(name), Trial::fresh(1)).unwrap();
        let recording = recording.unwrap();
        let last_score = *recording.motion.frames().last().unwrap().last().unwrap();
        assert!(outcome.score > 0.0 && (f64::from(last_score) - outcome.score).abs() < 0.01);
        assert_eq!(recording.step_hashes.len() as f64, outcome.measures[2]);
        assert!(morphevo::engine::snapshot::encode(&recording).unwrap().len() < 220_000);
    }
}
