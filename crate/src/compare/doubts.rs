//! Why the good run may be no guide.

use super::GoodRun;
use super::pairing::Pairing;
use super::sample::Row;
use crate::job::Job;
use crate::report::{Claim, Confidence, Outcome};

/// Two runs with this many kinds of line each, and under one in [`ALIKE_SHARE`] in common, are of different programs.
const TELLING_KINDS: usize = 4;
const ALIKE_SHARE: usize = 4;

pub fn fault_of(good: &GoodRun) -> Option<Claim> {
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

pub fn other_program(
    ours: &Job,
    good: &Job,
    pairing: &Pairing<'_>,
    is_trouble: &dyn Fn(&Row) -> bool,
) -> Option<Claim> {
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
    let text = match (application(good), application(ours)) {
        (Some(old), Some(new)) if old != new && is_unlike => format!("The good run is of {old}, and this one of {new}, so the comparison says little."),
        (Some(old), Some(new)) if old == new => return None,
        _ if is_unlike && fewest >= TELLING_KINDS => {
            "These look like runs of different programs: few of their lines are alike. Is it the right good run?".to_owned()
        }
        _ => return None,
    };
    Some(Claim::new("other-program", text, Confidence::Likely, &[]))
}
