//! Repeats of one report, folded into an exemplar and mergeable summaries.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use compact_str::CompactString;

use crate::formats::{Event, GpuThread, Who};
use crate::limits;
use crate::report::{Rank, RankSet, Span, StackKind};
use crate::text::stable_words;

/// How many repeats keep their own span, besides the last.
const SPANS: usize = 6;
/// How many processes and hosts are kept by name.
const PROCESSES: usize = 64;
/// How many faulting GPU threads are kept.
const GPU_THREADS: usize = 4096;

#[derive(Clone, Debug)]
pub struct Fold {
    /// The first occurrence, whole.
    pub event: Event,
    pub count: u64,
    /// The first few occurrences, in order.
    pub spans: Vec<Span>,
    pub last: Span,
    pub ranks: RankSet,
    /// Leading `N:` labels, until the job has decided whether they are ranks.
    pub labels: RankSet,
    /// The first processes that reported it, each with where it first did and how often.
    pub processes: Vec<(Who, Span, u64)>,
    pub hosts: BTreeSet<CompactString>,
    pub gpu: GpuSummary,
}

/// The GPU threads and the offsets of all the reports in a fold.
#[derive(Clone, Debug, Default)]
pub struct GpuSummary {
    /// The first ones reported, possibly with repeats.
    pub threads: Vec<GpuThread>,
    /// The lowest and highest block and thread index along each axis, over all of them.
    pub bounds: Option<(GpuThread, GpuThread)>,
    /// The lowest and highest offset from the start of the nearest allocation.
    pub offsets: Option<(i64, i64)>,
}

impl GpuSummary {
    fn widen(&mut self, bounds: Option<(GpuThread, GpuThread)>, offsets: Option<(i64, i64)>) {
        let each = |a: GpuThread, b: GpuThread, pick: fn(u32, u32) -> u32| GpuThread {
            block: [0, 1, 2].map(|axis| pick(a.block[axis], b.block[axis])),
            thread: [0, 1, 2].map(|axis| pick(a.thread[axis], b.thread[axis])),
        };
        self.bounds = self
            .bounds
            .into_iter()
            .chain(bounds)
            .reduce(|a, b| (each(a.0, b.0, u32::min), each(a.1, b.1, u32::max)));
        self.offsets = self.offsets.into_iter().chain(offsets).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }
}

impl Fold {
    pub fn new(event: &Event) -> Self {
        let mut fold = Self {
            event: event.clone(),
            count: 0,
            spans: Vec::new(),
            last: event.span,
            ranks: RankSet::default(),
            labels: RankSet::default(),
            processes: Vec::new(),
            hosts: BTreeSet::new(),
            gpu: GpuSummary::default(),
        };
        fold.add(event);
        fold
    }

    pub fn add(&mut self, event: &Event) {
        self.count += 1;
        self.add_span(event.span);
        add_ranks(&mut self.ranks, event.who.rank, &event.ranks);
        add_ranks(
            &mut self.labels,
            event.who.label.filter(|_| event.who.rank.is_none()),
            &RankSet::default(),
        );
        self.add_process(&event.who, event.span, 1);
        if self.gpu.threads.len() < GPU_THREADS {
            self.gpu.threads.extend(event.thread);
        }
        self.gpu.widen(
            event.thread.map(|thread| (thread, thread)),
            event.block.map(|block| (block.offset, block.offset)),
        );
    }

    /// Takes in another fold of the same fault, and keeps this one's exemplar.
    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        other.spans.iter().chain([&other.last]).for_each(|&span| self.add_span(span));
        self.ranks.merge(&other.ranks);
        other.processes.iter().for_each(|(who, span, count)| self.add_process(who, *span, *count));
        self.gpu.threads.extend(other.gpu.threads.iter().take(GPU_THREADS - self.gpu.threads.len()));
        self.gpu.widen(other.gpu.bounds, other.gpu.offsets);
    }

    /// Where the fault was first reported, which after a merge need not be the exemplar's place.
    pub fn first(&self) -> Span {
        self.spans.first().copied().unwrap_or(self.event.span)
    }

    /// Whether more processes reported it than `processes` holds.
    pub fn has_more_processes(&self) -> bool {
        self.processes.len() == PROCESSES
    }

    fn add_span(&mut self, span: Span) {
        self.last = self.last.max(span);
        if let Err(at @ ..SPANS) = self.spans.binary_search(&span) {
            self.spans.insert(at, span);
            self.spans.truncate(SPANS);
        }
    }

    fn add_process(&mut self, who: &Who, span: Span, count: u64) {
        if self.hosts.len() < PROCESSES {
            self.hosts.extend(who.host.clone());
        }
        if self.has_more_processes() {
            return;
        }
        // Without a name, each file may be another process's.
        let is_same = |(known, seen, _): &&mut (Who, Span, u64)| {
            known == who && (seen.file == span.file || who.pid.is_some())
        };
        match self.processes.iter_mut().find(is_same) {
            Some((_, seen, times)) => (*seen, *times) = (span.min(*seen), *times + count),
            None => self.processes.push((who.clone(), span, count)),
        }
    }
}

pub fn add_ranks(set: &mut RankSet, rank: Option<Rank>, more: &RankSet) {
    if set.ranges().len() < limits::RANK_RANGES {
        rank.into_iter().for_each(|rank| set.insert(rank));
        set.merge(more);
    }
}

/// FxHash's state is 32 bits wide in WASM, which is too few for a key that is never compared again.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        words.iter().for_each(|word| self.write_u64(u64::from_le_bytes(*word)));
        self.write_u64(rest.iter().fold(1, |word, &byte| (word << 8) | u64::from(byte)));
    }

    fn write_u64(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

fn hash_kind(event: &Event) -> KeyHasher {
    let mut hasher = KeyHasher::default();
    (Arc::as_ptr(&event.rule), event.nature, event.class, event.signal.map(|signal| signal.number))
        .hash(&mut hasher);
    hasher
}

/// The same for every report under one rule.
pub fn coarse_key(event: &Event) -> u64 {
    hash_kind(event).finish()
}

/// The same for reports that differ only in process, thread, addresses and other numbers.
pub fn key(event: &Event) -> u64 {
    let mut hasher = hash_kind(event);
    let gpu_error = event.gpu_error.map(|error| error.number);
    (
        event.mixed,
        event.hedged,
        event.cut_off,
        event.exit_status,
        gpu_error,
        &event.kernel,
        event.access.map(|access| access.write),
    )
        .hash(&mut hasher);
    event.message.iter().flat_map(|message| stable_words(message)).for_each(|word| word.hash(&mut hasher));
    event.rule.fold_by.iter().for_each(|name| event.fact(name).hash(&mut hasher));
    event.map.as_ref().map(|_| event.span).hash(&mut hasher);
    let stack = event.stacks.all.first().filter(|stack| stack.kind == StackKind::Fault);
    for frame in
        event.position.as_deref().into_iter().chain(stack.into_iter().flat_map(|stack| &stack.frames))
    {
        // Address space randomisation keeps the low 12 bits, which tell nameless frames apart.
        let place = frame
            .line
            .map(u64::from)
            .or(frame.module_offset)
            .or(frame.address.map(|address| address & 0xfff));
        hasher.write(frame.symbol.as_deref().or(frame.file.as_deref()).unwrap_or_default().as_bytes());
        hasher.write_u64(place.unwrap_or_default());
    }
    hasher.finish()
}
