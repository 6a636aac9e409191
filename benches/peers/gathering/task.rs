//! The gathering task's rules, on any 2D engine.

use super::driver::{Driver, is_in_zone};
use super::physics::{Body, Call, Physics};
use super::scene::Scene;
use crate::race::{PeerTrial, Unstable, timed};
use glam::Vec2;
use morphevo_engine::planar::{Arena, Controller, Placement, State};

/// Stands for the floor's friction, which stops a pushed block within a step or two. Per second.
const FLOOR_DAMPING: f32 = 10.0;
/// Right of way, as factors on a team's mass: a carried block shoves a waiting one, and both shove
/// everything else.
const WAITING_WEIGHT: f32 = 3.0;
const CARRIED_WEIGHT: f32 = 6.0;
/// The steps between two looks at the overlaps.
const CHECK_INTERVAL: u32 = 10;
/// The steps between two looks for a trial in which nothing more can be gathered, as in morphevo.
const STANDSTILL_INTERVAL: u32 = 250;

/// The names of a trial's figures. The first are those of [`achievements`].
pub const FIGURES: &[&str] = &[
    "blocks gathered",
    "grips",
    "deepest overlap in mm",
    "CPU ms of the physics alone",
    "CPU ms with sensors, networks and rules",
];

pub fn achievements(arena: &Arena, end: &Scene) -> Vec<f64> {
    vec![end.blocks_gathered() as f64, end.grips(arena).into()]
}

/// Runs a trial, and then times the calls to the engine alone by making them again in a new world.
pub fn run_trial<P: Physics>(
    arena: &Arena,
    controller: &Controller,
    start: &State,
    options: P::Options,
) -> Result<PeerTrial, Unstable> {
    let blocks: Vec<Placement> = start.blocks.iter().map(|block| block.placement).collect();
    let new_world = || P::new(arena, &blocks, options);
    let mut task = Task { arena, scene: Scene::new(start), world: new_world(), calls: Vec::new() };
    let (overlap, whole) = timed(|| task.play(&Driver::new(arena, controller)));
    let overlap = f64::from(overlap?);

    let mut again = new_world();
    let ((), seconds) = timed(|| task.calls.iter().for_each(|&call| again.apply(call)));
    let free = (0..start.robots.len()).filter(|&robot| task.scene.robots[robot].grip.is_none());
    let mut bodies = free.map(Body::Robot).chain((0..blocks.len()).map(Body::Block));
    assert!(
        bodies.all(|body| again.pose(body) == task.world.pose(body)),
        "the replay is not the trial that was recorded"
    );
    let mut figures = achievements(arena, &task.scene);
    figures.extend([overlap, seconds, whole].map(|figure| 1000.0 * figure));
    Ok(PeerTrial { seconds, figures })
}

struct Task<'a, P> {
    arena: &'a Arena,
    scene: Scene,
    world: P,
    calls: Vec<Call>,
}

impl<P: Physics> Task<'_, P> {
    fn call(&mut self, call: Call) {
        self.calls.push(call);
        self.world.apply(call);
    }

    /// Gives the deepest overlap of a robot with anything, in metres.
    fn play(&mut self, driver: &Driver) -> Result<f32, Unstable> {
        (0..self.scene.blocks.len()).for_each(|block| self.weigh(block));
        (0..self.scene.robots.len()).for_each(|robot| self.free(robot));
        let (mut clearance, mut last_seen) = (self.arena.chassis.radius, self.scene.clone());
        for step in 1..=self.arena.steps {
            self.drive(driver);
            self.call(Call::Step);
            self.read_poses();
            self.gather();
            self.grip();

            if step.is_multiple_of(CHECK_INTERVAL) {
                clearance = clearance.min(self.scene.least_clearance(self.arena));
            }
            if clearance == 0.0 {
                return Err(Unstable("a robot's centre sank into something".into()));
            }
            let repeats = step.is_multiple_of(STANDSTILL_INTERVAL)
                && std::mem::replace(&mut last_seen, self.scene.clone()) == self.scene;
            if repeats || self.scene.is_deadlocked(self.arena) {
                break;
            }
        }
        Ok(self.arena.chassis.radius - clearance)
    }

    /// All robots sense, and then all act. A full team moves at the mean of its holders' velocities.
    fn drive(&mut self, driver: &Driver) {
        let (chassis, time_step) = (self.arena.chassis, self.arena.time_step);
        let mut pulls = vec![Vec2::ZERO; self.scene.blocks.len()];
        for robot in 0..self.scene.robots.len() {
            let [left, right] = driver.wheels(&self.scene, robot).map(|w| w * chassis.top_speed);
            let (own, spin) = (&mut self.scene.robots[robot], (right - left) / chassis.track);
            // The chord of an arc points half way round it.
            let half_turn = Vec2::from_angle(spin * time_step / 2.0);
            let chord = half_turn.rotate(own.pose.ahead);
            let velocity = chord * (left + right) / 2.0;
            match own.grip {
                None => self.call(Call::Drive { body: Body::Robot(robot), velocity, spin }),
                Some((block, _)) => {
                    pulls[block] += velocity;
                    own.pose.ahead = half_turn.rotate(chord).normalize();
                }
            }
        }
        for (block, pull) in pulls.into_iter().enumerate() {
            if self.is_carried(block) {
                let velocity = pull / self.arena.blocks[block].team as f32;
                self.call(Call::Drive { body: Body::Block(block), velocity, spin: 0.0 });
            }
        }
    }

    fn read_poses(&mut self) {
        for (index, block) in self.scene.blocks.iter_mut().enumerate() {
            block.pose = self.world.pose(Body::Block(index));
        }
        for (index, robot) in self.scene.robots.iter_mut().enumerate() {
            match robot.grip {
                None => robot.pose = self.world.pose(Body::Robot(index)),
                Some((block, offset)) => {
                    robot.pose.centre = self.scene.blocks[block].pose.to_world(offset);
                }
            }
        }
    }

    fn is_carried(&self, block: usize) -> bool {
        self.scene.blocks[block].holders == self.arena.blocks[block].team
    }

    /// Counts each carried block that is wholly in the zone, and frees its holders.
    fn gather(&mut self) {
        for block in 0..self.scene.blocks.len() {
            let pose = self.scene.blocks[block].pose;
            let extent = pose.ahead.abs().element_sum() * self.arena.blocks[block].side / 2.0;
            if !self.is_carried(block) || !is_in_zone(self.arena, pose.centre, extent) {
                continue;
            }
            for robot in 0..self.scene.robots.len() {
                if self.scene.robots[robot].grip.take_if(|(held, _)| *held == block).is_some() {
                    self.free(robot);
                }
            }
            (self.scene.blocks[block].holders, self.scene.blocks[block].is_gathered) = (0, true);
            self.weigh(block);
        }
    }

    /// Makes each free robot, in order, grip the nearest block in reach that has a free place.
    fn grip(&mut self) {
        let Some(gripping) = self.arena.gripping else { return };
        assert!(gripping.patience.is_none(), "the peers' robots never let go");
        for robot in 0..self.scene.robots.len() {
            let (own, blocks) = (self.scene.robots[robot], &self.scene.blocks);
            let is_open = |&block: &usize| !blocks[block].is_gathered && !self.is_carried(block);
            let gap = |block: usize| {
                let side = self.arena.blocks[block].side;
                blocks[block].pose.distance_to_square(side, own.pose.centre)
                    - self.arena.chassis.radius
            };
            let open = (0..blocks.len()).take_while(|_| own.grip.is_none()).filter(is_open);
            let in_reach = open.filter(|&block| gap(block) <= gripping.reach);
            if let Some(block) = in_reach.min_by(|&a, &b| gap(a).total_cmp(&gap(b))) {
                let offset = blocks[block].pose.to_local(own.pose.centre);
                self.scene.robots[robot].grip = Some((block, offset));
                self.scene.blocks[block].holders += 1;
                self.call(Call::Weld { robot, block, offset });
                self.weigh(block);
            }
        }
    }

    fn free(&mut self, robot: usize) {
        self.call(Call::Free { robot, pose: self.scene.robots[robot].pose });
    }

    /// Stops a block, and sets all that follows from its holders. A held block does not turn.
    fn weigh(&mut self, block: usize) {
        let (build, holders) = (self.arena.blocks[block], self.scene.blocks[block].holders);
        let mass = build.mass + holders as f32 * self.arena.chassis.mass;
        let (mass, inertia, damping) = match holders {
            0 => (mass, mass * build.side * build.side / 6.0, FLOOR_DAMPING),
            _ if self.is_carried(block) => (mass * CARRIED_WEIGHT, 0.0, 0.0),
            _ => (mass * WAITING_WEIGHT, 0.0, FLOOR_DAMPING),
        };
        self.call(Call::Drive { body: Body::Block(block), velocity: Vec2::ZERO, spin: 0.0 });
        self.call(Call::Weigh { block, mass, inertia, damping });
    }
}
