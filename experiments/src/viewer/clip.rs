//! A checked recording, ready to be drawn at any time.

use super::arena::Arena;
use super::stage::Stage;
use super::theme::THEME;
use crate::recording::{Colour, Recording, Scene};
use serde::Serialize;

/// The words that go with a trial.
#[derive(Clone, Debug, Default)]
pub struct Caption {
    /// Whose trial it is. It may be a user's own text.
    pub title: String,
    /// What the score is, with its unit.
    pub score_label: String,
    /// Names and values, for a page to list.
    pub facts: Vec<(String, String)>,
}

/// A recording that is safe to draw.
pub struct Clip<'a> {
    pub(super) recording: &'a Recording,
    pub(super) set: Set<'a>,
    pub(super) legend: Vec<Key>,
    /// With no jump of sign or of a full turn between neighbours, so that they can be blended.
    pub(super) frames: Vec<Vec<f32>>,
    /// For each channel, whether it keeps its value until the next frame instead of being blended.
    pub(super) held: Vec<bool>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Set<'a> {
    Stage(Box<Stage>),
    Arena(Arena<'a>),
}

/// One entry of a legend.
#[derive(Clone, PartialEq)]
pub struct Key {
    pub symbol: Symbol,
    pub colour: Colour,
    pub label: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Symbol {
    Disc,
    Ring,
    Square,
    Line,
}

impl Key {
    pub fn new(symbol: Symbol, colour: Colour, label: impl Into<String>) -> Self {
        Self { symbol, colour, label: label.into() }
    }

    pub fn grid(spacing: f64) -> Self {
        Self::new(Symbol::Line, THEME.grid, format!("{spacing} m grid"))
    }
}

/// The longest legend. A robot has a handful of part or sensor types.
const LEGEND_LIMIT: usize = 24;

/// The first of each distinct key, with like symbols together.
pub fn distinct(keys: impl IntoIterator<Item = Key>) -> Vec<Key> {
    let mut distinct: Vec<Key> = Vec::new();
    for key in keys {
        if distinct.len() < LEGEND_LIMIT && !distinct.contains(&key) {
            distinct.push(key);
        }
    }
    distinct.sort_by_key(|key| key.symbol);
    distinct
}

/// The least of 1, 2.5 and 5 times a power of ten that is at least `value`.
pub fn round_up(value: f64) -> f64 {
    let power = libm::floor(libm::log10(value));
    // Dividing by a whole power of ten gives the number that prints shortest.
    let scaled = |step: f64| match power < 0.0 {
        true => step / libm::pow(10.0, -power),
        false => step * libm::pow(10.0, power),
    };
    [1.0, 2.5, 5.0].map(scaled).into_iter().find(|&step| step >= value).unwrap_or(scaled(10.0))
}

impl<'a> Clip<'a> {
    /// Checks a recording, which may come from any file, and says what is wrong with it.
    pub fn new(recording: &'a Recording) -> Result<Self, &'static str> {
        super::check::check(recording)?;
        let mut frames = recording.motion.frames();
        let mut held = vec![false; frames[0].len() - 1];
        held.push(true);
        let (set, legend) = match &recording.scene {
            Scene::Spatial(scene) => {
                align_quaternions(&mut frames);
                let stage = Stage::new(scene, &frames, recording.motion.frame_time());
                let legend = stage.legend(scene);
                (Set::Stage(Box::new(stage)), legend)
            }
            Scene::Planar(scene) => {
                unwind_angles(&mut frames);
                held.iter_mut().skip(3).step_by(4).for_each(|held| *held = true);
                let arena = Arena::new(scene);
                let legend = arena.legend();
                (Set::Arena(arena), legend)
            }
        };
        Ok(Self { recording, set, legend, frames, held })
    }

    /// The time of the last frame, in seconds.
    pub fn duration(&self) -> f64 {
        (self.frames.len() - 1) as f64 * self.recording.motion.frame_time()
    }

    /// A time as a number of frames. After its end a clip stands still.
    pub(super) fn position(&self, time: f64) -> f64 {
        // The nudge keeps a time that is meant to be a frame's from falling just before it.
        let position = time / self.recording.motion.frame_time() + 1e-9;
        position.clamp(0.0, (self.frames.len() - 1) as f64)
    }

    /// Every channel's value at `time`.
    pub(super) fn at(&self, time: f64) -> Vec<f32> {
        let position = self.position(time);
        let before = &self.frames[position as usize];
        let after = self.frames.get(position as usize + 1).unwrap_or(before);
        let share = |held: bool| if held { 0.0 } else { position.fract() as f32 };
        (before.iter().zip(after).zip(&self.held))
            .map(|((before, after), &held)| before + (after - before) * share(held))
            .collect()
    }
}

/// Real time for a short trial, and otherwise a round speed that takes at most about 40 s.
pub fn natural_speed(duration: f64) -> f64 {
    round_up((duration / 41.0).max(1.0))
}

/// q and -q are the same rotation, but only the nearer one can be blended with.
fn align_quaternions(frames: &mut [Vec<f32>]) {
    for_each_neighbour(frames, 7, |before, after| {
        if before[3..].iter().zip(&after[3..]).map(|(a, b)| a * b).sum::<f32>() < 0.0 {
            after[3..].iter_mut().for_each(|value| *value = -*value);
        }
    });
}

fn unwind_angles(frames: &mut [Vec<f32>]) {
    use std::f32::consts::TAU;
    for_each_neighbour(frames, 4, |before, after| {
        after[2] -= TAU * ((after[2] - before[2]) / TAU).round();
    });
}

/// Visits each object's `width` channels in each pair of successive frames, in order of time.
fn for_each_neighbour(frames: &mut [Vec<f32>], width: usize, visit: impl Fn(&[f32], &mut [f32])) {
    for index in 1..frames.len() {
        let (earlier, later) = frames.split_at_mut(index);
        let pairs = earlier[index - 1].chunks_exact(width).zip(later[0].chunks_exact_mut(width));
        pairs.for_each(|(before, after)| visit(before, after));
    }
}
