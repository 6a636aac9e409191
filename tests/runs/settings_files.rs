//! Settings mean the same however users save or type them, and a fault is given its file, its line
//! and a way out.

use crate::support::{fail, fixture, succeed};
use crate::workbench::{Workbench, assert_says};

const CLEAN: &str = "extends = \"locomotion\"\npopulation = 30\ncost = true\n\
    search = \"map-elites\"\n[physics]\nfriction_model = \"box\"\n";

#[test]
fn every_way_of_saving_and_typing_gives_the_same_settings() {
    let bench = Workbench::new();
    bench.write("clean.toml", CLEAN);
    let expected = bench.succeed("config clean.toml");
    assert_says(
        &expected,
        &["\npopulation = 30\n", "\ncost = true\n", "\nfriction_model = \"box\"\n"],
    );
    let variants = [
        CLEAN.replace('\n', "\r\n"),
        format!("# Old Mac\n{CLEAN}").replace('\n', "\r"),
        format!("\u{feff}{CLEAN}"),
        format!("# My run\n\n{}", CLEAN.replace('\n', "  # why\n\n\t")),
        CLEAN.trim_end().replace('"', "'").replace(" = ", "="),
        CLEAN.replace("30", "30.0").replace("true", "\"True\""),
        CLEAN.replace("[physics]\nfriction_model", "physics.friction-model"),
        CLEAN.to_uppercase().replace("TRUE", "true").replace("MAP-", "Map_"),
        CLEAN.replace("extends", "study"),
        expected.clone(),
    ];
    for variant in variants {
        bench.write("Variant.TOML", &variant);
        assert_eq!(bench.succeed("config Variant.TOML"), expected, "{variant}");
    }
    let typed = "config Locomotion --set Population=30 --set cost=True --set search=map_elites \
        --set physics.friction-model=box";
    assert_eq!(bench.succeed(typed), expected);
}

#[test]
fn a_fault_is_given_its_file_its_line_and_a_way_out() {
    let bench = Workbench::new();
    let faults = [
        ("populaton = 5", "unknown setting `populaton`; did you mean `population`?"),
        ("time_step = 0.01", "did you mean `physics.time_step`?"),
        ("search = \"novelity\"", "did you mean `novelty`?"),
        ("population = 0", "out of range; choose from 1 to"),
        ("population = 2.5", "expected a whole number"),
        ("population = -3", "expected a whole number"),
        ("trial_seconds = nan", "expected a number"),
        ("trial_seconds = 2,5", "a point before decimals"),
        ("population = 1.000", "1.000 is ambiguous; write 1 or 1000"),
        ("body.founder_parts = [2, 1.000]", "1.000 is ambiguous"),
        ("starts = [[0,5, 1,5, 22,5]]", "`0,5` could be one number or two"),
        ("lights = [[0, -1,5, 0]]", "`-1,5` could be one number or two"),
        (r#"obstacles = "C:\Users\me\obs.txt""#, "write a path with /"),
        (r#"obstacles = "scenes\two.txt""#, "write a path with /"),
        ("search = “novelty”", "word processor"),
        ("cost = yes", "true or false"),
        ("search = novelty", "text in quotes"),
        ("Seed = 3", "already set on line 2"),
        ("study = \"gathering\"", "either `study` or `extends`"),
        ("obstacles = \"absent.txt\"", "absent.txt"),
    ];
    for ((line, advice), ending) in faults.into_iter().zip(["\n", "\r\n", "\r"].into_iter().cycle())
    {
        bench.write(
            "walker.toml",
            ["extends = \"locomotion\"", "seed = 2", "", line, ""].join(ending),
        );
        bench.refuse("config walker.toml", &["error: walker.toml:4: ", advice]);
    }
}

#[test]
fn a_number_that_other_countries_read_otherwise_is_refused_and_a_clear_one_is_not() {
    let bench = Workbench::new();
    let set = |assignment: &str| {
        let mut command = bench.command("config locomotion --set");
        command.arg(assignment);
        command
    };
    for (typed, advice) in [
        ("population=1.000", "write 1 or 1000"),
        ("generations=20.000", "write 20 or 20000"),
        ("population=1,000", "digits alone"),
        ("trial_seconds=2,5", "a point before decimals"),
        ("lights=[[1,5, 0, 0]]", "`1,5` could be one number or two"),
        ("starts=[[0,5; 1,5; 22,5]]", "this is not a list"),
    ] {
        assert_says(&fail(&mut set(typed)), &[advice]);
    }
    for (typed, meant) in [
        ("trial_seconds=2.000", "trial_seconds = 2.0\n"),
        ("starts=[[1.000,5,0]]", "starts = [[1.0, 5.0, 0.0]]"),
        ("starts=[[0.5,1, 90]]", "starts = [[0.5, 1.0, 90.0]]"),
        ("body.founder_parts=[2,5]", "founder_parts = [2, 5]"),
    ] {
        assert_says(&succeed(&mut set(typed)), &[meant]);
    }
}

#[test]
fn files_extend_each_other_from_their_own_folders_and_later_layers_win() {
    let bench = Workbench::new();
    bench
        .write("lab/base.toml", "extends = \"gathering\"\npopulation = 10\ntrials = 3\nseed = 5\n");
    bench.write("lab/mine/run.toml", "population = 20\nextends = \"../base.toml\"\ncost = true\n");
    assert_says(
        &bench.succeed("config lab/mine/run.toml --set cost=false --set seed=6 --seed 7"),
        &[
            "study = \"gathering\"",
            "\ntrials = 3\n",
            "\npopulation = 20\n",
            "\ncost = false\n",
            "\nseed = 7\n",
        ],
    );
    bench.write("lab/base.toml", "extends = \"gathering\"\ntrails = 3\n");
    bench.refuse("config lab/mine/run.toml", &["base.toml:2: ", "did you mean `trials`?"]);
    bench.write("lab/base.toml", "extends = \"mine/run.toml\"\n");
    bench.refuse("config lab/mine/run.toml", &["is there a loop?"]);
}

#[test]
fn a_file_that_holds_no_settings_is_named() {
    let bench = Workbench::new();
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        (Vec::new(), "names no preset"),
        (b"population = 5\n".to_vec(), "extends = \"NAME\""),
        (b"extends = \"\"\n".to_vec(), "odd.toml:1: `` is neither a preset nor a file"),
        (utf16, "save the file as UTF-8"),
        (format!("seed = {}", "[".repeat(100_000)).into_bytes(), "this is not TOML"),
        (vec![b'#'; 17 << 20], "over the limit of 16 MiB"),
    ];
    for (content, advice) in files {
        bench.write("odd.toml", content);
        bench.refuse("config odd.toml", &["error: odd.toml", advice]);
    }
    bench.refuse("config absent.toml", &["`absent.toml` is neither a preset nor a file"]);
    bench.refuse("config locomotion --set population", &["KEY=VALUE"]);
}

#[test]
fn what_config_prints_for_each_preset_reads_back_unchanged() {
    let bench = Workbench::new();
    for preset in morphevo::Catalog::builtin().presets() {
        let printed = bench.succeed(&format!("config {preset}"));
        bench.write("printed.toml", &printed);
        assert_eq!(bench.succeed("config printed.toml"), printed);
    }
}

#[test]
fn a_conf_that_cannot_be_honoured_in_full_is_only_translated_and_never_run() {
    let bench = Workbench::new();
    bench.write("sim.conf", "scenario=racing\ntimeStep=0.005\nnTimeSteps=40\nterrainType=rugged\n");
    bench.write("mine.toml", "extends = \"sim.conf\"\n");
    bench.write("robot.json", std::fs::read(fixture("locomotion/robots/r001.json")).unwrap());
    let advice = ["sim.conf:4: cannot honour `terrainType=rugged`", "> my.toml"];
    for command in [
        "run",
        "run --out it",
        "sweep --out it",
        "eval robot.json --env",
        "replay robot.json --env",
    ] {
        bench.refuse(&format!("{command} sim.conf"), &advice);
        bench.refuse(&format!("{command} mine.toml"), &advice);
    }
    let translation = bench.command("config sim.conf").output().unwrap();
    assert_says(&String::from_utf8_lossy(&translation.stderr), &["warning: ", advice[0]]);
    bench.write("my.toml", translation.stdout);
    bench.succeed("eval robot.json --env my.toml");
}

#[test]
fn a_sweep_preset_is_printed_by_config_and_sent_on_by_run() {
    let bench = Workbench::new();
    assert_says(&bench.succeed("config gathering-study"), &["runs = 20", "[factors]"]);
    bench.refuse("run gathering-study", &["morphevo sweep gathering-study"]);
}

#[test]
fn a_seed_robot_whose_kept_brain_locks_its_motors_gets_a_warning() {
    let bench = Workbench::new();
    bench.write("stiff.txt", "0 E Core 0\n 0 I Hip 0\n\nHip 0 Oscillator 0 0 1\n");
    let settings = "locomotion --set population=2 --set generations=1 --set trial_seconds=0.1 \
                    --set body.seed_robot=stiff.txt --set brain.encoding=direct";
    let warnings = |line: String| {
        let output = bench.command(&line).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let text = String::from_utf8(output.stderr).unwrap();
        text.matches("body.seed_robot: an oscillator on `Hip` has period 0").count()
    };
    assert_eq!(warnings(format!("run {settings}")), 0);
    assert_eq!(warnings(format!("run {settings} --set direct.keep_seed_brain=true")), 1);
    let factors = "--factor direct.keep_seed_brain=false,true --factor cost=false,true";
    assert_eq!(warnings(format!("sweep {settings} {factors} --runs 1 --out sweep")), 1);
}
