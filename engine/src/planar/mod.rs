//! The planar solver: teams of disc robots that find square blocks and carry them to a zone.
//!
//! An [`Arena`] gives the rules, a [`Controller`] the sensors and network that a team shares, and a
//! [`State`] where everything is. [`simulate`] scores a batch of trials; a [`World`] steps one, and
//! can be saved and restored.
//!
//! A pack steps a few trials together, with one *robot* in each lane. Robots that share a
//! controller share vectors, whichever trial they are in, so no lane computes another design's
//! sensors, and robots that hold a block are not sensed for at all. Blocks and contacts fill
//! vectors across the pack's trials likewise.

mod arena;
mod batch;
mod blocks;
mod collide;
mod components;
mod cones;
mod contacts;
mod controller;
mod drive;
mod overlap;
mod pack;
mod pairs;
mod plane;
mod ranking;
mod records;
mod seating;
mod sensing;
mod sight;
mod sorting;
mod state;
mod step;
mod sweeps;
mod teams;
mod touches;
mod world;

pub use arena::{Arena, BLOCK_LIMIT, Block, Chassis, Gripping, ROBOT_LIMIT, TEAM_LIMIT, Unsound};
pub use batch::{Trial, simulate};
pub use controller::{Cone, ConeKind, Controller, SENSOR_LIMIT, Sensor};
pub use state::{BlockState, Ending, Grip, Placement, RobotState, State};
pub use world::{MODEL_VERSION, World};
