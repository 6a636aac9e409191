//! A pack: a few trials in one hecs world, one per lane.

use super::collision::Collisions;
use super::components::{
    CORNER_GROUP, Columns, Hinge, Link, Load, Outline, Outward, Parents, Pivot, Placed, Placement,
    Root, Turn, Whole,
};
use super::control::Controllers;
use super::probes::Probing;
use super::rig::{self, Axes, Rig, RiggedBody};
use super::sampling::Sampling;
use super::solver::Solver;
use super::step::{Constants, Systems, place};
use super::view::View;
use super::{Diverged, Environment, Moment, Physics, Trial};
use crate::lanes::{Lanes, Mask, fields_mut, write_lane};
use bytemuck::{Pod, Zeroable};
use glam::{DQuat, DVec3};
use hecs::{Archetype, ArchetypeColumn, ArchetypeColumnMut, Component, World};

/// Looks at the columns after a step, given its number, and says whether to stop there.
pub(super) type Halt<'a, L> = &'a mut dyn FnMut(&Columns<L>, u32) -> bool;

pub(super) struct Pack<L: Lanes> {
    world: World,
    pub systems: Systems<L>,
    /// The number of steps taken.
    pub steps: u32,
    /// Each lane's bodies' own frames, in its model.
    pub axes: Vec<Vec<Axes>>,
    divergences: Vec<Option<Diverged>>,
}

impl<L: Lanes> Pack<L> {
    /// Puts up to [`Lanes::WIDTH`] trials at their starts.
    pub fn new(trials: &[&Trial], environment: &Environment, physics: &Physics) -> Self {
        Self::with_rigs(trials, &Rig::of_trials(trials, physics), environment, physics)
    }

    /// The same, for trials whose models are already rigged.
    pub fn with_rigs(
        trials: &[&Trial],
        rigs: &[Rig],
        environment: &Environment,
        physics: &Physics,
    ) -> Self {
        let slots = rigs.iter().map(|rig| rig.bodies.len()).max().expect("a pack has a trial");
        let mut world = World::new();
        world.spawn_batch((0..slots).map(|slot| body_slot::<L>(rigs, slot))).for_each(drop);
        world.spawn((Whole::<L>::zeroed(), Root::<L>::zeroed()));

        // Enough for every body to lie on a face and be wedged as well, so that steps do not allocate.
        let expected_contacts = 32 + 12 * slots;
        let constants = Constants::new(environment, physics);
        let systems = Systems {
            constants,
            collisions: Collisions::new(
                rigs,
                slots,
                environment,
                physics.self_collision,
                expected_contacts,
            ),
            solver: Solver::new(&column(&world), &column(&world), expected_contacts, &constants),
            controllers: Controllers::new(trials, rigs, slots, environment),
            probing: Probing::new(trials, slots),
            sampling: Sampling::new(trials),
        };
        let axes =
            rigs.iter().map(|rig| rig.bodies.iter().map(|body| body.axes).collect()).collect();
        let mut pack =
            Self { world, systems, steps: 0, axes, divergences: vec![None; trials.len()] };
        pack.with_columns(|columns, systems| systems.weigh_bodies(columns));
        pack.with_columns(|columns, _| start(columns, trials, environment));
        pack.with_columns(|columns, systems| systems.probing.start(columns));
        pack
    }

    /// Borrows the world's columns.
    pub fn with_columns<R>(
        &mut self,
        work: impl FnOnce(&mut Columns<L>, &mut Systems<L>) -> R,
    ) -> R {
        let world = &self.world;
        let mut columns = Columns {
            links: &column(world),
            hinges: &column(world),
            parents: &column(world),
            outlines: &column(world),
            turns: &mut column_mut(world),
            placements: &mut column_mut(world),
            placed: &mut column_mut(world),
            outward: &mut column_mut(world),
            loads: &mut column_mut(world),
            pivots: &mut column_mut(world),
            whole: &mut column_mut(world)[0],
            root: &mut column_mut(world)[0],
        };
        work(&mut columns, &mut self.systems)
    }

    /// One component of every slot, in order.
    pub fn column<T: Component>(&self) -> ArchetypeColumn<'_, T> {
        column(&self.world)
    }

    /// Steps until `end` steps have been taken, or every trial has diverged.
    pub fn advance_to(&mut self, end: u32) {
        self.advance_until(end, None);
    }

    /// The same, but it stops early after a step at which `halts` says so.
    pub fn advance_until(&mut self, mut end: u32, mut halts: Option<Halt<L>>) {
        let (first, mut divergences) = (self.steps, std::mem::take(&mut self.divergences));
        self.with_columns(|columns, systems| {
            system!(for step in first..end {
                if !columns.root.is_live.any() {
                    break;
                }
                crate::interruption::point();
                let is_sound = systems.step(columns, step);
                for lane in (columns.root.is_live & !is_sound).set_lanes() {
                    divergences[lane] =
                        Some(Diverged { step: step + systems.controllers.head_start(lane) });
                }
                columns.root.is_live &= is_sound;
                if halts.as_mut().is_some_and(|halts| halts(columns, step)) {
                    end = step + 1;
                    break;
                }
            })
        });
        (self.steps, self.divergences) = (first.max(end), divergences);
    }

    pub fn divergence(&self, lane: usize) -> Option<Diverged> {
        self.divergences[lane]
    }

    /// The number of steps that a lane's trial has taken.
    pub fn steps_of(&self, lane: usize) -> u32 {
        self.steps + self.systems.controllers.head_start(lane)
    }

    /// Spends no more work on a lane's contacts. Its state means nothing from now on.
    pub fn retire(&mut self, lane: usize) {
        column_mut::<Root<L>>(&self.world)[0].is_live.set_lane(lane, false);
    }

    pub fn moment(&self, lane: usize) -> Moment {
        View::new(self).moment(lane)
    }
}

fn archetype<T: Component>(world: &World) -> &Archetype {
    world.archetypes().find(|archetype| archetype.has::<T>()).expect("a pack has every component")
}

fn column<T: Component>(world: &World) -> ArchetypeColumn<'_, T> {
    archetype::<T>(world).get::<&T>().expect("the archetype has this component")
}

fn column_mut<T: Component>(world: &World) -> ArchetypeColumnMut<'_, T> {
    archetype::<T>(world).get::<&mut T>().expect("the archetype has this component")
}

/// The components of one slot. Lanes beyond the trials repeat the first, but are not live.
fn body_slot<L: Lanes>(rigs: &[Rig], slot: usize) -> impl hecs::Bundle + use<L> {
    let bodies: Vec<Option<&RiggedBody>> =
        (0..L::WIDTH).map(|lane| rigs.get(lane).unwrap_or(&rigs[0]).bodies.get(slot)).collect();
    let any_parent = bodies.iter().flatten().next().map_or(0, |body| body.parent);
    let (mut link, mut hinge, mut pivot) =
        (Link::<L>::zeroed(), Hinge::<L>::zeroed(), Pivot::<L>::zeroed());
    let mut parents = Parents::<L>(Vec::new());
    for (lane, body) in bodies.iter().enumerate() {
        let (own_link, own_hinge) =
            body.map_or_else(rig::absent_body, |body| (body.link, body.hinge));
        write_lane::<L, _, _>(&mut link, lane, &own_link);
        write_lane::<L, _, _>(&mut hinge, lane, &own_hinge);
        write_lane::<L, _, _>(
            &mut pivot.carries,
            lane,
            &[slot, body.map_or(slot, |body| body.subtree_end)].map(|slot| slot as f32),
        );

        let parent = body.map_or(any_parent, |body| body.parent);
        let index =
            parents.0.iter().position(|&(known, _)| known == parent).unwrap_or(parents.0.len());
        if index == parents.0.len() {
            parents.0.push((parent, Mask::zeroed()));
        }
        parents.0[index].1.set_lane(lane, true);
    }
    let outline = Outline::<L> {
        corners: interleave::<L, _, _>(&bodies, CORNER_GROUP, |outline| &outline.corners),
        rims: interleave::<L, _, _>(&bodies, 1, |outline| &outline.rims),
        colliders: interleave::<L, _, _>(&bodies, 1, |outline| &outline.colliders),
    };
    let derived = (
        Placement::<L>::zeroed(),
        Placed::<L>::zeroed(),
        Outward::<L>::zeroed(),
        Load::<L>::zeroed(),
    );
    (
        link,
        hinge,
        parents,
        outline,
        Turn::<L>::zeroed(),
        pivot,
        derived.0,
        derived.1,
        derived.2,
        derived.3,
    )
}

/// Lays each lane's list side by side, and fills up with NaN to a `multiple` of slots.
fn interleave<L: Lanes, Wide: Pod, Narrow: Pod>(
    bodies: &[Option<&RiggedBody>],
    multiple: usize,
    list: impl Fn(&Outline<f32>) -> &Vec<Narrow>,
) -> Vec<Wide> {
    let mut filler = Wide::zeroed();
    fields_mut::<f32, _>(&mut filler).fill(f32::NAN);
    let longest = bodies.iter().flatten().map(|body| list(&body.outline).len()).max();
    let mut items = vec![filler; longest.unwrap_or(0).next_multiple_of(multiple)];
    for (lane, body) in bodies.iter().enumerate() {
        for (wide, narrow) in items.iter_mut().zip(body.iter().flat_map(|body| list(&body.outline)))
        {
            write_lane::<L, _, _>(wide, lane, narrow);
        }
    }
    items
}

fn start<L: Lanes>(columns: &mut Columns<L>, trials: &[&Trial], environment: &Environment) {
    for lane in 0..L::WIDTH {
        let Trial { model, start, clock, .. } = **trials.get(lane).unwrap_or(&trials[0]);
        let origin = DVec3::new(start.x, start.y, rig::starting_height(model, start, environment));
        let rotation = DQuat::from_rotation_z(start.azimuth);
        let moment: DVec3 = model.bodies.iter().map(|body| body.centre * body.mass).sum();
        let centre = origin + rotation * moment / model.mass();
        let whole = Whole::<f32> {
            centre: centre.into(),
            rotation: rotation.into(),
            clock: clock as f32,
            ..Zeroable::zeroed()
        };
        write_lane::<L, _, _>(columns.whole, lane, &whole);
        columns.root.is_live.set_lane(lane, lane < trials.len());
    }
    place(columns);
}
