//! The rows of a record that are not known to be about this job. They are weighed after the log's own reports, so
//! that they cannot outrank them.

use super::{Case, Excuse, Standing, Weight, causality};
use crate::diagnose::Candidate;
use crate::job::{Bond, Job};
use crate::report::{Class, Device, Outcome, Role};
use crate::text::Order;

/// Adds `rows` to `cases`, which have their roles and are in order of first occurrence.
pub fn join(cases: &mut Vec<Case>, rows: Vec<Candidate>, outcome: Outcome, job: &Job) {
    let primary = cases.iter().find(|case| case.role == Role::Primary);
    let (mut reasons, mut others) = (Vec::new(), Vec::new());
    for row in rows {
        let (bond, standing) = (row.fold.tie.as_ref().map(|tie| &tie.bond), Standing::of(&row));
        let case = |candidate, weight, role| Case { candidate, weight, role, guessed: None };
        match (bond, standing) {
            (Some(Bond::Other(_)), _) => {
                others.push(case(row, Weight::Excused(Excuse::OfAnother), Role::Noise))
            }
            (Some(Bond::Unmatched { is_doubted: false }), Some(standing))
                if may_be_the_reason(&row, standing, primary, outcome) =>
            {
                reasons.push(case(row, Weight::Counts(standing), Role::Noise));
            }
            (_, Some(standing))
                if primary.is_some_and(|primary| is_worth_a_look(&row, standing, primary)) =>
            {
                others.push(case(row, Weight::Counts(standing), Role::Independent));
            }
            _ => others.push(case(row, Weight::Excused(Excuse::Unmatched), Role::Noise)),
        }
    }
    if !reasons.is_empty() {
        cases.extend(reasons);
        cases.order_by(|case| case.fold.first());
        let roles = causality::roles(cases, job);
        for (case, role) in cases.iter_mut().zip(roles) {
            case.role = role;
        }
        // One job's end is no consequence of another's.
        let job_of = |case: &Case| case.event().recorded.as_ref().and_then(|row| row.jobs.first().copied());
        let taken = cases.iter().find(|case| case.role == Role::Primary).and_then(job_of);
        for case in cases.iter_mut().filter(|case| case.is_unmatched()) {
            if job_of(case).zip(taken).is_some_and(|(named, taken)| !named.is(taken)) {
                case.role = Role::Independent;
            }
        }
    }
    cases.extend(others);
}

/// Whether it could answer what the log leaves open: why a signal came, or why the output stops.
fn may_be_the_reason(row: &Candidate, standing: Standing, primary: Option<&Case>, outcome: Outcome) -> bool {
    let Some(primary) = primary else { return outcome != Outcome::Completed && standing <= Standing::Exit };
    let is_bare_signal = primary.class == Class::Killed
        && matches!(primary.standing(), Some(Standing::Killed | Standing::Terminated | Standing::Aftermath));
    is_bare_signal
        && (matches!(standing, Standing::Verdict | Standing::Stop) || row.class == Class::OutOfMemory)
}

/// Whether it would change the diagnosis, if it were this job's.
fn is_worth_a_look(row: &Candidate, standing: Standing, primary: &Case) -> bool {
    let is_of_gpu = standing == Standing::Fault && row.event().gist.device == Device::Gpu;
    let is_on_gpu = primary.event().gist.device == Device::Gpu;
    row.class != primary.class
        && (matches!(standing, Standing::Verdict | Standing::Stop) || (is_of_gpu && is_on_gpu))
}
