//! `replay` finds the robot and trial that were asked for, verifies them honestly, writes each
//! format, and overwrites nothing unasked.

use crate::scenes;
use crate::support::{fail, rows};
use crate::workbench::{BOTH, GATHERING, LOCOMOTION, Workbench, assert_says, run};
use morphevo::replay::Replay;
use morphevo::run::Checkpoint;

fn replayed(bench: &Workbench, arguments: &str) -> Replay {
    bench.succeed(&format!("replay {arguments} --out picked.snap --force"));
    Replay::read(&bench.path("picked.snap")).unwrap()
}

fn with_flier() -> Workbench {
    let bench = Workbench::new();
    bench
        .write("flier.snap", scenes::foreign_replay(scenes::flier(Vec::new())).to_bytes().unwrap());
    bench
}

#[test]
fn every_champion_and_every_survivor_replays_to_its_score_in_the_run() {
    for study in BOTH {
        let bench = Workbench::new();
        bench.succeed(&run(study, 3, "run"));
        let score = |arguments: String| replayed(&bench, &arguments).evaluation.score.to_string();
        for row in rows(&bench.text("run/generations.csv")) {
            assert_eq!(
                score(format!("run --generation {} --verify", row["generation"])),
                row["best_score"]
            );
        }
        for row in rows(&bench.text("run/population.csv")) {
            assert_eq!(
                score(format!("run/checkpoint.snap --member {} --verify", row["rank"])),
                row["score"]
            );
        }
        assert_eq!(
            replayed(&bench, "run/checkpoint.snap").to_bytes().unwrap(),
            bench.read("run/best.snap")
        );
        bench.refuse("replay run --generation 4", &["no generation 4; choose from 1 to 3"]);
        bench.refuse("replay run --member 7", &["no member 7; choose from 1 to 6"]);
        bench.refuse("replay run/best.snap --member 1", &["need a run folder or a checkpoint"]);
    }
}

#[test]
fn of_several_trials_the_deciding_or_most_typical_is_shown_and_named() {
    let walkers = format!("{LOCOMOTION} --set starts=[[0,0,0],[0.7,0,30],[0,0.6,90]]");
    for (study, role) in [(walkers, "deciding"), (format!("{GATHERING} --set trials=3"), "typical")]
    {
        let bench = Workbench::new();
        bench.succeed(&run(&study, 2, "run"));
        let shown = replayed(&bench, "run");
        let gap = |replay: &Replay| (replay.outcome.score - shown.evaluation.score).abs();
        let gaps = [1, 2, 3].map(|trial| gap(&replayed(&bench, &format!("run --trial {trial}"))));
        assert!(
            gaps.iter().all(|&other| gap(&shown) <= other) && gaps.iter().any(|&other| other > 0.0)
        );
        let phrases = [&format!("{} of 3", shown.trial.index + 1), role];
        assert_says(&bench.text("run/index.html"), &phrases);
        assert_says(
            &bench.succeed("replay run --trial 9 --verify"),
            &["no run has met", "verified"],
        );
    }
}

#[test]
fn other_conditions_are_laid_over_the_stored_settings() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 1, "run"));
    let on_ice = replayed(&bench, "run --env 3 --verify");
    assert_says(&on_ice.config, &["\nenvironment = 3\n", "\ntrial_seconds = 0.4\n"]);
    assert_ne!(on_ice.outcome, replayed(&bench, "run").outcome);
    let from_file = replayed(&bench, "run/best.json --env run/config.toml --set environment=3");
    assert_eq!(on_ice.outcome, from_file.outcome);
}

#[test]
fn results_have_their_units_and_the_running_score_its_own_name() {
    let bench = Workbench::new();
    bench.succeed(&run(&format!("{LOCOMOTION} --set fitness=full_distance-work"), 1, "run"));
    bench.succeed("replay run/best.snap --out page.html");
    for page in ["run/index.html", "page.html"] {
        let names = ["full_distance-work", "Full distance (m)", "Work (J)", "Mass (kg)", "Parts"];
        names
            .iter()
            .for_each(|name| assert_says(&bench.text(page), &[&format!("<dt>{name}</dt>")]));
        assert_says(&bench.text(page), &["Task score <output>"]);
    }
}

#[test]
fn a_page_says_when_its_progress_curves_are_of_other_conditions() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 1, "run"));
    let page = |conditions: &str| {
        bench.succeed(&format!("replay run {conditions} --out page.html --force"));
        bench.text("page.html")
    };
    let own = "Progress under the run&#39;s own settings (Locomotion, environment 4,";
    assert_says(&page("--env 7"), &["<h1>Locomotion, environment 7", own, "changes environment<"]);
    assert_says(&page("--set trial_seconds=0.8"), &[own, "changes trial_seconds<"]);
    assert_says(&page("--env 4"), &["<h3>Progress</h3>"]);
}

#[test]
fn verifying_reports_the_first_step_that_differs() {
    for study in BOTH {
        let bench = Workbench::new();
        bench.succeed(&run(study, 1, "run"));
        let sound = Replay::read(&bench.path("run/best.snap")).unwrap();
        let steps = sound.recording.as_ref().unwrap().step_hashes.len();
        assert_says(&bench.succeed("replay run --verify"), &[&format!("all {steps} steps")]);
        let verdict = |change: &dyn Fn(&mut Replay)| {
            let mut changed = sound.clone();
            change(&mut changed);
            bench.write("changed.snap", changed.to_bytes().unwrap());
            let output = bench.command("replay changed.snap --verify").output().unwrap();
            assert_eq!(output.status.code(), Some(1));
            String::from_utf8(output.stdout).unwrap()
        };
        let departs = verdict(&|replay| {
            replay.recording.as_mut().unwrap().step_hashes[41..].fill(0);
            replay.model_version = 77;
        });
        assert_says(&departs, &[&format!("first at step 42 of {steps}"), "model version 77"]);
        assert_says(&verdict(&|replay| replay.outcome.score += 1e-9), &["only in its outcome"]);
        let rougher = |replay: &mut Replay| {
            replay.config = (replay.config.replace("top_speed = 0.3", "top_speed = 0.31"))
                .replace("environment = 4", "environment = 5");
        };
        assert_says(&verdict(&rougher), &["first at step"]);
        assert!(!bench.path("run.html").exists(), "verifying writes nothing");
    }
}

#[test]
fn a_champion_that_no_longer_earns_its_stored_score_is_pointed_out() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 1, "run"));
    let mut checkpoint = Checkpoint::read(&bench.path("run/checkpoint.snap")).unwrap();
    checkpoint.survivors[1].outcome.score = 9.0;
    checkpoint.write(&bench.path("old.snap")).unwrap();
    let output = bench.command("replay old.snap --member 2").output().unwrap();
    assert!(output.status.success());
    assert_says(&String::from_utf8_lossy(&output.stderr), &["warning: ", "9.000"]);
    bench.refuse("replay old.snap --member 1,2 --verify", &["1 of 2 trials went differently"]);
}

#[test]
fn a_run_that_is_being_extended_shows_its_latest_champion_not_its_old_file() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 1, "short"));
    bench.succeed(&run(LOCOMOTION, 2, "long"));
    let mut checkpoint = Checkpoint::read(&bench.path("long/checkpoint.snap")).unwrap();
    checkpoint.generations = 5;
    checkpoint.write(&bench.path("short/checkpoint.snap")).unwrap();
    assert_eq!(replayed(&bench, "short").title, "Champion of generation 2");
}

#[test]
fn a_trial_of_an_unknown_study_and_model_plays_in_every_format_but_cannot_be_verified() {
    let bench = with_flier();
    let starts: [(&str, &[u8]); 5] = [
        ("new/a.HTML", b"<!DOCTYPE html>"),
        ("a.gif", b"GIF89a"),
        ("a.png", b"\x89PNG"),
        ("a.csv", b"replay,time,part,"),
        ("a.json", b"{}"),
    ];
    let outs = starts.map(|(name, _)| format!("--out {name}")).join(" ");
    bench.succeed(&format!("replay flier.snap --size 96x64 --fps 2 {outs}"));
    starts.iter().for_each(|(name, start)| assert!(bench.read(name).starts_with(start), "{name}"));
    let page = bench.text("new/a.HTML");
    assert!(
        page.matches("</script").count() == 2 && !page.contains("<b id") && !page.contains("<!--")
    );
    bench.refuse(
        "replay flier.snap --verify",
        &["cannot simulate it again", "unknown study `flying`"],
    );
}

#[test]
fn a_trial_that_diverged_says_so_in_its_title() {
    let bench = Workbench::new();
    let mut replay = scenes::foreign_replay(scenes::flier(Vec::new()));
    replay.outcome.score = f64::NAN;
    bench.write("wild.snap", replay.to_bytes().unwrap());
    assert_says(&bench.succeed("replay wild.snap"), &["the simulation diverged"]);
    assert_says(&bench.text("wild.html"), &["(no score)</b>"]);
}

#[test]
fn nothing_is_overwritten_unasked() {
    let bench = with_flier();
    bench.write("flier.html", "mine");
    bench.refuse(
        "replay flier.snap --out new.csv --out flier.html",
        &["flier.html: it already exists", "--force"],
    );
    for _ in 0..2 {
        assert_says(&bench.succeed("replay flier.snap"), &["Wrote flier-2.html"]);
    }
    assert_eq!((bench.text("flier.html").as_str(), bench.files("").len()), ("mine", 3));
    bench.succeed("replay flier.snap --out flier.html --force");
    assert_eq!(bench.read("flier.html"), bench.read("flier-2.html"));
}

#[test]
fn impossible_requests_are_explained() {
    let bench = with_flier();
    bench.refuse("replay flier.snap --out a.avi", &["a.avi", ".mp4"]);
    bench.refuse("replay flier.snap --out a.gif --size 800", &["800x450"]);
    bench.refuse("replay flier.snap --out a.gif --speed nan", &["expected a number"]);
    bench.refuse("replay flier.snap --out a.gif --from 3", &["after the end, at 2 s"]);
    bench.refuse(
        "replay flier.snap --out a.mp4 --speed 0.001 --fps 240",
        &["frames, over the limit"],
    );
    bench.refuse("replay flier.snap --out a.png --size 4096x4096", &["smaller --size"]);
    bench.refuse("replay flier.snap flier.snap --out a.snap", &["holds one robot"]);
    bench.refuse("replay .", &["not a run folder"]);
    let without_ffmpeg =
        fail(bench.command("replay flier.snap --out a.mp4").env("PATH", bench.path("")));
    assert_says(&without_ffmpeg, &["`ffmpeg`", ".gif"]);
    assert_eq!(bench.files("").len(), 1);
}

#[test]
#[cfg(unix)]
fn an_ffmpeg_without_h264_is_refused_and_not_left_to_choose_a_codec() {
    let bench = with_flier();
    // Like such an ffmpeg, it objects only if it is asked for the encoder.
    let script = "#!/bin/sh\ncase \"$*\" in *libx264*) \
                  echo \"Unknown encoder 'libx264'\" >&2; exit 1;; esac\n";
    bench.write("script", script);
    // A file that this process has just written may still be open in another test's child.
    let mut install = std::process::Command::new("install");
    crate::support::succeed(install.arg(bench.path("script")).arg(bench.path("ffmpeg")));
    let mut command = bench.command("replay flier.snap --out a.mp4 --size 64x64");
    assert_says(&fail(command.env("PATH", bench.path(""))), &["H.264", "libx264", ".gif"]);
    assert!(!bench.path("a.mp4").exists());
}

#[test]
#[ignore = "needs the ffmpeg that .ci/browser installs"]
fn a_video_has_every_frame_in_a_form_that_slides_play() {
    let bench = with_flier();
    bench.succeed("replay flier.snap --out a.mp4 --size 161x99 --fps 10");
    let mut probe = std::process::Command::new("ffprobe");
    let streams = crate::support::succeed(probe.arg("-show_streams").arg(bench.path("a.mp4")));
    assert_says(&streams, &["codec_name=h264", "pix_fmt=yuv420p", "nb_frames=21", "width=162"]);
}
