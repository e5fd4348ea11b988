//! Whether a solver that gave up would have got there with more iterations.

use super::divergence::lines_of;
use super::{Remark, Statement, Subject};
use crate::job::Tendency;
use crate::knowledge::{Measure, Setting};
use crate::report::Step;
use crate::text::{code, counted, figure};

pub fn remarks(subject: &Subject<'_>) -> Vec<Remark> {
    let Some((track, found)) = subject.course.convergence else { return Vec::new() };
    let (name, (low, high)) = (code(&track.name), found.range);
    let over = format!("over its last {}", counted(found.iterations as u64, "iteration"));
    let is_energy = track.measure == Measure::Energy;
    let (id, story) = match found.tendency {
        Tendency::Converging if is_energy => {
            ("converging", format!("the changes in {name} kept shrinking {over}"))
        }
        Tendency::Converging => {
            let [from, to] = [&found.earlier, &found.last].map(|reading| figure(reading.value));
            ("converging", format!("{name} went from {from} to {to} {over}"))
        }
        Tendency::Oscillating if is_energy => (
            "oscillating",
            format!("{name} went up and down within a range of {} {over}", figure(high - low)),
        ),
        Tendency::Oscillating => (
            "oscillating",
            format!("{name} went up and down between {} and {} {over}", figure(low), figure(high)),
        ),
        Tendency::Stagnating => {
            ("stagnating", format!("{name} stayed near {} {over}", figure(found.last.value)))
        }
    };
    let (wording, advice) = match found.tendency {
        Tendency::Converging => (
            "It was still converging when it stopped: {story}. More iterations may be all that it needs.",
            "Raise the limit on iterations, and continue from where it stopped if the program can.",
        ),
        Tendency::Oscillating => (
            "It was oscillating, not converging: {story}. More iterations alone will not help.",
            "Damp the iteration, with less mixing or more under-relaxation, or change the algorithm. Check what it starts from.",
        ),
        Tendency::Stagnating => (
            "It had stopped converging: {story}. More iterations alone will hardly help.",
            "Change the algorithm or its preconditioner, and check that the tolerance can be reached at all.",
        ),
    };
    let evidence = lines_of(track, &mut [&found.last, &found.earlier].into_iter());
    vec![
        Remark::Cause(Statement::new(id, wording, &[("story", &story)]).likely(&evidence)),
        Remark::Instead(Setting::Onset, Step { text: advice.to_owned(), ..Step::default() }),
    ]
}
