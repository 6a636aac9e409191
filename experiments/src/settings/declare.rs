//! The macros with which a study declares its settings, and the list of fields that they yield.

use super::{Invalid, Value};
use std::path::Path;
use toml::Value as Toml;

/// A single setting, or a table of them declared with [`settings!`](crate::settings!).
pub trait Setting {
    /// Adds every single setting at or under `key` to `fields`.
    fn collect<'a>(
        &'a mut self,
        key: String,
        doc: &'static str,
        range: Option<(f64, f64)>,
        fields: &mut Vec<Field<'a>>,
    );

    /// Every single setting, in the order of declaration.
    fn fields(&mut self) -> Vec<Field<'_>> {
        let mut fields = Vec::new();
        self.collect(String::new(), "", None, &mut fields);
        fields
    }

    /// Checks every number against its declared range, as a settings file's are checked. Settings
    /// that a program builds itself have not been.
    fn check_ranges(&mut self) -> Result<(), Invalid> {
        self.fields().iter().try_for_each(|field| {
            let checked = check_range(&field.get(), field.range.unwrap_or((f64::MIN, f64::MAX)));
            checked.map_err(|fault| Invalid::new(&[], format!("`{}`: {fault}", field.key)))
        })
    }
}

/// One setting of a live settings struct.
pub struct Field<'a> {
    /// Its dotted name.
    pub key: String,
    /// Its doc comment.
    pub doc: &'static str,
    /// The bounds on its number, or on each number of its list.
    pub range: Option<(f64, f64)>,
    slot: &'a mut dyn Slot,
}

impl Field<'_> {
    /// The present value.
    pub fn get(&self) -> Toml {
        self.slot.get()
    }

    /// Checks and stores a value. Files that it names are looked for in `folder`.
    pub fn set(&mut self, value: &Toml, folder: &Path) -> Result<(), String> {
        self.slot.set(value, folder)?;
        self.range.map_or(Ok(()), |range| check_range(&self.get(), range))
    }
}

fn check_range(value: &Toml, (low, high): (f64, f64)) -> Result<(), String> {
    let number = match value {
        Toml::Array(items) => return items.iter().try_for_each(|it| check_range(it, (low, high))),
        Toml::Integer(number) => *number as f64,
        Toml::Float(number) => *number,
        _ => return Ok(()),
    };
    if !number.is_finite() {
        Err(format!("expected a number, not {value}"))
    } else if !(low..=high).contains(&number) {
        Err(format!("{value} is out of range; choose from {low} to {high}"))
    } else {
        Ok(())
    }
}

trait Slot {
    fn get(&self) -> Toml;
    fn set(&mut self, value: &Toml, folder: &Path) -> Result<(), String>;
}

impl<T: Value> Slot for T {
    fn get(&self) -> Toml {
        self.write()
    }

    fn set(&mut self, value: &Toml, folder: &Path) -> Result<(), String> {
        T::read(value, folder).map(|value| *self = value)
    }
}

impl<T: Value> Setting for T {
    fn collect<'a>(
        &'a mut self,
        key: String,
        doc: &'static str,
        range: Option<(f64, f64)>,
        fields: &mut Vec<Field<'a>>,
    ) {
        fields.push(Field { key, doc, range, slot: self });
    }
}

/// Declares a table of settings: each with its doc comment, type, default and optional range.
/// A field whose type is another such table becomes a TOML table.
///
/// ```
/// morphevo::settings! {
///     /// The settings of a jumping study.
///     pub struct Settings {
///         /// The number of individuals.
///         population: usize = 50, in 2..=100_000;
///         /// Whether complexity has a cost.
///         cost: bool = false;
///     }
/// }
/// assert_eq!(Settings::default().population, 50);
/// ```
#[macro_export]
macro_rules! settings {
    ($(
        $(#[$meta:meta])*
        $visibility:vis struct $name:ident {
            $($(#[doc = $doc:literal])* $field:ident: $type:ty = $default:expr $(, in $range:expr)?;)*
        }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq)]
        $visibility struct $name {
            $($(#[doc = $doc])* pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }

        impl $crate::settings::Setting for $name {
            fn collect<'a>(
                &'a mut self,
                key: String,
                _: &'static str,
                _: Option<(f64, f64)>,
                fields: &mut Vec<$crate::settings::Field<'a>>,
            ) {
                let dot = if key.is_empty() { "" } else { "." };
                $($crate::settings::Setting::collect(
                    &mut self.$field,
                    format!("{key}{dot}{}", stringify!($field)),
                    concat!($($doc, "\n"),*),
                    None$(.or(Some((*$range.start() as f64, *$range.end() as f64))))?,
                    fields,
                );)*
            }
        }
    )*};
}

/// Declares a setting that is one of a few lower-case names.
///
/// ```
/// morphevo::choice! {
///     /// What the floor is made of.
///     pub enum Floor {
///         /// Grippy.
///         Rubber = "rubber",
///         /// Slippery.
///         Ice = "ice",
///     }
/// }
/// assert_eq!(Floor::Ice.name(), "ice");
/// ```
#[macro_export]
macro_rules! choice {
    ($(
        $(#[$meta:meta])*
        $visibility:vis enum $name:ident { $($(#[$variant_meta:meta])* $variant:ident = $text:literal),* $(,)? }
    )*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        $visibility enum $name { $($(#[$variant_meta])* $variant),* }

        impl $name {
            /// Its name in a settings file.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $text),* }
            }
        }

        impl $crate::settings::Value for $name {
            fn read(
                value: &$crate::settings::toml::Value,
                _: &std::path::Path,
            ) -> ::std::result::Result<Self, String> {
                $crate::settings::choose(value, &[$($text),*]).map(|index| [$(Self::$variant),*][index])
            }

            fn write(&self) -> $crate::settings::toml::Value {
                self.name().into()
            }
        }
    )*};
}
