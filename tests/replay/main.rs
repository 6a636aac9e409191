//! Snapshots open, play and verify, or are refused clearly; and what the viewer draws is right.

#[path = "../support/mod.rs"]
mod support;
#[path = "../runs/workbench.rs"]
mod workbench;

#[cfg(target_os = "linux")]
mod bad_files;
mod browser;
mod command;
mod compatibility;
mod pictures;
mod recordings;
mod scenes;
mod signals;
