//! `sweep`, `status` and `report` as users type them. One process, shards and a killed process
//! give the same bytes, wherever the folder is.

use crate::support::{contents, fail, morphevo, rows, succeed};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::tempdir;

/// A folder's name that shells, sbatch and Slurm's file patterns would all like to interpret.
pub const AWKWARD: &str = r#"it's "my" $HOME `id` %j #1 a\b"#;

/// A sweep of four tiny locomotion runs into `out`.
pub fn tiny(folder: &Path, out: &str, generations: u32) -> Command {
    let mut command = morphevo(folder, &["sweep", "locomotion-study", "--out", out, "--runs", "2"]);
    let generations = format!("generations={generations}");
    for setting in ["environment=4", "population=2", "trial_seconds=0.1", &generations] {
        command.args(["--set", setting]);
    }
    command
}

/// The files of a sweep, without Slurm's script and logs.
pub fn results(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    contents(folder).into_iter().filter(|(path, _)| !path.starts_with("slurm")).collect()
}

#[track_caller]
pub fn wait_until(seconds: u64, mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_secs(seconds), "it did not happen in {seconds} s");
        std::thread::sleep(Duration::from_millis(5).max(start.elapsed() / 100));
    }
}

/// Whether the first run of [`tiny`] has saved a generation.
pub fn has_begun(out: &Path) -> bool {
    out.join("runs/environment=4/cost=false/seed=1/generations.csv").exists()
}

#[test]
fn one_process_shards_and_a_killed_process_give_the_same_bytes() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    succeed(tiny(folder, "whole", 20).args(["--threads", "1"]));

    let quiet = |command: &mut Command| {
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
    };
    let shards = ["3/3", "1/3", "2/3"]
        .map(|shard| quiet(tiny(folder, AWKWARD, 20).args(["--shard", shard])));
    assert!(shards.into_iter().all(|mut shard| shard.wait().unwrap().success()));
    assert!(results(&folder.join(AWKWARD)) == results(&folder.join("whole")));

    // On a quick disk it may end before it can be killed.
    wait_until(120, || {
        let _ = std::fs::remove_dir_all(folder.join("killed"));
        let mut doomed = quiet(tiny(folder, "killed", 20).args(["--threads", "1"]));
        wait_until(60, || has_begun(&folder.join("killed")));
        doomed.kill().unwrap();
        !doomed.wait().unwrap().success()
    });
    assert!(succeed(&mut morphevo(folder, &["status", "killed"])).contains(" 0 running"));
    succeed(tiny(folder, "killed", 20).args(["--threads", "64"]));
    assert!(succeed(&mut tiny(folder, "killed", 20)).starts_with("4 of 4 runs are done: 0 now"));

    for out in ["whole", "killed"] {
        succeed(&mut morphevo(folder, &["report", out]));
    }
    assert!(results(&folder.join("killed")) == results(&folder.join("whole")));
}

#[test]
fn status_and_dry_runs_show_what_is_left_and_write_nothing() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let listed = succeed(tiny(folder, "out", 2).arg("--dry-run"));
    assert!(
        listed.contains("4 runs, 4 of them to do") && listed.contains("of CPU time"),
        "{listed}"
    );
    assert!(!folder.join("out").exists());
    assert!(fail(&mut morphevo(folder, &["status", "out"])).contains("there is no such folder"));

    succeed(tiny(folder, "out", 2).args(["--shard", "2/4"]));
    let before = contents(folder);
    let status = succeed(&mut morphevo(folder, &["status", "out"]));
    assert!(
        status.ends_with("4 runs: 1 done, 0 running, 0 stopped, 0 failed, 3 missing\n"),
        "{status}"
    );
    let states = rows(&succeed(&mut morphevo(folder, &["status", "out", "--csv"])));
    assert!(states.iter().map(|row| &row["state"]).eq(["missing", "done", "missing", "missing"]));
    assert!(succeed(tiny(folder, "out", 2).arg("--dry-run")).contains("4 runs, 3 of them to do"));
    assert!(contents(folder) == before);
}

#[test]
fn the_presets_are_the_papers_designs() {
    let catalog = morphevo::Catalog::builtin();
    for (name, levels, runs) in [("locomotion-study", [12, 2], 10), ("gathering-study", [3, 2], 20)]
    {
        let design = morphevo::sweep::Design::load(&catalog, name).unwrap().checked().unwrap();
        assert!(design.factors.iter().map(|factor| factor.levels.len()).eq(levels));
        assert_eq!(design.runs, runs);
    }
    let error = fail(&mut morphevo(Path::new("."), &["sweep", "gathering-stuyd", "--dry-run"]));
    assert!(error.contains("did you mean `gathering-study`?"), "{error}");
}

#[test]
fn the_command_in_a_row_repeats_that_row() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("low wall.txt"), "0.3 0 0.1 2 0.05 0\n").unwrap();
    let factors = ["--factor", "search=novelty,map-elites", "--factor", "obstacles=low wall.txt"];
    succeed(tiny(folder, "out", 2).args(factors).args(["--set", "cost=true"]));
    let report = |out: &str| {
        succeed(&mut morphevo(folder, &["report", out]));
        rows(&std::fs::read_to_string(folder.join(out).join("report/runs.csv")).unwrap())
            .pop()
            .unwrap()
    };
    let row = report("out");
    assert_eq!(
        [&row["search"], &row["obstacles"], &row["seed"]],
        ["map-elites", "low wall.txt", "2"]
    );
    assert!(folder.join("out/report/figures/map-elites.svg").exists());

    std::fs::remove_file(folder.join("low wall.txt")).unwrap();
    let words = shlex::split(&row["command"]).unwrap();
    succeed(morphevo(folder, &[]).args(&words[1..]).args(["--out", "again"]));
    let again = report("again");
    assert!(again.len() > 30);
    for (column, value) in again.iter().filter(|(column, _)| *column != "folder") {
        assert_eq!(value, &row[column], "{column}");
    }
}

#[test]
fn both_papers_get_their_figures_and_tables() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    succeed(tiny(folder, "first", 4).args(["--factor", "environment=1,3,4,6"]));
    let mut second =
        morphevo(folder, &["sweep", "gathering-study", "--out", "second", "--runs", "2"]);
    for setting in ["population=4", "generations=2", "trials=1", "steps=10"] {
        second.args(["--set", setting]);
    }
    succeed(&mut second);

    let first = "figure-3 figure-4 figure-5 figure-6 figure-7 figure-8 figure-9 end-positions motor-cap effects";
    let first =
        (first, "claims table-3 table-4 table-5 table-6 arrow-of-complexity tests champions audit");
    let second = (
        "figure-2 figure-3-left figure-3-right hypervolume",
        "claims table-iii effects champions audit",
    );
    for (out, (figures, tables)) in [("first", first), ("second", second)] {
        succeed(&mut morphevo(folder, &["report", out]));
        let report = folder.join(out).join("report");
        let page = std::fs::read_to_string(report.join("index.html")).unwrap();
        let links: Vec<&str> =
            page.split("href=\"").skip(1).filter_map(|rest| rest.split('"').next()).collect();
        let is_sound = |link: &&str| link.starts_with('#') || report.join(link).is_file();
        assert!(links.iter().filter(|link| !link.starts_with("data:")).all(is_sound));
        assert!(links.iter().any(|link| link.ends_with("seed=2/index.html")));
        let figures = figures.split(' ').map(|name| format!("figures/{name}.svg"));
        let tables = tables
            .split(' ')
            .flat_map(|name| ["csv", "tex"].map(|kind| format!("tables/{name}.{kind}")));
        for file in figures.chain(tables) {
            assert!(links.contains(&file.as_str()), "{out} lacks {file}");
        }
        assert!(!page.contains("NaN") && !page.contains("font-size=\"-"));
    }
}

#[test]
fn a_users_own_task_or_terrain_is_reported_under_its_own_name_and_without_the_papers_claims() {
    let folder = tempfile::tempdir().unwrap();
    let page = |name: &str, lines: &str| {
        let common = "extends = 'locomotion'\ngenerations = 1\npopulation = 2\ntrial_seconds = 0.1\nruns = 2";
        let file = format!("{name}.toml");
        let design = format!("{common}\n{lines}\ncost = [false, true]\n[report]\naudit = false");
        std::fs::write(folder.path().join(&file), design).unwrap();
        succeed(&mut morphevo(folder.path(), &["sweep", &file, "--out", name]));
        succeed(&mut morphevo(folder.path(), &["report", name]));
        let page =
            std::fs::read_to_string(folder.path().join(name).join("report/index.html")).unwrap();
        assert!(page.contains("<b>Figure 1. Scores.</b>") && !page.contains("claims.csv"));
        page
    };
    let chasing = page("chasing", "task = 'chasing'\nlights = [[1.0, 0.5, 0.05]]\n[factors]");
    assert!(
        chasing.contains("distance to the light, best (m)")
            && chasing.contains("(2020) in task, so")
    );
    assert!(!chasing.contains("Distance, best") && !chasing.contains("Full-time distance"));

    let own = page("own", "[factors]\nobstacles = ['terrain', [[1, 1, 0.2, 0.2, 0.05, 0]]]");
    assert!(own.contains("(2020) in obstacles, so that paper"));
    let compared = std::fs::read_to_string(folder.path().join("own/report/tables/comparisons.csv"));
    assert_eq!(rows(&compared.unwrap()).len(), 3, "both terrains, and the two together");
}

#[test]
fn any_search_and_formula_on_any_study_is_reported_under_the_formulas_name() {
    let folder = tempfile::tempdir().unwrap();
    let design = "extends = 'gathering'\ngenerations = 2\npopulation = 4\ntrials = 1\nsteps = 10\nruns = 2\n\
        fitness = 'links / (1 + sensors)'\n[report]\naudit = false\n[factors]\n\
        descriptors = [['links'], ['links', 'complexity']]\nsearch = ['neat', 'map-elites']";
    std::fs::write(folder.path().join("own.toml"), design).unwrap();
    succeed(&mut morphevo(folder.path(), &["sweep", "own.toml", "--out", "own"]));
    assert!(succeed(&mut morphevo(folder.path(), &["report", "own"])).contains("8 of 8 runs"));
    let read =
        |file: &str| std::fs::read_to_string(folder.path().join("own/report").join(file)).unwrap();
    let effects = rows(&read("tables/effects.csv"));
    for measure in ["links / (1 + sensors), best", "mean_novelty", "species"] {
        assert!(effects.iter().any(|row| row["Measure"] == measure), "{measure}");
    }
    assert!(
        !read("index.html").contains("Task score,")
            && !read("index.html").contains("for scores, ±")
    );
    assert!(!read("figures/map-elites-1.svg").contains("Complexity"));
    assert!(read("figures/map-elites-2.svg").contains("Complexity"));
}

#[test]
fn a_sweep_makes_the_missing_files_of_its_finished_runs_again() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    succeed(&mut tiny(folder, "out", 2));
    let whole = contents(folder);
    for name in ["best.json", "individuals.csv"] {
        let run = folder.join("out/runs/environment=4/cost=true/seed=2");
        std::fs::remove_file(run.join(name)).unwrap();
        assert!(succeed(&mut morphevo(folder, &["status", "out"])).contains("3 done"));
        assert!(succeed(&mut tiny(folder, "out", 2)).starts_with("4 of 4 runs are done"));
        assert!(contents(folder) == whole, "{name}");
    }
}

#[test]
fn a_report_names_the_nearest_preset_and_judges_no_paper_on_other_ground() {
    let folder = tempdir().unwrap();
    let folder = folder.path();
    let page = |out: &str, design: &str| {
        let small = "--set population=2 --set generations=1 --set trial_seconds=0.2 --runs 1";
        let line = format!("sweep {design} {small} --out {out}");
        succeed(&mut morphevo(folder, &Vec::from_iter(line.split(' '))));
        succeed(&mut morphevo(folder, &["report", out, "--set", "audit=false"]));
        std::fs::read_to_string(folder.join(out).join("report/index.html")).unwrap()
    };
    let hilly = page("hilly", "locomotion --factor cost=false,true --set world.height_map=hills");
    assert!(hilly.contains("Stewart (2020) in world.height_map, so"));
    let learning = page("learning", "lamarckism-study --set learning.evaluations=2");
    assert!(
        learning.contains("Unlike the preset “lamarckism”") && !learning.contains("method = revde")
    );
    assert!(learning.contains("Late newborns") && !learning.contains(">late_learning_gain"));

    std::fs::remove_dir_all(folder.join("hilly/runs")).unwrap();
    std::fs::copy(folder.join("hilly/report/runs.csv"), folder.join("hilly/runs.csv")).unwrap();
    let more = fail(&mut morphevo(folder, &["report", "hilly", "--set", "fresh_evaluations=9"]));
    assert!(more.contains("reported from its runs.csv"), "{more}");
}

#[test]
fn the_margin_for_gathering_is_the_strictest_of_its_conditions_in_any_order() {
    for weights in ["200,20", "20,200"] {
        let folder = tempdir().unwrap();
        let line = format!(
            "sweep gathering --factor score.time_weight={weights} --factor cost=false,true --runs 2 \
             --set score.signal=noise --set population=4 --set generations=1 --out out"
        );
        succeed(&mut morphevo(folder.path(), &Vec::from_iter(line.split(' '))));
        succeed(&mut morphevo(folder.path(), &["report", "out"]));
        let page = std::fs::read_to_string(folder.path().join("out/report/index.html")).unwrap();
        assert!(page.contains("(for scores, ±2"), "{weights}");
        assert!(!page.contains("(for scores, ±20"), "{weights}");
    }
}
