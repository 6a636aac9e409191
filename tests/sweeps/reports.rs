//! A user's own study gets a report whose findings follow from its runs. Missing runs are shown,
//! users' text stays text, and no file of a user's is touched.

use crate::support::rows;
use crate::toy::{assignments, catalog, sweep};
use morphevo::files::PARTIAL_PREFIX;
use morphevo::report::{self, Report};
use morphevo::stats;
use morphevo::sweep::SweepFolder;
use std::collections::BTreeMap;
use std::path::Path;
use tempfile::tempdir;

type Row = BTreeMap<String, String>;

fn report(folder: &Path, settings: &[&str]) -> morphevo::Result<Report> {
    let mut plan = SweepFolder::read(&catalog(), folder)?;
    assignments(settings).iter().try_for_each(|setting| plan.design.analysis.set(setting))?;
    report::write(&catalog(), &plan, "my-lab", &|| {})
}

fn read(folder: &Path, file: &str) -> String {
    std::fs::read_to_string(folder.join("report").join(file)).unwrap()
}

fn number(row: &Row, column: &str) -> f64 {
    row[column].parse().unwrap()
}

fn best_score_effects(folder: &Path) -> Vec<Row> {
    let effects = rows(&read(folder, "tables/effects.csv")).into_iter();
    effects.filter(|row| row["Measure"] == "Height, best (m)").collect()
}

#[test]
fn findings_follow_the_size_of_the_effect_and_the_margin() {
    let folder = tempdir().unwrap();
    sweep(folder.path(), "runs = 8\n[factors]\nbonus = [0, 3, -3, 0.01]");
    let findings = |settings: &[&str]| {
        report(folder.path(), settings).unwrap();
        best_score_effects(folder.path())
            .iter()
            .map(|row| row["Finding"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(findings(&["equivalence_margin=0"]), ["higher", "lower", "undecided"]);
    assert_eq!(findings(&["equivalence_margin=0.5"]), ["equivalent"; 3]);
    assert_eq!(findings(&[]), ["higher", "lower", "equivalent"]);

    // Paired seeds differ by the bonus alone, and 8 runs wholly above 8 have p = 2 / C(16, 8).
    let row = &best_score_effects(folder.path())[0];
    for column in ["Difference", "Difference, low", "Difference, high"] {
        assert!((number(row, column) - 3.0).abs() < 1e-8);
    }
    assert!((number(row, "p") - 2.0 / 12_870.0).abs() < 1e-12);
    assert!((number(row, "p, Holm") - 6.0 / 12_870.0).abs() < 1e-12);
    assert_eq!(number(row, "Cliff's δ"), 1.0);
}

#[test]
fn an_arrow_of_complexity_is_found_only_where_there_is_one() {
    let folder = tempdir().unwrap();
    sweep(folder.path(), "runs = 8\ngenerations = 6\n[factors]\ndrift = [0, 0.05, -0.04]");
    report(folder.path(), &[]).unwrap();
    let trends = rows(&read(folder.path(), "tables/arrow-of-complexity.csv"));
    assert!(
        trends.iter().map(|row| &row["Finding"]).eq(["equivalent", "higher", "lower"].repeat(2))
    );
}

#[test]
fn runs_that_are_not_done_are_shown_and_the_others_are_all_used() {
    let folder = tempdir().unwrap();
    sweep(folder.path(), "runs = 6\ndiverges_with = 3\n[factors]\nbonus = [0, 0.1]");
    std::fs::remove_dir_all(folder.path().join("runs/bonus=0.1/seed=5")).unwrap();
    let written = report(folder.path(), &[]).unwrap();
    assert_eq!(written.done, 9);
    assert!(written.warnings[0].ends_with("not done, and so in no figure or test: 3 of 12."));
    assert!(written.warnings[1].ends_with("the audit flags: 2 of 9."));
    let page = read(folder.path(), "index.html");
    assert!(page.contains(&written.warnings[0]) && page.contains("no individual survived"));

    let runs = rows(&read(folder.path(), "runs.csv"));
    let states: String = runs.iter().map(|row| &row["state"][..1]).collect();
    assert_eq!(states, "ddfdddddfdmd");
    assert_eq!(
        [&runs[10]["generations"], &runs[10]["population"], &runs[10]["best_score"]],
        ["3", "4", ""]
    );
    assert_eq!(runs[7]["command"], "my-lab run toy --set bonus=0.1 --set diverges_with=3 --seed 2");
    // The toy's score is 10, its gene, and up to 0.1 of noise that differs between trials.
    let noise = |column| number(&runs[0], column) - 10.0 - number(&runs[0], "best_gene");
    assert!(
        (0.0..0.1).contains(&noise("fresh_score")) && noise("fresh_score") != noise("best_score")
    );

    let scores = |rows: &[Row]| -> Vec<f64> {
        rows.iter().filter_map(|row| row["best_score"].parse().ok()).collect()
    };
    let test = &rows(&read(folder.path(), "tables/tests.csv"))[1];
    let expected = stats::welch_t(&scores(&runs[6..]), &scores(&runs[..6])).p;
    assert!((number(test, "Welch p") - expected).abs() < 1e-9);
    assert_eq!([&best_score_effects(folder.path())[0]["Runs"], &test["Pairs"]], ["5 : 4", "4"]);
}

#[test]
fn a_sweep_with_nothing_done_and_one_of_single_runs_are_reported() {
    let (none, single) = (tempdir().unwrap(), tempdir().unwrap());
    sweep(none.path(), "runs = 1\ndiverges_with = 1");
    assert_eq!(report(none.path(), &[]).unwrap().done, 0);
    sweep(single.path(), "runs = 1\ngenerations = 1\n[factors]\nbonus = [0, 3]\ndrift = [0, 1]");
    report(single.path(), &["treatment=bonus", "fresh_evaluations=0", "audit=false"]).unwrap();
    assert!(
        best_score_effects(single.path()).iter().map(|row| &row["Finding"]).eq(["undecided"; 3])
    );
    assert!(
        report(single.path(), &["treatment=bnous"]).unwrap_err().to_string().contains("`bonus`?")
    );
}

#[test]
fn users_text_stays_text_in_every_format() {
    let folder = tempdir().unwrap();
    sweep(
        folder.path(),
        "runs = 2\n[factors]\nnote = ['<script>&', '=1+1', \"\\\\input{x}_50%\\u0001\"]\nbonus = [0, 1]",
    );
    report(folder.path(), &[]).unwrap();
    let page = read(folder.path(), "index.html");
    assert!(
        !page.contains("<script")
            && !page.contains("<springs>")
            && page.contains("&lt;script&gt;&amp;")
    );
    let figure = read(folder.path(), "figures/score.svg");
    assert!(figure.contains("&lt;script&gt;&amp;") && !figure.contains('\u{1}'));
    assert!(
        read(folder.path(), "tables/champions.tex").contains(r"\textbackslash{}input\{x\}\_50\% ")
    );
    assert_eq!(rows(&read(folder.path(), "runs.csv"))[4]["note"], "'=1+1");
}

#[test]
fn a_report_replaces_its_own_files_and_no_others() {
    let folder = tempdir().unwrap();
    let path = |file: &str| folder.path().join("report").join(file);
    sweep(folder.path(), "runs = 2");
    std::fs::create_dir(path("")).unwrap();
    std::fs::write(path("index.html"), "mine").unwrap();
    assert!(report(folder.path(), &[]).unwrap_err().to_string().contains("not a report's"));
    assert_eq!(read(folder.path(), "index.html"), "mine");

    std::fs::remove_file(path("index.html")).unwrap();
    report(folder.path(), &[]).unwrap();
    assert!(path("tables/audit.csv").exists());
    std::fs::write(path("tables/mine.csv"), "mine").unwrap();
    report(folder.path(), &["audit=false"]).unwrap();
    assert!(!path("tables/audit.csv").exists() && path("tables/mine.csv").exists());
}

#[test]
fn a_report_that_was_killed_while_writing_leaves_nothing_in_the_way() {
    let folder = tempdir().unwrap();
    sweep(folder.path(), "runs = 2");
    std::fs::create_dir(folder.path().join("report")).unwrap();
    // Before the first file was in place, and then among the later ones.
    for place in ["report", "report/figures", "report/tables"] {
        let partial = folder.path().join(place).join(format!("{PARTIAL_PREFIX}x1Y2z3"));
        std::fs::write(&partial, "half").unwrap();
        report(folder.path(), &[]).unwrap();
        assert!(!partial.exists(), "{place}");
    }
}

#[test]
fn an_effect_is_found_to_differ_only_between_levels_where_it_does() {
    let folder = tempdir().unwrap();
    let factors = "gain = [1, 3]\ndrift = [0, 0.01]\nbonus = [0, 1]";
    sweep(folder.path(), &format!("runs = 6\ndiverges_with = 4\n[factors]\n{factors}"));
    report(folder.path(), &[]).unwrap();
    let tests = rows(&read(folder.path(), "tables/interactions.csv"));
    let of_score = tests.iter().filter(|row| row["Measure"] == "Height, best (m)");
    let found =
        of_score.map(|row| ["Between levels of", "Seeds", "Finding"].map(|name| &*row[name]));
    assert!(found.eq([["gain", "5", "the effect differs"], ["drift", "5", "not shown to differ"]]));
}

#[test]
fn a_users_study_brings_its_own_paper_and_other_sweeps_are_numbered_from_one() {
    let titles = |lines: &str| {
        let folder = tempdir().unwrap();
        sweep(folder.path(), &format!("runs = 8\n{lines}"));
        report(folder.path(), &[]).unwrap();
        let claims = std::fs::read_to_string(folder.path().join("report/tables/claims.csv"));
        (read(folder.path(), "index.html"), rows(&claims.unwrap_or_default()))
    };
    let (page, claims) = titles("[factors]\ngain = [1, 3]");
    assert!(page.contains("<b>Figure 7. Heights.</b>") && !page.contains("Figure 1."));
    let cells = ["Measure", "Verdict", "Observed"].map(|name| &*claims[0][name]);
    assert_eq!(cells, ["Height, champion, fresh trials (m)", "holds", "within 1% with more gain"]);

    let (page, claims) = titles("bonus = 2\n[factors]\ngain = [1, 3]");
    assert!(claims.is_empty() && !page.contains("Figure 7."));
    assert!(page.contains("It differs from the experiment of Toy (2000) in bonus, so"));
    assert!(
        page.contains("<b>Figure 1. Scores.</b>") && page.contains("<b>Table 1. Outcomes.</b>")
    );
}

#[test]
fn the_rows_of_a_report_give_its_tables_again_without_the_runs() {
    let folder = tempdir().unwrap();
    let path = |file: &str| folder.path().join(file);
    sweep(
        folder.path(),
        "runs = 4\ndiverges_with = 3\n[factors]\ndrift = [0, 0.01]\nbonus = [0, 1]",
    );
    report(folder.path(), &[]).unwrap();
    let tables = || {
        ["effects", "tests", "interactions"]
            .map(|name| read(folder.path(), &format!("tables/{name}.csv")))
    };
    let (before, text) = (tables(), read(folder.path(), "runs.csv"));
    std::fs::remove_dir_all(path("runs")).unwrap();
    let from = |text: String| {
        std::fs::write(path("runs.csv"), text).unwrap();
        report(folder.path(), &[])
    };
    assert_eq!(from(format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"))).unwrap().done, 12);
    assert_eq!(tables(), before);

    let faults = [
        (text.replace(',', ";"), "runs.csv:1: there is no column `state`"),
        (text.replacen("done,", "done,x", 1), "runs.csv:2: `best_score`: `x1"),
        (
            text.replace("seed=2", "seed=1"),
            "runs.csv:3: `runs/drift=0.0/bonus=0.0/seed=1` is not a run",
        ),
    ];
    for (text, message) in faults {
        let error = from(text).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_few_seeds_that_agree_exactly_show_no_equivalence() {
    let finding = |runs: u32| {
        let folder = tempdir().unwrap();
        sweep(folder.path(), &format!("runs = {runs}\n[factors]\nnote = ['a', 'b']"));
        report(folder.path(), &[]).unwrap();
        best_score_effects(folder.path())[0]["Finding"].clone()
    };
    assert_eq!([finding(2), finding(6)], ["undecided", "equivalent"]);
}

#[test]
fn scores_that_a_program_gave_get_no_unit_fresh_trial_or_command() {
    let (catalog, folder) = (catalog(), tempdir().unwrap());
    let (config, run) =
        (catalog.load("toy").unwrap(), morphevo::run::RunFolder::new(folder.path()));
    let mut run = morphevo::run::DrivenRun::open(&catalog, &config, Some(&run)).unwrap();
    while !run.checkpoint().is_finished() {
        let count = run.ask().unwrap().len();
        run.tell(&vec![1000.0; count]).unwrap();
    }
    assert!(report(folder.path(), &[]).unwrap().warnings[0].contains("`ask` and `tell`"));
    let champion = rows(&read(folder.path(), "tables/champions.csv")).remove(0);
    assert!(champion["Score"] == "1000" && !champion.contains_key("On fresh trials"));
    assert_eq!(rows(&read(folder.path(), "runs.csv"))[0]["command"], "");
}
