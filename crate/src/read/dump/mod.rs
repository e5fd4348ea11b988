//! One rank's dump from PyTorch's flight recorder.
//!
//! `pickle` or `json` reads it into a `tree` of plain values, from which `entries` takes the calls. `digest` writes
//! those that matter as a few lines of text. These stand for the dump from then on, so that it is cited, shown, redacted
//! and shared as any log is. `lines` reads them as a [`Dump`], whether they came from the file or from a link.

mod digest;
mod entries;
mod json;
mod lines;
mod pickle;
mod tree;

use memchr::memchr_iter;

pub use lines::{Call, Dump, GroupLine};

use super::origin::labels_in_file_name;
use crate::evidence::{DumpForm, InputError};
use crate::limits;
use crate::report::Rank;
use crate::text::{base_name, cut};

/// What each line of a digest says first, but for frames.
pub const MARK: &str = "flight recorder: ";
/// The entry that closes a batch. It alone is ever marked as completed.
pub const BATCH_END: &str = "coalesced";

const DAMAGED: InputError = InputError::NotText {
    kind: "a flight-recorder dump that is cut short, damaged or more than plain data",
    advice: "copy it again, as PyTorch wrote it",
};
const TOO_LARGE: InputError = InputError::NotText {
    kind: "a flight-recorder dump past the size limit",
    advice: "record fewer calls with `TORCH_NCCL_TRACE_BUFFER_SIZE`",
};
const TOO_OLD: InputError = InputError::NotText {
    kind: "a flight-recorder dump in an early format",
    advice: "record it with PyTorch 2.4 or later",
};

/// Whether a file that starts like this is a digest, and so holds no output of the job's.
pub fn is_digest(start: &str) -> bool {
    let unlabelled =
        start.strip_prefix("[rank").and_then(|rest| cut(rest, "]: ")).map_or(start, |(_, rest)| rest);
    unlabelled.starts_with(MARK)
}

fn is_collective(operation: &str) -> bool {
    !operation.starts_with("send") && !operation.starts_with("recv")
}

/// How far a call had got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    Unfinished,
    /// The GPU had begun it, which is recorded only on request.
    Started,
    Finished,
    /// It succeeded or failed. Gloo does not record which.
    Ended,
}

impl State {
    const ALL: [Self; 4] = [Self::Unfinished, Self::Started, Self::Finished, Self::Ended];

    fn word(self) -> &'static str {
        match self {
            Self::Unfinished => "unfinished",
            Self::Started => "started",
            Self::Finished => "finished",
            Self::Ended => "ended",
        }
    }

    pub fn is_open(self) -> bool {
        matches!(self, Self::Unfinished | Self::Started)
    }
}

/// A dump's bytes, which say nothing until they are all there.
pub struct Held {
    form: DumpForm,
    bytes: Vec<u8>,
}

impl Held {
    pub fn new(form: DumpForm) -> Self {
        Self { form, bytes: Vec::new() }
    }

    pub fn push(&mut self, bytes: &[u8]) -> Result<(), InputError> {
        if self.bytes.len() + bytes.len() > limits::DUMP_BYTES {
            return Err(TOO_LARGE);
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// The lines that stand for it.
    pub fn digest(&self, file_name: &str) -> Result<String, InputError> {
        let mut tree = tree::Tree::default();
        let root = match self.form {
            DumpForm::Pickle => pickle::read(&self.bytes, &mut tree),
            DumpForm::Json => json::read(&self.bytes, &mut tree),
        };
        let root = tree.value(root.ok_or(if tree.is_full() { TOO_LARGE } else { DAMAGED })?);
        // It counted sends and receives as collectives, so that the ranks' numbers do not line up.
        if root.field("entries").item(0).field("seq_id").number().is_some() {
            return Err(TOO_OLD);
        }
        Ok(digest::of(root, rank_in(file_name, root)))
    }
}

/// No dump says whose it is. PyTorch puts the rank at the end of its name, where others may add a date or a job's id.
fn rank_in(path: &str, dump: tree::Value<'_>) -> Option<Rank> {
    let world = dump.field("pg_config").lookup("0", limits::DUMP_CALLS).field("ranks").text();
    let size = if world.len() > "[]".len() {
        memchr_iter(b',', world.as_bytes()).count() + 1
    } else {
        limits::FILES
    };
    let name = base_name(path).trim_end_matches(".bz2");
    let numbers =
        name.rsplit(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok().map(Rank));
    let mut guesses =
        labels_in_file_name(name).0.into_iter().chain(numbers).chain(labels_in_file_name(path).0);
    guesses.find(|rank| (rank.0 as usize) < size)
}
