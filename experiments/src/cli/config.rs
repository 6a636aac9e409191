//! `morphevo config`.

use super::options::{Overrides, settings_source, sweep_source};
use super::terminal;
use crate::sweep::Design;
use crate::{Catalog, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// The preset, TOML file or folder of a run or a sweep, or a RoboGen simulator or evolution conf
    #[arg(value_name = "PRESET|FILE")]
    source: String,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    if let Some(source) = sweep_source(catalog, &arguments.source) {
        let design = Design::load(catalog, &source)?.with(&arguments.overrides.all())?;
        // A sweep of another model version cannot go on, but its settings can be shown.
        let bound = design.model_version;
        let design = Design { model_version: None, ..design }.checked()?;
        let model_version = bound.or(design.model_version);
        return terminal::print(Design { model_version, ..design }.to_toml());
    }
    let mut omissions = Vec::new();
    let config = catalog.translate(&settings_source(catalog, &arguments.source), &mut omissions);
    terminal::warn(omissions);
    let config = config?.with(&arguments.overrides.all())?;
    config.experiment_to_run()?;
    terminal::print(config.to_toml())
}
