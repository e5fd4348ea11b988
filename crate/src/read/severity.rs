//! How serious a line sounds by itself. Whether it ended the run depends on the rest of the job, and is for
//! `diagnose::rank` to say.

use std::sync::LazyLock;

use super::event::Event;
use super::origin::Line;
use crate::knowledge::Nature;
use crate::pattern::Pattern;
use crate::text::holds;

/// An error that is logged as information or a warning was probably handled.
pub fn heed_log_level(event: &mut Event, line: &Line<'_>) {
    static LOW_LEVEL: LazyLock<Pattern> = LazyLock::new(|| {
        let level = r"^:[1-5]:|^\[?[IW](?:\d{3,4})? \S*[\d.]|^.{0,60}\b(?:INFO|DEBUG|WARNING|\w*Warning|warning|WARN)\b";
        Pattern::new(&format!("{level}|(?i:ignoring|falling back|fall back|retrying|will retry)"))
    });
    // NCCL has no level above WARN.
    if matches!(event.gist.nature, Nature::Error | Nature::Suspect)
        && !holds(line.text, "NCCL WARN")
        && LOW_LEVEL.is_match(line.text)
    {
        (event.gist.nature, event.gist.is_logged_low) = (Nature::Suspect, true);
    }
}

/// What a message is when it stands in an envelope.
pub fn within(envelope: Nature, message: Nature) -> Nature {
    use Nature::*;
    match (envelope, message) {
        (_, Suspect) => envelope,
        // An envelope that only stops the program, or may not even do that, gains weight from a known fault.
        (Abort | Suspect, _) => message,
        // Whatever an ordinary fault is on its own, the envelope shows how serious it was here.
        (_, Fault | Error | Survivable) => envelope,
        _ => message,
    }
}
