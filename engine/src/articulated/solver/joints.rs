//! The rows of motors and hinge limits. Both act along a hinge, so they share one row.
//!
//! **Motor.** The speed s should equal a target, with a torque of at most τ. The armature ε in the
//! factorisation only speeds convergence: the free motion already got the impulse ε (target - s₀),
//! so the real impulse is P = λ + ε (target - s), and λ grows by (target - s) / (y · y), clamped so
//! that |P| ≤ τ h. The clamp treats ε's share as fixed; the exact step overshoots and diverges.
//!
//! **Limit.** Past a limit by an angle θ, a body has sunk r θ into its parent at the lever arm r.
//! The row is that contact's normal row (see `normals`) divided by r. Under MuJoCo's law (see
//! `damping`), the depth is θ, and w is the row's own y · y.

use super::paths::{Paths, Slots};
use super::rows::{Block, Constraint, Rows, Speeds};
use crate::articulated::components::{Columns, Hinge, Turn};
use crate::articulated::step::Constants;
use crate::lanes::{Lanes, Mask, lane_struct};
use bytemuck::Zeroable;

lane_struct! {
    /// `step` is the impulse that undoes an error of 1 rad/s, and so negative.
    struct MotorRow<L> { target: L, armature: L, max_impulse: L, step: L, impulse: L }
}

lane_struct! {
    /// `direction` is ±1 away from the limit that is passed, or 0.
    struct LimitRow<L> { direction: L, target: L, compliance: L, step: L, impulse: L }
}

#[derive(Clone)]
struct Joint<L: Lanes> {
    motor: MotorRow<L>,
    limit: LimitRow<L>,
    is_at_limit: bool,
    /// A position servo has had its say in the free motion, and its motor row stays idle.
    is_sprung: Mask<L>,
}

/// The hinges of slots `first` and `first + 1`, which share a pair of rows.
struct Neighbours {
    first: usize,
    /// The hinges that carry their bodies.
    hinges: Slots,
    /// The same without these two.
    inner: Slots,
    has_motor: bool,
}

/// Neighbours that swing freely in every lane have no rows.
pub(super) struct JointRows<L: Lanes> {
    neighbours: Vec<Neighbours>,
    /// For each pair of rows, which of the neighbours it is for.
    constrained: Vec<usize>,
    rows: Rows<L>,
    /// For each pair of rows, and then some to spare.
    joints: Vec<[Joint<L>; 2]>,
}

impl<L: Lanes> JointRows<L> {
    pub fn new(hinges: &[Hinge<L>], paths: &Paths) -> Self {
        let from = |first: usize| {
            let second = (first + 1).min(hinges.len() - 1);
            let has_motor = hinges[first..=second].iter().any(|it| it.holds_speed.any());
            let hinges = paths.to(L::splat(first as f32)) | paths.to(L::splat(second as f32));
            Neighbours { first, hinges, inner: hinges.without(first).without(second), has_motor }
        };
        let pairs = hinges.len() / 2;
        let (motor, limit, is_sprung) = Zeroable::zeroed();
        let idle = Joint { motor, limit, is_at_limit: false, is_sprung };
        Self {
            neighbours: (1..hinges.len()).step_by(2).map(from).collect(),
            constrained: Vec::with_capacity(pairs),
            rows: Rows::with_capacity(pairs, hinges.len()),
            joints: vec![[idle.clone(), idle]; pairs],
        }
    }

    #[inline(always)]
    pub fn build(&mut self, columns: &Columns<L>, targets: &[L], constants: &Constants) {
        self.rows.clear();
        self.constrained.clear();
        for (index, &Neighbours { first, hinges, has_motor, .. }) in
            self.neighbours.iter().enumerate()
        {
            let second = (first + 1).min(columns.hinges.len() - 1);
            if has_motor || is_at_limit(columns, first) || is_at_limit(columns, second) {
                self.rows.lay_out(hinges);
                self.constrained.push(index);
            }
        }
        for (pair, &index) in self.constrained.iter().enumerate() {
            let Neighbours { first, inner, .. } = &self.neighbours[index];
            self.rows.fill_for_hinges(pair, columns.pivots, *first, inner);
        }
        self.rows.finish(&columns.root.factor);
        for ((joints, rows), &index) in
            self.joints.iter_mut().zip(self.rows.blocks()).zip(&self.constrained)
        {
            let first = self.neighbours[index].first;
            for (slot, (joint, &mobility)) in (first..).zip(joints.iter_mut().zip(&rows.mobility)) {
                joint.aim(columns, slot, targets, mobility, constants);
            }
        }
    }

    #[inline(always)]
    pub fn sweep(&mut self, speeds: &mut Speeds<L>, constants: &Constants) {
        self.rows.sweep(&mut self.joints, speeds, constants);
    }

    #[inline(always)]
    pub fn store_impulses(&self, columns: &mut Columns<L>) {
        for (joints, &index) in self.joints.iter().zip(&self.constrained) {
            for (turn, joint) in
                columns.turns[self.neighbours[index].first..].iter_mut().zip(joints)
            {
                turn.impulse = joint.is_sprung.select(turn.impulse, joint.motor.impulse);
            }
        }
    }
}

/// Whether it is so in any lane.
#[inline(always)]
fn is_at_limit<L: Lanes>(columns: &Columns<L>, slot: usize) -> bool {
    let ([least, most], angle) = (columns.hinges[slot].limits, columns.turns[slot].angle);
    (angle.below(least) | angle.above(most)).any()
}

impl<L: Lanes> Constraint<L> for [Joint<L>; 2] {
    #[inline(always)]
    fn targets(&self, _: &Constants) -> [L; 2] {
        [self[0].motor.target, self[1].motor.target]
    }

    #[inline(always)]
    fn relax(&mut self, rows: &Block<L>, errors: [L; 2], _: &Constants) -> [L; 2] {
        let first = self[0].relax(errors[0], rows.mobility[0]);
        [first, self[1].relax(rows.coupling[0].mul_add(first, errors[1]), rows.mobility[1])]
    }
}

impl<L: Lanes> Joint<L> {
    /// Makes it that of the hinge in `slot`, or idle if the pack has no such slot.
    #[inline(always)]
    fn aim(
        &mut self,
        columns: &Columns<L>,
        slot: usize,
        targets: &[L],
        mobility: L,
        constants: &Constants,
    ) {
        let Some(hinge) = columns.hinges.get(slot) else {
            (self.motor, self.is_at_limit) = (MotorRow::zeroed(), false);
            return;
        };
        let turn = &columns.turns[slot];
        let has_row = !hinge.is_sprung;
        self.is_sprung = hinge.is_sprung;
        self.motor = MotorRow {
            target: match constants.damping {
                Some(damping) => targets[slot] - turn.speed * damping.kept,
                None => targets[slot],
            },
            armature: has_row.keep(hinge.armature),
            max_impulse: has_row.keep(hinge.max_torque * constants.time_step),
            step: L::splat(-1.0) / mobility,
            impulse: has_row.keep(turn.impulse),
        };
        self.is_at_limit = is_at_limit(columns, slot);
        if self.is_at_limit {
            self.limit = LimitRow::new(hinge, turn, mobility, constants);
        }
    }

    /// Takes how far the speed is above the motor's target, and gives the change in the impulse.
    #[inline(always)]
    fn relax(&mut self, error: L, mobility: L) -> L {
        let Self { motor, limit, .. } = self;
        let least = motor.armature.mul_sub(error, motor.max_impulse + motor.impulse);
        let most = motor.armature.mul_add(error, motor.max_impulse - motor.impulse);
        let change = (error * motor.step).within(least, most);
        motor.impulse += change;
        if !self.is_at_limit {
            return change;
        }

        let speed = mobility.mul_add(change, error + motor.target);
        let wanted = speed
            .mul_add(-limit.direction, limit.impulse.mul_add(-limit.compliance, limit.target))
            * limit.step;
        let push = wanted.greater(-limit.impulse);
        limit.impulse += push;
        push.mul_add(limit.direction, change)
    }
}

impl<L: Lanes> LimitRow<L> {
    #[inline(always)]
    fn new(hinge: &Hinge<L>, turn: &Turn<L>, mobility: L, constants: &Constants) -> Self {
        let (under, over) = (hinge.limits[0] - turn.angle, turn.angle - hinge.limits[1]);
        let is_over = over.above(L::zero());
        let is_past = is_over | under.above(L::zero());
        let depth = under.greater(over);
        let (target, compliance) = if let Some(damping) = constants.damping {
            let (target, ratio) = damping.at_depth(depth);
            (target, ratio * mobility)
        } else {
            let lever = is_over.select(hinge.levers[1], hinge.levers[0]);
            (depth * constants.recovery_rate, L::splat(constants.compliance) / (lever * lever))
        };
        Self {
            direction: is_past.keep(is_over.negate(L::splat(1.0))),
            target: is_past.keep(target),
            compliance,
            step: is_past.keep((mobility + compliance).inverse()),
            impulse: L::zero(),
        }
    }
}
