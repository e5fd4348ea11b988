//! What a kind of report provides in order to be read: a [`Format`] opens it, and its [`Reader`] takes the rest.

use super::Recogniser;
use super::event::Event;
use super::origin::Line;
use super::scan::Before;
use super::surroundings::Quote;
use crate::knowledge::Knowledge;

/// A kind of report that takes more than patterns to read.
pub struct Format {
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the reference page"))]
    pub name: &'static str,
    /// What it reads, for the reference page.
    #[cfg_attr(not(test), expect(dead_code, reason = "a test writes the reference page"))]
    pub about: &'static str,
    /// Literals of which every opening line holds one.
    pub(super) triggers: fn(&Knowledge) -> Vec<String>,
    pub(super) open: fn(&Line<'_>, &Context<'_>) -> Option<Opened>,
    /// Whether it is also tried on the message in an envelope.
    pub(super) reads_messages: bool,
}

pub fn literals(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

/// What a format may consult besides the line.
#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub knowledge: &'a Knowledge,
    pub recogniser: &'a Recogniser,
    pub before: &'a Before<'a>,
    /// Whether the line is a message found inside another.
    pub is_wrapped: bool,
}

impl<'a> Context<'a> {
    #[inline]
    pub fn new(recogniser: &'a Recogniser, before: &'a Before<'a>) -> Self {
        Self { knowledge: &recogniser.knowledge, recogniser, before, is_wrapped: false }
    }

    /// The last lines that the author of `line` printed before it, nearest first.
    pub fn earlier(&self, line: &Line<'_>, most: usize) -> Vec<Quote> {
        let (mut splitter, mut quotes) = (self.before.splitter(), Vec::new());
        for (number, raw) in self.before.lines().take(4 * most) {
            let start = quotes.len();
            splitter.split(number, raw, |earlier| {
                if earlier.labels.ranks() == line.labels.ranks() {
                    quotes.push(Quote::new(earlier, raw));
                }
            });
            quotes[start..].reverse();
        }
        quotes.truncate(most);
        quotes
    }

    /// An event under one of the packs' rules that have no pattern.
    #[inline]
    pub fn event(&self, rule_id: &str, line: &Line<'_>) -> Box<Event> {
        Event::new(self.knowledge.rule(rule_id), line, self.knowledge)
    }
}

/// A report whose first line has been read.
pub struct Opened {
    pub event: Box<Event>,
    /// `None` if that line is all there is.
    pub reader: Option<Box<dyn Reader>>,
}

impl Opened {
    #[inline]
    pub fn whole(event: Box<Event>) -> Option<Self> {
        Some(Self { event, reader: None })
    }

    pub fn reading(event: Box<Event>, reader: impl Reader + 'static) -> Option<Self> {
        Some(Self { event, reader: Some(Box::new(reader)) })
    }
}

/// What a [`Reader`] made of a line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Read {
    /// It belongs to the report.
    Taken,
    /// It is the report's last line.
    Last,
    /// It is somebody else's; the report may go on after it.
    Foreign,
    /// It shows that the report is over, and is not part of it.
    Past,
}

impl Read {
    #[inline]
    pub fn taken_if(taken: bool) -> Self {
        if taken { Self::Taken } else { Self::Foreign }
    }
}

/// Reads the rest of one report.
pub trait Reader: Send {
    fn read(&mut self, line: &Line<'_>, event: &mut Event, context: &Context<'_>) -> Read;

    /// Completes the event. `false` withdraws it: the lines were not a report after all.
    fn finish(&mut self, _event: &mut Event, _knowledge: &Knowledge) -> bool {
        true
    }

    /// How many foreign lines in a row the report survives.
    fn patience(&self) -> u32 {
        12
    }

    /// Whether it expects lines that start `N:` or `[N]`, which otherwise pass for another rank's.
    fn expects_numbered_lines(&self) -> bool {
        false
    }
}
