//! A body and the wiring of its brain: all that a RoboGen robot file holds.

use super::{Body, Part, PartKind};
use morphevo_engine::neural::recurrent::{Network, Neuron};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

/// An input or neuron, named as RoboGen names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    /// The index of the part that carries it.
    pub part: usize,
    /// Its number on that part: inputs first, then the motor's neuron, then hidden neurons.
    pub io: usize,
}

/// A body, whose parts carry the neurons, and the weights between them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Design {
    body: Body,
    /// As in [`Network::weights`].
    weights: Vec<f32>,
}

impl Design {
    /// A design whose weights are all zero.
    pub fn new(body: Body) -> Self {
        let mut design = Self { body, weights: Vec::new() };
        design.weights = vec![0.0; design.neurons().count() * design.ports().len()];
        design
    }

    /// A core and nothing else.
    pub fn bare_core() -> Self {
        Self::new(Body::from_tree(vec![Part::new("Core", PartKind::CoreComponent)]))
    }

    /// The body from which Stewart (2020) grew all founders: two legs with a hip and a knee, one
    /// with a hip alone, and a loose tail. Oscillators drive the second leg.
    pub fn seed() -> Self {
        use PartKind::{ActiveHinge, PassiveHinge};
        let limbs: [&[(PartKind, u8)]; 4] = [
            &[(ActiveHinge, 1), (ActiveHinge, 0)],
            &[(ActiveHinge, 3), (ActiveHinge, 0)],
            &[(ActiveHinge, 2)],
            &[(PassiveHinge, 2)],
        ];
        let mut parts = vec![Part::new("Core", PartKind::CoreComponent)];
        for (limb, hinges) in limbs.into_iter().enumerate() {
            let mut mount = (0, limb);
            for (&(kind, orientation), names) in
                hinges.iter().zip([("Hip", "Thigh"), ("Knee", "Shin")])
            {
                let hinge = Part::new(format!("{}{}", names.0, limb + 1), kind);
                let mut hinge = Part { orientation, ..hinge.on(mount.0, mount.1) };
                if limb == 1 {
                    hinge.neurons = vec![Neuron::Oscillator { period: 1.0, phase: 0.0, gain: 1.0 }];
                }
                let brick = Part::new(format!("{}{}", names.1, limb + 1), PartKind::FixedBrick);
                parts.extend([hinge, brick.on(parts.len(), 1)]);
                mount = (parts.len() - 1, 1);
            }
        }
        Self::new(Body::from_tree(crate::walking::tree::in_order(parts)))
    }

    /// The body.
    pub fn body(&self) -> &Body {
        &self.body
    }

    /// The number of inputs.
    pub fn inputs(&self) -> usize {
        self.body.parts().iter().map(|part| part.kind.inputs()).sum()
    }

    /// The motor and hidden neurons, part by part.
    pub fn neurons(&self) -> impl Iterator<Item = Neuron> {
        self.body.parts().iter().flat_map(|part| part.neurons.iter().copied())
    }

    /// The brain's sources, in its own order: every input, and then every neuron.
    pub fn ports(&self) -> Vec<Port> {
        let parts = || self.body.parts().iter().enumerate();
        let inputs = parts().map(|(index, part)| (index, 0..part.kind.inputs()));
        let neurons = parts().map(|(index, part)| {
            (index, part.kind.inputs()..part.kind.inputs() + part.neurons.len())
        });
        inputs.chain(neurons).flat_map(|(part, ios)| ios.map(move |io| Port { part, io })).collect()
    }

    /// The brain.
    pub fn brain(&self) -> Network {
        let (inputs, neurons) = (self.inputs(), self.neurons().collect());
        Network { inputs, neurons, weights: self.weights.clone() }
    }

    /// Replaces the neurons and weights. Weights into oscillators, which ignore them, become 0.
    ///
    /// # Panics
    /// If `brain` is not of the same size as [`Design::brain`].
    pub fn set_brain(&mut self, brain: Network) {
        let size = (self.inputs(), self.neurons().count(), self.weights.len());
        assert_eq!((brain.inputs, brain.neurons.len(), brain.weights.len()), size);
        let sources = brain.sources().max(1);
        self.weights = brain.weights;
        let rows = self.weights.chunks_mut(sources);
        for ((place, neuron), row) in self.body.neurons_mut().zip(brain.neurons).zip(rows) {
            *place = neuron;
            if matches!(neuron, Neuron::Oscillator { .. }) {
                row.fill(0.0);
            }
        }
    }

    /// Another body, with the weights between the parts that both have by name.
    pub fn with_body(&self, body: Body) -> Self {
        let mut design = Self::new(body);
        let old_sources: HashMap<(&str, usize), usize> = self.named_ports().zip(0..).collect();
        let kept: Vec<Option<usize>> =
            design.named_ports().map(|port| old_sources.get(&port).copied()).collect();
        let (old, mut new) = (self.brain(), design.brain());
        for (neuron, old_target) in kept[new.inputs..].iter().enumerate() {
            for (source, old_source) in kept.iter().enumerate() {
                let old_neuron = old_target.and_then(|target| target.checked_sub(old.inputs));
                if let (Some(old_source), Some(old_neuron)) = (*old_source, old_neuron) {
                    new.set_weight(source, neuron, old.weight(old_source, old_neuron));
                }
            }
        }
        design.set_brain(new);
        design
    }

    /// [`Design::ports`], each as its part's name and its number there.
    pub fn named_ports(&self) -> impl Iterator<Item = (&str, usize)> {
        self.ports().into_iter().map(|port| (self.body.parts()[port.part].name.as_str(), port.io))
    }

    /// The first part with an oscillator of period 0. RoboGen computes NaN for such a neuron and
    /// for every sigmoid, which locks their motors.
    pub fn stalled_oscillator(&self) -> Option<&Part> {
        self.body.parts().iter().find(|part| part.neurons.iter().any(is_stalled))
    }
}

pub(super) fn is_stalled(neuron: &Neuron) -> bool {
    matches!(neuron, Neuron::Oscillator { period, .. } if *period == 0.0)
}
