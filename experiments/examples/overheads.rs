//! What the measures, the limits and stepping from outside cost, in CPU time on the same motion:
//!
//! ```sh
//! cargo run --release --example overheads -- fixtures/locomotion/robots/*.json
//! ```

mod timing;

use morphevo::Study;
use morphevo::engine::articulated::{self, Probes, Simulation, Trial};
use morphevo::engine::lanes::InstructionSet;
use morphevo::locomotion::{Batch, Design, Locomotion, Robot, Settings};
use timing::compare;

/// Of a default trial.
const STEPS: u32 = 2000;

/// The outputs of a robot's motor neurons at each tick of its own brain.
fn own_actions(study: &Locomotion, robot: &Robot) -> Vec<Vec<f32>> {
    let (model, physics) = (robot.model(), study.physics());
    let mut simulation = Simulation::new(&Trial::new(model), study.environment(), physics);
    let tick = |step: u32| {
        simulation.step().expect("the robot does not diverge");
        let motors = model.bodies.iter().filter_map(|body| body.joint?.motor);
        let outputs = motors.map(|motor| simulation.outputs()[motor.neuron]);
        step.is_multiple_of(physics.control_period).then(|| outputs.collect())
    };
    (0..STEPS).filter_map(tick).collect()
}

fn main() -> morphevo::Result<()> {
    let designs = std::env::args().skip(1).map(Design::load).collect::<Result<Vec<_>, _>>()?;
    let study = Locomotion::new(Settings::default()).expect("the default settings are sound");
    let robots: Vec<Robot> = designs.iter().map(|it| study.assemble(it.clone())).collect();
    let evaluate = || study.evaluate(&designs);

    let bare = || {
        let robots: Vec<Robot> = designs.iter().map(|it| study.assemble(it.clone())).collect();
        let unprobed = |model| Trial { probes: Probes::default(), ..Trial::new(model) };
        let trials: Vec<Trial> = robots.iter().map(Robot::model).map(unprobed).collect();
        let set = InstructionSet::default();
        articulated::simulate(&trials, study.environment(), study.physics(), STEPS, set)
    };
    compare("evaluate, over the solver with no probe or measure", evaluate, bare);

    let mut settings = Settings::default();
    let limits = &mut settings.limits;
    (limits.cap_acceleration, limits.max_velocity_change, limits.max_spin_change) =
        (true, 1e6, 1e6);
    (limits.burn_out, limits.max_reversals) = (true, 1e6);
    let limited = Locomotion::new(settings).expect("limits that are never met are sound");
    compare("with both limits on, over evaluate", || limited.evaluate(&designs), evaluate);

    let actions: Vec<_> = robots.iter().map(|robot| own_actions(&study, robot)).collect();
    let drive = || {
        let mut batch = Batch::new(&study, &designs);
        for tick in 0..actions.first().map_or(0, Vec::len) {
            let actions: Vec<&Vec<f32>> = actions.iter().map(|ticks| &ticks[tick]).collect();
            batch.step(&actions).expect("every motor has an action");
        }
        (0..designs.len()).filter_map(|robot| batch.outcome(robot)).collect::<Vec<_>>()
    };
    assert!(drive() == evaluate(), "both must simulate the same motion");
    compare("a batch, over evaluate", drive, evaluate);
    Ok(())
}
