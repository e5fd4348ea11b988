//! Intel Fortran's `forrtl:` messages and their traceback tables.

use nom::Parser;
use nom::bytes::complete::tag;
use nom::character::complete::alpha1;

use crate::knowledge::Nature;
use crate::read::event::Event;
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::Line;
use crate::report::Class;
use crate::text::cut;
use crate::text::parse::number;

pub const FORMAT: Format = Format {
    name: "Intel Fortran",
    about: "`forrtl:` messages by their number, with the traceback table. Ranks that were only terminated are told from the one that failed.",
    triggers: |_| literals(&["forrtl: "]),
    open,
    reads_messages: false,
};

#[inline]
fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let (_, rest) = cut(line.text, "forrtl: ")?;
    let (message, (severity, _, code, _)) = (alpha1, tag(" ("), number, tag("): ")).parse(rest).ok()?;
    let signal = match code {
        69 => Some(2),
        79 => Some(3),
        168 => Some(4),
        76 => Some(6),
        180 => Some(7),
        174 => Some(11),
        78 => Some(15),
        _ => None,
    };
    let rule = match (signal, severity) {
        (Some(_), _) => "forrtl-signal",
        (None, "warning" | "info") => "forrtl-warning",
        (None, _) => "forrtl",
    };
    let mut event = context.event(rule, line);
    event.codes.signal = signal.and_then(|number| context.knowledge.signal(number));
    if event.gist.nature == Nature::Fault {
        event.gist.class = Some(class_of(code, message));
        event.set_message(match cut(message, "): ") {
            Some((_, check)) if code == 408 => check,
            _ => message,
        });
    }
    Opened::reading(event, Traceback)
}

fn class_of(code: u32, message: &str) -> Class {
    match code {
        // 408 is any failed run-time check; the second number says which.
        408 if message.contains("Subscript")
            || message.contains("Substring")
            || message.contains("extent") =>
        {
            Class::OutOfBounds
        }
        408 if message.contains("(7)") || message.contains("(8)") => Class::InvalidAccess,
        77 | 138 | 161 => Class::OutOfBounds,
        157 => Class::InvalidAccess,
        170 => Class::StackOverflow,
        65 | 70..=75 | 164 | 165 | 182 => Class::Arithmetic,
        193 | 194 => Class::UninitializedValue,
        41 | 179 => Class::OutOfMemory,
        153 | 173 => Class::InvalidFree,
        9..=68 | 104..=108 | 120 | 121 | 256..=268 => Class::IoError,
        _ => Class::Abort,
    }
}

struct Traceback;

impl Reader for Traceback {
    #[inline]
    fn read(&mut self, line: &Line<'_>, event: &mut Event, _: &Context<'_>) -> Read {
        if !line.text.starts_with("Image PC ") {
            return Read::taken_if(event.stacks.read(line.text, line.number));
        }
        // A second table is another rank's.
        if event.stacks.has_frames() {
            event.stacks.announce(crate::report::StackKind::Other);
        }
        Read::Taken
    }
}
