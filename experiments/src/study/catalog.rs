//! The studies that a program knows, and the way from a name or file to their settings.

use super::blueprint::{Blueprint, Typed};
use super::{Config, OwnSearches, RobotFile, Search, Study, Workload};
use crate::settings::extending::{extended_file, names_base};
use crate::settings::{Assignment, Origin, Setting, suggest};
use crate::{Error, Result, files};
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

/// A list of studies and searches. [`Catalog::builtin`] has morphevo's own; [`Catalog::with`] and
/// [`Catalog::with_search`] add yours.
#[derive(Clone, Default)]
pub struct Catalog {
    studies: Vec<Arc<dyn Blueprint>>,
    searches: OwnSearches,
}

impl Catalog {
    /// Adds a study.
    ///
    /// # Panics
    /// If its name is taken, or it declares one of the [shared settings](super::EvolutionSettings)
    /// with a default that the shared one cannot have.
    pub fn with<S: Study>(mut self) -> Self {
        assert!(self.names().all(|name| name != S::NAME), "two studies are named {}", S::NAME);
        let blueprint = Typed::<S>(PhantomData);
        let defaults = blueprint.defaults();
        for mut shared in super::EvolutionSettings::default().fields() {
            let default = defaults.iter().find(|entry| entry.key == shared.key);
            if let Some(Err(fault)) = default.map(|it| shared.set(&it.value, Path::new(""))) {
                panic!(
                    "`{}` of {} clashes with the setting of all studies: {fault}",
                    shared.key,
                    S::NAME
                );
            }
        }
        self.studies.push(Arc::new(blueprint));
        self
    }

    /// Adds a search, which `search = "NAME"` then chooses in every study.
    ///
    /// # Panics
    /// If its name is taken.
    pub fn with_search(mut self, name: &str, search: impl Search) -> Self {
        self.searches.add(name, search);
        self
    }

    /// The searches' names.
    pub fn searches(&self) -> impl Iterator<Item = &str> {
        self.searches.names()
    }

    /// The studies' names.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.studies.iter().map(|study| study.name())
    }

    /// The names of all run presets. Each study's own name is one.
    pub fn presets(&self) -> Vec<&'static str> {
        let mut presets = Vec::new();
        for study in &self.studies {
            presets.push(study.name());
            presets.extend(
                study.presets().iter().map(|(name, _)| *name).filter(|&name| name != study.name()),
            );
        }
        presets
    }

    /// The settings of a preset, a TOML file, or another program's file that a study can
    /// translate in full.
    pub fn load(&self, source: &str) -> Result<Config> {
        in_full(Path::new(source), |omissions| self.translate(source, omissions))
    }

    /// Like [`Self::load`], but what cannot be translated is added to `omissions` and left out.
    pub fn translate(&self, source: &str, omissions: &mut Vec<String>) -> Result<Config> {
        self.load_from(source, &Origin::Default, 0, omissions)
    }

    /// The settings in TOML `text`, such as a run's stored `config.toml`. Errors name `path`.
    pub fn parse(&self, path: &Path, text: &str) -> Result<Config> {
        self.resolve(path, Assignment::parse_document(path, text)?)
    }

    /// The settings that a file's `assignments` give. One of them is `study` or `extends`.
    pub fn resolve(&self, path: &Path, assignments: Vec<Assignment>) -> Result<Config> {
        in_full(path, |omissions| self.resolve_at(path, assignments, 0, omissions))
    }

    /// All robots that go by a name, which is their `path`.
    pub fn named_robots(&self) -> Vec<RobotFile> {
        self.studies.iter().flat_map(|study| study.named_robots()).collect()
    }

    /// The robot of that name, in any letter case, unless a file or folder has it. A name that is
    /// neither, but is close to a robot's, is an error.
    pub fn named_robot(&self, name: &Path) -> Result<Option<RobotFile>> {
        if name.exists() { Ok(None) } else { RobotFile::by_name(self.named_robots(), name) }
    }

    /// The name of the study that a robot belongs to.
    pub fn recognise(&self, robot: &RobotFile) -> Result<&'static str> {
        let study = self.studies.iter().find(|study| study.recognises(&robot.text));
        study.map(|study| study.name()).ok_or_else(|| {
            let names: Vec<&str> = self.names().collect();
            let fault =
                if robot.text.trim().is_empty() { "it is empty" } else { "its form is unknown" };
            Error::in_file(
                &robot.path,
                format!("{fault}; expected a robot for {}", names.join(" or ")),
            )
        })
    }

    /// A study's benchmark workloads.
    pub fn workloads(&self, name: &str) -> Result<Vec<Workload>> {
        Ok(self.study(name, &Origin::Default)?.workloads())
    }

    /// Lays a file over `base`, unless the file names a study or preset of its own.
    pub fn load_over(&self, base: Config, path: &Path) -> Result<Config> {
        in_full(path, |omissions| {
            let assignments = self.read(path, omissions)?;
            if assignments.iter().any(names_base) {
                self.resolve_at(path, assignments, 0, omissions)
            } else {
                base.with(&assignments)
            }
        })
    }

    fn study(&self, name: &str, origin: &Origin) -> Result<&Arc<dyn Blueprint>> {
        let found = self.studies.iter().find(|study| study.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| {
            origin.error(format!("unknown study `{name}`{}", suggest(name, self.names())))
        })
    }

    fn preset(&self, name: &str) -> Option<Result<Config>> {
        self.studies.iter().find_map(|study| {
            let listed =
                study.presets().iter().find(|(preset, _)| preset.eq_ignore_ascii_case(name));
            let implied = study.name().eq_ignore_ascii_case(name).then_some("");
            let text = listed.map(|(_, text)| *text).or(implied)?;
            let assignments = Assignment::parse_document(Path::new(name), text);
            Some(
                assignments.and_then(|assignments| {
                    Config::defaults(study, &self.searches).with(&assignments)
                }),
            )
        })
    }

    fn load_from(
        &self,
        source: &str,
        origin: &Origin,
        depth: usize,
        omissions: &mut Vec<String>,
    ) -> Result<Config> {
        if let Some(preset) = self.preset(source) {
            return preset;
        }
        let path = extended_file(source, origin, depth, self.presets())?;
        let assignments = self.read(&path, omissions)?;
        self.resolve_at(&path, assignments, depth, omissions)
    }

    fn read(&self, path: &Path, omissions: &mut Vec<String>) -> Result<Vec<Assignment>> {
        let text = files::read_text(path)?;
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
            for study in &self.studies {
                if let Some(imported) = study.import_settings(path, &text, omissions) {
                    let base = Assignment::new("study", study.name(), Origin::Default);
                    return Ok([vec![base], imported?].concat());
                }
            }
        }
        Assignment::parse_document(path, &text)
    }

    fn resolve_at(
        &self,
        path: &Path,
        assignments: Vec<Assignment>,
        depth: usize,
        omissions: &mut Vec<String>,
    ) -> Result<Config> {
        let (bases, rest): (Vec<Assignment>, Vec<Assignment>) =
            assignments.into_iter().partition(names_base);
        let base = match &bases[..] {
            [base] => base,
            [] => {
                let presets = self.presets().join(", ");
                let message = format!(
                    "it names no preset; start it with `extends = \"NAME\"`, where NAME is one of {presets}"
                );
                return Err(Error::in_file(path, message));
            }
            [_, second, ..] => {
                return Err(second.origin.error("give either `study` or `extends`, not both"));
            }
        };
        let name = base
            .value
            .as_str()
            .ok_or_else(|| base.origin.error(format!("`{}` must be a name in quotes", base.key)))?;
        let config = match base.key.as_str() {
            "study" => Config::defaults(self.study(name, &base.origin)?, &self.searches),
            _ => self.load_from(name, &base.origin, depth + 1, omissions)?,
        };
        config.with(&rest)
    }
}

/// Refuses settings that would give other results than the file at `path` asks for.
fn in_full(path: &Path, load: impl FnOnce(&mut Vec<String>) -> Result<Config>) -> Result<Config> {
    let mut omissions = Vec::new();
    let config = load(&mut omissions)?;
    if omissions.is_empty() {
        return Ok(config);
    }
    Err(Error::input(format!(
        "{}\nTo go on without that, translate the file with `morphevo config {} > my.toml` and use \
         my.toml",
        omissions.join("\n"),
        path.display()
    )))
}
