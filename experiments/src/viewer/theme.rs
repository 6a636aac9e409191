//! The colours that pages and pictures share. Robots bring their own.

use crate::recording::Colour;
use serde::Serialize;

#[derive(Serialize)]
pub struct Theme {
    pub paper: Colour,
    pub ink: Colour,
    pub faint_ink: Colour,
    pub sky: Colour,
    pub floor: Colour,
    /// The lowest ground of a height map and the highest.
    pub ground: [Colour; 2],
    pub grid: Colour,
    /// The lightest obstacle and the darkest.
    pub obstacles: [Colour; 2],
    pub lamp: Colour,
    pub target: Colour,
    pub trail: Colour,
    /// The trail after the score was taken.
    pub unscored_trail: Colour,
    /// Multiplies a colour in shadow, out of 256.
    pub shadow: Colour,
    /// Multiplies a face's colour along its edges, out of 256.
    pub outline: Colour,
    pub zone: Colour,
    pub gathered: Colour,
    pub free_robot: Colour,
    pub holding_robot: Colour,
    /// The ring around the robot of a team that is followed, and whose cones are shown.
    pub chosen_robot: Colour,
    /// For blocks that take one robot, two, and more.
    pub blocks: [Colour; 3],
}

pub const THEME: Theme = Theme {
    paper: [255, 255, 255],
    ink: [31, 41, 55],
    faint_ink: [91, 102, 119],
    sky: [250, 251, 253],
    floor: [234, 238, 244],
    ground: [[198, 216, 200], [244, 232, 208]],
    grid: [104, 120, 145],
    obstacles: [[238, 229, 209], [200, 182, 150]],
    lamp: [255, 214, 64],
    target: [16, 132, 96],
    trail: [200, 30, 98],
    unscored_trail: [140, 146, 160],
    shadow: [196, 200, 210],
    outline: [190, 188, 188],
    zone: [203, 235, 214],
    gathered: [34, 139, 84],
    free_robot: [37, 110, 212],
    holding_robot: [22, 30, 46],
    chosen_robot: [200, 30, 98],
    blocks: [[240, 178, 36], [226, 98, 36], [150, 62, 176]],
};

/// A colour as CSS and SVG spell it.
pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// `colour` under a filter such as [`Theme::shadow`].
pub fn filtered(colour: Colour, filter: Colour) -> Colour {
    [0, 1, 2].map(|channel| ((u16::from(colour[channel]) * u16::from(filter[channel])) >> 8) as u8)
}

/// `share` of the way from `under` to `over`.
pub fn blend(under: Colour, over: Colour, share: f64) -> Colour {
    [0, 1, 2].map(|channel| {
        let (under, over) = (f64::from(under[channel]), f64::from(over[channel]));
        (under + (over - under) * share + 0.5) as u8
    })
}
