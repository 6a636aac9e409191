//! What users type out of habit either works or is shown the way that does.

use crate::support::{fail, succeed};
use crate::workbench::{Workbench, assert_says};
use std::process::Command;

const TINY: &str = "locomotion --set population=2 --set generations=2 --set trial_seconds=0.1";

#[test]
fn a_setting_that_is_typed_as_an_option_is_sent_to_set() {
    let bench = Workbench::new();
    for (line, tip) in [
        ("run locomotion --generations 5", "`--set generations=5`"),
        ("sweep locomotion --dry-run --trial-seconds=2.5", "`--set trial_seconds=2.5`"),
        ("eval a.json --friction-model box", "`--set physics.friction_model=box`"),
        ("config gathering population=20", "`--set population=20`"),
        ("run locomotion --cost --out a", "`--set cost=VALUE`"),
        ("report a --alpha 0.01", "`--set alpha=0.01`"),
    ] {
        bench.refuse(line, &[tip]);
    }
    for line in ["status a --generations 5", "run locomotion --wings 2"] {
        assert!(!fail(&mut bench.command(line)).contains("is a setting"), "{line}");
    }
}

#[test]
fn quiet_leaves_results_warnings_and_errors() {
    let bench = Workbench::new();
    let says = |line: &str| {
        let output = bench.command(line).output().unwrap();
        assert!(output.status.success() && !output.stdout.is_empty(), "{output:?}");
        String::from_utf8(output.stderr).unwrap()
    };
    assert_says(&says(&format!("run {TINY} --out loud")), &["generation 1/2"]);
    assert_eq!(says(&format!("run {TINY} --out quiet --quiet")), "");
    assert_eq!(says(&format!("-q sweep {TINY} --runs 1 --out sweep")), "");
    bench.write("sim.txt", "scenario=race.js\n");
    assert_says(&says("config sim.txt -q"), &["warning: "]);
    bench.refuse("run absent -q", &["`absent` is neither"]);
}

#[test]
fn bash_completes_commands_and_options() {
    let bench = Workbench::new();
    bench.write("completions", bench.succeed("completions bash"));
    let script = r#"source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _morphevo morphevo "${COMP_WORDS[COMP_CWORD]}" "${COMP_WORDS[COMP_CWORD - 1]}"
        echo "${COMPREPLY[@]}""#;
    let complete = |typed: &str| {
        let mut bash = Command::new("bash");
        succeed(bash.args(["-c", script]).arg(bench.path("completions")).args(typed.split(' ')))
    };
    assert_eq!(complete("morphevo sw"), "sweep\n");
    assert_eq!(complete("morphevo sweep --dry"), "--dry-run\n");
}

#[test]
fn a_sweeps_file_or_folder_is_printed_by_config_and_sent_on_by_run() {
    let bench = Workbench::new();
    bench.write("study.toml", "extends = 'locomotion'\ncost = [false, true]\n");
    assert_says(&bench.succeed("config study.toml"), &["[factors]\ncost = [false, true]"]);
    bench.write("study.toml", "extends = 'locomotion'\nruns = 3\n[factors]\ncots = [true]\n");
    bench.refuse("config study.toml", &["study.toml:4: ", "did you mean `cost`?"]);
    bench.refuse("run study.toml", &["use `morphevo sweep study.toml --out DIR`"]);
    bench.succeed(&format!("sweep {TINY} --runs 1 --out sweep"));
    bench.refuse("run sweep", &["use `morphevo sweep sweep/design.toml --out sweep`"]);
    assert_says(&bench.succeed("config sweep"), &["\nruns = 1\n"]);
}

#[test]
fn a_decimal_comma_among_a_factors_values_is_refused() {
    let bench = Workbench::new();
    for (values, cause) in
        [("0,5, 1,25", "could be one number or two"), ("0,05", "end of a number")]
    {
        let mut command = bench.command("sweep locomotion --dry-run --factor");
        assert_says(&fail(command.arg(format!("world.friction={values}"))), &[cause]);
    }
}

fn warnings(bench: &Workbench, line: &str) -> String {
    let output = bench.command(line).arg("--quiet").output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn an_option_that_a_format_ignores_gets_a_warning() {
    let bench = Workbench::new();
    bench.succeed(&format!("run {TINY} --out run"));
    for (line, ignored) in [
        ("export run --to robogen --env 7", "`--env`"),
        ("export run --to mjcf --env 7 --set world.friction=2 --set cost=true", "`--set cost`"),
        ("replay run --speed 2 --fps 10", "`--fps`"),
        ("replay run --out a.csv --out a.png --size 64x64 --speed 2", "`--speed`"),
    ] {
        let warnings = warnings(&bench, line);
        assert!(warnings.starts_with(&format!("warning: {ignored} has no effect")), "{warnings}");
        assert_eq!(warnings.lines().count(), 1, "{warnings}");
    }
}

#[test]
fn a_team_that_is_too_small_for_some_blocks_gets_a_warning() {
    let bench = Workbench::new();
    let run = "run gathering --set population=2 --set generations=1 --set trials=1 --set steps=2 \
               --set environment=medium --set robots.count=";
    assert_says(
        &warnings(&bench, &format!("{run}2")),
        &["5 of the 15 blocks can never be gathered"],
    );
    assert_eq!(warnings(&bench, &format!("{run}3")), "");
}

#[test]
fn a_run_names_the_version_that_made_it() {
    let bench = Workbench::new();
    bench.succeed(&format!("run {TINY} --out run"));
    assert_says(&bench.text("run/config.toml"), &[bench.succeed("--version").trim()]);
}
