//! The twelve terrains of Stewart (2020): four kinds of ground, each at three frictions.

use glam::{DQuat, DVec3};
use morphevo_engine::articulated::{Environment, Obstacle};

/// A square ring of four boxes: how far out they are centred, and their width, length and height.
type Ring = (f64, [f64; 3]);

const REGULAR: [Ring; 3] =
    [(0.75, [0.25, 1.75, 0.025]), (1.5, [0.25, 3.25, 0.025]), (2.25, [0.25, 4.75, 0.025])];
const IRREGULAR: [Ring; 4] = [
    (0.75, [0.25, 1.75, 0.025]),
    (1.5, [0.35, 3.3, 0.05]),
    (2.15, [0.5, 4.75, 0.062]),
    (2.8, [0.2, 5.8, 0.035]),
];
/// Slabs sunk into the floor, which rise outwards from 0.82 m.
const SLOPE: Ring = (2.0, [3.0, 6.5, 1.0]);
const SLOPE_CENTRE_HEIGHT: f64 = -0.3;
const SLOPE_DEGREES: f64 = 10.0;

/// Environment 1 to 12. In sets of three they are flat, ringed by regular obstacles, ringed by
/// irregular ones, and at the bottom of a slope; within a set, friction is 1.0, 0.6 and 0.2.
///
/// # Panics
/// If `number` is not from 1 to 12.
pub fn terrain(number: u32) -> Environment {
    assert!((1..=12).contains(&number), "the terrains are numbered from 1 to 12");
    let on_floor = |&ring: &Ring| boxes(ring, ring.1[2] / 2.0, 0.0);
    let obstacles = match (number - 1) / 3 {
        0 => Vec::new(),
        1 => REGULAR.iter().flat_map(on_floor).collect(),
        2 => IRREGULAR.iter().flat_map(on_floor).collect(),
        _ => boxes(SLOPE, SLOPE_CENTRE_HEIGHT, SLOPE_DEGREES.to_radians()).to_vec(),
    };
    let friction = [1.0, 0.6, 0.2][(number as usize - 1) % 3];
    Environment { friction, obstacles, ..Environment::default() }
}

fn boxes((distance, size): Ring, height: f64, rise: f64) -> [Obstacle; 4] {
    let [width, length, thickness] = size;
    [DVec3::X, DVec3::NEG_X, DVec3::Y, DVec3::NEG_Y].map(|outward| Obstacle {
        position: outward * distance + DVec3::Z * height,
        rotation: DQuat::from_axis_angle(outward.cross(DVec3::Z), rise),
        half: match outward.y == 0.0 {
            true => DVec3::new(width, length, thickness) / 2.0,
            false => DVec3::new(length, width, thickness) / 2.0,
        },
    })
}
