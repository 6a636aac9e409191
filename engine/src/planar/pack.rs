//! A few trials in one hecs world.

use super::layout::{self, BodyColumns, BodyRows};
use super::sensing::ControllerGroup;
use super::step::PackSystems;
use super::{Arena, Controller, Ending, State};
use crate::lanes::{InstructionSet, Kernel, Lanes, dispatch};

/// The most robots in a controller group of several trials, so that its lists stay in the first cache.
const ROBOTS_PER_GROUP: usize = 160;

/// A pack at any width.
pub(super) trait Stepper: Send {
    /// Takes up to `steps` steps, and none once every trial has ended.
    fn advance(&mut self, steps: u32);
    /// How each trial ended, if it has.
    fn endings(&self) -> Vec<Option<Ending>>;
    /// The state of a pack's only trial.
    fn state(&self) -> State;
    /// Each robot's commands in the last step, in a pack of one trial.
    fn wheels(&self) -> Vec<[f32; 2]>;
    /// A sensor's reading in the last step, in a pack of one trial.
    fn reading(&self, robot: usize, input: usize) -> Option<f32>;
}

/// What a pack is made from. All of it has been checked.
pub(super) struct PackPlan<'a> {
    pub arena: &'a Arena,
    /// Neighbours that have the very same controller share vectors.
    pub trials: &'a [(&'a Controller, State)],
    /// Whether a trial ends once it is certain that nothing more will be gathered.
    pub skips_standstills: bool,
}

impl PackPlan<'_> {
    pub fn build(self, set: InstructionSet) -> Box<dyn Stepper> {
        dispatch(set, self)
    }

    fn controller_groups<L: Lanes>(&self) -> Vec<ControllerGroup<L>> {
        let limit = (ROBOTS_PER_GROUP / self.arena.robots as usize).max(1);
        let shared = self.trials.chunk_by(|a, b| std::ptr::eq(a.0, b.0));
        let mut end = 0;
        let group = |trials: &[(&Controller, State)]| {
            end += trials.len();
            ControllerGroup::new(self.arena, trials[0].0, end - trials.len()..end)
        };
        shared.flat_map(|trials| trials.chunks(limit)).map(group).collect()
    }
}

impl Kernel for PackPlan<'_> {
    type Output = Box<dyn Stepper>;

    fn run<L: Lanes>(self) -> Self::Output {
        let rows = BodyRows::new(self.arena, self.trials.len());
        let world = layout::spawn(self.arena, rows, self.trials.iter().map(|(_, state)| state));
        let systems = layout::with_columns(&world, rows, |columns| {
            PackSystems::<L>::new(
                self.arena,
                self.controller_groups(),
                self.skips_standstills,
                columns,
            )
        });
        Box::new(TeamPack { world, rows, systems })
    }
}

struct TeamPack<L: Lanes> {
    world: hecs::World,
    rows: BodyRows,
    systems: PackSystems<L>,
}

impl<L: Lanes> TeamPack<L> {
    fn read<R>(&self, reader: impl FnOnce(&BodyColumns) -> R) -> R {
        layout::with_columns(&self.world, self.rows, |columns| reader(columns))
    }
}

impl<L: Lanes> Stepper for TeamPack<L> {
    fn advance(&mut self, steps: u32) {
        layout::with_columns(&self.world, self.rows, |columns| {
            for _ in 0..steps {
                if self.systems.running.is_empty() {
                    break;
                }
                crate::interruption::point();
                self.systems.step(columns);
            }
        });
    }

    fn endings(&self) -> Vec<Option<Ending>> {
        self.read(|columns| columns.statuses.iter().map(|status| status.ending).collect())
    }

    fn state(&self) -> State {
        self.read(|columns| State {
            step: columns.statuses[0].step,
            robots: columns.robot_states(0).collect(),
            blocks: columns.block_states(0).collect(),
        })
    }

    fn wheels(&self) -> Vec<[f32; 2]> {
        let (rows, systems) = (self.rows.robots(0..1), &self.systems);
        let mut wheels = vec![[0.0; 2]; rows.len()];
        // A new holder may be in both lists, and obeys the second.
        let free = systems.groups[0].commands(&systems.sensing);
        for (robot, commands) in free.chain(systems.carrying.commands()) {
            wheels[robot.row() - rows.start] = [commands.left + 0.0, commands.right + 0.0];
        }
        wheels
    }

    fn reading(&self, robot: usize, input: usize) -> Option<f32> {
        let robot = self.rows.robots_of(0).nth(robot)?;
        self.systems.groups[0].reading(&self.systems.sensing, robot, input)
    }
}
