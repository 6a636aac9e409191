//! What a course needs to know of a robot, whatever its kit.

use super::BodyShape;
use crate::recording::{Colour, Layer};
use glam::DVec2;
use morphevo_engine::articulated::{Model, Pose};

/// A robot that is assembled and ready for trials.
pub trait Walker: Send + Sync + 'static {
    /// What the solver takes.
    fn model(&self) -> &Model;

    /// Measures of its body's shape.
    fn shape(&self) -> BodyShape;

    /// How far it has come from `start`, seen from above, with its rigid bodies at `poses`.
    fn offset(&self, poses: &[Pose], start: DVec2) -> DVec2;

    /// What its parts and neurons are called.
    fn anatomy(&self) -> Anatomy;

    /// Its robot file.
    fn to_json(&self) -> String;
}

/// The names of what a robot is made of, for replays, signals and exports.
#[derive(Clone, Debug)]
pub struct Anatomy {
    /// By [`Shape::part`](morphevo_engine::articulated::Shape::part), with the core first.
    pub parts: Vec<PartLabel>,
    /// For each rigid body, the part that it is named for: the core, or the one whose joint carries it.
    pub carriers: Vec<usize>,
    /// One for each input of its brain, and then one for each neuron.
    pub ports: Vec<PortLabel>,
}

/// One part of a robot.
#[derive(Clone, Debug)]
pub struct PartLabel {
    /// Unique within its body.
    pub name: String,
    /// Its type.
    pub kind: &'static str,
    /// Its type's colour.
    pub colour: Colour,
    /// The index of the part that it hangs on.
    pub parent: Option<usize>,
}

/// One input or neuron of a brain.
#[derive(Clone, Debug)]
pub struct PortLabel {
    /// The index of the part that carries it.
    pub part: usize,
    /// Its place in a picture of the brain.
    pub layer: Layer,
    /// Its name there.
    pub label: String,
    /// Its name among its part's signals.
    pub signal: String,
    /// That signal's unit.
    pub unit: &'static str,
}

/// What a study makes of a robot before any trial.
#[derive(Clone, Debug)]
pub struct Appraisal {
    /// From 0 to 1.
    pub complexity: f64,
    /// The values of its kit's own measures.
    pub measures: Vec<f64>,
}

/// A robot with its appraisal.
#[derive(Clone)]
pub(super) struct Entrant<'a> {
    pub robot: &'a dyn Walker,
    pub appraisal: Appraisal,
}
