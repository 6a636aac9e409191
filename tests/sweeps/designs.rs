//! A sweep's file means the same however it is saved, bad ones are refused with their line, and a
//! folder can grow without losing or repeating a run.

use crate::support::contents;
use crate::toy::{self, assignments, catalog, design, open, sweep};
use morphevo::sweep::{Design, Shard, SweepFolder};
use std::path::Path;
use tempfile::tempdir;

const CROSSED: &str = "runs = 3\n[factors]\nbonus = [0, 0.5]\nnote = ['a', 'b', 'c']\n";

fn refusal(lines: &str) -> String {
    design(&catalog(), lines).and_then(Design::checked).err().expect("it is refused").to_string()
}

#[test]
fn factors_are_crossed_and_every_condition_has_the_same_seeds() {
    let design = design(&catalog(), &format!("seed = 7\n{CROSSED}")).unwrap();
    let runs = design.all_runs();
    assert_eq!(runs.len(), 18);
    assert!(runs.chunks(3).all(|runs| runs.iter().map(|&run| design.seed(run)).eq([7, 8, 9])));
    let plan =
        morphevo::sweep::SweepFolder::new("no such folder").plan(&catalog(), &design).unwrap();
    assert_eq!(plan.relative_path(runs[13]), Path::new("runs/bonus=0.5/note=b/seed=8"));
    let config = design.config(runs[13]).unwrap();
    assert_eq!((config.get("bonus").unwrap().as_float(), config.seed()), (Some(0.5), 8));
}

#[test]
fn a_file_means_the_same_however_it_is_saved_or_stored() {
    let (catalog, folder) = (catalog(), tempdir().unwrap());
    let clean = design(&catalog, CROSSED).unwrap();
    let saved = "\u{feff}Extends = \"TOY\"\r\n\r\nRUNS\t= 3.0 # few\r\n[Factors]\r\n Bonus=[0.0,5e-1,]  \r\nnote = [\r\n'a','b','c']";
    let texts = [saved.to_owned(), clean.to_toml(), clean.to_brief_toml(&catalog).unwrap()];
    for text in texts {
        let path = folder.path().join("sweep.toml");
        std::fs::write(&path, &text).unwrap();
        let read = Design::load(&catalog, path.to_str().unwrap()).unwrap();
        assert_eq!(read.to_toml(), clean.to_toml(), "{text}");
    }
}

#[test]
fn a_later_layer_can_narrow_a_factor_or_add_one() {
    let layer = assignments(&["note=b", "drift=[0, 0.1]", "report.alpha=0.01"]);
    let design = design(&catalog(), CROSSED).unwrap().with(&layer).unwrap();
    assert_eq!(design.conditions(), 4);
    assert_eq!(design.level_names(3), ["0.5", "b", "0.1"]);
    assert_eq!(design.analysis.alpha, 0.01);
}

#[test]
fn bad_designs_are_refused_with_their_line() {
    let list = |count: usize| format!("{:?}", (1..=count).collect::<Vec<_>>());
    let huge = format!("[factors]\nbonus = {0}\ndrift = {0}", list(200));
    for (lines, expected) in [
        ("[factors]\nbonsu = [1]", "toy.toml:3: unknown setting `bonsu`; did you mean `bonus`?"),
        ("[factors]\nbonus = 1", "toy.toml:3: a factor is a list"),
        ("[factors]\nbonus = []", "toy.toml:3: a factor needs from 1"),
        ("[factors]\nbonus = [1, 1.0]", "toy.toml:3: `bonus` has the value 1.0 twice"),
        ("[factors]\nseed = [1, 2]", "toy.toml:3: `seed` cannot be a factor"),
        ("[factors]\npopulation = [4, 0]", "toy.toml:3: `population`: 0 is out of range"),
        ("runs = 0", "toy.toml:2: `runs` must be 1 or more"),
        ("runs = 100001", "toy.toml:2: a sweep can have at most 100000 runs"),
        (&huge, "toy.toml:4: a sweep can have at most 10000 conditions"),
        ("[names]\nbonus = ['x']", "toy.toml:3: `bonus` is not a factor"),
        (
            "[report]\nalpah = 0.1",
            "toy.toml:3: unknown report setting `alpah`; did you mean `alpha`?",
        ),
        ("[factors]\nbonus = [1, -1]\ndrift = [0, -1]", "(with bonus = -1.0, drift = -1.0)"),
        ("model_version = 9", "this sweep is for model version 9"),
        ("seed = 9223372036854775807", "`seed` is too large"),
    ] {
        assert!(refusal(lines).contains(expected), "{lines}: {}", refusal(lines));
    }
}

#[test]
fn any_text_is_a_level_with_a_folder_of_its_own() {
    let lines =
        "runs = 1\n[factors]\nnote = ['../up', 'a b', 'ab', 'AB', '', \"it's \\\"x\\\"\\n\", '.']";
    let folder = tempdir().unwrap();
    assert_eq!(sweep(folder.path(), lines).finished, 7);
    let names = std::fs::read_dir(folder.path().join("runs")).unwrap();
    let names = names.map(|entry| entry.unwrap().file_name().to_ascii_lowercase());
    assert_eq!(names.collect::<std::collections::BTreeSet<_>>().len(), 7);
    assert_eq!(sweep(folder.path(), lines).skipped, 7);
}

#[test]
fn a_folder_that_grows_keeps_its_runs_and_ends_like_a_fresh_one() {
    let (grown, fresh) = (tempdir().unwrap(), tempdir().unwrap());
    let first = "runs = 2\n[factors]\nbonus = [0.5]";
    let full = "runs = 3\n[factors]\nbonus = [0, 0.5]\nnote = ['new', '']";
    sweep(grown.path(), first);
    let tally = sweep(grown.path(), full);
    assert_eq!((tally.skipped, tally.finished), (2, 10));
    assert_eq!(sweep(grown.path(), first).skipped, 2);

    let longer = format!("generations = 5\n{full}");
    assert_eq!(sweep(grown.path(), &longer).finished, 12);
    sweep(fresh.path(), &longer);
    assert!(contents(grown.path()) == contents(fresh.path()));
}

#[test]
fn a_folder_with_other_settings_or_files_is_refused_and_untouched() {
    let (swept, foreign) = (tempdir().unwrap(), tempdir().unwrap());
    sweep(swept.path(), "runs = 1");
    std::fs::write(foreign.path().join("design.toml"), "extends = 'toy' # mine").unwrap();
    for (folder, lines, expected) in [
        (&swept, "bonus = 1", "`bonus` is 0.0 there and 1.0 here"),
        (&swept, "generations = 2", "`generations` is 3 there and 2 here"),
        (&swept, "seed = 2", "`seed` is 1 there and 2 here"),
        (&foreign, "", "it holds `design.toml` but no sweep"),
    ] {
        let before = contents(folder.path());
        let error = open(&catalog(), folder.path(), lines).err().unwrap().to_string();
        assert!(error.contains(expected), "{error}");
        assert!(contents(folder.path()) == before);
    }
}

#[test]
fn shards_cover_a_sweep_once_and_give_the_bytes_of_one_process() {
    let (catalog, whole, parts) = (catalog(), tempdir().unwrap(), tempdir().unwrap());
    sweep(whole.path(), CROSSED);
    let shard = |number: usize| {
        let mut plan = open(&catalog, parts.path(), CROSSED).unwrap();
        plan.runs = Shard::new(number, 4).unwrap().select(&plan.runs);
        toy::execute(&catalog, &plan, number).finished
    };
    let finished = std::thread::scope(|scope| {
        [1, 2, 3, 4].map(|number| scope.spawn(move || shard(number))).map(|one| one.join().unwrap())
    });
    assert_eq!(finished, [5, 5, 4, 4]);
    assert!(contents(whole.path()) == contents(parts.path()));
    assert_eq!(SweepFolder::read(&catalog, parts.path()).unwrap().runs.len(), 18);
    assert!(["0/4", "5/4", "1/0", "1", "a/b"].iter().all(|text| text.parse::<Shard>().is_err()));
}
