//! The audit passes an honest team, and flags worlds that have been made too coarse on purpose.

use crate::setup::{SMALL, config, mean, reference_file};
use morphevo::study::{Finding, Trial};

/// Nearly the longest step that the solver takes.
const COARSE: &str = "arena.time_step = 0.49\nsteps = 100";
const CROWD: &str = "robots.count = 40\nblocks.counts = [12, 4, 0]\narena.zone = [3, 1.5]";

fn audit(controller: &str, layers: &[&str]) -> Vec<Finding> {
    let experiment = config(&[&[SMALL], layers].concat()).experiment().unwrap();
    let findings = experiment.audit(&reference_file(controller)).unwrap();
    println!("{findings:#?}");
    findings
}

fn flagged(findings: &[Finding]) -> Vec<&str> {
    findings.iter().filter(|finding| finding.flag.is_some()).map(|finding| finding.name).collect()
}

fn value(findings: &[Finding], name: &str) -> f64 {
    findings.iter().find(|finding| finding.name == name).unwrap().value
}

#[test]
fn a_team_passes_and_scores_alike_at_the_finer_step() {
    let findings = audit("designed_camera", &[]);
    assert_eq!(flagged(&findings), [""; 0]);
    assert!((value(&findings, "fine_step_score") / value(&findings, "score") - 1.0).abs() < 0.05);

    let trials: Vec<Trial> = (0..32).map(Trial::fresh).collect();
    let experiment = config(&[SMALL]).experiment().unwrap();
    let outcomes = experiment.evaluate(&[reference_file("designed_camera")], &trials).unwrap();
    assert_eq!(value(&findings, "score"), mean(outcomes[0].iter().map(|outcome| outcome.score)));
}

#[test]
fn a_team_that_always_scores_the_same_needs_few_layouts_at_the_finer_step() {
    let findings = audit("straight", &["robots.top_speed = 0"]);
    assert_eq!(["deviation", "fine_step_layouts"].map(|name| value(&findings, name)), [0.0, 8.0]);
}

#[test]
fn a_team_that_needs_a_long_step_is_flagged() {
    let findings = audit("designed_colour", &[COARSE]);
    assert_eq!(flagged(&findings), ["fine_step_score"]);
    assert_eq!(value(&findings, "fine_step_layouts"), 32.0);
}

#[test]
fn a_crush_that_the_solver_cannot_hold_apart_is_flagged_for_its_depth() {
    let findings = audit("designed_camera", &[COARSE, CROWD]);
    assert_eq!(flagged(&findings), ["worst_penetration_mm"]);
    assert!(value(&findings, "over_speed_percent") > 0.0);
}

#[test]
fn a_lone_robot_never_outruns_its_wheels() {
    assert_eq!(value(&audit("straight", &["robots.count = 1"]), "over_speed_percent"), 0.0);
}

#[test]
fn the_noise_control_has_nothing_to_audit() {
    assert_eq!(audit("designed_camera", &["score.signal = 'noise'"]), []);
}
