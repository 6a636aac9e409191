//! A robot that does not fit at its start, or breaks RoboGen's caps, gains nothing by it.

use crate::support::{morphevo, rows, succeed};
use crate::trials::{measure, value};
use crate::{BUGGY, config, evolved, parse, study};
use morphevo::Task;
use morphevo::locomotion::{Design, Settings};
use morphevo::study::{Outcome, Trial};

/// It has no motor, and is about 0.25 m long.
const CART: &str = "\
0 CoreComponent Core 0
  0 FixedBrick A0 0
   0 FixedBrick A 0
    1 PassiveWheel W1 0 0.035
    2 PassiveWheel W2 0 0.035
  1 FixedBrick B0 0
   0 FixedBrick B 0
    1 PassiveWheel W3 0 0.035
    2 PassiveWheel W4 0 0.035
";

/// The outcome in a batch, which a recording of the trial must have too.
fn outcome(design: Design, change: impl FnOnce(&mut Settings)) -> Outcome {
    let study = study(change);
    let recorded = study.record(&study.assemble(design.clone()), Trial::fresh(0)).0;
    let outcome = study.evaluate(&[evolved("r015"), design]).remove(1);
    assert_eq!(Outcome::fingerprint([&outcome]), Outcome::fingerprint([&recorded]));
    outcome
}

#[test]
fn a_cart_beside_a_wall_does_not_fit_and_the_message_names_the_wall() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cart.txt"), CART).unwrap();
    let walls = "obstacles=[[3, 0, 0.02, 2, 0.3, 0], [-0.1, 0, 0.02, 2, 0.3, 0]]";
    let output =
        morphevo(folder.path(), &["eval", "cart.txt", "--csv", "--set", walls]).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert!(message.contains("cart.txt: the robot does not fit at start 1"), "{message}");
    assert!(message.contains("obstacle 2, centred at x = -0.1, y = 0"), "{message}");
    assert_eq!(rows(&String::from_utf8(output.stdout).unwrap())[0]["score"], "");
}

#[test]
fn a_robot_fits_on_the_ground_under_its_core_and_over_low_things_under_its_limbs() {
    let fits = |obstacles: &str, max_lift: f64| {
        let change = |it: &mut Settings| {
            (it.obstacles, it.limits.max_lift, it.trial_seconds) =
                (value(obstacles), max_lift, 0.05);
        };
        !outcome(Design::seed(), change).failed()
    };
    let under_a_leg = |height: f64| format!("[[0.1, 0, 0.04, 2, {height}, 0]]");
    assert!(fits(&under_a_leg(0.05), 0.05) && !fits(&under_a_leg(0.052), 0.05));
    assert!(fits(&under_a_leg(0.3), 0.3) && !fits(&under_a_leg(0.01), 0.0));
    let stack = "[0, 0, 0.1, 1, 1, 0.2, 0], [0, 0, 0.3, 1, 1, 0.2, 0]";
    assert!(fits(&format!("[{stack}]"), 0.0));
    assert!(!fits(&format!("[{stack}, [0.1, 0, 0.25, 0.04, 2, 0.5, 0]]"), 0.05), "a wall on it");
    assert!(!fits("[[0.025, 0, 0.02, 2, 0.3, 0]]", 0.05), "a wall that grazes the core");
    let roof = "[0, 0, 0.07, 1, 1, 0.02, 0]";
    assert!(fits(&format!("[{roof}]"), 0.0));
    assert!(!fits(&format!("[{roof}, [0.1, 0, 0.02, 0.04, 2, 0.04, 0]]"), 0.05), "onto a roof");
}

#[test]
fn evolution_cannot_leave_a_closed_pen_by_starting_on_its_walls() {
    let folder = tempfile::tempdir().unwrap();
    let pen = "extends = 'locomotion'\nsearch = 'distance'\npopulation = 24\ngenerations = 8\n\
               trial_seconds = 2\nobstacles = [[0.3,0,0.02,0.62,0.15,0], [-0.3,0,0.02,0.62,0.15,0], \
               [0,0.3,0.62,0.02,0.15,0], [0,-0.3,0.62,0.02,0.15,0]]";
    std::fs::write(folder.path().join("pen.toml"), pen).unwrap();
    succeed(&mut morphevo(folder.path(), &["run", "pen.toml", "--out", "pen"]));
    let history =
        rows(&std::fs::read_to_string(folder.path().join("pen/generations.csv")).unwrap());
    let column = |name| history.iter().map(move |row| row[name].parse::<f64>().unwrap());
    assert!(column("diverged").sum::<f64>() > 0.0, "some robots are too large for the pen");
    assert!(column("best_score").all(|score| score < 0.41));

    let ranks: Vec<String> = (1..=24).map(|rank| rank.to_string()).collect();
    let replay = ["replay", "pen", "--member", &ranks.join(","), "--out", "motion.csv"];
    succeed(&mut morphevo(folder.path(), &replay));
    let motion = rows(&std::fs::read_to_string(folder.path().join("motion.csv")).unwrap());
    let starts = motion.iter().filter(|row| row["time"] == "0" && row["type"] == "CoreComponent");
    assert_eq!(starts.filter(|row| row["z"].parse::<f64>().unwrap() < 0.1).count(), 24);
}

/// A drop of 1 m ends at 4.4 m/s, after 0.45 s.
#[test]
fn a_jolt_over_the_cap_voids_a_trial_unless_the_robot_was_already_scored() {
    let drop = |cap: bool, velocity_change: f64, strength: f64| {
        outcome(Design::seed(), |it| {
            (it.world.clearance, it.trial_seconds, it.cost, it.cost_strength) =
                (1.0, 1.0, true, strength);
            (it.limits.cap_acceleration, it.limits.max_velocity_change) = (cap, velocity_change);
            it.limits.max_spin_change = 1000.0;
        })
    };
    assert!(drop(true, 1.0, 0.0).failed());
    assert!(!drop(false, 1.0, 0.0).failed());
    assert_eq!(drop(true, 15.0, 0.0), drop(false, 1.0, 0.0));
    assert!(measure(&drop(true, 1.0, 5.0), "scored_after") < 0.4);

    let start_off = |spin_change| {
        outcome(parse(&BUGGY.replace("-100", "100")).unwrap(), |it| {
            (it.limits.cap_acceleration, it.limits.max_spin_change, it.trial_seconds) =
                (true, spin_change, 0.5);
        })
    };
    assert!(start_off(0.01).failed() && !start_off(25.0).failed());
}

/// A servo's target that swings with a period of n ticks reverses in every n / 2 ticks, and 12
/// commands can show 10 reversals.
#[test]
fn a_motor_that_reverses_too_often_ends_the_trial_where_the_robot_stands() {
    let swing = |part: &str, period: f64, max_reversals: Option<f64>, seconds: f64| {
        let text = format!("0 E Core 0\n\t0 {part}\n\n\n\nM 0 Oscillator {period} 0.1 1\n");
        outcome(parse(&text).unwrap(), |it| {
            (it.limits.burn_out, it.trial_seconds) = (max_reversals.is_some(), seconds);
            it.limits.max_reversals = max_reversals.unwrap_or(0.0);
        })
    };
    let lasts = |part, period, most| measure(&swing(part, period, Some(most), 1.0), "scored_after");
    let (servo, wheel) = ("I M 0", "J M 0 0.04");
    // The ninth reversal is the eleventh command, which follows step 81; a wheel's is the tenth.
    assert_eq!(
        [lasts(servo, 0.08, 16.0), lasts(wheel, 0.08, 16.0)],
        [81.0, 73.0].map(|it| it * 0.005)
    );
    assert_eq!([lasts(servo, 0.08, 20.0), lasts(servo, 0.16, 10.0)], [1.0; 2]);
    assert!(lasts(servo, 0.16, 9.0) < 0.5 && lasts(wheel, 0.08, 20.0) < 0.5);
    assert_eq!(swing(servo, 0.08, Some(16.0), 1.0), swing(servo, 0.08, None, 0.405));
}

#[test]
fn settings_under_which_no_oscillator_can_appear_get_a_warning() {
    let warns = |assignments: &[&str]| {
        let warnings = config(assignments).unwrap().experiment().unwrap().warnings();
        warnings.iter().any(|warning| warning.starts_with("no oscillator can ever appear"))
    };
    let (core, likely) = ("body.seed_robot=core", "brain.oscillator_probability=0.5");
    assert!(!warns(&[]) && warns(&[core]) && !warns(&[core, likely]));
    assert!(warns(&[core, likely, "body.part_types=['FixedBrick']"]));
    assert!(warns(&[core, likely, "body.evolves=false"]));
    assert!(!warns(&[core, likely, "body.evolves=false", "brain.add_hidden_neuron=0.1"]));
}
