//! The system that divides a population into species of like genomes.

use super::Generation;
use crate::evolution::{Id, Objectives, Population, Species};
use serde::{Deserialize, Serialize};

/// How often one generation may raise the threshold and divide again. The number of species is
/// capped all the same.
const RISES: usize = 20;
/// How often it may lower it, which alone can give more species. This only bounds the work.
const FALLS: usize = 1000;

/// How species are formed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speciation {
    /// The distance within which a genome joins a species, at first.
    pub threshold: f64,
    /// How far the threshold moves each time that it gives too few species, or too many.
    pub threshold_step: f64,
    /// The fewest species that are wanted, and the most that there can be.
    pub bounds: [usize; 2],
    /// The generations that a species may go without a new best score and still breed.
    pub stall_limit: u32,
}

/// A species, between generations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Record {
    species: Species,
    /// Its best survivor, against which genomes are measured.
    leader: Id,
    /// The most that any member ever had of the first objective.
    best: f64,
    /// The generations since `best` rose.
    stalled: u32,
}

/// The living species, oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Register {
    records: Vec<Record>,
    /// The number of species ever founded.
    founded: u64,
    /// How far the threshold has moved from its first value.
    threshold_shift: f64,
}

/// One try at dividing a population.
struct Division {
    /// Those of the earlier species, and then the founders of new ones.
    leaders: Vec<Id>,
    /// The place among `leaders` of each individual's species.
    places: Vec<usize>,
    /// The number of species that have members.
    count: usize,
    /// Whether a higher threshold would have suited one for whose own species there was no room.
    is_overfull: bool,
}

impl Register {
    /// The number of living species.
    pub fn count(&self) -> usize {
        self.records.len()
    }

    pub(super) fn has_stalled(&self, species: Option<Species>, rules: &Speciation) -> bool {
        (self.records.iter())
            .any(|it| Some(it.species) == species && it.stalled > rules.stall_limit)
    }

    /// Gives each of `ranked` a [`Species`]. While their number is out of bounds, the threshold
    /// moves and they are divided again.
    pub(super) fn speciate(
        &mut self,
        population: &mut Population,
        ranked: &[Id],
        rules: &Speciation,
        generation: &Generation,
    ) {
        self.records.retain(|record| population.contains(record.leader));
        let mut division = self.divide(population, ranked, rules, generation);
        for _ in 0..RISES {
            if !division.is_overfull {
                break;
            }
            self.threshold_shift += rules.threshold_step;
            division = self.divide(population, ranked, rules, generation);
        }
        // A rise can merge many species at once, so it may have to be taken back.
        for _ in 0..FALLS {
            let lower = (self.threshold_shift - rules.threshold_step).max(-rules.threshold);
            if division.count >= rules.bounds[0] || lower >= self.threshold_shift {
                break;
            }
            self.threshold_shift = lower;
            division = self.divide(population, ranked, rules, generation);
        }
        for &leader in &division.leaders[self.records.len()..] {
            self.founded = self.founded.wrapping_add(1);
            let (species, best) = (Species(self.founded), f64::NEG_INFINITY);
            self.records.push(Record { species, leader, best, stalled: 0 });
        }
        for (&id, place) in ranked.iter().zip(division.places) {
            population.set(id, self.records[place].species);
        }
    }

    /// Puts each in the first species whose leader is near enough, or else in a new one. Once there
    /// are as many species as there may be, it goes to the nearest of those.
    fn divide(
        &self,
        population: &Population,
        ranked: &[Id],
        rules: &Speciation,
        generation: &Generation,
    ) -> Division {
        let threshold = rules.threshold + self.threshold_shift;
        let leaders: Vec<Id> = self.records.iter().map(|record| record.leader).collect();
        let mut has_members = vec![false; leaders.len()];
        let mut division = Division { leaders, places: Vec::new(), count: 0, is_overfull: false };
        for &id in ranked {
            let is_full = division.count >= rules.bounds[1].max(1);
            let open = (0..has_members.len()).filter(|&place| has_members[place] || !is_full);
            let distance = |place: usize| {
                (place, generation.genetics.distance(population, division.leaders[place], id))
            };
            let place = match open.clone().map(distance).find(|it| it.1 <= threshold) {
                Some((place, _)) => place,
                None if is_full => {
                    let nearest = open.map(distance).min_by(|a, b| a.1.total_cmp(&b.1));
                    let (place, distance) = nearest.expect("some species has members");
                    division.is_overfull |= distance.is_finite();
                    place
                }
                None => {
                    division.leaders.push(id);
                    has_members.push(false);
                    has_members.len() - 1
                }
            };
            division.count += usize::from(!std::mem::replace(&mut has_members[place], true));
            division.places.push(place);
        }
        division
    }

    /// Brings each species' leader and stall up to date, and forgets those that have died out.
    /// `groups` holds the survivors of each species, best first.
    pub(super) fn review(&mut self, population: &Population, groups: &[Vec<Id>]) {
        self.records.retain_mut(|record| {
            let is_own = |group: &&Vec<Id>| *population.get::<Species>(group[0]) == record.species;
            let Some(members) = groups.iter().find(is_own) else { return false };
            let scores = members.iter().map(|&id| population.get::<Objectives>(id).0[0]);
            let best = scores.fold(record.best, f64::max);
            record.stalled = if best > record.best { 0 } else { record.stalled.saturating_add(1) };
            (record.leader, record.best) = (members[0], best);
            true
        });
    }
}
