//! Points to visit in turn, and steering towards them as Luo, Miras, Tomczak and Eiben (2023) do.

use super::Trial;
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::f64::consts::PI;

/// A hinge this near to its robot's x at the start is on neither side, in m.
const MIDLINE: f64 = 1e-3;

/// Points for a robot's origin to visit in turn. It is looked at in each tick of its brain.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    /// Their x and y, in m.
    pub waypoints: Vec<DVec2>,
    /// A point is reached within this along both x and y, in m.
    pub tolerance: f64,
    /// Seen from the start of its leg, a robot is at an angle θ anticlockwise from its target, as of
    /// the tick before. The commands on one side are multiplied by (1 - |θ| / π) to this power: those
    /// of the hinges that started at greater x than the robot if θ < 0, and else those at less.
    /// 0 does not steer.
    pub steering: f64,
}

/// How far a robot has come along its [`Route`]. Nothing changes after the last point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RouteProgress {
    /// The number of points reached.
    pub reached: u32,
    /// The lengths of the legs that it has finished or begun, less its distance to the next point, in m.
    pub gained: f64,
    /// The length of its origin's path from tick to tick, seen from above, in m.
    pub walked: f64,
}

/// One robot on its route.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Navigator {
    route: Route,
    /// For each body, whether its hinge started at less x than the robot, and whether at greater.
    sides: [Vec<bool>; 2],
    leg_start: DVec2,
    /// The total length of the finished legs.
    finished: f64,
    position: DVec2,
    /// The angle θ.
    error: f64,
    progress: RouteProgress,
}

impl Navigator {
    pub fn new(route: &Route, trial: &Trial) -> Self {
        let along_x = DVec2::from_angle(-trial.start.azimuth);
        let side = |sign: f64| {
            let joints = trial.model.bodies.iter().map(|body| body.joint);
            let is_there =
                |joint: super::Joint| sign * joint.anchor.truncate().dot(along_x) > MIDLINE;
            joints.map(|joint| joint.is_some_and(is_there)).collect()
        };
        let start = DVec2::new(trial.start.x, trial.start.y);
        Self {
            route: route.clone(),
            sides: [-1.0, 1.0].map(side),
            leg_start: start,
            finished: 0.0,
            position: start,
            error: 0.0,
            progress: RouteProgress::default(),
        }
    }

    fn target(&self) -> Option<DVec2> {
        self.route.waypoints.get(self.progress.reached as usize).copied()
    }

    pub fn sample(&mut self, position: DVec2) {
        let Some(target) = self.target() else { return };
        let before = std::mem::replace(&mut self.position, position);
        self.progress.walked += position.distance(before);
        if (position - target).abs().max_element() <= self.route.tolerance {
            self.finished += self.leg_start.distance(target);
            self.leg_start = target;
            self.progress.reached += 1;
        }
        (self.progress.gained, self.error) = self.target().map_or((self.finished, 0.0), |target| {
            let (leg, offset) = (target - self.leg_start, before - self.leg_start);
            let error = libm::atan2(leg.perp_dot(offset) + 0.0, leg.dot(offset) + 0.0);
            (self.finished + leg.length() - position.distance(target), error)
        });
    }

    /// For each body, whether its motor is held back; and the factor on those commands.
    pub fn brake(&self) -> (&[bool], f32) {
        let gain = libm::pow(1.0 - self.error.abs() / PI, self.route.steering);
        (&self.sides[usize::from(self.error < 0.0)], gain as f32)
    }

    pub fn progress(&self) -> RouteProgress {
        self.progress
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::dvec2;
    use std::f64::consts::SQRT_2;

    fn at_origin() -> Navigator {
        let waypoints = vec![dvec2(1.0, -1.0), dvec2(0.0, -2.0)];
        Navigator {
            route: Route { waypoints, tolerance: 0.1, steering: 7.0 },
            sides: [vec![true, false], vec![false, true]],
            leg_start: DVec2::ZERO,
            finished: 0.0,
            position: DVec2::ZERO,
            error: 0.0,
            progress: RouteProgress::default(),
        }
    }

    #[test]
    fn progress_counts_legs_in_order_and_stops_at_the_last_point() {
        let mut navigator = at_origin();
        navigator.sample(dvec2(0.0, -2.0));
        assert_eq!(navigator.progress(), RouteProgress { reached: 0, gained: 0.0, walked: 2.0 });
        navigator.sample(dvec2(0.91, -1.09));
        let RouteProgress { reached, gained, .. } = navigator.progress();
        assert!(reached == 1 && (gained - 1.09 * SQRT_2).abs() < 1e-12, "{gained}");
        navigator.sample(dvec2(0.0, -2.0));
        let arrived = navigator.progress();
        assert_eq!((arrived.reached, arrived.gained), (2, 2.0 * SQRT_2));
        navigator.sample(dvec2(5.0, 5.0));
        assert_eq!((navigator.progress(), navigator.brake().1), (arrived, 1.0));
    }

    #[test]
    fn a_robot_off_its_leg_is_braked_on_one_side_a_tick_later() {
        for (position, braked) in
            [(dvec2(0.0, -0.5), [false, true]), (dvec2(0.5, 0.0), [true, false])]
        {
            let mut navigator = at_origin();
            navigator.sample(position);
            assert_eq!(navigator.brake().1, 1.0);
            navigator.sample(position);
            assert_eq!(navigator.brake(), (&braked[..], 2187.0 / 16384.0));
        }
    }
}
