//! RoboGen's text form of a robot.
//!
//! RoboGen tells its four sections apart by counting blank lines. Here the form of each line says
//! what it is, so blank lines and comments may stand anywhere.

use super::{DEFAULT_OSCILLATOR, Wiring, check_name, neuron_of_type};
use crate::locomotion::robot::{
    Body, Design, NEURON_LIMIT, PART_LIMIT, PLAIN_NEURON, Part, PartKind,
};
use crate::walking::formats::rows::{Row, rows};
use crate::{Error, Result};
use morphevo_engine::neural::recurrent::Neuron;
use std::fmt::Write;
use std::path::Path;

/// Whether a row is `slot type name ...`. In the brain's longer rows, the second field is a number.
pub(super) fn is_part(row: &Row) -> bool {
    row.fields.len() > 2 && row.fields[1].starts_with(char::is_alphabetic)
}

pub(super) fn read(path: &Path, text: &str, warnings: &mut Vec<String>) -> Result<Design> {
    let mut tree = Tree::default();
    for row in rows(path, text) {
        if is_part(&row) {
            tree.add_part(&row, warnings)?;
        } else if row.fields.len() == 2 {
            tree.add_hidden_neuron(&row)?;
        }
    }
    let body = Body::new(tree.parts).map_err(|error| match tree.lines.get(error.part) {
        Some(&line) => Error::at_line(path, line, error),
        None => Error::in_file(path, error),
    })?;
    let mut design = Design::new(body);
    let mut wiring = Wiring::new(&design);
    for row in rows(path, text).filter(|row| !is_part(row) && row.fields.len() != 2) {
        read_brain_row(&row, &mut wiring)?;
    }
    let brain = wiring.brain;
    design.set_brain(brain);
    Ok(design)
}

#[derive(Default)]
struct Tree<'a> {
    parts: Vec<Part>,
    lines: Vec<usize>,
    /// The indent and index of the latest part and of its ancestors, the root first.
    open: Vec<(&'a str, usize)>,
    hidden_neurons: usize,
}

impl<'a> Tree<'a> {
    fn add_part(&mut self, row: &Row<'a>, warnings: &mut Vec<String>) -> Result<()> {
        if self.parts.len() == PART_LIMIT {
            return Err(row.error(format!("this is over the limit of {PART_LIMIT} parts")));
        }
        let mut part = read_part(row, warnings)?;
        let written_slot: usize = row.whole(0, "a slot number")?;
        if let Some(parent) = self.parent(row)? {
            let kind = self.parts[parent].kind;
            let mut slots = kind.child_slots();
            let choices = match slots.len() {
                0 => "it takes no children".into(),
                1 => "its only slot is 0".into(),
                count => format!("choose from 0 to {}", count - 1),
            };
            let slot = slots.nth(written_slot).ok_or_else(|| {
                row.error(format!("{} has no child slot {written_slot}; {choices}", kind.name()))
            })?;
            part = part.on(parent, slot);
        }
        self.open.push((row.indent, self.parts.len()));
        self.parts.push(part);
        self.lines.push(row.line);
        Ok(())
    }

    /// A row is either indented beyond the part before it, or level with one of its ancestors.
    fn parent(&mut self, row: &Row) -> Result<Option<usize>> {
        let Some(&(last_indent, _)) = self.open.last() else { return Ok(None) };
        match self.open.iter().position(|&(indent, _)| indent == row.indent) {
            Some(0) => {
                return Err(row.error("only the core may be unindented; indent its children"));
            }
            Some(level) => self.open.truncate(level),
            None if row.indent.starts_with(last_indent) => {}
            None => {
                return Err(row.error(
                    "the indent matches no part above; use all tabs or all spaces, level by level",
                ));
            }
        }
        Ok(self.open.last().map(|&(_, index)| index))
    }

    fn add_hidden_neuron(&mut self, row: &Row) -> Result<()> {
        self.hidden_neurons += 1;
        if self.hidden_neurons > NEURON_LIMIT {
            return Err(row.error(format!("this is over the limit of {NEURON_LIMIT} neurons")));
        }
        let part = self.parts.iter_mut().find(|part| part.name == row.fields[0]);
        let part = part.ok_or_else(|| unknown_form(row))?;
        part.neurons.push(neuron_of_type(row.fields[1]).map_err(|message| row.error(message))?);
        Ok(())
    }
}

fn read_part(row: &Row, warnings: &mut Vec<String>) -> Result<Part> {
    let kind: PartKind = row.fields[1].parse().map_err(|message| row.error(message))?;
    check_name(row.fields[2]).map_err(|message| row.error(message))?;
    let mut part = Part::new(row.fields[2], kind);
    let Some(fourth) = row.fields.get(3) else {
        return Err(row.error("the orientation is missing; write `slot type name orientation`"));
    };
    // RoboGen reads `0.04` as orientation 0 and then .04, and some of its examples rely on that.
    let lacks_orientation =
        fourth.starts_with("0.") && row.fields.len() == 3 + kind.parameters().len();
    if lacks_orientation {
        warnings.push(row.error("the orientation is missing, and taken as 0").to_string());
    } else {
        part.orientation = row.whole(3, "an orientation from 0 to 3")?;
    }
    let parameters = 4 - usize::from(lacks_orientation)..row.fields.len();
    part.parameters = parameters.map(|index| row.number(index)).collect::<Result<_>>()?;
    Ok(part)
}

fn unknown_form(row: &Row) -> Error {
    row.error(
        "expected a part (`slot type name orientation`), a hidden neuron of a part above \
         (`part type`), a weight (`part io part io weight`), a bias (`part io bias`) or an \
         oscillator (`part io Oscillator period phase gain`)",
    )
}

fn read_brain_row(row: &Row, wiring: &mut Wiring) -> Result<()> {
    let port = |index: usize| -> Result<(&str, usize)> {
        Ok((row.fields[index], row.whole(index + 1, "a neuron's number on its part")?))
    };
    let named_type = row.fields.get(2).map(|name| neuron_of_type(name));
    let neuron = match (row.fields.len(), named_type) {
        (3, _) => Neuron::Sigmoid { bias: row.number(2)?, gain: 1.0 },
        (4, Some(Ok(PLAIN_NEURON))) => Neuron::Sigmoid { bias: row.number(3)?, gain: 1.0 },
        (6, Some(Ok(DEFAULT_OSCILLATOR))) => Neuron::Oscillator {
            period: row.number(3)?,
            phase: row.number(4)?,
            gain: row.number(5)?,
        },
        (5, Some(named)) if named.is_err() || wiring.has_part(row.fields[2]) => {
            let connected = wiring.connect(port(0)?, port(2)?, row.number(4)?, row.line);
            return connected.map_err(|message| row.error(message));
        }
        (4 | 6, Some(Err(message))) if !wiring.has_part(row.fields[2]) => {
            return Err(row.error(message));
        }
        _ => return Err(unknown_form(row)),
    };
    wiring.describe(port(0)?, neuron, row.line).map_err(|message| row.error(message))
}

/// The text form, indented by spaces. It cannot hold every name, nor a sigmoid's gain.
pub(super) fn write(design: &Design) -> String {
    let parts = design.body().parts();
    let (mut text, mut depths) = (String::new(), Vec::new());
    for part in parts {
        let depth = part.parent.map_or(0, |parent| depths[parent] + 1);
        depths.push(depth);
        let first_slot = part.parent.map_or(part.slot, |it| parts[it].kind.child_slots().start);
        let (indent, slot, kind) = ("  ".repeat(depth), part.slot - first_slot, part.kind.name());
        let parameters: String = part.parameters.iter().map(|value| format!(" {value}")).collect();
        let _ =
            writeln!(text, "{indent}{slot} {kind} {} {}{parameters}", part.name, part.orientation);
    }
    for part in parts {
        text += &format!("{} Sigmoid\n", part.name).repeat(part.hidden_neurons());
    }
    let brain = design.brain();
    let ports: Vec<String> =
        design.named_ports().map(|(part, io)| format!("{part} {io}")).collect();
    for (source, target, weight) in brain.links() {
        let _ = writeln!(text, "{} {} {weight}", ports[source], ports[target]);
    }
    for (port, &neuron) in ports[brain.inputs..].iter().zip(&brain.neurons) {
        let _ = match neuron {
            PLAIN_NEURON => Ok(()),
            Neuron::Sigmoid { bias, .. } => writeln!(text, "{port} Sigmoid {bias}"),
            Neuron::Oscillator { period, phase, gain } => {
                writeln!(text, "{port} Oscillator {period} {phase} {gain}")
            }
            Neuron::Coupled { .. } => unreachable!("no part carries one"),
        };
    }
    text
}
