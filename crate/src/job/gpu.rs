//! The GPU threads that faulted in all the reports of a fold, and the memory that they touched.

use crate::limits::{GPU_BUFFER_SIDES, GPU_THREADS};
use crate::read::{Block, Event, GpuThread};
use crate::report::Span;

#[derive(Clone, Debug, Default)]
pub struct GpuSummary {
    /// The first ones reported, possibly with repeats.
    pub threads: Vec<GpuThread>,
    /// The lowest and highest block and thread index along each axis, over all of them.
    pub bounds: Option<(GpuThread, GpuThread)>,
    /// The first few places that were touched.
    pub touched: Vec<Touched>,
}

/// The accesses on one side of one buffer. Offsets from different buffers have nothing to do with each other.
#[derive(Clone, Copy, Debug)]
pub struct Touched {
    /// The buffer's address.
    pub start: u64,
    pub size: u64,
    pub freed: bool,
    pub side: Side,
    /// The lowest and highest offset from `start`.
    pub low: i64,
    pub high: i64,
    pub count: u64,
    /// The first report.
    pub first: Span,
}

/// Where an access lies. One that runs over the end is after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Before,
    Within,
    After,
}

impl Touched {
    /// One report's access, if it names a block.
    #[inline]
    pub fn by(event: &Event) -> Option<Self> {
        let Block { size, offset, freed } = event.memory.block?;
        let width = event.memory.access.and_then(|access| access.size).unwrap_or(1);
        let side = match u64::try_from(offset) {
            Err(_) => Side::Before,
            Ok(offset) if offset.saturating_add(width) > size => Side::After,
            Ok(_) => Side::Within,
        };
        let start = event.memory.address.map_or(0, |address| address.0.wrapping_sub(offset as u64));
        Some(Self { start, size, freed, side, low: offset, high: offset, count: 1, first: event.extent.span })
    }

    #[inline]
    pub fn is_same_place(&self, other: &Self) -> bool {
        (self.start, self.size, self.freed, self.side) == (other.start, other.size, other.freed, other.side)
    }

    /// Takes in `other`'s accesses, by their offsets from this buffer.
    #[inline]
    pub fn absorb(&mut self, other: &Self) {
        let shift = other.start.wrapping_sub(self.start).cast_signed();
        self.low = self.low.min(other.low.saturating_add(shift));
        self.high = self.high.max(other.high.saturating_add(shift));
        self.count += other.count;
        self.first = self.first.min(other.first);
    }
}

impl GpuSummary {
    #[inline]
    pub fn add(&mut self, event: &Event) {
        let Some(thread) = event.gpu.thread else { return };
        if self.threads.len() < GPU_THREADS {
            self.threads.push(thread);
        }
        self.widen((thread, thread));
        if let Some(touched) = Touched::by(event) {
            self.touch(&touched);
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.threads.extend(other.threads.iter().take(GPU_THREADS - self.threads.len()));
        if let Some(bounds) = other.bounds {
            self.widen(bounds);
        }
        for touched in &other.touched {
            self.touch(touched);
        }
    }

    #[inline]
    fn widen(&mut self, (low, high): (GpuThread, GpuThread)) {
        let each = |a: GpuThread, b: GpuThread, pick: fn(u32, u32) -> u32| GpuThread {
            block: [0, 1, 2].map(|axis| pick(a.block[axis], b.block[axis])),
            thread: [0, 1, 2].map(|axis| pick(a.thread[axis], b.thread[axis])),
        };
        let (lowest, highest) = self.bounds.unwrap_or((low, high));
        self.bounds = Some((each(lowest, low, u32::min), each(highest, high, u32::max)));
    }

    #[inline]
    fn touch(&mut self, new: &Touched) {
        if let Some(known) = self.touched.iter_mut().find(|known| known.is_same_place(new)) {
            known.absorb(new);
        } else if self.touched.len() < GPU_BUFFER_SIDES {
            self.touched.push(*new);
        }
    }
}
