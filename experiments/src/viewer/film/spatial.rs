//! Draws a [`Stage`].
//!
//! Poses are taken into the camera's frame in `f64`, so that a robot far from the origin does not
//! jitter. From there on, corners, normals and samples are glam's SIMD types.

use super::Camera;
use super::pixel::opaque;
use super::raster::{Lists, Raster};
use super::scan::{Line, edges};
use crate::recording::Colour;
use crate::viewer::Clip;
use crate::viewer::marks::Mark;
use crate::viewer::relief::Relief;
use crate::viewer::shape::{Face, SHAPES, Shape, vector};
use crate::viewer::stage::{Prop, Stage, direction};
use crate::viewer::theme::{THEME, blend};
use glam::{Affine3A, DAffine3, DMat3, DVec3, Mat3A, Vec3A};
use std::ops::Range;
use std::sync::LazyLock;
use tiny_skia::Pixmap;

/// The normals of the faces of each of [`SHAPES`].
static NORMALS: LazyLock<[Vec<Vec3A>; 2]> = LazyLock::new(|| {
    let normals = |shape: &Shape| {
        shape.faces.iter().map(|face| face.normal(&shape.corners).as_vec3a()).collect()
    };
    SHAPES.each_ref().map(normals)
});

/// Memory that one frame hands on to the next.
#[derive(Default)]
pub struct Scratch {
    lists: Lists,
    solids: Solids,
    /// The relief's points, in the camera's frame.
    ground: Vec<Vec3A>,
}

/// The props that may be in view, in the camera's frame.
#[derive(Default)]
struct Solids {
    placed: Vec<Placed>,
    corners: Vec<Vec3A>,
    normals: Vec<Vec3A>,
}

struct Placed {
    shape: &'static Shape,
    colour: Colour,
    /// Where its corners start in [`Solids::corners`].
    corners: usize,
    normals: usize,
}

struct Shot<'a> {
    stage: &'a Stage,
    raster: Raster<'a>,
    solids: &'a mut Solids,
    /// From the world to the camera's frame.
    view: DAffine3,
    /// In the camera's frame.
    up: Vec3A,
    sun: Vec3A,
    /// Of the camera above [`Stage::depths`].
    height: f32,
    distance: f32,
    /// Pixels in the width of a thin line.
    stroke: f64,
    time: f64,
}

pub fn draw(
    picture: &mut Pixmap,
    scratch: &mut Scratch,
    clip: &Clip,
    stage: &Stage,
    time: f64,
    camera: Option<Camera>,
) {
    let (target, distance) = match camera.unwrap_or(Camera::Follow) {
        Camera::Follow => {
            let position = clip.position(time);
            let [before, after] =
                [position.floor(), position.ceil()].map(|at| stage.track[at as usize]);
            (before.lerp(after, position.fract()), stage.follow_distance)
        }
        Camera::Overview => (stage.overview_target, stage.overview_distance),
    };
    let side = f64::from(picture.height()).min(f64::from(picture.width()) / stage.aspect);
    let backward = direction(stage.azimuth, stage.elevation);
    let (right, eye) = (DVec3::Z.cross(backward).normalize(), target + backward * distance);
    let turn = DMat3::from_cols(right, right.cross(backward), -backward).transpose();
    let Scratch { lists, solids, ground } = scratch;
    solids.placed.clear();
    solids.corners.clear();
    solids.normals.clear();
    let mut shot = Shot {
        stage,
        raster: Raster::new(picture, lists, stage.focal_length * side, distance as f32 / 2000.0),
        solids,
        view: DAffine3::from_mat3_translation(turn, turn * -eye),
        up: turn.z_axis.as_vec3a(),
        sun: (turn * stage.sun).as_vec3a(),
        height: (eye.z - stage.depths) as f32,
        distance: distance as f32,
        stroke: (side / 560.0).max(0.8),
        time,
    };
    let frame = clip.at(time);
    shot.floor(eye.z as f32);
    if let Some(relief) = &stage.relief {
        shot.relief(relief, ground);
    }
    let terrain = shot.place(&stage.terrain, &frame);
    shot.faces(terrain);
    stage.terrain_marks.iter().for_each(|mark| shot.mark(mark));
    let robot = shot.place(&stage.robot, &frame);
    shot.faces(robot.clone());
    let around_eye = (0..robot.end).filter(|&solid| shot.shadow(solid)).count();
    shot.raster.finish(around_eye);
}

impl Shot<'_> {
    fn seen(&self, point: DVec3) -> Vec3A {
        self.view.transform_point3(point).as_vec3a()
    }

    fn floor(&mut self, below_eye: f32) {
        let normal = if self.stage.floor { self.up } else { Vec3A::ZERO };
        self.raster.backdrop(normal, self.up * -below_eye, |nearness| {
            blend(THEME.sky, THEME.floor, (nearness * self.distance * 2.0).min(1.0).into())
        });
        for mark in &self.stage.floor_marks {
            if let Some(line) = self.line(mark) {
                self.raster.line_on_backdrop(&line);
            }
        }
    }

    fn relief(&mut self, relief: &Relief, seen: &mut Vec<Vec3A>) {
        seen.clear();
        seen.extend(relief.points.iter().map(|&point| self.seen(point)));
        for (corners, &colour) in relief.triangles().zip(&relief.colours) {
            let triangle @ [a, b, c] = corners.map(|corner| seen[corner]);
            let (normal, radius) = ((b - a).cross(c - a), a.distance(b).max(a.distance(c)));
            if normal.dot(a) < 0.0 && self.raster.may_show(a, radius) {
                self.raster.face(&triangle, normal, colour, 0.0);
            }
        }
    }

    fn line(&self, mark: &Mark) -> Option<Line> {
        let width = self.stroke * f64::from(mark.width);
        let ends = self.raster.project_line(mark.ends.map(|end| self.seen(vector(&end))), width)?;
        let (colour, fade_from) = (opaque(mark.colour), 1.4 * self.distance);
        Some(Line { ends, opacity: mark.opacity, colour, width, fade_from })
    }

    fn mark(&mut self, mark: &Mark) {
        let is_due = mark.since.is_none_or(|since| since <= self.time as f32);
        match is_due.then(|| self.line(mark)).flatten() {
            Some(trail) if mark.since.is_some() => {
                self.raster.stroke(trail.ends, mark.colour, trail.width)
            }
            Some(grid) => self.raster.line(grid),
            None => {}
        }
    }

    /// From a point this far above the camera to where its shadow can end.
    fn fall(&self, above_eye: f32) -> Vec3A {
        self.sun * -((self.height + above_eye).max(0.0) / self.stage.sun.z as f32)
    }

    /// Adds the props that may show, or whose shadows may, and gives their places.
    fn place(&mut self, props: &[Prop], frame: &[f32]) -> Range<usize> {
        let first = self.solids.placed.len();
        for prop in props {
            let (centre, radius) =
                (self.seen(prop.centre(frame)), Vec3A::from(prop.solid.half).length());
            let to_middle = self.fall(centre.dot(self.up) + radius) / 2.0;
            if !self.raster.may_show(centre + to_middle, radius + to_middle.length()) {
                continue;
            }
            let placement: Affine3A = (self.view * prop.placement(frame)).as_affine3a();
            // The cofactor matrix takes normals along, even those of a solid with no thickness.
            let Mat3A { x_axis: x, y_axis: y, z_axis: z } = placement.matrix3;
            let cofactors = Mat3A::from_cols(y.cross(z), z.cross(x), x.cross(y));
            let Solids { placed, corners, normals } = &mut *self.solids;
            let shape = Shape::of(&prop.solid);
            placed.push(Placed {
                shape,
                colour: prop.colour,
                corners: corners.len(),
                normals: normals.len(),
            });
            corners.extend(
                shape.corners.iter().map(|corner| placement.transform_point3a(corner.as_vec3a())),
            );
            let unturned = &NORMALS[usize::from(prop.solid.is_cylinder)];
            normals.extend(unturned.iter().map(|&normal| (cofactors * normal).normalize_or_zero()));
        }
        first..self.solids.placed.len()
    }

    fn faces(&mut self, solids: Range<usize>) {
        let outline = (2.0 * self.stroke as f32).round() / 4.0;
        let mut polygon = Vec::new();
        for solid in &self.solids.placed[solids] {
            let (corners, normals) = self.solids.of(solid);
            for (face, &normal) in solid.shape.faces.iter().zip(normals) {
                if normal.dot(corners[face.corners[0]]) < 0.0 {
                    polygon.clear();
                    polygon.extend(face.corners.iter().map(|&at| corners[at]));
                    let colour = self.lit(solid.colour, normal);
                    self.raster.face(
                        &polygon,
                        normal,
                        colour,
                        if face.outlined { outline } else { 0.0 },
                    );
                }
            }
        }
    }

    /// A face's colour before shadows, which also fall on every face that looks away from the sun.
    fn lit(&self, colour: Colour, normal: Vec3A) -> Colour {
        let brightness = 0.82 + 0.1 * normal.dot(self.up) + 0.18 * normal.dot(self.sun).max(0.0);
        colour.map(|channel| (f32::from(channel) * brightness) as u8)
    }

    /// The volume lies behind the solid's lit faces, within walls that run from their outline to
    /// below the ground. Says whether the eye is inside it.
    fn shadow(&mut self, solid: usize) -> bool {
        let solid = &self.solids.placed[solid];
        let ((corners, normals), sun) = (self.solids.of(solid), self.sun);
        let fall =
            self.fall(corners.iter().map(|corner| corner.dot(self.up)).fold(f32::MIN, f32::max));
        let is_lit = |face: usize| normals[face].dot(sun) > 0.0;
        let mut holds_eye = (0..normals.len()).any(is_lit);
        for index in (0..normals.len()).filter(|&index| is_lit(index)) {
            let Face { corners: outline, neighbours, .. } = &solid.shape.faces[index];
            holds_eye &= normals[index].dot(corners[outline[0]]) > 0.0;
            for ((from, to), (neighbour, _)) in edges(outline).zip(edges(neighbours)) {
                if !is_lit(neighbour) {
                    let (from, to) = (corners[from], corners[to]);
                    let normal = (to - from).cross(sun);
                    holds_eye &= normal.dot(from) > 0.0;
                    self.raster.shadow_wall(&[to, from, from + fall, to + fall], normal);
                }
            }
        }
        holds_eye
    }
}

impl Solids {
    /// Its corners, and its faces' normals.
    fn of(&self, solid: &Placed) -> (&[Vec3A], &[Vec3A]) {
        (
            &self.corners[solid.corners..][..solid.shape.corners.len()],
            &self.normals[solid.normals..][..solid.shape.faces.len()],
        )
    }
}
