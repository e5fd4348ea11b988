//! Whether a fault points at the user's code, a library, the set-up, the job's limits or the machine.

use super::known_bug::KnownBug;
use crate::diagnose::Case;
use crate::diagnose::course::{Course, State};
use crate::job::Ran;
use crate::knowledge::{Knowledge, Library, Nature, Trait};
use crate::report::{Claim, Class, Confidence, Finding, Owner, Party, Responsibility};
use crate::text::code;

pub fn of(
    case: &Case,
    finding: &Finding,
    bug: Option<&KnownBug<'_>>,
    running: Option<&Ran>,
    knowledge: &Knowledge,
) -> Responsibility {
    let library = library_on_the_way(finding, knowledge);
    if let Some(known) = bug {
        let text = "A known bug in a library, not in your code.";
        let claim = Claim::new("whose-known-bug", text, known.confidence, &known.evidence);
        return Responsibility {
            party: Party::Library,
            claim: Claim { group: known.bug.group.clone(), ..claim },
            library: known.bug.library.clone().or(library.map(|library| library.name.clone())),
            tracker_search: library.and_then(tracker_search),
        };
    }
    match case.party_of_kind(knowledge) {
        Some(party) => by_kind(party, case, finding),
        None if case.nature == Nature::Reaction => by_kind(Party::Unknown, case, finding),
        None => match running {
            Some(ran) if finding.blame.is_none() => in_application(&ran.program.name, finding),
            _ => by_stack(case, finding, library),
        },
    }
}

/// A job that ran out of time needed more only if it was getting somewhere.
pub fn allow_for(case: &Case, course: &Course<'_>, whose: &mut Responsibility) {
    let Some(timing) = &course.timing else { return };
    if case.class != Class::TimeLimit || whose.party != Party::Limits {
        return;
    }
    let (party, id, text, confidence) = match timing.state {
        _ if course.blow_up.is_some() => (
            Party::Calculation,
            "whose-failed-first",
            "The calculation had failed before the job was ended.",
            Confidence::Likely,
        ),
        State::Hung => (
            Party::Unknown,
            "whose-hang",
            "The run had hung, so the limit is not the problem. The log does not show what it waited for.",
            Confidence::Likely,
        ),
        State::Working => return,
        State::Untimed => (
            Party::Limits,
            "whose-limits",
            "The job needed more than it was given, unless it had hung.",
            Confidence::Likely,
        ),
        State::Silent(_) | State::Unaccounted(_) => (
            Party::Limits,
            "whose-limits",
            "The job needed more than it was given, or it had hung.",
            Confidence::Possible,
        ),
    };
    whose.party = party;
    whose.claim = Claim::new(id, text, confidence.max(whose.claim.confidence), &whose.claim.evidence);
}

/// The innermost library between the fault and the user's code that has logic of its own.
pub fn library_on_the_way<'a>(finding: &Finding, knowledge: &'a Knowledge) -> Option<&'a Library> {
    let frames = finding.stacks.first()?.frames.iter().take_while(|frame| frame.owner != Owner::User);
    let mut libraries =
        frames.filter(|frame| frame.owner == Owner::Library).filter_map(|frame| knowledge.library_of(frame));
    libraries.find(|library| !library.runtime)
}

fn tracker_search(library: &Library) -> Option<String> {
    library.github.as_ref().map(|repository| format!("https://github.com/{repository}/issues?q="))
}

fn by_kind(party: Party, case: &Case, finding: &Finding) -> Responsibility {
    let (id, text) = match party {
        Party::YourCode => ("whose-program", "It points at your program or its input."),
        Party::Library => ("whose-library", "It points at a library or tool, not at your code."),
        Party::Setup => (
            "whose-setup",
            "It points at how the program was built, installed or launched, not at a line of your code.",
        ),
        Party::Limits => ("whose-limits", "The job needed more than it was given."),
        Party::Machine => {
            ("whose-machine", "It points at the machine, not at your code. Tell its administrators.")
        }
        Party::Input => ("whose-input", "The program objects to the files or the options that it was given."),
        Party::Calculation => (
            "whose-calculation",
            "Look at where the calculation starts from, its step size and its solver's settings.",
        ),
        Party::Environment => {
            ("whose-environment", "It points at the job's environment: its modules, packages and paths.")
        }
        Party::Application => ("whose-application", "It points at the application, not at code of yours."),
        Party::Unknown => ("whose-unknown", "This log does not show whose problem it is."),
    };
    let is_stated = matches!(case.nature, Nature::Verdict | Nature::Stop);
    let confidence = if is_stated { Confidence::Proven } else { Confidence::Likely };
    let confidence = if case.fold.tie.is_some() { confidence.max(finding.confidence) } else { confidence };
    Responsibility {
        party,
        claim: Claim::new(id, text, confidence, &finding.evidence[..1]),
        ..Responsibility::default()
    }
}

fn in_application(name: &str, finding: &Finding) -> Responsibility {
    let text = format!(
        "It happened while {name} was running. The cause is more often its input or how it was started than a bug."
    );
    let claim = Claim::new("whose-application-run", text, Confidence::Possible, &finding.evidence[..1]);
    Responsibility { party: Party::Application, claim, ..Responsibility::default() }
}

fn by_stack(case: &Case, finding: &Finding, library: Option<&Library>) -> Responsibility {
    use Confidence::{Likely, Possible};
    let is_late = case.rule().is(Trait::Late) || case.event().has_sticky_error();
    let blame = finding.blame.as_ref();
    let mine =
        blame.map(|blame| code(&blame.short_name.clone().or_else(|| blame.position()).unwrap_or_default()));
    let evidence = [blame.and_then(|blame| blame.evidence).unwrap_or(finding.evidence[0])];
    let is_in_disowned_code = case.frames_below_own_code().any(|frame| frame.owner == Owner::Disowned);
    let (party, claim) = match (mine, library.map(|library| &library.name)) {
        (Some(place), _) if let Some(application) = &finding.application => {
            let text = format!(
                "{application} stopped at its {place}. That is where it noticed the problem, which may well be in its input."
            );
            (Party::Application, Claim::new("whose-application-frame", text, Possible, &evidence))
        }
        (Some(mine), _) if is_late => {
            let text =
                format!("Probably your code, but earlier than {mine}: that is only where it surfaced.");
            (Party::YourCode, Claim::new("whose-earlier-code", text, Likely, &evidence))
        }
        (Some(mine), Some(library)) => {
            let text = format!(
                "It happened inside {library}, called from your {mine}. Most faults in a library come from what it was passed, so check that first."
            );
            (Party::YourCode, Claim::new("whose-call", text, Possible, &evidence))
        }
        (Some(mine), None) if is_in_disowned_code => {
            let text = format!(
                "It happened in code that is marked as not yours, called from your {mine}. Check what was passed to it first."
            );
            (Party::YourCode, Claim::new("whose-disowned-call", text, Possible, &evidence))
        }
        (Some(mine), None) => (
            Party::YourCode,
            Claim::new("whose-frame", format!("It happened in your {mine}."), Likely, &evidence),
        ),
        (None, Some(library)) if !is_late => {
            let text = format!(
                "It happened inside {library}, and the log shows no frame of yours. What you passed it may still be the cause."
            );
            (Party::Library, Claim::new("whose-library-frames", text, Possible, &evidence))
        }
        _ => {
            let text =
                "This kind of fault is usually in the program itself, but the log shows no frame of yours.";
            (Party::Unknown, Claim::new("whose-no-frame", text, Possible, &evidence))
        }
    };
    Responsibility {
        party,
        claim,
        library: library.map(|library| library.name.clone()),
        tracker_search: library.and_then(tracker_search),
    }
}
