//! The application's own words just before it stopped, quoted as the reason.

use super::Subject;
use crate::knowledge::Nature;
use crate::report::{Claim, Class, Confidence, Finding};
use crate::text::{clipped, code};

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let says_nothing =
        matches!(subject.case.nature, Nature::Abort | Nature::Launcher | Nature::Crash | Nature::Aftermath);
    let Some(around) = subject.case.event().surroundings.as_ref() else { return };
    if !says_nothing || !matches!(finding.class, Class::Abort | Class::NonzeroExit) {
        return;
    }
    let unframed = |text: &str| text.trim_matches(|c: char| "*|!#=-% ".contains(c)).to_owned();
    if around.reason.is_empty() {
        let last = around.last_words.iter().map(|quote| {
            Claim::new(
                format!("The last thing printed before it was {}.", code(&unframed(&quote.text))),
                Confidence::Possible,
                &[subject.line(quote.line)],
            )
        });
        return finding.notes.extend(last);
    }
    let words = around.reason.iter().map(|quote| unframed(&quote.text)).collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = around.reason.iter().map(|quote| subject.line(quote.line)).collect();
    finding.causes.push(Claim::new(
        format!("Just before it stopped, the program said: {}", code(&words)),
        Confidence::Likely,
        &lines,
    ));
    finding.title = format!("The program stopped itself: {}", clipped(&words, 100));
    finding.evidence.extend(lines);
    finding.message = Some(words);
}
