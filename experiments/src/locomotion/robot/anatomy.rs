//! What the parts and neurons of a design are called.

use super::{Design, Part, Port};
use crate::recording::Layer;
use crate::walking::{Anatomy, PartLabel, PortLabel};

const IMU_LABELS: [&str; 6] = ["accel x", "accel y", "accel z", "gyro x", "gyro y", "gyro z"];

pub(super) fn of(design: &Design) -> Anatomy {
    let parts = design.body().parts();
    let label = |part: &Part| PartLabel {
        name: part.name.clone(),
        kind: part.kind.name(),
        colour: part.kind.colour(),
        parent: part.parent,
    };
    let carries = |&index: &usize| parts[index].kind.is_core() || parts[index].kind.has_joint();
    Anatomy {
        parts: parts.iter().map(label).collect(),
        carriers: (0..parts.len()).filter(carries).collect(),
        ports: design.ports().into_iter().map(|it| port(it, &parts[it.part])).collect(),
    }
}

fn port(Port { part: index, io }: Port, part: &Part) -> PortLabel {
    let name = part.name.clone();
    let (layer, label, signal, unit) = match io.checked_sub(part.kind.inputs()) {
        None if part.kind.is_core() => {
            let unit = if io < 3 { "m/s^2" } else { "rad/s" };
            (Layer::Input, IMU_LABELS[io].to_owned(), IMU_LABELS[io].replace(' ', "_"), unit)
        }
        None => (Layer::Input, name, "reading".to_owned(), ""),
        Some(0) if part.kind.has_motor() => (Layer::Output, name, "neuron".to_owned(), ""),
        Some(_) => (Layer::Hidden, format!("{name}-{io}"), format!("hidden_{io}"), ""),
    };
    PortLabel { part: index, layer, label, signal, unit }
}
