//! Spreading trials over packs, and packs over threads.

use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs `items` in groups of up to `group_size` on rayon's pool, and gives the results in the
/// items' order.
///
/// Items of like `cost` share a group, since a pack is as slow as its slowest lane. The costliest
/// groups start first, so that no thread is left with a long one at the end. `run` gives one result
/// for each item of a group.
pub fn run_in_groups<T: Sync, R: Send, Cost: Ord>(
    items: &[T],
    group_size: usize,
    cost: impl Fn(&T) -> Cost,
    run: impl Fn(&[&T]) -> Vec<R> + Sync,
) -> Vec<R> {
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_cached_key(|&index| std::cmp::Reverse(cost(&items[index])));
    let groups: Vec<&[usize]> = order.chunks(group_size).collect();

    // rayon starts its tasks in no set order, so each takes the costliest group that is left.
    let next = AtomicUsize::new(0);
    let mut results: Vec<(usize, R)> = (0..groups.len())
        .into_par_iter()
        .with_max_len(1)
        .flat_map_iter(|_| {
            crate::interruption::point();
            let group = groups[next.fetch_add(1, Ordering::Relaxed)];
            let members: Vec<&T> = group.iter().map(|&index| &items[index]).collect();
            group.iter().copied().zip(run(&members))
        })
        .collect();
    assert_eq!(results.len(), items.len(), "a group must give one result for each item");
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn like_costs_share_a_group_and_results_keep_their_order() {
        let items = [1, 9, 2, 8, 3];
        let with_group_total = |group: &[&i32]| {
            let total: i32 = group.iter().copied().sum();
            group.iter().map(|&&item| (item, total)).collect()
        };
        let results = run_in_groups(&items, 2, |&item| item, with_group_total);
        assert_eq!(results, [(1, 1), (9, 17), (2, 5), (8, 17), (3, 5)]);
    }
}
