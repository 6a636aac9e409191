//! The gathering study's settings.

use std::f64::consts::PI;

crate::choice! {
    /// One of the paper's three mixes of blocks.
    pub enum Environment {
        /// 10 small blocks and 5 medium ones.
        Simple = "simple",
        /// 5 of each size.
        Medium = "medium",
        /// 5 medium blocks and 10 large ones.
        Difficult = "difficult",
    }

    /// What counts as complexity.
    pub enum Complexity {
        /// The number, range and field of view of the sensors.
        Morphological = "morphological",
        /// The number of links in the network.
        Neural = "neural",
    }

    /// Where the score comes from.
    pub enum Signal {
        /// From gathering blocks.
        Task = "task",
        /// From a random number, with nothing simulated.
        Noise = "noise",
    }
}

impl Environment {
    /// The numbers of small, medium and large blocks.
    pub fn block_counts(self) -> [u32; 3] {
        match self {
            Self::Simple => [10, 5, 0],
            Self::Medium => [5, 5, 5],
            Self::Difficult => [0, 5, 10],
        }
    }
}

crate::settings! {
    /// All settings of the gathering study.
    pub struct Settings {
        /// The key of every random choice. Runs with one seed share founders and layouts.
        seed: u64 = 1;
        /// The mix of small, medium and large blocks: simple (10, 5, 0), medium (5, 5, 5) or
        /// difficult (0, 5, 10).
        environment: Environment = Environment::Simple;
        /// Whether simplicity is one more objective (NEAT-M-MODS) or not (NEAT-M).
        cost: bool = false;
        /// With `cost`, the chance that simplicity counts in a generation. At 0 selection is as with
        /// a cost in all else, but on the score alone.
        cost_strength: f64 = 1.0, in 0.0..=1.0;
        /// The complexity that is reported, and that `cost` charges for: morphological (the
        /// sensors) or neural (the links).
        complexity: Complexity = Complexity::Morphological;
        /// The trials in one evaluation, each with its own layout. More give a steadier score.
        trials: u32 = 5, in 1..=1000;
        /// The most steps in a trial.
        steps: u32 = 10_000, in 1..=1_000_000;
        /// The task score.
        score: ScoreSettings = ScoreSettings::default();
        /// The floor and walls.
        arena: ArenaSettings = ArenaSettings::default();
        /// The team.
        robots: RobotSettings = RobotSettings::default();
        /// The kinds of block.
        blocks: BlockSettings = BlockSettings::default();
        /// Taking hold of blocks.
        grip: GripSettings = GripSettings::default();
        /// The sensors that can evolve.
        sensors: SensorSettings = SensorSettings::default();
        /// The network between the sensors and the wheels.
        network: NetworkSettings = NetworkSettings::default();
        /// How children differ from their parents.
        variation: VariationSettings = VariationSettings::default();
        /// The distance between genomes.
        species: SpeciesSettings = SpeciesSettings::default();
    }

    /// The task score.
    pub struct ScoreSettings {
        /// task, or noise: a control in which each evaluation scores a uniform random number up
        /// to half of the greatest score, and nothing is simulated.
        signal: Signal = Signal::Task;
        /// The points for gathering the value of all blocks.
        value_weight: f64 = 100.0, in 0.001..=1e6;
        /// The points for the share of the steps that is left when all is gathered.
        time_weight: f64 = 20.0, in 0.0..=1e6;
    }

    /// The floor and walls.
    pub struct ArenaSettings {
        /// Width and height, in m.
        size: [f64; 2] = [40.0, 40.0], in 1.0..=1000.0;
        /// The gathering zone's width and depth, in m. It lies along the middle of the south wall.
        zone: [f64; 2] = [20.0, 8.0], in 0.1..=1000.0;
        /// The walls' friction coefficient. A contact has the geometric mean of its two sides'.
        friction: f64 = 0.8, in 0.0..=10.0;
        /// The length of a step, in s.
        time_step: f64 = 0.1, in 0.001..=1.0;
    }

    /// The team.
    pub struct RobotSettings {
        /// The number of robots. All have the same sensors and network.
        count: u32 = 20, in 1..=1000;
        /// In m.
        radius: f64 = 0.15, in 0.01..=10.0;
        /// In kg.
        mass: f64 = 0.7, in 0.001..=1000.0;
        /// The rim's friction coefficient.
        friction: f64 = 0.7, in 0.0..=10.0;
        /// The distance between the wheels, in m.
        track: f64 = 0.225, in 0.01..=20.0;
        /// A wheel's top speed, in m/s. At twice the default, mere wandering gathers most blocks.
        top_speed: f64 = 0.3, in 0.0..=100.0;
    }

    /// The kinds of block. Each list has one entry for each kind.
    pub struct BlockSettings {
        /// How many there are of each kind, 1000 at most in all. If this is empty, `environment`
        /// decides.
        counts: Vec<u32> = Vec::new(), in 0..=1000;
        /// The length of a side, in m.
        sides: Vec<f64> = vec![0.4, 0.6, 0.8], in 0.01..=100.0;
        /// In kg.
        masses: Vec<f64> = vec![1.0, 3.0, 6.0], in 0.001..=1e6;
        /// What gathering one is worth.
        values: Vec<f64> = vec![1.0, 2.0, 3.0], in 0.001..=1e6;
        /// The robots that it takes to carry one.
        teams: Vec<u32> = vec![1, 2, 3], in 1..=8;
        /// The friction coefficient of all blocks' sides.
        friction: f64 = 0.3, in 0.0..=10.0;
    }

    /// Taking hold of blocks.
    pub struct GripSettings {
        /// Whether robots grip at all. If not, they only push, and nothing is gathered.
        enabled: bool = true;
        /// The greatest gap between a robot's rim and a block that it grips, in m.
        reach: f64 = 0.08, in 0.001..=10.0;
        /// The steps that a robot waits in a short team before it lets go. With 0 it never does.
        patience: u32 = 0, in 0..=1_000_000;
    }

    /// The sensors that can evolve. A cone's complexity is its share of its kind's two intervals.
    pub struct SensorSettings {
        /// The fewest sensors on a robot. Founders have five, one of each kind.
        fewest: usize = 1, in 1..=5;
        /// The most sensors on a robot.
        most: usize = 10, in 5..=100;
        /// The least distance between two sensors, as a share of the rim.
        spacing: f64 = 0.01, in 0.0..=0.1;
        /// The standard deviation of a mutation, as a share of the parameter's interval.
        step: f64 = 0.1, in 0.0..=1.0;
        /// The interval of an infrared sensor's range, in m.
        infrared_range: [f64; 2] = [0.01, 10.0], in 0.001..=1000.0;
        /// The interval of an infrared sensor's field of view, in rad.
        infrared_fov: [f64; 2] = [PI / 6.0, 5.0 * PI / 6.0], in 0.001..=PI;
        /// The interval of an ultrasonic sensor's range, in m.
        ultrasonic_range: [f64; 2] = [0.01, 25.0], in 0.001..=1000.0;
        /// The interval of an ultrasonic sensor's field of view, in rad.
        ultrasonic_fov: [f64; 2] = [0.1, PI], in 0.001..=PI;
        /// The interval of a camera's range, in m.
        camera_range: [f64; 2] = [0.01, 20.0], in 0.001..=1000.0;
        /// The interval of a camera's field of view, in rad.
        camera_fov: [f64; 2] = [PI / 9.0, 8.0 * PI / 9.0], in 0.001..=PI;
        /// The interval of a colour sensor's range, in m.
        colour_range: [f64; 2] = [0.01, 10.0], in 0.001..=1000.0;
        /// The interval of a colour sensor's field of view, in rad.
        colour_fov: [f64; 2] = [PI / 6.0, 5.0 * PI / 6.0], in 0.001..=PI;
    }

    /// The network between the sensors and the wheels.
    pub struct NetworkSettings {
        /// The passes in each step. A signal travels one link in each.
        passes: u32 = 4, in 1..=32;
        /// The k in each neuron's 1 / (1 + exp(-k sum)).
        steepness: f64 = 4.9, in 0.001..=1000.0;
        /// Evolved weights stay within this of zero. A loaded controller may have any.
        weight_limit: f64 = 1.0, in 0.001..=1000.0;
        /// The chance of each link from the bias or a sensor to a wheel, in a founder.
        link_density: f64 = 0.5, in 0.0..=1.0;
        /// The number of links at which neural complexity reaches 1.
        full_complexity_links: u32 = 40, in 1..=20_000;
    }

    /// How children differ from their parents. A mutant gets each operator at its rate, and at
    /// least one.
    pub struct VariationSettings {
        /// The share of children that are a cross of two parents, and not a mutant of one.
        crossover: f64 = 0.32, in 0.0..=1.0;
        /// The rate of changing one to three weights.
        weights: f64 = 0.335, in 0.0..=1.0;
        /// The rate of changing all weights from one sensor.
        sensor_weights: f64 = 0.08, in 0.0..=1.0;
        /// The standard deviation of a change in a weight, as a share of the weights' interval.
        weight_step: f64 = 0.1, in 0.0..=1.0;
        /// The rate of adding a link.
        add_link: f64 = 0.05, in 0.0..=1.0;
        /// The rate of removing a link.
        remove_link: f64 = 0.05, in 0.0..=1.0;
        /// The rate of adding a hidden neuron.
        add_neuron: f64 = 0.05, in 0.0..=1.0;
        /// The rate of removing a hidden neuron.
        remove_neuron: f64 = 0.05, in 0.0..=1.0;
        /// The rate of adding a sensor.
        add_sensor: f64 = 0.07, in 0.0..=1.0;
        /// The rate of removing a sensor.
        remove_sensor: f64 = 0.07, in 0.0..=1.0;
        /// The rate of changing the bearing or orientation of one to four sensors.
        move_sensors: f64 = 0.1, in 0.0..=1.0;
        /// The rate of changing the range or field of view of a sensor.
        resize_sensors: f64 = 0.07, in 0.0..=1.0;
    }

    /// The distance between genomes, by which species are formed.
    pub struct SpeciesSettings {
        /// The distance for a mean difference in weight as large as `network.weight_limit`.
        weight_factor: f64 = 0.4, in 0.0..=1000.0;
        /// The distances for a mean difference of a whole interval in the sensors' bearing,
        /// orientation, range and field of view.
        sensor_factors: [f64; 4] = [0.4, 0.1, 0.25, 0.25], in 0.0..=1000.0;
    }
}
