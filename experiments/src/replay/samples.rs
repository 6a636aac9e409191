//! A replay's signals as an array.

use super::{Loaded, signals::emit};
use crate::recording::{Channel, SignalSink};
use crate::{Catalog, Error, Result};

/// The most values, which take 1 GiB.
const VALUE_LIMIT: u64 = 1 << 28;

/// The signals of one trial.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Samples {
    /// What each column holds.
    pub channels: Vec<Channel>,
    /// The time of each row, in seconds.
    pub times: Vec<f64>,
    /// Row by row. NaN stands for none.
    pub values: Vec<f32>,
}

struct Sampler {
    samples: Samples,
    every: u32,
    time_step: f64,
    is_too_large: bool,
}

impl Loaded {
    /// Simulates the trial again, and samples its signals after `every` so many steps.
    pub fn samples(&self, catalog: &Catalog, every: u32) -> Result<Samples> {
        if every == 0 {
            return Err(Error::input("`every` must be 1 or more"));
        }
        let mut sampler =
            Sampler { samples: Samples::default(), every, time_step: 0.0, is_too_large: false };
        emit(catalog, self, &mut sampler)?;
        match sampler.is_too_large {
            false => Ok(sampler.samples),
            true => Err(Error::input(format!(
                "the signals could take over {VALUE_LIMIT} values; raise `every`"
            ))),
        }
    }
}

impl SignalSink for Sampler {
    fn begin(&mut self, channels: &[Channel], steps: u32, time_step: f64) -> bool {
        (self.samples.channels, self.time_step) = (channels.to_vec(), time_step);
        self.is_too_large = u64::from(steps / self.every) * channels.len() as u64 > VALUE_LIMIT;
        !self.is_too_large
    }

    fn wants(&self, step: u32) -> bool {
        step > 0 && step.is_multiple_of(self.every)
    }

    fn sample(&mut self, step: u32, values: &[f32]) {
        self.samples.times.push(f64::from(step) * self.time_step);
        self.samples.values.extend_from_slice(values);
    }
}
