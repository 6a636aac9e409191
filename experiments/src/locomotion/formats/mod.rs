//! RoboGen's robots and confs.

pub(super) mod conf;
mod robot_json;
mod robot_text;

use super::robot::{Design, PLAIN_NEURON};
use crate::walking::formats::rows;
use crate::{Result, files};
use morphevo_engine::neural::recurrent::{Network, Neuron};
use std::collections::HashMap;
use std::path::Path;

/// The most bytes that a part's name takes in JSON, which repeats it in each weight. With the
/// limits on parts and neurons, it keeps every robot's file under [`files::ROBOT_LIMIT`].
const NAME_LIMIT: usize = 128;
const DEFAULT_OSCILLATOR: Neuron = Neuron::Oscillator { period: 1.0, phase: 0.0, gain: 1.0 };

impl Design {
    /// Reads a RoboGen robot, in its JSON or text form, and drops any warnings.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(path.as_ref(), &files::read_robot(path.as_ref())?, &mut Vec::new())
    }

    /// Reads the `text` of a RoboGen robot, and adds to `warnings` whatever is odd but usable.
    /// Messages name `path`.
    pub fn parse(path: &Path, text: &str, warnings: &mut Vec<String>) -> Result<Self> {
        let text = text.trim_start_matches('\u{feff}');
        let design = match is_json(text) {
            true => robot_json::read(path, text, warnings)?,
            false => robot_text::read(path, text, warnings)?,
        };
        warnings.extend(design.stall_warning(path));
        Ok(design)
    }

    pub(super) fn stall_warning(&self, path: &Path) -> Option<String> {
        Some(format!(
            "{}: an oscillator on `{}` has period 0; as in RoboGen, its motor and those of all \
             sigmoid neurons are locked",
            path.display(),
            self.stalled_oscillator()?.name
        ))
    }

    pub(super) fn intersection_warning(&self, path: &Path) -> Option<String> {
        let (first, second) = self.body().intersection()?;
        let [first, second] = [first, second].map(|part| &self.body().parts()[part].name);
        Some(format!("{}: parts `{first}` and `{second}` intersect as assembled", path.display()))
    }

    /// RoboGen's JSON form, from which [`Design::parse`] gives the same design.
    pub fn to_json(&self) -> String {
        robot_json::write(self)
    }

    /// The most readable text from which [`Design::parse`] gives the same design.
    pub(super) fn to_inline(&self) -> String {
        let text = robot_text::write(self);
        let is_faithful = Self::parse(Path::new(""), &text, &mut Vec::new()).as_ref() == Ok(self);
        if is_faithful { text } else { self.to_json() }
    }
}

fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

/// Whether `text` is meant as a RoboGen robot.
pub(super) fn is_robot(text: &str) -> bool {
    match is_json(text) {
        true => text.contains("\"part\"") || text.contains("\"body\""),
        false => rows::rows(Path::new(""), text)
            .next()
            .is_some_and(|row| robot_text::is_part(&row) && row.fields[0].parse::<usize>().is_ok()),
    }
}

fn check_name(name: &str) -> Result<(), String> {
    let quoted = serde_json::to_string(name).expect("a name is plain text");
    match quoted.len() - "\"\"".len() > NAME_LIMIT {
        true => Err(format!("this part's name is over the limit of {NAME_LIMIT} bytes")),
        false => Ok(()),
    }
}

/// A neuron of the type that a file names, with default parameters.
fn neuron_of_type(name: &str) -> Result<Neuron, String> {
    match name.to_lowercase().as_str() {
        "sigmoid" | "logistic" => Ok(PLAIN_NEURON),
        "oscillator" => Ok(DEFAULT_OSCILLATOR),
        _ => {
            Err(format!("the neuron type `{name}` is not supported; choose sigmoid or oscillator"))
        }
    }
}

/// A brain being filled in from a file, which names a port by its part and its number there.
struct Wiring<'a> {
    design: &'a Design,
    sources: HashMap<(&'a str, usize), usize>,
    brain: Network,
    /// The line that gave each weight, by its source and neuron.
    weight_lines: HashMap<(usize, usize), usize>,
    /// The line that described each neuron.
    neuron_lines: HashMap<usize, usize>,
}

impl<'a> Wiring<'a> {
    fn new(design: &'a Design) -> Self {
        let (sources, brain) = (design.named_ports().zip(0..).collect(), design.brain());
        Self { design, sources, brain, weight_lines: HashMap::new(), neuron_lines: HashMap::new() }
    }

    fn has_part(&self, name: &str) -> bool {
        self.design.body().parts().iter().any(|part| part.name == name)
    }

    fn source(&self, (part, io): (&str, usize)) -> Result<usize, String> {
        self.sources.get(&(part, io)).copied().ok_or_else(|| match self.has_part(part) {
            true => format!("part `{part}` has no neuron {io}"),
            false => format!("no part is named `{part}`"),
        })
    }

    fn neuron(&self, (part, io): (&str, usize)) -> Result<usize, String> {
        let neuron = self.source((part, io))?.checked_sub(self.brain.inputs);
        neuron.ok_or_else(|| format!("`{part}` {io} is a sensor, which takes no weight or bias"))
    }

    fn connect(
        &mut self,
        from: (&str, usize),
        to: (&str, usize),
        weight: f32,
        line: usize,
    ) -> Result<(), String> {
        if !weight.is_finite() {
            return Err("the weight is too large".into());
        }
        let (source, neuron) = (self.source(from)?, self.neuron(to)?);
        let earlier = self.brain.weight(source, neuron);
        match self.weight_lines.insert((source, neuron), line) {
            Some(first) if earlier != weight => Err(format!(
                "the link from `{}` {} to `{}` {} already has the weight {earlier}, on line {first}",
                from.0, from.1, to.0, to.1
            )),
            _ => {
                self.brain.set_weight(source, neuron, weight);
                Ok(())
            }
        }
    }

    fn describe(&mut self, port: (&str, usize), neuron: Neuron, line: usize) -> Result<(), String> {
        let index = self.neuron(port)?;
        let earlier = std::mem::replace(&mut self.brain.neurons[index], neuron);
        match self.neuron_lines.insert(index, line).filter(|_| earlier != neuron) {
            Some(first) => Err(format!(
                "neuron `{}` {} already has other values, on line {first}",
                port.0, port.1
            )),
            None => Ok(()),
        }
    }
}
