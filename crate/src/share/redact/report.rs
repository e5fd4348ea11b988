//! Redacts every string of a report.
//!
//! Structures are taken apart field by field, with no `..`, so that a new field cannot be forgotten.

use super::find::{self, Found};
use super::word::words;
use super::{Learnt, Marked, Redaction, Redactor, Voice};
use crate::Site;
use crate::report::{
    Citation, Claim, Class, Comparison, Component, Excerpt, Fact, Finding, Frame, Listing, Location, LogFile,
    Mark, Report, Responsibility, Series, Step,
};
use crate::text::base_name;

type Visit<'a> = &'a mut dyn FnMut(&mut String, Voice);

impl Redactor {
    /// A redactor for the job of `report`. It has redacted the report once, so that every output of the job has the
    /// same stand-ins, and the culprit's are the first.
    pub fn new(report: &Report, learnt: &Learnt, choices: &Redaction, site: &Site) -> Self {
        let mut redactor = Self::knowing(learnt, choices, site);
        redactor.program_names =
            program_names(report).flat_map(words).map(|word| word.text().to_owned()).collect();
        let hosts = || report.findings.iter().flat_map(|finding| finding.host.iter().chain(&finding.hosts));
        for host in hosts() {
            for Found { range, shape, guess } in parts_of_host(host) {
                redactor.table.enter(&host[range], shape, guess);
            }
        }
        for wanted in [Voice::Log, Voice::FileName, Voice::Ours] {
            strings(&mut report.clone(), &mut |text, voice| {
                if voice == wanted {
                    redactor.recognise(text, voice);
                }
            });
        }
        for host in hosts() {
            redactor.redact_host(host);
        }
        redactor.keep_groups_rules_matching(report, site);
        redactor.redact_report(report);
        redactor.replaced.clone_from(&learnt.replaced_before.0);
        redactor
    }

    /// A copy of `report` with private values replaced.
    pub fn redact_report(&mut self, report: &Report) -> Report {
        let mut redacted = report.clone();
        strings(&mut redacted, &mut |text, voice| *text = self.redact_with(text, voice, Vec::new()).text);
        for (finding, original) in redacted.findings.iter_mut().zip(&report.findings) {
            finding.host = original.host.as_ref().map(|host| self.redact_host(host).text);
            finding.hosts = original.hosts.iter().map(|host| self.redact_host(host).text).collect();
        }
        redacted
    }

    /// Redacts what is certainly a host, even if it is too short or too common to be replaced in running text.
    pub fn redact_host(&mut self, name: &str) -> Marked {
        self.redact_with(name, Voice::Log, parts_of_host(name))
    }
}

fn parts_of_host(name: &str) -> Vec<Found> {
    let mut parts = Vec::new();
    find::host(name, 0, &mut parts);
    parts
}

fn program_names(report: &Report) -> impl Iterator<Item = &str> {
    let locations = report.findings.iter().flat_map(|finding| {
        let frames = finding.stacks.iter().flat_map(|stack| &stack.frames).map(|frame| &frame.location);
        frames.chain(&finding.blame).chain(&finding.innermost)
    });
    let names = locations.flat_map(|at| {
        [
            at.file.as_deref().and_then(package_of),
            at.function.as_deref(),
            at.file.as_deref().map(base_name),
            at.module.as_deref().map(base_name),
        ]
    });
    let kernels = report.findings.iter().map(|finding| finding.kernel.as_deref());
    let versions = report.environment.iter().map(|component| component.version.as_str());
    // A function's name may hold a path, as in `lambda at /home/x/a.cpp:3`.
    let parts = names.chain(kernels).flatten().flat_map(|name| name.split(' ')).map(base_name);
    // A project's folder is often named after the package that it lacks.
    let lacking = report.findings.iter().filter(|finding| finding.class == Class::MissingSoftware);
    let lacked = lacking.flat_map(|finding| finding.title.split(' ')).filter(|word| !word.contains('/'));
    parts.chain(versions).chain(lacked)
}

fn package_of(path: &str) -> Option<&str> {
    path.split_once("-packages/")?.1.split('/').next()
}

fn strings(report: &mut Report, visit: Visit) {
    let Report {
        findings,
        missing,
        request,
        job_id,
        wanted_binaries,
        environment,
        progress,
        changes,
        comparison,
        warnings,
        files,
        inventory,
        excerpts,
        schema: _,
        outcome: _,
        primary: _,
        worth_reading: _,
    } = report;
    // The names of files that no line is shared from are nobody else's business.
    *inventory = None;
    excerpts.iter_mut().for_each(|Excerpt { text, file: _, line: _ }| visit(text, Voice::Log));
    findings.iter_mut().for_each(|finding| finding_strings(finding, visit));
    missing.iter_mut().for_each(|claim| claim_strings(claim, visit));
    if let Some(id) = job_id {
        // A bare number is nothing private without its label.
        let mut labelled = format!("job {id}");
        visit(&mut labelled, Voice::Ours);
        *id = labelled.split_once(' ').map_or(labelled.as_str(), |(_, id)| id).to_owned();
    }
    each(wanted_binaries, Voice::Log, visit);
    each(request.iter_mut().chain(warnings), Voice::Ours, visit);
    for Component { name, version, conflict, evidence: _ } in environment {
        each([name, version].into_iter().chain(conflict), Voice::Ours, visit);
    }
    for Series { name, axis, marks, file: _, points: _, is_thinned: _, good: _ } in progress {
        each([name, axis], Voice::Log, visit);
        for Mark { label, kind: _, x: _, until: _, evidence: _ } in marks {
            visit(label, Voice::Ours);
        }
    }
    changes.iter_mut().for_each(|claim| claim_strings(claim, visit));
    if let Some(Comparison { name, doubts, notes }) = comparison {
        visit(name, Voice::FileName);
        doubts.iter_mut().chain(notes).for_each(|claim| claim_strings(claim, visit));
    }
    files.iter_mut().for_each(|LogFile { name, lines: _ }| visit(name, Voice::FileName));
}

fn finding_strings(finding: &mut Finding, visit: Visit) {
    let Finding {
        title,
        explanation,
        message,
        tool,
        blame,
        listing,
        application: _,
        innermost,
        responsibility,
        host,
        kernel,
        kernel_full,
        hosts,
        fingerprint,
        facts,
        causes,
        notes,
        next,
        stacks,
        place_citations,
        group: _,
        class: _,
        role: _,
        device: _,
        confidence: _,
        evidence: _,
        pid: _,
        rank: _,
        place_confidence: _,
        place_evidence: _,
        kernel_confidence: _,
        address: _,
        count: _,
        ranks: _,
        reported_by: _,
        follows: _,
        runner_up: _,
    } = finding;
    each([title, explanation, tool, fingerprint], Voice::Ours, visit);
    each([message, host, kernel, kernel_full].into_iter().flatten().chain(hosts), Voice::Log, visit);
    citation_strings(place_citations, visit);
    blame.iter_mut().chain(innermost).for_each(|location| location_strings(location, visit));
    if let Some(Responsibility { claim, library, party: _, tracker_search: _ }) = responsibility {
        claim_strings(claim, visit);
        each(library, Voice::Ours, visit);
    }
    for Fact { label, value } in facts {
        // The label may be what gives the value away, as in `job: 2040`.
        let mut both = format!("{label}: {value}");
        visit(&mut both, Voice::Ours);
        visit(label, Voice::Ours);
        *value = both.split_once(": ").map_or(both.as_str(), |(_, value)| value).to_owned();
    }
    causes.iter_mut().chain(notes).for_each(|claim| claim_strings(claim, visit));
    for Step { text, command, general_command, diff, citations, url: _, group: _ } in next {
        each(std::iter::once(text).chain(command).chain(general_command), Voice::Ours, visit);
        diff.iter_mut().for_each(|diff| diff_strings(diff, visit));
        citation_strings(citations, visit);
    }
    if let Some(Listing { file, lines, role: _, line: _, first_line: _ }) = listing {
        visit(file, Voice::FileName);
        each(lines, Voice::Log, visit);
    }
    for frame in stacks.iter_mut().flat_map(|stack| &mut stack.frames) {
        let Frame { location, library, key, address: _, owner: _, on_gpu: _, inlined: _, guessed: _ } = frame;
        location_strings(location, visit);
        visit(key, Voice::Log);
        each(library, Voice::Ours, visit);
    }
}

/// Each line without its sign, so that it reads as it does in its file.
fn diff_strings(diff: &mut String, visit: Visit) {
    let mut visited = String::new();
    for line in diff.lines() {
        let (sign, rest) = line.split_at_checked(1).unwrap_or(("", line));
        let mut rest = rest.to_owned();
        visit(&mut rest, Voice::Log);
        visited.extend([sign, &rest, "\n"]);
    }
    *diff = visited;
}

fn claim_strings(claim: &mut Claim, visit: Visit) {
    let Claim { text, citations, id: _, confidence: _, evidence: _, url: _, group: _ } = claim;
    visit(text, Voice::Ours);
    citation_strings(citations, visit);
}

fn citation_strings(citations: &mut [Citation], visit: Visit) {
    for Citation { file, role: _, part: _ } in citations {
        visit(file, Voice::FileName);
    }
}

fn location_strings(location: &mut Location, visit: Visit) {
    let Location { function, short_name, file, module, line: _, offset: _, evidence: _ } = location;
    each([function, short_name, file, module].into_iter().flatten(), Voice::Log, visit);
}

fn each<'a>(texts: impl IntoIterator<Item = &'a mut String>, voice: Voice, visit: Visit) {
    for text in texts {
        visit(text, voice);
    }
}
