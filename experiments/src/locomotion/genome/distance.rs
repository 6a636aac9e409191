//! How unlike two walkers' genomes are, by which NEAT forms species.

use super::{Genome, direct};
use crate::locomotion::{Body, Part, Settings};
use morphevo_engine::Fingerprint;
use std::collections::BTreeMap;

/// What it adds if shared weights differ by half of their range on average: NEAT's c₃.
const WEIGHT_FACTOR: f64 = 0.4;

/// 1 for each part and each CPPN link that only one of them has, and a little for their weights.
pub(super) fn between(first: &Genome, second: &Genome, settings: &Settings) -> f64 {
    let [own, other] = [first, second].map(|genome| places(genome.body()));
    let shared_parts = own.iter().filter(|place| other.contains(place)).count();
    let unshared_parts = own.len() + other.len() - 2 * shared_parts;

    let (unshared_links, differences): (usize, Vec<f64>) = match (first, second) {
        (Genome::Painted(_, own), Genome::Painted(_, other)) => {
            let weights: BTreeMap<[u64; 2], f64> = other.links().collect();
            let difference = |(name, weight): ([u64; 2], f64)| {
                Some((weights.get(&name)? - weight) / settings.cppn.weight_limit)
            };
            let differences: Vec<f64> = own.links().filter_map(difference).collect();
            (
                (own.links().count() + weights.len()).saturating_sub(2 * differences.len()),
                differences,
            )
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

/// For each part, a hash of its type and of the slots that lead to it from the core.
fn places(body: &Body) -> Vec<u64> {
    let mut paths: Vec<Fingerprint> = Vec::with_capacity(body.parts().len());
    let place = |part: &Part| {
        let mut path = part.parent.map(|parent| paths[parent]).unwrap_or_default();
        path.add(part.slot as u64);
        paths.push(path);
        path.add(part.kind as u64);
        path.value()
    };
    body.parts().iter().map(place).collect()
}
