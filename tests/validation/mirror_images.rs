//! The solver has no left or right. Its sweeps stop before they converge, so the order of a robot's
//! limbs and corners leaves a trace; that must be no more than noise, and vanish with more sweeps.

use crate::robots::reference_models;
use crate::support::fixture;
use morphevo::Study;
use morphevo::engine::Random;
use morphevo::engine::articulated::{Body, Model, Physics, Sensor, Start, Trial, simulate};
use morphevo::engine::glam::{DMat3, DQuat, DVec2, DVec3};
use morphevo::engine::lanes::InstructionSet;
use morphevo::locomotion::{Design, Locomotion, Settings, terrain};

const STARTS: usize = 4;
const FLIP: DVec3 = DVec3::new(1.0, -1.0, 1.0);

/// The robot reflected in the plane y = 0. Each body's limbs are listed in the opposite order, as
/// they are when the left and right slots of a design are swapped.
fn mirror_image(model: &Model) -> Model {
    assert!(model.sensors.iter().all(|sensor| *sensor == Sensor::Imu));
    let (mut image, mut pending) = (Model { bodies: Vec::new(), ..model.clone() }, vec![(0, 0)]);
    while let Some((index, new_parent)) = pending.pop() {
        let is_child =
            |child: &usize| model.bodies[*child].joint.is_some_and(|it| it.parent == index);
        let children = (0..model.bodies.len()).filter(is_child);
        pending.extend(children.map(|child| (child, image.bodies.len())));
        image.bodies.push(reflected(model.bodies[index].clone(), new_parent));
    }
    // The IMU feels the opposite acceleration along y, and the opposite spin about x and z.
    for input in (1..model.brain.inputs).step_by(2) {
        for neuron in 0..model.brain.neurons.len() {
            image.brain.set_weight(input, neuron, -model.brain.weight(input, neuron));
        }
    }
    image
}

fn reflected(mut body: Body, parent: usize) -> Body {
    body.centre *= FLIP;
    body.inertia = DMat3::from_diagonal(FLIP) * body.inertia * DMat3::from_diagonal(FLIP);
    for shape in &mut body.shapes {
        shape.position *= FLIP;
        let [x, y, z, w] = shape.rotation.to_array();
        shape.rotation = DQuat::from_xyzw(-x, y, -z, w);
    }
    if let Some(joint) = &mut body.joint {
        (joint.parent, joint.anchor, joint.axis) =
            (parent, joint.anchor * FLIP, -joint.axis * FLIP);
    }
    body
}

/// Where each robot's core ends, from each of some starts that are moved as the audit moves them.
fn end_positions(models: &[Model], seed: u64) -> Vec<DVec2> {
    let mut random = Random::stream(seed, "moved starts", 0, 0);
    let mut moved = |model| {
        let [x, y] = [(); 2].map(|()| random.between(-1e-4, 1e-4));
        let azimuth = random.between(-0.01, 0.01).to_radians();
        let clearance = Start::default().clearance + random.between(0.0, 1e-5);
        Trial { start: Start { x, y, azimuth, clearance }, ..Trial::new(model) }
    };
    let trials: Vec<Trial> =
        models.iter().flat_map(|model| [(); STARTS].map(|()| moved(model))).collect();
    let set = InstructionSet::default();
    let endings = simulate(&trials, &terrain(1), &Physics::default(), 2000, set);
    endings.into_iter().map(|it| it.unwrap().last.poses[0].translation.truncate()).collect()
}

/// Where a robot ends, where it ends from a moved start, and where its image does from that start.
#[derive(Clone, Copy)]
struct Ends {
    plain: DVec2,
    moved: DVec2,
    image: DVec2,
}

/// The mean of a measure, and its standard error over the robots.
fn mean(name: &str, ends: &[Ends], measure: impl Fn(Ends) -> f64) -> (f64, f64) {
    let of_robot = |ends: &[Ends]| ends.iter().copied().map(&measure).sum::<f64>() / STARTS as f64;
    let values: Vec<f64> = ends.chunks(STARTS).map(of_robot).collect();
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean) * (value - mean)).sum();
    let error = (squares / (count - 1.0) / count).sqrt();
    println!("{name}: {:.0} ± {:.0} mm", 1000.0 * mean, 1000.0 * error);
    (mean, error)
}

#[test]
fn mirror_images_favour_no_side_and_differ_in_distance_as_moved_starts_do() {
    let models = reference_models();
    let images: Vec<Model> = models.iter().map(mirror_image).collect();
    let (plain, moved) = (end_positions(&models, 1), end_positions(&models, 2));
    let ends: Vec<Ends> = (plain.into_iter().zip(moved).zip(end_positions(&images, 2)))
        .map(|((plain, moved), image)| Ends { plain, moved, image })
        .collect();

    let gap = |a: DVec2, b: DVec2| (a.length() - b.length()).abs();
    mean("distance", &ends, |it| it.plain.length());
    mean("its gap to the image's", &ends, |it| gap(it.plain, it.image));
    mean("its gap to a moved start's", &ends, |it| gap(it.plain, it.moved));
    for (mean, error) in [
        mean("the excess", &ends, |it| gap(it.plain, it.image) - gap(it.plain, it.moved)),
        mean("drift to the left", &ends, |it| (it.plain.y + it.image.y) / 2.0),
        mean("the image's gain", &ends, |it| it.image.length() - it.plain.length()),
    ] {
        assert!(mean.abs() < 3.0 * error, "{mean} ± {error}");
    }
}

#[test]
fn a_converged_solver_gives_mirror_images_one_score() {
    let mut settings = Settings::default();
    (settings.physics.normal_sweeps, settings.physics.friction_sweeps) = (100, 100);
    let designs = ["left", "right"]
        .map(|side| Design::load(fixture(&format!("worlds/mirror/{side}.txt"))).unwrap());
    for outcome in Locomotion::new(settings).unwrap().evaluate(&designs) {
        println!("{:.5} m", outcome.score);
        assert!((outcome.score - 0.0637).abs() < 1e-4, "{}", outcome.score);
    }
}
