//! What a job's flight-recorder dumps show together.
//!
//! `lineup` puts the ranks' calls side by side, group by group. `waits` finds where each rank stands and whom it needs
//! there. `holdup` follows that to the ranks that hold the rest up, and `report` makes a report of it.

mod holdup;
mod lineup;
mod report;
mod waits;

pub use holdup::{Holdup, Reason, Why};
pub use lineup::At;
use lineup::Lineup;
pub use waits::Stand;

use super::Job;
use crate::limits;
use crate::read::dump::Dump;
use crate::read::{Event, Transcript};
use crate::report::Span;

/// A dump, with the text of its lines, until it is known which are cited.
struct Given {
    dump: Dump,
    text: Transcript,
}

#[derive(Default)]
pub struct Collectives {
    /// Until the job is finished.
    given: Vec<Given>,
    text_bytes: usize,
    /// Whether there were more dumps, or more lines of them, than these.
    pub is_partial: bool,
    pub lineup: Lineup,
    /// Where the ranks wait.
    pub stands: Vec<Stand>,
    pub holdup: Option<Holdup>,
}

impl Job {
    pub(super) fn take_dump(&mut self, event: &Event, transcript: &Transcript) {
        let (span, all) = (event.extent.span, &mut self.collectives);
        let Some(rank) = event.source.who.rank else {
            return self.warn(
                "A flight-recorder dump was left out, since only its name can give its rank. End the name with it, as in `trace_3`."
                    .to_owned(),
            );
        };
        let bytes: usize = transcript.lines().map(|(_, raw)| raw.len()).sum();
        if all.given.len() == limits::DUMPS || all.text_bytes + bytes > limits::DIGESTS_BYTES {
            all.is_partial = true;
            return self.warn(
                "There are more flight-recorder dumps than the limit. The rest were not compared.".to_owned(),
            );
        }
        all.text_bytes += bytes;
        let dump = Dump::read(rank, Span::line(span.file, span.first_line), transcript);
        all.given.push(Given { dump, text: transcript.clone() });
    }
}
