//! Valgrind's `--xml=yes` output, which has one element to a line and the text output's sentences.

use super::{Context, Event, Format, Opened, Read, Reader, literals, valgrind};
use crate::knowledge::builtin;
use crate::origin::{Line, Splitter};
use crate::report::{Address, Pid};
use crate::stack::{RawFrame, Style, known};
use crate::text::parse::{after, number};

pub const FORMAT: Format = Format {
    name: "Valgrind XML",
    about: "The same errors and fatal signals in the output of `--xml=yes`.",
    triggers: || literals(&["<what>", "<text>", "<fatal_signal>"]),
    open,
};

/// The name and text of `<name>text</name>`, or of a lone tag.
fn element(text: &str) -> Option<(&str, String)> {
    let (name, rest) = text.strip_prefix('<')?.split_once('>')?;
    let escaped = rest.split('<').next()?.trim();
    Some((name, escaped.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")))
}

fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let mut event = match element(line.text)? {
        ("what" | "text", text) => valgrind::event_for(&Line { text: &text, ..*line })?,
        ("fatal_signal", _) => Event::of("valgrind-signal", line),
        _ => return None,
    };
    // The pid is given once, in the preamble.
    if let Some((number_of_line, raw)) =
        context.before.lines().take(2000).find(|(_, raw)| raw.contains("<pid>"))
    {
        Splitter::default()
            .split(number_of_line, raw, |line| event.who.pid = after(line.text, "<pid>", number).map(Pid));
    }
    Opened::reading(event, Error::default())
}

#[derive(Default)]
struct Error {
    frame: RawFrame,
    folder: String,
}

impl Reader for Error {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, _: &Context<'_>) -> Read {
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
            "auxwhat" | "text" => _ = valgrind::read_detail(&text, event),
            "signo" => event.signal = builtin().signal_named(&text),
            "siaddr" => event.address = Address::parse(&text),
            "/error" | "/fatal_signal" => return Read::Last,
            "error" => return Read::Past,
            _ => {}
        }
        Read::Taken
    }
}
