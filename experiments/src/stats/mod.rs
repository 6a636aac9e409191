//! The statistics of reports. Each agrees with the SciPy or statsmodels function that
//! its documentation names.
//!
//! Tests are two-sided. Samples must hold finite numbers only, but for [`shift`]'s. Whatever a sample
//! is too small or too uniform to define is NaN.

mod describe;
mod effect;
mod holm;
mod interaction;
mod intervals;
mod means;
mod ranks;
mod shape;

pub use describe::{Line, finite, fit_line, mean, median, quantile, standard_deviation};
pub use effect::{cliffs_delta, hedges_g};
pub use holm::holm;
pub use interaction::{Interaction, interaction};
pub use intervals::{Shift, mean_interval, shift};
pub use means::{equivalence, student_t, welch_t};
pub use ranks::{mann_whitney, signed_rank_balance, wilcoxon};
pub use shape::{levene, shapiro_wilk};

/// The outcome of a test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    /// The test's own statistic.
    pub statistic: f64,
    /// The chance of so extreme a statistic, if the null hypothesis holds.
    pub p: f64,
}

impl Test {
    /// The outcome on samples that do not define the test.
    pub const UNDEFINED: Self = Self { statistic: f64::NAN, p: f64::NAN };
}
