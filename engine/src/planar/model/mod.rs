//! What users give and get: the arena, the controller and the state of a trial.

pub mod arena;
pub mod controller;
mod overlap;
pub mod state;
