//! Whether the memory that ran out had been filling up all along.

use super::divergence::lines_of;
use super::{Remark, Statement, Subject};
use crate::job::Reading;
use crate::report::{Class, Confidence, Step};
use crate::text::parse::size_in_bytes;
use crate::text::{code, figure};

/// A run that needs up to this many times its last memory to finish is better given that than searched for a leak.
const WITHIN_REACH: f64 = 2.0;

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some((track, growth)) = subject.course.growth else { return Vec::new() };
    let with_unit = |value: f64| format!("{} {}", figure(value), track.unit).trim_end().to_owned();
    let amount = |reading: &Reading| with_unit(reading.value);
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
    let grown = size_in_bytes(&with_unit((last.value - first.value).ceil()));
    if subject.event().bytes("requested").zip(grown).is_some_and(|(requested, grown)| requested > grown) {
        return Vec::new();
    }
    let within_reach = growth.at_end.filter(|at_end| *at_end <= last.value * WITHIN_REACH);
    let outlook = match within_reach {
        Some(at_end) => format!("At that rate it needs about {} to finish", with_unit(at_end)),
        None => "Something is kept from each step, so more memory only puts the failure off".to_owned(),
    };
    let cause = Statement::new(
        "memory-grew",
        "Its memory grew steadily: {name} went from {first} at {from} to {last} at {to}. {outlook}.",
        &[
            ("outlook", &outlook),
            ("name", &name),
            ("first", &amount(first)),
            ("from", &first.place),
            ("last", &amount(last)),
            ("to", &last.place),
        ],
    );
    let text = "Find what each step keeps and never frees, such as a list, a cache or stored results. Until then, restart from checkpoints.";
    let cause = cause.rests_on(&evidence, Confidence::Likely.max(subject.finding.confidence));
    let step = Step { text: text.to_owned(), ..Step::default() };
    vec![Remark::Cause(cause), if within_reach.is_some() { Remark::Aside(step) } else { Remark::Step(step) }]
}
