//! Heights as a label and one word of text, so that a settings file can hold a whole map.
//!
//! The bits of each `f32` are taken as a number, less that of the height before. All the lowest bytes
//! of those come first, and so on, since the high ones are mostly alike. Then zlib, and base64.

use super::Heights;
use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::{deflate, inflate};
use morphevo_engine::articulated::HeightMap;

const LABEL_END: &str = " packed heights";
const EFFORT: u8 = 3;

pub(super) fn label(heights: &Heights) -> String {
    let [columns, rows] = heights.points();
    format!("{columns} x {rows}{LABEL_END}")
}

pub(super) fn is_label(text: &str) -> bool {
    text.ends_with(LABEL_END)
}

pub(super) fn pack(heights: &Heights) -> String {
    let (count, mut last) = (heights.values.len(), 0);
    let mut bytes = vec![0; 4 * count];
    for (index, bits) in heights.values.iter().map(|height| height.to_bits()).enumerate() {
        let change = bits.wrapping_sub(std::mem::replace(&mut last, bits));
        for (plane, byte) in change.to_le_bytes().into_iter().enumerate() {
            bytes[plane * count + index] = byte;
        }
    }
    BASE64_STANDARD.encode(deflate::compress_to_vec_zlib(&bytes, EFFORT))
}

pub(super) fn unpack(label: &str, packed: &str) -> Result<Heights, String> {
    const DAMAGED: &str = "the packed heights are damaged; name the map's own file instead";
    let size = label.strip_suffix(LABEL_END).and_then(|size| size.split_once(" x "));
    let size = size.and_then(|(columns, rows)| columns.parse().ok().zip(rows.parse().ok()));
    let (columns, rows) = size.ok_or(DAMAGED)?;
    HeightMap::check_size(columns, rows).map_err(|fault| fault.to_string())?;
    let count = columns * rows;
    let bytes = (BASE64_STANDARD.decode(packed).ok())
        .and_then(|bytes| inflate::decompress_to_vec_zlib_with_limit(&bytes, 4 * count).ok())
        .filter(|bytes| bytes.len() == 4 * count)
        .ok_or(DAMAGED)?;
    let mut bits = 0_u32;
    let height = |index: usize| {
        bits =
            bits.wrapping_add(u32::from_le_bytes([0, 1, 2, 3].map(|at| bytes[at * count + index])));
        f32::from_bits(bits)
    };
    Ok(Heights { columns, values: (0..count).map(height).collect() })
}
