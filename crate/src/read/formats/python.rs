//! Python's tracebacks, with chained exceptions, and the stacks that faulthandler prints on a signal.

use crate::knowledge::{Knowledge, Trait};
use crate::limits;
use crate::read::event::Event;
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::Line;
use crate::read::stack::{RawFrame, Style, source_position};
use crate::read::wording::identify;
use crate::report::StackKind;
use crate::text::parse::{number, run_of};
use crate::text::{cut, holds};

pub const FORMAT: Format = Format {
    name: "Python",
    about: "Tracebacks, also chained, re-raised from a worker, behind a logger's prefix, in IPython's layout or cut off at the top; faulthandler's stacks. The exception's text is read by the other rules.",
    triggers: |_| {
        literals(&[
            "Traceback (most recent",
            "File \"",
            "Python error: ",
            "Current thread 0x",
            "Exception ignored ",
        ])
    },
    open,
    reads_messages: false,
};

#[inline]
fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let text = line.text;
    if text.starts_with("Current thread 0x") {
        return Opened::reading(context.event("unknown-signal", line), Faulthandler);
    }
    if let Some((lead, reason)) = cut(text, "Python error: ") {
        let signal = context.knowledge.signal_named(reason);
        if signal.is_none() && !lead.ends_with("Fatal ") {
            return None;
        }
        let mut event = context.event(if signal.is_some() { "python-signal" } else { "python-fatal" }, line);
        event.codes.signal = signal;
        event.set_message(reason);
        return Opened::reading(event, Faulthandler);
    }
    let is_ignored = text.starts_with("Exception ignored ");
    let heading = cut(text, "Traceback (most recent").map(|(prefix, _)| prefix);
    let prefix = heading
        .or_else(|| frame(text).filter(|(_, frame)| frame.style == Style::Python).map(|(prefix, _)| prefix));
    let prefix = prefix.or(is_ignored.then_some(""))?;
    // IPython puts the exception's name where a logger's prefix would be.
    let is_ipython =
        heading.is_some_and(|lead| exception_name(lead.trim_end(), true).is_some() && !lead.contains(':'));
    let prefix = if is_ipython { "" } else { prefix };
    let mut event = context.event(if is_ignored { "python-ignored" } else { "python" }, line);
    identify(&mut event, &Line { text: prefix, ..*line });
    let mut reader = Traceback {
        prefix: Prefix::of(prefix),
        headless: heading.is_none(),
        is_ipython,
        is_labelled: line.labels.rank.is_some(),
        ..Traceback::default()
    };
    reader.read(line, &mut event, context);
    Opened::reading(event, reader)
}

/// `File "a.py", line 11, in f`, and what precedes it. Faulthandler leaves out the second comma.
#[inline]
pub fn frame(text: &str) -> Option<(&str, RawFrame)> {
    let (prefix, rest) = cut(text, "File \"")?;
    let (file, rest) = cut(rest, "\", line ")?;
    let (rest, line) = number(rest).ok()?;
    let mut frame = match rest.strip_prefix(" in ") {
        Some(function) => RawFrame::named(Style::Faulthandler, function),
        None => RawFrame::named(Style::Python, rest.strip_prefix(", in ").unwrap_or(rest)),
    };
    frame.set_source(file, line);
    Some((prefix, frame))
}

/// A logger's prefix, which changes from line to line but keeps its number of words.
#[derive(Default)]
struct Prefix {
    words: usize,
    initial: Option<char>,
}

impl Prefix {
    #[inline]
    fn of(text: &str) -> Self {
        Self { words: text.split_ascii_whitespace().count(), initial: text.chars().next() }
    }

    #[inline]
    fn strip<'a>(&self, text: &'a str) -> &'a str {
        let has_it = self.initial.is_some_and(|initial| text.starts_with(initial));
        if has_it { text.splitn(self.words + 1, ' ').nth(self.words).unwrap_or("") } else { text }
    }
}

#[derive(Default)]
struct Traceback {
    prefix: Prefix,
    headless: bool,
    is_ipython: bool,
    is_labelled: bool,
    /// The line after a frame quotes its source, which may look like anything.
    expects_source: bool,
    /// How many lines have passed since the exception's, if it has been seen.
    since_exception: Option<u32>,
    is_chained: bool,
}

impl Reader for Traceback {
    #[inline]
    fn read(&mut self, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
        // PyTorch labels every line of a rank's traceback, so an unlabelled one is the launcher's.
        if self.is_labelled && self.since_exception.is_some() && line.labels.rank.is_none() {
            return Read::Foreign;
        }
        if let Some((prefix, frame)) = frame(line.text) {
            if self.since_exception.is_some() || frame.style != Style::Python {
                return Read::Past;
            }
            (self.prefix, self.expects_source) = (Prefix::of(prefix), true);
            event.stacks.push(frame, line.number);
            return Read::Taken;
        }
        if holds(line.text, "Traceback (most recent") {
            return self.read_heading(line.text, event);
        }
        if self.is_ipython && self.since_exception.is_none() && read_ipython(line, event) {
            return Read::Taken;
        }
        let text = self.prefix.strip(line.text);
        let expects_source = std::mem::take(&mut self.expects_source);
        let is_open = event.rule.id == "python" || event.rule.is(Trait::Vague);
        if let Some(lines) = &mut self.since_exception {
            *lines += 1;
            let is_link = text.starts_with("The above exception was")
                || text.starts_with("During handling of the above");
            self.is_chained |= is_link;
            let in_message = *lines <= limits::EXCEPTION_LINES && is_open;
            let refined = in_message && context.refine_by_later_line(event, &Line { text, ..*line });
            return Read::taken_if(is_link || refined);
        }
        if let Some(name) = exception_name(text, expects_source)
            && (event.stacks.has_frames() || !self.headless)
        {
            self.since_exception = Some(0);
            event.add_fact("exception", name);
            if (is_open && context.refine(event, &Line { text, ..*line })) || event.words.message.is_none() {
                event.set_message(text);
            }
            return Read::Taken;
        }
        let is_marker =
            text.bytes().all(|byte| matches!(byte, b'^' | b'~' | b' ')) || text.starts_with("[Previous line");
        Read::taken_if(expects_source || is_marker)
    }

    fn finish(&mut self, event: &mut Event, knowledge: &Knowledge) -> bool {
        let has_exception = event.words.message.is_some();
        event.extent.cut_off = self.headless || !has_exception;
        if !has_exception && event.rule.id == "python" {
            event.change_rule(knowledge.rule("python-cut-off"));
        }
        // Warnings and profilers print frames too.
        has_exception || !self.headless
    }
}

impl Traceback {
    fn read_heading(&mut self, text: &str, event: &mut Event) -> Read {
        if text.contains("Original Traceback") {
            // A data loader re-raises its worker's exception, and the worker's stack is the one that failed.
            for stack in &mut event.stacks.all {
                stack.kind = StackKind::Surfaced;
            }
            event.stacks.announce(StackKind::Fault);
            event.words.message = None;
        } else if std::mem::take(&mut self.is_chained) {
            event.stacks.announce(StackKind::Other);
        } else if event.stacks.has_frames() {
            return Read::Past;
        }
        self.since_exception = None;
        Read::Taken
    }
}

/// Takes a frame in IPython's layout, or a line of the source that it quotes.
fn read_ipython(line: &Line<'_>, event: &mut Event) -> bool {
    let text = line.text;
    if let Some((_, number)) =
        text.trim_start_matches('-').strip_prefix("> ").and_then(|rest| number(rest).ok())
    {
        if let Some(frame) = event.stacks.last_frame() {
            frame.line.get_or_insert(number);
        }
        return true;
    }
    let Some(frame) = ipython_frame(text) else {
        return text == "(...)"
            || number(text).is_ok_and(|(rest, _)| rest.is_empty() || rest.starts_with(' '));
    };
    event.stacks.push(frame, line.number);
    true
}

/// `Cell In[3], line 2, in f(x)`, `File ~/a.py:3, in f(x)` or, before IPython 8, `/a.py in f(x)`.
fn ipython_frame(text: &str) -> Option<RawFrame> {
    let (place, call) =
        cut(text, " in ").map_or((text, ""), |(place, call)| (place.trim_end_matches(','), call));
    let (file, line) = if let Some(cell) = place.strip_prefix("Cell ") {
        cut(cell, ", line ").and_then(|(name, line)| Some((name, line.parse().ok()?)))?
    } else if let Some(file) = place.strip_prefix("File ") {
        source_position(file)?
    } else {
        let is_source = place.ends_with(".py") || place.starts_with("<ipython-input-");
        (is_source && !call.is_empty() && !place.contains(' ')).then_some((place, 0))?
    };
    let mut frame = RawFrame::named(Style::Python, call.split('(').next()?);
    frame.set_source(file, line);
    Some(frame)
}

/// The type in `pkg.SomeError: text`. Right after a frame, only a name that is plainly an exception's counts.
#[inline]
fn exception_name(text: &str, strict: bool) -> Option<&str> {
    let is_in_path = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'<' | b'>');
    let (_, name) =
        run_of(text, is_in_path).ok().filter(|(rest, _)| rest.is_empty() || rest.starts_with(':'))?;
    let class = name.rsplit('.').next()?;
    let is_plain = ["Error", "Exception", "Interrupt", "Exit"].iter().any(|end| class.ends_with(end));
    let is_camel_case = class.starts_with(|c: char| c.is_ascii_uppercase())
        && class.contains(|c: char| c.is_ascii_lowercase());
    let is_qualified =
        name.contains('.') && text.contains(": ") && (is_camel_case || class.ends_with("error"));
    let has_humps = is_camel_case && class.bytes().filter(u8::is_ascii_uppercase).count() > 1;
    (is_plain || is_qualified || (has_humps && !strict)).then_some(name)
}

struct Faulthandler;

impl Reader for Faulthandler {
    #[inline]
    fn read(&mut self, line: &Line<'_>, event: &mut Event, _: &Context<'_>) -> Read {
        if let Some((_, frame)) = frame(line.text).filter(|(_, frame)| frame.style == Style::Faulthandler) {
            event.stacks.push(frame, line.number);
        } else if line.text.ends_with("(most recent call first):") {
            let is_other = line.text.starts_with("Thread ");
            if !is_other && event.stacks.all.len() == limits::STACKS {
                event.stacks.all.pop();
            }
            event.stacks.announce(if is_other { StackKind::Other } else { StackKind::Fault });
        } else {
            return if line.text.starts_with("Extension modules:") { Read::Last } else { Read::Foreign };
        }
        Read::Taken
    }
}
