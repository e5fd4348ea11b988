//! Turns the sender's report into a link's stored summary.

use rustc_hash::FxHashSet;

use super::View;
use super::from_files::{self, SENDERS_FILES};
use super::names::Named;
use super::progress;
use super::stored::{self, Place, Ranks, Run, Summary};
use super::verdict::SENDERS;
use crate::limits;
use crate::report::{Claim, Excerpt, Finding, Location, Owner, RankSet, Report, Series, Span};
use crate::text::clipped;

/// A claim about the primary finding that a reader's copy would not make from a link's lines.
pub struct Lost<'a> {
    pub claim: &'a Claim,
    pub is_cause: bool,
}

/// The summary of the `findings` with these indices, for a link that holds `lines`.
pub fn summarise(
    report: &Report,
    findings: &[usize],
    lines: &[&Excerpt],
    view: &View,
    remarks: &[Lost],
    series: Option<&[Series]>,
) -> Summary {
    let kept = || findings.iter().map(|&index| &report.findings[index]);
    let cited = kept().flat_map(|finding| finding.evidence.first()).chain(&view.lines).map(|span| span.file);
    let mut used: FxHashSet<_> = cited.chain(lines.iter().map(|line| line.file)).collect();
    for series in series.unwrap_or_default() {
        used.insert(series.file);
        used.extend(series.marks.iter().map(|mark| mark.evidence.file));
    }
    // A few files are all listed: that a rank's file is empty is evidence too.
    let files = (0..report.files.len()).filter(|file| report.files.len() <= 4 || used.contains(file));
    let is_whole = lines.len() as u64 == report.files.iter().map(|file| file.lines).sum::<u64>();
    let most_spans = if is_whole { usize::MAX } else { limits::LINK_SPANS };
    let numbering = Numbering { files: files.collect(), findings, most_spans };

    let mut runs: Vec<Run> = Vec::new();
    for [file, line, _] in lines.iter().filter_map(|line| numbering.run(&Span::line(line.file, line.line))) {
        match runs.last_mut() {
            Some([last_file, first, count]) if (*last_file, *first + *count) == (file, line) => *count += 1,
            _ => runs.push([file, line, 1]),
        }
    }
    let listed = || numbering.files.iter().map(|&file| &report.files[file]);
    Summary {
        outcome: report.outcome.stored(),
        findings: kept().map(|finding| numbering.finding(finding)).collect(),
        more_findings: (report.findings.len() - findings.len()) as u64,
        files: listed().map(|file| (end_of(&file.name, 100), file.lines)).collect(),
        more_files: (report.files.len() - numbering.files.len()) as u64,
        more_lines: report.files.iter().map(|file| file.lines).sum::<u64>()
            - listed().map(|file| file.lines).sum::<u64>(),
        runs,
        disowned: disowned_keys(report)
            .into_iter()
            .filter(|key| key.len() <= 200)
            .take(limits::LINK_DISOWNED)
            .collect(),
        hidden: Vec::new(),
        unsupported: Vec::new(),
        redacted: None,
        progress: series.map(|all| all.iter().filter_map(|series| numbering.series(series)).collect()),
        remarks: remarks.iter().map(|lost| numbering.remark(lost)).collect(),
        steps: report.primary().map(from_files::steps).unwrap_or_default(),
        listing: report.primary().and_then(from_files::listing),
        good_run: super::good_run::store(report, &|spans| numbering.runs(spans)),
        view: stored::View {
            finding: view.finding.and_then(|index| numbering.index(index)),
            lines: view.lines.and_then(|span| numbering.run(&span)),
            note: view.note.clone(),
            state: view.state.clone(),
        },
    }
}

/// The keys of the frames that are marked "not my code".
pub fn disowned_keys(report: &Report) -> Vec<String> {
    let frames = report.findings.iter().flat_map(|finding| &finding.stacks).flat_map(|stack| &stack.frames);
    let mut keys = Vec::new();
    for frame in frames.filter(|frame| frame.owner == Owner::Disowned) {
        if !keys.contains(&frame.key) {
            keys.push(frame.key.clone());
        }
    }
    keys
}

/// A link numbers only the files and findings that it holds.
struct Numbering<'a> {
    files: Vec<usize>,
    findings: &'a [usize],
    most_spans: usize,
}

impl Numbering<'_> {
    fn run(&self, span: &Span) -> Option<Run> {
        let file = self.files.binary_search(&span.file).ok()?;
        Some([file as u64, span.first_line, span.last_line.checked_sub(span.first_line)? + 1])
    }

    fn runs(&self, spans: &[Span]) -> Vec<Run> {
        spans.iter().filter_map(|span| self.run(span)).take(self.most_spans).collect()
    }

    fn index(&self, finding: usize) -> Option<u64> {
        self.findings.binary_search(&finding).ok().map(|index| index as u64)
    }

    fn finding(&self, finding: &Finding) -> stored::Finding {
        let whose = finding.responsibility.as_ref();
        stored::Finding {
            class: finding.class.stored(),
            role: finding.role.stored(),
            device: finding.device.stored(),
            title: clipped(&finding.title, 240),
            confidence: finding.confidence.stored(),
            tool: clipped(&finding.tool, 40),
            party: whose.map(|whose| whose.party.stored()).unwrap_or_default(),
            party_confidence: whose.map(|whose| whose.claim.confidence.stored()).unwrap_or_default(),
            evidence: self.runs(&finding.evidence),
            blame: finding.blame.as_ref().map(|blame| self.place(blame)),
            pid: finding.pid.map(|pid| pid.0),
            rank: finding.rank.map(|rank| rank.0),
            host: finding.host.as_ref().map(|host| clipped(host, 80)),
            place_confidence: finding.place_confidence.stored(),
            place_evidence: self.runs(&finding.place_evidence),
            kernel: finding.kernel.as_ref().map(|kernel| clipped(kernel, 120)),
            kernel_confidence: finding.kernel_confidence.stored(),
            address: finding.address.map(|address| address.to_string()),
            count: finding.count,
            ranks: ranks(&finding.ranks),
            reported_by: ranks(&finding.reported_by),
            follows: finding.follows.and_then(|index| self.index(index)),
            runner_up: finding.runner_up,
            fingerprint: clipped(&finding.fingerprint, 200),
        }
    }

    fn remark(&self, &Lost { claim, is_cause }: &Lost) -> stored::Remark {
        let text = clipped(claim.text.trim_start_matches(SENDERS).trim_start_matches(SENDERS_FILES), 300);
        let (from_files, confidence) = (from_files::rests_on_files(claim), claim.confidence.stored());
        stored::Remark { is_cause, from_files, text, confidence, evidence: self.runs(&claim.evidence) }
    }

    fn series(&self, series: &Series) -> Option<stored::Series> {
        let marks = series.marks.iter().take(limits::LINK_MARKS);
        let marks = marks.filter_map(|mark| Some(progress::store_mark(mark, self.run(&mark.evidence)?)));
        Some(progress::store(series, self.files.binary_search(&series.file).ok()? as u64, marks.collect()))
    }

    fn place(&self, at: &Location) -> Place {
        let name = at.short_name.as_ref().filter(|&name| Some(name) != at.function.as_ref());
        Place {
            function: at.function.as_ref().map(|function| clipped(function, 200)),
            name: name.map(|name| clipped(name, 100)),
            file: at.file.as_ref().map(|file| end_of(file, 160)),
            line: at.line,
            module: at.module.as_ref().map(|module| end_of(module, 160)),
            offset: at.offset.map(|offset| offset.to_string()),
            evidence: at.evidence.and_then(|span| self.run(&span)),
        }
    }
}

fn ranks(set: &RankSet) -> Ranks {
    let mut listed = RankSet::default();
    set.ranges()
        .iter()
        .take(limits::LINK_RANK_RANGES)
        .for_each(|&(first, last)| listed.insert_range(first, last));
    Ranks { list: listed.to_string().replace(' ', ""), more: set.len() - listed.len() }
}

/// The last `most` bytes or so of a path, which say the most about it.
fn end_of(path: &str, most: usize) -> String {
    match path.len().checked_sub(most) {
        Some(excess @ 1..) => format!("…{}", &path[path.ceil_char_boundary(excess)..]),
        _ => path.to_owned(),
    }
}
