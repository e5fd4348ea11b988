//! Valgrind's `--xml=yes` output, which has one element to a line and the text output's sentences.

use super::{event_for, read_detail};
use crate::limits;
use crate::read::event::Event;
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::Line;
use crate::read::stack::{RawFrame, Style, known};
use crate::report::{Address, Pid};
use crate::text::parse::{after, number};
use crate::text::without_entities;

pub const FORMAT: Format = Format {
    name: "Valgrind XML",
    about: "The same errors and fatal signals in the output of `--xml=yes`.",
    triggers: |_| literals(&["<what>", "<text>", "<fatal_signal>"]),
    open,
    reads_messages: false,
};

/// The name and text of `<name>text</name>`, or of a lone tag.
fn element(text: &str) -> Option<(&str, String)> {
    let (name, rest) = text.strip_prefix('<')?.split_once('>')?;
    let escaped = rest.split('<').next()?.trim();
    Some((name, without_entities(escaped)))
}

fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let mut event = match element(line.text)? {
        ("what" | "text", text) => event_for(&Line { text: &text, ..*line }, context)?,
        ("fatal_signal", _) => context.event("valgrind-signal", line),
        _ => return None,
    };
    // The pid is given once, in the preamble.
    if let Some((number_of_line, raw)) =
        context.before.lines().take(limits::XML_PREAMBLE_LINES).find(|(_, raw)| raw.contains("<pid>"))
    {
        context.before.splitter().split(number_of_line, raw, |line| {
            event.source.who.pid = after(line.text, "<pid>", number).map(Pid)
        });
    }
    Opened::reading(event, Error::default())
}

#[derive(Default)]
struct Error {
    frame: RawFrame,
    folder: String,
}

impl Reader for Error {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
        let Some((name, text)) = element(line.text) else { return Read::Foreign };
        match name {
            "frame" => {
                *self = Self {
                    frame: RawFrame { log_line: line.number, ..RawFrame::named(Style::Valgrind, "") },
                    folder: String::new(),
                }
            }
            "ip" => self.frame.address = Address::parse(&text).map(|address| address.0),
            "obj" => self.frame.module = known(&text),
            "fn" => (self.frame.symbol, self.frame.log_line) = (known(&text), line.number),
            "dir" => self.folder = text + "/",
            "file" => self.frame.file = known(&format!("{}{text}", self.folder)),
            "line" => self.frame.line = text.parse().ok(),
            "/frame" => event.stacks.push(self.frame.clone(), self.frame.log_line),
            "auxwhat" | "text" => _ = read_detail(&text, event),
            "signo" => event.codes.signal = context.knowledge.signal_named(&text),
            "siaddr" => event.memory.address = Address::parse(&text),
            "/error" | "/fatal_signal" => return Read::Last,
            "error" => return Read::Past,
            _ => {}
        }
        Read::Taken
    }
}
