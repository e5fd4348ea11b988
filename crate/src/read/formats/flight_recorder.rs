//! The lines that stand for a flight-recorder dump. They are only gathered here: the job lines them up.

use crate::read::dump::MARK;
use crate::read::event::Event;
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::Line;

pub const FORMAT: Format = Format {
    name: "PyTorch flight recorder",
    about: "[Dumps](flight-recorder.md) in pickle or JSON, one for each rank.",
    triggers: |_| literals(&[MARK]),
    open,
    reads_messages: false,
};

const FIRST_WORDS: [&str; 7] =
    ["dump of ", "group ", "last calls ", "unfinished ", "started ", "finished ", "ended "];

fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let text = line.text.strip_prefix(MARK)?;
    if !FIRST_WORDS.iter().any(|word| text.starts_with(word)) {
        return None;
    }
    Opened::reading(context.event("flight-recorder-dump", line), Digest)
}

struct Digest;

impl Reader for Digest {
    fn read(&mut self, line: &Line<'_>, _: &mut Event, _: &Context<'_>) -> Read {
        let is_own = match line.text.strip_prefix(MARK) {
            Some(text) => !text.starts_with(FIRST_WORDS[0]),
            None => line.text.starts_with("File \""),
        };
        if is_own { Read::Taken } else { Read::Past }
    }
}
