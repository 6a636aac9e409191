//! Four simple scenes follow MuJoCo's traces.
//!
//! morphevo takes semi-implicit Euler steps where MuJoCo takes Runge-Kutta ones, so it errs by about
//! what happens in one step. Each bound is therefore a speed of the scene times the step, and holds
//! at the default 5 ms and at Revolve2's own 1 ms alike.

use crate::support::rows;
use crate::{assert_near, design, study, text};
use morphevo::engine::articulated::{Environment, Model, Physics, Simulation, Start, Trial};
use morphevo::engine::glam::DVec3;
use morphevo::engine::neural::recurrent::Neuron;
use morphevo::walking::{Walker, Walking};
use std::f64::consts::PI;

const STEPS: [f64; 2] = [0.005, 0.001];

fn model(modules: &str) -> Model {
    let json = format!(r#"{{"version": "v1", "modules": [{{"type": "core"}}{modules}]}}"#);
    study(|_| ()).assemble(design(&json)).model().clone()
}

fn physics(time_step: f64) -> Physics {
    study(|it| it.physics.time_step = time_step).course().physics
}

fn core_at(clearance: f64, time_step: f64) -> Simulation {
    let model = model("");
    let trial =
        Trial { start: Start { azimuth: PI, clearance, ..Start::default() }, ..Trial::new(&model) };
    Simulation::new(&trial, &Environment::default(), &physics(time_step))
}

/// Steps through a trace, and gives the greatest `error` and the last.
fn follow(
    name: &str,
    simulation: &mut Simulation,
    time_step: f64,
    error: impl Fn(&Simulation, &dyn Fn(&str) -> f64) -> f64,
) -> [f64; 2] {
    let (mut worst, mut last) = (0.0, f64::NAN);
    let stride = (time_step / 0.001).round() as usize;
    for row in rows(&text(&format!("traces/{name}.csv"))).iter().step_by(stride).skip(1) {
        simulation.step().unwrap();
        last = error(simulation, &|column| row[column].parse().unwrap());
        worst = last.max(worst);
    }
    println!("{name} at {time_step} s: at worst {worst:.5}, and at the end {last:.6}");
    [worst, last]
}

fn distance_off(simulation: &Simulation, value: &dyn Fn(&str) -> f64) -> f64 {
    simulation.moment().poses[0].translation.distance(["x", "y", "z"].map(value).into())
}

#[test]
fn a_dropped_core_lands_and_comes_to_rest_as_in_mujoco() {
    for time_step in STEPS {
        let mut simulation = core_at(0.05, time_step);
        let [worst, _] = follow("drop", &mut simulation, time_step, distance_off);
        // It lands at 1 m/s, and rests 0.108 mm deep.
        assert_near(worst, 0.0, 1.0 * time_step);
        assert_near(simulation.moment().poses[0].translation.z, 0.03015 - 0.000108, 2e-6);
    }
}

#[test]
fn a_shoved_core_slides_as_in_mujoco_and_further_on_the_diagonal() {
    for time_step in STEPS {
        for (name, way) in [("slide_x", DVec3::X), ("slide_diagonal", DVec3::new(1.0, 1.0, 0.0))] {
            let mut simulation = core_at(0.0, time_step);
            (0..(1.0 / time_step) as u32).for_each(|_| simulation.step().unwrap());
            simulation.push(way.normalize());
            let [worst, _] = follow(name, &mut simulation, time_step, distance_off);
            // It starts at 1 m/s.
            assert_near(worst, 0.0, 1.0 * time_step);
        }
    }
}

#[test]
fn a_servo_steps_to_its_target_and_into_its_limit_as_in_mujoco() {
    let limb =
        r#", {"type": "hinge", "parent": 0, "slot": 0}, {"type": "brick", "parent": 1, "slot": 0}"#;
    let space = Environment { gravity: DVec3::ZERO, floor: false, ..Environment::default() };
    for time_step in STEPS {
        // Each with the hinge's top speed, in rad/s.
        for (column, target, speed) in [("angle_a", 0.5, 17.0), ("angle_b", PI / 3.0, 36.0)] {
            let mut model = model(limb);
            let start = [(target / (PI / 3.0)) as f32, 0.0];
            model.brain.neurons = vec![Neuron::Coupled { rate: 0.0, start, bound: 1.0 }];
            let physics = Physics { first_tick: 1, ..physics(time_step) };
            let mut simulation = Simulation::new(&Trial::new(&model), &space, &physics);
            simulation.step().unwrap();
            let error = |it: &Simulation, value: &dyn Fn(&str) -> f64| {
                (it.joint_angles()[0] - value(column)).abs()
            };
            let [worst, last] = follow("hinge_step", &mut simulation, time_step, error);
            assert_near(worst, 0.0, speed * time_step);
            assert_near(last, 0.0, 0.005);
        }
    }
}
