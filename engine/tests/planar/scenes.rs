//! Arenas and controllers that the tests share.

use morphevo_engine::Random;
use morphevo_engine::lanes::InstructionSet;
use morphevo_engine::neural::settling::{Activation, Link, Network};
use morphevo_engine::planar::*;
use std::f64::consts::PI;

pub const RADIUS: f64 = 0.15;
pub const CONE_KINDS: [ConeKind; 4] =
    [ConeKind::Infrared, ConeKind::Ultrasonic, ConeKind::Camera, ConeKind::Colour];

/// The study's arena, with a block for each team size in `teams`.
pub fn arena(robots: u32, teams: &[u32]) -> Arena {
    let block = |&team: &u32| {
        let (side, mass) = [(0.4, 1.0), (0.6, 3.0), (0.8, 6.0)][team as usize - 1];
        Block { side, mass, friction: 0.3, value: team as f32, team }
    };
    Arena {
        size: [40.0, 40.0],
        zone: [10.0, 0.0, 30.0, 8.0],
        wall_friction: 0.8,
        robots,
        chassis: Chassis { radius: 0.15, mass: 0.7, friction: 0.7, track: 0.225, top_speed: 0.3 },
        blocks: teams.iter().map(block).collect(),
        gripping: Some(Gripping { reach: 0.08, patience: None }),
        time_step: 0.1,
        steps: 10_000,
    }
}

/// Five blocks of each size.
pub fn mixed_arena(robots: u32) -> Arena {
    arena(robots, &[1, 2, 3].repeat(5))
}

/// So small that robots and blocks meet all the time.
pub fn crowded_arena(robots: u32) -> Arena {
    Arena { size: [12.0, 12.0], zone: [3.0, 0.0, 9.0, 3.0], steps: 3000, ..mixed_arena(robots) }
}

/// `copies` times the study's robots and blocks, on as many times its floor.
pub fn large_arena(copies: u32) -> Arena {
    let (usual, scale) =
        (arena(20 * copies, &[1, 2, 3].repeat(5 * copies as usize)), (copies as f32).sqrt());
    Arena {
        size: usual.size.map(|side| side * scale),
        zone: usual.zone.map(|edge| edge * scale),
        ..usual
    }
}

pub fn at(x: f64, y: f64, angle: f64) -> Placement {
    Placement { x: x as f32, y: y as f32, angle: wrap(angle) as f32 }
}

pub fn wrap(angle: f64) -> f64 {
    (angle + PI).rem_euclid(2.0 * PI) - PI
}

pub fn centre(placement: Placement) -> glam::DVec2 {
    glam::DVec2::new(placement.x.into(), placement.y.into())
}

pub fn world(arena: &Arena, controller: &Controller, state: State) -> World {
    World::new(arena, controller, state, InstructionSet::default()).unwrap()
}

/// The state after some steps.
pub fn run(arena: &Arena, controller: &Controller, state: State, steps: u32) -> State {
    let mut world = world(arena, controller, state);
    world.advance(steps);
    world.state()
}

/// `weight` gives the link from each slot to each wheel.
pub fn wired(sensors: Vec<Sensor>, mut weight: impl FnMut(u32, usize) -> f64) -> Controller {
    let inputs = sensors.len() as u32;
    let ends = (0..=inputs).flat_map(|from| [(from, 0), (from, 1)]);
    let link =
        |(from, wheel)| Link { from, to: inputs + 1 + wheel as u32, weight: weight(from, wheel) };
    let (links, activation) = (ends.map(link).collect(), Activation::default());
    Controller { sensors, network: Network { inputs, outputs: 2, hidden: 0, links, activation } }
}

/// It always gives these commands.
pub fn constant(commands: [f64; 2]) -> Controller {
    wired(Vec::new(), |_, wheel| (2.0 * libm::atanh(commands[wheel]) / 4.9).clamp(-10.0, 10.0))
}

/// One sensor of each kind, placed, sized and wired at random, on a robot that mostly drives ahead.
pub fn wanderer(seed: u64) -> Controller {
    let random = &mut Random::stream(seed, "wanderer", 0, 0);
    let cones = CONE_KINDS.map(|kind| {
        Sensor::Cone(Cone {
            kind,
            bearing: random.between(-PI, PI),
            orientation: random.between(-PI / 2.0, PI / 2.0),
            range: random.between(0.5, 20.0),
            field_of_view: [0.1, PI, random.between(0.1, PI), random.between(0.1, PI)]
                [random.index(4)],
        })
    });
    let sensors = cones.into_iter().chain([Sensor::Ground]).collect();
    wired(sensors, |from, _| if from == 0 { 0.6 } else { random.between(-0.6, 0.6) })
}

/// It spins until its camera sees blocks, and then drives at them.
pub fn seeker(range: f64) -> Controller {
    let camera =
        Cone { kind: ConeKind::Camera, bearing: 0.0, orientation: 0.0, range, field_of_view: 0.4 };
    wired(vec![Sensor::Cone(camera)], |from, wheel| [[5.0, -0.3], [0.0, 5.0]][from as usize][wheel])
}
