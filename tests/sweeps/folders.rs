//! A sweep's folders have readable names that last, and no kill leaves them unusable.

use crate::support::contents;
use crate::toy::{catalog, open, sweep};
use morphevo::sweep::{Design, State, SweepFolder};
use std::fs;
use std::path::Path;
use tempfile::tempdir;

/// The folder of each level of a factor of the walkers, without any hash.
fn folder_names(factor: &str) -> Vec<String> {
    let text = format!("extends = 'locomotion'\nruns = 1\n[factors]\n{factor}");
    let design = Design::parse(&catalog(), Path::new("sweep.toml"), &text).unwrap();
    let plan = SweepFolder::new("no such folder").plan(&catalog(), &design).unwrap();
    let name = |run| {
        let path = plan.relative_path(run);
        let name = path.iter().nth(1).unwrap().to_str().unwrap();
        name.split(['=', '~']).nth(1).unwrap().to_owned()
    };
    design.all_runs().into_iter().map(name).collect()
}

#[test]
fn lists_and_arithmetic_give_readable_folder_names() {
    assert_eq!(folder_names("body.founder_parts = [[2, 10], [21, 210]]"), ["2,10", "21,210"]);
    assert_eq!(
        folder_names("body.part_types = [['I', 'H', 'F', 'B']]"),
        ["activehinge,passivehinge,fixedbrick,parametricjoint"]
    );
    assert_eq!(folder_names("lights = [[]]"), ["none"]);
    assert_eq!(
        folder_names("cost = [false, true]\n[names]\ncost = ['a / b', 'a*b - c']"),
        ["a_over_b", "a_times_b_minus_c"]
    );
}

#[test]
fn a_folder_of_format_1_keeps_its_names_as_it_goes_on_and_grows() {
    let long = "distance / (work + 0.1 * complexity * mass)";
    let lines = format!("runs = 1\n[factors]\nnote = ['a / b', '{long}']\n");
    let folder = tempdir().unwrap();
    let design = folder.path().join("design.toml");
    open(&catalog(), folder.path(), &lines).unwrap();
    let stored = fs::read_to_string(&design).unwrap();
    assert!(stored.contains(concat!("morphevo ", env!("CARGO_PKG_VERSION"))), "{stored}");
    let header = "# The design of the sweep in this folder, as `morphevo sweep` keeps it.\n";
    fs::write(&design, header.to_owned() + stored.split_once('\n').unwrap().1).unwrap();

    assert_eq!(sweep(folder.path(), &lines).finished, 2);
    assert_eq!(sweep(folder.path(), &format!("{lines}bonus = [0, 1]")).skipped, 2);
    // The names that version 0.1.0 gives these levels.
    for name in ["note=ab~e3b6658750", "note=value-7857f6252a"] {
        assert!(folder.path().join("runs").join(name).join("bonus=1.0/seed=1").is_dir(), "{name}");
    }
}

#[test]
fn whatever_comes_next_finishes_a_move_that_was_cut_short() {
    let (old, new) = ("runs = 2\n[factors]\nbonus = [0, 1]\n", "note = ['', 'b']");
    let (catalog, new, unbroken) = (catalog(), format!("{old}{new}"), tempdir().unwrap());
    sweep(unbroken.path(), old);
    open(&catalog, unbroken.path(), &new).unwrap();

    for next in [None, Some(old), Some(&new)] {
        let folder = tempdir().unwrap();
        sweep(folder.path(), old);
        // A file in the way stops the move after half of the runs.
        let obstacle = folder.path().join("runs/bonus=1.0/note=");
        fs::write(&obstacle, "").unwrap();
        assert!(open(&catalog, folder.path(), &new).is_err());
        assert!(folder.path().join("runs/bonus=0.0/note=/seed=2").is_dir());
        fs::remove_file(obstacle).unwrap();
        fs::write(folder.path().join(".partial-design"), "cut sh").unwrap();

        let plan = match next {
            None => SweepFolder::read(&catalog, folder.path()),
            Some(lines) => open(&catalog, folder.path(), lines),
        };
        let states = plan.unwrap().states(&catalog).unwrap();
        assert_eq!(states.iter().filter(|state| **state == State::Done).count(), 4);
        assert!(contents(folder.path()) == contents(unbroken.path()));
    }
}

#[test]
fn generations_can_come_down_again_until_a_run_has_passed_them() {
    let (catalog, folder) = (catalog(), tempdir().unwrap());
    sweep(folder.path(), "runs = 2");
    let finished = contents(folder.path());
    open(&catalog, folder.path(), "runs = 2\ngenerations = 300").unwrap();
    assert_eq!(sweep(folder.path(), "runs = 2").skipped, 2);
    assert!(contents(folder.path()) == finished);

    sweep(folder.path(), "runs = 1\ngenerations = 4");
    let refusal = open(&catalog, folder.path(), "runs = 2").err().unwrap().to_string();
    assert!(refusal.contains("`generations` is 4 there and 3 here"), "{refusal}");
}

#[test]
fn a_folder_refuses_to_grow_into_conditions_that_cannot_run_or_to_rename_its_levels() {
    let (catalog, folder) = (catalog(), tempdir().unwrap());
    let searches = "runs = 1\n[factors]\nsearch = ['fitness', 'map-elites']\n";
    sweep(folder.path(), searches);
    let before = contents(folder.path());
    let replacements = "search = 'fitness'\n[factors]\nselection.replacement = ['plus', 'comma']";
    let renamed = format!("{searches}[names]\nsearch = ['Best', 'Map']");
    for (lines, phrase) in [(replacements, "needs plus replacement"), (&renamed, "`Best` here")] {
        let refusal = open(&catalog, folder.path(), lines).err().unwrap().to_string();
        assert!(refusal.contains(phrase) && contents(folder.path()) == before, "{refusal}");
    }
}

#[test]
fn a_folder_keeps_its_analysis_until_another_is_stated_even_the_default() {
    let (catalog, folder) = (catalog(), tempdir().unwrap());
    let alpha = |lines| open(&catalog, folder.path(), lines).unwrap().design.analysis.alpha;
    assert_eq!(["report.alpha = 0.2", "", "report.alpha = 0.05"].map(alpha), [0.2, 0.2, 0.05]);
}
