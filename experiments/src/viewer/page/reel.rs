//! A clip as the page's script reads it. `player/types.d.ts` describes the same.

use crate::recording::Motion;
use crate::viewer::Clip;
use crate::viewer::clip::Set;
use crate::viewer::marks::Mark;
use crate::viewer::relief::Relief;
use crate::viewer::shape::vector;
use crate::viewer::stage::Stage;
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::DVec3;
use serde::Serialize;

/// Places are rounded to this share of the follow camera's distance, which is 0.03 of a pixel in a
/// view 720 high.
const PRECISION: f64 = 2e-5;

#[derive(Serialize)]
pub struct Reel<'a> {
    set: &'a Set<'a>,
    frame_time: f64,
    held: &'a [bool],
    frames: Packed,
    lists: Option<Lists>,
}

/// A stage's long lists, which as JSON would outweigh its motion. Places are from its
/// `overview_target`, so that they fit in 32 bits wherever the robot is.
#[derive(Serialize)]
struct Lists {
    track: Packed,
    floor_marks: Packed,
    terrain_marks: Packed,
    relief: Option<PackedRelief>,
}

/// A [`Relief`], whose points stand in lines along both axes.
#[derive(Serialize)]
struct PackedRelief {
    xs: Packed,
    ys: Packed,
    heights: Packed,
    colours: Packed,
}

/// Rows of numbers, each rounded to its column's resolution.
#[derive(Serialize)]
struct Packed {
    resolutions: Vec<f32>,
    /// [`Motion::changes`] as zigzag LEB128 numbers, in base64.
    changes: String,
}

impl<'a> Reel<'a> {
    pub fn new(clip: &'a Clip) -> Self {
        let (motion, set) = (&clip.recording.motion, &clip.set);
        let (frame_time, frames) =
            (motion.frame_time(), Packed::new(motion.resolutions(), &clip.frames));
        let lists = match set {
            Set::Stage(stage) => Some(Lists::new(stage, frame_time)),
            Set::Arena(_) => None,
        };
        Self { set, frame_time, held: &clip.held, frames, lists }
    }
}

impl Lists {
    fn new(stage: &Stage, frame_time: f64) -> Self {
        // A robot that diverges can fly further than 2^31 such steps.
        let length = (PRECISION * stage.follow_distance).max(1e-8 * stage.overview_distance) as f32;
        let place = |point: DVec3| (point - stage.overview_target).as_vec3().to_array();
        // Its ends, opacities, colour and width, and the frame from which it shows, or -1.
        let resolutions =
            [&[length; 6][..], &[1.0 / 256.0; 2], &[1.0; 3], &[1.0 / 16.0, 1.0]].concat();
        let row = |mark: &Mark| {
            let ends = mark.ends.map(|end| place(vector(&end)));
            let since = mark.since.map_or(-1.0, |since| (f64::from(since) / frame_time) as f32);
            [ends.as_flattened(), &mark.opacity, &mark.colour.map(f32::from), &[mark.width, since]]
                .concat()
        };
        let marks =
            |marks: &[Mark]| Packed::new(&resolutions, &marks.iter().map(row).collect::<Vec<_>>());
        let track: Vec<Vec<f32>> = stage.track.iter().map(|&point| place(point).into()).collect();
        let relief = |relief: &Relief| {
            let along = |axis: usize, stride: usize, count: usize| {
                let points = relief.points.iter().step_by(stride).take(count);
                Packed::new(&[length], &Vec::from_iter(points.map(|&it| vec![place(it)[axis]])))
            };
            let colours = relief.colours.iter().map(|colour| colour.map(f32::from).into());
            PackedRelief {
                xs: along(0, 1, relief.columns),
                ys: along(1, relief.columns, usize::MAX),
                heights: along(2, 1, usize::MAX),
                colours: Packed::new(&[1.0; 3], &Vec::from_iter(colours)),
            }
        };
        Self {
            relief: stage.relief.as_ref().map(relief),
            track: Packed::new(&[length; 3], &track),
            floor_marks: marks(&stage.floor_marks),
            terrain_marks: marks(&stage.terrain_marks),
        }
    }
}

impl Packed {
    fn new(resolutions: &[f32], rows: &[Vec<f32>]) -> Self {
        let mut bytes = Vec::new();
        for &change in Motion::new(1.0, resolutions.to_vec(), rows).changes() {
            let mut zigzag = ((change << 1) ^ (change >> 31)) as u32;
            while zigzag >= 0x80 {
                bytes.push(zigzag as u8 | 0x80);
                zigzag >>= 7;
            }
            bytes.push(zigzag as u8);
        }
        Self { resolutions: resolutions.to_vec(), changes: BASE64_STANDARD.encode(bytes) }
    }
}
