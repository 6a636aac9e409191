//! Sweeps, clusters, statistics and reports, through the binary and the public API.

#[path = "../support/mod.rs"]
mod support;

mod commands;
mod designs;
mod folders;
mod published;
mod reports;
mod scheduling;
mod slurm;
mod statistics;
mod toy;
