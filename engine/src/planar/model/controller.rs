//! The sensors and network that all robots of a team share.

use super::arena::Unsound;
use crate::neural::settling::{Circuit, Network};
use serde::{Deserialize, Serialize};

/// The most sensors on a robot.
pub const SENSOR_LIMIT: usize = 100;

/// A sensor, whose reading is in 0..1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sensor {
    /// Looks down from just inside the front of the rim: 1 in the zone, else 0.
    Ground,
    /// Looks out from the rim.
    Cone(Cone),
}

/// A sensor that sees a robot or block whose bounding circle is within its range and reaches into
/// its angle, and a wall at the nearest point within both. Nothing hides anything else.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cone {
    /// How it responds.
    pub kind: ConeKind,
    /// Where on the rim its apex is, anticlockwise from the heading, in radians.
    pub bearing: f64,
    /// Where it looks, anticlockwise from straight out, in radians.
    pub orientation: f64,
    /// How far it sees, in metres.
    pub range: f64,
    /// Its whole angle, up to π.
    pub field_of_view: f64,
}

/// A cone's response. With nothing in sight, all read 0. Below, d is the distance from the apex to
/// the nearest surface of anything seen, and R is the range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ConeKind {
    /// 0.88299 u^1.5 e^(-u/2) with u = 200 d/R. Past R/4, where that is below 5e-9, it is 0.
    Infrared,
    /// (1 - d/R) / 0.95.
    Ultrasonic,
    /// A/B if A ≤ B, else 0. A is 1 plus the robots seen; B is the robots that the blocks seen need.
    Camera,
    /// With c = min(d/R, 1) / 2: 0.5 + c if the nearest is a block, c for a wall and 0 for a robot.
    Colour,
}

/// A robot's sensors and network.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Controller {
    /// One for each input of the network.
    pub sensors: Vec<Sensor>,
    /// Its two outputs drive the left and right wheel: 0 is full reverse and 1 is full ahead.
    pub network: Network,
}

impl Cone {
    /// Whether its angles are finite, its range is 1 mm to 10 km, and its field of view is above 0
    /// and at most π, give or take the rounding of π to four decimals.
    pub fn is_sound(&self) -> bool {
        (self.bearing + self.orientation).is_finite()
            && (1e-3..=1e4).contains(&self.range)
            && (1e-6..=std::f64::consts::PI + 1e-4).contains(&self.field_of_view)
    }
}

impl Controller {
    /// Whether the solver can run it.
    pub fn check(&self) -> Result<(), Unsound> {
        let is_sound = |sensor: &Sensor| match sensor {
            Sensor::Ground => true,
            Sensor::Cone(cone) => cone.is_sound(),
        };
        let fits = self.sensors.len() <= SENSOR_LIMIT
            && self.sensors.iter().all(is_sound)
            && self.network.is_sound()
            && (self.network.inputs as usize, self.network.outputs) == (self.sensors.len(), 2);
        if fits { Ok(()) } else { Err(Unsound::Controller) }
    }

    /// All that decides what a sound controller does, as a text to compare. `Debug` prints every
    /// bit of a number.
    pub(crate) fn behaviour(&self) -> String {
        let (circuit, read) = Circuit::new(&self.network).without_idle_inputs();
        let sensors: Vec<Sensor> = read.into_iter().map(|input| self.sensors[input]).collect();
        format!("{sensors:?} {circuit:?}")
    }
}
