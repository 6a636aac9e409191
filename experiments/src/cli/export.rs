//! `morphevo export`.

use super::options::{Conditions, require_study};
use super::robots::{self, Named};
use super::terminal;
use crate::{Catalog, Error, Result};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// A robot file, or a run's folder for its champion; - is standard input
    #[arg(value_name = "ROBOT|RUN_DIR")]
    robot: PathBuf,
    /// MuJoCo's XML, with the terrain, or the JSON of the robot's own kit
    #[arg(long, value_name = "FORMAT", value_parser = ["mjcf", "robogen", "revolve2"], ignore_case = true)]
    to: String,
    #[command(flatten)]
    conditions: Conditions,
}

/// The formats that hold a robot alone, with no world around it.
const ROBOT_ALONE: [&str; 2] = ["robogen", "revolve2"];

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    let mut robots = robots::read(catalog, &arguments.robot);
    let (Some(named), None) = (robots.next(), robots.next()) else {
        return Err(Error::in_file(
            &arguments.robot,
            "it holds several robots; export one at a time",
        ));
    };
    let (Named { robot, run }, format) = (named?, arguments.to.to_lowercase());
    let settings = |conditions: &Conditions| match &run {
        Some(run) => conditions.over(catalog, run.clone()),
        None => conditions.for_study(catalog, catalog.recognise(&robot)),
    };
    let config = settings(&arguments.conditions)?;
    require_study(catalog, &config, &robot)?;
    let experiment = config.experiment()?;
    terminal::warn(experiment.check(&robot)?);
    let exported = experiment.export(&robot, &format)?;

    // An option is ignored if the settings differ without it, and the result does not. `--env`
    // stands for many settings, most of which no format holds.
    let is_ignored = |(option, others): &(String, Conditions)| {
        let others = settings(others).ok().filter(|it| !it.differences(&config).is_empty());
        let result = others.and_then(|it| it.experiment().ok()?.export(&robot, &format).ok());
        ROBOT_ALONE.contains(&format.as_str())
            || option != "--env" && result.as_ref() == Some(&exported)
    };
    let ignored = arguments.conditions.without_each().into_iter().filter(is_ignored);
    terminal::warn(
        ignored.map(|(option, _)| format!("`{option}` has no effect with `--to {format}`")),
    );
    if !ROBOT_ALONE.contains(&format.as_str()) && run.is_none() {
        terminal::warn(arguments.conditions.overlooked_run(&robot));
    }
    terminal::print(exported)
}
