//! TOML values as they were typed. Much of the world writes 0,5 for a half and 1.000 for a
//! thousand, and TOML would read both as something else without a word.

use crate::files::BACKSLASH_HINT;
use serde::Deserialize;
use toml::de::{DeValue, ValueDeserializer};
use toml::{Spanned, Value as Toml};

pub(super) const COMMA_HINT: &str = "put a point before decimals, and nothing between thousands";

/// The value that was parsed from `source`, or else an offset in `source` and the fault there.
///
/// A number such as 1.000 stays text, since only its setting's type can tell whether it is clear.
pub(super) fn read(value: Spanned<DeValue>, source: &str) -> Result<Toml, (usize, String)> {
    let span = value.span();
    match value.into_inner() {
        DeValue::Array(items) => {
            check_commas(&items, source)?;
            items
                .into_iter()
                .map(|item| read(item, source))
                .collect::<Result<_, _>>()
                .map(Toml::Array)
        }
        DeValue::Float(_) if may_be_thousands(&source[span.clone()]) => Ok(source[span].into()),
        other => Toml::deserialize(ValueDeserializer::from(Spanned::new(span.clone(), other)))
            .map_err(|error| (span.start, error.message().to_owned())),
    }
}

/// A value on the command line: TOML if it is TOML, and a bare word or path if not.
pub(super) fn argument(text: &str) -> Result<Toml, String> {
    let text = text.trim();
    match DeValue::parse(text) {
        Ok(value) => read(value, text).map_err(|(_, message)| message),
        Err(error) if text.starts_with('[') => Err(format!(
            "this is not a list ({}); write one as in '[0.5, 2]' or '[\"a\", \"b\"]'",
            error.message().trim()
        )),
        // Rust reads numbers such as `.5` and `007` that TOML does not.
        Err(_) => {
            let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
            Ok(number.map_or_else(|| Toml::from(text), Toml::from))
        }
    }
}

/// Refuses `[0,5, 2]`, where a bare comma joins two numbers and a comma with a blank parts others.
/// `[0,5,2]` and `[0, 5, 2]` are plain lists.
fn check_commas(items: &[Spanned<DeValue>], source: &str) -> Result<(), (usize, String)> {
    let groups = || items.chunk_by(|left, right| left.span().end + 1 == right.span().start);
    let pairs = groups().filter(|group| group.len() == 2 && items.len() > 2);
    for span in pairs.map(|pair| pair[0].span().start..pair[1].span().end) {
        let text = &source[span.clone()];
        if has_comma_between_digits(text) && text.replace(',', ".").parse::<f64>().is_ok() {
            let advice = format!("{COMMA_HINT}, or a blank after every comma of the list");
            return Err((span.start, format!("`{text}` could be one number or two; {advice}")));
        }
    }
    Ok(())
}

/// Whether `text` is a whole number both as a decimal and as thousands, as 12.000 is.
pub(super) fn may_be_thousands(text: &str) -> bool {
    text.strip_suffix(".000").is_some_and(|units| matches!(units.parse(), Ok(1..=999)))
}

pub(super) fn has_comma_between_digits(text: &str) -> bool {
    let is_match = |it: &[u8]| it[0].is_ascii_digit() && it[1] == b',' && it[2].is_ascii_digit();
    text.as_bytes().windows(3).any(is_match)
}

/// The likeliest cure for a line that is not TOML.
pub(super) fn hint(line: &str) -> &'static str {
    if line.contains('\\') && line.contains('"') {
        BACKSLASH_HINT
    } else if line.contains(['“', '”', '„', '‘', '’', '−', '–', '\u{a0}']) {
        "a word processor has changed its quotes, dashes or blanks; type plain ones"
    } else if has_comma_between_digits(line) {
        COMMA_HINT
    } else {
        "a line is `key = value`, with text in quotes and true or false in lower case"
    }
}
