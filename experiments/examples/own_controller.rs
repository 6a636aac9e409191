//! Driving robots from your own controller, a tick at a time: here, each of 64 random bodies sends a
//! wave along its motors. Run it with `cargo run --release --example own_controller`.

use morphevo::Study;
use morphevo::engine::Random;
use morphevo::locomotion::{Batch, Design, Genome, Locomotion, Settings, Status};

/// Gives each robot's distance.
fn race(robots: usize) -> Vec<f64> {
    let study = Locomotion::new(Settings::default()).expect("the default settings are sound");
    let founder = |number: usize| {
        let mut random = Random::stream(1, "bodies", 0, number as u64);
        Genome::founder(study.settings(), number, &mut random).design(study.settings())
    };
    let designs: Vec<Design> = (0..robots).map(founder).collect();

    let mut batch = Batch::new(&study, &designs);
    let mut time = 0.0;
    while (0..robots).any(|robot| batch.status(robot) == Status::Running) {
        let act = |robot: usize| -> Vec<f32> {
            // The gyroscope's reading about the core's x axis damps its roll.
            let roll = batch.observe(robot).sensors[3];
            let wave = |motor| 0.5 + 0.5 * libm::sinf(8.0 * time + motor as f32) - 0.01 * roll;
            (0..batch.motors(robot)).map(wave).collect()
        };
        let actions: Vec<Vec<f32>> = (0..robots).map(act).collect();
        batch.step(&actions).expect("every motor has an action");
        time += batch.tick_seconds() as f32;
    }
    (0..robots).map(|robot| batch.score(robot)).collect()
}

fn main() {
    for (robot, distance) in race(64).into_iter().enumerate() {
        println!("robot {robot}: {distance:.2} m");
    }
}

#[test]
fn the_wave_moves_some_bodies() {
    let distances = race(64);
    assert!(distances.iter().any(|&distance| distance > 0.3), "{distances:?}");
}
