//! A setting with its value, apart from the type that declares it.

use super::{Field, Origin};
use toml::Value as Toml;

/// One resolved setting.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Its dotted name.
    pub key: String,
    /// What it means, on one line.
    pub doc: String,
    /// The bounds on its numbers.
    pub range: Option<(f64, f64)>,
    /// Its value, in the one form that its type writes.
    pub value: Toml,
    /// The layer that set it last.
    pub origin: Origin,
}

impl From<&Field<'_>> for Entry {
    fn from(field: &Field<'_>) -> Self {
        Self {
            key: field.key.clone(),
            doc: field.doc.split_whitespace().collect::<Vec<_>>().join(" "),
            range: field.range,
            value: field.get(),
            origin: Origin::Default,
        }
    }
}
