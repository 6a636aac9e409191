//! `eval` scores a run's champion as the run did, takes its conditions as users give them, and
//! names the file that it cannot use.

use crate::support::rows;
use crate::workbench::{GATHERING, LOCOMOTION, Workbench, run};

fn column(csv: &str, name: &str) -> Vec<String> {
    rows(csv).into_iter().map(|row| row[name].clone()).collect()
}

#[test]
fn a_walker_repeats_its_score_under_its_runs_settings_however_they_are_given() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 2, "run"));
    bench.write("part.toml", "trial_seconds = 0.4\nenvironment = 4\n");
    bench.write(
        "windows.json",
        format!("\u{feff}{}", bench.text("run/best.json").replace('\n', "\r\n")),
    );
    let best = column(&bench.text("run/generations.csv"), "best_score").split_off(1);
    let score =
        |arguments: &str| column(&bench.succeed(&format!("eval --csv {arguments}")), "score");
    assert_eq!(score("run/best.json --env run/config.toml"), best);
    assert_eq!(score("run/best.json --env run"), best);
    assert_eq!(score("run/best.json --env ./run/"), best);
    assert_eq!(score("run/best.json --env part.toml"), best);
    assert_eq!(score("windows.json --env 4 --set trial_seconds=0.4"), best);
    assert_ne!(score("run/best.json --env part.toml --set environment=6"), best);
}

#[test]
fn a_champion_without_conditions_gets_the_way_to_those_of_its_run() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 1, "run"));
    let warnings = |line| String::from_utf8(bench.command(line).output().unwrap().stderr).unwrap();
    assert!(warnings("eval run/best.json").contains("add `--env run/config.toml`"));
    assert_eq!(warnings("eval run/best.json --env 1"), "");
}

#[test]
fn an_environments_name_comes_before_a_run_of_that_name() {
    let bench = Workbench::new();
    let score = |conditions: &str| bench.succeed(&format!("eval run/best.json --csv {conditions}"));
    bench.succeed(&run(LOCOMOTION, 1, "run"));
    let slippery = score("--env 6 --set trial_seconds=0.4");
    bench.succeed(&run(LOCOMOTION, 1, "6"));
    assert_eq!(score("--env 6 --set trial_seconds=0.4"), slippery);
    assert_ne!(score("--env ./6"), slippery);
}

#[test]
fn there_is_a_row_for_each_robot_and_trial_whatever_the_threads() {
    let bench = Workbench::new();
    bench.succeed(&run(GATHERING, 1, "run"));
    bench.write("a,b.json", bench.read("run/best.json"));
    let line = "eval run/best.json a,b.json --env run/config.toml --trials 3 --csv --threads";
    let table = bench.succeed(&format!("{line} 1"));
    assert_eq!(table, bench.succeed(&format!("{line} 3")));
    assert_eq!(column(&table, "robot"), [["run/best.json"; 3], ["a,b.json"; 3]].concat());
    assert_eq!(column(&table, "trial"), ["1", "2", "3", "1", "2", "3"]);
    assert_eq!(column(&table, "score")[..3], column(&table, "score")[3..]);
}

#[test]
fn what_cannot_be_scored_is_named() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 1, "walker"));
    bench.succeed(&run(GATHERING, 1, "team"));
    bench.write("empty.json", "");
    bench.write("cut.json", &bench.read("walker/best.json")[..300]);
    bench.refuse("eval empty.json", &["empty.json: it is empty"]);
    bench.refuse("eval absent.json", &["absent.json: cannot read it"]);
    bench.refuse("eval cut.json", &["error: cut.json:"]);
    bench.refuse(
        "eval walker/best.json team/best.json",
        &["team/best.json: it is a gathering robot"],
    );
    bench.refuse("eval walker/best.json --env team/config.toml", &["it is a locomotion robot"]);
    bench.refuse("eval walker/best.json --env medium", &["--env"]);
    bench.refuse("eval walker/best.json --env absent.toml", &["absent.toml"]);
    bench.refuse("eval walker/best.snap", &["walker/best.snap", "snapshot", "best.json"]);
    bench.refuse("eval walker", &["walker", "folder", "best.json"]);
}
