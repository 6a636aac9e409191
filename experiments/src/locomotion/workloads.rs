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
        evolved("evolved walkers on flat ground", "environment=1", 0x85c8_54b8_f02f_80ea),
        evolved("evolved walkers among obstacles", "environment=7", 0x04e5_4298_0f3e_d5a2),
    ]
}
