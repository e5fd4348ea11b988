//! The lines that the comparison cites, which were not kept for any report.

use crate::job::Job;
use crate::limits;
use crate::present::comparison_claims;
use crate::read::origin::display_text;
use crate::report::{Excerpt, Report, Span};
use crate::text::abridged;

pub fn add(report: &mut Report, job: &Job) {
    let cited: Vec<_> = comparison_claims(report).flat_map(|claim| &claim.evidence).copied().collect();
    for span in cited {
        let is_end = |(line, _): &(u64, &str)| *line == span.first_line || *line == span.last_line;
        for (line, raw) in job.files[span.file].kept.lines().filter(is_end) {
            let place = report.excerpts.partition_point(|kept| (kept.file, kept.line) < (span.file, line));
            if report.text_of(Span::line(span.file, line)).is_empty() {
                let text = abridged(&display_text(raw), limits::CITED_LINE_BYTES);
                report.excerpts.insert(place, Excerpt { file: span.file, line, text });
            }
        }
    }
}
