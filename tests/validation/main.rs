//! The articulated solver gives known answers, agrees with RoboGen, and repeats bit for bit.

#[path = "../../engine/tests/support/counting.rs"]
mod counting;
mod determinism;
mod fidelity;
mod height_maps;
mod known_answers;
mod mirror_images;
mod robots;
mod robustness;
mod sensors;
#[path = "../support/mod.rs"]
mod support;
