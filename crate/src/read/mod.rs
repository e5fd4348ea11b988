//! From a log's bytes to [`Event`]s: what its lines say, with no regard to the rest of the job.
//!
//! A [`LogReader`] takes one file through these steps. A [`Decoder`] makes text. Its [`Head`] shows any [`Container`] or
//! margin to take off, and `scan` passes over the ordinary output in it. `origin` says who printed each line that is left.
//! The `router` brings that line to the report that it continues, or asks the [`Recogniser`] what it opens: one of the
//! `formats` written in Rust, or the `signature` of a rule. The [`Ending`] is what none of them claimed.

mod amd_trace;
mod container;
pub mod core_lines;
mod decoder;
pub mod dump;
mod ending;
pub mod entries;
mod event;
mod format;
mod formats;
pub mod gpu_codes;
mod head;
mod learning;
mod log;
pub mod origin;
pub mod progress;
mod recogniser;
mod recorded;
mod router;
pub mod scan;
pub mod script;
mod severity;
mod signature;
pub mod stack;
mod surroundings;
mod tone;
mod wording;

pub use amd_trace::{Buffer, Dispatch};
pub use container::Container;
pub use decoder::{Decoder, Piece};
pub use ending::{Ending, Signs};
pub use event::{Block, Event, GpuThread, Remark, Who};
pub use formats::python_frame;
#[cfg(test)]
pub use formats::{FALLBACKS, FORMATS};
pub use head::Head;
pub use learning::margin_of;
pub use log::{Ahead, Batches, Behind, Log, LogReader, Reports, Stretch, Terms};
pub use recogniser::Recogniser;
pub use recorded::{JobId, Keeper, Moment, Recorded, RowCount, Rows};
pub use router::{Closed, Transcript};

/// How the line starts that says of a log that it is redacted. It is no output of the job's.
pub const NOTICE_MARK: &str = "[firstfault]";
