//! The reports of a log that is read before its turn, in batches for the thread that has the job.

use crate::read::{Closed, Event, Transcript};

/// About how much memory a batch takes.
const BATCH_BYTES: usize = 512 << 10;
/// About what an event takes, besides copies of its words.
const EVENT_BYTES: usize = 2 << 10;

/// Some reports of one log, in the order in which they closed.
#[derive(Default)]
pub struct Reports(Vec<(Box<Event>, Transcript)>);

/// Gathers reports, and gives each full batch to `send`.
pub struct Batches<Post> {
    send: Post,
    reports: Reports,
    bytes: usize,
}

impl Reports {
    pub(crate) fn hand_to(self, out: &mut dyn Closed) {
        for (event, transcript) in self.0 {
            out.closed(event, &transcript);
        }
    }
}

impl<Post: FnMut(Reports)> Batches<Post> {
    /// One with no reports yet.
    pub fn new(send: Post) -> Self {
        Self { send, reports: Reports::default(), bytes: 0 }
    }

    /// The last batch.
    pub fn finish(self) -> Reports {
        self.reports
    }
}

impl<Post: FnMut(Reports)> Closed for Batches<Post> {
    fn closed(&mut self, event: Box<Event>, transcript: &Transcript) {
        self.reports.0.push((event, transcript.clone()));
        self.bytes += EVENT_BYTES + 2 * transcript.bytes();
        if self.bytes >= BATCH_BYTES {
            self.bytes = 0;
            (self.send)(std::mem::take(&mut self.reports));
        }
    }
}
