//! What is measured at the ticks of the brain, one robot at a time, and the steering that follows.

use super::components::{Columns, Turn};
use super::route::Navigator;
use super::{Readings, Trial};
use crate::lanes::{Lanes, Quat, read_lane};
use glam::{DQuat, DVec2, DVec3};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The system that takes a pack's samples. It has one sampler for each trial.
pub(super) struct Sampling(pub Vec<Sampler>);

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Sampler {
    navigator: Option<Navigator>,
    turning: Option<Turning>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Turning {
    /// The cosine of the greatest tilt.
    least_upright: f64,
    has_tipped: bool,
    /// The root's x axis, from above.
    facing: DVec2,
    total: f64,
}

impl Sampling {
    pub fn new(trials: &[&Trial]) -> Self {
        let sampler = |trial: &&Trial| Sampler {
            navigator: trial.route.map(|route| Navigator::new(route, trial)),
            turning: trial.probes.upright_within.map(|tilt| Turning {
                least_upright: libm::cos(tilt),
                has_tipped: false,
                facing: DVec2::from_angle(trial.start.azimuth),
                total: 0.0,
            }),
        };
        Self(trials.iter().map(sampler).collect())
    }

    pub fn sample<L: Lanes>(&mut self, columns: &Columns<L>) {
        for (lane, sampler) in self.0.iter_mut().enumerate() {
            if let Some(navigator) = &mut sampler.navigator {
                // Adding 0 clears the sign of a zero, which lane-mates can flip.
                navigator.sample(DVec3::from(columns.root.origin.lane(lane)).truncate() + 0.0);
            }
            if let Some(turning) = &mut sampler.turning {
                let rotation: Quat<f32> = read_lane::<L, _, _>(&columns.whole.rotation, lane);
                turning.sample(rotation.into());
            }
        }
    }

    /// Call it once on each tick's commands.
    pub fn steer<L: Lanes>(&self, turns: &mut [Turn<L>], lanes: Range<usize>) {
        for (sampler, lane) in self.0[lanes.start..].iter().zip(lanes) {
            let Some((slots, gain)) = sampler.navigator.as_ref().map(Navigator::brake) else {
                continue;
            };
            for (turn, &is_braked) in turns.iter_mut().zip(slots) {
                turn.command.lanes_mut()[lane] *= if is_braked { gain } else { 1.0 };
            }
        }
    }

    pub fn read(&self, lane: usize, readings: &mut Readings) {
        let Sampler { navigator, turning } = &self.0[lane];
        readings.route = navigator.as_ref().map(Navigator::progress).unwrap_or_default();
        readings.upright_turn = turning.as_ref().map_or(0.0, |turning| turning.total);
    }
}

impl Turning {
    fn sample(&mut self, rotation: DQuat) {
        self.has_tipped |= (rotation * DVec3::Z).z < self.least_upright;
        if !self.has_tipped {
            let facing = (rotation * DVec3::X).truncate();
            self.total += libm::atan2(self.facing.perp_dot(facing) + 0.0, self.facing.dot(facing));
            self.facing = facing;
        }
    }
}
