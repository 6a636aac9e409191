//! Trees of rigid bodies joined by hinges, in reduced coordinates, one robot per lane.
//!
//! [`simulate`] runs a batch of trials as fast as it can. [`Simulation`] steps one, to the same
//! bits, and can be watched, saved and restored on the way. A [`Batch`] steps many under commands
//! from outside.
//!
//! The solver knows no task. A task says in each [`Trial`] when to look at the robot, what to
//! measure on the way ([`Probes`]) and when to stop ([`Tripwires`]), and makes its score of that.

/// Runs one system of a step as a function of its own, which keeps compile times short and lets a
/// profiler tell the systems apart.
macro_rules! system {
    ($body:expr) => {
        L::vectorize_fused(
            #[inline(always)]
            || $body,
        )
    };
}

mod batch;
mod brain;
mod collision;
mod collision_boxes;
mod components;
mod control;
mod environment;
mod factorisation;
mod format_1;
mod height_map;
mod integration;
mod kinematics;
mod model;
mod occupancy;
mod pack;
mod probes;
mod rays;
mod rig;
mod route;
mod sampling;
mod schedule;
mod simulation;
mod solver;
mod spatial;
mod step;
mod strain;
mod trial;
mod tripwires;
mod view;

pub use batch::{Batch, Observation};
pub use brain::Brain;
pub use collision_boxes::collision_boxes;
pub use environment::{
    DampedContacts, Environment, FrictionModel, Light, Obstacle, Physics, PositionServos,
};
pub use height_map::{HeightMap, HeightMapError};
pub use model::{Body, Control, Geometry, Joint, Model, Motor, Mount, Sensor, Shape};
pub use occupancy::{Occupancy, occupancy};
pub use probes::{Probes, Readings};
pub use rig::{Lift, lift};
pub use route::{Route, RouteProgress};
pub use simulation::{JointState, Simulation, Touch};
pub use trial::{Diverged, Ending, Moment, Pose, Start, Strain, Trial};
pub use tripwires::{Reversals, Trip, TripwireMonitor, Tripwires};

use crate::batch::run_in_groups;
use crate::lanes::{InstructionSet, Kernel, Lanes, dispatch};
use pack::Pack;
use schedule::Progress;

/// Raised whenever the same trial would give other bits.
pub const MODEL_VERSION: u32 = 2;

/// Runs each trial for `steps` steps, in packs spread over rayon's pool.
///
/// # Panics
/// If a model breaks the rules that [`Model::check`] tests.
pub fn simulate(
    trials: &[Trial],
    environment: &Environment,
    physics: &Physics,
    steps: u32,
    set: InstructionSet,
) -> Vec<Result<Ending, Diverged>> {
    run_in_groups(trials, set.width(), cost, |trials| {
        dispatch(set, PackRun { trials, environment, physics, steps })
    })
}

/// What makes a trial slow, and so which trials share a pack.
fn cost(trial: &Trial) -> usize {
    trial.model.bodies.len()
}

struct PackRun<'a> {
    trials: &'a [&'a Trial<'a>],
    environment: &'a Environment,
    physics: &'a Physics,
    steps: u32,
}

impl Kernel for PackRun<'_> {
    type Output = Vec<Result<Ending, Diverged>>;

    fn run<L: Lanes>(self) -> Self::Output {
        let mut pack = Pack::<L>::new(self.trials, self.environment, self.physics);
        let mut lanes: Vec<Progress> =
            self.trials.iter().map(|trial| Progress::new(trial, self.steps)).collect();
        lanes.iter_mut().enumerate().for_each(|(lane, it)| it.settle(&mut pack, lane));
        while schedule::advance(&mut pack, &mut lanes, self.steps) {}
        lanes.into_iter().filter_map(|progress| progress.ending).collect()
    }
}
