//! The sensors on a robot's rim: how they vary, and how complex they are.

use super::settings::{SensorSettings, Settings};
use crate::settings::Invalid;
use morphevo_engine::Random;
use morphevo_engine::evolution::neat::{Body, Input};
use morphevo_engine::planar::{Cone, ConeKind, Sensor};
use std::f64::consts::{FRAC_PI_2, PI, TAU};

/// In the order of a founder's inputs, after the ground sensor.
const CONE_KINDS: [ConeKind; 4] =
    [ConeKind::Infrared, ConeKind::Ultrasonic, ConeKind::Camera, ConeKind::Colour];
const BEARINGS: Interval = Interval([-PI, PI]);
const ORIENTATIONS: Interval = Interval([-FRAC_PI_2, FRAC_PI_2]);
/// The most sensors that one mutation moves.
const MOVED_AT_ONCE: usize = 4;
/// How often a place on the rim is drawn before the rim counts as full.
const DRAW_LIMIT: usize = 200;
/// The number of sensors of the greatest size at which complexity is 1, in the paper.
const FULL_COMPLEXITY_SENSORS: usize = 10;

#[derive(Clone, Copy)]
struct Interval([f64; 2]);

impl Interval {
    fn width(self) -> f64 {
        self.0[1] - self.0[0]
    }

    fn draw(self, random: &mut Random) -> f64 {
        self.clamp(random.between(self.0[0], self.0[1]))
    }

    fn clamp(self, value: f64) -> f64 {
        value.clamp(self.0[0], self.0[1])
    }

    /// How far along it `value` is, from 0 to 1.
    fn share(self, value: f64) -> f64 {
        (self.clamp(value) - self.0[0]) / self.width()
    }

    /// Whether it holds `value`, give or take the rounding of a number in a file.
    fn holds(self, value: f64) -> bool {
        (self.clamp(value) - value).abs() < 1e-4
    }
}

/// The sensors that evolution may give a robot.
#[derive(Clone, Debug)]
pub struct Morphology {
    settings: SensorSettings,
    distance_factors: [f64; 4],
}

impl Morphology {
    pub(super) fn new(settings: &Settings) -> Result<Self, Invalid> {
        let sensors = &settings.sensors;
        let intervals = [
            ("sensors.infrared_range", sensors.infrared_range),
            ("sensors.infrared_fov", sensors.infrared_fov),
            ("sensors.ultrasonic_range", sensors.ultrasonic_range),
            ("sensors.ultrasonic_fov", sensors.ultrasonic_fov),
            ("sensors.camera_range", sensors.camera_range),
            ("sensors.camera_fov", sensors.camera_fov),
            ("sensors.colour_range", sensors.colour_range),
            ("sensors.colour_fov", sensors.colour_fov),
        ];
        match intervals.into_iter().find(|(_, [low, high])| low >= high) {
            Some((key, _)) => {
                Err(Invalid::new(&[key], format!("`{key}` must be [least, greatest], rising")))
            }
            None => Ok(Self {
                settings: sensors.clone(),
                distance_factors: settings.species.sensor_factors,
            }),
        }
    }

    /// The intervals of a kind's range and field of view.
    fn intervals(&self, kind: ConeKind) -> [Interval; 2] {
        let settings = &self.settings;
        match kind {
            ConeKind::Infrared => [settings.infrared_range, settings.infrared_fov],
            ConeKind::Ultrasonic => [settings.ultrasonic_range, settings.ultrasonic_fov],
            ConeKind::Camera => [settings.camera_range, settings.camera_fov],
            ConeKind::Colour => [settings.colour_range, settings.colour_fov],
        }
        .map(Interval)
    }

    /// Equation 1 of the paper, M = 5 Σ (share of the range's interval + share of the field of
    /// view's), over 100. The ground sensor counts as a cone of the greatest size. Where more than
    /// ten sensors may evolve, the divisor grows to match, so that the result stays in 0..1.
    pub fn complexity(&self, sensors: &[Sensor]) -> f64 {
        let size = |sensor: &Sensor| match sensor {
            Sensor::Ground => 1.0,
            Sensor::Cone(cone) => {
                let [ranges, fields] = self.intervals(cone.kind);
                (ranges.share(cone.range) + fields.share(cone.field_of_view)) / 2.0
            }
        };
        let full = self.settings.most.max(FULL_COMPLEXITY_SENSORS);
        (sensors.iter().map(size).fold(0.0, |sum, size| sum + size) / full as f64).min(1.0)
    }

    /// How a loaded robot's sensors go past what its complexity can express.
    pub(super) fn excesses(&self, sensors: &[Sensor]) -> Vec<String> {
        let mut excesses = Vec::new();
        if sensors.len() > self.settings.most {
            let (count, most) = (sensors.len(), self.settings.most);
            excesses.push(format!("it has {count} sensors, and an evolved robot at most {most}"));
        }
        for (number, sensor) in (1..).zip(sensors) {
            let Sensor::Cone(cone) = sensor else { continue };
            let values = [("range", cone.range), ("fov", cone.field_of_view)];
            for ((name, value), interval) in values.into_iter().zip(self.intervals(cone.kind)) {
                if !interval.holds(value) {
                    let [low, high] = interval.0;
                    excesses.push(format!(
                        "sensor {number} has a `{name}` of {value}, outside {low:.3} to {high:.3}; \
                         it is simulated as given, and its complexity is that of the nearer end"
                    ));
                }
            }
        }
        excesses
    }

    /// Whether there are no more sensors than may evolve, each within its intervals.
    pub(super) fn could_evolve(&self, sensors: &[Sensor]) -> bool {
        let is_aimed = |sensor: &Sensor| match sensor {
            Sensor::Ground => true,
            Sensor::Cone(cone) => {
                BEARINGS.holds(cone.bearing) && ORIENTATIONS.holds(cone.orientation)
            }
        };
        self.excesses(sensors).is_empty() && sensors.iter().all(is_aimed)
    }

    fn has_room(&self, bearing: f64, taken: &[f64]) -> bool {
        taken.iter().all(|other| wrap(bearing - other).abs() >= self.settings.spacing * TAU)
    }

    /// A new cone at a free place on the arc that runs anticlockwise from `start`.
    fn new_cone(
        &self,
        kind: ConeKind,
        [start, arc]: [f64; 2],
        taken: &[f64],
        random: &mut Random,
    ) -> Option<Cone> {
        let mut places = (0..DRAW_LIMIT).map(|_| wrap(start + arc * random.unit()));
        let bearing = places.find(|&bearing| self.has_room(bearing, taken))?;
        let orientation = ORIENTATIONS.draw(random);
        let [range, field_of_view] = self.intervals(kind).map(|interval| interval.draw(random));
        Some(Cone { kind, bearing, orientation, range, field_of_view })
    }

    fn step(&self, interval: Interval, random: &mut Random) -> f64 {
        random.normal() * self.settings.step * interval.width()
    }
}

impl Body for Morphology {
    type Input = Sensor;

    fn founding_inputs(&self, random: &mut Random) -> Vec<Sensor> {
        let (mut sensors, mut taken) = (vec![Sensor::Ground], Vec::new());
        for kind in CONE_KINDS {
            // Three cones at the widest spacing rule out 60% of the rim, so this soon ends.
            let mut draws =
                std::iter::repeat_with(|| self.new_cone(kind, [-PI, TAU], &taken, random));
            let cone = draws.find_map(|cone| cone).expect("the draws are endless");
            taken.push(cone.bearing);
            sensors.push(Sensor::Cone(cone));
        }
        sensors
    }

    /// Any kind, but no second ground sensor. A cone goes between two others, if there are two.
    fn new_input(&self, inputs: &[Input<Sensor>], random: &mut Random) -> Option<Sensor> {
        if inputs.len() >= self.settings.most {
            return None;
        }
        let mut taken: Vec<f64> = cones(inputs).map(|cone| cone.bearing).collect();
        let lacks_ground = taken.len() == inputs.len();
        let Some(&kind) =
            CONE_KINDS.get(random.index(CONE_KINDS.len() + usize::from(lacks_ground)))
        else {
            return Some(Sensor::Ground);
        };
        random.shuffle(&mut taken);
        let arc = match taken[..] {
            [first, second, ..] => [first, (second - first).rem_euclid(TAU)],
            _ => [-PI, TAU],
        };
        self.new_cone(kind, arc, &taken, random).map(Sensor::Cone)
    }

    fn can_spare_input(&self, count: usize) -> bool {
        count > self.settings.fewest
    }

    /// A cone that would land too near another stays where it is.
    fn move_inputs(&self, inputs: &mut [Input<Sensor>], random: &mut Random) {
        let mut cones = cones_mut(inputs);
        random.shuffle(&mut cones);
        let moves_along_rim = random.chance(0.5);
        for index in 0..cones.len().min(1 + random.index(MOVED_AT_ONCE)) {
            if moves_along_rim {
                let mut taken: Vec<f64> = cones.iter().map(|cone| cone.bearing).collect();
                let bearing = wrap(taken.remove(index) + self.step(BEARINGS, random));
                if self.has_room(bearing, &taken) {
                    cones[index].bearing = bearing;
                }
            } else {
                let orientation = cones[index].orientation + self.step(ORIENTATIONS, random);
                cones[index].orientation = ORIENTATIONS.clamp(orientation);
            }
        }
    }

    fn resize_inputs(&self, inputs: &mut [Input<Sensor>], random: &mut Random) {
        let mut cones = cones_mut(inputs);
        let index = random.index(cones.len());
        let Some(cone) = cones.get_mut(index) else { return };
        let [ranges, fields] = self.intervals(cone.kind);
        let (value, interval) = if random.chance(0.5) {
            (&mut cone.range, ranges)
        } else {
            (&mut cone.field_of_view, fields)
        };
        *value = interval.clamp(*value + self.step(interval, random));
    }

    /// The mean, over the cones that both have inherited, of their weighted differences. Robots with
    /// cones but none in common are of different species.
    fn distance(&self, first: &[Input<Sensor>], second: &[Input<Sensor>]) -> f64 {
        let (mut shared, mut total) = (0, 0.0);
        for input in first {
            let twin = second.iter().find(|other| other.node == input.node);
            if let (Sensor::Cone(a), Some(Sensor::Cone(b))) =
                (input.description, twin.map(|twin| twin.description))
            {
                let [ranges, fields] = self.intervals(a.kind);
                let differences = [
                    wrap(a.bearing - b.bearing) / BEARINGS.width(),
                    (a.orientation - b.orientation) / ORIENTATIONS.width(),
                    (a.range - b.range) / ranges.width(),
                    (a.field_of_view - b.field_of_view) / fields.width(),
                ];
                shared += 1;
                total += (0..4)
                    .map(|term| differences[term].abs() * self.distance_factors[term])
                    .sum::<f64>();
            }
        }
        match shared {
            0 if cones(first).chain(cones(second)).next().is_some() => f64::INFINITY,
            _ => total / f64::from(shared.max(1)),
        }
    }
}

/// The same direction in -π..π.
fn wrap(angle: f64) -> f64 {
    BEARINGS.clamp(angle - TAU * (angle / TAU).round())
}

fn cones(inputs: &[Input<Sensor>]) -> impl Iterator<Item = &Cone> {
    inputs.iter().filter_map(|input| match &input.description {
        Sensor::Cone(cone) => Some(cone),
        Sensor::Ground => None,
    })
}

fn cones_mut(inputs: &mut [Input<Sensor>]) -> Vec<&mut Cone> {
    let cones = inputs.iter_mut().filter_map(|input| match &mut input.description {
        Sensor::Cone(cone) => Some(cone),
        Sensor::Ground => None,
    });
    cones.collect()
}
