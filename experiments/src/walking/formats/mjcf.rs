//! MuJoCo's XML form of a robot and its terrain.

use crate::markup::escape;
use crate::walking::{Anatomy, Walker};
use glam::{DQuat, DVec3};
use morphevo_engine::articulated::{
    Body, Environment, FrictionModel, Geometry, HeightMap, Model, Motor, Mount, Physics,
    PositionServos, Sensor, Simulation, Start, Trial,
};

/// The rotor inertia that keeps MuJoCo's velocity servos stable on such light links, in kg m².
const ARMATURE: f64 = 2e-4;
/// A servo's torque for each rad/s of error, in N m s.
const SERVO_GAIN: f64 = 0.1;

/// Revolve2's step in seconds, which it integrates by Runge-Kutta.
const REVOLVE2_STEP: f64 = 0.001;

/// The thickness of the slab under a height field, in m.
const FIELD_BASE: f64 = 0.1;
/// MuJoCo refuses a height field of no height, in m.
const LEAST_FIELD_HEIGHT: f64 = 1e-6;

const EDGE_NOTE: &str = "!-- MuJoCo's ground ends at the edge of the height field. In morphevo the \
                         edge's heights go on.";
const BOX_FRICTION_NOTE: &str = "!-- MuJoCo has no box of friction. Its pyramid agrees with the box \
                                 along x and y, and has half the friction along the diagonals.";

/// An MJCF model of a robot at its start.
///
/// Each motor is an actuator, in the order of the bodies. A position servo's control is its target
/// angle in rad, and any other's is its target speed in rad/s. The brain is not exported, and sensors
/// only as sites. Limbs collide with each other, except that MuJoCo never collides a body with its
/// parent. Box friction becomes MuJoCo's pyramid. With position servos, the model is stepped as
/// Revolve2 steps it. A height map is written out in full.
pub fn to_mjcf(
    robot: &dyn Walker,
    environment: &Environment,
    physics: &Physics,
    start: Start,
) -> String {
    let robot = &Exported { model: robot.model(), anatomy: robot.anatomy(), physics };
    let trial = Trial { start, ..Trial::new(robot.model) };
    let pose = Simulation::new(&trial, environment, physics).moment().poses[0];
    let mut xml = Xml::default();
    xml.open("mujoco", r#"model="morphevo""#);
    xml.leaf("compiler", r#"angle="radian" inertiafromgeom="false""#);
    let gravity = vector(environment.gravity);
    let (step, integrator) = match physics.position_servos {
        Some(_) => (physics.time_step.min(REVOLVE2_STEP), "RK4"),
        None => (physics.time_step, "implicitfast"),
    };
    let cone = match physics.friction_model {
        FrictionModel::Cone => "elliptic",
        FrictionModel::Pyramid => "pyramidal",
        FrictionModel::Box => {
            xml.line(BOX_FRICTION_NOTE, "-->");
            "pyramidal"
        }
    };
    let method = format!(r#"cone="{cone}" solver="Newton" integrator="{integrator}""#);
    xml.leaf("option", &format!(r#"timestep="{step}" gravity="{gravity}" {method}"#));
    xml.open("default", "");
    let (friction, affinity) = (environment.friction, u8::from(physics.self_collision));
    let mut surface = format!(r#"friction="{friction} 0 0" conaffinity="{affinity}""#);
    if let Some(contacts) = physics.damped_contacts {
        surface += &format!(r#" solref="{} 1""#, contacts.time_constant);
        xml.leaf("joint", &format!(r#"solreflimit="{} 1""#, contacts.time_constant));
    }
    xml.leaf("geom", &surface);
    xml.close();
    environment.height_map.iter().for_each(|map| add_height_field(&mut xml, map));
    xml.open("worldbody", "");
    add_terrain(&mut xml, environment);
    add_bodies(&mut xml, robot, &placed(pose.translation, pose.rotation));
    xml.close();
    add_actuators(&mut xml, robot);
    xml.close();
    xml.text
}

struct Exported<'a> {
    model: &'a Model,
    anatomy: Anatomy,
    physics: &'a Physics,
}

impl Exported<'_> {
    /// The law of a motor that is a position servo.
    fn servo(&self, motor: Motor) -> Option<PositionServos> {
        motor.control.reach().and(self.physics.position_servos)
    }
}

fn height_range(map: &HeightMap) -> [f64; 2] {
    let heights = map.heights().iter().copied().map(f64::from);
    [heights.clone().fold(f64::INFINITY, f64::min), heights.fold(f64::NEG_INFINITY, f64::max)]
}

/// MuJoCo stretches the elevations from 0 to the field's height, and takes the row at +y first.
fn add_height_field(xml: &mut Xml, map: &HeightMap) {
    let ([columns, rows], [lowest, highest]) = (map.points(), height_range(map));
    let (half, height) = (map.size() / 2.0, (highest - lowest).max(LEAST_FIELD_HEIGHT));
    let size = numbers(&[half.x, half.y, height, FIELD_BASE]);
    let line = |row: &[f32]| Vec::from_iter(row.iter().map(f32::to_string)).join(" ");
    let lines = Vec::from_iter(map.heights().rchunks(columns).map(line)).join("\n");
    xml.line(EDGE_NOTE, "-->");
    xml.open("asset", "");
    let grid = format!(r#"nrow="{rows}" ncol="{columns}" size="{size}""#);
    xml.leaf("hfield", &format!("name=\"ground\" {grid} elevation=\"\n{lines}\""));
    xml.close();
}

fn add_terrain(xml: &mut Xml, environment: &Environment) {
    const FIXED: &str = r#"conaffinity="1" rgba="0.7 0.7 0.7 1""#;
    xml.leaf("light", r#"pos="0 0 5" directional="true""#);
    if let Some(map) = &environment.height_map {
        let lowest = numbers(&[height_range(map)[0]]);
        xml.leaf("geom", &format!(r#"type="hfield" hfield="ground" pos="0 0 {lowest}" {FIXED}"#));
    } else if environment.floor {
        xml.leaf("geom", &format!(r#"type="plane" size="0 0 0.25" {FIXED}"#));
    }
    for obstacle in &environment.obstacles {
        let (size, place) = (vector(obstacle.half), placed(obstacle.position, obstacle.rotation));
        xml.leaf("geom", &format!(r#"type="box" size="{size}" {place} {FIXED}"#));
    }
    for light in &environment.lights {
        xml.leaf("light", &format!(r#"pos="{}""#, vector(light.position)));
    }
}

/// The name of each rigid body: the core's, and then that of the part whose joint carries it.
fn body_names(robot: &Exported) -> Vec<String> {
    let carriers = robot.anatomy.carriers.iter().map(|&part| &robot.anatomy.parts[part]);
    // The number keeps a part from taking a name that MuJoCo reserves, such as `world`.
    carriers.enumerate().map(|(index, part)| format!("{index}_{}", escape(&part.name))).collect()
}

/// All bodies share the robot's frame, so the model's coordinates carry over as they are.
fn add_bodies(xml: &mut Xml, robot: &Exported, root_place: &str) {
    let mut ancestors = Vec::new();
    for (index, (body, name)) in robot.model.bodies.iter().zip(body_names(robot)).enumerate() {
        if let Some(joint) = body.joint {
            while ancestors.pop_if(|open| *open != joint.parent).is_some() {
                xml.close();
            }
            xml.open("body", &format!(r#"name="{name}""#));
            let (anchor, axis) = (vector(joint.anchor), vector(joint.axis));
            let armature_of = |motor| robot.servo(motor).map_or(ARMATURE, |servo| servo.armature);
            let armature = joint.motor.map_or(0.0, armature_of);
            let mut hinge = format!(r#"pos="{anchor}" axis="{axis}" armature="{armature}""#);
            if let Some(limit) = joint.limit() {
                hinge += &format!(r#" limited="true" range="{}""#, numbers(&[-limit, limit]));
            }
            xml.leaf("joint", &format!(r#"name="{name}" {hinge}"#));
        } else {
            xml.open("body", &format!(r#"name="{name}" {root_place}"#));
            xml.leaf("freejoint", "");
        }
        ancestors.push(index);
        add_solids(xml, robot, body);
        add_sites(xml, robot, index);
    }
    ancestors.iter().for_each(|_| xml.close());
}

fn add_solids(xml: &mut Xml, robot: &Exported, body: &Body) {
    let (centre, mass) = (vector(body.centre), body.mass);
    let [[xx, xy, xz], [_, yy, yz], [_, _, zz]] = body.inertia.to_cols_array_2d();
    let inertia = [xx, yy, zz, xy, xz, yz].map(|entry| format!("{:e}", entry as f32)).join(" ");
    xml.leaf(
        "inertial",
        &format!(r#"pos="{centre}" mass="{}" fullinertia="{inertia}""#, mass as f32),
    );
    for shape in &body.shapes {
        let (form, size) = match shape.geometry {
            Geometry::Box { half } => ("box", vector(half)),
            Geometry::Cylinder { radius, half_length } => {
                ("cylinder", numbers(&[radius, half_length]))
            }
        };
        let colour =
            vector(DVec3::from(robot.anatomy.parts[shape.part].colour.map(f64::from)) / 255.0);
        let place = placed(shape.position, shape.rotation);
        xml.leaf("geom", &format!(r#"type="{form}" size="{size}" {place} rgba="{colour} 1""#));
    }
}

fn add_sites(xml: &mut Xml, robot: &Exported, body: usize) {
    let imu = Mount { body: 0, position: DVec3::ZERO, direction: DVec3::Z };
    let mut input = 0;
    for sensor in &robot.model.sensors {
        let part = &robot.anatomy.parts[robot.anatomy.ports[input].part];
        input += sensor.inputs();
        let mount = match *sensor {
            Sensor::Imu => imu,
            Sensor::Infrared(mount) | Sensor::Light(mount) => mount,
        };
        if mount.body == body {
            let name = escape(&part.name);
            let (position, direction) = (vector(mount.position), vector(mount.direction));
            xml.leaf("site", &format!(r#"name="{name}" pos="{position}" zaxis="{direction}""#));
        }
    }
}

fn add_actuators(xml: &mut Xml, robot: &Exported) {
    xml.open("actuator", "");
    for (body, name) in robot.model.bodies.iter().zip(body_names(robot)) {
        let Some(motor) = body.joint.and_then(|joint| joint.motor) else { continue };
        let torques = numbers(&[-motor.max_torque, motor.max_torque]);
        let cap = match motor.max_torque.is_finite() {
            true => format!(r#" forcelimited="true" forcerange="{torques}""#),
            false => String::new(),
        };
        if let Some(PositionServos { stiffness, damping, .. }) = robot.servo(motor) {
            // MuJoCo 2's `position` has no damping.
            let law = format!(
                r#"gainprm="{stiffness}" biastype="affine" biasprm="0 -{stiffness} -{damping}""#
            );
            xml.leaf("general", &format!(r#"name="{name}" joint="{name}" {law}{cap}"#));
        } else {
            let mut servo = format!(r#"kv="{SERVO_GAIN}"{cap}"#);
            // MuJoCo refuses an empty range, which a locked motor would have.
            if motor.max_speed > 0.0 {
                servo +=
                    &format!(r#" ctrlrange="{}""#, numbers(&[-motor.max_speed, motor.max_speed]));
            }
            xml.leaf("velocity", &format!(r#"name="{name}" joint="{name}" {servo}"#));
        }
    }
    xml.close();
}

/// Rounded to a billionth, which hides the dust of rotations.
fn numbers(values: &[f64]) -> String {
    let rounded = values.iter().map(|value| ((value * 1e9).round() / 1e9 + 0.0).to_string());
    rounded.collect::<Vec<_>>().join(" ")
}

fn vector(vector: DVec3) -> String {
    numbers(&vector.to_array())
}

fn placed(position: DVec3, rotation: DQuat) -> String {
    let quaternion = numbers(&[rotation.w, rotation.x, rotation.y, rotation.z]);
    format!(r#"pos="{}" quat="{quaternion}""#, vector(position))
}

#[derive(Default)]
struct Xml {
    text: String,
    open: Vec<&'static str>,
}

impl Xml {
    fn line(&mut self, tag: &str, end: &str) {
        self.text += &format!("{}<{}{end}\n", "  ".repeat(self.open.len()), tag.trim_end());
    }

    fn leaf(&mut self, name: &str, attributes: &str) {
        self.line(&format!("{name} {attributes}"), "/>");
    }

    fn open(&mut self, name: &'static str, attributes: &str) {
        self.line(&format!("{name} {attributes}"), ">");
        self.open.push(name);
    }

    fn close(&mut self) {
        let name = self.open.pop().expect("an element is open");
        self.line(&format!("/{name}"), ">");
    }
}
