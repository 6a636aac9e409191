//! A [`Model`] made ready for one lane: computed in `f64`, in each body's own frame, and rounded once.

mod blocks;
mod hull;
mod lift;
mod limits;
mod memo;

pub(super) use lift::starting_height;
pub use lift::{Lift, lift};

use super::components::{Collider, Cuboid, Frame, Hinge, Link, Outline, Rim};
use super::{Body, Geometry, Joint, Model, Physics, Trial};
use crate::lanes::{Mask, Symmetric3};
use blocks::Block;
use glam::{DMat3, DQuat, DVec3};
use limits::Limits;

/// The armature ε of a motor, in kg m². It is far above a limb's own inertia, so that the free
/// motion already follows the motors and few sweeps are needed.
const ARMATURE: f32 = 2e-4;
/// The lever arm at which an end stop acts as a springy contact, in m.
const STOP_LEVER: f32 = 0.02;
/// Added to a bounding sphere, to cover rounding, in m.
const SPHERE_SLACK: f64 = 1e-5;

pub(super) struct Rig {
    pub bodies: Vec<RiggedBody>,
}

pub(super) struct RiggedBody {
    /// The body's own frame, in the model.
    pub axes: Axes,
    pub parent: usize,
    /// One past the last body of its subtree.
    pub subtree_end: usize,
    pub link: Link<f32>,
    pub hinge: Hinge<f32>,
    pub outline: Outline<f32>,
    /// The pairs of its parent's and its own colliders that the hinge's limits do not cover.
    pub pairs_with_parent: Vec<[u32; 2]>,
}

/// A frame, in `f64`.
#[derive(Clone, Copy)]
pub(super) struct Axes {
    pub rotation: DQuat,
    pub origin: DVec3,
}

impl Axes {
    /// The root keeps the model's frame. Another body's has z along its hinge and, so that its boxes
    /// lie along its axes, x along a side of its first box if that is square to the hinge.
    fn of(body: &Body) -> Self {
        let Some(joint) = body.joint else {
            return Self { rotation: DQuat::IDENTITY, origin: DVec3::ZERO };
        };
        let sides = DVec3::AXES.map(|axis| body.shapes[0].rotation * axis);
        let square = sides.into_iter().find(|side| side.dot(joint.axis).abs() < 1e-9);
        let x = square.unwrap_or_else(|| joint.axis.any_orthonormal_vector());
        let rotation = DQuat::from_mat3(&DMat3::from_cols(x, joint.axis.cross(x), joint.axis));
        Self { rotation: rotation.normalize(), origin: joint.anchor }
    }

    pub fn to_local(self, point: DVec3) -> DVec3 {
        self.rotation.inverse() * (point - self.origin)
    }

    fn frame_of(self, inner: Self) -> Frame<f32> {
        Frame {
            rotation: (self.rotation.inverse() * inner.rotation).into(),
            position: self.to_local(inner.origin).into(),
        }
    }
}

impl Rig {
    pub fn of_trials(trials: &[&Trial], physics: &Physics) -> Vec<Self> {
        trials.iter().map(|trial| Self::new(trial.model, physics)).collect()
    }

    pub fn new(model: &Model, physics: &Physics) -> Self {
        if let Err(fault) = model.check() {
            panic!("the solver cannot take this robot: {fault}");
        }
        let axes: Vec<Axes> = model.bodies.iter().map(Axes::of).collect();
        let mut blocks: Vec<Vec<Block>> = (model.bodies.iter().zip(&axes))
            .map(|(body, &axes)| {
                let mut blocks = Vec::with_capacity(body.shapes.len());
                body.shapes.iter().for_each(|shape| blocks.extend(Block::of_shape(shape, axes)));
                blocks
            })
            .collect();
        let parent_of = |index: usize| model.bodies[index].joint.map_or(0, |joint| joint.parent);

        let mut limits = vec![Limits::default(); blocks.len()];
        let mut around = Vec::new();
        let has_stops =
            |index: usize| model.bodies[index].joint.and_then(|it| it.limit()).is_some();
        for index in (1..blocks.len()).filter(|&it| physics.self_collision && !has_stops(it)) {
            let parent = parent_of(index);
            around.clear();
            around.extend(
                blocks[parent].iter().map(|block| block.reframed(axes[parent], axes[index])),
            );
            limits[index] = Limits::between(&around, &blocks[index]);
            for &[of_parent, own] in &limits[index].uncovered {
                blocks[parent][of_parent].is_pinned = true;
                blocks[index][own].is_pinned = true;
            }
        }
        let (blocks, new_indices): (Vec<_>, Vec<_>) =
            blocks.iter().map(|blocks| blocks::simplify(blocks)).unzip();

        let rig_body = |(index, body): (usize, &Body)| {
            let parent = parent_of(index);
            let outline = outline(body, axes[index], &blocks[index]);
            let renumber = |&[of_parent, own]: &[usize; 2]| {
                [new_indices[parent][of_parent], new_indices[index][own]]
            };
            RiggedBody {
                axes: axes[index],
                parent,
                subtree_end: (index + 1..blocks.len())
                    .find(|&next| parent_of(next) < index)
                    .unwrap_or(blocks.len()),
                link: link(body, axes[parent], axes[index], &outline),
                hinge: hinge(body.joint, &limits[index], physics),
                outline,
                pairs_with_parent: limits[index].uncovered.iter().map(renumber).collect(),
            }
        };
        Self { bodies: model.bodies.iter().enumerate().map(rig_body).collect() }
    }
}

fn outline(body: &Body, axes: Axes, blocks: &[Block]) -> Outline<f32> {
    let mut points: Vec<DVec3> = Vec::with_capacity(8 * blocks.len());
    blocks.iter().filter(|block| !block.is_round).for_each(|block| points.extend(block.corners()));
    let mut rims = Vec::new();
    for shape in &body.shapes {
        let Geometry::Cylinder { radius, half_length } = shape.geometry else { continue };
        let [x, y, z] = DVec3::AXES.map(|axis| axes.rotation.inverse() * (shape.rotation * axis));
        for end in [-half_length, half_length] {
            let centre = axes.to_local(shape.position) + z * end;
            rims.push(Rim { centre: centre.into(), axis: z.into(), radius: radius as f32 });
            // For a cylinder to stand on. They lie inside the rim, so a rolling one never feels them.
            points.extend([x, y, -x, -y].map(|outwards| centre + outwards * (0.95 * radius)));
        }
    }
    let collider = |block: &Block| Collider {
        cuboid: Cuboid {
            frame: Frame { rotation: block.rotation.into(), position: block.centre.into() },
            half: block.half.into(),
        },
        bounds: block.bounds().into(),
    };
    Outline {
        corners: hull::corners(&points).map(Into::into).collect(),
        rims,
        colliders: blocks.iter().map(collider).collect(),
    }
}

fn link(body: &Body, parent: Axes, axes: Axes, outline: &Outline<f32>) -> Link<f32> {
    let corners = outline.corners.iter().map(|&corner| (DVec3::from(corner), 0.0));
    let balls =
        corners.chain(outline.rims.iter().map(|rim| (rim.centre.into(), f64::from(rim.radius))));
    let (low, high) = (balls.clone()).fold((DVec3::MAX, DVec3::MIN), |(low, high), (point, _)| {
        (low.min(point), high.max(point))
    });
    let middle = (low + high) / 2.0;
    let radius = balls.map(|(point, radius)| point.distance(middle) + radius).fold(0.0, f64::max);

    let rotation = DMat3::from_quat(axes.rotation);
    let [[xx, xy, xz], [_, yy, yz], [_, _, zz]] = (rotation.transpose() * body.inertia * rotation)
        .to_cols_array_2d()
        .map(|column| column.map(|entry| entry as f32));
    Link {
        rest: parent.frame_of(axes),
        mass: body.mass as f32,
        centre: axes.to_local(body.centre).into(),
        inertia: Symmetric3 { xx, yy, zz, xy, xz, yz },
        sphere_centre: middle.into(),
        radius: (radius + SPHERE_SLACK) as f32,
    }
}

/// A position servo's damping d is implicit: over a step h, it acts as an armature of h d.
fn hinge(joint: Option<Joint>, limits: &Limits, physics: &Physics) -> Hinge<f32> {
    let motor = joint.and_then(|joint| joint.motor);
    let reach = motor.and_then(|motor| motor.control.reach());
    let servo = reach.and(physics.position_servos);
    let limit = joint.and_then(|joint| joint.limit()).map(|limit| limit as f32);
    Hinge {
        armature: match servo {
            Some(servo) => (servo.armature + physics.time_step * servo.damping) as f32,
            None => motor.map_or(0.0, |_| ARMATURE),
        },
        rotor: servo.map_or(0.0, |servo| servo.armature as f32),
        holds_speed: Mask::splat(motor.is_some() && servo.is_none()),
        is_sprung: Mask::splat(servo.is_some()),
        max_torque: motor.map_or(0.0, |motor| motor.max_torque as f32),
        max_speed: motor.map_or(0.0, |motor| motor.max_speed as f32),
        reach: reach.map_or(-1.0, |reach| reach as f32),
        limits: match limit {
            Some(limit) => [-limit, limit],
            None => [-limits.stops[0].angle() as f32, limits.stops[1].angle() as f32],
        },
        levers: limits.stops.map(|stop| limit.map_or(stop.lever as f32, |_| STOP_LEVER)),
    }
}

/// What fills a slot in a lane whose robot has fewer bodies: no mass, and no way to be touched.
pub(super) fn absent_body() -> (Link<f32>, Hinge<f32>) {
    let link =
        Link { rest: Frame::IDENTITY, radius: f32::NEG_INFINITY, ..bytemuck::Zeroable::zeroed() };
    // With no inertia at all, the factorisation would divide by zero.
    (link, Hinge { armature: 1.0, ..hinge(None, &Limits::default(), &Physics::default()) })
}
