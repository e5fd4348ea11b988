//! The errors of MATLAB and Octave, whose stacks follow their messages.

use crate::knowledge::Knowledge;
use crate::limits;
use crate::read::event::Event;
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::Line;
use crate::read::stack::{RawFrame, Style};
use crate::read::surroundings::Quote;
use crate::read::tone::Tone;
use crate::text::cut;
use crate::text::parse::number;

pub const FORMAT: Format = Format {
    name: "MATLAB and Octave",
    about: "`Error using`, `Error in name (line N)` and `error: called from`, with the message and the stack.",
    triggers: |_| literals(&["error: called from", "Error using ", " (line "]),
    open,
    reads_messages: false,
};

fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let text = unbraced(line.text);
    if text == "error: called from" {
        let mut lines = context.earlier(line, limits::BODY_LINES);
        lines.truncate(lines.iter().position(|quote| quote.text.starts_with("error: "))? + 1);
        lines.retain(|quote| !Tone::of(&quote.text, &context.knowledge.tables.phrases).is_figures());
        return Opened::reading(below(lines, "octave-error", line, context), Frames::default());
    }
    if let Some(function) = text.strip_prefix("Error using ").filter(|name| name.split(' ').count() <= 3) {
        let mut event = context.event("matlab-error", line);
        if let Some(frame) = matlab_frame(function) {
            event.stacks.push(frame, line.number);
        }
        return Opened::reading(event, Frames { awaits_message: true, ..Frames::default() });
    }
    let frame = matlab_frame(text.strip_prefix("Error in ")?)?;
    let mut event = below(context.earlier(line, 1), "matlab-error", line, context);
    event.stacks.push(frame, line.number);
    Opened::reading(event, Frames { awaits_source: true, ..Frames::default() })
}

/// The event whose message is in `lines`, which are nearest first.
fn below(mut lines: Vec<Quote>, rule: &str, line: &Line<'_>, context: &Context<'_>) -> Box<Event> {
    lines.reverse();
    let parts: Vec<_> =
        lines.iter().map(|quote| unbraced(&quote.text).trim_start_matches("error: ")).collect();
    let mut event = context.event(rule, line);
    let message = parts.join(" ");
    if !message.is_empty() {
        context.put_message(&mut event, &message, line);
    }
    event.extent.lead = lines;
    event
}

/// Without a desktop, MATLAB puts an error in braces.
fn unbraced(text: &str) -> &str {
    text.trim_start_matches('{')
}

/// `solve (line 12)` or `solve>inner (line 12)`
fn matlab_frame(text: &str) -> Option<RawFrame> {
    let (name, rest) = cut(text, " (line ").filter(|(name, _)| !name.contains(' '))?;
    let (")", line) = number(rest).ok()? else { return None };
    Some(frame_in(name, line))
}

/// `solve at line 12 column 3`
fn octave_frame(text: &str) -> Option<RawFrame> {
    let (name, rest) = cut(text, " at line ").filter(|(name, _)| !name.contains(' '))?;
    Some(frame_in(name, number(rest).ok()?.1))
}

/// Neither prints a file, and a function need not be in one of its own name.
fn frame_in(function: &str, line: u32) -> RawFrame {
    RawFrame { line: Some(line), ..RawFrame::named(Style::Script, function) }
}

#[derive(Default)]
struct Frames {
    awaits_message: bool,
    /// MATLAB quotes the line after naming it.
    awaits_source: bool,
}

impl Reader for Frames {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
        let in_matlab = line.text.strip_prefix("Error in ").and_then(matlab_frame);
        let awaited_source = std::mem::replace(&mut self.awaits_source, in_matlab.is_some());
        if let Some(frame) = in_matlab.or_else(|| octave_frame(line.text)) {
            event.stacks.push(frame, line.number);
        } else if std::mem::take(&mut self.awaits_message) {
            context.put_message(event, line.text, line);
        } else if !awaited_source {
            return Read::Foreign;
        }
        Read::Taken
    }

    /// Any program may say "Error using".
    fn finish(&mut self, event: &mut Event, _: &Knowledge) -> bool {
        event.stacks.has_frames()
    }

    fn patience(&self) -> u32 {
        4
    }
}
