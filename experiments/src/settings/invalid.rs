//! The error of settings that cannot go together.

/// A setting whose value cannot go with the others'.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Invalid {
    /// The settings involved. The error points at the first that the user gave.
    pub keys: Vec<&'static str>,
    /// What is wrong, and what to do.
    pub message: String,
}

impl Invalid {
    /// Blames the settings named by `keys`.
    pub fn new(keys: &[&'static str], message: impl Into<String>) -> Self {
        Self { keys: keys.to_vec(), message: message.into() }
    }
}
