//! Box2D v3, without continuous collision detection, and with blocks that sleep.

use super::physics::{Body, Call, Physics, Pose, walls};
use boxdd::{BodyBuilder, BodyId, BodyType, MassData, ShapeDef, ShapeId, SurfaceMaterial};
use boxdd::{World, WorldDef, shapes};
use glam::Vec2;
use morphevo_engine::planar::{Arena, Chassis, Placement};
use std::f32::consts::PI;

pub const NAME: &str = "Box2D 3.2";
pub const SETUPS: &[(&str, i32)] =
    &[("1 sub-step", 1), ("2 sub-steps", 2), ("4 sub-steps, the usual", 4), ("8 sub-steps", 8)];

pub struct Box2d {
    world: World,
    chassis: Chassis,
    time_step: f32,
    sub_steps: i32,
    /// Each free robot's body.
    robots: Vec<Option<BodyId>>,
    /// Each holder's disc on its block.
    discs: Vec<Option<ShapeId>>,
    blocks: Vec<BodyId>,
}

/// A shape without density leaves its body's mass as it is.
fn surface(friction: f32, density: f32) -> ShapeDef {
    let material = SurfaceMaterial::default().with_friction(friction);
    ShapeDef::builder().material(material).density(density).update_body_mass(density > 0.0).build()
}

fn dynamic(centre: [f32; 2], angle: f32) -> BodyBuilder {
    BodyBuilder::new().body_type(BodyType::Dynamic).position(centre).angle(angle)
}

impl Box2d {
    fn id(&self, body: Body) -> BodyId {
        match body {
            Body::Robot(robot) => self.robots[robot].expect("the robot is free"),
            Body::Block(block) => self.blocks[block],
        }
    }

    fn add_disc(&mut self, body: BodyId, offset: Vec2, mass: f32) -> ShapeId {
        let Chassis { radius, friction, .. } = self.chassis;
        let surface = surface(friction, mass / (PI * radius * radius));
        self.world.create_circle_shape_for(
            body,
            &surface,
            &shapes::circle(offset.to_array(), radius),
        )
    }
}

impl Physics for Box2d {
    type Options = i32;

    fn new(arena: &Arena, blocks: &[Placement], sub_steps: i32) -> Self {
        assert!(
            option_env!("CFLAGS").is_some_and(|flags| flags.contains("-DNDEBUG")),
            "Box2D's assertions would slow it: add -DNDEBUG to CFLAGS"
        );
        let definition = WorldDef::builder().gravity([0.0, 0.0]).enable_continuous(false).build();
        let mut world = World::new(definition).expect("the definition is sound");
        let mut add_box = |body: BodyBuilder, half: Vec2, friction: f32| {
            let (body, shape) =
                (world.create_body_id(body.build()), shapes::box_polygon(half.x, half.y));
            world.create_polygon_shape_for(body, &surface(friction, 0.0), &shape);
            body
        };
        for (centre, half) in walls(arena) {
            add_box(BodyBuilder::new().position(centre.to_array()), half, arena.wall_friction);
        }
        let blocks = blocks.iter().zip(&arena.blocks).map(|(at, block)| {
            add_box(dynamic([at.x, at.y], at.angle), Vec2::splat(block.side / 2.0), block.friction)
        });
        let (blocks, count) = (blocks.collect(), arena.robots as usize);
        let (robots, discs) = (vec![None; count], vec![None; count]);
        let (chassis, time_step) = (arena.chassis, arena.time_step);
        Self { world, chassis, time_step, sub_steps, robots, discs, blocks }
    }

    fn apply(&mut self, call: Call) {
        match call {
            Call::Free { robot, pose } => {
                if let Some(disc) = self.discs[robot].take() {
                    self.world.destroy_shape_id(disc, false);
                }
                let body = dynamic(pose.centre.to_array(), pose.ahead.to_angle());
                let body = self.world.create_body_id(body.enable_sleep(false).build());
                self.add_disc(body, Vec2::ZERO, self.chassis.mass);
                self.robots[robot] = Some(body);
            }
            Call::Weld { robot, block, offset } => {
                self.world.destroy_body_id(self.robots[robot].take().expect("the robot is free"));
                self.discs[robot] = Some(self.add_disc(self.blocks[block], offset, 0.0));
            }
            Call::Weigh { block, mass, inertia, damping } => {
                let id = self.blocks[block];
                self.world.set_body_mass_data(id, MassData::new(mass, [0.0, 0.0].into(), inertia));
                let mut body = self.world.body(id).expect("blocks last");
                body.set_linear_damping(damping);
                body.set_angular_damping(damping);
            }
            Call::Drive { body, velocity, spin } => {
                let body = self.id(body);
                self.world.set_body_linear_velocity(body, velocity.to_array());
                self.world.set_body_angular_velocity(body, spin);
            }
            Call::Step => self.world.step(self.time_step, self.sub_steps),
        }
    }

    fn pose(&self, body: Body) -> Pose {
        let transform = self.world.body_transform(self.id(body));
        let (centre, turn) = (transform.position(), transform.rotation());
        Pose { centre: Vec2::new(centre.x, centre.y), ahead: Vec2::new(turn.cosine(), turn.sine()) }
    }
}
