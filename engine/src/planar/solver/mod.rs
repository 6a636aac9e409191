//! From the commands on the wheels and the points of contact to where everything is after a step.

mod active;
mod colouring;
mod contacts;
pub mod drive;
pub mod integrate;

pub use active::ActiveBodies;
pub use colouring::ConstraintGraph;
pub use contacts::ContactSolver;
