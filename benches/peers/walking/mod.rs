//! Walking robots. A peer gets the boxes that morphevo collides and the motor commands that
//! morphevo's brains gave, so it pays for physics alone.

mod mujoco;
mod rapier3d;
mod walkers;

pub use walkers::Walkers;

use crate::race::{Race, Timing};
use morphevo::stats::median;

/// Batches of morphevo's in a round, which then lasts long enough to time.
const BATCHES: usize = 2;
/// A robot whose core moves faster has been thrown by its solver, in m/s.
const SPEED_LIMIT: f64 = 5.0;

pub fn race_reference_robots(timing: &Timing) {
    println!("\nThe 100 reference robots walk for 10 s on flat ground");
    let walkers = Walkers::reference(1);
    let scripts = walkers.scripts();
    with_race(&walkers, timing, |race| {
        race.run(mujoco::NAME, &mujoco::setups(&mujoco::start(), &walkers, &scripts));
        race.run(rapier3d::NAME, &rapier3d::setups(&walkers, &scripts));
    });
}

pub fn race_survivors(timing: &Timing) {
    println!("\nThe 100 survivors of a default run walk for 10 s on flat ground");
    let walkers = Walkers::evolved();
    let scripts = walkers.scripts();
    with_race(&walkers, timing, |race| {
        race.run(mujoco::NAME, &mujoco::setups(&mujoco::start(), &walkers, &scripts));
    });
}

fn with_race(walkers: &Walkers, timing: &Timing, meet_peers: impl FnOnce(&Race)) {
    meet_peers(&Race {
        timing,
        ours: &|| walkers.seconds_per_trial(BATCHES),
        figure_names: &["distance in m"],
        our_figures: walkers.distances().into_iter().map(|distance| vec![distance]).collect(),
        sample_size: 10,
    });
}

/// What obstacles and slopes cost.
pub fn compare_terrains() {
    let terrains =
        [(1, "flat"), (4, "regular obstacles"), (7, "irregular obstacles"), (10, "slope")];
    let batches = terrains.map(|(environment, _)| Walkers::reference(environment));
    let rounds: Vec<[f64; 4]> =
        (0..11).map(|_| batches.each_ref().map(|batch| batch.seconds_per_trial(1))).collect();
    println!("\nThe 100 reference robots on each terrain (median of {} rounds)", rounds.len());
    for (index, (environment, name)) in terrains.into_iter().enumerate() {
        let rates: Vec<f64> = rounds.iter().map(|seconds| 1.0 / seconds[index]).collect();
        let costs: Vec<f64> = rounds.iter().map(|seconds| seconds[index] / seconds[0]).collect();
        let (rate, extra) = (median(&rates), 100.0 * (median(&costs) - 1.0));
        println!("  {rate:9.1}/s  {extra:+3.0}% time  environment {environment}, {name}");
    }
}
