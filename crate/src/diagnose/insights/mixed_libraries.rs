//! Two versions of one runtime, or two MPIs, in one process.

use super::Subject;
use crate::report::{Claim, Confidence, Finding, Role, Step};
use crate::text::listed;

pub fn add(subject: &Subject<'_>, finding: &mut Finding) {
    let clashing: Vec<_> =
        subject.diagnosis.environment.iter().filter(|component| component.conflict.is_some()).collect();
    if clashing.is_empty() || finding.role != Role::Primary {
        return;
    }
    let names: Vec<_> =
        clashing.iter().map(|component| format!("{} {}", component.name, component.version)).collect();
    let evidence: Vec<_> = clashing.iter().flat_map(|component| component.evidence.clone()).collect();
    let text = format!(
        "{} are loaded in one process. That needs fixing, though nothing shows that it caused this.",
        listed(&names)
    );
    finding.notes.push(Claim::new(text, Confidence::Proven, &evidence));
    let text = "See what loads each of the clashing libraries: run with this set, and search the `ld.*` files that it writes for `needed by` and `loaded by`.";
    finding.next.push(Step {
        text: text.to_owned(),
        command: Some("export LD_DEBUG=files LD_DEBUG_OUTPUT=ld".to_owned()),
        ..Step::default()
    });
}
