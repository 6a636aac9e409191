//! Robots rank and travel as they do in RoboGen. Gaits are chaotic, so single robots are not
//! compared, and the reference is the mean of three minutely perturbed RoboGen runs.

use crate::robots::reference_designs;
use crate::support::{fixture, reference, rows, spearman};
use morphevo::Study;
use morphevo::locomotion::{Design, Locomotion, Settings};
use morphevo::settings::{Setting, toml};
use std::path::Path;

/// Gives the pooled rank correlation, and the ratio of mean distances.
fn agreement(friction_model: &str) -> (f64, f64) {
    let (designs, results) =
        (reference_designs(), std::fs::read_to_string(fixture("locomotion/results.csv")).unwrap());
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let compare = |ours: &[f64], theirs: &[f64]| {
        (spearman(ours, theirs), ours.iter().sum::<f64>() / theirs.iter().sum::<f64>())
    };
    for environment in [1, 3, 4, 7, 10] {
        let mut settings = Settings { environment, ..Settings::default() };
        let mut fields = settings.fields();
        let field = fields.iter_mut().find(|field| field.key == "physics.friction_model").unwrap();
        field.set(&toml::Value::from(friction_model), Path::new("")).unwrap();
        ours.extend(
            Locomotion::new(settings)
                .unwrap()
                .evaluate(&designs)
                .iter()
                .map(|outcome| outcome.score),
        );
        for row in rows(&results).iter().filter(|row| row["env"] == environment.to_string()) {
            let perturbed = ["p1_distance", "p2_distance", "p3_distance"]
                .map(|column| row[column].parse::<f64>().unwrap());
            theirs.push(perturbed.iter().sum::<f64>() / 3.0);
        }
        let (rank, ratio) = compare(&ours[ours.len() - 100..], &theirs[theirs.len() - 100..]);
        println!(
            "{friction_model}, environment {environment}: Spearman {rank:.3}, ratio {ratio:.3}"
        );
    }
    assert_eq!(theirs.len(), 500);
    let (rank, ratio) = compare(&ours, &theirs);
    println!("{friction_model}, pooled: Spearman {rank:.3}, ratio {ratio:.3}");
    (rank, ratio)
}

#[test]
fn the_default_friction_cone_agrees_with_robogen() {
    let (rank, ratio) = agreement("cone");
    assert!(rank >= 0.90 && (ratio - 1.0).abs() <= 0.10, "{rank}, {ratio}");
}

#[test]
fn box_friction_agrees_with_robogen() {
    let (rank, ratio) = agreement("box");
    assert!(rank >= 0.92 && (ratio - 1.0).abs() <= 0.07, "{rank}, {ratio}");
}

#[test]
#[ignore = "reads RoboGen's example robot, which cannot be shipped"]
fn the_walking_starfish_goes_as_far_as_in_robogen() {
    let starfish = Design::load(reference("locomotion/examples/walkingStarfish.json")).unwrap();
    let distance = Locomotion::new(Settings::default()).unwrap().evaluate(&[starfish])[0].score;
    println!("the starfish goes {distance:.3} m");
    assert!((distance / 2.47 - 1.0).abs() <= 0.10, "{distance}");
}
