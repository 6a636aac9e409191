//! All the boxes of one body against all those of another, a tile of pairs at a time.
//!
//! Here the lanes are pairs of boxes of *one* robot. Each box stands in as its bounds along its
//! body's axes, which for most parts is the box itself. Every pair then has the same relative
//! rotation, and nothing needs to be gathered.

use super::box_pair::{BoxPair, LEAST_DEPTH};
use crate::articulated::components::Collider;
use crate::lanes::{Lanes, Mat3, Vec3, lane_struct, splat};
use std::hint::select_unpredictable;

lane_struct! {
    struct Bounds<L> { centre: Vec3<L>, half: Vec3<L> }
}

lane_struct! {
    /// One body's frame in another's.
    pub(super) struct Relative<L> { pub axes: Mat3<L>, pub origin: Vec3<L> }
}

/// One body's boxes, laid out for either side of a tile. Lanes past the last box are NaN.
pub(super) struct Tiles<L: Lanes> {
    /// First the rows, with boxes 0 0 0 0 1 1 1 1 and so on. Then the columns, with 0 1 2 3 0 1 2 3.
    bounds: Vec<Bounds<L>>,
    rows: usize,
}

impl<L: Lanes> Tiles<L> {
    /// Most bodies have at most four boxes.
    const COLUMNS: usize = if L::WIDTH < 4 { L::WIDTH } else { 4 };
    const ROWS: usize = L::WIDTH / Self::COLUMNS;

    pub fn new(colliders: &[Collider<f32>]) -> Self {
        let lay_out = |boxes: &[Collider<f32>], index_of: fn(usize) -> usize| {
            let mut bounds: Bounds<L> = splat::<L, _, _>(&[f32::NAN; 6]);
            for lane in 0..L::WIDTH {
                if let Some(collider) = boxes.get(index_of(lane)) {
                    bounds.centre.set_lane(lane, collider.cuboid.frame.position);
                    bounds.half.set_lane(lane, collider.bounds);
                }
            }
            bounds
        };
        let rows =
            colliders.chunks(Self::ROWS).map(|boxes| lay_out(boxes, |lane| lane / Self::COLUMNS));
        let columns = colliders
            .chunks(Self::COLUMNS)
            .map(|boxes| lay_out(boxes, |lane| lane % Self::COLUMNS));
        Self { rows: rows.len(), bounds: rows.chain(columns).collect() }
    }

    /// A lower bound on the distance to `other`, which lies at `relative`. The pairs of boxes that
    /// may overlap are added to `suspects`, in an order that depends on the width.
    #[inline(always)]
    pub fn gap(&self, other: &Self, relative: &Relative<L>, suspects: &mut Vec<[u32; 2]>) -> f32 {
        let mut least = L::splat(f32::INFINITY);
        let (rows, columns) = self.bounds.split_at(self.rows);
        let (other_rows, other_columns) = other.bounds.split_at(other.rows);
        // Either body can give the rows, and one way often takes fewer tiles.
        let is_swapped = columns.len() * other_rows.len() < rows.len() * other_columns.len();
        let (own, others) =
            select_unpredictable(is_swapped, (columns, other_rows), (rows, other_columns));
        for (j, b) in others.iter().enumerate() {
            let centre = relative.origin.add_product(&relative.axes, b.centre);
            for (i, a) in own.iter().enumerate() {
                let gap = BoxPair {
                    half_a: a.half,
                    half_b: b.half,
                    centre: centre - a.centre,
                    axes: relative.axes,
                }
                .face_gap();
                least = gap.lesser(least);
                // Half the least depth, so that rounding cannot hide what the exact test would find.
                for lane in gap.below(L::splat(-LEAST_DEPTH / 2.0)).set_lanes() {
                    let in_row = |row| (row * Self::ROWS + lane / Self::COLUMNS) as u32;
                    let in_column = |column| (column * Self::COLUMNS + lane % Self::COLUMNS) as u32;
                    suspects.push(match is_swapped {
                        false => [in_row(i), in_column(j)],
                        true => [in_column(i), in_row(j)],
                    });
                }
            }
        }
        // Folding in halves makes a shorter chain than going from lane to lane.
        let (lanes, mut width) = (least.lanes_mut(), L::WIDTH);
        while width > 1 {
            width /= 2;
            for lane in 0..width {
                lanes[lane] = lanes[lane].lesser(lanes[lane + width]);
            }
        }
        lanes[0]
    }
}
