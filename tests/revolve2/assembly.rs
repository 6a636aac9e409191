//! Bodies, brains and measures have the values that Revolve2 gives them.

use crate::support::rows;
use crate::{assert_near, design, json_lines, numbers, reference_designs, study, text};
use morphevo::engine::articulated::{Geometry, Simulation, Trial};
use morphevo::engine::glam::{DMat3, DVec3};
use morphevo::revolve2::Design;
use morphevo::walking::{Walker, Walking};

/// The reference rounds to six digits, in m.
const ROUNDING: f64 = 2e-6;

#[test]
fn rigid_bodies_are_those_that_revolve2_compiles() {
    let (study, references) = (study(|_| ()), json_lines("assembly.jsonl"));
    assert_eq!(references.len(), 15);
    for reference in references {
        let robot = study.assemble(design(&reference.to_string()));
        let (model, expected) = (robot.model(), reference["bodies"].as_array().unwrap());
        let number =
            |body: usize| model.bodies[body].joint.map_or(0, |it| 1 + it.motor.unwrap().neuron);
        assert_eq!(model.bodies.len(), expected.len());
        for (index, body) in model.bodies.iter().enumerate() {
            let expected = &expected[number(index)];
            let vector = |key: &str| DVec3::from_slice(&numbers(&expected[key]));
            assert_near(body.mass, expected["mass"].as_f64().unwrap(), 5e-6 * body.mass);
            assert_near(body.centre.distance(vector("centre")), 0.0, ROUNDING);
            if let Some(joint) = body.joint {
                assert_eq!(number(joint.parent), expected["parent"]);
                assert_near(joint.anchor.distance(vector("anchor")), 0.0, ROUNDING);
                assert_near(joint.axis.distance(vector("axis")), 0.0, ROUNDING);
            }
            // Revolve2 turns some boxes' own inertia wrongly in all bodies but the root.
            let (moments, share) =
                (numbers(&expected["inertia"]), if index == 0 { 2e-5 } else { 0.04 });
            let largest = moments.iter().copied().fold(0.0, f64::max);
            let [[xx, xy, xz], [_, yy, yz], [_, _, zz]] = body.inertia.to_cols_array_2d();
            for (own, expected) in [xx, yy, zz, xy, xz, yz].into_iter().zip(moments) {
                assert_near(own, expected, share * largest);
            }
            let boxes = expected["boxes"].as_array().unwrap();
            assert_eq!(body.shapes.len(), boxes.len());
            for expected in boxes.iter().map(numbers) {
                let is_it = |shape: &morphevo::engine::articulated::Shape| {
                    let Geometry::Box { half } = shape.geometry else { return false };
                    let size = (DMat3::from_quat(shape.rotation) * half).abs() * 2.0;
                    shape.position.distance(DVec3::from_slice(&expected)) < ROUNDING
                        && size.distance(DVec3::from_slice(&expected[3..])) < ROUNDING
                };
                assert!(body.shapes.iter().any(is_it), "{}: {expected:?}", reference["name"]);
            }
        }
        let height = starting_height(&study, &robot);
        assert_near(height, reference["start_height"].as_f64().unwrap(), ROUNDING);
    }
}

fn starting_height(study: &impl Walking, robot: &impl Walker) -> f64 {
    let (course, mut trial) = (study.course(), Trial::new(robot.model()));
    trial.start.clearance = 0.0;
    Simulation::new(&trial, &course.environment, &course.physics).moment().poses[0].translation.z
}

#[test]
fn hinges_pair_with_their_parents_and_grandparents_and_with_siblings_if_asked() {
    for (_, design) in reference_designs() {
        let pairs = Vec::from_iter(design.pairs().iter().map(|pair| pair.hinges));
        assert_eq!(design.body().neighbours(false), pairs);
        assert_eq!(design.body().intersection(), None);
    }
    // Four hinges on the core add six pairs to one along each leg.
    assert_eq!(Design::named("spider_v1").unwrap().body().neighbours(true).len(), 10);
}

#[test]
fn targets_are_those_of_revolve2s_oscillators_and_change_exactly_on_time() {
    let (study, designs, references) =
        (study(|_| ()), reference_designs(), json_lines("cpg.jsonl"));
    assert_eq!(references.len(), 5);
    for reference in references {
        let (_, design) =
            designs.iter().find(|(id, _)| id.parse::<u64>().unwrap() == reference["id"]).unwrap();
        let (robot, course) = (study.assemble(design.clone()), study.course());
        let mut simulation =
            Simulation::new(&Trial::new(robot.model()), &course.environment, &course.physics);
        let hinges = robot.model().bodies.iter().filter_map(|it| Some(it.joint?.motor?.neuron));
        for step in 1..=5999 {
            simulation.step().unwrap();
            // Rounding to 32 bits adds up over the ticks.
            let (expected, tolerance) = match step / 10 {
                0 => (vec![0.0; design.internal().len()], 0.0),
                tick @ 1..=40 => (numbers(&reference["targets"][tick - 1]), 2e-6),
                599 => (numbers(&reference["target_599"]), 2e-5),
                _ => continue,
            };
            for (joint, hinge) in simulation.joints().iter().zip(hinges.clone()) {
                assert_near(joint.target, expected[hinge], tolerance);
            }
        }
    }
}

#[test]
fn measures_of_shape_are_revolve2s_and_symmetry_is_a_true_share() {
    let study = study(|_| ());
    let references = rows(&text("measures.csv"));
    assert_eq!(references.len(), 80);
    for ((id, design), row) in reference_designs().into_iter().zip(references) {
        assert_eq!(id, row["id"]);
        let (shape, value) =
            (study.assemble(design).shape(), |name: &str| row[name].parse::<f64>().unwrap());
        assert_near(shape.branching, value("branching"), 1e-6);
        assert_near(shape.limbs, value("limbs"), 1e-6);
        assert_near(shape.limb_length, value("length_of_limbs"), 1e-6);
        assert_near(shape.coverage, value("coverage"), 1e-6);
        let (depth, width) = (value("depth"), value("width"));
        let proportion = row["proportion"].parse().unwrap_or(depth.min(width) / depth.max(width));
        assert_near(shape.proportion, proportion, 1e-6);
        assert!((0.0..=1.0).contains(&shape.symmetry));
    }
    for (name, symmetry) in
        [("spider_v1", 1.0), ("gecko_v1", 1.0), ("gecko_v2", 1.0), ("snake_v1", 0.0)]
    {
        assert_eq!(
            study.assemble(Design::named(name).unwrap()).shape().symmetry,
            symmetry,
            "{name}"
        );
    }
}
