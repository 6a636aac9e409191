//! What is to be seen of a robot on its terrain, and from where.

use super::clip::{Key, Symbol, distinct, round_up};
use super::marks::{self, Mark};
use super::relief::Relief;
use super::shape::{Shape, body_pose, corners, placement, vector};
use super::theme::{THEME, blend};
use crate::recording::{Colour, Solid, Spatial};
use glam::{DAffine3, DVec3};
use serde::Serialize;

/// About 30° of view from top to bottom.
const FOCAL_LENGTH: f64 = 1.9;
/// The follow camera aims at the robot's mean place over this long before and after, in seconds.
const STEADYING_TIME: f64 = 0.8;

#[derive(Serialize)]
pub struct Stage {
    pub floor: bool,
    /// A height below everything, at which shadows can end.
    pub depths: f64,
    #[serde(skip)]
    pub relief: Option<Relief>,
    pub terrain: Vec<Prop>,
    pub robot: Vec<Prop>,
    /// Drawn on the floor, before the terrain.
    #[serde(skip)]
    pub floor_marks: Vec<Mark>,
    /// Drawn on the terrain, before the robot.
    #[serde(skip)]
    pub terrain_marks: Vec<Mark>,
    /// Where the follow camera aims in each frame.
    #[serde(skip)]
    pub track: Vec<DVec3>,
    pub follow_distance: f64,
    /// Where the still camera aims.
    pub overview_target: DVec3,
    pub overview_distance: f64,
    /// The camera's compass direction from its target, in rad.
    pub azimuth: f64,
    /// The camera's angle above its target, in rad.
    pub elevation: f64,
    /// In units of the height of a frame that fits the picture.
    pub focal_length: f64,
    /// That frame's width over its height.
    pub aspect: f64,
    /// Towards the sun.
    pub sun: DVec3,
    #[serde(skip)]
    grid_spacing: f64,
    #[serde(skip)]
    walks_on: bool,
}

/// A coloured solid, and the body that carries it, if any does.
#[derive(Serialize)]
pub struct Prop {
    pub solid: Solid,
    pub colour: Colour,
    pub body: Option<u32>,
}

impl Prop {
    /// Its corners in the world, in this frame.
    pub fn corners(&self, frame: &[f32]) -> Vec<DVec3> {
        corners(&self.solid, self.body.map_or(DAffine3::IDENTITY, |body| body_pose(frame, body)))
    }

    /// What takes its [`Shape`] to where it is in this frame.
    pub fn placement(&self, frame: &[f32]) -> DAffine3 {
        let in_body = placement(&self.solid);
        self.body.map_or(in_body, |body| body_pose(frame, body) * in_body)
    }

    pub fn centre(&self, frame: &[f32]) -> DVec3 {
        let centre = vector(&self.solid.position);
        self.body.map_or(centre, |body| body_pose(frame, body).transform_point3(centre))
    }
}

/// The unit vector with this compass direction and angle above the horizon.
pub fn direction(azimuth: f64, elevation: f64) -> DVec3 {
    let ((sine, cosine), (up, level)) = (libm::sincos(azimuth), libm::sincos(elevation));
    DVec3::new(cosine * level, sine * level, up)
}

/// The least and greatest corner of the box around some points.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> (DVec3, DVec3) {
    let grow = |(low, high): (DVec3, DVec3), point| (low.min(point), high.max(point));
    points.into_iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), grow)
}

impl Stage {
    pub fn new(scene: &Spatial, frames: &[Vec<f32>], frame_time: f64) -> Self {
        let robot = robot_props(scene);
        let track = steady_track(&robot, frames, frame_time);
        let reach = reach(&robot, frames, &track);
        let targets = marks::targets(scene, robot[0].centre(&frames[0]), reach / 2.0);
        let flags = targets.iter().flat_map(|mark| mark.ends.map(|end| vector(&end)));
        let (low, high) = bounds(track.iter().copied().chain(flags));
        let (centre, span) = (low.midpoint(high), low.distance(high) / 2.0 + reach);

        let azimuth = viewpoint(track[track.len() - 1] - track[0]);
        let sun = direction(azimuth - 70f64.to_radians(), 52f64.to_radians());
        let terrain = terrain_props(scene);

        let grid_spacing = round_up((span / 24.0).max(0.25));
        let grid = marks::Grid { centre, radius: 2.5 * span + 8.0 * reach, spacing: grid_spacing };
        let path: Vec<DVec3> = frames.iter().map(|frame| robot[0].centre(frame)).collect();
        let mut terrain_marks = grid.on_obstacles(scene);
        terrain_marks.extend(scene.height_map.iter().flat_map(|map| grid.on_height_map(map)));
        terrain_marks.extend(targets);
        terrain_marks.extend(marks::trail(scene, &path, frame_time, reach / 14.0));
        let walked = [low.truncate() - 2.0 * reach, high.truncate() + 2.0 * reach];
        let relief = scene.height_map.as_ref().map(|map| Relief::new(map, walked, &grid, sun));
        let ground = relief.iter().flat_map(|relief| relief.points.iter().copied());
        let lowest = bounds(terrain.iter().flat_map(|prop| prop.corners(&[])).chain(ground)).0.z;
        Self {
            floor: scene.floor,
            depths: if scene.floor { 0.0 } else { lowest.min(low.z - reach) } - 0.01,
            floor_marks: if relief.is_some() { Vec::new() } else { grid.on_floor() },
            relief,
            terrain,
            robot,
            terrain_marks,
            track,
            follow_distance: 1.85 * FOCAL_LENGTH * reach,
            overview_target: centre,
            overview_distance: 1.7 * FOCAL_LENGTH * span.max(1.5 * reach),
            azimuth,
            elevation: 27f64.to_radians(),
            focal_length: FOCAL_LENGTH,
            aspect: 1.3,
            sun,
            grid_spacing,
            walks_on: f64::from(scene.scored_at) < (frames.len() as f64 - 1.5) * frame_time,
        }
    }

    pub fn legend(&self, scene: &Spatial) -> Vec<Key> {
        let parts =
            scene.parts.iter().map(|part| Key::new(Symbol::Square, part.colour, &part.kind));
        let others = [
            (!scene.lights.is_empty()).then(|| Key::new(Symbol::Square, THEME.lamp, "lamp")),
            (!scene.targets.is_empty()).then(|| Key::new(Symbol::Line, THEME.target, "target")),
            Some(Key::new(Symbol::Line, THEME.trail, "trail")),
            self.walks_on.then(|| Key::new(Symbol::Line, THEME.unscored_trail, "after scoring")),
            Some(Key::grid(self.grid_spacing)),
        ];
        distinct(parts.chain(others.into_iter().flatten()))
    }
}

/// A compass direction from which the robot walks to the right. It is well off the axes, along
/// which a step in the terrain would show no side.
fn viewpoint(travel: DVec3) -> f64 {
    let beside = libm::atan2(travel.y, travel.x).to_degrees() - 95.0;
    let diagonal = 90.0 * (beside / 90.0).floor() + 45.0;
    beside.clamp(diagonal - 18.0, diagonal + 18.0).to_radians()
}

fn robot_props(scene: &Spatial) -> Vec<Prop> {
    let mut props = Vec::new();
    for part in &scene.parts {
        let prop = |&(body, solid)| Prop { solid, colour: part.colour, body: Some(body) };
        props.extend(part.solids.iter().map(prop));
    }
    props
}

fn terrain_props(scene: &Spatial) -> Vec<Prop> {
    let lamps = scene.lights.iter().map(|&position| {
        let rotation = [0.0, 0.0, 0.0, 1.0];
        (Solid { is_cylinder: true, half: [0.025; 3], position, rotation }, THEME.lamp)
    });
    let top = |solid: &Solid| bounds(corners(solid, DAffine3::IDENTITY)).1.z;
    let highest = scene.obstacles.iter().map(top).fold(0.06, f64::max);
    let obstacles =
        scene.obstacles.iter().map(|solid| (*solid, obstacle_colour(solid, top(solid) / highest)));
    obstacles.chain(lamps).map(|(solid, colour)| Prop { solid, colour, body: None }).collect()
}

/// As on a map, an obstacle is darker the higher it is and the more its top leans to the west or,
/// less so, the south. True light would not tell gentle slopes apart.
fn obstacle_colour(solid: &Solid, height: f64) -> Colour {
    let corners = corners(solid, DAffine3::IDENTITY);
    let normals = Shape::of(solid).faces.iter().map(|face| face.normal(&corners));
    let up = normals.max_by(|first, second| first.z.total_cmp(&second.z)).unwrap_or_default();
    let darkness = 0.55 * height - 2.5 * up.x - up.y;
    blend(THEME.obstacles[0], THEME.obstacles[1], darkness.clamp(0.0, 1.0))
}

/// The robot's middle, averaged over time so that the camera does not share its gait.
fn steady_track(robot: &[Prop], frames: &[Vec<f32>], frame_time: f64) -> Vec<DVec3> {
    let middle = |frame: &Vec<f32>| {
        let (low, high) = bounds(robot.iter().map(|prop| prop.centre(frame)));
        low.midpoint(high)
    };
    let half_window = ((STEADYING_TIME / frame_time) as usize).min(200);
    let average = |points: Vec<DVec3>| -> Vec<DVec3> {
        let mean = |index: usize| {
            let end = (index + half_window + 1).min(points.len());
            let window = &points[index.saturating_sub(half_window)..end];
            window.iter().sum::<DVec3>() / window.len() as f64
        };
        (0..points.len()).map(mean).collect()
    };
    // Twice, since one flat window lets a gait of another period through.
    average(average(frames.iter().map(middle).collect()))
}

/// How far from the track the robot reaches in all but its wildest moments.
fn reach(robot: &[Prop], frames: &[Vec<f32>], track: &[DVec3]) -> f64 {
    let in_frame = |(frame, target): (&Vec<f32>, &DVec3)| {
        let furthest =
            |prop: &Prop| prop.centre(frame).distance(*target) + vector(&prop.solid.half).length();
        robot.iter().map(furthest).fold(1e-3, f64::max)
    };
    let mut reaches: Vec<f64> = frames.iter().zip(track).map(in_frame).collect();
    reaches.sort_by(f64::total_cmp);
    reaches[reaches.len() * 3 / 4]
}
