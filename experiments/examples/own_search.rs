//! The whole `morphevo` command with one more search, for every study:
//! `cargo run --release --example own_search -- run locomotion --set search=age-fitness`.

use morphevo::engine::evolution::{Birth, Fitness, Generation, Id, Lineage, Population, pareto};
use morphevo::{Catalog, Search};

/// Survivors are the Pareto front of fitness and youth, so that a newcomer has time to improve
/// before it must beat the old.
pub struct AgeFitness;

impl Search for AgeFitness {
    /// Anything that serde can store would be kept in each checkpoint.
    type Memory = ();

    fn ask(&self, population: &mut Population, _: &mut (), generation: &Generation) -> Vec<Birth> {
        let survivors = population.ids::<&Fitness>();
        let child = |number| {
            let mut random = generation.random("child", number);
            Birth::mutant(survivors[random.index(survivors.len())], random)
        };
        (0..generation.children).map(child).collect()
    }

    fn tell(&self, population: &mut Population, _: &mut (), generation: &Generation) {
        let (ids, points): (Vec<Id>, Vec<[f64; 2]>) = population
            .query::<(&Id, &Fitness, &Lineage), _>(|(&id, fitness, lineage)| {
                (id, [fitness.0, lineage.born.into()])
            })
            .into_iter()
            .unzip();
        let best_first = pareto::best_first(&points).into_iter().map(|place| ids[place]);
        population.keep(best_first.take(generation.survivors));
    }
}

fn main() -> std::process::ExitCode {
    morphevo::cli::main(&Catalog::builtin().with_search("age-fitness", AgeFitness))
}
