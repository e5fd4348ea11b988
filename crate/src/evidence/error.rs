//! Why an input is refused.

use std::fmt;

use crate::limits;

/// Why an input cannot be analysed. Any text can; these are the other cases.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputError {
    /// There is nothing but white space.
    Empty,
    /// The file is not text.
    #[non_exhaustive]
    NotText {
        /// What it is instead, such as "a zip archive".
        kind: &'static str,
        /// How to get a log out of it.
        advice: &'static str,
    },
    /// The gzip data is damaged from its start.
    DamagedGzip,
    /// The compressed data inflates past the limit.
    InflatesTooFar,
    /// The job has more files than the limit.
    TooManyFiles,
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => write!(f, "the input is empty"),
            Self::NotText { kind, advice } => write!(f, "this is {kind}, not a text log; {advice}"),
            Self::DamagedGzip => write!(f, "the gzip data is damaged; copy the file again"),
            Self::InflatesTooFar => write!(
                f,
                "the compressed data inflates past the limit ({} GiB, or {} times its size); unpack it first",
                limits::INFLATED_BYTES >> 30,
                limits::INFLATION_RATIO
            ),
            Self::TooManyFiles => write!(f, "a job may have at most {} files", limits::FILES),
        }
    }
}

impl std::error::Error for InputError {}
