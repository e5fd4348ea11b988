//! GPU code built for another architecture than the GPU's.

use super::Subject;
use crate::report::{Claim, Confidence, Finding};
use crate::text::code;

/// "Invalid device function" and "no kernel image".
const WRONG_ARCHITECTURE: [u32; 2] = [98, 209];

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    if !subject.case.event().gpu_error.is_some_and(|error| WRONG_ARCHITECTURE.contains(&error.number)) {
        return;
    }
    let mut claim = subject
        .claim("The GPU code was compiled for another architecture than this GPU's.", Confidence::Likely);
    if let Some((fold, name)) = subject
        .diagnosis
        .context_folds("gpu-architecture")
        .find_map(|fold| Some((fold, fold.event.fact("architecture")?)))
    {
        let text = format!("{} The log gives this GPU's as {}.", claim.text, code(name));
        claim = Claim::new(text, Confidence::Likely, &[claim.evidence[0], fold.event.span]);
    }
    finding.causes.push(claim);
}
