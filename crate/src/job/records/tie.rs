//! How a row of a record stands to the job.

use std::mem::Discriminant;

use compact_str::CompactString;

use crate::job::ids::ShownBy;
use crate::read::JobId;
use crate::report::{Confidence, Pid};

#[derive(Clone, Debug)]
pub struct Tie {
    pub bond: Bond,
    /// What of the job the row was compared with.
    pub evidence: Vec<ShownBy>,
}

#[derive(Clone, Debug)]
pub enum Bond {
    /// There is nothing but the record.
    Alone,
    Own(Shared, Confidence),
    /// Nothing shows whether it is about this job.
    Unmatched {
        /// Whether something speaks against it, though too little to set it aside.
        is_doubted: bool,
    },
    /// It is about something else.
    Other(Vec<Mismatch>),
}

/// What a row has in common with the job.
#[derive(Clone, Copy, Debug)]
pub enum Shared {
    Job(JobId),
    Pid(Pid),
    ProgramAndTime,
    /// Enough for a fault of the machine, which hits every job on it.
    Time,
}

#[derive(Clone, Debug)]
pub enum Mismatch {
    Job {
        named: JobId,
        ours: JobId,
    },
    /// Nothing says which of a record's jobs this one is, and another failed later.
    NotLast {
        named: JobId,
        meant: JobId,
    },
    /// It is this many seconds after the job's nearest time.
    Time(i64),
    Pid(Pid),
    Host(CompactString),
    Program(CompactString),
}

/// Rows are one finding only if they agree in this.
#[derive(PartialEq, Eq, Hash)]
pub struct Sort {
    is_doubted: bool,
    mismatch: Option<Discriminant<Mismatch>>,
}

impl Tie {
    pub fn of(bond: Bond) -> Self {
        Self { bond, evidence: Vec::new() }
    }

    /// Whether the row counts as the job's own lines do.
    pub fn is_own(&self) -> bool {
        matches!(self.bond, Bond::Alone | Bond::Own(..))
    }

    /// The most that can be claimed of the row.
    pub fn confidence(&self) -> Confidence {
        match self.bond {
            Bond::Alone | Bond::Other(_) => Confidence::Proven,
            Bond::Own(_, confidence) => confidence,
            Bond::Unmatched { .. } => Confidence::Possible,
        }
    }

    /// `None` for a row that counts as the job's own lines do.
    pub fn sort(&self) -> Option<Sort> {
        match &self.bond {
            Bond::Alone | Bond::Own(..) => None,
            Bond::Unmatched { is_doubted } => Some(Sort { is_doubted: *is_doubted, mismatch: None }),
            Bond::Other(all) => {
                Some(Sort { is_doubted: true, mismatch: all.first().map(std::mem::discriminant) })
            }
        }
    }
}
