//! What the named groups of a pattern mean. `docs/site-toml.md` lists them.

use crate::knowledge::{Knowledge, Matcher};
use crate::read::event::{Access, Event, GpuThread};
use crate::read::origin::Line;
use crate::read::wording::locate;
use crate::report::{Address, Pid, Rank, RankSet};
use crate::text::bytes::find_from;
use crate::text::parse::number;

impl Matcher {
    /// The named groups of `text`, if it is this message.
    #[inline]
    pub fn fields<'a>(&'a self, text: &'a str) -> Option<impl Iterator<Item = (&'a str, &'a str)>> {
        let fields = self.pattern.as_ref()?.fields(text)?;
        if self.unless.as_ref().is_some_and(|unless| unless.is_match(text)) { None } else { Some(fields) }
    }
}

/// Puts each group where it belongs, and gives the message. Any other name is a fact to show.
/// The first value of each stands.
pub fn absorb_fields<'a>(
    event: &mut Event,
    fields: impl Iterator<Item = (&'a str, &'a str)>,
    line: &Line<'_>,
    knowledge: &Knowledge,
) -> Option<&'a str> {
    let mut message = None;
    for (name, value) in fields {
        let who = &mut event.source.who;
        match name {
            "rank" => who.rank = who.rank.or(value.parse().ok().map(Rank)),
            "ranks" => event.source.ranks = RankSet::parse(value).unwrap_or_default(),
            "pid" => who.pid = who.pid.or(value.parse().ok().filter(|&pid| pid != 0).map(Pid)),
            "host" => _ = who.host.get_or_insert_with(|| value.into()),
            "address" => event.memory.address = event.memory.address.or(Address::parse(value)),
            "unreliable" => event.memory.address_unreliable = true,
            "write" | "read" => event.memory.access = Some(Access { write: name == "write", size: None }),
            "kernel" => _ = event.gpu.kernel.get_or_insert_with(|| value.to_owned()),
            "thread" => event.gpu.thread = gpu_thread(value),
            "signal" => {
                event.codes.signal = event.codes.signal.take().or_else(|| knowledge.signal_named(value))
            }
            "status" | "wait_status" => read_status(event, value, name == "wait_status", knowledge),
            "file" => _ = event.position_mut(line.number).file.get_or_insert_with(|| value.into()),
            "module" => _ = event.position_mut(line.number).module.get_or_insert_with(|| value.into()),
            "function" => _ = event.position_mut(line.number).symbol.get_or_insert_with(|| value.into()),
            "line" => {
                let position = event.position_mut(line.number);
                position.line = position.line.or(value.parse().ok());
            }
            "message" => message = Some(value),
            "frame" => _ = event.stacks.read(value, line.number),
            "position" => locate(event, line),
            "end" => {}
            _ => event.add_fact(name, value),
        }
    }
    message
}

/// A shell gives signal N as 128+N, PBS as 256+N and Python as -N. Only a raw wait status gives it as N.
fn read_status(event: &mut Event, text: &str, is_wait_status: bool, knowledge: &Knowledge) {
    let Ok(status) = text.parse::<i64>() else { return };
    let signal = match status {
        -31..=-2 => -status,
        129..=159 => status - 128,
        257..=287 => status - 256,
        4 | 6..=9 | 11 | 15 if is_wait_status => status,
        _ => 0,
    };
    event.codes.exit_status.get_or_insert(status);
    // Programs choose statuses in these ranges too (Intel Fortran's 152), so only the usual signals count.
    if event.codes.signal.is_none() && matches!(signal, 2 | 4 | 6..=9 | 11 | 15) {
        event.codes.signal = knowledge.signal(signal as u32);
    }
}

/// `block: [3,0,0], thread: [1,0,0]`
#[inline]
fn gpu_thread(text: &str) -> Option<GpuThread> {
    let (mut rest, mut axes) = (text, [[0; 3]; 2]);
    for index in axes.as_flattened_mut() {
        let start = find_from(rest.as_bytes(), 0, |block| block.is_within(b'0', b'9'))?;
        (rest, *index) = number(&rest[start..]).ok()?;
    }
    let [block, thread] = axes;
    Some(GpuThread { block, thread })
}
