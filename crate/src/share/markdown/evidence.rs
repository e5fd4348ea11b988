//! The quoted lines of the Markdown report.

use super::super::link::is_map_row;
use super::escape::fenced;
use crate::limits;
use crate::present::file_label;
use crate::report::{Excerpt, Report, Span};
use crate::text::{Order, abridged, clipped, counted};

/// Those of `lines` that the report cites, numbered, in a block that starts folded.
pub fn evidence(report: &Report, lines: &[Excerpt]) -> String {
    let mut cited: Vec<_> = lines.iter().filter_map(|line| Some((priority(report, line)?, line))).collect();
    cited.order_by(|&(priority, _)| priority);
    let mut size = 0;
    cited.retain(|(_, line)| {
        size += line.text.len().min(400) + 40 + if report.files.len() > 1 { 100 } else { 0 };
        size <= limits::MARKDOWN_EVIDENCE_BYTES
    });
    cited.order_by(|(_, line)| (line.file, line.line));

    let width = cited.iter().map(|(_, line)| line.line.to_string().len()).max().unwrap_or(0);
    let mut rows = String::new();
    let mut last: Option<&Excerpt> = None;
    for &(_, line) in &cited {
        if report.files.len() > 1 && last.is_none_or(|last| last.file != line.file) {
            rows += &format!("==> {} <==\n", clipped(file_label(&report.files, line.file), 80));
        } else if last.is_some_and(|last| last.line + 1 != line.line) {
            rows += &format!("{:>width$}\n", "⋮");
        }
        rows += &format!("{:>width$}  {}\n", line.line, abridged(&line.text, 400));
        last = Some(line);
    }
    if rows.is_empty() {
        return rows;
    }
    let total = counted(report.files.iter().map(|file| file.lines).sum(), "line");
    format!(
        "<details><summary>Evidence: {} of {total}</summary>\n\n{}\n</details>\n\n",
        cited.len(),
        fenced("text", &rows)
    )
}

/// How soon a line gets room, the primary finding's first. `None` if it is not worth quoting.
fn priority(report: &Report, line: &Excerpt) -> Option<usize> {
    let within = |spans: &[Span]| spans.iter().any(|span| span.contains(line.file, line.line));
    let Some(primary) = report.primary() else { return Some(usize::from(!within(&report.worth_reading))) };
    let mut picked = primary.causes.iter().chain(&primary.notes).flat_map(|claim| &claim.evidence);
    if picked.any(|&span| span == Span::line(line.file, line.line)) || within(&primary.place_evidence) {
        return Some(0);
    }
    if is_map_row(&line.text) {
        return None;
    }
    report.findings.iter().position(|finding| within(&finding.evidence))
}
