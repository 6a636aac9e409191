//! However a run is stopped, the same command ends with the bytes of a run that never was.

use crate::support::succeed;
use crate::workbench::{
    BOTH, GATHERING, GATHERING_WITH_COST, LAMARCKISM, LEARNING, LOCOMOTION, LOCOMOTION_WITH_COST,
    REVOLVE2, Workbench, assert_says, run,
};
use morphevo::engine::Random;
use morphevo::run::RunFolder;
use std::io::{BufRead, BufReader, Lines};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::Instant;

/// A run in the background. It is killed when dropped, so that a failing test leaves none behind.
struct Running {
    process: Child,
    progress: Lines<BufReader<ChildStderr>>,
}

impl Running {
    fn start(bench: &Workbench, line: &str) -> Self {
        let mut process =
            bench.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let progress = BufReader::new(process.stderr.take().unwrap()).lines();
        Self { process, progress }
    }

    /// The first line says that it has started, and each further one that a generation is done.
    fn await_lines(&mut self, count: usize) {
        self.progress.by_ref().take(count).for_each(drop);
    }

    fn signal(&self, name: &str) {
        succeed(Command::new("sh").arg("-c").arg(format!("kill -{name} {}", self.process.id())));
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

fn generations_saved(bench: &Workbench, folder: &str) -> u32 {
    let checkpoint = RunFolder::new(bench.path(folder)).read_checkpoint().unwrap();
    checkpoint.map_or(0, |checkpoint| checkpoint.generation())
}

fn kill_again_and_again(study: &str) {
    const GENERATIONS: u32 = 16;
    const KILLS: u32 = 25;
    let bench = Workbench::new();
    let started = Instant::now();
    bench.succeed(&(run(study, GENERATIONS, "unbroken") + " --threads 1"));
    let (pace, unbroken) = (started.elapsed() / GENERATIONS, bench.files("unbroken"));

    let mut random = Random::stream(4, study, 0, 0);
    let mut kills = 0;
    while kills < KILLS {
        // The wait grows while no generation gets done, so that the run ends on any machine.
        let (mut saved, mut patience) = (0, 1.0);
        while saved < GENERATIONS {
            let line =
                format!("{} --threads {}", run(study, GENERATIONS, "broken"), 1 + random.index(3));
            let mut running = Running::start(&bench, &line);
            running.await_lines(random.index(2));
            std::thread::sleep(pace.mul_f64(patience * random.unit()));
            let ended = running.process.try_wait().unwrap();
            assert!(
                ended.is_none_or(|status| status.success()),
                "{:?}",
                running.progress.by_ref().last()
            );
            kills += u32::from(ended.is_none());
            drop(running);

            let before = std::mem::replace(&mut saved, generations_saved(&bench, "broken"));
            assert!(saved >= before, "generation {before} was lost");
            patience = if saved > before { 1.0 } else { patience * 1.5 };
        }
        assert_says(&bench.succeed(&run(study, GENERATIONS, "broken")), &["already finished"]);
        bench.assert_holds("broken", &unbroken);
        std::fs::remove_dir_all(bench.path("broken")).unwrap();
    }
}

#[test]
fn a_locomotion_run_survives_being_killed_at_any_moment() {
    kill_again_and_again(LOCOMOTION);
}

#[test]
fn a_gathering_run_survives_being_killed_at_any_moment() {
    kill_again_and_again(GATHERING);
}

#[test]
fn an_interrupt_or_a_termination_saves_the_run_and_says_how_to_go_on() {
    for (study, signal) in BOTH.into_iter().flat_map(|study| [(study, "INT"), (study, "TERM")]) {
        let bench = Workbench::new();
        let mut running = Running::start(&bench, &run(study, 20_000, "stopped"));
        running.await_lines(4);
        running.signal(signal);
        let last_words = running.progress.by_ref().last().unwrap().unwrap();
        assert_eq!(running.process.wait().unwrap().code(), Some(1));

        let saved = generations_saved(&bench, "stopped");
        assert_says(&last_words, &[&format!("generation {saved} of 20000 saved"), "same command"]);
        let so_far = bench.text("stopped/generations.csv");
        assert_eq!(so_far.lines().count(), 1 + saved as usize);
        bench.succeed(&run(study, saved + 1, "stopped"));
        bench.succeed(&run(study, saved + 1, "unbroken"));
        bench.assert_holds("stopped", &bench.files("unbroken"));
        assert!(bench.text("unbroken/generations.csv").starts_with(&so_far));
    }
}

#[test]
fn every_search_on_every_study_goes_on_from_a_kill_to_the_same_bytes() {
    let catalog = morphevo::Catalog::builtin();
    let studies = [LOCOMOTION, GATHERING, REVOLVE2];
    let pairs = catalog
        .searches()
        .flat_map(|search| studies.map(|it| format!("{it} --set search={search}")));
    let direct = format!("{LOCOMOTION} --set brain.encoding=direct --set search=cma-es");
    let comma =
        format!("{GATHERING_WITH_COST} --set search=novelty --set selection.replacement=comma");
    let learners = [
        format!("{LOCOMOTION} {LEARNING} --set learning.method=cma-es"),
        format!("{GATHERING} {LEARNING} --set learning.method=revde --set learning.inherit=true"),
        LAMARCKISM.to_owned(),
    ];
    let others = [LOCOMOTION_WITH_COST.to_owned(), GATHERING_WITH_COST.to_owned(), direct, comma];
    for study in pairs.chain(others).chain(learners) {
        let bench = Workbench::new();
        Running::start(&bench, &run(&study, 20_000, "killed")).await_lines(4);
        let end = generations_saved(&bench, "killed") + 3;
        bench.succeed(&run(&study, end - 1, "killed"));
        bench.succeed(&run(&study, end, "killed"));
        bench.succeed(&run(&study, end, "unbroken"));
        println!("{study}");
        bench.assert_holds("killed", &bench.files("unbroken"));
    }
}

#[test]
fn an_interrupt_does_not_wait_for_learning_to_end() {
    let bench = Workbench::new();
    let endless = "--set learning.method=cma-es --set learning.evaluations=1000000";
    let mut running = Running::start(&bench, &run(&format!("{LOCOMOTION} {endless}"), 2, "run"));
    assert_says(&running.progress.nth(1).unwrap().unwrap(), &["learning, 0% done"]);
    running.signal("INT");
    assert_says(&running.progress.by_ref().last().unwrap().unwrap(), &["generation 0 of 2 saved"]);
}

#[test]
fn a_run_that_is_extended_and_killed_shows_no_results_of_its_earlier_end() {
    let bench = Workbench::new();
    bench.succeed(&run(GATHERING, 1, "run"));
    Running::start(&bench, &run(GATHERING, 20_000, "run")).await_lines(3);
    for name in ["best.json", "best.snap", "index.html", "population.csv", "pareto.csv"] {
        assert!(!bench.path("run").join(name).exists(), "{name}");
    }
    assert_says(&bench.succeed("replay run --generation 1 --verify"), &["verified"]);
}

#[test]
fn a_second_process_is_refused_while_the_first_lives_but_can_watch_it() {
    let bench = Workbench::new();
    let line = run(LOCOMOTION, 20_000, "shared");
    let mut first = Running::start(&bench, &line);
    first.await_lines(3);
    first.signal("STOP");
    bench.refuse(&line, &["shared: another process is running in this folder"]);
    assert_says(&bench.succeed("replay shared --verify"), &["verified"]);
    drop(first);
    bench.succeed(&run(LOCOMOTION, generations_saved(&bench, "shared") + 1, "shared"));
}

#[test]
fn a_runs_folder_is_enough_to_go_on_with_it() {
    let bench = Workbench::new();
    bench.succeed(&run(LOCOMOTION, 3, "whole"));
    bench.succeed(&run(LOCOMOTION, 2, "part"));
    bench.succeed("run part --set generations=3");
    bench.succeed("run part --out copy");
    bench.assert_holds("part", &bench.files("whole"));
    bench.assert_holds("copy", &bench.files("whole"));
    assert_eq!(bench.succeed("config part"), bench.text("whole/config.toml"));
    bench.refuse("run part --set cost=true", &["other settings", "nothing was changed"]);
    bench.refuse("run .", &["`.` is a folder"]);
    bench.refuse("sweep . --dry-run", &["`.` is a folder", "design.toml"]);
}
