//! The multi-line reports that are being read, by the process that is printing them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::claims::Claims;
use super::{Closed, Transcript};
use crate::knowledge::Knowledge;
use crate::limits;
use crate::read::event::Event;
use crate::read::format::{Context, Opened, Read, Reader};
use crate::read::origin::{Labels, Line};
use crate::report::{Pid, Rank};
use crate::text::Order;

/// A rank, else a pid, else nobody: one number, as every line is looked up by it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Author(u64);

impl Author {
    const UNLABELLED: Self = Self(u64::MAX);

    #[inline]
    pub fn of(labels: &Labels<'_>) -> Self {
        match (labels.rank.or(labels.number), labels.pid) {
            (Some(Rank(rank)), _) => Self(rank.into()),
            (None, Some(Pid(pid))) => Self(1 << 32 | u64::from(pid)),
            (None, None) => Self::UNLABELLED,
        }
    }
}

struct Open {
    event: Box<Event>,
    reader: Box<dyn Reader>,
    /// Which rule or format opened it.
    opener: usize,
    transcript: Transcript,
    /// The clock when it last took a line.
    touched: u64,
    foreign: u32,
    /// Those of all the lines that it has taken, which bounds what it holds.
    bytes: usize,
}

/// A line on offer to the open reports.
pub struct Offer<'a> {
    pub line: &'a Line<'a>,
    /// Its text as in the file.
    pub raw: &'a str,
    /// A second try does not count against any report's patience.
    pub is_retry: bool,
    pub context: &'a Context<'a>,
}

/// Emptied buffers, for the next reports.
#[derive(Default)]
struct Spare {
    transcripts: Vec<Transcript>,
    lists: Vec<Vec<Open>>,
}

impl Spare {
    const MOST: usize = 256;

    #[inline]
    fn keep_transcript(&mut self, mut transcript: Transcript) {
        if self.transcripts.len() < Self::MOST {
            transcript.clear();
            self.transcripts.push(transcript);
        }
    }

    #[inline]
    fn keep_list(&mut self, list: Vec<Open>) {
        if self.lists.len() < Self::MOST {
            self.lists.push(list);
        }
    }
}

pub struct OpenReports {
    knowledge: Arc<Knowledge>,
    /// Each author's reports, oldest first.
    by_author: FxHashMap<Author, Vec<Open>>,
    count: usize,
    /// Counts lines, but only while a report is open, so that skipping ordinary output changes nothing.
    clock: u64,
    next_sweep: u64,
    /// The labelled authors that printed last, newest first.
    recent: Vec<Author>,
    spare: Spare,
    pub claims: Claims,
}

impl OpenReports {
    pub fn new(knowledge: Arc<Knowledge>) -> Self {
        let (by_author, recent, spare, claims) = Default::default();
        Self { knowledge, by_author, count: 0, clock: 0, next_sweep: 0, recent, spare, claims }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn transcript(&mut self) -> Transcript {
        self.spare.transcripts.pop().unwrap_or_default()
    }

    #[inline]
    pub fn open(
        &mut self,
        author: Author,
        opener: usize,
        opened: Opened,
        transcript: Transcript,
        out: &mut dyn Closed,
    ) {
        let Opened { event, reader } = opened;
        let Some(reader) = reader else { return self.deliver(event, transcript, out) };
        let reports =
            self.by_author.entry(author).or_insert_with(|| self.spare.lists.pop().unwrap_or_default());
        let superseded = reports.iter().position(|open| open.opener == opener);
        let closed = superseded
            .or((reports.len() == limits::OPEN_REPORTS_OF_ONE).then_some(0))
            .map(|index| reports.remove(index));
        reports.push(Open { event, reader, opener, transcript, touched: self.clock, foreign: 0, bytes: 0 });
        self.count += 1;
        if let Some(open) = closed {
            self.close(open, out);
        }
        self.note_recent(author);
        if self.count > limits::OPEN_REPORTS {
            self.close_idle(limits::OPEN_REPORTS as u64 / 2, out);
        }
    }

    /// Moves the clock on by one line, and closes reports whose process has fallen silent.
    #[inline]
    pub fn tick(&mut self, out: &mut dyn Closed) {
        if self.is_empty() {
            return;
        }
        self.clock += 1;
        if self.clock >= self.next_sweep {
            // The more processes interleave, the further apart each one's lines are.
            self.close_idle(128 + 3 * self.count as u64, out);
            self.next_sweep = self.clock + 32 + self.count as u64;
        }
    }

    /// Offers a line to the reports that it may belong to, and returns whether one took it.
    #[inline]
    pub fn offer(&mut self, offer: &Offer<'_>, out: &mut dyn Closed) -> bool {
        match Author::of(&offer.line.labels) {
            Author::UNLABELLED if !self.is_empty() && !self.recent.is_empty() => {
                self.offer_widely(offer, out)
            }
            author => self.offer_to(author, offer, out),
        }
    }

    /// An unlabelled line may be from any of the processes that printed last.
    #[inline(never)]
    fn offer_widely(&mut self, offer: &Offer<'_>, out: &mut dyn Closed) -> bool {
        let touched = |author: &Author| self.by_author.get(author)?.iter().map(|open| open.touched).max();
        self.recent.retain(|author| touched(author).is_some());
        let mut authors: Vec<_> = self.recent.iter().rev().copied().chain([Author::UNLABELLED]).collect();
        authors.sort_by_key(|author| std::cmp::Reverse(touched(author)));
        let stackless =
            |author: &&Author| self.newest(**author).is_some_and(|open| !open.event.stacks.has_frames());
        let contested = self.recent.iter().filter(stackless).count() > 1;
        let taker = authors.into_iter().find(|&author| self.offer_to(author, offer, out));
        if contested && let Some(reports) = taker.and_then(|author| self.by_author.get_mut(&author)) {
            for open in reports {
                open.event.extent.mixed = true;
            }
        }
        taker.is_some()
    }

    #[inline]
    pub fn unlabelled_expects_numbered_lines(&self) -> bool {
        self.newest(Author::UNLABELLED).is_some_and(|open| open.reader.expects_numbered_lines())
    }

    pub fn close_all(&mut self, out: &mut dyn Closed) {
        self.clock += 1;
        self.close_idle(0, out);
    }

    #[inline]
    fn newest(&self, author: Author) -> Option<&Open> {
        self.by_author.get(&author)?.last()
    }

    #[inline]
    fn offer_to(&mut self, author: Author, offer: &Offer<'_>, out: &mut dyn Closed) -> bool {
        let Some(reports) = self.by_author.get_mut(&author) else { return false };
        let (line, mut taken) = (offer.line, false);
        // One bit for each report, the oldest one's lowest.
        let mut over = 0;
        for open in reports.iter_mut().rev() {
            let other_pid =
                line.labels.pid.zip(open.event.source.who.pid).is_some_and(|(ours, theirs)| ours != theirs);
            let read = if taken || other_pid {
                Read::Foreign
            } else {
                open.reader.read(line, &mut open.event, offer.context)
            };
            if matches!(read, Read::Taken | Read::Last) {
                taken = true;
                (open.touched, open.foreign, open.event.extent.span.last_line) = (self.clock, 0, line.number);
                open.event.extent.mixed |= line.glued;
                open.transcript.push(line.number, offer.raw);
                open.bytes = open.bytes.saturating_add(offer.raw.len());
            } else if !offer.is_retry {
                open.foreign += 1;
            }
            let is_over = match read {
                Read::Taken => false,
                Read::Foreign => open.foreign > open.reader.patience(),
                Read::Last | Read::Past => true,
            };
            over = over << 1 | u32::from(is_over);
        }
        if over != 0 {
            self.close_over(author, over, out);
        }
        if taken {
            self.note_recent(author);
        }
        taken
    }

    #[inline]
    fn close_over(&mut self, author: Author, over: u32, out: &mut dyn Closed) {
        let Some(mut reports) = self.by_author.remove(&author) else { return };
        let mut is_over = (0..u32::BITS).map(|bit| over >> bit & 1 == 1);
        for open in reports.extract_if(.., |_| is_over.next() == Some(true)) {
            self.close(open, out);
        }
        if reports.is_empty() {
            self.spare.keep_list(reports);
        } else {
            self.by_author.insert(author, reports);
        }
    }

    #[inline]
    fn note_recent(&mut self, author: Author) {
        if author == Author::UNLABELLED {
            return;
        }
        let mut carried = author;
        for place in &mut self.recent {
            carried = std::mem::replace(place, carried);
            if carried == author {
                return;
            }
        }
        if self.recent.len() < limits::RECENT_AUTHORS {
            self.recent.push(carried);
        }
    }

    /// Also closes those with more than their share, if all together hold too much.
    #[inline]
    fn close_idle(&mut self, lines: u64, out: &mut dyn Closed) {
        let bytes: u64 = self.by_author.values().flatten().map(|open| open.bytes as u64).sum();
        let is_crowded = bytes > limits::OPEN_REPORTS_BYTES as u64;
        let share = if is_crowded { limits::OPEN_REPORTS_BYTES / self.count } else { usize::MAX };
        let mut idle = Vec::new();
        self.by_author.retain(|_, reports| {
            idle.extend(
                reports.extract_if(.., |open| self.clock - open.touched > lines || open.bytes > share),
            );
            let is_left = !reports.is_empty();
            if !is_left {
                self.spare.keep_list(std::mem::take(reports));
            }
            is_left
        });
        // The map's order differs between platforms, and the report must not.
        idle.order_by(|open| (open.event.extent.span.first_line, open.touched));
        for open in idle {
            self.close(open, out);
        }
    }

    #[inline]
    fn close(&mut self, mut open: Open, out: &mut dyn Closed) {
        self.count -= 1;
        if open.reader.finish(&mut open.event, &self.knowledge) {
            self.deliver(open.event, open.transcript, out);
        }
    }

    #[inline]
    fn deliver(&mut self, mut event: Box<Event>, transcript: Transcript, out: &mut dyn Closed) {
        event.stacks.finish();
        event.settle();
        self.claims.note(&transcript, event.gist.nature);
        out.closed(event, &transcript);
        self.spare.keep_transcript(transcript);
    }
}
