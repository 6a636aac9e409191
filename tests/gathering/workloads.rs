//! The workloads give their golden hashes, and the full load really is one: every sensor is read,
//! and every robot keeps moving.

use crate::setup::mean;
use morphevo::gathering::{Gathering, Settings, workloads};
use morphevo::settings::Assignment;
use morphevo::study::Trial;
use morphevo::{Catalog, Encoding, Study};

#[test]
fn at_full_load_five_sensors_drive_both_wheels_at_over_half_speed_to_the_last_step() {
    let workload = workloads::full_load();
    assert_eq!(workload.settings, ["environment=medium", "grip.enabled=false"]);
    let mut settings = Settings {
        environment: morphevo::gathering::settings::Environment::Medium,
        ..Settings::default()
    };
    settings.grip.enabled = false;
    let study = Gathering::new(settings).unwrap();
    let controller = study.encoding().read_robot(&workload.robots[0], &mut Vec::new()).unwrap();
    // The ground sensor costs 0.1, and each mid-sized cone 0.05.
    assert!((study.encoding().morphology.complexity(&controller.sensors) - 0.3).abs() < 0.001);
    for (from, to) in (1..=5).flat_map(|from| [(from, 6), (from, 7)]) {
        assert!(
            controller
                .network
                .links
                .iter()
                .any(|link| (link.from, link.to) == (from, to) && link.weight != 0.0)
        );
    }

    let mut world = study.world(&controller, Trial::fresh(0)).unwrap();
    let step = |_| {
        let before = world.state();
        world.advance(1);
        let moves = before
            .robots
            .into_iter()
            .zip(world.state().robots)
            .map(|(a, b)| (a.placement, b.placement));
        mean(moves.map(|(a, b)| libm::hypotf(a.x - b.x, a.y - b.y).into())) / 0.1
    };
    let speeds: Vec<f64> = (0..10_000).map(step).collect();
    println!("mean speed {:.3} m/s", mean(speeds.clone()));
    assert!(speeds.chunks(250).all(|stretch| mean(stretch.to_vec()) > 0.15));
    assert!((0..20).all(|robot| (0..5).all(|sensor| world.reading(robot, sensor).is_some())));
}

#[test]
fn both_workloads_give_their_golden_hashes() {
    let workloads = [workloads::full_load(), workloads::evolved()];
    let hashes = workloads.each_ref().map(|workload| {
        let settings: Vec<Assignment> =
            workload.settings.iter().map(|setting| setting.parse().unwrap()).collect();
        let config = Catalog::builtin().load("gathering").unwrap().with(&settings).unwrap();
        let experiment = config.experiment().unwrap();
        let trials: Vec<Trial> = (0..workload.trials).map(Trial::fresh).collect();
        let outcomes = experiment.evaluate(&workload.robots, &trials).unwrap();
        Some(workload.fingerprint(&*experiment, &outcomes).unwrap())
    });
    assert_eq!(hashes, workloads.map(|workload| workload.golden_hash), "{hashes:#x?}");
}
