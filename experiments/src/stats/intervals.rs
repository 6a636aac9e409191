//! Intervals for means, from Student's t distribution. On normal data each has exactly its stated
//! coverage, however few the values.

use super::describe::{mean, variance};
use statrs::distribution::{ContinuousCDF, StudentsT};

/// How many standard errors an interval reaches to each side, with `count` values.
fn reach(count: usize, confidence: f64) -> f64 {
    let distribution = StudentsT::new(0.0, 1.0, count as f64 - 1.0);
    distribution.map_or(f64::NAN, |t| t.inverse_cdf(0.5 + confidence.clamp(0.0, 1.0) / 2.0))
}

/// The t interval for the mean, at a `confidence` such as 0.95: `ttest_1samp`'s `confidence_interval`.
pub fn mean_interval(sample: &[f64], confidence: f64) -> [f64; 2] {
    let half = reach(sample.len(), confidence) * (variance(sample) / sample.len() as f64).sqrt();
    [mean(sample) - half, mean(sample) + half]
}

/// How far the mean of one sample lies from a baseline's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shift {
    /// The treated mean less the baseline's.
    pub difference: f64,
    /// Its interval: `ttest_rel`'s `confidence_interval`.
    pub interval: [f64; 2],
    /// The difference as a percentage of the size of the baseline's mean. There is none if that mean
    /// is zero, or if the baseline has negative values and its interval holds zero.
    pub change: f64,
    /// Its interval (Fieller, 1954). There is none if the baseline's own interval holds zero.
    pub change_interval: [f64; 2],
}

/// The shift between two samples that are paired by place. A value may be missing, as NaN: each
/// mean then takes all that its side has, and the smaller side gives the degrees of freedom.
///
/// With baseline mean a and difference d, Fieller's interval holds each ratio r at which a t test
/// accepts that d - r |a| is zero:
///
/// ```text
/// (d - r |a|)² ≤ t² (var d - 2 r cov(d, |a|) + r² var a)
/// ```
pub fn shift(baseline: &[f64], treated: &[f64], confidence: f64) -> Shift {
    let [(base, base_count, base_errors), (other, other_count, other_errors)] =
        [baseline, treated].map(errors_of_mean);
    let (difference, size) = (other - base, base.abs());
    let (mut base_variance, mut covariance, mut difference_variance) = (0.0, 0.0, 0.0);
    for (before, after) in base_errors.into_iter().zip(other_errors) {
        base_variance += before * before;
        covariance += base.signum() * before * (after - before);
        difference_variance += (after - before) * (after - before);
    }

    let t = reach(base_count.min(other_count), confidence);
    let square = size * size - t * t * base_variance;
    let linear = difference * size - t * t * covariance;
    let constant = difference * difference - t * t * difference_variance;
    let root = (linear * linear - square * constant).max(0.0).sqrt();
    let end = |side: f64| if square > 0.0 { (linear + side * root) / square } else { f64::NAN };
    let has_no_scale = size == 0.0 || (square <= 0.0 && baseline.iter().any(|&value| value < 0.0));
    Shift {
        difference,
        interval: [-1.0, 1.0].map(|side| difference + side * t * difference_variance.sqrt()),
        change: if has_no_scale { f64::NAN } else { 100.0 * difference / size },
        change_interval: [-1.0, 1.0].map(|side| 100.0 * end(side)),
    }
}

/// The mean and number of the values that are there, and each place's part in the mean's error.
/// The squares of those parts sum to the mean's variance.
fn errors_of_mean(sample: &[f64]) -> (f64, usize, Vec<f64>) {
    let present = super::finite(sample.iter().copied());
    let (centre, count) = (mean(&present), present.len() as f64);
    let error = |value: &f64| match value.is_finite() {
        true => (value - centre) / (count * (count - 1.0)).sqrt(),
        false => 0.0,
    };
    (centre, present.len(), sample.iter().map(error).collect())
}
