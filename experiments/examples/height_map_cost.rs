//! What a height map costs each kit's reference robots, in CPU time over that on the floor:
//!
//! ```sh
//! RAYON_NUM_THREADS=1 cargo run --release --example height_map_cost -- fixtures
//! ```

mod timing;

use morphevo::settings::Value;
use morphevo::walking::{HeightSource, Spacing, Walking, WorldSettings};
use morphevo::{RobotFile, Study, files, locomotion, revolve2};
use std::path::{Path, PathBuf};
use timing::compare;

/// Each map, and its spacing in m.
const MAPS: [(&str, f64); 5] = [
    ("revolve2/heightmap.csv", 0.1),
    ("rough", 0.1),
    ("hills", 0.1),
    ("steps", 0.1),
    ("rough", 0.02),
];

fn race<W: Walking>(
    kit: &str,
    fixtures: &Path,
    designs: &[W::Design],
    study: impl Fn(&dyn Fn(&mut WorldSettings)) -> W,
) {
    let on_floor = study(&|_| ());
    for (name, spacing) in MAPS {
        let on_map = study(&|world| {
            world.height_map = HeightSource::read(&name.into(), fixtures).expect("the map loads");
            world.height_map_spacing = Spacing([spacing; 2]);
        });
        let outcomes = on_map.evaluate(designs);
        assert!(!outcomes.iter().any(|it| it.failed()), "a trial that fails would cost less");
        let label = format!("{kit} on {name}, {spacing} m apart");
        compare(&label, || on_map.evaluate(designs), || on_floor.evaluate(designs));
    }
}

fn main() -> morphevo::Result<()> {
    let fixtures = PathBuf::from(std::env::args().nth(1).expect("give the folder of fixtures"));
    let load = |number| {
        locomotion::Design::load(fixtures.join(format!("locomotion/robots/r{number:03}.json")))
    };
    let designs = (1..=100).map(load).collect::<Result<Vec<_>, _>>()?;
    race("RoboGen", &fixtures, &designs, |change| {
        let mut settings = locomotion::Settings::default();
        change(&mut settings.world);
        settings.limits.max_lift = 1.0;
        locomotion::Locomotion::new(settings).expect("the settings are sound")
    });

    let parse =
        |line| revolve2::Design::parse(&RobotFile::new("robot", line), false, &mut Vec::new());
    let lines = files::read_text(&fixtures.join("revolve2/robots.jsonl"))?;
    let designs = lines.lines().map(parse).collect::<Result<Vec<_>, _>>()?;
    race("Revolve2", &fixtures, &designs, |change| {
        let mut settings = revolve2::Settings { trial_seconds: 10.0, ..Default::default() };
        change(&mut settings.world);
        settings.limits.max_lift = 1.0;
        revolve2::Revolve2::new(settings).expect("the settings are sound")
    });
    Ok(())
}
