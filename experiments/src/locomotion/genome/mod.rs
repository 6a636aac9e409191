//! What walking robots inherit, and how founders and children get it.

mod direct;
mod distance;
mod encoding;
mod mutation;
mod painting;
mod seed_robot;

pub use encoding::WalkerEncoding;
pub(super) use mutation::broken_limit;
pub use painting::{CPPN_INPUTS, CPPN_OUTPUTS, paint};
pub use seed_robot::SeedRobot;

use super::robot::{Body, Design};
use super::settings::{BrainEncoding, CppnCrossover, CppnSettings, Settings};
use morphevo_engine::Random;
use morphevo_engine::neural::cppn::{Cppn, Crossover};
use serde::{Deserialize, Serialize};

/// The shortest period that can evolve, in seconds. A period of 0 would lock the robot's motors.
const SHORTEST_PERIOD: f32 = 0.001;

/// A body, and what makes its brain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Genome {
    /// The body's neurons give only their types; the CPPN paints all numbers.
    Painted(Body, Cppn),
    /// The brain is inherited as it is.
    Direct(Design),
}

impl Genome {
    /// The seed robot with some random parts more, and a brain of its own. With
    /// `direct.keep_seed_brain`, founder number 0 has the seed's brain and the others mutants of it.
    pub fn founder(settings: &Settings, number: usize, random: &mut Random) -> Self {
        let seed = settings.body.seed_robot.design();
        let body = mutation::found(seed.body(), settings, random);
        if settings.brain.encoding == BrainEncoding::Cppn {
            return Self::Painted(body, Cppn::random(CPPN_INPUTS, CPPN_OUTPUTS, random));
        }
        let mut design = seed.with_body(body);
        if !settings.direct.keep_seed_brain {
            direct::set_shares(&mut design, std::iter::repeat_with(|| random.unit()), settings);
        } else if number > 0 {
            direct::mutate(&mut design, settings, random);
        }
        Self::Direct(design)
    }

    /// A child with a mutant of this body, and whether `mate` had a share in its brain.
    pub fn child(&self, mate: &Self, settings: &Settings, random: &mut Random) -> (Self, bool) {
        match (self, mate) {
            (Self::Painted(body, cppn), mate) => {
                let mates_cppn = if let Self::Painted(_, other) = mate { other } else { cppn };
                let cppn = breed_cppn(cppn, mates_cppn, &settings.cppn, random);
                (Self::Painted(mutation::mutate(body, settings, random), cppn), true)
            }
            (Self::Direct(design), mate) => {
                let mut child = design.with_body(mutation::mutate(design.body(), settings, random));
                let is_crossed = match mate {
                    Self::Direct(other) if random.chance(settings.direct.crossover) => {
                        direct::cross(&mut child, other, settings, random)
                    }
                    _ => false,
                };
                direct::mutate(&mut child, settings, random);
                (Self::Direct(child), is_crossed)
            }
        }
    }

    /// The body.
    pub fn body(&self) -> &Body {
        match self {
            Self::Painted(body, _) => body,
            Self::Direct(design) => design.body(),
        }
    }

    /// The body with its brain.
    pub fn design(&self, settings: &Settings) -> Design {
        match self {
            Self::Painted(body, cppn) => paint(body.clone(), cppn, settings),
            Self::Direct(design) => design.clone(),
        }
    }
}

fn breed_cppn(first: &Cppn, second: &Cppn, settings: &CppnSettings, random: &mut Random) -> Cppn {
    let crossover = match settings.crossover {
        CppnCrossover::Pick => Crossover::Pick,
        CppnCrossover::Mean => Crossover::Mean,
    };
    let mut child = first.cross(second, crossover, random);
    if random.chance(settings.mutation) {
        child.mutate(&settings.one_mutation(), random);
    }
    child
}

/// The value at a `share` of the way through a range.
fn within([low, high]: [f64; 2], share: f64) -> f32 {
    (low + (high - low) * share) as f32
}
