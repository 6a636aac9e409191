//! `replay --signals` gives what went on inside a trial, in long form.

use crate::support::{fixture, rows};
use crate::workbench::Workbench;
use std::collections::BTreeMap;

/// An arm that a servo swings up and down once a second, under a name that CSV must guard.
const ARM: &str = "0 E Core 0\n\t0 I =Hip,1 0\n\t\t0 F Hand 0\n\t1 D Eye 0\n\n\n\n\
                   =Hip,1 0 Oscillator 1 0 0.5\n";

/// Each object's and signal's times and values.
type Signals = BTreeMap<(String, String), Vec<(f64, f64)>>;

fn read(bench: &Workbench, name: &str) -> Signals {
    let mut signals = Signals::new();
    for row in rows(&bench.text(name)) {
        let point = (row["time"].parse().unwrap(), row["value"].parse().unwrap());
        signals.entry((row["object"].clone(), row["signal"].clone())).or_default().push(point);
    }
    signals
}

fn series<'a>(signals: &'a Signals, object: &str, signal: &str) -> &'a [(f64, f64)] {
    &signals[&(object.to_owned(), signal.to_owned())]
}

#[test]
fn a_walkers_signals_follow_its_oscillator_and_add_up_to_its_work() {
    let bench = Workbench::new();
    bench.write("arm.txt", ARM);
    bench.succeed("replay arm.txt --set trial_seconds=1 --signals arm.csv");
    assert!(bench.text("arm.csv").starts_with("replay,time,object,signal,unit,value\n"));
    assert!(!bench.path("arm.html").exists());
    let signals = read(&bench, "arm.csv");
    assert!(signals.len() == 16 && signals.values().all(|series| series.len() == 200));
    let hip = |signal| series(&signals, "'=Hip,1", signal);

    // The brain's tick at 0.24 s ends the step that ends at 0.245 s.
    let output = 0.5 + 0.25 * libm::sin(0.24 * std::f64::consts::TAU);
    assert!(hip("neuron")[48].0 == 0.245 && (hip("neuron")[48].1 - output).abs() < 1e-5);
    let target = (2.0 * output - 1.0) * 45f64.to_radians();
    assert!((hip("target_angle")[48].1 - target).abs() < 1e-5);
    assert!((hip("angle")[55].1 - target).abs() < 0.01);

    let (mut work, mut before) = (0.0, 0.0);
    for (&(_, torque), &(_, speed)) in hip("torque").iter().zip(hip("speed")) {
        work += (torque * 0.005 * (before + speed) / 2.0).max(0.0);
        before = speed;
    }
    let outcome = rows(&bench.succeed("eval arm.txt --set trial_seconds=1 --csv")).remove(0);
    assert!((work / outcome["work"].parse::<f64>().unwrap() - 1.0).abs() < 1e-4, "{work}");

    let contacts = series(&signals, "Core", "terrain_contacts");
    assert!(contacts[0].1 == 0.0 && contacts[20..].iter().any(|&(_, count)| count >= 2.0));
    assert!((series(&signals, "Core", "accel_z")[0].1 - 9.81).abs() < 1e-4);
}

#[test]
fn signals_can_be_thinned_and_never_replace_a_file() {
    let bench = Workbench::new();
    bench.write("arm.txt", ARM);
    let command = "replay arm.txt --set trial_seconds=1 --signals arm.csv";
    bench.succeed(&format!("{command} --from 0.2 --to 0.5 --fps 10"));
    let signals = read(&bench, "arm.csv");
    let times: Vec<f64> = series(&signals, "Eye", "reading").iter().map(|it| it.0).collect();
    assert_eq!(times, [0.2, 0.3, 0.4, 0.5]);

    bench.refuse(command, &["arm.csv", "--force"]);
    bench.refuse(&format!("{command} --force --from 2"), &["no step"]);
    bench.refuse(&format!("{command} --force --out arm.csv"), &["both"]);
    assert_eq!(read(&bench, "arm.csv"), signals);
}

#[test]
fn a_teams_signals_give_each_robots_wheels_grip_sensors_and_neurons() {
    let bench = Workbench::new();
    let controller = fixture("gathering/controllers/designed_hidden.json");
    bench.write("team.json", std::fs::read(controller).unwrap());
    bench.succeed("replay team.json --set steps=300 --set trials=1 --signals team.csv --fps 1");
    let signals = read(&bench, "team.csv");
    let of =
        |signal: &'static str| signals.iter().filter(move |(key, _)| key.1.starts_with(signal));
    assert_eq!(of("left_wheel").map(|(_, series)| series.len()).collect::<Vec<_>>(), [30; 20]);
    let values = |signal| of(signal).flat_map(|(_, series)| series).map(|point| point.1);
    assert!(values("holds").any(|block| block >= 1.0));
    for signal in ["sensor_", "hidden_"] {
        assert!(values(signal).all(|value| (0.0..=1.0).contains(&value)));
        assert!(values(signal).any(|value| Some(value) != values(signal).next()), "{signal}");
    }
}
