//! `morphevo config`.

use super::options::{Overrides, settings_source};
use super::terminal;
use crate::sweep::{self, Design};
use crate::{Catalog, Result};

#[derive(clap::Args)]
pub struct Arguments {
    /// A run or sweep preset, a TOML file, a run's folder, or a RoboGen simulator or evolution conf
    #[arg(value_name = "PRESET|FILE")]
    source: String,
    #[command(flatten)]
    overrides: Overrides,
}

pub fn execute(arguments: Arguments, catalog: &Catalog) -> Result<()> {
    if sweep::is_preset(&arguments.source) {
        let design = Design::load(catalog, &arguments.source)?.with(&arguments.overrides.all())?;
        return terminal::print(design.checked()?.to_toml());
    }
    let mut omissions = Vec::new();
    let config = catalog.translate(&settings_source(catalog, &arguments.source), &mut omissions);
    terminal::warn(omissions);
    let config = config?.with(&arguments.overrides.all())?;
    config.experiment()?;
    terminal::print(config.to_toml())
}
