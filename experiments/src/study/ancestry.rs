//! The way from a [`Birth`] to a genome, in a run and again afterwards.

use super::{Child, Encoding, Parents};
use morphevo_engine::Random;
use morphevo_engine::evolution::{Birth, Genetics, Id, Population};
use std::collections::BTreeMap;
use std::ops::Deref;

/// The genome of individual `id`, and its parents. A founder has no `birth`.
pub(super) fn conceive<E: Encoding, G: Deref<Target = E::Genome>>(
    encoding: &E,
    seed: u64,
    (id, birth): (Id, Option<&Birth>),
    genome_of: impl Fn(Id) -> G,
) -> (E::Genome, Vec<Id>) {
    match birth {
        None => (founder(encoding, seed, id.0 as usize - 1), Vec::new()),
        Some(Birth::Tuned { parent, parameters }) => {
            let mut genome = E::Genome::clone(&genome_of(*parent));
            encoding.set_parameters(&mut genome, parameters);
            (genome, vec![*parent])
        }
        Some(&Birth::Bred { parent, mate, mate_is_fitter, ref random }) => {
            let (own, other) = (genome_of(parent), mate.map(&genome_of));
            let parents =
                Parents { parent: &*own, mate: other.as_deref(), mate_is_fitter, lot: lot(id) };
            match encoding.vary(parents, &mut random.clone()) {
                Child::Mutant(genome) => (genome, vec![parent]),
                Child::Cross(genome) => (genome, [parent].into_iter().chain(mate).collect()),
                Child::CrossOntoMate(genome) => {
                    (genome, mate.into_iter().chain([parent]).collect())
                }
            }
        }
    }
}

pub(super) fn founder<E: Encoding>(encoding: &E, seed: u64, number: usize) -> E::Genome {
    encoding.founder(number, &mut Random::stream(seed, "founder", 1, number as u64))
}

/// The fraction of id / φ. Any run of successive ids covers 0..1 as evenly as a sequence can.
fn lot(id: Id) -> f64 {
    (id.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 11) as f64 / (1u64 << 53) as f64
}

/// Breeds some individuals again, from their ancestors alone and with no simulation. `births` has
/// everyone's, in order. It gives `None` if one of them names a parent who was not yet born.
pub(super) fn regrow<E: Encoding>(
    encoding: &E,
    seed: u64,
    births: &[Option<Birth>],
    wanted: &[Id],
) -> Option<Vec<E::Genome>> {
    let birth = |id: Id| Some(births.get(id.0.checked_sub(1)? as usize)?.as_ref());
    let sources = |id: Id| birth(id).flatten().into_iter().flat_map(Birth::sources);
    // Each ancestor's last child, after whose birth its genome can go.
    let mut needed: BTreeMap<Id, Id> = wanted.iter().map(|&id| (id, Id(u64::MAX))).collect();
    let mut next = needed.keys().next_back().copied();
    while let Some(id) = next {
        for source in sources(id) {
            needed.entry(Some(source).filter(|&source| source < id)?).or_insert(id);
        }
        next = needed.range(..id).next_back().map(|(&id, _)| id);
    }

    let mut genomes: BTreeMap<Id, E::Genome> = BTreeMap::new();
    for &id in needed.keys() {
        let (genome, _) = conceive(encoding, seed, (id, birth(id)?), |source| &genomes[&source]);
        genomes.insert(id, genome);
        sources(id).filter(|source| needed[source] == id).for_each(|it| drop(genomes.remove(&it)));
    }
    Some(wanted.iter().map(|id| genomes[id].clone()).collect())
}

/// An encoding, as searches see it.
pub(super) struct Genomes<'a, E>(pub &'a E);

impl<E: Encoding> Genetics for Genomes<'_, E> {
    fn distance(&self, population: &Population, first: Id, second: Id) -> f64 {
        self.0.distance(&population.get(first), &population.get(second)).unwrap_or(0.0)
    }

    fn parameters(&self, population: &Population, id: Id) -> Vec<f64> {
        self.0.parameters(&population.get(id)).unwrap_or_default()
    }
}
