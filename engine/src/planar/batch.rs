//! Scoring many trials, in packs spread over rayon's pool.

use super::pack::PackPlan;
use super::{Arena, Controller, Ending, Sensor, State, Unsound};
use crate::batch::run_in_groups;
use crate::lanes::InstructionSet;
use std::collections::HashMap;

/// The robots and blocks in a pack: enough for their contacts to fill vectors.
const BODIES_PER_PACK: usize = 1120;
/// The most trials in a pack, however small the teams.
const TRIALS_PER_PACK: usize = 32;

/// One team's run from one start.
#[derive(Clone, Copy, Debug)]
pub struct Trial<'a> {
    /// What every robot of the team runs.
    pub controller: &'a Controller,
    /// The start, for [`State::scatter`].
    pub layout: u64,
}

/// Runs each trial to its end. No ending depends on the other trials, the threads or `set`.
///
/// It is fastest when the trials of one controller are next to each other. Controllers that differ
/// only in parts with no path to a wheel, as many children and their parents do, share their trials.
pub fn simulate(
    arena: &Arena,
    trials: &[Trial],
    set: InstructionSet,
) -> Vec<Result<Ending, Unsound>> {
    if let Err(fault) = arena.check() {
        return vec![Err(fault); trials.len()];
    }
    let (distinct, places) = distinct(trials);
    let endings = run_packs(arena, &distinct, set);
    places.into_iter().map(|place| endings[place?]).collect()
}

/// The sound trials that repeat no earlier one, and the place among those that stands for each trial.
fn distinct<'a>(trials: &[Trial<'a>]) -> (Vec<Trial<'a>>, Vec<Result<usize, Unsound>>) {
    let (mut behaviours, mut known) = (HashMap::new(), HashMap::new());
    let (mut distinct, mut places) = (Vec::new(), Vec::new());
    for shared in trials.chunk_by(|a, b| std::ptr::eq(a.controller, b.controller)) {
        let (controller, next) = (shared[0].controller, behaviours.len());
        let behaviour =
            controller.check().map(|()| *behaviours.entry(controller.behaviour()).or_insert(next));
        for &trial in shared {
            let add = || {
                distinct.push(trial);
                distinct.len() - 1
            };
            places.push(behaviour.map(|id| *known.entry((id, trial.layout)).or_insert_with(add)));
        }
    }
    (distinct, places)
}

fn run_packs(arena: &Arena, trials: &[Trial], set: InstructionSet) -> Vec<Result<Ending, Unsound>> {
    let bodies = arena.robots as usize + arena.blocks.len();
    let per_thread = trials.len().div_ceil(rayon::current_num_threads());
    let packs = split(trials, (BODIES_PER_PACK / bodies).min(per_thread).clamp(1, TRIALS_PER_PACK));
    let cost =
        |pack: &&[Trial]| pack.iter().map(|trial| sensing_cost(trial.controller)).sum::<u64>();
    run_in_groups(&packs, 1, cost, |pack| vec![run_pack(arena, pack[0], set)]).concat()
}

/// Cuts `trials` into packs of up to `limit`, between controllers where it can.
fn split<'a, 'b>(trials: &'a [Trial<'b>], limit: usize) -> Vec<&'a [Trial<'b>]> {
    let mut packs = Vec::new();
    let (mut start, mut end) = (0, 0);
    for shared in trials.chunk_by(|a, b| std::ptr::eq(a.controller, b.controller)) {
        for piece in shared.chunks(shared.len().div_ceil(shared.len().div_ceil(limit))) {
            if end - start + piece.len() > limit {
                packs.push(&trials[start..end]);
                start = end;
            }
            end += piece.len();
        }
    }
    packs.extend((end > start).then(|| &trials[start..end]));
    packs
}

/// A rough measure, by which the slowest packs start first.
fn sensing_cost(controller: &Controller) -> u64 {
    let cost = |sensor: &Sensor| match sensor {
        Sensor::Ground => 1,
        Sensor::Cone(cone) => 4 + cone.range.min(40.0) as u64,
    };
    controller.sensors.iter().map(cost).sum()
}

fn run_pack(arena: &Arena, trials: &[Trial], set: InstructionSet) -> Vec<Result<Ending, Unsound>> {
    let mut starts = Vec::with_capacity(trials.len());
    let start = |trial: &_| {
        let &Trial { controller, layout } = trial;
        starts.push((controller, State::scatter(arena, layout)?));
        Ok(starts.len() - 1)
    };
    let places: Vec<Result<usize, Unsound>> = trials.iter().map(start).collect();
    let mut pack = PackPlan { arena, trials: &starts, skips_standstills: true }.build(set);
    pack.advance(arena.steps);
    let endings: Vec<Ending> = pack.endings().into_iter().flatten().collect();
    places.into_iter().map(|place| place.map(|place| endings[place])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::neural::settling::{Activation, Link, Network};
    use crate::planar::{Cone, ConeKind};

    /// Cones of these ranges, one of which drives the left wheel through a hidden neuron.
    fn controller(ranges: &[f64], wired: u32, weight: f64) -> Controller {
        let (kind, inputs) = (ConeKind::Camera, ranges.len() as u32);
        let cone =
            |&range| Cone { kind, bearing: 0.0, orientation: 0.0, range, field_of_view: 1.0 };
        let links = [(1 + wired, inputs + 3), (inputs + 3, inputs + 1)];
        let links = links.map(|(from, to)| Link { from, to, weight }).to_vec();
        let activation = Activation::default();
        let network = Network { inputs, outputs: 2, hidden: 1, links, activation };
        Controller { sensors: ranges.iter().map(cone).map(Sensor::Cone).collect(), network }
    }

    #[test]
    fn trials_are_shared_only_if_nothing_that_reaches_a_wheel_differs() {
        let controllers = [
            controller(&[5.0], 0, 0.5),
            controller(&[9.0, 5.0, 1.0], 1, 0.5),
            controller(&[9.0, 5.0, 1.0], 0, 0.5),
            controller(&[5.0_f64.next_up()], 0, 0.5),
            controller(&[5.0], 0, 0.500_001),
        ];
        let trials: Vec<Trial> = controllers
            .iter()
            .flat_map(|controller| [7, 8].map(|layout| Trial { controller, layout }))
            .collect();
        assert_eq!(distinct(&trials).1, [0, 1, 0, 1, 2, 3, 4, 5, 6, 7].map(Ok));
    }
}
