//! Whether a log has the name that a script gives its output.

use crate::read::script::{Resource, Scheduler, Script};
use crate::text::base_name;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    /// A log has a scheduler's default name, and this script would have given it another.
    Contradicted,
    Unknown,
    /// A log has the name that any script without `--output` gets.
    Usual,
    /// A log has the name that this script chose.
    Chosen,
}

pub fn of(script: &Script, file_name: &str, logs: &[&str]) -> Naming {
    let Some(scheduler) = script.scheduler else { return Naming::Unknown };
    let written = |resource| script.asked(&[resource]).map(|request| request.written.as_str());
    let job_name = written(Resource::Name).unwrap_or(file_name);
    let any_log = |test: &dyn Fn(&str) -> bool| logs.iter().any(|log| test(base_name(log)));
    let is_given = |pattern: &str| any_log(&|log| fits(&base_name(pattern).replace("%x", job_name), log));
    // `slurm-%j.out` is often spelt out, and is no more telling then.
    let (output, errors) = (written(Resource::Output), written(Resource::ErrorOutput));
    if output.into_iter().chain(errors).any(|it| is_given(it) && !base_name(it).starts_with("slurm-%")) {
        return Naming::Chosen;
    }
    match scheduler {
        Scheduler::Slurm if any_log(&is_slurms) => {
            if output.is_none_or(is_given) {
                Naming::Usual
            } else {
                Naming::Contradicted
            }
        }
        Scheduler::Pbs if any_log(&|log| pbs_job_name(log).is_some()) => {
            // Torque cuts long names short.
            let is_own = |log: &str| pbs_job_name(log).is_some_and(|name| job_name.starts_with(name));
            if any_log(&is_own) { Naming::Chosen } else { Naming::Contradicted }
        }
        _ => Naming::Unknown,
    }
}

pub fn is_schedulers(log: &str) -> bool {
    is_slurms(log) || pbs_job_name(log).is_some()
}

fn is_slurms(log: &str) -> bool {
    fits("slurm-%j.out", log) || fits("slurm-%A_%a.out", log)
}

/// The `relax` of `relax.o4411`.
fn pbs_job_name(log: &str) -> Option<&str> {
    let (name, ending) = log.rsplit_once('.')?;
    ending.strip_prefix(['o', 'e'])?.starts_with(|c: char| c.is_ascii_digit()).then_some(name)
}

/// Whether `name` can come from a pattern such as `run-%A_%3a.out`.
fn fits(pattern: &str, name: &str) -> bool {
    let mut pieces = pattern.split('%');
    let Some(mut rest) = name.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    for piece in pieces {
        let mut chars = piece.trim_start_matches(|c: char| c.is_ascii_digit()).chars();
        let (symbol, literal) = (chars.next(), chars.as_str());
        // A user's or a node's name runs up to the text after it. All else is a number.
        let length = match symbol {
            Some('u' | 'N') if !literal.is_empty() => rest.find(literal).unwrap_or(0),
            Some('u' | 'N') => rest.len(),
            _ => rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()),
        };
        match rest[length..].strip_prefix(literal) {
            Some(after) if length > 0 => rest = after,
            _ => return false,
        }
    }
    rest.is_empty()
}
