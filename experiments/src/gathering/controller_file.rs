//! Controllers as JSON: `sensors` in input order, the role of each of the `neurons`, and `links`
//! between those by position.

use crate::study::RobotFile;
use crate::{Result, settings};
use morphevo_engine::neural::settling::{
    Activation, LINK_LIMIT, Link, Network, SLOT_LIMIT, WEIGHT_LIMIT,
};
use morphevo_engine::planar::{Cone, ConeKind, Controller, SENSOR_LIMIT, Sensor};
use serde::Deserialize;
use std::collections::HashMap;

const SENSOR_TYPES: [(&str, Option<ConeKind>); 5] = [
    ("ground", None),
    ("infrared", Some(ConeKind::Infrared)),
    ("ultrasonic", Some(ConeKind::Ultrasonic)),
    ("camera", Some(ConeKind::Camera)),
    ("colour", Some(ConeKind::Colour)),
];
/// The most warnings about links with the same ends, in one file.
const TWINS_NAMED: usize = 10;
/// In the order of a [`Network`]'s slots.
const ROLES: [&str; 5] = ["bias", "input", "left", "right", "hidden"];

/// Other keys, such as `name`, are free for notes.
#[derive(Deserialize)]
#[serde(expecting = "an object with `sensors`, `neurons` and `links`")]
struct Document {
    sensors: Vec<SensorEntry>,
    neurons: Vec<Role>,
    links: Vec<LinkEntry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a sensor such as {\"type\": \"ground\"}")]
struct SensorEntry {
    r#type: String,
    bearing: Option<f64>,
    orientation: Option<f64>,
    range: Option<f64>,
    fov: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a link with `from`, `to` and `weight`")]
struct LinkEntry {
    from: f64,
    to: f64,
    weight: f64,
}

/// A place in [`ROLES`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
struct Role(usize);

impl TryFrom<String> for Role {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        settings::choose(&name.into(), &ROLES)
            .map(Self)
            .map_err(|fault| format!("a neuron's role: {fault}"))
    }
}

impl SensorEntry {
    fn to_sensor(&self) -> Result<Sensor, String> {
        let name = self.r#type.to_lowercase().replace("color", "colour");
        let place = settings::choose(&name.into(), &SENSOR_TYPES.map(|(name, _)| name))?;
        let Some(kind) = SENSOR_TYPES[place].1 else { return Ok(Sensor::Ground) };
        let need =
            |value: Option<f64>, key: &str| value.ok_or_else(|| format!("`{key}` is missing"));
        let cone = Cone {
            kind,
            bearing: need(self.bearing, "bearing")?,
            orientation: need(self.orientation, "orientation")?,
            range: need(self.range, "range")?,
            field_of_view: need(self.fov, "fov")?,
        };
        let fault =
            "`range` must be 0.001 to 10000 metres, and `fov` above 0 and at most π radians";
        if cone.is_sound() { Ok(Sensor::Cone(cone)) } else { Err(fault.to_owned()) }
    }
}

/// Whether `text` is meant as a controller. A robot with a `body` is another study's.
pub(super) fn recognises(text: &str) -> bool {
    let has = |key: &str| text.contains(&format!("\"{key}\""));
    (has("sensors") || has("links") || has("neurons")) && !has("body")
}

pub(super) fn read(
    file: &RobotFile,
    activation: Activation,
    warnings: &mut Vec<String>,
) -> Result<Controller> {
    let document: Document = file.parse_json()?;
    let line = |key: &str, index: usize| file.line_of_key(key, index);
    let fail = |key: &str, index: usize, message: String| file.error_at_key(key, index, message);
    let counts = [
        ("sensors", document.sensors.len(), SENSOR_LIMIT),
        ("neurons", document.neurons.len(), SLOT_LIMIT),
        ("links", document.links.len(), LINK_LIMIT),
    ];
    if let Some((key, count, limit)) = counts.into_iter().find(|(_, count, limit)| count > limit) {
        return Err(fail(key, 0, format!("there are {count} {key}, over the limit of {limit}")));
    }

    let sensor = |(index, entry): (usize, &SensorEntry)| {
        entry
            .to_sensor()
            .map_err(|fault| fail("type", index, format!("sensor {}: {fault}", index + 1)))
    };
    let sensors = document.sensors.iter().enumerate().map(sensor).collect::<Result<Vec<_>>>()?;
    let slots =
        slots(&document.neurons, sensors.len()).map_err(|fault| fail("neurons", 0, fault))?;
    let inputs = sensors.len() as u32;
    let link = |(index, entry): (usize, &LinkEntry)| {
        to_link(entry, &slots, inputs)
            .map_err(|fault| fail("from", index, format!("link {}: {fault}", index + 1)))
    };
    let links: Vec<Link> = document.links.iter().enumerate().map(link).collect::<Result<_>>()?;
    // Networks that other programs evolved have such twins, so they cannot be refused.
    let twins = twins(&links);
    warnings.extend(twins.iter().take(TWINS_NAMED).map(|&[first, second]| {
        let place = line("from", first).map(|line| format!(" on line {line}")).unwrap_or_default();
        let message = format!(
            "link {} joins the same neurons as link {}{place}, so their weights add up",
            second + 1,
            first + 1
        );
        fail("from", second, message).to_string()
    }));
    let hidden = slots.len() as u32 - inputs - 3;
    Ok(Controller { sensors, network: Network { inputs, outputs: 2, hidden, links, activation } })
}

/// Each link that has the ends of an earlier one, after that one.
fn twins(links: &[Link]) -> Vec<[usize; 2]> {
    let mut firsts = HashMap::new();
    let pair = |(index, link): (usize, &Link)| {
        [*firsts.entry((link.from, link.to)).or_insert(index), index]
    };
    links.iter().enumerate().map(pair).filter(|[first, second]| first != second).collect()
}

/// Each neuron's slot in the network, in which they are in order of role.
fn slots(neurons: &[Role], sensors: usize) -> Result<Vec<u32>, String> {
    for (role, wanted) in [1, sensors, 1, 1].into_iter().enumerate() {
        let found = neurons.iter().filter(|&&other| other == Role(role)).count();
        if found != wanted {
            return Err(format!(
                "`neurons` has {found} of role `{}` and needs {wanted}: one `bias`, an `input` for \
                 each sensor, one `left`, one `right`, and any `hidden`",
                ROLES[role]
            ));
        }
    }
    let mut order: Vec<usize> = (0..neurons.len()).collect();
    order.sort_by_key(|&place| neurons[place]);
    let mut slots = vec![0; neurons.len()];
    (0..).zip(order).for_each(|(slot, place)| slots[place] = slot);
    Ok(slots)
}

fn to_link(entry: &LinkEntry, slots: &[u32], inputs: u32) -> Result<Link, String> {
    let slot = |place: f64| {
        let fault =
            || format!("there is no neuron {place}; they count from 0 to {}", slots.len() - 1);
        let is_whole = place >= 0.0 && place.fract() == 0.0;
        slots.get(place as usize).copied().filter(|_| is_whole).ok_or_else(fault)
    };
    let link = Link { from: slot(entry.from)?, to: slot(entry.to)?, weight: entry.weight };
    if link.to <= inputs {
        Err(format!("it leads to neuron {}, which is the bias or an input", entry.to))
    } else if link.weight.abs() > WEIGHT_LIMIT {
        Err(format!("its weight is over the limit of {WEIGHT_LIMIT:e}"))
    } else {
        Ok(link)
    }
}

/// A sensor's `type`.
pub(super) fn type_name(sensor: &Sensor) -> &'static str {
    let kind = if let Sensor::Cone(cone) = sensor { Some(cone.kind) } else { None };
    SENSOR_TYPES.iter().find(|(_, other)| *other == kind).map_or("", |(name, _)| name)
}

/// Each slot's role.
pub(super) fn roles(network: &Network) -> impl Iterator<Item = &'static str> {
    let counts = [1, network.inputs, 1, 1, network.hidden];
    ROLES
        .into_iter()
        .zip(counts)
        .flat_map(|(role, count)| std::iter::repeat_n(role, count as usize))
}

/// One line for each sensor and link. Numbers read back exactly.
pub(super) fn write(controller: &Controller) -> String {
    let sensor = |sensor: &Sensor| {
        let parameters = match sensor {
            Sensor::Ground => String::new(),
            Sensor::Cone(Cone { bearing, orientation, range, field_of_view, .. }) => format!(
                r#", "bearing": {bearing:?}, "orientation": {orientation:?}, "range": {range:?}, "fov": {field_of_view:?}"#
            ),
        };
        format!(r#"{{"type": "{}"{parameters}}}"#, type_name(sensor))
    };
    let link = |Link { from, to, weight }: &Link| {
        format!(r#"{{"from": {from}, "to": {to}, "weight": {weight:?}}}"#)
    };
    let lines = |items: Vec<String>| {
        items.iter().map(|item| format!("\n    {item}")).collect::<Vec<_>>().join(",")
    };
    let roles: Vec<String> = roles(&controller.network).map(|role| format!("\"{role}\"")).collect();
    format!(
        "{{\n  \"sensors\": [{}\n  ],\n  \"neurons\": [{}],\n  \"links\": [{}\n  ]\n}}\n",
        lines(controller.sensors.iter().map(sensor).collect()),
        roles.join(", "),
        lines(controller.network.links.iter().map(link).collect()),
    )
}
