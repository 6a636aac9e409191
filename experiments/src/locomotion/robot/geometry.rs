//! The shapes, joints and slots of each part type, in the part's own frame.
//!
//! The figures are those of RoboGen (Auerbach et al. 2014). They are written in mm and g, and
//! given out in m and kg. A part's origin is the centre of its first shape.

use super::{Part, PartKind};
use crate::walking::Piece;
use glam::{DMat3, DVec3};
use morphevo_engine::articulated::Geometry;

const MILLI: f64 = 1e-3;
/// Half the thickness of the plate by which most parts are mounted, in mm.
const HALF_PLATE: f64 = 0.75;
/// Turns a cylinder's own z axis to x.
const ALONG_X: DMat3 = DMat3::from_cols(DVec3::Y, DVec3::Z, DVec3::X);
/// Turns a cylinder's own z axis to y.
const ALONG_Y: DMat3 = DMat3::from_cols(DVec3::Z, DVec3::X, DVec3::Y);

impl Piece {
    fn plate(x: f64, grams: f64) -> Self {
        Self::block(x, [2.0 * HALF_PLATE, 34.0, 34.0], grams)
    }

    fn cylinder(x: f64, radius: f64, length: f64, grams: f64) -> Self {
        let geometry =
            Geometry::Cylinder { radius: radius * MILLI, half_length: length * MILLI / 2.0 };
        Self { geometry, axes: ALONG_X, ..Self::block(x, [0.0; 3], grams) }
    }

    /// The piece turned about the origin, and then shifted by `offset` in mm.
    fn moved(self, turn: DMat3, offset: DVec3) -> Self {
        Self { centre: turn * self.centre + offset * MILLI, axes: turn * self.axes, ..self }
    }
}

/// A face on which a child is mounted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slot {
    pub point: DVec3,
    pub normal: DVec3,
    pub tangent: DVec3,
}

/// Adds the pieces of a part to `pieces`.
pub(super) fn add_pieces(part: &Part, pieces: &mut Vec<Piece>) {
    const BLOCK: [f64; 3] = [41.0, 41.0, 35.5];
    let motor = || [Piece::plate(0.0, 2.0), Piece::block(19.15, [36.8, 14.0, 14.0], 11.0)];
    let off_centre = |piece: Piece| piece.moved(DMat3::IDENTITY, DVec3::Y * 0.5);
    let radius = || f64::from(part.parameters[0]) / MILLI;
    match part.kind {
        PartKind::CoreComponent | PartKind::CoreComponentNoImu => {
            pieces.push(Piece::block(0.0, BLOCK, 44.5));
        }
        PartKind::FixedBrick => pieces.push(Piece::block(0.0, BLOCK, 10.2)),
        PartKind::ActiveHinge => pieces.extend([
            Piece::plate(0.0, 2.0),
            off_centre(Piece::block(11.0, [20.5, 36.0, 13.0], 1.0)),
            off_centre(Piece::block(22.5, [27.5, 36.5, 16.25], 13.0)).turning(),
            Piece::plate(37.0, 2.0).turning(),
        ]),
        PartKind::PassiveHinge => pieces.extend([
            Piece::plate(0.0, 2.0),
            Piece::block(11.0, [20.5, 2.0, 20.0], 1.0),
            Piece::block(27.5, [20.5, 2.0, 20.0], 1.0).turning(),
            Piece::plate(38.5, 2.0).turning(),
        ]),
        PartKind::ParametricJoint => {
            let Arm { length, tilt, pivot } = Arm::of(part);
            pieces.extend([
                Piece::plate(0.0, 1.0),
                Piece::block(3.75, [6.0, 20.0, 10.0], 0.822),
                Piece { axes: ALONG_Y, ..Piece::cylinder(pivot.x, 5.0, 20.0, 0.685) },
                Piece::block(length / 2.0, [length, 20.0, 10.0], 0.137 * length).moved(tilt, pivot),
                Piece::plate(length + HALF_PLATE, 1.0).moved(tilt, pivot),
            ]);
        }
        PartKind::ActiveWheel => {
            pieces.extend(motor());
            pieces.push(Piece::cylinder(30.05, radius(), 3.0, 5.0).turning());
        }
        PartKind::ActiveWheg => {
            pieces.extend(motor());
            pieces.push(Piece::cylinder(29.55, 0.3 * radius(), 4.0, 0.75).turning());
            let upright = Piece::block(29.55, [4.0, 4.0, radius()], 0.75)
                .moved(DMat3::IDENTITY, DVec3::Z * 0.8 * radius());
            pieces.extend([-60.0f64, 60.0, 180.0].map(|degrees| {
                upright.moved(DMat3::from_rotation_x(degrees.to_radians()), DVec3::ZERO).turning()
            }));
        }
        PartKind::PassiveWheel => pieces.extend([
            Piece::plate(0.0, 2.0),
            Piece::cylinder(5.375, 5.0, 9.25, 2.0),
            Piece::cylinder(5.375, radius(), 3.0, 4.0).turning(),
        ]),
        PartKind::Rotator => {
            pieces.extend(motor());
            pieces.push(Piece::block(33.05, [9.0, 34.0, 34.0], 2.0).turning());
        }
        PartKind::LightSensor => pieces.extend([
            Piece::plate(0.0, 2.0 / 3.0),
            Piece::block(1.75, [2.0, 16.0, 16.0], 2.0 / 3.0),
            Piece::cylinder(5.75, 4.0, 6.0, 2.0 / 3.0),
        ]),
        PartKind::IrSensor => {
            pieces.extend([Piece::plate(0.0, 1.0), Piece::block(3.5, [5.5, 23.3, 23.0], 1.0)]);
        }
    }
}

/// The tilted half of a parametric joint, in mm.
struct Arm {
    length: f64,
    tilt: DMat3,
    pivot: DVec3,
}

impl Arm {
    fn of(part: &Part) -> Self {
        Self {
            length: f64::from(part.parameters[0]) / MILLI + 5.0,
            tilt: DMat3::from_rotation_y(f64::from(part.parameters[1]).to_radians()),
            pivot: DVec3::X * 6.75,
        }
    }
}

/// The anchor of a part's joint, and the axis about which the far side turns for a positive
/// command. RoboGen measures the near side's turn, so its axes are the opposite of these.
pub(super) fn joint(kind: PartKind) -> Option<(DVec3, DVec3)> {
    let (x, axis) = match kind {
        PartKind::ActiveHinge => (14.75, DVec3::NEG_Y),
        PartKind::PassiveHinge => (19.25, DVec3::NEG_Z),
        PartKind::ActiveWheel => (30.05, DVec3::NEG_X),
        PartKind::ActiveWheg => (29.55, DVec3::NEG_X),
        PartKind::PassiveWheel => (5.375, DVec3::NEG_X),
        PartKind::Rotator => (33.05, DVec3::NEG_X),
        _ => return None,
    };
    Some((DVec3::X * x * MILLI, axis))
}

/// One of a part's [`PartKind::child_slots`].
pub(super) fn slot(part: &Part, number: usize) -> Slot {
    let face = |distance: f64, normal: DVec3, tangent: DVec3| Slot {
        point: normal * distance * MILLI,
        normal,
        tangent,
    };
    match (part.kind, number) {
        (PartKind::ActiveHinge, _) => face(37.75, DVec3::X, DVec3::Y),
        (PartKind::PassiveHinge, _) => face(39.25, DVec3::X, DVec3::Y),
        (PartKind::Rotator, _) => face(37.55, DVec3::X, DVec3::Y),
        (PartKind::PassiveWheel, _) => face(HALF_PLATE, DVec3::NEG_X, DVec3::Y),
        (PartKind::ParametricJoint, _) => {
            let Arm { length, tilt, pivot } = Arm::of(part);
            let end = face(length + 2.0 * HALF_PLATE, tilt.x_axis, DVec3::Y);
            Slot { point: end.point + pivot * MILLI, ..end }
        }
        (_, 0) => face(19.0, DVec3::NEG_X, DVec3::Y),
        (_, 1) => face(19.0, DVec3::X, DVec3::Y),
        (_, 2) => face(19.0, DVec3::NEG_Y, DVec3::Z),
        _ => face(19.0, DVec3::Y, DVec3::Z),
    }
}

/// How far a child's origin stands out from its parent's slot. Plates sink 1.5 mm into bricks.
pub(super) fn standoff(parent: PartKind, child: PartKind) -> f64 {
    MILLI
        * match child {
            PartKind::FixedBrick if parent == PartKind::FixedBrick || parent.is_core() => 22.0,
            PartKind::FixedBrick => 19.0,
            _ => HALF_PLATE,
        }
}

/// Where a light or infrared sensor's ray starts. It looks along x.
pub(super) const SENSOR_EYE: DVec3 = DVec3::new(6.0 * MILLI, 0.0, 0.0);
