//! The CPPN paints the brains that the authors' program painted, and both complexity metrics give
//! their known values.

use crate::{evolved, fixture_text, parse, support};
use morphevo::engine::neural::cppn::Cppn;
use morphevo::engine::neural::recurrent::{Network, Neuron};
use morphevo::locomotion::{
    CPPN_INPUTS, CPPN_OUTPUTS, Complexity, ComplexitySettings, Design, NeuralMetric, Settings,
    paint,
};

fn parameters(brain: &Network) -> impl Iterator<Item = f32> {
    brain.neurons.iter().flat_map(|neuron| match *neuron {
        Neuron::Sigmoid { bias, gain } => [bias, gain, 0.0],
        Neuron::Oscillator { period, phase, gain } => [period, phase, gain],
        Neuron::Coupled { .. } => unreachable!(),
    })
}

/// RoboGen's rounding moves parts by up to 0.7 mm, which moves weights a little and can put a rare
/// one on the other side of the threshold.
#[test]
fn cppns_paint_the_brains_of_the_evolved_robots() {
    let (mut errors, mut flipped) = (Vec::new(), 0);
    for row in support::rows(&fixture_text("cppn.csv")) {
        let weight = |output, input| row[&format!("out{output}_in{input}")].parse().unwrap();
        let cppn = Cppn::minimal(CPPN_INPUTS, CPPN_OUTPUTS, weight);
        let original = evolved(&row["robot"]);
        let painted = paint(original.body().clone(), &cppn, &Settings::default()).brain();
        let original = original.brain();
        errors.extend(parameters(&painted).zip(parameters(&original)).map(|(a, b)| (a - b).abs()));
        for (&a, &b) in painted.weights.iter().zip(&original.weights) {
            match (a == 0.0, b == 0.0) {
                (false, false) => errors.push((a - b).abs()),
                (first, second) => flipped += usize::from(first != second),
            }
        }
    }
    errors.sort_by(f32::total_cmp);
    let [median, high, worst] = [50, 99, 100].map(|it| errors[(errors.len() - 1) * it / 100]);
    println!("{flipped} flipped; of {} errors: {median}, {high}, {worst}", errors.len());
    assert!(errors.len() > 3000 && flipped <= 5);
    assert!(median < 0.001 && high < 0.015 && worst < 0.05);
}

#[test]
fn complexity_from_counts_is_that_of_the_authors_program() {
    let settings = ComplexitySettings { neural: NeuralMetric::Counts, ..Default::default() };
    for row in support::rows(&fixture_text("results.csv")).iter().filter(|row| row["env"] == "1") {
        let complexity = Complexity::of(&evolved(&row["robot"]), &settings);
        let expected = |column: &str| row[column].replace("nan", "0").parse::<f64>().unwrap();
        assert!((complexity.neural - expected("neural")).abs() < 1e-6, "{row:?}");
        assert!((complexity.overall - expected("complexity")).abs() < 1e-6, "{row:?}");
    }
    assert!((Complexity::of(&Design::seed(), &settings).overall - 0.279545).abs() < 1e-6);
}

fn wired(links: &[&str]) -> Complexity {
    let body = "0 E Core 0\n 0 I A 0\n 1 I B 0\n 2 I C 0\n 3 I D 0\n";
    let weights: String = links.iter().map(|link| format!("{link} 1.5\n")).collect();
    Complexity::of(&parse(&format!("{body}{weights}")).unwrap(), &ComplexitySettings::default())
}

#[test]
fn complexity_from_wiring_counts_components_and_each_cycle_once() {
    // The components are {A, B, C}, {D} and one input. A self-loop is no cycle.
    let ring = ["A 0 B 0", "B 0 C 0", "C 0 A 0", "A 0 A 0", "Core 0 A 0", "B 0 D 0"];
    let one_cycle = wired(&ring);
    assert_eq!((one_cycle.integration, one_cycle.specialisation), (3.0 / 2.0, 3.0 / 10.0));
    assert!((one_cycle.neural - 0.2).abs() < 1e-12);
    assert!((one_cycle.overall - (0.7 * 10.0 / 88.0 + 0.3 * 0.2)).abs() < 1e-12);

    assert_eq!(wired(&[&ring[..], &["B 0 A 0"]].concat()).specialisation, 6.0 / 10.0);
    let five_cycles = wired(&[&ring[..], &["B 0 A 0", "C 0 B 0", "A 0 C 0"]].concat());
    assert_eq!(five_cycles.specialisation, 1.0);
}

#[test]
fn a_brain_without_cycles_or_without_crossings_scores_nothing() {
    for links in [&[][..], &["Core 0 A 0", "A 0 B 0"], &["A 0 B 0", "B 0 A 0"]] {
        assert_eq!(wired(links).neural, 0.0);
    }
    assert_eq!(Complexity::of(&Design::bare_core(), &ComplexitySettings::default()).overall, 0.0);
}

#[test]
fn the_largest_fully_connected_brain_is_scored_without_listing_its_cycles() {
    let mut design = parse(&format!("0 E Core 0\n{}", "Core sigmoid\n".repeat(512))).unwrap();
    let mut brain = design.brain();
    brain.weights.fill(1.0);
    design.set_brain(brain);
    assert_eq!(Complexity::of(&design, &ComplexitySettings::default()).specialisation, 1.0);
}
