//! One line that says what happened.

use super::kernel::Kernel;
use crate::diagnose::Case;
use crate::knowledge::{Knowledge, Nature, SIGFPE, SIGSEGV, Trait};
use crate::report::{Class, Confidence, Device, Location, Owner};
use crate::text::{clipped, counted, fill};

pub const MISMATCH: &str = "Ranks called different collectives";
pub const AFTER_SILENCE: &str = " long after its output had stopped";

/// How much of a value from the log, and of a function's name, fits in a title.
const VALUE_BYTES: usize = 120;
const NAME_BYTES: usize = 60;
/// A block that is further than this from an access need not be the one that was meant.
const NEAR_BYTES: u64 = 1 << 20;

pub fn of(case: &Case, kernel: Option<&Kernel>, blame: Option<&Location>, knowledge: &Knowledge) -> String {
    if let Some(title) = of_rule(case) {
        return title;
    }
    let codes = &case.event().codes;
    if let Some(error) = &codes.gpu_error {
        return format!("GPU error: {}", error.texts[0]);
    }
    let only_ended = case.nature == Nature::Launcher || matches!(case.class, Class::Killed | Class::Abort);
    match (&codes.signal, codes.exit_status) {
        (Some(signal), _) if only_ended && signal.class == case.class => {
            format!("{} ended by {} ({})", processes(case), signal.name, signal.words[0].to_lowercase())
        }
        (_, Some(status)) if case.class == Class::NonzeroExit => {
            format!("{} exited with status {status}", processes(case))
        }
        _ => what(case) + &place(case, kernel, blame, knowledge).unwrap_or_default(),
    }
}

fn of_rule(case: &Case) -> Option<String> {
    let (event, title) = (case.event(), &case.rule().meaning.title);
    if title.is_empty() || case.is_reclassed() {
        return None;
    }
    fill(title, |name| {
        let value = if name == "message" { event.words.message.as_deref() } else { event.fact(name) };
        Some(clipped(value?, VALUE_BYTES))
    })
}

fn processes(case: &Case) -> String {
    let fold = &case.fold;
    let with_pid =
        if fold.has_more_processes() { 0 } else { fold.reporters().filter(|who| who.pid.is_some()).count() };
    match fold.ranks.len().max(with_pid as u64) {
        // Anonymous reports may repeat one another, so they give no count.
        0 if fold.count > 1 => "Processes".to_owned(),
        0 | 1 => "A process".to_owned(),
        processes => counted(processes, "process"),
    }
}

fn what(case: &Case) -> String {
    let memory = &case.event().memory;
    let verb = memory.access.map_or("Access", |access| if access.write { "Write" } else { "Read" });
    let block =
        memory.block.filter(|block| block.offset.unsigned_abs() < block.size.saturating_add(NEAR_BYTES));
    match (case.class, block) {
        _ if case.rule().is(Trait::Snapshot) => format!("{} still running", processes(case)),
        (Class::NullDereference, _) => format!("{verb} through a null pointer"),
        (Class::OutOfBounds, Some(block)) => {
            let side = if block.offset < 0 { "before the start of" } else { "past the end of" };
            format!("{verb} {side} a block of {}", counted(block.size, "byte"))
        }
        (Class::OutOfBounds, None) if memory.access.is_some() => format!("{verb} out of bounds"),
        (Class::UseAfterFree, _) if memory.access.is_some() => {
            format!("{verb} of memory that was already freed")
        }
        (Class::InvalidAccess, _) if case.signal_number() == Some(SIGSEGV) => "Segmentation fault".to_owned(),
        (Class::InvalidAccess, _) if memory.access.is_some() => format!("{verb} at an invalid address"),
        (Class::Arithmetic, _) if case.signal_number() == Some(SIGFPE) => {
            "Arithmetic exception (SIGFPE)".to_owned()
        }
        (class, _) => class.name().to_owned(),
    }
}

fn place(
    case: &Case,
    kernel: Option<&Kernel>,
    blame: Option<&Location>,
    knowledge: &Knowledge,
) -> Option<String> {
    if let Some(kernel) = kernel.filter(|kernel| kernel.confidence == Confidence::Proven) {
        return Some(format!(" in kernel {}", clipped(&kernel.label, NAME_BYTES)));
    }
    if case.event().gist.device == Device::Gpu {
        return Some(" on the GPU".to_owned());
    }
    if case.rule().is(Trait::Late) {
        return None;
    }
    let frames = case.frames_below_own_code().filter(|frame| frame.owner == Owner::Library);
    match frames.filter_map(|frame| knowledge.library_of(frame)).find(|library| !library.runtime) {
        Some(library) => Some(format!(" inside {}", library.name)),
        None => {
            // Disowning a frame moves the blame to its caller, and not the fault.
            let disowned = case.frames_below_own_code().find(|frame| frame.owner == Owner::Disowned);
            let place = disowned.map(|frame| &frame.location).or(blame)?;
            Some(format!(" in {}", clipped(place.short_name.as_ref()?, NAME_BYTES)))
        }
    }
}
