//! The numbers that identify things in a log, kept apart by type.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A process's number within its job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Rank(pub u32);

/// A process id on its host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Pid(pub u32);

/// A memory address. In JSON it is a lower-case hex string, since numbers stop at 2^53.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub u64);

impl Address {
    /// Reads `0x1f`, `1f`, `(nil)`, the kernel's `0x7f2f_cca58000` and HCC's `0x0x2f00`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        if matches!(text, "(nil)" | "nil" | "(null)") {
            return Some(Self(0));
        }
        let digits = text.rsplit(['x', 'X']).next().filter(|digits| !digits.is_empty())?;
        let mut nibbles = digits.chars().filter(|&c| c != '_');
        nibbles.try_fold(0u64, |sum, c| Some(sum.checked_mul(16)? + u64::from(c.to_digit(16)?))).map(Self)
    }

    pub(crate) fn in_page_zero(self) -> bool {
        self.0 < 0x1000
    }
}

impl fmt::Display for Rank {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Pid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:#x}", self.0)
    }
}

impl Serialize for Address {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Address {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).ok_or_else(|| de::Error::custom("not an address"))
    }
}

/// A run of lines in one file. Lines count from 1 and only LF ends one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Span {
    /// An index into [`Report::files`](super::Report::files).
    pub file: usize,
    /// The first line of the run.
    pub first_line: u64,
    /// The last line of the run, inclusive.
    pub last_line: u64,
}

impl Span {
    /// The lines `first_line..=last_line` of `file`.
    pub fn new(file: usize, first_line: u64, last_line: u64) -> Self {
        Self { file, first_line, last_line }
    }

    /// One line of `file`.
    pub fn line(file: usize, line: u64) -> Self {
        Self::new(file, line, line)
    }

    /// Whether the run includes this line.
    pub fn contains(&self, file: usize, line: u64) -> bool {
        self.file == file && (self.first_line..=self.last_line).contains(&line)
    }
}
