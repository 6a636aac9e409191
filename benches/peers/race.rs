//! Timing two engines fairly on a noisy machine: in CPU time, in alternating rounds, against the
//! fastest of the peer's set-ups that stays stable.

use cpu_time::ProcessTime;
use morphevo::stats::mean;
use morphevo_engine::lanes::InstructionSet;

/// In each round the peer runs every fifth trial, and morphevo all.
const ROUNDS_PER_PASS: usize = 5;

/// What `work` gives, and the CPU seconds that this process spends on it.
pub fn timed<R>(work: impl FnOnce() -> R) -> (R, f64) {
    let start = ProcessTime::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed().as_secs_f64())
}

/// What the user chose.
pub struct Timing {
    /// morphevo is timed with each of these.
    pub sets: Vec<InstructionSet>,
    pub passes: usize,
}

/// One trial in a peer.
pub struct PeerTrial {
    /// The CPU time of the physics alone.
    pub seconds: f64,
    /// What the robots did. Those that morphevo has too come first.
    pub figures: Vec<f64>,
}

/// How a peer's simulation went wrong.
pub struct Unstable(pub String);

/// One way to configure a peer.
pub struct Setup<'a> {
    name: String,
    run: Box<dyn Fn(usize) -> Result<PeerTrial, Unstable> + 'a>,
}

impl<'a> Setup<'a> {
    /// `run` takes the number of a trial.
    pub fn new(name: &str, run: impl Fn(usize) -> Result<PeerTrial, Unstable> + 'a) -> Self {
        Self { name: name.into(), run: Box::new(run) }
    }

    fn run_each(&self, numbers: impl Iterator<Item = usize>) -> Result<Vec<PeerTrial>, Unstable> {
        let locate = |number, Unstable(how)| Unstable(format!("in trial {}, {how}", number + 1));
        numbers.map(|number| (self.run)(number).map_err(|how| locate(number, how))).collect()
    }
}

/// A workload on which morphevo meets its peers.
pub struct Race<'a> {
    pub timing: &'a Timing,
    /// Runs the whole workload in morphevo, and gives the CPU seconds per trial.
    pub ours: &'a dyn Fn() -> f64,
    /// The names of [`PeerTrial::figures`].
    pub figure_names: &'a [&'a str],
    /// morphevo's figures, for each trial that a peer must run.
    pub our_figures: Vec<Vec<f64>>,
    /// The number of those trials on which set-ups are ranked.
    pub sample_size: usize,
}

struct Round {
    /// Seconds per trial, with each instruction set.
    ours: Vec<f64>,
    theirs: Vec<PeerTrial>,
}

impl Race<'_> {
    /// Ranks a peer's set-ups on a sample, and races the fastest that is stable in every trial.
    pub fn run(&self, peer: &str, setups: &[Setup]) {
        println!("\n  {peer}: its set-ups, on {} of the trials", self.sample_size);
        for setup in self.rank(setups) {
            match self.run_rounds(setup) {
                Ok(rounds) => return self.report(&format!("{peer}, {}", setup.name), &rounds),
                Err(Unstable(how)) => println!("     unstable  {}: {how}", setup.name),
            }
        }
        println!("  No set-up of {peer} is stable.");
    }

    fn rank<'s, 'p>(&self, setups: &'s [Setup<'p>]) -> Vec<&'s Setup<'p>> {
        // The added index keeps the sample from falling in step with a robot's trials.
        let count = self.our_figures.len();
        let sample = (0..self.sample_size).map(|i| (i * count / self.sample_size + i) % count);
        let mut ranked = Vec::new();
        for setup in setups {
            match setup.run_each(sample.clone()) {
                Ok(trials) => {
                    let seconds = mean_of(&trials, |trial| trial.seconds);
                    let (name, figure) = (self.figure_names[0], mean_of(&trials, |t| t.figures[0]));
                    println!("  {:9.1}/s  {} ({name}: {figure:.2})", 1.0 / seconds, setup.name);
                    ranked.push((seconds, setup));
                }
                Err(Unstable(how)) => println!("     unstable  {}: {how}", setup.name),
            }
        }
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        ranked.into_iter().map(|(_, setup)| setup).collect()
    }

    fn run_rounds(&self, setup: &Setup) -> Result<Vec<Round>, Unstable> {
        let time_ours = |set: &InstructionSet| {
            set.make_default();
            (self.ours)()
        };
        let round = |round: usize| {
            let share = (round % ROUNDS_PER_PASS..self.our_figures.len()).step_by(ROUNDS_PER_PASS);
            let theirs = setup.run_each(share)?;
            Ok(Round { ours: self.timing.sets.iter().map(time_ours).collect(), theirs })
        };
        (0..self.timing.passes * ROUNDS_PER_PASS).map(round).collect()
    }

    fn report(&self, winner: &str, rounds: &[Round]) {
        let trials: Vec<&PeerTrial> = rounds.iter().flat_map(|round| &round.theirs).collect();
        let theirs = mean_of(&trials, |trial| trial.seconds);
        println!("  The fastest that is stable in all {} trials:", self.our_figures.len());
        println!("  {:9.1}/s  {winner}", 1.0 / theirs);
        for (index, set) in self.timing.sets.iter().enumerate() {
            let ours = mean_of(rounds, |round| round.ours[index]);
            let ratio = |round: &Round| mean_of(&round.theirs, |t| t.seconds) / round.ours[index];
            println!(
                "  {:9.1}/s  morphevo, {set}: {:.1} times as fast ({:.1} to {:.1} in {} rounds)",
                1.0 / ours,
                theirs / ours,
                rounds.iter().map(ratio).fold(f64::NAN, f64::min),
                rounds.iter().map(ratio).fold(f64::NAN, f64::max),
                rounds.len()
            );
        }
        println!("  {:>11} {:>9}  (means of a trial)", "peer", "morphevo");
        for (index, name) in self.figure_names.iter().enumerate() {
            let ours = match index < self.our_figures[0].len() {
                true => format!("{:.2}", mean_of(&self.our_figures, |figures| figures[index])),
                false => String::new(),
            };
            println!("  {:11.2} {ours:>9}  {name}", mean_of(&trials, |t| t.figures[index]));
        }
    }
}

fn mean_of<T>(items: &[T], value: impl Fn(&T) -> f64) -> f64 {
    mean(&items.iter().map(value).collect::<Vec<_>>())
}
