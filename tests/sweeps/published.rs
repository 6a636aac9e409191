//! The results in `experiments/results` are what today's engine gives.

use crate::support::{morphevo, repository, rows, succeed};
use std::collections::BTreeMap;
use std::path::Path;

fn table(path: &Path) -> Vec<BTreeMap<String, String>> {
    rows(&std::fs::read_to_string(path).unwrap())
}

/// Runs the command of a study's last row, and compares the rows.
fn repeat_last_row(study: &str) {
    let published = table(&repository("experiments/results").join(study).join("runs.csv"));
    let row = published.iter().rfind(|row| row["state"] == "done").unwrap();
    let (folder, words) = (tempfile::tempdir().unwrap(), shlex::split(&row["command"]).unwrap());
    succeed(morphevo(folder.path(), &[]).args(&words[1..]).args(["--out", "again"]));
    succeed(&mut morphevo(folder.path(), &["report", "again"]));
    let again = table(&folder.path().join("again/report/runs.csv")).remove(0);
    assert!(again.contains_key("best_score") && again.contains_key("fresh_score"));
    for (column, value) in
        again.iter().filter(|(column, _)| *column != "folder" && row.contains_key(*column))
    {
        assert_eq!(value, &row[column], "{study}: {column}");
    }
}

#[test]
#[ignore = "it repeats whole runs of the first paper"]
fn a_published_row_is_repeated_by_its_command() {
    ["locomotion", "locomotion-as-published"].into_iter().for_each(repeat_last_row);
}
