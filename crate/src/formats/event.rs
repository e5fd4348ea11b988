//! The typed facts that formats yield.

use std::sync::Arc;

use compact_str::CompactString;

use super::amd_trace::Dispatch;
use super::surroundings::Surroundings;
use crate::knowledge::{GpuError, Nature, Rule, Signal, builtin};
use crate::origin::Labels;
use crate::report::{Address, Class, Device, Pid, Rank, RankSet, Span};
use crate::stack::{MemoryMap, RawFrame, Stacks, Style};
use crate::text::clipped;

/// A message longer than this is cut.
const MESSAGE_BYTES: usize = 600;

/// What is known of one process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Who {
    pub rank: Option<Rank>,
    /// A leading `N:`. The job decides at the end whether these are ranks.
    pub label: Option<Rank>,
    pub pid: Option<Pid>,
    pub host: Option<CompactString>,
}

/// One bad memory access.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Access {
    pub write: bool,
    pub size: Option<u64>,
}

/// The block of memory that an access was in or near.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub size: u64,
    /// Of the access, from the block's first byte.
    pub offset: i64,
    pub freed: bool,
}

impl Block {
    /// From a checker's "`distance` bytes `side` a block of `size`", where 0 bytes after is just past the end.
    pub fn near(side: &str, distance: u64, size: u64, freed: bool) -> Self {
        let distance = i64::try_from(distance).unwrap_or(i64::MAX);
        let offset = match side {
            "after" => distance.saturating_add_unsigned(size),
            "before" => -distance,
            _ => distance,
        };
        Self { size, offset, freed }
    }
}

/// One GPU thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GpuThread {
    pub block: [u32; 3],
    pub thread: [u32; 3],
}

/// One report by one tool: facts, with no judgement of what caused what.
#[derive(Clone, Debug)]
pub struct Event {
    pub rule: Arc<Rule>,
    pub nature: Nature,
    /// `None` until [`settle`](Self::settle), when only the signal or exit status can tell.
    pub class: Option<Class>,
    pub device: Device,
    /// From its first line to its last.
    pub span: Span,
    /// The runs within `span` that are its own. Filled in only for an exemplar.
    pub lines: Vec<Span>,
    pub who: Who,
    pub label_padded: bool,
    /// All the ranks that a launcher's line lists.
    pub ranks: RankSet,
    /// Whether other processes' frames may have got into the stack.
    pub mixed: bool,
    /// The variable part of the message.
    pub message: Option<String>,
    /// The first line's text.
    pub headline: String,
    pub signal: Option<&'static Signal>,
    pub exit_status: Option<i64>,
    pub gpu_error: Option<&'static GpuError>,
    pub address: Option<Address>,
    /// Whether the tool marks the address as meaningless.
    pub address_unreliable: bool,
    pub access: Option<Access>,
    pub block: Option<Block>,
    /// Possibly mangled.
    pub kernel: Option<String>,
    pub thread: Option<GpuThread>,
    /// The last dispatches of a trace, oldest first.
    pub dispatches: Vec<Dispatch>,
    pub map: Option<MemoryMap>,
    /// Named values, each name once.
    pub facts: Vec<(CompactString, CompactString)>,
    /// A source position in the message itself.
    pub position: Option<Box<RawFrame>>,
    pub stacks: Stacks,
    /// Whether its own logger ranks it below an error, so that it counts only if the job died.
    pub hedged: bool,
    /// Whether the report lacks a part that the tool always prints.
    pub cut_off: bool,
    pub surroundings: Option<Box<Surroundings>>,
}

impl Event {
    pub fn new(rule: Arc<Rule>, line: &crate::origin::Line<'_>) -> Self {
        let Labels { rank, number, padded, pid, host, .. } = line.labels;
        Self {
            nature: rule.kind,
            class: rule.class,
            device: rule.device,
            signal: rule.signal.and_then(|number| builtin().signal(number)),
            rule,
            span: Span::line(0, line.number),
            lines: Vec::new(),
            who: Who { rank, label: number, pid, host: host.map(Into::into) },
            label_padded: padded,
            ranks: RankSet::default(),
            mixed: false,
            message: None,
            headline: clipped(line.text, MESSAGE_BYTES),
            exit_status: None,
            gpu_error: None,
            address: None,
            address_unreliable: false,
            access: None,
            block: None,
            kernel: None,
            thread: None,
            dispatches: Vec::new(),
            map: None,
            facts: Vec::new(),
            position: None,
            stacks: Stacks::default(),
            hedged: false,
            cut_off: false,
            surroundings: None,
        }
    }

    /// An event under one of the built-in rules that have no pattern.
    pub fn of(rule_id: &str, line: &crate::origin::Line<'_>) -> Self {
        Self::new(builtin().rule(rule_id), line)
    }

    pub fn class(&self) -> Class {
        self.class.unwrap_or_default()
    }

    pub fn fact(&self, name: &str) -> Option<&str> {
        self.facts.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The first value of a name stands.
    pub fn add_fact(&mut self, name: &str, value: &str) {
        if self.fact(name).is_none() {
            self.facts.push((name.into(), value[..value.floor_char_boundary(MESSAGE_BYTES)].into()));
        }
    }

    pub fn set_message(&mut self, text: &str) {
        self.message = Some(clipped(text, MESSAGE_BYTES));
    }

    pub fn position_mut(&mut self, log_line: u64) -> &mut RawFrame {
        self.position
            .get_or_insert_with(|| Box::new(RawFrame { log_line, ..RawFrame::named(Style::Message, "") }))
    }

    pub fn change_rule(&mut self, rule: Arc<Rule>) {
        (self.nature, self.class, self.device) = (rule.kind, rule.class, rule.device);
        self.rule = rule;
    }

    /// Whether a better-known message may still take this event over.
    pub fn is_open_to_cause(&self) -> bool {
        self.rule.wraps || self.rule.vague
    }

    /// Lets the message that this one wraps say what happened.
    pub fn adopt_cause(&mut self, cause: Self) {
        // Whatever the inner message is on its own, the wrapper shows how serious it was here.
        // But a wrapper that only stops the program, or may not even do that, gains weight from a known fault.
        let is_ordinary =
            matches!(cause.nature, Nature::Fault | Nature::Error | Nature::Suspect | Nature::Survivable);
        if !is_ordinary
            || (matches!(self.nature, Nature::Abort | Nature::Suspect) && cause.nature != Nature::Suspect)
        {
            self.nature = cause.nature;
        }
        if cause.nature == Nature::Launcher {
            // The stack is that of the parent that reports the death.
            (self.who, self.stacks, self.exit_status) =
                (cause.who.clone(), Stacks::default(), cause.exit_status);
        }
        (self.rule, self.class) = (cause.rule, cause.class);
        if cause.device == Device::Gpu {
            self.device = Device::Gpu;
        }
        self.who.rank = self.who.rank.or(cause.who.rank);
        self.signal = cause.signal.or(self.signal);
        self.gpu_error = cause.gpu_error;
        self.address = self.address.or(cause.address);
        self.kernel = self.kernel.take().or(cause.kernel);
        self.position = self.position.take().or(cause.position);
        cause.facts.iter().for_each(|(name, value)| self.add_fact(name, value));
    }

    /// Draws the conclusions that need the whole report.
    pub fn settle(&mut self) {
        self.stacks.finish();
        if self.class.is_none() && matches!(self.nature, Nature::Crash | Nature::Launcher) {
            self.class = Some(self.signal.map_or(Class::NonzeroExit, |signal| signal.class));
        }
        // With any other signal the "address" is a program counter or the sender's pid.
        let is_about_memory =
            |signal: &Signal| matches!(signal.class, Class::InvalidAccess | Class::BusError);
        if self.address_unreliable
            || (self.nature == Nature::Crash && !self.signal.is_none_or(is_about_memory))
        {
            self.address = None;
        }
        if self.class == Some(Class::InvalidAccess) && self.address.is_some_and(Address::in_page_zero) {
            self.class = Some(Class::NullDereference);
        }
        self.who.rank = self.who.rank.or(self.ranks.first());
    }
}
