//! Tests of means, from Student's t distribution.

use super::Test;
use super::describe::{mean, pooled_variance, variance};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// The chance of a t above `statistic`.
fn upper_tail(statistic: f64, freedom: f64) -> f64 {
    match StudentsT::new(0.0, 1.0, freedom) {
        // Samples with no spread give an infinite statistic, and Welch's freedom is then undefined.
        _ if statistic.is_infinite() => f64::from(statistic < 0.0),
        Ok(distribution) if !statistic.is_nan() => distribution.sf(statistic),
        _ => f64::NAN,
    }
}

fn two_sided(statistic: f64, freedom: f64) -> Test {
    Test { statistic, p: 2.0 * upper_tail(statistic.abs(), freedom) }
}

/// Student's test of equal means, which assumes equal variances: `ttest_ind`.
pub fn student_t(first: &[f64], second: &[f64]) -> Test {
    let (m, n) = (first.len() as f64, second.len() as f64);
    let error = (pooled_variance(first, second) * (1.0 / m + 1.0 / n)).sqrt();
    two_sided((mean(first) - mean(second)) / error, m + n - 2.0)
}

/// Welch's test of equal means: `ttest_ind` with `equal_var=False`.
pub fn welch_t(first: &[f64], second: &[f64]) -> Test {
    let (m, n) = (first.len() as f64, second.len() as f64);
    let (a, b) = (variance(first) / m, variance(second) / n);
    let freedom = (a + b) * (a + b) / (a * a / (m - 1.0) + b * b / (n - 1.0));
    two_sided((mean(first) - mean(second)) / (a + b).sqrt(), freedom)
}

/// Two one-sided t tests (Schuirmann, 1987) that the mean of paired `differences` lies within
/// ±`margin`. A small p shows equivalence. It is the weaker of two `ttest_1samp`s.
pub fn equivalence(differences: &[f64], margin: f64) -> Test {
    let count = differences.len() as f64;
    let statistic = (margin - mean(differences).abs()) / (variance(differences) / count).sqrt();
    Test { statistic, p: upper_tail(statistic, count - 1.0) }
}
