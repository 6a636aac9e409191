//! Typed settings, layered from presets, files and `--set`, and checked before work starts.
//!
//! A study declares its settings once with [`settings!`](crate::settings!). The same declaration
//! gives the defaults, the checks, the commented output of `morphevo config` and the reference in
//! the manual.

mod assignment;
mod declare;
mod entry;
pub(crate) mod extending;
mod formula;
mod invalid;
mod spelling;
mod suggestion;
mod value;

pub use assignment::{Assignment, Origin};
pub use declare::{Field, Setting};
pub use entry::Entry;
pub(crate) use formula::Formula;
pub use invalid::Invalid;
pub use suggestion::suggest;
pub use toml;
pub use value::{Value, choose};
