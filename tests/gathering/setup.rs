//! What the gathering tests share.

use crate::support::fixture;
use morphevo::engine::planar::Controller;
use morphevo::gathering::{Gathering, Settings};
use morphevo::settings::Assignment;
use morphevo::study::RobotFile;
use morphevo::{Catalog, Config, Encoding, Study};
use std::path::Path;

/// An arena so small that a short trial gathers something.
pub const SMALL: &str = "arena.size = [10, 10]\narena.zone = [6, 3]\nblocks.counts = [4, 2, 0]\n\
                         robots.count = 8\nsteps = 400\ntrials = 1\n";

/// The preset, with layers of TOML on top.
pub fn config(layers: &[&str]) -> Config {
    let lay = |config: Config, text: &&str| {
        config.with(&Assignment::parse_document(Path::new("test.toml"), text).unwrap()).unwrap()
    };
    layers.iter().fold(Catalog::builtin().load("gathering").unwrap(), lay)
}

pub fn study() -> Gathering {
    Gathering::new(Settings::default()).unwrap()
}

pub fn reference_file(name: &str) -> RobotFile {
    RobotFile::read(&fixture(&format!("gathering/controllers/{name}.json"))).unwrap()
}

pub fn reference_controller(name: &str) -> Controller {
    study().encoding().read_robot(&reference_file(name), &mut Vec::new()).unwrap()
}

pub fn table(name: &str) -> Vec<std::collections::BTreeMap<String, String>> {
    crate::support::rows(&std::fs::read_to_string(fixture("gathering").join(name)).unwrap())
}

pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let values: Vec<f64> = values.into_iter().collect();
    values.iter().sum::<f64>() / values.len() as f64
}
