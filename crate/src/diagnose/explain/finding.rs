//! Writes one case up as a finding.

use super::culprit::Culprit;
use super::kernel::Kernel;
use super::known_bug::KnownBug;
use super::stall::Stall;
use super::statement::{Statement, claims};
use super::subject::Subject;
use super::symptom::KnownSymptom;
use super::{advice, application, failing, fingerprint, insights, listing, record, responsibility, title};
use crate::diagnose::course::Course;
use crate::diagnose::rank::{Excuse, Standing, Weight, echoes_of};
use crate::diagnose::{Case, Diagnosis};
use crate::job::Tie;
use crate::knowledge::{Knowledge, Nature, Trait};
use crate::limits;
use crate::report::{Class, Confidence, Fact, Finding, Location, Role, Span, Stack, StackKind};
use crate::text::code;

/// Facts that only serve the diagnosis.
const UNSHOWN_FACTS: [&str; 9] =
    ["place", "state", "tool", "program", "on_path", "region", "exception", "local_rank", "suspects"];

pub struct Written {
    pub finding: Finding,
    /// What its causes and notes were made from.
    pub statements: Vec<Statement>,
    pub has_name_past_limit: bool,
}

/// The case at `index` of the ranking.
pub fn write_up(index: usize, diagnosis: Diagnosis<'_>) -> Written {
    let (case, knowledge) = (&diagnosis.cases[index], diagnosis.knowledge);
    let event = case.event();
    let is_advised =
        index < limits::ADVISED_FINDINGS && matches!(case.role, Role::Primary | Role::Independent);
    // Any other report is that of a rank that waited, and must not lend its stack to one that did not.
    let is_dumped = case.rule().is(Trait::Dumped);
    let echoes =
        if case.role == Role::Primary && !is_dumped { echoes_of(case, diagnosis.cases) } else { Vec::new() };
    let stall = if is_advised || is_dumped { Stall::of(case, diagnosis.job) } else { None };
    let (culprit, kernel) =
        (Culprit::of(case, &echoes, stall.as_ref(), diagnosis), Kernel::of(case, &echoes, knowledge));
    let blame = blame(case, &echoes);
    let (class, title) = match &stall {
        Some(stall) if !stall.mismatch.is_empty() => (Class::Deadlock, title::MISMATCH.to_owned()),
        _ => (case.class, title::of(case, kernel.as_ref(), blame.as_ref(), knowledge)),
    };
    let running = application::running(case, &echoes, blame.as_ref(), diagnosis);
    let shown_facts = event.words.facts.iter().filter(|(name, _)| !UNSHOWN_FACTS.contains(&name.as_str()));
    let mut finding = Finding {
        class,
        role: case.role,
        device: event.gist.device,
        title,
        confidence: confidence(case).max(case.fold.tie.as_ref().map(Tie::confidence).unwrap_or_default()),
        evidence: evidence(case),
        explanation: record::mismatch(case)
            .unwrap_or_else(|| aside(case).unwrap_or_else(|| meaning(case, knowledge)).to_owned()),
        message: Some(event.text().to_owned()),
        tool: event.fact("tool").unwrap_or(&event.rule.tool).to_owned(),
        group: event.rule.group.clone(),
        application: blame.as_ref().and_then(|blame| application::blamed(case, blame, running)),
        blame,
        innermost: [case]
            .iter()
            .chain(&echoes)
            .find_map(|case| case.innermost())
            .map(|frame| frame.location.clone()),
        pid: culprit.who.pid,
        rank: culprit.who.rank,
        host: culprit.who.host.map(Into::into),
        place_confidence: culprit.confidence,
        place_evidence: culprit.evidence,
        place_citations: culprit.citations,
        kernel: kernel.as_ref().map(|kernel| kernel.label.clone()),
        kernel_full: kernel.as_ref().filter(|it| it.full.name != it.label).map(|it| it.full.name.clone()),
        kernel_confidence: kernel.as_ref().map(|kernel| kernel.confidence).unwrap_or_default(),
        address: event.memory.address,
        count: case.fold.count,
        ranks: culprit.ranks,
        reported_by: stall.as_ref().map(Stall::bystanders).unwrap_or_default(),
        hosts: culprit.hosts,
        follows: (case.role == Role::Consequence).then_some(0),
        // The strongest other fault competes with the primary one if it could also have ended the run.
        runner_up: index == 1
            && case.role == Role::Independent
            && !case.is_unmatched()
            && case.standing().is_some_and(Standing::is_violent),
        facts: shown_facts
            .map(|(name, value)| Fact { label: name.replace('_', " "), value: value.to_string() })
            .collect(),
        stacks: stacks(case, &echoes),
        ..Finding::default()
    };
    finding.fingerprint = fingerprint::of(event, &finding);
    let mut statements = Vec::new();
    if is_advised {
        let bug = KnownBug::of(case, &finding, diagnosis);
        let mut whose = responsibility::of(case, &finding, bug.as_ref(), running, knowledge);
        let course = Course::of(case, diagnosis);
        responsibility::allow_for(case, &course, &mut whose);
        if course.is_hung() && case.rule().group.is_none() {
            finding.title += title::AFTER_SILENCE;
        }
        // Every output shows this claim next to the blamed line.
        if let Some(binary) = diagnosis.unconfirmed_binary(&finding) {
            whose.claim.text +=
                &format!(" The line is right only if {} is unchanged since the run.", code(binary));
        }
        let mut frames = finding.stacks.iter().flat_map(|stack| &stack.frames);
        if frames.any(|frame| frame.guessed && Some(&frame.location) == finding.blame.as_ref()) {
            whose.claim.text += " That frame is a guess, from scanning the core file's stack.";
            whose.claim.confidence = Confidence::Possible;
        }
        finding.responsibility = Some(whose);
        let cases = [&[case], &echoes[..]].concat();
        let failing =
            diagnosis.job.scripts.as_ref().and_then(|it| failing::of(it, &cases, &finding, running));
        let place = listing::place(diagnosis.job, &cases, &finding, failing);
        finding.listing = place.and_then(listing::at);
        let mut subject = Subject {
            case,
            echoes: &echoes,
            finding: &finding,
            stall: stall.as_ref(),
            course: &course,
            known_bug: bug.as_ref(),
            symptom: None,
            application: running,
            failing,
            place,
            diagnosis,
        };
        subject.symptom = KnownSymptom::of(&subject);
        let shown_at = subject.symptom.map(|known| known.ran).or(running).and_then(|ran| ran.shown_at);
        let found = insights::gather(&subject);
        finding.next = [advice::steps(&subject, found.steps, found.tailoring), found.asides].concat();
        (finding.causes, finding.notes) = (claims(&found.causes), claims(&found.notes));
        statements = [found.causes, found.notes].concat();
        // The advice rests on the line that shows the program, and the reader of a link needs it too.
        let is_cited =
            |line: &Span| finding.evidence.iter().any(|span| span.contains(line.file, line.first_line));
        finding.evidence.extend(shown_at.filter(|line| !is_cited(line)));
    }
    if let Some(note) = record::note(case, diagnosis.job) {
        finding.notes.push(note.claim.clone());
        statements.push(note);
    }
    Written {
        finding,
        statements,
        has_name_past_limit: kernel.is_some_and(|kernel| kernel.full.is_past_limit),
    }
}

impl Case {
    /// Whether its stack showed it to be something else than its rule says.
    pub(super) fn is_reclassed(&self) -> bool {
        self.class != self.event().class()
    }
}

fn confidence(case: &Case) -> Confidence {
    if let Some(confidence) = case.guessed {
        return confidence;
    }
    if (case.rule().is(Trait::StackOnly) && case.nature == Nature::Suspect) || case.rule().is(Trait::Snapshot)
    {
        return Confidence::Possible;
    }
    let codes = &case.event().codes;
    let is_signal_from_status = codes.signal.is_some() && codes.exit_status.is_some_and(|status| status > 0);
    let is_fault_for_want_of_another = matches!(case.role, Role::Primary | Role::Independent)
        && matches!(case.nature, Nature::Suspect | Nature::Reaction | Nature::Aftermath);
    let is_excused = matches!(case.weight, Weight::Excused(_));
    let is_class_inferred = case.is_reclassed()
        || case.rule().is(Trait::SignalUnnamed)
        || case.event().gist.is_classed_by_words
        || case.rule().is(Trait::Course)
        || case.rule().is(Trait::Dumped)
        || (case.event().core.is_some() && case.class == Class::StackOverflow);
    if is_signal_from_status || is_fault_for_want_of_another || is_excused || is_class_inferred {
        Confidence::Likely
    } else {
        Confidence::Proven
    }
}

fn evidence(case: &Case) -> Vec<Span> {
    let (own, lines) = (case.event().extent.span, &case.event().extent.lines);
    let mut spans: Vec<_> = lines.iter().copied().take(limits::CITED_RUNS).collect();
    for &repeat in case.fold.spans.iter().chain([&case.fold.last]) {
        // A repeat's span may be full of other ranks' lines, so a long one is cited by its first line.
        let is_compact =
            lines.len() == 1 && repeat.last_line - repeat.first_line <= own.last_line - own.first_line;
        let cited = if is_compact { repeat } else { Span::line(repeat.file, repeat.first_line) };
        if repeat != own && !spans.contains(&cited) {
            spans.push(cited);
        }
    }
    spans.extend(case.fold.program_shown_at);
    spans
}

/// What the report means in any job.
fn meaning<'a>(case: &'a Case, knowledge: &'a Knowledge) -> &'a str {
    let codes = &case.event().codes;
    let of_error = codes.gpu_error.as_ref().map(|error| &error.meaning);
    let of_rule = (!case.is_reclassed()).then_some(&case.rule().meaning.explanation);
    let of_signal =
        codes.signal.as_ref().filter(|signal| signal.class == case.class).map(|signal| &signal.meaning);
    let of_class = knowledge.class(case.class).map(|class| &class.explanation);
    [of_error, of_rule, of_signal, of_class]
        .into_iter()
        .flatten()
        .find(|text| !text.is_empty())
        .map_or("", String::as_str)
}

/// Why it can be ignored in this one.
fn aside(case: &Case) -> Option<&str> {
    Some(match case.weight {
        Weight::Excused(Excuse::FalseAlarm) => case.false_alarm.as_ref()?,
        Weight::Excused(Excuse::CompletedLater) => "The run went on to complete.",
        Weight::Excused(Excuse::CompletedEarlier) => "The run had already completed.",
        Weight::Excused(Excuse::CarriedOn) => "The run carried on well past it.",
        Weight::Excused(Excuse::NoDeath) => "Nothing shows that the run stopped because of it.",
        Weight::Excused(Excuse::InGoodRun) => "The good run printed this too.",
        Weight::Excused(Excuse::CutShort) => {
            "A process that crashes or is killed frees nothing, so its leaks mean nothing."
        }
        Weight::Excused(Excuse::OnlyATotal) => "This only adds up the leak records above it.",
        Weight::Excused(Excuse::Unmatched) => record::unmatched(case),
        _ if case.role != Role::Consequence => return None,
        Weight::Counts(Standing::Terminated | Standing::Killed) => {
            "The launcher ends the remaining processes once one has failed. Any stack here only shows where they were waiting."
        }
        _ if case.event().has_sticky_error() => {
            "After a kernel faults, every later GPU call in the process returns an error. This call only passed the news on."
        }
        _ if matches!(case.nature, Nature::Launcher | Nature::Crash | Nature::Abort) => {
            "This is how the failure ended the process, and not a fault of its own."
        }
        _ => return None,
    })
}

/// A report without a place of its own blames where it surfaced. A line beats a name, and a name a module.
fn blame(case: &Case, echoes: &[&Case]) -> Option<Location> {
    // Where a program checks its input is not what is wrong with it.
    if case.class == Class::InputError && case.stacks.is_empty() {
        return None;
    }
    let detail = |place: &Location| (place.line.is_some(), place.function.is_some());
    let with_same_stack = echoes.iter().filter(|echo| case.blame.is_none() || echo.nature == Nature::Crash);
    let mut places = case.blame.iter().chain(with_same_stack.filter_map(|echo| echo.blame.as_ref()));
    let mut best = places.next()?;
    for place in places {
        let is_same_function = best.function.is_none() || best.short_name == place.short_name;
        if best.line.is_none() && is_same_function && detail(place) > detail(best) {
            best = place;
        }
    }
    Some(best.clone())
}

/// Its own, and an echo's if that shows more.
fn stacks(case: &Case, echoes: &[&Case]) -> Vec<Stack> {
    let mut with_stack = echoes.iter().filter(|echo| !echo.stacks.is_empty());
    let with_blame = with_stack.clone().find(|echo| echo.blame.is_some());
    let lender = if case.stacks.is_empty() {
        with_blame.or_else(|| with_stack.next())
    } else if case.blame.is_none() {
        with_blame
    } else {
        None
    };
    let borrowed = lender.map(|echo| Stack { kind: StackKind::Surfaced, ..echo.stacks[0].clone() });
    case.stacks.iter().cloned().chain(borrowed).collect()
}
