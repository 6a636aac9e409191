//! Summaries of one sample.

/// The values that are finite, as a sample.
pub fn finite(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    values.into_iter().filter(|value| value.is_finite()).collect()
}

/// The mean. That of equal values is exactly their value, so their variance is exactly zero.
pub fn mean(sample: &[f64]) -> f64 {
    let first = sample.first().copied().unwrap_or(f64::NAN);
    first + sample.iter().map(|value| value - first).sum::<f64>() / sample.len() as f64
}

/// The sum of squared deviations from the mean.
pub(super) fn squares(sample: &[f64]) -> f64 {
    let mean = mean(sample);
    sample.iter().map(|value| (value - mean) * (value - mean)).sum()
}

pub(super) fn variance(sample: &[f64]) -> f64 {
    if sample.len() < 2 { f64::NAN } else { squares(sample) / (sample.len() - 1) as f64 }
}

/// The variance that two samples share, if they do.
pub(super) fn pooled_variance(first: &[f64], second: &[f64]) -> f64 {
    match first.is_empty() || second.is_empty() {
        true => f64::NAN,
        false => (squares(first) + squares(second)) / (first.len() + second.len() - 2) as f64,
    }
}

/// The sample standard deviation: `tstd`.
pub fn standard_deviation(sample: &[f64]) -> f64 {
    variance(sample).sqrt()
}

pub(super) fn sorted(sample: &[f64]) -> Vec<f64> {
    let mut sorted = sample.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted
}

/// The value below which `share` of the sample lies, interpolated linearly: `quantile`.
pub fn quantile(sample: &[f64], share: f64) -> f64 {
    let sorted = sorted(sample);
    let place = share.clamp(0.0, 1.0) * (sorted.len() as f64 - 1.0);
    match (sorted.get(place.floor() as usize), sorted.get(place.ceil() as usize)) {
        (Some(low), Some(high)) => low + (high - low) * place.fract(),
        _ => f64::NAN,
    }
}

/// The middle value.
pub fn median(sample: &[f64]) -> f64 {
    quantile(sample, 0.5)
}

/// A straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    /// Its value at 0.
    pub intercept: f64,
    /// Its rise in one step.
    pub slope: f64,
}

/// The least-squares line through values at 0, 1, 2 and so on: `linregress`.
pub fn fit_line(series: &[f64]) -> Line {
    let count = series.len() as f64;
    let (middle, mean) = ((count - 1.0) / 2.0, mean(series));
    let steps = (0..).map(f64::from).zip(series);
    let products: f64 = steps.map(|(step, value)| (step - middle) * (value - mean)).sum();
    let slope = products / (count * (count * count - 1.0) / 12.0);
    Line { intercept: mean - slope * middle, slope }
}
