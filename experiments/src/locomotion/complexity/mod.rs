//! The complexity of a body and of a brain (Stewart 2020, section 3.6).

mod cycles;

use super::robot::{Body, Design, PartKind};
use super::settings::{ComplexitySettings, NeuralMetric};
use morphevo_engine::neural::recurrent::{Network, Neuron};
use petgraph::graph::DiGraph;

/// A robot's complexity, and the terms that it is made of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Complexity {
    /// The weighted mean of `morphological` and `neural`, in 0..1.
    pub overall: f64,
    /// The weighted count of parts, scaled to 0..1.
    pub morphological: f64,
    /// The smaller of the next two over the larger; 0 if either is.
    pub neural: f64,
    /// The brain's strongly connected components, over the connections between them.
    pub integration: f64,
    /// How rich in cycles those components are, in 0..1.
    pub specialisation: f64,
}

impl Complexity {
    /// Scores a design.
    pub fn of(design: &Design, settings: &ComplexitySettings) -> Self {
        let morphological = morphological(design.body(), settings);
        let (integration, specialisation) = match settings.neural {
            NeuralMetric::Wiring => terms_from_wiring(&design.brain()),
            NeuralMetric::Counts => terms_from_counts(design),
        };
        let neural = ratio(integration.min(specialisation), integration.max(specialisation));
        let overall = settings.body_share * morphological + (1.0 - settings.body_share) * neural;
        Self { overall, morphological, neural, integration, specialisation }
    }
}

/// A quotient that is 0 where it is undefined.
fn ratio(above: f64, below: f64) -> f64 {
    if below == 0.0 { 0.0 } else { above / below }
}

fn morphological(body: &Body, settings: &ComplexitySettings) -> f64 {
    let weight = |kind: PartKind| match kind {
        PartKind::FixedBrick => settings.brick,
        PartKind::PassiveHinge => settings.passive_hinge,
        PartKind::ActiveHinge => settings.active_hinge,
        _ => settings.other_part,
    };
    let sum: f64 = body.parts()[1..].iter().map(|part| weight(part.kind)).sum();
    let [low, high] = settings.part_sum_range;
    ((sum - low) / (high - low)).clamp(0.0, 1.0) + 0.0
}

/// Integration and specialisation, on the graph of non-zero weights and the neurons that they join:
///
/// ```text
/// integration    = K / X
/// specialisation = min(1, (Y / D) (M / N))
/// ```
///
/// The graph has N neurons, K strongly connected components and X connections between them. The
/// components of two or more have M neurons, Y elementary cycles other than self-loops, and
/// D = Σ (size - 1).
fn terms_from_wiring(brain: &Network) -> (f64, f64) {
    let edges: Vec<(usize, usize)> = brain.links().map(|(from, to, _)| (from, to)).collect();
    let graph = DiGraph::<(), (), usize>::from_edges(&edges);
    let mut components = petgraph::algo::kosaraju_scc(&graph);
    components.retain(|members| graph.neighbors_undirected(members[0]).next().is_some());
    let mut component_of = vec![0; graph.node_count()];
    for (component, members) in components.iter().enumerate() {
        members.iter().for_each(|member| component_of[member.index()] = component);
    }
    let (inner, crossing): (Vec<_>, Vec<_>) =
        edges.into_iter().partition(|&(from, to)| component_of[from] == component_of[to]);

    let sizes = components.iter().map(Vec::len);
    let (neurons, grouped): (usize, usize) =
        (sizes.clone().sum(), sizes.filter(|&it| it > 1).sum());
    let full_score = (neurons - components.len()) * neurons;
    let cycles = cycles::count(graph.node_count(), &inner, full_score.div_ceil(grouped.max(1)));
    let specialisation = ratio((cycles * grouped) as f64, full_score as f64).min(1.0);
    (ratio(components.len() as f64, crossing.len() as f64), specialisation)
}

/// The terms that the authors' program gives. It counts zero weights as connections, so all s
/// sigmoids form one component, which each of the m inputs and oscillators feeds in full.
fn terms_from_counts(design: &Design) -> (f64, f64) {
    let sigmoids = design.neurons().filter(|it| matches!(it, Neuron::Sigmoid { .. })).count();
    let feeders = (design.inputs() + design.neurons().count() - sigmoids) as f64;
    let specialisation = match sigmoids {
        0 | 1 => 0.0,
        2 => 2.0 / (feeders + 2.0),
        _ => 1.0,
    };
    (ratio(feeders + 1.0, feeders * sigmoids as f64), specialisation)
}
