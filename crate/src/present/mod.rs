//! What the terminal, the Markdown report and the page all say of a report, so that they cannot drift apart.
//!
//! [`NoFault`] is the verdict on a log with no known fault, and [`WantedBinaries`] is what to ask the user for.
//! A [`Tally`] groups many jobs by their faults. All is read from reports alone.

mod binaries;
mod file_label;
mod many_jobs;
mod no_fault;
pub(crate) mod series;

pub use binaries::WantedBinaries;
pub use file_label::file_label;
pub use many_jobs::{JobGroup, ManyJobs, Tally, first_and_more};
pub use no_fault::NoFault;

use crate::report::{Claim, Finding, Listing, Report};

/// Whose code a finding's `blame` is in, as a label.
pub fn blame_label(finding: &Finding) -> &'static str {
    if finding.application.is_some() { "Its code" } else { "Your code" }
}

/// All that is said of the good run, in the order of reading.
pub fn comparison_claims(report: &Report) -> impl Iterator<Item = &Claim> {
    report.comparison.iter().flat_map(|it| it.doubts.iter().chain(&report.changes).chain(&it.notes))
}

/// A listing's lines with their numbers, and whether each is the one that is meant, which `>` marks.
pub fn listing_rows(listing: &Listing) -> impl Iterator<Item = (String, bool)> {
    let width = (listing.first_line + listing.lines.len() as u64).saturating_sub(1).to_string().len();
    (listing.first_line..).zip(&listing.lines).map(move |(number, text)| {
        let is_meant = number == listing.line;
        let row = format!("{} {number:>width$} | {text}", if is_meant { '>' } else { ' ' });
        (row.trim_end().to_owned(), is_meant)
    })
}
