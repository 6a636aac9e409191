//! With default settings, the 80 measured robots rank and travel as they do in Revolve2. The
//! reference is the mean of its three minutely different starts.

use crate::support::{fixture, rows, spearman};
use crate::{reference_designs, study, text};
use morphevo::engine::glam::DVec2;
use morphevo::revolve2::Settings;
use morphevo::settings::Value;
use morphevo::walking::{HeightSource, Walking};

/// The least distance of a robot whose own error is counted, in m.
const WALKS: f64 = 0.25;

struct Agreement {
    rank: f64,
    /// Of the mean distances.
    ratio: f64,
    /// Relative, among those that walk.
    median_error: f64,
}

fn agreement(file: &str, seconds: u32, change: impl FnOnce(&mut Settings)) -> Agreement {
    let (ids, designs): (Vec<_>, Vec<_>) = reference_designs().into_iter().unzip();
    let study = study(|settings| {
        settings.trial_seconds = seconds.into();
        change(settings);
    });
    let ours = Vec::from_iter(study.evaluate(&designs).iter().map(|outcome| outcome.score));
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
        let Agreement { rank, ratio, median_error } = agreement("flat.csv", seconds, |_| ());
        assert!(rank >= least_rank && (ratio - 1.0).abs() <= 0.1 && median_error <= 0.06);
    }
}

/// Revolve2 dropped them from 0.04 m above the plane, whatever lay under them. Here all fall by the
/// same gap, which is that less the mean height of the ground within 0.2 m of the start.
#[test]
fn on_the_height_map_robots_rank_as_in_revolve2() {
    let Agreement { rank, ratio, .. } = agreement("rough.csv", 10, |settings| {
        let world = &mut settings.world;
        world.height_map =
            HeightSource::read(&"heightmap.csv".into(), &fixture("revolve2")).unwrap();
        let map = world.ground().unwrap().unwrap();
        let around = (0..25).map(|at| DVec2::new((at % 5).into(), (at / 5).into()) * 0.1 - 0.2);
        world.clearance = 0.04 - around.map(|place| map.height_at(place)).sum::<f64>() / 25.0;
    });
    assert!(rank >= 0.88 && (ratio - 1.0).abs() <= 0.1);
}
