//! What the studies' audits share: their findings, and the test of whether a score was lost.

/// One line of an audit.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    /// A column name, with its unit, such as `worst_penetration_mm`.
    pub name: &'static str,
    /// What was measured.
    pub value: f64,
    /// Why the value casts doubt on the score, if it does.
    pub flag: Option<String>,
}

impl Finding {
    /// A measure, with the doubt that it casts, if any.
    pub fn new(name: &'static str, value: f64, flag: Option<&str>) -> Self {
        Self { name, value, flag: flag.map(str::to_owned) }
    }
}

/// How many fine steps stand for one.
pub(crate) const REFINEMENT: u32 = 4;
/// The share of its score that a robot must keep at the finer step.
pub(crate) const KEPT_WHEN_REFINED: f64 = 0.8;
/// The standard error, as a share of the score, at which a mean is known well enough.
const PRECISION: f64 = 0.03;

/// The scores of the trials that did not diverge.
pub(crate) struct Sample {
    pub mean: f64,
    pub deviation: f64,
    /// The standard error of the mean.
    error: f64,
}

impl Sample {
    pub fn of(scores: &[f64]) -> Self {
        let sound = scores.iter().filter(|score| !score.is_nan());
        let count = sound.clone().count() as f64;
        let mean = sound.clone().sum::<f64>() / count;
        let squares: f64 = sound.map(|score| (score - mean) * (score - mean)).sum();
        let deviation = (squares / (count - 1.0)).sqrt();
        Self { mean, deviation, error: deviation / count.sqrt() }
    }

    pub fn exactly(score: f64) -> Self {
        Self { mean: score, deviation: 0.0, error: 0.0 }
    }

    /// How many trials like these would give their mean to [`PRECISION`].
    pub fn trials_needed(&self) -> u32 {
        let ratio = self.deviation / (PRECISION * self.mean);
        (ratio * ratio).ceil() as u32
    }

    /// Whether it has over the share `kept` of the score `before` by three standard errors, so that
    /// more trials would hardly find otherwise.
    pub fn clearly_keeps(&self, before: &Self, kept: f64) -> bool {
        let noise = 3.0 * libm::hypot(before.error, self.error);
        before.mean - self.mean + noise <= before.mean.abs() * (1.0 - kept)
    }

    /// Whether it has under the share `kept` of the score `before`. Trials are chaotic, so a loss
    /// counts only if it is also over `negligible`, and over two standard errors.
    pub fn falls_short_of(&self, before: &Self, kept: f64, negligible: f64) -> bool {
        let noise = 2.0 * libm::hypot(before.error, self.error);
        before.mean - self.mean > (before.mean.abs() * (1.0 - kept)).max(negligible).max(noise)
    }
}
