//! What `morphevo bench` times, and the hashes that every machine must give.

use crate::study::Workload;

pub(super) fn all() -> Vec<Workload> {
    let evolved = |name, environment, golden_hash| Workload {
        name,
        settings: vec!["generations=5", environment],
        robots: Vec::new(),
        trials: 4,
        golden_hash: Some(golden_hash),
    };
    vec![
        evolved("evolved walkers on flat ground", "environment=1", 0x50f0_603b_410e_4ea4),
        evolved("evolved walkers among obstacles", "environment=7", 0xed5f_07a7_5d13_4ab0),
    ]
}
