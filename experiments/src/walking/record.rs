//! Recording a trial for replay.

use super::course::{self, Course, Entry};
use super::measures::Scoring;
use super::walker::{Anatomy, Entrant, PortLabel};
use crate::recording::{self, Brain, Motion, Node, Recording, Scene, Solid, Spatial};
use crate::study::{Outcome, Trial};
use glam::{DQuat, DVec3};
use morphevo_engine::articulated::{
    Diverged, Ending, Geometry, Moment, Route, Simulation, TripwireMonitor,
};
use morphevo_engine::neural::recurrent::{Network, Neuron};

/// The time between frames, in seconds, if the step divides it.
const FRAME_TIME: f64 = 0.02;
/// Of a body's translation in m and of its quaternion.
const POSE_RESOLUTIONS: [f32; 7] = [1e-4, 1e-4, 1e-4, 2e-4, 2e-4, 2e-4, 2e-4];
/// In m.
const SCORE_RESOLUTION: f32 = 1e-4;

/// Runs a trial alone, and calls `watch` at the start and after each sound step, with the moment
/// at which the robot was scored once that has come, and whether the trial is over.
pub(super) fn follow(
    course: &Course,
    entry: &Entry,
    mut watch: impl FnMut(&Simulation, Option<&Moment>, bool),
) -> Result<Ending, Diverged> {
    let mut simulation = Simulation::new(&entry.trial, &course.environment, &course.physics);
    let (mut monitor, mut marked) = (TripwireMonitor::new(&entry.trial), None);
    watch(&simulation, None, false);
    loop {
        simulation.step()?;
        if simulation.steps() == entry.trial.mark {
            marked = Some(simulation.moment());
        }
        let trip = monitor.as_mut().and_then(|monitor| monitor.check(&simulation));
        let is_over = trip.is_some() || simulation.steps() == course.steps;
        watch(&simulation, marked.as_ref(), is_over);
        if is_over {
            let last = simulation.moment();
            return Ok(Ending { marked: marked.unwrap_or_else(|| last.clone()), last, trip });
        }
    }
}

/// A trial that diverges or is cut short is recorded up to that step. A robot that does not fit at
/// its start has no motion.
pub(super) fn record(
    course: &Course,
    entrant: &Entrant,
    trial: Trial,
    score: impl Fn(&Scoring, &Moment) -> f64,
) -> (Outcome, Option<Recording>) {
    let entry = course.enter(entrant, trial);
    if entry.misfit.is_some() {
        return (entry.scoring.outcome(None), None);
    }
    let stride = (FRAME_TIME / course.physics.time_step).round().max(1.0) as u32;
    let (mut frames, mut step_hashes) = (Vec::new(), Vec::new());
    let ending = follow(course, &entry, |simulation, marked, is_over| {
        if simulation.steps() > 0 {
            step_hashes.push(simulation.fingerprint() as u32);
        }
        if simulation.steps() % stride == 0 || is_over {
            // The score stops at the mark, while the robot walks on.
            let now = simulation.moment();
            frames.push(frame(&now, score(&entry.scoring, marked.unwrap_or(&now))));
        }
    });

    let (model, anatomy) = (entrant.robot.model(), entrant.robot.anatomy());
    let mut resolutions = POSE_RESOLUTIONS.repeat(model.bodies.len());
    resolutions.push(SCORE_RESOLUTION);
    let recording = Recording {
        scene: Scene::Spatial(scene(course, &entry, &anatomy)),
        motion: Motion::new(f64::from(stride) * course.physics.time_step, resolutions, &frames),
        step_hashes,
        brain: brain(&model.brain, &anatomy.ports),
    };
    (course::outcome(&entry.scoring, &ending), Some(recording))
}

fn frame(moment: &Moment, score: f64) -> Vec<f32> {
    let poses = (moment.poses.iter())
        .flat_map(|pose| pose.translation.to_array().into_iter().chain(pose.rotation.to_array()));
    poses.chain([score]).map(|value| value as f32).collect()
}

fn narrow<const N: usize>(values: [f64; N]) -> [f32; N] {
    values.map(|value| value as f32)
}

fn solid(geometry: Geometry, position: DVec3, rotation: DQuat) -> Solid {
    let (is_cylinder, half) = match geometry {
        Geometry::Box { half } => (false, half.to_array()),
        Geometry::Cylinder { radius, half_length } => (true, [radius, radius, half_length]),
    };
    let (position, rotation) = (narrow(position.to_array()), narrow(rotation.to_array()));
    Solid { is_cylinder, half: narrow(half), position, rotation }
}

fn scene(course: &Course, entry: &Entry, anatomy: &Anatomy) -> Spatial {
    let mut parts: Vec<recording::Part> = (anatomy.parts.iter())
        .map(|part| recording::Part {
            name: part.name.clone(),
            kind: part.kind.into(),
            colour: part.colour,
            parent: part.parent.map(|parent| parent as u32),
            solids: Vec::new(),
        })
        .collect();
    let (bodies, environment) = (&entry.trial.model.bodies, &course.environment);
    for (index, body) in (0..).zip(bodies) {
        for shape in &body.shapes {
            parts[shape.part]
                .solids
                .push((index, solid(shape.geometry, shape.position, shape.rotation)));
        }
    }
    Spatial {
        parts,
        bodies: bodies.len() as u32,
        floor: environment.has_flat_floor(),
        height_map: environment.height_map.clone(),
        obstacles: (environment.obstacles.iter())
            .map(|it| solid(Geometry::Box { half: it.half }, it.position, it.rotation))
            .collect(),
        lights: environment.lights.iter().map(|light| narrow(light.position.to_array())).collect(),
        targets: course.route.iter().flat_map(targets).collect(),
        scored_at: (f64::from(entry.trial.mark) * course.physics.time_step) as f32,
    }
}

fn targets(route: &Route) -> impl Iterator<Item = [f32; 3]> {
    route.waypoints.iter().map(|point| narrow([point.x, point.y, route.tolerance]))
}

fn brain(network: &Network, ports: &[PortLabel]) -> Brain {
    let node = |(source, port): (usize, &PortLabel)| {
        let neuron = source.checked_sub(network.inputs).map(|index| network.neurons[index]);
        let oscillates = matches!(neuron, Some(Neuron::Oscillator { .. } | Neuron::Coupled { .. }));
        Node { label: port.label.clone(), layer: port.layer, oscillates }
    };
    Brain {
        nodes: ports.iter().enumerate().map(node).collect(),
        links: network.links().map(|(from, to, weight)| (from as u32, to as u32, weight)).collect(),
    }
}
