//! rapier3d, with impulse joints.

use super::SPEED_LIMIT;
use super::walkers::{Script, Walkers};
use crate::race::{PeerTrial, Setup, Unstable, timed};
use glam::DVec3;
use morphevo_engine::articulated::{Motor, Obstacle, Simulation, Trial};
use rapier3d::prelude::*;

pub const NAME: &str = "rapier3d 0.36";
/// A servo's torque for each rad/s of error, in N m s: stiff enough that the torque cap decides.
const SERVO_GAIN: f32 = 10.0;
/// The size of a typical part, in m. It scales rapier's tolerances, which suit metre-sized bodies.
const LENGTH_UNIT: f32 = 0.04;
/// A hinge whose halves are farther apart has come apart, in m.
const GAP_LIMIT: f32 = LENGTH_UNIT / 4.0;
/// The steps between two looks for instability. They are timed, so they are few.
const CHECK_INTERVAL: usize = 20;

pub fn setups<'a>(walkers: &'a Walkers, scripts: &'a [Script]) -> [Setup<'a>; 3] {
    [1, 2, 4].map(|iterations| {
        Setup::new(&format!("solver iterations: {iterations}"), move |number| {
            walk(walkers, &scripts[number], iterations)
        })
    })
}

fn walk(walkers: &Walkers, script: &Script, iterations: usize) -> Result<PeerTrial, Unstable> {
    let (environment, physics) = (walkers.study.environment(), walkers.study.physics());
    let mut world = PhysicsWorld::new();
    world.gravity = vector(environment.gravity);
    let parameters = &mut world.integration_parameters;
    parameters.dt = physics.time_step as f32;
    parameters.length_unit = LENGTH_UNIT;
    parameters.num_solver_iterations = iterations;
    parameters.max_ccd_substeps = 0;
    let friction = environment.friction as f32;
    let floor = ColliderBuilder::new(SharedShape::halfspace(Vector::Z)).friction(friction);
    world.colliders.insert(floor);
    let trial = Trial::new(script.robot.model());
    let start = Simulation::new(&trial, environment, physics).moment().poses[0];
    let (bodies, servos) = add_robot(&mut world, script, vector(start.translation), friction);

    let (verdict, seconds) = timed(|| {
        script.targets.chunks(CHECK_INTERVAL).try_for_each(|stretch| {
            for targets in stretch {
                for (servo, target) in servos.iter().zip(targets) {
                    servo.aim(&mut world, *target, physics.servo_gain / physics.time_step);
                }
                world.step();
            }
            check(&world, bodies[0])
        })
    });
    let boxes = world.colliders.iter().filter(|(_, collider)| collider.parent().is_some());
    let distances = boxes.map(|(_, collider)| collider.translation().truncate().length());
    let nearest = distances.fold(f32::INFINITY, f32::min);
    verdict.map(|()| PeerTrial { seconds, figures: vec![nearest.into()] })
}

fn check(world: &PhysicsWorld, core: RigidBodyHandle) -> Result<(), Unstable> {
    let holds = |(_, joint): (_, &ImpulseJoint)| {
        let anchor = joint.data.local_anchor1();
        let [a, b] =
            [joint.body1(), joint.body2()].map(|body| world.bodies[body].position() * anchor);
        a.distance(b) < GAP_LIMIT
    };
    if !world.impulse_joints().all(holds) {
        return Err(Unstable("a hinge came apart".into()));
    }
    let is_calm = f64::from(world.bodies[core].linvel().length()) < SPEED_LIMIT;
    is_calm.then_some(()).ok_or_else(|| Unstable("the robot was thrown".into()))
}

struct Servo {
    joint: ImpulseJointHandle,
    bodies: [RigidBodyHandle; 2],
    axis: Vector,
    motor: Motor,
}

impl Servo {
    /// Sets its speed to `rate` times its error.
    fn aim(&self, world: &mut PhysicsWorld, target: f64, rate: f64) {
        let [parent, child] = self.bodies.map(|body| *world.bodies[body].rotation());
        let turn = parent.inverse() * child;
        let angle = f64::from(2.0 * libm::atanf(turn.xyz().dot(self.axis) / turn.w));
        let speed = ((target - angle) * rate).clamp(-self.motor.max_speed, self.motor.max_speed);
        let joint = world.impulse_joints.get_mut(self.joint, false).expect("it was inserted");
        joint.data.set_motor_velocity(JointAxis::AngX, speed as f32, SERVO_GAIN);
    }
}

/// Every body's frame is the robot's, so the model's coordinates carry over as they are.
fn add_robot(
    world: &mut PhysicsWorld,
    script: &Script,
    origin: Vector,
    friction: f32,
) -> (Vec<RigidBodyHandle>, Vec<Servo>) {
    let (mut handles, mut servos) = (Vec::new(), Vec::new());
    for (body, boxes) in script.robot.model().bodies.iter().zip(&script.boxes) {
        let inertia = Matrix::from_cols_array(&body.inertia.as_mat3().to_cols_array());
        let mass =
            MassProperties::with_inertia_matrix(vector(body.centre), body.mass as f32, inertia);
        let handle = world.insert_body(
            RigidBodyBuilder::dynamic()
                .translation(origin)
                .can_sleep(false)
                .additional_mass_properties(mass),
        );
        for Obstacle { position, rotation, half } in boxes {
            let rotation = Rotation::from_array(rotation.as_quat().to_array());
            let pose = Pose::from_parts(vector(*position), rotation);
            let [x, y, z] = half.as_vec3().to_array();
            let collider =
                ColliderBuilder::cuboid(x, y, z).position(pose).density(0.0).friction(friction);
            world.insert_collider(collider, Some(handle));
        }
        if let Some(joint) = body.joint {
            let (axis, anchor, parent) =
                (vector(joint.axis), vector(joint.anchor), handles[joint.parent]);
            let mut hinge = RevoluteJointBuilder::new(axis)
                .local_anchor1(anchor)
                .local_anchor2(anchor)
                .contacts_enabled(false);
            if let Some(motor) = joint.motor {
                hinge = hinge
                    .motor_model(MotorModel::ForceBased)
                    .motor_max_force(motor.max_torque as f32);
            }
            let inserted = world.insert_impulse_joint(parent, handle, hinge);
            servos.extend(joint.motor.map(|motor| Servo {
                joint: inserted,
                bodies: [parent, handle],
                axis,
                motor,
            }));
        }
        handles.push(handle);
    }
    (handles, servos)
}

fn vector(vector: DVec3) -> Vector {
    Vector::from_array(vector.as_vec3().to_array())
}
