//! A pack's hecs world: how it is filled, and the view of it that systems work on.
//!
//! Robots, blocks and the walls share one archetype, so that one index finds either side of any
//! contact. Nothing is despawned or moved, so a body keeps its row for the whole trial.

use super::components::*;
use super::records::BodyIndex;
use crate::lanes::{MAX_WIDTH, Mask};
use crate::planar::plane::Vec2;
use crate::planar::{Arena, BlockState, Chassis, Ending, Placement, RobotState, State};
use bytemuck::Zeroable;
use hecs::{ArchetypeColumnMut, Component};
use std::ops::Range;

/// Where [`BodyIndex::WALLS`] is said to be, in metres.
const OUT_OF_RANGE: f32 = -1e5;

/// Which rows a pack's bodies have: the walls, all robots, and all blocks, each trial by trial. Spare
/// rows follow the robots and the blocks, so that a vector may start at any of them.
#[derive(Clone, Copy)]
pub struct BodyRows {
    robots_per_trial: usize,
    blocks_per_trial: usize,
    pub trials: usize,
    first_block: usize,
}

impl BodyRows {
    pub fn new(arena: &Arena, trials: usize) -> Self {
        let (robots_per_trial, blocks_per_trial) = (arena.robots as usize, arena.blocks.len());
        let first_block = 1 + trials * robots_per_trial + MAX_WIDTH;
        let rows = Self { robots_per_trial, blocks_per_trial, trials, first_block };
        assert!(BodyIndex::of_row(rows.count()).0 >> BodyIndex::BITS == 0, "the pack is too large");
        rows
    }

    pub fn count(&self) -> usize {
        self.blocks(0..self.trials).end + MAX_WIDTH
    }

    #[inline(always)]
    pub fn robots(&self, trials: Range<usize>) -> Range<usize> {
        1 + trials.start * self.robots_per_trial..1 + trials.end * self.robots_per_trial
    }

    #[inline(always)]
    pub fn blocks(&self, trials: Range<usize>) -> Range<usize> {
        let start = |trial| self.first_block + trial * self.blocks_per_trial;
        start(trials.start)..start(trials.end)
    }

    #[inline(always)]
    pub fn robots_of(&self, trial: usize) -> impl Iterator<Item = BodyIndex> + use<> {
        self.robots(trial..trial + 1).map(BodyIndex::of_row)
    }

    #[inline(always)]
    pub fn blocks_of(&self, trial: usize) -> impl Iterator<Item = BodyIndex> + use<> {
        self.blocks(trial..trial + 1).map(BodyIndex::of_row)
    }

    /// The block that has this `number` in its trial's arena.
    pub fn block(&self, trial: usize, number: u32) -> BodyIndex {
        BodyIndex::of_row(self.blocks(trial..trial).start + number as usize)
    }

    /// The inverse of [`Self::block`].
    pub fn trial_and_number(&self, block: BodyIndex) -> (usize, u32) {
        let position = block.row() - self.first_block;
        (position / self.blocks_per_trial, (position % self.blocks_per_trial) as u32)
    }
}

/// The columns of a pack's world, borrowed for a run of steps.
pub struct BodyColumns<'a> {
    pub rows: BodyRows,
    pub places: &'a mut [Place<f32>],
    pub angles: &'a mut [Angle],
    pub displacements: &'a mut [Displacement<f32>],
    pub mobilities: &'a mut [Mobility<f32>],
    pub surfaces: &'a mut [Surface<f32>],
    pub rooms: &'a mut [Room<f32>],
    pub anchors: &'a mut [Anchors<f32>],
    pub drifts: &'a mut [Drift],
    pub rigid_bodies: &'a mut [RigidBody],
    pub holds: &'a mut [Hold],
    pub holders: &'a mut [Holders],
    /// One for each trial.
    pub statuses: &'a mut [TrialStatus],
}

/// Borrows every column of a world that [`spawn`] made.
pub fn with_columns<R>(
    world: &hecs::World,
    rows: BodyRows,
    system: impl FnOnce(&mut BodyColumns) -> R,
) -> R {
    fn column<T: Component>(world: &hecs::World) -> Option<ArchetypeColumnMut<'_, T>> {
        world.archetypes().find_map(|archetype| archetype.get::<&mut T>())
    }
    system(&mut BodyColumns {
        rows,
        places: column(world).as_deref_mut().unwrap_or_default(),
        angles: column(world).as_deref_mut().unwrap_or_default(),
        displacements: column(world).as_deref_mut().unwrap_or_default(),
        mobilities: column(world).as_deref_mut().unwrap_or_default(),
        surfaces: column(world).as_deref_mut().unwrap_or_default(),
        rooms: column(world).as_deref_mut().unwrap_or_default(),
        anchors: column(world).as_deref_mut().unwrap_or_default(),
        drifts: column(world).as_deref_mut().unwrap_or_default(),
        rigid_bodies: column(world).as_deref_mut().unwrap_or_default(),
        holds: column(world).as_deref_mut().unwrap_or_default(),
        holders: column(world).as_deref_mut().unwrap_or_default(),
        statuses: column(world).as_deref_mut().unwrap_or_default(),
    })
}

/// A world with these trials in it. What follows from a block's holders is left for the rules to
/// fill in.
pub fn spawn<'a>(
    arena: &Arena,
    rows: BodyRows,
    states: impl Iterator<Item = &'a State>,
) -> hecs::World {
    let Chassis { mass, radius, .. } = arena.chassis;
    let mobility = Mobility::new(1.0 / mass, 2.0 / (mass * radius * radius), RightOfWay::Loose);
    let body = |row| {
        (
            Place::<f32>::zeroed(),
            Angle(0.0),
            Displacement::<f32>::zeroed(),
            mobility,
            Surface::<f32>::zeroed(),
            Room::<f32>::zeroed(),
            Anchors::<f32>::zeroed(),
            Drift(0.0),
            RigidBody(BodyIndex::of_row(row)),
            Hold::default(),
            Holders::default(),
        )
    };
    let status = TrialStatus { step: 0, blocks_left: 0, last_seen: None, ending: None };
    let mut world = hecs::World::new();
    world.spawn_batch((0..rows.count()).map(body)).for_each(drop);
    world.spawn_batch(std::iter::repeat_n((status,), rows.trials)).for_each(drop);
    with_columns(&world, rows, |columns| {
        columns.places[BodyIndex::WALLS].centre = Vec2::new(OUT_OF_RANGE, OUT_OF_RANGE);
        columns.places[BodyIndex::WALLS].facing = Vec2::new(1.0, 0.0);
        columns.mobilities[BodyIndex::WALLS] = Mobility::new(0.0, 0.0, RightOfWay::Wall);
        states.enumerate().for_each(|(trial, state)| columns.set_state(arena, trial, state));
    });
    world
}

impl BodyColumns<'_> {
    fn set_state(&mut self, arena: &Arena, trial: usize, state: &State) {
        for (robot, &RobotState { placement, grip, shuns }) in
            self.rows.robots_of(trial).zip(&state.robots)
        {
            self.set_placement(robot, placement);
            self.holds[robot] = Hold { grip, shuns };
            if let Some(block) = grip.map(|grip| self.rows.block(trial, grip.block)) {
                self.holders[block].join(robot);
                self.rigid_bodies[robot] = RigidBody(block);
            }
        }
        for ((block, state), build) in
            self.rows.blocks_of(trial).zip(&state.blocks).zip(&arena.blocks)
        {
            self.set_placement(block, state.placement);
            let holders = &mut self.holders[block];
            (holders.needed, holders.is_gathered) = (build.team as u8, state.is_gathered);
            self.displacements[block].is_awake = Mask::splat(state.is_stirred || holders.is_full());
            self.statuses[trial].blocks_left += u32::from(!state.is_gathered);
        }
        self.statuses[trial].step = state.step;
    }

    fn set_placement(&mut self, body: BodyIndex, Placement { x, y, angle }: Placement) {
        self.places[body] = Place { centre: Vec2::new(x, y), facing: Vec2::from_angle(angle) };
        self.angles[body] = Angle(angle);
    }

    /// Adding zero makes a negative zero positive, since its sign may depend on lane-mates.
    fn placement(&self, body: BodyIndex) -> Placement {
        let centre = self.places[body].centre;
        Placement { x: centre.x + 0.0, y: centre.y + 0.0, angle: self.angles[body].0 + 0.0 }
    }

    /// A trial's robots that hold nothing.
    pub fn free_robots(&self, trial: usize) -> impl Iterator<Item = BodyIndex> {
        self.rows.robots_of(trial).filter(|&robot| self.rigid_bodies[robot].0 == robot)
    }

    pub fn robot_states(&self, trial: usize) -> impl Iterator<Item = RobotState> {
        self.rows.robots_of(trial).map(|robot| {
            let Hold { grip, shuns } = self.holds[robot];
            RobotState { placement: self.placement(robot), grip, shuns }
        })
    }

    pub fn block_states(&self, trial: usize) -> impl Iterator<Item = BlockState> {
        self.rows.blocks_of(trial).map(|block| BlockState {
            placement: self.placement(block),
            is_gathered: self.holders[block].is_gathered,
            is_stirred: self.displacements[block].is_awake.any(),
        })
    }

    /// What a trial has achieved so far.
    pub fn achieved(&self, arena: &Arena, trial: usize) -> Ending {
        let gathered = self.rows.blocks_of(trial).map(|block| self.holders[block].is_gathered);
        Ending::new(arena, self.statuses[trial].step, gathered)
    }
}
