//! Planes that lie above the ground, each over one square window of cells.
//!
//! Windows of 2s cells start at every multiple of s, for s = 1, 2, 4 and so on. So whatever spans
//! up to s + 1 cells lies within one of them, and a single look-up tells whether it may touch the
//! ground. A roof leans with the ground, so that this works as well on a hillside as on a plain.

use super::surface::look_up;
use super::{Grid, Surface};
use crate::lanes::{Lanes, Quad, Vec3, lane_struct, round};
use std::ops::Range;

pub(super) struct Roofs {
    /// By the number of cells spanned, less one: s, 1/s, and the numbers that `roofs` holds in one
    /// row of those windows and before their first.
    sizes: Vec<Quad>,
    /// Its slope along x and y, its height at its window's first point, and its `bend`.
    roofs: Vec<Quad>,
}

/// A plane that no ground near some place rises above.
pub(in crate::articulated) struct Roof<L: Lanes> {
    /// Any point of it.
    pub point: Vec3<L>,
    /// The rise in one cell along x and y.
    pub slope: [L; 2],
    /// The most that the ground's slope differs from `slope`, as the length of a vector.
    pub bend: L,
}

/// How much further `vector` rises than a plane of this `slope` does along it.
#[inline(always)]
pub(super) fn climb<L: Lanes>(vector: Vec3<L>, slope: [L; 2]) -> L {
    vector.z - slope[1].mul_add(vector.y, slope[0] * vector.x)
}

impl<L: Lanes> Roof<L> {
    /// How much further `vector` rises than the roof does along it.
    #[inline(always)]
    pub fn climb(&self, vector: Vec3<L>) -> L {
        climb(vector, self.slope)
    }
}

impl Roofs {
    pub fn new(grid: &Grid) -> Self {
        let cells = grid.points().map(|points| points - 1);
        let (mut sizes, mut roofs) = (Vec::new(), Vec::new());
        let mut stride = 1;
        while sizes.len() < cells[0].max(cells[1]) {
            let (in_row, before) = (4 * cells[0].div_ceil(stride), 4 * roofs.len());
            let size = [stride as f32, 1.0 / stride as f32, in_row as f32, before as f32];
            sizes.resize(stride + 1, size);
            let windows = |cells: usize| {
                (0..cells).step_by(stride).map(move |start| start..cells.min(start + 2 * stride))
            };
            for rows in windows(cells[1]) {
                roofs.extend(windows(cells[0]).map(|columns| fit(grid, [columns, rows.clone()])));
            }
            stride *= 2;
        }
        Self { sizes, roofs }
    }
}

/// The roof of a window of cells.
fn fit(grid: &Grid, window: [Range<usize>; 2]) -> Quad {
    let [columns, rows] = window.clone();
    let height = |column: usize, row: usize| grid.heights[row * grid.columns + column];
    // At the map's edge the window goes on for ever, so its roof cannot lean that way.
    let is_open = [0, 1].map(|at| window[at].start == 0 || window[at].end + 1 == grid.points()[at]);
    let along_x =
        (rows.start..=rows.end).map(|y| height(columns.end, y) - height(columns.start, y));
    let along_y =
        (columns.start..=columns.end).map(|x| height(x, rows.end) - height(x, rows.start));
    let mean = [
        along_x.sum::<f32>() / ((rows.len() + 1) * columns.len()) as f32,
        along_y.sum::<f32>() / ((columns.len() + 1) * rows.len()) as f32,
    ];
    let slope = [0, 1].map(|axis| if is_open[axis] { 0.0 } else { mean[axis] });

    let mut top = f32::NEG_INFINITY;
    for row in rows.start..=rows.end {
        for column in columns.start..=columns.end {
            let [east, north] = [column - columns.start, row - rows.start].map(|it| it as f32);
            top = (height(column, row) - slope[0] * east - slope[1] * north).greater(top);
        }
    }
    // Beyond an open side the ground's slope along that axis is the roof's, which only bends less.
    let misfit = |x: f32, y: f32| (x - slope[0]) * (x - slope[0]) + (y - slope[1]) * (y - slope[1]);
    let mut worst = 0.0;
    for row in rows {
        for column in columns.clone() {
            let (south_west, south_east) = (height(column, row), height(column + 1, row));
            let (north_west, north_east) = (height(column, row + 1), height(column + 1, row + 1));
            worst = misfit(south_east - south_west, north_east - south_east)
                .greater(misfit(north_east - north_west, north_west - south_west))
                .greater(worst);
        }
    }
    [slope[0], slope[1], top, worst.sqrt()]
}

lane_struct! {
    /// The cells under something: the first along x and y, and the most that follow along either.
    pub(in crate::articulated) struct Footprint<L> { first: [L; 2], span: L }
}

lane_struct! {
    /// A window's first point, and the place of its roof among the numbers of all.
    pub(in crate::articulated) struct Window<L> { first: [L; 2], index: L }
}

/// A roof is found in three stages, each of which waits long for the one before. A kernel that takes
/// many boxes through one stage at a time keeps the CPU busy meanwhile.
impl Surface {
    /// Of all that lies between the bounds `low` and `high` along x and y.
    #[inline(always)]
    pub fn footprint<L: Lanes>(&self, [low, high]: [Vec3<L>; 2]) -> Footprint<L> {
        let (column, row) = (self.cell(low.x, 0), self.cell(low.y, 1));
        let span = (self.cell(high.x, 0) - column).greater(self.cell(high.y, 1) - row);
        Footprint { first: [column, row], span: span.greater(L::zero()) }
    }

    #[inline(always)]
    pub fn window<L: Lanes>(&self, &Footprint { first: [x, y], span }: &Footprint<L>) -> Window<L> {
        let [stride, inverse, in_row, before] =
            look_up(self.roofs.sizes.as_flattened(), span * 4.0);
        let downwards = inverse.mul_add(L::splat(0.5), L::splat(-0.5));
        let (column, row) =
            (round(x.mul_add(inverse, downwards)), round(y.mul_add(inverse, downwards)));
        let index = row.mul_add(in_row, column.mul_add(L::splat(4.0), before));
        Window { first: [column * stride, row * stride], index }
    }

    #[inline(always)]
    pub fn roof<L: Lanes>(&self, &Window { first: [x, y], index }: &Window<L>) -> Roof<L> {
        let [along_x, along_y, height, bend] = look_up(self.roofs.roofs.as_flattened(), index);
        Roof { point: Vec3::new(x, y, height), slope: [along_x, along_y], bend }
    }
}
