//! Reversible differential evolution (Tomczak, Weglarz-Tomczak and Eiben 2020), as Luo, Miras,
//! Tomczak and Eiben (2023) use it. Its points are unbounded.

use crate::Random;

/// F, the factor on a difference of two points.
const DIFFERENCE_FACTOR: f64 = 0.5;
/// The chance that a number of a new point goes back to that of the point that it came from.
const REVERSION: f64 = 0.1;

/// The three new points that each of `members` gives. With partners b and c from two shuffles,
/// member a gives p = a + F (b - c), q = b + F (c - p) and r = c + F (p - q).
pub(super) fn offspring(members: &[&[f64]], random: &mut Random) -> Vec<Vec<f64>> {
    let [seconds, thirds] = [(); 2].map(|()| {
        let mut shuffled = members.to_vec();
        random.shuffle(&mut shuffled);
        shuffled
    });
    let step = |base: &[f64], to: &[f64], from: &[f64]| -> Vec<f64> {
        (0..base.len()).map(|k| base[k] + DIFFERENCE_FACTOR * (to[k] - from[k])).collect()
    };
    let mut points = Vec::with_capacity(3 * members.len());
    for ((&a, b), c) in members.iter().zip(seconds).zip(thirds) {
        let p = step(a, b, c);
        let q = step(b, c, &p);
        let r = step(c, &p, &q);
        for (mut point, base) in [(p, a), (q, b), (r, c)] {
            for (new, &old) in point.iter_mut().zip(base) {
                *new = if random.chance(REVERSION) { old } else { *new };
            }
            points.push(point);
        }
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn new_points_follow_the_equations_and_a_tenth_of_their_numbers_revert() {
        let (low, high) = ([0.0; 1000], [8.0; 1000]);
        let mut seen = std::collections::BTreeSet::new();
        for case in 0..40 {
            let points = offspring(&[&low, &high], &mut Random::stream(1, "test", 0, case));
            let commonest = |point: &Vec<f64>| {
                let count = |value: &f64| point.iter().filter(|&other| other == value).count();
                let value = point[..20].iter().max_by_key(|value| count(value)).unwrap();
                assert!(count(value) == 1000 || (860..940).contains(&count(value)));
                (4.0 * value) as i32
            };
            seen.insert(Vec::from_iter(points[..3].iter().map(commonest)));
        }
        // In quarters, for a = 0 and (b, c) = (0, 8), (0, 0), (8, 8) and (8, 0).
        assert!(seen.iter().eq(&[[-16, 24, 12], [0, 0, 0], [0, 48, 8], [16, 24, -4]]), "{seen:?}");
    }
}
