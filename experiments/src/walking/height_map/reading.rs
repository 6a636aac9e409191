//! Heights from a table of numbers or a grey image.

use super::Heights;
use crate::settings::{Value, toml::Value as Toml};
use crate::walking::formats::sheet;
use crate::{Error, Result, files};
use morphevo_engine::articulated::HeightMap;
use std::io::BufReader;
use std::path::Path;

/// Files that hold heights in forms that are not read.
const OTHER_FORMS: [&str; 10] =
    ["bmp", "gif", "jpeg", "jpg", "npy", "ods", "tif", "tiff", "xls", "xlsx"];

pub(super) fn file(path: &Path) -> Result<Heights> {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.as_str() {
        "png" => image(path),
        other if OTHER_FORMS.contains(&other) => {
            Err(Error::in_file(path, "save the map as a CSV of heights or as a grey PNG"))
        }
        _ => table(path),
    }
}

pub(super) fn lists(rows: &[Toml]) -> Result<Heights, String> {
    let mut heights = Heights { columns: 0, values: Vec::new() };
    for (number, row) in (1..).zip(rows) {
        let added = Vec::read(row, Path::new("")).and_then(|row| heights.add_row(&row));
        added.map_err(|message| format!("row {number}: {message}"))?;
    }
    heights.check_size().map(|()| heights)
}

impl Heights {
    fn add_row(&mut self, row: &[f64]) -> Result<(), String> {
        if self.values.is_empty() {
            self.columns = row.len();
        }
        if row.len() != self.columns || row.is_empty() {
            let (count, columns) = (row.len(), self.columns);
            return Err(format!("this row has {count} heights, and the first has {columns}"));
        }
        // Adding 0 makes -0 and 0 the same map.
        self.values.extend(row.iter().map(|&height| height as f32 + 0.0));
        let [columns, rows] = self.points();
        HeightMap::check_size(columns.max(2), rows.max(2))
            .map_err(|fault| format!("{fault} so far"))
    }

    fn check_size(&self) -> Result<(), String> {
        let [columns, rows] = self.points();
        HeightMap::check_size(columns, rows).map_err(|fault| fault.to_string())
    }
}

fn table(path: &Path) -> Result<Heights> {
    let (mut heights, mut first_line) = (Heights { columns: 0, values: Vec::new() }, None);
    sheet::read(path, &[], |line, row| {
        first_line.get_or_insert(line);
        heights.add_row(row)
    })?;
    heights.check_size().map_err(|message| Error::in_file(path, message))?;

    // A data frame is saved with its labels, and those that are numbers would pass for a cliff.
    let (values, [columns, rows]) = (&heights.values, heights.points());
    let counts_up = |first: usize, stride: usize, count: usize| {
        let is_next = |at: usize| values[first + at * stride] == values[first] + at as f32;
        count > 2 && [0.0, 1.0].contains(&values[first]) && (1..count).all(is_next)
    };
    let is_labels = |along: usize, across: usize, count: usize| {
        let is_slope = |at: usize| values[across + at * along] - values[across] == at as f32;
        counts_up(0, along, count) && !(1..count).all(is_slope)
    };
    let labels = match [is_labels(1, columns, columns), is_labels(columns, 1, rows)] {
        [true, _] => "this row numbers the columns",
        [_, true] => "the first column numbers the rows",
        _ => return Ok(heights),
    };
    let advice = "save the heights alone, in pandas with `header=False, index=False`";
    Err(Error::at_line(path, first_line.unwrap_or(1), format!("{labels}; {advice}")))
}

/// Black is 0 and white is 1. The top of the picture is +y, as on a map.
fn image(path: &Path) -> Result<Heights> {
    let blame = |message: String| Error::in_file(path, message);
    let unreadable = |cause: png::DecodingError| blame(format!("this is no sound PNG: {cause}"));
    let mut decoder = png::Decoder::new(BufReader::new(files::open(path)?));
    let (columns, rows) = decoder.read_header_info().map_err(unreadable)?.size();
    let (columns, rows) = (columns as usize, rows as usize);
    HeightMap::check_size(columns, rows).map_err(|fault| blame(format!("{fault}; resize it")))?;

    // Palettes, and depths under 8 bits, become plain samples.
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut reader = decoder.read_info().map_err(unreadable)?;
    let mut bytes = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
    let (channels, width) = (frame.color_type.samples(), frame.bit_depth as usize / 8);
    let (colours, has_alpha) = (if channels < 3 { 1 } else { 3 }, channels % 2 == 0);
    let white = ((1 << (8 * width)) - 1) as f32;

    let mut values = Vec::with_capacity(columns * rows);
    for (y, line) in bytes.chunks_exact(frame.line_size).enumerate().rev() {
        for (x, pixel) in line.chunks_exact(channels * width).enumerate() {
            let sample = |channel: usize| {
                let bytes = pixel[channel * width..][..width].iter();
                bytes.fold(0.0, |sum, &byte| 256.0 * sum + f32::from(byte))
            };
            let fault = |what: &str| {
                blame(format!("the pixel at ({x}, {y}) is {what}; save the map as plain grey"))
            };
            if (1..colours).any(|channel| sample(channel) != sample(0)) {
                return Err(fault("coloured"));
            } else if has_alpha && sample(colours) != white {
                return Err(fault("transparent"));
            }
            values.push(sample(0) / white);
        }
    }
    Ok(Heights { columns, values })
}
