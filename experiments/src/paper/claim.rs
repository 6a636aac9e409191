//! A paper's claims, in a form that a report can judge.

use toml::Value as Toml;

/// A condition of a sweep, by its value of each of the paper's factors.
pub type Condition = Vec<(&'static str, Toml)>;
/// A baseline, and the condition that is set against it.
pub type Pair = [Condition; 2];

/// One row of a report's table of claims. A sweep that lacks its conditions leaves it out.
#[derive(Clone, Debug, PartialEq)]
pub struct Claim {
    /// The claim in words.
    pub text: String,
    /// What it says of the difference.
    pub expected: Expected,
    /// The column of `runs.csv` that is judged. If it is from fresh trials, the values that the
    /// robots were picked on are shown beside it.
    pub column: &'static str,
    /// What ends a phrase such as "12% lower": `with the cost`.
    pub treated: &'static str,
    /// The runs that are compared.
    pub evidence: Evidence,
}

/// What a claim says of a difference.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Expected {
    /// A rise.
    Higher,
    /// A fall.
    Lower,
    /// None beyond the margin, overall or in any part.
    Same,
    /// No rise beyond the margin, overall or in any part.
    NotHigher,
    /// None that has one direction in all parts.
    Unsteady,
    /// A change of about this many percent.
    About(f64),
    /// Nothing: the row helps to read the others, and gets no verdict.
    Unstated,
}

/// The runs on which a claim is judged. Conditions that a sweep lacks are passed over.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// Each seed's mean over these pairs. The single pairs are the claim's parts.
    Pooled(Vec<Pair>),
    /// The pair at this place, with Holm's correction over all of them.
    OneOf(usize, Vec<Pair>),
    /// In these conditions, the end of a line fitted to each run's greatest complexity against its
    /// start. The claim's column must be `max_complexity`.
    Trend(Window, Vec<Condition>),
}

/// A stretch of each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Window {
    /// All generations.
    Whole,
    /// The later half, which leaves out the drift away from the founders.
    SecondHalf,
}

impl Window {
    /// Both stretches.
    pub const ALL: [Self; 2] = [Self::Whole, Self::SecondHalf];

    /// Its name in a table.
    pub fn name(self) -> &'static str {
        ["Whole run", "Second half"][self as usize]
    }
}
