//! Notes on why a score cannot be set beside those of a run.

use crate::study::{Experiment, Trial};

/// How scores under `here` are charged otherwise than they were in `run`.
pub fn differences(here: &dyn Experiment, run: &dyn Experiment) -> Vec<String> {
    let charge = |experiment: &dyn Experiment, generation| {
        let charge = experiment.charge(Trial { generation, index: 0 });
        charge.unwrap_or_else(|| "not charged for complexity".to_owned())
    };
    let (fresh, founders, later) = (charge(here, 0), charge(run, 1), charge(run, 2));
    let in_run = match founders == later {
        true => founders,
        false => format!("{founders} in the first generation, and {later} after it"),
    };
    let (label, run_label) = (here.score_label(), run.score_label());
    let notes = [
        (fresh != in_run).then(|| format!("this score is {fresh}; the run's were {in_run}")),
        (label != run_label)
            .then(|| format!("this score is `{label}`; the run's were `{run_label}`")),
    ];
    notes.into_iter().flatten().collect()
}
