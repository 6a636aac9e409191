//! From what is near each free robot to the commands on its wheels.
//!
//! A *controller group* is the free robots of a few trials that share a controller. They fill *robot
//! groups* of one robot in each lane, so no lane computes another design's sensors, and holders are
//! not sensed for.

mod cones;
mod group;
mod neighbours;
mod ranking;
mod sorting;

pub use group::{ControllerGroup, SensingScratch};
