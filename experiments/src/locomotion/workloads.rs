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
        evolved("evolved walkers on flat ground", "environment=1", 0x98aa_3882_38ba_6b74),
        evolved("evolved walkers among obstacles", "environment=7", 0x5249_2957_09e1_eae2),
    ]
}
