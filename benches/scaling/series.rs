//! The measurements.

use cpu_time::ProcessTime;
use morphevo::gathering::workloads::full_load;
use morphevo::locomotion::{Design, Genome, Locomotion, Settings};
use morphevo::settings::Assignment;
use morphevo::study::{RobotFile, Trial};
use morphevo::{Catalog, Config, Result, Study};
use morphevo_engine::Random;
use serde_json::{Value, json};

pub const POPULATION: &str = "Population";
const PER_EVALUATION: &str = "CPU ms per evaluation";
const PER_TRIAL: &str = "CPU ms per trial";

pub struct Series {
    pub title: &'static str,
    pub size: &'static str,
    pub cost: &'static str,
    pub points: Vec<(f64, f64)>,
}

fn milliseconds<R>(work: impl FnOnce() -> Result<R>) -> Result<f64> {
    let start = ProcessTime::now();
    std::hint::black_box(work()?);
    Ok(1000.0 * start.elapsed().as_secs_f64())
}

fn config(study: &str, settings: &[impl AsRef<str>]) -> Result<Config> {
    let assignments = settings.iter().map(|setting| setting.as_ref().parse());
    Catalog::builtin().load(study)?.with(&assignments.collect::<Result<Vec<Assignment>>>()?)
}

/// Two whole generations, with breeding, selection and the checkpoint's encoding. Small populations
/// are run from several seeds.
fn against_population(study: &str, settings: &[&str]) -> Result<Vec<(f64, f64)>> {
    let point = |population: u32| {
        let (mut total, mut evaluations) = (0.0, 0.0);
        for seed in 0..(1000 / population).max(1) {
            let sizes = [format!("population={population}"), format!("seed={seed}")];
            let all: Vec<&str> =
                settings.iter().copied().chain(sizes.iter().map(String::as_str)).collect();
            let experiment = config(study, &all)?.experiment()?;
            let mut run = experiment.start();
            for _ in 0..2 {
                total += milliseconds(|| {
                    let summary = run.advance()?;
                    evaluations += summary
                        .iter()
                        .find(|(name, _)| name == "evaluated")
                        .map_or(0.0, |(_, count)| *count);
                    Ok(run.save())
                })?;
            }
        }
        Ok((population.into(), total / evaluations))
    };
    [100, 1000, 10_000].into_iter().map(point).collect()
}

pub fn walking_population() -> Result<Series> {
    Ok(Series {
        title: "Walking: whole runs",
        size: POPULATION,
        cost: PER_EVALUATION,
        points: against_population("locomotion", &[])?,
    })
}

/// One trial of a tenth of the length, which makes the cost of the search 50 times as plain to see.
pub fn gathering_population() -> Result<Series> {
    let points = against_population("gathering", &["cost=true", "trials=1", "steps=1000"])?;
    Ok(Series {
        title: "Gathering: runs of short trials",
        size: POPULATION,
        cost: PER_EVALUATION,
        points,
    })
}

pub fn body_size() -> Result<Series> {
    let point = |parts: u32| {
        let mut settings = Settings::default();
        settings.body.seed_robot = Design::bare_core().into();
        settings.body.founder_parts = [parts as usize - 1; 2];
        settings.brain.oscillator_probability = 0.5;
        let draw = |number| {
            Genome::founder(
                &settings,
                number,
                &mut Random::stream(1, "size", parts.into(), number as u64),
            )
        };
        let designs: Vec<Design> = (0..256).map(|number| draw(number).design(&settings)).collect();
        let study = Locomotion::new(Settings::default()).expect("the defaults are sound");
        Ok((parts.into(), milliseconds(|| Ok(study.evaluate(&designs)))? / designs.len() as f64))
    };
    let points = [5, 10, 20, 30, 40, 50].into_iter().map(point).collect::<Result<_>>()?;
    Ok(Series { title: "Walking: random bodies", size: "Parts", cost: PER_EVALUATION, points })
}

/// The cost of a trial under the full load's settings.
fn per_trial(controller: RobotFile, robots: u32) -> Result<f64> {
    let team = format!("robots.count={robots}");
    let experiment =
        config("gathering", &[&full_load().settings[..], &[&team]].concat())?.experiment()?;
    let trials: Vec<Trial> = (0..32).map(Trial::fresh).collect();
    Ok(milliseconds(|| experiment.evaluate(&[controller], &trials))? / trials.len() as f64)
}

pub fn team_size() -> Result<Series> {
    let point = |robots: u32| Ok((robots.into(), per_trial(full_load().robots.remove(0), robots)?));
    let points = [20, 50, 100, 150, 200].into_iter().map(point).collect::<Result<_>>()?;
    Ok(Series {
        title: "Gathering: full load",
        size: "Robots in the team",
        cost: PER_TRIAL,
        points,
    })
}

pub fn sensor_count() -> Result<Series> {
    let point = |cones: u32| Ok((cones.into(), per_trial(with_cones(cones as usize), 20)?));
    let points = [1, 2, 4, 6, 8, 10].into_iter().map(point).collect::<Result<_>>()?;
    Ok(Series { title: "Gathering: 20 robots", size: "Mid-sized cones", cost: PER_TRIAL, points })
}

/// The full load's four cones over and over, round the rim, on a robot that drives in circles. It
/// barely heeds them, so that the number of collisions does not change with their number.
fn with_cones(count: usize) -> RobotFile {
    let original: Value = serde_json::from_str(&full_load().robots[0].text).expect("it is JSON");
    let cone = |index: usize| {
        let mut cone = original["sensors"][1 + index % 4].clone();
        cone["bearing"] = json!(0.6 * index as f64 - 0.3 * (count - 1) as f64);
        cone
    };
    let link = |from: usize, wheel: usize, weight: f64| json!({ "from": from, "to": count + wheel, "weight": weight });
    let mut links = vec![link(0, 1, 0.9), link(0, 2, 0.5)];
    links.extend((1..=count).flat_map(|input| [link(input, 1, 0.001), link(input, 2, -0.001)]));
    let neurons = [vec!["bias"], vec!["input"; count], vec!["left", "right"]].concat();
    let controller = json!({ "sensors": (0..count).map(cone).collect::<Vec<_>>(), "neurons": neurons, "links": links });
    RobotFile::new("cones.json", controller.to_string())
}
