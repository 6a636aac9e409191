//! The types that a single setting can have.

use super::spelling::{COMMA_HINT, has_comma_between_digits, may_be_thousands};
use super::suggest;
use std::path::Path;
use toml::Value as Toml;

/// The type of one setting.
pub trait Value {
    /// Reads it, or says what was expected. A value that names a file looks for it in `folder`.
    fn read(value: &Toml, folder: &Path) -> Result<Self, String>
    where
        Self: Sized;

    /// Writes it so that [`Value::read`] gives it back. It must name no file, so that a run's
    /// `config.toml` stands alone.
    fn write(&self) -> Toml;
}

impl Value for bool {
    fn read(value: &Toml, _: &Path) -> Result<Self, String> {
        let spelt = value.as_str().and_then(|text| text.to_lowercase().parse().ok());
        value.as_bool().or(spelt).ok_or_else(|| format!("expected true or false, not {value}"))
    }

    fn write(&self) -> Toml {
        Toml::Boolean(*self)
    }
}

impl Value for f64 {
    fn read(value: &Toml, _: &Path) -> Result<Self, String> {
        let number = match value {
            Toml::Float(number) => Some(*number),
            Toml::Integer(number) => Some(*number as f64),
            Toml::String(text) => text.trim().parse().ok(),
            _ => None,
        };
        number.filter(|number| number.is_finite()).ok_or_else(|| {
            let hint = match value.as_str().is_some_and(has_comma_between_digits) {
                true => format!("; {COMMA_HINT}"),
                false => String::new(),
            };
            format!("expected a number, not {value}{hint}")
        })
    }

    fn write(&self) -> Toml {
        Toml::Float(*self)
    }
}

fn whole_number(value: &Toml) -> Result<i64, String> {
    if let Some(text) = value.as_str().filter(|text| may_be_thousands(text)) {
        let (units, thousands) = (&text[..text.len() - ".000".len()], text.replace('.', ""));
        return Err(format!("{text} is ambiguous; write {units} or {thousands}"));
    }
    // Up to here, a float holds every whole number exactly.
    let is_whole = |number: &f64| number.fract() == 0.0 && number.abs() < 9e15;
    let exact = || f64::read(value, Path::new("")).ok().filter(is_whole).map(|it| it as i64);
    let whole = value.as_integer().or_else(exact).filter(|&number| number >= 0);
    whole.ok_or_else(|| format!("expected a whole number, 0 or more, in digits alone, not {value}"))
}

macro_rules! whole_numbers {
    ($($type:ty),*) => {$(
        impl Value for $type {
            fn read(value: &Toml, _: &Path) -> Result<Self, String> {
                whole_number(value)?.try_into().map_err(|_| format!("{value} is too large"))
            }

            fn write(&self) -> Toml {
                Toml::Integer(*self as i64)
            }
        }
    )*};
}
whole_numbers!(u32, u64, usize);

impl Value for String {
    fn read(value: &Toml, _: &Path) -> Result<Self, String> {
        value
            .as_str()
            .map(str::to_owned)
            .ok_or_else(|| format!("expected quoted text, not {value}"))
    }

    fn write(&self) -> Toml {
        Toml::String(self.clone())
    }
}

impl<T: Value> Value for Vec<T> {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        let items = value.as_array().ok_or_else(|| format!("expected a [list], not {value}"))?;
        items.iter().map(|item| T::read(item, folder)).collect()
    }

    fn write(&self) -> Toml {
        Toml::Array(self.iter().map(T::write).collect())
    }
}

impl<T: Value, const N: usize> Value for [T; N] {
    fn read(value: &Toml, folder: &Path) -> Result<Self, String> {
        let items = Vec::<T>::read(value, folder)?;
        items.try_into().map_err(|_| format!("expected a list of {N} values, not {value}"))
    }

    fn write(&self) -> Toml {
        Toml::Array(self.iter().map(T::write).collect())
    }
}

/// The position of `value` among `names`, in any letter case and with `_` for `-`.
pub fn choose(value: &Toml, names: &[&str]) -> Result<usize, String> {
    let given = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let plain = given.trim().to_lowercase().replace('_', "-");
    names.iter().position(|name| *name == plain).ok_or_else(|| {
        format!("`{given}` is not a choice{}", suggest(&plain, names.iter().copied()))
    })
}
