//! The pixels of an opaque picture.

use crate::recording::Colour;
use tiny_skia::Pixmap;

/// Red, green, blue and alpha.
pub type Pixel = [u8; 4];

pub fn opaque([red, green, blue]: Colour) -> Pixel {
    [red, green, blue, 255]
}

/// Row by row.
pub fn pixels(picture: &Pixmap) -> &[Pixel] {
    picture.data().as_chunks().0
}

pub fn pixels_mut(picture: &mut Pixmap) -> &mut [Pixel] {
    picture.data_mut().as_chunks_mut().0
}

/// The channels 16 bits apart, so that one multiplication or addition serves all four.
pub fn spread(pixel: Pixel) -> u64 {
    let packed = u64::from(u32::from_le_bytes(pixel));
    (packed | packed << 24) & LOW_BYTES
}

/// The inverse of [`spread`]. It drops each channel's high byte.
pub fn gather(channels: u64) -> Pixel {
    let channels = channels & LOW_BYTES;
    ((channels | channels >> 24) as u32).to_le_bytes()
}

const LOW_BYTES: u64 = 0x00ff_00ff_00ff_00ff;
/// 1 in each channel of a [`spread`] pixel.
pub const ONES: u64 = 0x0001_0001_0001_0001;

/// `share` of the way from `under` to `over`, which is 0 to 1.
#[inline]
pub fn mix(under: Pixel, over: Pixel, share: f32) -> Pixel {
    let share = u64::from(((share * 256.0 + 0.5) as u32).min(256));
    gather((spread(under) * (256 - share) + spread(over) * share + 128 * ONES) >> 8)
}
