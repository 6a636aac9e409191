//! Ratios of CPU time.

use cpu_time::ProcessTime;

const ROUNDS: usize = 9;

/// Prints the median and range of the CPU time of `work` over that of `base`, run in turns.
pub fn compare<A, B>(name: &str, work: impl Fn() -> A, base: impl Fn() -> B) {
    fn seconds<R>(work: impl Fn() -> R) -> f64 {
        let start = ProcessTime::now();
        std::hint::black_box(work());
        start.elapsed().as_secs_f64()
    }
    let mut ratios: Vec<f64> = (0..ROUNDS).map(|_| seconds(&work) / seconds(&base)).collect();
    ratios.sort_by(f64::total_cmp);
    println!("{name}: {:.3} ({:.3} to {:.3})", ratios[ROUNDS / 2], ratios[0], ratios[ROUNDS - 1]);
}
