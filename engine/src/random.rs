//! Seeded random numbers that do not depend on the order in which work is done.

use crate::Fingerprint;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

/// One stream of random numbers.
///
/// Nothing shares a stream: each use asks for its own by name, so threads, interruptions and
/// unrelated settings cannot shift the numbers that it sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Random(Xoshiro256PlusPlus);

impl Random {
    /// The stream for one `purpose`, generation and individual of the run with this `seed`.
    pub fn stream(seed: u64, purpose: &str, generation: u64, individual: u64) -> Self {
        let mut key = Fingerprint::default();
        key.add_bytes(purpose.as_bytes());
        [seed, generation, individual].into_iter().for_each(|word| key.add(word));
        Self(Xoshiro256PlusPlus::seed_from_u64(key.value()))
    }

    /// 64 random bits.
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..1`.
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Uniform in `low..high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// Uniform in `0..count`; 0 if `count` is 0. The bias is below `count` / 2⁶⁴.
    pub fn index(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A standard normal variate, by the Box-Muller transform.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.unit())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.unit())
    }

    /// A uniform item, if there is any.
    pub fn choose<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.index(items.len()))
    }

    /// Puts the items in a uniform order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_part_of_the_key_gives_another_stream() {
        let mut firsts = BTreeSet::new();
        for purpose in ["a", "b"] {
            for key in 0..8000 {
                firsts.insert(Random::stream(key % 20, purpose, key / 20 % 20, key / 400).bits());
            }
        }
        assert_eq!(firsts.len(), 16_000);
    }

    #[test]
    fn normal_variates_have_mean_zero_and_variance_one() {
        let mut random = Random::stream(1, "test", 0, 0);
        let draws: Vec<f64> = (0..100_000).map(|_| random.normal()).collect();
        assert!((draws.iter().sum::<f64>() / 1e5).abs() < 0.01);
        assert!((draws.iter().map(|x| x * x).sum::<f64>() / 1e5 - 1.0).abs() < 0.02);
    }
}
