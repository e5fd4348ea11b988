//! Reads core files, with the binaries that were given or else those at the paths that the cores name.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufReader, Cursor, Read};
use std::ops::ControlFlow;

use firstfault::Analysis;
use firstfault::internal::evidence::{
    BinarySource, CoreReader, Evidence, JobFiles, Place, UNPACKED_BYTES, lacks_lines_in, why,
};

use super::{Origin, first_bytes, read_each};

/// Gives each core its digest, unless it has one.
pub fn digest_cores(evidence: &mut Evidence<Origin>) {
    let mut cores = evidence.cores_to_read();
    cores.retain(|&at| evidence.entries[at].digest().is_none());
    if cores.is_empty() {
        return;
    }
    let (mut reader, mut digests) = (CoreReader::new(), Vec::new());
    reader.find_with(open);
    let mut room = UNPACKED_BYTES / 2;
    open_each(evidence, &evidence.binaries_for_cores(), &mut |at, file| {
        // What is wrong with a binary is said when its lines are read.
        if let Ok(file) = file.into_source(&mut room) {
            reader.add_binary(&evidence.entries[at].given.name, file);
        }
    });
    open_each(evidence, &cores, &mut |at, file| {
        let mut room = UNPACKED_BYTES;
        let file = file.into_source(&mut room).map_err(|error| why(&error));
        digests.push((at, file.and_then(|file| reader.read(file).map_err(|error| error.to_string()))));
    });
    for (at, digest) in digests {
        evidence.entries[at].set_digest(digest);
    }
}

/// Gives `analysis` the binaries that were found for the job's cores.
pub fn add_found_binaries(analysis: &mut Analysis, evidence: &Evidence<Origin>, job: &JobFiles) {
    let digests = job.logs.iter().filter_map(|&at| evidence.entries[at].digest());
    for path in digests.flat_map(|digest| &digest.found).collect::<BTreeSet<_>>() {
        if lacks_lines_in(analysis, path)
            && let Some(file) = open(path)
        {
            analysis.add_binary(path, file);
        }
    }
}

/// A core may name anything, and reading a pipe, a device or one of the kernel's empty files may never end.
fn open(path: &str) -> Option<Box<dyn BinarySource>> {
    if !path.starts_with('/') || !fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0) {
        return None;
    }
    Some(Box::new(BufReader::new(File::open(path).ok()?)))
}

enum Opened<'a> {
    Plain(Box<dyn BinarySource>),
    /// It is compressed or in an archive, and can only be read from its start.
    Packed(io::Result<&'a mut dyn Read>),
}

impl Opened<'_> {
    /// One that is packed is held in memory, out of `room`.
    fn into_source(self, room: &mut u64) -> io::Result<Box<dyn BinarySource>> {
        let bytes = match self {
            Self::Plain(file) => return Ok(file),
            Self::Packed(stream) => first_bytes(stream?, *room + 1)?,
        };
        let too_large =
            || format!("it is packed, and has more than {} MiB; unpack it first", UNPACKED_BYTES >> 20);
        *room = room.checked_sub(bytes.len() as u64).ok_or_else(|| io::Error::other(too_large()))?;
        Ok(Box::new(Cursor::new(bytes)))
    }
}

fn open_each(evidence: &Evidence<Origin>, places: &[usize], take: &mut dyn FnMut(usize, Opened<'_>)) {
    let mut packed = Vec::new();
    for &at in places {
        let entry = &evidence.entries[at];
        match (&entry.place, entry.given.file.open()) {
            (Place::Itself, Ok(file)) => take(at, Opened::Plain(Box::new(file))),
            _ => packed.push(at),
        }
    }
    read_each(evidence, &packed, &mut |at, stream| {
        take(at, Opened::Packed(stream));
        ControlFlow::Continue(())
    });
}
