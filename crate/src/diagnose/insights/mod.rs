//! One small file for each thing that can be said about a finding when its evidence has a certain pattern.

mod address;
mod architecture;
mod divergence;
mod fragmentation;
pub mod kernel;
mod known_bug;
mod late;
mod mixed_libraries;
mod one_node;
mod overrun;
mod own_message;
mod recursion;
mod silent_ranks;
mod wrong_memory;

use super::{Case, Diagnosis};
use crate::report::{Claim, Confidence, Finding, Span};

/// The case being written up, and what surrounds it.
pub struct Subject<'a> {
    pub case: &'a Case<'a>,
    /// Other reports of the same death.
    pub echoes: &'a [&'a Case<'a>],
    pub diagnosis: &'a Diagnosis<'a>,
}

impl<'a> Subject<'a> {
    pub fn with_echoes(&self) -> impl Iterator<Item = &'a Case<'a>> {
        [self.case].into_iter().chain(self.echoes.iter().copied())
    }

    fn line(&self, number: u64) -> Span {
        Span::line(self.case.event().span.file, number)
    }

    /// A claim that rests on the report's own lines.
    fn claim(&self, text: impl Into<String>, confidence: Confidence) -> Claim {
        Claim::new(text, confidence, &self.case.event().lines[..1])
    }
}

/// In the order in which their claims are shown.
const INSIGHTS: [fn(&Subject<'_>, &mut Finding); 13] = [
    known_bug::add,
    own_message::add,
    late::add,
    address::add,
    kernel::describe,
    wrong_memory::add,
    overrun::add,
    recursion::add,
    divergence::add,
    fragmentation::add,
    architecture::add,
    silent_ranks::add,
    one_node::add,
];

pub fn add_all(subject: &Subject<'_>, finding: &mut Finding) {
    INSIGHTS.iter().for_each(|add| add(subject, finding));
}

/// What is worth fixing but is not the fault, and so comes after the advice on that.
pub fn add_asides(subject: &Subject<'_>, finding: &mut Finding) {
    mixed_libraries::add(subject, finding);
}
