//! The settings that both kits of walkers have.

use super::Scenario;

/// Declares a study's settings: those of all walkers, with defaults from some [`Rules`], and then
/// its own. They are fields of one struct, since they share the top level of a settings file.
macro_rules! walker_settings {
    ($(#[$meta:meta])* $visibility:vis struct $name:ident($defaults:expr) { $($own:tt)* }) => {
        $crate::settings! {
            $(#[$meta])*
            $visibility struct $name {
                /// The seed of all random numbers.
                seed: u64 = $defaults.seed;
                /// The terrain: 1 to 3 are flat, 4 to 6 have regular obstacles, 7 to 9 irregular ones and
                /// 10 to 12 a slope. Within each set, friction is 1.0, 0.6 and 0.2.
                environment: u32 = $defaults.environment, in 1..=12;
                /// Whether complexity costs time: a robot of complexity c is scored after 1 - c of its trial.
                cost: bool = $defaults.cost;
                /// How hard the cost bites: a paying robot is scored after 1 - this times c of its trial,
                /// and after one step at the least.
                cost_strength: f64 = $defaults.cost_strength, in 0.0..=100.0;
                /// When the cost is paid: "every-generation", or "first-generation" as in the first paper's program.
                cost_paid_in: $crate::walking::CostPaidIn = $defaults.cost_paid_in;
                /// What is scored: "racing" is the distance from the start, "chasing" minus the core's mean
                /// distance to the first light, "directed" the distance along a heading, "waypoints" the
                /// progress along a route, and "turning" the angle turned anticlockwise.
                task: $crate::walking::Scenario = $defaults.task;
                /// The length of a trial, in seconds.
                trial_seconds: f64 = $defaults.trial_seconds, in 0.01..=600.0;
                /// Fixed boxes in place of the terrain's own: "terrain", a RoboGen obstacle file, or its
                /// rows as lists. A row is x, y, length, width, height, density; or with z after y; or that
                /// and then an axis and an angle in degrees. Lengths are in m, and the density must be 0.
                obstacles: $crate::walking::Obstacles = $defaults.obstacles;
                /// One trial for each start, of which the worst counts: a RoboGen start file, or its rows
                /// of x and y in m and azimuth in degrees.
                starts: $crate::walking::Starts = $defaults.starts;
                /// Lamps: a RoboGen light file, or its rows of x, y and z in m and intensity.
                lights: $crate::walking::Lights = $defaults.lights;
                /// The task "directed".
                directed: $crate::walking::DirectedSettings = $defaults.directed;
                /// The task "waypoints".
                waypoints: $crate::walking::WaypointSettings = $defaults.waypoints;
                /// The task "turning".
                turning: $crate::walking::TurningSettings = $defaults.turning;
                /// Novelty.
                novelty: $crate::walking::NoveltySettings = $defaults.novelty;
                /// The map of MAP-Elites.
                map: $crate::walking::MapSettings = $defaults.map;
                /// The world.
                world: $crate::walking::WorldSettings = $defaults.world;
                /// What keeps a trial from counting, or cuts it short.
                limits: $crate::walking::LimitSettings = $defaults.limits;
                /// The solver.
                physics: $crate::walking::PhysicsSettings = $defaults.physics;
                $($own)*
            }
        }

        impl From<&$name> for $crate::walking::settings::Rules {
            fn from(settings: &$name) -> Self {
                Self {
                    seed: settings.seed,
                    environment: settings.environment,
                    cost: settings.cost,
                    cost_strength: settings.cost_strength,
                    cost_paid_in: settings.cost_paid_in,
                    task: settings.task,
                    trial_seconds: settings.trial_seconds,
                    obstacles: settings.obstacles.clone(),
                    starts: settings.starts.clone(),
                    lights: settings.lights.clone(),
                    directed: settings.directed.clone(),
                    waypoints: settings.waypoints.clone(),
                    turning: settings.turning.clone(),
                    novelty: settings.novelty.clone(),
                    map: settings.map.clone(),
                    world: settings.world.clone(),
                    limits: settings.limits.clone(),
                    physics: settings.physics.clone(),
                }
            }
        }
    };
}
pub(crate) use walker_settings;

walker_settings! {
    /// The settings of a course.
    pub(crate) struct Rules(first_paper()) {}
}

/// Those of Stewart (2020).
fn first_paper() -> Rules {
    Rules {
        seed: 1,
        environment: 1,
        cost: false,
        cost_strength: 1.0,
        cost_paid_in: CostPaidIn::EveryGeneration,
        task: Scenario::Racing,
        trial_seconds: 10.0,
        obstacles: Default::default(),
        starts: Default::default(),
        lights: Default::default(),
        directed: Default::default(),
        waypoints: Default::default(),
        turning: Default::default(),
        novelty: Default::default(),
        map: Default::default(),
        world: Default::default(),
        limits: Default::default(),
        physics: Default::default(),
    }
}

crate::settings! {
    /// The space of novelty, unless `descriptors` gives another.
    pub struct NoveltySettings {
        /// What robots are compared by, without `descriptors`: "end-position", or "morphology", which
        /// is a body's reach, mass and number of motors.
        space: Space = Space::EndPosition;
    }

    /// The grid of MAP-Elites, unless `descriptors` gives another.
    pub struct MapSettings {
        /// Without `descriptors`, the number of cells along complexity, from 0 to 1.
        complexity_bins: u32 = 10, in 1..=40;
        /// The number of cells along each of the end position's x and y.
        position_bins: u32 = 9, in 1..=50;
        /// How far the grid reaches from the start along x and y, in m. The outer cells also take
        /// all that end beyond it.
        reach: f64 = 2.25, in 0.01..=1000.0;
    }
}

crate::choice! {
    /// When the cost of complexity is paid.
    pub enum CostPaidIn {
        /// Always.
        EveryGeneration = "every-generation",
        /// By the founders alone.
        FirstGeneration = "first-generation",
    }

    /// What novelty compares.
    pub enum Space {
        /// Where a robot ends, from its start.
        EndPosition = "end-position",
        /// Its reach, mass and number of motors.
        Morphology = "morphology",
    }
}
