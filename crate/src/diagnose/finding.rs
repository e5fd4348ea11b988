//! Writes one case up as a finding.

use super::echoes::{echoes_of, identify};
use super::standing::Standing;
use super::{Case, Diagnosis, advice, fingerprint, insights, responsibility, title};
use crate::knowledge::{Nature, builtin};
use crate::report::{Claim, Confidence, Fact, Finding, Location, Role, Span, Stack, StackKind};

/// How many of the exemplar's runs of lines are cited one by one.
const RUNS: usize = 24;
/// How many findings after the primary one get causes and advice.
const ADVISED: usize = 12;
/// Facts that only serve the diagnosis.
const UNSHOWN_FACTS: [&str; 5] = ["tool", "program", "region", "exception", "local_rank"];

pub fn write_up(case: &Case<'_>, diagnosis: &Diagnosis<'_>) -> Finding {
    let (event, rule) = (case.event(), &case.event().rule);
    let echoes = if case.role == Role::Primary { echoes_of(case, &diagnosis.cases) } else { Vec::new() };
    let (who, place_evidence) = identify(case, &echoes, &diagnosis.cases);
    let is_shown = |name: &str| !UNSHOWN_FACTS.contains(&name);
    let mut finding = Finding {
        class: case.class,
        role: case.role,
        device: event.device,
        confidence: confidence(case),
        evidence: evidence(case),
        explanation: explanation(case),
        message: Some(event.message.clone().unwrap_or_else(|| event.headline.clone())),
        tool: event.fact("tool").unwrap_or(&rule.tool).to_owned(),
        group: rule.group.clone(),
        blame: blame(case, &echoes),
        innermost: [case]
            .iter()
            .chain(&echoes)
            .find_map(|case| case.innermost())
            .map(|frame| frame.location.clone()),
        place_confidence: if who == event.who { Confidence::Proven } else { Confidence::Likely },
        place_evidence,
        address: event.address,
        count: case.fold.count,
        ranks: case.fold.ranks.clone(),
        hosts: case.fold.hosts.iter().map(ToString::to_string).collect(),
        pid: who.pid,
        rank: who.rank,
        host: who.host.map(Into::into),
        follows: (case.role == Role::Consequence).then_some(0),
        runner_up: is_runner_up(case, diagnosis),
        facts: (event.facts.iter().filter(|(name, _)| is_shown(name)))
            .map(|(name, value)| Fact { label: name.replace('_', " "), value: value.to_string() })
            .collect(),
        stacks: stacks(case, &echoes),
        ..Finding::default()
    };
    finding.rank.into_iter().for_each(|rank| finding.ranks.insert(rank));
    if finding.hosts.is_empty() {
        finding.hosts.extend(finding.host.clone());
    }
    let subject = insights::Subject { case, echoes: &echoes, diagnosis };
    insights::kernel::name(&subject, &mut finding);
    finding.title = title::of(case, &finding);
    let is_advised = diagnosis.cases.iter().take(ADVISED).any(|other| std::ptr::eq(other, case));
    if matches!(case.role, Role::Primary | Role::Independent) && is_advised {
        finding.responsibility = Some(responsibility::of(case, &finding));
        insights::add_all(&subject, &mut finding);
        add_usual_causes(case, &mut finding);
        advice::add(&subject, &mut finding);
        insights::add_asides(&subject, &mut finding);
    }
    finding.fingerprint = fingerprint::of(case, &finding);
    finding
}

fn confidence(case: &Case<'_>) -> Confidence {
    let event = case.event();
    let signal_from_status = event.signal.is_some() && event.exit_status.is_some_and(|status| status > 0);
    match case.role {
        _ if event.rule.id == "bare-stack" && case.nature == Nature::Suspect => Confidence::Possible,
        Role::Primary | Role::Independent
            if matches!(case.nature, Nature::Suspect | Nature::Reaction | Nature::Aftermath) =>
        {
            Confidence::Likely
        }
        _ if signal_from_status || case.class != event.class() || case.excuse.is_some() => Confidence::Likely,
        _ => Confidence::Proven,
    }
}

fn evidence(case: &Case<'_>) -> Vec<Span> {
    let event = case.event();
    let mut spans: Vec<_> = event.lines.iter().copied().take(RUNS).collect();
    for span in case.fold.spans.iter().chain([&case.fold.last]) {
        // A repeat's span may be full of other ranks' lines, so a long one is cited by its first line.
        let own_lines = event.span.last_line - event.span.first_line;
        let is_compact = event.lines.len() == 1 && span.last_line - span.first_line <= own_lines;
        let cited = if is_compact { *span } else { Span::line(span.file, span.first_line) };
        if *span != event.span && !spans.contains(&cited) {
            spans.push(cited);
        }
    }
    spans
}

fn explanation(case: &Case<'_>) -> String {
    let event = case.event();
    let own = Some(event.rule.explanation.as_str()).filter(|_| case.class == event.class());
    let of_signal =
        event.signal.filter(|signal| signal.class == case.class).map(|signal| signal.meaning.as_str());
    let of_class = builtin().classes.get(&case.class).map(|class| class.explanation.as_str());
    let meanings = [event.gpu_error.map(|error| error.meaning.as_str()), own, of_signal, of_class];
    let meaning = meanings.into_iter().flatten().find(|text| !text.is_empty()).unwrap_or_default();
    let aside = match (case.role, case.standing) {
        (Role::Consequence, Some(Standing::Terminated | Standing::Killed)) => {
            "The launcher ends the remaining processes once one has failed. Any stack here only shows where they were waiting."
        }
        (Role::Consequence, _) if event.gpu_error.is_some_and(|error| error.sticky) => {
            "After a kernel faults, every later GPU call in the process returns an error. This call only passed the news on."
        }
        (Role::Consequence, _) if matches!(case.nature, Nature::Launcher | Nature::Crash | Nature::Abort) => {
            "This is how the failure ended the process, and not a fault of its own."
        }
        _ => "",
    };
    case.excuse.as_deref().or(Some(aside).filter(|aside| !aside.is_empty())).unwrap_or(meaning).to_owned()
}

/// A report without a place of its own blames where it surfaced. A line beats a name, and a name a module.
fn blame(case: &Case<'_>, echoes: &[&Case<'_>]) -> Option<Location> {
    let own = case.blame();
    let detail = |place: &Location| (place.line.is_some(), place.function.is_some());
    let same_stack = |echo: &&&Case<'_>| own.is_none() || echo.nature == Nature::Crash;
    let others = echoes.iter().filter(same_stack).filter_map(|echo| echo.blame());
    own.clone().into_iter().chain(others).reduce(|best, place| {
        let same_function = best.function.is_none() || best.short_name == place.short_name;
        if !detail(&best).0 && same_function && detail(&place) > detail(&best) { place } else { best }
    })
}

fn stacks(case: &Case<'_>, echoes: &[&Case<'_>]) -> Vec<Stack> {
    let mut stacks = case.stacks.clone();
    let with_blame = echoes.iter().find(|echo| !echo.stacks.is_empty() && echo.blame().is_some());
    let borrowed = with_blame
        .or(echoes.iter().find(|echo| !echo.stacks.is_empty()))
        .and_then(|echo| echo.stacks.first());
    if let Some(stack) =
        borrowed.filter(|_| stacks.is_empty() || (case.blame().is_none() && with_blame.is_some()))
    {
        stacks.push(Stack { kind: StackKind::Surfaced, ..stack.clone() });
    }
    stacks
}

/// The strongest other fault competes with the primary one if it could also have ended the run.
fn is_runner_up(case: &Case<'_>, diagnosis: &Diagnosis<'_>) -> bool {
    let is_strongest = diagnosis.cases.get(1).is_some_and(|second| std::ptr::eq(second, case));
    is_strongest && case.role == Role::Independent && case.standing.is_some_and(Standing::is_violent)
}

/// What usually causes this kind of fault, where the evidence shows nothing more particular.
fn add_usual_causes(case: &Case<'_>, finding: &mut Finding) {
    let rule = &case.event().rule;
    let of_class = builtin()
        .classes
        .get(&case.class)
        .map(|class| &class.causes)
        .filter(|_| rule.explanation.is_empty() || rule.pattern.is_none());
    let usual = Some(&rule.causes)
        .filter(|causes| !causes.is_empty())
        .or(of_class)
        .filter(|_| finding.causes.is_empty());
    let first = &finding.evidence[..finding.evidence.len().min(1)];
    let claims = usual
        .into_iter()
        .flatten()
        .map(|text| Claim { group: rule.group.clone(), ..Claim::new(text, Confidence::Possible, first) });
    finding.causes.extend(claims.collect::<Vec<_>>());
}
