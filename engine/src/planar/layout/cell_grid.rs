//! Finding the bodies of one trial that are near a point, at a cost that does not grow with the
//! arena's area.

use super::columns::BodyColumns;

use super::records::BodyIndex;
use crate::lanes::{self, Lanes, lane_struct, write_lane};
use crate::planar::plane::Vec2;
use crate::planar::{Arena, Block};
use std::ops::Range;

/// The fewest bodies that a cell has on average. Testing a vector of them costs less than finding a
/// cell, so a team of 20 gets a single one.
const BODIES_PER_CELL: f32 = 8.0;
/// A circle that is near nothing.
const NOWHERE: Circles<f32> =
    Circles { centre: Vec2 { x: 1e9, y: 0.0 }, radius: 0.0, body: 0.0, rigid_body: 0.0 };

lane_struct! {
    /// The bounding circle of one body in each lane.
    pub struct Circles<L> {
        pub centre: Vec2<L>,
        pub radius: L,
        /// The bits of its index, and of its rigid body's.
        pub body: L,
        pub rigid_body: L,
    }
}

/// Space for the robots and the blocks of one trial at a time.
pub struct CellGrids<L: Lanes> {
    pub robots: CellGrid<L>,
    pub blocks: CellGrid<L>,
}

impl<L: Lanes> CellGrids<L> {
    pub fn new(arena: &Arena) -> Self {
        let robots = vec![arena.chassis.radius; arena.robots as usize];
        let blocks = arena.blocks.iter().map(Block::bounding_radius).collect();
        Self { robots: CellGrid::new(arena, robots), blocks: CellGrid::new(arena, blocks) }
    }

    #[inline(always)]
    pub fn fill(&mut self, columns: &BodyColumns, trial: usize) {
        self.robots.fill(columns, columns.rows.robots(trial..trial + 1));
        self.blocks.fill(columns, columns.rows.blocks(trial..trial + 1));
    }
}

/// Bodies of one kind, sorted by cell. Each strip of cells along x starts a new vector.
pub struct CellGrid<L: Lanes> {
    /// Each body's circle, in the trial's order.
    in_order: Vec<Circles<f32>>,
    widest: f32,
    /// The number of cells along x and y.
    shape: [usize; 2],
    cells_per_metre: [f32; 2],
    /// Where each cell's circles start, with one more for each strip's end.
    starts: Vec<u32>,
    circles: Vec<Circles<L>>,
}

impl<L: Lanes> CellGrid<L> {
    fn new(arena: &Arena, radii: Vec<f32>) -> Self {
        let side = (arena.size[0] * arena.size[1] * BODIES_PER_CELL / radii.len() as f32).sqrt();
        let shape = arena.size.map(|size| ((size / side) as usize).max(1));

        Self {
            widest: radii.iter().copied().fold(0.0, f32::max),
            cells_per_metre: [0, 1].map(|axis| shape[axis] as f32 / arena.size[axis]),
            starts: vec![0; (shape[0] + 1) * shape[1]],
            circles: vec![bytemuck::Zeroable::zeroed(); radii.len() / L::WIDTH + shape[1]],
            in_order: radii.iter().map(|&radius| Circles { radius, ..NOWHERE }).collect(),
            shape,
        }
    }

    /// Whether a search meets the bodies in the order of their indices.
    #[inline(always)]
    pub fn has_one_cell(&self) -> bool {
        self.shape == [1, 1]
    }

    /// The column and strip of the cell that is nearest to a point.
    #[inline(always)]
    fn cell(&self, point: Vec2<f32>) -> [usize; 2] {
        let along = |at: f32, axis: usize| {
            ((at * self.cells_per_metre[axis]) as u32 as usize).min(self.shape[axis] - 1)
        };
        [along(point.x, 0), along(point.y, 1)]
    }

    #[inline(always)]
    fn cell_number(&self, point: Vec2<f32>) -> usize {
        let [column, strip] = self.cell(point);
        strip * (self.shape[0] + 1) + column
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.in_order.len()
    }

    #[inline(always)]
    pub fn in_order(&self) -> &[Circles<f32>] {
        &self.in_order
    }

    #[inline(always)]
    fn fill(&mut self, columns: &BodyColumns, rows: Range<usize>) {
        let bodies =
            rows.clone().zip(&columns.places[rows.clone()]).zip(&columns.rigid_bodies[rows]);
        for (circle, ((row, place), rigid_body)) in self.in_order.iter_mut().zip(bodies) {
            circle.centre = place.centre;
            (circle.body, circle.rigid_body) =
                (BodyIndex::of_row(row).splat(), rigid_body.0.splat());
        }
        self.circles.fill(lanes::splat::<L, _, _>(&NOWHERE));
        if self.has_one_cell() {
            for (circles, vector) in self.in_order.chunks(L::WIDTH).zip(&mut self.circles) {
                for (lane, circle) in circles.iter().enumerate() {
                    write_lane::<L, _, _>(vector, lane, circle);
                }
            }
        } else {
            self.sort();
        }
    }

    /// A counting sort by cell.
    fn sort(&mut self) {
        self.starts.fill(0);
        for circle in &self.in_order {
            let cell = self.cell_number(circle.centre);
            self.starts[cell] += 1;
        }
        let mut end = 0_u32;
        for strip in self.starts.chunks_exact_mut(self.shape[0] + 1) {
            end = end.next_multiple_of(L::WIDTH as u32);
            for start in strip {
                end += *start;
                *start = end;
            }
        }
        for circle in self.in_order.iter().rev() {
            let cell = self.cell_number(circle.centre);
            self.starts[cell] -= 1;
            let position = self.starts[cell] as usize;
            write_lane::<L, _, _>(&mut self.circles[position / L::WIDTH], position, circle);
        }
    }

    /// Shows `visit` every circle that is within `reach` of a `point` once, among others. It may
    /// leave out the bodies before the `first` in the trial's order.
    #[inline(always)]
    pub fn search(
        &self,
        point: Vec2<f32>,
        reach: f32,
        first: usize,
        mut visit: impl FnMut(&Circles<L>),
    ) {
        if self.has_one_cell() {
            for circles in &self.circles[first / L::WIDTH..self.len().div_ceil(L::WIDTH)] {
                visit(circles);
            }
            return;
        }
        let corner = Vec2::new(1.0, 1.0) * (reach + self.widest);
        let ([west, south], [east, north]) = (self.cell(point - corner), self.cell(point + corner));
        for strip in south..north + 1 {
            let starts = &self.starts[strip * (self.shape[0] + 1)..];
            let (first, end) = (starts[west] as usize, starts[east + 1] as usize);
            for circles in &self.circles[first / L::WIDTH..end.div_ceil(L::WIDTH)] {
                visit(circles);
            }
        }
    }
}
