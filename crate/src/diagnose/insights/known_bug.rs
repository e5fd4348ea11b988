//! A stack that matches a known bug, in a version that has it.

use super::Subject;
use crate::diagnose::responsibility::{library_on_the_way, tracker_search};
use crate::knowledge::{Bug, builtin};
use crate::report::{Claim, Confidence, Finding, Frame, Owner, Party, Responsibility, Step};

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    for bug in subject.diagnosis.context.site.bugs.iter().chain(&builtin().bugs) {
        let is_read = subject.case.event().access.is_some_and(|access| !access.write);
        if bug.class.is_some_and(|class| class != finding.class) || (bug.write && is_read) {
            continue;
        }
        let Some(frame) = finding.stacks.first().and_then(|stack| first_match(bug, &stack.frames)) else {
            continue;
        };
        let component = subject
            .diagnosis
            .environment
            .iter()
            .find(|component| Some(&component.name) == bug.library.as_ref());
        let affected = component.and_then(|component| is_affected(bug, &component.version));
        if affected == Some(false) {
            continue;
        }
        let mut text = format!("This matches a known bug: {}.", bug.title.trim_end_matches('.'));
        if let Some((library, fixed)) = bug.library.as_ref().zip(bug.fixed.as_ref()) {
            text += &format!(" It is fixed in {library} {fixed}");
            text += &component.map_or("; the log does not show your version.".to_owned(), |ours| {
                format!(", and you have {}.", ours.version)
            });
        }
        let evidence: Vec<_> = frame
            .location
            .evidence
            .into_iter()
            .chain(component.into_iter().flat_map(|ours| ours.evidence.clone()))
            .collect();
        let confidence =
            if affected.is_some() || bug.fixed.is_none() { Confidence::Likely } else { Confidence::Possible };
        let library = library_on_the_way(finding).map(|(_, library)| library);
        finding.responsibility = Some(Responsibility {
            party: Party::Library,
            claim: Claim {
                group: bug.group.clone(),
                ..Claim::new("A known bug in a library, not in your code.", confidence, &evidence)
            },
            library: bug.library.clone().or(library.map(|library| library.name.clone())),
            tracker_search: library.and_then(tracker_search),
        });
        finding.causes.push(Claim {
            url: bug.url.clone(),
            group: bug.group.clone(),
            ..Claim::new(text, confidence, &evidence)
        });
        let step = |text: &str, command: Option<String>| Step {
            text: text.to_owned(),
            command,
            url: None,
            group: bug.group.clone(),
        };
        finding.next.extend((!bug.advice.is_empty()).then(|| step(&bug.advice, bug.command.clone())));
        finding.next.extend(bug.workaround.as_ref().map(|workaround| step(workaround, None)));
        return;
    }
}

/// The frame that matches the bug's first, if all of its frames are in the stack in order.
fn first_match<'a>(bug: &Bug, frames: &'a [Frame]) -> Option<&'a Frame> {
    let has =
        |frame: &Frame, part: &str| frame.location.function.as_ref().is_some_and(|name| name.contains(part));
    let mut frames = frames.iter().filter(|frame| frame.owner != Owner::Handler);
    let (first, callers) = bug.frames.split_first()?;
    let found = if bug.innermost {
        frames.next().filter(|frame| has(frame, first))
    } else {
        frames.find(|frame| has(frame, first))
    };
    found.filter(|_| callers.iter().all(|part| frames.any(|frame| has(frame, part))))
}

/// `None` if the version is too inexact to tell, as `4.1` is for a fix in 4.1.3.
fn is_affected(bug: &Bug, version: &str) -> Option<bool> {
    let parts = |text: &str| -> Vec<u32> { text.split('.').map_while(|part| part.parse().ok()).collect() };
    let ours = parts(version);
    let is_before = |bound: &String| {
        let bound = parts(bound);
        let is_undecided =
            bound.strip_prefix(&ours[..]).is_some_and(|rest| rest.iter().any(|&part| part > 0));
        (!is_undecided).then(|| ours[..] < bound[..bound.len().min(ours.len())])
    };
    Some(
        !bug.since.as_ref().map_or(Some(false), is_before)?
            && bug.fixed.as_ref().map_or(Some(true), is_before)?,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn compares_only_as_exactly_as_the_version_is_known() {
        let bug = Bug { since: Some("2.0.0".into()), fixed: Some("4.1.3".into()), ..Bug::default() };
        let verdicts = ["1.10.7", "2.0", "3.0.0", "4.0", "4.1", "4.1.2", "4.1.3", "5.0"]
            .map(|version| is_affected(&bug, version));
        assert_eq!(
            verdicts,
            [Some(false), Some(true), Some(true), Some(true), None, Some(true), Some(false), Some(false)]
        );
    }
}
