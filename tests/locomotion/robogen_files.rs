//! The files that RoboGen's authors and users wrote are read, or refused with a line and a cause.

use crate::assembly::check_pose;
use crate::support::{morphevo, reference, rows};
use crate::{config, study};
use morphevo::engine::neural::recurrent::Neuron;
use morphevo::locomotion::{Design, Layout, Obstacles, terrain};
use morphevo::settings::Value;
use morphevo::{Catalog, Task, study::Trial};
use std::f64::consts::TAU;
use std::path::Path;

#[test]
#[ignore = "needs other people's files"]
fn users_files_are_read_or_get_a_line_and_a_cause() {
    let folder = reference("robogen-files");
    let index = rows(&std::fs::read_to_string(folder.join("index.csv")).unwrap());
    assert_eq!(index.len(), 30);
    for row in index {
        let file = row["file"].as_str();
        let eval = ["eval", "robots/starfish.txt", "--set", "trial_seconds=0.1"];
        let arguments = match file.split_once('/').unwrap().0 {
            "robots" => vec!["eval", file, "--set", "trial_seconds=0.1"],
            "obstacles" => [&eval[..], &["--obstacles", file]].concat(),
            "starts" => [&eval[..], &["--starts", file]].concat(),
            _ => vec!["config", file],
        };
        let output = morphevo(&folder, &arguments).output().unwrap();
        let errors = String::from_utf8(output.stderr).unwrap();
        if !output.status.success() {
            let line = errors.rsplit_once(&format!("{file}:")).unwrap().1;
            assert!(
                output.status.code() == Some(2) && line.starts_with(char::is_numeric),
                "{errors}"
            );
            assert!(row["expected"] != "reads" || errors.contains("moving obstacles"), "{errors}");
        }
    }
}

#[test]
#[ignore = "needs other people's files"]
fn the_seed_and_the_cart_are_placed_as_in_robogen() {
    check_pose(&reference("locomotion/poses/seed.json"));
    check_pose(&reference("locomotion/poses/cart.json"));
}

#[test]
#[ignore = "needs other people's files"]
fn the_built_in_seed_has_the_studys_body_and_neuron_types() {
    let original = Design::load(reference("locomotion/study/simpleRobot.txt")).unwrap();
    let types = |design: &Design| {
        Vec::from_iter(design.neurons().map(|it| matches!(it, Neuron::Sigmoid { .. })))
    };
    assert_eq!(Layout::new(original.body()), Layout::new(Design::seed().body()));
    assert_eq!(types(&original), types(&Design::seed()));
}

#[test]
#[ignore = "needs other people's files"]
fn the_studys_confs_give_the_built_in_terrains_and_defaults() {
    for number in 1..=12 {
        let path = reference(&format!(
            "locomotion/study/novelty_search/sim_configs/conf{}.txt",
            number - 1
        ));
        let imported = Catalog::builtin().load(path.to_str().unwrap()).unwrap();
        let boxes =
            Obstacles::read(imported.get("obstacles").unwrap(), Path::new("")).unwrap().boxes();
        assert_eq!(boxes.unwrap_or_default(), terrain(number).obstacles);
        assert_eq!(
            imported.get("world.friction").unwrap().as_float(),
            Some(terrain(number).friction)
        );
    }
    let (path, mut warnings) =
        (reference("locomotion/study/novelty_search/evolConf0.txt"), Vec::new());
    let imported = Catalog::builtin().translate(path.to_str().unwrap(), &mut warnings).unwrap();
    let defaults = config(&["children=100", "world.friction=1"]).unwrap();
    let keys = Vec::from_iter(imported.differences(&defaults).iter().map(|(it, _)| it.key.clone()));
    assert_eq!((keys, warnings), (vec!["body.seed_robot".to_owned()], Vec::new()));
}

#[test]
#[ignore = "needs other people's files"]
fn the_cart_drives_straight_at_the_speed_of_its_wheels() {
    let study = study(|_| {});
    let cart = study.assemble(Design::load(reference("locomotion/examples/cart.txt")).unwrap());
    let frames = study.record(&cart, Trial::fresh(0)).1.unwrap().motion.frames();
    let (x, y) = (frames.last().unwrap()[0], frames.last().unwrap()[1]);
    println!("the cart ends at ({x}, {y})");
    assert!((f64::from(-x) / (10.0 * TAU * 0.04) - 1.0).abs() < 0.02 && y.abs() < 0.02);
}
