//! The audit passes honest motion, and flags a solver that has been broken on purpose.

use crate::{BUGGY, evolved, parse, study};
use morphevo::Task;
use morphevo::locomotion::{Design, PhysicsSettings};
use morphevo::study::Finding;

fn audit(design: Design, change: fn(&mut PhysicsSettings)) -> Vec<Finding> {
    let study = study(|it| {
        it.trial_seconds = 2.0;
        change(&mut it.physics);
    });
    let findings = study.audit(&study.assemble(design));
    println!("{findings:#?}");
    findings
}

fn flagged(findings: &[Finding]) -> Vec<&str> {
    findings.iter().filter(|finding| finding.flag.is_some()).map(|finding| finding.name).collect()
}

#[test]
fn rolling_passes_and_goes_as_far_at_the_finer_step() {
    let findings = audit(parse(BUGGY).unwrap(), |_| {});
    assert_eq!(flagged(&findings), [""; 0]);
    let value = |name| findings.iter().find(|finding| finding.name == name).unwrap().value;
    assert!((value("fine_step_score_m") / value("perturbed_score_m") - 1.0).abs() < 0.02);
}

#[test]
fn a_walker_passes_with_the_default_solver() {
    assert_eq!(flagged(&audit(evolved("r015"), |_| {})), [""; 0]);
}

#[test]
fn a_gait_that_needs_too_few_sweeps_is_flagged() {
    let findings = audit(evolved("r009"), |it| (it.normal_sweeps, it.friction_sweeps) = (1, 1));
    assert!(flagged(&findings).contains(&"many_sweeps_score_m"));
}

#[test]
fn contacts_that_push_back_too_hard_are_flagged_for_their_energy() {
    let findings = audit(evolved("r015"), |physics| physics.contact_recovery = 3.5);
    assert!(flagged(&findings).contains(&"energy_gained_j"));
}

#[test]
fn contacts_too_soft_to_hold_a_robot_are_flagged_for_their_depth() {
    let findings = audit(evolved("r015"), |physics| physics.contact_compliance = 50.0);
    assert!(flagged(&findings).contains(&"worst_penetration_mm"));
}
