//! The walking robots that are timed, and morphevo's side of each race.

use crate::race::timed;
use morphevo::locomotion::{Design, Locomotion, Robot, Settings};
use morphevo::{Catalog, Study};
use morphevo_engine::articulated::{
    Control, Obstacle, Occupancy, Shape, Simulation, Trial, collision_boxes, occupancy,
};
use morphevo_engine::lanes::InstructionSet;
use std::path::Path;

/// All that a peer needs for one robot's trial.
pub struct Script {
    pub robot: Robot,
    /// For each body.
    pub boxes: Vec<Vec<Obstacle>>,
    /// Before each step, the angle that the brain asks of each servo, in rad.
    pub targets: Vec<Vec<f64>>,
}

/// A batch of robots under the default settings.
pub struct Walkers {
    pub study: Locomotion,
    designs: Vec<Design>,
}

impl Walkers {
    /// The 100 robots that RoboGen evolved, in an environment.
    pub fn reference(environment: u32) -> Self {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fixtures/locomotion/robots");
        let load =
            |number| Design::load(folder.join(format!("r{number:03}.json"))).expect("a fixture");
        Self::new(environment, (1..=100).map(load).collect())
    }

    /// The final population of `morphevo run locomotion`.
    pub fn evolved() -> Self {
        let config = Catalog::builtin().load("locomotion").expect("a preset");
        let experiment = config.experiment().expect("the defaults are sound");
        let mut run = experiment.start();
        while run.generation() < config.generations() {
            run.advance().expect("robots survive");
        }
        let robots = run.members().into_iter().filter_map(|member| run.robot(member.id));
        let parse =
            |json: String| Design::parse(Path::new("survivor.json"), &json, &mut Vec::new());
        Self::new(1, robots.map(parse).collect::<Result<_, _>>().expect("its own JSON"))
    }

    fn new(environment: u32, designs: Vec<Design>) -> Self {
        let study = Locomotion::new(Settings { environment, ..Settings::default() });
        Self { study: study.expect("the defaults are sound"), designs }
    }

    fn robots(&self) -> Vec<Robot> {
        self.designs.iter().map(|design| self.study.assemble(design.clone())).collect()
    }

    /// CPU time over some batches, with assembly, brains and scoring.
    pub fn seconds_per_trial(&self, batches: usize) -> f64 {
        let evaluate = |_| self.study.evaluate(&self.designs);
        let (_, seconds) = timed(|| (0..batches).map(evaluate).collect::<Vec<_>>());
        seconds / (batches * self.designs.len()) as f64
    }

    fn steps(&self) -> u32 {
        (self.study.settings().trial_seconds / self.study.physics().time_step).round() as u32
    }

    pub fn distances(&self) -> Vec<f64> {
        self.study.evaluate(&self.designs).iter().map(|outcome| outcome.score).collect()
    }

    pub fn scripts(&self) -> Vec<Script> {
        let script = |robot: Robot| Script {
            boxes: self.merged_boxes(&robot),
            targets: self.record_targets(&robot),
            robot,
        };
        self.robots().into_iter().map(script).collect()
    }

    fn merged_boxes(&self, robot: &Robot) -> Vec<Vec<Obstacle>> {
        let merged = collision_boxes(robot.model(), self.study.physics());
        for (body, boxes) in robot.model().bodies.iter().zip(&merged) {
            let covers = |shape: &Shape| {
                boxes.iter().any(|Obstacle { position, rotation, half }| {
                    (rotation.inverse() * (shape.position - position)).abs().cmplt(*half).all()
                })
            };
            assert!(body.shapes.iter().all(covers), "a peer would not get the whole body");
        }
        merged
    }

    fn record_targets(&self, robot: &Robot) -> Vec<Vec<f64>> {
        let motors = robot.model().bodies.iter().filter_map(|body| body.joint?.motor);
        let reach = |control| match control {
            Control::Angle { reach } => reach,
            _ => unreachable!("these robots have only servos"),
        };
        let reaches: Vec<f64> = motors.map(|motor| reach(motor.control)).collect();
        let (environment, physics) = (self.study.environment(), self.study.physics());
        let mut simulation = Simulation::new(&Trial::new(robot.model()), environment, physics);
        let record = |_| {
            let target = |(output, reach): (&f64, &f64)| (2.0 * output - 1.0) * reach;
            let targets = simulation.motor_commands().iter().zip(&reaches).map(target).collect();
            simulation.step().expect("these robots do not diverge");
            targets
        };
        (0..self.steps()).map(record).collect()
    }

    pub fn report_occupancy(&self) {
        let robots = self.robots();
        let trials: Vec<Trial> = robots.iter().map(|robot| Trial::new(robot.model())).collect();
        let (environment, physics) = (self.study.environment(), self.study.physics());
        let set = InstructionSet::default();
        let Occupancy { bodies, contacts } =
            occupancy(&trials, environment, physics, self.steps(), set);
        println!(
            "\nWith {set}, the {} robots fill {:.0}% of body slots and {:.0}% of contact slots",
            robots.len(),
            100.0 * bodies,
            100.0 * contacts
        );
    }
}
