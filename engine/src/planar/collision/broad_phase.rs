//! The pairs of bodies that may touch or grip before the lists are next made.
//!
//! The lists are in order of the bodies' indices, and every pair is tested exactly before use, so
//! when they are made changes no result.

use crate::lanes::{Lanes, Mask, read_lane};
use crate::planar::Arena;
use crate::planar::layout::{
    BODIES_PER_WRITER, BodyColumns, CellGrid, CellGrids, Circles, WorkList,
};
use crate::planar::plane::Vec2;

/// How much more than needed the lists take in, in metres. They last until some body has drifted
/// half of this.
const SKIN: f32 = 1.1;
/// More than rounding takes from a distance in the largest arena, in metres.
const ROUNDING: f32 = 1e-3;

/// Two bodies' indices, and a distance between their centres past which they can neither touch nor
/// grip in a step.
pub type PairList<L> = WorkList<L, 3>;

/// A pack's near pairs, but for those within one rigid body.
pub struct BroadPhase<L: Lanes> {
    pub robots: PairList<L>,
    pub robots_and_blocks: PairList<L>,
    pub blocks: PairList<L>,
    /// The square of the farthest that any body has been from its anchor.
    pub drift: f32,
}

impl<L: Lanes> BroadPhase<L> {
    pub fn new(arena: &Arena, trials: usize) -> Self {
        let (robots, blocks) = (arena.robots as usize, arena.blocks.len());
        Self {
            robots: PairList::with_capacity(trials * robots * robots),
            robots_and_blocks: PairList::with_capacity(trials * robots * blocks),
            blocks: PairList::with_capacity(trials * blocks * blocks),
            drift: 0.0,
        }
    }

    /// Whether two bodies that are not listed may have come near.
    pub fn is_stale(&self) -> bool {
        4.0 * self.drift > SKIN * SKIN
    }

    /// Makes the lists afresh for these trials.
    #[inline(always)]
    pub fn rebuild(
        &mut self,
        arena: &Arena,
        columns: &mut BodyColumns,
        grids: &mut CellGrids<L>,
        trials: &[usize],
    ) {
        for list in [&mut self.robots, &mut self.robots_and_blocks, &mut self.blocks] {
            list.clear();
        }
        let margin = arena.contact_margin() + ROUNDING;
        let gripping = margin.max(arena.reach() + ROUNDING);
        for &trial in trials {
            grids.fill(columns, trial);
            let (robots, blocks) = (&grids.robots, &grids.blocks);
            add::<L, true>(&mut self.robots, [robots, robots], margin);
            add::<L, false>(&mut self.robots_and_blocks, [robots, blocks], gripping);
            add::<L, true>(&mut self.blocks, [blocks, blocks], margin);
        }
        for (anchors, place) in columns.anchors.iter_mut().zip(&*columns.places) {
            anchors.pairs = place.centre;
        }
        self.drift = 0.0;
    }
}

/// Pairs each body of one grid with the later ones of another, if their bounding circles may come
/// within `gap`.
#[inline(always)]
fn add<L: Lanes, const IS_ONE_KIND: bool>(
    list: &mut PairList<L>,
    [firsts, seconds]: [&CellGrid<L>; 2],
    gap: f32,
) {
    for (chunk, circles) in firsts.in_order().chunks(BODIES_PER_WRITER).enumerate() {
        let mut writer = list.writer(circles.len() * seconds.len());
        for (number, own) in (chunk * BODIES_PER_WRITER..).zip(circles) {
            let (centre, body) = (Vec2::splat(own.centre), L::splat(own.body));
            let (first, reach) = (writer.len(), own.radius + gap);
            seconds.search(
                own.centre,
                reach + SKIN,
                if IS_ONE_KIND { number + 1 } else { 0 },
                #[inline(always)]
                |others| {
                    let limit = others.radius + (reach + SKIN);
                    let mut is_near = (others.centre - centre).square().below(limit * limit);
                    if IS_ONE_KIND {
                        is_near &= others.body.above_signed(body);
                    }
                    for lane in is_near.set_lanes() {
                        let other: Circles<f32> = read_lane::<L, _, _>(others, lane);
                        let is_apart = other.rigid_body.to_bits() != own.rigid_body.to_bits();
                        writer.append(
                            [own.body, other.body, other.radius + reach],
                            Mask::splat(is_apart),
                        );
                    }
                },
            );
            if !seconds.has_one_cell() {
                writer.sort_from(first, 1);
            }
        }
        writer.finish::<L>();
    }
}
