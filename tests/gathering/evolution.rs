//! At the paper's settings, evolution soon finds good gatherers, and they stay good on layouts that
//! no run has met.

use crate::setup::*;
use morphevo::study::{Experiment, Outcome, RobotFile, Trial};

/// The layouts on which a champion is picked out, and the others on which it is then judged.
const PICKING: std::ops::Range<u32> = 100..124;
const JUDGING: std::ops::Range<u32> = 200..264;

fn mean_score(
    experiment: &dyn Experiment,
    robot: &RobotFile,
    layouts: std::ops::Range<u32>,
) -> f64 {
    let trials: Vec<Trial> = layouts.map(Trial::fresh).collect();
    Outcome::mean(&experiment.evaluate(std::slice::from_ref(robot), &trials).unwrap()[0]).score
}

/// Evolves until a champion clears `bar` by `margin` on the picking layouts, and gives its score on
/// the judging ones.
fn evolve_past(experiment: &dyn Experiment, bar: f64, margin: f64) -> f64 {
    let mut evolution = experiment.start();
    for generation in 1..=50 {
        let row = std::collections::BTreeMap::from_iter(evolution.advance().unwrap());
        assert!(generation == 1 || (row["crossover_share"] - 0.32).abs() < 0.02, "{row:?}");
        assert!(generation <= 10 || (5.0..=15.0).contains(&row["species"]), "{row:?}");
        let best = evolution.members().remove(0);
        let champion = RobotFile::new("champion.json", evolution.robot(best.id).unwrap());
        let picking = mean_score(experiment, &champion, PICKING);
        println!(
            "generation {generation}: {:.1} in the run, {picking:.1} on picking layouts",
            best.outcome.score
        );
        if picking > bar + margin || generation == 50 {
            let score = mean_score(experiment, &champion, JUDGING);
            println!("{score:.1} on judging layouts, against {bar:.1}");
            return score;
        }
    }
    unreachable!()
}

#[test]
#[ignore = "it evolves at the paper's population, which takes minutes"]
fn evolution_reaches_100_in_the_simple_environment() {
    let experiment = config(&["environment = 'simple'"]).experiment().unwrap();
    assert!(evolve_past(&*experiment, 100.0, 3.0) >= 100.0);
}

#[test]
#[ignore = "it evolves at the paper's population, which takes minutes"]
fn evolution_beats_every_reference_controller_in_the_medium_environment() {
    let experiment = config(&["environment = 'medium'"]).experiment().unwrap();
    let rows = table("summary.csv").into_iter().filter(|row| row["environment"] == "medium");
    let scores =
        rows.map(|row| mean_score(&*experiment, &reference_file(&row["controller"]), JUDGING));
    let bar = scores.fold(0.0, f64::max);
    assert!(evolve_past(&*experiment, bar, 10.0) > bar);
}
