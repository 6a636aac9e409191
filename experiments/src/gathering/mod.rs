//! The gathering study: a team of like robots evolves its sensors and network to bring blocks to a
//! zone, with or without a cost on complexity (Nagar, Furman and Nitschke, 2019).

mod arena;
mod audit;
mod controller_file;
mod morphology;
mod paper;
mod recorder;
mod search;
pub mod settings;
pub mod workloads;

pub use morphology::Morphology;
pub use search::{Genome, History};
pub use settings::Settings;

use crate::paper::Paper;
use crate::recording::Recording;
use crate::settings::Invalid;
use crate::study::{Finding, Offspring, Outcome, RobotFile, Study, Trial, Workload};
use crate::{Result, Table};
use morphevo_engine::evolution::Population;
use morphevo_engine::evolution::neat::{Neat, Standing};
use morphevo_engine::lanes::InstructionSet;
use morphevo_engine::neural::settling::Activation;
use morphevo_engine::planar::{self, Arena, Controller, Ending, State, Unsound, World};
use morphevo_engine::{Fingerprint, Random};
use search::Front;
use settings::{Complexity, Signal};

/// The gathering study, with its settings.
pub struct Gathering {
    settings: Settings,
    arena: Arena,
    neat: Neat<Morphology>,
}

impl Gathering {
    /// The arena that all trials share.
    pub fn arena(&self) -> &Arena {
        &self.arena
    }

    /// The search, with its operators.
    pub fn neat(&self) -> &Neat<Morphology> {
        &self.neat
    }

    /// A trial at its start, to step and watch.
    pub fn world(&self, controller: &Controller, trial: Trial) -> Result<World, Unsound> {
        let start = State::scatter(&self.arena, self.layout(trial))?;
        World::new(&self.arena, controller, start, InstructionSet::default())
    }

    /// Equation 2 of the paper: points for the share of value gathered and of steps left.
    pub fn score(&self, ending: Ending) -> f64 {
        let time_left = 1.0 - f64::from(ending.steps) / f64::from(self.arena.steps);
        self.settings.score.value_weight * ending.share
            + self.settings.score.time_weight * time_left
    }

    fn full_score(&self) -> f64 {
        self.settings.score.value_weight + self.settings.score.time_weight
    }

    fn layout(&self, trial: Trial) -> u64 {
        Random::stream(self.settings.seed, "layout", trial.generation.into(), trial.index.into())
            .bits()
    }

    fn activation(&self) -> Activation {
        Activation {
            passes: self.settings.network.passes,
            steepness: self.settings.network.steepness,
        }
    }

    fn outcome(&self, controller: &Controller, score: f64, ending: Ending) -> Outcome {
        let (sensors, links) =
            (controller.sensors.len() as f64, controller.network.links.len() as f64);
        let morphological = self.neat.body.complexity(&controller.sensors);
        let neural = (links / f64::from(self.settings.network.full_complexity_links)).min(1.0);
        let complexity = match self.settings.complexity {
            Complexity::Morphological => morphological,
            Complexity::Neural => neural,
        };
        let (blocks, steps, hidden) =
            (ending.blocks.into(), ending.steps.into(), controller.network.hidden.into());
        let measures =
            vec![ending.share, blocks, steps, sensors, links, hidden, morphological, neural];
        Outcome { score, complexity, measures }
    }

    /// The noise control. All trials of an evaluation agree, so that their mean is uniform too.
    fn draw_outcome(&self, controller: &Controller, trial: Trial) -> Outcome {
        let mut identity = Fingerprint::default();
        identity.add_bytes(controller_file::write(controller).as_bytes());
        let mut random =
            Random::stream(self.settings.seed, "noise", trial.generation.into(), identity.value());
        self.outcome(controller, random.unit() * self.full_score() / 2.0, NOT_SIMULATED)
    }
}

const NOT_SIMULATED: Ending = Ending { blocks: 0, share: 0.0, steps: 0 };

impl Study for Gathering {
    const NAME: &'static str = "gathering";
    const MODEL_VERSION: u32 = planar::MODEL_VERSION;
    const SCORE_LABEL: &'static str = "Task score";
    const MEASURES: &'static [&'static str] = &[
        "gathered_share",
        "blocks",
        "steps",
        "sensors",
        "links",
        "hidden",
        "morphological",
        "neural",
    ];
    const PRESETS: &'static [(&'static str, &'static str)] =
        &[("gathering", include_str!("gathering.toml"))];

    type Settings = Settings;
    type Genome = Genome;
    type Robot = Controller;
    type Standing = Standing;
    type Memory = History;

    fn new(settings: Settings) -> Result<Self, Invalid> {
        let neat = search::configure(&settings, Morphology::new(&settings)?);
        Ok(Self { arena: arena::build(&settings)?, neat, settings })
    }

    fn breed(
        &self,
        population: &Population,
        history: &mut History,
        generation: u32,
    ) -> Vec<Offspring<Genome>> {
        search::breed(&self.neat, population, history, generation)
    }

    fn develop(&self, genome: &Genome) -> Controller {
        let sensors = genome.inputs.iter().map(|input| input.description).collect();
        Controller { sensors, network: genome.network(self.activation()) }
    }

    fn simulate(&self, jobs: &[(&Controller, Trial)]) -> Vec<Outcome> {
        if self.settings.score.signal == Signal::Noise {
            return jobs
                .iter()
                .map(|&(controller, trial)| self.draw_outcome(controller, trial))
                .collect();
        }
        let trials: Vec<planar::Trial> = jobs
            .iter()
            .map(|&(controller, trial)| planar::Trial { controller, layout: self.layout(trial) })
            .collect();
        let outcome = |(trial, ending): (&planar::Trial, Result<Ending, Unsound>)| match ending {
            Ok(ending) => self.outcome(trial.controller, self.score(ending), ending),
            Err(_) => self.outcome(trial.controller, f64::NAN, NOT_SIMULATED),
        };
        trials
            .iter()
            .zip(planar::simulate(&self.arena, &trials, InstructionSet::default()))
            .map(outcome)
            .collect()
    }

    fn select(&self, population: &mut Population, history: &mut History, _: u32) {
        match self.settings.cost {
            true => search::select_with_cost(&self.neat, population, history),
            false => search::select_on_score(&self.neat, population, history),
        }
    }

    fn read_robot(&self, file: &RobotFile, warnings: &mut Vec<String>) -> Result<Controller> {
        let controller = controller_file::read(file, self.activation())?;
        let excesses = self.neat.body.excesses(&controller.sensors);
        warnings.extend(excesses.iter().map(|excess| format!("{}: {excess}", file.path.display())));
        Ok(controller)
    }

    fn write_robot(&self, controller: &Controller) -> String {
        controller_file::write(controller)
    }

    fn record(&self, controller: &Controller, trial: Trial) -> (Outcome, Option<Recording>) {
        let outcome = self.simulate(&[(controller, trial)]).remove(0);
        let steps =
            Self::MEASURES.iter().zip(&outcome.measures).find(|(name, _)| **name == "steps");
        let steps = steps.map(|(_, &steps)| steps as u32).filter(|&steps| steps > 0);
        let record = |(steps, world)| {
            recorder::record(world, controller, steps, |ending| self.score(ending))
        };
        (outcome, steps.zip(self.world(controller, trial).ok()).map(record))
    }

    fn trials(&self) -> u32 {
        self.settings.trials
    }

    /// Without a cost, the elite are born again as copies, and so are scored again too.
    fn rescores_survivors(&self) -> bool {
        self.settings.cost
    }

    fn statistics(&self, population: &Population, history: &History) -> Vec<(&'static str, f64)> {
        let front = Front::new(population, self.full_score()).statistics();
        [("species", history.species() as f64)].into_iter().chain(front).collect()
    }

    fn tables(&self, population: &Population, _: &History) -> Vec<(&'static str, Table)> {
        vec![("pareto.csv", Front::new(population, self.full_score()).table())]
    }

    fn paper(&self) -> Option<Paper> {
        Some(paper::paper(&self.settings))
    }

    fn audit(&self, controller: &Controller) -> Vec<Finding> {
        match self.settings.score.signal {
            Signal::Task => audit::audit(self, controller),
            Signal::Noise => Vec::new(),
        }
    }

    fn recognises(text: &str) -> bool {
        controller_file::recognises(text)
    }

    fn workloads() -> Vec<Workload> {
        vec![workloads::full_load(), workloads::evolved()]
    }
}
