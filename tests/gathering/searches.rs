//! Each search has its expected effect, and a run's files follow from its settings alone.

use crate::setup::*;
use crate::support::{contents, fail, morphevo, rows, succeed};
use morphevo::engine::lanes::InstructionSet;
use morphevo::study::Trial;
use std::collections::BTreeMap;

/// The first and last rows of `generations.csv`.
fn evolve(layers: &[&str], generations: u32) -> [BTreeMap<String, f64>; 2] {
    let experiment = config(layers).experiment().unwrap();
    let mut evolution = experiment.start();
    let rows: Vec<_> = (0..generations).map(|_| evolution.advance().unwrap()).collect();
    [&rows[0], &rows[rows.len() - 1]].map(|row| row.iter().cloned().collect())
}

#[test]
fn both_treatments_share_founders_and_improve_and_a_cost_makes_bodies_simpler() {
    let [first, free] = evolve(&[SMALL, "population = 40"], 25);
    let [first_with_cost, costed] = evolve(&[SMALL, "population = 40\ncost = true"], 25);
    assert_eq!(first, first_with_cost);
    for last in [&free, &costed] {
        assert!(last["mean_score"] > first["mean_score"] + 10.0, "{first:?} {last:?}");
    }
    assert!(costed["mean_complexity"] < free["mean_complexity"] - 0.05, "{free:?} {costed:?}");
}

/// The last generation's means over a few seeds, with a score that is noise.
fn drift(layer: &str) -> impl Fn(&str) -> f64 + use<> {
    let noise = "population = 30\ntrials = 1\nscore.signal = 'noise'";
    let last_rows = [1, 2, 3, 4].map(|seed| {
        let [_, last] = evolve(&[noise, layer, &format!("seed = {seed}")], 40);
        last
    });
    move |column| mean(last_rows.iter().map(|row| row[column]))
}

#[test]
fn a_cost_on_neural_complexity_prunes_links() {
    let (free, costed) =
        (drift("complexity = 'neural'"), drift("complexity = 'neural'\ncost = true"));
    assert!((costed("mean_complexity") - costed("mean_links") / 40.0).abs() < 1e-12);
    assert!(costed("mean_links") < 0.5 * free("mean_links"));
}

#[test]
fn with_a_noise_score_nothing_is_learnt_but_a_cost_still_removes_sensors() {
    let (free, costed) = (drift(""), drift("cost = true"));
    // The score is uniform from 0 to 60.
    assert!((free("mean_score") - 30.0).abs() < 5.0 && free("best_score") <= 60.0);
    assert!(costed("mean_sensors") < 0.7 * free("mean_sensors"));
}

#[test]
fn noise_is_the_same_within_an_evaluation_and_drawn_afresh_for_each_further_one() {
    let experiment = config(&["trials = 5\nscore.signal = 'noise'"]).experiment().unwrap();
    let trials = Vec::from_iter((0..2000).map(Trial::fresh));
    let outcomes = experiment.evaluate(&[reference_file("designed_camera")], &trials).unwrap();
    let scores = Vec::from_iter(outcomes.iter().flatten().map(|outcome| outcome.score));
    assert!(scores.chunks(5).all(|trials| trials == [trials[0]; 5]));
    // A uniform number from 0 to 60 has a variance of 300.
    let variance = mean(scores.iter().map(|score| (score - 30.0) * (score - 30.0)));
    assert!(scores[0] != scores[5] && (variance - 300.0).abs() < 50.0, "{variance}");
}

#[test]
fn team_size_arena_and_block_mix_have_their_effects() {
    let share = |layer: &str| {
        let experiment = config(&[SMALL, "steps = 1000", layer]).experiment().unwrap();
        let trials = Vec::from_iter((0..6).map(Trial::fresh));
        let outcomes = experiment.evaluate(&[reference_file("designed_camera")], &trials).unwrap();
        mean(outcomes[0].iter().map(|outcome| outcome.measures[0]))
    };
    assert!(share("robots.count = 1") + 0.2 < share("robots.count = 8"));
    assert!(
        share("arena.size = [60, 30]") + 0.2 < share("arena.size = [60, 30]\nrobots.count = 200")
    );
    let giant = "[blocks]\ncounts = [1]\nsides = [1.2]\nmasses = [9]\nvalues = [1]\nteams = [5]";
    assert_eq!(share(&format!("robots.count = 4\n{giant}")), 0.0);
    assert!(share(&format!("robots.count = 40\n{giant}")) > 0.5);
}

#[test]
fn a_run_has_the_same_bytes_with_any_threads_and_instruction_set_and_saves_its_front() {
    let folder = tempfile::tempdir().unwrap();
    for cost in [false, true] {
        let settings = format!(
            "extends = 'gathering'\npopulation = 12\ngenerations = 4\ncost = {cost}\n{SMALL}"
        );
        std::fs::write(folder.path().join("small.toml"), settings).unwrap();
        let run = |(set, threads): (InstructionSet, &str)| {
            let out = format!("{cost}-{set}");
            let arguments =
                ["run", "small.toml", "--set", "trials=3", "--out", &out, "--threads", threads];
            succeed(morphevo(folder.path(), &arguments).env("MORPHEVO_SIMD", set.name()));
            contents(&folder.path().join(out))
        };
        let runs: Vec<_> = InstructionSet::available()
            .into_iter()
            .zip(["1", "3", "2"].into_iter().cycle())
            .map(run)
            .collect();
        assert!(runs.iter().all(|files| *files == runs[0]));

        let numbers = |file: &str, columns: [&str; 3]| -> Vec<[f64; 3]> {
            let rows = rows(std::str::from_utf8(&runs[0][std::path::Path::new(file)]).unwrap());
            rows.iter().map(|row| columns.map(|column| row[column].parse().unwrap())).collect()
        };
        let all = numbers("population.csv", ["score", "complexity", "id"]);
        let is_beaten =
            |b: &[f64; 3]| all.iter().any(|a| a[0] >= b[0] && a[1] <= b[1] && a[..2] != b[..2]);
        let front = numbers("pareto.csv", ["score", "complexity", "id"]);
        assert!(
            all.len() == 12 && all.iter().all(|member| front.contains(member) != is_beaten(member))
        );
        let from_utopia =
            |point: &&[f64; 3]| (1e9 * libm::hypot(1.0 - point[0] / 120.0, point[1])) as u64;
        assert_eq!(
            numbers("pareto.csv", ["score", "complexity", "knee"])
                .iter()
                .min_by_key(from_utopia)
                .unwrap()[2],
            1.0
        );
    }
}

#[test]
fn settings_that_cannot_go_together_are_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    for (setting, expected) in [
        ("arena.size=[12,12]", "`arena.zone`"),
        ("robots.radius=5", "the zone must"),
        ("blocks.counts=[0,0,900]", "do not fit"),
        ("blocks.counts=[0,0,0]", "gives 0 blocks"),
        ("blocks.counts=[3,3]", "2 counts, 3 sides"),
        ("robots.top_speed=5", "shorten the time step"),
        ("sensors.camera_range=[5,1]", "`sensors.camera_range`"),
        ("robots.count=1001", "from 1 to 1000"),
        ("population=0", "from 1 to"),
    ] {
        let error = fail(&mut morphevo(
            folder.path(),
            &["run", "gathering", "--set", setting, "--out", "run"],
        ));
        assert!(error.contains(expected), "{setting}: {error}");
    }
    assert!(contents(folder.path()).is_empty());
}

#[test]
fn populations_of_one_and_two_run() {
    for size in ["population = 1", "population = 2"] {
        for cost in ["cost = false", "cost = true"] {
            let [_, last] = evolve(&[SMALL, size, cost], 10);
            assert_eq!(last["generation"], 10.0);
        }
    }
}

#[test]
fn a_generation_too_large_for_memory_is_refused() {
    let error = config(&["population = 100000\ntrials = 1000"]).experiment().err().unwrap();
    assert!(error.to_string().contains("100000000 trials a generation; the limit is"), "{error}");
}

#[test]
fn a_weaker_cost_removes_fewer_sensors() {
    let sensors =
        |strength| drift(&format!("cost = true\ncost_strength = {strength}"))("mean_sensors");
    let [none, weak, full] = [0.0, 0.3, 1.0].map(sensors);
    assert!(none > weak && weak > full, "{none} {weak} {full}");
}

/// Selection and variation are at their defaults; the score is noise so that it is quick.
#[test]
fn both_methods_cross_table_ones_share_and_keep_their_species_within_bounds() {
    for cost in ["cost = false", "cost = true"] {
        let experiment =
            config(&["trials = 1\nscore.signal = 'noise'", cost]).experiment().unwrap();
        let (mut evolution, species) = (experiment.start(), &experiment.settings().species);
        evolution.advance().unwrap();
        for generation in 2..=60 {
            let row = BTreeMap::from_iter(evolution.advance().unwrap());
            let parents = evolution.newborns().iter().map(|it| it.member.lineage.parents.len());
            let share = mean(parents.map(|count| f64::from(count == 2)));
            assert!((share - 0.32).abs() < 0.02 && share == row["crossover_share"], "{row:?}");
            let bounds = species.fewest as f64..=species.most[0] as f64;
            assert!(generation <= 10 || bounds.contains(&row["species"]), "{row:?}");
        }
    }
}
