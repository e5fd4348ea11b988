//! What changed since a run that worked.
//!
//! Each run's kept text becomes a [`Sample`] of rows, grouped by their shapes: their words without their values. A
//! [`Pairing`] matches the groups. `values`, `modules`, `profile` and `unpaired` then find [`Change`]s, of which
//! `judge` drops those that any two runs have, and `parting` finds where the runs part. `familiar` marks what both
//! printed, before the job is diagnosed. Nothing here makes a finding.

mod change;
mod familiar;
mod hunks;
mod judge;
mod modules;
mod pairing;
mod parting;
mod profile;
mod sample;
mod series;
mod token;
mod unpaired;
mod values;
mod words;

use change::{Change, Kind, quoted};
pub use familiar::{mark, unmark};
use pairing::Pairing;
use parting::Parting;
use sample::{Row, Sample};

use crate::job::{Document, Job};
use crate::knowledge::Nature;
use crate::limits;
use crate::present::comparison_claims;
use crate::read::origin::display_text;
use crate::report::{
    Citation, Claim, Comparison, Confidence, Excerpt, FileRole, Outcome, Part, Report, Span,
};
use crate::text::{Order, abridged, counted};

/// Two runs with this many kinds of line each, and under one in [`ALIKE_SHARE`] in common, are of different programs.
const TELLING_KINDS: usize = 4;
const ALIKE_SHARE: usize = 4;
/// A change of less weight is listed only among the first few.
const UNLIKELY: i32 = 40;
const FEW_CHANGES: usize = 5;
/// What a user wrote is a likelier cause than what a program made of it.
const WRITTEN_BONUS: i32 = 4;

/// A run that worked.
pub struct GoodRun {
    pub name: String,
    pub job: Job,
    /// Its own diagnosis.
    pub report: Report,
}

/// A change with its weight, as the report gives it.
struct Weighed {
    weight: i32,
    values: Option<(String, String)>,
    claim: Claim,
}

struct Comparer<'a> {
    job: &'a Job,
    good: &'a GoodRun,
    report: &'a Report,
    found: Vec<Weighed>,
}

/// Gives `report`, which is that of `job`, its changes and its comparison.
pub fn add(report: &mut Report, job: &Job, good: &GoodRun) {
    let (old, new) = (Sample::of_logs(&good.job), Sample::of_logs(job));
    let trouble = trouble_in(job, report);
    let is_trouble = |row: &Row| trouble.iter().any(|span| span.contains(row.at.file, row.at.first_line));
    let is_alarming =
        |row: &Row| is_trouble(row) || job.files[row.at.file].alarming.contains(&row.at.first_line);
    let pairing = Pairing::of(&old, &new, &is_alarming);
    let mut comparer = Comparer { job, good, report, found: Vec::new() };
    let mut comparison = Comparison { name: good.name.clone(), doubts: Vec::new(), notes: Vec::new() };
    comparison.doubts.extend(fault_of(good));
    let fault = report.primary().and_then(|finding| finding.evidence.first().copied());
    let is_after_fault = |row: &Row| fault.is_some_and(|fault| fault.file == row.at.file && fault < row.at);
    let other_program = comparer.other_program(&pairing, &|row| is_trouble(row) || is_after_fault(row));
    let parting = if other_program.is_none() { Parting::of(&pairing, fault) } else { None };

    let mut changes = Vec::new();
    modules::changes(&old, &new, &mut changes);
    let starts =
        job.progress.tracks.iter().filter_map(|track| Some(track.line(track.curve.points.first()?.line)));
    values::changes(&pairing, false, starts.min(), &mut changes);
    profile::changes(&good.job, job, &pairing, &mut changes);
    if let Some(parting) = &parting {
        let (ours, theirs) = (new.rows[parting.ours].at, parting.good.map(|at| old.rows[at].at));
        // What one run has in the part that was not kept of the other is unknown.
        let is_before = |row: &Row, end: Span| row.at.file == end.file && row.at < end && !row.is_after_gap;
        let is_ours_early = |row: &Row| {
            !is_trouble(row)
                && (is_before(row, ours)
                    || row.at.file != ours.file
                        && fault.is_none_or(|it| it.file != row.at.file || row.at < it)
                        && !row.is_after_gap)
        };
        let is_good_early = |row: &Row| theirs.is_some_and(|end| is_before(row, end));
        unpaired::changes(&pairing, &is_ours_early, &is_good_early, &mut changes);
    }
    comparer.weigh(changes, None);
    comparer.compare_documents();

    let (changes, unlisted) = comparer.likeliest();
    if unlisted > 0 {
        comparison.notes.push(note(
            "changes-unlisted",
            format!(
                "{} not listed.",
                counted(unlisted as u64, "less likely change") + if unlisted == 1 { " is" } else { " are" }
            ),
        ));
    }
    if changes.is_empty() && other_program.is_none() {
        comparison.notes.push(nothing_changed(parting.is_some()));
    }
    let is_same_program = other_program.is_none();
    comparison.doubts.extend(other_program);
    comparison.notes.extend(parting.and_then(|parting| comparer.parting(&parting, &pairing)));
    if is_same_program {
        comparison.notes.extend(series::add(&mut report.progress, job, &good.job));
    }
    let is_cut = |job: &Job| job.files.iter().any(|file| file.kept.gap_end().is_some() || file.has_gaps);
    if is_cut(job) || is_cut(&good.job) || old.rows.len().max(new.rows.len()) == limits::COMPARED_LINES {
        comparison.notes.push(note(
            "compared-in-part",
            "Of a long log, only the start and the end are compared.".to_owned(),
        ));
    }
    let of_reading =
        good.job.warnings.iter().map(|text| note("good-run-warning", format!("Of the good run: {text}")));
    comparison.notes.extend(of_reading);
    (report.changes, report.comparison) = (changes, Some(comparison));
    add_excerpts(report, job);
}

/// The lines that the comparison cites were not kept for any report.
fn add_excerpts(report: &mut Report, job: &Job) {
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

fn note(id: &str, text: String) -> Claim {
    Claim::new(id, text, Confidence::Proven, &[])
}

/// The lines that report the job's faults, which follow from a change and are not one.
fn trouble_in(job: &Job, report: &Report) -> Vec<Span> {
    let is_report = |nature| !matches!(nature, Nature::Context | Nature::Completed | Nature::Noise);
    let known =
        job.folds.iter().filter(|fold| fold.event.signs.is_none() && is_report(fold.event.gist.nature));
    let first = report.primary().and_then(|finding| finding.evidence.first());
    first
        .into_iter()
        .chain(known.flat_map(|fold| &fold.event.extent.lines))
        .copied()
        .take(limits::UNPAIRED_LINES)
        .collect()
}

fn fault_of(good: &GoodRun) -> Option<Claim> {
    let text = match (good.report.primary(), good.report.outcome) {
        (Some(fault), Outcome::Died) => {
            format!("The good run failed too, so it may be no guide: {}.", fault.title.trim_end_matches('.'))
        }
        (Some(fault), _) => {
            format!("The good run shows a fault of its own: {}.", fault.title.trim_end_matches('.'))
        }
        (None, Outcome::Died) => "The good run died too, so it may be no guide.".to_owned(),
        (None, _) => return None,
    };
    let fault = good.report.primary();
    let citations = Vec::from_iter(fault.and_then(|it| it.evidence.first()).map(|&at| good.cite(at)));
    Some(Claim {
        citations,
        ..Claim::new("good-run-has-fault", text, fault.map_or(Confidence::Likely, |it| it.confidence), &[])
    })
}

fn nothing_changed(have_common_lines: bool) -> Claim {
    let text = if have_common_lines {
        "Nothing that matters differs in what the two runs print. Look at what they do not print: the input data, the \
         code, the environment or the node."
    } else {
        "The two runs have no line in common, so there is nothing to compare. This one may have stopped before its \
         program started."
    };
    Claim::new("nothing-changed", text, Confidence::Likely, &[])
}

impl GoodRun {
    fn cite(&self, at: Span) -> Citation {
        Citation {
            file: self.job.files[at.file].name.clone(),
            role: FileRole::Log,
            part: Part::Line(at.first_line),
        }
    }
}

impl Comparer<'_> {
    fn other_program(&self, pairing: &Pairing<'_>, is_trouble: &dyn Fn(&Row) -> bool) -> Option<Claim> {
        let (mut kinds, mut common) = (0, 0);
        for row in (0..pairing.ours.groups.len()).map(|group| pairing.ours.first_of(group)) {
            if row.telling_words() > 0 && !is_trouble(row) {
                kinds += 1;
                common += usize::from(pairing.has_partner(row));
            }
        }
        let fewest = pairing.good.groups.len().min(kinds);
        let application = |job: &Job| {
            job.profile.ran.iter().find(|ran| ran.program.is_application).map(|ran| ran.program.name.clone())
        };
        let is_unlike = common * ALIKE_SHARE < fewest;
        let text = match (application(&self.good.job), application(self.job)) {
            (Some(old), Some(new)) if old != new && is_unlike => format!("The good run is of {old}, and this one of {new}, so the comparison says little."),
            (Some(old), Some(new)) if old == new => return None,
            _ if is_unlike && fewest >= TELLING_KINDS => {
                "These look like runs of different programs: few of their lines are alike. Is it the right good run?".to_owned()
            }
            _ => return None,
        };
        Some(Claim::new("other-program", text, Confidence::Likely, &[]))
    }

    /// `documents` are the good run's and ours, if the changes are between those.
    fn weigh(&mut self, changes: Vec<Change>, documents: Option<(&Document, &Document)>) {
        let fault = self.report.primary();
        let fault_words = fault.map(change::words_of).unwrap_or_default();
        for change in changes {
            let mut weight = change.weight(fault, &fault_words);
            let mut claim = note(change.kind.id(), change.text);
            if let Some((old, new)) = documents {
                let cite = |document: &Document, at: Span| Citation {
                    file: document.name.clone(),
                    role: document.role,
                    part: Part::Line(at.first_line),
                };
                claim.text = format!("In {}: {}", quoted(new.base_name()), claim.text);
                claim
                    .citations
                    .extend(change.ours.map(|at| cite(new, at)).or(change.good.map(|at| cite(old, at))));
                weight += WRITTEN_BONUS
                    + if matches!(change.kind, Kind::NewLines | Kind::LostLines) {
                        2 * WRITTEN_BONUS
                    } else {
                        0
                    };
            } else {
                claim.evidence.extend(change.ours);
                claim.citations.extend(change.good.map(|at| self.good.cite(at)));
            }
            self.found.push(Weighed { weight, values: change.values, claim });
        }
    }

    /// Scripts and inputs of one name.
    fn compare_documents(&mut self) {
        let (ours, theirs) = (&self.job.documents, &self.good.job.documents);
        let script_of = |job: &Job| job.scripts.as_ref().map(|scripts| scripts.main().document.name.clone());
        let (our_script, their_script) = (script_of(self.job), script_of(&self.good.job));
        let pairs = ours.iter().filter(|new| new.role != FileRole::Source).filter_map(|new| {
            // Documents come nearest to the logs first, and a later one of a name is another run's.
            let is_namesake = |old: &&Document| old.base_name() == new.base_name();
            let is_both_script = |old: &&Document| {
                our_script.as_ref() == Some(&new.name) && their_script.as_ref() == Some(&old.name)
            };
            if ours.iter().find(is_namesake).is_some_and(|first| first.name != new.name) {
                return None;
            }
            let old = theirs.iter().find(is_both_script).or_else(|| theirs.iter().find(is_namesake))?;
            (old.text != new.text).then_some((old, new))
        });
        for (old, new) in pairs.take(limits::COMPARED_DOCUMENTS) {
            let (before, now, mut changes) = (Sample::of_document(old), Sample::of_document(new), Vec::new());
            let pairing = Pairing::of(&before, &now, &|_| false);
            values::changes(&pairing, true, None, &mut changes);
            unpaired::changes(&pairing, &|_| true, &|_| true, &mut changes);
            self.weigh(changes, Some((old, new)));
        }
    }

    /// The changes to list, each once, and how many more there are.
    fn likeliest(&mut self) -> (Vec<Claim>, usize) {
        self.found.order_by(|it| -it.weight);
        let (mut listed, mut unlisted) = (Vec::<&Weighed>::new(), 0);
        for next in &self.found {
            // A script's line is not shared with the log's, so the log's stays.
            let is_same = |known: &&Weighed| {
                known.claim.text == next.claim.text
                    || (next.values.is_some()
                        && known.values == next.values
                        && known.claim.evidence.len() >= next.claim.evidence.len())
            };
            if listed.iter().any(is_same) {
                continue;
            }
            if listed.len() < if next.weight < UNLIKELY { FEW_CHANGES } else { limits::CHANGES } {
                listed.push(next)
            } else {
                unlisted += 1
            }
        }
        (listed.into_iter().map(|it| it.claim.clone()).collect(), unlisted)
    }

    fn parting(&self, parting: &Parting, pairing: &Pairing<'_>) -> Option<Claim> {
        let last = pairing.ours.rows[parting.ours].at;
        let end = parting::next(pairing.ours, parting.ours).map_or(last, |row| row.at);
        let theirs =
            parting.good.map(|at| parting::next(pairing.good, at).unwrap_or(&pairing.good.rows[at]).at);
        let evidence = [Span::new(last.file, last.first_line, end.last_line)];
        let claim = Claim::new("runs-part", parting.text(pairing)?, Confidence::Likely, &evidence);
        Some(Claim { citations: Vec::from_iter(theirs.map(|at| self.good.cite(at))), ..claim })
    }
}
