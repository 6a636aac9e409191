//! Compositional pattern-producing networks (Stanley 2007): small feed-forward networks that give
//! a brain's weights as a function of where its neurons lie.
//!
//! A hidden node is named for the link that it split and lies halfway along it. So lineages agree
//! on names without a shared counter, children can be bred in parallel, and links, which only run
//! from lower to higher depth, never form a loop.

use crate::{Fingerprint, Random};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// What a hidden node does to the weighted sum of its sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Activation {
    Sigmoid,
    Sine,
    Gaussian,
    Linear,
}

impl Activation {
    const ALL: [Self; 4] = [Self::Sigmoid, Self::Sine, Self::Gaussian, Self::Linear];

    fn apply(self, sum: f64, steepness: f64) -> f64 {
        match self {
            Self::Sigmoid => 1.0 / (1.0 + libm::exp(-steepness * sum)),
            Self::Sine => libm::sin(sum),
            Self::Gaussian => libm::exp(-sum * sum),
            Self::Linear => sum,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Node {
    name: u64,
    /// 0 for an input, and 1 for an output.
    depth: f64,
    activation: Activation,
    /// The index of each earlier node that feeds it, and the weight.
    sources: Vec<(usize, f64)>,
}

impl Node {
    fn sum(&self, values: &[f64]) -> f64 {
        self.sources.iter().map(|&(source, weight)| values[source] * weight).sum()
    }
}

/// How a child's weight follows from those of two parents that both have the link.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossover {
    /// One parent's or the other's, by the toss of a coin.
    Pick,
    /// Their mean.
    Mean,
}

/// What one mutation does: it adds a node, or else a link, or else moves weights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Mutation {
    /// The chance that it splits a link with a new node.
    pub add_node: f64,
    /// The chance that it adds a link.
    pub add_link: f64,
    /// The chance of each weight to move, when weights move.
    pub weight_share: f64,
    /// The standard deviation of a weight's move.
    pub weight_step: f64,
    /// Weights stay within plus and minus this.
    pub weight_limit: f64,
    /// No node is added beyond this many hidden ones.
    pub max_hidden: usize,
}

/// A CPPN whose outputs are sigmoids, in 0..1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cppn {
    inputs: usize,
    outputs: usize,
    /// By rising depth: the inputs, the hidden nodes, the outputs.
    nodes: Vec<Node>,
}

impl Cppn {
    /// Every input wired straight to every output, with `weight(output, input)`.
    pub fn minimal(
        inputs: usize,
        outputs: usize,
        mut weight: impl FnMut(usize, usize) -> f64,
    ) -> Self {
        let node = |index: usize| {
            let output = index.checked_sub(inputs);
            let sources = output.map_or(Vec::new(), |output| {
                (0..inputs).map(|input| (input, weight(output, input))).collect()
            });
            let depth = f64::from(output.is_some());
            Node { name: index as u64, depth, activation: Activation::Sigmoid, sources }
        };
        Self { inputs, outputs, nodes: (0..inputs + outputs).map(node).collect() }
    }

    /// A minimal CPPN whose weights are triangular on -1..1.
    pub fn random(inputs: usize, outputs: usize, random: &mut Random) -> Self {
        Self::minimal(inputs, outputs, |_, _| random.unit() - random.unit())
    }

    /// The number of hidden nodes.
    pub fn hidden_nodes(&self) -> usize {
        self.nodes.len() - self.inputs - self.outputs
    }

    /// Whether it has these numbers of inputs and outputs, and its nodes are in order of depth with
    /// links from earlier ones only. One that was read from a file may not.
    pub fn is_valid(&self, inputs: usize, outputs: usize) -> bool {
        let is_sound = |(index, node): (usize, &Node)| {
            let is_hidden = (inputs..self.nodes.len() - outputs).contains(&index);
            let has_its_depth = match is_hidden {
                true => 0.0 < node.depth && node.depth < 1.0,
                false => node.depth == f64::from(index >= inputs),
            };
            let is_above = |source: &Node| source.depth < node.depth;
            has_its_depth
                && node.sources.iter().all(|link| self.nodes.get(link.0).is_some_and(is_above))
        };
        (self.inputs, self.outputs) == (inputs, outputs)
            && self.nodes.len() >= inputs + outputs
            && self.nodes.is_sorted_by_key(|node| node.depth)
            && self.nodes.iter().enumerate().all(is_sound)
    }

    /// Each link's name, which lineages share, and its weight.
    pub fn links(&self) -> impl Iterator<Item = ([u64; 2], f64)> {
        self.nodes.iter().flat_map(move |node| {
            node.sources.iter().map(move |link| ([self.nodes[link.0].name, node.name], link.1))
        })
    }

    /// The number of links that only one of two CPPNs has, and for each that both have, how much
    /// greater the `other`'s weight is.
    pub fn compare(&self, other: &Self) -> (usize, Vec<f64>) {
        let weights: BTreeMap<[u64; 2], f64> = other.links().collect();
        let difference = |(name, weight): ([u64; 2], f64)| Some(weights.get(&name)? - weight);
        let differences: Vec<f64> = self.links().filter_map(difference).collect();
        ((self.links().count() + weights.len()).saturating_sub(2 * differences.len()), differences)
    }

    fn weights_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.nodes.iter_mut().flat_map(|node| &mut node.sources).map(|link| &mut link.1)
    }

    /// The outputs for some `inputs`, with sigmoids of the given `steepness`. They are the end of
    /// `scratch`, which spares an allocation for each query.
    ///
    /// # Panics
    /// If the number of inputs is wrong.
    pub fn query<'a>(
        &self,
        inputs: &[f64],
        steepness: f64,
        scratch: &'a mut Vec<f64>,
    ) -> &'a [f64] {
        self.query_first(self.outputs, inputs, steepness, scratch)
    }

    /// As [`Cppn::query`], for the first `count` outputs alone.
    pub fn query_first<'a>(
        &self,
        count: usize,
        inputs: &[f64],
        steepness: f64,
        scratch: &'a mut Vec<f64>,
    ) -> &'a [f64] {
        assert_eq!(inputs.len(), self.inputs, "a query has one value for each input");
        scratch.clear();
        scratch.extend(inputs);
        let first_output = self.nodes.len() - self.outputs;
        for node in &self.nodes[self.inputs..first_output + count] {
            scratch.push(node.activation.apply(node.sum(scratch), steepness));
        }
        &scratch[first_output..]
    }

    /// As [`Cppn::query`], but gives each output's weighted sum, for another function than a sigmoid.
    pub fn query_sums(&self, inputs: &[f64], steepness: f64, scratch: &mut Vec<f64>) -> Vec<f64> {
        self.query_first(0, inputs, steepness, scratch);
        let outputs = &self.nodes[self.nodes.len() - self.outputs..];
        outputs.iter().map(|node| node.sum(scratch)).collect()
    }

    /// A child with this parent's nodes and links, and weights from both where both have the link.
    pub fn cross(&self, other: &Self, crossover: Crossover, random: &mut Random) -> Self {
        let mut child = self.clone();
        for node in &mut child.nodes {
            let Some(twin) = other.nodes.iter().find(|it| it.name == node.name) else { continue };
            for (source, weight) in &mut node.sources {
                let name = self.nodes[*source].name;
                let link = twin.sources.iter().find(|link| other.nodes[link.0].name == name);
                match (link, crossover) {
                    (Some(link), Crossover::Mean) => *weight = (*weight + link.1) / 2.0,
                    (Some(link), Crossover::Pick) if random.chance(0.5) => *weight = link.1,
                    _ => {}
                }
            }
        }
        child
    }

    /// Applies one mutation. If there is no room for the node or link drawn, weights move instead.
    pub fn mutate(&mut self, mutation: &Mutation, random: &mut Random) {
        let draw = random.unit();
        let has_grown = if draw < mutation.add_node {
            self.hidden_nodes() < mutation.max_hidden && self.add_node(random)
        } else {
            draw < mutation.add_node + mutation.add_link && self.add_link(random)
        };
        if !has_grown {
            self.move_weights(mutation, random);
        }
    }

    fn move_weights(&mut self, mutation: &Mutation, random: &mut Random) {
        for weight in self.weights_mut() {
            if random.chance(mutation.weight_share) {
                let moved = *weight + mutation.weight_step * random.normal();
                *weight = moved.clamp(-mutation.weight_limit, mutation.weight_limit);
            }
        }
    }

    /// Splits a link as NEAT does: the way in has weight 1, and the way out the old weight.
    fn add_node(&mut self, random: &mut Random) -> bool {
        let links: Vec<(usize, usize)> = (self.nodes.iter().enumerate())
            .flat_map(|(target, node)| (0..node.sources.len()).map(move |link| (target, link)))
            .collect();
        let Some(&(target, link)) = random.choose(&links) else { return false };
        let source = self.nodes[target].sources[link].0;
        let (from, to) = (&self.nodes[source], &self.nodes[target]);
        let mut name = Fingerprint::default();
        [from.name, to.name].into_iter().for_each(|end| name.add(end));
        let (name, depth) = (name.value(), (from.depth + to.depth) / 2.0);
        if depth <= from.depth || depth >= to.depth || self.nodes.iter().any(|it| it.name == name) {
            return false;
        }
        let place = self.nodes.partition_point(|node| node.depth <= depth);
        for (index, _) in self.nodes.iter_mut().flat_map(|node| &mut node.sources) {
            *index += usize::from(*index >= place);
        }
        self.nodes[target].sources[link].0 = place;
        let activation = Activation::ALL[random.index(Activation::ALL.len())];
        self.nodes.insert(place, Node { name, depth, activation, sources: vec![(source, 1.0)] });
        true
    }

    fn add_link(&mut self, random: &mut Random) -> bool {
        let pairs = (0..self.nodes.len()).flat_map(|to| (0..to).map(move |from| (from, to)));
        let missing: Vec<(usize, usize)> = pairs
            .filter(|&(from, to)| self.nodes[from].depth < self.nodes[to].depth)
            .filter(|&(from, to)| self.nodes[to].sources.iter().all(|link| link.0 != from))
            .collect();
        let Some(&(from, to)) = random.choose(&missing) else { return false };
        self.nodes[to].sources.push((from, random.unit() - random.unit()));
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GROWTH: Mutation = Mutation {
        add_node: 0.4,
        add_link: 0.4,
        weight_share: 0.5,
        weight_step: 1.0,
        weight_limit: 2.0,
        max_hidden: 12,
    };

    fn weights(cppn: &Cppn) -> Vec<f64> {
        cppn.links().map(|link| link.1).collect()
    }

    #[test]
    fn a_minimal_network_squashes_weighted_sums() {
        let cppn = Cppn::minimal(2, 2, |output, input| [[1.0, -1.0], [0.5, 0.0]][output][input]);
        let outputs = cppn.query(&[2.0, 2.0], 3.5, &mut Vec::new()).to_vec();
        assert_eq!(outputs, [0.5, 1.0 / (1.0 + libm::exp(-3.5))]);
    }

    #[test]
    fn splitting_a_link_puts_an_activation_on_it() {
        let mut random = Random::stream(1, "split", 0, 0);
        let mut cppn = Cppn::minimal(1, 1, |_, _| 0.5);
        assert!(cppn.add_node(&mut random));
        let hidden = cppn.nodes[1].activation.apply(0.3, 1.0);
        let expected = Activation::Sigmoid.apply(0.5 * hidden, 1.0);
        assert_eq!(cppn.query(&[0.3], 1.0, &mut Vec::new()), [expected]);
    }

    #[test]
    fn long_lineages_stay_feed_forward_and_within_limits() {
        let mut random = Random::stream(1, "lineage", 0, 0);
        let mut pair = [(); 2].map(|()| Cppn::random(3, 2, &mut random));
        for step in 0..300 {
            let mut child = pair[step % 2].cross(&pair[1 - step % 2], Crossover::Pick, &mut random);
            child.mutate(&GROWTH, &mut random);
            for node in &child.nodes {
                assert!(node.sources.iter().all(|link| child.nodes[link.0].depth < node.depth));
            }
            let mut scratch = Vec::new();
            let outputs = child.query(&[0.5, -2.0, 1.0], 3.5, &mut scratch);
            assert!(outputs.iter().all(|output| (0.0..=1.0).contains(output)));
            pair[step % 2] = child;
        }
        assert_eq!(pair[0].hidden_nodes(), GROWTH.max_hidden);
        assert!(weights(&pair[0]).iter().all(|weight| weight.abs() <= GROWTH.weight_limit));
    }

    #[test]
    fn children_take_weights_from_both_parents() {
        let mut random = Random::stream(1, "cross", 0, 0);
        let [first, second] = [1.0, 3.0].map(|weight| Cppn::minimal(7, 5, |_, _| weight));
        assert_eq!(weights(&first.cross(&second, Crossover::Mean, &mut random)), [2.0; 35]);
        let picked = weights(&first.cross(&second, Crossover::Pick, &mut random));
        assert!(picked.contains(&1.0) && picked.contains(&3.0) && !picked.contains(&2.0));
    }
}
