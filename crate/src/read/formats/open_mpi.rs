//! The block that Open MPI's signal handler prints. Its launcher's messages are signatures.

use nom::Parser;
use nom::character::complete::{char, space0};

use crate::knowledge::{Knowledge, SIGSEGV};
use crate::read::event::Event;
use crate::read::format::{Context, Format, Opened, Read, Reader, literals};
use crate::read::origin::{Line, Mark};
use crate::read::stack::parse_frame;
use crate::report::Address;
use crate::text::holds;
use crate::text::parse::number;

pub const FORMAT: Format = Format {
    name: "Open MPI signal blocks",
    about: "`*** Process received signal ***` with its signal, code, address and frames, also when ranks interleave mid-line or the heading is cut off.",
    triggers: |_| {
        literals(&["Process received", "Signal: ", "Signal code:", "Failing at address", "[ 0] ", "[ 1] "])
    },
    open,
    reads_messages: false,
};

#[inline]
fn open(line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let (mut event, mut reader) = (context.event("open-mpi-signal", line), SignalBlock::default());
    // It began while another process was in the middle of a frame.
    event.extent.mixed = line.glued;
    let is_heading = line.text.starts_with("*** Process received");
    let is_ours = is_heading
        || (line.labels.mark == Mark::HostPid && reader.read(line, &mut event, context) == Read::Taken);
    is_ours.then(|| Opened::reading(event, reader))?
}

#[derive(Default)]
struct SignalBlock {
    /// The number and the frame are written separately, so another rank can come between them.
    awaited_frame: Option<u32>,
}

impl Reader for SignalBlock {
    #[inline]
    fn read(&mut self, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
        let text = line.text;
        let in_brackets = || text.rsplit_once('(').and_then(|(_, rest)| rest.split(')').next());
        if text.starts_with("Signal: ") {
            event.codes.signal = in_brackets().and_then(|number| context.knowledge.signal_named(number));
            event.words.headline = text.to_owned();
        } else if text.starts_with("Signal code:") {
            // 128 is a general protection fault, and a code of 0 or less means that software sent the signal.
            let code = in_brackets().and_then(|code| code.parse::<i32>().ok());
            event.memory.address_unreliable = code.is_some_and(|code| code == 128 || code <= 0);
            if holds(text, "Invalid permissions") {
                event.add_fact("reason", "invalid permissions");
            }
        } else if let Some(address) = text.strip_prefix("Failing at address: ") {
            event.memory.address = address.split(' ').next().and_then(Address::parse);
        } else if text.starts_with("*** End of error message") {
            return Read::Last;
        } else if let Ok(("", (_, _, index, _))) = (char('['), space0, number, char(']')).parse(text) {
            self.awaited_frame = Some(index);
            event.extent.mixed |= line.labels.rank.or(line.labels.number).is_none();
        } else if let Some(mut frame) = parse_frame(text) {
            let is_numbered = text.starts_with('[') && frame.number.is_some();
            let awaited = self.awaited_frame.take();
            if !is_numbered && awaited.is_none() && line.labels.mark != Mark::HostPid {
                return Read::Foreign;
            }
            frame.number = frame.number.or(awaited);
            event.stacks.push(frame, line.number);
        } else {
            return Read::Foreign;
        }
        Read::Taken
    }

    #[inline]
    fn finish(&mut self, event: &mut Event, knowledge: &Knowledge) -> bool {
        event.extent.cut_off = event.codes.signal.is_none();
        if event.codes.signal.is_none() && event.memory.address.is_some() {
            event.codes.signal = knowledge.signal(SIGSEGV);
        }
        if event.codes.signal.is_none() {
            event.change_rule(knowledge.rule("unknown-signal"));
        }
        true
    }

    fn patience(&self) -> u32 {
        48
    }
}
