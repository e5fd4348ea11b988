//! Whether the memory that ran out had been filling up all along.

use super::divergence::lines_of;
use super::{Remark, Statement, Subject};
use crate::job::Reading;
use crate::report::{Class, Confidence, Step};
use crate::text::{code, figure};

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some((track, growth)) = subject.course.growth else { return Vec::new() };
    let amount =
        |reading: &Reading| format!("{} {}", figure(reading.value), track.unit).trim_end().to_owned();
    let (name, first, last) = (code(&track.name), &growth.first, &track.last);
    let evidence = lines_of(track, &mut [last, first].into_iter());
    let is_known = subject.finding.class == Class::OutOfMemory;
    if !growth.is_steady {
        let cause = Statement::new(
            "memory-level",
            "Its memory was not growing: {name} stayed near {amount} from {from} to {to}. So it was one large request after that, or memory that this figure leaves out.",
            &[("name", &name), ("amount", &amount(last)), ("from", &first.place), ("to", &last.place)],
        );
        return Vec::from_iter(is_known.then(|| Remark::Hint(cause.likely(&evidence))));
    }
    let cause = Statement::new(
        "memory-grew",
        "Its memory grew steadily: {name} went from {first} at {from} to {last} at {to}. Something is kept from each step, so more memory only puts the failure off.",
        &[
            ("name", &name),
            ("first", &amount(first)),
            ("from", &first.place),
            ("last", &amount(last)),
            ("to", &last.place),
        ],
    );
    let text = "Find what each step keeps and never frees, such as a list, a cache or stored results. Until then, restart from checkpoints.";
    vec![
        Remark::Cause(cause.rests_on(&evidence, Confidence::Likely.max(subject.finding.confidence))),
        Remark::Step(Step { text: text.to_owned(), ..Step::default() }),
    ]
}
