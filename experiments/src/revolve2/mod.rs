//! Revolve2's modular robots, under MuJoCo's laws and with a central pattern generator for a brain.
//!
//! A [`Genome`] gives a [`Design`], which is a [`Body`] of [`Module`]s and the weights of its
//! oscillators. A design is assembled into a [`Robot`], which [`Revolve2`] scores:
//!
//! ```
//! use morphevo::Study;
//! use morphevo::revolve2::{Design, Revolve2, Settings};
//! use morphevo::walking::Walking;
//!
//! let study = Revolve2::new(Settings { trial_seconds: 10.0, ..Settings::default() }).unwrap();
//! let outcomes = study.evaluate(&[Design::named("gecko_v1").unwrap()]);
//! assert!(outcomes[0].score > 0.1);
//! ```

mod body;
mod design;
mod encoding;
mod file;
mod genome;
mod geometry;
mod grid;
mod growth;
mod mutation;
mod paper;
mod robot;
mod settings;

pub use body::{Body, BodyError, MODULE_LIMIT, Module, ModuleKind, Version};
pub use design::{Design, Pair};
pub use encoding::ModularEncoding;
pub use genome::Genome;
pub use robot::Robot;
pub use settings::*;

use crate::Study;
use crate::paper::Paper;
use crate::settings::{Invalid, Setting};
use crate::study::{Aims, Measure, Workload};
use crate::walking::{Appraisal, Course, Walking};
use morphevo_engine::articulated;

const MEASURES: [Measure; 3] = [
    Measure::new("parts", "", "The number of modules, the core included"),
    Measure::new("bricks", "", "The number of bricks"),
    Measure::new("motors", "", "The number of hinges"),
];

/// The study of Revolve2's robots, with its settings.
#[derive(Clone, Debug)]
pub struct Revolve2 {
    course: Course,
    encoding: ModularEncoding,
}

impl Revolve2 {
    /// Its settings.
    pub fn settings(&self) -> &Settings {
        &self.encoding.settings
    }
}

impl Walking for Revolve2 {
    type Design = Design;
    type Walker = Robot;

    const FORMAT: &'static str = "revolve2";

    fn course(&self) -> &Course {
        &self.course
    }

    fn assemble(&self, design: Design) -> Robot {
        Robot::new(design, self.settings())
    }

    fn appraise(&self, robot: &Robot) -> Appraisal {
        let (body, Settings { complexity: weights, body: limits, .. }) =
            (robot.design().body(), self.settings());
        let [bricks, hinges] =
            [ModuleKind::Brick, ModuleKind::Hinge].map(|it| body.count(it) as f64);
        let largest = weights.brick.max(weights.hinge) * (limits.max_modules - 1) as f64;
        let sum = weights.brick * bricks + weights.hinge * hinges;
        let complexity = if sum > 0.0 { (sum / largest).min(1.0) } else { 0.0 };
        Appraisal { complexity, measures: vec![1.0 + bricks + hinges, bricks, hinges] }
    }
}

impl Study for Revolve2 {
    const NAME: &'static str = "revolve2";
    const MODEL_VERSION: u32 = articulated::MODEL_VERSION;
    const PRESETS: &'static [(&'static str, &'static str)] = &[
        ("revolve2", include_str!("presets/revolve2.toml")),
        ("lamarckism", include_str!("presets/lamarckism.toml")),
    ];

    type Settings = Settings;
    type Task = Self;
    type Encoding = ModularEncoding;

    fn new(mut settings: Settings) -> Result<Self, Invalid> {
        settings.check_ranges()?;
        settings.check()?;
        let course = Course::new((&settings).into(), &MEASURES)?.with_late_first_tick();
        Ok(Self { course, encoding: ModularEncoding { settings } })
    }

    fn task(&self) -> &Self {
        self
    }

    fn encoding(&self) -> &ModularEncoding {
        &self.encoding
    }

    fn aims(&self) -> Aims {
        self.course.aims()
    }

    fn warnings(&self) -> Vec<String> {
        self.course.warnings()
    }

    fn paper(&self) -> Option<Paper> {
        Some(paper::paper(self.settings()))
    }

    fn workloads() -> Vec<Workload> {
        vec![Workload {
            name: "Revolve2's named robots",
            settings: Vec::new(),
            robots: file::named(),
            trials: 8,
            golden_hash: Some(0xb202_29e3_2f08_0788),
        }]
    }
}
