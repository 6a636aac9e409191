//! Everyone ever born has a row, and can be bred again and watched.

use crate::support::rows;
use crate::workbench::{
    GATHERING, GATHERING_WITH_COST, LEARNING, LOCOMOTION, Workbench, assert_says, run,
};
use morphevo::replay::Replay;

#[test]
fn each_individual_replays_with_the_score_of_its_row() {
    let tuned = format!("{LOCOMOTION} --set search=cma-es");
    let darwinian = format!("{LOCOMOTION} {LEARNING} --set learning.method=cma-es");
    let lamarckian = format!("{darwinian} --set brain.encoding=direct --set learning.inherit=true");
    for study in [LOCOMOTION, GATHERING, GATHERING_WITH_COST, &tuned, &darwinian, &lamarckian] {
        let bench = Workbench::new();
        bench.succeed(&run(study, 4, "run"));
        let everyone = rows(&bench.text("run/individuals.csv"));
        assert!(everyone.len() > 20);
        for (id, row) in (1..).zip(&everyone) {
            assert_eq!(row["id"], id.to_string());
            let parents = [&row["parent_1"], &row["parent_2"]].map(|it| it.parse::<usize>().ok());
            assert_eq!(parents[0].is_none(), row["born"] == "1");
            assert!(
                parents.iter().flatten().all(|&parent| everyone[parent - 1]["born"] < row["born"])
            );
        }
        for row in everyone.iter().rev().step_by(7).filter(|row| !row["score"].is_empty()) {
            bench.succeed(&format!("replay run --id {} --out one.snap --force", row["id"]));
            let evaluation = Replay::read(&bench.path("one.snap")).unwrap().evaluation;
            let replayed = [evaluation.score, evaluation.complexity].map(|it| it.to_string());
            assert_eq!(replayed.each_ref(), [&row["score"], &row["complexity"]], "{study}");
        }
    }
}

#[test]
fn a_lineage_runs_from_a_founder_to_the_champion_by_first_parents() {
    let bench = Workbench::new();
    bench.succeed(&(run(LOCOMOTION, 6, "run") + " --set selection.replacement=comma"));
    let everyone = rows(&bench.text("run/individuals.csv"));
    let row = |id: &String| id.parse::<usize>().ok().map(|id| &everyone[id - 1]);
    let champion = row(&rows(&bench.text("run/population.csv"))[0]["id"]);
    let line = std::iter::successors(champion, |child| row(&child["parent_1"])).skip(1);
    let mut expected = Vec::from_iter(
        line.map(|it| format!("Individual {}, born in generation {}", it["id"], it["born"])),
    );
    expected.reverse();
    expected.push("Champion of generation 6".to_owned());
    let printed = bench.succeed("replay run --lineage");
    let titles = Vec::from_iter(printed.lines().filter_map(|line| Some(line.split_once(": ")?.0)));
    assert_eq!((titles.len(), titles), (6, Vec::from_iter(expected.iter().map(String::as_str))));
}

#[test]
fn robots_are_picked_by_ranges_and_the_table_can_be_turned_off() {
    let bench = Workbench::new();
    bench.succeed(&(run(LOCOMOTION, 2, "run") + " --set individuals=false"));
    assert!(!bench.path("run/individuals.csv").exists());
    let count =
        |options: &str| bench.succeed(&format!("replay run {options}")).matches(": score").count();
    assert_eq!(["--member 2-4,6", "--member ALL", "--id 11-12"].map(count), [4, 6, 2]);
    bench.refuse("replay run --member 5-7", &["no member 7", "1 to 6"]);
    bench.refuse("replay run --id 13", &["no individual 13", "1 to 12"]);
    bench.refuse("replay run --member 4-2", &["a rising range"]);
    assert_says(&bench.succeed("replay run/checkpoint.snap --id 1"), &["born in generation 1"]);
}
