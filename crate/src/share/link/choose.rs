//! Ranks a report's kept lines by how much a reader needs them.

use super::View;
use crate::report::{Claim, Finding, Report, Span};
use crate::text::Order;

/// How much a line is needed, most first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    /// A headline, the blamed frame, a line that a claim picks out.
    Verdict,
    Selected,
    /// The rest of the main finding's first report.
    Report,
    /// The start of another finding's report, and the lines behind the versions.
    Others,
    /// Cited, but a repeat or far into a long report.
    Cited,
    /// Lines away from the nearest cited one.
    Context(u64),
    /// A row of a memory map that no claim picks out. Its addresses hardly compress.
    MapRow,
}

/// Lines at the start of a long report that are taken before another finding's.
const REPORT_LINES: usize = 60;

/// Indices into [`Report::excerpts`], most needed first.
pub struct Ranking {
    pub order: Vec<usize>,
    /// How many of them are worth a longer link.
    pub essential: usize,
}

pub fn rank_lines(report: &Report, findings: &[usize], view: &View) -> Ranking {
    let mut needs = Needs { report, of: vec![Need::Context(u64::MAX); report.excerpts.len()] };
    for &index in findings {
        needs.finding(&report.findings[index], Some(index) == report.primary || Some(index) == view.finding);
    }
    view.lines.iter().for_each(|span| needs.raise(span, 40, Need::Selected));
    report.worth_reading.iter().for_each(|span| needs.raise(span, 10, Need::Report));
    needs.claims(&report.missing, Need::Others);
    needs.claims(&report.changes, Need::Others);
    for span in report.environment.iter().filter_map(|component| component.evidence.first()) {
        needs.raise(span, 1, Need::Others);
    }
    needs.memory_maps();
    needs.context();
    let mut order: Vec<_> = (0..needs.of.len()).collect();
    order.order_by(|&index| needs.of[index]);
    Ranking { essential: needs.of.iter().filter(|&&need| need <= Need::Others).count(), order }
}

struct Needs<'a> {
    report: &'a Report,
    of: Vec<Need>,
}

impl Needs<'_> {
    fn finding(&mut self, finding: &Finding, main: bool) {
        let (key, rest) = if main { (Need::Verdict, Need::Report) } else { (Need::Others, Need::Cited) };
        for span in &finding.evidence {
            self.raise(span, usize::MAX, Need::Cited);
        }
        // One report among other processes' lines is several spans, so the budget is shared between them.
        let mut budget = REPORT_LINES;
        let frames = finding.stacks.iter().flat_map(|stack| stack.frames.iter().take(24));
        let frames: Vec<_> = frames.filter_map(|frame| frame.location.evidence).collect();
        for (index, span) in finding.evidence.iter().enumerate() {
            if index == 0 || frames.iter().any(|frame| span.contains(frame.file, frame.first_line)) {
                self.raise(span, budget, rest);
                self.raise(&Span::line(span.file, span.last_line), 1, rest);
                budget = budget.saturating_sub(self.report.text_of(*span).len());
            }
        }
        finding.evidence.iter().take(1).for_each(|span| self.raise(span, 4, key));
        // It may be the banner that shows the program, on which the advice rests.
        if let Some(last) = finding.evidence.last() {
            self.raise(last, 1, rest);
        }
        frames.iter().for_each(|span| self.raise(span, 2, rest));
        let located = finding.blame.iter().chain(&finding.innermost).filter_map(|at| at.evidence.as_ref());
        located.chain(finding.place_evidence.iter().take(2)).for_each(|span| self.raise(span, 3, key));
        self.claims(finding.responsibility.iter().map(|whose| &whose.claim), rest);
        self.claims(finding.causes.iter().chain(&finding.notes), rest);
    }

    fn claims<'a>(&mut self, claims: impl IntoIterator<Item = &'a Claim>, need: Need) {
        for span in claims.into_iter().flat_map(|claim| claim.evidence.iter().take(4)) {
            self.raise(span, 3, need);
        }
    }

    /// Marks the first `most` lines of `span`. Rows of a memory map count only when they are picked out.
    fn raise(&mut self, span: &Span, most: usize, need: Need) {
        let excerpts = &self.report.excerpts;
        let start = excerpts.partition_point(|kept| (kept.file, kept.line) < (span.file, span.first_line));
        let lines = self.report.text_of(*span);
        for (index, line) in lines.iter().enumerate().take(most) {
            if lines.len() <= 3 || need == Need::Selected || !is_map_row(&line.text) {
                self.of[start + index] = self.of[start + index].min(need);
            }
        }
    }

    /// A row means nothing to the reader's copy without the heading of its map.
    fn memory_maps(&mut self) {
        let mut heading = 0;
        for (index, line) in self.report.excerpts.iter().enumerate() {
            if !is_map_row(&line.text) {
                heading = index;
            } else if self.of[index] <= Need::Cited {
                self.of[heading] = self.of[heading].min(self.of[index]);
            } else {
                self.of[index] = Need::MapRow;
            }
        }
    }

    fn context(&mut self) {
        let excerpts = &self.report.excerpts;
        let place = |index: usize| (excerpts[index].file, excerpts[index].line);
        let mut anchors: Vec<_> =
            (0..excerpts.len()).filter(|&at| self.of[at] <= Need::Others).map(place).collect();
        if anchors.is_empty() {
            anchors.extend(excerpts.len().checked_sub(1).map(place)); // How a log ends says the most.
        }
        for (index, need) in self.of.iter_mut().enumerate() {
            if let Need::Context(distance) = need {
                let (file, line) = place(index);
                let next = anchors.partition_point(|&anchor| anchor < (file, line));
                let near = anchors[next.saturating_sub(1)..].iter().take(2).filter(|anchor| anchor.0 == file);
                *distance = near.map(|anchor| anchor.1.abs_diff(line)).min().unwrap_or(u64::MAX);
            }
        }
    }
}

/// Whether `text` has `400000-402000 r-xp` in it.
pub fn is_map_row(text: &str) -> bool {
    let is_address = |text: &str| text.len() >= 5 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut fields = text.split_ascii_whitespace();
    fields.any(|field| field.split_once('-').is_some_and(|(start, end)| is_address(start) && is_address(end)))
        && fields.next().is_some_and(|mode| mode.len() == 4 && mode.ends_with(['p', 's']))
}
