//! One small file for each thing that can be said about a finding when its evidence has a certain pattern.
//!
//! An insight looks at a [`Subject`] and returns [`Remark`]s. It changes nothing, and sees no other's remarks.

mod address;
mod architecture;
mod convergence;
mod core_file;
mod dispatch;
mod divergence;
mod fragmentation;
mod holdup;
mod known_bug;
mod late;
mod memory_growth;
mod mixed_libraries;
mod one_node;
mod overrun;
mod own_message;
mod own_remedy;
mod pace;
mod recursion;
mod script;
mod silent_ranks;
mod spelling;
mod usual_causes;
mod wrong_memory;

use super::advice::Tailoring;
use super::statement::Statement;
use super::subject::Subject;
use crate::knowledge::Setting;
use crate::report::Step;

/// In the order in which their remarks are shown.
const INSIGHTS: [fn(&Subject<'_>) -> Vec<Remark>; 26] = [
    holdup::remarks,
    silent_ranks::remarks,
    recursion::remarks,
    known_bug::remarks,
    spelling::remarks,
    divergence::of_course,
    convergence::remarks,
    memory_growth::remarks,
    pace::remarks,
    script::remarks,
    pace::request,
    core_file::remarks,
    own_message::remarks,
    own_remedy::remarks,
    late::remarks,
    address::remarks,
    dispatch::remarks,
    wrong_memory::remarks,
    overrun::remarks,
    divergence::of_last_lines,
    fragmentation::remarks,
    architecture::remarks,
    one_node::remarks,
    usual_causes::of_symptom,
    usual_causes::remarks,
    mixed_libraries::remarks,
];

enum Remark {
    Cause(Statement),
    /// A cause that is given only if no earlier insight had one.
    Guess(Statement),
    /// A cause that leaves room for guesses.
    Hint(Statement),
    /// A cause that leaves no room for the usual ones either.
    Settled(Statement),
    /// What a pack says usually lies behind this very message.
    Usual(Statement),
    Note(Statement),
    Step(Step),
    /// A step for something worth fixing that is not the fault.
    Aside(Step),
    /// A step that takes the place of the packs' steps about this setting.
    Instead(Setting, Step),
    /// The packs' steps about this setting are no longer needed.
    Done(Setting),
    /// None of the packs' steps is.
    NoOtherSteps,
}

#[derive(Default)]
pub struct Found {
    pub causes: Vec<Statement>,
    pub notes: Vec<Statement>,
    pub steps: Vec<Step>,
    pub asides: Vec<Step>,
    pub tailoring: Tailoring,
}

pub fn gather(subject: &Subject<'_>) -> Found {
    let mut found = Found::default();
    let (mut has_cause, mut is_settled) = (false, false);
    for insight in INSIGHTS {
        let had_cause = has_cause;
        for remark in insight(subject) {
            is_settled |= matches!(remark, Remark::Settled(_));
            match remark {
                Remark::Guess(_) if had_cause => {}
                Remark::Usual(_) if is_settled => {}
                Remark::Cause(cause)
                | Remark::Guess(cause)
                | Remark::Settled(cause)
                | Remark::Usual(cause) => {
                    has_cause = true;
                    found.causes.push(cause);
                }
                Remark::Hint(cause) => found.causes.push(cause),
                Remark::Instead(setting, step) => found.tailoring.replace(setting, Some(step)),
                Remark::Done(setting) => found.tailoring.replace(setting, None),
                Remark::NoOtherSteps => found.tailoring.drops_all = true,
                Remark::Note(note) => found.notes.push(note),
                Remark::Step(step) => found.steps.push(step),
                Remark::Aside(step) => found.asides.push(step),
            }
        }
    }
    found
}

fn step(text: &str, command: &str) -> Step {
    Step { text: text.to_owned(), command: Some(command.to_owned()), ..Step::default() }
}
