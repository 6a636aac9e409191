//! Draws an [`Arena`]. `page/player/planar.js` draws the same.

use super::Camera;
use super::canvas::{self, Pen};
use super::pixel::{opaque, pixels_mut};
use crate::recording::Colour;
use crate::viewer::Clip;
use crate::viewer::arena::Arena;
use crate::viewer::theme::{THEME, filtered};
use glam::Vec2;
use std::f32::consts::TAU;
use tiny_skia::Pixmap;

struct Map<'a> {
    picture: &'a mut Pixmap,
    pen: &'a mut Pen,
    arena: &'a Arena<'a>,
    frame: Vec<f32>,
    /// Where the arena's origin falls.
    origin: Vec2,
    /// Pixels in a metre.
    scale: f32,
    /// Pixels in the width of a thin line.
    stroke: f32,
}

/// The point `length` from `origin` along `angle`, on a picture whose y runs down.
fn towards(origin: Vec2, angle: f32, length: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    origin + length * Vec2::new(cosine, -sine)
}

pub fn draw(
    picture: &mut Pixmap,
    pen: &mut Pen,
    clip: &Clip,
    arena: &Arena,
    time: f64,
    camera: Option<Camera>,
) {
    let (frame, size) = (clip.at(time), arena.scene.size);
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let (centre, scale) = match camera.unwrap_or(Camera::Overview) {
        Camera::Follow => ([frame[0], frame[1]], width.min(height) / arena.follow_span as f32),
        Camera::Overview => {
            (size.map(|side| side / 2.0), 0.98 * (width / size[0]).min(height / size[1]))
        }
    };
    let origin = Vec2::new(width / 2.0 - centre[0] * scale, height / 2.0 + centre[1] * scale);
    let stroke = (width.min(height) / 600.0).max(1.0);
    let mut map = Map { picture, pen, arena, frame, origin, scale, stroke };
    map.ground();
    map.cones();
    map.walls();
    map.trails(clip, time);
    map.blocks();
    map.robots();
}

impl Map<'_> {
    fn place(&self, point: &[f32]) -> Vec2 {
        self.origin + Vec2::new(point[0], -point[1]) * self.scale
    }

    /// A line along one of the picture's axes.
    fn rule(&mut self, ends: [Vec2; 2], colour: Colour, opacity: f32, width: f32) {
        let corners = [ends[0].min(ends[1]) - width / 2.0, ends[0].max(ends[1]) + width / 2.0];
        canvas::rectangle(self.picture, corners, colour, opacity);
    }

    fn ground(&mut self) {
        let (size, zone) = (self.arena.scene.size, self.arena.scene.zone);
        pixels_mut(self.picture).fill(opaque(THEME.sky));
        let zone = [self.place(&zone), self.place(&zone[2..])];
        canvas::rectangle(self.picture, zone, THEME.zone, 1.0);
        for axis in [0, 1] {
            let crossings = (1..).map(|line| line as f32 * self.arena.grid_spacing as f32);
            for crossing in crossings.take_while(|&crossing| crossing < size[axis]) {
                let mut ends = [[0.0; 2], size];
                ends.iter_mut().for_each(|end| end[axis] = crossing);
                self.rule(ends.map(|end| self.place(&end)), THEME.grid, 0.16, self.stroke);
            }
        }
    }

    /// The first robot's alone, since a whole team's would hide the arena.
    fn cones(&mut self) {
        let (centre, heading) = (self.place(&self.frame), self.frame[2]);
        for sensor in self.arena.scene.sensors.iter().filter(|sensor| sensor.range > 0.0) {
            let bearing = heading + sensor.bearing;
            let apex = towards(centre, bearing, self.arena.scene.robot_radius * self.scale);
            let arc = (-24..=24).map(|step| {
                let sweep = sensor.field_of_view.min(TAU) * step as f32 / 48.0;
                towards(apex, bearing + sensor.orientation + sweep, sensor.range * self.scale)
            });
            let cone: Vec<Vec2> = [apex].into_iter().chain(arc).chain([apex]).collect();
            canvas::polygon(self.picture, &cone, sensor.colour, 0.07);
            self.pen.line(self.picture, cone, sensor.colour, 0.45, self.stroke);
        }
    }

    /// Also covers whatever has been drawn outside.
    fn walls(&mut self) {
        let (first, opposite) = (self.origin, self.place(&self.arena.scene.size));
        let (low, high) = (first.min(opposite), first.max(opposite));
        let (least, most) = (Vec2::MIN, Vec2::MAX);
        let margins = [
            [least, most.with_x(low.x)],
            [least.with_x(high.x), most],
            [least, most.with_y(low.y)],
            [least.with_y(high.y), most],
        ];
        for margin in margins {
            canvas::rectangle(self.picture, margin, THEME.paper, 1.0);
        }
        for corner in [low.with_x(high.x), low.with_y(high.y)] {
            for end in [low, high] {
                self.rule([corner, end], THEME.faint_ink, 1.0, 1.5 * self.stroke);
            }
        }
    }

    fn trails(&mut self, clip: &Clip, time: f64) {
        let start = clip.position(time - self.arena.trail_time).ceil() as usize;
        let past = clip.frames.get(start..=clip.position(time) as usize).unwrap_or_default();
        let mut trail = Vec::new();
        for robot in 0..self.arena.scene.robots as usize {
            let frames = past.iter().chain([&self.frame]);
            trail.extend(frames.map(|frame| self.place(&frame[4 * robot..])));
            self.pen.line(self.picture, trail.drain(..), THEME.free_robot, 0.28, 1.5 * self.stroke);
        }
    }

    fn blocks(&mut self) {
        let scene = self.arena.scene;
        let states = self.frame[4 * scene.robots as usize..].chunks_exact(4);
        for ((block, &colour), state) in
            scene.blocks.iter().zip(&self.arena.block_colours).zip(states)
        {
            let side = (block.side * self.scale).max(4.0 * self.stroke);
            let (centre, axis) = (self.place(state), towards(Vec2::ZERO, state[2], 1.0));
            let colour = if state[3] > 0.5 { THEME.gathered } else { colour };
            let colours = [colour, filtered(colour, THEME.outline)];
            canvas::square(self.picture, centre, axis, side, colours, self.stroke);
        }
    }

    fn robots(&mut self) {
        let scene = self.arena.scene;
        let radius = (scene.robot_radius * self.scale).max(2.6 * self.stroke);
        let (robots, blocks) = self.frame.split_at(4 * scene.robots as usize);
        for state in robots.chunks_exact(4) {
            let centre = self.place(state);
            let held =
                blocks.chunks_exact(4).nth(state[3].round() as usize).filter(|_| state[3] > -0.5);
            if let Some(block) = held {
                let (grip, width) = ([centre, self.place(block)], (radius / 4.0).max(self.stroke));
                self.pen.line(self.picture, grip, THEME.holding_robot, 1.0, width);
            }
            let colour = if held.is_some() { THEME.holding_robot } else { THEME.free_robot };
            canvas::disc(self.picture, centre, radius, colour);
            let ahead = towards(Vec2::ZERO, state[2], radius);
            let nose = [0.2, 0.8].map(|share| centre + share * ahead);
            self.pen.line(self.picture, nose, THEME.paper, 1.0, radius / 4.0);
        }
        let (chosen, ring) = (self.place(robots), radius + 4.0 * self.stroke);
        canvas::ring(self.picture, chosen, ring, 2.0 * self.stroke, THEME.chosen_robot);
    }
}
