//! What a report says of the run that worked, besides what changed since.

use serde::{Deserialize, Serialize};

use super::Claim;

/// The comparison with a run that worked. Its claims cite that run's lines as [`Citation`](super::Citation)s.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The name of that run's log or folder.
    pub name: String,
    /// Why the comparison may mislead: that run has a fault too, or is another program's.
    pub doubts: Vec<Claim>,
    /// Where the runs part, that nothing differs, or what was not compared.
    pub notes: Vec<Claim>,
}
