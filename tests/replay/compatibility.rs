//! Files of every released format open whole and play, whatever has become of the physics.
//!
//! If one of these fails, a stored type has changed its layout, and users' files would fail too.
//! Keep a reader for the old layout; do not make the fixtures again.

use crate::support::{contents, fixture, rows};
use crate::workbench::{Files, Workbench, assert_says};
use morphevo::replay::Replay;
use morphevo::run::Checkpoint;

/// Each study, and the score of its fixtures' champion.
const STUDIES: [(&str, &str); 2] = [("locomotion", "0.040"), ("gathering", "26.667")];

fn with_copy_of(name: &str) -> Workbench {
    let bench = Workbench::new();
    bench.write("old.snap", std::fs::read(fixture("snapshots").join(name)).unwrap());
    bench
}

/// A copy of one format's folders, and their bytes.
fn with_folders_of(format: &str) -> (Workbench, Files) {
    let (bench, stored) = (Workbench::new(), contents(&fixture("snapshots").join(format)));
    stored.iter().for_each(|(path, bytes)| bench.write(path.to_str().unwrap(), bytes));
    (bench, stored)
}

#[test]
fn a_stored_trial_plays_as_it_was_recorded() {
    for (study, score) in STUDIES {
        let bench = with_copy_of(&format!("{study}-trial.snap"));
        let replay = Replay::read(&bench.path("old.snap")).unwrap();
        assert_eq!(format!("{:.3}", replay.evaluation.score), score);
        bench.write("new.snap", replay.to_bytes().unwrap());
        assert_eq!(Replay::read(&bench.path("new.snap")).unwrap(), replay);

        bench.succeed(
            "replay old.snap --out a.html --out a.csv --out a.png --stills 1 --size 96x96",
        );
        assert_says(&bench.text("a.html"), &["Champion of generation 3", study, "<canvas"]);
        let last_score: f64 = rows(&bench.text("a.csv")).pop().unwrap()["score"].parse().unwrap();
        assert!(
            last_score > 0.0 && (last_score - replay.outcome.score).abs() < 0.01,
            "{last_score}"
        );
    }
}

#[test]
fn a_stored_checkpoint_gives_up_its_history_its_champions_and_its_genomes() {
    for (study, score) in STUDIES {
        let bench = with_copy_of(&format!("{study}-checkpoint.snap"));
        let checkpoint = Checkpoint::read(&bench.path("old.snap")).unwrap();
        assert_eq!(format!("{:.3}", checkpoint.history.latest("best_score").unwrap()), score);
        assert_eq!((checkpoint.generation(), checkpoint.history.rows.len()), (3, 3));

        let config = morphevo::Catalog::builtin().parse("old.snap".as_ref(), &checkpoint.config);
        let experiment = config.unwrap().experiment().unwrap();
        let ids = Vec::from_iter(checkpoint.survivors.iter().map(|member| member.id));
        let robots = checkpoint.survivor_robots(&*experiment, &ids).unwrap();
        assert_eq!((robots.len(), &*robots[0]), (4, checkpoint.latest_champion().unwrap().robot));

        assert_says(
            &bench.succeed("replay old.snap --generation 1,3"),
            &["Champion of generation 1"],
        );
        assert_says(&bench.succeed("replay old.snap --member 4"), &["Rank 4 of generation 3"]);
    }
}

/// Both studies' model versions have risen since, so none of these runs can go on.
#[test]
fn a_stored_run_or_sweep_is_replayed_and_reported_but_never_changed() {
    let (bench, stored) = with_folders_of("format-1");
    for run in ["sweep/runs/cost=true/seed=2", "teams", "stopped"] {
        let generations = rows(&bench.text(&format!("{run}/generations.csv"))).len();
        let champions = bench.succeed(&format!("replay {run} --generation all"));
        assert_eq!(champions.matches("Champion of generation").count(), generations);
        assert_says(&bench.succeed(&format!("replay {run} --member all")), &["Rank 1 of"]);
        assert_says(&bench.succeed(&format!("config {run}")), &["population = 3"]);
        bench.refuse(&format!("replay {run} --id 1"), &["format 1", "--member"]);
        bench.refuse(
            &format!("run {run} --set generations=9"),
            &["model version 1", "nothing was changed"],
        );
    }
    assert_says(&bench.succeed("status sweep"), &["4 done"]);
    assert_says(&bench.succeed("config sweep"), &["model_version = 1", "[factors]"]);
    let walker = "replay sweep/runs/cost=true/seed=2 --signals signals.csv";
    bench.refuse(walker, &["add `--trial 1`"]);
    bench.succeed(&format!("{walker} --trial 1"));
    for folder in ["sweep", "teams"] {
        bench.succeed(&format!("report {folder}"));
    }
    let runs = rows(&bench.text("sweep/report/runs.csv"));
    let history = rows(&bench.text("sweep/runs/cost=true/seed=2/generations.csv"));
    assert_eq!((runs.len(), &runs[3]["best_score"]), (4, &history[1]["best_score"]));
    assert!(stored.iter().all(|(path, bytes)| bench.read(path.to_str().unwrap()) == *bytes));
}

/// Once a study's model version rises, its run here must be refused where it now verifies and resumes.
#[test]
fn runs_of_format_2_replay_verify_and_resume() {
    let (bench, _) = with_folders_of("format-2");
    for run in ["walkers", "teams", "learners"] {
        assert_says(&bench.succeed(&format!("replay {run} --verify")), &["verified: all"]);
        let picks =
            [("generation 1", "generation 1"), ("member 3", "Rank 3"), ("id 5", "Individual 5")];
        for (pick, title) in picks {
            assert_says(&bench.succeed(&format!("replay {run} --{pick}")), &[title]);
        }
        bench.succeed(&format!("run {run} --set generations=3"));
        assert_eq!(rows(&bench.text(&format!("{run}/generations.csv"))).len(), 3);
    }
}
