//! When the numbers went wrong: by the run's progress lines, or else by a line just before the fault.

use super::{Remark, Statement, Subject};
use crate::job::{BlowUp, Reading, Track};
use crate::knowledge::{Measure, Setting, Trait};
use crate::report::{Class, Confidence, Span, Step};
use crate::text::{clipped, code, figure};

const QUOTED_BYTES: usize = 120;

pub fn of_course(subject: &Subject<'_>) -> Vec<Remark> {
    let Some((track, blow_up)) = subject.course.blow_up else { return Vec::new() };
    let (class, story) = (subject.finding.class, story(track, blow_up));
    let is_numerical = matches!(class, Class::NumericalFailure | Class::Arithmetic);
    let (wording, confidence) = if subject.case.rule().is(Trait::Course) {
        ("{story}.", Confidence::Proven)
    } else if subject.course.timing.is_some() {
        (
            "The calculation had already failed, so more time would not have helped: {story}.",
            Confidence::Likely,
        )
    } else if is_numerical || blow_up.spoils || track.measure.is_telling() {
        ("The calculation blew up first: {story}.", Confidence::Likely)
    } else {
        ("The calculation may have blown up first: {story}.", Confidence::Possible)
    };
    let cause = Statement::new("blew-up", wording, &[("story", &story)]);
    let cause = cause.rests_on(&evidence(track, blow_up), confidence.max(subject.finding.confidence));
    let step = Step { text: advice(track, blow_up).to_owned(), ..Step::default() };
    let mut remarks = vec![Remark::Cause(cause)];
    if subject.settings().contains(&Setting::Onset) {
        remarks.push(Remark::Instead(Setting::Onset, step));
    } else if confidence == Confidence::Likely && !is_numerical && subject.symptom.is_none() {
        remarks.push(Remark::Step(step));
    }
    remarks
}

fn story(track: &Track, blow_up: &BlowUp) -> String {
    let (name, onset) = (code(&track.name), &blow_up.onset.place);
    let state = blow_up.state;
    let Some(sound) = &blow_up.sound else { return format!("{name} is {state} from the start, at {onset}") };
    let was = format!("{} at {}", figure(sound.value), sound.place);
    let Some(peak) = &blow_up.peak else {
        let when = if blow_up.is_exact { "from" } else { "by" };
        return format!("{name} was {was}, and is {state} {when} {onset}");
    };
    let start = if peak.line == blow_up.onset.line || !blow_up.is_exact {
        format!("{name} went")
    } else {
        format!("{name} began to run away at {onset}. It went")
    };
    let end = blow_up.not_finite.as_ref().map(|first| format!(", and is {state} from {}", first.place));
    format!("{start} from {was} to {} by {}{}", figure(peak.value), peak.place, end.unwrap_or_default())
}

/// The onset comes first, since that is where a click leads.
fn evidence(track: &Track, blow_up: &BlowUp) -> Vec<Span> {
    let readings = [&blow_up.onset].into_iter().chain(blow_up.readings()).chain([&track.last]);
    lines_of(track, &mut readings.into_iter())
}

/// With the heading that names them, without which the reader of a link could not tell what they are.
pub(super) fn lines_of(track: &Track, readings: &mut dyn Iterator<Item = &Reading>) -> Vec<Span> {
    let mut spans = Vec::new();
    for line in readings.map(|reading| reading.line).chain(track.heading) {
        if !spans.contains(&track.line(line)) {
            spans.push(track.line(line));
        }
    }
    spans
}

fn advice(track: &Track, blow_up: &BlowUp) -> &'static str {
    match (track.measure, blow_up.sound.is_some()) {
        (Measure::Loss, false) => {
            "Look for NaN in the data, the labels and the starting weights, and for a logarithm or a division that the loss takes of zero."
        }
        (Measure::Loss, true) => {
            "Restart from before that point with a lower learning rate, and clip the gradients. If it fails at the same step again, look at that batch's data."
        }
        (_, false) => {
            "Check what the run starts from: overlapping atoms, a bad mesh, values that are zero or were never set, wrong units."
        }
        (_, true) => {
            "Restart from before that point with a shorter time step, or more cautious solver settings. If it fails as early again, check what the run starts from."
        }
    }
}

/// For a log whose progress lines show nothing.
pub fn of_last_lines(subject: &Subject<'_>) -> Vec<Remark> {
    let is_told = subject.course.blow_up.is_some() || subject.case.rule().is(Trait::Course);
    if is_told || !subject.case.may_follow_from_bad_numbers(subject.diagnosis.knowledge) {
        return Vec::new();
    }
    let Some(quote) = subject.event().surroundings.as_ref().and_then(|around| around.divergence.as_ref())
    else {
        return Vec::new();
    };
    if subject.diagnosis.job.progress.harmless.contains(&subject.line(quote.line)) {
        return Vec::new();
    }
    let cause = Statement::new(
        "diverged",
        "The computation had diverged just before: {quote}. Look for the first step whose numbers went wrong.",
        &[("quote", &code(&clipped(&quote.text, QUOTED_BYTES)))],
    );
    let confidence =
        if subject.finding.class == Class::Arithmetic { Confidence::Likely } else { Confidence::Possible };
    vec![Remark::Cause(cause.rests_on(&[subject.line(quote.line)], confidence))]
}
