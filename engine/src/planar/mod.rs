//! The planar solver: teams of disc robots that find square blocks and carry them to a zone.
//!
//! An [`Arena`] gives the rules, a [`Controller`] the sensors and network that a team shares, and a
//! [`State`] where everything is. [`simulate`] runs a batch of trials; a [`World`] steps one, and
//! can be saved and restored.
//!
//! A pack steps a few trials together. A lane holds one robot, block or contact, of whichever trial.
//!
//! | Folder | Holds |
//! |---|---|
//! | `model` | What users give and get, which knows nothing of lanes |
//! | `layout` | A pack's hecs world, and how its rows get into lanes |
//! | `sensing` | From what is near each robot to the commands on its wheels |
//! | `collision` | The points at which bodies may meet |
//! | `solver` | From commands and contacts to new places |
//! | `rules` | Gripping, carrying, gathering and the end of a trial |
//!
//! `step` lists the systems in their order.

mod batch;
mod collision;
mod layout;
mod model;
mod pack;
mod plane;
mod rules;
mod sensing;
mod solver;
mod step;
mod world;

pub use batch::{Trial, simulate};
pub use model::arena::{
    Arena, BLOCK_LIMIT, Block, Chassis, Gripping, ROBOT_LIMIT, TEAM_LIMIT, Unsound,
};
pub use model::controller::{Cone, ConeKind, Controller, SENSOR_LIMIT, Sensor};
pub use model::state::{BlockState, Ending, Grip, Placement, RobotState, State};
pub use world::{MODEL_VERSION, World};
