//! The search that tunes one body's brain.

use super::{Birth, Generation, Search, rank, retire_all_but};
use crate::evolution::learning::CmaEs;
use crate::evolution::{Id, Lineage, Population};

/// Tunes the [parameters](super::Genetics::parameters) of the best founder by [`CmaEs`]; its body
/// stays as it is. The survivors are the best of the children and of the last generation's best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// The standard deviation of the first samples, as a share of each parameter's range.
    pub step: f64,
    /// Whether the samples are kept within that range.
    pub is_bounded: bool,
}

impl Search for Tuning {
    type Memory = Option<CmaEs>;

    fn ask(
        &self,
        population: &mut Population,
        memory: &mut Self::Memory,
        generation: &Generation,
    ) -> Vec<Birth> {
        let parent = rank(population)[0];
        retire_all_but(population, &[parent]);
        let optimiser = memory.get_or_insert_with(|| {
            CmaEs::new(generation.genetics.parameters(population, parent), self.step)
        });
        let random = &mut generation.random("samples", 0);
        let points = optimiser.ask(generation.children, self.is_bounded, random);
        points.into_iter().map(|parameters| Birth::Tuned { parent, parameters }).collect()
    }

    fn tell(
        &self,
        population: &mut Population,
        memory: &mut Self::Memory,
        generation: &Generation,
    ) {
        let ranked = rank(population);
        if let Some(optimiser) = memory {
            let is_child = |id: &&Id| population.get::<Lineage>(**id).born == generation.number;
            let children = ranked.iter().filter(is_child);
            optimiser.tell(children.map(|id| (id.0 - generation.first_child.0) as usize));
        }
        population.keep(ranked.into_iter().take(generation.survivors));
    }

    fn statistics(&self, memory: &Self::Memory) -> Vec<(&'static str, f64)> {
        vec![("step_size", memory.as_ref().map_or(self.step, CmaEs::step))]
    }

    fn accepts(&self, memory: &Self::Memory) -> bool {
        memory.as_ref().is_none_or(CmaEs::is_valid)
    }
}
