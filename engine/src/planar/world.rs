//! One trial that can be stepped, watched, saved and restored.

use super::pack::{PackPlan, Stepper};
use super::{Arena, Controller, Ending, State, Unsound};
use crate::lanes::InstructionSet;
use crate::snapshot::{Kind, Snapshot, SnapshotError};

/// The version of the planar physics. It rises whenever the same trial would run differently.
pub const MODEL_VERSION: u32 = 2;

/// A trial in progress. It takes the very steps that [`simulate`](super::simulate) would.
pub struct World {
    arena: Arena,
    controller: Controller,
    pack: Box<dyn Stepper>,
}

impl World {
    /// A trial that goes on from `state`.
    pub fn new(
        arena: &Arena,
        controller: &Controller,
        state: State,
        set: InstructionSet,
    ) -> Result<Self, Unsound> {
        arena.check()?;
        controller.check()?;
        state.check(arena)?;
        let pack =
            PackPlan { arena, trials: &[(controller, state)], skips_standstills: false }.build(set);
        Ok(Self { arena: arena.clone(), controller: controller.clone(), pack })
    }

    /// Takes `steps` steps, or as many as are left. It allocates nothing.
    pub fn advance(&mut self, steps: u32) {
        self.pack.advance(steps);
    }

    /// How the trial ended, once it has.
    pub fn ending(&self) -> Option<Ending> {
        self.pack.endings()[0]
    }

    /// The rules.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// Where everything now is.
    pub fn state(&self) -> State {
        self.pack.state()
    }

    /// Each robot's left and right command in the last step, in -1..1.
    pub fn wheels(&self) -> Vec<[f32; 2]> {
        self.pack.wheels()
    }

    /// What a free robot's sensor read at the start of the last step. A sensor with no path to a
    /// wheel is never read, and a holder's may not be.
    pub fn reading(&self, robot: usize, sensor: usize) -> Option<f32> {
        self.controller.sensors.get(sensor).and_then(|_| self.pack.reading(robot, sensor))
    }

    /// The [`Arena`], [`Controller`] and [`State`], in that order.
    pub fn save(&self) -> Result<Snapshot, SnapshotError> {
        Snapshot::new(
            Kind::PlanarWorld,
            MODEL_VERSION,
            &(&self.arena, &self.controller, self.state()),
        )
    }

    /// The world that [`World::save`] saved. It goes on identically, with any instruction set.
    pub fn restore(snapshot: &Snapshot, set: InstructionSet) -> Result<Self, SnapshotError> {
        let (arena, controller, state) = snapshot.content(Kind::PlanarWorld)?;
        snapshot.require_model(MODEL_VERSION)?;
        Self::new(&arena, &controller, state, set)
            .map_err(|fault| SnapshotError::Damaged(fault.to_string()))
    }
}
