//! The way from a [`Birth`] to a genome and a robot, in a run and again afterwards.

use super::{Child, Encoding, EvolutionSettings, Parents};
use morphevo_engine::Random;
use morphevo_engine::evolution::{Birth, Genetics, Id, Population};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::ops::Deref;

/// All that makes an individual's robot, besides its parents' genomes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Upbringing {
    /// How it was bred, unless it is a founder.
    pub birth: Option<Birth>,
    /// The parameters that it learnt, if they beat those that it was born with.
    pub learnt: Option<Vec<f64>>,
}

/// Parameters that an individual has learnt or been given, in place of those of its genome.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Brain(pub Vec<f64>);

impl Brain {
    pub fn at(birth: Option<&Birth>) -> Option<Self> {
        match birth? {
            Birth::Tuned { parameters, .. } => Some(Self(parameters.clone())),
            Birth::Bred { .. } => None,
        }
    }
}

/// The robot of a genome and any brain.
pub(super) fn grow<E: Encoding>(
    encoding: &E,
    genome: &E::Genome,
    brain: Option<&Brain>,
) -> E::Robot {
    let robot = encoding.develop(genome);
    brain.and_then(|brain| encoding.with_parameters(&robot, &brain.0)).unwrap_or(robot)
}

/// The genome of individual `id`, and its parents. A founder has no `birth`.
pub(super) fn conceive<E: Encoding, G: Deref<Target = E::Genome>>(
    encoding: &E,
    seed: u64,
    (id, birth): (Id, Option<&Birth>),
    genome_of: impl Fn(Id) -> G,
) -> (E::Genome, Vec<Id>) {
    match birth {
        None => (founder(encoding, seed, id.0 as usize - 1), Vec::new()),
        Some(&Birth::Tuned { parent, .. }) => (E::Genome::clone(&genome_of(parent)), vec![parent]),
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

/// Grows some individuals again, from their ancestors alone and with no simulation. `everyone` is in
/// order of birth. It gives `None` if that record is not sound.
pub(super) fn regrow<E: Encoding>(
    encoding: &E,
    settings: &EvolutionSettings,
    everyone: &[Upbringing],
    wanted: &[Id],
) -> Option<Vec<E::Robot>> {
    let upbringing = |id: Id| everyone.get(id.0.checked_sub(1)? as usize);
    let birth = |id: Id| upbringing(id)?.birth.as_ref();
    let brain = |id: Id| upbringing(id)?.learnt.clone().map(Brain).or_else(|| Brain::at(birth(id)));
    let sources = |id: Id| birth(id).into_iter().flat_map(Birth::sources);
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
        let (mut genome, _) =
            conceive(encoding, settings.seed, (id, birth(id)), |it| &genomes[&it]);
        if upbringing(id)?.learnt.is_some() && settings.learning.is_inherited(birth(id).is_none()) {
            let robot = grow(encoding, &genome, brain(id).as_ref());
            encoding.inherit(&mut genome, &robot);
        }
        genomes.insert(id, genome);
        sources(id).filter(|source| needed[source] == id).for_each(|it| drop(genomes.remove(&it)));
    }
    Some(wanted.iter().map(|&id| grow(encoding, &genomes[&id], brain(id).as_ref())).collect())
}

/// An encoding, as searches see it.
pub(super) struct Genomes<'a, E>(pub &'a E);

impl<E: Encoding> Genetics for Genomes<'_, E> {
    fn distance(&self, population: &Population, first: Id, second: Id) -> f64 {
        self.0.distance(&population.get(first), &population.get(second)).unwrap_or(0.0)
    }

    fn parameters(&self, population: &Population, id: Id) -> Vec<f64> {
        self.0.parameters(&population.get::<E::Robot>(id)).unwrap_or_default()
    }
}
