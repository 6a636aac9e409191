//! `fitness`, `objectives` and `descriptors` steer any search on either study, by settings alone.

use crate::support::{rows, succeed};
use crate::workbench::{GATHERING, LOCOMOTION, Workbench, assert_says, run};

/// The rows of a result file, as numbers.
fn numbers(bench: &Workbench, name: &str) -> Vec<std::collections::BTreeMap<String, f64>> {
    let number = |(column, text): (String, String)| (column, text.parse().unwrap_or(f64::NAN));
    rows(&bench.text(name)).into_iter().map(|row| row.into_iter().map(number).collect()).collect()
}

#[test]
fn a_fitness_formula_is_the_score_everywhere_and_is_selected_on() {
    let cases = [(LOCOMOTION, "parts"), (GATHERING, "links")];
    for ((study, size), sign) in cases.into_iter().flat_map(|case| [(case, 1.0), (case, -1.0)]) {
        let bench = Workbench::new();
        let formula = format!("score/1000+{sign}*{size}");
        let line =
            format!("{} --set search=fitness --set fitness={formula}", run(study, 12, "run"));
        assert_says(&bench.succeed(&line), &[&formula]);
        let history = numbers(&bench, "run/generations.csv");
        let mean = |generation: usize| sign * history[generation][&format!("mean_{size}")];
        assert!(mean(11) > mean(0) + 1.0, "{formula}: {history:?}");

        bench.write("eval.csv", bench.succeed("eval run/best.json --env run --csv"));
        for row in [numbers(&bench, "run/individuals.csv"), numbers(&bench, "eval.csv")].concat() {
            let expected = row["task_score"] / 1000.0 + sign * row[size];
            assert!((row["score"] - expected).abs() < 1e-9 || expected.is_nan(), "{row:?}");
        }
        assert_says(&bench.succeed("replay run --verify"), &["verified"]);
    }
}

#[test]
fn nsga2_keeps_the_front_of_three_objectives() {
    let bench = Workbench::new();
    bench.write(
        "three.toml",
        "extends = 'locomotion'\npopulation = 40\ntrial_seconds = 0.3\nsearch = 'NSGA2'\n\
         objectives = ['score', '-parts', 'motors / 2']",
    );
    bench.succeed(&run("three.toml", 3, "run"));
    let point = |row: &std::collections::BTreeMap<String, f64>| {
        [row["score"], -row["parts"], row["motors"] / 2.0]
    };
    let everyone = numbers(&bench, "run/individuals.csv");
    let beats = |a: [f64; 3], b: [f64; 3]| a != b && (0..3).all(|k| a[k] >= b[k]);
    let unbeaten =
        everyone.iter().filter(|own| !everyone.iter().any(|it| beats(point(it), point(own))));
    let expected = Vec::from_iter(unbeaten.map(|row| (row["id"], point(row))));
    let objectives = ["objective_1", "objective_2", "objective_3"];
    let front = numbers(&bench, "run/front.csv").into_iter();
    let mut front = Vec::from_iter(front.map(|row| (row["id"], objectives.map(|it| row[it]))));
    front.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert!((5..40).contains(&front.len()));
    assert_eq!(front, expected);
}

#[test]
fn map_elites_keeps_the_best_of_each_cell_of_any_descriptors() {
    let bench = Workbench::new();
    let map = "--set search=map-elites --set descriptors=['parts','2*motors'] \
               --set map.bins=[10,4] --set map.ranges=[[0,40],[0,16]]";
    bench.succeed(&format!("{} {map}", run(LOCOMOTION, 8, "run")));
    let mut best = std::collections::BTreeMap::new();
    for row in numbers(&bench, "run/individuals.csv") {
        let cell = [(row["parts"] / 4.0) as u32, ((row["motors"] / 2.0) as u32).min(3)];
        let score = best.entry(cell).or_insert(f64::NAN);
        *score = row["score"].max(*score);
    }
    best.retain(|_, score| !score.is_nan());
    let elites = numbers(&bench, "run/map.csv").into_iter();
    let cell = |row: &std::collections::BTreeMap<String, f64>| {
        [row["parts_bin"] as u32, row["descriptor_2_bin"] as u32]
    };
    assert!(best.len() > 3);
    assert_eq!(
        elites.map(|row| (cell(&row), row["score"])).collect::<Vec<_>>(),
        Vec::from_iter(best)
    );
}

#[test]
fn novelty_spreads_teams_along_a_descriptor() {
    let bench = Workbench::new();
    let spread = |search: &str| {
        let study = "gathering --set population=20 --set trials=1 --set score.signal=noise";
        bench.succeed(&format!(
            "{} --set descriptors=['links'] --set search={search}",
            run(study, 25, search)
        ));
        numbers(&bench, &format!("{search}/generations.csv"))[24]["mean_novelty"]
    };
    let (novelty, drift) = (spread("novelty"), spread("random"));
    assert!(novelty > 2.0 * drift, "{novelty} {drift}");
}

#[test]
fn faults_are_refused_at_the_start_and_idle_settings_are_pointed_out() {
    let bench = Workbench::new();
    for (setting, phrases) in [
        (
            "fitness=score/wrok",
            &["unknown measure `wrok`", "did you mean `work`", "path_length"][..],
        ),
        ("fitness=novelty", &["unknown measure `novelty`"]),
        ("objectives=['score']", &["two or more"]),
        ("descriptors=['end_x+']", &["`descriptors`", "`end_x+`"]),
        ("map.bins=[5]", &["give those too"]),
        ("search=nsag2", &["did you mean `nsga2`"]),
    ] {
        bench.refuse(&format!("run locomotion --set {setting}"), phrases);
    }
    bench.refuse("run gathering --set map.ranges=[[0,1]]", &["for each of 2 descriptors"]);
    assert!(bench.files("").is_empty());

    bench.refuse(&(run(LOCOMOTION, 1, "nan") + " --set fitness=1/0"), &["no finite score"]);
    let line = run(LOCOMOTION, 1, "idle") + " --set fitness=mass --set objectives=['mass','work']";
    let warnings = bench.command(&line).output().unwrap().stderr;
    assert_says(
        &String::from_utf8_lossy(&warnings),
        &["not select on `objectives`", "reports `fitness`"],
    );
    succeed(&mut bench.command("replay idle --verify"));
}

const NOISE: &str = "gathering --set score.signal=noise --set population=30 --set cost=true";

#[test]
fn the_scale_of_a_fitness_formula_moves_no_knee_and_no_hypervolume() {
    let bench = Workbench::new();
    let found = [("whole", "score"), ("scaled", "score/64")].map(|(out, formula)| {
        bench.succeed(&format!("{} --set fitness={formula}", run(NOISE, 1, out)));
        bench.succeed(&format!("report {out}"));
        let column = |file: &str, name: &str| {
            Vec::from_iter(numbers(&bench, &format!("{out}/{file}")).iter().map(|row| row[name]))
        };
        [
            column("pareto.csv", "knee"),
            column("generations.csv", "hypervolume"),
            column("report/runs.csv", "knee_complexity"),
        ]
    });
    assert!(found[0][0].len() > 1 && found[0] == found[1], "{found:?}");
}

#[test]
fn the_front_has_the_users_objectives_in_order_even_while_the_cost_is_waived() {
    let bench = Workbench::new();
    let search =
        "--set search=nsga2 --set cost_strength=0 --set objectives=['-complexity','score']";
    bench.succeed(&format!("{} {search}", run(NOISE, 2, "run")));
    let front = numbers(&bench, "run/front.csv");
    assert!(front.len() > 1, "{front:?}");
    for row in front {
        assert_eq!([row["objective_1"], row["objective_2"]], [-row["complexity"], row["score"]]);
    }
}
