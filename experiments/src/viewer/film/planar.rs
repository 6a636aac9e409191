//! Draws an [`Arena`]. `page/player/planar.js` draws the same.

use super::Camera;
use super::canvas::{Figure, Point};
use crate::viewer::Clip;
use crate::viewer::arena::Arena;
use crate::viewer::theme::{THEME, filtered};
use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, SQRT_2, TAU};
use tiny_skia::Pixmap;

struct Map<'a> {
    picture: &'a mut Pixmap,
    arena: &'a Arena<'a>,
    frame: Vec<f32>,
    /// Where the arena's origin falls.
    origin: Point,
    /// Pixels in a metre.
    scale: f32,
    /// Pixels in the width of a thin line.
    stroke: f32,
}

/// The point `length` from `origin` along `angle`, on a picture whose y runs down.
fn towards(origin: Point, angle: f32, length: f32) -> Point {
    let (sine, cosine) = libm::sincosf(angle);
    [origin[0] + length * cosine, origin[1] - length * sine]
}

pub fn draw(picture: &mut Pixmap, clip: &Clip, arena: &Arena, time: f64, camera: Option<Camera>) {
    let (frame, size) = (clip.at(time), arena.scene.size);
    let (width, height) = (picture.width() as f32, picture.height() as f32);
    let (centre, scale) = match camera.unwrap_or(Camera::Overview) {
        Camera::Follow => ([frame[0], frame[1]], width.min(height) / arena.follow_span as f32),
        Camera::Overview => {
            (size.map(|side| side / 2.0), 0.98 * (width / size[0]).min(height / size[1]))
        }
    };
    let origin = [width / 2.0 - centre[0] * scale, height / 2.0 + centre[1] * scale];
    let stroke = (width.min(height) / 600.0).max(1.0);
    let mut map = Map { picture, arena, frame, origin, scale, stroke };
    map.ground();
    map.cones();
    map.walls();
    map.trails(clip, time);
    map.blocks();
    map.robots();
}

impl Map<'_> {
    fn place(&self, point: &[f32]) -> Point {
        [self.origin[0] + point[0] * self.scale, self.origin[1] - point[1] * self.scale]
    }

    fn ground(&mut self) {
        let (size, zone) = (self.arena.scene.size, self.arena.scene.zone);
        Figure::rectangle(self.origin, self.place(&size)).fill(self.picture, THEME.sky, 1.0);
        Figure::rectangle(self.place(&zone), self.place(&zone[2..])).fill(
            self.picture,
            THEME.zone,
            1.0,
        );
        for axis in [0, 1] {
            let crossings = (1..).map(|line| line as f32 * self.arena.grid_spacing as f32);
            for crossing in crossings.take_while(|&crossing| crossing < size[axis]) {
                let mut ends = [[0.0; 2], size];
                ends.iter_mut().for_each(|end| end[axis] = crossing);
                let line = Figure::line(ends.map(|end| self.place(&end)));
                line.stroke(self.picture, THEME.grid, 0.16, self.stroke);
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
            let cone = Figure::polygon(std::iter::once(apex).chain(arc));
            cone.fill(self.picture, sensor.colour, 0.07);
            cone.stroke(self.picture, sensor.colour, 0.45, self.stroke);
        }
    }

    /// Also covers whatever the cones have drawn outside.
    fn walls(&mut self) {
        let ([left, bottom], [right, top]) = (self.origin, self.place(&self.arena.scene.size));
        let (width, height) = (self.picture.width() as f32, self.picture.height() as f32);
        let margins = [
            ([0.0, 0.0], [left.max(0.0), height]),
            ([right.min(width), 0.0], [width, height]),
            ([0.0, 0.0], [width, top.max(0.0)]),
            ([0.0, bottom.min(height)], [width, height]),
        ];
        for (from, to) in margins {
            Figure::rectangle(from, to).fill(self.picture, THEME.paper, 1.0);
        }
        let walls = Figure::rectangle([left, top], [right, bottom]);
        walls.stroke(self.picture, THEME.faint_ink, 1.0, 1.5 * self.stroke);
    }

    fn trails(&mut self, clip: &Clip, time: f64) {
        let start = clip.position(time - self.arena.trail_time).ceil() as usize;
        let past = clip.frames.get(start..=clip.position(time) as usize).unwrap_or_default();
        for robot in 0..self.arena.scene.robots as usize {
            let frames = past.iter().chain([&self.frame]);
            let trail = Figure::line(frames.map(|frame| self.place(&frame[4 * robot..])));
            trail.stroke(self.picture, THEME.free_robot, 0.28, 1.5 * self.stroke);
        }
    }

    fn blocks(&mut self) {
        let scene = self.arena.scene;
        let states = self.frame[4 * scene.robots as usize..].chunks_exact(4);
        for ((block, &colour), state) in
            scene.blocks.iter().zip(&self.arena.block_colours).zip(states)
        {
            let reach = (block.side * self.scale).max(4.0 * self.stroke) / SQRT_2;
            let angles = (0..4).map(|corner| state[2] + FRAC_PI_4 + FRAC_PI_2 * corner as f32);
            let square =
                Figure::polygon(angles.map(|angle| towards(self.place(state), angle, reach)));
            let colour = if state[3] > 0.5 { THEME.gathered } else { colour };
            square.fill(self.picture, colour, 1.0);
            square.stroke(self.picture, filtered(colour, THEME.outline), 1.0, self.stroke);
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
                let grip = Figure::line([centre, self.place(block)]);
                grip.stroke(
                    self.picture,
                    THEME.holding_robot,
                    1.0,
                    (radius / 4.0).max(self.stroke),
                );
            }
            let colour = if held.is_some() { THEME.holding_robot } else { THEME.free_robot };
            Figure::disc(centre, radius).fill(self.picture, colour, 1.0);
            let nose =
                Figure::line([0.2, 0.8].map(|share| towards(centre, state[2], share * radius)));
            nose.stroke(self.picture, THEME.paper, 1.0, radius / 4.0);
        }
        let ring = Figure::disc(self.place(robots), radius + 4.0 * self.stroke);
        ring.stroke(self.picture, THEME.chosen_robot, 1.0, 2.0 * self.stroke);
    }
}
