//! Reads the messages that TOML rules describe: a first line, optional details, and any stack that follows.

use std::sync::Arc;

use super::wording::{heed_log_level, identify, locate};
use super::{Access, Context, Event, GpuThread, Opened, Read, Reader};
use crate::knowledge::{Nature, Rule, builtin};
use crate::origin::{Line, Splitter};
use crate::report::{Address, Pid, Rank, RankSet};
use crate::text::parse::number;

/// How many non-blank lines back a rule's `before` patterns look.
const BEFORE_LINES: usize = 6;

pub fn open(rule: &Arc<Rule>, line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let fields = rule.pattern.as_ref()?.fields(line.text)?;
    if rule.unless.as_ref().is_some_and(|unless| unless.is_match(line.text)) {
        return None;
    }
    let mut event = Event::new(rule.clone(), line);
    absorb(&mut event, fields, line, context);
    heed_log_level(&mut event, line);
    if rule.identifies {
        identify(&mut event, line);
    }
    if rule.locates {
        locate(&mut event, line);
    }
    // The type of an exception may say more than its message, or be all that there is.
    if let Some(name) =
        event.fact("exception").filter(|_| event.rule.wraps && event.message.is_none()).map(str::to_owned)
    {
        context.recogniser.refine(&mut event, &Line { text: &name, ..*line }, context);
    }
    read_before(rule, &mut event, line, context);
    if rule.takes_stack() || !rule.details.is_empty() {
        Opened::reading(event, Details::of(rule))
    } else {
        is_news(&event).then(|| Opened::whole(event))?
    }
}

/// A launcher's line about a process that ended well is none.
fn is_news(event: &Event) -> bool {
    event.exit_status != Some(0) || event.signal.is_some() || event.nature != Nature::Launcher
}

pub struct Details {
    /// The opening rule: the event's may change.
    rule: Arc<Rule>,
    /// How many more lines may still be details. A loose pattern must not match for ever.
    remaining: u32,
}

impl Details {
    pub fn of(rule: &Arc<Rule>) -> Self {
        Self { rule: rule.clone(), remaining: 40 }
    }
}

impl Reader for Details {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
        if self.rule.takes_stack() && event.stacks.read(line.text, line.number) {
            return Read::Taken;
        }
        self.remaining = self.remaining.saturating_sub(1);
        let details = self.rule.details.iter().filter(|_| self.remaining > 0);
        let Some(fields) = details.filter_map(|pattern| pattern.fields(line.text)).next() else {
            return Read::Foreign;
        };
        let fields: Vec<_> = fields.collect();
        if let Some(&(_, sequel)) = fields.iter().find(|(name, _)| *name == "sequel") {
            return read_sequel(sequel, line, event, context);
        }
        let is_last = fields.iter().any(|(name, _)| *name == "end");
        absorb(event, fields.into_iter(), line, context);
        if is_last { Read::Last } else { Read::Taken }
    }

    fn finish(&mut self, event: &mut Event) -> bool {
        is_news(event)
    }
}

/// The line after a bare heading such as `Fatal error:` is its message, unless it is a report of its own.
fn read_sequel(text: &str, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
    if event.message.is_some() || context.recogniser.recognise(line, context).opened.is_some() {
        return Read::Foreign;
    }
    absorb(event, [("message", text)].into_iter(), line, context);
    Read::Taken
}

pub fn read_before(rule: &Rule, event: &mut Event, line: &Line<'_>, context: &Context<'_>) {
    if rule.before.is_empty() {
        return;
    }
    let (mut splitter, mut remaining) = (Splitter::default(), BEFORE_LINES);
    for (number, raw) in context.before.lines().take(4 * BEFORE_LINES) {
        splitter.split(number, raw, |earlier| {
            let same_author =
                (earlier.labels.rank, earlier.labels.number) == (line.labels.rank, line.labels.number);
            if remaining > 0 && same_author {
                remaining -= 1;
                if let Some(fields) = rule.before.iter().find_map(|pattern| pattern.fields(earlier.text)) {
                    absorb(event, fields, earlier, context);
                    event.span.first_line = number;
                }
            }
        });
    }
}

/// Gives each named group its meaning. Any other name is a fact to show. The first value of each stands.
fn absorb<'a>(
    event: &mut Event,
    fields: impl Iterator<Item = (&'a str, &'a str)>,
    line: &Line<'_>,
    context: &Context<'_>,
) {
    let mut message = None;
    for (name, value) in fields {
        match name {
            "rank" => event.who.rank = event.who.rank.or(value.parse().ok().map(Rank)),
            "ranks" => event.ranks = RankSet::parse(value).unwrap_or_default(),
            "pid" => event.who.pid = event.who.pid.or(value.parse().ok().filter(|&pid| pid != 0).map(Pid)),
            "host" => _ = event.who.host.get_or_insert_with(|| value.into()),
            "address" => event.address = event.address.or(Address::parse(value)),
            "unreliable" => event.address_unreliable = true,
            "write" | "read" => event.access = Some(Access { write: name == "write", size: None }),
            "kernel" => _ = event.kernel.get_or_insert_with(|| value.to_owned()),
            "thread" => event.thread = gpu_thread(value),
            "signal" => event.signal = event.signal.or(builtin().signal_named(value)),
            "status" | "wait_status" => read_status(event, value, name == "wait_status"),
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
    if let Some(text) = message {
        let refined =
            event.is_open_to_cause() && context.recogniser.refine(event, &Line { text, ..*line }, context);
        if refined || event.message.is_none() {
            event.set_message(text);
        }
    }
}

/// A shell gives signal N as 128+N, PBS as 256+N and Python as -N. Only a raw wait status gives it as N.
fn read_status(event: &mut Event, text: &str, is_wait_status: bool) {
    let Ok(status) = text.parse::<i64>() else { return };
    let signal = match status {
        -31..=-2 => -status,
        129..=159 => status - 128,
        257..=287 => status - 256,
        4 | 6..=9 | 11 | 15 if is_wait_status => status,
        _ => 0,
    };
    event.exit_status.get_or_insert(status);
    // Programs choose statuses in these ranges too (Intel Fortran's 152), so only the usual signals count.
    if matches!(signal, 2 | 4 | 6..=9 | 11 | 15) {
        event.signal = event.signal.or(builtin().signal(signal as u32));
    }
}

/// `block: [3,0,0], thread: [1,0,0]`
fn gpu_thread(text: &str) -> Option<GpuThread> {
    let mut rest = text;
    let mut next = || {
        let (after, value) = number(&rest[rest.bytes().position(|byte| byte.is_ascii_digit())?..]).ok()?;
        rest = after;
        Some(value)
    };
    let mut triple = || Some([next()?, next()?, next()?]);
    Some(GpuThread { block: triple()?, thread: triple()? })
}
