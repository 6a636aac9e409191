//! The settings of uneven ground: where its heights come from, and how far apart they stand.

mod generate;
mod packing;
mod reading;

use super::WorldSettings;
use crate::settings::{Invalid, Value, choose, suggest, toml::Value as Toml};
use generate::Landscape;
use glam::DVec2;
use morphevo_engine::articulated::{HeightMap, HeightMapError};
use std::path::Path;
use std::sync::Arc;

const NAMES: [&str; 4] = ["none", "rough", "hills", "steps"];
const LANDSCAPES: [Landscape; 3] = [Landscape::Rough, Landscape::Hills, Landscape::Steps];

/// Heights before they are scaled, in rows along +x that follow each other along +y.
#[derive(Clone, Debug, PartialEq)]
struct Heights {
    columns: usize,
    values: Vec<f32>,
}

impl Heights {
    fn points(&self) -> [usize; 2] {
        [self.columns, self.values.len() / self.columns.max(1)]
    }
}

/// Where a height map's heights come from. By default there is no map.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeightSource(Source);

#[derive(Clone, Debug, Default, PartialEq)]
enum Source {
    #[default]
    None,
    Generated(Landscape),
    /// The heights, and the same as text. Packing is slow, and settings are written often.
    Given(Arc<(Heights, String)>),
}

impl HeightSource {
    /// The heights of a CSV or PNG file, and the number of its points along x and y.
    pub(crate) fn of_file(path: &Path) -> crate::Result<(Self, [usize; 2])> {
        let heights = reading::file(path)?;
        let points = heights.points();
        Ok((Self::given(heights), points))
    }

    fn given(heights: Heights) -> Self {
        let packed = packing::pack(&heights);
        Self(Source::Given(Arc::new((heights, packed))))
    }
}

impl Value for HeightSource {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        match (value, value.as_array().map(Vec::as_slice)) {
            (Toml::String(name), _) => match (choose(value, &NAMES), folder.join(name)) {
                (Ok(0), _) => Ok(Self::default()),
                (Ok(index), _) => Ok(Self(Source::Generated(LANDSCAPES[index - 1]))),
                (_, path) if !path.exists() && !name.contains(['.', '/', '\\']) => {
                    Err(format!("`{name}` is neither a choice nor a file{}", suggest(name, NAMES)))
                }
                (_, path) => reading::file(&path).map(Self::given).map_err(|it| it.to_string()),
            },
            (_, Some([Toml::String(label), Toml::String(packed)])) if packing::is_label(label) => {
                let heights = packing::unpack(label, packed)?;
                Ok(Self(Source::Given(Arc::new((heights, packed.clone())))))
            }
            (_, Some(rows)) if rows.iter().all(Toml::is_array) => {
                reading::lists(rows).map(Self::given)
            }
            _ => Err(format!(
                "expected \"{}\", a CSV or PNG file, or a [[list], [of rows]]",
                NAMES.join("\", \"")
            )),
        }
    }

    fn write(&self) -> Toml {
        match &self.0 {
            Source::None => NAMES[0].into(),
            Source::Generated(landscape) => NAMES[1 + *landscape as usize].into(),
            Source::Given(given) => vec![packing::label(&given.0), given.1.clone()].into(),
        }
    }
}

/// The distance between a height map's points along x and along y, in m. One number gives both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spacing(pub [f64; 2]);

impl Value for Spacing {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        match value {
            Toml::Array(_) => Value::read(value, folder).map(Self),
            _ => f64::read(value, folder).map(|both| Self([both; 2])),
        }
    }

    fn write(&self) -> Toml {
        let [x, y] = self.0;
        if x == y { x.write() } else { self.0.write() }
    }
}

impl WorldSettings {
    /// The height map that these settings describe, if they describe one.
    pub fn ground(&self) -> Result<Option<HeightMap>, Invalid> {
        let spacing = DVec2::from(self.height_map_spacing.0);
        let Heights { columns, mut values } = match &self.height_map.0 {
            Source::None => return Ok(None),
            Source::Generated(landscape) => landscape.heights(spacing, self.height_map_seed),
            Source::Given(given) => given.0.clone(),
        };
        values.iter_mut().for_each(|it| *it = (f64::from(*it) * self.height_map_scale) as f32);
        HeightMap::new(columns, spacing, values).map(Some).map_err(|fault| {
            let key = match fault {
                HeightMapError::TooHigh(_) => "world.height_map_scale",
                _ => "world.height_map_spacing",
            };
            Invalid::new(&[key, "world.height_map"], format!("{fault}; see `{key}`"))
        })
    }
}
