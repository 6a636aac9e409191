//! A user's own study, written against the public API alone: a genome is one number, and its
//! score is that number plus noise.

use morphevo::engine::{Random, batch};
use morphevo::paper::{Caption, Claim, Evidence, Exhibit, Expected, Paper, Section};
use morphevo::settings::{Assignment, Invalid};
use morphevo::study::{
    Child, Encoding, Finding, Measure, Outcome, Parents, RobotFile, Task, Trial,
};
use morphevo::sweep::{self, Design, Plan, SweepFolder, Tally};
use morphevo::{Catalog, Error, Result, Study};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::atomic::AtomicBool;

morphevo::settings! {
    /// The toy's settings.
    pub struct Settings {
        /// The seed.
        seed: u64 = 1;
        /// The number of generations.
        generations: u32 = 3, in 1..=1000;
        /// The number of survivors.
        population: usize = 4, in 1..=1000;
        /// Added to every score.
        bonus: f64 = 0.0;
        /// Multiplies the bonus.
        gain: f64 = 1.0;
        /// Added to the complexity in every generation.
        drift: f64 = 0.0;
        /// Changes nothing.
        note: String = String::new();
        /// With this seed, all trials diverge.
        diverges_with: u64 = 0;
        /// With this seed, the simulation panics.
        panics_with: u64 = 0;
    }
}

/// Lets a test watch the toy at work.
pub trait Probe: Send + Sync + 'static {
    /// Held by each robot for as long as it exists.
    type Token: Default + Send + Sync;
    /// Called before the packs of each batch of trials, on the run's own thread.
    fn batch() {}
    /// Called in each pack of eight trials.
    fn pack() {}
}

impl Probe for () {
    type Token = ();
}

pub struct Toy<P>(Settings, PhantomData<P>);
pub struct Robot<Token>(f64, Token);

impl<P: Probe> Toy<P> {
    fn outcome(&self, gene: f64, trial: Trial) -> Outcome {
        let Settings { seed, bonus, gain, drift, diverges_with, panics_with, .. } = self.0;
        assert!(seed != panics_with, "the toy is broken");
        let noise =
            Random::stream(seed, "noise", trial.generation.into(), trial.index.into()).unit();
        let score =
            if seed == diverges_with { f64::NAN } else { 10.0 + gene + gain * bonus + 0.1 * noise };
        let complexity = 0.5 + 0.01 * (gene.fract() + noise) + drift * f64::from(trial.generation);
        Outcome { score, complexity, measures: vec![gene] }
    }
}

impl<P: Probe> Study for Toy<P> {
    const NAME: &'static str = "toy";
    const MODEL_VERSION: u32 = 1;
    type Settings = Settings;
    type Task = Self;
    type Encoding = Self;

    fn new(settings: Settings) -> Result<Self, Invalid> {
        match settings.bonus < 0.0 && settings.drift < 0.0 {
            true => Err(Invalid::new(&["bonus"], "`bonus` and `drift` cannot both be negative")),
            false => Ok(Self(settings, PhantomData)),
        }
    }

    fn paper(&self) -> Option<Paper> {
        let claim = Claim {
            text: "Gain alone changes nothing".to_owned(),
            expected: Expected::Same,
            column: "fresh_score",
            treated: "with more gain",
            evidence: Evidence::Pooled(vec![[1.0, 3.0].map(|gain| vec![("gain", gain.into())])]),
        };
        let figure =
            Exhibit::Outcomes(Caption::new("heights", "Figure 7. Heights", ""), &["best_score"]);
        Some(Paper {
            citation: "Toy (2000)",
            factors: &["gain"],
            fixed: &["bonus"],
            claims: vec![claim],
            sections: vec![Section("Heights", vec![figure])],
            ..Paper::default()
        })
    }

    fn task(&self) -> &Self {
        self
    }

    fn encoding(&self) -> &Self {
        self
    }
}

impl<P: Probe> Encoding for Toy<P> {
    type Genome = f64;
    type Robot = Robot<P::Token>;

    fn founder(&self, _: usize, random: &mut Random) -> f64 {
        0.2 * random.normal()
    }

    fn vary(&self, parents: Parents<f64>, random: &mut Random) -> Child<f64> {
        Child::Mutant(parents.parent + 0.2 * random.normal())
    }

    fn develop(&self, gene: &f64) -> Self::Robot {
        Robot(*gene, Default::default())
    }

    fn read_robot(&self, file: &RobotFile, _: &mut Vec<String>) -> Result<Self::Robot> {
        file.text
            .parse()
            .map(|gene| self.develop(&gene))
            .map_err(|cause| Error::in_file(&file.path, cause))
    }

    fn write_robot(&self, robot: &Self::Robot) -> String {
        robot.0.to_string()
    }
}

impl<P: Probe> Task for Toy<P> {
    type Robot = Robot<P::Token>;

    fn score_label(&self) -> &str {
        "Height (m)"
    }

    fn measures(&self) -> &[Measure] {
        const { &[Measure::new("gene", "m", "The genome itself")] }
    }

    fn simulate(&self, jobs: &[(&Self::Robot, Trial)]) -> Vec<Outcome> {
        let pack = |jobs: &[&(&Self::Robot, Trial)]| {
            P::pack();
            jobs.iter().map(|(robot, trial)| self.outcome(robot.0, *trial)).collect()
        };
        P::batch();
        batch::run_in_groups(jobs, 8, |_| 0, pack)
    }

    fn audit(&self, robot: &Self::Robot) -> Vec<Finding> {
        let flag = (self.0.seed == 2).then(|| "it jumps on <springs>".to_owned());
        vec![Finding { name: "gene_m", value: robot.0, flag }]
    }
}

pub fn catalog() -> Catalog {
    Catalog::builtin().with::<Toy<()>>()
}

/// The toy's design with these lines of TOML.
pub fn design(catalog: &Catalog, lines: &str) -> Result<Design> {
    Design::parse(catalog, Path::new("toy.toml"), &format!("extends = 'toy'\n{lines}"))
}

pub fn open(catalog: &Catalog, folder: &Path, lines: &str) -> Result<Plan> {
    SweepFolder::new(folder).open(catalog, &design(catalog, lines)?)
}

pub fn execute(catalog: &Catalog, plan: &Plan, threads: usize) -> Tally {
    sweep::execute(catalog, plan, threads, &AtomicBool::new(false), &|_, _| {}).unwrap()
}

/// Runs a sweep of the toy on two threads.
pub fn sweep(folder: &Path, lines: &str) -> Tally {
    execute(&catalog(), &open(&catalog(), folder, lines).unwrap(), 2)
}

pub fn assignments(pairs: &[&str]) -> Vec<Assignment> {
    pairs.iter().map(|pair| pair.parse().unwrap()).collect()
}
