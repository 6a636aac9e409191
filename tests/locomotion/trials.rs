//! A trial is scored as the method says: from the nearest part, at the time that the cost allows,
//! and by the worst of its starts.

use crate::{BUGGY, evolved, parse, study};
use morphevo::Task;
use morphevo::locomotion::{CostPaidIn, Design, Locomotion, Scenario};
use morphevo::settings::{Value, toml};
use morphevo::study::{Outcome, Trial};
use std::f64::consts::TAU;
use std::path::Path;

pub fn value<T: Value>(text: &str) -> T {
    T::read(&text.parse::<toml::Value>().unwrap(), Path::new("")).unwrap()
}

pub fn measure(outcome: &Outcome, name: &str) -> f64 {
    static STUDY: std::sync::LazyLock<Locomotion> = std::sync::LazyLock::new(|| study(|_| ()));
    outcome.measures[STUDY.measures().iter().position(|it| it.name == name).unwrap()]
}

fn run(study: &Locomotion, design: Design, trial: Trial) -> Outcome {
    study.simulate(&[(&study.assemble(design), trial)]).remove(0)
}

#[test]
fn wheels_drive_ahead_at_their_rim_speed_and_the_nearest_part_is_scored() {
    let study = study(|it| (it.trial_seconds, it.starts) = (4.0, value("[[5, 5, 90]]")));
    let outcome = study.evaluate(&[parse(BUGGY).unwrap()]).remove(0);
    let tail = 4.0 * TAU * 0.04 - 0.082;
    assert!((outcome.score / tail - 1.0).abs() < 0.03, "{outcome:?}");
    assert!(measure(&outcome, "end_y") > 0.995 * outcome.score, "{outcome:?}");
}

#[test]
fn a_robot_started_on_a_box_is_at_its_start_and_above_the_box() {
    let study = study(|it| {
        (it.starts, it.obstacles) = (value("[[1, 0, 0]]"), value("[[1, 0, 0.5, 0.5, 0.3, 0]]"));
        it.trial_seconds = 0.5;
    });
    let (outcome, recording) = study.record(&study.assemble(Design::bare_core()), Trial::fresh(0));
    let frames = recording.unwrap().motion.frames();
    for (frame, gap) in [(&frames[0], 0.002), (frames.last().unwrap(), 0.0)] {
        let errors = [frame[0] - 1.0, frame[1], frame[2] - (0.3 + 0.01775 + gap)];
        assert!(errors.iter().all(|error| error.abs() < 5e-4), "{frame:?}");
    }
    assert!(outcome.score < 1e-3);
}

#[test]
fn the_worst_start_counts_whatever_their_order_even_with_noise() {
    let with_starts = |starts: &str| {
        study(|it| {
            (it.starts, it.environment, it.trial_seconds) = (value(starts), 4, 2.0);
            (it.physics.sensor_noise, it.physics.motor_noise) = (0.1, 0.1);
        })
    };
    let study = with_starts("[[0, 0, 0], [0.4, 0, 90], [0, 0, 0]]");
    let mut scores = [0, 1, 2].map(|index| run(&study, evolved("r050"), Trial::fresh(index)).score);
    scores.sort_by(f64::total_cmp);
    assert!(scores[0] < scores[1] && scores[1] < scores[2]);
    let outcome = study.evaluate(&[evolved("r050")]);
    assert_eq!(outcome[0].score, scores[0]);
    assert_eq!(
        outcome,
        with_starts("[[0.4, 0, 90], [0, 0, 0], [0, 0, 0]]").evaluate(&[evolved("r050")])
    );
}

#[test]
fn noise_follows_the_seed_and_nothing_else_does() {
    let score = |seed, sensor_noise, motor_noise| {
        let study = study(|it| {
            (it.seed, it.trial_seconds) = (seed, 1.0);
            (it.physics.sensor_noise, it.physics.motor_noise) = (sensor_noise, motor_noise);
        });
        study.evaluate(&[evolved("r015")])[0].score
    };
    assert_eq!(score(1, 0.0, 0.0), score(2, 0.0, 0.0));
    assert_eq!(score(1, 0.1, 0.1), score(1, 0.1, 0.1));
    assert_ne!(score(1, 0.1, 0.0), score(2, 0.1, 0.0));
    assert_ne!(score(1, 0.0, 0.1), score(2, 0.0, 0.1));
}

#[test]
fn the_cost_scores_a_robot_early_and_keeps_its_full_distance() {
    let outcome = |generation, cost, paid_in, seconds| {
        let study =
            study(|it| (it.cost, it.cost_paid_in, it.trial_seconds) = (cost, paid_in, seconds));
        run(&study, evolved("r050"), Trial { generation, index: 0 })
    };
    let (always, once) = (CostPaidIn::EveryGeneration, CostPaidIn::FirstGeneration);
    let (free, charged) = (outcome(5, false, always, 3.0), outcome(5, true, always, 3.0));
    let cut_short = outcome(5, false, always, 3.0 * (1.0 - free.complexity));
    assert!(charged.score == cut_short.score && charged.score < free.score);
    assert_eq!(measure(&charged, "end_x"), measure(&cut_short, "end_x"));
    assert_eq!(measure(&charged, "full_distance"), free.score);
    assert_eq!((outcome(1, true, once, 3.0), outcome(2, true, once, 3.0)), (charged, free));
}

#[test]
fn a_recording_ends_on_the_outcome_of_the_same_trial_in_a_batch() {
    let study = study(|it| (it.cost, it.trial_seconds, it.physics.motor_noise) = (true, 1.01, 0.1));
    let (outcome, recording) = study.record(&study.assemble(evolved("r050")), Trial::fresh(3));
    assert_eq!(outcome, run(&study, evolved("r050"), Trial::fresh(3)));
    let recording = recording.unwrap();
    let last_score = *recording.motion.frames().last().unwrap().last().unwrap();
    assert!((f64::from(last_score) - outcome.score).abs() < 1e-4);
    assert_eq!(recording.step_hashes.len(), 202);
}

/// A Braitenberg vehicle: each eye slows the wheel on its own side.
#[test]
fn a_robot_that_steers_by_its_light_sensors_chases_better_than_a_blind_one() {
    let eyes = "\t1 F Head 0\n\t\t1 B RightStalk 0 0.02 -60 0\n\t\t\t0 L RightEye 0\n\
                \t\t2 B LeftStalk 0 0.02 60 0\n\t\t\t0 L LeftEye 0\n\n";
    let blind = BUGGY.replace("\n\n", &format!("\n{eyes}")).replace("100", "2");
    let sighted = format!("{blind}LeftEye 0 Left 0 10\nRightEye 0 Right 0 -10\n");
    let study = study(|it| {
        (it.task, it.lights, it.trial_seconds) =
            (Scenario::Chasing, value("[[0.5, 0.4, 0.04]]"), 8.0);
    });
    let designs = [Design::bare_core(), parse(&blind).unwrap(), parse(&sighted).unwrap()];
    let [still, blind, sighted] =
        [0, 1, 2].map(|index| study.evaluate(&designs[index..=index])[0].score);
    assert!((still + libm::hypot(0.5, 0.4)).abs() < 1e-3);
    assert!(sighted > blind + 0.15, "{sighted} {blind}");
}
