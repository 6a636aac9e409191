//! The gathering study, through the command line and the public API.

#[path = "../support/mod.rs"]
mod support;

mod audit;
mod controllers;
mod equations;
mod evolution;
mod neat;
mod reference;
mod searches;
mod setup;
mod variation;
mod workloads;
