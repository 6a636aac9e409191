//! A few rows of a picture, with four samples in each pixel: one `Vec4`.
//!
//! Each sample has a quarter of the pixel's width and of its height to itself (a rotated grid). An
//! edge near the horizontal or vertical then gets five shades, for which a square grid takes 16.

use super::pixel::{ONES, Pixel, gather, mix, opaque, spread};
use crate::viewer::theme::{THEME, filtered};
use glam::{BVec4A, Vec3A, Vec4};
use std::ops::Range;

/// Few enough for the samples of a wide picture to stay in a core's cache.
pub const BAND_ROWS: usize = 8;
/// Where a pixel's samples lie in it.
pub const SAMPLE_X: Vec4 = Vec4::new(0.375, 0.875, 0.125, 0.625);
pub const SAMPLE_Y: Vec4 = Vec4::new(0.125, 0.375, 0.625, 0.875);
/// Samples are made for this many pixels at a time, once something is drawn on one of them.
const TILE: usize = 16;
/// A surface must be this much nearer to cover another, so that faces in one plane do not flicker.
const COVERING: f32 = 1.000_05;

#[derive(Clone, Copy, Default)]
struct Samples {
    nearness: Vec4,
    /// The [`bits`] of a colour in each element, which are selected and compared, never added.
    colours: Vec4,
    /// How many more shadow volumes each line of sight enters than it leaves.
    shadows: Vec4,
}

impl Samples {
    #[inline]
    fn colour(&self, sample: usize) -> Pixel {
        (self.colours[sample].to_bits() | 0xff << 24).to_le_bytes()
    }

    #[inline]
    fn is_flat(&self) -> bool {
        self.colours == Vec4::splat(self.colours.x)
    }

    /// `shaded` has a bit set for each sample in shadow.
    #[inline]
    fn mean(&self, shaded: u32) -> Pixel {
        let seen = |sample: usize| match (self.colour(sample), shaded >> sample & 1) {
            (lit, 0) => lit,
            ([red, green, blue, _], _) => opaque(filtered([red, green, blue], THEME.shadow)),
        };
        match shaded {
            0 if self.is_flat() => self.colour(0),
            0b1111 if self.is_flat() => seen(0),
            _ => gather(((0..4).map(|sample| spread(seen(sample))).sum::<u64>() + 2 * ONES) >> 2),
        }
    }
}

/// With this in place of alpha, each colour is an ordinary number of its own, from 0.5 to 2.
#[inline]
fn bits(pixel: Pixel) -> f32 {
    f32::from_bits(u32::from_le_bytes(pixel) & 0xff_ffff | 0x3f << 24)
}

/// A stretch of a row: its left and right end at the height of each sample.
#[derive(Clone, Copy)]
pub struct Span {
    pub left: Vec4,
    pub right: Vec4,
}

impl Span {
    pub const ALL: Self = Self { left: Vec4::NEG_INFINITY, right: Vec4::INFINITY };

    fn holds(self, x: Vec4) -> BVec4A {
        self.left.cmple(x) & x.cmplt(self.right)
    }
}

/// What the rows show before any polygon is drawn.
#[derive(Clone, Copy)]
pub struct Backdrop<'a> {
    pub width: usize,
    /// The floor's at each sample of a row, or 0 for the sky.
    pub nearness: &'a [Vec4],
}

/// Memory that one band hands on to the next.
#[derive(Default)]
pub struct Buffers {
    samples: Vec<Samples>,
    has_samples: Vec<bool>,
}

pub struct Band<'a> {
    pub rows: Range<usize>,
    pixels: &'a mut [Pixel],
    backdrop: Backdrop<'a>,
    buffers: &'a mut Buffers,
}

impl<'a> Band<'a> {
    /// The band of `pixels`, which start at the row `top` and hold the backdrop's colours.
    pub fn new(
        pixels: &'a mut [Pixel],
        top: usize,
        backdrop: Backdrop<'a>,
        buffers: &'a mut Buffers,
    ) -> Self {
        let rows = top..top + pixels.len() / backdrop.width;
        buffers.samples.resize(pixels.len(), Samples::default());
        buffers.has_samples.clear();
        buffers.has_samples.resize(rows.len() * backdrop.width.div_ceil(TILE), false);
        Self { rows, pixels, backdrop, buffers }
    }

    /// The samples of these pixels. Open floor never gets any, and costs nothing.
    #[inline]
    fn samples(&mut self, row: usize, columns: Range<usize>) -> &mut [Samples] {
        let (width, line) = (self.backdrop.width, row - self.rows.start);
        let first_tile = line * width.div_ceil(TILE);
        for tile in columns.start / TILE..columns.end.div_ceil(TILE) {
            if !self.buffers.has_samples[first_tile + tile] {
                self.buffers.has_samples[first_tile + tile] = true;
                self.make_samples(row, tile);
            }
        }
        &mut self.buffers.samples[line * width..][columns]
    }

    fn make_samples(&mut self, row: usize, tile: usize) {
        let (places, nearness) = (self.tile(row, tile), self.backdrop.nearness[row]);
        for (samples, &pixel) in
            self.buffers.samples[places.clone()].iter_mut().zip(&self.pixels[places])
        {
            *samples = Samples { nearness, colours: Vec4::splat(bits(pixel)), shadows: Vec4::ZERO };
        }
    }

    /// A tile's places in the band.
    fn tile(&self, row: usize, tile: usize) -> Range<usize> {
        let start = (row - self.rows.start) * self.backdrop.width;
        start + tile * TILE..start + ((tile + 1) * TILE).min(self.backdrop.width)
    }

    /// Visits the pixels of a span with their samples' x and nearness, and which of them are in
    /// view. The nearness at (x, y) is `plane` · (x, y, 1).
    #[inline]
    fn scan(
        &mut self,
        row: usize,
        span: Span,
        plane: Vec3A,
        visit: impl Fn(&mut Samples, Vec4, Vec4, BVec4A),
    ) {
        let width = self.backdrop.width as i32;
        let first = (span.left.min_element() as i32).max(0);
        let last = (span.right.max_element() as i32).min(width - 1);
        if first > last {
            return;
        }
        let in_row = (row as i32 as f32 + SAMPLE_Y) * plane.y + plane.z;
        let mut x = first as f32 + SAMPLE_X;
        for samples in self.samples(row, first as usize..last as usize + 1) {
            let nearness = x * plane.x + in_row;
            let shows = span.holds(x) & nearness.cmpgt(samples.nearness * COVERING);
            visit(samples, x, nearness, shows);
            x += 1.0;
        }
    }

    /// Draws a row of a surface, with the second colour outside `inner`.
    #[inline]
    pub fn surface(
        &mut self,
        row: usize,
        span: Span,
        inner: Span,
        plane: Vec3A,
        colours: [Pixel; 2],
    ) {
        let [inside, rim] = colours.map(|colour| Vec4::splat(bits(colour)));
        self.scan(row, span, plane, |samples, x, nearness, shows| {
            let colours = Vec4::select(inner.holds(x), inside, rim);
            samples.colours = Vec4::select(shows, colours, samples.colours);
            samples.nearness = Vec4::select(shows, nearness, samples.nearness);
        });
    }

    /// Colours the surfaces behind a row of a polygon.
    #[inline]
    pub fn decal(&mut self, row: usize, span: Span, plane: Vec3A, colour: Pixel) {
        self.scan(row, span, plane, |samples, _, _, shows| {
            samples.colours = Vec4::select(shows, Vec4::splat(bits(colour)), samples.colours);
        });
    }

    /// Counts a row of a shadow volume's wall: `facing` is 1 where sight enters it, or -1.
    #[inline]
    pub fn shadow(&mut self, row: usize, span: Span, plane: Vec3A, facing: f32) {
        self.scan(row, span, plane, |samples, _, _, shows| {
            samples.shadows += Vec4::select(shows, Vec4::splat(facing), Vec4::ZERO);
        });
    }

    /// Mixes `share` of a colour into those samples of a pixel that are behind `nearness`.
    #[inline]
    pub fn tint(&mut self, column: usize, row: usize, nearness: f32, colour: Pixel, share: f32) {
        let samples = &mut self.samples(row, column..column + 1)[0];
        let tinted = |sample: usize| bits(mix(samples.colour(sample), colour, share));
        let over = match samples.is_flat() {
            true => Vec4::splat(tinted(0)),
            false => Vec4::new(tinted(0), tinted(1), tinted(2), tinted(3)),
        };
        let shows = Vec4::splat(nearness).cmpgt(samples.nearness);
        samples.colours = Vec4::select(shows, over, samples.colours);
    }

    /// Gives each pixel the mean of its samples. Lines of sight start inside `around_eye` volumes.
    pub fn resolve(mut self, around_eye: usize) {
        let (width, lit) = (self.backdrop.width, Vec4::splat(-(around_eye as f32)));
        let tiles = width.div_ceil(TILE);
        for (line, row) in self.rows.clone().enumerate() {
            if around_eye > 0 {
                self.samples(row, 0..width);
            }
            for tile in (0..tiles).filter(|tile| self.buffers.has_samples[line * tiles + tile]) {
                let places = self.tile(row, tile);
                for (pixel, samples) in
                    self.pixels[places.clone()].iter_mut().zip(&self.buffers.samples[places])
                {
                    let shaded = samples.shadows.cmpne(lit) & samples.nearness.cmpgt(Vec4::ZERO);
                    *pixel = samples.mean(shaded.bitmask());
                }
            }
        }
    }
}
