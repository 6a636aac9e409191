//! Novelty (Lehman and Stanley 2011): how far an individual's [`Descriptor`] lies from its nearest
//! neighbours', among the living and an archive of the past.

use super::{Descriptor, Fitness, Id, Novelty, Population};
use crate::Random;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

/// How novelty is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rules {
    /// The number of nearest others that count.
    pub neighbours: usize,
    /// The chance of a newborn to enter the archive.
    pub archive_probability: f64,
    /// The most that the archive holds. After that, a newcomer replaces a random entry.
    pub archive_size: usize,
    /// Whether survivors' novelty is measured again in every generation, and not only at birth.
    pub rescore: bool,
}

/// What the archive keeps of an individual.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Archived {
    /// Who it was.
    pub id: Id,
    /// Its [`Descriptor`].
    pub descriptor: Vec<f64>,
    /// Its [`Fitness`].
    pub fitness: f64,
}

/// Gives [`Novelty`] to the newborns, or to everyone, and offers the newborns to the archive: a
/// random sample of the past, which keeps a search from finding the same things novel again.
pub fn score(
    population: &mut Population,
    archive: &mut Vec<Archived>,
    rules: &Rules,
    random: &mut Random,
) {
    let living = population.query::<(&Id, &Descriptor, &Fitness), _>(|(&id, place, fitness)| {
        Archived { id, descriptor: place.0.clone(), fitness: fitness.0 }
    });
    let is_newborn = population.query::<Option<&Novelty>, _>(|novelty| novelty.is_none());
    // One who is both alive and archived is one neighbour, not two.
    let dead = archive.iter().filter(|entry| !population.contains(entry.id));
    let rivals: Vec<&Archived> = living.iter().chain(dead).collect();

    let tree = KdTree::new(rivals.iter().map(|rival| &rival.descriptor[..]).collect());
    let measure = |index: usize| {
        let (own, neighbours) = (rivals[index], tree.neighbours(index, rules.neighbours));
        let count = neighbours.len().max(1) as f64;
        let distance = neighbours.iter().fold(0.0, |total, it| total + it.distance) / count;
        let beaten = neighbours.iter().filter(|it| rivals[it.index].fitness < own.fitness);
        (own.id, Novelty { distance, outscored: beaten.count() as f64 / count })
    };
    let due = (0..living.len()).into_par_iter().filter(|&index| rules.rescore || is_newborn[index]);
    for (id, novelty) in due.map(measure).collect::<Vec<_>>() {
        population.set(id, novelty);
    }

    for (newborn, _) in living.into_iter().zip(is_newborn).filter(|&(_, is_newborn)| is_newborn) {
        if !random.chance(rules.archive_probability) {
            continue;
        } else if archive.len() < rules.archive_size {
            archive.push(newborn);
        } else if let Some(replaced) = archive.get_mut(random.index(rules.archive_size)) {
            *replaced = newborn;
        }
    }
}

/// Points of one length, arranged so that finding one's neighbours takes logarithmic time.
struct KdTree<'a> {
    points: Vec<&'a [f64]>,
    /// Each subtree is a slice whose middle entry splits it: a point's index, and the axis.
    tree: Vec<(usize, usize)>,
}

struct Neighbour {
    index: usize,
    distance: f64,
}

impl<'a> KdTree<'a> {
    fn new(points: Vec<&'a [f64]>) -> Self {
        let mut tree: Vec<(usize, usize)> = (0..points.len()).map(|index| (index, 0)).collect();
        split(&points, &mut tree);
        Self { points, tree }
    }

    /// Up to `count` others that lie nearest the point at `index`, nearest first.
    fn neighbours(&self, index: usize, count: usize) -> Vec<Neighbour> {
        let mut found = Vec::with_capacity(count.min(self.points.len()) + 1);
        if count > 0 {
            self.search(&self.tree, index, count, &mut found);
        }
        found
    }

    fn search(&self, tree: &[(usize, usize)], of: usize, count: usize, found: &mut Vec<Neighbour>) {
        let middle = tree.len() / 2;
        let Some(&(index, axis)) = tree.get(middle) else { return };
        let (own, other) = (self.points[of], self.points[index]);
        // Strictly nearer, so that a crowd of equal points ends the search at once.
        let would_count = |found: &[Neighbour], distance: f64| {
            found.len() < count || distance < found[count - 1].distance
        };
        let distance = own.iter().zip(other).map(|(a, b)| (a - b) * (a - b)).sum::<f64>().sqrt();
        if index != of && would_count(found, distance) {
            let place = found.partition_point(|other| other.distance <= distance);
            found.insert(place, Neighbour { index, distance });
            found.truncate(count);
        }
        let (below, above, offset) =
            (&tree[..middle], &tree[middle + 1..], own[axis] - other[axis]);
        let (near, far) = if offset < 0.0 { (below, above) } else { (above, below) };
        self.search(near, of, count, found);
        if would_count(found, offset.abs()) {
            self.search(far, of, count, found);
        }
    }
}

/// Splits at the median of the widest axis. Ties go by index, so the points alone decide the tree.
fn split(points: &[&[f64]], tree: &mut [(usize, usize)]) {
    if tree.len() < 2 {
        return;
    }
    let width = |axis: usize| {
        let values = tree.iter().map(|&(index, _)| points[index][axis]);
        (values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min), axis)
    };
    let widest = (0..points[0].len()).map(width).max_by(|a, b| a.0.total_cmp(&b.0));
    let (_, axis) = widest.expect("a descriptor has at least one number");
    let (below, middle, above) = tree.select_nth_unstable_by(tree.len() / 2, |a, b| {
        points[a.0][axis].total_cmp(&points[b.0][axis]).then(a.0.cmp(&b.0))
    });
    middle.1 = axis;
    split(points, below);
    split(points, above);
}

#[cfg(test)]
mod tests {
    use super::super::Lineage;
    use super::*;

    #[test]
    fn neighbours_are_those_of_a_full_search_in_any_dimension_even_among_twins() {
        for case in 0..60 {
            let mut random = Random::stream(1, "cloud", 0, case);
            let (grid, dimensions) = ([2, 8, 10_000][case as usize % 3], 1 + case % 5);
            let mut point = |_| (0..dimensions).map(|_| random.index(grid) as f64).collect();
            let points: Vec<Vec<f64>> = (0..2 * case).map(&mut point).collect();
            let tree = KdTree::new(points.iter().map(Vec::as_slice).collect());
            for (index, own) in points.iter().enumerate() {
                let distance = |other: usize| {
                    own.iter().zip(&points[other]).map(|(a, b)| (a - b) * (a - b)).sum::<f64>()
                };
                let others = (0..points.len()).filter(|&other| other != index);
                let mut expected: Vec<f64> = others.map(distance).collect();
                expected.sort_by(f64::total_cmp);
                expected.truncate(15);
                let found = tree.neighbours(index, 15);
                assert!(found.iter().all(|neighbour| neighbour.index != index));
                assert_eq!(Vec::from_iter(found.iter().map(|it| distance(it.index))), expected);
            }
        }
    }

    const RULES: Rules =
        Rules { neighbours: 2, archive_probability: 0.3, archive_size: 50, rescore: false };

    /// Adds individuals whose fitness is their id, and scores novelty.
    fn add(
        (population, archive): &mut (Population, Vec<Archived>),
        points: impl IntoIterator<Item = [f64; 2]>,
        rules: Rules,
    ) -> Vec<Novelty> {
        for point in points {
            let (id, lineage) = (population.len() + 1, Lineage { born: 1, parents: Vec::new() });
            population.spawn(
                Id(id as u64),
                lineage,
                (Descriptor(point.into()), Fitness(id as f64)),
            );
        }
        score(population, archive, &rules, &mut Random::stream(1, "archive", 0, 0));
        population.query::<&Novelty, _>(|novelty| *novelty)
    }

    #[test]
    fn novelty_is_the_mean_distance_to_the_nearest_others_at_birth_or_in_every_generation() {
        for (rescore, later) in [(false, 3.0), (true, 1.5)] {
            let (world, rules) = (&mut Default::default(), Rules { rescore, ..RULES });
            let first = add(world, [[3.0, 4.0], [0.0, 0.0], [0.0, 1.0], [90.0, 0.0]], rules);
            assert_eq!(first[1], Novelty { distance: 3.0, outscored: 0.5 });
            assert_eq!(add(world, [[-2.0, 0.0]], rules)[1].distance, later);
        }
        assert_eq!(add(&mut Default::default(), [[1.0, 1.0]], RULES)[0].distance, 0.0);
    }

    #[test]
    fn the_archive_takes_its_share_and_then_replaces() {
        let archive = |archive_size| {
            let mut world = Default::default();
            add(&mut world, (0..2000).map(|x| [f64::from(x); 2]), Rules { archive_size, ..RULES });
            world.1
        };
        assert!((540..660).contains(&archive(2000).len()));
        assert_eq!(archive(50).len(), 50);
        assert!(archive(50).iter().filter(|entry| entry.id > Id(1500)).count() > 40);
    }
}
