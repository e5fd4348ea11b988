//! One report by one tool, as typed facts.

mod parts;

use std::str::FromStr;
use std::sync::Arc;

use compact_str::CompactString;

pub use parts::{
    Access, Block, Codes, Core, Extent, Gist, Gpu, GpuThread, Memory, Remark, Source, Who, Words,
};

use super::ending::Signs;
use super::origin::{Labels, Line};
use super::recorded::Recorded;
use super::severity;
use super::stack::{RawFrame, Stacks, Style};
use super::surroundings::Surroundings;
use crate::knowledge::{GpuError, Knowledge, Nature, Rule, Signal, Trait};
use crate::limits::MESSAGE_BYTES;
use crate::report::{Address, Class, Device, Span};
use crate::text::clipped;
use crate::text::parse::size_in_bytes;

/// What one report's lines, and those just before them, say. Nothing in it depends on another report.
#[derive(Clone, Debug)]
pub struct Event {
    pub rule: Arc<Rule>,
    /// The rule that opened it, if another has since taken it over.
    opener: Option<Arc<Rule>>,
    pub gist: Gist,
    pub extent: Extent,
    pub source: Source,
    pub words: Words,
    pub codes: Codes,
    pub memory: Memory,
    pub gpu: Gpu,
    /// A source position in the message itself.
    pub position: Option<Box<RawFrame>>,
    pub stacks: Stacks,
    pub surroundings: Option<Box<Surroundings>>,
    /// Only for a passage that no rule claimed.
    pub signs: Option<Box<Signs>>,
    /// Only for a row of a scheduler's or the kernel's record.
    pub recorded: Option<Box<Recorded>>,
    /// Only for a core file.
    pub core: Option<Box<Core>>,
}

impl Gist {
    #[inline]
    fn of(rule: &Rule) -> Self {
        let (nature, class, device) = (rule.meaning.kind, rule.meaning.class, rule.meaning.device);
        Self {
            nature,
            class,
            device,
            is_logged_low: false,
            is_classed_by_words: false,
            is_only_a_banner: false,
        }
    }
}

impl Event {
    /// Boxed, as it is large and is moved often.
    #[inline]
    pub fn new(rule: Arc<Rule>, line: &Line<'_>, knowledge: &Knowledge) -> Box<Self> {
        let Labels { rank, number, padded, pid, host, .. } = line.labels;
        let who = Who { rank, label: number, pid, host: host.map(Into::into) };
        Box::new(Self {
            opener: None,
            gist: Gist::of(&rule),
            extent: Extent { span: Span::line(0, line.number), ..Extent::default() },
            source: Source { who, label_padded: padded, ..Source::default() },
            words: Words { headline: clipped(line.text, MESSAGE_BYTES), ..Words::default() },
            codes: Codes {
                signal: rule.meaning.signal.and_then(|number| knowledge.signal(number)),
                ..Codes::default()
            },
            memory: Memory::default(),
            gpu: Gpu::default(),
            position: None,
            stacks: Stacks::default(),
            surroundings: None,
            signs: None,
            recorded: None,
            core: None,
            rule,
        })
    }

    /// The rule that its first line matched.
    #[inline]
    pub fn opener(&self) -> &Rule {
        self.opener.as_ref().unwrap_or(&self.rule)
    }

    pub fn class(&self) -> Class {
        self.gist.class.unwrap_or_default()
    }

    /// The message, or the first line if that is all there is.
    pub fn text(&self) -> &str {
        self.words.message.as_ref().unwrap_or(&self.words.headline)
    }

    #[inline]
    pub fn fact(&self, name: &str) -> Option<&str> {
        self.words.facts.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// The executable that it names, by its path or as a command.
    pub fn executable(&self) -> Option<&str> {
        self.fact("program").or(self.fact("on_path"))
    }

    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        self.fact(name)?.parse().ok()
    }

    /// A fact such as `4.00 GiB`, in bytes.
    pub fn bytes(&self, name: &str) -> Option<u64> {
        size_in_bytes(self.fact(name)?)
    }

    /// Whether every later GPU call in the process returns its error too.
    pub fn has_sticky_error(&self) -> bool {
        self.codes.gpu_error.as_ref().is_some_and(|error| error.sticky)
    }

    /// Whether its words are AMD's, where its rule serves CUDA and HIP alike.
    pub fn names_rocm(&self) -> bool {
        let mut texts = self.words.message.iter().chain([&self.words.headline]);
        texts.any(|text| ["HIP", "hipError", "hipMalloc", "ROCm"].iter().any(|word| text.contains(word)))
    }

    /// Whether its message or its first line has these words.
    pub fn says(&self, words: &str) -> bool {
        self.text().contains(words) || self.words.headline.contains(words)
    }

    /// Whether the address was mapped, but closed to the access.
    pub fn lacked_permission(&self) -> bool {
        self.fact("reason").is_some_and(|reason| reason.contains("invalid permissions"))
    }

    /// Whether a handler in the process printed the stack, so that its own frames come first.
    pub fn is_after_signal(&self) -> bool {
        (self.codes.signal.is_some() && self.gist.nature == Nature::Crash)
            || self.rule.is(Trait::StackOnly)
            || self.gist.class == Some(Class::Arithmetic)
    }

    /// The first value of a name stands.
    #[inline]
    pub fn add_fact(&mut self, name: &str, value: &str) {
        if self.fact(name).is_none() {
            self.words.facts.push((name.into(), value[..value.floor_char_boundary(MESSAGE_BYTES)].into()));
        }
    }

    #[inline]
    pub fn set_message(&mut self, text: &str) {
        self.words.message = Some(clipped(text, MESSAGE_BYTES));
    }

    /// The name of each region of its memory map, and that row's line.
    pub fn mapped_paths(&self) -> impl Iterator<Item = (&CompactString, u64)> {
        self.memory.map.iter().flat_map(|map| &map.regions).map(|region| (&region.name, region.log_line))
    }

    pub fn extend_message(&mut self, text: &str) {
        let joined =
            self.words.message.as_ref().map_or(text.to_owned(), |earlier| format!("{earlier} {text}"));
        self.set_message(&joined);
    }

    /// Takes its class from the error. One that is not known is some refused call.
    pub fn set_gpu_error(&mut self, error: Option<Arc<GpuError>>) {
        self.gist.class = error.as_ref().map_or(Some(Class::ApiError), |error| error.class);
        self.codes.gpu_error = error;
        if self.gist.class.is_none() {
            self.gist.nature = Nature::Noise;
        }
    }

    #[inline]
    pub fn position_mut(&mut self, log_line: u64) -> &mut RawFrame {
        self.position
            .get_or_insert_with(|| Box::new(RawFrame { log_line, ..RawFrame::named(Style::Message, "") }))
    }

    pub fn change_rule(&mut self, rule: Arc<Rule>) {
        self.gist = Gist::of(&rule);
        self.rule = rule;
    }

    /// Whether a better-known message may still take this event over.
    #[inline]
    pub fn is_open_to_cause(&self) -> bool {
        self.rule.matcher.wraps || self.rule.is(Trait::Vague)
    }

    /// Lets the message that this one wraps say what happened.
    pub fn adopt_cause(&mut self, cause: Self) {
        self.gist.nature = severity::within(self.gist.nature, cause.gist.nature);
        self.gist.class = cause.gist.class;
        if cause.gist.device == Device::Gpu {
            self.gist.device = Device::Gpu;
        }
        self.source.who.rank = self.source.who.rank.or(cause.source.who.rank);
        if cause.gist.nature == Nature::Launcher {
            // The stack is that of the parent that reports the death.
            self.stacks = Stacks::default();
            self.source.who = cause.source.who;
            self.codes.exit_status = cause.codes.exit_status;
        }
        let former = std::mem::replace(&mut self.rule, cause.rule);
        self.opener.get_or_insert(former);
        self.codes.signal = cause.codes.signal.or(self.codes.signal.take());
        self.codes.gpu_error = cause.codes.gpu_error;
        self.memory.address = self.memory.address.or(cause.memory.address);
        self.gpu.kernel = self.gpu.kernel.take().or(cause.gpu.kernel);
        self.position = self.position.take().or(cause.position);
        for (name, value) in &cause.words.facts {
            self.add_fact(name, value);
        }
    }

    /// Fills in what follows from the whole report.
    #[inline]
    pub fn settle(&mut self) {
        let (gist, memory, signal) = (&mut self.gist, &mut self.memory, self.codes.signal.as_deref());
        if gist.class.is_none() && matches!(gist.nature, Nature::Crash | Nature::Launcher) {
            gist.class = Some(signal.map_or(Class::NonzeroExit, |signal| signal.class));
        }
        // With any other signal the "address" is a program counter or the sender's pid.
        let is_about_memory =
            |signal: &Signal| matches!(signal.class, Class::InvalidAccess | Class::BusError);
        if memory.address_unreliable || (gist.nature == Nature::Crash && !signal.is_none_or(is_about_memory))
        {
            memory.address = None;
        }
        if gist.class == Some(Class::InvalidAccess) && memory.address.is_some_and(Address::in_page_zero) {
            gist.class = Some(Class::NullDereference);
        }
        self.source.who.rank = self.source.who.rank.or(self.source.ranks.first());
    }
}
