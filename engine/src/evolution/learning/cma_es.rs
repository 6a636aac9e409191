//! CMA-ES, with the weights and rates of Hansen, "The CMA Evolution Strategy: A Tutorial" (2016).
//!
//! A sample is m + σ A z, where z is standard normal and A is the Cholesky factor of the covariance
//! C. The step size's path sums z itself, which is A⁻¹ of the step, so no eigenvectors are needed.

use crate::Random;
use serde::{Deserialize, Serialize};

/// The most numbers that are tuned. A generation takes time with their cube.
pub const PARAMETER_LIMIT: usize = 1000;
/// Steps are kept within these shares of a parameter's range, so that a search on noise, or one that
/// has converged, neither overflows nor underflows.
const STEP_BOUNDS: [f64; 2] = [1e-12, 10.0];

/// A normal distribution over 0..1 in each of some parameters, which learns from its ranked samples.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CmaEs {
    mean: Vec<f64>,
    /// σ.
    step: f64,
    /// The lower triangle of C, row by row.
    covariance: Vec<Vec<f64>>,
    /// p_σ and p_c.
    paths: [Vec<f64>; 2],
    updates: u32,
    /// The z and A z of the samples that have been asked for.
    #[serde(skip)]
    samples: Vec<[Vec<f64>; 2]>,
}

impl CmaEs {
    /// A round distribution with the deviation `step`, over the first [`PARAMETER_LIMIT`] of `mean`.
    pub fn new(mut mean: Vec<f64>, step: f64) -> Self {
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

    /// The usual number of samples in a round: 4 + 3 ln n.
    pub fn default_samples(&self) -> usize {
        4 + (3.0 * libm::log(self.mean.len().max(1) as f64)) as usize
    }

    /// The root mean square step of a parameter.
    pub fn step(&self) -> f64 {
        self.step
    }

    /// Whether its parts fit together. One that was read from a file may not.
    pub fn is_valid(&self) -> bool {
        self.covariance.iter().map(Vec::len).eq(1..=self.mean.len())
            && self.paths.iter().all(|path| path.len() == self.mean.len())
    }

    /// A round's points. If the space `is_bounded`, each is folded back into 0..1 as between two
    /// mirrors, so that there is no plateau beyond the ends to get lost on.
    pub fn ask(&mut self, count: usize, is_bounded: bool, random: &mut Random) -> Vec<Vec<f64>> {
        let factor = cholesky(&self.covariance);
        let draw = |_| {
            let normal: Vec<f64> = self.mean.iter().map(|_| random.normal()).collect();
            let shaped = factor.iter().map(|row| dot(row, &normal)).collect();
            [normal, shaped]
        };
        self.samples = (0..count).map(draw).collect();
        let fold =
            |value: f64| if is_bounded { 1.0 - (value.rem_euclid(2.0) - 1.0).abs() } else { value };
        let point = |[_, shaped]: &[Vec<f64>; 2]| {
            self.mean.iter().zip(shaped).map(|(mean, y)| fold(mean + self.step * y)).collect()
        };
        self.samples.iter().map(point).collect()
    }

    /// Moves towards the better half of the round's points and away from the others. `best_first`
    /// has their places, and leaves out any that failed.
    pub fn tell(&mut self, best_first: impl IntoIterator<Item = usize>) {
        let samples = std::mem::take(&mut self.samples);
        let ranked: Vec<&[Vec<f64>; 2]> = best_first.into_iter().map(|it| &samples[it]).collect();
        if ranked.len() < 2 || self.mean.is_empty() {
            return;
        }
        let n = self.mean.len() as f64;
        let rates = Rates::new(n, ranked.len());
        let weighted = || rates.weights.iter().copied().zip(&ranked);
        let [normal, shaped]: [Vec<f64>; 2] = [0, 1].map(|kind| {
            let sum = |k: usize| weighted().map(|(w, it)| w.max(0.0) * it[kind][k]).sum();
            (0..self.mean.len()).map(sum).collect()
        });
        self.mean.iter_mut().zip(&shaped).for_each(|(mean, y)| *mean += self.step * y);

        // The paths, and h_σ, which holds p_c back while the step size is growing fast.
        self.updates = self.updates.saturating_add(1);
        let [step_path, shape_path] = &mut self.paths;
        rates.accumulate(step_path, rates.step_path, 1.0, &normal);
        let length = dot(step_path, step_path).sqrt() / rates.expected_length;
        let filled = 1.0 - libm::pow(1.0 - rates.step_path, 2.0 * f64::from(self.updates));
        let is_steady = length / filled.sqrt() < 1.4 + 2.0 / (n + 1.0);
        rates.accumulate(shape_path, rates.shape_path, is_steady.into(), &shaped);

        // C ← (1 - c₁ - c_μ Σ w) C + c₁ p_c p_cᵀ + c_μ Σ w y yᵀ, with the variance that h_σ held back.
        // A negative w is scaled by n / |z|², which keeps C positive definite.
        let held_back = f64::from(!is_steady) * rates.shape_path * (2.0 - rates.shape_path);
        let total: f64 = rates.weights.iter().sum();
        let kept = 1.0 - rates.rank_one * (1.0 - held_back) - rates.rank_mu * total;
        let mut add = |kept: f64, scale: f64, vector: &[f64]| {
            for (row, x) in self.covariance.iter_mut().zip(vector) {
                row.iter_mut().zip(vector).for_each(|(c, y)| *c = kept * *c + scale * x * y);
            }
        };
        add(kept, rates.rank_one, shape_path);
        for (weight, [z, y]) in weighted() {
            add(1.0, rates.rank_mu * weight * if weight < 0.0 { n / dot(z, z) } else { 1.0 }, y);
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
    fn new(n: f64, samples: usize) -> Self {
        let weight = |rank: usize| libm::log((samples + 1) as f64 / (2 * rank) as f64);
        let mut weights: Vec<f64> = (1..=samples).map(weight).collect();
        let (better, worse) = weights.split_at_mut(samples / 2);
        let [sum, worse_sum] = [&*better, &*worse].map(|half| half.iter().sum::<f64>().abs());
        let (mu, worse_mu) =
            (sum * sum / dot(better, better), worse_sum * worse_sum / dot(worse, worse));

        let step_path = (mu + 2.0) / (n + mu + 5.0);
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + mu);
        let rank_mu =
            (2.0 * (mu - 1.75 + 1.0 / mu) / ((n + 2.0) * (n + 2.0) + mu)).min(1.0 - rank_one);
        let worse_total = (1.0 + rank_one / rank_mu)
            .min(1.0 + 2.0 * worse_mu / (mu + 2.0))
            .min((1.0 - rank_one - rank_mu) / (n * rank_mu));
        better.iter_mut().for_each(|weight| *weight /= sum);
        worse.iter_mut().for_each(|weight| *weight *= worse_total / worse_sum);
        Self {
            weights,
            effective_parents: mu,
            step_path,
            shape_path: (4.0 + mu / n) / (n + 4.0 + 2.0 * mu / n),
            rank_one,
            rank_mu,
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
    use super::*;

    /// The median, over 15 seeds, of the evaluations until the loss is under 1e-10. The ten
    /// variables are searched in -5..5, from 1 away from their optimum, with a first step of 0.5.
    fn median_evaluations(loss: fn(&[f64]) -> f64, start: f64) -> usize {
        let evaluations = |seed| {
            let random = &mut Random::stream(seed, "test", 0, 0);
            let mut optimiser = CmaEs::new(vec![0.5 + start / 10.0; 10], 0.05);
            let count = optimiser.default_samples();
            let is_done = |_: &usize| {
                let scaled = |x: Vec<f64>| loss(&Vec::from_iter(x.iter().map(|x| 10.0 * x - 5.0)));
                let losses: Vec<f64> =
                    optimiser.ask(count, true, random).into_iter().map(scaled).collect();
                let mut order: Vec<usize> = (0..count).collect();
                order.sort_by(|&a, &b| losses[a].total_cmp(&losses[b]));
                optimiser.tell(order);
                losses.iter().any(|&loss| loss < 1e-10)
            };
            count * (1..2000).find(is_done).unwrap_or(2000)
        };
        let mut counts: Vec<usize> = (0..15).map(evaluations).collect();
        counts.sort_unstable();
        counts[7]
    }

    /// pycma 4.6.0's medians are over 31 seeds of `CMAEvolutionStrategy([start] * 10, 0.5)`.
    #[test]
    fn it_needs_at_most_1_3_times_pycmas_evaluations() {
        let sphere = |x: &[f64]| dot(x, x);
        let ellipsoid =
            |x: &[f64]| (0..10).map(|k| libm::pow(1e6, k as f64 / 9.0) * x[k] * x[k]).sum();
        let rosenbrock = |x: &[f64]| {
            let term =
                |x: &[f64]| 100.0 * libm::pow(x[1] - x[0] * x[0], 2.0) + libm::pow(1.0 - x[0], 2.0);
            x.windows(2).map(term).sum()
        };
        let ours = [
            median_evaluations(sphere, 1.0),
            median_evaluations(ellipsoid, 1.0),
            median_evaluations(rosenbrock, 0.0),
        ];
        let pycmas = [1650, 4240, 5490];
        println!("{ours:?} against {pycmas:?}");
        assert!(ours.into_iter().zip(pycmas).all(|(ours, theirs)| 10 * ours <= 13 * theirs));
    }
}
