//! Founders, and the operators that change a genome.

use super::{Body, Genome, Input, LinkGene, Node};
use crate::Random;
use crate::neural::settling::{LINK_LIMIT, SLOT_LIMIT};

/// The most links whose weights one operator changes.
const WEIGHTS_AT_ONCE: usize = 3;
/// The chance that a changed weight is drawn afresh, not stepped.
const REDRAW_CHANCE: f64 = 0.1;
/// The chance that a new input is linked to each neuron. It is always linked to one.
const NEW_INPUT_DENSITY: f64 = 0.1;
/// How often an operator is drawn for a mutant that is still its parent's twin.
const DRAW_LIMIT: usize = 100;

/// A kind of mutation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    /// Changes the weights of a few links.
    Weights,
    /// Changes the weights of all links from one input.
    InputWeights,
    /// Joins two neurons that no enabled link joins.
    AddLink,
    /// Deletes a link, and any hidden neuron that is left with none.
    RemoveLink,
    /// Puts a neuron in the middle of a link.
    AddNeuron,
    /// Deletes a hidden neuron and its links.
    RemoveNeuron,
    /// Adds a linked input.
    AddInput,
    /// Deletes an input and its links.
    RemoveInput,
    /// [`Body::move_inputs`].
    MoveInputs,
    /// [`Body::resize_inputs`].
    ResizeInputs,
}

/// How genomes begin and change.
#[derive(Clone, Debug, PartialEq)]
pub struct Variation {
    /// The chance of each link from the bias or an input to an output, in a founder.
    pub link_density: f64,
    /// Weights stay within this of zero.
    pub weight_limit: f64,
    /// The standard deviation of a step in a weight, as a share of the weights' interval.
    pub weight_step: f64,
    /// Each operator, and the chance that it is applied to a mutant.
    pub rates: Vec<(Operator, f64)>,
}

impl Variation {
    /// A genome with no hidden neurons, and at least one link from an input.
    pub fn founder<B: Body>(
        &self,
        body: &B,
        outputs: u32,
        random: &mut Random,
    ) -> Genome<B::Input> {
        let numbered = (outputs + 1..).map(Node).zip(body.founding_inputs(random));
        let inputs = numbered.map(|(node, description)| Input { node, description }).collect();
        let mut genome = Genome { inputs, outputs, hidden: Vec::new(), links: Vec::new() };
        let sources: Vec<Node> = genome.nodes().take(1 + genome.inputs.len()).collect();
        for &from in &sources {
            for to in (1..=outputs).map(Node) {
                if random.chance(self.link_density) {
                    genome.connect(from, to, self.new_weight(random));
                }
            }
        }
        if genome.links.iter().all(|link| link.from == Node::BIAS)
            && let Some(&from) = random.choose(&sources[1..])
        {
            let to = Node(1 + random.index(outputs as usize) as u32);
            genome.connect(from, to, self.new_weight(random));
        }
        genome
    }

    /// Applies each operator at its own rate. While that changes nothing, it applies one more, drawn
    /// in proportion to the rates.
    pub fn mutant<B: Body>(
        &self,
        body: &B,
        parent: &Genome<B::Input>,
        random: &mut Random,
    ) -> Genome<B::Input> {
        let mut genome = parent.clone();
        for &(operator, rate) in &self.rates {
            if random.chance(rate) {
                self.apply(operator, body, &mut genome, random);
            }
        }
        let total: f64 = self.rates.iter().map(|(_, rate)| rate).sum();
        for _ in 0..DRAW_LIMIT {
            if genome != *parent {
                break;
            }
            let mut left = random.unit() * total;
            let is_drawn = |&&(_, rate): &&(Operator, f64)| {
                left -= rate;
                left < 0.0
            };
            if let Some(&(operator, _)) = self.rates.iter().find(is_drawn) {
                self.apply(operator, body, &mut genome, random);
            }
        }
        genome
    }

    /// Applies one operator. It does nothing where it finds nothing to work on.
    pub fn apply<B: Body>(
        &self,
        operator: Operator,
        body: &B,
        genome: &mut Genome<B::Input>,
        random: &mut Random,
    ) {
        // No operator adds more than one neuron, or more than one link for each neuron.
        let nodes = genome.nodes().count();
        let can_grow = nodes < SLOT_LIMIT && genome.links.len() + nodes < LINK_LIMIT;
        match operator {
            Operator::Weights => self.change_weights(genome, random),
            Operator::InputWeights => self.change_input_weights(genome, random),
            Operator::AddLink if can_grow => self.add_link(genome, random),
            Operator::AddNeuron if can_grow => self.add_neuron(genome, random),
            Operator::AddInput if can_grow => self.add_input(body, genome, random),
            Operator::RemoveLink if !genome.links.is_empty() => {
                genome.links.remove(random.index(genome.links.len()));
                drop_unlinked_neurons(genome);
            }
            Operator::RemoveNeuron if !genome.hidden.is_empty() => {
                let node = genome.hidden.remove(random.index(genome.hidden.len()));
                disconnect(genome, node);
            }
            Operator::RemoveInput if body.can_spare_input(genome.inputs.len()) => {
                let input = genome.inputs.remove(random.index(genome.inputs.len()));
                disconnect(genome, input.node);
            }
            Operator::MoveInputs => body.move_inputs(&mut genome.inputs, random),
            Operator::ResizeInputs => body.resize_inputs(&mut genome.inputs, random),
            _ => {}
        }
    }

    fn new_weight(&self, random: &mut Random) -> f64 {
        random.between(-self.weight_limit, self.weight_limit)
    }

    fn change_weight(&self, link: &mut LinkGene, random: &mut Random) {
        link.weight = if random.chance(REDRAW_CHANCE) {
            self.new_weight(random)
        } else {
            let step = random.normal() * self.weight_step * 2.0 * self.weight_limit;
            (link.weight + step).clamp(-self.weight_limit, self.weight_limit)
        };
    }

    fn change_weights<I>(&self, genome: &mut Genome<I>, random: &mut Random) {
        let mut links: Vec<_> = genome.links.iter_mut().filter(|link| link.is_enabled).collect();
        random.shuffle(&mut links);
        links.truncate(1 + random.index(WEIGHTS_AT_ONCE));
        links.into_iter().for_each(|link| self.change_weight(link, random));
    }

    fn change_input_weights<I>(&self, genome: &mut Genome<I>, random: &mut Random) {
        let leaves = |link: &LinkGene, node: Node| link.is_enabled && link.from == node;
        let linked: Vec<Node> = (genome.inputs.iter().map(|input| input.node))
            .filter(|&node| genome.links.iter().any(|link| leaves(link, node)))
            .collect();
        if let Some(&node) = random.choose(&linked) {
            let links = genome.links.iter_mut().filter(|link| leaves(link, node));
            links.for_each(|link| self.change_weight(link, random));
        }
    }

    fn add_link<I: Clone>(&self, genome: &mut Genome<I>, random: &mut Random) {
        let is_missing = |&(from, to): &(Node, Node)| {
            let innovation = LinkGene { from, to, weight: 0.0, is_enabled: true }.innovation();
            !genome.find(innovation).is_ok_and(|place| genome.links[place].is_enabled)
        };
        let pairs = genome.nodes().flat_map(|from| genome.targets().map(move |to| (from, to)));
        let missing: Vec<(Node, Node)> = pairs.filter(is_missing).collect();
        if let Some(&(from, to)) = random.choose(&missing) {
            genome.connect(from, to, self.new_weight(random));
        }
    }

    /// The link into the new neuron keeps the old weight, and the link out has the greatest.
    fn add_neuron<I: Clone>(&self, genome: &mut Genome<I>, random: &mut Random) {
        let can_split = |&place: &usize| {
            genome.links[place].is_enabled && genome.links[place].from != Node::BIAS
        };
        let places: Vec<usize> = (0..genome.links.len()).filter(can_split).collect();
        let Some(&place) = random.choose(&places) else { return };
        genome.links[place].is_enabled = false;
        let link = genome.links[place];
        let node = genome.new_node(link.innovation());
        genome.hidden.insert(genome.hidden.partition_point(|&other| other < node), node);
        genome.connect(link.from, node, link.weight);
        genome.connect(node, link.to, self.weight_limit);
    }

    fn add_input<B: Body>(&self, body: &B, genome: &mut Genome<B::Input>, random: &mut Random) {
        let Some(description) = body.new_input(&genome.inputs, random) else { return };
        let node = genome.new_node(random.bits());
        let place = genome.inputs.partition_point(|input| input.node < node);
        genome.inputs.insert(place, Input { node, description });
        let targets: Vec<Node> = genome.targets().collect();
        let certain = random.index(targets.len());
        for (place, to) in targets.into_iter().enumerate() {
            if place == certain || random.chance(NEW_INPUT_DENSITY) {
                genome.connect(node, to, self.new_weight(random));
            }
        }
    }
}

fn disconnect<I>(genome: &mut Genome<I>, node: Node) {
    genome.links.retain(|link| link.from != node && link.to != node);
    drop_unlinked_neurons(genome);
}

fn drop_unlinked_neurons<I>(genome: &mut Genome<I>) {
    let links = &genome.links;
    genome.hidden.retain(|&node| links.iter().any(|link| link.from == node || link.to == node));
}
