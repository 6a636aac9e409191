//! How unlike two walkers' genomes are, by which NEAT forms species.

use super::{Genome, direct};
use crate::locomotion::Settings;
use crate::walking::tree;

/// What it adds if shared weights differ by half of their range on average: NEAT's c₃.
const WEIGHT_FACTOR: f64 = 0.4;

/// 1 for each part and each CPPN link that only one of them has, and a little for their weights.
pub(super) fn between(first: &Genome, second: &Genome, settings: &Settings) -> f64 {
    let bodies = [first, second].map(|genome| genome.body().parts());
    let unshared_parts = tree::unshared_parts(bodies, |part| part.kind as u64);

    let (unshared_links, differences): (usize, Vec<f64>) = match (first, second) {
        (Genome::Painted(_, own), Genome::Painted(_, other)) => {
            let (unshared, differences) = own.compare(other);
            (unshared, differences.iter().map(|it| it / settings.cppn.weight_limit).collect())
        }
        // Only the genes of like bodies correspond.
        (Genome::Direct(own), Genome::Direct(other)) if unshared_parts == 0 => {
            let [own, other] = [own, other].map(|design| direct::shares(design, settings));
            (0, own.iter().zip(other).map(|(own, other)| 2.0 * (own - other)).collect())
        }
        _ => (0, Vec::new()),
    };
    let total: f64 = differences.iter().map(|difference| difference.abs()).sum();
    (unshared_parts + unshared_links) as f64
        + WEIGHT_FACTOR * total / differences.len().max(1) as f64
}
