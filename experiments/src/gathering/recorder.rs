//! A trial as a [`Recording`].

use super::controller_file::{roles, type_name};
use crate::recording::{self, Brain, Colour, Layer, Motion, Node, Planar, Recording, Scene};
use morphevo_engine::planar::{Arena, ConeKind, Controller, Ending, Sensor, State, World};

/// Frames are thinned to about this many numbers in all. Most are stored in one byte.
const NUMBER_BUDGET: usize = 145_000;
/// However large the team, a long trial keeps this many frames, so that it still plays smoothly.
const FEWEST_FRAMES: usize = 500;
/// In metres.
const POSITION_RESOLUTION: f32 = 0.01;
/// In radians.
const ANGLE_RESOLUTION: f32 = 0.03;
const SCORE_RESOLUTION: f32 = 0.01;

/// Steps `world` to its end, which comes after `steps` steps. `score` values a trial so far.
pub(super) fn record(
    mut world: World,
    controller: &Controller,
    steps: u32,
    score: impl Fn(Ending) -> f64,
) -> Recording {
    let arena = world.arena().clone();
    let bodies = arena.robots as usize + arena.blocks.len();
    let mut resolutions =
        [POSITION_RESOLUTION, POSITION_RESOLUTION, ANGLE_RESOLUTION, 1.0].repeat(bodies);
    resolutions.push(SCORE_RESOLUTION);
    let least =
        steps.div_ceil((NUMBER_BUDGET / resolutions.len()).max(FEWEST_FRAMES) as u32).max(1);
    // A stride that divides the trial ends the recording at the trial's true time.
    let stride = (least..2 * least).find(|&stride| steps.is_multiple_of(stride)).unwrap_or(least);

    let mut frames = vec![frame(&world.state(), 0.0)];
    let mut step_hashes = Vec::with_capacity(steps as usize);
    for step in 1..=steps {
        world.advance(1);
        let state = world.state();
        step_hashes.push(state.fingerprint() as u32);
        // Nothing moves after the end, so the last state stands for the next frame's time.
        if step % stride == 0 || step == steps {
            frames.push(frame(&state, score(state.achieved(&arena))));
        }
    }
    Recording {
        scene: scene(&arena, controller),
        motion: Motion::new(f64::from(stride) * time_step(&arena), resolutions, &frames),
        step_hashes,
        brain: brain(controller),
    }
}

/// In seconds, by way of decimal, so that a step of 0.1 s is not 0.10000000149 s.
pub(super) fn time_step(arena: &Arena) -> f64 {
    arena.time_step.to_string().parse().unwrap_or(arena.time_step.into())
}

fn frame(state: &State, score: f64) -> Vec<f32> {
    let held = |robot: &morphevo_engine::planar::RobotState| {
        robot.grip.map_or(-1.0, |grip| grip.block as f32)
    };
    let robots = state.robots.iter().map(|robot| (robot.placement, held(robot)));
    let blocks =
        state.blocks.iter().map(|block| (block.placement, u8::from(block.is_gathered).into()));
    let bodies = robots.chain(blocks).flat_map(|(at, flag)| [at.x, at.y, at.angle, flag]);
    bodies.chain([score as f32]).collect()
}

fn scene(arena: &Arena, controller: &Controller) -> Scene {
    let sensor = |sensor: &Sensor| {
        let [bearing, orientation, range, field_of_view] = match sensor {
            Sensor::Ground => [0.0; 4],
            Sensor::Cone(cone) => [cone.bearing, cone.orientation, cone.range, cone.field_of_view],
        }
        .map(|value| value as f32);
        let kind = type_name(sensor).to_owned();
        recording::Sensor {
            kind,
            colour: colour(sensor),
            bearing,
            orientation,
            range,
            field_of_view,
        }
    };
    Scene::Planar(Planar {
        size: arena.size,
        zone: arena.zone,
        robots: arena.robots,
        robot_radius: arena.chassis.radius,
        sensors: controller.sensors.iter().map(sensor).collect(),
        blocks: arena
            .blocks
            .iter()
            .map(|block| recording::Block { side: block.side, team: block.team })
            .collect(),
    })
}

/// From the palette of Okabe and Ito, which most colour-blind people can tell apart.
fn colour(sensor: &Sensor) -> Colour {
    let Sensor::Cone(cone) = sensor else { return [0, 158, 115] };
    match cone.kind {
        ConeKind::Infrared => [213, 94, 0],
        ConeKind::Ultrasonic => [86, 180, 233],
        ConeKind::Camera => [204, 121, 167],
        ConeKind::Colour => [230, 159, 0],
    }
}

fn brain(controller: &Controller) -> Brain {
    let node = |(slot, role): (usize, &str)| {
        let (label, layer) = match role {
            "bias" => (role.to_owned(), Layer::Input),
            "input" => (type_name(&controller.sensors[slot - 1]).to_owned(), Layer::Input),
            "hidden" => (format!("h{}", slot - controller.sensors.len() - 2), Layer::Hidden),
            _ => (format!("{role} wheel"), Layer::Output),
        };
        Node { label, layer, oscillates: false }
    };
    let links = controller.network.links.iter().filter(|link| link.weight != 0.0);
    Brain {
        nodes: roles(&controller.network).enumerate().map(node).collect(),
        links: links.map(|link| (link.from, link.to, link.weight as f32)).collect(),
    }
}
