//! Whether a fault points at the user's code, a library, the set-up, the job's limits or the machine.

use super::Case;
use super::ownership::library_named;
use crate::knowledge::{Library, Nature, builtin};
use crate::report::{Claim, Confidence, Finding, Frame, Owner, Party, Responsibility, Span};
use crate::text::code;

pub fn of(case: &Case<'_>, finding: &Finding) -> Responsibility {
    let rule = &case.event().rule;
    let first: Vec<Span> = finding.evidence.iter().copied().take(1).collect();
    let by_kind = rule.party.or_else(|| builtin().classes.get(&case.class)?.party);
    let Some(party) = by_kind.or((case.nature == Nature::Reaction).then_some(Party::Unknown)) else {
        return by_stack(case, finding, &first);
    };
    let text = match party {
        Party::YourCode => "It points at your program or its input.",
        Party::Library => "It points at a library or tool, not at your code.",
        Party::Setup => {
            "It points at how the program was built, installed or launched, not at a line of your code."
        }
        Party::Limits => "The job needed more than it was given.",
        Party::Machine => "It points at the machine, not at your code. Tell its administrators.",
        Party::Unknown => "This log does not show whose problem it is.",
    };
    let confidence = if matches!(case.nature, Nature::Verdict | Nature::Stop) {
        Confidence::Proven
    } else {
        Confidence::Likely
    };
    Responsibility { party, claim: Claim::new(text, confidence, &first), ..Responsibility::default() }
}

/// The innermost frame between the fault and the user's code that is in a library with logic of its own.
pub fn library_on_the_way(finding: &Finding) -> Option<(&Frame, &'static Library)> {
    let frames = finding.stacks.first()?.frames.iter().take_while(|frame| frame.owner != Owner::User);
    let known = frames
        .filter(|frame| frame.owner == Owner::Library)
        .filter_map(|frame| Some((frame, library_named(frame)?)));
    known.into_iter().find(|(_, library)| !library.runtime)
}

pub fn tracker_search(library: &Library) -> Option<String> {
    library.github.as_ref().map(|repository| format!("https://github.com/{repository}/issues?q="))
}

fn by_stack(case: &Case<'_>, finding: &Finding, first: &[Span]) -> Responsibility {
    let event = case.event();
    let library = library_on_the_way(finding).map(|(_, library)| library);
    let is_late = event.rule.late || event.gpu_error.is_some_and(|error| error.sticky);
    let mine = finding
        .blame
        .as_ref()
        .map(|blame| code(&blame.short_name.clone().or_else(|| blame.position()).unwrap_or_default()));
    let (party, confidence, text) = match (mine, library) {
        (Some(mine), _) if is_late => (
            Party::YourCode,
            Confidence::Likely,
            format!("Probably your code, but earlier than {mine}: that is only where it surfaced."),
        ),
        (Some(mine), Some(library)) => (
            Party::YourCode,
            Confidence::Possible,
            format!(
                "It happened inside {}, called from your {mine}. Most faults in a library come from what it was passed, so check that first.",
                library.name
            ),
        ),
        (Some(mine), None) => (Party::YourCode, Confidence::Likely, format!("It happened in your {mine}.")),
        (None, Some(library)) if !is_late => (
            Party::Library,
            Confidence::Possible,
            format!(
                "It happened inside {}, and the log shows no frame of yours. What you passed it may still be the cause.",
                library.name
            ),
        ),
        _ => (
            Party::Unknown,
            Confidence::Possible,
            "This kind of fault is usually in the program itself, but the log shows no frame of yours."
                .to_owned(),
        ),
    };
    let evidence: Vec<_> = finding.blame.as_ref().and_then(|blame| blame.evidence).into_iter().collect();
    Responsibility {
        party,
        claim: Claim::new(text, confidence, if evidence.is_empty() { first } else { &evidence }),
        library: library.map(|library| library.name.clone()),
        tracker_search: library.and_then(tracker_search),
    }
}
