//! From a [`Job`] to a report, in three steps. It is a pure function of its [`Inputs`].
//!
//! `candidates` merges the folds of one fault, and says whose code each frame is. `rank` weighs each candidate
//! against the rest of the job, which gives the [`Ranking`]. `explain` puts that into words, and changes none of it.
//! What they need to know of a rule is in its typed fields, and nothing here parses the log.

mod candidates;
mod course;
mod explain;
mod rank;

pub use candidates::Candidate;
pub use explain::{Explained, Statement, kernel_label};
pub use rank::{Case, Ranking, echoes_of};

use crate::job::Job;
use crate::knowledge::Knowledge;
use crate::report::{Finding, Role};
use crate::symbols::Resolved;

/// All that a diagnosis depends on.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub job: &'a Job,
    pub knowledge: &'a Knowledge,
    pub resolved: &'a Resolved,
    /// Keys of frames that the user says are not theirs.
    pub disowned: &'a [String],
}

/// A job with its cases ranked, before they are put into words.
#[derive(Clone, Copy)]
pub struct Diagnosis<'a> {
    pub job: &'a Job,
    pub knowledge: &'a Knowledge,
    /// In the order of the report's findings.
    pub cases: &'a [Case],
    resolved: &'a Resolved,
    ranking: &'a Ranking,
}

impl<'a> Diagnosis<'a> {
    /// `ranking` is that of these `inputs`.
    pub fn new(Inputs { job, knowledge, resolved, .. }: Inputs<'a>, ranking: &'a Ranking) -> Self {
        Self { job, knowledge, cases: &ranking.cases, resolved, ranking }
    }

    /// The binary that the finding's blamed line is from, if nothing proves that to be the build that ran.
    pub fn unconfirmed_binary(&self, finding: &Finding) -> Option<&'a str> {
        self.resolved.unconfirmed_source_of(finding.blame.as_ref()?)
    }

    pub fn primary(&self) -> Option<&'a Case> {
        self.cases.first().filter(|case| case.role == Role::Primary)
    }
}
