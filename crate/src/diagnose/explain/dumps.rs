//! What a job's flight-recorder dumps leave open.

use super::stall::named;
use super::statement::Statement;
use crate::diagnose::Diagnosis;
use crate::job::Why;

pub fn gaps(diagnosis: Diagnosis<'_>) -> Vec<Statement> {
    let (all, mut gaps) = (&diagnosis.job.collectives, Vec::new());
    let lineup = &all.lineup;
    if lineup.dumps.is_empty() || all.is_partial {
        return gaps;
    }
    let rests_on_dumps = diagnosis.primary().is_some_and(|case| !case.has_timed_out());
    let mut lacking = lineup.undumped();
    let (id, wording) = match &all.holdup {
        Some(holdup) => {
            lacking = lacking.without(&holdup.suspects);
            (
                "dumps-without-timeout",
                "No log here shows a timeout. If the dumps were taken while the job ran, the wait may have passed.",
            )
        }
        None if all.stands.is_empty() => ("dumps-agree", "The dumps show no rank waiting in a call."),
        None if lineup.is_skewed => (
            "dumps-skewed",
            "The dumps were taken at different moments of a run that was still moving, so their unfinished calls prove nothing.",
        ),
        None => (
            "dumps-undecided",
            "The dumps have unfinished calls, as a running job's do, and single out no rank.",
        ),
    };
    if all.holdup.as_ref().is_none_or(|holdup| rests_on_dumps && holdup.why() != Why::Differs) {
        gaps.push(Statement::new(id, wording, &[]).likely(&[]));
    }
    if !lacking.is_empty() {
        let wording = "There is no usable flight-recorder dump from {ranks}.";
        gaps.push(Statement::new("dumps-lacking", wording, &[("ranks", &named(&lacking))]).proven(&[]));
    }
    gaps
}
