//! NaN or huge numbers in the output just before the fault.

use super::Subject;
use crate::report::{Claim, Class, Confidence, Finding, Party};
use crate::text::{clipped, code};

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let is_about_code = finding
        .responsibility
        .as_ref()
        .is_none_or(|whose| !matches!(whose.party, Party::Setup | Party::Limits | Party::Machine));
    let Some(quote) = subject
        .case
        .event()
        .surroundings
        .as_ref()
        .and_then(|around| around.divergence.as_ref())
        .filter(|_| is_about_code)
    else {
        return;
    };
    let confidence =
        if finding.class == Class::Arithmetic { Confidence::Likely } else { Confidence::Possible };
    let text = format!(
        "The computation had diverged just before: {}. Look for the first step whose numbers went wrong.",
        code(&clipped(&quote.text, 120))
    );
    finding.causes.push(Claim::new(text, confidence, &[subject.line(quote.line)]));
}
