//! The tasks of walkers: what each has the solver measure, and the score that it makes of that.

use super::settings::Rules;
use glam::DVec2;
use morphevo_engine::articulated::{Probes, Readings, Route};

/// The most points of a route.
pub(super) const WAYPOINT_LIMIT: usize = 1000;

crate::choice! {
    /// What a robot is scored on.
    pub enum Scenario {
        /// Its distance from the start.
        Racing = "racing",
        /// Minus its core's mean distance to the first light.
        Chasing = "chasing",
        /// Its distance along a heading.
        Directed = "directed",
        /// Its progress along a route.
        Waypoints = "waypoints",
        /// The angle that it turns.
        Turning = "turning",
    }
}

crate::settings! {
    /// The task "directed", whose score is the distance along a heading.
    pub struct DirectedSettings {
        /// Anticlockwise from x, in degrees.
        heading: f64 = 0.0, in -360.0..=360.0;
        /// What the score loses for each m that the robot ends to one side.
        drift_penalty: f64 = 0.0, in 0.0..=1000.0;
    }

    /// The task "waypoints", whose score is the length of the legs begun, less the core's distance
    /// to the next point. The defaults are the point navigation of Luo et al. (2023).
    pub struct WaypointSettings {
        /// The x and y of each point to visit, in m.
        points: Vec<[f64; 2]> = vec![[1.0, -1.0], [0.0, -2.0]], in -1000.0..=1000.0;
        /// A point is reached within this along both x and y, in m.
        tolerance: f64 = 0.1, in 0.0..=1000.0;
        /// What the score loses for each m of the core's path.
        path_penalty: f64 = 0.1, in 0.0..=1000.0;
        /// At an angle θ off its leg, a robot's commands on one side shrink by (1 - |θ|/π) to this
        /// power. 0 does not steer.
        steering: f64 = 7.0, in 0.0..=100.0;
    }

    /// The task "turning", whose score is the angle that the core turns anticlockwise.
    pub struct TurningSettings {
        /// Once the core has tilted by more than this many degrees, no more turning counts.
        max_tilt: f64 = 45.0, in 0.0..=180.0;
    }
}

impl Scenario {
    /// What its score is, with its unit.
    pub(super) const fn score_label(self) -> &'static str {
        match self {
            Self::Racing => "Distance (m)",
            Self::Chasing => "Minus the mean distance to the light (m)",
            Self::Directed => "Distance along the heading (m)",
            Self::Waypoints => "Progress along the route (m)",
            Self::Turning => "Turn (rad)",
        }
    }
}

impl Rules {
    /// What the solver must measure on the way, given the x and y of the first light.
    pub(super) fn probes(&self, light: Option<DVec2>) -> Probes {
        let tilt = self.turning.max_tilt.to_radians();
        Probes {
            distance_to: light.filter(|_| self.task == Scenario::Chasing),
            upright_within: (self.task == Scenario::Turning).then_some(tilt),
            work: true,
            path_length: true,
            turn: true,
        }
    }

    pub(super) fn route(&self) -> Option<Route> {
        let WaypointSettings { ref points, tolerance, steering, .. } = self.waypoints;
        let waypoints = points.iter().copied().map(DVec2::from).collect();
        (self.task == Scenario::Waypoints).then_some(Route { waypoints, tolerance, steering })
    }

    /// The score of a robot at some `offset` from its start.
    pub(super) fn score(&self, offset: DVec2, readings: &Readings) -> f64 {
        match self.task {
            Scenario::Racing => offset.length(),
            Scenario::Chasing => -readings.mean_distance,
            Scenario::Directed => {
                let ahead = DVec2::from_angle(self.directed.heading.to_radians());
                ahead.dot(offset) - self.directed.drift_penalty * ahead.perp_dot(offset).abs()
            }
            Scenario::Waypoints => {
                readings.route.gained - self.waypoints.path_penalty * readings.route.walked
            }
            Scenario::Turning => readings.upright_turn,
        }
    }
}
