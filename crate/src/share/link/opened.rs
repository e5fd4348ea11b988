//! The reader's side: analyses a link's lines again, under the sender's verdict.

use serde::{Deserialize, Serialize};

use super::names::Named;
use super::stored::{self, Summary};
use super::summarise::disowned_keys;
use super::{LinkError, View, codec, from_files, good_run, hidden, progress, verdict};
use crate::diagnose::Explained;
use crate::job::Why;
use crate::present::NoFault;
use crate::read::origin::display_text;
use crate::report::{Class, Excerpt, Finding, LogFile, Outcome, Report, Role};
use crate::share::{Kind, Replaced};
use crate::text::{GAP_MARK, Gather};
use crate::{Analyser, Analysis, Site};

/// A link that has been read.
pub struct Opened {
    /// The sender's findings, with nothing but what the link says of them.
    sent: Report,
    summary: Summary,
    /// The frames that were disowned on opening. If the reader changes that, the blame is theirs to move.
    disowned: Vec<String>,
}

/// What the sender's job had that the link has not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// Lines, those of whole files included.
    pub lines: u64,
    /// Lines that it holds only a part of.
    pub shortened: u64,
    /// Whole files.
    pub files: u64,
    /// Findings.
    pub findings: u64,
}

impl Opened {
    /// Opens the text after a link's `#`, and gives this copy's analysis of its lines too.
    pub fn new(fragment: &str, site: &Site) -> Result<(Self, Analysis), LinkError> {
        Self::from_payload(&codec::decode(fragment)?, site)
    }

    pub(super) fn from_payload(payload: &[u8], site: &Site) -> Result<(Self, Analysis), LinkError> {
        let (summary, texts) = stored::read(payload)?;
        let numbers = summary
            .runs
            .iter()
            .flat_map(|&[file, first, count]| (first..first + count).map(move |line| (file as usize, line)));
        let findings = summary.findings.iter().map(|finding| verdict::restore(finding, &summary));
        let findings: Vec<_> = findings.collect::<Option<_>>().ok_or(LinkError::Newer)?;
        let sent = Report {
            schema: 1,
            outcome: Outcome::from_stored(&summary.outcome).unwrap_or_default(),
            primary: findings.iter().position(|finding| finding.role == Role::Primary),
            findings,
            progress: progress::restore(&summary)?,
            files: summary
                .files
                .iter()
                .map(|(name, lines)| LogFile { name: display_text(name), lines: *lines })
                .collect(),
            excerpts: numbers
                .zip(texts)
                .map(|((file, line), text)| Excerpt { file, line, text: display_text(text) })
                .collect(),
            ..Report::default()
        };
        let mut analysis = analyse(&sent, summary.more_files > 0, site).ok_or(LinkError::Altered)?;
        analysis.disown(summary.disowned.clone());
        Ok((Self { sent, summary, disowned: disowned_keys(&analysis.report()) }, analysis))
    }

    /// The sender's findings, with this copy's explanations, advice and stacks. Its excerpts are all the lines.
    pub fn report(&self, analysis: &Analysis) -> Report {
        self.explain(analysis).report
    }

    pub(super) fn explain(&self, analysis: &Analysis) -> Explained {
        let Explained { report: own, statements } = analysis.diagnosis().explain();
        let reassigned = disowned_keys(&own) != self.disowned;
        let mut report = self.sent.clone();
        for finding in &mut report.findings {
            if let Some(twin) = twin(finding, &own) {
                *finding = verdict::explained(finding, twin, reassigned);
                // Dumps that the link left out look like ranks that wrote none, which call for other steps.
                let lacks_dumps =
                    analysis.job.collectives.holdup.as_ref().is_some_and(|it| it.why() == Why::Undumped);
                if lacks_dumps && finding.role == Role::Primary && twin.fingerprint != finding.fingerprint {
                    finding.next.clear();
                }
            }
        }
        if self.agrees(&own) {
            report.request = own.request;
            report.worth_reading = own.worth_reading;
        }
        // Series that are found in a part of the log would pass for the run's.
        let LeftOut { lines, shortened, .. } = self.left_out();
        if self.summary.progress.is_none() && lines + shortened == 0 {
            report.progress = own.progress;
        }
        report.missing = own.missing;
        report.environment = own.environment;
        report.wanted_binaries = own.wanted_binaries;
        good_run::restore(&self.summary, &mut report);
        hidden::apply(&self.summary, &statements, &mut report);
        for (finding, stored) in report.findings.iter_mut().zip(&self.summary.findings) {
            finding.notes.extend(verdict::rank_notes(stored, &finding.evidence));
            if finding.role == Role::Primary {
                verdict::add_remarks(finding, &self.summary);
                from_files::restore(finding, &self.summary);
            }
        }
        Explained { report, statements }
    }

    /// This copy's verdict on the link's lines, as a title, when it is not the sender's.
    pub fn dissent(&self, analysis: &Analysis) -> Option<String> {
        let own = analysis.report();
        if self.agrees(&own) {
            return None;
        }
        Some(own.primary().map_or(NoFault::IN_EXCERPT, |finding| &finding.title).to_owned())
    }

    /// What the sender was looking at.
    pub fn view(&self) -> View {
        let stored::View { finding, lines, note, state } = self.summary.view.clone();
        View {
            finding: finding
                .filter(|&index| index < self.sent.findings.len() as u64)
                .map(|index| index as usize),
            lines: lines.and_then(|run| verdict::span(run, &self.summary)),
            note: note.lines().map(display_text).collect::<Vec<_>>().join("\n"),
            state,
        }
    }

    /// What did not fit.
    pub fn left_out(&self) -> LeftOut {
        let listed: u64 = self.sent.files.iter().map(|file| file.lines).sum();
        LeftOut {
            lines: listed + self.summary.more_lines - self.sent.excerpts.len() as u64,
            shortened: self.sent.excerpts.iter().filter(|line| is_shortened(&line.text)).count() as u64,
            files: self.summary.more_files,
            findings: self.summary.more_findings,
        }
    }

    /// What the sender replaced, if the link says. A kind from a later release counts as their own words.
    pub fn replaced(&self) -> Option<Replaced> {
        let ids = self.summary.redacted.as_ref()?;
        Some(Replaced(ids.iter().map(|id| Kind::from_id(id).unwrap_or(Kind::Words)).gather()))
    }

    fn agrees(&self, own: &Report) -> bool {
        match (self.sent.primary(), own.primary()) {
            (Some(sent), Some(primary)) => twin(sent, own).is_some_and(|twin| std::ptr::eq(twin, primary)),
            (sent, primary) => sent.is_none() && primary.is_none(),
        }
    }
}

/// The first releases kept only the start of a long line.
fn is_shortened(line: &str) -> bool {
    line.contains(GAP_MARK) || line.len() >= 300 && line.ends_with('…')
}

fn analyse(sent: &Report, lacks_files: bool, site: &Site) -> Option<Analysis> {
    let mut analyser = Analyser::with_site(site);
    if lacks_files {
        analyser.omit_files();
    }
    let mut lines = sent.excerpts.iter().peekable();
    for (index, file) in sent.files.iter().enumerate() {
        analyser.begin_file(&file.name).ok()?;
        let mut read = 0;
        while let Some(line) = lines.next_if(|line| line.file == index) {
            if line.line > read + 1 {
                analyser.omit_lines(line.line - read - 1);
            }
            analyser.feed_line(&line.text);
            read = line.line;
        }
        if file.lines > read {
            analyser.omit_lines(file.lines - read);
        }
    }
    if sent.excerpts.iter().all(|line| line.text.trim().is_empty()) {
        // The analyser refuses an empty job, but the summary is still worth showing.
        analyser.begin_file("").ok()?;
        analyser.feed_line("…");
    }
    analyser.finish().ok()
}

const NAMED_BY_WORDS: [Class; 5] =
    [Class::InputError, Class::NumericalFailure, Class::MissingSoftware, Class::IoError, Class::OutOfMemory];

/// This copy's finding for the same fault. Fingerprints may change between releases, and lines may be missing.
fn twin<'a>(sent: &Finding, own: &'a Report) -> Option<&'a Finding> {
    let same_lines = |own: &Finding| {
        own.evidence.iter().any(|own| {
            let mut spans = sent.evidence.iter().filter(|sent| sent.file == own.file);
            spans.any(|sent| sent.first_line <= own.last_line && own.first_line <= sent.last_line)
        })
    };
    let likeness = |own: &Finding| (same_lines(own), own.fingerprint == sent.fingerprint);
    // A later release may read a class from the message, where the sender's saw only that the program stopped.
    let is_general = matches!(sent.class, Class::Abort | Class::UncaughtException | Class::LaunchFailure);
    // Or an entry may know better than the message's words did.
    let is_refined = |own: &Finding| (is_general || NAMED_BY_WORDS.contains(&sent.class)) && same_lines(own);
    let is_same = |own: &Finding| own.class == sent.class && likeness(own) != (false, false);
    let candidates = own.findings.iter().filter(|own| is_same(own) || is_refined(own));
    candidates.rev().max_by_key(|own| (likeness(own), own.class == sent.class))
}
