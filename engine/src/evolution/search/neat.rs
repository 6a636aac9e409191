//! NEAT's selection (Stanley and Miikkulainen, 2002), and its form for several objectives, MODS
//! (Nagar, Furman and Nitschke, 2019).

use super::tournament::two_winners;
use super::{Birth, Generation, Register, Search, Speciation, rank, retire_all_but};
use crate::evolution::{Id, Objectives, Population, Rank, Species};
use std::collections::BTreeMap;

/// A search in which like genomes form species, which shelter new structures from older ones.
///
/// On one objective, each species has children in proportion to its mean score, and they replace
/// all but the elite. On several, parents are paired among the best of all, and the species take
/// turns to survive.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Neat {
    /// How species are formed.
    pub speciation: Speciation,
    /// The share, from the best, that may be parents: of each species on one objective, and of the
    /// whole population on several.
    pub parent_share: f64,
    /// On one objective, the best of all survives, and the best of each species of this size or more.
    pub elite_species_size: usize,
}

impl Search for Neat {
    type Memory = Register;

    fn ask(
        &self,
        population: &mut Population,
        register: &mut Register,
        generation: &Generation,
    ) -> Vec<Birth> {
        let mut groups = by_species(rank(population), population);
        let best = groups[0][0];
        groups.retain(|members| {
            members[0] == best
                || !register.has_stalled(species_of(population, members[0]), &self.speciation)
        });
        match has_one_objective(population, best) {
            true => self.breed_within_species(population, &groups, generation),
            false => self.breed_across_species(population, &groups, generation),
        }
    }

    fn tell(&self, population: &mut Population, register: &mut Register, generation: &Generation) {
        let ranked = rank(population);
        register.speciate(population, &ranked, &self.speciation, generation);
        let survivors = match has_one_objective(population, ranked[0]) {
            true => ranked.iter().copied().take(generation.survivors).collect(),
            false => in_turns(by_species(ranked.clone(), population), generation.survivors),
        };
        population.keep(survivors);
        let survivors = ranked.into_iter().filter(|&id| population.contains(id));
        register.review(population, &by_species(survivors, population));
    }

    fn statistics(&self, register: &Register) -> Vec<(&'static str, f64)> {
        vec![("species", register.count() as f64)]
    }
}

impl Neat {
    /// How many of `count` may be parents. The small term keeps 0.3 of 10 from rounding down to 2.
    fn parents_among(&self, count: usize) -> usize {
        ((count as f64 * self.parent_share + 1e-9) as usize).clamp(1, count)
    }

    fn breed_within_species(
        &self,
        population: &mut Population,
        groups: &[Vec<Id>],
        generation: &Generation,
    ) -> Vec<Birth> {
        let has_elite = |&(place, members): &(usize, &Vec<Id>)| {
            place == 0 || members.len() >= self.elite_species_size
        };
        let leaders: Vec<Id> = groups.iter().map(|members| members[0]).collect();
        // The elite take the places of children, but leave at least one.
        let elite = groups.iter().enumerate().filter(has_elite).map(|(_, members)| members[0]);
        let elite: Vec<Id> = elite.take(generation.children.max(2) - 1).collect();
        let children = (generation.children - elite.len()).max(1);

        let mut births = Vec::with_capacity(children);
        for (place, quota) in
            apportion(children, &claims(population, groups)).into_iter().enumerate()
        {
            let (members, parents) = (&groups[place], self.parents_among(groups[place].len()));
            for _ in 0..quota {
                let mut random = generation.random("child", births.len());
                // A lone parent mates with another species' best, or failing that its own second best.
                births.push(if parents > 1 {
                    Birth::of_ranks(members, two_winners(parents, 1, &mut random), random)
                } else if leaders.len() > 1 {
                    let other = (place + 1 + random.index(leaders.len() - 1)) % leaders.len();
                    Birth::of_ranks(&leaders, [place, other], random)
                } else {
                    Birth::of_ranks(members, [0, 1.min(members.len() - 1)], random)
                });
            }
        }
        retire_all_but(population, &elite);
        births
    }

    fn breed_across_species(
        &self,
        population: &Population,
        groups: &[Vec<Id>],
        generation: &Generation,
    ) -> Vec<Birth> {
        let mut ranked = groups.concat();
        ranked.sort_by_cached_key(|&id| *population.get::<Rank>(id));
        let parents = self.parents_among(population.len()).max(2).min(ranked.len());
        let child = |number| {
            let mut random = generation.random("child", number);
            Birth::of_ranks(&ranked, two_winners(parents, 1, &mut random), random)
        };
        (0..generation.children).map(child).collect()
    }
}

fn has_one_objective(population: &Population, anyone: Id) -> bool {
    population.get::<Objectives>(anyone).0.len() == 1
}

fn species_of(population: &Population, id: Id) -> Option<Species> {
    population.find::<Species>(id).map(|species| *species)
}

/// Groups `ranked` by species. Both the groups and their members keep its order.
fn by_species(ranked: impl IntoIterator<Item = Id>, population: &Population) -> Vec<Vec<Id>> {
    let mut places = BTreeMap::new();
    let mut groups: Vec<Vec<Id>> = Vec::new();
    for id in ranked {
        let place = *places.entry(species_of(population, id)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(id);
    }
    groups
}

/// MODS's two phases. The first takes the best species, up to half as many as there are to be
/// survivors, or as many more as are needed to fill their places. The second takes the best of each
/// of those species in turn, then the second best, and so on.
fn in_turns(groups: Vec<Vec<Id>>, survivors: usize) -> Vec<Id> {
    let mut queue: Vec<(usize, usize, Id)> = Vec::new();
    for (place, members) in groups.into_iter().enumerate() {
        if place >= survivors.div_ceil(2) && queue.len() >= survivors {
            break;
        }
        queue.extend(members.into_iter().enumerate().map(|(turn, id)| (turn, place, id)));
    }
    queue.sort_unstable();
    queue.into_iter().take(survivors).map(|(_, _, id)| id).collect()
}

/// Each species' mean score, counted from 0, or from the lowest score if that is below 0.
fn claims(population: &Population, groups: &[Vec<Id>]) -> Vec<f64> {
    let score = |&id: &Id| Some(population.get::<Objectives>(id).0[0]).filter(|it| it.is_finite());
    let floor = groups.iter().flatten().filter_map(score).fold(0.0, f64::min);
    let mean = |members: &Vec<Id>| {
        members.iter().filter_map(score).map(|it| (it - floor) / members.len() as f64).sum()
    };
    groups.iter().map(mean).collect()
}

/// Shares out exactly `total` in proportion to `claims`, or evenly if all are zero, by the largest
/// remainders.
fn apportion(total: usize, claims: &[f64]) -> Vec<usize> {
    let sum: f64 = claims.iter().sum();
    let share = |claim: &f64| {
        if sum > 0.0 && sum.is_finite() { claim / sum } else { 1.0 / claims.len() as f64 }
    };
    let exact: Vec<f64> = claims.iter().map(|claim| share(claim) * total as f64).collect();
    let mut quotas: Vec<usize> = exact.iter().map(|&exact| exact as usize).collect();
    let mut order: Vec<usize> = (0..claims.len()).collect();
    order.sort_by(|&a, &b| exact[b].fract().total_cmp(&exact[a].fract()));
    order.truncate(total.saturating_sub(quotas.iter().sum()));
    order.into_iter().for_each(|place| quotas[place] += 1);
    quotas
}
