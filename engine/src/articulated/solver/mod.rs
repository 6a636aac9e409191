//! Projected Gauss-Seidel on motors, hinge limits, contacts and friction.
//!
//! Each constraint is a row y = L⁻¹ Jᵀ: its speed is y · u, and an impulse δ adds y δ to u. Sweep
//! counts are fixed, so a robot's result does not depend on its lane-mates.
//!
//! Springy contacts take two phases, like ODE's. The first has no friction. The friction limits are
//! then frozen at μ times its normal impulses, and the second phase solves everything. Damped
//! contacts take one.

mod cone;
mod damped_contacts;
mod damping;
mod friction;
mod impulses;
mod joints;
mod normals;
mod paths;
mod rows;
mod warm_start;

pub(super) use damping::Damping;
pub(super) use rows::Speeds;
pub(super) use warm_start::Remembered;

use super::collision::Contacts;
use super::components::{Columns, Hinge, Pivot};
use super::spatial::Spatial;
use super::step::Constants;
use crate::lanes::Lanes;
use damped_contacts::DampedRows;
use friction::FrictionRows;
use joints::JointRows;
use normals::NormalRows;
use paths::Paths;

/// The rows of one step. Only what it has [`Solver::remembered`] carries over to the next.
pub(super) struct Solver<L: Lanes> {
    pub speeds: Speeds<L>,
    paths: Paths,
    joints: JointRows<L>,
    contacts: ContactRows<L>,
}

#[allow(clippy::large_enum_variant, reason = "a pack has one")]
enum ContactRows<L: Lanes> {
    Springy(NormalRows<L>, FrictionRows<L>),
    /// With the speeds before the step.
    Damped(DampedRows<L>, Speeds<L>, Damping),
}

impl<L: Lanes> Solver<L> {
    pub fn new(
        hinges: &[Hinge<L>],
        pivots: &[Pivot<L>],
        expected_contacts: usize,
        constants: &Constants,
    ) -> Self {
        let (paths, slots) = (Paths::new(pivots), pivots.len());
        let contacts = match constants.damping {
            Some(damping) => ContactRows::Damped(
                DampedRows::new(slots, expected_contacts),
                Speeds::new(),
                damping,
            ),
            None => ContactRows::Springy(
                NormalRows::new(slots, expected_contacts),
                FrictionRows::new(slots, expected_contacts),
            ),
        };
        Self { speeds: Speeds::new(), joints: JointRows::new(hinges, &paths), paths, contacts }
    }

    /// The contacts that a lane's next step starts from. Springy ones start from nothing.
    pub fn remembered(&self, lane: usize) -> Vec<Remembered> {
        match &self.contacts {
            ContactRows::Damped(rows, ..) => rows.warm_start.of_lane(lane),
            ContactRows::Springy(..) => Vec::new(),
        }
    }

    pub fn remember(&mut self, lane: usize, contacts: &[Remembered]) {
        if let ContactRows::Damped(rows, ..) = &mut self.contacts {
            rows.warm_start.set_lane(lane, contacts);
        }
    }

    /// Prepares damped contacts, from robots that are factorised as assembled.
    #[inline(always)]
    pub fn weigh_bodies(&mut self, columns: &Columns<L>) {
        if let ContactRows::Damped(rows, ..) = &mut self.contacts {
            rows.weigh_bodies(columns, &self.paths);
        }
    }

    /// Takes [`Self::speeds`] from the free motion to the constrained one, and gives the impulse
    /// that the terrain applied. `targets` are the motors' target speeds.
    #[inline(always)]
    pub fn solve(
        &mut self,
        columns: &mut Columns<L>,
        contacts: &Contacts<L>,
        targets: &[L],
        constants: &Constants,
    ) -> Spatial<L> {
        let Self { speeds, paths, joints, .. } = self;
        system!(joints.build(columns, targets, constants));
        let impulse = match &mut self.contacts {
            ContactRows::Springy(normals, friction) => {
                system!(normals.build(columns, paths, contacts, constants));
                system!(for _ in 0..constants.normal_sweeps {
                    joints.sweep(speeds, constants);
                    normals.sweep(speeds, constants);
                });
                system!(friction.build(columns, paths, contacts, normals, constants));
                system!(for _ in 0..constants.friction_sweeps {
                    joints.sweep(speeds, constants);
                    normals.sweep(speeds, constants);
                    friction.sweep(speeds, constants);
                });
                normals.terrain_impulse(contacts) + friction.terrain_impulse()
            }
            ContactRows::Damped(rows, before, damping) => {
                system!(rows.build(columns, paths, contacts, damping, constants));
                system!({
                    before.recall(columns);
                    speeds.add_scaled(before, -damping.kept, columns.links.len());
                    rows.start(speeds, constants);
                    for _ in 0..damping.sweeps {
                        joints.sweep(speeds, constants);
                        rows.sweep(speeds, constants);
                    }
                    speeds.add_scaled(before, damping.kept, columns.links.len());
                    rows.finish(contacts, constants)
                })
            }
        };
        joints.store_impulses(columns);
        impulse
    }
}
