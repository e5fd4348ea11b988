//! Compares the sender's report with what a reader would make of a part of the log.

use super::opened::hash;
use super::summarise::Lost;
use super::verdict::SENDERS;
use crate::report::{Claim, Finding, Report};

/// Claims that a link carries in words.
const LOST: usize = 3;

/// What the `whole` log says of the primary finding that the reader would not be told, such as which ranks are silent.
pub fn lost<'a>(whole: &'a Report, seen: &Report) -> Vec<Lost<'a>> {
    let (Some(primary), Some(twin)) = (whole.primary(), seen.primary()) else { return Vec::new() };
    let causes = primary.causes.iter().map(|claim| Lost { claim, is_cause: true });
    let others = primary.notes.iter().chain(&whole.missing).map(|claim| Lost { claim, is_cause: false });
    let is_seen = |lost: &Lost| claims(twin).chain(&seen.missing).any(|claim| claim.text == lost.claim.text);
    causes.chain(others).filter(|lost| !is_seen(lost)).take(LOST).collect()
}

/// Hashes of what the reader would be told that the `whole` log does not bear out. `seen` has these `findings` of it.
pub fn unsupported(whole: &Report, findings: &[usize], seen: &Report) -> impl Iterator<Item = u16> {
    let mut wrong = Vec::new();
    for (&index, twin) in findings.iter().zip(&seen.findings) {
        wrong.extend(
            claims(twin).filter(|claim| claims(&whole.findings[index]).all(|it| it.text != claim.text)),
        );
    }
    wrong.extend(seen.missing.iter().filter(|claim| whole.missing.iter().all(|it| it.text != claim.text)));
    // A hash hides its claim on every finding, and the primary one must not lose a true one.
    if let Some(primary) = whole.primary() {
        wrong.retain(|claim| claims(primary).all(|it| it.text != claim.text));
    }
    wrong.into_iter().filter(|claim| !claim.text.starts_with(SENDERS)).map(hash)
}

fn claims(finding: &Finding) -> impl Iterator<Item = &Claim> {
    finding.causes.iter().chain(&finding.notes)
}
