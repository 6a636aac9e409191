//! A step of a pack, as the list of its systems.

use super::Arena;
use super::collision::{BroadPhase, NarrowPhase};
use super::layout::{BodyColumns, BodyIndex, CellGrids, Displacement};
use super::rules::{Carrying, ending, gripping};
use super::sensing::{ControllerGroup, SensingScratch};
use super::solver::{ActiveBodies, ConstraintGraph, ContactSolver, integrate};
use crate::lanes::{Lanes, Mask};

/// The systems, with their lists and scratch space.
pub(super) struct PackSystems<L: Lanes> {
    pub arena: Arena,
    /// Whether a trial ends once it is certain that nothing more will be gathered.
    skips_standstills: bool,
    /// The trials that have not ended, ascending.
    pub running: Vec<usize>,
    pub groups: Vec<ControllerGroup<L>>,
    pub sensing: SensingScratch<L>,
    pub carrying: Carrying<L>,
    grids: CellGrids<L>,
    broad_phase: BroadPhase<L>,
    narrow_phase: NarrowPhase<L>,
    graph: ConstraintGraph,
    solver: ContactSolver<L>,
    active: ActiveBodies<L>,
    /// The carried blocks that have just come into the zone.
    arrivals: Vec<BodyIndex>,
    /// Whether a robot took hold of a block in the last step.
    has_gripped: bool,
    /// Whether a robot let go or a trial ended, so that other pairs of bodies can collide.
    has_released: bool,
}

/// Runs a system in a function of its own, compiled for `L`'s instructions.
macro_rules! vectorized {
    ($system:expr) => {
        L::vectorize(
            #[inline(always)]
            || $system,
        )
    };
}

impl<L: Lanes> PackSystems<L> {
    /// For a world that has just been spawned.
    pub fn new(
        arena: &Arena,
        groups: Vec<ControllerGroup<L>>,
        skips_standstills: bool,
        columns: &mut BodyColumns,
    ) -> Self {
        let rows = columns.rows;
        let mut running = Vec::with_capacity(rows.trials);
        for trial in 0..rows.trials {
            rows.blocks_of(trial).for_each(|block| gripping::describe(arena, columns, block));
            if ending::is_over(arena, &columns.statuses[trial]) {
                columns.statuses[trial].ending = Some(columns.achieved(arena, trial));
            } else {
                running.push(trial);
            }
        }
        let contacts = NarrowPhase::<L>::POINTS_PER_BODY * rows.count();
        Self {
            arena: arena.clone(),
            skips_standstills,
            running,
            sensing: SensingScratch::new(arena, &groups),
            groups,
            carrying: Carrying::new(rows.robots(0..rows.trials).len()),
            grids: CellGrids::new(arena),
            broad_phase: BroadPhase::new(arena, rows.trials),
            narrow_phase: NarrowPhase::with_capacity(contacts),
            graph: ConstraintGraph::new(rows.count()),
            solver: ContactSolver::with_capacity(contacts),
            active: ActiveBodies::new(rows),
            arrivals: Vec::with_capacity(rows.blocks(0..rows.trials).len()),
            has_gripped: false,
            has_released: true,
        }
    }

    pub fn step(&mut self, columns: &mut BodyColumns) {
        self.refresh_lists(columns);
        self.control_free_robots(columns);
        vectorized!(self.carrying.drive(&self.arena, columns));
        self.find_contacts(columns);
        vectorized!(self.solver.solve(columns, &mut self.graph, &self.narrow_phase.points));
        self.move_bodies(columns);
        self.find_grips(columns);
        self.apply_rules(columns);
    }

    /// Catches up with what the rules did in the last step.
    fn refresh_lists(&mut self, columns: &mut BodyColumns) {
        if self.has_released {
            self.retire_ended_trials(columns);
            self.broad_phase.drift = f32::INFINITY;
            self.find_grips(columns);
        }
        if self.has_released || self.has_gripped {
            vectorized!(self.carrying.rebuild(columns, &self.running));
        }
        (self.has_released, self.has_gripped) = (false, false);
    }

    /// Stops their bodies, which may share a vector with those of a running trial.
    fn retire_ended_trials(&mut self, columns: &mut BodyColumns) {
        for (trial, status) in columns.statuses.iter().enumerate() {
            let bodies = columns.rows.robots_of(trial).chain(columns.rows.blocks_of(trial));
            if status.ending.is_some() {
                bodies.for_each(|body| {
                    columns.displacements[body] = Displacement::still(Mask::splat(false))
                });
            }
        }
        self.active.set_running(columns.rows, &self.running);
    }

    fn control_free_robots(&mut self, columns: &mut BodyColumns) {
        let (arena, scratch) = (&self.arena, &mut self.sensing);
        for group in &mut self.groups {
            if !vectorized!(group.allow_for_drift(columns)) {
                vectorized!(group.regroup(columns, &mut self.grids, scratch));
            }
            let have_blocks_moved =
                self.active.has_block_in(columns.rows.blocks(group.trials.clone()));
            vectorized!(group.sense(arena, columns, have_blocks_moved, scratch));
            vectorized!(group.think(scratch));
            vectorized!(group.drive(arena, columns, scratch));
        }
    }

    fn find_contacts(&mut self, columns: &mut BodyColumns) {
        let (arena, narrow_phase, graph) = (&self.arena, &mut self.narrow_phase, &mut self.graph);
        vectorized!(narrow_phase.finish(arena, columns, &self.broad_phase));
        vectorized!(graph.colour_bodies(columns, narrow_phase));
        vectorized!(self.active.find_blocks(columns, graph));
        vectorized!(graph.colour_walls(arena, columns, &self.active, &mut narrow_phase.points));
    }

    fn move_bodies(&mut self, columns: &mut BodyColumns) {
        let (arena, active) = (&self.arena, &self.active);
        let blocks =
            vectorized!(integrate::move_blocks(arena, columns, active, &mut self.arrivals));
        vectorized!(self.carrying.follow_blocks(columns));
        let robots = vectorized!(integrate::move_robots(arena, columns, active));
        self.broad_phase.drift = blocks.max(robots).max(self.broad_phase.drift);
    }

    /// Finds the grips within reach, and with them the next step's contacts of robots with blocks.
    fn find_grips(&mut self, columns: &mut BodyColumns) {
        let (arena, broad_phase) = (&self.arena, &mut self.broad_phase);
        if broad_phase.is_stale() {
            vectorized!(broad_phase.rebuild(arena, columns, &mut self.grids, &self.running));
        }
        vectorized!(self.narrow_phase.start(arena, columns, broad_phase));
    }

    fn apply_rules(&mut self, columns: &mut BodyColumns) {
        let arena = &self.arena;
        let mut release = |trial: usize| {
            let group = self.groups.partition_point(|group| group.trials.end <= trial);
            (self.groups[group].is_stale, self.has_released) = (true, true);
        };
        self.arrivals.drain(..).for_each(|block| release(gripping::gather(arena, columns, block)));
        self.has_gripped = gripping::grip(arena, columns, &self.narrow_phase.grip_candidates);
        self.running.retain(|&trial| {
            let patience = arena.patience();
            if patience.is_some_and(|steps| gripping::lose_patience(arena, columns, trial, steps)) {
                release(trial);
            }
            columns.statuses[trial].step += 1;
            let has_ended = ending::is_over(arena, &columns.statuses[trial])
                || (self.skips_standstills && ending::is_at_standstill(arena, columns, trial));
            if has_ended {
                columns.statuses[trial].ending = Some(columns.achieved(arena, trial));
                release(trial);
            }
            !has_ended
        });
    }
}
