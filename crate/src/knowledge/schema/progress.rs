//! What programs call the numbers in their progress lines.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// For each measure, its names in lower case, with spaces between them.
pub type ProgressWords = BTreeMap<Measure, String>;

/// What kind of number a name stands for. Of a name's words, the one that comes first here decides.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Measure {
    /// The seconds since the run began.
    Clock,
    /// A setting, a speed or a record, which says nothing of the run's health.
    Ignored,
    Memory,
    Loss,
    /// A temperature, a Courant number or the like, which stays small in a sound run.
    State,
    /// What a solver brings down to zero.
    Residual,
    Energy,
    /// How good a model is.
    Score,
    /// Any other value.
    Other,
    /// What counts the steps. It must be a name's last word.
    Counter,
    /// The same, but only as all of the first name in a line.
    LeadingCounter,
    /// The setting that gives the number of steps, as a whole name.
    TotalSteps,
    TotalEpochs,
}

impl Measure {
    /// Whether it is a result that shows if the calculation is sound.
    pub fn is_telling(self) -> bool {
        matches!(self, Self::Loss | Self::State | Self::Residual | Self::Energy)
    }

    /// Whether it is something that the run works out.
    pub fn is_result(self) -> bool {
        self.is_telling() || matches!(self, Self::Score | Self::Other)
    }
}
