//! The software renderer, and the GIFs, videos and strips of stills that it makes.

mod animation;
mod band;
mod canvas;
mod layout;
mod lzw;
mod palette;
mod pixel;
mod planar;
mod raster;
mod scan;
mod spatial;
mod text;
mod video;

use super::clip::{Set, natural_speed};
use super::{Caption, Clip};
use crate::{Error, Result};
use animation::Animation;
use layout::{Cell, Layout};
use palette::Census;
use rayon::prelude::*;
use tiny_skia::Pixmap;

/// The longest side of a picture, and the most pixels in it.
const SIDE_LIMIT: u32 = 16_384;
const PIXEL_LIMIT: u64 = 64 << 20;
/// The most frames in a GIF or video.
const FRAME_LIMIT: f64 = 100_000.0;
/// How long a GIF rests on its last frame before it loops, in hundredths of a second.
const FINAL_PAUSE: u16 = 100;

/// Where the camera looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Camera {
    /// Stay close to the robot, or to a team's first robot
    Follow,
    /// Stand still, and show the whole path or arena
    Overview,
}

/// The user's choices. What is left out gets a default that suits the format and the scene.
#[derive(Clone, Debug, Default)]
pub struct FilmOptions {
    /// The width and height of each robot's view, in pixels.
    pub size: Option<[u32; 2]>,
    /// By default a robot is followed, and an arena is shown whole.
    pub camera: Option<Camera>,
    /// Simulated seconds in each second of film.
    pub speed: Option<f64>,
    /// Frames in each second of film.
    pub rate: Option<f64>,
    /// The first simulated time shown, in seconds.
    pub from: Option<f64>,
    /// The last.
    pub to: Option<f64>,
    /// The number of stills in a strip.
    pub stills: Option<u32>,
}

impl FilmOptions {
    /// The least and greatest side of a view.
    pub const SIDES: [u32; 2] = [64, 4096];
    /// The same of `speed`.
    pub const SPEEDS: [f64; 2] = [1e-3, 1e6];
    /// Of `rate`.
    pub const RATES: [f64; 2] = [0.1, 240.0];
    /// Of `from` and `to`.
    pub const TIMES: [f64; 2] = [0.0, 1e9];
    /// Of `stills`.
    pub const STILLS: [u32; 2] = [1, 100];

    /// Refuses a number that is out of its range.
    pub fn check(&self) -> Result<()> {
        let side = |axis: usize| self.size.map(|size| size[axis].into());
        let numbers = [
            ("the width", side(0), Self::SIDES.map(f64::from)),
            ("the height", side(1), Self::SIDES.map(f64::from)),
            ("the speed", self.speed, Self::SPEEDS),
            ("the frame rate", self.rate, Self::RATES),
            ("the first time", self.from, Self::TIMES),
            ("the last time", self.to, Self::TIMES),
            ("the stills", self.stills.map(f64::from), Self::STILLS.map(f64::from)),
        ];
        for (name, number, [low, high]) in numbers {
            if number.is_some_and(|number| !(low..=high).contains(&number)) {
                return Err(Error::input(format!(
                    "{name}: expected a number from {low} to {high}"
                )));
            }
        }
        Ok(())
    }
}

/// What suits a format, unless the user says otherwise.
#[derive(Clone, Copy)]
struct Defaults {
    /// The size of a view of a robot on its terrain.
    stage: [u32; 2],
    /// The size of a view of an arena.
    arena: [u32; 2],
}

const ANIMATION: Defaults = Defaults { stage: [600, 340], arena: [520, 520] };
const ALONE: Defaults = Defaults { stage: [1280, 720], arena: [900, 900] };
const SIDE_BY_SIDE: Defaults = Defaults { stage: [800, 520], arena: [720, 720] };
const IN_STRIP: Defaults = Defaults { stage: [440, 330], arena: [440, 440] };

/// Clips side by side, on one clock.
pub struct Film<'a> {
    clips: &'a [(&'a Caption, &'a Clip<'a>)],
    options: &'a FilmOptions,
    from: f64,
    to: f64,
}

impl<'a> Film<'a> {
    /// Refuses a stretch of time in which there is nothing to see.
    pub fn new(clips: &'a [(&'a Caption, &'a Clip<'a>)], options: &'a FilmOptions) -> Result<Self> {
        let durations = clips.iter().map(|(_, clip)| clip.duration());
        let end =
            durations.reduce(f64::max).ok_or_else(|| Error::input("there is nothing to show"))?;
        let (from, to) = (options.from.unwrap_or(0.0), options.to.map_or(end, |to| to.min(end)));
        if !(0.0..=to).contains(&from) {
            return Err(Error::input(format!("--from {from} is after the end, at {to} s")));
        }
        Ok(Self { clips, options, from, to })
    }

    /// An animated GIF.
    pub fn gif(&self) -> Result<Vec<u8>> {
        // A GIF counts hundredths of a second, and browsers slow down any delay under two.
        let delay = (100.0 / self.options.rate.unwrap_or(20.0)).round().max(2.0);
        let (layout, times) = (self.grid(ANIMATION)?, self.times(100.0 / delay)?);
        let sampled: Vec<f64> =
            times.iter().rev().step_by(times.len().div_ceil(8)).copied().collect();
        let encode = || {
            let mut census = Census::default();
            self.frames(&layout, &sampled, |picture| {
                census.count(picture);
                Ok::<(), gif::EncodingError>(())
            })?;
            let (mut animation, mut left) =
                (Animation::new(layout.size(), census.palette())?, times.len());
            self.frames(&layout, &times, |picture| {
                left -= 1;
                let pause = if left == 0 { FINAL_PAUSE } else { 0 };
                animation.add(picture, (delay as u16).saturating_add(pause))
            })?;
            animation.finish()
        };
        encode().map_err(|cause| Error::failure(format!("cannot make the GIF: {cause}")))
    }

    /// An MP4 video. It needs `ffmpeg` on the `PATH`.
    pub fn mp4(&self) -> Result<Vec<u8>> {
        let rate = self.options.rate.unwrap_or(30.0);
        let layout = self.grid(if self.clips.len() == 1 { ALONE } else { SIDE_BY_SIDE })?;
        let times = self.times(rate)?;
        video::encode(layout.size(), rate, |send| self.frames(&layout, &times, send))
    }

    /// A PNG with a row of evenly spaced stills for each clip. A single still shows the end.
    pub fn strip(&self) -> Result<Vec<u8>> {
        let stills = self.options.stills.unwrap_or(5).max(1);
        let layout = match (stills, self.clips.len() as u32) {
            (1, 1) => self.grid(ALONE),
            (1, _) => self.grid(SIDE_BY_SIDE),
            (columns, rows) => self.layout(IN_STRIP, [columns, rows]),
        }?;
        let step = (self.to - self.from) / f64::from((stills - 1).max(1));
        let mut cells = Vec::new();
        for &(caption, clip) in self.clips {
            cells.extend((0..stills).map(|still| {
                let time = self.to - step * f64::from(stills - 1 - still);
                Cell { caption, clip, time: time.max(0.0), shows_title: still == 0 }
            }));
        }
        let mut easel = layout.easel(rayon::current_num_threads());
        layout.draw(&mut easel, &cells);
        let encoded = easel.picture.encode_png();
        encoded.map_err(|cause| Error::failure(format!("cannot make the PNG: {cause}")))
    }

    fn grid(&self, defaults: Defaults) -> Result<Layout> {
        let count = self.clips.len() as u32;
        let rows = if count <= 3 { 1 } else { count.isqrt() };
        self.layout(defaults, [count.div_ceil(rows), rows])
    }

    fn layout(&self, defaults: Defaults, grid: [u32; 2]) -> Result<Layout> {
        let Defaults { stage, arena } = defaults;
        let has_stage = self.clips.iter().any(|(_, clip)| matches!(clip.set, Set::Stage(_)));
        let view = self.options.size.unwrap_or(if has_stage { stage } else { arena });
        let [width, height] = [0, 1].map(|axis| u64::from(view[axis]) * u64::from(grid[axis]));
        if width.max(height) > SIDE_LIMIT.into() || !(1..=PIXEL_LIMIT).contains(&(width * height)) {
            return Err(Error::input(format!(
                "the picture would be {width} by {height} pixels, and the limits are {SIDE_LIMIT} \
                 a side and {PIXEL_LIMIT} in all; choose a smaller --size"
            )));
        }
        let keys = self.clips.iter().flat_map(|(_, clip)| clip.legend.clone()).collect();
        Ok(Layout::new(view, grid, self.options.camera, keys))
    }

    /// The simulated time of each frame. The last is the very end.
    fn times(&self, rate: f64) -> Result<Vec<f64>> {
        let step = self.options.speed.unwrap_or_else(|| natural_speed(self.to - self.from)) / rate;
        let count = ((self.to - self.from) / step - 1e-6).ceil().max(0.0);
        if count >= FRAME_LIMIT {
            return Err(Error::input(format!(
                "the film would have {count} frames, over the limit of {FRAME_LIMIT}; raise --speed"
            )));
        }
        Ok((0..=count as u32)
            .map(|frame| (self.from + step * f64::from(frame)).min(self.to))
            .collect())
    }

    /// Draws the frames and hands them to `take` in order. They are drawn in parallel, a few at a
    /// time, so that memory does not grow with the film's length.
    fn frames<E>(
        &self,
        layout: &Layout,
        times: &[f64],
        mut take: impl FnMut(&Pixmap) -> Result<(), E>,
    ) -> Result<(), E> {
        let threads = rayon::current_num_threads();
        let count = threads.min(16).min(times.len());
        let mut easels: Vec<_> = (0..count).map(|_| layout.easel(threads / count)).collect();
        for times in times.chunks(count) {
            morphevo_engine::interruption::point();
            easels.par_iter_mut().zip(times).for_each(|(easel, &time)| {
                let cell = |&(caption, clip)| Cell { caption, clip, time, shows_title: true };
                layout.draw(easel, &self.clips.iter().map(cell).collect::<Vec<_>>());
            });
            easels[..times.len()].iter().try_for_each(|easel| take(&easel.picture))?;
        }
        Ok(())
    }
}
