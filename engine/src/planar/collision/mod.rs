//! Finding the points at which bodies may meet in a step.
//!
//! The broad phase lists the pairs that are near, once in many steps. The narrow phase tests those
//! in every step.

mod broad_phase;
mod narrow_phase;
mod points;
pub mod shapes;
pub mod walls;

pub use broad_phase::BroadPhase;
pub use narrow_phase::{GripCandidate, NarrowPhase};
pub use points::ContactPoints;
