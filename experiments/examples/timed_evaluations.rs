//! The Rust side of `python/benches/speed.py`. Its arguments are robot files. For each number on
//! standard input, it assembles that many of them, repeated as need be, and prints the CPU seconds
//! of simulating them and the sum of their scores.

use cpu_time::ProcessTime;
use morphevo::locomotion::{Design, Locomotion, Settings};
use morphevo::{Study, Task, Trial};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let known = std::env::args().skip(1).map(Design::load).collect::<Result<Vec<_>, _>>()?;
    let study = Locomotion::new(Settings::default()).expect("the default settings are sound");
    for line in std::io::stdin().lines() {
        let designs = known.iter().cycle().take(line?.parse()?).cloned();
        let robots = Vec::from_iter(designs.map(|design| study.assemble(design)));
        let jobs = Vec::from_iter(robots.iter().map(|robot| (robot, Trial::fresh(0))));
        let start = ProcessTime::now();
        let outcomes = study.simulate(&jobs);
        let seconds = start.elapsed().as_secs_f64();
        println!("{seconds} {}", outcomes.iter().map(|outcome| outcome.score).sum::<f64>());
    }
    Ok(())
}
