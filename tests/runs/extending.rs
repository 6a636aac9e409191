//! The examples of a user's own task and search get all that the built-in ones do, and a program can
//! drive a run itself.

#[allow(dead_code, reason = "its `main` is the example's")]
#[path = "../../experiments/examples/own_search.rs"]
mod own_search;
#[allow(dead_code, reason = "its `main` is the example's")]
#[path = "../../experiments/examples/own_task.rs"]
mod own_task;

use crate::support::repository;
use crate::workbench::{Workbench, assert_says};
use morphevo::engine::evolution::Id;
use morphevo::locomotion::{Locomotion, Robot, Settings};
use morphevo::replay::Verdict;
use morphevo::run::{self, Checkpoint, Pick, RunFolder, Source};
use morphevo::sweep::{self, SweepFolder};
use morphevo::{Catalog, Experiment, Outcome, Study};
use std::ops::ControlFlow;

const SMALL: &str = "study = 'standing'\ngenerations = 4\npopulation = 6\nseconds = 0.3\n";

fn catalog() -> Catalog {
    Catalog::builtin()
        .with::<own_task::Standing>()
        .with_search("age-fitness", own_search::AgeFitness)
}

fn experiment(text: &str) -> Box<dyn Experiment> {
    catalog().parse("test.toml".as_ref(), text).unwrap().experiment().unwrap()
}

#[test]
fn the_example_of_a_task_is_under_60_lines() {
    let text = std::fs::read_to_string(repository("experiments/examples/own_task.rs")).unwrap();
    assert!(text.lines().count() < 60);
}

#[test]
fn an_own_task_runs_resumes_and_replays_under_every_search() {
    let catalog = catalog();
    for search in catalog.searches() {
        let (bench, text) = (Workbench::new(), format!("{SMALL}search = '{search}'"));
        let config = catalog.parse("small.toml".as_ref(), &text).unwrap();
        for (name, last) in [("broken", 2), ("broken", 4), ("unbroken", 4)] {
            let mut stop = |saved: &Checkpoint| match saved.generation() < last {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            };
            let (_, saved) =
                run::run(&catalog, &config, &RunFolder::new(bench.path(name)), &mut stop).unwrap();
            assert_eq!(saved.generation(), last);
        }
        bench.assert_holds("broken", &bench.files("unbroken"));
        assert_says(&bench.text("broken/index.html"), &["Height of the core", "<canvas"]);

        let Ok(Source::Run(stored)) = Source::read(&bench.path("broken")) else {
            panic!("{search}")
        };
        let pick = Pick { with_lineage: true, ..Pick::default() };
        // The champion comes last, and is compared with the outcome that its run stored.
        for (place, loaded) in
            pick.of_run(&catalog, &stored, None).unwrap().iter().rev().enumerate()
        {
            let steps = if place == 0 { 0 } else { 60 };
            assert_eq!(loaded.verify(&catalog).unwrap(), Verdict::Match(steps), "{search}");
        }
    }
}

#[test]
fn an_own_task_is_swept_over_every_search_and_reported() {
    let (catalog, bench) = (catalog(), Workbench::new());
    let searches = Vec::from_iter(catalog.searches());
    let text = format!("runs = 2\n{}[factors]\nsearch = {searches:?}", SMALL.replace("= 4", "= 2"));
    let design = sweep::Design::parse(&catalog, "sweep.toml".as_ref(), &text).unwrap();
    let plan = SweepFolder::new(bench.path("")).open(&catalog, &design.checked().unwrap()).unwrap();
    let observe = |_, event: sweep::Event| {
        if let sweep::Event::Failed(error) = event {
            println!("{error}");
        }
    };
    sweep::execute(&catalog, &plan, 2, &false.into(), &observe).unwrap();
    let report = morphevo::report::write(&catalog, &plan, "own_task", &|| ()).unwrap();
    assert_eq!(report.done, 2 * searches.len());
    assert_says(
        &std::fs::read_to_string(report.page).unwrap(),
        &["Height of the core", "age-fitness"],
    );
}

/// Scores each robot by `score`, with no simulation, and gives the best score of each generation.
fn drive(settings: &str, generations: u32, score: impl Fn(&Robot) -> f64) -> Vec<f64> {
    let experiment = experiment(&format!("study = 'standing'\npopulation = 16\n{settings}"));
    let mut evolution = experiment.start();
    drop(experiment);
    let generation = |_| {
        let ids = evolution.ask();
        let outcome = |&id: &Id| Outcome {
            score: score(&evolution.population().get(id)),
            complexity: 0.0,
            measures: vec![],
        };
        evolution.tell(ids.iter().map(outcome).collect()).unwrap();
        evolution.members()[0].outcome.score
    };
    (0..generations).map(generation).collect()
}

#[test]
fn searches_climb_a_score_that_a_program_tells_them() {
    for search in ["fitness", "neat", "age-fitness"] {
        let best = drive(&format!("search = '{search}'"), 12, |it| {
            it.design().body().parts().len() as f64
        });
        assert!(best.is_sorted() && best[11] > best[0] + 5.0, "{search}: {best:?}");
    }
}

#[test]
fn asking_and_telling_the_tasks_outcomes_is_the_run_itself() {
    let experiment = experiment(SMALL);
    let (mut told, mut plain) = (experiment.start(), experiment.start());
    for _ in 0..3 {
        assert_eq!(told.ask(), told.ask());
        let outcomes = told.simulate();
        assert!(told.save().is_err() && told.tell(outcomes[1..].to_vec()).is_err());
        assert_eq!(told.tell(outcomes), plain.advance());
    }
    assert!(told.tell(Vec::new()).is_err());
    assert_eq!(told.save(), plain.save());
}

#[test]
fn constructors_check_the_declared_ranges() {
    let fault = |settings| Locomotion::new(settings).err().unwrap().message;
    assert_says(
        &fault(Settings { environment: 13, ..Settings::default() }),
        &["`environment`", "1 to 12"],
    );
    assert_says(
        &fault(Settings { trial_seconds: f64::NAN, ..Settings::default() }),
        &["`trial_seconds`"],
    );
    let mut teams = morphevo::gathering::Settings::default();
    teams.robots.count = 0;
    assert_says(
        &morphevo::gathering::Gathering::new(teams).err().unwrap().message,
        &["`robots.count`"],
    );
}
