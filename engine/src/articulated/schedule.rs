//! Takes a pack's trials to their ends, each with its own mark and tripwires.

use super::components::{Columns, Turn};
use super::pack::{Halt, Pack};
use super::{Diverged, Ending, Moment, Trial, Trip, TripwireMonitor};
use crate::lanes::Lanes;

/// How far one lane's trial has come.
pub(super) struct Progress {
    mark: u32,
    length: u32,
    marked: Option<Moment>,
    monitor: Option<TripwireMonitor>,
    trip: Option<Trip>,
    pub ending: Option<Result<Ending, Diverged>>,
}

impl Progress {
    /// For a trial of `length` steps that is at its start.
    pub fn new(trial: &Trial, length: u32) -> Self {
        let monitor = TripwireMonitor::new(trial);
        Self { mark: trial.mark, length, marked: None, monitor, trip: None, ending: None }
    }

    /// How many more steps it can take unattended, once it has taken `steps`.
    fn leeway(&self, steps: u32) -> Option<u32> {
        let due = if self.marked.is_none() { self.mark.min(self.length) } else { self.length };
        self.ending.is_none().then(|| due - steps)
    }

    fn monitor(&mut self) -> Option<&mut TripwireMonitor> {
        self.monitor.as_mut().filter(|_| self.ending.is_none())
    }

    /// Checks its wires on the commands of a tick.
    pub fn check_commands<L: Lanes>(&mut self, turns: &[Turn<L>], lane: usize) {
        let trip = self.monitor().and_then(|monitor| monitor.after_commands(turns, lane));
        self.trip = self.trip.or(trip);
    }

    fn check_motion<L: Lanes>(&mut self, columns: &Columns<L>, lane: usize) {
        self.trip = self.monitor().and_then(|it| it.after_step(columns.whole, columns.root, lane));
    }

    /// The moment at its mark, once that has come.
    pub fn marked(&self) -> Option<&Moment> {
        match &self.ending {
            Some(Ok(ending)) => Some(&ending.marked),
            _ => self.marked.as_ref(),
        }
    }

    /// Ends it where it stands.
    pub fn stop<L: Lanes>(&mut self, pack: &mut Pack<L>, lane: usize) {
        self.length = 0;
        self.settle(pack, lane);
    }

    /// Takes the marked moment and the ending, if they are due.
    pub fn settle<L: Lanes>(&mut self, pack: &mut Pack<L>, lane: usize) {
        if self.ending.is_some() {
            return;
        } else if let Some(diverged) = pack.divergence(lane) {
            self.ending = Some(Err(diverged));
            return;
        }
        let steps = pack.steps_of(lane);
        if steps >= self.length || self.trip.is_some() {
            let last = pack.moment(lane);
            let marked = self.marked.take().unwrap_or_else(|| last.clone());
            self.ending = Some(Ok(Ending { marked, last, trip: self.trip }));
            pack.retire(lane);
        } else if steps >= self.mark && self.marked.is_none() {
            self.marked = Some(pack.moment(lane));
        }
    }
}

/// Steps until some trial needs attention or the pack has taken `end` steps, and attends to it.
/// Says whether any trial was still running.
pub(super) fn advance<L: Lanes>(pack: &mut Pack<L>, lanes: &mut [Progress], end: u32) -> bool {
    let leeways = lanes.iter().zip(0..).filter_map(|(it, lane)| it.leeway(pack.steps_of(lane)));
    let Some(leeway) = leeways.min() else { return false };
    step_to(pack, lanes, end.min(pack.steps + leeway), |_| true);
    true
}

/// Steps to `end`, or until a wire trips, and attends to the lanes that are `included`.
pub(super) fn step_to<L: Lanes>(
    pack: &mut Pack<L>,
    lanes: &mut [Progress],
    end: u32,
    included: impl Fn(usize) -> bool,
) {
    let (constants, is_driven) = (pack.systems.constants, pack.systems.controllers.is_driven);
    let has_wires = lanes.iter_mut().any(|progress| progress.monitor().is_some());
    let mut trips = |columns: &Columns<L>, step: u32| {
        let mut has_tripped = false;
        for (lane, progress) in lanes.iter_mut().enumerate().filter(|(lane, _)| included(*lane)) {
            progress.check_motion(columns, lane);
            if !is_driven && constants.ticks_after(step) {
                progress.check_commands(columns.turns, lane);
            }
            has_tripped |= progress.trip.is_some();
        }
        has_tripped
    };
    pack.advance_until(end, has_wires.then_some(&mut trips as Halt<L>));
    for (lane, progress) in lanes.iter_mut().enumerate().filter(|(lane, _)| included(*lane)) {
        progress.settle(pack, lane);
    }
}
