//! One line that says what happened.

use super::Case;
use super::ownership::library_named;
use crate::knowledge::Nature;
use crate::report::{Class, Device, Finding, Owner};
use crate::text::{clipped, counted};

pub fn of(case: &Case<'_>, finding: &Finding) -> String {
    let event = case.event();
    let own = Some(&event.rule.title).filter(|title| !title.is_empty() && case.class == event.class());
    let value = |name: &str| match name {
        "message" => event.message.clone().map(|message| clipped(&message, 120)),
        _ => event.fact(name).map(|value| clipped(value, 120)),
    };
    if let Some(title) = own.and_then(|title| fill(title, value)) {
        return title;
    }
    if let Some(error) = event.gpu_error {
        return format!("GPU error: {}", error.texts[0]);
    }
    let with_pid =
        case.fold.processes.iter().filter(|(who, ..)| who.pid.is_some() && !case.fold.has_more_processes());
    let who = match case.fold.ranks.len().max(with_pid.count() as u64) {
        // Anonymous reports may repeat one another, so they give no count.
        0 if case.fold.count > 1 => "Processes".to_owned(),
        0 | 1 => "A process".to_owned(),
        processes => counted(processes, "process"),
    };
    let only_ended = case.nature == Nature::Launcher || matches!(case.class, Class::Killed | Class::Abort);
    match (event.signal, event.exit_status) {
        (Some(signal), _) if only_ended && signal.class == case.class => {
            format!("{who} ended by {} ({})", signal.name, signal.words[0].to_lowercase())
        }
        (_, Some(status)) if case.class == Class::NonzeroExit => format!("{who} exited with status {status}"),
        _ => what(case) + &place(case, finding),
    }
}

/// `template` with each `{name}` replaced, or `None` if one has no value.
pub fn fill(template: &str, value: impl Fn(&str) -> Option<String>) -> Option<String> {
    let (mut filled, mut rest) = (String::new(), template);
    while let Some((before, (name, after))) =
        rest.split_once('{').and_then(|(before, tail)| Some((before, tail.split_once('}')?)))
    {
        let is_name = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
        filled += before;
        filled += &if is_name { value(name)? } else { format!("{{{name}}}") };
        rest = after;
    }
    Some(filled + rest)
}

fn what(case: &Case<'_>) -> String {
    let event = case.event();
    let verb = event.access.map_or("Access", |access| if access.write { "Write" } else { "Read" });
    let block = event.block.filter(|block| block.offset.unsigned_abs() < block.size.saturating_add(1 << 20));
    match (case.class, block) {
        (Class::NullDereference, _) => format!("{verb} through a null pointer"),
        (Class::OutOfBounds, Some(block)) => {
            format!(
                "{verb} {} a block of {}",
                if block.offset < 0 { "before the start of" } else { "past the end of" },
                counted(block.size, "byte")
            )
        }
        (Class::OutOfBounds, None) if event.access.is_some() => format!("{verb} out of bounds"),
        (Class::UseAfterFree, _) if event.access.is_some() => {
            format!("{verb} of memory that was already freed")
        }
        (Class::InvalidAccess, _) if case.signal_number() == Some(11) => "Segmentation fault".to_owned(),
        (Class::InvalidAccess, _) if event.access.is_some() => format!("{verb} at an invalid address"),
        (Class::Arithmetic, _) if case.signal_number() == Some(8) => {
            "Arithmetic exception (SIGFPE)".to_owned()
        }
        (class, _) => class.name().to_owned(),
    }
}

fn place(case: &Case<'_>, finding: &Finding) -> String {
    let frames = case
        .fault_frames()
        .iter()
        .take_while(|frame| frame.owner != Owner::User)
        .filter(|frame| frame.owner == Owner::Library);
    let library =
        frames.filter_map(library_named).find(|library| !library.runtime).filter(|_| !case.event().rule.late);
    let function = finding.blame.as_ref().and_then(|blame| blame.short_name.as_ref());
    match (&finding.kernel, library, function) {
        (Some(kernel), ..) if finding.kernel_confidence == crate::report::Confidence::Proven => {
            format!(" in kernel {}", clipped(kernel, 60))
        }
        _ if finding.device == Device::Gpu => " on the GPU".to_owned(),
        (_, Some(library), _) => format!(" inside {}", library.name),
        (.., Some(function)) if !case.event().rule.late => format!(" in {}", clipped(function, 60)),
        _ => String::new(),
    }
}
