//! Sensing, thinking and driving, for the free robots of one controller.

use super::cones::{AimedCone, MountedCone};
use super::neighbours::NeighbourLists;
use super::ranking::Ranker;
use crate::lanes::{CHUNK, Lanes};
use crate::neural::settling::Circuit;
use crate::planar::layout::{BodyColumns, BodyIndex, CellGrids, Drift, Place, Records, WorkList};
use crate::planar::plane::Vec2;
use crate::planar::solver::drive::{DifferentialDrive, Wheels};
use crate::planar::{Arena, Controller, Sensor};
use bytemuck::Zeroable;
use std::ops::Range;

/// How far ahead of the centre the ground sensor is, in radii.
const GROUND_SENSOR_AHEAD: f32 = 0.95;

/// Space that a pack's controller groups use in turn, which keeps it in the first cache.
pub struct SensingScratch<L: Lanes> {
    ranker: Ranker<L>,
    /// Each robot group's places, and one cone of each.
    places: Vec<Place<L>>,
    views: Vec<AimedCone<L>>,
    /// The centres of the robots in each entry of the neighbour list.
    centres: Vec<Vec2<L>>,
    /// The circuit's rows, each with a vector for each robot group.
    signals: Vec<L>,
}

impl<L: Lanes> SensingScratch<L> {
    pub fn new(arena: &Arena, groups: &[ControllerGroup<L>]) -> Self {
        let trials = groups.iter().map(|group| group.trials.len()).max().unwrap_or(0);
        let rows = groups.iter().map(|group| group.circuit.rows()).max().unwrap_or(0);
        let robots = trials * arena.robots as usize;
        let vectors = robots.div_ceil(L::WIDTH);
        Self {
            ranker: Ranker::new(arena, robots),
            places: vec![Place::zeroed(); vectors],
            views: vec![AimedCone::zeroed(); vectors],
            centres: Vec::with_capacity(vectors * arena.robots as usize + CHUNK),
            signals: vec![L::zero(); rows * vectors],
        }
    }
}

/// A controller, ready to run on some trials. It leaves out the sensors that cannot affect a wheel.
pub struct ControllerGroup<L: Lanes> {
    pub trials: Range<usize>,
    /// Whether a robot has been freed or a trial has ended. A new holder may stay in its lane, and
    /// is only sensed for in vain.
    pub is_stale: bool,
    /// The robot in each lane of each robot group.
    robots: WorkList<L, 1>,
    /// Its lists, if it has any cone.
    neighbours: Option<NeighbourLists<L>>,
    circuit: Circuit,
    cones: Vec<MountedCone>,
    ground_inputs: Vec<usize>,
}

impl<L: Lanes> ControllerGroup<L> {
    pub fn new(arena: &Arena, controller: &Controller, trials: Range<usize>) -> Self {
        let circuit = Circuit::new(&controller.network);
        let (mut cones, mut ground_inputs) = (Vec::new(), Vec::new());
        for (input, sensor) in controller.sensors.iter().enumerate() {
            match sensor {
                _ if !circuit.reads(input) => {}
                Sensor::Ground => ground_inputs.push(input),
                Sensor::Cone(cone) => cones.push(MountedCone::new(cone, input, arena)),
            }
        }
        let robots = trials.len() * arena.robots as usize;
        let horizons = cones.iter().map(|cone| cone.horizon).collect();
        let entries = [arena.robots as usize, arena.blocks.len()]
            .map(|each| each * robots.div_ceil(L::WIDTH));
        Self {
            trials,
            is_stale: true,
            robots: WorkList::with_capacity(robots),
            neighbours: (!cones.is_empty()).then(|| NeighbourLists::new(horizons, entries)),
            circuit,
            cones,
            ground_inputs,
        }
    }

    /// Gives whether its robot groups and lists are still good for a step.
    #[inline(always)]
    pub fn allow_for_drift(&mut self, columns: &BodyColumns) -> bool {
        match &mut self.neighbours {
            _ if self.is_stale => false,
            Some(lists) => lists.allow_for_drift(columns, self.trials.clone()),
            None => true,
        }
    }

    /// Puts the free robots of its running trials into robot groups, and makes their lists afresh.
    #[inline(always)]
    pub fn regroup(
        &mut self,
        columns: &mut BodyColumns,
        grids: &mut CellGrids<L>,
        scratch: &mut SensingScratch<L>,
    ) {
        let trials = self.trials.clone();
        self.robots.clear();
        if let Some(lists) = &mut self.neighbours {
            scratch.ranker.rank(columns, grids, trials.clone(), &mut self.robots, lists);
        } else {
            for trial in trials.clone().filter(|&trial| columns.statuses[trial].ending.is_none()) {
                for robot in columns.free_robots(trial) {
                    self.robots.push([robot.splat()]);
                }
            }
        }

        for rows in [columns.rows.robots(trials.clone()), columns.rows.blocks(trials)] {
            let places = &columns.places[rows.clone()];
            for (anchors, place) in columns.anchors[rows.clone()].iter_mut().zip(places) {
                anchors.neighbours = place.centre;
            }
            columns.drifts[rows].fill(Drift(0.0));
        }
        self.is_stale = false;
    }

    /// The number of robot groups.
    #[inline(always)]
    fn len(&self) -> usize {
        self.robots.len().div_ceil(L::WIDTH)
    }

    /// Reads every sensor.
    #[inline(always)]
    pub fn sense(
        &mut self,
        arena: &Arena,
        columns: &BodyColumns,
        have_blocks_moved: bool,
        scratch: &mut SensingScratch<L>,
    ) {
        let length = self.len();
        let (places, views) = (&mut scratch.places[..length], &mut scratch.views[..length]);
        for (place, robots) in places.iter_mut().zip(self.robots.field_vectors(0)) {
            *place = columns.places.gather(robots);
        }
        let (zone, radius) = (arena.zone, arena.chassis.radius);
        for &input in &self.ground_inputs {
            for (reading, &place) in scratch.signals[input * length..].iter_mut().zip(&*places) {
                *reading = read_ground(zone, radius, place);
            }
        }
        let Some(lists) = &mut self.neighbours else { return };
        lists.fetch(columns.places, have_blocks_moved, &mut scratch.centres);
        for cone in &self.cones {
            let readings = &mut scratch.signals[cone.input * length..];
            cone.read(places, (lists, &scratch.centres), views, readings);
        }
    }

    /// Runs the network on the readings.
    #[inline(always)]
    pub fn think(&self, scratch: &mut SensingScratch<L>) {
        self.circuit.run(&mut scratch.signals, self.len());
    }

    /// Sets each robot's displacement from the network's outputs.
    #[inline(always)]
    pub fn drive(&self, arena: &Arena, columns: &mut BodyColumns, scratch: &SensingScratch<L>) {
        let (drive, displacements) = (DifferentialDrive::new(arena), &mut *columns.displacements);
        let ([lefts, rights], groups) = (self.outputs(scratch), self.robots.field_vectors(0));
        let outputs = lefts.iter().zip(rights);
        for ((robots, &place), (&left, &right)) in groups.iter().zip(&scratch.places).zip(outputs) {
            displacements.scatter(robots, drive.among_walls(wheels(left, right), place));
        }
    }

    /// The network's left and right output in each robot group.
    #[inline(always)]
    fn outputs<'a>(&self, scratch: &'a SensingScratch<L>) -> [&'a [L]; 2] {
        [0, 1].map(|output| {
            &scratch.signals[self.circuit.output_row(output) * self.len()..][..self.len()]
        })
    }

    /// Each robot's commands, if this was the last group to think.
    pub fn commands(
        &self,
        scratch: &SensingScratch<L>,
    ) -> impl Iterator<Item = (BodyIndex, Wheels<f32>)> {
        self.robots.field(0).iter().enumerate().map(|(position, &robot)| {
            let [left, right] =
                self.outputs(scratch).map(|row| row[position / L::WIDTH].lane(position));
            (BodyIndex(robot), wheels(left, right))
        })
    }

    /// A sensor's reading, if this was the last group to sense, and it left out neither the sensor
    /// nor the robot.
    pub fn reading(
        &self,
        scratch: &SensingScratch<L>,
        robot: BodyIndex,
        input: usize,
    ) -> Option<f32> {
        let position = self.robots.field(0).iter().position(|&member| member == robot.0)?;
        let index = input * self.len() + position / L::WIDTH;
        self.circuit.reads(input).then(|| scratch.signals[index].lane(position))
    }
}

/// An output of 0 is full reverse, and 1 is full ahead.
#[inline(always)]
fn wheels<L: Lanes>(left: L, right: L) -> Wheels<L> {
    Wheels { left: left + left - 1.0, right: right + right - 1.0 }
}

#[inline(always)]
fn read_ground<L: Lanes>(zone: [f32; 4], radius: f32, place: Place<L>) -> L {
    let spot = place.centre + place.facing * L::splat(GROUND_SENSOR_AHEAD * radius);
    let [west, south, east, north] = zone;
    let is_inside = spot.x.at_least(L::splat(west))
        & spot.x.at_most(L::splat(east))
        & spot.y.at_least(L::splat(south))
        & spot.y.at_most(L::splat(north));
    is_inside.keep(L::splat(1.0))
}
