//! Reading a pack's robots between steps.

use super::components::{Frame, Placement, Root, Turn, Whole};
use super::pack::Pack;
use super::rig::Axes;
use super::{Moment, Pose};
use crate::lanes::{Lanes, read_lane};
use glam::{DQuat, DVec3};
use hecs::ArchetypeColumn;

/// The columns that tell where robots are, borrowed once for all lanes.
pub(super) struct View<'a, L: Lanes> {
    pack: &'a Pack<L>,
    pub whole: ArchetypeColumn<'a, Whole<L>>,
    pub root: ArchetypeColumn<'a, Root<L>>,
    pub turns: ArchetypeColumn<'a, Turn<L>>,
    placements: ArchetypeColumn<'a, Placement<L>>,
}

impl<'a, L: Lanes> View<'a, L> {
    pub fn new(pack: &'a Pack<L>) -> Self {
        let (whole, root) = (pack.column(), pack.column());
        Self { pack, whole, root, turns: pack.column(), placements: pack.column() }
    }

    pub fn moment(&self, lane: usize) -> Moment {
        let mut moment = Moment::default();
        self.update(&mut moment, lane);
        moment
    }

    /// Brings a lane's moment up to date, in the memory that it has.
    pub fn update(&self, moment: &mut Moment, lane: usize) {
        let origin = DVec3::from(self.root[0].origin.lane(lane));
        let pose = |(placement, axes): (&Placement<L>, &Axes)| {
            let frame: Frame<f32> = read_lane::<L, _, _>(&placement.frame, lane);
            let rotation = DQuat::from(frame.rotation).normalize() * axes.rotation.inverse();
            let translation = origin + DVec3::from(frame.position) - rotation * axes.origin;
            Pose { rotation, translation }
        };
        moment.poses.clear();
        moment.poses.extend(self.placements.iter().zip(&self.pack.axes[lane]).map(pose));
        moment.steps = self.pack.steps_of(lane);
        moment.readings = self.pack.systems.probing.readings(lane, moment.steps);
        self.pack.systems.sampling.read(lane, &mut moment.readings);
    }
}
