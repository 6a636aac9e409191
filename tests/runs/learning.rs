//! Newborns learn before they are scored, and pass on what they learnt only if the settings say so.

use crate::support::{rows, succeed};
use crate::workbench::{GATHERING, LEARNING, LOCOMOTION, Workbench, assert_says, run};

/// One body, whose children are exact copies of their parents' genomes.
const CLONES: &str = "--set search=fitness --set body.evolves=false --set brain.encoding=direct \
                      --set direct.mutation=0 --set learning.evaluations=25";

#[test]
fn a_child_starts_where_its_parent_ended_only_if_learning_is_inherited() {
    for method in ["cma-es", "revde"] {
        for (inheritance, lamarckian_until) in
            [("inherit=false", 0), ("founders_inherit=true", 1), ("inherit=true", 3)]
        {
            let bench = Workbench::new();
            let study = format!(
                "{LOCOMOTION} {CLONES} --set learning.method={method} --set learning.{inheritance}"
            );
            bench.succeed(&(run(&study, 3, "run") + " --set population=3 --set trial_seconds=0.2"));
            let everyone = rows(&bench.text("run/individuals.csv"));
            let number = |id: usize, column: &str| everyone[id - 1][column].parse::<f64>().unwrap();
            for id in 4..=9 {
                let parent = number(id, "parent_1") as usize;
                let is_inherited = number(parent, "born") <= f64::from(lamarckian_until);
                let expected =
                    number(parent, if is_inherited { "score" } else { "score_before_learning" });
                assert_eq!(number(id, "score_before_learning"), expected, "{study}");
                assert!(number(id, "score") >= expected);
            }
            let gain = (1..=3).map(|id| number(id, "score") - number(id, "score_before_learning"));
            let recorded: f64 =
                rows(&bench.text("run/generations.csv"))[0]["learning_gain"].parse().unwrap();
            assert!(recorded > 0.0 && (recorded - gain.sum::<f64>() / 3.0).abs() < 1e-12);
        }
    }
}

#[test]
fn learning_gives_the_same_bytes_on_any_threads_and_instruction_set() {
    for study in [LOCOMOTION, GATHERING] {
        let (bench, study) =
            (Workbench::new(), format!("{study} {LEARNING} --set learning.method=revde"));
        bench.succeed(&(run(&study, 2, "wide") + " --threads 3"));
        succeed(
            bench
                .command(&(run(&study, 2, "narrow") + " --threads 1"))
                .env("MORPHEVO_SIMD", "scalar"),
        );
        bench.assert_holds("narrow", &bench.files("wide"));
        assert_says(&bench.succeed("replay wide --member all --verify"), &["verified"]);
    }
}

#[test]
fn learning_that_cannot_work_is_refused() {
    let (bench, learner) = (Workbench::new(), "run locomotion --set learning.method=revde");
    bench.refuse(&format!("{learner} --set learning.inherit=true"), &["direct encoding"]);
    bench.refuse(&format!("{learner} --set search=cma-es"), &["already tunes brains"]);
}

#[test]
fn cma_es_spans_the_range_of_weights_and_leaves_it_only_if_they_are_not_clipped() {
    let gecko = "revolve2 --set body.seed_robot=gecko_v1 --set body.evolves=false --set population=8 \
                 --set trial_seconds=0.5 --set brain.weight_limit=6";
    let searches = [
        "--set search=cma-es --set cma.step=1",
        "--set learning.method=cma-es --set learning.step=1 --set learning.evaluations=9",
    ];
    for search in searches {
        let greatest = |clips: bool| {
            let bench = Workbench::new();
            let line =
                format!("{} {search} --set brain.clip_weights={clips}", run(gecko, 2, "run"));
            bench.succeed(&line);
            let robot: serde_json::Value =
                serde_json::from_slice(&bench.read("run/best.json")).unwrap();
            let weights = robot["internal"].as_array().unwrap().iter();
            weights.map(|weight| weight.as_f64().unwrap().abs()).fold(0.0, f64::max)
        };
        let [clipped, free] = [true, false].map(greatest);
        assert!(1.0 < clipped && clipped <= 6.0 && 6.0 < free, "{search}: {clipped}, {free}");
    }
}
