//! One function filling the stack.

use super::Subject;
use crate::report::{Claim, Class, Confidence, Finding};
use crate::text::code;

pub fn add(_: &Subject<'_>, finding: &mut Finding) {
    let enough = match finding.class {
        Class::StackOverflow => 4,
        Class::InvalidAccess => 24,
        _ => return,
    };
    let Some(stack) = finding.stacks.first() else { return };
    let named = || stack.frames.iter().map(|frame| &frame.location).filter(|place| place.function.is_some());
    let counts = named()
        .take(8)
        .map(|place| (named().filter(|other| other.function == place.function).count(), place));
    if let Some((times, place)) = counts.max_by_key(|(times, _)| *times).filter(|(times, _)| *times >= enough)
    {
        let text = format!(
            "Runaway recursion: {} is on the stack at least {times} times. Check the condition that should end it.",
            code(place.short_name.as_deref().unwrap_or_default())
        );
        finding.causes.insert(0, Claim::new(text, Confidence::Likely, place.evidence.as_slice()));
    }
}
