//! Turns the sender's stored summary back into findings. Nothing in it becomes a command or a URL.

use super::from_files::SENDERS_FILES;
use super::names::Named;
use super::stored::{self, Place, Ranks, Run, Summary};
use crate::read::origin::display_text;
use crate::report::{
    Address, Claim, Class, Confidence, Device, Finding, Location, Party, Pid, Rank, RankSet, Responsibility,
    Role, Span,
};
use crate::text::counted;

/// How a claim that comes from the link begins.
pub const SENDERS: &str = "From the sender's whole log: ";
const REMARK_ID: &str = "senders-remark";

pub fn is_senders(claim: &Claim) -> bool {
    claim.id == REMARK_ID
}

/// The finding as far as the link tells it. `None` if its class or role is from a later release.
pub fn restore(stored: &stored::Finding, summary: &Summary) -> Option<Finding> {
    let spans = |runs: &[Run]| runs.iter().filter_map(|&run| span(run, summary)).collect::<Vec<_>>();

    let evidence = spans(&stored.evidence);
    let responsibility = Party::from_stored(&stored.party).map(|party| Responsibility {
        party,
        claim: Claim::new(
            "whose-by-sender",
            "As judged from the sender's whole log.",
            confidence(&stored.party_confidence),
            &evidence,
        ),
        ..Responsibility::default()
    });
    Some(Finding {
        class: Class::from_stored(&stored.class)?,
        role: Role::from_stored(&stored.role)?,
        device: Device::from_stored(&stored.device).unwrap_or_default(),
        title: display_text(&stored.title),
        confidence: confidence(&stored.confidence),
        tool: display_text(&stored.tool),
        responsibility,
        evidence,
        blame: stored.blame.as_ref().map(|place| location(place, summary)),
        pid: stored.pid.map(Pid),
        rank: stored.rank.map(Rank),
        host: stored.host.as_deref().map(display_text),
        place_confidence: confidence(&stored.place_confidence),
        place_evidence: spans(&stored.place_evidence),
        kernel: stored.kernel.as_deref().map(display_text),
        kernel_confidence: confidence(&stored.kernel_confidence),
        address: stored.address.as_deref().and_then(Address::parse),
        count: stored.count,
        ranks: whole_set(&stored.ranks),
        reported_by: whole_set(&stored.reported_by),
        follows: stored
            .follows
            .filter(|&index| index < summary.findings.len() as u64)
            .map(|index| index as usize),
        runner_up: stored.runner_up,
        fingerprint: display_text(&stored.fingerprint),
        ..Finding::default()
    })
}

/// The `sent` finding, with the explanation, advice and stacks of this copy's `own` finding for the same fault.
pub fn explained(sent: &Finding, own: &Finding, reassigned: bool) -> Finding {
    let (sent, own) = (sent.clone(), own.clone());
    let party = |finding: &Finding| finding.responsibility.as_ref().map(|whose| whose.party);
    let same_party = party(&sent) == party(&own);
    // A consequence is explained by what it follows from, which these lines may not show.
    let is_fault = |role| matches!(role, Role::Primary | Role::Independent);
    let same_role = sent.role == own.role || is_fault(sent.role) && is_fault(own.role);
    Finding {
        title: if reassigned { own.title } else { sent.title },
        blame: if reassigned { own.blame } else { sent.blame },
        responsibility: if reassigned || same_party { own.responsibility } else { sent.responsibility },
        explanation: if same_role { own.explanation } else { String::new() },
        next: if same_role { own.next } else { Vec::new() },
        kernel_full: if own.kernel == sent.kernel { own.kernel_full } else { None },
        hosts: if sent.count == own.count { own.hosts } else { Vec::new() },
        place_citations: if (own.rank, own.pid) == (sent.rank, sent.pid) {
            own.place_citations
        } else {
            Vec::new()
        },
        message: own.message,
        group: own.group,
        application: own.application,
        innermost: own.innermost,
        facts: own.facts,
        causes: own.causes,
        notes: own.notes,
        stacks: own.stacks,
        ..sent
    }
}

/// Adds the claims that only the sender's copy could make. Anyone can write them, so they say whose they are.
pub fn add_remarks(primary: &mut Finding, summary: &Summary) {
    for remark in summary.remarks.iter().rev() {
        let lead = if remark.from_files { SENDERS_FILES } else { SENDERS };
        let text = format!("{lead}{}", display_text(&remark.text));
        let evidence: Vec<_> = remark.evidence.iter().filter_map(|&run| span(run, summary)).collect();
        let claims = if remark.is_cause { &mut primary.causes } else { &mut primary.notes };
        claims.insert(0, Claim::new(REMARK_ID, text, confidence(&remark.confidence), &evidence));
    }
}

fn confidence(name: &str) -> Confidence {
    Confidence::from_stored(name).unwrap_or(Confidence::Possible)
}

/// Notes for the sets of ranks that the link holds only the start of.
pub fn rank_notes(stored: &stored::Finding, evidence: &[Span]) -> Vec<Claim> {
    let sets = [("On", &stored.ranks), ("Reported by", &stored.reported_by)];
    let note = |(lead, ranks): (&str, &Ranks)| {
        if ranks.more == 0 {
            return None;
        }
        let listed = RankSet::parse(&ranks.list)?;
        let total = counted(listed.len().saturating_add(ranks.more), "rank");
        let text = format!("{lead} {total}, too scattered for a link to list. The first are {listed}.");
        Some(Claim::new("ranks-too-scattered", text, Confidence::Proven, evidence))
    };
    sets.into_iter().filter_map(note).collect()
}

/// A part of a set would give a wrong count, so it is left to [`rank_notes`].
fn whole_set(ranks: &Ranks) -> RankSet {
    if ranks.more == 0 { RankSet::parse(&ranks.list).unwrap_or_default() } else { RankSet::default() }
}

pub fn span(run: Run, summary: &Summary) -> Option<Span> {
    let [file, first, count] = run;
    summary.has(run).then(|| Span::new(file as usize, first, first + count - 1))
}

fn location(place: &Place, summary: &Summary) -> Location {
    let text = |text: &Option<String>| text.as_deref().map(display_text);
    Location {
        function: text(&place.function),
        short_name: text(&place.name).or_else(|| text(&place.function)),
        file: text(&place.file),
        line: place.line,
        module: text(&place.module),
        offset: place.offset.as_deref().and_then(Address::parse),
        evidence: place.evidence.and_then(|run| span(run, summary)),
    }
}
