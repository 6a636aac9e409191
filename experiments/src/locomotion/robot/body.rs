//! A body plan: a tree of parts, each mounted on a slot of its parent.

use super::PartKind;
use crate::walking::tree::{self, Branch, Mount};
use morphevo_engine::neural::recurrent::Neuron;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::ops::Range;

/// The most parts that a body can have, and so its deepest nesting.
pub const PART_LIMIT: usize = 1000;
/// The most hinges, wheels, whegs and rotators that a body can have.
pub const JOINT_LIMIT: usize = 255;
/// The most motor and hidden neurons that a body can carry.
pub const NEURON_LIMIT: usize = 512;
/// What a neuron is until something says otherwise.
pub const PLAIN_NEURON: Neuron = Neuron::Sigmoid { bias: 0.0, gain: 1.0 };

/// One part of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// Unique within its body.
    pub name: String,
    /// Its type.
    pub kind: PartKind,
    /// Quarter turns about its mount, 0 to 3. Cores, bricks and parametric joints ignore it.
    pub orientation: u8,
    /// A value for each of [`PartKind::parameters`].
    pub parameters: Vec<f32>,
    /// The index of the part that it hangs on; `None` for the core.
    pub parent: Option<usize>,
    /// One of the parent's [`PartKind::child_slots`].
    pub slot: usize,
    /// Its motor's neuron, if it has a motor, and then its hidden neurons.
    pub neurons: Vec<Neuron>,
}

impl Part {
    /// A loose part, with each parameter in the middle of its range.
    pub fn new(name: impl Into<String>, kind: PartKind) -> Self {
        Self {
            name: name.into(),
            kind,
            orientation: 0,
            parameters: kind.parameters().iter().map(|it| (it.low + it.high) / 2.0).collect(),
            parent: None,
            slot: 0,
            neurons: vec![PLAIN_NEURON; kind.has_motor().into()],
        }
    }

    /// The part mounted on a slot of the part at index `parent`.
    pub fn on(self, parent: usize, slot: usize) -> Self {
        Self { parent: Some(parent), slot, ..self }
    }

    /// The number of its neurons that drive no motor.
    pub fn hidden_neurons(&self) -> usize {
        self.neurons.len() - usize::from(self.kind.has_motor())
    }

    fn check(&self) -> Result<(), String> {
        let (kind, expected) = (self.kind.name(), self.kind.parameters());
        if self.orientation > 3 {
            return Err(format!("has orientation {}; choose from 0 to 3", self.orientation));
        } else if self.kind.has_motor() && self.neurons.is_empty() {
            return Err("has no neuron for its motor".into());
        } else if self.neurons.iter().any(|it| matches!(it, Neuron::Coupled { .. })) {
            return Err("has a coupled oscillator, which RoboGen's parts cannot carry".into());
        } else if self.parameters.len() != expected.len() {
            let names: Vec<&str> = expected.iter().map(|parameter| parameter.name).collect();
            let names = if names.is_empty() { "none".into() } else { names.join(", ") };
            return Err(format!("has {} parameters; {kind} takes {names}", self.parameters.len()));
        }
        for (value, range) in self.parameters.iter().zip(expected) {
            if !(range.low..=range.high).contains(value) {
                let (name, low, high) = (range.name, range.low, range.high);
                return Err(format!("has a {name} of {value}; choose from {low} to {high}"));
            }
        }
        match (self.kind.is_core(), self.parent) {
            (true, Some(_)) => Err("is a core, which only the root can be".into()),
            (false, None) => Err(format!("is a {kind} with no parent; the root must be a core")),
            _ => Ok(()),
        }
    }
}

/// Why some parts make no body.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct BodyError {
    /// The index of the part at fault.
    pub part: usize,
    /// What is wrong with it.
    pub message: String,
}

/// A tree of parts: the core first, then depth first in the order of slots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    parts: Vec<Part>,
}

impl Body {
    /// Checks that `parts`, in any order, form one tree within the limits, and orders them.
    /// They may intersect.
    pub fn new(parts: Vec<Part>) -> Result<Self, BodyError> {
        let Some(last) = parts.len().checked_sub(1) else {
            return Err(BodyError { part: 0, message: "the body has no parts".into() });
        };
        let blame = |part: usize, fault: String| BodyError {
            part,
            message: format!("part `{}` {fault}", parts[part].name),
        };
        let (mut names, mut mounts) = (HashSet::new(), HashSet::new());
        let (mut joints, mut neurons) = (0, 0);
        for (index, part) in parts.iter().enumerate() {
            part.check().map_err(|fault| blame(index, fault))?;
            joints += usize::from(part.kind.has_joint());
            neurons += part.neurons.len();
            let fault = match part.parent {
                _ if index >= PART_LIMIT => format!("is over the limit of {PART_LIMIT} parts"),
                _ if joints > JOINT_LIMIT => format!("is over the limit of {JOINT_LIMIT} joints"),
                _ if neurons > NEURON_LIMIT => {
                    format!("is over the limit of {NEURON_LIMIT} neurons")
                }
                _ if !names.insert(&part.name) => "has the name of an earlier part".into(),
                Some(parent) if parent > last => "has a parent that does not exist".into(),
                Some(parent) if !parts[parent].kind.child_slots().contains(&part.slot) => {
                    format!("is on slot {}, which `{}` lacks", part.slot, parts[parent].name)
                }
                parent if mounts.insert(parent.map(|parent| (parent, part.slot))) => continue,
                Some(parent) => format!("is on a slot of `{}` that is taken", parts[parent].name),
                None => "is a second root".into(),
            };
            return Err(blame(index, fault));
        }
        let core = parts.iter().position(|part| part.kind.is_core());
        let order = core.map_or(Vec::new(), |core| tree::depth_first(&parts, core));
        let reached: HashSet<usize> = order.iter().copied().collect();
        match (0..parts.len()).find(|index| !reached.contains(index)) {
            Some(loose) => Err(blame(loose, "is not connected to a core".into())),
            None => Ok(Self { parts: tree::reordered(parts, &order) }),
        }
    }

    /// Takes parts that are known to be sound and in order.
    pub(in crate::locomotion) fn from_tree(parts: Vec<Part>) -> Self {
        Self { parts }
    }

    pub(in crate::locomotion) fn into_parts(self) -> Vec<Part> {
        self.parts
    }

    /// The parts.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The number of parts whose type passes a test.
    pub fn count(&self, test: impl Fn(PartKind) -> bool) -> usize {
        self.parts.iter().filter(|part| test(part.kind)).count()
    }

    /// The indices of a part and its descendants.
    pub fn subtree(&self, root: usize) -> Range<usize> {
        tree::subtree(&self.parts, root)
    }

    /// The motor and hidden neurons, part by part.
    pub(in crate::locomotion) fn neurons_mut(&mut self) -> impl Iterator<Item = &mut Neuron> {
        self.parts.iter_mut().flat_map(|part| &mut part.neurons)
    }
}

impl Branch for Part {
    fn parent(&self) -> Option<usize> {
        self.parent
    }

    fn slot(&self) -> usize {
        self.slot
    }

    fn set_mount(&mut self, mount: Option<Mount>) {
        (self.parent, self.slot) = (mount.map(|it| it.0), mount.map_or(self.slot, |it| it.1));
    }

    fn slots(&self) -> Range<usize> {
        self.kind.child_slots()
    }
}
