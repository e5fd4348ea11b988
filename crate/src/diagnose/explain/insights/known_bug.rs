//! What a known bug is, and what to do about it.

use super::{Remark, Statement, Subject};
use crate::report::Step;

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some(known) = subject.known_bug else { return Vec::new() };
    let (bug, title) = (known.bug, known.bug.title.trim_end_matches('.'));
    let mut cause = match (&bug.library, &bug.fixed, known.component) {
        (Some(library), Some(fixed), Some(ours)) => Statement::new(
            &format!("known-bug-in-your-version.{}", bug.id),
            "This matches a known bug: {title}. It is fixed in {library} {fixed}, and you have {version}.",
            &[("title", &title), ("library", library), ("fixed", fixed), ("version", &ours.version)],
        ),
        (Some(library), Some(fixed), None) => Statement::new(
            &format!("known-bug-in-some-versions.{}", bug.id),
            "This matches a known bug: {title}. It is fixed in {library} {fixed}; the log does not show your version.",
            &[("title", &title), ("library", library), ("fixed", fixed)],
        ),
        _ => Statement::new(
            &format!("known-bug.{}", bug.id),
            "This matches a known bug: {title}.",
            &[("title", &title)],
        ),
    };
    (cause.claim.url, cause.claim.group) = (bug.url.clone(), bug.group.clone());
    let step = |text: &str, command| {
        Remark::Step(Step { text: text.to_owned(), command, group: bug.group.clone(), ..Step::default() })
    };
    let mut remarks = vec![Remark::Cause(cause.rests_on(&known.evidence, known.confidence))];
    if !bug.advice.is_empty() {
        remarks.push(step(&bug.advice, bug.command.clone()));
    }
    remarks.extend(bug.workaround.as_ref().map(|workaround| step(workaround, None)));
    remarks
}
