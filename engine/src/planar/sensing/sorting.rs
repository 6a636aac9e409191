//! Sorting every lane by itself, with a fixed network of comparisons.

use crate::lanes::Lanes;

/// Batcher's odd-even merge sort, for a ladder of lengths that each exceed the last by an eighth.
pub struct Sorter {
    /// Each length, and the positions that its network compares.
    networks: Vec<(usize, Vec<[u16; 2]>)>,
}

impl Sorter {
    /// For up to `limit` keys.
    pub fn new(limit: usize) -> Self {
        let next = |&length: &usize| (length < limit).then(|| limit.min(length + length / 8 + 1));
        let lengths = std::iter::successors(Some(0), next);
        Self { networks: lengths.map(|length| (length, network(length))).collect() }
    }

    /// Sorts the first `count` keys by their bits. It fills some later ones with `last`, which no
    /// key may be above.
    #[inline(always)]
    pub fn sort<L: Lanes>(&self, keys: &mut [L], count: usize, last: L) {
        let shorter = self.networks.partition_point(|&(length, _)| length < count);
        let (length, comparisons) = &self.networks[shorter];
        keys[count..*length].fill(last);
        for &comparison in comparisons {
            let [low, high] = comparison.map(usize::from);
            let (a, b) = (keys[low], keys[high]);
            (keys[low], keys[high]) = (a.lesser_unsigned(b), a.greater_signed(b));
        }
    }
}

fn network(count: usize) -> Vec<[u16; 2]> {
    let mut comparisons = Vec::new();
    for run in (0..).map(|power| 1 << power).take_while(|&run| run < count) {
        for gap in std::iter::successors(Some(run), |&gap| (gap > 1).then_some(gap / 2)) {
            let lows = (gap % run..count - gap).filter(|low| (low - gap % run) / gap % 2 == 0);
            let in_one_merge = lows.filter(|low| low / (2 * run) == (low + gap) / (2 * run));
            comparisons.extend(in_one_merge.map(|low| [low as u16, (low + gap) as u16]));
        }
    }
    comparisons.shrink_to_fit();
    comparisons
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_network_sorts_any_number_of_keys() {
        let mut random = crate::Random::stream(1, "keys", 0, 0);
        let sorter = Sorter::new(1000);
        for count in (0..70).chain([200, 1000]) {
            for _ in 0..20 {
                let mut keys: Vec<f32> = (0..1000).map(|_| random.unit() as f32).collect();
                let mut expected = keys[..count].to_vec();
                expected.sort_by(f32::total_cmp);
                sorter.sort(&mut keys, count, 1.0);
                assert_eq!(keys[..count], expected);
            }
        }
    }
}
