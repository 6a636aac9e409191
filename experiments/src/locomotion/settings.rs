//! Every setting of the locomotion study, with its default and range.

use super::genome::SeedRobot;
use super::robot::{Motors, NEURON_LIMIT, PART_LIMIT, PartKind};
use crate::walking::genome_settings::{cppn_settings, tree_settings};
use crate::walking::settings::{Rules, walker_settings};
use morphevo_engine::neural::cppn::Mutation;

const CPPN_MUTATION: Mutation = Mutation {
    add_node: 0.05,
    add_link: 0.1,
    weight_share: 0.25,
    weight_step: 0.25,
    weight_limit: 3.0,
    max_hidden: 50,
};

walker_settings! {
    /// The settings of the locomotion study.
    pub struct Settings(Rules::default()) {
        /// Bodies.
        body: BodySettings = BodySettings::default();
        /// Brains.
        brain: BrainSettings = BrainSettings::default();
        /// Brains that a CPPN paints.
        cppn: CppnSettings = CppnSettings::default();
        /// Brains whose weights are their genes.
        direct: DirectSettings = DirectSettings::default();
        /// Complexity.
        complexity: ComplexitySettings = ComplexitySettings::default();
        /// Motors.
        motors: Motors = Motors::default();
    }
}

tree_settings! {
    /// How bodies are founded and mutated. Each operator has its own chance, for every child.
    pub struct BodySettings {
        /// The body that founders grow from: "study", "core", a RoboGen robot file, or its text.
        seed_robot: SeedRobot = SeedRobot::default();
        /// Whether bodies evolve. If not, every robot has the seed robot's body and only brains do.
        evolves: bool = true;
        /// The types of new parts. Also known: ParametricJoint, IrSensor, LightSensor, ActiveWheel,
        /// ActiveWheg, PassiveWheel and Rotator.
        part_types: Vec<PartKind> =
            vec![PartKind::ActiveHinge, PartKind::PassiveHinge, PartKind::FixedBrick];
        /// The least and greatest number of random parts that a founder adds to the seed robot.
        founder_parts: [usize; 2] = [2, 10], in 0..=PART_LIMIT;
        /// The standard deviation of a change of length, tilt or radius, as a share of its range.
        parameter_step: f64 = 0.1, in 0.0..=1.0;
        /// The most parts of a valid body, the core included.
        max_parts: usize = 50, in 1..=PART_LIMIT;
        /// The most motors of a valid body.
        max_motors: usize = 8, in 0..=255;
        /// The most driven wheels, whegs and rotators of a valid body.
        max_spinning_motors: usize = 3, in 0..=255;
        /// The most light and infrared sensors of a valid body.
        max_sensors: usize = 4, in 0..=255;
        /// The most inputs of a valid body: six for the core, and one for each other sensor.
        max_inputs: usize = 20, in 0..=PART_LIMIT;
    }
}

crate::settings! {
    /// What all brains share.
    pub struct BrainSettings {
        /// What a brain inherits: "cppn", a network that paints it onto the body, or "direct", its
        /// own weights.
        encoding: BrainEncoding = BrainEncoding::Cppn;
        /// The chance that a new neuron is an oscillator. At 0, all descend from the seed robot's.
        oscillator_probability: f64 = 0.0, in 0.0..=1.0;
        /// The chance that a child gains a hidden neuron.
        add_hidden_neuron: f64 = 0.0, in 0.0..=1.0;
        /// The most hidden neurons of a valid robot.
        max_hidden_neurons: usize = 20, in 0..=NEURON_LIMIT / 2;
        /// The least and greatest weight.
        weight_range: [f64; 2] = [-3.0, 3.0], in -1000.0..=1000.0;
        /// The least and greatest bias of a sigmoid.
        bias_range: [f64; 2] = [-3.0, 3.0], in -1000.0..=1000.0;
        /// The least and greatest period of an oscillator, in seconds. None evolves below 0.001.
        period_range: [f64; 2] = [0.2, 2.0], in 0.0..=1000.0;
        /// The least and greatest phase of an oscillator, in cycles.
        phase_range: [f64; 2] = [-1.0, 1.0], in -1000.0..=1000.0;
        /// The least and greatest amplitude of an oscillator, as a share of its motor's range.
        amplitude_range: [f64; 2] = [0.0, 1.0], in 0.0..=1000.0;
    }
}

cppn_settings! {
    /// How a CPPN paints a brain, and how it evolves.
    pub struct CppnSettings(CPPN_MUTATION) {
        /// The CPPN sees a neuron's place on the body in m, times this.
        coordinate_scale: f64 = 10.0, in 0.0..=1000.0;
        /// The steepness of its sigmoids.
        steepness: f64 = 3.5, in 0.01..=100.0;
        /// Two neurons are connected where its first output is at least this.
        link_threshold: f64 = 0.5, in 0.0..=1.0;
        /// A child's weight where both parents have the link: "pick" either's, or their "mean".
        crossover: CppnCrossover = CppnCrossover::Pick;
        /// The chance that a child's CPPN mutates.
        mutation: f64 = 0.3, in 0.0..=1.0;
    }
}

crate::settings! {
    /// How a brain evolves when `brain.encoding` is "direct".
    pub struct DirectSettings {
        /// Whether founders start from the seed robot's brain, and not from random ones.
        keep_seed_brain: bool = false;
        /// The chance of each weight and neuron parameter to move.
        mutation: f64 = 0.3, in 0.0..=1.0;
        /// The chance of a one-point crossover, which needs a fixed body.
        crossover: f64 = 0.0, in 0.0..=1.0;
        /// The standard deviation of a weight's move.
        weight_step: f64 = 0.7, in 0.0..=1000.0;
        /// The standard deviation of a bias's move.
        bias_step: f64 = 0.7, in 0.0..=1000.0;
        /// The standard deviation of a period's move, in seconds.
        period_step: f64 = 0.2, in 0.0..=1000.0;
        /// The standard deviation of a phase's move, in cycles.
        phase_step: f64 = 0.4, in 0.0..=1000.0;
        /// The standard deviation of an amplitude's move.
        amplitude_step: f64 = 0.2, in 0.0..=1000.0;
    }

    /// How complexity is scored.
    pub struct ComplexitySettings {
        /// The share of morphological complexity in the whole. The rest is neural.
        body_share: f64 = 0.7, in 0.0..=1.0;
        /// What a brick adds to the part sum.
        brick: f64 = 1.0, in 0.0..=1000.0;
        /// What a passive hinge adds.
        passive_hinge: f64 = 2.0, in 0.0..=1000.0;
        /// What an active hinge adds.
        active_hinge: f64 = 3.0, in 0.0..=1000.0;
        /// What any other part but the core adds.
        other_part: f64 = 0.0, in 0.0..=1000.0;
        /// The part sums at which morphological complexity reaches 0 and 1.
        part_sum_range: [f64; 2] = [2.0, 90.0], in 0.0..=1_000_000.0;
        /// What neural complexity follows from: "wiring", the graph of non-zero weights, or
        /// "counts", the numbers of neurons alone, as in the authors' program.
        neural: NeuralMetric = NeuralMetric::Wiring;
    }
}

crate::choice! {
    /// What a brain inherits.
    pub enum BrainEncoding {
        /// A network that paints it onto the body.
        Cppn = "cppn",
        /// Its own weights.
        Direct = "direct",
    }

    /// How two CPPNs' weights combine.
    pub enum CppnCrossover {
        /// Either parent's.
        Pick = "pick",
        /// Their mean.
        Mean = "mean",
    }

    /// What neural complexity follows from.
    pub enum NeuralMetric {
        /// The graph of non-zero weights.
        Wiring = "wiring",
        /// The numbers of inputs, oscillators and sigmoids.
        Counts = "counts",
    }
}
