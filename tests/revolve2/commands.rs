//! Every command works for Revolve2's robots.

use crate::support::{rows, succeed};
use crate::workbench::{LAMARCKISM, REVOLVE2, Workbench, assert_says, run};

#[test]
fn a_named_robot_is_evaluated_audited_replayed_and_exported() {
    let bench = Workbench::new();
    let scores = rows(&bench.succeed("eval Gecko_V1 spider_v2 --csv --set trial_seconds=10"));
    assert!(
        scores.len() == 2 && scores.iter().all(|row| row["score"].parse::<f64>().unwrap() > 0.1)
    );
    assert_says(
        &bench.succeed("eval spider_v1 --audit --set trial_seconds=10"),
        &["spider_v1: pass"],
    );
    bench.succeed("replay gecko_v1 --set trial_seconds=0.2 --out gecko.png --signals signals.csv");
    assert_says(&bench.text("signals.csv"), &["hinge 1,target_angle,rad", "hinge 1,torque"]);
    assert_says(
        &bench.succeed("export gecko_v1 --to mjcf"),
        &[r#"integrator="RK4""#, r#"gainprm="5""#, "range="],
    );
    bench.refuse("eval geko_v1", &["did you mean `gecko_v1`?"]);
    bench.succeed(
        "replay gecko_v1 --set trial_seconds=0.1 --set world.height_map=rough --out rough.html",
    );
    assert_says(&bench.text("rough.html"), &["Revolve2, environment 1, height map rough, no cost"]);
    bench.write("gecko_v1", bench.succeed("export snake_v1 --to revolve2"));
    assert_eq!(
        rows(&bench.succeed("eval gecko_v1 --csv"))[0]["score"],
        rows(&bench.succeed("eval snake_v1 --csv"))[0]["score"]
    );
}

#[test]
fn luos_experiment_keeps_all_children_and_gives_the_same_bytes_on_any_threads_and_lanes() {
    let bench = Workbench::new();
    bench.succeed(&(run(LAMARCKISM, 3, "wide") + " --threads 3"));
    succeed(
        bench
            .command(&(run(LAMARCKISM, 3, "narrow") + " --threads 1"))
            .env("MORPHEVO_SIMD", "scalar"),
    );
    bench.assert_holds("narrow", &bench.files("wide"));
    assert_says(&bench.succeed("replay wide --member all --verify"), &["verified"]);
    let survivors = rows(&bench.text("wide/population.csv"));
    assert_eq!(
        (survivors.len(), survivors.iter().filter(|row| row["born"] == "3").count()),
        (6, 3)
    );
}

#[test]
fn the_lamarckism_study_gets_its_papers_claims() {
    let bench = Workbench::new();
    let small = LAMARCKISM.strip_prefix("lamarckism").unwrap();
    bench.succeed(&format!(
        "sweep lamarckism-study --runs 2 --set generations=3 {small} --out study"
    ));
    bench.succeed("report study");
    assert_says(
        &bench.text("study/report/tables/claims.csv"),
        &["learn better", "newborns are fitter"],
    );
}

#[test]
fn cma_es_improves_the_gait_of_a_named_body() {
    let bench = Workbench::new();
    let gecko = "--set search=cma-es --set body.seed_robot=gecko_v1 --set body.evolves=false";
    bench.succeed(&format!("run revolve2 {gecko} --set population=16 --set generations=12 --set trial_seconds=10 --out run"));
    let best = |row: usize| {
        rows(&bench.text("run/generations.csv"))[row]["best_score"].parse::<f64>().unwrap()
    };
    assert!(best(11) > 1.5 * best(0), "{} from {}", best(11), best(0));
    assert_says(&bench.text("run/config.toml"), &["seed_robot = \"gecko_v1\""]);
}

#[test]
fn settings_that_would_be_ignored_or_cannot_work_are_refused() {
    let bench = Workbench::new();
    let cases = [
        ("body.seed_robot=gecko_v1", "body.evolves = false"),
        ("body.seed_robot=geko_v1", "did you mean `gecko_v1`?"),
        ("body.evolves=false", "needs a `body.seed_robot`"),
        ("brain.encoding=direct", "fit only one body"),
        ("physics.friction_model=box", "damped contacts have no box"),
        ("physics.contact_model=springy", "springy contacts have no pyramid"),
        ("waypoints.points=[]", "from 1 to 1000 points"),
        ("learning.method=revde --set learning.inherit=true", "learning.inherit"),
    ];
    for (setting, phrase) in cases {
        bench.refuse(&format!("run {REVOLVE2} --set {setting}"), &[phrase]);
    }
}
