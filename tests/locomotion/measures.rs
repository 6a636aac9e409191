//! Each measure has the value that can be worked out by hand.

use crate::trials::{measure, value};
use crate::{BUGGY, evolved, parse, study};
use morphevo::engine::articulated::{Probes, Readings, Simulation, Trial, simulate};
use morphevo::locomotion::{BodyShape, Design, Scenario};
use morphevo::study::Outcome;
use morphevo::walking::Walker;
use std::f64::consts::TAU;

/// Two driven wheels that turn the same way about their own axles, so that it spins on the spot.
const SPINNER: &str = "\
0 CoreComponent Core 0
\t2 ActiveWheel Right 0 0.04
\t3 ActiveWheel Left 0 0.04

Right 0 -100
Left 0 -100
";

fn assert_near(outcome: &Outcome, name: &str, expected: f64, tolerance: f64) {
    let found = measure(outcome, name);
    assert!((found - expected).abs() <= tolerance, "{name} is {found}, and not {expected}");
}

#[test]
fn a_buggy_that_drives_straight_keeps_its_heading_and_its_path_is_its_rims() {
    let study = study(|it| (it.trial_seconds, it.starts) = (4.0, value("[[5, 5, 120]]")));
    let outcome = study.evaluate(&[parse(BUGGY).unwrap()]).remove(0);
    assert_near(&outcome, "path_length", 4.0 * TAU * 0.04, 0.03);
    assert_near(&outcome, "final_heading", 120.0, 3.0);
    assert_near(&outcome, "total_turn", 0.0, 3.0);
    assert_near(&outcome, "scored_after", 4.0, 1e-12);
}

/// Wheels of radius r that are d apart and turn once a second turn their robot 2 r / d times.
#[test]
fn whole_turns_count_either_way_and_agree_with_the_heading() {
    for (text, sign) in [(SPINNER.to_owned(), 1.0), (SPINNER.replace("-100", "100"), -1.0)] {
        let study = study(|it| it.starts = value("[[0, 0, 180]]"));
        let design = parse(&text).unwrap();
        let robot = study.assemble(design.clone());
        let track = robot.model().bodies[1].centre.distance(robot.model().bodies[2].centre);
        let outcome = study.evaluate(&[design]).remove(0);
        let expected = sign * 10.0 * 360.0 * 2.0 * 0.04 / track;
        assert_near(&outcome, "total_turn", expected, 0.1 * expected.abs());
        let laps =
            (180.0 + measure(&outcome, "total_turn") - measure(&outcome, "final_heading")) / 360.0;
        assert!((laps - laps.round()).abs() < 1e-5, "{laps}");
    }
}

/// Gravity that leans backwards is a slope. What the wheels lose by creeping comes on top. With
/// few sweeps, so does the work of the motors against the ripple that the solver leaves.
#[test]
fn the_work_of_a_climb_is_the_weight_times_the_rise() {
    let study = study(|it| {
        it.world.gravity = [-1.0, 0.0, -9.81];
        (it.physics.normal_sweeps, it.physics.friction_sweeps) = (100, 100);
    });
    let outcome = study.evaluate(&[parse(BUGGY).unwrap()]).remove(0);
    let climb = measure(&outcome, "mass") * 1.0 * measure(&outcome, "path_length");
    assert!(measure(&outcome, "end_x") > 2.0, "{outcome:?}");
    assert_near(&outcome, "work", 1.03 * climb, 0.03 * climb);
}

#[test]
fn a_bare_core_has_its_mass_and_does_nothing() {
    let study = study(|it| (it.trial_seconds, it.lights) = (0.5, value("[[3, 4, 1]]")));
    let outcome = study.evaluate(&[Design::bare_core()]).remove(0);
    assert_near(&outcome, "mass", 0.0445, 1e-9);
    assert_near(&outcome, "work", 0.0, 0.0);
    assert_near(&outcome, "path_length", 0.0, 1e-4);
    assert_near(&outcome, "light_distance", 5.0, 1e-4);
}

#[test]
fn the_strength_of_the_cost_scales_the_time_lost_and_motion_is_measured_until_then() {
    let outcome = |cost, strength, seconds| {
        let study = study(|it| {
            (it.cost, it.cost_strength, it.trial_seconds) = (cost, strength, seconds);
            (it.task, it.lights) = (Scenario::Chasing, value("[[1, 0, 0.1]]"));
        });
        study.evaluate(&[evolved("r050")]).remove(0)
    };
    let (free, charged) = (outcome(false, 1.5, 2.0), outcome(true, 1.5, 2.0));
    let cut_short = outcome(false, 1.0, 2.0 * (1.0 - 1.5 * free.complexity));
    assert!(charged.score == cut_short.score && charged.score != free.score);
    for name in ["work", "path_length", "total_turn", "light_distance", "scored_after"] {
        assert_eq!(measure(&charged, name), measure(&cut_short, name), "{name}");
    }
    assert_eq!(measure(&charged, "full_score"), free.score);
    assert_eq!(outcome(true, 0.0, 2.0), free);
    assert_eq!(measure(&outcome(true, 100.0, 2.0), "scored_after"), 0.005);
}

#[test]
fn bodies_have_the_shapes_that_can_be_counted_on_squared_paper() {
    let shape = |text: &str| {
        let design = parse(&format!("0 E Core 0\n{text}")).unwrap();
        let BodyShape { limbs, limb_length, branching, coverage, proportion, symmetry } =
            study(|_| {}).assemble(design).shape();
        [limbs, limb_length, branching, coverage, proportion, symmetry]
    };
    assert_eq!(shape(""), [0.0, 0.0, 0.0, 1.0, 1.0, 0.0]);
    let cross = "\t0 F A 0\n\t1 F B 0\n\t2 F C 0\n\t3 F D 0\n";
    assert_eq!(shape(cross), [1.0, 0.0, 1.0, 5.0 / 9.0, 1.0, 1.0]);
    let snake = "\t0 I A 0\n\t\t0 F B 0\n\t\t\t0 H C 1\n";
    assert_eq!(shape(snake), [1.0 / 3.0, 1.0, 0.0, 1.0, 0.25, 0.0]);
    // Opposite arms match in their hinges, but not in their tips, and one is longer.
    let arms = "\t0 I A 0\n\t\t0 F B 0\n\t1 I C 2\n\t\t0 H D 0\n\t\t\t0 F E 0\n";
    assert_eq!(shape(arms), [2.0 / 4.0, 3.0 / 4.0, 0.0, 1.0, 1.0 / 6.0, 2.0 / 5.0]);
    let hammer = "\t0 H A 1\n\t\t0 F B 0\n\t\t\t0 F C 0\n\t\t\t1 I D 0\n\t\t\t2 I E 3\n";
    assert_eq!(shape(hammer), [3.0 / 4.0, 1.0 / 4.0, 1.0, 6.0 / 12.0, 3.0 / 4.0, 1.0]);
}

#[test]
fn probes_change_no_motion_and_read_nothing_unless_asked_for() {
    let study = study(|_| {});
    let robot = study.assemble(evolved("r015"));
    let plain = Trial::new(robot.model());
    let distance_to = Some([1.0, 2.0].into());
    let probed = Trial {
        probes: Probes {
            distance_to,
            work: true,
            path_length: true,
            turn: true,
            ..Probes::default()
        },
        ..plain
    };
    let (world, physics) = (study.environment(), study.physics());
    let mut endings = simulate(&[plain, probed], world, physics, 400, Default::default());
    let [probed, plain] = [(); 2].map(|()| endings.pop().unwrap().unwrap().last);
    assert!(plain.poses == probed.poses && plain.readings == Readings::default());

    let mut simulation = Simulation::new(&Trial::new(robot.model()), world, physics);
    (0..400).for_each(|_| simulation.step().unwrap());
    assert!((probed.readings.work / simulation.strain().motor_work - 1.0).abs() < 1e-6);
}
