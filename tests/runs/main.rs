//! Runs as users start, stop and resume them, and settings as they type them.

#[path = "../support/mod.rs"]
mod support;

mod evaluating;
mod extending;
mod forged;
mod formulas;
mod habits;
mod height_maps;
mod imports;
mod individuals;
mod learning;
mod manual;
mod record;
mod refusals;
mod results;
#[cfg(unix)]
mod resuming;
mod settings_files;
#[cfg(unix)]
mod unwritable;
mod workbench;
