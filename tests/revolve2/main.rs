//! Revolve2's robots are built, driven and simulated as they are there, and evolve like any others.

#[path = "../support/mod.rs"]
mod support;

#[path = "../runs/workbench.rs"]
mod workbench;

mod assembly;
mod commands;
mod determinism;
mod evolution;
mod fidelity;
mod files;
mod tasks;
mod traces;

use morphevo::Study;
use morphevo::revolve2::{Design, Revolve2, Settings};
use serde_json::Value;

fn text(name: &str) -> String {
    std::fs::read_to_string(support::fixture(&format!("revolve2/{name}"))).unwrap()
}

fn json_lines(name: &str) -> Vec<Value> {
    text(name).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn design(json: &str) -> Design {
    Design::parse(&morphevo::RobotFile::new("robot", json), false, &mut Vec::new()).unwrap()
}

/// The 80 measured robots, each with its id.
fn reference_designs() -> Vec<(String, Design)> {
    let robot = |json: Value| (json["id"].to_string(), design(&json.to_string()));
    json_lines("robots.jsonl").into_iter().map(robot).collect()
}

fn study(change: impl FnOnce(&mut Settings)) -> Revolve2 {
    let mut settings = Settings::default();
    change(&mut settings);
    Revolve2::new(settings).unwrap()
}

fn numbers(json: &Value) -> Vec<f64> {
    json.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}
