//! The bodies that may move in a step.

use super::ConstraintGraph;
use crate::lanes::Lanes;
use crate::planar::layout::{BodyColumns, BodyIndex, BodyRows, Records, WorkList, consecutive};
use std::ops::Range;

pub struct ActiveBodies<L: Lanes> {
    /// The first rows of vectors that cover the robots of the running trials.
    pub robot_starts: Vec<usize>,
    /// The same for their blocks.
    block_starts: Vec<usize>,
    /// The blocks that are awake or touched, ascending. Most blocks are neither.
    pub blocks: WorkList<L, 1>,
}

impl<L: Lanes> ActiveBodies<L> {
    pub fn new(rows: BodyRows) -> Self {
        Self {
            robot_starts: Vec::with_capacity(rows.count()),
            block_starts: Vec::with_capacity(rows.count()),
            blocks: WorkList::with_capacity(rows.count()),
        }
    }

    /// Leaves out all trials but these, which are ascending.
    pub fn set_running(&mut self, rows: BodyRows, trials: &[usize]) {
        let cover = |starts: &mut Vec<usize>, rows: Range<usize>| {
            let first = starts.last().map_or(rows.start, |last| rows.start.max(last + L::WIDTH));
            starts.extend((first..rows.end).step_by(L::WIDTH));
        };
        self.robot_starts.clear();
        self.block_starts.clear();
        for &trial in trials {
            cover(&mut self.robot_starts, rows.robots(trial..trial + 1));
            cover(&mut self.block_starts, rows.blocks(trial..trial + 1));
        }
    }

    #[inline(always)]
    pub fn find_blocks(&mut self, columns: &BodyColumns, graph: &ConstraintGraph) {
        self.blocks.clear();
        let mut blocks = self.blocks.writer(self.block_starts.len() * L::WIDTH);
        for &start in &self.block_starts {
            let is_active =
                columns.displacements.load::<L>(start).is_awake | graph.are_touched(start);
            blocks.append([consecutive(start)], is_active);
        }
        blocks.finish::<L>();
    }

    /// Whether any block in these rows was active in the last step.
    #[inline(always)]
    pub fn has_block_in(&self, rows: Range<usize>) -> bool {
        let (blocks, row) = (self.blocks.field(0), |block: &u32| BodyIndex(*block).row());
        let first = blocks.partition_point(|block| row(block) < rows.start);
        blocks.get(first).is_some_and(|block| row(block) < rows.end)
    }
}
