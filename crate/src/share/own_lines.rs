//! The lines of the user's script, source and input in a report. They are shared only on request.

use super::{Marked, Redactor};
use crate::limits;
use crate::report::{Listing, Report};
use crate::text::base_name;

/// Takes every such line out of `report`, and the arguments that its commands have from the script.
pub fn remove(report: &mut Report) {
    for finding in &mut report.findings {
        finding.listing = None;
        for step in &mut finding.next {
            step.diff = None;
            if let Some(general) = step.general_command.take() {
                step.command = Some(general);
            }
        }
    }
}

#[derive(Default)]
pub struct Added {
    /// Exactly as they are shared: the listing's, then the diffs'.
    pub lines: Vec<Marked>,
    /// Whether some did not fit.
    pub is_partial: bool,
}

/// Gives the primary finding of `redacted` its lines from `report` again, redacted, as far as they fit.
pub fn add(redacted: &mut Report, report: &Report, redactor: &mut Redactor) -> Added {
    let mut added = Added::default();
    let Some(index) = report.primary else { return added };
    let (original, finding) = (&report.findings[index], &mut redacted.findings[index]);
    let mut room = limits::SHARED_OWN_BYTES;
    let mut admit = |lines: Vec<Marked>| {
        let Some(left) = room.checked_sub(lines.iter().map(|line| line.text.len() + 1).sum()) else {
            added.is_partial = true;
            return None;
        };
        room = left;
        let texts: Vec<_> = lines.iter().map(|line| line.text.clone()).collect();
        added.lines.extend(lines);
        Some(texts)
    };
    if let Some(listing) = &original.listing
        && let Some(lines) = admit(listing.lines.iter().map(|line| redactor.redact(line)).collect())
    {
        let file = redactor.redact_file_name(base_name(&listing.file)).text;
        finding.listing = Some(Listing { file, lines, ..*listing });
    }
    let steps = original.next.iter().zip(&mut finding.next);
    for (step, shared) in steps.filter(|(step, _)| super::link::is_from_files(step)).take(limits::LINK_STEPS)
    {
        let Some(diff) = &step.diff else { continue };
        let lines = admit(diff.lines().map(|line| diff_line(line, redactor)).collect());
        shared.diff = lines.map(|lines| lines.join("\n") + "\n");
    }
    added
}

/// The sign is set aside, so that the rest reads as it does in the script.
fn diff_line(line: &str, redactor: &mut Redactor) -> Marked {
    let (sign, rest) = line.split_at_checked(1).unwrap_or(("", line));
    let mut marked = redactor.redact(rest);
    marked.text.insert_str(0, sign);
    for mark in &mut marked.marks {
        mark.range = mark.range.start + sign.len()..mark.range.end + sign.len();
    }
    marked
}
