//! Passes a diagnosis on without giving private details away.
//!
//! [`Share::new`] takes a [`Report`], what was [`Learnt`] from the whole log, and the
//! sender's [`Options`]. It runs the report through a [`Redactor`], then
//! writes a link, a Markdown report and a preview of both. [`Opened`] is the reader's side of a link.

mod good_run;
mod link;
mod markdown;
mod own_lines;
mod redact;
#[cfg(test)]
mod tests;
mod urls;

use std::fmt;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

pub use self::link::{LeftOut, LinkError, Opened, View, is_link, link_fragment, link_payload};
use self::markdown::Sent;
pub use self::redact::{Kind, Learner, Learnt, LogWriter, Mark, Marked, Redaction, Redactor, Replaced};
pub use self::urls::{HelpDesk, Search};
use crate::present::series::{reading, telling_digits};
use crate::report::{Excerpt, Report, Series, Span};
use crate::text::counted;
use crate::{Site, limits};

const NOT_ALL_READ: &str = "A file has changed since it was diagnosed, so names were learnt only from the lines that \
                            the diagnosis cites. Read the preview with care.";
const OWN_LINES_LEFT_OUT: &str = "Some lines of your own files are too long to share, and are left out.";
const NOT_REPRODUCED: &str = "These lines, as redacted, do not show the same fault. A reader of the link gets your \
                              verdict, but may not get its explanation and advice.";

/// The sender's choices.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Options {
    /// The address of the page that is to open the link. Without one there is no link.
    pub base_url: Option<String>,
    /// What to redact.
    pub redaction: Redaction,
    /// What the link opens on.
    pub view: View,
    /// Whether the lines of their script, source or input that the diagnosis shows go too.
    pub own_lines: bool,
    /// Whether the comparison with the good run goes too.
    pub good_run: bool,
}

/// All that the sender can pass on, redacted, and what they need in order to check it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    /// The link, if there was an address for it.
    pub link: Option<String>,
    /// The report for an issue tracker.
    pub markdown: String,
    /// The log's lines that the link holds. The Markdown quotes no others.
    pub lines: Vec<SharedLine>,
    /// The lines of the sender's own files that the link and the Markdown hold: the listing's, then the diffs'.
    pub own_lines: Vec<Marked>,
    /// The series that the link holds, which come from further lines of the log: a row about each.
    pub series: Vec<Marked>,
    /// The good run's name and what is said of it, if they are shared.
    pub good_run: Vec<Marked>,
    /// The names of the files that the log's lines come from, by their index in the report.
    pub files: Vec<(usize, Marked)>,
    /// What the link leaves out.
    pub left_out: LeftOut,
    /// The replacements that show in the link or the Markdown, in order of appearance.
    pub replacements: Vec<Replacement>,
    /// What the sender should know before passing it on.
    pub warnings: Vec<String>,
    /// A search for the crash in a library's tracker.
    pub search: Option<Search>,
    /// The group's help desk.
    pub help_desk: Option<HelpDesk>,
}

/// A line of the preview.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SharedLine {
    /// An index into [`Report::files`].
    pub file: usize,
    /// The line's number, from 1.
    pub line: u64,
    /// The line as it is shared.
    pub text: Marked,
}

/// A row of the replacement table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replacement {
    /// Why it was replaced.
    pub kind: Kind,
    /// What the log says.
    pub original: String,
    /// What is shared.
    pub stand_in: String,
}

/// Why nothing could be shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ShareError {
    /// The note is past its limit.
    NoteTooLong,
    /// The address, the note and the verdict do not fit in a link together.
    LinkTooLong,
}

impl fmt::Display for ShareError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoteTooLong => write!(f, "The note is longer than {} characters.", limits::NOTE_CHARS),
            Self::LinkTooLong => write!(
                f,
                "The link would be longer than {} characters. Shorten the note or the page's address.",
                limits::LINK_CHARS
            ),
        }
    }
}

impl std::error::Error for ShareError {}

impl Share {
    /// The most characters that a note may have.
    pub const NOTE_CHARS: usize = limits::NOTE_CHARS;

    /// Redacts `report` and writes it in every form.
    pub fn new(report: &Report, learnt: &Learnt, options: &Options, site: &Site) -> Result<Self, ShareError> {
        if options.view.note.chars().count() > limits::NOTE_CHARS {
            return Err(ShareError::NoteTooLong);
        }
        let report = &good_run::as_chosen(report, options.good_run, options.own_lines);
        let mut redactor = Redactor::new(report, learnt, &options.redaction, site);
        redactor.learn(&options.view.note);
        let mut redacted = redact_without_own_lines(report, &mut redactor);
        let own = if options.own_lines {
            own_lines::add(&mut redacted, report, &mut redactor)
        } else {
            own_lines::Added::default()
        };
        let plotted = plotted(report, &mut redacted, &mut redactor);
        let mut view = options.view.clone();
        let note = redactor.redact(view.note.trim());
        view.note.clone_from(&note.text);
        view.state.iter_mut().for_each(|(_, value)| *value = redactor.redact(value).text);

        let base =
            options.base_url.as_ref().map(|url| urls::as_written(url.split('#').next().unwrap_or(url)) + "#");
        let replaced = redactor.replaced();
        let made = link::make(&redacted, &replaced, &view, site, base.as_ref().map_or(0, String::len));
        let made = made.ok_or(ShareError::LinkTooLong)?;
        let link = base.map(|base| base + &made.fragment);
        let sent = Sent { report: &redacted, replaced: &replaced, note: &view.note, link: link.as_deref() };
        let markdown = markdown::render(sent, &made.lines);

        let lines: Vec<_> = made.lines.iter().map(|line| previewed(line, report, &mut redactor)).collect();
        let files = lines.chunk_by(|a, b| a.file == b.file).map(|lines| lines[0].file);
        let files: Vec<_> =
            files.map(|file| (file, redactor.redact_file_name(&report.files[file].name))).collect();
        let hosts = made.findings.iter().filter_map(|&index| report.findings[index].host.as_ref());
        let hosts: Vec<_> = hosts.map(|host| redactor.redact_host(host)).collect();
        let series = made.series.iter().zip(plotted).map(|(series, name)| previewed_series(series, name));
        let series: Vec<_> = series.collect();
        let marked = lines.iter().map(|line| &line.text).chain(files.iter().map(|(_, name)| name));
        let finding = view.finding.and_then(|index| redacted.findings.get(index));
        let good_run = good_run::preview(report, &mut redactor);
        let mut warnings = Vec::new();
        if learnt.is_partial {
            warnings.push(NOT_ALL_READ.to_owned());
        }
        if link.is_some() && !made.is_reproduced {
            warnings.push(NOT_REPRODUCED.to_owned());
        }
        if own.is_partial {
            warnings.push(OWN_LINES_LEFT_OUT.to_owned());
        }
        Ok(Self {
            replacements: replacements(
                marked.chain(&hosts).chain([&note]).chain(&own.lines).chain(&series).chain(&good_run),
            ),
            series,
            good_run,
            own_lines: own.lines,
            left_out: made.left_out,
            search: finding.into_iter().chain(redacted.primary()).find_map(urls::search),
            help_desk: urls::help_desk(site, sent, &markdown),
            warnings,
            link,
            markdown,
            lines,
            files,
        })
    }
}

fn redact_without_own_lines(report: &Report, redactor: &mut Redactor) -> Report {
    let mut report = report.clone();
    own_lines::remove(&mut report);
    redactor.redact_report(&report)
}

/// The line exactly as the link holds it, with its stand-ins marked.
fn previewed(shared: &Excerpt, report: &Report, redactor: &mut Redactor) -> SharedLine {
    let original = report.text_of(Span::line(shared.file, shared.line)).first();
    let Marked { text, mut marks } = original.map(|line| redactor.redact(&line.text)).unwrap_or_default();
    if text != shared.text {
        // The link has left the middle of the line out.
        let same = |(a, b): &(u8, u8)| a == b;
        let start = text.bytes().zip(shared.text.bytes()).take_while(same).count();
        let end = text.len() - text.bytes().rev().zip(shared.text.bytes().rev()).take_while(same).count();
        marks.retain(|mark| mark.range.end <= start || mark.range.start >= end);
        for Mark { range, .. } in marks.iter_mut().filter(|mark| mark.range.end > start) {
            *range = range.start + shared.text.len() - text.len()..range.end + shared.text.len() - text.len();
        }
    }
    SharedLine { file: shared.file, line: shared.line, text: Marked { text: shared.text.clone(), marks } }
}

/// Takes out of `redacted` each series whose name has a word that the sender hides, and names the rest.
fn plotted(report: &Report, redacted: &mut Report, redactor: &mut Redactor) -> Vec<Marked> {
    let mut names = Vec::new();
    for (series, original) in std::mem::take(&mut redacted.progress).into_iter().zip(&report.progress) {
        let name = redactor.redact(&format!("{} by {}", original.name, original.axis));
        if !series.points.is_empty() && name.marks.iter().all(|mark| mark.kind != Kind::Words) {
            redacted.progress.push(series);
            names.push(name);
        }
    }
    names
}

/// `Temp by Step: 40 points, from 1.44 to 7e22`.
fn previewed_series(Series { points, good, .. }: &Series, mut row: Marked) -> Marked {
    let [first, last] = [0, points.len() - 1].map(|index| reading(&points[index], telling_digits(points)));
    row.text += &format!(": {}, from {first} to {last}", counted(points.len() as u64, "point"));
    if !good.is_empty() {
        row.text += &format!("; and {} of the good run", good.len());
    }
    row
}

/// The report as `--json` prints it, but redacted, and with a warning that says so. It has no listing or diff,
/// and nothing of a good run.
pub fn redacted_json(report: &Report, learnt: &Learnt, choices: &Redaction, site: &Site) -> String {
    let report = &good_run::as_chosen(report, false, false);
    let mut redactor = Redactor::new(report, learnt, choices, site);
    let mut redacted = redact_without_own_lines(report, &mut redactor);
    redacted.warnings.insert(0, redactor.replaced().notice());
    serde_json::to_string(&redacted).expect("a report is plain data") + "\n"
}

fn replacements<'a>(texts: impl Iterator<Item = &'a Marked>) -> Vec<Replacement> {
    let rows = texts.flat_map(|Marked { text, marks }| {
        marks.iter().map(|Mark { range, kind, original }| Replacement {
            kind: *kind,
            original: original.clone(),
            stand_in: text[range.clone()].to_owned(),
        })
    });
    let mut seen = FxHashSet::default();
    rows.filter(|row| seen.insert(row.original.clone())).collect()
}
