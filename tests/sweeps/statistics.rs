//! Every statistic equals SciPy's on stored cases, with ties, tiny samples and constant data. Intervals
//! have their stated coverage.

use crate::support::{fixture, repository};
use morphevo::engine::Random;
use morphevo::stats::{self, Test};
use serde_json::Value as Json;

fn stored() -> Json {
    serde_json::from_str(&std::fs::read_to_string(fixture("stats/cases.json")).unwrap()).unwrap()
}

fn numbers(list: &Json) -> Vec<f64> {
    let number =
        |item: &Json| item.as_f64().unwrap_or_else(|| item.as_str().unwrap().parse().unwrap());
    list.as_array().unwrap().iter().map(number).collect()
}

fn compute(statistic: &str, first: &[f64], second: &[f64], margin: f64) -> Vec<f64> {
    let both = |test: Test| vec![test.statistic, test.p];
    let differences: Vec<f64> = first.iter().zip(second).map(|(a, b)| a - b).collect();
    match statistic {
        "mean" => vec![stats::mean(first)],
        "standard_deviation" => vec![stats::standard_deviation(first)],
        "quantiles" => {
            vec![stats::quantile(first, 0.025), stats::median(first), stats::quantile(first, 0.9)]
        }
        "mean_interval" => stats::mean_interval(first, 0.95).to_vec(),
        "line" => vec![stats::fit_line(first).intercept, stats::fit_line(first).slope],
        "shapiro_wilk" => both(stats::shapiro_wilk(first)),
        "levene" => both(stats::levene(first, second)),
        "mann_whitney" => both(stats::mann_whitney(first, second)),
        "student_t" => both(stats::student_t(first, second)),
        "welch_t" => both(stats::welch_t(first, second)),
        "cliffs_delta" => vec![stats::cliffs_delta(first, second)],
        "hedges_g" => vec![stats::hedges_g(first, second)],
        "wilcoxon" => both(stats::wilcoxon(&differences)),
        "equivalence" => vec![stats::equivalence(&differences, margin).p],
        "difference_interval" => stats::shift(second, first, 0.95).interval.to_vec(),
        "change_interval" => stats::shift(second, first, 0.95).change_interval.to_vec(),
        _ => panic!("unknown statistic {statistic}"),
    }
}

fn tolerance(statistic: &str, value: f64) -> f64 {
    match statistic {
        // SciPy's normal quantiles, inside this test, are good to seven digits.
        "shapiro_wilk" => 1e-5 * value.abs() + 1e-12,
        "cliffs_delta" | "line" | "difference_interval" | "change_interval" => {
            1e-8 * value.abs() + 1e-12
        }
        _ => 1e-8 * value.abs(),
    }
}

#[test]
fn every_statistic_matches_scipy() {
    let stored = stored();
    let (mut compared, mut faults) = (0, Vec::new());
    for case in stored["cases"].as_array().unwrap() {
        let (first, second) = (numbers(&case["first"]), numbers(&case["second"]));
        for (statistic, expected) in case["expected"].as_object().unwrap() {
            let expected = numbers(expected);
            let found = compute(statistic, &first, &second, stored["margin"].as_f64().unwrap());
            let agree = |(&a, &b): (&f64, &f64)| {
                let is_near = b.is_finite() && (a - b).abs() <= tolerance(statistic, b);
                a == b || is_near || (a.is_nan() && b.is_nan())
            };
            compared += 1;
            if found.len() != expected.len() || !found.iter().zip(&expected).all(agree) {
                faults
                    .push(format!("{}: {statistic} is {found:?}, not {expected:?}", case["name"]));
            }
        }
    }
    assert!(compared > 900, "{compared}");
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn holms_correction_matches_statsmodels_and_passes_over_undefined_tests() {
    for family in stored()["holm"].as_array().unwrap() {
        let adjusted = stats::holm(&[numbers(&family[0]), vec![f64::NAN]].concat());
        let (undefined, defined) = adjusted.split_last().unwrap();
        assert_eq!(defined, numbers(&family[1]));
        assert!(undefined.is_nan());
    }
}

#[test]
fn empty_samples_give_nan() {
    let names = stored()["cases"][4]["expected"].as_object().unwrap().clone();
    for statistic in names.keys() {
        let found = compute(statistic, &[], &[1.0, 2.0], 0.5);
        assert!(found.iter().all(|value| value.is_nan()), "{statistic}: {found:?}");
    }
}

#[test]
fn interactions_match_statsmodels() {
    let stored = stored();
    let cases = stored["interactions"].as_array().unwrap();
    assert_eq!(cases.len(), 12);
    for case in cases {
        let values: Vec<Vec<Vec<Vec<f64>>>> =
            serde_json::from_value(case["values"].clone()).unwrap();
        let row = |row: &Vec<Vec<f64>>| row.iter().map(|cell| stats::mean(cell)).collect();
        let tables: Vec<Vec<Vec<f64>>> =
            values.iter().map(|seed| seed.iter().map(row).collect()).collect();
        let one = stats::interaction(&tables);
        let found = [one.f, one.freedom[0], one.freedom[1], one.p, one.epsilon, one.corrected_p];
        for (found, expected) in found.into_iter().zip(numbers(&case["expected"])) {
            assert!((found - expected).abs() <= 1e-8 * expected, "{found} is not {expected}");
        }
    }
}

#[test]
fn an_interaction_needs_two_seeds_and_more_than_rounding() {
    let additive = |seed: f64| vec![vec![seed, seed + 0.1], vec![seed + 0.7, seed + 0.1 + 0.7]];
    let crossed = vec![vec![0.0, 1.0], vec![1.0, 0.0]];
    for units in [vec![], vec![crossed], [0.3, 1.1, 2.9, 1e3].map(additive).into()] {
        assert!(stats::interaction(&units).corrected_p.is_nan(), "{units:?}");
    }
}

/// Makes a value with a mean of 1 from a standard normal one.
type Shape = fn(f64) -> f64;

/// How many percent of the 95% intervals of simulated sweeps hold the truth: those of the
/// baseline's mean, of the difference and of the change. The baseline's mean is 10, and the treated
/// mean 8. Runs with one seed are correlated by `pairing`, and the treated side has `lost` fewer.
fn coverage(runs: usize, lost: usize, pairing: f64, shape: Shape) -> [f64; 3] {
    const SWEEPS: u32 = 6000;
    let mut random = Random::stream(1, "coverage", runs as u64, lost as u64);
    let mut counts = [(0.0, 0.0); 3];
    for _ in 0..SWEEPS {
        let seed = |_| {
            let (shared, own) = (random.normal(), random.normal());
            let other = pairing * shared + (1.0 - pairing * pairing).sqrt() * own;
            (10.0 * shape(shared), 8.0 * shape(other))
        };
        let (baseline, mut treated): (Vec<f64>, Vec<f64>) = (0..runs).map(seed).unzip();
        treated[..lost].fill(f64::NAN);
        let shift = stats::shift(&baseline, &treated, 0.95);
        let intervals =
            [stats::mean_interval(&baseline, 0.95), shift.interval, shift.change_interval];
        for (((hits, given), [low, high]), truth) in
            counts.iter_mut().zip(intervals).zip([10.0, -2.0, -20.0])
        {
            *hits += f64::from(low <= truth && truth <= high);
            *given += f64::from(low.is_finite());
        }
    }
    counts.map(|(hits, given)| 100.0 * hits / given)
}

#[test]
fn every_interval_covers_94_to_97_percent_on_normal_data_at_six_and_ten_runs() {
    for (runs, lost, pairing) in [(6, 0, 0.0), (10, 0, 0.0), (6, 0, 0.8), (10, 0, 0.8), (8, 2, 0.5)]
    {
        let found = coverage(runs, lost, pairing, |normal| 1.0 + 0.3 * normal);
        assert!(
            found.iter().all(|share| (94.0..=97.0).contains(share)),
            "{runs}, {lost}: {found:?}"
        );
    }
}

#[test]
fn the_manual_gives_the_coverage_on_normal_and_skewed_data() {
    let manual = std::fs::read_to_string(repository("docs/reports.md")).unwrap();
    let shapes: [(&str, Shape); 3] = [
        ("Normal", |normal| 1.0 + 0.3 * normal),
        ("Log-normal, σ = 0.5", |normal| libm::exp(0.5 * normal - 0.125)),
        ("Log-normal, σ = 1", |normal| libm::exp(normal - 0.5)),
    ];
    let row = |(name, shape): (&str, Shape)| {
        let [six, ten] = [6, 10].map(|runs| coverage(runs, 0, 0.0, shape));
        let cells = (0..3).map(|kind| format!(" {:.1}, {:.1} |", six[kind], ten[kind]));
        format!("| {name} |{}\n", cells.collect::<String>())
    };
    let table = shapes.map(row).concat();
    assert!(manual.contains(&table), "docs/reports.md should have:\n{table}");
}
