//! What `morphevo bench gathering` times.

use crate::study::{RobotFile, Workload};

/// The full-load case: four mid-sized cones and the ground sensor, all wired to both wheels, on
/// robots that keep moving. Nothing is gripped, so every robot is sensed for in all 10,000 steps.
pub fn full_load() -> Workload {
    Workload {
        name: "full load",
        settings: vec!["environment=medium", "grip.enabled=false"],
        robots: vec![RobotFile::new("full_load.json", include_str!("full_load.json"))],
        trials: 160,
        golden_hash: Some(0xfcbb_143d_1588_c9bb),
    }
}

/// Robots as evolution makes them, which grip, wait and jostle: every fifth, by rank, of generation
/// 11 of a default run in the medium environment, with their numbers rounded to four decimals.
pub fn evolved() -> Workload {
    let robot = |line| RobotFile::new("evolved.jsonl", line);
    Workload {
        name: "evolved population",
        settings: vec!["environment=medium"],
        robots: include_str!("evolved.jsonl").lines().map(robot).collect(),
        trials: 5,
        golden_hash: Some(0x108d_ee3d_6cfd_e9ab),
    }
}
