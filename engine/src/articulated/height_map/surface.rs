//! A height map as the kernels read it: the triangle under a point, in each lane.

use super::Grid;
use super::roofs::Roofs;
use crate::lanes::{Lanes, Vec3, gather, lane_struct, round};

/// A point that stands out from its neighbours by less than this is no peak, but rounding, in m.
const LEAST_PROMINENCE: f32 = 1e-6;

pub(in crate::articulated) struct Surface {
    /// The number of cells along x and y.
    pub cells: [f32; 2],
    /// Cells in a metre, along x and y.
    pub scale: [f32; 2],
    /// The greatest height.
    pub top: f32,
    /// The greatest rise along x or y, in m/m.
    pub steepness: f32,
    pub(super) roofs: Roofs,
    columns: usize,
    /// Each point's height and that of the point north of it, so that a cell's four lie together.
    pairs: Vec<[f32; 2]>,
    /// The height of each point at which the ground bends down along both x and y; -∞ elsewhere.
    /// Only these can reach further into a face than its edges do.
    peaks: Vec<f32>,
}

lane_struct! {
    /// A place, as where the heights of its nearest cell start and its offset from that cell's corner.
    pub(in crate::articulated) struct Spot<L> { index: L, x: L, y: L }
}

impl<L: Lanes> Spot<L> {
    /// A number that is equal for places in one triangle, and NaN beyond the map.
    #[inline(always)]
    pub fn triangle(&self) -> L {
        let Self { index, x, y } = *self;
        let is_on_map = x.lesser(y).at_least(L::zero()) & x.greater(y).at_most(L::splat(1.0));
        is_on_map.select(index + x.at_least(y).keep(L::splat(1.0)), L::splat(f32::NAN))
    }
}

/// The ground's plane at some place.
pub(in crate::articulated) struct Facet<L> {
    pub height: L,
    /// The rise in one cell along x and y.
    pub slope: [L; 2],
}

impl<L: Lanes> Facet<L> {
    /// Its upward normal in grid coordinates, of any length.
    #[inline(always)]
    pub fn normal(&self) -> Vec3<L> {
        Vec3::new(-self.slope[0], -self.slope[1], L::splat(1.0))
    }
}

/// The four numbers from each lane's `index` on, which is a whole number below 2²³.
#[inline(always)]
pub(super) fn look_up<L: Lanes>(numbers: &[f32], index: L) -> [L; 4] {
    // Adding 2²³ leaves the number in the mantissa.
    let index = (index + 8_388_608.0).bit_and(L::splat(f32::from_bits(0x7f_ffff)));
    gather(numbers, bytemuck::cast_slice(index.lanes()))
}

impl Surface {
    pub(super) fn new(grid: &Grid) -> Self {
        let ([columns, rows], heights) = (grid.points(), &grid.heights);
        let scale = grid.spacing.recip().as_vec2().to_array();
        let mut peaks = Vec::with_capacity(heights.len());
        let mut steepness = 0.0_f32;
        for (index, &height) in heights.iter().enumerate() {
            let (column, row) = (index % columns, index / columns);
            // How far it stands above the points before and after it. The edge's go on outwards.
            let drops = |has_before: bool, has_after: bool, stride: usize| {
                [index - stride * usize::from(has_before), index + stride * usize::from(has_after)]
                    .map(|neighbour| height - heights[neighbour])
            };
            let drops = [
                drops(column > 0, column + 1 < columns, 1),
                drops(row > 0, row + 1 < rows, columns),
            ];
            let is_peak = drops.iter().all(|[before, after]| before + after > LEAST_PROMINENCE);
            peaks.push(if is_peak { height } else { f32::NEG_INFINITY });
            steepness =
                steepness.max(drops[0][0].abs() * scale[0]).max(drops[1][0].abs() * scale[1]);
        }
        Self {
            cells: [columns, rows].map(|points| (points - 1) as f32),
            scale,
            top: heights.iter().copied().fold(f32::NEG_INFINITY, f32::max),
            steepness,
            roofs: Roofs::new(grid),
            columns,
            pairs: heights.iter().zip(&heights[columns..]).map(|(&a, &b)| [a, b]).collect(),
            peaks,
        }
    }

    /// A direction of the world, in grid coordinates. It also takes a normal the other way.
    #[inline(always)]
    pub fn stretch<L: Lanes>(&self, vector: Vec3<L>) -> Vec3<L> {
        Vec3::new(vector.x * self.scale[0], vector.y * self.scale[1], vector.z)
    }

    /// A point of the world, in grid coordinates.
    #[inline(always)]
    pub fn to_grid<L: Lanes>(&self, point: Vec3<L>) -> Vec3<L> {
        let Vec3 { x, y, z } = self.stretch(point);
        Vec3::new(x + 0.5 * self.cells[0], y + 0.5 * self.cells[1], z)
    }

    /// The world's unit normal, from one in grid coordinates.
    #[inline(always)]
    pub fn unit_normal<L: Lanes>(&self, normal: Vec3<L>) -> Vec3<L> {
        let normal = self.stretch(normal);
        normal * normal.length().inverse()
    }

    /// The number of the cell nearest to a `coordinate` along `axis`. NaN gives the first.
    #[inline(always)]
    pub(super) fn cell<L: Lanes>(&self, coordinate: L, axis: usize) -> L {
        round((coordinate - 0.5).within(L::zero(), L::splat(self.cells[axis] - 1.0)))
    }

    /// The ground under a point, or over it.
    #[inline(always)]
    pub fn under<L: Lanes>(&self, point: Vec3<L>) -> Facet<L> {
        self.facet(&self.spot(point))
    }

    /// The first half of [`Self::under`].
    #[inline(always)]
    pub fn spot<L: Lanes>(&self, point: Vec3<L>) -> Spot<L> {
        let (column, row) = (self.cell(point.x, 0), self.cell(point.y, 1));
        let index = row.mul_add(L::splat(2.0 * self.columns as f32), column + column);
        Spot { index, x: point.x - column, y: point.y - row }
    }

    /// The second half.
    #[inline(always)]
    pub fn facet<L: Lanes>(&self, &Spot { index, x, y }: &Spot<L>) -> Facet<L> {
        let [south_west, north_west, south_east, north_east] =
            look_up(self.pairs.as_flattened(), index);
        let (east, north) =
            (x.within(L::zero(), L::splat(1.0)), y.within(L::zero(), L::splat(1.0)));
        let is_south_east = x.at_least(y);
        let along_x = is_south_east.select(south_east - south_west, north_east - north_west);
        let along_y = is_south_east.select(north_east - south_east, north_west - south_west);
        Facet {
            height: along_y.mul_add(north, along_x.mul_add(east, south_west)),
            slope: [east.equals(x).keep(along_x), north.equals(y).keep(along_y)],
        }
    }

    /// Visits the peaks that lie within the bounds `low` and `high` along x and y, and above `low`.
    #[inline(always)]
    pub fn visit_peaks(&self, low: Vec3<f32>, high: Vec3<f32>, mut visit: impl FnMut(Vec3<f32>)) {
        let points = |low: f32, high: f32, cells: f32| {
            (low + 1.0).clamp(0.0, cells + 1.0) as u32..(high + 1.0).clamp(0.0, cells + 1.0) as u32
        };
        for row in points(low.y, high.y, self.cells[1]) {
            for column in points(low.x, high.x, self.cells[0]) {
                let height = self.peaks[row as usize * self.columns + column as usize];
                if height > low.z {
                    visit(Vec3::new(column as f32, row as f32, height));
                }
            }
        }
    }
}
