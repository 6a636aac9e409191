//! Every setting of the Revolve2 study, with its default and range.

use super::body::{Body, MODULE_LIMIT, Version};
pub use super::file::SeedRobot;
use super::file::WEIGHT_LIMIT;
use crate::settings::Invalid;
use crate::walking::genome_settings::{cppn_settings, tree_settings};
use crate::walking::settings::{Rules, walker_settings};
use crate::walking::{ContactModel, FrictionShape, ServoModel, Starts};
use morphevo_engine::neural::cppn::Mutation;
use std::f64::consts::FRAC_1_SQRT_2;

const CPPN_MUTATION: Mutation = Mutation {
    add_node: 0.01,
    add_link: 0.08,
    weight_share: 0.9,
    weight_step: 0.12,
    weight_limit: 8.0,
    max_hidden: 50,
};

/// Revolve2's world. It turns every robot half round, so that slot 0 faces -x.
fn course() -> Rules {
    let mut rules =
        Rules { trial_seconds: 30.0, starts: Starts::facing(180.0), ..Rules::default() };
    rules.world.clearance = 0.0;
    rules.physics.control_rate = 20.0;
    rules.physics.contact_model = ContactModel::Damped;
    rules.physics.friction_model = FrictionShape::Pyramid;
    rules.physics.servo_model = ServoModel::Position;
    rules
}

walker_settings! {
    /// The settings of the Revolve2 study.
    pub struct Settings(course()) {
        /// Bodies.
        body: BodySettings = BodySettings::default();
        /// Brains.
        brain: BrainSettings = BrainSettings::default();
        /// The CPPNs of bodies and brains.
        cppn: CppnSettings = CppnSettings::default();
        /// Complexity.
        complexity: ComplexitySettings = ComplexitySettings::default();
        /// Motors.
        motors: MotorSettings = MotorSettings::default();
    }
}

tree_settings! {
    /// How bodies are inherited.
    pub struct BodySettings {
        /// The generation of modules, unless the seed robot has its own: "v1" or "v2".
        version: Version = Version::V2;
        /// What a body inherits: "cppn", a network that grows it, or "tree", its own modules.
        encoding: BodyEncoding = BodyEncoding::Cppn;
        /// The body that trees grow from: "core", a name such as "gecko_v1", a robot file, or its text.
        seed_robot: SeedRobot = SeedRobot::default();
        /// Whether bodies evolve. If not, every robot has the seed robot's body and only brains do.
        evolves: bool = true;
        /// The most modules of a body that evolves, the core included.
        max_modules: usize = 20, in 2..=MODULE_LIMIT;
        /// The cell on which new modules sit on a v2 core: 0 to 8, in rows from the top.
        face_cell: u32 = 7, in 0..=8;
        /// For trees, the least and greatest number of random modules that a founder gains.
        founder_parts: [usize; 2] = [2, 10], in 0..=MODULE_LIMIT;
    }
}

crate::settings! {
    /// The central pattern generator, and how its weights are inherited.
    pub struct BrainSettings {
        /// What a brain inherits: "cppn", a network that gives each weight; "grid", a gene for each
        /// place on a grid; or, for a body that does not evolve, "direct", the weights themselves.
        encoding: BrainEncoding = BrainEncoding::Cppn;
        /// Whether hinges on the same module are coupled, as each is with its parent and grandparent.
        pair_siblings: bool = false;
        /// Each oscillator's x and y before the first tick.
        start: [f64; 2] = [FRAC_1_SQRT_2, -FRAC_1_SQRT_2], in -1000.0..=1000.0;
        /// Whether those states are clipped to plus and minus 1 in each tick. Targets always are.
        clip_states: bool = true;
        /// The range of weights is plus and minus this, in rad/s. Steps of learning are shares of it.
        weight_limit: f64 = 1.0, in 0.001..=WEIGHT_LIMIT;
        /// Whether weights that evolve or are learnt stay within that range.
        clip_weights: bool = true;
        /// For "grid" and "direct", the chance of each gene to move.
        mutation: f64 = 0.8, in 0.0..=1.0;
        /// The standard deviation of that move.
        mutation_step: f64 = 0.5, in 0.0..=1000.0;
    }
}

cppn_settings! {
    /// How CPPNs evolve. Each child's is a cross of its parents', with one mutation.
    pub struct CppnSettings(CPPN_MUTATION) {
        /// The number of mutations that a founder's has had.
        founder_mutations: u32 = 5, in 0..=1000;
        /// The steepness of their hidden sigmoids.
        steepness: f64 = 1.0, in 0.01..=100.0;
    }
}

crate::settings! {
    /// Complexity is a body's sum of these, over the greatest that `body.max_modules` allows.
    pub struct ComplexitySettings {
        /// What a brick adds.
        brick: f64 = 1.0, in 0.0..=1000.0;
        /// What a hinge adds.
        hinge: f64 = 3.0, in 0.0..=1000.0;
    }

    /// What the hinges can do.
    pub struct MotorSettings {
        /// The farthest that a servo is told to turn either way, in degrees.
        servo_reach: f64 = 60.0, in 1.0..=170.0;
        /// Where a hinge meets its end stops, in degrees either way.
        joint_limit: f64 = 60.0, in 1.0..=170.0;
        /// Whether a servo's torque is capped. Revolve2 declares a cap, and does not apply it.
        cap_torque: bool = false;
        /// That cap, in N m.
        servo_torque: f64 = 0.948, in 0.001..=100.0;
        /// The top speed of a speed servo, in degrees per second. A position servo has none.
        servo_speed: f64 = 363.2, in 1.0..=3600.0;
    }
}

crate::choice! {
    /// What a body inherits.
    pub enum BodyEncoding {
        /// A network that grows it.
        Cppn = "cppn",
        /// Its own modules.
        Tree = "tree",
    }

    /// What a brain inherits.
    pub enum BrainEncoding {
        /// A network that gives each weight from the places of its hinges.
        Cppn = "cppn",
        /// A gene for each place on a grid, as in Luo et al. (2023).
        Grid = "grid",
        /// Its own weights.
        Direct = "direct",
    }
}

impl BodySettings {
    pub(super) fn seed(&self) -> Body {
        self.seed_robot.0.clone().unwrap_or_else(|| Body::core(self.version))
    }

    pub(super) fn grows_from_cppn(&self) -> bool {
        self.evolves && self.encoding == BodyEncoding::Cppn
    }
}

impl Settings {
    /// Checks the settings against each other.
    pub(super) fn check(&self) -> Result<(), Invalid> {
        let (body, seed) = (&self.body, self.body.seed());
        let faults: [(bool, &[&'static str], &str); 6] = [
            (
                body.grows_from_cppn() && body.seed_robot.0.is_some(),
                &["body.seed_robot", "body.evolves", "body.encoding"],
                "a CPPN grows its body from a bare core; to keep the seed robot's, set \
                 `body.evolves = false`, or to evolve it, `body.encoding = \"tree\"`",
            ),
            (
                !body.evolves && body.seed_robot.0.is_none(),
                &["body.evolves"],
                "a body that does not evolve needs a `body.seed_robot`, such as \"gecko_v1\"",
            ),
            (
                body.evolves && self.brain.encoding == BrainEncoding::Direct,
                &["brain.encoding"],
                "direct weights fit only one body; choose \"grid\", or set `body.evolves = false`",
            ),
            (
                body.evolves && seed.modules().len() > body.max_modules,
                &["body.max_modules", "body.seed_robot"],
                "the seed robot has more modules than `body.max_modules`; raise that",
            ),
            (
                body.evolves && seed.intersection().is_some(),
                &["body.seed_robot"],
                "the seed robot's modules intersect, so its children would not be valid",
            ),
            (
                body.founder_parts[0] > body.founder_parts[1],
                &["body.founder_parts"],
                "`body.founder_parts` must give its least value first",
            ),
        ];
        let fault = faults.into_iter().find(|(holds, ..)| *holds);
        fault
            .map_or(self.cppn.check_shares(), |(_, keys, message)| Err(Invalid::new(keys, message)))
    }
}
