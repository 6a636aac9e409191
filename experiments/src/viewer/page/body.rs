//! Drawings of a robot's body, as SVG.

use super::{escape, legend, numbered};
use crate::recording::{Planar, Sensor, Spatial};
use crate::viewer::clip::{Key, Symbol, distinct, round_up};
use crate::viewer::shape::{Shape, corners};
use crate::viewer::stage::bounds;
use crate::viewer::theme::{THEME, filtered, hex};
use glam::{DAffine3, DVec2, DVec3};
use std::f64::consts::{FRAC_PI_2, TAU};

const SIZE: DVec2 = DVec2::new(360.0, 290.0);
const MARGIN: f64 = 24.0;

fn svg(content: &str) -> String {
    format!("<svg viewBox=\"0 0 {} {}\" role=\"img\">\n{content}</svg>", SIZE.x, SIZE.y)
}

fn points(points: impl IntoIterator<Item = DVec2>) -> String {
    points.into_iter().map(|point| format!("{:.1},{:.1} ", point.x, point.y)).collect()
}

/// The assembled robot from above. Pointing at a part gives its name.
pub fn parts(scene: &Spatial) -> String {
    let mut faces = Vec::new();
    for part in &scene.parts {
        for (_, solid) in &part.solids {
            let corners = corners(solid, DAffine3::IDENTITY);
            for face in Shape::of(solid).faces.iter().filter(|face| face.normal(&corners).z > 0.01)
            {
                let polygon: Vec<DVec3> = face.corners.iter().map(|&at| corners[at]).collect();
                faces.push((bounds(polygon.iter().copied()).1.z, polygon, part, face.outlined));
            }
        }
    }
    faces.sort_by(|first, second| first.0.total_cmp(&second.0));
    let (low, high) = bounds(faces.iter().flat_map(|(_, polygon, ..)| polygon.iter().copied()));
    let scale =
        ((SIZE - 2.0 * MARGIN) / (high - low).truncate().max(DVec2::splat(1e-3))).min_element();
    let place = |point: &DVec3| {
        SIZE / 2.0 + (*point - low.midpoint(high)).truncate() * DVec2::new(scale, -scale)
    };

    let mut content = String::new();
    for (_, polygon, part, outlined) in &faces {
        let edge = if *outlined { filtered(part.colour, THEME.outline) } else { part.colour };
        content += &format!(
            "<polygon points=\"{}\" fill=\"{}\" stroke=\"{}\"><title>{} ({})</title></polygon>\n",
            points(polygon.iter().map(place)),
            hex(part.colour),
            hex(edge),
            escape(&part.name),
            escape(&part.kind),
        );
    }
    svg(&(content + &scale_bar(scale)))
}

/// `scale` is in units of the drawing per metre.
fn scale_bar(scale: f64) -> String {
    let (metres, y) = (round_up(30.0 / scale), SIZE.y - 6.0);
    format!(
        "<path class=\"rule\" d=\"M4 {}v4h{:.1}v-4\"/><text x=\"{:.1}\" y=\"{}\">{metres} m</text>\n",
        y - 2.0,
        metres * scale,
        metres * scale + 10.0,
        y + 2.0,
    )
}

/// One robot, heading up, with its cones to scale. Its disc is enlarged to show where they sit.
pub fn sensors(scene: &Planar) -> String {
    const RADIUS: f64 = 26.0;
    let longest = scene.sensors.iter().map(|sensor| f64::from(sensor.range)).fold(0.1, f64::max);
    let scale = (SIZE.y / 2.0 - RADIUS - 8.0) / longest;
    let towards = |origin: DVec2, angle: f64, length: f64| {
        let (sine, cosine) = libm::sincos(angle + FRAC_PI_2);
        origin + DVec2::new(cosine, -sine) * length
    };
    let (mut cones, mut mounts) = (String::new(), String::new());
    let names = numbered(scene.sensors.iter().map(|sensor| &sensor.kind));
    let mut keys = Vec::new();
    for (sensor, name) in scene.sensors.iter().zip(names) {
        let description = describe(sensor, name);
        let (colour, title) = (hex(sensor.colour), escape(&description));
        keys.push(Key::new(Symbol::Disc, sensor.colour, description));
        // One that looks at the ground is drawn further in, so that it hides no neighbour.
        let inset = if sensor.range > 0.0 { 0.0 } else { 9.0 };
        let apex = towards(SIZE / 2.0, sensor.bearing.into(), RADIUS - inset);
        let arc = (-24..=24).map(|step| {
            let sweep = f64::from(sensor.field_of_view).min(TAU) * f64::from(step) / 48.0;
            let angle = f64::from(sensor.bearing + sensor.orientation) + sweep;
            towards(apex, angle, f64::from(sensor.range) * scale)
        });
        cones += &format!(
            "<polygon points=\"{}\" fill=\"{colour}\" fill-opacity=\"0.16\" stroke=\"{colour}\">\
             <title>{title}</title></polygon>\n",
            points(std::iter::once(apex).chain(arc))
        );
        mounts += &format!(
            "<circle cx=\"{:.1}\" cy=\"{:.1}\" r=\"4.5\" fill=\"{colour}\" stroke=\"#fff\">\
             <title>{title}</title></circle>\n",
            apex.x, apex.y
        );
    }
    let DVec2 { x, y } = SIZE / 2.0;
    let disc = format!(
        "<circle cx=\"{x}\" cy=\"{y}\" r=\"{RADIUS}\" fill=\"{}\"><title>The robot, enlarged</title>\
         </circle><path d=\"M{x} {y}m0 -10l6 17l-6 -4l-6 4z\" fill=\"#fff\"/>\n",
        hex(THEME.free_robot)
    );
    svg(&(cones + &disc + &mounts + &scale_bar(scale))) + &legend(&distinct(keys))
}

fn describe(sensor: &Sensor, name: String) -> String {
    match sensor.range > 0.0 {
        true => {
            let degrees = f64::from(sensor.field_of_view).to_degrees();
            format!("{name}: {:.1} m, {degrees:.0}°", sensor.range)
        }
        false => name,
    }
}
