//! `eval` scores a run's champion as the run did, takes its conditions as users give them, and
//! names the file that it cannot use.

use crate::support::{fixture, rows, succeed};
use crate::workbench::{GATHERING, LOCOMOTION, LOCOMOTION_WITH_COST, Workbench, assert_says, run};
use std::fs::File;
use std::process::{Command, Output};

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
    bench.refuse("eval .", &["this folder holds no run"]);
}

/// What a command prints on its two outputs, and its exit code.
fn outputs(command: &mut Command) -> (String, String, i32) {
    let Output { stdout, stderr, status } = command.output().unwrap();
    (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap(), status.code().unwrap())
}

#[test]
fn a_runs_folder_stands_for_its_champion_under_its_settings() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 2, "rough"));
    bench.succeed(&run(LOCOMOTION_WITH_COST, 2, "flat"));
    let best =
        |run: &str| column(&bench.text(&format!("{run}/generations.csv")), "best_score").remove(1);
    let (table, notes, _) = outputs(&mut bench.command("eval rough flat --csv"));
    assert_eq!(column(&table, "score"), [best("rough"), best("flat")]);
    assert_says(&notes, &["under their own runs' `environment`, `cost`"]);
    let score = |line: &str| column(&bench.succeed(&format!("eval --csv {line}")), "score");
    assert_eq!(score("flat --env rough"), score("flat/best.json --env rough"));

    let model = bench.succeed("export rough/best.json --env rough --to mjcf");
    assert_eq!(bench.succeed("export rough --to mjcf"), model);
    std::fs::remove_file(bench.path("rough/checkpoint.snap")).unwrap();
    assert_eq!(bench.succeed("export rough --to mjcf"), model);
}

#[test]
fn a_score_that_is_charged_otherwise_than_its_runs_gets_a_note() {
    let bench = Workbench::new();
    let notes = |line: &str| outputs(&mut bench.command(&format!("eval {line}"))).1;
    bench.succeed(&run(LOCOMOTION_WITH_COST, 1, "paid"));
    bench.succeed(&(run(LOCOMOTION_WITH_COST, 1, "once") + " --set cost_paid_in=first-generation"));
    bench.succeed(&run(GATHERING, 1, "team"));
    for line in ["paid", "paid/best.json --env paid", "team --set cost=true"] {
        assert_eq!(notes(line), "", "{line}");
    }
    let (free, charged) =
        ("not charged for complexity", "taken after 1 - 1 × complexity of the trial");
    assert_says(
        &notes("paid/best.json --env 7"),
        &[&format!("is {free}; the run's were {charged}")],
    );
    assert_says(&notes("paid --set cost_strength=0.5"), &["is taken after 1 - 0.5 × complexity"]);
    assert_says(&notes("paid --set fitness=score/mass"), &["this score is `score/mass`"]);
    bench.write("copy.json", bench.read("once/best.json"));
    for line in ["once", "copy.json --env once"] {
        assert_says(&notes(line), &[free, "in the first generation"]);
    }
}

#[test]
fn json_lines_are_scored_in_order_and_a_bad_one_loses_no_other() {
    let bench = Workbench::new();
    let files = ["r001", "r002"].map(|name| fixture(&format!("locomotion/robots/{name}.json")));
    let [first, second] = files
        .clone()
        .map(|path| std::fs::read_to_string(path).unwrap().split_whitespace().collect::<String>());
    let eval =
        |source: &str| bench.command(&format!("eval --csv --set trial_seconds=0.2 {source}"));
    let scores = column(&succeed(eval("").args(files)), "score");

    let winged = first.replacen("FixedBrick", "Wing", 1);
    let lines = [&first[..200], r#"{"links": 1}"#, &first, "", &winged, "caf\u{e9}", &second];
    for ending in ["\n", "\r\n", "\r"] {
        bench.write("many.txt", format!("\u{feff}{}", lines.join(ending)));
        let piped = outputs(eval("-").stdin(File::open(bench.path("many.txt")).unwrap()));
        for (name, (table, errors, code)) in
            [("many.txt", outputs(&mut eval("many.txt"))), ("stdin", piped)]
        {
            assert_eq!(column(&table, "robot"), [format!("{name}:3"), format!("{name}:7")]);
            assert_eq!((column(&table, "score"), code), (scores.clone(), 2));
            let wing = format!("error: {name}:5: unknown part type `Wing`");
            assert_says(&errors, &[&format!("{name}:1: "), &wing, "4 of 6 robots could not be"]);
        }
    }
    bench.write("many.jsonl", [first.as_bytes(), b"\xff", second.as_bytes()].join(&b'\n'));
    let (table, errors, _) = outputs(&mut eval("many.jsonl absent.json"));
    assert_eq!(column(&table, "score"), scores);
    assert_says(&errors, &["many.jsonl:2: this is not UTF-8", "absent.json: cannot read it"]);
}

#[test]
fn robots_beyond_one_batch_share_one_table() {
    let bench = Workbench::new();
    let core = r#"{"body": {"part": [{"id": "a", "type": "E", "root": true, "orientation": 0}]}}"#;
    bench.write("many.jsonl", format!("{core}\n").repeat(600));
    let line = "eval many.jsonl --threads 1 --set trial_seconds=0.02";
    let names = Vec::from_iter((1..=600).map(|line| format!("many.jsonl:{line}")));
    assert_eq!(column(&bench.succeed(&format!("{line} --csv")), "robot"), names);
    assert_eq!(bench.succeed(line).lines().count(), 602);
}
