//! Reads the messages that rules describe: a first line, the lines around it, and any stack that follows.

mod body;
mod fields;

use std::sync::Arc;

use body::Body;
pub use fields::absorb_fields;

use super::event::Event;
use super::format::{Context, Opened, Read, Reader};
use super::origin::Line;
use super::severity::heed_log_level;
use super::surroundings::Quote;
use super::wording::{identify, locate};
use crate::knowledge::{Knowledge, Nature, Rule};
use crate::limits;

#[inline]
pub fn open(rule: &Arc<Rule>, line: &Line<'_>, context: &Context<'_>) -> Option<Opened> {
    let fields = rule.matcher.fields(line.text)?;
    let mut event = Event::new(rule.clone(), line, context.knowledge);
    absorb(&mut event, fields, line, context);
    heed_log_level(&mut event, line);
    if rule.matcher.identifies {
        identify(&mut event, line);
    }
    if rule.matcher.locates {
        locate(&mut event, line);
    }
    // The type of an exception may say more than its message, or be all that there is.
    if event.rule.matcher.wraps
        && event.words.message.is_none()
        && let Some(name) = event.fact("exception").map(str::to_owned)
    {
        context.refine(&mut event, &Line { text: &name, ..*line });
    }
    read_before(rule, &mut event, line, context);
    if rule.takes_stack() || !rule.matcher.details.is_empty() || rule.matcher.body.is_some() {
        return Opened::reading(event, Details::of(rule, line));
    }
    if is_news(&event) { Opened::whole(event) } else { None }
}

/// A launcher's line about a process that ended well is none.
#[inline]
fn is_news(event: &Event) -> bool {
    event.codes.exit_status != Some(0)
        || event.codes.signal.is_some()
        || event.gist.nature != Nature::Launcher
}

/// Reads the lines after the first.
pub struct Details {
    /// The opening rule: the event's may change.
    rule: Arc<Rule>,
    /// How many more lines may still be details. A loose pattern must not match for ever.
    remaining: u32,
    body: Body,
    /// Whether it has more than its heading, which two processes may print one straight after the other.
    has_detail: bool,
}

impl Details {
    #[inline]
    pub fn of(rule: &Arc<Rule>, first: &Line<'_>) -> Self {
        Self {
            rule: rule.clone(),
            remaining: limits::DETAIL_LINES,
            body: Body::below(first),
            has_detail: false,
        }
    }
}

impl Reader for Details {
    #[inline]
    fn read(&mut self, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
        if self.rule.takes_stack() && event.stacks.read(line.text, line.number) {
            return Read::Taken;
        }
        self.remaining = self.remaining.saturating_sub(1);
        if self.remaining == 0 {
            return Read::Foreign;
        }
        let matcher = &self.rule.matcher;
        let Some(fields) = matcher.details.iter().find_map(|pattern| pattern.fields(line.text)) else {
            return self.body.read(matcher, line, event, context);
        };
        let is_heading_again = event.words.headline == line.text;
        if is_heading_again && self.has_detail || is_anothers_heading(&self.rule, line, event) {
            return Read::Past;
        }
        self.has_detail |= !is_heading_again;
        let fields: Vec<_> = fields.collect();
        if let Some(&(_, sequel)) = fields.iter().find(|(name, _)| *name == "sequel") {
            return read_sequel(sequel, line, event, context);
        }
        if let Some(&(_, more)) = fields.iter().find(|(name, _)| *name == "continuation") {
            return read_continuation(more, line, event, context);
        }
        let is_last = fields.iter().any(|(name, _)| *name == "end");
        absorb(event, fields.into_iter(), line, context);
        if is_last { Read::Last } else { Read::Taken }
    }

    #[inline]
    fn finish(&mut self, event: &mut Event, _: &Knowledge) -> bool {
        is_news(event)
    }
}

/// A loose detail may match the next process's heading too. A report's own later lines may match its pattern as well,
/// but they agree with the heading, or repeat its end without the part that names the process.
fn is_anothers_heading(rule: &Rule, line: &Line<'_>, event: &Event) -> bool {
    if event.words.headline.ends_with(line.text) {
        return false;
    }
    let who = &event.source.who;
    let disagrees = |(name, value): (&str, &str)| match name {
        "rank" => value.parse().ok() != who.rank.map(|rank| rank.0),
        "pid" => who.pid.is_some_and(|pid| value.parse() != Ok(pid.0)),
        // A group's pattern may be no more than a prefix that every line of its report has.
        _ => rule.group.is_none() && event.fact(name).is_some_and(|known| known != value),
    };
    rule.matcher.fields(line.text).is_some_and(|mut fields| fields.any(disagrees))
}

/// The line after a bare heading such as `Fatal error:` is its message, unless it is a report of its own.
fn read_sequel(text: &str, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
    if event.words.message.is_some() || context.report_at(line).is_some() {
        return Read::Foreign;
    }
    take_message(text, line, event, context);
    Read::Taken
}

/// A message may run on over more lines, but not into another report.
fn read_continuation(text: &str, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read {
    if event.words.message.is_none() || context.report_at(line).is_some() {
        return Read::Foreign;
    }
    event.extend_message(text);
    Read::Taken
}

pub fn read_before(rule: &Rule, event: &mut Event, line: &Line<'_>, context: &Context<'_>) {
    if rule.matcher.before.is_empty() {
        return;
    }
    let (mut splitter, mut remaining) = (context.before.splitter(), limits::BEFORE_LINES);
    for (number, raw) in context.before.lines().take(4 * limits::BEFORE_LINES) {
        splitter.split(number, raw, |earlier| {
            if remaining == 0 || earlier.labels.ranks() != line.labels.ranks() {
                return;
            }
            remaining -= 1;
            if let Some(fields) = rule.matcher.before.iter().find_map(|pattern| pattern.fields(earlier.text))
            {
                absorb(event, fields, earlier, context);
                event.extent.span.first_line = number;
                event.extent.lead.insert(0, Quote::new(earlier, raw));
            }
        });
    }
}

fn absorb<'a>(
    event: &mut Event,
    fields: impl Iterator<Item = (&'a str, &'a str)>,
    line: &Line<'_>,
    context: &Context<'_>,
) {
    if let Some(message) = absorb_fields(event, fields, line, context.knowledge) {
        take_message(message, line, event, context);
    }
}

/// The first message stands, unless a rule knows a later one.
#[inline]
fn take_message(text: &str, line: &Line<'_>, event: &mut Event, context: &Context<'_>) {
    let refined = event.is_open_to_cause() && context.refine(event, &Line { text, ..*line });
    if refined || event.words.message.is_none() {
        event.set_message(text);
    }
}
