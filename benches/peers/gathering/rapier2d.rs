//! rapier2d, without continuous collision detection, and with blocks that sleep.

use super::physics::{self, Body, Call, Physics, walls};
use morphevo_engine::planar::{Arena, Chassis, Placement};
use rapier2d::prelude::*;

pub const NAME: &str = "rapier2d 0.36";
pub const SETUPS: &[(&str, Iterations)] = &[
    ("1 iteration, no stabilisation", Iterations { solver: 1, stabilisation: 0 }),
    ("1 iteration", Iterations { solver: 1, stabilisation: 1 }),
    ("2 iterations, no stabilisation", Iterations { solver: 2, stabilisation: 0 }),
    ("4 iterations, the default", Iterations { solver: 4, stabilisation: 1 }),
];

#[derive(Clone, Copy)]
pub struct Iterations {
    solver: usize,
    stabilisation: usize,
}

pub struct Rapier {
    world: PhysicsWorld,
    chassis: Chassis,
    /// Each robot's body, which is gone while it holds a block.
    robots: Vec<RigidBodyHandle>,
    /// Each holder's disc on its block.
    discs: Vec<Option<ColliderHandle>>,
    blocks: Vec<RigidBodyHandle>,
}

/// A contact gets the geometric mean of its two sides' friction, as in morphevo.
fn rough(collider: ColliderBuilder, friction: f32) -> ColliderBuilder {
    collider.friction(friction.sqrt()).friction_combine_rule(CoefficientCombineRule::Multiply)
}

fn vector(vector: glam::Vec2) -> Vector {
    Vector::new(vector.x, vector.y)
}

impl Rapier {
    fn handle(&self, body: Body) -> RigidBodyHandle {
        match body {
            Body::Robot(robot) => self.robots[robot],
            Body::Block(block) => self.blocks[block],
        }
    }

    fn disc(&self) -> ColliderBuilder {
        rough(ColliderBuilder::ball(self.chassis.radius), self.chassis.friction)
    }
}

impl Physics for Rapier {
    type Options = Iterations;

    fn new(arena: &Arena, blocks: &[Placement], iterations: Iterations) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::ZERO;
        let parameters = &mut world.integration_parameters;
        parameters.dt = arena.time_step;
        parameters.num_solver_iterations = iterations.solver;
        parameters.num_internal_stabilization_iterations = iterations.stabilisation;
        parameters.max_ccd_substeps = 0;
        parameters.contact_clustering = false;

        for (centre, half) in walls(arena) {
            let wall = ColliderBuilder::cuboid(half.x, half.y).translation(vector(centre));
            world.insert_collider(rough(wall, arena.wall_friction), None);
        }
        let blocks = blocks.iter().zip(&arena.blocks).map(|(at, block)| {
            let body = RigidBodyBuilder::dynamic().translation(Vector::new(at.x, at.y));
            let square = ColliderBuilder::cuboid(block.side / 2.0, block.side / 2.0).density(0.0);
            world.insert(body.rotation(at.angle), rough(square, block.friction)).0
        });
        let (blocks, count) = (blocks.collect(), arena.robots as usize);
        let (robots, discs) = (vec![RigidBodyHandle::invalid(); count], vec![None; count]);
        Self { world, chassis: arena.chassis, robots, discs, blocks }
    }

    fn apply(&mut self, call: Call) {
        match call {
            Call::Free { robot, pose } => {
                if let Some(disc) = self.discs[robot].take() {
                    self.world.remove_collider(disc);
                }
                let body = RigidBodyBuilder::dynamic().translation(vector(pose.centre));
                let body = body.rotation(pose.ahead.to_angle()).can_sleep(false);
                self.robots[robot] = self.world.insert(body, self.disc().mass(self.chassis.mass)).0;
            }
            Call::Weld { robot, block, offset } => {
                self.world.remove_body(self.robots[robot]);
                let disc = self.disc().translation(vector(offset)).density(0.0);
                self.discs[robot] =
                    Some(self.world.insert_collider(disc, Some(self.blocks[block])));
            }
            Call::Weigh { block, mass, inertia, damping } => {
                let body = &mut self.world.bodies[self.blocks[block]];
                let properties = MassProperties::new(Vector::ZERO, mass, inertia);
                body.set_additional_mass_properties(properties, true);
                body.set_linear_damping(damping);
                body.set_angular_damping(damping);
            }
            Call::Drive { body, velocity, spin } => {
                let (handle, may_sleep) = (self.handle(body), matches!(body, Body::Block(_)));
                let body = &mut self.world.bodies[handle];
                body.set_linvel(vector(velocity), may_sleep);
                body.set_angvel(spin, false);
            }
            Call::Step => self.world.step(),
        }
    }

    fn pose(&self, body: Body) -> physics::Pose {
        let body = &self.world.bodies[self.handle(body)];
        let (centre, ahead) = (body.translation(), *body.rotation() * Vector::X);
        physics::Pose { centre: centre.to_array().into(), ahead: ahead.to_array().into() }
    }
}
