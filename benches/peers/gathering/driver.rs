//! From a scene to a robot's wheel commands: morphevo's sensors, network and carrying rule, in
//! plain code that looks at everything.

use super::physics::Pose;
use super::scene::Scene;
use glam::Vec2;
use morphevo_engine::neural::settling::Circuit;
use morphevo_engine::planar::{Arena, Cone, ConeKind, Controller, Sensor};
use std::f32::consts::FRAC_2_PI;

/// A team's controller, without the sensors that cannot affect a wheel.
pub struct Driver<'a> {
    arena: &'a Arena,
    circuit: Circuit,
    /// `None` is the ground sensor.
    sensors: Vec<Option<MountedCone>>,
}

impl<'a> Driver<'a> {
    pub fn new(arena: &'a Arena, controller: &Controller) -> Self {
        let (circuit, read) = Circuit::new(&controller.network).without_idle_inputs();
        let mount = |input: usize| match controller.sensors[input] {
            Sensor::Ground => None,
            Sensor::Cone(cone) => Some(MountedCone::new(cone, arena.chassis.radius)),
        };
        Self { arena, circuit, sensors: read.into_iter().map(mount).collect() }
    }

    /// The left and right command, in -1..1.
    pub fn wheels(&self, scene: &Scene, robot: usize) -> [f32; 2] {
        let (arena, pose) = (self.arena, scene.robots[robot].pose);
        if scene.robots[robot].grip.is_some() {
            return steer_to_zone(arena, pose);
        }
        let ground_spot = pose.to_world(Vec2::X * 0.95 * arena.chassis.radius);
        let read = |sensor: &Option<MountedCone>| match sensor {
            None => f32::from(is_in_zone(arena, ground_spot, 0.0)),
            Some(cone) => cone.read(arena, scene, robot),
        };
        let outputs = self.circuit.evaluate(&self.sensors.iter().map(read).collect::<Vec<_>>());
        [2.0 * outputs[0] - 1.0, 2.0 * outputs[1] - 1.0]
    }
}

/// Whether a point is in the zone, and `inset` or more from its edges.
pub fn is_in_zone(arena: &Arena, point: Vec2, inset: f32) -> bool {
    let [west, south, east, north] = arena.zone;
    (point - Vec2::new(west, south)).min(Vec2::new(east, north) - point).min_element() >= inset
}

/// The far wheel runs flat out, and the near one slows to a stop as the target comes abeam.
fn steer_to_zone(arena: &Arena, pose: Pose) -> [f32; 2] {
    let [west, south, east, north] = arena.zone;
    let target = pose.to_local(Vec2::new(west + east, south + north) / 2.0);
    let near = 1.0 - target.abs().to_angle() * FRAC_2_PI;
    let wheels = if target.y < 0.0 { [1.0, near] } else { [near, 1.0] };
    wheels.map(|wheel| wheel.copysign(target.x))
}

struct MountedCone {
    kind: ConeKind,
    /// The apex and axis, in the robot's frame.
    mount: Pose,
    /// The direction of the left edge, in the cone's frame.
    edge: Vec2,
    range: f32,
}

impl MountedCone {
    fn new(cone: Cone, radius: f32) -> Self {
        let direction = |angle: f64| Vec2::from_angle(angle as f32);
        let (centre, ahead) =
            (direction(cone.bearing) * radius, direction(cone.bearing + cone.orientation));
        let edge = direction(cone.field_of_view / 2.0);
        Self { kind: cone.kind, mount: Pose { centre, ahead }, edge, range: cone.range as f32 }
    }

    /// The responses of [`ConeKind`].
    fn read(&self, arena: &Arena, scene: &Scene, robot: usize) -> f32 {
        let (own, radius) = (scene.robots[robot].pose, arena.chassis.radius);
        let view = Pose {
            centre: own.to_world(self.mount.centre),
            ahead: own.ahead.rotate(self.mount.ahead),
        };
        let others = scene.robots.iter().enumerate().filter(|&(other, _)| other != robot);
        let robots = others.map(|(_, other)| other.pose.centre);
        let robots = robots.filter(|&centre| self.sees(view, centre, radius));
        let blocks = scene.blocks.iter().map(|block| block.pose).zip(&arena.blocks);
        let blocks =
            blocks.filter(|(at, build)| self.sees(view, at.centre, build.bounding_radius()));
        if self.kind == ConeKind::Camera {
            let present = 1 + robots.count() as u32;
            let needed: u32 = blocks.map(|(_, build)| build.team).sum();
            return if present <= needed { present as f32 / needed as f32 } else { 0.0 };
        }

        let robots = robots.map(|centre| (centre.distance(view.centre) - radius).max(0.0));
        let blocks = blocks.map(|(at, build)| at.distance_to_square(build.side, view.centre));
        let (robot, block) =
            (robots.fold(f32::INFINITY, f32::min), blocks.fold(f32::INFINITY, f32::min));
        let wall = self.nearest_wall(arena, view);
        let share = robot.min(block).min(wall) / self.range;
        let reading = match self.kind {
            ConeKind::Ultrasonic => (1.0 - share) / 0.95,
            ConeKind::Infrared if share < 0.25 => {
                let u = 200.0 * share;
                0.88299 * u * u.sqrt() * libm::expf(-u / 2.0)
            }
            ConeKind::Colour if block.min(wall) < robot => {
                (share.min(1.0) + f32::from(block <= wall)) / 2.0
            }
            _ => 0.0,
        };
        reading.clamp(0.0, 1.0)
    }

    /// Whether a circle is within range and reaches into the cone's angle.
    fn sees(&self, view: Pose, centre: Vec2, radius: f32) -> bool {
        let local = view.to_local(centre);
        let (folded, square) = (local.with_y(local.y.abs()), local.length_squared());
        let (outside_edge, reach) = (self.edge.perp_dot(folded), self.range + radius);
        let meets_edge = (outside_edge <= radius) & (self.edge.dot(folded) >= 0.0);
        (square <= reach * reach)
            & ((outside_edge <= 0.0) | meets_edge | (square <= radius * radius))
    }

    /// The shortest ray to a wall runs along its normal if the cone holds that, else along an edge.
    fn nearest_wall(&self, arena: &Arena, view: Pose) -> f32 {
        let (low, high) = (view.centre, Vec2::from(arena.size) - view.centre);
        let distance = |(normal, gap): (Vec2, f32)| {
            let local = Vec2::new(view.ahead.dot(normal), view.ahead.perp_dot(normal).abs());
            let cosine = if local.x >= self.edge.x { 1.0 } else { local.dot(self.edge) };
            (cosine > 0.0).then(|| gap.max(0.0) / cosine).filter(|&length| length <= self.range)
        };
        let walls = [(-Vec2::X, low.x), (-Vec2::Y, low.y), (Vec2::X, high.x), (Vec2::Y, high.y)];
        walls.into_iter().filter_map(distance).fold(f32::INFINITY, f32::min)
    }
}
