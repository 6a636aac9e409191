//! What goes on inside a walker in each step: its joints, contacts, sensors and neurons.

use super::course::Course;
use super::record::follow;
use super::walker::{Anatomy, Entrant, PartLabel};
use crate::recording::{Channel, SignalSink};
use crate::study::Trial;
use morphevo_engine::articulated::{Model, Simulation};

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
    entrant: &Entrant,
    trial: Trial,
    sink: &mut dyn SignalSink,
) -> bool {
    let entry = course.enter(entrant, trial);
    if entry.misfit.is_some() {
        return false;
    }
    let (model, anatomy) = (entrant.robot.model(), entrant.robot.anatomy());
    let (channels, sources): (Vec<Channel>, Vec<Source>) =
        body_channels(model, &anatomy).into_iter().chain(brain_channels(model, &anatomy)).unzip();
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

fn channel(part: &PartLabel, signal: &str, unit: &'static str) -> Channel {
    Channel { object: part.name.clone(), signal: signal.to_owned(), unit }
}

/// A rigid body goes by the name of the core, or of the part whose joint carries it.
fn body_channels(model: &Model, anatomy: &Anatomy) -> Vec<(Channel, Source)> {
    let mut channels = Vec::new();
    for (body, &carrier) in anatomy.carriers.iter().enumerate() {
        let (part, joint) = (&anatomy.parts[carrier], model.bodies[body].joint);
        let mut add = |signal, unit, source| channels.push((channel(part, signal, unit), source));
        if joint.is_some() {
            add("angle", "rad", Source::Angle(body));
            add("speed", "rad/s", Source::Speed(body));
        }
        if let Some(motor) = joint.and_then(|joint| joint.motor) {
            match motor.control.reach() {
                None => add("target_speed", "rad/s", Source::Target(body)),
                Some(_) => add("target_angle", "rad", Source::Target(body)),
            }
            add("torque", "N m", Source::Torque(body));
        }
        add("terrain_contacts", "", Source::TerrainContacts(body));
        add("own_contacts", "", Source::OwnContacts(body));
    }
    channels
}

fn brain_channels(model: &Model, anatomy: &Anatomy) -> Vec<(Channel, Source)> {
    let describe = |(index, port): (usize, &super::PortLabel)| {
        let neuron = index.checked_sub(model.brain.inputs);
        let source = neuron.map_or(Source::Input(index), Source::Neuron);
        (channel(&anatomy.parts[port.part], &port.signal, port.unit), source)
    };
    anatomy.ports.iter().enumerate().map(describe).collect()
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
