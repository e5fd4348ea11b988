//! Streams the bytes of entries, wherever they are.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::ops::ControlFlow;

use firstfault::internal::evidence::{Entry, Evidence, Member, Pace, Place, Visitor, walk};

use super::{Origin, now};

/// Is given each entry's place and its bytes.
pub type Take<'a> = dyn FnMut(usize, io::Result<&mut dyn Read>) -> ControlFlow<()> + 'a;

/// Reads the entries at these places in order, but those that are still in an archive last, in one pass over it.
pub fn read_each(evidence: &Evidence<Origin>, places: &[usize], take: &mut Take<'_>) {
    let mut by_archive = BTreeMap::<_, BTreeMap<usize, usize>>::new();
    for &at in places {
        let entry = &evidence.entries[at];
        if let Some(ordinal) = ordinal_in_archive(entry) {
            let archive = match &entry.given.file {
                Origin::Disk(path) => Some(path),
                _ => None,
            };
            by_archive.entry(archive).or_default().insert(ordinal, at);
        } else if lend(stream_of(entry), at, take).is_break() {
            return;
        }
    }
    for wanted in by_archive.into_values() {
        let Some(&first) = wanted.values().next() else { continue };
        let mut picker = Picker { wanted, take: &mut *take, flow: ControlFlow::Continue(()) };
        let walked =
            evidence.entries[first].given.file.open().and_then(|mut file| now(walk(&mut file, &mut picker)));
        let Picker { wanted, flow, .. } = picker;
        let why =
            walked.err().map_or_else(|| "its archive has changed".to_owned(), |error| error.to_string());
        if flow.is_break()
            || wanted.into_values().any(|at| take(at, Err(io::Error::other(why.clone()))).is_break())
        {
            return;
        }
    }
}

/// Where an entry is in its archive, if it can be read only from there.
pub fn ordinal_in_archive(entry: &Entry<Origin>) -> Option<usize> {
    match entry.place {
        Place::Member(ordinal) if entry.digest().is_none() => Some(ordinal),
        _ => None,
    }
}

/// The bytes of any other entry.
pub fn stream_of(entry: &Entry<Origin>) -> io::Result<Box<dyn Read + '_>> {
    match &entry.place {
        _ if let Some(digest) = entry.digest() => Ok(Box::new(digest.text.as_bytes())),
        Place::Itself => entry.given.file.stream(),
        Place::Held(bytes) => Ok(Box::new(&bytes[..])),
        Place::Nowhere | Place::Member(_) => Err(io::ErrorKind::NotFound.into()),
    }
}

fn lend(stream: io::Result<Box<dyn Read + '_>>, at: usize, take: &mut Take<'_>) -> ControlFlow<()> {
    match stream {
        Ok(mut stream) => take(at, Ok(&mut stream)),
        Err(error) => take(at, Err(error)),
    }
}

struct Picker<'a, 'b> {
    /// The entries' places, by their ordinals.
    wanted: BTreeMap<usize, usize>,
    take: &'a mut Take<'b>,
    flow: ControlFlow<()>,
}

impl Pace for Picker<'_, '_> {}

impl Visitor for Picker<'_, '_> {
    async fn visit(&mut self, member: Member<'_>) -> io::Result<ControlFlow<()>> {
        if let Some(at) = self.wanted.remove(&member.ordinal) {
            self.flow = lend(member.into_stream(), at, self.take);
        }
        Ok(if self.wanted.is_empty() { ControlFlow::Break(()) } else { self.flow })
    }
}
