//! A pattern with its literals worked out. The build script compiles this file too.

use serde::{Deserialize, Serialize};

/// The shortest literal that the scan can find.
pub const SHORTEST_TRIGGER: usize = 5;

/// A regular expression, and what lets most texts be ruled out without running it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Compiled {
    pub source: String,
    /// Every match holds one of these. Empty if `literal` is to work them out.
    pub required: Vec<String>,
}

/// Whether the scan can find every line that holds one of `literals`.
pub fn are_triggers(literals: &[String]) -> bool {
    shortest(literals) >= SHORTEST_TRIGGER
}

/// The length of the shortest, or 0 if there is none.
pub fn shortest(literals: &[String]) -> usize {
    literals.iter().map(String::len).min().unwrap_or(0)
}
