//! Text on a picture.

use super::pixel::{mix, opaque, pixels_mut};
use crate::recording::Colour;
use ab_glyph::{Font, FontRef, ScaleFont, point};
use std::sync::LazyLock;
use tiny_skia::Pixmap;

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the embedded font is sound")
});

pub fn text_width(text: &str, size: f32) -> f32 {
    let font = FONT.as_scaled(size);
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
}

/// `text`, or as much of its end as fits `width`: the ends of paths are what tells them apart.
pub fn shortened(text: &str, size: f32, width: f32) -> String {
    if text_width(text, size) <= width {
        return text.to_owned();
    }
    let mut room = width - text_width("…", size);
    let fits = |letter: &char| {
        room -= text_width(&letter.to_string(), size);
        room >= 0.0
    };
    let kept: Vec<char> = text.chars().rev().take_while(fits).collect();
    ['…'].iter().chain(kept.iter().rev()).collect()
}

/// Writes `text` from `left`, centred on the row `middle`.
pub fn write(
    picture: &mut Pixmap,
    text: &str,
    [mut left, middle]: [f32; 2],
    size: f32,
    ink: Colour,
) {
    let font = FONT.as_scaled(size);
    let baseline = (middle + 0.3 * size).round();
    let (width, height) = (picture.width() as i32, picture.height() as i32);
    for id in text.chars().map(|letter| font.glyph_id(letter)) {
        if let Some(glyph) =
            FONT.outline_glyph(id.with_scale_and_position(size, point(left, baseline)))
        {
            let corner = glyph.px_bounds().min;
            glyph.draw(|x, y, cover| {
                let (x, y) = (corner.x as i32 + x as i32, corner.y as i32 + y as i32);
                if (0..width).contains(&x) && (0..height).contains(&y) {
                    let pixel = &mut pixels_mut(picture)[(y * width + x) as usize];
                    *pixel = mix(*pixel, opaque(ink), cover);
                }
            });
        }
        left += font.h_advance(id);
    }
}
