//! Finding where shapes overlap. Contacts are made afresh in every step.
//!
//! Whatever is remembered between steps only skips tests that are sure to find nothing, so the
//! contacts and their order follow from a robot's pose alone.

mod box_pair;
mod contacts;
mod ground;
mod obstacles;
mod own_bodies;
mod planes;
mod queue;
mod tiles;

pub(super) use contacts::{Contact, Contacts};

use super::Environment;
use super::components::Columns;
use super::rig::Rig;
use crate::lanes::Lanes;
use ground::Ground;
use obstacles::Obstacles;
use own_bodies::OwnBodies;
use planes::{Plane, Planes};
use queue::Queue;

pub(super) struct Collisions<L: Lanes> {
    pub contacts: Contacts<L>,
    has_floor: bool,
    ground: Option<Ground<L>>,
    own_bodies: Option<OwnBodies<L>>,
    obstacles: Option<Obstacles<L>>,
    planes: Planes<L>,
    queue: Queue<L>,
}

impl<L: Lanes> Collisions<L> {
    pub fn new(
        rigs: &[Rig],
        slots: usize,
        environment: &Environment,
        self_collision: bool,
        expected_contacts: usize,
    ) -> Self {
        Self {
            contacts: Contacts::with_capacity(expected_contacts),
            has_floor: environment.has_flat_floor(),
            ground: environment.height_map.as_ref().map(|map| Ground::new(map, rigs, slots)),
            own_bodies: self_collision.then(|| OwnBodies::new(rigs, slots)),
            obstacles: (!environment.obstacles.is_empty())
                .then(|| Obstacles::new(&environment.obstacles)),
            planes: Planes::with_capacity(slots * (4 + environment.obstacles.len().min(16))),
            queue: Queue::new(),
        }
    }

    /// Contacts within a robot come first, so that few slots need a second body's rows.
    #[inline(always)]
    pub fn find_contacts(&mut self, columns: &Columns<L>) {
        let Self { contacts, planes, queue, .. } = self;
        contacts.clear();
        if let Some(own_bodies) = &mut self.own_bodies {
            system!(own_bodies.collide(columns, queue, contacts));
        }
        if let Some(obstacles) = &mut self.obstacles {
            system!(obstacles.collide(columns, planes, queue, contacts));
        }
        queue.flush(contacts);
        if self.has_floor {
            system!(for slot in 0..columns.links.len() {
                planes.meet(columns, slot, &Plane::floor(columns), columns.root.is_live);
            });
        }
        system!(planes.flush(columns, contacts));
        if let Some(ground) = &mut self.ground {
            system!(ground.collide(columns, contacts));
        }
    }
}
