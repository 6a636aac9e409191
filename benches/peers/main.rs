//! morphevo side by side with other engines, on one core and in CPU time.
//!
//! `cargo bench -p morphevo-benches --bench peers` runs every comparison; `-- NAME...` runs some.

mod gathering;
mod python_peer;
mod race;
mod revolve2;
mod walking;

use clap::{Parser, ValueEnum};
use morphevo::gathering::workloads;
use morphevo_engine::lanes::InstructionSet;
use race::Timing;
use walking::Walkers;

#[derive(Parser)]
struct Arguments {
    /// [default: all]
    comparisons: Vec<Comparison>,
    /// How often a peer goes through its workload, in five rounds each time
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..))]
    passes: u8,
    /// Cargo adds it.
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Comparison {
    /// The reference robots, against MuJoCo and rapier3d
    Walkers,
    /// The survivors of a default run, against MuJoCo
    EvolvedWalkers,
    /// Revolve2's reference robots, against MuJoCo at Revolve2's settings
    Revolve2,
    /// How far gaits that are learnt here go in that MuJoCo
    Transfer,
    /// Gathering at full load, against rapier2d and Box2D
    FullLoad,
    /// Evolved teams that grip and carry, against rapier2d and Box2D
    EvolvedTeams,
    /// What obstacles and slopes cost
    Terrains,
    /// How well the reference robots fill their lanes
    Occupancy,
}

impl Comparison {
    fn run(self, timing: &Timing) {
        match self {
            Self::Walkers => walking::race_reference_robots(timing),
            Self::EvolvedWalkers => walking::race_survivors(timing),
            Self::Revolve2 => revolve2::race_reference_robots(timing),
            Self::Transfer => revolve2::transfer_gaits(),
            Self::FullLoad => gathering::race(&workloads::full_load(), timing),
            Self::EvolvedTeams => gathering::race(&workloads::evolved(), timing),
            Self::Terrains => walking::compare_terrains(),
            Self::Occupancy => Walkers::reference(1).report_occupancy(),
        }
    }
}

/// The one that `MORPHEVO_SIMD` names, or else the widest and AVX2.
fn instruction_sets() -> Result<Vec<InstructionSet>, String> {
    if let Ok(name) = std::env::var("MORPHEVO_SIMD") {
        return Ok(vec![name.parse().map_err(|fault| format!("MORPHEVO_SIMD: {fault}"))?]);
    }
    let mut sets = vec![InstructionSet::default()];
    sets.extend("avx2".parse::<InstructionSet>());
    sets.dedup();
    Ok(sets)
}

fn main() -> Result<(), String> {
    let Arguments { mut comparisons, passes, .. } = Arguments::parse();
    if comparisons.is_empty() {
        comparisons.extend(Comparison::value_variants());
    }
    let timing = Timing { sets: instruction_sets()?, passes: passes.into() };
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .use_current_thread()
        .build_global()
        .expect("this is the first pool");
    for comparison in comparisons {
        timing.sets[0].make_default();
        comparison.run(&timing);
    }
    Ok(())
}
