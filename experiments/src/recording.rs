//! A trial as it looked: all that a viewer needs, with no physics and no knowledge of the study.

use morphevo_engine::articulated::HeightMap;
use serde::{Deserialize, Serialize};

/// Red, green and blue, in sRGB.
pub type Colour = [u8; 3];

/// One recorded trial.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recording {
    /// What does not change.
    pub scene: Scene,
    /// What does.
    pub motion: Motion,
    /// The low bits of a hash of the solver's state after each step, to find where a repeat departs.
    pub step_hashes: Vec<u32>,
    /// The brain as a graph.
    pub brain: Brain,
}

/// The fixed part of a trial, in metres and radians.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredScene", into = "StoredScene")]
pub enum Scene {
    /// A robot in three dimensions, with z up. A frame holds, for each body, the translation
    /// (x, y, z) and then the quaternion (x, y, z, w) that take its solids into the world; and
    /// last, the score so far.
    Spatial(Spatial),
    /// A team in an arena. A frame holds, for each robot, x, y, heading and the index of the block
    /// that it holds (or -1); then for each block x, y, angle and whether it is gathered (0 or 1);
    /// and last, the score so far.
    Planar(Planar),
}

/// A [`Scene`] as snapshots hold it. A variant's number says which layout follows.
#[derive(Serialize, Deserialize)]
enum StoredScene {
    /// The fields that a [`Spatial`] had in format 1. It is only read.
    Spatial1(Vec<Part>, u32, bool, Vec<Solid>, Vec<[f32; 3]>, f32),
    Planar(Planar),
    Spatial(Spatial),
}

impl From<StoredScene> for Scene {
    fn from(stored: StoredScene) -> Self {
        match stored {
            StoredScene::Spatial1(parts, bodies, floor, obstacles, lights, scored_at) => {
                let rest = Spatial::default();
                Self::Spatial(Spatial {
                    parts,
                    bodies,
                    floor,
                    obstacles,
                    lights,
                    scored_at,
                    ..rest
                })
            }
            StoredScene::Planar(scene) => Self::Planar(scene),
            StoredScene::Spatial(scene) => Self::Spatial(scene),
        }
    }
}

impl From<Scene> for StoredScene {
    fn from(scene: Scene) -> Self {
        match scene {
            Scene::Spatial(scene) => Self::Spatial(scene),
            Scene::Planar(scene) => Self::Planar(scene),
        }
    }
}

/// A robot and its terrain.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spatial {
    /// The robot's parts, the root first, in its assembled pose with the root's origin at zero.
    pub parts: Vec<Part>,
    /// The number of rigid bodies.
    pub bodies: u32,
    /// Whether there is a floor at z = 0.
    pub floor: bool,
    /// The ground, if it is uneven. There is then no floor.
    pub height_map: Option<HeightMap>,
    /// Fixed solids, in the world's frame.
    pub obstacles: Vec<Solid>,
    /// The lamps' positions.
    pub lights: Vec<[f32; 3]>,
    /// The squares that it is to visit in turn, each as x, y and half its side.
    pub targets: Vec<[f32; 3]>,
    /// The time at which the score is taken, in seconds. A robot that pays a cost walks on past it.
    pub scored_at: f32,
}

/// A named piece of a robot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    /// A user's own text.
    pub name: String,
    /// Its type, for the legend.
    pub kind: String,
    /// Its type's colour.
    pub colour: Colour,
    /// The part that it hangs on.
    pub parent: Option<u32>,
    /// Its solids, each with the index of the body that carries it.
    pub solids: Vec<(u32, Solid)>,
}

/// A box, or a cylinder along its own z axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Solid {
    /// Whether it is the cylinder inside the box.
    pub is_cylinder: bool,
    /// Half of each side.
    pub half: [f32; 3],
    /// Its centre.
    pub position: [f32; 3],
    /// A quaternion (x, y, z, w).
    pub rotation: [f32; 4],
}

/// An arena, with its origin in a corner, and the design that all its robots share.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Planar {
    /// Width and height.
    pub size: [f32; 2],
    /// The gathering zone: least x, least y, greatest x, greatest y.
    pub zone: [f32; 4],
    /// The number of robots.
    pub robots: u32,
    /// Their radius.
    pub robot_radius: f32,
    /// Their sensors.
    pub sensors: Vec<Sensor>,
    /// The blocks.
    pub blocks: Vec<Block>,
}

/// A sensor on a robot's rim. A range of 0 marks one that looks at the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sensor {
    /// Its type, for the legend.
    pub kind: String,
    /// Its type's colour.
    pub colour: Colour,
    /// Where on the rim it sits, from the heading.
    pub bearing: f32,
    /// Where it looks, from the outward direction.
    pub orientation: f32,
    /// How far it sees.
    pub range: f32,
    /// The whole angle of its cone.
    pub field_of_view: f32,
}

/// A square block.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    /// The length of a side.
    pub side: f32,
    /// The number of robots that it takes to carry it.
    pub team: u32,
}

/// A neural network, for drawing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Brain {
    /// The inputs and neurons.
    pub nodes: Vec<Node>,
    /// The non-zero connections: from, to and weight.
    pub links: Vec<(u32, u32, f32)>,
}

/// An input or neuron.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    /// A short name, which may be a user's own text.
    pub label: String,
    /// Its place in the network.
    pub layer: Layer,
    /// Whether it is an oscillator.
    pub oscillates: bool,
}

/// A node's place in its network.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layer {
    /// A sensor or a bias.
    Input,
    /// Between the others.
    Hidden,
    /// It drives a motor.
    Output,
}

/// Evenly spaced frames of numbers, the first at time 0.
///
/// Each number is rounded to its channel's resolution and stored as the change since the frame
/// before, which mostly fits one byte.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    frame_time: f64,
    resolutions: Vec<f32>,
    changes: Vec<i32>,
}

impl Motion {
    /// Encodes `frames` that are `frame_time` seconds apart, each with one number for each of
    /// `resolutions`.
    pub fn new(frame_time: f64, resolutions: Vec<f32>, frames: &[Vec<f32>]) -> Self {
        let mut last = vec![0i32; resolutions.len()];
        let mut changes = Vec::with_capacity(frames.len() * resolutions.len());
        for frame in frames {
            assert_eq!(frame.len(), resolutions.len(), "a frame has one number for each channel");
            for ((value, resolution), last) in frame.iter().zip(&resolutions).zip(&mut last) {
                let steps = (value / resolution).round() as i32;
                changes.push(steps.wrapping_sub(std::mem::replace(last, steps)));
            }
        }
        Self { frame_time, resolutions, changes }
    }

    /// The time between frames, in seconds.
    pub fn frame_time(&self) -> f64 {
        self.frame_time
    }

    /// The smallest change that each channel can show.
    pub fn resolutions(&self) -> &[f32] {
        &self.resolutions
    }

    /// The changes, frame by frame, in units of each channel's resolution.
    pub fn changes(&self) -> &[i32] {
        &self.changes
    }

    /// The decoded frames.
    pub fn frames(&self) -> Vec<Vec<f32>> {
        let mut steps = vec![0i32; self.resolutions.len()];
        let decode = |changes: &[i32]| {
            steps
                .iter_mut()
                .zip(changes)
                .for_each(|(steps, &change)| *steps = steps.wrapping_add(change));
            steps
                .iter()
                .zip(&self.resolutions)
                .map(|(&steps, resolution)| steps as f32 * resolution)
                .collect()
        };
        self.changes.chunks_exact(self.resolutions.len().max(1)).map(decode).collect()
    }
}

/// One number that a trial gives after each step, such as a joint's angle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Channel {
    /// Whose it is: a part or a robot. It may be a user's own text.
    pub object: String,
    /// What it is.
    pub signal: String,
    /// Empty for a count or a pure number.
    pub unit: &'static str,
}

/// Takes a trial's signals as it runs. They are too many to keep in a [`Recording`].
pub trait SignalSink {
    /// Learns the channels of a trial of up to `steps` steps of `time_step` seconds, and says
    /// whether to run it.
    fn begin(&mut self, channels: &[Channel], steps: u32, time_step: f64) -> bool;

    /// Whether it wants the values after this many steps.
    fn wants(&self, step: u32) -> bool;

    /// Takes those values, one for each channel. NaN stands for none.
    fn sample(&mut self, step: u32, values: &[f32]);
}
