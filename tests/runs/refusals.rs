//! A folder that holds anything but this very run is refused, with the difference named, and is
//! left as it was.

use crate::workbench::{BOTH, GATHERING, LOCOMOTION, Workbench, assert_says, run};
use morphevo::run::Checkpoint;

#[test]
fn other_settings_are_refused_and_named() {
    for (study, other) in [(LOCOMOTION, GATHERING), (GATHERING, LOCOMOTION)] {
        let bench = Workbench::new();
        bench.succeed(&run(study, 2, "done"));
        let before = bench.files("done");
        bench.refuse(
            &(run(study, 3, "done") + " --seed 9 --set cost=true"),
            &["`seed` is 1 there and 9 here", "`cost` is false there and true here"],
        );
        bench.refuse(&run(study, 1, "done"), &["has done 2 generations"]);
        bench.refuse(&run(other, 2, "done"), &["locomotion", "gathering", "nothing was changed"]);
        assert_says(&bench.succeed(&run(study, 2, "done")), &["already finished", "index.html"]);
        bench.assert_holds("done", &before);
    }
}

#[test]
fn another_model_version_is_refused() {
    for study in BOTH {
        let bench = Workbench::new();
        bench.succeed(&run(study, 1, "old"));
        let path = bench.path("old/checkpoint.snap");
        let mut checkpoint = Checkpoint::read(&path).unwrap();
        checkpoint.model_version = 4321;
        checkpoint.config += "retired_setting = 1\n";
        checkpoint.write(&path).unwrap();
        let before = bench.files("old");
        bench.refuse(&run(study, 2, "old"), &["made with model version 4321"]);
        bench.assert_holds("old", &before);
    }
}

#[test]
fn a_folder_of_other_files_or_with_a_damaged_checkpoint_is_left_alone() {
    let bench = Workbench::new();
    bench.write("thesis/config.toml", "mine");
    bench.succeed(&run(LOCOMOTION, 1, "damaged"));
    bench.write("damaged/checkpoint.snap", &bench.read("damaged/checkpoint.snap")[..500]);
    let before = bench.files("");
    bench.refuse(&run(LOCOMOTION, 1, "thesis"), &["`config.toml` but no checkpoint"]);
    bench.refuse(&run(LOCOMOTION, 1, "thesis/config.toml"), &["thesis/config.toml"]);
    bench.refuse(&run(LOCOMOTION, 2, "damaged"), &["checkpoint.snap", "cut short"]);
    bench.assert_holds("", &before);
}

#[test]
fn bad_settings_are_refused_before_a_folder_is_made() {
    let bench = Workbench::new();
    bench.refuse("run locomotion --set environment=13", &["--set environment=13", "1 to 12"]);
    bench.refuse("run gathering --set environment=hard", &["simple, medium, difficult"]);
    bench.refuse("run gathering --set children=4", &["at least as many `children`"]);
    bench.refuse("run revolve2 --set search=cma-es --set children=1", &["two or more"]);
    let many = "config gathering --set population=1000 --set trials=1000";
    bench.succeed(many);
    bench.refuse(&format!("{many} --set cost=true"), &["2000000 trials a generation"]);
    bench.refuse("run locomotoin", &["did you mean `locomotion`?"]);
    assert_eq!(std::fs::read_dir(bench.path("")).unwrap().count(), 0);
}
