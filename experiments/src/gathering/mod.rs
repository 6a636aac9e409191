//! The gathering study: a team of like robots evolves its sensors and network to bring blocks to a
//! zone, with or without a cost on complexity (Nagar, Furman and Nitschke, 2019).

mod arena;
mod audit;
mod controller_file;
mod encoding;
mod front;
mod morphology;
mod paper;
mod recorder;
pub mod settings;
mod signals;
pub mod workloads;

pub use encoding::{ControllerEncoding, Genome};
pub use morphology::Morphology;
pub use settings::Settings;

use crate::paper::Paper;
use crate::recording::{Recording, SignalSink};
use crate::settings::{Invalid, Setting};
use crate::study::{
    Aims, EvolutionSettings, Finding, Measure, Outcome, Study, Task, Trial, Workload,
};
use crate::{Result, Table};
use front::Front;
use morphevo_engine::evolution::Population;
use morphevo_engine::lanes::InstructionSet;
use morphevo_engine::planar::{self, Arena, Controller, Ending, State, Unsound, World};
use morphevo_engine::{Fingerprint, Random};
use settings::{Complexity, Signal};

/// How often a change outside the solver has made the same settings give other results.
const REVISIONS: u32 = 0;

const MEASURES: [Measure; 8] = [
    Measure::new("gathered_share", "", "The share of the blocks' value that was gathered"),
    Measure::new("blocks", "", "The number of blocks gathered"),
    Measure::new("steps", "", "The steps until all was gathered, or the trial's time was up"),
    Measure::new("sensors", "", "The number of sensors on each robot"),
    Measure::new("links", "", "The number of links in its network"),
    Measure::new("hidden", "", "The number of hidden neurons"),
    Measure::new("morphological", "", "The complexity of its sensors, from 0 to 1"),
    Measure::new("neural", "", "The complexity of its network, from 0 to 1"),
];

/// The gathering study, with its settings.
pub struct Gathering {
    settings: Settings,
    arena: Arena,
    encoding: ControllerEncoding,
}

impl Gathering {
    /// The arena that all trials share.
    pub fn arena(&self) -> &Arena {
        &self.arena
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

    fn outcome(&self, controller: &Controller, score: f64, ending: Ending) -> Outcome {
        let (sensors, links) =
            (controller.sensors.len() as f64, controller.network.links.len() as f64);
        let morphological = self.encoding.morphology.complexity(&controller.sensors);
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
        // Trials past those of one evaluation belong to further ones, which each get their own draw.
        let evaluation = u64::from(trial.index / self.settings.trials);
        let occasion = evaluation << 32 | u64::from(trial.generation);
        let mut random = Random::stream(self.settings.seed, "noise", occasion, identity.value());
        self.outcome(controller, random.unit() * self.full_score() / 2.0, NOT_SIMULATED)
    }
}

const NOT_SIMULATED: Ending = Ending { blocks: 0, share: 0.0, steps: 0 };

impl Task for Gathering {
    type Robot = Controller;

    fn score_label(&self) -> &str {
        "Task score (points)"
    }

    fn measures(&self) -> &[Measure] {
        &MEASURES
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

    fn record(&self, controller: &Controller, trial: Trial) -> (Outcome, Option<Recording>) {
        let outcome = self.simulate(&[(controller, trial)]).remove(0);
        let steps = MEASURES.iter().zip(&outcome.measures).find(|(it, _)| it.name == "steps");
        let steps = steps.map(|(_, &steps)| steps as u32).filter(|&steps| steps > 0);
        let record = |(steps, world)| {
            recorder::record(world, controller, steps, |ending| self.score(ending))
        };
        (outcome, steps.zip(self.world(controller, trial).ok()).map(record))
    }

    fn signals(&self, controller: &Controller, trial: Trial, sink: &mut dyn SignalSink) -> bool {
        self.world(controller, trial).map(|world| signals::emit(world, controller, sink)).is_ok()
    }

    fn unsimulated(&self, controller: &Controller) -> Option<Outcome> {
        let mut outcome = self.outcome(controller, f64::NAN, NOT_SIMULATED);
        // The share, the blocks and the steps.
        outcome.measures[..3].fill(f64::NAN);
        Some(outcome)
    }

    fn trials(&self) -> u32 {
        self.settings.trials
    }

    fn rescores_survivors(&self) -> bool {
        true
    }

    fn audit(&self, controller: &Controller) -> Vec<Finding> {
        match self.settings.score.signal {
            Signal::Task => audit::audit(self, controller),
            Signal::Noise => Vec::new(),
        }
    }
}

impl Study for Gathering {
    const NAME: &'static str = "gathering";
    const MODEL_VERSION: u32 = planar::MODEL_VERSION + REVISIONS;
    const PRESETS: &'static [(&'static str, &'static str)] =
        &[("gathering", include_str!("gathering.toml"))];

    type Settings = Settings;
    type Task = Self;
    type Encoding = ControllerEncoding;

    fn new(mut settings: Settings) -> Result<Self, Invalid> {
        settings.check_ranges()?;
        let encoding = ControllerEncoding::new(&settings)?;
        Ok(Self { arena: arena::build(&settings)?, encoding, settings })
    }

    fn task(&self) -> &Self {
        self
    }

    fn encoding(&self) -> &ControllerEncoding {
        &self.encoding
    }

    fn evolution_defaults() -> EvolutionSettings {
        let search = "neat".into();
        EvolutionSettings { generations: 250, population: 150, search, ..Default::default() }
    }

    fn aims(&self) -> Aims {
        Aims {
            descriptors: vec!["gathered_share".to_owned(), "complexity".to_owned()],
            map: Vec::new(),
            simplicity: self.settings.cost.then_some(self.settings.cost_strength),
        }
    }

    fn statistics(&self, population: &Population) -> Vec<(&'static str, f64)> {
        Front::new(population, self.full_score()).statistics()
    }

    fn tables(&self, population: &Population) -> Vec<(&'static str, Table)> {
        vec![("pareto.csv", Front::new(population, self.full_score()).table())]
    }

    fn warnings(&self) -> Vec<String> {
        Vec::from_iter(arena::small_team_warning(&self.arena))
    }

    fn paper(&self) -> Option<Paper> {
        Some(paper::paper(&self.settings))
    }

    fn workloads() -> Vec<Workload> {
        vec![workloads::full_load(), workloads::evolved()]
    }
}
