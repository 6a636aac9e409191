//! Trials whose motors are commanded from outside, a tick at a time.

use super::components::{Turn, Whole};
use super::pack::Pack;
use super::rig::Rig;
use super::schedule::{Progress, advance, step_to};
use super::step::place;
use super::view::View;
use super::{Diverged, Ending, Environment, Model, Moment, Physics, Trial, cost};
use crate::lanes::{InstructionSet, Kernel, Lanes, copy_lane, dispatch};
use glam::DVec3;
use rayon::prelude::*;
use std::cmp::Reverse;
use std::sync::Arc;

/// What a robot of a [`Batch`] senses and does, at a tick of its brain or at its trial's end.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Observation {
    /// What its brain would get: the inputs of [`Model::sensors`], with their noise.
    pub sensors: Vec<f32>,
    /// The angle of each body's hinge, from the second body on, in rad.
    pub joint_angles: Vec<f32>,
    /// Their speeds, in rad/s.
    pub joint_speeds: Vec<f32>,
    /// Of its centre of mass, in m/s.
    pub velocity: DVec3,
    /// Of its root, in world axes and rad/s.
    pub spin: DVec3,
    /// Where it is, and what its probes have read.
    pub moment: Moment,
}

/// Robots, of any bodies, that step together in lanes and on rayon's pool while the caller takes
/// the place of their brains. Given their brains' outputs, they end as under
/// [`simulate`](super::simulate), to the bit.
///
/// The motors hold still until [`Physics::first_tick`], so a trial that has just been started has
/// taken those steps.
pub struct Batch {
    packs: Vec<Box<dyn Driven>>,
    /// Each robot's pack and lane.
    places: Vec<(usize, usize)>,
}

impl Batch {
    /// Starts trials of `steps` steps.
    ///
    /// # Panics
    /// If a model breaks the rules that [`Model::check`] tests.
    pub fn new(
        trials: &[Trial],
        environment: &Environment,
        physics: &Physics,
        steps: u32,
        set: InstructionSet,
    ) -> Self {
        let mut order: Vec<usize> = (0..trials.len()).collect();
        order.sort_by_key(|&robot| Reverse(cost(&trials[robot])));
        let mut places = vec![(0, 0); trials.len()];
        for (place, &robot) in order.iter().enumerate() {
            places[robot] = (place / set.width(), place % set.width());
        }
        let world = Arc::new(Shared { environment: environment.clone(), physics: *physics, steps });
        let build = |robots: &[usize]| dispatch(set, Build { robots, trials, world: &world });
        Self { packs: order.par_chunks(set.width()).map(build).collect(), places }
    }

    /// Starts some robots again, each given by its index and its next trial. The others go on as
    /// if nothing had happened.
    ///
    /// # Panics
    /// If a robot does not exist, or a trial is of another model than the robot has.
    pub fn reset(&mut self, trials: &[(usize, Trial)]) {
        let mut restarts = vec![Vec::new(); self.packs.len()];
        for &(robot, trial) in trials {
            let (pack, lane) = self.places[robot];
            restarts[pack].push((lane, trial));
        }
        let packs = self.packs.iter_mut().zip(restarts).filter(|(_, lanes)| !lanes.is_empty());
        packs.collect::<Vec<_>>().into_par_iter().for_each(|(pack, lanes)| pack.reset(&lanes));
    }

    /// Commands the motors, and steps to the next tick. Each robot has a list with an output u in
    /// 0..1 for each motor, in the order of its bodies; see [`Control`](super::Control). A robot
    /// whose trial has ended stays as it is.
    ///
    /// # Panics
    /// If a robot or a motor has no output.
    pub fn step(&mut self, outputs: &[&[f32]]) {
        self.packs.par_iter_mut().with_max_len(1).for_each(|pack| pack.step(outputs));
    }

    /// The latest observation of a robot. One that has diverged keeps its last sound one.
    pub fn observe(&self, robot: usize) -> &Observation {
        let (pack, lane) = self.places[robot];
        self.packs[pack].observe(lane)
    }

    /// How a robot's trial ended, if it has.
    pub fn ending(&self, robot: usize) -> Option<&Result<Ending, Diverged>> {
        let (pack, lane) = self.places[robot];
        self.packs[pack].progress(lane).ending.as_ref()
    }

    /// A robot's moment at [`Trial::mark`], once that has come.
    pub fn marked(&self, robot: usize) -> Option<&Moment> {
        let (pack, lane) = self.places[robot];
        self.packs[pack].progress(lane).marked()
    }

    /// Ends a robot's trial where it stands.
    pub fn stop(&mut self, robot: usize) {
        let (pack, lane) = self.places[robot];
        self.packs[pack].stop(lane);
    }
}

/// What all trials of a batch have in common.
struct Shared {
    environment: Environment,
    physics: Physics,
    steps: u32,
}

/// A [`DrivenPack`] of any width.
trait Driven: Send + Sync {
    fn reset(&mut self, trials: &[(usize, Trial)]);
    fn step(&mut self, outputs: &[&[f32]]);
    fn observe(&self, lane: usize) -> &Observation;
    fn progress(&self, lane: usize) -> &Progress;
    fn stop(&mut self, lane: usize);
}

struct Build<'a> {
    robots: &'a [usize],
    trials: &'a [Trial<'a>],
    world: &'a Arc<Shared>,
}

impl Kernel for Build<'_> {
    type Output = Box<dyn Driven>;

    fn run<L: Lanes>(self) -> Self::Output {
        let Shared { environment, physics, steps } = &**self.world;
        let trials: Vec<&Trial> = self.robots.iter().map(|&robot| &self.trials[robot]).collect();
        let rigs = Rig::of_trials(&trials, physics);
        let mut driven = DrivenPack::<L> {
            pack: Pack::with_rigs(&trials, &rigs, environment, physics),
            progress: trials.iter().map(|trial| Progress::new(trial, *steps)).collect(),
            observations: vec![Observation::default(); trials.len()],
            models: trials.iter().map(|trial| trial.model.clone()).collect(),
            robots: self.robots.to_vec(),
            world: Arc::clone(self.world),
            rigs,
        };
        driven.begin(&vec![true; trials.len()]);
        Box::new(driven)
    }
}

/// A pack, and for each of its lanes the lists below.
struct DrivenPack<L: Lanes> {
    pack: Pack<L>,
    world: Arc<Shared>,
    robots: Vec<usize>,
    models: Vec<Model>,
    rigs: Vec<Rig>,
    progress: Vec<Progress>,
    observations: Vec<Observation>,
}

impl<L: Lanes> DrivenPack<L> {
    /// Takes a new pack to its first tick, in the lanes whose trials are new.
    fn begin(&mut self, is_new: &[bool]) {
        let mut lanes: Vec<usize> = (0..is_new.len()).filter(|&lane| is_new[lane]).collect();
        self.pack.systems.controllers.is_driven = true;
        lanes.iter().for_each(|&lane| self.progress[lane].settle(&mut self.pack, lane));
        self.look(&lanes);
        for end in 1..=self.pack.systems.constants.first_tick {
            lanes.retain(|&lane| self.progress[lane].ending.is_none());
            step_to(&mut self.pack, &mut self.progress, end, |lane| is_new[lane]);
            self.look(&lanes);
        }
    }

    /// Puts a lane's trial back as it stood in the `old` pack.
    fn carry_over(&mut self, old: &Pack<L>, lane: usize) {
        self.pack.with_columns(|columns, systems| {
            copy_lane::<L, _>(columns.whole, lane, &old.column::<Whole<L>>()[0], lane);
            for (turn, old) in columns.turns.iter_mut().zip(old.column::<Turn<L>>().iter()) {
                copy_lane::<L, _>(turn, lane, old, lane);
            }
            copy_lane::<L, _>(&mut systems.probing.meters, lane, &old.systems.probing.meters, lane);
            systems.solver.remember(lane, &old.systems.solver.remembered(lane));
            systems.sampling.0[lane].clone_from(&old.systems.sampling.0[lane]);
            let head_start = old.steps_of(lane) - systems.constants.first_tick;
            systems.controllers.carry_over(&old.systems.controllers, lane, head_start);
        });
    }

    /// Updates some lanes' observations.
    fn look(&mut self, lanes: &[usize]) {
        let (pack, view) = (&self.pack, View::new(&self.pack));
        for &lane in lanes.iter().filter(|&&lane| pack.divergence(lane).is_none()) {
            let (model, seen) = (&self.models[lane], &mut self.observations[lane]);
            // Adding 0 clears the sign of a zero, which lane-mates can flip.
            let number = |numbers: &L| numbers.lane(lane) + 0.0;
            let turns = &view.turns[1..model.bodies.len()];
            let inputs = &pack.systems.controllers.networks.inputs()[..model.brain.inputs];
            refill(&mut seen.sensors, inputs.iter().map(number));
            refill(&mut seen.joint_angles, turns.iter().map(|turn| number(&turn.angle)));
            refill(&mut seen.joint_speeds, turns.iter().map(|turn| number(&turn.speed)));
            seen.velocity = DVec3::from(view.whole[0].velocity.lane(lane)) + 0.0;
            seen.spin = DVec3::from(view.root[0].twist.angular.lane(lane)) + 0.0;
            view.update(&mut seen.moment, lane);
        }
    }

    fn running(&self) -> Vec<usize> {
        (0..self.robots.len()).filter(|&lane| self.progress[lane].ending.is_none()).collect()
    }

    /// Looks at the lanes of `running` that have now ended, and leaves the others in it.
    fn see_off(&mut self, running: &mut Vec<usize>) {
        running.retain(|&lane| {
            let has_ended = self.progress[lane].ending.is_some();
            if has_ended {
                self.look(&[lane]);
            }
            !has_ended
        });
    }
}

fn refill(list: &mut Vec<f32>, numbers: impl Iterator<Item = f32>) {
    list.clear();
    list.extend(numbers);
}

impl<L: Lanes> Driven for DrivenPack<L> {
    /// All lanes tick together, and a diverged one leaves NaN in what the systems remember. So a
    /// new pack goes to the first tick, and the trials that go on are then copied into it.
    fn reset(&mut self, restarts: &[(usize, Trial)]) {
        let Shared { environment, physics, steps } = &*self.world;
        let mut trials: Vec<Trial> = self.models.iter().map(Trial::new).collect();
        let mut is_new = vec![false; trials.len()];
        for &(lane, trial) in restarts {
            assert!(*trial.model == self.models[lane], "a robot of a batch keeps its model");
            (trials[lane], is_new[lane]) = (trial, true);
            self.progress[lane] = Progress::new(&trial, *steps);
        }
        let trials: Vec<&Trial> = trials.iter().collect();
        let pack = Pack::with_rigs(&trials, &self.rigs, environment, physics);
        let old = std::mem::replace(&mut self.pack, pack);
        let old_lanes = || (0..is_new.len()).filter(|&lane| !is_new[lane]);
        old_lanes().for_each(|lane| self.pack.retire(lane));
        self.begin(&is_new);
        for lane in self.running().into_iter().filter(|&lane| !is_new[lane]) {
            self.carry_over(&old, lane);
            self.pack.with_columns(|columns, _| columns.root.is_live.set_lane(lane, true));
        }
        self.pack.with_columns(|columns, systems| {
            place(columns);
            systems.probing.resume(columns);
        });
    }

    fn step(&mut self, outputs: &[&[f32]]) {
        let (mut running, tick) = (self.running(), self.pack.steps - 1);
        self.pack.with_columns(|columns, systems| {
            for &lane in &running {
                let outputs = outputs[self.robots[lane]];
                systems.controllers.drive(columns, lane, outputs, tick, &systems.constants);
                systems.sampling.steer(columns.turns, lane..lane + 1);
                self.progress[lane].check_commands(columns.turns, lane);
            }
        });
        running.iter().for_each(|&lane| self.progress[lane].settle(&mut self.pack, lane));
        let end = self.pack.steps + self.pack.systems.constants.control_period;
        self.see_off(&mut running);
        while self.pack.steps < end && !running.is_empty() {
            advance(&mut self.pack, &mut self.progress, end);
            self.see_off(&mut running);
        }
        self.look(&running);
    }

    fn observe(&self, lane: usize) -> &Observation {
        &self.observations[lane]
    }

    fn progress(&self, lane: usize) -> &Progress {
        &self.progress[lane]
    }

    fn stop(&mut self, lane: usize) {
        self.progress[lane].stop(&mut self.pack, lane);
    }
}
