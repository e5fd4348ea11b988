//! The one line of the log that a reply quotes.

use std::collections::BTreeSet;

use super::plain::{indented, line};
use crate::report::{Excerpt, Finding, Outcome, Report};
use crate::text::{Gather, abridged};

/// The most that is quoted of a line, and of its file's name.
const LINE_BYTES: usize = 260;
const NAME_BYTES: usize = 160;
/// A message of several lines is known by its start.
const MESSAGE_WORDS: usize = 8;

/// Of the finding's lines, the first that has most of its message and title.
pub fn of_finding(report: &Report, finding: &Finding) -> Option<String> {
    let message: BTreeSet<_> =
        words(finding.message.as_deref().unwrap_or_default()).take(MESSAGE_WORDS).gather();
    let title: BTreeSet<_> = words(&finding.title).gather();
    let worth = |kept: &&Excerpt| {
        let own: BTreeSet<_> = words(&kept.text).gather();
        own.intersection(&message).count() + 2 * own.intersection(&title).count()
    };
    let lines = finding.evidence.iter().flat_map(|span| report.text_of(*span));
    let best = lines.filter(|kept| kept.text.contains(char::is_alphanumeric)).rev().max_by_key(worth)?;
    Some(quoted(report, best, "says"))
}

/// With no fault: the last line worth reading, if the run did not complete.
pub fn of_ending(report: &Report) -> Option<String> {
    if report.outcome == Outcome::Completed {
        return None;
    }
    let mut lines = report.worth_reading.iter().flat_map(|span| report.text_of(*span));
    Some(quoted(report, lines.rfind(|kept| kept.text.contains(char::is_alphanumeric))?, "is the last output"))
}

fn quoted(report: &Report, kept: &Excerpt, verb: &str) -> String {
    let name = report.files.get(kept.file).map_or("the log", |file| file.name.trim_start_matches("./"));
    let text = kept.text.split_whitespace().collect::<Vec<_>>().join(" ");
    let (name, text) = (line(&abridged(name, NAME_BYTES)), indented(&abridged(&text, LINE_BYTES)));
    format!("Line {} of {name} {verb}:\n{text}", kept.line)
}

/// Short words, such as `the`, are in any line.
fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.len() > 3).map(str::to_lowercase)
}
