//! CMA-ES, with the weights and rates of Hansen, "The CMA Evolution Strategy: A Tutorial" (2016),
//! less its negative weights.
//!
//! A sample is m + σ A z, where z is standard normal and A is the Cholesky factor of the covariance
//! C. The step size's path sums z itself, which is A⁻¹ of the step, so no eigenvectors are needed.

use super::{Birth, Generation, Search, rank, retire_all_but};
use crate::evolution::{Id, Lineage, Population};
use serde::{Deserialize, Serialize};

/// The most numbers that are tuned. A generation takes time with their cube.
pub const PARAMETER_LIMIT: usize = 1000;
/// Steps are kept within these shares of a parameter's range, so that a search on noise, or one that
/// has converged, neither overflows nor underflows.
const STEP_BOUNDS: [f64; 2] = [1e-12, 10.0];

/// Tunes the [parameters](super::Genetics::parameters) of the best founder, whose body stays as it
/// is. The survivors are the best of the children and of the last generation's best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CmaEs {
    /// The standard deviation of the first samples, as a share of each parameter's range.
    pub step: f64,
}

/// The normal distribution from which [`CmaEs`] draws.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Distribution {
    mean: Vec<f64>,
    /// σ.
    step: f64,
    /// The lower triangle of C, row by row.
    covariance: Vec<Vec<f64>>,
    /// p_σ and p_c.
    paths: [Vec<f64>; 2],
    updates: u32,
    /// The z and A z of the generation's children, in order of birth.
    #[serde(skip)]
    samples: Vec<[Vec<f64>; 2]>,
}

impl Search for CmaEs {
    type Memory = Option<Distribution>;

    fn ask(
        &self,
        population: &mut Population,
        memory: &mut Self::Memory,
        generation: &Generation,
    ) -> Vec<Birth> {
        let parent = rank(population)[0];
        retire_all_but(population, &[parent]);
        let distribution = memory.get_or_insert_with(|| {
            Distribution::new(generation.genetics.parameters(population, parent), self.step)
        });
        let points = distribution.sample(generation).into_iter();
        points.map(|parameters| Birth::Tuned { parent, parameters }).collect()
    }

    fn tell(
        &self,
        population: &mut Population,
        memory: &mut Self::Memory,
        generation: &Generation,
    ) {
        let ranked = rank(population);
        if let Some(distribution) = memory {
            let is_child = |id: &&Id| population.get::<Lineage>(**id).born == generation.number;
            let children = ranked.iter().filter(is_child);
            distribution.update(children.map(|id| (id.0 - generation.first_child.0) as usize));
        }
        population.keep(ranked.into_iter().take(generation.survivors));
    }

    fn statistics(&self, memory: &Self::Memory) -> Vec<(&'static str, f64)> {
        vec![("step_size", memory.as_ref().map_or(self.step, |distribution| distribution.step))]
    }

    fn accepts(&self, memory: &Self::Memory) -> bool {
        memory.as_ref().is_none_or(|Distribution { mean, covariance, paths, .. }| {
            covariance.iter().map(Vec::len).eq(1..=mean.len())
                && paths.iter().all(|path| path.len() == mean.len())
        })
    }
}

impl Distribution {
    fn new(mut mean: Vec<f64>, step: f64) -> Self {
        mean.truncate(PARAMETER_LIMIT);
        let row = |row: usize| (0..=row).map(|column| f64::from(row == column)).collect();
        let (covariance, path) = ((0..mean.len()).map(row).collect(), vec![0.0; mean.len()]);
        Self {
            mean,
            step,
            covariance,
            paths: [path.clone(), path],
            updates: 0,
            samples: Vec::new(),
        }
    }

    /// A generation's points. The search is unbounded, and each point is folded back into 0..1 as
    /// between two mirrors, so that there is no plateau beyond the ends to get lost on.
    fn sample(&mut self, generation: &Generation) -> Vec<Vec<f64>> {
        let factor = cholesky(&self.covariance);
        let draw = |number| {
            let mut random = generation.random("child", number);
            let normal: Vec<f64> = self.mean.iter().map(|_| random.normal()).collect();
            let shaped = factor.iter().map(|row| dot(row, &normal)).collect();
            [normal, shaped]
        };
        self.samples = (0..generation.children).map(draw).collect();
        let fold = |value: f64| 1.0 - (value.rem_euclid(2.0) - 1.0).abs();
        let point = |[_, shaped]: &[Vec<f64>; 2]| {
            self.mean.iter().zip(shaped).map(|(mean, y)| fold(mean + self.step * y)).collect()
        };
        self.samples.iter().map(point).collect()
    }

    /// Learns from the better half of the samples. `best_first` leaves out those that failed.
    fn update(&mut self, best_first: impl Iterator<Item = usize>) {
        let samples = std::mem::take(&mut self.samples);
        let chosen: Vec<&[Vec<f64>; 2]> =
            best_first.take(samples.len().div_ceil(2)).map(|number| &samples[number]).collect();
        if chosen.is_empty() || self.mean.is_empty() {
            return;
        }
        let rates = Rates::new(self.mean.len() as f64, chosen.len());
        let weighted = || rates.weights.iter().zip(&chosen);
        let [normal, shaped]: [Vec<f64>; 2] = [0, 1].map(|kind| {
            (0..self.mean.len()).map(|k| weighted().map(|(w, it)| w * it[kind][k]).sum()).collect()
        });
        self.mean.iter_mut().zip(&shaped).for_each(|(mean, y)| *mean += self.step * y);

        // The paths, and h_σ, which holds p_c back while the step size is growing fast.
        self.updates = self.updates.saturating_add(1);
        let [step_path, shape_path] = &mut self.paths;
        rates.accumulate(step_path, rates.step_path, 1.0, &normal);
        let length = dot(step_path, step_path).sqrt() / rates.expected_length;
        let filled = 1.0 - libm::pow(1.0 - rates.step_path, 2.0 * f64::from(self.updates));
        let is_steady = length / filled.sqrt() < 1.4 + 2.0 / (self.mean.len() as f64 + 1.0);
        rates.accumulate(shape_path, rates.shape_path, is_steady.into(), &shaped);

        // C ← (1 - c₁ - c_μ) C + c₁ p_c p_cᵀ + c_μ Σ w y yᵀ, with the variance that h_σ held back.
        let held_back = f64::from(!is_steady) * rates.shape_path * (2.0 - rates.shape_path);
        let kept = 1.0 - rates.rank_one * (1.0 - held_back) - rates.rank_mu;
        for (i, row) in self.covariance.iter_mut().enumerate() {
            let mut add = |scale: f64, kept: f64, vector: &[f64]| {
                let scale = scale * vector[i];
                row.iter_mut().zip(vector).for_each(|(c, y)| *c = kept * *c + scale * y);
            };
            add(rates.rank_one, kept, shape_path);
            weighted().for_each(|(weight, sample)| add(rates.rank_mu * weight, 1.0, &sample[1]));
        }
        self.step *= libm::exp(rates.step_path / rates.damping * (length - 1.0));
        self.rescale();
    }

    /// Moves C's scale into σ, which changes no sample, so that σ is the root mean square step.
    fn rescale(&mut self) {
        let diagonal = self.covariance.iter().map(|row| row[row.len() - 1]);
        let variance = diagonal.sum::<f64>() / self.mean.len() as f64;
        if variance > 0.0 {
            self.covariance.iter_mut().flatten().for_each(|entry| *entry /= variance);
            self.paths[1].iter_mut().for_each(|entry| *entry /= variance.sqrt());
            self.step = (self.step * variance.sqrt()).clamp(STEP_BOUNDS[0], STEP_BOUNDS[1]);
        }
    }
}

/// The tutorial's table 1.
struct Rates {
    weights: Vec<f64>,
    /// μ_eff.
    effective_parents: f64,
    /// c_σ, c_c, c₁, c_μ and d_σ.
    step_path: f64,
    shape_path: f64,
    rank_one: f64,
    rank_mu: f64,
    damping: f64,
    /// The mean length of a standard normal vector.
    expected_length: f64,
}

impl Rates {
    fn new(n: f64, parents: usize) -> Self {
        let weight = |rank: usize| libm::log((parents as f64 + 0.5) / rank as f64);
        let total: f64 = (1..=parents).map(weight).sum();
        let weights: Vec<f64> = (1..=parents).map(|rank| weight(rank) / total).collect();
        let mu = 1.0 / dot(&weights, &weights);
        let (step_path, rank_one) =
            ((mu + 2.0) / (n + mu + 5.0), 2.0 / ((n + 1.3) * (n + 1.3) + mu));
        Self {
            weights,
            effective_parents: mu,
            step_path,
            shape_path: (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
            rank_one,
            rank_mu: (2.0 * (mu - 2.0 + 1.0 / mu) / ((n + 2.0) * (n + 2.0) + mu))
                .min(1.0 - rank_one),
            damping: 1.0 + step_path + 2.0 * (((mu - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0),
            expected_length: n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n)),
        }
    }

    /// p ← (1 - c) p + gate √(c (2 - c) μ_eff) step.
    fn accumulate(&self, path: &mut [f64], rate: f64, gate: f64, step: &[f64]) {
        let gain = gate * (rate * (2.0 - rate) * self.effective_parents).sqrt();
        path.iter_mut().zip(step).for_each(|(p, step)| *p = (1.0 - rate) * *p + gain * step);
    }
}

fn dot(first: &[f64], second: &[f64]) -> f64 {
    first.iter().zip(second).map(|(a, b)| a * b).sum()
}

/// The lower triangle A with A Aᵀ = C. A pivot that rounding has taken to 0 or below is raised.
fn cholesky(covariance: &[Vec<f64>]) -> Vec<Vec<f64>> {
    let mut factor: Vec<Vec<f64>> = Vec::with_capacity(covariance.len());
    for entries in covariance {
        let mut row = Vec::with_capacity(entries.len());
        for (earlier, entry) in factor.iter().zip(entries) {
            row.push((entry - dot(&row, earlier)) / earlier[row.len()]);
        }
        row.push((entries[row.len()] - dot(&row, &row)).max(1e-14).sqrt());
        factor.push(row);
    }
    factor
}

#[cfg(test)]
mod tests {
    use super::super::Genetics;
    use super::*;

    struct Unused;

    impl Genetics for Unused {
        fn distance(&self, _: &Population, _: Id, _: Id) -> f64 {
            unreachable!()
        }

        fn parameters(&self, _: &Population, _: Id) -> Vec<f64> {
            unreachable!()
        }
    }

    /// The number of evaluations, 12 to a generation, until the loss is under 1e-10.
    fn evaluations_to_minimise(loss: impl Fn(&[f64]) -> f64) -> Option<u32> {
        let mut distribution = Distribution::new(vec![0.5; 8], 0.1);
        let is_done = |&number: &u32| {
            let (first_child, genetics) = (Id(1), &Unused);
            let generation =
                Generation { seed: 1, number, survivors: 12, children: 12, first_child, genetics };
            let losses: Vec<f64> =
                distribution.sample(&generation).iter().map(|x| loss(x)).collect();
            let mut order: Vec<usize> = (0..12).collect();
            order.sort_by(|&a, &b| losses[a].total_cmp(&losses[b]));
            let least = losses[order[0]];
            distribution.update(order.into_iter());
            least < 1e-10
        };
        (1..=2000).find(is_done).map(|generations| 12 * generations)
    }

    #[test]
    fn it_converges_on_a_sphere_and_learns_the_shape_of_a_long_slanted_valley() {
        let sphere = |x: &[f64]| x.iter().map(|x| (x - 0.3) * (x - 0.3)).sum();
        // Its curvatures are 1 and 1e6, along axes that mix all the parameters.
        let valley = |x: &[f64]| {
            let across = |pair: &[f64]| 1e6 * (pair[0] - pair[1]) * (pair[0] - pair[1]);
            sphere(x) + x.windows(2).map(across).sum::<f64>()
        };
        let counts = [evaluations_to_minimise(sphere), evaluations_to_minimise(valley)];
        assert!(
            counts[0].is_some_and(|it| it < 2000) && counts[1].is_some_and(|it| it < 6000),
            "{counts:?}"
        );
    }
}
