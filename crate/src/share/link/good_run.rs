//! What a link carries of the run that worked, if the sender chose to share it.

use super::names::Named;
use super::stored::{self, Run, Summary};
use super::verdict::span;
use crate::limits;
use crate::read::origin::display_text;
use crate::report::{Claim, Comparison, Confidence, Report, Span};
use crate::text::{base_name, clipped};

/// Bytes of the good run's name, and of one claim.
const NAME_BYTES: usize = 100;
const CLAIM_BYTES: usize = 500;
/// The reader's copy did not make them.
const ID: &str = "senders-comparison";

/// `runs` numbers lines as the link does.
pub fn store(report: &Report, runs: &dyn Fn(&[Span]) -> Vec<Run>) -> Option<stored::GoodRun> {
    let Comparison { name, doubts, notes } = report.comparison.as_ref()?;
    let mut room = limits::LINK_GOOD_RUN_BYTES;
    let mut remarks = |claims: &[Claim]| {
        let mut kept = Vec::new();
        for claim in claims {
            let text = clipped(&claim.text, CLAIM_BYTES);
            let Some(left) = room.checked_sub(text.len()) else { break };
            room = left;
            let (confidence, evidence) = (claim.confidence.stored(), runs(&claim.evidence));
            kept.push(stored::Remark { text, confidence, evidence, ..stored::Remark::default() });
        }
        kept
    };
    let (doubts, changes, notes) = (remarks(doubts), remarks(&report.changes), remarks(notes));
    let more_changes = (report.changes.len() - changes.len()) as u64;
    Some(stored::GoodRun { name: clipped(base_name(name), NAME_BYTES), doubts, changes, more_changes, notes })
}

pub fn restore(summary: &Summary, report: &mut Report) {
    let Some(stored) = &summary.good_run else { return };
    let claim = |remark: &stored::Remark| {
        let evidence: Vec<_> = remark.evidence.iter().filter_map(|&run| span(run, summary)).collect();
        let confidence = Confidence::from_stored(&remark.confidence).unwrap_or(Confidence::Possible);
        Claim::new(ID, display_text(&remark.text), confidence, &evidence)
    };
    let claims =
        |remarks: &[stored::Remark]| remarks.iter().take(limits::CHANGES).map(claim).collect::<Vec<_>>();
    let mut notes = claims(&stored.notes);
    if stored.more_changes > 0 {
        let text = format!("The link had no room for {} more.", stored.more_changes);
        notes.insert(0, Claim::new(ID, text, Confidence::Proven, &[]));
    }
    report.changes = claims(&stored.changes);
    report.comparison =
        Some(Comparison { name: display_text(&stored.name), doubts: claims(&stored.doubts), notes });
}
