//! Small GIFs: one palette, and only the changes between frames.

use super::lzw::Compressor;
use super::palette::{PALETTE_SIZE, Palette};
use tiny_skia::Pixmap;

/// The index that lets the frame before show through. The palette fills those below it.
const UNCHANGED: u8 = PALETTE_SIZE;

pub struct Animation {
    encoder: gif::Encoder<Vec<u8>>,
    width: usize,
    palette: Palette,
    compressor: Compressor,
    /// The palette indices that a viewer now shows.
    shown: Vec<u8>,
    /// Those that it is to show next.
    wanted: Vec<u8>,
    /// What takes it from the one to the other.
    changes: Vec<u8>,
}

/// The number of places where an index differs from the one before, which compressed size follows.
fn breaks(indices: &[u8]) -> usize {
    let blocks = indices.chunks(128).zip(indices[1..].chunks(128));
    let count = |(first, second): (&[u8], &[u8])| {
        first
            .iter()
            .zip(second)
            .fold(0u8, |count, (first, second)| count + u8::from(first != second))
    };
    blocks.map(count).map(usize::from).sum()
}

impl Animation {
    /// An endless loop of pictures of this size.
    pub fn new([width, height]: [u32; 2], palette: Palette) -> Result<Self, gif::EncodingError> {
        let table = [palette.colours.as_flattened(), &[0; 3]].concat();
        let mut encoder = gif::Encoder::new(Vec::new(), width as u16, height as u16, &table)?;
        encoder.set_repeat(gif::Repeat::Infinite)?;
        let shown = vec![UNCHANGED; (width * height) as usize];
        let (wanted, changes) = (shown.clone(), Vec::new());
        Ok(Self {
            encoder,
            width: width as usize,
            palette,
            compressor: Compressor::new(),
            shown,
            wanted,
            changes,
        })
    }

    /// Shows `picture` for some hundredths of a second.
    pub fn add(&mut self, picture: &Pixmap, delay: u16) -> Result<(), gif::EncodingError> {
        self.palette.quantise(picture, &mut self.wanted);
        let rows = || self.wanted.chunks_exact(self.width).zip(self.shown.chunks_exact(self.width));
        let first = rows().position(|(wanted, shown)| wanted != shown).unwrap_or(0);
        let last = rows().rposition(|(wanted, shown)| wanted != shown).unwrap_or(0);
        let band = first * self.width..(last + 1) * self.width;
        let whole = &self.wanted[band.clone()];
        find_changes(whole, &self.shown[band], &mut self.changes);
        // Under a moving camera, the picture itself can be shorter than its changes.
        let buffer = std::cmp::min_by_key(&self.changes[..], whole, |indices| breaks(indices));
        self.encoder.write_lzw_pre_encoded_frame(&gif::Frame {
            delay,
            dispose: gif::DisposalMethod::Keep,
            transparent: Some(UNCHANGED),
            top: first as u16,
            width: self.width as u16,
            height: (last + 1 - first) as u16,
            buffer: self.compressor.compress(buffer).into(),
            ..gif::Frame::default()
        })?;
        std::mem::swap(&mut self.shown, &mut self.wanted);
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>, gif::EncodingError> {
        self.encoder.into_inner()
    }
}

/// An unchanged pixel can be written either way, and a longer run compresses better.
fn find_changes(wanted: &[u8], shown: &[u8], changes: &mut Vec<u8>) {
    const STRETCH: usize = 16;
    changes.clear();
    let mut previous = UNCHANGED;
    let change = |previous: &mut u8, (&wanted, &shown): (&u8, &u8)| {
        *previous = if wanted == shown && wanted != *previous { UNCHANGED } else { wanted };
        *previous
    };
    let ((wanted, last_wanted), (shown, last_shown)) =
        (wanted.as_chunks::<STRETCH>(), shown.as_chunks());
    for (wanted, shown) in wanted.iter().zip(shown) {
        if previous == UNCHANGED && wanted == shown || *wanted == [previous; STRETCH] {
            changes.extend([previous; STRETCH]);
        } else {
            changes.extend(
                wanted.iter().zip::<&[u8; STRETCH]>(shown).map(|pair| change(&mut previous, pair)),
            );
        }
    }
    changes.extend(last_wanted.iter().zip(last_shown).map(|pair| change(&mut previous, pair)));
}
