//! The choices that a report makes. A sweep's file can fix them before there are any results.

use crate::Result;
use crate::settings::{Assignment, Setting, suggest};

crate::settings! {
    /// The `[report]` table of a sweep.
    pub struct Analysis {
        /// The factor whose later levels are compared with its first. If empty, it is `cost`, or
        /// failing that the last factor, with `environment` as the last resort.
        treatment: String = String::new();
        /// The level of significance of every test.
        alpha: f64 = 0.05, in 0.0001..=0.25;
        /// The largest difference that counts as none, as a share of the baseline's mean, or of
        /// the scale that the study gives for its scores.
        equivalence_margin: f64 = 0.1, in 0.0..=10.0;
        /// How often each champion is evaluated again on trials that no run has met.
        fresh_evaluations: u32 = 8, in 0..=1000;
        /// Whether champions are audited, if the study has an audit.
        audit: bool = true;
    }
}

impl Analysis {
    /// Applies an assignment, whose key may begin with `report.`.
    pub fn set(&mut self, Assignment { key, value, origin }: &Assignment) -> Result<()> {
        let name = key.strip_prefix("report.").unwrap_or(key);
        let mut fields = self.fields();
        let Some(index) = fields.iter().position(|field| field.key == name) else {
            let hint = suggest(name, fields.iter().map(|field| field.key.as_str()));
            return Err(origin.error(format!("unknown report setting `{name}`{hint}")));
        };
        let stored = fields[index].set(value, origin.folder());
        stored.map_err(|message| origin.error(format!("`{key}`: {message}")))
    }
}
