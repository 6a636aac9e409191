//! The settings that describe a scene: each takes a RoboGen file, or that file's rows as lists.

use super::sheet::{self, Forms};
use crate::Error;
use crate::settings::{Value, toml::Value as Toml};
use glam::{DQuat, DVec3};
use morphevo_engine::articulated::{Light, Obstacle, Start};
use std::path::Path;

/// The most obstacles in a scene.
pub const OBSTACLE_LIMIT: usize = 10_000;
const START_LIMIT: usize = 1000;
const LIGHT_LIMIT: usize = 100;
/// The largest coordinate or length, in m. The solver works in 32 bits.
const LENGTH_LIMIT: f64 = 1000.0;
/// From this density in kg/m³, RoboGen lets a box move.
const MOVING_DENSITY: f64 = 1e-5;
/// The value that leaves a setting to `environment`.
const TERRAIN: &str = "terrain";

const OBSTACLE_FORMS: Forms = &[
    &["x", "y", "length", "width", "height", "density"],
    &["x", "y", "z", "length", "width", "height", "density"],
    &["x", "y", "z", "length", "width", "height", "density", "ax", "ay", "az", "angle"],
];

/// One kind of thing that a scene lists.
struct Listing<T> {
    noun: &'static str,
    forms: Forms,
    limit: usize,
    /// Checks one row of numbers.
    read_row: fn(&[f64]) -> Result<T, String>,
}

const OBSTACLES: Listing<Vec<f64>> = Listing {
    noun: "obstacle",
    forms: OBSTACLE_FORMS,
    limit: OBSTACLE_LIMIT,
    read_row: Obstacles::read_fixed_row,
};
const STARTS: Listing<[f64; 3]> = Listing {
    noun: "start",
    forms: &[&["x", "y", "azimuth"]],
    limit: START_LIMIT,
    read_row: Starts::read_row,
};
const LIGHTS: Listing<[f64; 4]> = Listing {
    noun: "light",
    forms: &[&["x", "y", "z"], &["x", "y", "z", "intensity"]],
    limit: LIGHT_LIMIT,
    read_row: Lights::read_row,
};

impl<T> Listing<T> {
    /// The items of a list of rows, or of the file that `value` names.
    fn read(&self, value: &Toml, folder: &Path) -> Result<Vec<T>, String> {
        match value {
            Toml::String(name) => {
                let path = folder.join(name);
                let items = self.read_file(&path).map_err(|error| error.to_string())?;
                // An empty file is more often a failed copy or export than a wish for nothing.
                match items.is_empty() {
                    true => Err(format!("{} holds no {}", path.display(), self.noun)),
                    false => Ok(items.into_iter().map(|(_, item)| item).collect()),
                }
            }
            Toml::Array(list) if list.iter().all(Toml::is_array) => {
                let item = |(index, row)| {
                    let item = Vec::read(row, folder).and_then(|row| self.item(index, &row));
                    item.map_err(|message| format!("row {}: {message}", index + 1))
                };
                list.iter().enumerate().map(item).collect()
            }
            _ => Err(format!("expected a file name or a [[list], [of rows]], not {value}")),
        }
    }

    /// Each item, with its line.
    fn read_file(&self, path: &Path) -> Result<Vec<(usize, T)>, Error> {
        let mut items = Vec::new();
        sheet::read(path, self.forms, |line, numbers| {
            self.item(items.len(), numbers).map(|item| items.push((line, item)))
        })?;
        Ok(items)
    }

    fn item(&self, index: usize, numbers: &[f64]) -> Result<T, String> {
        match index < self.limit {
            true => (self.read_row)(numbers),
            false => Err(format!("this is over the limit of {}", self.limit)),
        }
    }
}

fn check_lengths(lengths: &[f64]) -> Result<(), String> {
    match lengths.iter().find(|length| length.abs() > LENGTH_LIMIT) {
        Some(length) => Err(format!("{length:e} m is over the limit of {LENGTH_LIMIT} m")),
        None => Ok(()),
    }
}

fn is_terrain(value: &Toml) -> bool {
    value.as_str().is_some_and(|text| text.eq_ignore_ascii_case(TERRAIN))
}

/// Fixed boxes that replace the terrain's own. By default there is no replacement.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Obstacles(Option<Vec<Vec<f64>>>);

impl Obstacles {
    /// The boxes, unless the terrain keeps its own. One of no volume is left out.
    pub fn boxes(&self) -> Option<Vec<Obstacle>> {
        let obstacle = |row: &Vec<f64>| {
            let turn = row.get(7..11).filter(|turn| turn[3] != 0.0);
            let rotation = turn.map_or(DQuat::IDENTITY, |turn| {
                DQuat::from_axis_angle(DVec3::from_slice(turn).normalize(), turn[3].to_radians())
            });
            let half = DVec3::from_slice(&row[3..]) / 2.0;
            (half.min_element() > 0.0).then(|| Obstacle {
                position: DVec3::from_slice(row),
                rotation,
                half,
            })
        };
        Some(self.0.as_ref()?.iter().filter_map(obstacle).collect())
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.as_ref().is_some_and(Vec::is_empty)
    }

    /// The fixed obstacles of a file, which may have none, and the lines of those that would move.
    pub(crate) fn fixed_in(path: &Path) -> Result<(Self, Vec<usize>), Error> {
        let rows = Listing { read_row: Self::read_row, ..OBSTACLES }.read_file(path)?;
        let (moving, fixed): (Vec<_>, Vec<_>) =
            rows.into_iter().partition(|(_, row)| row[6] >= MOVING_DENSITY);
        let fixed = fixed.into_iter().map(|(_, row)| row).collect();
        Ok((Self(Some(fixed)), moving.into_iter().map(|(line, _)| line).collect()))
    }

    fn read_fixed_row(numbers: &[f64]) -> Result<Vec<f64>, String> {
        match Self::read_row(numbers)? {
            row if row[6] >= MOVING_DENSITY => Err(format!(
                "the obstacle at ({}, {}) has density {}, so it should move, and moving obstacles \
                 are not supported; a density of 0 fixes it in place",
                row[0], row[1], row[6]
            )),
            row => Ok(row),
        }
    }

    /// Gives the row with its z.
    fn read_row(numbers: &[f64]) -> Result<Vec<f64>, String> {
        let mut row = numbers.to_vec();
        match row.len() {
            6 => row.insert(2, numbers[4] / 2.0),
            7 | 11 => {}
            count => {
                return Err(format!(
                    "an obstacle has {count} numbers; give 6 (x y length width height density), \
                     7 (with z after y) or 11 (those 7, an axis and an angle)"
                ));
            }
        }
        check_lengths(&row[..6])?;
        if row[3..6].iter().any(|&side| side < 0.0) {
            Err("an obstacle's side is negative".into())
        } else if row.len() == 11
            && row[10] != 0.0
            && DVec3::from_slice(&row[7..]).try_normalize().is_none()
        {
            Err("an obstacle is turned about an axis that has no direction".into())
        } else {
            Ok(row)
        }
    }
}

impl Value for Obstacles {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        let own = || OBSTACLES.read(value, folder);
        (!is_terrain(value)).then(own).transpose().map(Self)
    }

    fn write(&self) -> Toml {
        self.0.as_ref().map_or(TERRAIN.into(), Value::write)
    }
}

/// Where trials start: x and y in m, and the azimuth in degrees. There is at least one.
#[derive(Clone, Debug, PartialEq)]
pub struct Starts(Vec<[f64; 3]>);

impl Default for Starts {
    fn default() -> Self {
        Self::facing(0.0)
    }
}

impl Starts {
    /// One start, at the origin and with this azimuth in degrees.
    pub fn facing(degrees: f64) -> Self {
        Self(vec![[0.0, 0.0, degrees]])
    }

    /// Each start, with a gap of `clearance` m under the robot.
    pub fn at(&self, clearance: f64) -> Vec<Start> {
        let start = |&[x, y, degrees]: &[f64; 3]| Start {
            x,
            y,
            azimuth: degrees.rem_euclid(360.0).to_radians(),
            clearance,
        };
        self.0.iter().map(start).collect()
    }

    /// RoboGen takes any number of starts on a line, and so would take an obstacle for two.
    fn read_row(numbers: &[f64]) -> Result<[f64; 3], String> {
        let start = <[f64; 3]>::try_from(numbers).map_err(|_| {
            format!("a start has {} numbers; give 3 (x y azimuth) in each row", numbers.len())
        })?;
        check_lengths(&start[..2]).map(|()| start)
    }
}

impl Value for Starts {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        let starts = STARTS.read(value, folder)?;
        if starts.is_empty() { Err(format!("{value} holds no start")) } else { Ok(Self(starts)) }
    }

    fn write(&self) -> Toml {
        self.0.write()
    }
}

/// Lamps: x, y and z in m, and the intensity.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lights(Vec<[f64; 4]>);

impl Lights {
    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The lamps.
    pub fn lamps(&self) -> Vec<Light> {
        let lamp = |row: &[f64; 4]| Light { position: DVec3::from_slice(row), intensity: row[3] };
        self.0.iter().map(lamp).collect()
    }

    fn read_row(numbers: &[f64]) -> Result<[f64; 4], String> {
        let light = match *numbers {
            [x, y, z] => [x, y, z, 1.0],
            [x, y, z, intensity @ 0.0..=1e6] => [x, y, z, intensity],
            [_, _, _, _] => return Err("a light's intensity must be from 0 to 1000000".into()),
            _ => {
                let count = numbers.len();
                return Err(format!(
                    "a light has {count} numbers; give 3 (x y z) or 4 (and intensity)"
                ));
            }
        };
        check_lengths(&light[..3]).map(|()| light)
    }
}

impl Value for Lights {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        LIGHTS.read(value, folder).map(Self)
    }

    fn write(&self) -> Toml {
        self.0.write()
    }
}

/// A coefficient of friction that replaces the terrain's own, if there is one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Friction(pub Option<f64>);

impl Value for Friction {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        match f64::read(value, folder) {
            Ok(friction @ 0.0..=100.0) => Ok(Self(Some(friction))),
            _ if is_terrain(value) => Ok(Self(None)),
            _ => Err(format!("expected a number from 0 to 100, or \"{TERRAIN}\", not {value}")),
        }
    }

    fn write(&self) -> Toml {
        self.0.map_or(TERRAIN.into(), Toml::Float)
    }
}
