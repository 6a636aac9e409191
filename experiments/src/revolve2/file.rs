//! Robots as JSON, and those that go by a name.

use super::body::{Body, Module, ModuleKind, Version};
use super::design::{Design, Pair};
use crate::settings::{Value, toml::Value as Toml};
use crate::study::RobotFile;
use crate::{Error, Result};
use serde::Deserialize;
use serde_json::json;
use std::collections::BTreeSet;
use std::path::Path;

/// Revolve2's standard bodies (Computational Intelligence Group, VU Amsterdam), each with a gait
/// that was learnt here.
const NAMED: &str = include_str!("named.jsonl");
/// The greatest weight that a file may give, in rad/s.
pub(super) const WEIGHT_LIMIT: f64 = 1000.0;

/// Other keys, such as `name`, are free for notes.
#[derive(Deserialize)]
#[serde(expecting = "an object with `version` and `modules`")]
struct Document {
    version: String,
    modules: Vec<ModuleEntry>,
    hinges: Option<Vec<Index>>,
    internal: Option<Vec<Weight>>,
    pairs: Option<Vec<(Index, Index, Weight)>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a module such as {\"type\": \"core\"}")]
struct ModuleEntry {
    r#type: String,
    parent: Option<Index>,
    slot: Option<Index>,
    cell: Option<Index>,
    rotation: Option<Index>,
}

/// Array libraries write whole numbers as `2.0` beside weights.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Index(usize);

impl TryFrom<f64> for Index {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        let is_whole = number >= 0.0 && number.fract() == 0.0;
        is_whole
            .then_some(Self(number as usize))
            .ok_or(format!("{number} is not a whole number, 0 or more"))
    }
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Weight(f32);

impl TryFrom<f64> for Weight {
    type Error = String;

    fn try_from(number: f64) -> Result<Self, String> {
        match number.abs() <= WEIGHT_LIMIT {
            true => Ok(Self(number as f32)),
            false => Err(format!("the weight {number:e} is over the limit of {WEIGHT_LIMIT}")),
        }
    }
}

pub(super) fn named() -> Vec<RobotFile> {
    let robot = |line: &str| RobotFile::new(line.split('"').nth(3).unwrap_or_default(), line);
    NAMED.lines().map(robot).collect()
}

/// Whether `text` is meant as such a robot.
pub(super) fn recognises(text: &str) -> bool {
    text.contains("\"modules\"")
}

fn choice<T: Value>(name: &str) -> Result<T, String> {
    T::read(&Toml::from(name), Path::new(""))
}

impl Design {
    /// One of Revolve2's 26 standard bodies, such as `gecko_v1`, with a gait.
    pub fn named(name: &str) -> Option<Self> {
        let file = named().into_iter().find(|it| it.path.as_os_str().eq_ignore_ascii_case(name))?;
        Self::parse(&file, false, &mut Vec::new()).ok()
    }

    /// Reads a robot file, and drops any warnings.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::parse(&RobotFile::read(path.as_ref())?, false, &mut Vec::new())
    }

    /// Reads a robot, and adds to `warnings` whatever is odd but usable. Without `pairs`, it has those
    /// of [`Design::new`].
    pub fn parse(
        file: &RobotFile,
        pair_siblings: bool,
        warnings: &mut Vec<String>,
    ) -> Result<Self> {
        let document: Document = file.parse_json()?;
        let mut design = Self::new(document.body(file)?, pair_siblings);
        document.wire(&mut design).map_err(|(key, fault)| file.error_at_key(key, 0, fault))?;
        let name = file.path.display();
        if document.internal.is_none() && !design.internal.is_empty() {
            warnings.push(format!("{name}: it has no `internal` weights, so they are all 0"));
        } else if document.pairs.is_none() && !design.pairs.is_empty() {
            warnings.push(format!("{name}: it has no `pairs`, so no hinge is coupled to another"));
        }
        if let Some([first, second]) = design.body.intersection() {
            warnings.push(format!("{name}: modules {first} and {second} intersect as assembled"));
        }
        Ok(design)
    }

    /// One line of JSON, from which [`Design::parse`] gives the same design.
    pub fn to_json(&self) -> String {
        let module = |module: &Module| {
            let Module { kind, slot, cell, rotation, .. } = *module;
            let cell = self.body.is_on_a_face(module).then(|| format!(r#","cell":{cell}"#));
            let mount = module.parent.map(|parent| {
                let cell = cell.unwrap_or_default();
                format!(r#","parent":{parent},"slot":{slot}{cell},"rotation":{rotation}"#)
            });
            format!(r#"{{"type":"{}"{}}}"#, kind.name(), mount.unwrap_or_default())
        };
        let pairs: Vec<_> =
            self.pairs.iter().map(|it| (it.hinges[0], it.hinges[1], it.weight)).collect();
        format!(
            r#"{{"version":"{}","modules":[{}],"hinges":{},"internal":{},"pairs":{}}}"#,
            self.body.version().name(),
            Vec::from_iter(self.body.modules().iter().map(module)).join(","),
            json!(self.body.hinges()),
            serde_json::to_string(&self.internal).expect("numbers are JSON"),
            serde_json::to_string(&pairs).expect("numbers are JSON"),
        ) + "\n"
    }
}

impl Document {
    fn body(&self, file: &RobotFile) -> Result<Body> {
        let version = choice::<Version>(&self.version);
        let version = version.map_err(|fault| file.error_at_key("version", 0, fault))?;
        let blame = |index: usize, fault: String| file.error_at_key("type", index, fault);
        let module = |(index, entry): (usize, &ModuleEntry)| -> Result<Module, Error> {
            entry.module(version).map_err(|fault| blame(index, format!("module {index}: {fault}")))
        };
        let modules = self.modules.iter().enumerate().map(module).collect::<Result<_>>()?;
        Body::new(version, modules).map_err(|error| blame(error.module, error.to_string()))
    }

    /// Gives `design` the file's weights. A fault comes with its key.
    fn wire(&self, design: &mut Design) -> Result<(), (&'static str, String)> {
        let (hinges, count) = (design.body.hinges(), design.internal.len());
        // For each hinge in the file's order, its number in the body's.
        let numbers: Vec<usize> = match &self.hinges {
            Some(listed) => {
                listed.iter().filter_map(|it| hinges.binary_search(&it.0).ok()).collect()
            }
            None => (0..count).collect(),
        };
        let listed = self.hinges.as_ref().map_or(count, Vec::len);
        if listed != count || BTreeSet::from_iter(&numbers).len() != count {
            return Err((
                "hinges",
                format!("`hinges` must list each of the modules {hinges:?} once"),
            ));
        }
        if let Some(internal) = &self.internal {
            if internal.len() != count {
                let given = internal.len();
                return Err((
                    "internal",
                    format!("`internal` has {given} weights for {count} hinges"),
                ));
            }
            numbers.iter().zip(internal).for_each(|(&hinge, it)| design.internal[hinge] = it.0);
        }
        let Some(pairs) = &self.pairs else { return Ok(()) };
        let mut seen = BTreeSet::new();
        design.pairs.clear();
        for &(Index(i), Index(j), Weight(weight)) in pairs {
            let fault =
                |text: &str| Err(("pairs", format!("the pair of hinges {i} and {j} {text}")));
            let (Some(&first), Some(&second)) = (numbers.get(i), numbers.get(j)) else {
                return fault(&format!("is beyond the {count} hinges, which are numbered from 0"));
            };
            if i >= j {
                return fault("must give the lower of two numbers first");
            } else if !seen.insert([i, j]) {
                return fault("is listed twice");
            }
            design.pairs.push(match first < second {
                true => Pair { hinges: [first, second], weight },
                false => Pair { hinges: [second, first], weight: -weight },
            });
        }
        Ok(())
    }
}

impl ModuleEntry {
    fn module(&self, version: Version) -> Result<Module, String> {
        let kind = choice::<ModuleKind>(&self.r#type)?;
        let parent = self.parent.map(|it| it.0);
        let is_on_a_face = version == Version::V2 && parent == Some(0);
        if parent.is_some() && self.slot.is_none() {
            return Err("`slot` is missing".into());
        } else if is_on_a_face && self.cell.is_none() {
            return Err("`cell` is missing; on a v2 core give 0 to 8, where 4 is the middle".into());
        } else if !is_on_a_face && self.cell.is_some() {
            return Err("only a module on a v2 core has a `cell`".into());
        } else if kind == ModuleKind::Core && self.rotation.is_some_and(|it| it.0 != 0) {
            return Err("a core cannot be turned; set the azimuth in `starts`".into());
        }
        let small =
            |index: Index| u8::try_from(index.0).map_err(|_| format!("{} is too large", index.0));
        Ok(Module {
            kind,
            parent,
            slot: self.slot.map_or(0, |it| it.0),
            cell: self.cell.map_or(Ok(Module::CORE.cell), small)?,
            rotation: self.rotation.map_or(Ok(0), small)?,
        })
    }
}

/// The robot whose body founders have or grow from. By default it is a core of `body.version`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SeedRobot(pub Option<Body>);

impl Value for SeedRobot {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        let text = String::read(value, folder)?;
        let design = match Design::named(&text) {
            Some(design) => Ok(design),
            None if text.eq_ignore_ascii_case("core") => return Ok(Self(None)),
            None if text.trim_start().starts_with('{') => {
                Design::parse(&RobotFile::new("its text", text), false, &mut Vec::new())
            }
            None if folder.join(&text).exists() => Design::load(folder.join(text)),
            None => RobotFile::by_name(named(), text.as_ref())
                .and_then(|_| Design::load(folder.join(text))),
        };
        design.map(|design| Self(Some(design.body))).map_err(|error| error.to_string())
    }

    fn write(&self) -> Toml {
        let Some(body) = &self.0 else { return "core".into() };
        let is_it = |file: &RobotFile| {
            file.parse_json().and_then(|it: Document| it.body(file)).as_ref() == Ok(body)
        };
        match named().into_iter().find(is_it) {
            Some(file) => file.path.display().to_string().into(),
            None => Design::new(body.clone(), false).to_json().trim_end().into(),
        }
    }
}
