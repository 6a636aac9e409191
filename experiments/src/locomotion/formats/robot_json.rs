//! RoboGen's JSON form of a robot.

use super::{DEFAULT_OSCILLATOR, check_name, neuron_of_type};
use crate::files::line_of;
use crate::locomotion::robot::{Body, Design, NEURON_LIMIT, PART_LIMIT, Part};
use crate::{Error, Result};
use morphevo_engine::neural::recurrent::Neuron;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

/// While a file is read, the items of its lists stay raw text, so that a fault has a line.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Document<B, N> {
    id: Option<i64>,
    body: B,
    brain: Option<N>,
    #[serde(default, skip_serializing, rename = "complexity")]
    _complexity: Option<f64>,
    #[serde(default, skip_serializing)]
    complexity_cost: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BodyLists<P, C> {
    part: Vec<P>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    connection: Vec<C>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct BrainLists<N, C> {
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    neuron: Vec<N>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    connection: Vec<C>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct PartItem {
    id: String,
    r#type: String,
    root: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    evolvable_param: Vec<ParameterItem>,
    orientation: u8,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct ParameterItem {
    param_value: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct MountItem {
    src: String,
    dest: String,
    src_slot: usize,
    dest_slot: usize,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct NeuronItem {
    id: String,
    layer: String,
    r#type: String,
    body_part_id: String,
    io_id: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    bias: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    phase_offset: Option<f32>,
    gain: Option<f32>,
    #[serde(default, skip_serializing, rename = "tau")]
    _tau: Option<f32>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct WeightItem {
    src: String,
    dest: String,
    weight: f32,
}

type Raw<'a> = &'a RawValue;

/// A file, which can name the line of any slice of its text.
struct Source<'a> {
    path: &'a Path,
    text: &'a str,
}

impl<'a> Source<'a> {
    fn offset(&self, slice: &str) -> usize {
        slice.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn line(&self, slice: &str) -> usize {
        line_of(self.text, self.offset(slice))
    }

    fn error(&self, item: Raw, message: impl Display) -> Error {
        Error::at_line(self.path, self.line(item.get()), message)
    }

    fn parse<T: Deserialize<'a>>(&self, slice: &'a str) -> Result<T> {
        serde_json::from_str(slice).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let line = self.line(slice) + error.line().saturating_sub(1);
            Error::at_line(self.path, line, format!("this is not a RoboGen robot: {cause}"))
        })
    }
}

pub(super) fn read(path: &Path, text: &str, warnings: &mut Vec<String>) -> Result<Design> {
    let source = Source { path, text };
    let document: Document<BodyLists<Raw, Raw>, BrainLists<Raw, Raw>> = source.parse(text)?;
    if document.complexity_cost.is_some_and(|cost| cost != 0.0) {
        let message = "`complexityCost` is not read; the setting `cost` decides who pays";
        warnings.push(format!("{}: {message}", path.display()));
    }
    let mut parts = read_parts(&source, &document.body)?;
    let brain = document.brain.unwrap_or(BrainLists { neuron: Vec::new(), connection: Vec::new() });
    let ports = read_neurons(&source, &brain.neuron, &mut parts, warnings)?;
    let body = Body::new(parts).map_err(|error| match document.body.part.get(error.part) {
        Some(item) => source.error(item, error),
        None => Error::in_file(path, error),
    })?;
    let mut design = Design::new(body);
    read_weights(&source, &brain.connection, &ports, &mut design)?;
    Ok(design)
}

fn indices_by_name(parts: &[Part]) -> HashMap<String, usize> {
    parts.iter().map(|part| part.name.clone()).zip(0..).collect()
}

fn read_parts<'a>(source: &Source<'a>, lists: &BodyLists<Raw<'a>, Raw<'a>>) -> Result<Vec<Part>> {
    if let Some(extra) = lists.part.get(PART_LIMIT) {
        return Err(source.error(extra, format!("this is over the limit of {PART_LIMIT} parts")));
    }
    let (mut parts, mut indices) = (Vec::new(), HashMap::new());
    for &raw in &lists.part {
        let item: PartItem = source.parse(raw.get())?;
        let kind = item.r#type.parse().map_err(|message| source.error(raw, message))?;
        check_name(&item.id).map_err(|message| source.error(raw, message))?;
        let parameters = item.evolvable_param.iter().map(|it| it.param_value).collect();
        let part = Part { orientation: item.orientation, parameters, ..Part::new(item.id, kind) };
        if item.root != part.kind.is_core() {
            let message = format!("part `{}`: the root must be the one core", part.name);
            return Err(source.error(raw, message));
        } else if indices.insert(part.name.clone(), parts.len()).is_some() {
            return Err(source.error(raw, format!("two parts are named `{}`", part.name)));
        }
        parts.push(part);
    }
    for &raw in &lists.connection {
        let MountItem { src, dest, src_slot, dest_slot } = source.parse(raw.get())?;
        let find = |name: &str| {
            let found = indices.get(name).copied();
            found.ok_or_else(|| source.error(raw, format!("no part is named `{name}`")))
        };
        let (parent, child) = (find(&src)?, &mut parts[find(&dest)?]);
        if dest_slot != 0 {
            return Err(source.error(raw, format!("`{dest}` must be mounted by `destSlot` 0")));
        } else if child.parent.replace(parent).is_some() {
            return Err(source.error(raw, format!("`{dest}` already has a parent")));
        }
        child.slot = src_slot;
    }
    Ok(parts)
}

/// Each neuron's id, with its part's name and its number there.
type Ports = HashMap<String, (String, usize)>;

fn read_neurons<'a>(
    source: &Source<'a>,
    list: &[Raw<'a>],
    parts: &mut [Part],
    warnings: &mut Vec<String>,
) -> Result<Ports> {
    if let Some(extra) = list.get(NEURON_LIMIT + PART_LIMIT + 6) {
        let message = format!("this is over the limit of {NEURON_LIMIT} neurons");
        return Err(source.error(extra, message));
    }
    let items = list.iter().map(|&raw| Ok((raw, source.parse(raw.get())?)));
    let mut items: Vec<(Raw, NeuronItem)> = items.collect::<Result<_>>()?;
    items.sort_by_key(|(_, item)| item.io_id);
    let (indices, mut ports) = (indices_by_name(parts), Ports::new());
    let mut taken = std::collections::HashSet::new();
    for (raw, item) in items {
        let blame = |fault: String| source.error(raw, format!("neuron `{}`: {fault}", item.id));
        let name = &item.body_part_id;
        let index =
            *indices.get(name).ok_or_else(|| blame(format!("no part is named `{name}`")))?;
        let io = install(&item, &mut parts[index]).map_err(blame)?;
        if !taken.insert((index, item.io_id))
            || ports.insert(item.id.clone(), (name.clone(), io)).is_some()
        {
            return Err(blame("it is listed twice".into()));
        }
    }
    let lacks_neuron =
        |&(index, part): &(usize, &Part)| part.kind.has_motor() && !taken.contains(&(index, 0));
    if let Some((_, part)) = parts.iter().enumerate().find(lacks_neuron) {
        let (path, name) = (source.path.display(), &part.name);
        warnings.push(format!("{path}: the motor of `{name}` has no neuron, so it will not move"));
    }
    Ok(ports)
}

/// Puts a neuron on its part, and gives its number there.
fn install(item: &NeuronItem, part: &mut Part) -> Result<usize, String> {
    let (inputs, motors) = (part.kind.inputs(), usize::from(part.kind.has_motor()));
    match item.layer.to_lowercase().as_str() {
        "input" if item.io_id < inputs => return Ok(item.io_id),
        "output" if item.io_id < motors => part.neurons[0] = item.neuron()?,
        "hidden" if item.io_id >= inputs + motors => part.neurons.push(item.neuron()?),
        layer @ ("input" | "output" | "hidden") => {
            let (kind, io) = (part.kind.name(), item.io_id);
            return Err(format!("a {kind} has no {layer} neuron with `ioId` {io}"));
        }
        layer => return Err(format!("unknown layer `{layer}`; choose input, output or hidden")),
    }
    Ok(if item.io_id < motors { 0 } else { inputs + part.neurons.len() - 1 })
}

impl NeuronItem {
    fn neuron(&self) -> Result<Neuron, String> {
        let numbers = [self.bias, self.period, self.phase_offset, self.gain];
        if numbers.into_iter().flatten().any(|number| !number.is_finite()) {
            return Err("one of its numbers is too large".into());
        }
        let gain = self.gain.unwrap_or(1.0);
        if neuron_of_type(&self.r#type)? != DEFAULT_OSCILLATOR {
            return Ok(Neuron::Sigmoid { bias: self.bias.unwrap_or(0.0), gain });
        }
        let period = self.period.ok_or("an oscillator needs a `period`")?;
        Ok(Neuron::Oscillator { period, phase: self.phase_offset.unwrap_or(0.0), gain })
    }
}

fn read_weights<'a>(
    source: &Source<'a>,
    list: &[Raw<'a>],
    ports: &Ports,
    design: &mut Design,
) -> Result<()> {
    let mut wiring = super::Wiring::new(design);
    let (mut line, mut counted) = (1, 0);
    for &raw in list {
        let offset = source.offset(raw.get());
        line += line_of(&source.text[counted..], offset - counted) - 1;
        counted = offset;
        let WeightItem { src, dest, weight } = source.parse(raw.get())?;
        let find = |id: &str| match ports.get(id) {
            Some((part, io)) => Ok((part.as_str(), *io)),
            None => Err(source.error(raw, format!("no neuron has the id `{id}`"))),
        };
        (wiring.connect(find(&src)?, find(&dest)?, weight, line))
            .map_err(|message| source.error(raw, message))?;
    }
    let brain = wiring.brain;
    design.set_brain(brain);
    Ok(())
}

pub(super) fn write(design: &Design) -> String {
    let parts = design.body().parts();
    let part_item = |part: &Part| PartItem {
        id: part.name.clone(),
        r#type: part.kind.name().into(),
        root: part.parent.is_none(),
        evolvable_param: (part.parameters.iter())
            .map(|&param_value| ParameterItem { param_value })
            .collect(),
        orientation: part.orientation,
    };
    let mount_item = |part: &Part| {
        let (src, dest) = (parts[part.parent?].name.clone(), part.name.clone());
        Some(MountItem { src, dest, src_slot: part.slot, dest_slot: 0 })
    };
    let body = BodyLists {
        part: parts.iter().map(part_item).collect(),
        connection: parts.iter().filter_map(mount_item).collect(),
    };
    let brain = Some(brain_lists(design));
    let document = Document { id: Some(1), body, brain, _complexity: None, complexity_cost: None };
    serde_json::to_string_pretty(&document).expect("a robot is plain data") + "\n"
}

fn brain_lists(design: &Design) -> BrainLists<NeuronItem, WeightItem> {
    let (brain, parts) = (design.brain(), design.body().parts());
    let mut items = Vec::new();
    for (source, port) in design.ports().into_iter().enumerate() {
        let part = &parts[port.part];
        let neuron = source.checked_sub(brain.inputs).map(|neuron| brain.neurons[neuron]);
        let layer = match neuron {
            None => "input",
            Some(_) if part.kind.has_motor() && port.io == 0 => "output",
            Some(_) => "hidden",
        };
        let (r#type, bias, period, phase_offset, gain) = match neuron {
            None => ("simple", None, None, None, 1.0),
            Some(Neuron::Sigmoid { bias, gain }) => ("sigmoid", Some(bias), None, None, gain),
            Some(Neuron::Oscillator { period, phase, gain }) => {
                ("oscillator", None, Some(period), Some(phase), gain)
            }
            Some(Neuron::Coupled { .. }) => unreachable!("no part carries one"),
        };
        items.push(NeuronItem {
            id: format!("{}-{}", part.name, port.io),
            layer: layer.into(),
            r#type: r#type.into(),
            body_part_id: part.name.clone(),
            io_id: port.io,
            bias,
            period,
            phase_offset,
            gain: Some(gain),
            _tau: None,
        });
    }
    let weight_item = |(source, target, weight): (usize, usize, f32)| WeightItem {
        src: items[source].id.clone(),
        dest: items[target].id.clone(),
        weight,
    };
    let connection = brain.links().map(weight_item).collect();
    items.sort_by(|a, b| (&a.body_part_id, a.io_id).cmp(&(&b.body_part_id, b.io_id)));
    BrainLists { neuron: items, connection }
}
