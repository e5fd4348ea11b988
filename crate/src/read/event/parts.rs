//! The groups of facts that make up an [`Event`](super::Event).

use std::sync::Arc;

use compact_str::CompactString;

use crate::knowledge::{GpuError, Nature, Signal};
use crate::read::amd_trace::Dispatch;
use crate::read::stack::MemoryMap;
use crate::read::surroundings::Quote;
use crate::report::{Address, Class, Device, Pid, Rank, RankSet, Span};

/// What the report says that it is: its rule's word, made more exact by its own lines.
#[derive(Clone, Copy, Debug)]
pub struct Gist {
    pub nature: Nature,
    /// `None` until the event is settled, when only the signal or exit status can tell.
    pub class: Option<Class>,
    pub device: Device,
    /// Whether its own logger ranks it below an error.
    pub is_logged_low: bool,
    /// Whether `class` comes from the words of its message, and not from a rule.
    pub is_classed_by_words: bool,
    /// Whether its message only counts or points to what is above it.
    pub is_only_a_banner: bool,
}

/// Which lines the report is on.
#[derive(Clone, Debug, Default)]
pub struct Extent {
    /// From its first line to its last.
    pub span: Span,
    /// The runs within `span` that are its own. Filled in only for an exemplar.
    pub lines: Vec<Span>,
    /// Its lines above the one that it was recognised by, in order, until they join its transcript.
    pub lead: Vec<Quote>,
    /// Whether other processes' frames may have got into the stack.
    pub mixed: bool,
    /// Whether it lacks a part that the tool always prints.
    pub cut_off: bool,
}

/// Whom the report is about.
#[derive(Clone, Debug, Default)]
pub struct Source {
    pub who: Who,
    pub label_padded: bool,
    /// All the ranks that a launcher's line lists.
    pub ranks: RankSet,
}

/// What is known of one process.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Who {
    pub rank: Option<Rank>,
    /// A leading `N:`. The job decides at the end whether these are ranks.
    pub label: Option<Rank>,
    pub pid: Option<Pid>,
    pub host: Option<CompactString>,
}

/// The report's own words.
#[derive(Clone, Debug, Default)]
pub struct Words {
    /// The first line's text.
    pub headline: String,
    /// The variable part of the message.
    pub message: Option<String>,
    /// The lines that would be the message too, had the report's end been seen. Only entries read them.
    pub unconfirmed: Option<String>,
    /// Named values, each name once.
    pub facts: Vec<(CompactString, CompactString)>,
}

/// The numbers that say how a process or a call ended.
#[derive(Clone, Debug, Default)]
pub struct Codes {
    pub signal: Option<Arc<Signal>>,
    pub exit_status: Option<i64>,
    pub gpu_error: Option<Arc<GpuError>>,
}

impl Codes {
    pub fn signal_number(&self) -> Option<u32> {
        self.signal.as_ref().map(|signal| signal.number)
    }

    pub fn gpu_error_number(&self) -> Option<u32> {
        self.gpu_error.as_ref().map(|error| error.number)
    }
}

/// The memory that the report is about.
#[derive(Clone, Debug, Default)]
pub struct Memory {
    pub address: Option<Address>,
    /// Whether the tool marks the address as meaningless.
    pub address_unreliable: bool,
    pub access: Option<Access>,
    pub block: Option<Block>,
    /// Whether the access is a whole range, as `memcpy`'s, and `address` only where it ran over the block's end.
    pub began_earlier: bool,
    pub map: Option<MemoryMap>,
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

/// What a core file's digest says besides its signal and stacks.
#[derive(Clone, Debug, Default)]
pub struct Core {
    /// How many threads have each of the stacks.
    pub threads: Vec<u64>,
    /// How much of the file there is, if not all.
    pub cut_off: Option<Remark>,
    /// The paths of the binaries that its stacks were followed without.
    pub not_given: Vec<Remark>,
    /// Each starts with the name of a file, as code, and says how it differs from the one that ran.
    pub not_used: Vec<Remark>,
    /// What was past a limit.
    pub left_out: Vec<Remark>,
}

/// What one line of a digest says.
#[derive(Clone, Debug)]
pub struct Remark {
    pub text: String,
    pub line: u64,
}

impl Core {
    pub fn lacks(&self, path: &str) -> bool {
        self.not_given.iter().any(|lacking| lacking.text == path)
    }

    /// Whether the file of this name is not the one that ran.
    pub fn rules_out(&self, name: &str) -> bool {
        self.not_used.iter().any(|unlike| unlike.text.split('`').nth(1) == Some(name))
    }
}

/// What was running on the GPU.
#[derive(Clone, Debug, Default)]
pub struct Gpu {
    /// Possibly mangled.
    pub kernel: Option<String>,
    pub thread: Option<GpuThread>,
    /// The last dispatches of a trace, oldest first. They are several processes' until the job shows whose fault it is.
    pub dispatches: Vec<Dispatch>,
}

impl Gpu {
    /// The processes that the dispatches are from.
    pub fn traced_pids(&self) -> Vec<Pid> {
        let mut pids = Vec::new();
        for pid in self.dispatches.iter().filter_map(|dispatch| dispatch.pid) {
            if !pids.contains(&pid) {
                pids.push(pid);
            }
        }
        pids
    }
}

/// One GPU thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GpuThread {
    pub block: [u32; 3],
    pub thread: [u32; 3],
}
