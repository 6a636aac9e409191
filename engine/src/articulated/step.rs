//! One step of a pack, as the list of its systems.

use super::collision::Collisions;
use super::components::Columns;
use super::control::Controllers;
use super::factorisation::{factorise_inertia, load_bodies};
use super::integration::integrate;
use super::kinematics::place_bodies;
use super::probes::Probing;
use super::sampling::Sampling;
use super::solver::{Damping, Solver, Speeds};
use super::{Environment, FrictionModel, Physics, PositionServos};
use crate::lanes::{Lanes, Mask, Vec3};

/// [`Physics`] and [`Environment`] in the forms that the kernels use. h is the time step.
#[derive(Clone, Copy)]
pub(super) struct Constants {
    pub time_step: f32,
    pub control_period: u32,
    pub first_tick: u32,
    pub gravity: Vec3<f32>,
    pub friction: f32,
    pub friction_model: FrictionModel,
    /// Recovery / h, in 1/s.
    pub recovery_rate: f32,
    /// Compliance / h, in 1/kg.
    pub compliance: f32,
    /// Slip / h, in 1/kg.
    pub slip: f32,
    /// Servo gain / h, in 1/s.
    pub servo_rate: f32,
    pub normal_sweeps: u32,
    pub friction_sweeps: u32,
    pub sensor_noise: f64,
    pub motor_noise: f64,
    pub damping: Option<Damping>,
    pub position_servos: Option<PositionServos>,
}

impl Constants {
    pub fn new(environment: &Environment, physics: &Physics) -> Self {
        let per_step = |value: f64| (value / physics.time_step) as f32;
        Self {
            time_step: physics.time_step as f32,
            control_period: physics.control_period.max(1),
            first_tick: physics.first_tick.clamp(1, physics.control_period.max(1)),
            gravity: environment.gravity.into(),
            friction: environment.friction as f32,
            friction_model: physics.friction_model,
            recovery_rate: per_step(physics.contact_recovery),
            compliance: per_step(physics.contact_compliance),
            slip: per_step(physics.contact_slip),
            servo_rate: per_step(physics.servo_gain),
            normal_sweeps: physics.normal_sweeps,
            friction_sweeps: physics.friction_sweeps,
            sensor_noise: physics.sensor_noise,
            motor_noise: physics.motor_noise,
            damping: physics.damped_contacts.map(|it| Damping::new(it, physics.time_step)),
            position_servos: physics.position_servos,
        }
    }

    /// Whether the brain ticks after step number `step`.
    #[inline(always)]
    pub fn ticks_after(&self, step: u32) -> bool {
        step % self.control_period == self.first_tick - 1
    }

    /// In seconds.
    pub fn tick_time(&self) -> f32 {
        self.time_step * self.control_period as f32
    }
}

/// What a pack's systems keep besides its world.
pub(super) struct Systems<L: Lanes> {
    pub constants: Constants,
    pub collisions: Collisions<L>,
    pub solver: Solver<L>,
    pub controllers: Controllers<L>,
    pub probing: Probing<L>,
    pub sampling: Sampling,
}

impl<L: Lanes> Systems<L> {
    /// Finds how heavy each body feels, which damped contacts scale with. The robots are left at
    /// the origin, unturned, so that no start changes the rounding.
    pub fn weigh_bodies(&mut self, columns: &mut Columns<L>) {
        let Self { constants, solver, controllers, .. } = self;
        if constants.damping.is_some() {
            columns.whole.rotation.scalar = L::splat(1.0);
            place(columns);
            factorise(columns, &controllers.targets, &mut solver.speeds, constants);
            system!(solver.weigh_bodies(columns));
        }
    }

    /// Takes step number `step`, from bodies that are placed to bodies that are placed. Gives the
    /// lanes that have not diverged.
    #[inline(always)]
    pub fn step(&mut self, columns: &mut Columns<L>, step: u32) -> Mask<L> {
        let Self { constants, collisions, solver, controllers, probing, sampling } = self;
        collisions.find_contacts(columns);
        controllers.aim_motors(columns, constants);
        factorise(columns, &controllers.targets, &mut solver.speeds, constants);
        let impulse = solver.solve(columns, &collisions.contacts, &controllers.targets, constants);
        let is_sound = system!(integrate(columns, &solver.speeds, impulse, constants));
        let imu = place_and_track(columns, step, constants);
        if constants.ticks_after(step) {
            system!(controllers.think(columns, imu, step, constants));
            sampling.sample(columns);
            if !controllers.is_driven {
                sampling.steer(columns.turns, 0..L::WIDTH);
            }
        }
        probing.observe(columns, &controllers.targets, constants.time_step);
        is_sound
    }
}

/// Places the bodies, and gives what an IMU at the root's origin feels, in world axes: the second
/// difference of its position less gravity, and its spin. Its first reading is that of rest.
#[inline(always)]
fn place_and_track<L: Lanes>(
    columns: &mut Columns<L>,
    step: u32,
    constants: &Constants,
) -> [Vec3<L>; 2] {
    let last_centre = columns.root.centre;
    place(columns);
    let (whole, has_moved) = (&mut *columns.whole, Mask::splat(step > 0));
    let displacement =
        whole.velocity * L::splat(constants.time_step) - (columns.root.centre - last_centre);
    let change = displacement.only(has_moved) - whole.displacement;
    whole.displacement = displacement.only(has_moved);
    let acceleration = change * L::splat(1.0 / (constants.time_step * constants.time_step));
    [
        acceleration - Vec3::splat(constants.gravity),
        columns.outward[0].twist.angular.only(has_moved),
    ]
}

fn factorise<L: Lanes>(
    columns: &mut Columns<L>,
    targets: &[L],
    speeds: &mut Speeds<L>,
    constants: &Constants,
) {
    system!(load_bodies(columns, constants));
    system!(factorise_inertia(columns, targets, speeds));
}

pub(super) fn place<L: Lanes>(columns: &mut Columns<L>) {
    system!(place_bodies(columns));
}
