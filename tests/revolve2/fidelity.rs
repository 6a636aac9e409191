//! With default settings, the 80 measured robots rank and travel as they do in Revolve2. The
//! reference is the mean of its three minutely different starts.

use crate::support::{fixture, rows, spearman};
use crate::{reference_designs, study, text};
use morphevo::engine::articulated::{Simulation, Start, Trial};
use morphevo::revolve2::{Design, Revolve2};
use morphevo::settings::Value;
use morphevo::study::Outcome;
use morphevo::walking::{HeightSource, Walker, Walking};

/// The least distance of a robot whose own error is counted, in m.
const WALKS: f64 = 0.25;

struct Agreement {
    rank: f64,
    /// Of the mean distances.
    ratio: f64,
    /// Relative, among those that walk.
    median_error: f64,
}

/// `evaluate` gives the distances of some designs after that many `seconds`.
fn agreement(file: &str, seconds: u32, evaluate: impl Fn(&[Design]) -> Vec<Outcome>) -> Agreement {
    let (ids, designs): (Vec<_>, Vec<_>) = reference_designs().into_iter().unzip();
    let ours = Vec::from_iter(evaluate(&designs).iter().map(|outcome| outcome.score));
    let (results, column) = (rows(&text(file)), format!("distance_{seconds}"));
    let mean = |id: &String| {
        let starts = results.iter().filter(|row| row["id"] == *id);
        starts.map(|row| row[&column].parse::<f64>().unwrap()).sum::<f64>() / 3.0
    };
    let theirs = Vec::from_iter(ids.iter().map(mean));
    let walkers = ours.iter().zip(&theirs).filter(|(_, theirs)| **theirs >= WALKS);
    let mut errors = Vec::from_iter(walkers.map(|(ours, theirs)| (ours / theirs - 1.0).abs()));
    errors.sort_by(f64::total_cmp);
    let median_error = (errors[(errors.len() - 1) / 2] + errors[errors.len() / 2]) / 2.0;
    let (rank, ratio) =
        (spearman(&ours, &theirs), ours.iter().sum::<f64>() / theirs.iter().sum::<f64>());
    println!(
        "{file}, {seconds} s: Spearman {rank:.3}, ratio {ratio:.3}, median error {median_error:.3}"
    );
    Agreement { rank, ratio, median_error }
}

#[test]
fn on_the_plane_robots_agree_with_revolve2_after_10_and_30_seconds() {
    for (seconds, least_rank) in [(10, 0.92), (30, 0.94)] {
        let study = study(|settings| settings.trial_seconds = seconds.into());
        let Agreement { rank, ratio, median_error } =
            agreement("flat.csv", seconds, |designs| study.evaluate(designs));
        assert!(rank >= least_rank && (ratio - 1.0).abs() <= 0.1 && median_error <= 0.06);
    }
}

/// Revolve2 dropped each from 0.04 m above its place on the plane, whatever lay under it. So each gets
/// the clearance that starts it there.
#[test]
fn on_the_height_map_robots_rank_as_in_revolve2() {
    let map = HeightSource::read(&"heightmap.csv".into(), &fixture("revolve2")).unwrap();
    let on_map = |clearance| {
        study(|settings| {
            settings.trial_seconds = 10.0;
            (settings.world.height_map, settings.world.clearance) = (map.clone(), clearance);
        })
    };
    let evaluate = |design: &Design| {
        let resting_height = |study: Revolve2| {
            let (robot, course) = (study.assemble(design.clone()), study.course());
            let start = Start { azimuth: std::f64::consts::PI, clearance: 0.0, ..Start::default() };
            let trial = Trial { start, ..Trial::new(robot.model()) };
            Simulation::new(&trial, &course.environment, &course.physics).moment().poses[0]
                .translation
                .z
        };
        let clearance = resting_height(study(|_| ())) + 0.04 - resting_height(on_map(0.0));
        on_map(clearance).evaluate(std::slice::from_ref(design))
    };
    let agreement =
        agreement("rough.csv", 10, |designs| designs.iter().flat_map(evaluate).collect());
    assert!(agreement.rank >= 0.88);
}
