//! One palette for a whole GIF, which keeps flat colours exact.

use super::lzw::SYMBOL_BITS;
use super::pixel::{Pixel, pixels};
use crate::recording::Colour;
use std::collections::HashMap;
use tiny_skia::Pixmap;

/// The number of colours. Few give short codes, and fewer shades along edges.
pub const PALETTE_SIZE: u8 = (1 << SYMBOL_BITS) - 1;
/// Pixels are compared this many at a time, since most of a picture is flat.
const STRETCH: usize = 8;

fn key(pixel: Pixel) -> usize {
    (u32::from_le_bytes(pixel) & 0xff_ffff) as usize
}

fn colour(key: usize) -> Colour {
    let [red, green, blue, _] = (key as u32).to_le_bytes();
    [red, green, blue]
}

fn squared_distance(first: Colour, second: Colour) -> u32 {
    first.iter().zip(second).map(|(first, second)| u32::from(first.abs_diff(second)).pow(2)).sum()
}

/// How many pixels of some pictures have each colour.
#[derive(Default)]
pub struct Census(HashMap<usize, usize>);

impl Census {
    pub fn count(&mut self, picture: &Pixmap) {
        for run in pixels(picture).chunk_by(|first, second| first == second) {
            *self.0.entry(key(run[0])).or_default() += run.len();
        }
    }

    /// Takes, again and again, the colour that the palette so far serves worst. A quantiser for
    /// photographs would average, which tints the flat areas and loses the few pixels of a small robot.
    pub fn palette(self) -> Palette {
        let mut candidates: Vec<(Colour, u64, u32)> = self
            .0
            .into_iter()
            .map(|(key, count)| (colour(key), count.isqrt() as u64, u32::MAX))
            .collect();
        candidates.sort_unstable();
        let mut colours = Vec::new();
        while colours.len() < usize::from(PALETTE_SIZE) {
            let worst =
                candidates.iter().max_by_key(|(_, weight, error)| weight * u64::from(*error));
            let chosen = worst.map_or([0; 3], |(colour, ..)| *colour);
            colours.push(chosen);
            for (colour, _, error) in &mut candidates {
                *error = squared_distance(*colour, chosen).min(*error);
            }
        }
        Palette { colours, nearest: vec![0; 1 << 24] }
    }
}

pub struct Palette {
    pub colours: Vec<Colour>,
    /// For every colour, 1 + the index of the nearest, or 0 until it is needed. Only the pages that
    /// are used take memory.
    nearest: Vec<u8>,
}

impl Palette {
    #[inline]
    fn index(&mut self, pixel: Pixel) -> u8 {
        match self.nearest[key(pixel)] {
            0 => self.search(key(pixel)),
            known => known - 1,
        }
    }

    #[cold]
    fn search(&mut self, key: usize) -> u8 {
        let error = |&index: &u8| squared_distance(colour(key), self.colours[usize::from(index)]);
        let index = (0..PALETTE_SIZE).min_by_key(error).unwrap_or_default();
        self.nearest[key] = index + 1;
        index
    }

    /// Sets `indices` to those of the colours nearest each pixel's.
    pub fn quantise(&mut self, picture: &Pixmap, indices: &mut [u8]) {
        let (stretches, rest) = pixels(picture).as_chunks::<STRETCH>();
        let (wholes, last) = indices.as_chunks_mut::<STRETCH>();
        for (stretch, indices) in stretches.iter().zip(wholes) {
            match stretch[1..] == stretch[..STRETCH - 1] {
                true => indices.fill(self.index(stretch[0])),
                false => self.look_up(stretch, indices),
            }
        }
        self.look_up(rest, last);
    }

    #[inline]
    fn look_up(&mut self, pixels: &[Pixel], indices: &mut [u8]) {
        indices.iter_mut().zip(pixels).for_each(|(index, &pixel)| *index = self.index(pixel));
    }
}
