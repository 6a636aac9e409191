//! The Rust side of `python/benches/speed.py`. Its arguments are robot files. For each number on
//! standard input, it evaluates that many of them, repeated as need be, and prints the CPU seconds
//! and the sum of the scores.

use cpu_time::ProcessTime;
use morphevo::Study;
use morphevo::locomotion::{Design, Locomotion, Settings};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let known = std::env::args().skip(1).map(Design::load).collect::<Result<Vec<_>, _>>()?;
    let study = Locomotion::new(Settings::default()).expect("the default settings are sound");
    for line in std::io::stdin().lines() {
        let designs: Vec<Design> = known.iter().cycle().take(line?.parse()?).cloned().collect();
        let start = ProcessTime::now();
        let outcomes = study.evaluate(&designs);
        let seconds = start.elapsed().as_secs_f64();
        println!("{seconds} {}", outcomes.iter().map(|outcome| outcome.score).sum::<f64>());
    }
    Ok(())
}
