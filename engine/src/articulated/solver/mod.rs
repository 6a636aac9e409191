//! Projected Gauss-Seidel on motors, hinge limits, contacts and friction.
//!
//! Each constraint is a row y = L⁻¹ Jᵀ: its speed is y · u, and an impulse δ adds y δ to u. The
//! solve has two phases, like ODE's. The first has no friction. The friction limits are then frozen
//! at μ times its normal impulses, and the second phase solves everything. Sweep counts are fixed,
//! so a robot's result does not depend on its lane-mates.

mod friction;
mod impulses;
mod joints;
mod normals;
mod paths;
mod rows;

pub(super) use rows::Speeds;

use super::collision::Contacts;
use super::components::{Columns, Hinge, Pivot};
use super::spatial::Spatial;
use super::step::Constants;
use crate::lanes::Lanes;
use friction::FrictionRows;
use joints::JointRows;
use normals::NormalRows;
use paths::Paths;

/// The rows of one step. They are scratch: nothing in them carries over to the next.
pub(super) struct Solver<L: Lanes> {
    pub speeds: Speeds<L>,
    paths: Paths,
    joints: JointRows<L>,
    normals: NormalRows<L>,
    friction: FrictionRows<L>,
}

impl<L: Lanes> Solver<L> {
    pub fn new(hinges: &[Hinge<L>], pivots: &[Pivot<L>], expected_contacts: usize) -> Self {
        let paths = Paths::new(pivots);
        Self {
            speeds: Speeds::new(),
            joints: JointRows::new(hinges, &paths),
            paths,
            normals: NormalRows::new(pivots.len(), expected_contacts),
            friction: FrictionRows::new(pivots.len(), expected_contacts),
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
        let Self { speeds, paths, joints, normals, friction } = self;
        system!(joints.build(columns, targets, constants));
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
        joints.store_impulses(columns);
        normals.terrain_impulse(contacts) + friction.terrain_impulse()
    }
}
