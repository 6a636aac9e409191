//! The searches whose parents win tournaments: on objectives, on nothing, or among a grid's elites.

use super::{Birth, Generation, Search, rank, retire_all_but};
use crate::Random;
use crate::evolution::{Fitness, Id, Population, Retired, grid};
use hecs::Without;

/// What puts one individual ahead of another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Favour {
    /// Its [`rank`] on the objectives.
    Objectives,
    /// Its [`Fitness`].
    Fitness,
    /// A random number: a control for drift.
    Chance,
}

impl Favour {
    /// Those who are not retired, from the most favoured down. Among equals the older comes first.
    fn best_first(self, population: &mut Population, random: &mut Random) -> Vec<Id> {
        if self == Self::Objectives {
            return rank(population);
        }
        let mut keyed = population.query::<Without<(&Id, &Fitness), &Retired>, _>(|(&id, own)| {
            (if self == Self::Chance { random.unit() } else { own.0 }, id)
        });
        keyed.sort_by(|a, b| b.0.total_cmp(&a.0));
        keyed.into_iter().map(|(_, id)| id).collect()
    }

    /// Children whose two parents each win a tournament of `size`.
    fn breed(
        self,
        population: &mut Population,
        size: usize,
        generation: &Generation,
    ) -> Vec<Birth> {
        let ranked = self.best_first(population, &mut generation.random("ranking", 0));
        let size = if self == Self::Chance { 1 } else { size };
        let child = |number| {
            let mut random = generation.random("child", number);
            Birth::of_ranks(&ranked, two_winners(ranked.len(), size, &mut random), random)
        };
        (0..generation.children).map(child).collect()
    }
}

/// A (μ + λ) or (μ, λ) search, or one between. On novelty it is novelty search, and on several objectives NSGA-II.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tournament {
    /// How many compete to be each parent.
    pub size: usize,
    /// What wins a tournament.
    pub parents: Favour,
    /// What the survivors are best at.
    pub survivors: Favour,
    /// How many of the parents' generation, from the best, may survive beside the children.
    pub elders: usize,
}

impl Search for Tournament {
    type Memory = ();

    fn ask(&self, population: &mut Population, _: &mut (), generation: &Generation) -> Vec<Birth> {
        let births = self.parents.breed(population, self.size, generation);
        if self.elders < generation.survivors {
            let ranked = self.survivors.best_first(population, &mut generation.random("elders", 0));
            retire_all_but(population, &ranked[..self.elders.min(ranked.len())]);
        }
        births
    }

    fn tell(&self, population: &mut Population, _: &mut (), generation: &Generation) {
        let ranked = self.survivors.best_first(population, &mut generation.random("survival", 0));
        population.keep(ranked.into_iter().take(generation.survivors));
    }
}

/// MAP-Elites (Mouret and Clune 2015): the survivors are the [`grid::elites`], however many.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MapElites {
    /// How many compete to be each parent.
    pub size: usize,
    /// What wins a tournament. In the paper it is chance.
    pub parents: Favour,
}

impl Search for MapElites {
    type Memory = ();

    fn ask(&self, population: &mut Population, _: &mut (), generation: &Generation) -> Vec<Birth> {
        self.parents.breed(population, self.size, generation)
    }

    fn tell(&self, population: &mut Population, _: &mut (), _: &Generation) {
        population.keep(grid::elites(population).into_values());
    }
}

/// The ranks that win two tournaments. The first winner sits out the second, unless it is alone.
pub(super) fn two_winners(count: usize, size: usize, random: &mut Random) -> [usize; 2] {
    let first = winner(count, size, random);
    if count == 1 {
        return [first; 2];
    }
    let second = winner(count - 1, size, random);
    [first, second + usize::from(second >= first)]
}

/// The best of `size` distinct ranks out of `count`, drawn by Floyd's method.
fn winner(count: usize, size: usize, random: &mut Random) -> usize {
    let mut drawn = Vec::with_capacity(size);
    for last in count.saturating_sub(size)..count {
        let rank = random.index(last + 1);
        drawn.push(if drawn.contains(&rank) { last } else { rank });
    }
    drawn.into_iter().min().expect("a tournament has an entrant")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tournaments_of_two_favour_rank_linearly_and_give_distinct_parents() {
        let mut random = Random::stream(1, "tournament", 0, 0);
        let mut wins = [0i32; 4];
        for _ in 0..6000 {
            let [first, second] = two_winners(4, 2, &mut random);
            assert_ne!(first, second);
            wins[first] += 1;
        }
        let mut expected = [3000, 2000, 1000, 0].into_iter().zip(wins);
        assert!(expected.all(|(expected, wins)| (expected - wins).abs() < 120), "{wins:?}");
        assert_eq!(two_winners(2, 2, &mut random), [0, 1]);
        assert_eq!(two_winners(1, 2, &mut random), [0, 0]);
    }
}
