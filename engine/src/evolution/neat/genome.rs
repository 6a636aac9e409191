//! Genes, the numbers that name them, and crossover.

use crate::neural::settling::{Activation, LINK_LIMIT, Link, Network, SLOT_LIMIT};
use crate::{Fingerprint, Random};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A neuron's number. The bias is 0, the outputs follow it, and then a founder's inputs. A later
/// neuron's number is a hash of its origin, so lineages agree on numbers without a shared counter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Node(pub u32);

impl Node {
    /// The input that is always 1.
    pub const BIAS: Self = Self(0);
}

/// An input neuron.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Input<I> {
    /// Its number.
    pub node: Node,
    /// What it senses.
    pub description: I,
}

/// A connection.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkGene {
    /// Any neuron.
    pub from: Node,
    /// An output or hidden neuron.
    pub to: Node,
    /// The factor on the signal.
    pub weight: f64,
    /// Whether it is part of the network.
    pub is_enabled: bool,
}

impl LinkGene {
    /// Its innovation number. It is made of the two neurons' numbers, so the same connection has
    /// the same one wherever and whenever it arises.
    pub fn innovation(&self) -> u64 {
        u64::from(self.from.0) << 32 | u64::from(self.to.0)
    }
}

/// A network and its inputs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Genome<I> {
    /// In order of their numbers.
    pub inputs: Vec<Input<I>>,
    /// The number of outputs.
    pub outputs: u32,
    /// In order of their numbers.
    pub hidden: Vec<Node>,
    /// In order of their innovation numbers.
    pub links: Vec<LinkGene>,
}

impl<I: Clone> Genome<I> {
    /// The neurons that links may lead to.
    pub(super) fn targets(&self) -> impl Iterator<Item = Node> {
        (1..=self.outputs).map(Node).chain(self.hidden.iter().copied())
    }

    /// All neurons, in the order of a [`Network`]'s slots.
    pub(super) fn nodes(&self) -> impl Iterator<Item = Node> {
        let inputs = self.inputs.iter().map(|input| input.node);
        [Node::BIAS].into_iter().chain(inputs).chain(self.targets())
    }

    /// The place of the link with this innovation number, or where it would go.
    pub(super) fn find(&self, innovation: u64) -> Result<usize, usize> {
        self.links.binary_search_by_key(&innovation, LinkGene::innovation)
    }

    /// Adds an enabled link, in place of any with the same ends.
    pub(super) fn connect(&mut self, from: Node, to: Node, weight: f64) {
        let link = LinkGene { from, to, weight, is_enabled: true };
        match self.find(link.innovation()) {
            Ok(place) => self.links[place] = link,
            Err(place) => self.links.insert(place, link),
        }
    }

    /// The number for a new neuron whose origin has this `key`: the same in every genome, unless this
    /// one has it already.
    pub(super) fn new_node(&self, key: u64) -> Node {
        let mut hash = Fingerprint::default();
        let numbers = std::iter::repeat_with(|| {
            hash.add(key);
            Node((hash.value() >> 32) as u32)
        });
        let mut free = numbers.filter(|&new| self.nodes().all(|node| node != new));
        free.next().expect("the numbers never end")
    }

    /// The distance between two genomes' links: 1 for each link that only one has, and the mean
    /// difference of the others' weights times `weight_factor`. Genomes with links but none in
    /// common are infinitely far apart.
    pub fn link_distance(&self, other: &Self, weight_factor: f64) -> f64 {
        let (mut matches, mut difference) = (0, 0.0);
        for link in &self.links {
            if let Ok(place) = other.find(link.innovation()) {
                matches += 1;
                difference += (link.weight - other.links[place].weight).abs();
            }
        }
        match (matches, self.links.len() + other.links.len() - 2 * matches) {
            (0, 0) => 0.0,
            (0, _) => f64::INFINITY,
            (_, unmatched) => unmatched as f64 + weight_factor * difference / matches as f64,
        }
    }

    /// Whether it is within a network's limits, its lists are in order with nothing twice, and each
    /// link joins neurons that it may.
    pub fn is_valid(&self) -> bool {
        if self.nodes().nth(SLOT_LIMIT).is_some() || self.links.len() > LINK_LIMIT {
            return false;
        }
        let mut nodes: Vec<Node> = self.nodes().collect();
        nodes.sort_unstable();
        let is_sound = |link: &LinkGene| {
            nodes.binary_search(&link.from).is_ok() && self.targets().any(|node| node == link.to)
        };
        nodes.is_sorted_by(|a, b| a < b)
            && self.inputs.is_sorted_by_key(|input| input.node)
            && self.hidden.is_sorted()
            && self.links.is_sorted_by(|a, b| a.innovation() < b.innovation())
            && self.links.iter().all(is_sound)
    }

    /// The network of its enabled links, with its inputs in order.
    pub fn network(&self, activation: Activation) -> Network {
        let slots: BTreeMap<Node, u32> = self.nodes().zip(0..).collect();
        let link = |gene: &LinkGene| Link {
            from: slots[&gene.from],
            to: slots[&gene.to],
            weight: gene.weight,
        };
        Network {
            inputs: self.inputs.len() as u32,
            outputs: self.outputs,
            hidden: self.hidden.len() as u32,
            links: self.links.iter().filter(|gene| gene.is_enabled).map(link).collect(),
            activation,
        }
    }

    /// A child of this, the fitter parent, and `other`. It has this one's inputs and structure; each
    /// link that both have comes whole from either, at even odds.
    pub fn cross(&self, other: &Self, random: &mut Random) -> Self {
        let mut child = self.clone();
        for link in &mut child.links {
            if let Ok(place) = other.find(link.innovation())
                && random.chance(0.5)
            {
                *link = other.links[place];
            }
        }
        child
    }
}
