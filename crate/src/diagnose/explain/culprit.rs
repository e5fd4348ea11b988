//! Which process a fault was in. Its own lines may not say, where its echoes, its file's name or a trace do.

use super::stall::Stall;
use crate::diagnose::{Case, Diagnosis};
use crate::job::{Job, Process};
use crate::knowledge::Nature;
use crate::read::Who;
use crate::report::{Citation, Confidence, FileRole, Part, Rank, RankSet, Span};
use crate::text::Order;

/// How many echoes are cited for it.
const CITED_ECHOES: usize = 3;

pub struct Culprit {
    pub who: Who,
    pub confidence: Confidence,
    /// The lines, other than the fault's own, that name it.
    pub evidence: Vec<Span>,
    pub citations: Vec<Citation>,
    /// Every rank that has the fault.
    pub ranks: RankSet,
    pub hosts: Vec<String>,
}

impl Culprit {
    pub fn of(case: &Case, echoes: &[&Case], stall: Option<&Stall<'_>>, diagnosis: Diagnosis<'_>) -> Self {
        let mut culprit = Self::of_report(case, echoes, diagnosis);
        // Those who report a timeout were only waiting for the culprit.
        if let Some(stall) = stall {
            culprit = Self {
                who: Who { rank: stall.culprit(), ..Who::default() },
                confidence: Confidence::Likely,
                evidence: Vec::new(),
                citations: Vec::new(),
                ranks: stall.suspects().clone(),
                ..culprit
            };
        }
        culprit
    }

    fn of_report(case: &Case, echoes: &[&Case], diagnosis: Diagnosis<'_>) -> Self {
        let (mut who, mut evidence) = completed_by_echoes(case, echoes, diagnosis.cases);
        let (event, mut ranks) = (case.event(), case.fold.ranks.clone());
        // The fault's own line has no pid, but a trace of a single process does.
        if who.pid.is_none()
            && let Some(last) = event.gpu.dispatches.last()
            && last.pid.is_some()
            && event.gpu.dispatches.iter().all(|other| other.pid == last.pid)
        {
            who.pid = last.pid;
            evidence.extend(last.lines.last().map(|quote| Span::line(event.extent.span.file, quote.line)));
        }
        if let Some(rank) = who.rank {
            ranks.insert(rank);
        }
        let mut hosts: Vec<_> = case.fold.hosts.iter().map(ToString::to_string).collect();
        if hosts.is_empty() {
            hosts.extend(who.host.as_deref().map(str::to_owned));
        }
        let confidence = if who == event.source.who { Confidence::Proven } else { Confidence::Likely };
        let citations = naming_file(case, &who, diagnosis.job).into_iter().collect();
        Self { who, confidence, evidence, citations, ranks, hosts }
    }
}

/// The case's process, completed from its echoes where they can only mean that process, and the lines used.
fn completed_by_echoes(case: &Case, echoes: &[&Case], cases: &[Case]) -> (Who, Vec<Span>) {
    let (mut who, mut used, stated) = (case.who().clone(), Vec::new(), &case.event().source.who);
    let is_victim = |who: &Who| {
        !case.includes(who)
            && cases.iter().any(|other| other.nature == Nature::Reaction && other.includes(who))
    };
    let mut echoes = echoes.to_vec();
    if is_of_the_job(case) {
        // Where a rank and a pid cannot be paired, the rank and its host say more.
        echoes.order_by(|echo| echo.fold.ranks.is_empty());
    }
    let mut is_of_one = true;
    for echo in echoes {
        let mut possible = echo.fold.processes.iter().filter(|it| it.who.may_be(&who) && !is_victim(&it.who));
        let certain = possible.clone().find(|it| it.who.is(&who));
        let Some(Process { who: other, first, .. }) = certain.or_else(|| possible.next()) else { continue };
        let before = who.clone();
        is_of_one &= !other.is_named() || (echo.fold.processes.len() == 1 && echo.fold.ranks.len() <= 1);
        if certain.is_some() || (is_of_the_job(case) && is_of_one) || can_only_mean(case, &who, echo, other) {
            // One report and a line that lists many ranks: it could be any of them.
            if echo.event().source.ranks.len() <= case.fold.count {
                who.rank = who.rank.or(other.rank);
            }
            who.pid = who.pid.or(other.pid);
            who.host = who.host.take().or_else(|| other.host.clone());
        }
        let confirms_an_inference = other.is(&who) && (stated.rank, stated.pid) != (who.rank, who.pid);
        if who != before || confirms_an_inference {
            used.push(*first);
        }
    }
    used.truncate(CITED_ECHOES);
    (who, used)
}

/// A verdict that names no process. `sacct` repeats it for each step, so its count is not one of processes.
fn is_of_the_job(case: &Case) -> bool {
    case.nature == Nature::Verdict && !case.who().is_named()
}

/// Whether `other`, which `echo` names, can only be the process of `case`, of which `who` is known so far.
fn can_only_mean(case: &Case, who: &Who, echo: &Case, other: &Who) -> bool {
    let local_rank = echo.event().number("local_rank").map(Rank);
    if who.rank.zip(local_rank).is_some_and(|(rank, local)| rank != local) {
        return false;
    }
    let on_that_host = Who { host: other.host.clone(), ..Who::default() };
    let rivals = case.fold.reporters().filter(|ours| ours.may_be(&on_that_host));
    !who.is_named() || (rivals.count() == 1 && (case.fold.count == 1 || case.who().is_named()))
}

/// The report's file, if its name gives a rank or pid that the report's lines do not.
fn naming_file(case: &Case, who: &Who, job: &Job) -> Option<Citation> {
    let (stated, file) = (&case.event().source.who, &job.files[case.event().extent.span.file]);
    let gives_rank = stated.rank.is_none() && who.rank.is_some() && who.rank == file.who.rank;
    let gives_pid = stated.pid.is_none() && who.pid.is_some() && who.pid == file.who.pid;
    (gives_rank || gives_pid).then(|| Citation {
        file: file.name.clone(),
        role: FileRole::Log,
        part: Part::Name,
    })
}
