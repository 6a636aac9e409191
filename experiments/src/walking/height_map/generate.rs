//! Ground that follows from a seed.
//!
//! Each kind is a function of the place in metres, so the spacing only sets how finely it is sampled.

use super::Heights;
use glam::DVec2;
use morphevo_engine::Random;

/// How far a map reaches from the origin along x and y, in m.
const REACH: f64 = 10.0;
/// The same in cells, which limits fine maps.
const CELL_LIMIT: f64 = 512.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Landscape {
    /// Bumps of up to 4 cm, about 0.3 m apart.
    Rough,
    /// Hills of up to 0.4 m, about 2 m apart.
    Hills,
    /// Level squares of 0.5 m, each 0, 15, 30 or 45 mm high. The origin is in the middle of one.
    Steps,
}

impl Landscape {
    pub fn heights(self, spacing: DVec2, seed: u64) -> Heights {
        let noise = |layer: u64, pitch: f64| {
            Lattice::new(pitch, Random::stream(seed, "height map", self as u64, layer))
        };
        match self {
            Self::Rough => {
                let (coarse, fine) = (noise(0, 0.3), noise(1, 0.17));
                sample(spacing, |place| 0.03 * coarse.smooth(place) + 0.01 * fine.smooth(place))
            }
            Self::Hills => {
                let (coarse, fine) = (noise(0, 2.0), noise(1, 0.9));
                sample(spacing, |place| 0.32 * coarse.smooth(place) + 0.08 * fine.smooth(place))
            }
            Self::Steps => {
                let squares = noise(0, 0.5);
                sample(spacing, |place| 0.015 * (4.0 * squares.nearest(place)).floor())
            }
        }
    }
}

fn sample(spacing: DVec2, height: impl Fn(DVec2) -> f64) -> Heights {
    let [along_x, along_y] =
        spacing.to_array().map(|spacing| (REACH / spacing).floor().clamp(1.0, CELL_LIMIT) as i32);
    let row = |y: i32| (-along_x..=along_x).map(move |x| DVec2::new(x.into(), y.into()) * spacing);
    let values = (-along_y..=along_y).flat_map(row).map(|place| height(place) as f32).collect();
    Heights { columns: 2 * along_x as usize + 1, values }
}

/// Uniform variates in 0..1 at the knots of a square lattice, of which one is at the origin.
struct Lattice {
    pitch: f64,
    /// The number of knots on each side of that one.
    half: usize,
    knots: Vec<f64>,
}

impl Lattice {
    fn new(pitch: f64, mut random: Random) -> Self {
        let half = (REACH / pitch) as usize + 2;
        let knots = (0..(2 * half + 1).pow(2)).map(|_| random.unit()).collect();
        Self { pitch, half, knots }
    }

    fn knot(&self, knot: DVec2) -> f64 {
        let [column, row] =
            (knot + self.half as f64).to_array().map(|it| (it as usize).min(2 * self.half));
        self.knots[row * (2 * self.half + 1) + column]
    }

    fn nearest(&self, place: DVec2) -> f64 {
        self.knot((place / self.pitch).round())
    }

    /// Value noise: the four knots around a place, blended with weights 3t² - 2t³.
    fn smooth(&self, place: DVec2) -> f64 {
        let corner = (place / self.pitch).floor();
        let share = place / self.pitch - corner;
        let weight = share * share * (3.0 - 2.0 * share);
        let blend = |from: f64, to: f64, weight: f64| from + (to - from) * weight;
        let along_x = |west: DVec2| blend(self.knot(west), self.knot(west + DVec2::X), weight.x);
        blend(along_x(corner), along_x(corner + DVec2::Y), weight.y)
    }
}
