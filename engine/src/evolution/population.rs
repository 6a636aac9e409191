//! The population world: an entity is an individual, and each stage of evolution is a system.

use super::{Id, Lineage};
use hecs::{Component, DynamicBundle, Entity, Query, Ref, World};
use rayon::prelude::*;
use std::collections::{BTreeMap, BTreeSet};

/// The living individuals. Every one has an [`Id`] and a [`Lineage`]; systems add the rest.
///
/// hecs promises no query order, so every method that lists individuals does so oldest first.
#[derive(Default)]
pub struct Population {
    world: World,
    entities: BTreeMap<Id, Entity>,
}

impl Population {
    /// Adds an individual, in place of any with the same id.
    pub fn spawn(&mut self, id: Id, lineage: Lineage, components: impl DynamicBundle) {
        let entity = self.world.spawn(components);
        self.world.insert(entity, (id, lineage)).expect("the entity was just spawned");
        if let Some(twin) = self.entities.insert(id, entity) {
            self.world.despawn(twin).expect("listed entities are alive");
        }
    }

    /// The number of individuals.
    pub fn len(&self) -> usize {
        self.entities.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.entities.is_empty()
    }

    /// Whether an individual is alive.
    pub fn contains(&self, id: Id) -> bool {
        self.entities.contains_key(&id)
    }

    /// Runs a hecs query, and gives what `read` makes of each match.
    ///
    /// ```
    /// # use morphevo_engine::evolution::{Fitness, Id, Lineage, Population};
    /// let mut population = Population::default();
    /// population.spawn(Id(1), Lineage { born: 1, parents: vec![] }, (Fitness(0.5),));
    /// let scores = population.query::<(&Id, &Fitness), _>(|(id, fitness)| (*id, fitness.0));
    /// assert_eq!(scores, [(Id(1), 0.5)]);
    /// ```
    pub fn query<Q: Query, T>(&self, mut read: impl FnMut(Q::Item<'_>) -> T) -> Vec<T> {
        let mut query = self.world.query::<(&Id, Q)>();
        let mut matches: Vec<_> = query.iter().collect();
        matches.sort_unstable_by_key(|(id, _)| **id);
        matches.into_iter().map(|(_, item)| read(item)).collect()
    }

    /// Those who match a hecs query. `ids::<()>()` is everyone.
    pub fn ids<Q: Query>(&self) -> Vec<Id> {
        self.query::<(&Id, Q), _>(|(id, _)| *id)
    }

    /// Runs a system that gives a component to each match of a hecs query.
    pub fn derive<Q: Query, C: Component>(&mut self, mut system: impl FnMut(Q::Item<'_>) -> C) {
        for (id, component) in self.query::<(&Id, Q), _>(|(id, item)| (*id, system(item))) {
            self.set(id, component);
        }
    }

    /// Runs a costly system on all threads, which gives a component to each who lacks it.
    pub fn derive_missing<C: Component>(&mut self, system: impl Fn(&Self, Id) -> C + Sync) {
        let ids = self.ids::<hecs::Without<(), &C>>();
        let outputs: Vec<C> = ids.par_iter().map(|&id| system(self, id)).collect();
        ids.into_iter().zip(outputs).for_each(|(id, output)| self.set(id, output));
    }

    /// An individual's component, if it is alive and has one.
    pub fn find<T: Component>(&self, id: Id) -> Option<Ref<'_, T>> {
        self.world.get::<&T>(*self.entities.get(&id)?).ok()
    }

    /// An individual's component.
    ///
    /// # Panics
    /// If the individual is dead or lacks the component: the systems ran in the wrong order.
    pub fn get<T: Component>(&self, id: Id) -> Ref<'_, T> {
        self.find(id).unwrap_or_else(|| panic!("{id:?} has no {}", std::any::type_name::<T>()))
    }

    /// Gives an individual a component, or replaces it.
    ///
    /// # Panics
    /// If the individual is dead.
    pub fn set<T: Component>(&mut self, id: Id, component: T) {
        self.world.insert_one(self.entities[&id], component).expect("listed entities are alive");
    }

    /// Takes a component from everyone who has it.
    pub fn clear<T: Component>(&mut self) {
        for id in self.ids::<&T>() {
            self.world.remove_one::<T>(self.entities[&id]).expect("the query found it");
        }
    }

    /// Removes everyone but `survivors`.
    pub fn keep(&mut self, survivors: impl IntoIterator<Item = Id>) {
        let survivors: BTreeSet<Id> = survivors.into_iter().collect();
        for (_, entity) in self.entities.iter().filter(|(id, _)| !survivors.contains(id)) {
            self.world.despawn(*entity).expect("listed entities are alive");
        }
        self.entities.retain(|id, _| survivors.contains(id));
    }
}
