//! Feeds a job's logs to its analyser, on as many cores as help. The report is the same on any number.

mod in_halves;
mod side_by_side;

use std::io::{self, Read};
use std::ops::ControlFlow;

use firstfault::Analyser;
use firstfault::internal::evidence::{Entry, Evidence};

use super::contents::ordinal_in_archive;
use super::{Origin, each_chunk, read_each};
use crate::parallel;

/// Less than this is read sooner than a thread can help.
const SMALL_BYTES: u64 = 1 << 20;

/// Sees each log's bytes as they are analysed, since a pipe cannot be read again.
pub trait Onlooker {
    /// One that does not lets logs be read side by side.
    fn is_looking(&self) -> bool {
        true
    }

    /// The log is the entry at this place.
    fn begin_file(&mut self, _at: usize, _is_pipe: bool) -> io::Result<()> {
        Ok(())
    }

    fn see(&mut self, _bytes: &[u8]) -> io::Result<()> {
        Ok(())
    }
}

impl Onlooker for () {
    fn is_looking(&self) -> bool {
        false
    }
}

/// Is told the place of each log that could not be read to its end, and why.
type Failed<'a> = dyn FnMut(usize, io::Error) + 'a;

/// Reads the entries at these `places`.
pub fn read(
    analyser: &mut Analyser,
    evidence: &Evidence<Origin>,
    mut places: &[usize],
    onlooker: &mut dyn Onlooker,
    failed: &mut Failed<'_>,
) {
    let (cores, entries) = (parallel::cores(), || places.iter().map(|&at| &evidence.entries[at]));
    let can_be_opened =
        |entry: &Entry<Origin>| ordinal_in_archive(entry).is_none() && !entry.given.file.is_pipe();
    if cores > 1 && !onlooker.is_looking() && entries().all(can_be_opened) && are_spread_out(entries()) {
        places = side_by_side::read(analyser, evidence, places, cores, failed);
    }
    read_each(evidence, places, &mut |at, stream| {
        let entry = &evidence.entries[at];
        let read = stream.and_then(|stream| {
            analyser.begin_file(&entry.given.name).map_err(io::Error::other)?;
            onlooker.begin_file(at, entry.given.file.is_pipe())?;
            read_one(analyser, stream, onlooker, cores)
        });
        if let Err(error) = read.and(analyser.end_file().map_err(io::Error::other)) {
            failed(at, error);
        }
        ControlFlow::Continue(())
    });
}

/// Whether the largest log leaves other cores enough to do. If not, it is better read in halves.
fn are_spread_out<'a>(entries: impl Iterator<Item = &'a Entry<Origin>> + Clone) -> bool {
    let sizes = entries.map(|entry| entry.given.size);
    let (largest, total) = (sizes.clone().max().unwrap_or(0), sizes.fold(0, u64::saturating_add));
    total - largest > largest / 2
}

fn read_one(
    analyser: &mut Analyser,
    stream: &mut dyn Read,
    onlooker: &mut dyn Onlooker,
    cores: usize,
) -> io::Result<()> {
    let mut start = stream.take(SMALL_BYTES);
    read_alone(analyser, &mut start, onlooker)?;
    // A terminal that is read after its end waits for more.
    if start.limit() > 0 {
        return Ok(());
    }
    if cores > 1
        && let Some((ahead, behind)) = analyser.halves()
        && let Some(outcome) = in_halves::read(ahead, behind, stream, onlooker)
    {
        return outcome;
    }
    read_alone(analyser, stream, onlooker)
}

fn read_alone(analyser: &mut Analyser, stream: &mut dyn Read, onlooker: &mut dyn Onlooker) -> io::Result<()> {
    each_chunk(stream, |chunk| {
        analyser.feed(chunk).map_err(io::Error::other)?;
        onlooker.see(chunk)
    })
}
