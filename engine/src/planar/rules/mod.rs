//! The rules of an arena: gripping, carrying, gathering, and the end of a trial.

mod carrying;
pub mod ending;
pub mod gripping;

pub use carrying::Carrying;
