//! What the page and its worker say to each other.
//!
//! The page sends a [`Call`] inside a [`ToWorker`] and gets any number of [`Progress`] notes, then the call's
//! `Reply` or a [`Failure`]. A message is a JavaScript array: `[bytes, files]` to the worker, `[id, tag, bytes]`
//! from it, where `tag` is a [`Tag`]. The bytes are postcard, whose code is far smaller than JSON's. It does not
//! name fields, so a type that crosses may not use serde's `skip_serializing_if`, `flatten`, `tag` or `untagged`.
//!
//! To add a call: define its struct, list it in `calls!` below, and give it a `Serve` impl in the worker.

mod catalogue;
mod job;
mod share;
mod text;
mod views;

use std::fmt;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub use catalogue::{Learn, LookUp, OpenArticle};
pub use job::{
    AddFiles, Analyse, Choice, Diagnosis, GoodRun, JobId, JobTable, LoadSite, Rehearse, Show, SiteInfo,
    TallyJobs, UNREADABLE_TYPE,
};
pub use share::{Export, Format, FromLink, OpenLink, PrepareShare};
pub use text::{CUT, Find, Found, LineRange, MOST_STRETCHES, Process, Query, Reach, ReadLines, Stretch};
pub use views::{Explore, ToggleDisowned};

/// Something that the page asks of the worker.
pub trait Call: Into<Request> {
    /// What the worker answers.
    type Reply: Serialize + DeserializeOwned;
}

macro_rules! calls {
    ($($call:ident -> $reply:ty,)*) => {
        /// Any [`Call`].
        #[derive(Serialize, Deserialize)]
        pub enum Request {
            $($call($call),)*
        }

        $(
            impl Call for $call {
                type Reply = $reply;
            }

            impl From<$call> for Request {
                fn from(call: $call) -> Self {
                    Self::$call(call)
                }
            }
        )*
    };
}

calls! {
    LoadSite -> SiteInfo,
    Rehearse -> Diagnosis,
    Analyse -> Diagnosis,
    AddFiles -> Diagnosis,
    TallyJobs -> JobTable,
    Show -> (),
    ReadLines -> Vec<(u64, String)>,
    Find -> Found,
    OpenLink -> Diagnosis,
    PrepareShare -> firstfault::internal::share::Share,
    Export -> (),
    Explore -> Vec<firstfault::internal::views::View>,
    ToggleDisowned -> Diagnosis,
    LookUp -> firstfault::internal::catalogue::Results,
    OpenArticle -> Option<firstfault::internal::catalogue::Article>,
    Learn -> Option<firstfault::internal::catalogue::Lesson>,
}

/// A message from the page.
#[derive(Serialize, Deserialize)]
pub enum ToWorker {
    /// Starts a call, which is then known by `id`.
    Start { id: u32, request: Request },
    /// Stops a call. Nothing that it has done so far is kept.
    Cancel { id: u32 },
}

/// What the bytes of a message from the worker hold.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    /// A [`Progress`].
    Progress,
    /// The call's `Reply`.
    Reply,
    /// A [`Failure`].
    Failure,
}

/// How many bytes a long call has read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

impl Progress {
    /// From 0 to 100.
    pub fn percent(self) -> u64 {
        (self.done * 100).checked_div(self.total).unwrap_or(0).min(100)
    }
}

/// Why a call has no reply.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Failure {
    /// The input cannot be used. The text is a whole sentence for the user.
    Refused(String),
    /// The browser no longer lets the named file be read: it has changed since it was picked.
    Unreadable(String),
    /// The page stopped the call.
    Cancelled,
    /// The worker crashed or could not start, for this reason. The jobs that it held are lost.
    Died(String),
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refused(why) => f.write_str(why),
            Self::Unreadable(name) => write!(
                f,
                "{name} cannot be read: it has changed or moved since it was picked. \
                 If the job is still writing to it, pick a copy."
            ),
            Self::Cancelled => f.write_str("Cancelled."),
            Self::Died(why) => write!(f, "The analyser stopped unexpectedly ({why})."),
        }
    }
}

/// Writes a message's bytes.
pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("messages are plain data")
}

/// Reads a message's bytes.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    postcard::from_bytes(bytes).map_err(|error| Failure::Died(error.to_string()))
}

#[cfg(test)]
mod tests {
    use firstfault::{Analyser, Report};

    use super::*;

    #[test]
    fn a_report_crosses_whole() {
        let mut analyser = Analyser::new();
        analyser.begin_file("rank.3.err").unwrap();
        analyser.feed(b"free(): invalid pointer\n").unwrap();
        let report = analyser.finish().unwrap().report();
        assert_eq!(report.findings[0].place_citations.len(), 1);
        assert_eq!(decode::<Report>(&encode(&report)).ok(), Some(report));
    }
}
