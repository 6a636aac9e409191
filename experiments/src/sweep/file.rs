//! Reading and writing a design as TOML.

use super::{Analysis, Design, Factor, Level};
use crate::settings::extending::{extended_file, names_base};
use crate::settings::{Assignment, Entry, Origin, Setting};
use crate::{Catalog, Config, Result, files};
use std::path::Path;
use toml::Value as Toml;

/// The papers' designs: each a name and its TOML.
pub const PRESETS: [(&str, &str); 3] = [
    ("locomotion-study", include_str!("presets/locomotion-study.toml")),
    ("gathering-study", include_str!("presets/gathering-study.toml")),
    ("lamarckism-study", include_str!("presets/lamarckism-study.toml")),
];

/// Whether `name` is one of [`PRESETS`].
pub fn is_preset(name: &str) -> bool {
    PRESETS.iter().any(|(preset, _)| preset.eq_ignore_ascii_case(name))
}

/// Whether `source` is a preset or file of a sweep, even a faulty one, and not of a single run.
pub(crate) fn names_sweep(catalog: &Catalog, source: &str) -> bool {
    let has_sweep_keys = || {
        let path = Path::new(source);
        let assignments =
            files::read_text(path).and_then(|text| Assignment::parse_document(path, &text));
        assignments.is_ok_and(|all| {
            all.iter().any(|it| it.key == "runs" || it.key.starts_with("factors."))
        })
    };
    // A pipe can be read only once.
    let is_readable_again = is_preset(source) || Path::new(source).is_file();
    is_readable_again
        && catalog.load(source).is_err()
        && (has_sweep_keys() || Design::load(catalog, source).is_ok())
}

impl Design {
    /// The design in a sweep preset or file. Whatever [`Catalog::load`] reads is a design too,
    /// with no factors.
    pub fn load(catalog: &Catalog, source: &str) -> Result<Self> {
        Loader { catalog, depth: 0 }.load(source, &Origin::Default)
    }

    /// The design in TOML `text`. Errors name `path`.
    pub fn parse(catalog: &Catalog, path: &Path, text: &str) -> Result<Self> {
        let assignments = Assignment::parse_document(path, text)?;
        Loader { catalog, depth: 0 }.resolve(path, assignments)
    }

    /// A file that gives this design back, with every setting and its comment.
    pub fn to_toml(&self) -> String {
        format!("{}\n{}{}", self.counts(), self.base.to_toml(), self.tables(true))
    }

    /// A file that gives this design back, with only what differs from the study's preset.
    pub fn to_brief_toml(&self, catalog: &Catalog) -> Result<String> {
        let changes = changes(catalog, &self.base)?;
        let fixed = changes.iter().filter(|entry| self.factor(&entry.key).is_none());
        let settings: String =
            fixed.map(|entry| format!("{} = {}\n", entry.key, entry.value)).collect();
        let study = Toml::from(self.base.study());
        Ok(format!("extends = {study}\n{}{settings}{}", self.counts(), self.tables(false)))
    }

    fn counts(&self) -> String {
        let version = self.model_version.map(|version| format!("model_version = {version}\n"));
        format!("{}runs = {}\n", version.unwrap_or_default(), self.runs)
    }

    fn tables(&self, with_defaults: bool) -> String {
        let list = |factor: &Factor, item: fn(&Level) -> Toml| {
            format!("{} = {}\n", factor.key, Toml::Array(factor.levels.iter().map(item).collect()))
        };
        let factors = self.factors.iter().map(|factor| list(factor, |level| level.value.clone()));
        let renamed =
            self.factors.iter().filter(|factor| factor.levels.iter().any(Level::is_renamed));
        let names = renamed.map(|factor| list(factor, |level| level.name.as_str().into()));
        let (mut analysis, mut defaults) = (self.analysis.clone(), Analysis::default());
        let report = (analysis.fields().into_iter().zip(defaults.fields()))
            .filter(|(field, default)| with_defaults || field.get() != default.get())
            .map(|(field, _)| format!("{} = {}\n", field.key, field.get()));

        let tables: [(&str, String); 3] = [
            ("factors", factors.collect()),
            ("names", names.collect()),
            ("report", report.collect()),
        ];
        let filled = tables.into_iter().filter(|(_, lines)| !lines.is_empty());
        filled.map(|(name, lines)| format!("\n[{name}]\n{lines}")).collect()
    }
}

/// The settings on which `config` differs from the preset that is named after its study.
pub(crate) fn changes(catalog: &Catalog, config: &Config) -> Result<Vec<Entry>> {
    let preset = catalog.load(config.study())?;
    Ok(config.differences(&preset).into_iter().map(|(entry, _)| entry.clone()).collect())
}

/// The preset of its study from which a design's fixed settings differ least, and those that do.
pub(crate) fn nearest_preset(
    catalog: &Catalog,
    design: &Design,
) -> Result<(&'static str, Vec<Entry>)> {
    let mut presets = Vec::new();
    for name in catalog.presets() {
        let preset = catalog.load(name)?;
        if preset.study() == design.base.study() {
            let changes = design.base.differences(&preset).into_iter().map(|(it, _)| it.clone());
            let is_fixed = |it: &Entry| it.key != "seed" && design.factor(&it.key).is_none();
            presets.push((name, Vec::from_iter(changes.filter(is_fixed))));
        }
    }
    Ok(presets.into_iter().min_by_key(|(_, changes)| changes.len()).expect("a study is a preset"))
}

struct Loader<'a> {
    catalog: &'a Catalog,
    depth: usize,
}

impl Loader<'_> {
    fn load(&mut self, source: &str, origin: &Origin) -> Result<Design> {
        let is_source = |name: &str| name.eq_ignore_ascii_case(source);
        self.depth += 1;
        if let Some((name, text)) = PRESETS.iter().find(|(name, _)| is_source(name)) {
            return self
                .resolve(Path::new(name), Assignment::parse_document(Path::new(name), text)?);
        } else if self.catalog.presets().into_iter().any(is_source) {
            return self.catalog.load(source).map(Design::new);
        }
        let presets = PRESETS.iter().map(|(name, _)| *name).chain(self.catalog.presets());
        let path = extended_file(source, origin, self.depth, presets.collect())?;
        match Assignment::parse_document(&path, &files::read_text(&path)?) {
            Ok(assignments) if assignments.iter().any(names_base) => {
                self.resolve(&path, assignments)
            }
            // It may be another program's file. If not, the catalog says what is wrong with it.
            _ => self.catalog.load(&path.to_string_lossy()).map(Design::new),
        }
    }

    fn resolve(&mut self, path: &Path, assignments: Vec<Assignment>) -> Result<Design> {
        let (bases, rest): (Vec<Assignment>, Vec<Assignment>) =
            assignments.into_iter().partition(names_base);
        let design = match &bases[..] {
            [Assignment { key, value: Toml::String(source), origin }] if key == "extends" => {
                self.load(source, origin)?
            }
            _ => Design::new(self.catalog.resolve(path, bases)?),
        };
        design.with(&rest)
    }
}
