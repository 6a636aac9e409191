//! A height map that is one plane acts as that plane; ridges, peaks and cliffs hold; and the bits
//! depend on the trial alone.

use crate::counting::ALLOCATIONS;
use crate::robots::*;
use morphevo::engine::Random;
use morphevo::engine::articulated::{
    Environment, Geometry, HeightMap, Light, Model, Moment, Physics, Simulation, Start, Trial,
    lift, simulate,
};
use morphevo::engine::glam::{DQuat, DVec2, DVec3};
use morphevo::engine::lanes::InstructionSet;
use morphevo::locomotion::PartKind::{
    ActiveWheel, FixedBrick, IrSensor, LightSensor, PassiveWheel,
};
use morphevo::locomotion::terrain;
use rayon::prelude::*;

const GRAVITY: f64 = 9.81;
const CORE_HALF_HEIGHT: f64 = 0.01775;
const BRICK: f64 = 0.041;

/// A map of `cells` a side, with the `height` of each place.
fn ground(cells: usize, spacing: f64, mut height: impl FnMut(DVec2) -> f64) -> Environment {
    let along = |index: usize| (index as f64 - cells as f64 / 2.0) * spacing;
    let place = |index: usize| DVec2::new(along(index % (cells + 1)), along(index / (cells + 1)));
    let heights = (0..(cells + 1) * (cells + 1)).map(|index| height(place(index)) as f32).collect();
    let map = HeightMap::new(cells + 1, DVec2::splat(spacing), heights).unwrap();
    Environment { height_map: Some(map), ..Environment::default() }
}

/// Heights drawn at random, with slopes of up to 31°.
fn jagged(cells: usize, spacing: f64) -> Environment {
    let mut random = Random::stream(1, "jagged", 0, 0);
    ground(cells, spacing, |_| random.between(-0.3, 0.3) * spacing)
}

/// One body, 205 mm along x.
fn beam() -> Model {
    built(&[
        (FixedBrick, 0, 0, 0),
        (FixedBrick, 0, 1, 0),
        (FixedBrick, 1, 1, 0),
        (FixedBrick, 2, 1, 0),
    ])
}

fn start_at(model: &Model, environment: &Environment, x: f64, y: f64) -> Simulation {
    let trial = Trial { start: Start { x, y, ..Start::default() }, ..Trial::new(model) };
    Simulation::new(&trial, environment, &Physics::default())
}

#[track_caller]
fn assert_near(value: f64, expected: f64, tolerance: f64) {
    assert!((value - expected).abs() <= tolerance, "{value} is not {expected} ± {tolerance}");
}

/// Walking is chaotic, so rounding parts the two in the end.
#[test]
fn a_level_map_gives_the_floors_contacts_and_motion() {
    let level = ground(8, 0.05, |_| -0.25);
    let mut models: Vec<Model> = reference_models().into_iter().step_by(5).collect();
    models.extend(random_models(20, &ALL_PARTS));
    let mut touches = 0;
    for model in &models {
        let trial =
            Trial { start: Start { azimuth: 0.4, ..Start::default() }, ..Trial::new(model) };
        let [mut on_floor, mut on_map] = [&Environment::default(), &level]
            .map(|environment| Simulation::new(&trial, environment, &Physics::default()));
        for _ in 0..8 {
            advance(&mut on_floor, 1);
            advance(&mut on_map, 1);
            assert_eq!(on_map.contacts(), on_floor.contacts());
            touches += on_map.touches().iter().filter(|touch| touch.other.is_none()).count();
        }
        let gap = position(&on_map) + 0.25 * DVec3::Z - position(&on_floor);
        assert_near(gap.length(), 0.0, 2e-5);
    }
    assert!(touches > 300, "{touches}");
}

#[test]
fn a_box_sticks_and_slides_on_a_tilted_map_as_on_a_slope() {
    let (sine, cosine) = libm::sincos(20f64.to_radians());
    let outwards = DVec2::new(0.6, -0.8);
    let downhill = (outwards * cosine).extend(-sine);
    let speed_and_acceleration = |friction| {
        let slope = ground(200, 0.1, |place| -place.dot(outwards) * sine / cosine);
        let cross: Vec<_> = (0..4).map(|slot| (FixedBrick, 0, slot, 0)).collect();
        let mut simulation = start(&built(&cross), &Environment { friction, ..slope });
        advance(&mut simulation, 300);
        let landed = simulation.velocity();
        advance(&mut simulation, 200);
        (simulation.velocity().dot(downhill), simulation.velocity() - landed)
    };
    // All that is left is the contacts' creep of 0.01 m/s for each newton.
    assert_near(speed_and_acceleration(0.6).0, 0.0, 0.01 * 0.0853 * GRAVITY * sine);
    let expected = GRAVITY * (sine - 0.2 * cosine);
    assert_near(speed_and_acceleration(0.2).1.distance(downhill * expected), 0.0, 0.02 * expected);
}

#[test]
fn wheels_roll_up_a_tilted_map_as_on_a_floor_under_tilted_gravity() {
    let wheels = [(PassiveWheel, 3, 2, 0), (PassiveWheel, 3, 3, 0)];
    let tail = [(FixedBrick, 0, 0, 0), (FixedBrick, 1, 1, 0), (FixedBrick, 2, 1, 0)];
    let cart =
        built(&[&tail[..], &wheels, &[(ActiveWheel, 0, 2, 0), (ActiveWheel, 0, 3, 0)]].concat());
    let cart = with_neurons(cart, &[steady(true), steady(false)]);
    let distance = |environment: Environment| {
        let mut simulation = start(&cart, &environment);
        advance(&mut simulation, 400);
        let before = position(&simulation);
        advance(&mut simulation, 400);
        position(&simulation).distance(before)
    };
    let gravity = DQuat::from_rotation_y(0.1) * DVec3::NEG_Z * GRAVITY;
    let expected = distance(Environment { gravity, ..Environment::default() });
    let slope = ground(60, 0.1, |place| place.x * libm::tan(0.1));
    assert!(expected > 0.3, "{expected}");
    assert_near(distance(slope), expected, 0.02 * expected);
}

/// No corner of the beam is over anything higher than 0.
#[test]
fn ridges_and_peaks_carry_a_face_on_coarse_and_fine_maps() {
    let is_near = |a: f64, b: f64| (a.abs() - b).abs() < 1e-6;
    let high = |is_high: bool| if is_high { 0.05 } else { 0.0 };
    let scenes = [
        ("two ridges, coarse", ground(8, 0.05, |at| high(is_near(at.x, 0.05)))),
        ("two ridges, fine", ground(200, 0.002, |at| high(is_near(at.x, 0.05)))),
        ("four needles", ground(200, 0.002, |at| high(is_near(at.x, 0.05) && is_near(at.y, 0.01)))),
        ("a table", ground(200, 0.002, |at| high(at.x.abs() < 0.05 && at.y.abs() < 0.011))),
        ("a kerb", ground(200, 0.002, |at| high(at.x < 0.05))),
    ];
    for (name, environment) in scenes {
        let mut simulation = start(&beam(), &environment);
        assert_near(position(&simulation).z, 0.05 + 0.002 + CORE_HALF_HEIGHT, 1e-6);
        advance(&mut simulation, 1000);
        let sunk = DVec3::Z * (0.05 + CORE_HALF_HEIGHT) - position(&simulation);
        assert!(sunk.z.abs() < 2e-4 && sunk.length() < 0.005, "{name}: {sunk}");
    }
}

/// In the step in which it meets the cliff, the robot moves five times the width of its face.
#[test]
fn a_cliff_stops_a_fast_robot_and_does_not_throw_it_up() {
    let cliff = ground(1000, 0.002, |place| if place.x > 0.601 { 0.3 } else { 0.0 });
    let gravity = DVec3::new(2.0, 0.0, -GRAVITY);
    let mut simulation =
        start_at(&beam(), &Environment { gravity, friction: 0.0, ..cliff }, -0.5, 0.0);
    let mut furthest = DVec3::NEG_INFINITY;
    for _ in 0..260 {
        advance(&mut simulation, 1);
        furthest = furthest.max(position(&simulation));
    }
    assert_near(furthest.x, 0.6 - 2.5 * BRICK + 0.005, 0.007);
    assert!(furthest.z < 0.03, "{furthest}");
}

#[test]
fn beyond_the_edge_its_heights_go_on() {
    let ramp = ground(4, 0.1, |place| 0.5 + 0.1 * place.x);
    for (x, y, height) in [(30.0, 0.0, 0.52), (-30.0, 7.0, 0.48), (0.1, -30.0, 0.51)] {
        let mut simulation = start_at(&core(), &ramp, x, y);
        advance(&mut simulation, 400);
        assert_near(position(&simulation).z, height + CORE_HALF_HEIGHT, 5e-4);
    }

    // Pulled over ice, it leaves the map and slides on at the height of its rim.
    let gravity = DVec3::new(-1.0, 0.0, -GRAVITY);
    let mut simulation = start(&beam(), &Environment { gravity, friction: 0.0, ..ramp });
    advance(&mut simulation, 600);
    assert!(position(&simulation).x < -4.0);
    assert_near(position(&simulation).z, 0.48 + CORE_HALF_HEIGHT, 0.002);
}

#[test]
fn a_robot_starts_above_the_map_and_the_obstacles_on_it() {
    let (beam, start) = (beam(), Start::default());
    let slope = ground(20, 0.1, |place| -1.0 + 0.2 * place.x);
    let on_slope = lift(&beam, start, &slope).unwrap();
    assert_near(on_slope.height, 0.2 * 2.5 * BRICK, 1e-6);
    assert_eq!(on_slope.obstacle, None);

    let obstacles = vec![upright_box([-0.1, 0.0, -1.0], [0.02, 0.1, 0.04])];
    let over_box = lift(&beam, start, &Environment { obstacles, ..slope }).unwrap();
    assert_near(over_box.height, 0.04, 1e-6);
    assert_eq!(over_box.obstacle, Some(0));
}

#[test]
fn sensors_see_the_map() {
    let reading = |sensor, environment: &Environment| {
        let environment = Environment { gravity: DVec3::ZERO, ..environment.clone() };
        let mut simulation = start(&built(&[(sensor, 0, 1, 0)]), &environment);
        advance(&mut simulation, 1);
        f64::from(simulation.inputs()[6])
    };
    // The ray is level with the core's centre, so it meets a bank of 45° that far beyond its foot.
    let bank = |foot: f64| ground(60, 0.01, move |place| (place.x - foot).clamp(0.0, 0.1));
    let wall = upright_box([0.1 + 0.002 + CORE_HALF_HEIGHT + 0.5, 0.0, 0.0], [0.5; 3]);
    let expected = reading(IrSensor, &Environment { obstacles: vec![wall], ..free_space() });
    assert!(expected > 0.5);
    assert_near(reading(IrSensor, &bank(0.1)), expected, 1e-5);
    assert_eq!(reading(IrSensor, &bank(0.28)), 0.0);

    let lamp = |z| vec![Light { position: DVec3::new(1.0, 0.0, z), intensity: 5.0 }];
    assert!(reading(LightSensor, &Environment { lights: lamp(0.35), ..bank(0.28) }) > 0.2);
    assert_near(reading(LightSensor, &Environment { lights: lamp(0.35), ..bank(0.1) }), 0.04, 1e-7);
}

/// The most that the ground stands above any of many points on a robot's boxes.
fn deepest_point(model: &Model, moment: &Moment, map: &HeightMap) -> f64 {
    let mut deepest = f64::NEG_INFINITY;
    for (body, pose) in model.bodies.iter().zip(&moment.poses) {
        for shape in &body.shapes {
            let Geometry::Box { half } = shape.geometry else { continue };
            for index in 0..125 {
                let steps = [index % 5, index / 5 % 5, index / 25].map(f64::from);
                let local = half * (DVec3::from(steps) / 2.0 - 1.0);
                let point = pose.transform(shape.position + shape.rotation * local);
                deepest = deepest.max(map.height_at(point.truncate()) - point.z);
            }
        }
    }
    deepest
}

#[test]
fn walkers_sink_no_deeper_into_jagged_ground_than_into_the_floor() {
    let models: Vec<Model> = reference_models().into_iter().step_by(5).collect();
    let mean_of_worst = |environment: Environment| {
        let map = environment.height_map.as_ref().unwrap();
        let worst = |model: &Model| {
            let mut simulation = start(model, &environment);
            assert!(deepest_point(model, &simulation.moment(), map) < -0.00199);
            let depths = (0..20).map(|_| {
                advance(&mut simulation, 20);
                deepest_point(model, &simulation.moment(), map)
            });
            depths.fold(0.0, f64::max)
        };
        models.par_iter().map(worst).sum::<f64>() / models.len() as f64
    };
    let on_floor = mean_of_worst(ground(2, 1.0, |_| 0.0));
    for spacing in [0.1, 0.03, 0.01] {
        let depth = mean_of_worst(jagged(200, spacing));
        println!("{spacing} m apart: {depth:.5} m deep, and {on_floor:.5} m on level ground");
        assert!(depth < 1.5 * on_floor, "{spacing}: {depth}, {on_floor}");
    }
}

/// Walkers and random robots of every part, some of which start beyond the map's edge.
fn crowd() -> Vec<Model> {
    let mut models: Vec<Model> = reference_models().into_iter().step_by(10).collect();
    models.extend(random_models(11, &ALL_PARTS));
    models
}

fn spread(models: &[Model]) -> Vec<Trial<'_>> {
    let trial = |(number, model): (u32, _)| Trial {
        start: Start { x: 0.05 * f64::from(number), azimuth: number.into(), ..Start::default() },
        ..Trial::new(model)
    };
    (0..).zip(models).map(trial).collect()
}

/// Jagged ground with cliffs, obstacles and a lamp.
fn wilderness() -> Environment {
    let mut random = Random::stream(1, "wilderness", 0, 0);
    let cliffs = ground(60, 0.02, |at| random.between(0.0, 0.01) + 0.05 * (at.y * 8.0).floor());
    let lights = vec![Light { position: DVec3::new(0.3, 0.5, 0.4), intensity: 1.0 }];
    Environment { lights, obstacles: terrain(7).obstacles, ..cliffs }
}

#[test]
fn the_bits_are_the_same_on_every_instruction_set_and_with_any_lane_mates() {
    let (models, environment) = (crowd(), wilderness());
    let trials = spread(&models);
    let run = |trials: &[Trial], set| simulate(trials, &environment, &Physics::default(), 200, set);
    let alone = run(&trials, InstructionSet::SCALAR);
    assert!(alone.iter().all(Result::is_ok));
    for set in InstructionSet::available() {
        assert!(run(&trials, set) == alone, "{set}");
    }
    for seed in 0..6 {
        let mut random = Random::stream(seed, "batch", 0, 0);
        let chosen: Vec<usize> = (0..3 + seed).map(|_| random.index(trials.len())).collect();
        let batch: Vec<Trial> = chosen.iter().map(|&index| trials[index]).collect();
        for (&index, ending) in chosen.iter().zip(run(&batch, InstructionSet::default())) {
            assert!(ending == alone[index], "robot {index} among {chosen:?}");
        }
    }
}

#[test]
fn a_world_on_a_map_is_saved_with_it() {
    let mut simulation = start(&reference_models()[0], &wilderness());
    advance(&mut simulation, 100);
    let mut restored = Simulation::restore(&simulation.save().unwrap()).unwrap();
    advance(&mut simulation, 100);
    advance(&mut restored, 100);
    assert_eq!(restored.fingerprint(), simulation.fingerprint());
}

#[test]
fn stepping_on_a_map_allocates_nothing() {
    let (models, environment) = (crowd(), wilderness());
    let trials = spread(&models);
    let allocations = |steps| {
        rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
            let before = ALLOCATIONS.get();
            simulate(&trials, &environment, &Physics::default(), steps, InstructionSet::default());
            ALLOCATIONS.get() - before
        })
    };
    // The first trial on a map makes its tables.
    assert!(allocations(0) > allocations(0));
    assert_eq!(allocations(400), allocations(0));
}
