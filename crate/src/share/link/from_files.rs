//! What a link carries of the sender's script, source and input, which its reader does not have.

use super::names::Named;
use super::stored::{self, Summary};
use crate::limits;
use crate::report::{Citation, Claim, FileRole, Finding, Listing, Step};
use crate::text::{clipped, is_disruptive};

/// How such a claim or step begins for the reader. Anyone can write one, so it says whose it is.
pub const SENDERS_FILES: &str = "From the sender's files: ";
/// Bytes of a step's text.
const STEP_BYTES: usize = 300;

fn cites_files(citations: &[Citation]) -> bool {
    citations.iter().any(|it| it.role.supplies_context())
}

/// The second test holds when an opened link is shared again.
pub fn is_from_files(step: &Step) -> bool {
    cites_files(&step.citations) || step.text.starts_with(SENDERS_FILES)
}

pub fn rests_on_files(claim: &Claim) -> bool {
    cites_files(&claim.citations) || claim.text.starts_with(SENDERS_FILES)
}

/// Their commands stay behind, since no command is taken from a link.
pub fn steps(primary: &Finding) -> Vec<stored::Step> {
    let own = primary.next.iter().enumerate().filter(|(_, step)| is_from_files(step));
    let store = |(place, step): (usize, &Step)| stored::Step {
        place: place as u64,
        text: clipped(step.text.trim_start_matches(SENDERS_FILES), STEP_BYTES),
        diff: step.diff.clone(),
    };
    own.take(limits::LINK_STEPS).map(store).collect()
}

pub fn listing(primary: &Finding) -> Option<stored::Listing> {
    let Listing { file, role, line, first_line, lines } = primary.listing.clone()?;
    Some(stored::Listing { file, role: role.stored(), line, first_line, lines })
}

pub fn restore(primary: &mut Finding, summary: &Summary) {
    for stored in summary.steps.iter().take(limits::LINK_STEPS) {
        // This copy may have the same step, with a command and further reading but not the line's number.
        let is_twin =
            |step: &Step| !step.text.is_empty() && stored.text.starts_with(step.text.trim_end_matches('.'));
        let twin = primary.next.iter().position(is_twin);
        let step = Step {
            text: format!("{SENDERS_FILES}{}", plain(&stored.text)),
            diff: stored.diff.as_ref().map(|diff| diff.lines().map(|line| plain(line) + "\n").collect()),
            ..twin.map(|index| primary.next.remove(index)).unwrap_or_default()
        };
        primary.next.insert(stored.place.min(primary.next.len() as u64) as usize, step);
    }
    let is_sound = |it: &&stored::Listing| {
        it.first_line <= limits::LINK_LINE_NUMBER
            && it.line.checked_sub(it.first_line).is_some_and(|index| index < it.lines.len() as u64)
    };
    primary.listing = summary.listing.as_ref().filter(is_sound).map(|stored| Listing {
        file: plain(&stored.file),
        role: FileRole::from_stored(&stored.role).unwrap_or(FileRole::Source),
        line: stored.line,
        first_line: stored.first_line,
        lines: stored.lines.iter().map(|line| plain(line)).collect(),
    });
}

/// A diff needs its tabs and its trailing spaces.
fn plain(text: &str) -> String {
    text.replace(|c| is_disruptive(c) && c != '\t', "\u{fffd}")
}
