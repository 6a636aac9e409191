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

/// Random bodies with the default mix of parts and the default limit of eight motors.
pub fn body_size() -> Result<Series> {
    let point = |(parts, robots): (usize, usize)| {
        let mut settings = Settings::default();
        settings.body.max_parts = parts as _;
        settings.body.seed_robot = Design::bare_core().into();
        settings.body.founder_parts = [parts - 1; 2];
        settings.brain.oscillator_probability = 0.5;
        let draw = |number| {
            let mut random = Random::stream(1, "size", parts as u64, number as u64);
            Genome::founder(&settings, number, &mut random).design(&settings)
        };
        let designs: Vec<Design> = (0..robots).map(draw).collect();
        // A founder stops growing if it finds no room for a part.
        let grown: usize = designs.iter().map(|design| design.body().parts().len()).sum();
        let study = Locomotion::new(Settings::default()).expect("the defaults are sound");
        let cost = milliseconds(|| Ok(study.evaluate(&designs)))?;
        Ok((grown as f64 / robots as f64, cost / robots as f64))
    };
    let small = [5, 10, 20, 30, 40, 50].map(|parts| (parts, 256));
    let large = [100, 150, 200].map(|parts| (parts, 64));
    let points = small.into_iter().chain(large).map(point).collect::<Result<_>>()?;
    Ok(Series { title: "Walking: random bodies", size: "Parts", cost: PER_EVALUATION, points })
}

/// The cost of a trial under the full load's settings, and then these.
fn per_trial(controller: RobotFile, changes: &[String]) -> Result<f64> {
    let mut settings = full_load().settings.to_vec();
    settings.extend(changes.iter().map(String::as_str));
    let experiment = config("gathering", &settings)?.experiment()?;
    let trials: Vec<Trial> = (0..32).map(Trial::fresh).collect();
    Ok(milliseconds(|| experiment.evaluate(&[controller], &trials))? / trials.len() as f64)
}

fn against_team(title: &'static str, settings: impl Fn(u32) -> Vec<String>) -> Result<Series> {
    let point = |robots: u32| {
        let changes = [settings(robots), vec![format!("robots.count={robots}")]].concat();
        Ok((robots.into(), per_trial(full_load().robots.remove(0), &changes)?))
    };
    let points = [20, 40, 80, 160, 320].into_iter().map(point).collect::<Result<_>>()?;
    Ok(Series { title, size: "Robots in the team", cost: PER_TRIAL, points })
}

/// The floor, the zone and the number of blocks grow with the team.
pub fn team_size_at_equal_density() -> Result<Series> {
    against_team("Gathering: equal density", |robots| {
        let (scale, blocks) = ((f64::from(robots) / 20.0).sqrt(), robots / 4);
        vec![
            format!("arena.size=[{0}, {0}]", 40.0 * scale),
            format!("arena.zone=[{}, {}]", 20.0 * scale, 8.0 * scale),
            format!("blocks.counts=[{blocks}, {blocks}, {blocks}]"),
        ]
    })
}

pub fn team_size_in_one_arena() -> Result<Series> {
    against_team("Gathering: one arena", |_| Vec::new())
}

pub fn sensor_count() -> Result<Series> {
    let point = |cones: u32| Ok((cones.into(), per_trial(with_cones(cones as usize), &[])?));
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
