//! Running measurements that a task asks for. One that no trial of a pack asks for is not computed.

use super::components::{Columns, Hinge, Turn};
use super::{RouteProgress, Trial};
use crate::lanes::{Lanes, Mask, Quat, lane_struct, read_lane};
use bytemuck::Zeroable;
use glam::DVec2;
use std::f64::consts::TAU;

/// What to measure at every step of a trial. By default, nothing. No probe changes the motion.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Probes {
    /// The x and y, in m, of the point for [`Readings::mean_distance`].
    pub distance_to: Option<DVec2>,
    /// Whether to take [`Readings::work`].
    pub work: bool,
    /// Whether to take [`Readings::path_length`].
    pub path_length: bool,
    /// Whether to take [`Readings::turn`].
    pub turn: bool,
    /// For [`Readings::upright_turn`], the tilt that ends it, in rad.
    pub upright_within: Option<f64>,
}

/// What the probes have measured since the start. One that was not asked for reads 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Readings {
    /// The mean over the steps of the horizontal distance from the robot's origin to
    /// [`Probes::distance_to`], in m.
    pub mean_distance: f64,
    /// The work that the motors have done, in J. A motor that brakes or holds still does none.
    pub work: f64,
    /// The length of the path of the centre of mass, seen from above, in m.
    pub path_length: f64,
    /// How far the root's x axis has turned, anticlockwise from above, in rad. Whole turns count.
    pub turn: f64,
    /// The same from tick to tick of the brain, until the root's z axis has tilted too far.
    pub upright_turn: f64,
    /// How far the robot has come along [`Trial::route`].
    pub route: RouteProgress,
}

lane_struct! {
    /// Kahan's compensated sum. A plain one would drop most of each term after a million steps.
    struct Sum<L> { total: L, excess: L }
}

impl<L: Lanes> Sum<L> {
    #[inline(always)]
    fn add(&mut self, term: L) {
        let term = term - self.excess;
        let total = self.total + term;
        *self = Self { total, excess: (total - self.total) - term };
    }
}

lane_struct! {
    /// The probes of each lane. The order of the fields is part of the snapshot format.
    pub(super) struct Meters<L> {
        /// 1 for each probe that is asked for, in the order of [`Probes`].
        asked: [L; 4],
        point: [L; 2],
        pub distance: L,
        work: Sum<L>,
        path_length: Sum<L>,
        /// The x and y of the root's x axis, at the start and now.
        first_facing: [L; 2],
        facing: [L; 2],
        /// How often that axis has passed -x anticlockwise, less how often clockwise.
        laps: L,
    }
}

/// The system that takes a pack's readings.
pub(super) struct Probing<L: Lanes> {
    pub meters: Meters<L>,
    /// Each hinge's speed before the step.
    speeds: Vec<L>,
    /// Whether any lane asks for each probe.
    wanted: [bool; 4],
}

impl<L: Lanes> Probing<L> {
    pub fn new(trials: &[&Trial], slots: usize) -> Self {
        let mut meters = Meters::<L>::zeroed();
        for (lane, trial) in trials.iter().enumerate() {
            let Probes { distance_to, work, path_length, turn, .. } = trial.probes;
            let asked = [distance_to.is_some(), work, path_length, turn].map(f32::from);
            let point = distance_to.unwrap_or_default().as_vec2().to_array();
            let fields = meters.asked.iter_mut().chain(&mut meters.point);
            for (field, value) in fields.zip(asked.into_iter().chain(point)) {
                field.set_lane(lane, value);
            }
        }
        Self { meters, speeds: vec![L::zero(); slots], wanted: [false; 4] }
    }

    /// Takes the robots as they stand for their start.
    pub fn start(&mut self, columns: &Columns<L>) {
        let facing = facing(columns.whole.rotation);
        (self.meters.first_facing, self.meters.facing) = (facing, facing);
        self.resume(columns);
    }

    /// Catches up with meters and robots that were set from outside.
    pub fn resume(&mut self, columns: &Columns<L>) {
        self.wanted = self.meters.asked.map(|asked| asked.above(L::zero()).any());
        self.speeds.iter_mut().zip(&*columns.turns).for_each(|(speed, turn)| *speed = turn.speed);
    }

    /// Takes in the step just done, in which the motors' target speeds were `targets`.
    #[inline(always)]
    pub fn observe(&mut self, columns: &Columns<L>, targets: &[L], time_step: f32) {
        let (meters, [distance, work, path_length, turn]) = (&mut self.meters, self.wanted);
        if distance {
            let origin = columns.root.origin;
            meters.distance += length(origin.x - meters.point[0], origin.y - meters.point[1]);
        }
        if work {
            let mut total = L::zero();
            for (slot, before) in self.speeds.iter_mut().enumerate().skip(1) {
                let turn = &columns.turns[slot];
                let work = motor_work(&columns.hinges[slot], turn, targets[slot], *before);
                total += work.greater(L::zero());
                *before = turn.speed;
            }
            meters.work.add(total);
        }
        if path_length {
            let velocity = columns.whole.velocity;
            meters.path_length.add(length(velocity.x, velocity.y) * time_step);
        }
        if turn {
            meters.face(facing(columns.whole.rotation));
        }
    }

    /// One lane's readings after its `steps` steps.
    pub fn readings(&self, lane: usize, steps: u32) -> Readings {
        let meters: Meters<f32> = read_lane::<L, _, _>(&self.meters, lane);
        // Adding 0 clears the sign of a zero, which lane-mates can flip.
        let angle = |[x, y]: [f32; 2]| libm::atan2(f64::from(y) + 0.0, f64::from(x) + 0.0);
        let values = [
            f64::from(meters.distance) / f64::from(steps.max(1)),
            meters.work.total.into(),
            meters.path_length.total.into(),
            angle(meters.facing) - angle(meters.first_facing) + TAU * f64::from(meters.laps),
        ];
        let [mean_distance, work, path_length, turn] =
            std::array::from_fn(
                |index| if meters.asked[index] > 0.0 { values[index] } else { 0.0 },
            );
        Readings { mean_distance, work, path_length, turn, ..Readings::default() }
    }
}

impl<L: Lanes> Meters<L> {
    /// Counting laps is exact, where a sum of the spin about z would count a wobble as a turn.
    #[inline(always)]
    fn face(&mut self, [x, y]: [L; 2]) {
        let ([last_x, last_y], zero) = (self.facing, L::zero());
        let sine = last_x * y - last_y * x;
        let gains: Mask<L> = last_y.at_least(zero) & y.below(zero) & sine.above(zero);
        let loses: Mask<L> = last_y.below(zero) & y.at_least(zero) & sine.below(zero);
        self.laps += gains.keep(L::splat(1.0)) - loses.keep(L::splat(1.0));
        self.facing = [x, y];
    }
}

#[inline(always)]
fn length<L: Lanes>(x: L, y: L) -> L {
    (x * x + y * y).sqrt()
}

/// The x and y of the turned x axis.
#[inline(always)]
fn facing<L: Lanes>(rotation: Quat<L>) -> [L; 2] {
    let axis = rotation.to_matrix().x;
    [axis.x, axis.y]
}

/// The impulse P = λ + ε (target - speed) that a motor really gave in the last step, in N m s.
/// A real rotor's share of ε is a load on the motor, and not part of its torque.
#[inline(always)]
pub(super) fn motor_impulse<L: Lanes>(hinge: &Hinge<L>, turn: &Turn<L>, target: L) -> L {
    turn.impulse + (hinge.armature - hinge.rotor) * (target - turn.speed)
}

/// That impulse times the mean of the hinge's speeds `before` and after it, in J.
#[inline(always)]
pub(super) fn motor_work<L: Lanes>(hinge: &Hinge<L>, turn: &Turn<L>, target: L, before: L) -> L {
    motor_impulse(hinge, turn, target) * (before + turn.speed) * 0.5
}
