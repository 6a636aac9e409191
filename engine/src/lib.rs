//! The engine of morphevo: solvers that step populations of *different* robots in lockstep, one
//! trial per SIMD lane, and the building blocks of evolution on top of them.
//!
//! The engine knows no study, file path or terminal. Its modules depend on each other one way:
//! [`lanes`] < [`neural`] < [`articulated`], [`planar`], [`evolution`].
//!
//! The same inputs give the same bits whatever the thread count, the instruction set, or the other
//! trials that share a pack.

pub mod articulated;
pub mod batch;
pub mod evolution;
mod fingerprint;
pub mod interruption;
pub mod lanes;
pub mod neural;
pub mod planar;
mod random;
pub mod snapshot;

pub use fingerprint::Fingerprint;
pub use glam;
pub use hecs;
pub use random::Random;
