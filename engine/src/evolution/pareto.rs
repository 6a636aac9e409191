//! Pareto fronts of any number of objectives, all maximised.
//!
//! Sorting and crowding are those of NSGA-II (Deb, Pratap, Agarwal and Meyarivan, 2002). Every
//! function names points by their index, and breaks ties by the lower index. A NaN counts as the
//! worst possible value. With one or two objectives the time is O(N log N); with more, each point is
//! also compared with the members of O(log N) fronts.

use std::cmp::Ordering;

/// Whether `a` is at least as good as `b` in every objective, and better in one.
pub fn dominates(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(&a, &b)| comparable(a) >= comparable(b)) && falling(a, b).is_ne()
}

/// The non-dominated fronts, best first. Each lists its points by falling first objective.
pub fn fronts(points: &[impl AsRef<[f64]>]) -> Vec<Vec<usize>> {
    let mut fronts: Vec<Vec<usize>> = Vec::new();
    // In this order only earlier points can dominate a point, and the fronts that do so all come
    // before those that do not.
    for index in by_falling_objectives(points) {
        let point = points[index].as_ref();
        // With up to two objectives, a front dominates a point exactly if its latest member does.
        let rivals = if point.len() <= 2 { 1 } else { usize::MAX };
        let is_beaten_by = |front: &Vec<usize>| {
            front.iter().rev().take(rivals).any(|&rival| dominates(points[rival].as_ref(), point))
        };
        let rank = fronts.partition_point(is_beaten_by);
        match fronts.get_mut(rank) {
            Some(front) => front.push(index),
            None => fronts.push(vec![index]),
        }
    }
    fronts
}

/// The crowding distance of each member of one of the [`fronts`], in the same order: the gap between
/// its two neighbours as a share of the front's extent, summed over the objectives. The ends get
/// infinity, and a larger distance means a lonelier point.
pub fn crowding(points: &[impl AsRef<[f64]>], front: &[usize]) -> Vec<f64> {
    let mut distances = vec![0.0; front.len()];
    for objective in 0..front.first().map_or(0, |&index| points[index].as_ref().len()) {
        let value = |place: usize| comparable(points[front[place]].as_ref()[objective]);
        // The front is already in order of its first objective. The others rise as that one falls,
        // so twins keep their order, and the same one is at the end each time.
        let mut places: Vec<usize> = (0..front.len()).collect();
        if objective > 0 {
            places.sort_by(|&a, &b| value(a).total_cmp(&value(b)));
        }
        let ends = [places[0], places[places.len() - 1]];
        for trio in places.windows(3) {
            let share = (value(trio[0]) - value(trio[2])) / (value(ends[0]) - value(ends[1]));
            distances[trio[1]] += if share.is_finite() { share.abs() } else { 0.0 };
        }
        if objective == 0 || value(ends[0]) != value(ends[1]) {
            ends.into_iter().for_each(|end| distances[end] = f64::INFINITY);
        }
    }
    distances
}

/// All points in NSGA-II's order: by front, and within a front the least crowded first. With one
/// objective, it is simply their falling order.
pub fn best_first(points: &[impl AsRef<[f64]>]) -> Vec<usize> {
    if points.iter().all(|point| point.as_ref().len() == 1) {
        return by_falling_objectives(points);
    }
    let mut order = Vec::with_capacity(points.len());
    for front in fronts(points) {
        let mut members: Vec<(f64, usize)> =
            crowding(points, &front).into_iter().zip(front).collect();
        members.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        order.extend(members.into_iter().map(|(_, index)| index));
    }
    order
}

/// Up to `count` distinct points of the first front that lie nearest `utopia`, nearest first.
/// Scale the two objectives to like ranges beforehand.
pub fn knees(points: &[[f64; 2]], utopia: [f64; 2], count: usize) -> Vec<usize> {
    let mut front = fronts(points).into_iter().next().unwrap_or_default();
    front.dedup_by_key(|index| points[*index].map(comparable));
    let distance = |index: usize| {
        let [first, second] = points[index].map(comparable);
        libm::hypot(utopia[0] - first, utopia[1] - second)
    };
    front.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)).then(a.cmp(&b)));
    front.truncate(count);
    front
}

/// The area that the points dominate, above `reference` in both objectives.
pub fn hypervolume(points: &[[f64; 2]], reference: [f64; 2]) -> f64 {
    let mut area = 0.0;
    let mut covered = reference[1];
    for index in by_falling_objectives(points) {
        let [first, second] = points[index].map(comparable);
        if first > reference[0] && second > covered {
            area += (first - reference[0]) * (second - covered);
            covered = second;
        }
    }
    area
}

/// The value with NaN as minus infinity and one zero, on which `total_cmp` agrees with `<`.
fn comparable(value: f64) -> f64 {
    if value.is_nan() { f64::NEG_INFINITY } else { value + 0.0 }
}

fn falling(a: &[f64], b: &[f64]) -> Ordering {
    let mut orders = a.iter().zip(b).map(|(&a, &b)| comparable(b).total_cmp(&comparable(a)));
    orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

fn by_falling_objectives(points: &[impl AsRef<[f64]>]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..points.len()).collect();
    order.sort_by(|&a, &b| falling(points[a].as_ref(), points[b].as_ref()));
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Random;

    /// Clouds on grids of several sizes; the coarse ones are full of ties and twins.
    fn clouds<const N: usize>() -> impl Iterator<Item = Vec<[f64; N]>> {
        (0..300).map(|case| {
            let mut random = Random::stream(1, "cloud", 0, case);
            let grid = [3, 10, 1000][case as usize % 3];
            (0..random.index(60)).map(|_| [(); N].map(|()| random.index(grid) as f64)).collect()
        })
    }

    #[test]
    fn fronts_match_peeling_by_brute_force() {
        peel::<1>();
        peel::<2>();
        peel::<3>();
        peel::<5>();
    }

    fn peel<const N: usize>() {
        for points in clouds::<N>() {
            let mut left: Vec<usize> = (0..points.len()).collect();
            for mut front in fronts(&points) {
                let beats = |a: [f64; N], b: [f64; N]| (0..N).all(|k| a[k] >= b[k]) && a != b;
                let is_unbeaten = |&&b: &&usize| !left.iter().any(|&a| beats(points[a], points[b]));
                let (unbeaten, rest): (Vec<usize>, Vec<usize>) = left.iter().partition(is_unbeaten);
                front.sort_unstable();
                assert_eq!(front, unbeaten);
                left = rest;
            }
            assert!(left.is_empty());
        }
    }

    #[test]
    fn crowding_matches_a_search_for_each_neighbour() {
        for mut points in clouds::<2>() {
            points.sort_by(|a, b| falling(a, b));
            points.dedup();
            for front in fronts(&points) {
                for (&member, distance) in front.iter().zip(crowding(&points, &front)) {
                    let share = |objective: usize| {
                        let own = points[member][objective];
                        let all = || front.iter().map(|&index| points[index][objective]);
                        let above = all().filter(|&x| x > own).reduce(f64::min)?;
                        let below = all().filter(|&x| x < own).reduce(f64::max)?;
                        Some((above - below) / (all().reduce(f64::max)? - all().reduce(f64::min)?))
                    };
                    let expected = share(0).zip(share(1)).map_or(f64::INFINITY, |(a, b)| a + b);
                    assert_eq!(distance, expected);
                }
            }
        }
    }

    #[test]
    fn crowding_sums_over_three_objectives_and_skips_one_that_is_constant() {
        let points = [[4.0, 0.0, 1.0], [3.0, 2.0, 4.0], [2.0, 3.0, 2.0], [0.0, 4.0, 0.0]];
        let ends = f64::INFINITY;
        assert_eq!(crowding(&points, &[0, 1, 2, 3]), [ends, ends, 0.75 + 0.5 + 0.75, ends]);
        let points = points.map(|[first, second, _]| [first, second, 7.0]);
        assert_eq!(crowding(&points, &[0, 1, 2, 3]), [ends, 0.5 + 0.75, 0.75 + 0.5, ends]);
    }

    #[test]
    fn the_order_is_by_front_and_then_the_least_crowded_first() {
        let points = [[0.0, 0.0], [9.0, 1.0], [5.0, 5.0], [10.0, 0.0], [8.0, 2.0], [0.0, 10.0]];
        assert_eq!(best_first(&points), [3, 5, 2, 4, 1, 0]);
        assert_eq!(best_first(&[[f64::NAN, 1.0], [0.0, 1.0], [-0.0, 2.0]]), [2, 1, 0]);
    }

    #[test]
    fn knees_are_distinct_points_of_the_first_front_nearest_utopia() {
        let points = [[1.0, 0.0], [0.7, 0.7], [0.8, 0.8], [0.8, 0.8], [0.5, 0.9], [0.1, 1.0]];
        assert_eq!(knees(&points, [1.0, 1.0], 3), [2, 4, 5]);
        assert!(knees(&[], [1.0, 1.0], 3).is_empty());
    }

    #[test]
    fn hypervolume_matches_counting_cells() {
        for points in clouds::<2>().filter(|points| points.iter().flatten().all(|&x| x < 10.0)) {
            let cells = (2..10).flat_map(|x| (3..10).map(move |y| [f64::from(x), f64::from(y)]));
            let is_covered =
                |cell: &[f64; 2]| points.iter().any(|p| p[0] >= cell[0] && p[1] >= cell[1]);
            assert_eq!(hypervolume(&points, [1.0, 2.0]), cells.filter(is_covered).count() as f64);
        }
    }
}
