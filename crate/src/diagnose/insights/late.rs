//! Where it was noticed is not where it happened.

use super::Subject;
use crate::report::{Claim, Confidence, Device, Finding, Owner};
use crate::text::code;

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let event = subject.case.event();
    let is_relayed =
        finding.device == Device::Gpu && finding.blame.is_some() && subject.case.blame().is_none();
    if event.gpu_error.is_some_and(|error| error.sticky) || is_relayed {
        let text = "Kernels run asynchronously, so the call that reported this is usually innocent. The fault is in a kernel launched at or before it.";
        finding.notes.push(subject.claim(text, Confidence::Likely));
    } else if event.rule.late && finding.device == Device::Cpu {
        let frames = finding.stacks.first().map_or(&[][..], |stack| &stack.frames);
        let called = frames
            .iter()
            .take_while(|frame| frame.owner != Owner::User)
            .filter(|frame| frame.owner == Owner::Library);
        if let Some((name, line)) =
            called.filter_map(|frame| frame.location.short_name.as_ref().zip(frame.location.evidence)).last()
        {
            let text = format!(
                "It was only noticed in {}. Nothing implicates that call: the cause came earlier.",
                code(name)
            );
            finding.notes.push(Claim::new(text, Confidence::Likely, &[line]));
        }
    }
    let gave_no_verdict = |case: &&crate::diagnose::Case<'_>| {
        matches!(case.event().rule.id.as_str(), "cuda-checker-no-result" | "cuda-checker-host-died")
    };
    if let Some(checker) = subject
        .diagnosis
        .cases
        .iter()
        .rfind(gave_no_verdict)
        .filter(|_| finding.device == Device::Cpu && !gave_no_verdict(&subject.case))
    {
        let text = "The CUDA checker's empty result is no all-clear: the host process died before it could judge the kernels.";
        finding.notes.push(Claim::new(text, Confidence::Proven, &[checker.fold.last]));
    }
}
