//! The tasks score what they say, for both kits, and so do the laws that both can use.

use crate::{assert_near, design, study};
use morphevo::engine::articulated::{Simulation, Trial};
use morphevo::revolve2::{Design, Settings};
use morphevo::walking::{ContactModel, FrictionShape, Scenario, Walker, Walking};
use morphevo::{Outcome, Study, Task, locomotion};
use std::f64::consts::SQRT_2;

fn measure(task: &impl Task, outcome: &Outcome, name: &str) -> f64 {
    outcome.measures[task.measures().iter().position(|it| it.name == name).unwrap()]
}

/// A named robot's score, and some of its measures.
fn trial<const N: usize>(
    name: &str,
    measures: [&str; N],
    change: impl FnOnce(&mut Settings),
) -> (f64, [f64; N]) {
    let study = study(change);
    let outcome = study.evaluate(&[Design::named(name).unwrap()]).remove(0);
    (outcome.score, measures.map(|name| measure(&study, &outcome, name)))
}

#[test]
fn directed_scores_the_distance_along_its_heading_less_the_drift() {
    let (score, [x, y]) = trial("gecko_v1", ["end_x", "end_y"], |it| {
        (it.task, it.directed.heading, it.directed.drift_penalty) = (Scenario::Directed, 90.0, 0.5);
    });
    assert!(x.abs() > 0.01 && y.abs() > 0.01);
    assert_near(score, y - 0.5 * x.abs(), 1e-12);
}

#[test]
fn turning_scores_whole_turns_until_the_core_tips() {
    let turning =
        |tilt| move |it: &mut Settings| (it.task, it.turning.max_tilt) = (Scenario::Turning, tilt);
    let (score, [degrees]) = trial("spider_v1", ["total_turn"], turning(180.0));
    assert!(degrees.abs() > 10.0);
    assert_near(score.to_degrees(), degrees, 1e-3);
    assert_eq!(trial("spider_v1", [], turning(0.0)).0, 0.0);
}

#[test]
fn a_route_through_a_robots_own_path_is_finished_and_pays_for_its_length() {
    let position =
        |seconds| trial("gecko_v1", ["end_x", "end_y"], |it| it.trial_seconds = seconds).1;
    let points @ [[ax, ay], [bx, by]] = [position(10.0), position(20.0)];
    let route = |penalty| {
        trial("gecko_v1", ["waypoints_reached"], move |it| {
            it.task = Scenario::Waypoints;
            (it.waypoints.points, it.waypoints.steering) = (points.into(), 0.0);
            it.waypoints.path_penalty = penalty;
        })
    };
    let (legs, (free, [reached])) =
        (libm::hypot(ax, ay) + libm::hypot(bx - ax, by - ay), route(0.0));
    assert_eq!(reached, 2.0);
    assert_near(free, legs, 1e-12);
    // It stops within the tolerance of the last point, and wobbles on the way.
    let path = free - route(1.0).0;
    assert!(legs - 0.1 * SQRT_2 < path && path < 4.0 * legs, "{path} for {legs}");
}

#[test]
fn steering_holds_back_the_hinges_on_one_side_alone() {
    let study = study(|_| ());
    let (course, robot) = (study.course(), study.assemble(Design::named("spider_v1").unwrap()));
    let route = morphevo::engine::articulated::Route {
        waypoints: vec![[0.0, -9.0].into()],
        tolerance: 0.1,
        steering: 7.0,
    };
    let targets = |route| {
        let trial = Trial { route, ..Trial::new(robot.model()) };
        let mut simulation = Simulation::new(&trial, &course.environment, &course.physics);
        // Drifting to +x puts it anticlockwise of a target along -y.
        simulation.push([3.0, -3.0, 3.0].into());
        (0..20).for_each(|_| simulation.step().unwrap());
        simulation.joints().into_iter().map(|joint| joint.target)
    };
    let anchors = robot.model().bodies.iter().filter_map(|body| Some(body.joint?.anchor.x));
    for ((steered, free), x) in targets(Some(&route)).zip(targets(None)).zip(anchors) {
        assert_near(steered / free, if x < -0.01 { 0.1335 } else { 1.0 }, 0.002);
    }
}

#[test]
fn a_robot_at_rest_does_not_creep() {
    for friction_model in [FrictionShape::Pyramid, FrictionShape::Cone] {
        let study = study(|it| it.physics.friction_model = friction_model);
        let core = design(r#"{"version": "v1", "modules": [{"type": "core"}]}"#);
        assert_near(study.evaluate(&[core])[0].score, 0.0, 1e-4);
    }
}

#[test]
fn a_capped_servo_starts_at_its_cap_and_an_uncapped_one_far_above() {
    let first_torque = |is_capped| {
        let study = study(|it| (it.motors.cap_torque, it.motors.servo_torque) = (is_capped, 0.3));
        let (course, robot) = (study.course(), study.assemble(Design::named("gecko_v1").unwrap()));
        let mut simulation =
            Simulation::new(&Trial::new(robot.model()), &course.environment, &course.physics);
        (0..11).for_each(|_| simulation.step().unwrap());
        simulation.joints().iter().map(|joint| joint.torque.abs()).fold(0.0, f64::max)
    };
    assert_near(first_torque(true), 0.3, 0.003);
    assert!(first_torque(false) > 3.0);
}

#[test]
fn a_paying_robot_is_scored_early_by_its_share_of_the_largest_body() {
    // Six bricks and six hinges, of 19 hinges at most.
    let (_, [time]) = trial("gecko_v1", ["scored_after"], |it| it.cost = true);
    assert_near(time, 30.0 * (1.0 - 24.0 / 57.0), 0.005);
}

#[test]
fn robogens_robots_do_not_bounce_on_damped_contacts_and_have_the_same_tasks() {
    let highest_bounce = |contact_model| {
        let mut settings = locomotion::Settings::default();
        settings.physics.contact_model = contact_model;
        let study = locomotion::Locomotion::new(settings).unwrap();
        let core = study.assemble(locomotion::Design::bare_core());
        let mut trial = Trial::new(core.model());
        trial.start.clearance = 0.05;
        let mut simulation = Simulation::new(&trial, study.environment(), study.physics());
        let heights = (0..200)
            .map(|_| simulation.step().map(|()| simulation.moment().poses[0].translation.z));
        heights.skip(22).map(Result::unwrap).fold(0.0, f64::max) - 0.01775
    };
    assert!(
        highest_bounce(ContactModel::Springy) > 0.002
            && highest_bounce(ContactModel::Damped) < 0.0005
    );

    let walker =
        locomotion::Design::load(crate::support::fixture("locomotion/robots/r001.json")).unwrap();
    let scores = [Scenario::Directed, Scenario::Waypoints, Scenario::Turning].map(|task| {
        let study =
            locomotion::Locomotion::new(locomotion::Settings { task, ..Default::default() })
                .unwrap();
        study.evaluate(std::slice::from_ref(&walker))[0].score
    });
    assert!(scores.iter().all(|score| score.abs() > 1e-3), "{scores:?}");
}

#[test]
fn a_body_scores_by_sliding_downhill_unless_a_motor_is_needed() {
    let bricks = (0..4).map(|parent| format!(r#",{{"type":"brick","parent":{parent},"slot":0}}"#));
    let text =
        format!(r#"{{"version":"v1","modules":[{{"type":"core"}}{}]}}"#, String::from_iter(bricks));
    let bar = Design::parse(&morphevo::RobotFile::new("t.json", text), false, &mut Vec::new());
    let designs = [bar.unwrap(), Design::named("gecko_v1").unwrap()];
    let scores = |needs_motor| {
        let outcomes = study(|it| {
            (it.limits.needs_motor, it.world.gravity) = (needs_motor, [9.0, 0.0, -4.0]);
            it.trial_seconds = 1.0;
        })
        .evaluate(&designs);
        [outcomes[0].score, outcomes[1].score]
    };
    let [bar, gecko] = scores(false);
    assert!(bar > 0.1 && gecko > 0.1);
    assert_eq!(scores(true), [0.0, gecko]);
}
