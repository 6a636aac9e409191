//! What goes on inside a walker in each step: its joints, contacts, sensors and neurons.

use super::course::Course;
use super::record::{IMU_LABELS, follow};
use super::robot::{Part, Robot};
use crate::recording::{Channel, SignalSink};
use crate::study::Trial;
use morphevo_engine::articulated::Simulation;

/// Where a channel's value comes from. An index is of a rigid body, or of an input or a neuron.
#[derive(Clone, Copy)]
enum Source {
    Angle(usize),
    Speed(usize),
    Target(usize),
    Torque(usize),
    TerrainContacts(usize),
    OwnContacts(usize),
    Input(usize),
    Neuron(usize),
}

/// Runs a trial, and gives `sink` its signals after each step. Says whether the robot fits at its
/// start, and so has any.
pub(super) fn emit(
    course: &Course,
    robot: &Robot,
    trial: Trial,
    sink: &mut dyn SignalSink,
) -> bool {
    let entry = course.enter(robot, trial);
    if entry.misfit.is_some() {
        return false;
    }
    let (channels, sources): (Vec<Channel>, Vec<Source>) =
        body_channels(robot).into_iter().chain(brain_channels(robot)).unzip();
    if sink.begin(&channels, course.steps, course.physics.time_step) {
        // A trial that diverges has signals up to that step.
        let _ = follow(course, &entry, |simulation, _, _| {
            if sink.wants(simulation.steps()) {
                sink.sample(simulation.steps(), &values(simulation, &sources));
            }
        });
    }
    true
}

fn channel(part: &Part, signal: &str, unit: &'static str) -> Channel {
    Channel { object: part.name.clone(), signal: signal.to_owned(), unit }
}

/// A rigid body goes by the name of the core, or of the part whose joint carries it.
fn body_channels(robot: &Robot) -> Vec<(Channel, Source)> {
    let parts = robot.design().body().parts().iter();
    let carriers = parts.filter(|part| part.kind.is_core() || part.kind.has_joint());
    let mut channels = Vec::new();
    for (body, part) in carriers.enumerate() {
        let mut add = |signal, unit, source| channels.push((channel(part, signal, unit), source));
        if part.kind.has_joint() {
            add("angle", "rad", Source::Angle(body));
            add("speed", "rad/s", Source::Speed(body));
        }
        if part.kind.has_motor() {
            match part.kind.spins() {
                true => add("target_speed", "rad/s", Source::Target(body)),
                false => add("target_angle", "rad", Source::Target(body)),
            }
            add("torque", "N m", Source::Torque(body));
        }
        add("terrain_contacts", "", Source::TerrainContacts(body));
        add("own_contacts", "", Source::OwnContacts(body));
    }
    channels
}

fn brain_channels(robot: &Robot) -> Vec<(Channel, Source)> {
    let (design, inputs) = (robot.design(), robot.design().inputs());
    let describe = |(index, port): (usize, super::Port)| {
        let part = &design.body().parts()[port.part];
        let (signal, unit) = match port.io.checked_sub(part.kind.inputs()) {
            None if part.kind.is_core() => {
                (IMU_LABELS[port.io].replace(' ', "_"), if port.io < 3 { "m/s^2" } else { "rad/s" })
            }
            None => ("reading".to_owned(), ""),
            Some(0) if part.kind.has_motor() => ("neuron".to_owned(), ""),
            Some(_) => (format!("hidden_{}", port.io), ""),
        };
        let source = index.checked_sub(inputs).map_or(Source::Input(index), Source::Neuron);
        (channel(part, &signal, unit), source)
    };
    design.ports().into_iter().enumerate().map(describe).collect()
}

fn values(simulation: &Simulation, sources: &[Source]) -> Vec<f32> {
    let joints = simulation.joints();
    let mut contacts = vec![[0.0; 2]; 1 + joints.len()];
    for touch in simulation.touches() {
        for body in [touch.body].into_iter().chain(touch.other) {
            contacts[body][usize::from(touch.other.is_some())] += 1.0;
        }
    }
    let value = |source: &Source| match *source {
        Source::Angle(body) => joints[body - 1].angle as f32,
        Source::Speed(body) => joints[body - 1].speed as f32,
        Source::Target(body) => joints[body - 1].target as f32,
        Source::Torque(body) => joints[body - 1].torque as f32,
        Source::TerrainContacts(body) => contacts[body][0],
        Source::OwnContacts(body) => contacts[body][1],
        Source::Input(index) => simulation.inputs()[index],
        Source::Neuron(index) => simulation.outputs()[index],
    };
    sources.iter().map(value).collect()
}
