//! The lines of one process, for showing them alone.
//!
//! A [`Trail`] gathers all that a job knows of a rank or pid. Its [`Sieve`] for a file then says which lines are from
//! that process or about it. A line is one of those by its prefix, its words, its file's name, or the report it is in.

mod mentions;

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::job::Fold;
use crate::pattern::Pattern;
use crate::read::origin::{Labels, Line, Splitter};
use crate::read::{Recogniser, Who, margin_of};
use crate::report::{Pid, Rank, RankSet, Span};
use crate::text::{Gather, Order, short_host};
use crate::{Analysis, Report, Site, limits};

/// What a job knows of one process.
pub struct Trail {
    rank: Option<Rank>,
    /// Each pid that it had, with its host where that is known: pids repeat across hosts.
    pids: Vec<Who>,
    /// Whether a bare number was asked for, which may be a rank or a pid.
    is_either: bool,
    /// The reports that it made or that are about it.
    reports: Vec<Span>,
    /// What each file's name says of its author.
    authors: Vec<Author>,
    /// The patterns that read a rank or pid in those reports. A job keeps the place of only the first few repeats.
    patterns: Vec<Pattern>,
    recogniser: Arc<Recogniser>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Author {
    This,
    AnotherRank,
    AnotherPid,
    Unknown,
}

impl Trail {
    /// How much of a file's start [`sieve`](Self::sieve) looks at.
    pub const HEAD_BYTES: usize = limits::HEAD_BYTES;

    /// `report` is what `analysis` gave, and `site` what it was read with.
    pub fn new(
        analysis: &Analysis,
        report: &Report,
        site: &Site,
        rank: Option<Rank>,
        pid: Option<Pid>,
    ) -> Self {
        let mut trail = Self {
            rank,
            pids: Vec::new(),
            is_either: rank.zip(pid).is_some_and(|(rank, pid)| rank.0 == pid.0),
            reports: Vec::new(),
            authors: Vec::new(),
            patterns: Vec::new(),
            recogniser: site.recogniser(),
        };
        let job = &analysis.job;
        trail.learn_pids(pid, report, &job.folds);
        trail.learn_reports(report, &job.folds);
        trail.authors =
            job.files.iter().map(|file| trail.author(file.who.rank, file.who.pid, None)).collect();
        trail
    }

    fn learn_pids(&mut self, asked: Option<Pid>, report: &Report, folds: &[Fold]) {
        // A finding may join a pid and a rank that no one report does.
        let of_findings = report.findings.iter().map(|finding| Who {
            rank: finding.rank,
            pid: finding.pid,
            host: finding.host.as_deref().map(Into::into),
            ..Who::default()
        });
        for who in folds.iter().flat_map(Fold::reporters).cloned().chain(of_findings) {
            if self.rank.is_some() && who.rank == self.rank && who.pid.is_some() && !self.pids.contains(&who)
            {
                self.pids.push(who);
            }
        }
        if asked.is_some() && !self.pids.iter().any(|who| who.pid == asked) {
            self.pids.push(Who { pid: asked, ..Who::default() });
        }
    }

    fn learn_reports(&mut self, report: &Report, folds: &[Fold]) {
        for finding in &report.findings {
            if self.author(finding.rank, finding.pid, finding.host.as_deref()) != Author::This {
                continue;
            }
            // Repeats may be other processes', and a timeout is reported by those who waited.
            if finding.count == 1 && finding.reported_by.is_empty() {
                self.reports.extend(&finding.evidence);
            }
            self.reports.extend(&finding.place_evidence);
        }
        let mut sources = BTreeSet::new();
        for fold in folds {
            let known = self.reports.len();
            for process in &fold.processes {
                if self.author(process.who.rank, process.who.pid, process.who.host.as_deref()) == Author::This
                {
                    self.reports.push(process.first);
                }
            }
            if self.reports.len() > known || self.rank.is_some_and(|rank| fold.ranks.contains(rank)) {
                let patterns =
                    fold.event.rule.matcher.patterns().chain(fold.event.opener().matcher.patterns());
                sources.extend(patterns.map(Pattern::source));
            }
        }
        let reads_a_process = |source: &&str| source.contains("<rank") || source.contains("<pid");
        self.patterns = sources.into_iter().filter(reads_a_process).map(Pattern::new).collect();
    }

    /// The files that may have its lines, likeliest first. The file `on_show` yields only to one named after it.
    pub fn files(&self, on_show: usize) -> Vec<usize> {
        let reported_in: BTreeSet<_> = self.reports.iter().map(|span| span.file).gather();
        let may_have = |&file: &usize| {
            file == on_show || reported_in.contains(&file) || self.authors[file] != Author::AnotherRank
        };
        let mut files: Vec<_> = (0..self.authors.len()).filter(may_have).collect();
        files.order_by(|&file| {
            (self.authors[file] != Author::This, file != on_show, !reported_in.contains(&file))
        });
        files
    }

    /// `head` is the start of the file, which shows any prefix that its lines share.
    pub fn sieve(&self, file: usize, head: &str) -> Sieve<'_> {
        let head = &head[..head.floor_char_boundary(Self::HEAD_BYTES)];
        Sieve {
            trail: self,
            splitter: Splitter::behind(margin_of(head, &self.recogniser)),
            is_own_file: self.authors.get(file) == Some(&Author::This),
            reports: self.reports.iter().filter(|span| span.file == file).copied().collect(),
        }
    }

    fn author(&self, rank: Option<Rank>, pid: Option<Pid>, host: Option<&str>) -> Author {
        let has_pid = pid.is_some_and(|pid| self.had_pid(pid, host));
        match self.rank.zip(rank) {
            Some((ours, theirs)) if ours == theirs => Author::This,
            Some(_) if !(self.is_either && has_pid) => Author::AnotherRank,
            _ if has_pid => Author::This,
            _ if pid.is_some() && !self.pids.is_empty() => Author::AnotherPid,
            _ => Author::Unknown,
        }
    }

    fn had_pid(&self, pid: Pid, host: Option<&str>) -> bool {
        self.pids.iter().any(|who| {
            let hosts = who.host.as_deref().zip(host);
            who.pid == Some(pid) && hosts.is_none_or(|(ours, theirs)| short_host(ours) == short_host(theirs))
        })
    }

    /// Whom a rule reads in `text`.
    fn read_in(&self, text: &str) -> Author {
        let mut author = Author::Unknown;
        for (name, value) in self.patterns.iter().filter_map(|pattern| pattern.fields(text)).flatten() {
            match (name, self.rank) {
                ("rank" | "ranks", Some(rank)) => match RankSet::parse(value) {
                    Some(ranks) if ranks.contains(rank) => return Author::This,
                    Some(_) => author = Author::AnotherRank,
                    None => {}
                },
                ("pid", _) if value.parse().is_ok_and(|pid| self.had_pid(Pid(pid), None)) => {
                    return Author::This;
                }
                _ => {}
            }
        }
        author
    }

    fn is_mentioned_in(&self, text: &str) -> bool {
        mentions::any(
            text,
            |rank| self.rank.is_some_and(|ours| rank.contains(&ours)),
            |pid| self.had_pid(pid, None),
        )
    }
}

/// Picks one process's lines out of one file.
pub struct Sieve<'a> {
    trail: &'a Trail,
    splitter: Splitter,
    is_own_file: bool,
    reports: Vec<Span>,
}

impl Sieve<'_> {
    /// Whether this line, as it was written, is from the process or about it.
    pub fn keeps(&mut self, number: u64, raw: &str) -> bool {
        let Self { trail, is_own_file, .. } = *self;
        if self.reports.iter().any(|span| span.first_line == number) {
            return true;
        }
        let is_in_report = self.reports.iter().any(|span| span.contains(span.file, number));
        let keeps_part = |line: &Line<'_>| {
            let Labels { rank, number, pid, host, .. } = line.labels;
            // A bare `N:` may also number a table's rows, or CTest's tests.
            let labelled = if is_own_file { rank } else { rank.or(number) };
            match (trail.author(labelled, pid, host), trail.read_in(line.text)) {
                (Author::This, _) | (_, Author::This) => true,
                (Author::AnotherRank, _) => {
                    let has_only_a_number = rank.is_none() && pid.is_none();
                    has_only_a_number && trail.rank.is_some_and(|ours| mentions::opens_with(line.text, ours))
                }
                // Its children write to its file too, and the job may not know every pid that it had.
                (Author::AnotherPid, _) => is_own_file || trail.is_mentioned_in(line.text),
                // The reports of several ranks interleave.
                (Author::Unknown, read) => {
                    is_own_file
                        || (is_in_report && read == Author::Unknown)
                        || trail.is_mentioned_in(line.text)
                }
            }
        };
        let (mut is_blank, mut is_kept) = (true, false);
        self.splitter.split(number, raw, |line| {
            is_blank = false;
            is_kept = is_kept || keeps_part(line);
        });
        is_kept || (is_blank && is_own_file)
    }
}
