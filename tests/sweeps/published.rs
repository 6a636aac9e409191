//! The published claims, and every interval in `docs/replication.md`, are what today's report makes of
//! the rows in `experiments/results`.

use crate::support::{morphevo, repository, rows, succeed};
use morphevo::sweep::SweepFolder;
use morphevo::{Catalog, report};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use tempfile::TempDir;

type Row = BTreeMap<String, String>;

const STUDIES: [&str; 5] =
    ["locomotion", "locomotion-as-published", "gathering", "gathering/long", "lamarckism"];
const CONTROLS: [&str; 5] = [
    "locomotion/controls",
    "locomotion/contacts",
    "locomotion/from-a-core",
    "gathering/noise",
    "gathering/noise-long",
];
const CHANGES: [&str; 2] = ["Change (%)", "Change as picked (%)"];

/// A copy of a published folder's rows, with today's report.
fn reported(study: &str) -> TempDir {
    let (catalog, folder) = (Catalog::builtin(), tempfile::tempdir().unwrap());
    for file in ["design.toml", "runs.csv"] {
        let published = repository(&format!("experiments/results/{study}/{file}"));
        fs::copy(published, folder.path().join(file)).unwrap();
    }
    let plan = SweepFolder::read(&catalog, folder.path()).unwrap();
    assert_eq!(report::write(&catalog, &plan, "morphevo", &|| {}).unwrap().done, plan.runs.len());
    folder
}

/// The rows of some tables of a report on a published folder.
fn recomputed(study: &str, tables: &[&str]) -> Vec<Row> {
    let folder = reported(study);
    let table =
        |name: &&str| fs::read_to_string(folder.path().join(format!("report/tables/{name}.csv")));
    tables.iter().flat_map(table).flat_map(|text| rows(&text)).collect()
}

/// A change as the page writes it, such as `-20% (-29 to -12)`.
fn spelt(row: &Row, column: &str) -> Option<String> {
    let whole =
        |end: &str| Some(row.get(&format!("{column}{end}"))?.parse::<f64>().ok()?.round() + 0.0);
    Some(format!("{}% ({} to {})", whole("")?, whole(", low")?, whole(", high")?))
}

fn page() -> String {
    fs::read_to_string(repository("docs/replication.md")).unwrap()
}

#[test]
fn the_published_claims_follow_from_the_rows_and_the_page_gives_each_verdict() {
    let page = page().to_lowercase().replace("**", "");
    for study in STUDIES {
        let stored = repository(&format!("experiments/results/{study}/claims.csv"));
        let (stored, claims) =
            (rows(&fs::read_to_string(stored).unwrap()), recomputed(study, &["claims"]));
        assert!(claims.len() > 3 && claims.len() == stored.len(), "{study}");
        for (claim, stored) in claims.iter().zip(&stored) {
            for (column, value) in claim.iter().filter(|(column, _)| *column != "Measure") {
                assert_eq!(value, &stored[column], "{study}: {}: {column}", claim["Claim"]);
            }
            let mut cells =
                Vec::from_iter(CHANGES.iter().filter_map(|column| spelt(claim, column)));
            cells.push(claim["Verdict"].clone());
            let has_all =
                |line: &str| cells.iter().all(|cell| line.contains(&format!("| {cell} |")));
            assert!(
                claim["Verdict"].is_empty() || page.lines().any(has_all),
                "no row has {cells:?}"
            );
        }
    }
}

#[test]
fn every_interval_on_the_page_is_one_that_a_report_gives() {
    let tables = |study| recomputed(study, &["claims", "effects", "arrow-of-complexity"]);
    let rows: Vec<Row> = STUDIES.into_iter().chain(CONTROLS).flat_map(tables).collect();
    let known: BTreeSet<String> =
        rows.iter().flat_map(|row| CHANGES.map(|column| spelt(row, column))).flatten().collect();
    let page = page();
    let interval = |(place, _): (usize, &str)| {
        let start = page[..place].rfind([' ', '\n']).unwrap() + 1;
        &page[start..=place + page[place..].find(')').unwrap()]
    };
    let stated: Vec<&str> = page.match_indices("% (").map(interval).collect();
    let unknown = Vec::from_iter(stated.iter().filter(|&&one| !known.contains(one)));
    assert!(stated.len() > 50 && unknown.is_empty(), "{unknown:?}");
}

#[test]
fn newborns_near_a_score_of_zero_are_compared_by_their_difference_and_not_in_percent() {
    let folder = reported("lamarckism");
    let read = |file: &str| fs::read_to_string(folder.path().join("report").join(file)).unwrap();
    let claim = rows(&read("tables/claims.csv")).remove(1);
    assert_eq!(claim["Observed"], "higher by 0.376 [0.251, 0.501] when Lamarckian");
    assert!(claim["Change (%)"].is_empty() && page().contains("| 0.38 (0.25 to 0.50) higher |"));
    let figure = read("figures/effects.svg");
    assert!(figure.contains("score after learning") && !figure.contains("score before learning"));
    assert!(read("index.html").contains("score before learning” has no change in percent"));
}

#[test]
#[ignore = "a whole run takes a minute"]
fn a_published_rows_command_gives_that_row_again() {
    let published = fs::read_to_string(repository("experiments/results/locomotion/runs.csv"));
    let mut row = rows(&published.unwrap()).remove(150);
    let (folder, words) = (tempfile::tempdir().unwrap(), shlex::split(&row["command"]).unwrap());
    succeed(morphevo(folder.path(), &[]).args(&words[1..]).args(["--out", "again"]));
    succeed(&mut morphevo(folder.path(), &["report", "again"]));
    let again = fs::read_to_string(folder.path().join("again/report/runs.csv")).unwrap();
    row.insert("folder".to_owned(), ".".to_owned());
    assert_eq!(rows(&again), [row]);
}
