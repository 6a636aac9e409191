//! Obstacles, starts, lights and seed robots read the same from any spelling of their files, and
//! the settings that result stand alone.

use crate::{BUGGY, config, refusal, respellings};
use glam::DVec3;
use morphevo::locomotion::Obstacles;
use morphevo::settings::Value;
use morphevo::{Catalog, Config};
use std::path::Path;

const OBSTACLES: &str = "1 0 0.2\t0.4 0.1 0\n0 2 0.5 1 1 1 0\n\n-2 0 0 1 2 3 0 0 0 2 90\n";

fn with_file(key: &str, text: &str) -> morphevo::Result<Config> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file.txt");
    std::fs::write(&path, text).unwrap();
    config(&[&format!("{key}={}", path.display())])
}

#[test]
fn obstacle_rows_of_each_length_give_their_boxes() {
    let value = with_file("obstacles", OBSTACLES).unwrap().get("obstacles").unwrap().clone();
    let boxes = Obstacles::read(&value, Path::new("")).unwrap().boxes().unwrap();
    assert_eq!(
        (boxes[0].position, boxes[0].half),
        ([1.0, 0.0, 0.05].into(), [0.1, 0.2, 0.05].into())
    );
    assert_eq!(boxes[1].position.z, 0.5);
    assert!((boxes[2].rotation * DVec3::X).abs_diff_eq(DVec3::Y, 1e-12));
}

#[test]
fn every_spelling_gives_the_same_settings_which_need_no_file() {
    let files = [
        ("obstacles", OBSTACLES),
        ("starts", "0 0 0\n1 -1 90\n"),
        ("lights", "1 0 0.1\n0 1 0.1 2\n"),
        ("body.seed_robot", BUGGY),
    ];
    for (key, text) in files {
        let toml = with_file(key, text).unwrap().to_toml();
        assert_ne!(toml, config(&[]).unwrap().to_toml());
        assert_eq!(Catalog::builtin().parse(Path::new("a.toml"), &toml).unwrap().to_toml(), toml);
        for text in respellings(text) {
            assert_eq!(with_file(key, &text).unwrap().to_toml(), toml, "{text:?}");
        }
    }
}

#[test]
fn rows_that_a_spreadsheet_saved_give_what_it_shows() {
    let read = |key, text: &str| with_file(key, text).unwrap().get(key).unwrap().clone();
    let rows = "0.3 0.3 0.1 0.1 0.05 0\n1 -2 0.5 0.5 0.25 0\n";
    let headed = format!("x y Length Width Height Density\n{rows}");
    let variants = [
        headed.replace(' ', "\t").replace('\n', "\r\n"),
        headed.replace(' ', ";").replace('.', ","),
        headed.replace(' ', ",").replace("Length", "\"Length\"") + ",,,,,\n",
        rows.replace(' ', ", "),
        rows.replace(' ', "; "),
        rows.replace(' ', "\t\t"),
        rows.replace(' ', "\t").replace('\n', "\t\t\n"),
        rows.lines().map(|row| format!(",{}\n", row.replace(' ', ","))).collect(),
        format!("#####\n#TODO! more boxes\n#1 1 1 1 1 0\n{rows}"),
    ];
    for text in variants {
        assert_eq!(read("obstacles", &text), read("obstacles", rows), "{text:?}");
    }
    assert_eq!(read("starts", "azimuth;x;y\n22,5;0,5;1,5"), read("starts", "0.5 1.5 22.5"));
}

#[test]
fn faulty_rows_get_their_line_and_cause() {
    let too_many = "0 0 1 1 1 0\n".repeat(10_001);
    let cases = [
        (
            "obstacles",
            "0 0 1 1 1 0\n3 4 1 1 1 500",
            ":2: the obstacle at (3, 4) has density 500, so it should move",
        ),
        ("obstacles", "\n0 0 1 1 1", ":2: an obstacle has 5 numbers"),
        ("obstacles", "0 0 1 -1 1 0", ":1: an obstacle's side is negative"),
        (
            "obstacles",
            "0 0 0 1 1 1 0 0 0 0 45",
            ":1: an obstacle is turned about an axis that has no",
        ),
        ("obstacles", "0 0 1e30 1 1 0", "over the limit of 1000 m"),
        ("obstacles", &too_many, ":10001: this is over the limit of 10000"),
        ("starts", "0.5 0.5", ":1: a start has 2 numbers"),
        ("starts", "0,5 0 0", ":1: `0,5` is not a number"),
        ("starts", "# none", "holds no start"),
        ("obstacles", "", "holds no obstacle"),
        ("lights", "x y z\n", "holds no light"),
        ("obstacles", "0 0 1 1 1 0\n#REF!\t0\t1\t1\t1\t0", ":2: `#REF!` is not a number, but a"),
        ("starts", "0;0;0\n#BEZUG!;0;0", ":2: `#BEZUG!` is not a number"),
        ("starts", "0 0 0\n#### 0 0", ":2: `####` is not a number"),
        ("lights", "0,0,1,#N/A", ":1: `#N/A` is not a number"),
        ("obstacles", "0.6\t\t0.2\t0.5\t0.1\t0.05\t0", ":1: cell 2 is empty"),
        ("lights", "0\t0\t1\t2\n\t0\t1\t2", ":2: cell 1 is empty"),
        ("lights", "0,,1,2", ":1: cell 2 is empty"),
        ("lights", "x y z intensity\n0 1 2", ":2: this row has 3 numbers, and the header 4"),
        ("lights", "1,5, 0, 0", "a point before decimals"),
        ("lights", "0,5;0;1;1.000", "in a file with decimal commas"),
        (
            "starts",
            "x_mm y_mm azimuth\n0 1 0",
            ":1: this is a title, or a header with other columns",
        ),
        ("starts", "0.3 0.3 0.1 0.1 0.05 0", ":1: a start has 6 numbers"),
        ("lights", "0 0 1 -1", ":1: a light's intensity"),
    ];
    for (key, text, cause) in cases {
        let message = with_file(key, text).err().unwrap().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn settings_that_cannot_go_together_are_refused() {
    let cases: [(&[&str], &str); 9] = [
        (&["population=100001"], "choose from 1 to 100000"),
        (&["task=chasing"], "chasing needs a light"),
        (&["physics.time_step=0.003"], "whole number of steps"),
        (&["body.max_motors=4"], "raise that to 5"),
        (&["body.part_types=[\"E\"]"], "no core"),
        (&["brain.weight_range=[1, -1]"], "least value first"),
        (&["selection.replacement=comma", "children=50"], "at least as many"),
        (&["direct.keep_seed_brain=true"], "paints over"),
        (&["brain.encoding=direct", "direct.crossover=0.5"], "one shape"),
    ];
    for (assignments, cause) in cases {
        assert!(refusal(assignments).contains(cause), "{}", refusal(assignments));
    }
}

#[test]
fn the_published_preset_differs_in_five_settings_and_the_plain_one_in_none() {
    let catalog = Catalog::builtin();
    let defaults = catalog.parse(Path::new("a.toml"), "study = 'locomotion'").unwrap();
    let differences = |preset| defaults.differences(&catalog.load(preset).unwrap()).len();
    assert_eq!((differences("locomotion"), differences("locomotion-as-published")), (0, 5));
}
