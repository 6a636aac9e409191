//! The system that gives each newborn its novelty, and offers it to the archive.

use crate::locomotion::measures::end_position;
use crate::locomotion::robot::{PartKind, Robot};
use crate::locomotion::settings::{Settings, Space};
use crate::study::Outcome;
use hecs::Entity;
use morphevo_engine::Random;
use morphevo_engine::evolution::novelty::{Archive, Behaviours, novelty};
use morphevo_engine::evolution::{Id, Population};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// The reach in m, mass in kg and number of motors of a large robot, which give the three a like
/// weight in morphological novelty.
const LARGE_ROBOT: [f64; 3] = [0.5, 0.5, 8.0];

/// How a robot stood among its nearest neighbours when it was born.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Novelty {
    /// The mean distance to them.
    pub distance: f64,
    /// The share of them whose score was lower.
    pub outscored: f64,
}

/// What the archive keeps of a robot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Archived {
    /// Who it was.
    pub id: Id,
    /// Its place in the space that novelty compares.
    pub behaviour: [f64; 3],
    /// Its score.
    pub score: f64,
}

/// What a search remembers besides the survivors.
pub type Memory = Archive<Archived>;

pub(super) fn score_newborns(
    population: &mut Population,
    archive: &mut Memory,
    settings: &Settings,
    generation: u32,
) {
    let rules = &settings.novelty;
    let members = population.members().to_vec();
    let mut rivals: Vec<Archived> =
        members.iter().map(|&entity| describe(population, entity, rules.space)).collect();
    // A robot that is both alive and archived is one neighbour, not two.
    let is_dead = |entry: &&Archived| rivals.binary_search_by_key(&entry.id, |it| it.id).is_err();
    let dead: Vec<Archived> = archive.entries().iter().filter(is_dead).copied().collect();
    rivals.extend(dead);

    let behaviours = Behaviours::new(rivals.iter().map(|rival| rival.behaviour).collect());
    let measure = |index: usize| {
        let neighbours = behaviours.neighbours(index, rules.neighbours);
        let beaten = neighbours.iter().filter(|it| rivals[it.index].score < rivals[index].score);
        let outscored = beaten.count() as f64 / neighbours.len().max(1) as f64;
        Novelty { distance: novelty(&neighbours), outscored }
    };
    // Members are listed oldest first, so the newborns come last.
    let newborns = members.len() - population.lacking::<Novelty>().len()..members.len();
    let novelties: Vec<Novelty> = newborns.clone().into_par_iter().map(measure).collect();

    let mut random = Random::stream(settings.seed, "archive", generation.into(), 0);
    for (index, novelty) in newborns.zip(novelties) {
        population.set(members[index], novelty);
        archive.offer(rivals[index], rules.archive_probability, rules.archive_size, &mut random);
    }
}

fn describe(population: &Population, entity: Entity, space: Space) -> Archived {
    let outcome = population.get::<Outcome>(entity);
    let [x, y] = end_position(&outcome);
    let behaviour = match space {
        Space::EndPosition => [x, y, 0.0],
        Space::Morphology => morphology(&population.get(entity)),
    };
    Archived { id: *population.get(entity), behaviour, score: outcome.score }
}

fn morphology(robot: &Robot) -> [f64; 3] {
    let bodies = &robot.model().bodies;
    let shapes = bodies.iter().flat_map(|body| &body.shapes);
    let reach = shapes.map(|shape| shape.position.length()).fold(0.0, f64::max);
    let mass: f64 = bodies.iter().map(|body| body.mass).sum();
    let motors = robot.design().body().count(PartKind::has_motor) as f64;
    [reach / LARGE_ROBOT[0], mass / LARGE_ROBOT[1], motors / LARGE_ROBOT[2]]
}
