//! Neural networks: the brains that run in lanes, and the CPPNs that paint them.

pub mod cppn;
mod pattern_generator;
pub mod recurrent;
pub mod settling;
