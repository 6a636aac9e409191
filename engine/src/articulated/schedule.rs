//! Takes a pack's trials to their ends, each with its own mark and tripwires.

use super::pack::Pack;
use super::{Diverged, Ending, Moment, Trial, Trip, TripwireMonitor};
use crate::lanes::Lanes;

/// How far one lane's trial has come.
pub(super) struct Progress {
    mark: u32,
    length: u32,
    marked: Option<Moment>,
    monitor: Option<TripwireMonitor>,
    pub ending: Option<Result<Ending, Diverged>>,
}

impl Progress {
    /// For a trial of `length` steps that is at its start.
    pub fn new(trial: &Trial, length: u32) -> Self {
        let monitor = TripwireMonitor::new(trial);
        Self { mark: trial.mark, length, marked: None, monitor, ending: None }
    }

    /// How many more steps it can take unattended, once it has taken `steps`.
    fn leeway(&self, steps: u32) -> Option<u32> {
        let due = if self.marked.is_none() { self.mark.min(self.length) } else { self.length };
        self.ending.is_none().then(|| if self.monitor.is_some() { 1 } else { due - steps })
    }

    /// Takes in the steps since it was last called, of which there was only one if it has wires.
    pub fn after_steps<L: Lanes>(&mut self, pack: &mut Pack<L>, lane: usize) {
        if let (None, Some(diverged)) = (&self.ending, pack.divergence(lane)) {
            self.ending = Some(Err(diverged));
        }
        let trip = self.monitor.as_mut().and_then(|monitor| monitor.after_step(pack, lane));
        self.settle(pack, lane, trip);
        if !pack.systems.controllers.is_driven {
            self.after_commands(pack, lane);
        }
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
        self.settle(pack, lane, None);
    }

    pub fn after_commands<L: Lanes>(&mut self, pack: &mut Pack<L>, lane: usize) {
        let trip = self.monitor.as_mut().and_then(|monitor| monitor.after_commands(pack, lane));
        self.settle(pack, lane, trip);
    }

    /// Takes the marked moment and the ending, if they are due.
    pub fn settle<L: Lanes>(&mut self, pack: &mut Pack<L>, lane: usize, trip: Option<Trip>) {
        if self.ending.is_some() {
            return;
        }
        let steps = pack.steps_of(lane);
        if steps >= self.length || trip.is_some() {
            let last = pack.moment(lane);
            let marked = self.marked.take().unwrap_or_else(|| last.clone());
            self.ending = Some(Ok(Ending { marked, last, trip }));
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
    pack.advance_to(end.min(pack.steps + leeway));
    for (lane, progress) in lanes.iter_mut().enumerate() {
        progress.after_steps(pack, lane);
    }
    true
}
