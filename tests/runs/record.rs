//! What grows with the generations is appended outside the checkpoint, and a run makes again
//! whichever of its files have gone.

use crate::workbench::{BOTH, GATHERING, LOCOMOTION, Workbench, assert_says, run};

#[test]
fn the_checkpoint_does_not_grow_with_the_generations() {
    let bench = Workbench::new();
    let study = "locomotion --set population=2 --set trial_seconds=0.01 --set body.evolves=false \
                 --set brain.encoding=direct --set selection.replacement=comma --set novelty.archive_size=3";
    let [early, late] = [20, 200].map(|generations| {
        bench.succeed(&run(study, generations, "run"));
        bench.read("run/checkpoint.snap").len() as f64
    });
    assert!(late < 1.05 * early, "{early} {late}");
}

#[test]
fn a_run_whose_checkpoint_could_not_be_saved_is_refused_before_it_starts() {
    let bench = Workbench::new();
    let huge = "--set population=100000 --set brain.encoding=direct --set body.max_motors=100 \
                --set body.max_parts=200 --set body.founder_parts=[90,90] --set body.part_types=['ActiveHinge']";
    bench.refuse(&format!("run locomotion {huge}"), &["a checkpoint could not hold this run"]);
    assert!(bench.files("").is_empty());
}

#[test]
fn a_finished_run_makes_any_missing_file_again() {
    let bench = Workbench::new();
    bench.succeed(&run(GATHERING, 3, "run"));
    let whole = bench.files("run");
    let names =
        whole.keys().filter(|it| !["checkpoint.snap", ".lock"].contains(&it.to_str().unwrap()));
    assert_eq!(names.clone().count(), 9);
    for name in names {
        std::fs::remove_file(bench.path("run").join(name)).unwrap();
        assert_says(&bench.succeed("run run"), &["has its missing files again"]);
        bench.assert_holds("run", &whole);
    }
}

#[test]
fn a_checkpoint_alone_shows_its_survivors_and_is_enough_to_go_on() {
    for study in BOTH {
        let bench = Workbench::new();
        bench.succeed(&run(study, 2, "first"));
        bench.write("moved/checkpoint.snap", bench.read("first/checkpoint.snap"));
        assert_says(
            &bench.succeed("replay moved --member 1,2 --verify"),
            &["Rank 2 of generation 2"],
        );
        assert_says(&bench.succeed("replay moved/checkpoint.snap"), &["Champion of generation 2"]);
        bench.refuse("replay moved --generation 1", &["history.snap"]);
        bench.succeed(&run(study, 3, "moved"));
        bench.succeed(&run(study, 3, "first"));
        bench.assert_holds("moved", &bench.files("first"));
    }
}

#[test]
fn rows_that_a_user_has_edited_are_never_overwritten() {
    let edits: [fn(String) -> String; 2] =
        [|text| text.replace(',', ";"), |text| text + "a note\n"];
    for name in ["run/individuals.csv", "run/generations.csv"] {
        for edit in edits {
            let bench = Workbench::new();
            bench.succeed(&run(LOCOMOTION, 2, "run"));
            bench.write(name, edit(bench.text(name)));
            let edited = bench.files("run");
            assert_says(&bench.succeed(&run(LOCOMOTION, 2, "run")), &["already finished"]);
            bench.refuse(&run(LOCOMOTION, 3, "run"), &[name, "Move it out"]);
            bench.assert_holds("run", &edited);
        }
    }
}
