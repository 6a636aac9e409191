//! Uneven ground, as heights on a regular grid.
//!
//! The kernels work in *grid coordinates*: x and y count cells from the first point, and z is the
//! world's. That is an affine image of the world, so planes stay planes, and a box stays a
//! parallelepiped.

mod grid_box;
mod lines;
mod roofs;
mod surface;

pub(super) use grid_box::{EDGES, GridBox};
pub(super) use lines::CREASES;
pub(super) use roofs::{Footprint, Window};
pub(super) use surface::{Spot, Surface};

use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::sync::{Arc, OnceLock};

/// Ground whose height is given at the points of a grid, which is centred on the origin.
///
/// Each cell is two flat triangles, split along its (+x, +y) diagonal. Beyond the grid, the heights
/// of its edge go on for ever. Clones share their memory.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Grid", into = "Grid")]
pub struct HeightMap(Arc<Shared>);

struct Shared {
    grid: Grid,
    /// Made when the solver first needs it.
    surface: OnceLock<Surface>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Grid {
    columns: usize,
    spacing: DVec2,
    heights: Vec<f32>,
}

/// Why some heights make no [`HeightMap`].
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum HeightMapError {
    #[error("a height map's rows must all have the same length")]
    Ragged,
    #[error("a height map needs at least 2 by 2 points, and this has {columns} by {rows}")]
    TooSmall { columns: usize, rows: usize },
    #[error(
        "a height map may have {} points along a side and {} in all (1025 by 1025), and this has \
         {columns} by {rows}",
        HeightMap::SIDE_LIMIT,
        HeightMap::POINT_LIMIT
    )]
    TooLarge { columns: usize, rows: usize },
    #[error("a height map's points must be at least {} m apart", HeightMap::LEAST_SPACING)]
    TooFine,
    #[error("a height map may be {limit} m across, and this is {0} m", limit = HeightMap::LENGTH_LIMIT)]
    TooWide(f64),
    #[error("heights must be within {limit} m of 0, and one is {0} m", limit = HeightMap::LENGTH_LIMIT)]
    TooHigh(f32),
}

impl HeightMap {
    /// The most points in all.
    pub const POINT_LIMIT: usize = 1025 * 1025;
    /// The most points along one side.
    pub const SIDE_LIMIT: usize = 4097;
    /// The least distance between points, in m.
    pub const LEAST_SPACING: f64 = 0.001;
    /// The greatest side and height, in m. The solver works in 32 bits.
    pub const LENGTH_LIMIT: f64 = 1000.0;

    /// A map from its `heights` in m, in rows of `columns` along +x that follow each other along +y.
    /// `spacing` is the distance between points along x and y, in m.
    pub fn new(columns: usize, spacing: DVec2, heights: Vec<f32>) -> Result<Self, HeightMapError> {
        Grid { columns, spacing, heights }.try_into()
    }

    /// Says whether a map may have this many points, before they are read or made.
    pub fn check_size(columns: usize, rows: usize) -> Result<(), HeightMapError> {
        if columns.max(rows) > Self::SIDE_LIMIT || columns * rows > Self::POINT_LIMIT {
            Err(HeightMapError::TooLarge { columns, rows })
        } else if columns.min(rows) < 2 {
            Err(HeightMapError::TooSmall { columns, rows })
        } else {
            Ok(())
        }
    }

    /// The number of points along x and along y.
    pub fn points(&self) -> [usize; 2] {
        self.0.grid.points()
    }

    /// The distance between points along x and y, in m.
    pub fn spacing(&self) -> DVec2 {
        self.0.grid.spacing
    }

    /// The grid's sides along x and y, in m.
    pub fn size(&self) -> DVec2 {
        self.0.grid.size()
    }

    /// The heights, as [`Self::new`] takes them.
    pub fn heights(&self) -> &[f32] {
        &self.0.grid.heights
    }

    /// The height of the ground at any place, in m.
    pub fn height_at(&self, place: DVec2) -> f64 {
        let surface = self.surface();
        let point = surface.to_grid::<f32>(place.extend(0.0).into());
        surface.under(point).height.into()
    }

    pub(super) fn surface(&self) -> &Surface {
        self.0.surface.get_or_init(|| Surface::new(&self.0.grid))
    }
}

impl Grid {
    fn points(&self) -> [usize; 2] {
        [self.columns, self.heights.len() / self.columns.max(1)]
    }

    fn size(&self) -> DVec2 {
        DVec2::from(self.points().map(|points| (points - 1) as f64)) * self.spacing
    }
}

impl TryFrom<Grid> for HeightMap {
    type Error = HeightMapError;

    fn try_from(grid: Grid) -> Result<Self, HeightMapError> {
        let [columns, rows] = grid.points();
        Self::check_size(columns, rows)?;
        let is_sound = |height: f32| f64::from(height.abs()) <= Self::LENGTH_LIMIT;
        if columns * rows != grid.heights.len() {
            Err(HeightMapError::Ragged)
        } else if !grid.spacing.cmpge(DVec2::splat(Self::LEAST_SPACING)).all() {
            Err(HeightMapError::TooFine)
        } else if grid.size().max_element() > Self::LENGTH_LIMIT {
            Err(HeightMapError::TooWide(grid.size().max_element()))
        } else if let Some(&height) = grid.heights.iter().find(|&&height| !is_sound(height)) {
            Err(HeightMapError::TooHigh(height))
        } else {
            Ok(Self(Arc::new(Shared { grid, surface: OnceLock::new() })))
        }
    }
}

impl From<HeightMap> for Grid {
    fn from(map: HeightMap) -> Self {
        map.0.grid.clone()
    }
}

impl PartialEq for HeightMap {
    fn eq(&self, other: &Self) -> bool {
        self.0.grid == other.0.grid
    }
}

impl fmt::Debug for HeightMap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("HeightMap");
        fields.field("points", &self.points()).field("spacing", &self.spacing());
        fields.finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
