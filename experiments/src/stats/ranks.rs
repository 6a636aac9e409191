//! Tests on ranks. Each is exact where SciPy's default method is, and uses the normal
//! approximation elsewhere.

use super::Test;
use std::f64::consts::SQRT_2;

/// The chance that a standard normal variate exceeds `z`.
pub(super) fn normal_tail(z: f64) -> f64 {
    libm::erfc(z / SQRT_2) / 2.0
}

/// Each value's rank from 1, with ties sharing their mean rank; and Σ(t³ - t) over groups of t ties.
fn ranks(values: &[f64]) -> (Vec<f64>, f64) {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[a].total_cmp(&values[b]));
    let (mut ranks, mut below, mut ties) = (vec![0.0; values.len()], 0.0, 0.0);
    for group in order.chunk_by(|&a, &b| values[a] == values[b]) {
        let size = group.len() as f64;
        group.iter().for_each(|&index| ranks[index] = below + (size + 1.0) / 2.0);
        below += size;
        ties += size * size * size - size;
    }
    (ranks, ties)
}

/// The Mann-Whitney test, with the U of `first`: `mannwhitneyu`. It is exact if there are no ties
/// and a sample has at most 8 values.
pub fn mann_whitney(first: &[f64], second: &[f64]) -> Test {
    if first.is_empty() || second.is_empty() {
        return Test::UNDEFINED;
    }
    let (m, n) = (first.len() as f64, second.len() as f64);
    let (ranks, ties) = ranks(&[first, second].concat());
    let statistic = ranks[..first.len()].iter().sum::<f64>() - m * (m + 1.0) / 2.0;
    let lesser = statistic.min(m * n - statistic);
    let tail = if ties == 0.0 && m.min(n) <= 8.0 {
        exact_u_tail(lesser as usize, m.min(n) as usize, m.max(n) as usize)
    } else {
        let variance = m * n / 12.0 * (m + n + 1.0 - ties / ((m + n) * (m + n - 1.0)));
        normal_tail((m * n / 2.0 - lesser - 0.5) / variance.max(0.0).sqrt())
    };
    Test { statistic, p: (2.0 * tail).min(1.0) }
}

/// The chance of a U up to `u`. The number of orders with each U is a coefficient of
/// Π (1 - q^(large + i)) / (1 - q^i), for i from 1 to `small`.
fn exact_u_tail(u: usize, small: usize, large: usize) -> f64 {
    let mut chances = vec![0.0; u + 1];
    chances[0] = 1.0;
    for i in 1..=small {
        (large + i..=u).rev().for_each(|power| chances[power] -= chances[power - large - i]);
        (i..=u).for_each(|power| chances[power] += chances[power - i]);
        chances.iter_mut().for_each(|chance| *chance *= i as f64 / (large + i) as f64);
    }
    chances.iter().sum()
}

/// Wilcoxon's signed-rank test that paired `differences` are symmetric about zero: `wilcoxon`.
/// Zeros are dropped. It is exact up to 50 pairs, or 13 if there are ties or zeros.
pub fn wilcoxon(differences: &[f64]) -> Test {
    if differences.is_empty() {
        return Test::UNDEFINED;
    }
    let signed: Vec<f64> = differences.iter().copied().filter(|&value| value != 0.0).collect();
    let (ranks, ties) = ranks(&signed.iter().map(|value| value.abs()).collect::<Vec<_>>());
    let count = signed.len() as f64;
    let total = count * (count + 1.0) / 2.0;
    let statistic = (total - signed_rank_balance(differences).abs()) / 2.0;
    let is_plain = ties == 0.0 && signed.len() == differences.len();
    let tail = if differences.len() <= if is_plain { 50 } else { 13 } {
        exact_signed_tail(statistic, &ranks)
    } else {
        let variance = (count * (count + 1.0) * (2.0 * count + 1.0) - ties / 2.0) / 24.0;
        normal_tail((total / 2.0 - statistic) / variance.sqrt())
    };
    Test { statistic, p: (2.0 * tail).clamp(0.0, 1.0) }
}

/// The rank sum of the positive `differences`, by size, less that of the negative ones.
pub fn signed_rank_balance(differences: &[f64]) -> f64 {
    let signed = differences.iter().filter(|&&value| value != 0.0);
    let (ranks, _) = ranks(&Vec::from_iter(signed.clone().map(|value| value.abs())));
    ranks.iter().zip(signed).map(|(rank, &value)| rank.copysign(value)).sum()
}

/// The chance that a random subset of `ranks` sums to at most `sum`. It counts in half ranks.
fn exact_signed_tail(sum: f64, ranks: &[f64]) -> f64 {
    let mut chances = vec![0.0; (2.0 * sum) as usize + 1];
    chances[0] = 1.0;
    for halves in ranks.iter().map(|rank| (2.0 * rank) as usize) {
        for total in (0..chances.len()).rev() {
            let with_it = total.checked_sub(halves).map_or(0.0, |rest| chances[rest]);
            chances[total] = (chances[total] + with_it) / 2.0;
        }
    }
    chances.iter().sum()
}
